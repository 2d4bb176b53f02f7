//! The formulas of a steering mind: the moves of its `formula` rules, and any weights.

use super::formulas::{FormulaBuilder, Formulas, OutputId, Usage};
use super::scope::Context;
use crate::base::error::Result;
use crate::json::formula::Weight;
use crate::minds::rules::Rule;
use crate::minds::steering::settings::Steering;
use flockwork_formula::Type;

pub struct RuleFormulas {
    pub formulas: Formulas,
    /// By rule.
    pub rules: Vec<RuleOutputs>,
}

#[derive(Clone, Copy, Default)]
pub struct RuleOutputs {
    pub step: Option<OutputId>,
    pub weight: Option<OutputId>,
}

impl RuleFormulas {
    /// Compiles those of the mind at `pointer`, if it has any.
    pub fn new(
        steering: &Steering,
        pointer: &str,
        context: Context,
        usage: &mut Usage,
    ) -> Result<Option<Self>> {
        if !steering.has_formulas() {
            return Ok(None);
        }
        let mut builder = FormulaBuilder::new(context, usage);
        let mut rules = Vec::new();
        for (index, rule) in steering.rules.iter().enumerate() {
            let mut outputs = RuleOutputs::default();
            if let Rule::Formula(rule) = rule {
                outputs.step = Some(builder.add(
                    &rule.step,
                    &format!("{pointer}/rules/{index}/move"),
                    Type::Vector,
                )?);
            }
            if let Weight::Formula(weight) = rule.weight() {
                outputs.weight = Some(builder.add(
                    weight,
                    &format!("{pointer}/rules/{index}/weight"),
                    Type::Number,
                )?);
            }
            rules.push(outputs);
        }
        Ok(Some(Self { formulas: builder.finish(), rules }))
    }
}
