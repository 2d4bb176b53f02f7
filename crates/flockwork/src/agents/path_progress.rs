//! How far along their paths the agents that follow one have come.
//!
//! It is saved but not hashed: it counts only through where it makes agents go.

use super::sparse_column::SparseColumn;
use smallvec::SmallVec;

/// An agent with this many marks forgets those of the paths that it is not following.
const MOST_IDLE_MARKS: usize = 8;

/// A place on a path. Of two on one path, the later compares greater.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub struct PathPlace {
    pub edge: u32,
    /// How much of that edge lies before it.
    pub share: f32,
}

/// Where one agent was on one path, when it last followed that path.
#[derive(Clone, Copy, Default)]
pub struct PathMark {
    /// A digest of the path's points. So a path that is changed is a new one.
    pub path: u32,
    pub place: PathPlace,
    /// The furthest that it has been, and for how long it has failed to get beyond that.
    pub furthest: PathPlace,
    pub stalled_seconds: f32,
    /// The low bits of the number of the tick after the one that left the mark.
    pub next_tick: u32,
}

/// One for each path that an agent has followed lately, which is seldom more than one.
type Marks = SmallVec<[PathMark; 1]>;

/// A new mark for the agent in a slot.
#[derive(Clone, Copy)]
pub struct NewMark {
    pub slot: u32,
    pub mark: PathMark,
}

#[derive(Clone, Default)]
pub struct PathProgress {
    /// It is made for the first mark, so that a world with no paths pays nothing for it.
    pub(super) column: Option<SparseColumn<Marks>>,
}

impl PathProgress {
    pub fn marks_of(&self, slot: usize) -> &[PathMark] {
        let marks = self.column.as_ref().and_then(|column| column.get(slot));
        marks.map_or(&[], |marks| marks)
    }

    /// Drops an agent's marks, so that it takes up each path at the nearest edge.
    pub fn forget(&mut self, slot: usize) {
        if let Some(column) = &mut self.column {
            column.vacate(slot);
        }
    }

    /// An agent's marks, to be changed. There are `slot_count` agents in all.
    pub(super) fn marks_mut(&mut self, slot: usize, slot_count: usize) -> &mut Marks {
        let column = self.column.get_or_insert_with(|| SparseColumn::with_slots(slot_count));
        if column.get(slot).is_none() {
            column.insert(slot, SmallVec::new());
        }
        &mut column[slot]
    }

    /// Keeps a mark, in place of the agent's older one on the same path.
    pub(super) fn put(&mut self, NewMark { slot, mark }: NewMark, slot_count: usize) {
        let marks = self.marks_mut(slot as usize, slot_count);
        if let Some(old) = marks.iter_mut().find(|old| old.path == mark.path) {
            *old = mark;
            return;
        }
        if marks.len() >= MOST_IDLE_MARKS {
            marks.retain(|old| mark.next_tick.wrapping_sub(old.next_tick) <= 1);
        }
        marks.push(mark);
    }
}
