//! The events that a program has not taken yet.

/// A world keeps at most this many events between two calls of `events`.
const MOST_EVENTS: usize = 100_000;

/// What has happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// The agent has begun to touch another agent, an obstacle or the walls.
    Contact,
    /// A model's step or an edit has made the agent.
    Birth,
    /// A model's step or an edit has removed the agent.
    Death,
    /// A model's step has given the agent a new prefab.
    Become,
    /// The agent has been wounded. If that kills it, its death comes next.
    Hit,
}

/// Something that has happened to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// What has happened.
    pub kind: EventKind,
    /// The world's tick just after it happened.
    pub tick: u64,
    /// The agent. Of two that are in contact, it is the one with the lower id.
    pub id: u32,
    /// The other agent of a contact, or the parent of a birth.
    pub other: Option<u32>,
    /// The obstacle of a contact.
    pub obstacle: Option<u32>,
    /// Whether it is a contact with the walls.
    pub wall: bool,
}

impl Event {
    /// An event that concerns one agent alone.
    pub(crate) fn new(kind: EventKind, tick: u64, id: u32) -> Self {
        Self { kind, tick, id, other: None, obstacle: None, wall: false }
    }
}

/// What has happened since events were last taken.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Events {
    /// The oldest comes first. There are at most 100,000.
    pub list: Vec<Event>,
    /// How many later ones the list had no room for. Of the contacts that begin on any one tick,
    /// only the first million are counted.
    pub dropped: u64,
}

impl Events {
    /// Adds an event, or counts it as dropped.
    pub(crate) fn note(&mut self, event: Event) {
        if self.list.len() < MOST_EVENTS {
            self.list.push(event);
        } else {
            self.dropped += 1;
        }
    }
}
