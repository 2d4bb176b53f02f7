//! The built-in functions, each in terms of the graph's operations.
//!
//! The order of those operations decides the last bit of a result, which saved runs depend on.

use super::aggregates::AGGREGATES;
use super::operators::{arithmetic, negate, scale};
use super::{Compiler, Type, Value, word};
use crate::error::{Error, ErrorKind, Result};
use crate::graph::{Binary, Graph, Node, Unary};
use crate::syntax::{Term, Tree};
use std::f32::consts::TAU;

/// The functions of one number that are an operation as they stand.
const UNARY_FUNCTIONS: &[(&str, Unary)] = &[
    ("abs", Unary::Abs),
    ("floor", Unary::Floor),
    ("round", Unary::Round),
    ("sign", Unary::Sign),
    ("sqrt", Unary::Sqrt),
    ("exp", Unary::Exp),
    ("log", Unary::Log),
    ("sin", Unary::Sin),
    ("cos", Unary::Cos),
    ("tan", Unary::Tan),
    ("tanh", Unary::Tanh),
];

const NUMBER: Type = Type::Number;
const VECTOR: Type = Type::Vector;

/// The other functions: a name, its arguments as an error shows them, and their types.
const SIGNATURES: &[(&str, &str, &[Type])] = &[
    ("min", "a, b", &[NUMBER, NUMBER]),
    ("max", "a, b", &[NUMBER, NUMBER]),
    ("clamp", "value, low, high", &[NUMBER, NUMBER, NUMBER]),
    ("atan2", "y, x", &[NUMBER, NUMBER]),
    ("mix", "from, to, share", &[Type::Either, Type::Either, NUMBER]),
    ("angleDiff", "target, current", &[NUMBER, NUMBER]),
    ("length", "vector", &[VECTOR]),
    ("unit", "vector", &[VECTOR]),
    ("dot", "vector, vector", &[VECTOR, VECTOR]),
    ("limit", "vector, most", &[VECTOR, NUMBER]),
    ("perp", "vector", &[VECTOR]),
    ("polar", "angle", &[NUMBER]),
    ("angle", "vector", &[VECTOR]),
    ("rotate", "vector, angle", &[VECTOR, NUMBER]),
    ("random", "low, high", &[NUMBER, NUMBER]),
    ("normal", "mean, deviation", &[NUMBER, NUMBER]),
    ("randomDirection", "", &[]),
];

/// Functions that people bring from other languages, and how each is written here.
const FOREIGN_FUNCTIONS: &[(&str, &str)] =
    &[("if", "test ? a : b"), ("pow", "a ** b"), ("mod", "a % b"), ("ceil", "-floor(-a)")];

/// The names of all the built-in functions.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    let unary = UNARY_FUNCTIONS.iter().map(|&(name, _)| name);
    let others = SIGNATURES.iter().map(|&(name, ..)| name);
    unary.chain(others).chain(AGGREGATES.iter().map(|&(name, _)| name))
}

