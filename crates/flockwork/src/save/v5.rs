//! Version 5 of the snapshot format.
//!
//! The payload is that of [version 3](super::v3), followed by one [`Additions`]. Only a world in which
//! an agent is driven or has a speed factor of its own is written in it.

use super::v4;
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 5;

#[derive(Serialize, Deserialize)]
pub struct Additions {
    /// Present in three dimensions.
    pub heights: Option<v4::Heights>,
    pub overrides: Overrides,
}

/// Each list is in id order, and names all of an archetype's agents or none.
#[derive(Default, Serialize, Deserialize)]
pub struct Overrides {
    /// The id and the wanted velocity of each agent that is driven.
    pub velocities: Vec<(u32, [f32; 3])>,
    /// The id and the factor of each agent that has a speed factor of its own.
    pub speed_factors: Vec<(u32, f32)>,
}
