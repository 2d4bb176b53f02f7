//! The brains and actions that a program supplies. A world saves only their names.

use super::brain::{Brain, Me, Tools};
use super::host::Host;
use crate::base::error::{Error, ErrorCode, Result};
use flockwork_reader::names::quoted;

/// The result of a tree's leaf for one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It is done, and it worked.
    Success,
    /// It is done, and it did not work.
    Failure,
    /// It needs more ticks.
    Running,
}

/// A leaf written in Rust. Its second argument is the node's parameters as JSON.
pub type ActionFn = dyn FnMut(&mut Me, &str, &mut Tools) -> Outcome;

/// Functions of one kind, by name.
pub(crate) struct FunctionTable<F: ?Sized> {
    /// "brain" or "action", for messages.
    kind: &'static str,
    entries: Vec<NamedFunction<F>>,
}

struct NamedFunction<F: ?Sized> {
    name: String,
    /// `None` stands for one that the host runs.
    native: Option<Box<F>>,
}

impl<F: ?Sized> FunctionTable<F> {
    fn new(kind: &'static str) -> Self {
        Self { kind, entries: Vec::new() }
    }

    /// Adds a function, in place of any other of its name. `None` is one that the host runs.
    pub fn put(&mut self, name: &str, native: Option<Box<F>>) {
        self.entries.retain(|entry| entry.name != name);
        self.entries.push(NamedFunction { name: name.to_owned(), native });
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    /// The function of this name, if it is written in Rust.
    pub fn native(&mut self, name: &str) -> Option<&mut F> {
        self.entries.iter_mut().find(|entry| entry.name == name)?.native.as_deref_mut()
    }

    /// Refuses a saved run that names a function which is not here.
    pub fn require(&self, name: &str) -> Result<()> {
        if self.names().any(|known| known == name) {
            return Ok(());
        }
        let kind = self.kind;
        let cause =
            format!("This run uses the {kind} {}. Give it again under \"{kind}s\".", quoted(name));
        Err(Error::new(ErrorCode::UnknownName, cause))
    }
}

/// Brains and actions to make, restore or replay a world with.
pub struct Functions {
    pub(crate) brains: FunctionTable<dyn Brain>,
    pub(crate) actions: FunctionTable<ActionFn>,
    pub(crate) host: Option<Box<dyn Host>>,
}

impl Default for Functions {
    fn default() -> Self {
        Self::new()
    }
}

impl Functions {
    /// No functions.
    pub fn new() -> Self {
        Self {
            brains: FunctionTable::new("brain"),
            actions: FunctionTable::new("action"),
            host: None,
        }
    }

    /// Adds a brain.
    #[must_use]
    pub fn brain(mut self, name: &str, brain: impl Brain + 'static) -> Self {
        self.brains.put(name, Some(Box::new(brain)));
        self
    }

    /// Adds a tree leaf. Its second argument is the node's parameters as JSON.
    #[must_use]
    pub fn action(
        mut self,
        name: &str,
        action: impl FnMut(&mut Me, &str, &mut Tools) -> Outcome + 'static,
    ) -> Self {
        self.actions.put(name, Some(Box::new(action)));
        self
    }
}
