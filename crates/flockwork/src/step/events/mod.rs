//! The event system.

pub mod log;

use log::Events;

/// It exists only in a world that keeps events.
#[derive(Default)]
pub struct EventSystem {
    pub log: Events,
}
