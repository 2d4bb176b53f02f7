//! Where agents are stored: one column for each field.
//!
//! A slot is a position in the columns. Slots are shuffled freely for speed, so nothing that a
//! run depends on may follow slot order.

use crate::agents::agent_state::AgentState;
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
    pub archetype: Vec<u32>,
    /// Every slot, in the order of the ids.
    by_id: Vec<u32>,
}

impl Columns {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.id.len()
    }

    #[inline(always)]
    pub fn position(&self, slot: usize) -> Vec2 {
        Vec2::new(self.x[slot], self.y[slot])
    }

    #[inline(always)]
    pub fn direction(&self, slot: usize) -> Vec2 {
        Vec2::new(self.dir_x[slot], self.dir_y[slot])
    }

    #[inline(always)]
    pub fn set_position(&mut self, slot: usize, at: Vec2) {
        (self.x[slot], self.y[slot]) = (at.x, at.y);
    }

    #[inline(always)]
    pub fn set_direction(&mut self, slot: usize, dir: Vec2) {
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
pub struct AgentStates {
    /// For each slot, an index into `lives`, or `NO_LIFE`.
    index: Vec<u32>,
    states: Vec<AgentState>,
}

const NO_LIFE: u32 = u32::MAX;

impl AgentStates {
    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> Option<&AgentState> {
        self.states.get(self.index[slot] as usize)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, slot: usize) -> Option<&mut AgentState> {
        self.states.get_mut(self.index[slot] as usize)
    }

    /// Gives the agent a life, unless it has one.
    pub fn begin(&mut self, slot: usize, life: impl FnOnce() -> AgentState) -> &mut AgentState {
        if self.index[slot] == NO_LIFE {
            self.index[slot] = self.states.len() as u32;
            self.states.push(life());
        }
        &mut self[slot]
    }
}

/// For agents whose role needs a life, which the cast sees to.
impl std::ops::Index<usize> for AgentStates {
    type Output = AgentState;

    #[inline(always)]
    fn index(&self, slot: usize) -> &AgentState {
        &self.states[self.index[slot] as usize]
    }
}

impl std::ops::IndexMut<usize> for AgentStates {
    #[inline(always)]
    fn index_mut(&mut self, slot: usize) -> &mut AgentState {
        &mut self.states[self.index[slot] as usize]
    }
}

#[derive(Clone, Default)]
pub struct Agents {
    pub columns: Columns,
    pub states: AgentStates,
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
    pub fn push(&mut self, id: u32, archetype: u32, at: Vec2, dir: Vec2, speed: f32) -> usize {
        let columns = &mut self.columns;
        let slot = columns.len();
        columns.id.push(id);
        columns.x.push(at.x);
        columns.y.push(at.y);
        columns.dir_x.push(dir.x);
        columns.dir_y.push(dir.y);
        columns.speed.push(speed);
        columns.archetype.push(archetype);
        columns.by_id.push(slot as u32);
        self.states.index.push(NO_LIFE);
        self.unsort();
        slot
    }

    /// Makes room at once. Growing by doubling would strand the smaller blocks in wasm memory.
    pub fn reserve(&mut self, more: usize, have_lives: bool) {
        let Columns { id, x, y, dir_x, dir_y, speed, archetype, by_id } = &mut self.columns;
        [x, y, dir_x, dir_y, speed].into_iter().for_each(|column| column.reserve(more));
        [id, archetype, by_id, &mut self.states.index]
            .into_iter()
            .for_each(|column| column.reserve(more));
        self.states.states.reserve(if have_lives { more } else { 0 });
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
    pub fn range(&self, archetype: usize) -> Range<usize> {
        self.ranges[archetype].clone()
    }

    /// Adds the runs of slots whose kind is among `kinds`, which is in ascending order.
    pub fn runs(&self, archetypes: &[u32], runs: &mut Vec<Range<usize>>) {
        if self.is_sorted() {
            return runs.extend(archetypes.iter().map(|&archetype| self.range(archetype as usize)));
        }
        let mut start = 0;
        for run in self.columns.archetype.chunk_by(|a, b| a == b) {
            if archetypes.binary_search(&run[0]).is_ok() {
                runs.push(start..start + run.len());
            }
            start += run.len();
        }
    }

    /// Stores the agents of each of `kinds` kinds together.
    pub fn sort_by_kind(&mut self, archetypes: usize, shuffle: &mut Shuffle) {
        let mut ranges = std::mem::take(&mut self.ranges);
        ranges.clear();
        ranges.resize(archetypes, 0..0);
        self.columns.archetype.iter().for_each(|&archetype| ranges[archetype as usize].end += 1);
        let mut total = 0;
        for range in &mut ranges {
            (*range, total) = (total..total, total + range.end);
        }
        shuffle.order.clear();
        shuffle.order.resize(total, 0);
        for (slot, &archetype) in self.columns.archetype.iter().enumerate() {
            let range = &mut ranges[archetype as usize];
            shuffle.order[range.end] = slot as u32;
            range.end += 1;
        }
        if !self.columns.archetype.is_sorted() {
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
        let Columns { id, x, y, dir_x, dir_y, speed, archetype, by_id } = &mut self.columns;
        words.clear();
        words.resize(id.len(), u32::MAX);
        (0..).zip(&*order).for_each(|(new, &old)| words[old as usize] = new);
        by_id.retain_mut(|slot| {
            *slot = words[*slot as usize];
            *slot != u32::MAX
        });
        [x, y, dir_x, dir_y, speed].into_iter().for_each(|column| permute(column, order, floats));
        [id, archetype, &mut self.states.index]
            .into_iter()
            .for_each(|column| permute(column, order, words));

        // Lives follow slot order too. They are large, so they are swapped into place.
        let AgentStates { index, states } = &mut self.states;
        words.clear();
        words.resize(states.len(), NO_LIFE);
        let mut kept = 0;
        for life in index.iter_mut().filter(|life| **life != NO_LIFE) {
            words[*life as usize] = kept;
            *life = kept;
            kept += 1;
        }
        for here in 0..states.len() {
            while words[here] != NO_LIFE && words[here] as usize != here {
                let there = words[here] as usize;
                states.swap(here, there);
                words.swap(here, there);
            }
        }
        states.truncate(kept as usize);
    }
}
