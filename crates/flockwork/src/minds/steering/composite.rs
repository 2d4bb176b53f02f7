//! Runs a steering plan for a block of agents: the passes over neighbours, and then each rule.

use super::plan::SteeringPlan;
use crate::agents::path_progress::NewMark;
use crate::base::dimensions::Dimensions;
use crate::base::memory::clear_with_room;
use crate::base::simd::{Vectors, splat};
use crate::json::formula::Weight;
use crate::minds::model::evaluator::{Evaluator, ModelView, Owners, is_finite};
use crate::minds::model::rule_formulas::{RuleFormulas, RuleOutputs};
use crate::minds::rules::block::Block;
use crate::minds::rules::context::RuleContext;
use crate::neighbors::batch::{BATCHES_PER_BLOCK, Batch};
use crate::neighbors::index::NeighborContext;
use crate::neighbors::sums::{NeighborScanner, NeighborSums};
use crate::space::environment::Environment;
use wide::f32x4;

/// A wanted velocity is scaled down to this on its longest axis, so that its square is still finite.
/// Only formulas can ask for more, and no body goes nearly so fast.
const FASTEST_WANTED: f32 = 1e15;

/// What steering reads of the world.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub environment: &'a Environment,
    pub neighbors: NeighborContext<'a>,
    /// What formulas read, which is also where agents' marks on paths are.
    pub model: ModelView<'a>,
}

/// One rule's part in the wanted velocities of a batch.
#[derive(Clone, Copy)]
pub struct RuleShare<D: Dimensions> {
    pub raw_move: Vectors<D>,
    pub weight: f32x4,
    /// The move times the weight. Any move but a formula's is first shortened to length 1.
    pub weighted: Vectors<D>,
}

/// Working memory. Each array has an item for each batch of the block.
#[derive(Default)]
pub struct Composite<D: Dimensions> {
    scanner: NeighborScanner<D>,
    /// By pass.
    sums: Vec<[NeighborSums<D>; BATCHES_PER_BLOCK]>,
    /// The moves of the rule that is running.
    moves: [Vectors<D>; BATCHES_PER_BLOCK],
    totals: [Vectors<D>; BATCHES_PER_BLOCK],
    /// The slot of each lane, for formulas.
    slots: Vec<u32>,
    /// By rule: see [`RuleContext::weight`].
    formula_weights: Vec<f32>,
    /// What rules want remembered. The tick keeps these, and the inspector does not.
    pub new_marks: Vec<NewMark>,
}

impl<D: Dimensions> Composite<D> {
    /// The wanted velocities of each batch. `report` is told each rule's share in the first batch,
    /// which is how the inspector explains a move.
    #[inline(never)]
    pub fn run(
        &mut self,
        plan: &SteeringPlan,
        block: &[Batch<D>],
        surroundings: &Surroundings,
        evaluator: &mut Evaluator,
        report: &mut dyn FnMut(RuleShare<D>),
    ) -> &[Vectors<D>] {
        let count = block.len().min(BATCHES_PER_BLOCK);
        // A rule with no pass is given the sums at index 0, so there is always one.
        let pass_count = plan.passes.len().max(1);
        if self.sums.len() < pass_count {
            self.sums.resize(pass_count, Default::default());
        }
        for (&pass, sums) in plan.passes.iter().zip(&mut self.sums) {
            self.scanner.sum(&surroundings.neighbors, &plan.perception, pass, block, sums);
        }

        if let Some(formulas) = &plan.formulas {
            self.run_formulas(formulas, plan, block, surroundings, evaluator);
        }

        let drive = plan.settings.drive.get();
        self.totals[..count].fill(Vectors::zero());
        for (index, (rule, &pass)) in plan.settings.rules.iter().zip(&plan.pass_of_rule).enumerate()
        {
            let mut context = RuleContext {
                environment: surroundings.environment,
                neighbors: &surroundings.neighbors,
                body: plan.body,
                rules: &plan.settings.rules,
                formula_weights: &self.formula_weights,
                drive,

                paths: &surroundings.model.agents.paths,
                new_marks: &mut self.new_marks,
                last_group: None,
            };
            rule.steer(
                &mut context,
                &mut Block { batches: block, sums: &self.sums[pass], moves: &mut self.moves },
            );
            let weight = if let Weight::Fixed(weight) = rule.weight() {
                splat(weight.get())
            } else {
                f32x4::ZERO
            };
            if let Some(formulas) = &plan.formulas {
                report(self.add_with_formulas(formulas, index, weight, count, evaluator));
                continue;
            }
            let raw_move = self.moves[0];
            report(RuleShare { raw_move, weight, weighted: raw_move.at_most_unit() * weight });
            for batch in 0..count {
                self.totals[batch] = self.totals[batch] + self.moves[batch].at_most_unit() * weight;
            }
        }
        for total in &mut self.totals[..count] {
            *total =
                if plan.formulas.is_some() { within_reason(*total, drive) } else { *total * drive };
        }
        &self.totals[..count]
    }

