//! Where the tree action `flock_move` gathers a flock.

use crate::json::name::Name;
use glam::Vec2;

/// The meeting point of all who run a tree with `flock_move` under one label.
#[derive(Clone)]
pub struct FlockCenter {
    pub label: Name,
    /// A digest of the members' ids. The point is chosen anew when this changes.
    pub members_digest: u64,
    pub member_count: u32,
    pub position: Vec2,
}
