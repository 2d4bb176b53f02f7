//! The steering system: it sorts steering agents into batches and blocks, and runs their plans.

use crate::agents::columns::Columns;
use crate::agents::path_progress::NewMark;
use crate::agents::storage::AgentStates;
use crate::base::dimensions::Dimensions;
use crate::base::math::fast_max;
use crate::minds::model::evaluator::Evaluator;
use crate::minds::steering::composite::{Composite, Surroundings};
use crate::minds::steering::plan::SteeringPlan;
use crate::neighbors::batch::{AdjacentEntries, BATCHES_PER_BLOCK, Batch, BatchBuilder};
use crate::neighbors::grid::Grid;
use crate::state::archetype_table::ArchetypeTable;
use crate::state::compiled_archetype::Mind;
use glam::Vec2;
use std::ops::Range;
use std::vec::Drain;

/// All that the steering system reads.
pub struct SteeringInputs<'a> {
    pub surroundings: Surroundings<'a>,
    pub archetypes: &'a ArchetypeTable,
    /// An agent's state says whether its tree has asked for steering on this tick.
    pub states: &'a AgentStates,
}

/// All that it writes.
pub struct SteeringOutputs<'a> {
    /// By slot.
    pub velocities: &'a mut [Vec2],
    /// It is empty in the plane.
    pub velocities_z: &'a mut [f32],
    pub evaluator: &'a mut Evaluator,
}

/// Working memory for steering.
#[derive(Default)]
pub struct SteeringSystem<D: Dimensions> {
    /// By plan: the agents that wait for their batch to fill.
    builders: Vec<BatchBuilder<D>>,
    /// The batches, of any plans, that wait for a block to fill.
    queue: Vec<Batch<D>>,
    composite: Composite<D>,
}

impl<D: Dimensions> SteeringSystem<D> {
    /// Writes the wanted velocity of every agent that steers on this tick.
    #[inline(never)]
    pub fn think(&mut self, inputs: &SteeringInputs, outputs: &mut SteeringOutputs) {
        let neighbors = &inputs.surroundings.neighbors;
        self.builders.resize(inputs.archetypes.plans.len(), BatchBuilder::default());
        // Four entries may each end a batch before the queue's length is looked at.
        self.queue.reserve(BATCHES_PER_BLOCK + 4);
        for (index, set) in neighbors.sets.list.iter().enumerate() {
            if set.orders_batches {
                self.steer_set(inputs, index, outputs);
            }
        }
        for plan in 0..self.builders.len() {
            if !self.builders[plan].is_empty() {
                self.finish_batch(neighbors.columns, plan as u32);
            }
            if self.queue.len() >= BATCHES_PER_BLOCK {
                self.run_queue(inputs, outputs);
            }
        }
        self.run_queue(inputs, outputs);
    }

    /// Where those who follow a path have come to on it, on this tick.
    pub fn take_path_marks(&mut self) -> Drain<'_, NewMark> {
        self.composite.new_marks.drain(..)
    }

    /// Walks a set's grid, which brings agents in an order in which each is near the last.
    #[inline(always)]
    fn steer_set(&mut self, inputs: &SteeringInputs, set: usize, outputs: &mut SteeringOutputs) {
        let neighbors = &inputs.surroundings.neighbors;
        let grid = neighbors.grid(set);
        let only_plan = only_plan(inputs.archetypes, set);
        let mut first = 0;
        while first < grid.slots.len() {
            // When all have one plan, as most flocks do, four entries usually make a batch as they are.
            let entries = AdjacentEntries { set: set as u32, first: first as u32 };
            match only_plan
                .and_then(|plan| Batch::from_grid(grid, entries, neighbors.columns, plan))
            {
                Some(batch) => self.queue.push(batch),
                None => {
                    self.add_one_by_one(inputs, set, grid, first..grid.slots.len().min(first + 4))
                }
            }
            first += 4;
            if self.queue.len() >= BATCHES_PER_BLOCK {
                self.run_queue(inputs, outputs);
            }
        }
    }

    /// Puts each of some entries of a set's grid into the batch of its own plan, if it has one.
    #[inline(never)]
    fn add_one_by_one(
        &mut self,
        inputs: &SteeringInputs,
        set: usize,
        grid: &Grid,
        entries: Range<usize>,
    ) {
        let columns = inputs.surroundings.neighbors.columns;
        for entry in entries {
            let slot = grid.slots[entry];
            let plan_index = match inputs.archetypes.compiled_of(columns, slot as usize).mind {
                Mind::Steering(plan) => Some(plan),
                Mind::Tree(_) => inputs.states[slot as usize].request.plan,
                Mind::Brain(_) | Mind::Driven { .. } | Mind::None => None,
            };
            let Some(plan_index) = plan_index else { continue };
            let plan = &inputs.archetypes.plans[plan_index as usize];
            // An agent may be in several sets, and is taken from only one.
            if plan.batching_set != set {
                continue;
            }
            let position = grid.candidates::<D>().get(entry).position;
            let radius = fast_max(plan.perception.radius, grid.radius);
            while !self.builders[plan_index as usize].try_add(slot, position, radius) {
                self.finish_batch(columns, plan_index);
            }
        }
    }

    fn finish_batch(&mut self, columns: &Columns, plan: u32) {
        let builder = std::mem::take(&mut self.builders[plan as usize]);
        self.queue.push(builder.build(columns, plan));
    }

    /// Empties the queue, a block of one plan at a time.
    #[inline(never)]
    fn run_queue(&mut self, inputs: &SteeringInputs, outputs: &mut SteeringOutputs) {
        let SteeringOutputs { velocities, velocities_z, evaluator } = outputs;
        let mut waiting = &mut self.queue[..];
        while !waiting.is_empty() {
            let count = gather_block(waiting);
            let (block, rest) = waiting.split_at_mut(count);
            let plan: &SteeringPlan = &inputs.archetypes.plans[block[0].plan as usize];
            let wanted =
                self.composite.run(plan, block, &inputs.surroundings, evaluator, &mut |_| {});
            for (index, wanted) in wanted.iter().enumerate() {
                // Lane 0 is written last, since any spare lanes have its slot too.
                let [a, b, c, d] = block[index].slots;
                velocities[d as usize] = wanted.lane(3);
                velocities[c as usize] = wanted.lane(2);
                velocities[b as usize] = wanted.lane(1);
                velocities[a as usize] = wanted.lane(0);
                if D::HAS_Z {
                    let z = wanted.z().to_array();
                    velocities_z[d as usize] = z[3];
                    velocities_z[c as usize] = z[2];
                    velocities_z[b as usize] = z[1];
                    velocities_z[a as usize] = z[0];
                }
            }
            waiting = rest;
        }
        self.queue.clear();
    }
}

/// The plan of a set's members, if they are all of one archetype and are batched by this set.
fn only_plan(archetypes: &ArchetypeTable, set: usize) -> Option<u32> {
    let [archetype] = archetypes.sets.list[set].archetypes[..] else { return None };
    let Mind::Steering(plan) = archetypes.compiled[archetype as usize].mind else { return None };
    (archetypes.plans[plan as usize].batching_set == set).then_some(plan)
}

/// Moves up to a block of batches with the first one's plan to the front. Returns how many.
#[inline(always)]
fn gather_block<D: Dimensions>(batches: &mut [Batch<D>]) -> usize {
    let plan = batches[0].plan;
    let mut count = 0;
    for index in 0..batches.len() {
        if batches[index].plan == plan && count < BATCHES_PER_BLOCK {
            if index != count {
                batches.swap(index, count);
            }
            count += 1;
        }
    }
    count
}
