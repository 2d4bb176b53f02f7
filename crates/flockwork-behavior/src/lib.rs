//! Behaviour trees.
//!
//! A [`Tree`] is compiled once and shared. Whoever runs it keeps a [`Cursor`]: a few
//! integers that can be copied, compared and saved. The crate knows nothing of bodies:
//! a [`Vocabulary`] names the leaves and an [`Actor`] performs them.
//!
//! This is an inner part of `flockwork`, and its interface may change in any release.

mod compile;
mod condition;
mod fast_path;
mod link;
mod run;
mod tree;

pub use compile::{Vocabulary, lint};
pub use condition::{Components, Condition, FieldValue};
pub use fast_path::{Continued, FastPaths};
pub use run::{Actor, Runner, Status};
pub use tree::{ActiveNode, Cursor, NodeView, Tree};

/// The most nodes in a tree with its lookups expanded.
pub const MAX_NODES: usize = 100_000;
