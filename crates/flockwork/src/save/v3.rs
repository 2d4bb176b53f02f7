//! Version 3 of the snapshot format.
//!
//! The payload is that of [version 2](super::v2), followed by one [`Vars`]. A world that has no vars
//! is still written as version 2.

use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 3;

/// Each list is in the order of its names.
#[derive(Default, Serialize, Deserialize)]
pub struct Vars {
    /// Each has a value for every agent, in id order. It is NaN for one that lacks the var.
    pub of_agents: Vec<Var>,
    /// Each has a value for every cell, row by row from the lower left.
    pub of_patches: Vec<Var>,
    /// Each has one value.
    pub of_world: Vec<Var>,
}

#[derive(Serialize, Deserialize)]
pub struct Var {
    pub name: String,
    pub values: Vec<f32>,
}
