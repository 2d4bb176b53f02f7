//! Version 2 of the snapshot format.
//!
//! The payload is that of [version 1](super::v1), followed by one [`Additions`]. Like that version's
//! structs, these are the format, and use none of the engine's own types.

use super::v1::Json;
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
pub struct Additions {
    /// Whether solid agents may overlap anywhere, and not only at the changed obstacles.
    pub may_overlap_anywhere: bool,
    /// The obstacles that edits have changed since the last tick, in id order.
    pub changed_obstacles: Vec<ChangedObstacle>,
    /// In the order of their agents' ids.
    pub path_marks: Vec<PathMark>,
    /// In the order of their agents' ids.
    pub stalls: Vec<Stall>,
    /// The first id that was given out since the world was last emptied.
    pub first_spawned_id: u32,
    /// For each of the scene's spawn entries, the id just past the last that it made.
    pub spawned_id_ends: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct ChangedObstacle {
    pub id: u32,
    /// As it stood at the last tick, unless it is new.
    pub before: Option<Json>,
}

/// Where an agent was on a path, when it last followed it.
#[derive(Serialize, Deserialize)]
pub struct PathMark {
    pub agent_id: u32,
    /// The low half of a digest of `closed` and the points.
    pub path: u32,
    pub place: PathPlace,
    pub furthest: PathPlace,
    pub stalled_seconds: f32,
    pub next_tick: u32,
}

#[derive(Serialize, Deserialize)]
pub struct PathPlace {
    pub edge: u32,
    pub share: f32,
}

/// How long a walker has been held up by others, and what it is doing about it.
#[derive(Serialize, Deserialize)]
pub struct Stall {
    pub agent_id: u32,
    pub wanted: [f32; 2],
    pub destination: [f32; 2],
    pub seconds: f32,
    pub slack_seconds: f32,
    pub gained: f32,
    pub course: [f32; 2],
    pub aside: f32,
    pub ahead: f32,
    pub attempts: u8,
    pub is_impatient: bool,
}
