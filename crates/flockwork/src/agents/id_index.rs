//! Finds an agent's slot from its id.

use crate::base::error::Result;
use crate::base::memory;

/// In place of a slot: the agent is gone.
pub const GONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry {
    id: u32,
    slot: u32,
}

/// A list in id order. A new agent has the highest id, so it is appended. A removed one is only
/// marked, and the marks are swept out when they are half of the list. So both are cheap.
#[derive(Clone, Default)]
pub struct IdIndex {
    entries: Vec<Entry>,
    gone_count: usize,
}

impl IdIndex {
    /// Every slot, in id order.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.entries.iter().filter(|entry| entry.slot != GONE).map(|entry| entry.slot as usize)
    }

    fn rank_of(&self, id: u32) -> Option<usize> {
        self.entries.binary_search_by_key(&id, |entry| entry.id).ok()
    }

    pub fn find(&self, id: u32) -> Option<usize> {
        let slot = self.entries[self.rank_of(id)?].slot;
        (slot != GONE).then_some(slot as usize)
    }

    pub fn reserve(&mut self, more: usize) -> Result<()> {
        memory::reserve(&mut self.entries, more)
    }

    /// Adds an agent whose id is above all others.
    pub fn push(&mut self, id: u32, slot: usize) {
        self.entries.push(Entry { id, slot: slot as u32 });
    }

    /// Notes the new slot of one agent.
    pub fn set_slot(&mut self, id: u32, slot: u32) {
        let rank = self.rank_of(id).expect("the agent is in the index");
        self.entries[rank].slot = slot;
    }

    pub fn remove(&mut self, id: u32) {
        self.set_slot(id, GONE);
        self.gone_count += 1;
        if 2 * self.gone_count > self.entries.len() {
            self.entries.retain(|entry| entry.slot != GONE);
            self.gone_count = 0;
        }
    }

    /// Notes the new slot of every agent. `new_slots` is by old slot, and may say [`GONE`].
    pub fn set_all_slots(&mut self, new_slots: &[u32]) {
        self.entries.retain_mut(|entry| {
            entry.slot = new_slots.get(entry.slot as usize).copied().unwrap_or(GONE);
            entry.slot != GONE
        });
        self.gone_count = 0;
    }
}
