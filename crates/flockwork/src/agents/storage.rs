//! Where agents are stored: one column for each field.
//!
//! A slot is a position in the columns. Slots are shuffled freely for speed, so nothing that a
//! run depends on may follow slot order.

use crate::agents::agent_state::Life;
use crate::base::error::{Error, ErrorCode, Result};
use glam::Vec2;
use std::ops::Range;

/// What every agent has.
#[derive(Clone, Default)]
pub struct Columns {
    pub id: Vec<u32>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    /// The unit heading.
    pub dir_x: Vec<f32>,
    pub dir_y: Vec<f32>,
    /// Along the heading, in units a second.
    pub speed: Vec<f32>,
    /// The index of its kind in the cast.
    pub kind: Vec<u32>,
    /// Every slot, in the order of the ids.
    by_id: Vec<u32>,
}

impl Columns {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.id.len()
    }

    #[inline(always)]
    pub fn at(&self, slot: usize) -> Vec2 {
        Vec2::new(self.x[slot], self.y[slot])
    }

    #[inline(always)]
    pub fn dir(&self, slot: usize) -> Vec2 {
        Vec2::new(self.dir_x[slot], self.dir_y[slot])
    }

    #[inline(always)]
    pub fn place(&mut self, slot: usize, at: Vec2) {
        (self.x[slot], self.y[slot]) = (at.x, at.y);
    }

    #[inline(always)]
    pub fn face(&mut self, slot: usize, dir: Vec2) {
        (self.dir_x[slot], self.dir_y[slot]) = (dir.x, dir.y);
    }

    pub fn in_id_order(&self) -> impl Iterator<Item = usize> {
        self.by_id.iter().map(|&slot| slot as usize)
    }

    pub fn find(&self, id: u32) -> Option<usize> {
        let rank = self.by_id.binary_search_by_key(&id, |&slot| self.id[slot as usize]).ok()?;
        Some(self.by_id[rank] as usize)
    }

    pub fn slot(&self, id: u32) -> Result<usize> {
        self.find(id)
            .ok_or_else(|| Error::new(ErrorCode::UnknownId, format!("There is no agent {id}.")))
    }
}

/// The further state of the agents that need it. A steering bird has none.
#[derive(Clone, Default)]
pub struct Lives {
    /// For each slot, an index into `lives`, or `NO_LIFE`.
    index: Vec<u32>,
    lives: Vec<Life>,
}

const NO_LIFE: u32 = u32::MAX;

impl Lives {
    pub fn is_empty(&self) -> bool {
        self.lives.is_empty()
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> Option<&Life> {
        self.lives.get(self.index[slot] as usize)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, slot: usize) -> Option<&mut Life> {
        self.lives.get_mut(self.index[slot] as usize)
    }

    /// Gives the agent a life, unless it has one.
    pub fn begin(&mut self, slot: usize, life: impl FnOnce() -> Life) -> &mut Life {
        if self.index[slot] == NO_LIFE {
            self.index[slot] = self.lives.len() as u32;
            self.lives.push(life());
        }
        &mut self[slot]
    }
}

/// For agents whose role needs a life, which the cast sees to.
impl std::ops::Index<usize> for Lives {
    type Output = Life;

    #[inline(always)]
    fn index(&self, slot: usize) -> &Life {
        &self.lives[self.index[slot] as usize]
    }
}

impl std::ops::IndexMut<usize> for Lives {
    #[inline(always)]
    fn index_mut(&mut self, slot: usize) -> &mut Life {
        &mut self.lives[self.index[slot] as usize]
    }
}

#[derive(Clone, Default)]
pub struct Agents {
    pub columns: Columns,
    pub lives: Lives,
    /// The slots of each kind. It is empty after any change of who is of which kind.
    ranges: Vec<Range<usize>>,
}

/// Working memory for [`Agents::arrange`].
#[derive(Default)]
pub struct Shuffle {
    /// The old slot of each new one.
    pub order: Vec<u32>,
    words: Vec<u32>,
    floats: Vec<f32>,
}

fn permute<T: Copy>(column: &mut Vec<T>, order: &[u32], spare: &mut Vec<T>) {
    spare.clear();
    spare.extend(order.iter().map(|&slot| column[slot as usize]));
    column.clear();
    column.extend_from_slice(spare);
}

impl Agents {
    /// Adds an agent whose id is above all others, and returns its slot.
    pub fn push(&mut self, id: u32, kind: u32, at: Vec2, dir: Vec2, speed: f32) -> usize {
        let columns = &mut self.columns;
        let slot = columns.len();
        columns.id.push(id);
        columns.x.push(at.x);
        columns.y.push(at.y);
        columns.dir_x.push(dir.x);
        columns.dir_y.push(dir.y);
        columns.speed.push(speed);
        columns.kind.push(kind);
        columns.by_id.push(slot as u32);
        self.lives.index.push(NO_LIFE);
        self.unsort();
        slot
    }

