//! Behaviour trees, and the lenient reader for the files that describe them.
//!
//! A [`Tree`] is compiled once and shared. Whoever runs it keeps a [`Place`]: a few
//! integers that can be copied, compared and saved. The crate knows nothing of bodies:
//! a [`Vocabulary`] names the leaves and an [`Actor`] performs them.
//!
//! This is an inner part of `flockwork`, and its interface may change in any release.

mod compile;
mod condition;
mod decimal;
mod encoding;
mod link;
pub mod names;
mod params;
mod problem;
mod reader;
mod routine;
mod run;
mod tree;
mod value;

pub use compile::{Vocabulary, lint};
pub use condition::{Condition, Facts, Reading};
pub use encoding::decode;
pub use params::Params;
pub use problem::{Fault, Problem, Warning};
pub use reader::read;
pub use routine::{Carried, Routines};
pub use run::{Actor, Runner, Status};
pub use tree::{NodeView, Place, Tree};
pub use value::{Data, Spot, Value};

/// The deepest nesting of a document, and of a tree with its lookups expanded.
pub const MAX_DEPTH: usize = 128;
/// The most nodes in a tree with its lookups expanded.
pub const MAX_NODES: usize = 100_000;