impl Compiler<'_> {
    pub(super) fn call(&mut self, tree: &Tree, term: &Term, name: &str) -> Result<Value> {
        let count = term.operands.len();
        if let Some(&(_, fold)) = AGGREGATES.iter().find(|(known, _)| *known == name) {
            return self.aggregate(tree, term, name, fold);
        }
        if let Some(&(_, word_count)) =
            self.scope.functions().iter().find(|(known, _)| *known == name)
        {
            return self.call_host(tree, term, name, word_count.min(count));
        }
        if let Some(&(_, operation)) = UNARY_FUNCTIONS.iter().find(|(known, _)| *known == name) {
            if count != 1 {
                return Err(wrong_count(name, "number"));
            }
            let operand = self.number(tree, term, 0)?;
            return Ok(Value::Number(self.graph.unary(operation, operand)));
        }
        let Some(&(_, usage, types)) = SIGNATURES.iter().find(|(known, ..)| *known == name) else {
            if let Some((_, hint)) = FOREIGN_FUNCTIONS.iter().find(|(known, _)| *known == name) {
                let message = format!("Unknown function \"{name}\". Write {hint}.");
                return Err(Error::new(ErrorKind::UnknownName, message));
            }
            let of_host = self.scope.functions().iter().map(|&(name, _)| name);
            let known: Vec<&str> = function_names().chain(of_host).collect();
            return Err(Error::unknown("function", name, &mut known.into_iter()));
        };
        let is_count_right = match name {
            "min" | "max" => count >= types.len(),
            "random" => count == 0 || count == types.len(),
            _ => count == types.len(),
        };
        if !is_count_right {
            return Err(wrong_count(name, usage));
        }
        let mut arguments = Vec::new();
        for index in 0..count {
            let value = self.operand(tree, term, index)?;
            let checked = value.as_type(types[index.min(types.len() - 1)]);
            arguments.push(checked.map_err(|error| error.at(tree.operand(term, index).column))?);
        }
        self.apply(name, &arguments)
    }

    fn call_host(
        &mut self,
        tree: &Tree,
        term: &Term,
        name: &str,
        word_count: usize,
    ) -> Result<Value> {
        let mut words = Vec::new();
        let mut values = Vec::new();
        for index in 0..term.operands.len() {
            if index < word_count {
                words.push(word(tree, tree.operand(term, index))?);
            } else {
                values.push(self.operand(tree, term, index)?);
            }
        }
        self.scope.call(name, &words, &values, self.over, self.graph)
    }

    /// One of [`SIGNATURES`], for arguments that have been checked.
    fn apply(&mut self, name: &str, arguments: &[Value]) -> Result<Value> {
        if let ("mix", &[from, to, share]) = (name, arguments) {
            let way = arithmetic(self.graph, "-", to, from)?;
            let part = arithmetic(self.graph, "*", way, share)?;
            return arithmetic(self.graph, "+", from, part);
        }
        // From here on a vector is just its two components among the others.
        let nodes: Vec<Node> = arguments.iter().flat_map(Value::nodes).copied().collect();
        if matches!(name, "random" | "normal" | "randomDirection") {
            return self.roll_dice(name, &nodes);
        }
        let graph = &mut *self.graph;
        Ok(match (name, &nodes[..]) {
            ("min" | "max", &[first, ref rest @ ..]) => {
                let operation = if name == "min" { Binary::Min } else { Binary::Max };
                Value::Number(
                    rest.iter().fold(first, |best, &next| graph.binary(operation, best, next)),
                )
            }
            ("clamp", &[value, low, high]) => {
                let at_least_low = graph.binary(Binary::Max, value, low);
                Value::Number(graph.binary(Binary::Min, at_least_low, high))
            }
            ("atan2", &[y, x]) | ("angle", &[x, y]) => {
                Value::Number(graph.binary(Binary::Atan2, y, x))
            }
            ("angleDiff", &[target, current]) => Value::Number(angle_diff(graph, target, current)),
            ("length", &[x, y]) => Value::Number(graph.binary(Binary::Hypot, x, y)),
            ("unit", &[x, y]) => {
                let length = graph.binary(Binary::Hypot, x, y);
                scale(graph, Value::Vector([x, y]), Binary::DivideOrZero, length)
            }
            ("dot", &[x, y, other_x, other_y]) => {
                Value::Number(combine_products(graph, Binary::Add, [x, other_x], [y, other_y]))
            }
            ("limit", &[x, y, most]) => limit(graph, [x, y], most),
            ("perp", &[x, y]) => Value::Vector([negate(graph, Value::Number(y)).number()?, x]),
            ("polar", &[angle]) => Value::Vector(polar(graph, angle)),
            ("rotate", &[x, y, angle]) => {
                let [cos, sin] = polar(graph, angle);
                Value::Vector([
                    combine_products(graph, Binary::Subtract, [x, cos], [y, sin]),
                    combine_products(graph, Binary::Add, [x, sin], [y, cos]),
                ])
            }
            _ => unreachable!("every signature has an arm"),
        })
    }

    /// The next roll of the formula, as one of the two kinds of number that a key can become.
    fn roll(&mut self, kind: Unary) -> Result<Node> {
        let key = self.scope.dice_key(self.rolls, self.over, self.graph)?;
        self.rolls += 1;
        Ok(self.graph.unary(kind, key))
    }

    fn roll_angle(&mut self) -> Result<Node> {
        let turns = self.roll(Unary::Roll)?;
        let full_turn = self.graph.constant(TAU);
        Ok(self.graph.binary(Binary::Multiply, turns, full_turn))
    }

    fn roll_dice(&mut self, name: &str, arguments: &[Node]) -> Result<Value> {
        let (start, spread, roll) = match (name, arguments) {
            ("random", &[low, high]) => {
                (low, self.graph.binary(Binary::Subtract, high, low), self.roll(Unary::Roll)?)
            }
            ("random", _) => return self.roll(Unary::Roll).map(Value::Number),
            ("normal", &[mean, deviation]) => (mean, deviation, self.roll_standard_normal()?),
            _ => {
                let angle = self.roll_angle()?;
                return Ok(Value::Vector(polar(self.graph, angle)));
            }
        };
        let offset = self.graph.binary(Binary::Multiply, spread, roll);
        Ok(Value::Number(self.graph.binary(Binary::Add, start, offset)))
    }

    /// By the transform of Box and Muller: `sqrt(−2 log u) · cos(2π v)`.
    fn roll_standard_normal(&mut self) -> Result<Node> {
        let share = self.roll(Unary::FineRoll)?;
        let angle = self.roll_angle()?;
        let graph = &mut *self.graph;
        let logarithm = graph.unary(Unary::Log, share);
        let minus_two = graph.constant(-2.0);
        let squared_radius = graph.binary(Binary::Multiply, logarithm, minus_two);
        let radius = graph.unary(Unary::Sqrt, squared_radius);
        let cos = graph.unary(Unary::Cos, angle);
        Ok(graph.binary(Binary::Multiply, radius, cos))
    }
}

