//! The words that a simulation adds to the language of trees.
//!
//! This crate supplies the nodes that control the flow, such as `sequence` and `guard`. What an
//! agent can do, and what a condition can ask about it, comes from a [`Vocabulary`]. Names are
//! resolved through it once, as a tree is compiled, so a tick never compares strings.

use flockwork_reader::{Params, Value};

/// The leaves, components and fields that trees may name.
pub trait Vocabulary: Sized + 'static {
    /// A leaf, with its parameters.
    type Action;
    /// Something an agent has or lacks.
    type Component: Copy;
    /// A field of a component.
    type Field: Copy;
    /// Components by name.
    const COMPONENTS: &[(&str, Self::Component)];
    /// Fields by name.
    const FIELDS: &[(&str, Self::Field)];
    /// The name of the decorator that runs its child once for each of the actor's items.
    const EACH: &str;
    /// The classes of Terasology's older form that stand for [`Self::EACH`] or for a leaf, each with
    /// its present name.
    const OLD_NAMES: &[(&str, &str)];

    /// The user's own leaf of this name, which wins over any built-in one.
    fn custom(&self, name: &str, params: &Value) -> Option<Self::Action>;
    /// The built-in leaf of this name.
    fn action(&self, name: &str, params: &mut Params) -> Option<Self::Action>;
    /// The names of all leaves, for suggestions.
    fn names(&self) -> Vec<&str>;
}