    #[inline(never)]
    fn run_formulas(
        &mut self,
        formulas: &RuleFormulas,
        plan: &SteeringPlan,
        block: &[Batch<D>],
        surroundings: &Surroundings,
        evaluator: &mut Evaluator,
    ) {
        clear_with_room(&mut self.slots, 4 * BATCHES_PER_BLOCK);
        for batch in block {
            self.slots.extend_from_slice(&batch.slots);
        }
        let RuleFormulas { formulas, rules } = formulas;
        evaluator.run(formulas, &Owners::new(&self.slots, &plan.senses), &surroundings.model);
        let shared_weight = |outputs: &RuleOutputs| {
            let weight = outputs.weight.filter(|weight| formulas.outputs[weight.0].x.is_uniform());
            weight.map_or(1.0, |weight| evaluator.read(formulas, weight).number(0).unwrap_or(0.0))
        };
        self.formula_weights.clear();
        self.formula_weights.extend(rules.iter().map(shared_weight));
    }

    /// Adds the rule at `index` to the totals, in a plan that has formulas. Returns its share in the
    /// first batch. A move or a weight that is not finite counts as 0.
    #[inline(never)]
    fn add_with_formulas(
        &mut self,
        formulas: &RuleFormulas,
        index: usize,
        fixed_weight: f32x4,
        count: usize,
        evaluator: &Evaluator,
    ) -> RuleShare<D> {
        let RuleOutputs { step, weight } = formulas.rules[index];
        let steps = step.map(|step| evaluator.read(&formulas.formulas, step));
        let weights = weight.map(|weight| evaluator.read(&formulas.formulas, weight));
        let weight_of = {
            #[inline(always)]
            |batch: usize| {
                if let Some(weights) = weights { weights.numbers(batch) } else { fixed_weight }
            }
        };
        let mut weighted = Vectors::zero();
        // The first batch comes last, so that it is the one left in `weighted`.
        for batch in (0..count.min(BATCHES_PER_BLOCK)).rev() {
            let step = if let Some(steps) = steps {
                steps.batch(batch)
            } else {
                self.moves[batch].at_most_unit()
            };
            weighted = finite_or_zero(step * weight_of(batch));
            self.totals[batch] = self.totals[batch] + weighted;
        }
        let raw_move = steps.map_or(self.moves[0], |steps| finite_or_zero(steps.batch(0)));
        let weight = finite_or_zero(Vectors::<D>::level(weight_of(0), f32x4::ZERO)).x;
        RuleShare { raw_move, weight, weighted }
    }
}

#[inline(always)]
fn finite_or_zero<D: Dimensions>(vector: Vectors<D>) -> Vectors<D> {
    vector.masked(is_finite(vector))
}

/// The sum of some weighted moves times `drive`, held to [`FASTEST_WANTED`].
#[inline(always)]
fn within_reason<D: Dimensions>(total: Vectors<D>, drive: f32) -> Vectors<D> {
    let total = finite_or_zero(total);
    let mut longest_axis = total.x.abs().fast_max(total.y.abs());
    if D::HAS_Z {
        longest_axis = longest_axis.fast_max(total.z().abs());
    }
    total * (splat(FASTEST_WANTED) / longest_axis).fast_min(splat(drive))
}
