//! Steering minds: a weighted list of filtered rules.
//!
//! Four neighbouring agents think at once, one in each SIMD lane. `kernel` adds up their
//! neighbours, and `rules` turn those sums into moves.

mod kernel;
mod lanes;
mod plan;
mod rules;
mod senses;
mod sets;
mod settings;
mod sums;

pub use lanes::Vec2x4;
pub use plan::Plan;
pub use sets::{Index, Sets};
pub use settings::Steering;

use crate::cast::Mind;
use crate::state::State;
use glam::Vec2;
use lanes::Batch;
use senses::Senses;

/// Working memory for steering.
#[derive(Default)]
pub struct Steerer {
    /// For each plan, the agents that wait for a full set of lanes.
    waiting: Vec<Batch>,
    kernel: sums::Kernel,
    sums: Vec<sums::Sums>,
}

/// Why an agent is about to move as it does.
pub struct Explanation {
    /// The slots of those whom it perceives.
    pub neighbors: Vec<usize>,
    /// For each rule: its move, and its part of the sum.
    pub rules: Vec<(Vec2, Vec2)>,
    pub wanted: Vec2,
}

impl Steerer {
    /// Writes the wanted velocity of every agent that steers on this tick.
    #[inline(never)]
    pub fn think(&mut self, state: &State, index: &Index, intents: &mut [Vec2]) {
        let (plans, columns) = (&state.cast.plans, &state.agents.columns);
        let mut waiting = std::mem::take(&mut self.waiting);
        waiting.resize(plans.len(), Batch::default());
        let mut steer = |plan: &Plan, batch: &mut Batch| {
            let wanted = self.senses(state, index, plan, batch).compose(|_, _| {});
            let (x, y) = (wanted.x.to_array(), wanted.y.to_array());
            for (lane, &slot) in batch.slots().iter().enumerate() {
                intents[slot as usize] = Vec2::new(x[lane], y[lane]);
            }
            *batch = Batch::default();
        };
        // Walking a grid brings agents in an order in which consecutive ones share candidates.
        for (set, grid) in
            index.grids.iter().enumerate().filter(|(set, _)| state.cast.sets.drives(*set))
        {
            let sole =
                state.cast.sets.sole_kind(set).and_then(|kind| match state.cast.roles[kind].mind {
                    Mind::Steering(plan) => {
                        Some(&plans[plan as usize]).filter(|plan| plan.driver == set)
                    }
                    _ => None,
                });
            let (mut entries, mut slots) = (&grid.entries[..], &grid.slots[..]);
            while let (Some(entry), Some(&slot)) = (entries.first(), slots.first()) {
                // A set of one kind, as most flocks are, needs no sorting into plans.
                if let Some(plan) = sole
                    && let Some(mut batch) = Batch::of_four(entries, slots, grid.radius)
                {
                    steer(plan, &mut batch);
                    (entries, slots) = (&entries[4..], &slots[4..]);
                    continue;
                }
                (entries, slots) = (&entries[1..], &slots[1..]);
                let which = match state.cast.roles[columns.kind[slot as usize] as usize].mind {
                    Mind::Steering(plan) => plan,
                    Mind::Tree(_) => match state.agents.lives[slot as usize].asks.plan {
                        Some(plan) => plan,
                        None => continue,
                    },
                    _ => continue,
                };
                let (plan, batch) = (&plans[which as usize], &mut waiting[which as usize]);
                if plan.driver != set {
                    continue;
                }
                while !batch.offer(
                    slot,
                    entry.at,
                    if plan.radius > grid.radius { plan.radius } else { grid.radius },
                ) {
                    steer(plan, batch);
                }
            }
        }
        for (plan, batch) in
            plans.iter().zip(&mut waiting).filter(|(_, batch)| !batch.slots().is_empty())
        {
            steer(plan, batch);
        }
        self.waiting = waiting;
    }

    /// Runs the rules of one agent, exactly as the next tick will.
    pub fn explain(state: &State, plan: &Plan, slot: usize) -> Explanation {
        let (mut steerer, mut index, mut batch) =
            (Self::default(), Index::default(), Batch::default());
        index.build(state);
        batch.offer(slot as u32, state.agents.columns.at(slot), plan.radius);
        let mut senses = steerer.senses(state, &index, plan, &batch);
        let mut rules = Vec::new();
        let wanted =
            senses.compose(|step: Vec2x4, part: Vec2x4| rules.push((step.lane(0), part.lane(0))));
        Explanation { neighbors: senses.neighbors(), rules, wanted: wanted.lane(0) }
    }

    #[inline(always)]
    fn senses<'a>(
        &'a mut self,
        state: &'a State,
        index: &'a Index,
        plan: &'a Plan,
        batch: &Batch,
    ) -> Senses<'a> {
        let lanes = batch.lanes(&state.agents.columns);
        Senses {
            state,
            index,
            plan,
            lanes,
            kernel: &mut self.kernel,
            sums: &mut self.sums,
            pass: 0,
        }
    }
}
