//! Checks the types of a formula, and adds its operations to a graph.

mod aggregates;
pub mod defines;
pub mod functions;
mod operators;
pub mod scope;

use crate::error::{Error, ErrorKind, Result};
use crate::graph::{Graph, Node, SetId};
use crate::syntax::parser::parse;
use crate::syntax::{MOST_DEPTH, MOST_TERMS, Term, TermKind, Tree, too_deep, too_large};
use defines::Defines;
use flockwork_reader::names::quoted;
use scope::{Scope, Word};

/// The names that mean the same everywhere, unless the scope has them too.
const CONSTANTS: &[(&str, f32)] = &[("pi", std::f32::consts::PI), ("true", 1.0), ("false", 0.0)];

/// What a formula or a part of one stands for.
#[derive(Clone, Copy)]
pub enum Value {
    /// A number.
    Number(Node),
    /// A vector that has no z, or whose z is known to be 0.
    Vector([Node; 2]),
    /// A vector with a z.
    Vector3([Node; 3]),
    /// A literal 0, which is also the zero vector.
    Zero(Node),
}

/// The type that a formula must have.
#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    /// A number.
    Number,
    /// A vector.
    Vector,
    /// Whichever it turns out to have.
    Either,
}

impl Value {
    /// Its node, unless it is a vector.
    pub fn number(self) -> Result<Node> {
        match self {
            Self::Number(node) | Self::Zero(node) => Ok(node),
            Self::Vector(_) | Self::Vector3(_) => {
                Err(Error::invalid("Expected a number, not a vector. Take its length(), .x or .y."))
            }
        }
    }

    /// A vector. With no `z`, that is 0.
    pub fn from_components([x, y]: [Node; 2], z: Option<Node>) -> Self {
        z.map_or(Self::Vector([x, y]), |z| Self::Vector3([x, y, z]))
    }

    /// Its z, unless that is known to be 0.
    pub fn z(self) -> Option<Node> {
        self.nodes().get(2).copied()
    }

    /// Applies an operation to a number, or to each component of a vector.
    pub fn map(self, operation: &mut dyn FnMut(Node) -> Node) -> Self {
        match self {
            Self::Number(node) | Self::Zero(node) => Self::Number(operation(node)),
            Self::Vector(components) => Self::Vector(components.map(operation)),
            Self::Vector3(components) => Self::Vector3(components.map(operation)),
        }
    }

    /// Its x and y, unless it is a number.
    pub fn vector(self) -> Result<[Node; 2]> {
        match self {
            Self::Vector(components) => Ok(components),
            Self::Vector3([x, y, _]) => Ok([x, y]),
            Self::Zero(zero) => Ok([zero, zero]),
            Self::Number(_) => {
                Err(Error::invalid("Expected a vector, such as [x, y], not a number."))
            }
        }
    }

    /// Its one node, or those of its components.
    pub fn nodes(&self) -> &[Node] {
        match self {
            Self::Number(node) | Self::Zero(node) => std::slice::from_ref(node),
            Self::Vector(components) => components,
            Self::Vector3(components) => components,
        }
    }

    /// The same as a value of just this type, if it can be one.
    fn as_type(self, wanted: Type) -> Result<Self> {
        match wanted {
            Type::Number => self.number().map(Self::Number),
            Type::Vector => Ok(Self::from_components(self.vector()?, self.z())),
            Type::Either => Ok(self),
        }
    }

    fn is_vector(self) -> bool {
        matches!(self, Self::Vector(_) | Self::Vector3(_))
    }
}

/// A formula that has been added to a graph.
#[derive(Clone, Copy)]
pub struct Compiled {
    /// What it gives.
    pub value: Value,
    /// If it goes over a set: a node that is not 0 where a term was left out for not being finite.
    pub skipped: Option<Node>,
    /// Its terms, with the defines put in.
    pub size: usize,
}

