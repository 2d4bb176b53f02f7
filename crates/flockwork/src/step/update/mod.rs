//! The update system: it takes a model's steps.
//!
//! Steps go in *rounds*: every agent's first step, then every agent's second, and so on, then each
//! step of the patches, and then each of the world's. In a [`round`], every formula reads the world
//! as the round began. What would change who exists, or where, is only noted, as a [`fates`] entry
//! or among the [`litters`]. It happens at the end of the tick, in [`population`].

mod additions;
mod claims;
mod fates;
mod litters;
mod population;
mod round;
mod solids;
mod stores;
mod writes;

pub use population::Population;
pub use stores::Stores;

use crate::base::limits::LARGEST_SPEED_FACTOR;
use crate::base::math::clamp;
use crate::minds::model::declarations::Holder;
use crate::minds::model::evaluator::{BLOCK_SIZE, Evaluator, Owners};
use crate::minds::model::formulas::Formulas;
use crate::state::archetype_table::ArchetypeTable;
use crate::state::model::Model;
use population::PopulationChanger;
use round::{Outcomes, Round, RoundRunner};

/// All that the steps of a tick read and write.
pub struct UpdateContext<'a> {
    pub stores: Stores<'a>,
    pub table: &'a ArchetypeTable,
    pub model: &'a Model,
    pub evaluator: &'a mut Evaluator,
}

/// Working memory for the update.
#[derive(Default)]
pub struct UpdateSystem {
    /// The slots of each archetype, at the same indexes as in storage. Those that have senses are in
    /// the order of a grid, so that each four lie close together.
    order: Vec<u32>,
    /// By archetype: where in `order` its next agent goes.
    cursors: Vec<usize>,
    rounds: RoundRunner,
    outcomes: Outcomes,
    changer: PopulationChanger,
}

impl UpdateSystem {
    /// Runs all the rounds of a tick.
    pub fn take_steps(&mut self, context: &mut UpdateContext, max_agents: usize) {
        let UpdateContext { table, model, .. } = *context;
        let agent_count = context.stores.agents.columns.len();
        self.outcomes.fates.begin_tick(if table.round_count > 0 { agent_count } else { 0 });
        self.outcomes.litters.begin_tick(max_agents);
        if table.round_count > 0
            || table.compiled.iter().any(|archetype| archetype.has_speed_formula)
        {
            self.find_order(context);
        }
        for (holder, count) in [
            (Holder::Agents, table.round_count),
            (Holder::Patches, model.patches.steps.len()),
            (Holder::World, model.world.steps.len()),
        ] {
            for index in 0..count {
                self.rounds.run(
                    Round { holder, index, table, model },
                    &self.order,
                    context,
                    &mut self.outcomes,
                );
            }
        }
    }

    /// Works out the `speedFactor` of each body that has one, by slot. One that is not finite is 1.
    pub fn find_speed_factors(&self, context: &mut UpdateContext, factors: &mut Vec<f32>) {
        let UpdateContext { stores, table, evaluator, .. } = context;
        for (index, archetype) in table.compiled.iter().enumerate() {
            let Some(formulas) =
                archetype.formulas.as_ref().and_then(|all| all.speed_factor.as_ref())
            else {
                continue;
            };
            factors.resize(self.order.len(), 1.0);
            for slots in self.order[stores.agents.slots_of(index)].chunks(BLOCK_SIZE) {
                evaluator.run(formulas, &Owners::new(slots, &archetype.senses), &stores.view());
                let values = evaluator.read(formulas, Formulas::ONLY);
                for (owner, &slot) in slots.iter().enumerate() {
                    factors[slot as usize] = clamp(
                        values.number(owner).unwrap_or(1.0),
                        0.0,
                        LARGEST_SPEED_FACTOR as f32,
                    );
                }
            }
        }
    }

    /// Makes the changes of place and prefab, the removals and the births that the steps have asked for.
    pub fn apply(&mut self, population: &mut Population) {
        self.changer.apply(&mut self.outcomes, population);
    }

    fn find_order(&mut self, UpdateContext { stores, table, .. }: &UpdateContext) {
        let agents = &*stores.agents;
        self.order.clear();
        self.order.extend(0..agents.columns.len() as u32);
        self.cursors.clear();
        self.cursors
            .extend((0..table.compiled.len()).map(|archetype| agents.slots_of(archetype).start));
        let Some((index, sets)) = stores.index else { return };
        for (set, grid) in index.grids.iter().enumerate() {
            let is_ordered_by_it =
                |archetype: usize| table.compiled[archetype].update_set == Some(set);
            if !sets.list[set]
                .archetypes
                .iter()
                .any(|&archetype| is_ordered_by_it(archetype as usize))
            {
                continue;
            }
            for &slot in &grid.slots {
                let archetype = agents.columns.archetype_of(slot as usize);
                if is_ordered_by_it(archetype) {
                    self.order[self.cursors[archetype]] = slot;
                    self.cursors[archetype] += 1;
                }
            }
        }
    }
}
