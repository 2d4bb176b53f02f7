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
    ("cross", "vector, vector", &[VECTOR, VECTOR]),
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

/// The names of all the built-in functions, where vectors have a z or where they have none.
pub fn function_names(has_z: bool) -> impl Iterator<Item = &'static str> {
    let unary = UNARY_FUNCTIONS.iter().map(|&(name, _)| name);
    let others =
        SIGNATURES.iter().map(|&(name, ..)| name).filter(move |&name| has_z || name != "cross");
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
            let known: Vec<&str> = function_names(self.scope.has_z()).chain(of_host).collect();
            return Err(Error::unknown("function", name, &mut known.into_iter()));
        };
        if name == "cross" && !self.scope.has_z() {
            return Err(Error::invalid(
                "cross needs \"dimensions\": 3. In the plane, write dot(perp(a), b).",
            ));
        }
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
        // From here on a vector is just its x and its y among the others, and any z stands apart.
        let nodes: Vec<Node> =
            arguments.iter().flat_map(|value| value.nodes().iter().take(2)).copied().collect();
        let z_of = |index: usize| arguments.get(index).and_then(|value| value.z());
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
            ("length", &[x, y]) => Value::Number(length(graph, [x, y], z_of(0))),
            ("unit", &[x, y]) => {
                let length = length(graph, [x, y], z_of(0));
                scale(graph, arguments[0], Binary::DivideOrZero, length)
            }
            ("dot", &[x, y, other_x, other_y]) => {
                let mut sum = combine_products(graph, Binary::Add, [x, other_x], [y, other_y]);
                if let (Some(z), Some(other_z)) = (z_of(0), z_of(1)) {
                    let product = graph.binary(Binary::Multiply, z, other_z);
                    sum = graph.binary(Binary::Add, sum, product);
                }
                Value::Number(sum)
            }
            ("cross", &[x, y, other_x, other_y]) => {
                let zero = graph.constant(0.0);
                let z = z_of(0).unwrap_or(zero);
                let other_z = z_of(1).unwrap_or(zero);
                Value::Vector3([
                    combine_products(graph, Binary::Subtract, [y, other_z], [z, other_y]),
                    combine_products(graph, Binary::Subtract, [z, other_x], [x, other_z]),
                    combine_products(graph, Binary::Subtract, [x, other_y], [y, other_x]),
                ])
            }
            ("limit", &[x, y, most]) => limit(graph, [x, y], z_of(0), most),
            ("perp", &[x, y]) => {
                Value::from_components([negate(graph, Value::Number(y)).number()?, x], z_of(0))
            }
            ("polar", &[angle]) => Value::Vector(polar(graph, angle)),
            ("rotate", &[x, y, angle]) => {
                let [cos, sin] = polar(graph, angle);
                let level = [
                    combine_products(graph, Binary::Subtract, [x, cos], [y, sin]),
                    combine_products(graph, Binary::Add, [x, sin], [y, cos]),
                ];
                Value::from_components(level, z_of(0))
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
            _ => return self.roll_direction(),
        };
        let offset = self.graph.binary(Binary::Multiply, spread, roll);
        Ok(Value::Number(self.graph.binary(Binary::Add, start, offset)))
    }

    /// A unit vector that is uniform round the circle, or over the sphere. By Archimedes' theorem, the z
    /// of a uniform point of a sphere is uniform too.
    fn roll_direction(&mut self) -> Result<Value> {
        let angle = self.roll_angle()?;
        let around = Value::Vector(polar(self.graph, angle));
        if !self.scope.has_z() {
            return Ok(around);
        }
        let share = self.roll(Unary::Roll)?;
        let graph = &mut *self.graph;
        let one = graph.constant(1.0);
        let doubled = graph.binary(Binary::Add, share, share);
        let z = graph.binary(Binary::Subtract, doubled, one);
        let level_squared = combine_products(graph, Binary::Subtract, [one, one], [z, z]);
        let level_length = graph.unary(Unary::Sqrt, level_squared);
        let level = scale(graph, around, Binary::Multiply, level_length).vector()?;
        Ok(Value::from_components(level, Some(z)))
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

fn length(graph: &mut Graph, [x, y]: [Node; 2], z: Option<Node>) -> Node {
    let level = graph.binary(Binary::Hypot, x, y);
    z.map_or(level, |z| graph.binary(Binary::Hypot, level, z))
}

/// A vector that is no longer than `most` keeps its very bits, since it is multiplied by 1.
fn limit(graph: &mut Graph, level: [Node; 2], z: Option<Node>, most: Node) -> Value {
    let zero = graph.constant(0.0);
    let length = length(graph, level, z);
    let most = graph.binary(Binary::Max, most, zero);
    let new_length = graph.binary(Binary::Min, length, most);
    let factor = graph.binary(Binary::DivideOrZero, new_length, length);
    scale(graph, Value::from_components(level, z), Binary::Multiply, factor)
}
