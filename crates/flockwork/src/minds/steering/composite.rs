//! Runs a steering plan for a block of agents: the passes over neighbours, and then each rule.

use super::plan::SteeringPlan;
use crate::agents::path_progress::{NewMark, PathProgress};
use crate::base::simd::Vec2x4;
use crate::minds::rules::context::RuleContext;
use crate::neighbors::batch::{BATCHES_PER_BLOCK, Batch};
use crate::neighbors::index::NeighborContext;
use crate::neighbors::sums::{NeighborScanner, NeighborSums};
use crate::space::environment::Environment;

/// What steering reads of the world.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub environment: &'a Environment,
    pub neighbors: NeighborContext<'a>,
    pub paths: &'a PathProgress,
}

/// One rule's part in the wanted velocities of a batch.
#[derive(Clone, Copy)]
pub struct RuleShare {
    pub raw_move: Vec2x4,
    /// The move, shortened to length 1 if it is longer, times the rule's weight.
    pub weighted: Vec2x4,
}

/// Working memory. Each array has an item for each batch of the block.
#[derive(Default)]
pub struct Composite {
    scanner: NeighborScanner,
    /// By pass.
    sums: Vec<[NeighborSums; BATCHES_PER_BLOCK]>,
    /// The moves of the rule that is running.
    moves: [Vec2x4; BATCHES_PER_BLOCK],
    totals: [Vec2x4; BATCHES_PER_BLOCK],
    /// What rules want remembered. The tick keeps these, and the inspector does not.
    pub new_marks: Vec<NewMark>,
}

impl Composite {
    /// The wanted velocities of each batch. `report` is told each rule's share in the first batch,
    /// which is how the inspector explains a move.
    #[inline(never)]
    pub fn run(
        &mut self,
        plan: &SteeringPlan,
        block: &[Batch],
        surroundings: &Surroundings,
        report: &mut dyn FnMut(RuleShare),
    ) -> &[Vec2x4] {
        let count = block.len().min(BATCHES_PER_BLOCK);
        // A rule with no pass is given the sums at index 0, so there is always one.
        let pass_count = plan.passes.len().max(1);
        if self.sums.len() < pass_count {
            self.sums.resize(pass_count, Default::default());
        }
        for (&pass, sums) in plan.passes.iter().zip(&mut self.sums) {
            self.scanner.sum(&surroundings.neighbors, &plan.perception, pass, block, sums);
        }

        let drive = plan.settings.drive.get();
        self.totals[..count].fill(Vec2x4::ZERO);
        for (rule, &pass) in plan.settings.rules.iter().zip(&plan.pass_of_rule) {
            rule.as_steer().steer(&mut RuleContext {
                environment: surroundings.environment,
                neighbors: &surroundings.neighbors,
                body: plan.body,
                rules: &plan.settings.rules,
                drive,
                block,
                sums: &self.sums[pass],
                moves: &mut self.moves,
                paths: surroundings.paths,
                new_marks: &mut self.new_marks,
            });
            let weight = rule.weight().get();
            let raw_move = self.moves[0];
            report(RuleShare { raw_move, weighted: raw_move.at_most_unit() * weight });
            for batch in 0..count {
                self.totals[batch] = self.totals[batch] + self.moves[batch].at_most_unit() * weight;
            }
        }
        for total in &mut self.totals[..count] {
            *total = *total * drive;
        }
        &self.totals[..count]
    }
}