/// A branch that the part in hand lies within. It is taken where the test's truth is `is_taken_if`.
#[derive(Clone, Copy)]
struct Branch {
    test: Node,
    is_taken_if: bool,
}

/// Compiles one formula.
pub struct Compiler<'a> {
    graph: &'a mut Graph,
    scope: &'a mut dyn Scope,
    defines: &'a Defines,
    /// The set whose members the part in hand is worked out for.
    over: Option<SetId>,
    branches: Vec<Branch>,
    skipped: Option<Node>,
    /// How many rolls of the dice have come so far.
    rolls: u32,
    size: usize,
    depth: usize,
}

impl<'a> Compiler<'a> {
    /// Prepares to add a formula to `graph`.
    pub fn new(graph: &'a mut Graph, scope: &'a mut dyn Scope, defines: &'a Defines) -> Self {
        Self {
            graph,
            scope,
            defines,
            over: None,
            branches: Vec::new(),
            skipped: None,
            rolls: 0,
            size: 0,
            depth: 0,
        }
    }

    /// Reads a formula, checks it, and adds it to the graph.
    pub fn compile(mut self, text: &str, wanted: Type) -> Result<Compiled> {
        let tree = parse(text)?;
        let value = self.value(&tree, tree.root())?;
        let value = value.as_type(wanted).map_err(|error| error.at(1))?;
        Ok(Compiled { value, skipped: self.skipped, size: self.size })
    }

    /// Compiles a term. An error that has no closer place gets that of the term.
    fn value(&mut self, tree: &Tree, term: &Term) -> Result<Value> {
        self.size += 1;
        self.depth += 1;
        let result = if self.size > MOST_TERMS {
            Err(too_large())
        } else if self.depth > MOST_DEPTH {
            Err(too_deep())
        } else {
            self.unplaced_value(tree, term)
        };
        self.depth -= 1;
        result.map_err(|error| error.at(term.column))
    }

    fn unplaced_value(&mut self, tree: &Tree, term: &Term) -> Result<Value> {
        match &term.kind {
            TermKind::Number(0.0) => Ok(Value::Zero(self.graph.constant(0.0))),
            TermKind::Number(number) => Ok(Value::Number(self.graph.constant(*number))),
            TermKind::Quoted(_) => Err(Error::invalid(
                "Text has no value. A label goes in a function, as in is('sick').",
            )),
            TermKind::Name(name) => self.name(name),
            TermKind::Field(field) => self.field(tree, tree.operand(term, 0), field),
            TermKind::Call(name) => self.call(tree, term, name),
            TermKind::Vector => self.vector(tree, term),
            TermKind::Prefix(operator) => self.prefix(tree, term, operator),
            TermKind::Infix(operator) => self.infix(tree, term, operator),
            TermKind::Conditional => self.conditional(tree, term),
        }
    }

    /// `[x, y]` or `[x, y, z]`.
    fn vector(&mut self, tree: &Tree, term: &Term) -> Result<Value> {
        let has_z = match (term.operands.len(), self.scope.has_z()) {
            (2, _) => false,
            (3, true) => true,
            (3, false) => {
                return Err(Error::invalid(
                    "A vector has two numbers, [x, y]. A third needs \"dimensions\": 3.",
                ));
            }
            (_, true) => {
                return Err(Error::invalid("A vector has two numbers or three, [x, y, z]."));
            }
            (_, false) => return Err(Error::invalid("A vector has two numbers, [x, y].")),
        };
        let level = [self.number(tree, term, 0)?, self.number(tree, term, 1)?];
        let z = has_z.then(|| self.number(tree, term, 2)).transpose()?;
        Ok(Value::from_components(level, z))
    }

    /// Compiles the operand of `term` that has this index.
    fn operand(&mut self, tree: &Tree, term: &Term, index: usize) -> Result<Value> {
        self.value(tree, tree.operand(term, index))
    }

