//! The agents that one run of a rule steers, and the two ways to go through them.

use super::context::{RuleContext, SteeredAgent};
use crate::base::dimensions::Dimensions;
use crate::base::simd::Vectors;
use crate::neighbors::batch::{BATCHES_PER_BLOCK, Batch};
use crate::neighbors::sums::NeighborSums;
use glam::Vec3;

/// A block of agents that have the same plan.
pub struct Block<'a, D: Dimensions> {
    pub batches: &'a [Batch<D>],
    /// By batch: what the rule asked for with `Steer::sums_needed`.
    pub sums: &'a [NeighborSums<D>; BATCHES_PER_BLOCK],
    /// By batch: where the rule's moves go.
    pub moves: &'a mut [Vectors<D>; BATCHES_PER_BLOCK],
}

impl<D: Dimensions> Block<'_, D> {
    /// Works the moves out for four agents at a time, in SIMD lanes.
    #[inline(always)]
    pub fn steer_each_batch(&mut self, rule: impl Fn(&Batch<D>, &NeighborSums<D>) -> Vectors<D>) {
        let Self { batches, sums, .. } = *self;
        let moves = &mut *self.moves;
        for batch in 0..batches.len().min(BATCHES_PER_BLOCK) {
            moves[batch] = rule(&batches[batch], &sums[batch]);
        }
    }

    /// Works the moves out for one agent at a time. This is the simpler way, and the slower. In the
    /// plane, every z that the rule is given is 0, and the z of its move is dropped.
    #[inline(never)]
    pub fn steer_each_agent(
        &mut self,
        context: &mut RuleContext,
        rule: &dyn Fn(&mut RuleContext, SteeredAgent) -> Vec3,
    ) {
        for (index, batch) in self.batches.iter().enumerate() {
            let mut moves = [Vec3::ZERO; 4];
            for (lane, lane_move) in moves.iter_mut().enumerate().take(batch.count) {
                let agent = SteeredAgent {
                    slot: batch.slots[lane] as usize,
                    position: batch.position.lane_xyz(lane),
                    direction: batch.direction.lane_xyz(lane),
                };
                *lane_move = rule(context, agent);
            }
            self.moves[index] = Vectors::from_lanes_xyz(moves);
        }
    }
}
