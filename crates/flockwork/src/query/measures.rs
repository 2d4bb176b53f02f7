//! Measures, and the patches as a program reads them.

use crate::base::error::{Error, Result};
use crate::json::decode::shortest_decimal;
use crate::json::formula::Formula;
use crate::minds::model::evaluator::{Evaluator, Faults, Owners};
use crate::minds::model::formulas::{Formulas, Usage};
use crate::state::State;
use flockwork_formula::Type;
use flockwork_reader::names::{quoted, suggest};
use serde::Serialize;

/// The value of a measure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Measurement {
    /// A number.
    Number(f64),
    /// A vector.
    Vector([f64; 2]),
    /// A vector in three dimensions.
    Vector3([f64; 3]),
}

impl Measurement {
    /// The number, unless it is a vector.
    pub fn number(self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }
}

/// The patches of a world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PatchView<'a> {
    /// How many cells lie along x.
    pub columns: usize,
    /// How many lie along y.
    pub rows: usize,
    /// The lower left corner.
    pub min: [f64; 2],
    /// The side of a cell.
    pub size: f64,
    /// The name and the values of each var, row by row from the lower left.
    pub vars: Vec<(&'a str, &'a [f32])>,
}

pub fn patches(state: &State) -> Option<PatchView<'_>> {
    let grid = state.environment.patch_grid?;
    let vars = state.environment.patch_vars.iter();
    Some(PatchView {
        columns: grid.columns,
        rows: grid.rows,
        min: grid.min.to_array().map(shortest_decimal),
        size: shortest_decimal(grid.size),
        vars: vars.map(|variable| (variable.name.as_str(), &variable.values[..])).collect(),
    })
}

/// The scene's measure of this name, or else the text as a formula.
pub fn measure(state: &State, text: &str, faults: &mut Faults) -> Result<Measurement> {
    let measures = &state.scene.measures;
    if let Some(index) = measures.index_of(text) {
        return Ok(evaluate(state, &state.model.measures[index], faults));
    }
    let context = state.model.measure_context();
    match Formulas::single(
        &Formula::from_text(text),
        "",
        Type::Either,
        context,
        &mut Usage::default(),
    ) {
        Ok(formulas) => Ok(evaluate(state, &formulas, faults)),
        // A lone word is more likely a misspelt measure than a misspelt param.
        Err(error) if flockwork_formula::is_name(text) && !measures.is_empty() => {
            let cause = format!(
                "There is no measure {}.{}",
                quoted(text),
                suggest(text, &mut measures.names())
            );
            Err(Error::new(error.code(), cause))
        }
        Err(error) => Err(error),
    }
}

/// All the scene's measures, in its order.
pub fn measures(state: &State, faults: &mut Faults) -> Vec<(String, Measurement)> {
    let named = state.scene.measures.names().zip(&state.model.measures);
    named.map(|(name, formulas)| (name.to_owned(), evaluate(state, formulas, faults))).collect()
}

/// A value that is not finite is 0.
fn evaluate(state: &State, formulas: &Formulas, faults: &mut Faults) -> Measurement {
    let mut evaluator = Evaluator::default();
    evaluator.run(formulas, &Owners::new(&[0], &[]), &state.model_view());
    faults.append(&mut evaluator.faults);
    let value = evaluator.read(formulas, Formulas::ONLY).vector(0).unwrap_or_default();
    // Adding zero turns −0 into 0.
    let [x, y, z] = (value + 0.0).as_dvec3().to_array();
    match (formulas.outputs[0].is_vector, state.has_z()) {
        (false, _) => Measurement::Number(x),
        (true, false) => Measurement::Vector([x, y]),
        (true, true) => Measurement::Vector3([x, y, z]),
    }
}
