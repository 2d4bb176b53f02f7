//! Version 4 of the snapshot format.
//!
//! The payload is that of [version 3](super::v3), followed by one [`Heights`]. Only a world of three
//! dimensions is written in it, and its lists of vars may all be empty.

use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 4;

/// Each list has a value for every agent, in id order.
#[derive(Serialize, Deserialize)]
pub struct Heights {
    pub z: Vec<f32>,
    pub dir_z: Vec<f32>,
}
