//! The brains and actions that a program supplies. A world saves only their names.

use crate::base::error::{Error, ErrorCode, Result};
use crate::step::brains::{Brain, Me, Tools};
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

/// One tick's work for a brain that runs outside Rust. `docs/architecture.md` has the layout.
pub struct BrainCall<'a> {
    /// The brain's name.
    pub name: &'a str,
    /// Its source text, if it runs in the sandbox.
    pub source: Option<&'a str>,
    /// What its agents sense.
    pub numbers: &'a [f64],
    /// The names and memories that go with the numbers, as JSON.
    pub text: &'a str,
}

/// Runs brains and actions that are written in another language.
pub trait Host {
    /// Fills in two controls an agent, and returns the JSON list of `[index, memory, error]`
    /// for those with news. The error is the reason that the brain had to be stopped.
    fn think(&mut self, call: &BrainCall, controls: &mut [f64]) -> Result<String, String>;
    /// Runs an action. The request and the reply are JSON.
    fn act(&mut self, name: &str, request: &str) -> String;
}

/// Brains and actions to make, restore or replay a world with.
#[derive(Default)]
pub struct Functions {
    /// `None` stands for one that the host runs.
    pub(crate) brains: Vec<(String, Option<Box<dyn Brain>>)>,
    pub(crate) actions: Vec<(String, Option<Box<ActionFn>>)>,
    pub(crate) host: Option<Box<dyn Host>>,
}

pub(crate) fn put<T>(list: &mut Vec<(String, T)>, name: &str, function: T) {
    list.retain(|(known, _)| known != name);
    list.push((name.to_owned(), function));
}

impl Functions {
    /// No functions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a brain.
    #[must_use]
    pub fn brain(mut self, name: &str, brain: impl Brain + 'static) -> Self {
        put(&mut self.brains, name, Some(Box::new(brain)));
        self
    }

    /// Adds a tree leaf. Its second argument is the node's parameters as JSON.
    #[must_use]
    pub fn action(
        mut self,
        name: &str,
        action: impl FnMut(&mut Me, &str, &mut Tools) -> Outcome + 'static,
    ) -> Self {
        put(&mut self.actions, name, Some(Box::new(action)));
        self
    }

    /// Refuses a saved run that names a function which is not here.
    pub(crate) fn require(&self, sort: &str, name: &str) -> Result<()> {
        let is_here = match sort {
            "brain" => self.brains.iter().any(|(known, _)| known == name),
            _ => self.actions.iter().any(|(known, _)| known == name),
        };
        let cause = || {
            format!("This run uses the {sort} {}. Give it again under \"{sort}s\".", quoted(name))
        };
        if is_here { Ok(()) } else { Err(Error::new(ErrorCode::UnknownName, cause())) }
    }
}

/// Runs a user's Rust function, and turns a panic into its message.
pub(crate) fn guarded<T>(function: impl FnOnce() -> T) -> Result<T, String> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(function)).map_err(|panic| {
        let text = panic.downcast_ref::<&str>().map(|text| (*text).to_owned());
        text.or_else(|| panic.downcast_ref::<String>().cloned())
            .unwrap_or_else(|| "It panicked.".into())
    })
}
