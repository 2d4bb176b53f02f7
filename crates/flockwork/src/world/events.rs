//! What has happened to agents.

use super::World;
use crate::edits::edit::Edit;

/// Something that has happened to an agent.
pub struct Event;

/// What has happened.
pub enum EventKind {}

impl World {
    /// Notes the events of an edit that has just been applied.
    pub(super) fn note_events_of(&mut self, _edit: &Edit) {}
}
