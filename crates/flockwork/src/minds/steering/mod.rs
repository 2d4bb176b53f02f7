//! Steering minds: a weighted list of filtered rules.
//!
//! Four neighbouring agents think at once, one in each SIMD lane. `kernel` adds up their
//! neighbours, and `rules` turn those sums into moves, for a block of such batches at a time.

mod kernel;
mod lanes;
mod plain;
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

use crate::agents::columns::Columns;
use crate::neighbors::grid::Grid;
use crate::state::State;
use crate::state::archetype::Mind;
use glam::Vec2;
use lanes::{BLOCK, Batch, Lanes};
use senses::{Senses, Workspace};

/// Working memory for steering.
#[derive(Default)]
pub struct Steerer {
    /// For each plan, the agents that wait for a full set of lanes.
    waiting: Vec<Batch>,
    /// The batches, of any plans, that wait for a full block.
    queue: Vec<Lanes>,
    work: Workspace,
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
        let (archetypes, columns) = (&state.archetypes, &state.agents.columns);
        self.waiting.resize(archetypes.plans.len(), Batch::default());
        self.queue.reserve(BLOCK + 4);
        // Walking a grid brings agents in an order in which consecutive ones share candidates.
        for (set, grid) in
            index.grids.iter().enumerate().filter(|(set, _)| archetypes.sets.drives(*set))
        {
            let sole = archetypes.sets.sole_kind(set).and_then(|archetype| {
                match archetypes.compiled[archetype].mind {
                    Mind::Steering(plan) if archetypes.plans[plan as usize].driver == set => {
                        Some(plan)
                    }
                    _ => None,
                }
            });
            let mut home = 0;
            while home < grid.slots.len() {
                // A set of one kind, as most flocks are, needs no sorting into plans.
                match sole.and_then(|plan| Lanes::of_four(grid, home, columns, plan)) {
                    Some(lanes) => self.queue.push(lanes),
                    None => self.sort_four(state, (set, grid), home),
                }
                home += 4;
                if self.queue.len() >= BLOCK {
                    self.steer(state, index, intents);
                }
            }
        }
        for plan in 0..self.waiting.len() {
            if !self.waiting[plan].is_empty() {
                self.enqueue(columns, plan as u32);
            }
            if self.queue.len() >= BLOCK || plan + 1 == self.waiting.len() {
                self.steer(state, index, intents);
            }
        }
    }

    /// Puts each of a grid's four entries from `home` on into the batch of its plan, if any.
    #[inline(never)]
    fn sort_four(&mut self, state: &State, (set, grid): (usize, &Grid), home: usize) {
        let columns = &state.agents.columns;
        for position in home..grid.slots.len().min(home + 4) {
            let slot = grid.slots[position];
            let which =
                match state.archetypes.compiled[columns.archetype[slot as usize] as usize].mind {
                    Mind::Steering(plan) => plan,
                    Mind::Tree(_) => match state.agents.states[slot as usize].request.plan {
                        Some(plan) => plan,
                        None => continue,
                    },
                    _ => continue,
                };
            let plan = &state.archetypes.plans[which as usize];
            if plan.driver != set {
                continue;
            }
            let radius = if plan.radius > grid.radius { plan.radius } else { grid.radius };
            while !self.waiting[which as usize].offer(slot, grid.entries[position].at, radius) {
                self.enqueue(columns, which);
            }
        }
    }

    fn enqueue(&mut self, columns: &Columns, plan: u32) {
        self.queue.push(std::mem::take(&mut self.waiting[plan as usize]).lanes(columns, plan));
    }

    /// Empties the queue, a plan at a time.
    #[inline(never)]
    fn steer(&mut self, state: &State, index: &Index, intents: &mut [Vec2]) {
        let mut queue = &mut self.queue[..];
        while let Some(which) = queue.first().map(|lanes| lanes.plan) {
            let mut count = 0;
            for batch in 0..queue.len() {
                if queue[batch].plan == which && count < BLOCK {
                    if batch != count {
                        queue.swap(batch, count);
                    }
                    count += 1;
                }
            }
            let block;
            (block, queue) = queue.split_at_mut(count);
            let plan = &state.archetypes.plans[which as usize];
            let mut senses = Senses { state, index, plan, block, work: &mut self.work, pass: 0 };
            for (batch, wanted) in senses.compose(&mut |_, _| {}).iter().enumerate() {
                // The first lane goes last, since spare lanes bear its slot.
                let [a, b, c, d] = block[batch].slots;
                intents[d as usize] = wanted.lane(3);
                intents[c as usize] = wanted.lane(2);
                intents[b as usize] = wanted.lane(1);
                intents[a as usize] = wanted.lane(0);
            }
        }
        self.queue.clear();
    }

    /// Runs the rules of one agent, exactly as the next tick will.
    pub fn explain(state: &State, plan: &Plan, slot: usize) -> Explanation {
        let (work, index, mut batch) =
            (&mut Workspace::default(), &mut Index::default(), Batch::default());
        index.build(state);
        batch.offer(slot as u32, state.agents.columns.position(slot), plan.radius);
        let block = &[batch.lanes(&state.agents.columns, 0)];
        let mut senses = Senses { state, index, plan, block, work, pass: 0 };
        let mut rules = Vec::new();
        let wanted = senses.compose(&mut |step, part| rules.push((step.lane(0), part.lane(0))))[0];
        Explanation { neighbors: senses.neighbors(), rules, wanted: wanted.lane(0) }
    }
}
