//! Compiles formulas that are worked out together, so that one pass over a sense serves them all.

use super::input::{AgentValue, Input, MemberSet};
use super::scope::{Context, ModelScope, Purpose, Reads};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::json::formula::Formula;
use crate::json::name::{Name, add_name};
use flockwork_formula::{Compiled, Compiler, Graph, Location, Program, Type};
use flockwork_reader::names::quoted;
use std::rc::Rc;

/// Some formulas, ready to run.
pub struct Formulas {
    pub program: Program,
    pub reads: Reads,
    pub outputs: Vec<Output>,
}

/// Where a run leaves the value of one formula.
pub struct Output {
    pub x: Location,
    /// The same as `x` for a number.
    pub y: Location,
    /// Present for a vector whose z is not known to be 0.
    pub z: Option<Location>,
    pub is_vector: bool,
    /// Where it leaves the flag that a term was left out.
    pub skipped: Option<Location>,
    /// What to tell the user if the value or a term is not finite.
    pub warning: Option<Rc<str>>,
}

/// The index of an [`Output`].
#[derive(Clone, Copy)]
pub struct OutputId(pub usize);

/// What has been compiled so far, all told.
#[derive(Clone, Default)]
pub struct Usage {
    terms: usize,
    /// The most registers of each kind that one program needs.
    pub uniform_count: usize,
    pub column_count: usize,
    pub reads_collided: bool,
    pub reads_player: bool,
    /// Whether any sense has a radius that follows the params.
    pub has_radius_formulas: bool,
    /// The labels that formulas and senses ask about.
    pub labels: Vec<Name>,
}

pub struct FormulaBuilder<'a> {
    pub graph: Graph,
    context: Context<'a>,
    reads: Reads,
    outputs: Vec<(Compiled, Option<Rc<str>>)>,
    usage: &'a mut Usage,
}

impl<'a> FormulaBuilder<'a> {
    pub fn new(context: Context<'a>, usage: &'a mut Usage) -> Self {
        Self {
            graph: Graph::default(),
            context,
            reads: Reads::default(),
            outputs: Vec::new(),
            usage,
        }
    }

    /// Adds the formula that stands at `pointer`, as an output.
    pub fn add(&mut self, formula: &Formula, pointer: &str, wanted: Type) -> Result<OutputId> {
        let compiled = self.compile(formula, pointer, wanted)?;
        Ok(self.output(compiled, Some((formula, pointer))))
    }

    /// Like [`FormulaBuilder::add`], for one that may be left out.
    pub fn add_if_given(
        &mut self,
        formula: Option<&Formula>,
        pointer: &str,
        wanted: Type,
    ) -> Result<Option<OutputId>> {
        formula.map(|formula| self.add(formula, pointer, wanted)).transpose()
    }

    /// Adds a formula to the graph, for the caller to build on.
    pub fn compile(&mut self, formula: &Formula, pointer: &str, wanted: Type) -> Result<Compiled> {
        let context = self.context;
        let (mut scope, graph) = self.scope(pointer);
        let compiler = Compiler::new(graph, &mut scope, &context.declarations.defines);
        let compiled = compiler.compile(&formula.text(), wanted).map_err(|mut refusal| {
            if refusal.define.is_some() && !pointer.is_empty() {
                refusal.message += &format!(" The define is used at {}{pointer}.", context.prefix);
            }
            Error::from_formula(refusal, pointer)
        })?;
        self.usage.terms += compiled.size;
        limits::MODEL_TERMS
            .check_len(self.usage.terms)
            .map_err(|error| error.at_pointer(pointer))?;
        Ok(compiled)
    }

    /// The scope of a formula at `pointer`, with the graph that it adds to.
    pub fn scope<'s>(&'s mut self, pointer: &'s str) -> (ModelScope<'s>, &'s mut Graph) {
        (ModelScope { context: self.context, pointer, reads: &mut self.reads }, &mut self.graph)
    }

    /// Makes an output of a value. Given the formula and the pointer that it comes from, every run
    /// checks that it is finite.
    pub fn output(&mut self, compiled: Compiled, source: Option<(&Formula, &str)>) -> OutputId {
        let warning = source.map(|(formula, pointer)| {
            let place = if pointer.is_empty() {
                String::new()
            } else {
                format!(" at {}{pointer}", self.context.prefix)
            };
            let outcome = if self.context.purpose == Purpose::Tick {
                "was left out"
            } else {
                "counts as 0, or as no term of a sum"
            };
            let text = quoted(&formula.text());
            format!("The formula {text}{place} gave a value that is not finite, which {outcome}.")
                .into()
        });
        self.outputs.push((compiled, warning));
        OutputId(self.outputs.len() - 1)
    }

    pub fn finish(self) -> Formulas {
        let mut nodes = Vec::new();
        for (compiled, _) in &self.outputs {
            nodes.extend(compiled.value.nodes().iter().chain(&compiled.skipped));
        }
        let program = Program::new(&self.graph, &nodes);
        let mut locations = (0..nodes.len()).map(|index| program.output(index));
        let mut next = || locations.next().unwrap_or_default();
        let mut outputs = Vec::new();
        for (compiled, warning) in self.outputs {
            let is_vector = compiled.value.nodes().len() > 1;
            let x = next();
            let y = if is_vector { next() } else { x };
            let z = compiled.value.z().map(|_| next());
            outputs.push(Output {
                x,
                y,
                z,
                is_vector,
                skipped: compiled.skipped.map(|_| next()),
                warning,
            });
        }
        let formulas = Formulas { program, reads: self.reads, outputs };
        self.usage.note(&formulas);
        formulas
    }
}

impl Formulas {
    /// The one output of formulas that were made by [`Formulas::single`].
    pub const ONLY: OutputId = OutputId(0);

    /// Compiles one formula by itself.
    pub fn single(
        formula: &Formula,
        pointer: &str,
        wanted: Type,
        context: Context,
        usage: &mut Usage,
    ) -> Result<Self> {
        let mut builder = FormulaBuilder::new(context, usage);
        builder.add(formula, pointer, wanted)?;
        Ok(builder.finish())
    }
}

impl Usage {
    fn note(&mut self, formulas: &Formulas) {
        self.uniform_count = self.uniform_count.max(formulas.program.uniform_count());
        self.column_count = self.column_count.max(formulas.program.column_count());
        for input in &formulas.reads.inputs {
            match input {
                Input::Agent(_, AgentValue::Collided) => self.reads_collided = true,
                Input::Agent(_, AgentValue::Carries(label)) => add_name(&mut self.labels, label),
                Input::Player(_) | Input::HasPlayer => self.reads_player = true,
                _ => {}
            }
        }
        for set in &formulas.reads.sets {
            if let MemberSet::Agents(Some(label)) = set {
                add_name(&mut self.labels, label);
            }
        }
    }
}
