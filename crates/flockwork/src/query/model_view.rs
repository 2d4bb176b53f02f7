//! Tells what one agent senses, and how each of its steps stands.

use super::inspection::StepView;
use crate::minds::model::evaluator::{Claimed, Evaluator, ModelView, Owners};
use crate::minds::model::steps::{Claim, CompiledStep};
use crate::neighbors::grid::Found;
use crate::neighbors::index::SpatialIndex;
use crate::neighbors::rows::Neighborhood;
use crate::state::State;

/// The agent's senses and steps as the world now stands.
pub fn senses_and_steps(state: &State, slot: usize) -> (Vec<(String, Vec<u32>)>, Vec<StepView>) {
    let table = state.table();
    let archetype = state.compiled_archetype_of(slot);
    let mut index = SpatialIndex::default();
    if !archetype.senses.is_empty() {
        index.build(&state.agents, &table.sets, &state.environment.bounds);
    }
    let mut inspector = Inspector {
        view: ModelView { index: Some((&index, &table.sets)), ..state.model_view() },
        slots: [slot as u32],
        senses: &archetype.senses,
        evaluator: Evaluator::default(),
    };
    let sense_names = archetype.settings.senses.names();
    let senses = sense_names
        .zip(inspector.senses)
        .map(|(name, sense)| {
            (name.to_owned(), inspector.sensed(sense).iter().map(Found::id).collect())
        })
        .collect();
    let steps = archetype.settings.update.iter().zip(archetype.steps());
    let steps = steps.map(|(settings, step)| StepView {
        label: settings.label.clone(),
        ..inspector.describe_step(step)
    });
    (senses, steps.collect())
}

struct Inspector<'a> {
    view: ModelView<'a>,
    slots: [u32; 1],
    senses: &'a [Neighborhood],
    evaluator: Evaluator,
}

impl Inspector<'_> {
    /// Nearest first.
    fn sensed(&mut self, sense: &Neighborhood) -> Vec<Found> {
        let mut members = Vec::new();
        self.evaluator
            .for_each_sensed(sense, &self.slots, &self.view, &mut |_, found| members.push(found));
        Found::sort(&mut members);
        members
    }

    /// What the agent would ask for, if there is anything.
    fn claimed(&mut self, claim: Claim) -> Option<Claimed> {
        let Claim::Sense(sense) = claim else {
            let position = self.view.agents.columns.position(self.slots[0] as usize);
            return self
                .view
                .environment
                .patch_grid?
                .cell_containing(position)
                .map(|_| Claimed::default());
        };
        let nearest = *self.sensed(&self.senses[sense]).first()?;
        Some(Claimed { index: nearest.slot as u32, offset: nearest.offset })
    }

    fn describe_step(&mut self, step: &CompiledStep) -> StepView {
        let claimed = step.claim.map_or(Some(Claimed::default()), |claim| self.claimed(claim));
        let mut view = StepView { label: None, when: claimed.is_some(), rate: None };
        let (Some(gate), Some(claimed)) = (&step.gate, claimed) else { return view };
        let owners = Owners { claimed: &[claimed], ..Owners::new(&self.slots, self.senses) };
        self.evaluator.run(&gate.formulas, &owners, &self.view);
        let read = |output| self.evaluator.read(&gate.formulas, output).number(0).unwrap_or(0.0);
        view.when = gate.when.is_none_or(|when| read(when) != 0.0);
        view.rate = gate.rate.map(|rate| read(rate).into());
        view
    }
}
