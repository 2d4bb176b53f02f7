//! The starting values of vars, in an order in which each comes after those that it reads.

use super::declarations::{Holder, index_in};
use super::formulas::{Formulas, Usage};
use super::scope::{Context, Purpose};
use crate::base::error::{Error, ErrorCode, Result};
use crate::json::formula::Formula;
use crate::json::table::Table;
use flockwork_formula::Type;

pub struct StartingValue {
    /// The index of the var.
    pub var: usize,
    pub value: Start,
}

pub enum Start {
    Number(f32),
    Formula(Formulas),
}

impl StartingValue {
    /// The vars of its own holder that it reads.
    fn needs(&self, holder: Holder) -> impl Iterator<Item = usize> {
        let inputs = match &self.value {
            Start::Number(_) => &[][..],
            Start::Formula(formulas) => &formulas.reads.inputs,
        };
        inputs
            .iter()
            .filter_map(|input| input.var())
            .filter(move |read| read.holder == holder)
            .map(|read| read.var)
    }
}

/// Compiles a table of vars that stands at `pointer`.
pub fn compile(
    vars: &Table<Formula>,
    pointer: &str,
    context: Context,
    usage: &mut Usage,
) -> Result<Vec<StartingValue>> {
    let context = Context { purpose: Purpose::Start, ..context };
    let names = context.declarations.vars_of(context.holder);
    let mut waiting = Vec::new();
    for (name, formula) in vars.iter() {
        let var = index_in(names, name).expect("every var has been declared");
        let value = match formula.number() {
            Some(number) => Start::Number(number as f32),
            None => Start::Formula(Formulas::single(
                formula,
                &format!("{pointer}/{name}"),
                Type::Number,
                context,
                usage,
            )?),
        };
        let value = StartingValue { var, value };
        // The world's vars come first, and the patches only after them.
        if context.holder == Holder::World && value.needs(Holder::Patches).next().is_some() {
            let cause = "The patches start after the world's vars. Set this one in a step.";
            return Err(Error::invalid(cause).at_pointer(&format!("{pointer}/{name}")));
        }
        waiting.push(value);
    }

    let mut is_waiting = vec![false; names.len()];
    for value in &waiting {
        is_waiting[value.var] = true;
    }
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let is_ready =
            |value: &StartingValue| value.needs(context.holder).all(|var| !is_waiting[var]);
        let Some(index) = waiting.iter().position(is_ready) else {
            let ring: Vec<&str> = find_ring(&waiting, context.holder)
                .into_iter()
                .map(|var| names[var].as_str())
                .collect();
            let cause = format!("The starting values are circular: {}.", ring.join(" → "));
            return Err(Error::new(ErrorCode::Circular, cause)
                .at_pointer(&format!("{pointer}/{}", ring[0])));
        };
        is_waiting[waiting[index].var] = false;
        ordered.push(waiting.remove(index));
    }
    Ok(ordered)
}

/// Follows what each needs until one comes up again. Every one of `waiting` needs another of them.
fn find_ring(waiting: &[StartingValue], holder: Holder) -> Vec<usize> {
    let mut path = Vec::new();
    let mut value = &waiting[0];
    while !path.contains(&value.var) {
        path.push(value.var);
        let mut needed =
            value.needs(holder).filter_map(|var| waiting.iter().find(|other| other.var == var));
        value = needed.next().expect("it waits for another");
    }
    let start = path.iter().position(|&var| var == value.var).unwrap_or(0);
    path.push(value.var);
    path.split_off(start)
}
