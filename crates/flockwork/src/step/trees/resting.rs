//! Remembers which members of hives have come to rest, so that a tick need not read their states.
//!
//! A walker that stands still, wants nothing and is not stalled is never moved by another. So its
//! state stays just as it is, until its hive's tree goes on to another leaf or an edit is made.

use crate::agents::agent_state::AgentState;
use crate::agents::storage::Agents;
use glam::Vec2;
use std::ops::Range;

/// Says that an agent is still at rest on a tick. It has the id because storage may be shuffled
/// before then.
#[derive(Clone, Copy, Default, PartialEq)]
struct Rest {
    id: u32,
    tick: u32,
}

/// Working memory.
#[derive(Default)]
pub struct RestingMembers {
    /// By slot.
    rests: Vec<Rest>,
}

impl RestingMembers {
    /// Begins a tick in a world of so many agents.
    pub fn reset(&mut self, slot_count: usize) {
        self.rests.resize(slot_count, Rest::default());
    }

    /// Whether all who are in some slots were noted on the tick before this one.
    pub fn has_all(&self, agents: &Agents, slots: Range<usize>, tick: u64) -> bool {
        let ids = &agents.columns.id[slots.clone()];
        self.rests[slots].iter().zip(ids).all(|(&rest, &id)| rest == Rest { id, tick: tick as u32 })
    }

    /// Notes that all who are in some slots are at rest on this tick.
    pub fn note(&mut self, agents: &Agents, slots: Range<usize>, tick: u64) {
        let ids = &agents.columns.id[slots.clone()];
        for (rest, &id) in self.rests[slots].iter_mut().zip(ids) {
            *rest = Rest { id, tick: (tick + 1) as u32 };
        }
    }
}

/// Whether a walker that wants nothing, and has been eased on this tick, has come to rest. One that
/// is stalled has not, since it may still give way to another.
pub fn is_at_rest(state: &AgentState) -> bool {
    state.is_known_plain && state.velocity == Vec2::ZERO && state.stall.is_none()
}