    /// Makes room at once. Growing by doubling would strand the smaller blocks in wasm memory.
    pub fn reserve(&mut self, more: usize, have_lives: bool) {
        let Columns { id, x, y, dir_x, dir_y, speed, kind, by_id } = &mut self.columns;
        [x, y, dir_x, dir_y, speed].into_iter().for_each(|column| column.reserve(more));
        [id, kind, by_id, &mut self.lives.index]
            .into_iter()
            .for_each(|column| column.reserve(more));
        self.lives.lives.reserve(if have_lives { more } else { 0 });
    }

    /// Notes that the `kind` column has changed.
    pub fn unsort(&mut self) {
        self.ranges.clear();
    }

    pub fn is_sorted(&self) -> bool {
        !self.ranges.is_empty()
    }

    /// The slots of one kind. Storage must be sorted.
    #[inline(always)]
    pub fn range(&self, kind: usize) -> Range<usize> {
        self.ranges[kind].clone()
    }

    /// Adds the runs of slots whose kind is among `kinds`, which is in ascending order.
    pub fn runs(&self, kinds: &[u32], runs: &mut Vec<Range<usize>>) {
        if self.is_sorted() {
            return runs.extend(kinds.iter().map(|&kind| self.range(kind as usize)));
        }
        let mut start = 0;
        for run in self.columns.kind.chunk_by(|a, b| a == b) {
            if kinds.binary_search(&run[0]).is_ok() {
                runs.push(start..start + run.len());
            }
            start += run.len();
        }
    }

    /// Stores the agents of each of `kinds` kinds together.
    pub fn sort_by_kind(&mut self, kinds: usize, shuffle: &mut Shuffle) {
        let mut ranges = std::mem::take(&mut self.ranges);
        ranges.clear();
        ranges.resize(kinds, 0..0);
        self.columns.kind.iter().for_each(|&kind| ranges[kind as usize].end += 1);
        let mut total = 0;
        for range in &mut ranges {
            (*range, total) = (total..total, total + range.end);
        }
        shuffle.order.clear();
        shuffle.order.resize(total, 0);
        for (slot, &kind) in self.columns.kind.iter().enumerate() {
            let range = &mut ranges[kind as usize];
            shuffle.order[range.end] = slot as u32;
            range.end += 1;
        }
        if !self.columns.kind.is_sorted() {
            self.arrange(shuffle);
        }
        self.ranges = ranges;
    }

    /// Removes the agents whose slots are refused.
    pub fn retain(&mut self, keeps: &dyn Fn(usize) -> bool) {
        let order = (0..self.columns.len()).filter(|&slot| keeps(slot)).map(|slot| slot as u32);
        self.arrange(&mut Shuffle { order: order.collect(), ..Shuffle::default() });
        self.unsort();
    }

    /// Moves the agents into `shuffle.order`, dropping any that it leaves out.
    pub fn arrange(&mut self, shuffle: &mut Shuffle) {
        let Shuffle { order, words, floats } = shuffle;
        let Columns { id, x, y, dir_x, dir_y, speed, kind, by_id } = &mut self.columns;
        words.clear();
        words.resize(id.len(), u32::MAX);
        (0..).zip(&*order).for_each(|(new, &old)| words[old as usize] = new);
        by_id.retain_mut(|slot| {
            *slot = words[*slot as usize];
            *slot != u32::MAX
        });
        [x, y, dir_x, dir_y, speed].into_iter().for_each(|column| permute(column, order, floats));
        [id, kind, &mut self.lives.index]
            .into_iter()
            .for_each(|column| permute(column, order, words));

        // Lives follow slot order too. They are large, so they are swapped into place.
        let Lives { index, lives } = &mut self.lives;
        words.clear();
        words.resize(lives.len(), NO_LIFE);
        let mut kept = 0;
        for life in index.iter_mut().filter(|life| **life != NO_LIFE) {
            words[*life as usize] = kept;
            *life = kept;
            kept += 1;
        }
        for here in 0..lives.len() {
            while words[here] != NO_LIFE && words[here] as usize != here {
                let there = words[here] as usize;
                lives.swap(here, there);
                words.swap(here, there);
            }
        }
        lives.truncate(kept as usize);
    }
}
