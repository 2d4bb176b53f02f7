//! Finds an agent's slot from its id.

use crate::base::error::Result;
use crate::base::memory;

/// In place of a slot: the agent is gone.
pub const GONE: u32 = u32::MAX;

/// A search reads one page of entries, which is a few cache lines.
const ENTRIES_PER_PAGE: usize = 32;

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
    /// The first id of each page of entries. This list is short enough to stay in the cache.
    page_starts: Vec<u32>,
    gone_count: usize,
}

impl IdIndex {
    /// Every slot, in id order.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.entries.iter().filter(|entry| entry.slot != GONE).map(|entry| entry.slot as usize)
    }

    fn rank_of(&self, id: u32) -> Option<usize> {
        let page = self.page_starts.partition_point(|&start| start <= id).checked_sub(1)?;
        let first = page * ENTRIES_PER_PAGE;
        let entries = &self.entries[first..self.entries.len().min(first + ENTRIES_PER_PAGE)];
        // No read of this count waits for another, so it is quicker than a binary search.
        let mut index = 0;
        for entry in entries {
            index += usize::from(entry.id < id);
        }
        (entries.get(index)?.id == id).then_some(first + index)
    }

    pub fn find(&self, id: u32) -> Option<usize> {
        let slot = self.entries[self.rank_of(id)?].slot;
        (slot != GONE).then_some(slot as usize)
    }

    pub fn reserve(&mut self, more: usize) -> Result<()> {
        memory::reserve(&mut self.entries, more)?;
        let page_count = self.entries.capacity().div_ceil(ENTRIES_PER_PAGE);
        let more_pages = page_count - self.page_starts.len();
        memory::reserve(&mut self.page_starts, more_pages)
    }

    /// Adds an agent whose id is above all others.
    pub fn push(&mut self, id: u32, slot: usize) {
        if self.entries.len().is_multiple_of(ENTRIES_PER_PAGE) {
            self.page_starts.push(id);
        }
        self.entries.push(Entry { id, slot: slot as u32 });
    }

    /// Notes the new slot of one agent.
    pub fn set_slot(&mut self, id: u32, slot: u32) {
        let rank = self.rank_of(id).expect("the agent is in the index");
        self.entries[rank].slot = slot;
    }

    /// Removes an agent, and returns the slot that it had.
    pub fn remove(&mut self, id: u32) -> usize {
        let rank = self.rank_of(id).expect("the agent is in the index");
        let slot = std::mem::replace(&mut self.entries[rank].slot, GONE);
        self.gone_count += 1;
        if 2 * self.gone_count > self.entries.len() {
            self.entries.retain(|entry| entry.slot != GONE);
            self.note_sweep();
        }
        slot as usize
    }

    /// Notes the new slot of every agent. `new_slots` is by old slot, and may say [`GONE`].
    pub fn set_all_slots(&mut self, new_slots: &[u32]) {
        self.entries.retain_mut(|entry| {
            entry.slot = new_slots.get(entry.slot as usize).copied().unwrap_or(GONE);
            entry.slot != GONE
        });
        self.note_sweep();
    }

    /// Catches up after the entries of all who are gone have been taken out.
    fn note_sweep(&mut self) {
        self.gone_count = 0;
        self.page_starts.clear();
        self.page_starts.extend(self.entries.chunks(ENTRIES_PER_PAGE).map(|page| page[0].id));
    }
}
