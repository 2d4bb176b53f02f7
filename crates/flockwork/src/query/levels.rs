//! The values that agents and cells are coloured by. Each is a *level*: its place on a scale, as a byte.

use crate::base::math::clamp;
use crate::json::quantity::Number;
use crate::minds::model::evaluator::{BLOCK_SIZE, Evaluator, Faults, ModelView, Owners};
use crate::minds::model::formulas::Formulas;
use crate::minds::model::input::MemberSet;
use crate::neighbors::index::SpatialIndex;
use crate::scene::color_by::ColorScale;
use crate::state::State;
use crate::state::compiled_archetype::CompiledArchetype;

const LEVEL_COUNT: f32 = 256.0;

/// Turns values into levels.
#[derive(Clone, Copy)]
struct Scale {
    min: f32,
    levels_per_unit: f32,
    /// Whether a value beyond one end comes round from the other. If not, it stays at that end.
    is_cyclic: bool,
}

impl Scale {
    fn new(min: Number, max: Number, is_cyclic: bool) -> Self {
        // On a circle, `max` is the level after the last, which is the first again.
        let steps = if is_cyclic { LEVEL_COUNT } else { LEVEL_COUNT - 1.0 };
        let levels_per_unit = (f64::from(steps) / (max.precise() - min.precise())) as f32;
        Self { min: min.get(), levels_per_unit, is_cyclic }
    }

    #[inline(always)]
    fn level_of(self, value: f32) -> u8 {
        let level = ((value - self.min) * self.levels_per_unit + 0.5).floor();
        if self.is_cyclic { level as i64 as u8 } else { clamp(level, 0.0, LEVEL_COUNT - 1.0) as u8 }
    }
}

/// Works formulas out, and writes their levels.
struct LevelWriter<'a> {
    view: ModelView<'a>,
    evaluator: Evaluator,
    /// By slot or by cell.
    levels: &'a mut [u8],
}

impl LevelWriter<'_> {
    /// A value that is not finite counts as 0.
    fn write(&mut self, formulas: &Formulas, owners: &Owners, scale: Scale) {
        self.evaluator.run(formulas, owners, &self.view);
        let values = self.evaluator.read(formulas, Formulas::ONLY);
        for (owner, &index) in owners.indexes.iter().enumerate() {
            self.levels[index as usize] = scale.level_of(values.number(owner).unwrap_or(0.0));
        }
    }

    /// Does the agents in some slots, who are all of one archetype, and empties the list.
    fn write_agents(&mut self, archetype: &CompiledArchetype, slots: &mut Vec<u32>) {
        if let (Some(formulas), Some(color_by)) =
            (color_of(archetype), &archetype.settings.color_by)
            && !slots.is_empty()
        {
            let scale = Scale::new(color_by.min, color_by.max(), color_by.scale == ColorScale::Hue);
            self.write(formulas, &Owners::new(slots, &archetype.senses), scale);
        }
        slots.clear();
    }
}

fn color_of(archetype: &CompiledArchetype) -> Option<&Formulas> {
    archetype.formulas.as_ref()?.color.as_ref()
}

/// Fills in the level of each slot. That of an agent whose prefab has no `colorBy` is 0.
pub fn agent_levels(state: &State, levels: &mut Vec<u8>, faults: &mut Faults) {
    let table = state.table();
    let columns = &state.agents.columns;
    levels.clear();
    levels.resize(columns.len(), 0);

    let mut index = SpatialIndex::default();
    let mut sets = table.compiled.iter().filter_map(color_of).flat_map(|color| &color.reads.sets);
    if sets.any(|set| matches!(set, MemberSet::Sense(_))) {
        index.build(&state.agents, &table.sets, &state.environment.bounds);
    }
    let view = ModelView { index: Some((&index, &table.sets)), ..state.model_view() };
    let mut writer = LevelWriter { view, evaluator: Evaluator::default(), levels };

    // Between ticks, storage need not be sorted. So each archetype's slots wait until they fill a block.
    let mut waiting = vec![Vec::new(); table.compiled.len()];
    for (slot, &archetype) in (0..).zip(&columns.archetype) {
        let slots = &mut waiting[archetype as usize];
        slots.push(slot);
        if slots.len() == BLOCK_SIZE {
            writer.write_agents(&table.compiled[archetype as usize], slots);
        }
    }
    for (archetype, slots) in table.compiled.iter().zip(&mut waiting) {
        writer.write_agents(archetype, slots);
    }
    faults.append(&mut writer.evaluator.faults);
}

/// Fills in the level of each cell in one layer of the patches' `show`. A layer that is not there has
/// no cells.
pub fn patch_levels(state: &State, layer: usize, levels: &mut Vec<u8>, faults: &mut Faults) {
    levels.clear();
    let settings = state.scene.patches.as_ref().and_then(|patches| patches.show.get(layer));
    let (Some(settings), Some(grid)) = (settings, state.environment.patch_grid) else { return };
    levels.resize(grid.cell_count(), 0);
    let scale = Scale::new(settings.min, settings.max, false);
    let view = state.model_view();
    let mut writer = LevelWriter { view, evaluator: Evaluator::default(), levels };
    let mut cells = Vec::with_capacity(BLOCK_SIZE);
    for first in (0..grid.cell_count()).step_by(BLOCK_SIZE) {
        cells.clear();
        cells.extend(first as u32..grid.cell_count().min(first + BLOCK_SIZE) as u32);
        writer.write(&state.model.patch_layers[layer], &Owners::new(&cells, &[]), scale);
    }
    faults.append(&mut writer.evaluator.faults);
}