    /// The same for one that must be a number.
    fn number(&mut self, tree: &Tree, term: &Term, index: usize) -> Result<Node> {
        let column = tree.operand(term, index).column;
        self.operand(tree, term, index)?.number().map_err(|error| error.at(column))
    }

    /// The same for one that counts only in a branch.
    fn operand_in(
        &mut self,
        branch: Branch,
        tree: &Tree,
        term: &Term,
        index: usize,
    ) -> Result<Value> {
        self.branches.push(branch);
        let value = self.operand(tree, term, index);
        self.branches.pop();
        value
    }

    fn name(&mut self, name: &str) -> Result<Value> {
        if let Some(tree) = self.defines.get(name) {
            return self.value(tree, tree.root()).map_err(|error| error.in_define(name));
        }
        if let Some(value) = self.scope.value(name, self.over, self.graph)? {
            return Ok(value);
        }
        if let Some(&(_, number)) = CONSTANTS.iter().find(|(known, _)| *known == name) {
            return Ok(Value::Number(self.graph.constant(number)));
        }
        let names = self.scope.names(self.over);
        let full_name =
            names.iter().find(|full| full.split_once('.').is_some_and(|(_, own)| own == name));
        let call = functions::function_names(self.scope.has_z())
            .any(|known| known == name)
            .then(|| format!("{name}(…)"));
        if let Some(meant) = full_name.or(call.as_ref()) {
            let message = format!("Unknown name {}. Did you mean {}?", quoted(name), quoted(meant));
            return Err(Error::new(ErrorKind::UnknownName, message));
        }
        if !self.scope.has_z() && self.scope.needs_z(name) {
            let message = format!("Unknown name {}. It needs \"dimensions\": 3.", quoted(name));
            return Err(Error::new(ErrorKind::UnknownName, message));
        }
        let constants = CONSTANTS.iter().map(|&(name, _)| name);
        let mut known =
            names.iter().map(String::as_str).chain(self.defines.names()).chain(constants);
        Err(Error::unknown("name", name, &mut known))
    }

    fn field(&mut self, tree: &Tree, owner: &Term, field: &str) -> Result<Value> {
        if let TermKind::Name(name) = &owner.kind
            && self.scope.is_namespace(name)
            && self.defines.get(name).is_none()
        {
            return self.name(&format!("{name}.{field}")).map_err(|error| error.at(owner.column));
        }
        let value = self.value(tree, owner)?;
        let Ok([x, y]) = value.vector() else {
            return Err(Error::invalid(format!("A number has no part {}.", quoted(field))));
        };
        match field {
            "x" => Ok(Value::Number(x)),
            "y" => Ok(Value::Number(y)),
            "z" if self.scope.has_z() => {
                Ok(Value::Number(value.z().unwrap_or_else(|| self.graph.constant(0.0))))
            }
            "z" => Err(Error::invalid("A vector has .x and .y. Its .z needs \"dimensions\": 3.")),
            _ if self.scope.has_z() => Err(Error::invalid(format!(
                "A vector has .x, .y and .z, and no {}.",
                quoted(field)
            ))),
            _ => Err(Error::invalid(format!("A vector has .x and .y, and no {}.", quoted(field)))),
        }
    }
}

/// Reads an argument that names something.
fn word(tree: &Tree, term: &Term) -> Result<Word> {
    let plain = |text: String, column| Ok(Word { text, is_quoted: false, column });
    match &term.kind {
        TermKind::Quoted(text) => {
            Ok(Word { text: text.clone(), is_quoted: true, column: term.column })
        }
        TermKind::Name(name) => plain(name.clone(), term.column),
        TermKind::Field(field) => match tree.operand(term, 0) {
            Term { kind: TermKind::Name(owner), column, .. } => {
                plain(format!("{owner}.{field}"), *column)
            }
            _ => Err(expected_word(term)),
        },
        _ => Err(expected_word(term)),
    }
}

fn expected_word(term: &Term) -> Error {
    Error::invalid("Expected a name here, not a formula.").at(term.column)
}