fn wrong_count(name: &str, usage: &str) -> Error {
    Error::invalid(format!("This has the wrong number of arguments. Write {name}({usage})."))
}

fn polar(graph: &mut Graph, angle: Node) -> [Node; 2] {
    [graph.unary(Unary::Cos, angle), graph.unary(Unary::Sin, angle)]
}

/// `a · b + c · d`, or the same with another operation between the products.
fn combine_products(
    graph: &mut Graph,
    operation: Binary,
    [a, b]: [Node; 2],
    [c, d]: [Node; 2],
) -> Node {
    let left = graph.binary(Binary::Multiply, a, b);
    let right = graph.binary(Binary::Multiply, c, d);
    graph.binary(operation, left, right)
}

/// The difference, less the nearest whole number of turns.
fn angle_diff(graph: &mut Graph, target: Node, current: Node) -> Node {
    let difference = graph.binary(Binary::Subtract, target, current);
    let full_turn = graph.constant(TAU);
    let turns = graph.binary(Binary::Divide, difference, full_turn);
    let whole_turns = graph.unary(Unary::Round, turns);
    let excess = graph.binary(Binary::Multiply, whole_turns, full_turn);
    graph.binary(Binary::Subtract, difference, excess)
}

/// A vector that is no longer than `most` keeps its very bits, since it is multiplied by 1.
fn limit(graph: &mut Graph, [x, y]: [Node; 2], most: Node) -> Value {
    let zero = graph.constant(0.0);
    let length = graph.binary(Binary::Hypot, x, y);
    let most = graph.binary(Binary::Max, most, zero);
    let new_length = graph.binary(Binary::Min, length, most);
    let factor = graph.binary(Binary::DivideOrZero, new_length, length);
    scale(graph, Value::Vector([x, y]), Binary::Multiply, factor)
}
