//! The rule whose move a user writes.

use super::block::Block;
use super::context::{RuleContext, Steer};
use crate::base::dimensions::Dimensions;
use crate::base::simd::Vectors;
use crate::json::formula::Formula;

rule! {
    /// Moves as a formula says. Its move is not shortened.
    pub struct FormulaRule {
        /// Its name in the inspector.
        pub label: Option<String> = None,
        /// A formula that gives a vector.
        #[serde(rename = "move")]
        pub step: Formula = 0.0,
    }
}

impl Steer for FormulaRule {
    /// The composite works out all the formulas of a mind together, and takes this move from there.
    fn steer<D: Dimensions>(&self, _: &mut RuleContext, block: &mut Block<D>) {
        block.steer_each_batch(|_, _| Vectors::zero());
    }
}
