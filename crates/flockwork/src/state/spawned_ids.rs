//! Which agents came from which of the scene's own spawn entries.

use std::ops::Range;

/// The entries make their agents one after the other, so each has a range of ids.
#[derive(Clone)]
pub struct SpawnedIds {
    /// The first id that was given out since the world was last emptied.
    pub first: u32,
    /// For each entry, the id just past its last. The last entries may be missing: a lenient scene
    /// has left them out, or they have been forgotten.
    pub ends: Vec<u32>,
}

impl SpawnedIds {
    /// For a world that has been emptied, and whose newest agent had `last_id`.
    pub fn after(last_id: u32) -> Self {
        Self { first: last_id + 1, ends: Vec::new() }
    }

    /// Notes that the entry at `index` has made these agents. No later entry has made any yet.
    pub fn note(&mut self, index: usize, ids: Range<u32>) {
        self.ends.resize(index + 1, ids.start);
        self.ends[index] = ids.end;
    }

    /// From now on, the agents of the entry at `index` and of all later ones count as added later.
    pub fn forget_from(&mut self, index: usize) {
        self.ends.truncate(index);
    }

    /// How many agents the entry at `index` has made, given that it has been noted.
    pub fn count_of(&self, index: usize) -> usize {
        let start = index.checked_sub(1).map_or(self.first, |before| self.ends[before]);
        self.ends[index].saturating_sub(start) as usize
    }

    /// The index of the entry that made an agent, unless it was added later.
    pub fn entry_of(&self, id: u32) -> Option<usize> {
        let index = self.ends.partition_point(|&end| end <= id);
        (id >= self.first && index < self.ends.len()).then_some(index)
    }
}
