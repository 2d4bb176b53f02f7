//! The operators, on numbers and on vectors.

use super::{Branch, Compiler, Value};
use crate::error::{Error, Result};
use crate::graph::{Binary, Graph, Node};
use crate::syntax::{Term, Tree};

/// Applies an operation to two numbers, or to each pair of components of two vectors. It is `None`
/// for one of each.
pub(super) fn pairwise(
    graph: &mut Graph,
    left: Value,
    right: Value,
    operation: &dyn Fn(&mut Graph, Node, Node) -> Node,
) -> Option<Value> {
    if !left.is_vector() && !right.is_vector() {
        return Some(Value::Number(operation(graph, left.number().ok()?, right.number().ok()?)));
    }
    let [left_x, left_y] = left.vector().ok()?;
    let [right_x, right_y] = right.vector().ok()?;
    let level = [operation(graph, left_x, right_x), operation(graph, left_y, right_y)];
    if left.z().is_none() && right.z().is_none() {
        return Some(Value::Vector(level));
    }
    let zero = graph.constant(0.0);
    let z = operation(graph, left.z().unwrap_or(zero), right.z().unwrap_or(zero));
    Some(Value::from_components(level, Some(z)))
}

/// Multiplies or divides a number, or each component of a vector, by a number.
pub(super) fn scale(graph: &mut Graph, value: Value, operation: Binary, by: Node) -> Value {
    value.map(&mut |node| graph.binary(operation, node, by))
}

pub(super) fn negate(graph: &mut Graph, value: Value) -> Value {
    let minus_one = graph.constant(-1.0);
    scale(graph, value, Binary::Multiply, minus_one)
}

impl Compiler<'_> {
    /// 1 where a number's truth is `wanted`, and 0 where it is not.
    pub(super) fn truth(&mut self, number: Node, wanted: bool) -> Node {
        let if_true = self.graph.constant(wanted.into());
        let if_false = self.graph.constant((!wanted).into());
        self.graph.choose(number, if_true, if_false)
    }

    pub(super) fn prefix(&mut self, tree: &Tree, term: &Term, operator: &str) -> Result<Value> {
        if operator == "!" {
            let operand = self.number(tree, term, 0)?;
            return Ok(Value::Number(self.truth(operand, false)));
        }
        let operand = self.operand(tree, term, 0)?;
        Ok(if operator == "-" { negate(self.graph, operand) } else { operand })
    }

    pub(super) fn infix(&mut self, tree: &Tree, term: &Term, operator: &str) -> Result<Value> {
        if matches!(operator, "&&" | "||") {
            return self.logic(tree, term, operator == "&&").map(Value::Number);
        }
        if matches!(operator, "+" | "-" | "*" | "/") {
            let left = self.operand(tree, term, 0)?;
            let right = self.operand(tree, term, 1)?;
            return arithmetic(self.graph, operator, left, right);
        }
        let left = self.number(tree, term, 0)?;
        let right = self.number(tree, term, 1)?;
        Ok(Value::Number(match operator {
            "%" => self.graph.binary(Binary::Modulo, left, right),
            "**" => self.graph.binary(Binary::Power, left, right),
            "<" => self.graph.binary(Binary::Less, left, right),
            ">" => self.graph.binary(Binary::Less, right, left),
            "<=" => self.graph.binary(Binary::LessOrEqual, left, right),
            ">=" => self.graph.binary(Binary::LessOrEqual, right, left),
            "==" | "===" => self.graph.binary(Binary::Equal, left, right),
            _ => {
                let is_equal = self.graph.binary(Binary::Equal, left, right);
                self.truth(is_equal, false)
            }
        }))
    }

    /// `&&` or `||`. The right side is a branch, which counts only if the left does not decide.
    fn logic(&mut self, tree: &Tree, term: &Term, is_and: bool) -> Result<Node> {
        let test = self.number(tree, term, 0)?;
        let right = self.operand_in(Branch { test, is_taken_if: is_and }, tree, term, 1)?;
        let right = right.number().map_err(|error| error.at(tree.operand(term, 1).column))?;
        let right = self.truth(right, true);
        let decided = self.graph.constant((!is_and).into());
        Ok(if is_and {
            self.graph.choose(test, right, decided)
        } else {
            self.graph.choose(test, decided, right)
        })
    }

    pub(super) fn conditional(&mut self, tree: &Tree, term: &Term) -> Result<Value> {
        let test = self.number(tree, term, 0)?;
        let if_true = self.operand_in(Branch { test, is_taken_if: true }, tree, term, 1)?;
        let if_false = self.operand_in(Branch { test, is_taken_if: false }, tree, term, 2)?;
        let chosen =
            pairwise(self.graph, if_true, if_false, &|graph, a, b| graph.choose(test, a, b));
        chosen.ok_or_else(|| Error::invalid("One branch is a vector, and the other a number."))
    }
}

pub(super) fn arithmetic(
    graph: &mut Graph,
    operator: &str,
    left: Value,
    right: Value,
) -> Result<Value> {
    match (operator, left.number(), right.number()) {
        ("*", _, Ok(factor)) => Ok(scale(graph, left, Binary::Multiply, factor)),
        ("*", Ok(factor), _) => Ok(scale(graph, right, Binary::Multiply, factor)),
        ("*", ..) => {
            Err(Error::invalid("Two vectors cannot be multiplied. Did you mean dot(a, b)?"))
        }
        ("/", _, Ok(divisor)) => Ok(scale(graph, left, Binary::Divide, divisor)),
        ("/", ..) => Err(Error::invalid("Nothing can be divided by a vector.")),
        _ => {
            let operation = if operator == "+" { Binary::Add } else { Binary::Subtract };
            pairwise(graph, left, right, &|graph, a, b| graph.binary(operation, a, b)).ok_or_else(
                || Error::invalid("A vector and a number cannot be added or subtracted."),
            )
        }
    }
}
