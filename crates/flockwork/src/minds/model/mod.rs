//! A user's own model: vars, senses, and steps that are written as formulas.
//!
//! A scene writes [`settings`]. The language itself is the crate `flockwork-formula`, which knows
//! nothing of agents. This folder is its host:
//!
//! - [`scope`] says what each name means, in terms of an [`input`], and [`formulas`] compiles some
//!   formulas together, given the scene's [`declarations`].
//! - [`steps`], [`starting_values`], [`senses`] and [`rule_formulas`] compile those parts of a scene.
//! - The [`evaluator`] runs formulas for a block of owners, and its `loader` reads their inputs.

pub mod declarations;
pub mod evaluator;
pub mod formulas;
pub mod input;
mod listed;
mod loader;
mod patch_reader;
pub mod rule_formulas;
pub mod scope;
pub mod senses;
pub mod settings;
pub mod starting_values;
pub mod steps;
