//! What has happened to agents.

use super::World;
use crate::base::error::{Error, ErrorCode, Result};
use crate::edits::edit::Edit;
pub use crate::step::events::log::{Event, EventKind, Events};

impl World {
    /// Starts or stops keeping events.
    pub fn keep_events(&mut self, keeps: bool) {
        if keeps != self.pipeline.events.is_some() {
            self.pipeline.events = keeps.then(Box::default);
        }
    }

    /// Takes what has happened since the last call. It fails unless the world keeps events.
    pub fn events(&mut self) -> Result<Events> {
        let Some(system) = &mut self.pipeline.events else {
            let cause = "This world keeps no events. Call keep_events(true) first.";
            return Err(Error::new(ErrorCode::WrongState, cause));
        };
        Ok(std::mem::take(&mut system.log))
    }

    /// Notes the events of an edit that has just been applied.
    pub(super) fn note_events_of(&mut self, edit: &Edit) {
        let tick = self.tick();
        if let (Some(system), Edit::Hit { id, .. }) = (&mut self.pipeline.events, edit) {
            system.log.note(Event::new(EventKind::Hit, tick, *id));
        }
    }
}
