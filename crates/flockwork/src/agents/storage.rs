//! All the agents of a world, and the order that they are stored in.

use super::agent_state::AgentState;
use super::columns::{Columns, ReorderBuffers, Row, reorder_column};
use std::ops::{Index, IndexMut, Range};

/// In [`AgentStates::index_by_slot`], an agent that has no state.
const NO_STATE: u32 = u32::MAX;

/// The further state of the agents that need it. A steering bird has none.
#[derive(Clone, Default)]
pub struct AgentStates {
    /// For each slot, an index into `states`.
    index_by_slot: Vec<u32>,
    states: Vec<AgentState>,
}

impl AgentStates {
    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> Option<&AgentState> {
        self.states.get(self.index_by_slot[slot] as usize)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, slot: usize) -> Option<&mut AgentState> {
        self.states.get_mut(self.index_by_slot[slot] as usize)
    }

    /// Gives a state to an agent that has none.
    pub fn insert(&mut self, slot: usize, state: AgentState) {
        self.index_by_slot[slot] = self.states.len() as u32;
        self.states.push(state);
    }

    /// Follows [`Columns::reorder`]. The states too end up in slot order, so that a loop over slots
    /// reads memory from front to back.
    fn reorder(&mut self, order: &[u32], spare: &mut Vec<u32>) {
        reorder_column(&mut self.index_by_slot, order, spare);

        let destinations = spare;
        destinations.clear();
        destinations.resize(self.states.len(), NO_STATE);
        let mut kept = 0;
        for index in self.index_by_slot.iter_mut().filter(|index| **index != NO_STATE) {
            destinations[*index as usize] = kept;
            *index = kept;
            kept += 1;
        }
        // States are large, so they are swapped into place instead of being copied to a spare list.
        for here in 0..self.states.len() {
            while destinations[here] != NO_STATE && destinations[here] as usize != here {
                let there = destinations[here] as usize;
                self.states.swap(here, there);
                destinations.swap(here, there);
            }
        }
        self.states.truncate(kept as usize);
    }
}

/// For agents whose archetype needs a state. Compiling the archetype table gives each of them one.
impl Index<usize> for AgentStates {
    type Output = AgentState;

    #[inline(always)]
    fn index(&self, slot: usize) -> &AgentState {
        &self.states[self.index_by_slot[slot] as usize]
    }
}

impl IndexMut<usize> for AgentStates {
    #[inline(always)]
    fn index_mut(&mut self, slot: usize) -> &mut AgentState {
        &mut self.states[self.index_by_slot[slot] as usize]
    }
}

/// A new order for storage, with the working memory that it takes to apply it.
#[derive(Default)]
pub struct Reordering {
    /// The old slot of each new one.
    pub order: Vec<u32>,
    buffers: ReorderBuffers,
}

/// During a tick, agents are sorted by archetype, so each archetype is one range of slots. An edit
/// may undo that, and the next tick sorts them again.
#[derive(Clone, Default)]
pub struct Agents {
    pub columns: Columns,
    pub states: AgentStates,
    /// The slots of each archetype. It is empty while storage is not sorted.
    ranges: Vec<Range<usize>>,
}

impl Agents {
    /// Adds an agent whose id is above all others, and returns its slot.
    pub fn push(&mut self, row: Row) -> usize {
        self.columns.push(row);
        self.states.index_by_slot.push(NO_STATE);
        self.mark_unsorted();
        self.columns.len() - 1
    }

    /// Makes room at once. Growing by doubling would strand the smaller blocks in wasm memory.
    pub fn reserve(&mut self, more: usize, with_states: bool) {
        self.columns.reserve(more);
        self.states.index_by_slot.reserve(more);
        if with_states {
            self.states.states.reserve(more);
        }
    }

    /// An agent's state. One that has none gets a new one, with its home where it now is.
    pub fn ensure_state(&mut self, slot: usize) -> &mut AgentState {
        if self.states.get(slot).is_none() {
            let state = AgentState::new(self.columns.position(slot), self.columns.velocity(slot));
            self.states.insert(slot, state);
        }
        &mut self.states[slot]
    }

    /// Notes that the `archetype` column has changed.
    pub fn mark_unsorted(&mut self) {
        self.ranges.clear();
    }

    pub fn is_sorted(&self) -> bool {
        !self.ranges.is_empty()
    }

    /// The slots of one archetype. Storage must be sorted.
    #[inline(always)]
    pub fn slots_of(&self, archetype: usize) -> Range<usize> {
        self.ranges[archetype].clone()
    }

    /// Adds to `ranges` the slots of some archetypes, which are given in ascending order. Storage
    /// need not be sorted.
    pub fn collect_slots(&self, archetypes: &[u32], ranges: &mut Vec<Range<usize>>) {
        if self.is_sorted() {
            ranges.extend(archetypes.iter().map(|&archetype| self.slots_of(archetype as usize)));
            return;
        }
        let mut start = 0;
        for run in self.columns.archetype.chunk_by(|a, b| a == b) {
            if archetypes.binary_search(&run[0]).is_ok() {
                ranges.push(start..start + run.len());
            }
            start += run.len();
        }
    }

    /// Stores the agents of each archetype together, by a counting sort.
    pub fn sort_by_archetype(&mut self, archetype_count: usize, reordering: &mut Reordering) {
        // Each range first counts its agents, then starts empty at its place, and grows as they come.
        self.ranges.clear();
        self.ranges.resize(archetype_count, 0..0);
        for &archetype in &self.columns.archetype {
            self.ranges[archetype as usize].end += 1;
        }
        let mut total = 0;
        for range in &mut self.ranges {
            let count = range.end;
            *range = total..total;
            total += count;
        }
        reordering.order.clear();
        reordering.order.resize(total, 0);
        for (slot, &archetype) in self.columns.archetype.iter().enumerate() {
            let range = &mut self.ranges[archetype as usize];
            reordering.order[range.end] = slot as u32;
            range.end += 1;
        }
        if !self.columns.archetype.is_sorted() {
            self.reorder(reordering);
        }
    }

    /// Removes the agents in these slots.
    pub fn remove(&mut self, slots: &[usize]) {
        let mut stays = vec![true; self.columns.len()];
        for &slot in slots {
            stays[slot] = false;
        }
        let order = (0..stays.len() as u32).filter(|&slot| stays[slot as usize]).collect();
        self.reorder(&mut Reordering { order, ..Reordering::default() });
        self.mark_unsorted();
    }

    /// Moves the agents into a new order, and drops any that it leaves out.
    pub fn reorder(&mut self, reordering: &mut Reordering) {
        let Reordering { order, buffers } = reordering;
        self.columns.reorder(order, buffers);
        self.states.reorder(order, &mut buffers.integers);
    }
}
