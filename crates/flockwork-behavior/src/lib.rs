//! Behaviour trees.
//!
//! A [`Tree`] is compiled once and shared. Whoever runs it keeps a [`Cursor`]: a few
//! integers that can be copied, compared and saved. The crate knows nothing of bodies:
//! a [`Vocabulary`] names the leaves and an [`Actor`] performs them.
//!
//! To follow a tree through the crate, read these modules in order:
//!
//! 1. `tree` and `cursor` define the data: a flat list of nodes, and the progress of one run.
//! 2. `compile` turns one file into nodes, and `link` joins the files that look each other up.
//!    Before that, `normalize` and `old_form` rewrite the other forms that a file may have.
//! 3. `run` is the interpreter, which defines what every node does.
//! 4. `fast_path` recognises the commonest ticks, so that they need no interpreter at all.
//!
//! This is an inner part of `flockwork`, and its interface may change in any release.

mod compile;
mod condition;
mod cursor;
mod fast_path;
mod fingerprint;
mod inspect;
mod link;
mod normalize;
mod old_form;
mod run;
mod status;
#[cfg(test)]
mod tests;
mod tree;
mod vocabulary;

pub use compile::lint;
pub use condition::{Components, Condition, FieldValue};
pub use cursor::{ActiveNode, Cursor};
pub use fast_path::{Continued, FastPaths};
pub use inspect::NodeView;
pub use normalize::normalize;
pub use run::{Actor, Runner};
pub use status::Status;
pub use tree::{MAX_NODES, Tree};
pub use vocabulary::Vocabulary;
