//! What minds are. A mind decides what an agent wants, and its body then acts on that.
//!
//! There are three kinds: [`steering`], a weighted list of [`rules`]; a behaviour tree, whose
//! leaves are [`actions`]; and a [`brain`], a function from sensors to controls. This layer
//! defines them, and the formulas of a user's own [`model`]. The `step` layer runs them.

pub mod actions;
pub mod brain;
pub mod builtin_brains;
pub mod components;
pub mod functions;
pub mod host;
pub mod model;
pub mod rules;
pub mod steering;
