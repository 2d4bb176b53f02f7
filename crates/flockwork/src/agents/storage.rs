//! All the agents of a world, and the order that they are stored in.
//!
//! A tick wants the agents of each archetype together. An edit does not keep that order: it appends
//! an agent, or fills a removed one's slot with the last. The next tick then moves only those who
//! are out of place. So a birth or a death costs little, however large the world is.

use super::agent_state::AgentState;
use super::columns::{Columns, Row};
use super::overrides::{Override, Overrides};
use super::path_progress::{NewMark, PathMark, PathProgress};
use super::reordering::{Move, SpareColumns};
use super::sparse_column::SparseColumn;
use crate::base::error::Result;
use crate::base::memory::clear_with_room;
use std::ops::Range;

/// Handling one agent by itself costs about as much as this many do in a pass over everyone.
const COST_OF_ONE_ALONE: usize = 16;

/// The further state of the agents that need it. A steering bird has none.
pub type AgentStates = SparseColumn<AgentState>;

/// A new order for storage, with the working memory that it takes to apply it.
#[derive(Default)]
pub struct Reordering {
    /// The old slot of each new one.
    pub order: Vec<u32>,
    /// The slots that hold an agent of another archetype than they should, in ascending order.
    misfits: Vec<u32>,
    /// By archetype: the index in `misfits` of the next slot for one of its agents to move to.
    next_free: Vec<usize>,
    moves: Vec<Move>,
    spare: SpareColumns,
}

impl Reordering {
    /// Makes room to move any number of so many agents, so that no sort of them allocates.
    pub fn reserve(&mut self, count: usize) {
        clear_with_room(&mut self.order, count);
        clear_with_room(&mut self.misfits, count);
        clear_with_room(&mut self.moves, count / COST_OF_ONE_ALONE + 1);
        clear_with_room(&mut self.spare.integers, count);
        clear_with_room(&mut self.spare.floats, count);
    }
}

#[derive(Clone, Default)]
pub struct Agents {
    pub columns: Columns,
    pub states: AgentStates,
    pub paths: PathProgress,
    pub overrides: Overrides,
    /// The slots of each archetype. It is empty while storage is not sorted.
    ranges: Vec<Range<usize>>,
}

impl Agents {
    /// No agents, in a world of two dimensions or of three.
    pub fn new(has_z: bool) -> Self {
        let mut agents = Self::default();
        agents.columns.has_z = has_z;
        agents
    }

    /// Adds an agent whose id is above all others, and returns its slot.
    pub fn push(&mut self, row: Row) -> usize {
        self.columns.push(row);
        self.states.push_slot();
        if let Some(paths) = &mut self.paths.column {
            paths.push_slot();
        }
        if let Some(overrides) = &mut self.overrides.column {
            overrides.push_slot();
        }
        self.mark_unsorted();
        self.columns.len() - 1
    }

    /// Like [`Agents::push`], but it takes the slot of an agent who is removed. That moves nobody
    /// else, and keeps states in the order of their slots, which a tick reads much faster.
    pub fn replace(&mut self, old_id: u32, row: Row) -> usize {
        let slot = self.columns.replace(old_id, row);
        self.states.vacate(slot);
        if let Some(paths) = &mut self.paths.column {
            paths.vacate(slot);
        }
        if let Some(overrides) = &mut self.overrides.column {
            overrides.vacate(slot);
        }
        self.mark_unsorted();
        slot
    }

    /// Makes room for more agents, or refuses if there is not enough memory. Growing by doubling
    /// instead would strand the smaller blocks in wasm memory.
    pub fn reserve(&mut self, more: usize, with_states: bool) -> Result<()> {
        // States are by far the largest part, so a refusal most likely comes before any is taken.
        if with_states {
            self.states.reserve_items(more)?;
        }
        self.states.reserve_slots(more)?;
        self.columns.reserve(more)
    }

    /// An agent's state. One that has none gets a new one, with its home where it now is.
    pub fn ensure_state(&mut self, slot: usize) -> &mut AgentState {
        if self.states.get(slot).is_none() {
            let state = AgentState::new(self.columns.position(slot), self.columns.velocity(slot));
            self.states.insert(slot, state);
        }
        &mut self.states[slot]
    }

    pub fn override_mut(&mut self, slot: usize) -> &mut Override {
        self.overrides.of_mut(slot, self.columns.len())
    }

    pub fn put_path_mark(&mut self, mark: NewMark) {
        self.paths.put(mark, self.columns.len());
    }

    /// Adds a mark as it was saved.
    pub fn restore_path_mark(&mut self, slot: usize, mark: PathMark) {
        self.paths.marks_mut(slot, self.columns.len()).push(mark);
    }

    /// Whether so many agents are best handled one by one, and not by a pass over everyone.
    pub fn are_few(&self, count: usize) -> bool {
        count * COST_OF_ONE_ALONE < self.columns.len()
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
        while start < self.columns.len() {
            let end = self.columns.end_of_run(start);
            if archetypes.binary_search(&self.columns.archetype[start]).is_ok() {
                ranges.push(start..end);
            }
            start = end;
        }
    }

    /// Follows the removal of some archetypes, which no agent has, from the list of so many.
    /// `removed` is in ascending order.
    pub fn close_archetype_gaps(&mut self, removed: &[u32], archetype_count: usize) {
        self.mark_unsorted();
        if let &[only] = removed {
            // No index lies beyond the last.
            if only as usize + 1 == archetype_count {
                return;
            }
            self.columns.close_archetype_gap(only);
            return;
        }
        let new_index = |old: u32| old - removed.partition_point(|&gap| gap < old) as u32;
        let new_indexes: Vec<u32> = (0..archetype_count as u32).map(new_index).collect();
        for archetype in &mut self.columns.archetype {
            *archetype = new_indexes[*archetype as usize];
        }
    }

    /// Stores the agents of each archetype together. Those who are in their archetype's range
    /// already stay where they are, and the others swap among themselves.
    pub fn sort_by_archetype(&mut self, archetype_count: usize, reordering: &mut Reordering) {
        self.find_ranges(archetype_count);
        self.find_misfits(reordering);
        let Reordering { order, misfits, next_free, moves, spare } = reordering;
        let to_move = |&from: &u32| {
            let next = &mut next_free[self.columns.archetype_of(from as usize)];
            *next += 1;
            Move { from, to: misfits[*next - 1] }
        };
        if self.are_few(misfits.len()) {
            moves.clear();
            moves.extend(misfits.iter().map(to_move));
            self.columns.relocate(moves, spare);
            self.states.relocate(moves, &mut spare.integers);
            if let Some(paths) = &mut self.paths.column {
                paths.relocate(moves, &mut spare.integers);
            }
            if let Some(overrides) = &mut self.overrides.column {
                overrides.relocate(moves, &mut spare.integers);
            }
            return;
        }
        order.clear();
        order.extend(0..self.columns.len() as u32);
        for Move { from, to } in misfits.iter().map(to_move) {
            order[to as usize] = from;
        }
        self.reorder(reordering);
    }

    /// Works out the slots that each archetype is to have.
    fn find_ranges(&mut self, archetype_count: usize) {
        // Each range first counts its agents, and is then moved to its place.
        self.ranges.clear();
        self.ranges.resize(archetype_count, 0..0);
        let mut start = 0;
        while start < self.columns.len() {
            let end = self.columns.end_of_run(start);
            self.ranges[self.columns.archetype_of(start)].end += end - start;
            start = end;
        }
        let mut total = 0;
        for range in &mut self.ranges {
            *range = total..total + range.end;
            total = range.end;
        }
    }

    fn find_misfits(&self, Reordering { misfits, next_free, .. }: &mut Reordering) {
        misfits.clear();
        next_free.clear();
        for (archetype, range) in self.ranges.iter().enumerate() {
            next_free.push(misfits.len());
            let mut slot = range.start;
            while slot < range.end {
                if self.columns.archetype_of(slot) == archetype {
                    slot = self.columns.end_of_run(slot);
                } else {
                    misfits.push(slot as u32);
                    slot += 1;
                }
            }
        }
    }

    /// Removes the agents in these slots, each of which is listed once.
    pub fn remove(&mut self, slots: &[usize]) {
        self.mark_unsorted();
        if !self.are_few(slots.len()) {
            let mut stays = vec![true; self.columns.len()];
            for &slot in slots {
                stays[slot] = false;
            }
            let order = (0..stays.len() as u32).filter(|&slot| stays[slot as usize]).collect();
            self.reorder(&mut Reordering { order, ..Reordering::default() });
            return;
        }
        // Going from the back, the agent who fills a slot is never one that is still to go.
        let mut slots = slots.to_vec();
        slots.sort_unstable();
        for &slot in slots.iter().rev() {
            self.swap_remove(slot);
        }
    }

    /// Removes the agent in a slot, and puts the last in its place.
    pub fn swap_remove(&mut self, slot: usize) {
        self.mark_unsorted();
        self.columns.swap_remove(slot);
        self.states.swap_remove(slot);
        if let Some(paths) = &mut self.paths.column {
            paths.swap_remove(slot);
        }
        if let Some(overrides) = &mut self.overrides.column {
            overrides.swap_remove(slot);
        }
    }

    /// Moves the agents into a new order, and drops any that it leaves out.
    pub fn reorder(&mut self, Reordering { order, spare, .. }: &mut Reordering) {
        self.columns.reorder(order, spare);
        self.states.reorder(order, &mut spare.integers);
        if let Some(paths) = &mut self.paths.column {
            paths.reorder(order, &mut spare.integers);
        }
        if let Some(overrides) = &mut self.overrides.column {
            overrides.reorder(order, &mut spare.integers);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::{Purpose, RandomStream};
    use glam::Vec2;
    use std::collections::BTreeMap;

    const ARCHETYPES: u32 = 4;

    /// Everything that the agent has holds its id, so that a mix-up shows.
    fn add_agent(agents: &mut Agents, id: u32, archetype: u32) {
        let position = Vec2::splat(id as f32);
        let slot = agents.push(Row {
            id,
            archetype,
            position: position.extend(0.0),
            direction: glam::Vec3::X,
            speed: 0.0,
        });
        if id.is_multiple_of(2) {
            agents.ensure_state(slot);
        }
        if id.is_multiple_of(3) {
            let mark = PathMark { path: id, ..PathMark::default() };
            agents.put_path_mark(NewMark { slot: slot as u32, mark });
        }
    }

    fn assert_holds(agents: &Agents, archetypes_by_id: &BTreeMap<u32, u32>) {
        let columns = &agents.columns;
        assert!(columns.in_id_order().map(|slot| &columns.id[slot]).eq(archetypes_by_id.keys()));
        for (&id, &archetype) in archetypes_by_id {
            let slot = columns.find(id).unwrap();
            assert!(agents.slots_of(archetype as usize).contains(&slot));
            assert_eq!((columns.archetype[slot], columns.x[slot]), (archetype, id as f32));
            let home = agents.states.get(slot).map(|state| state.home.x as u32);
            assert_eq!(home, id.is_multiple_of(2).then_some(id));
            let path = agents.paths.marks_of(slot).first().map(|mark| mark.path);
            assert_eq!(path, id.is_multiple_of(3).then_some(id));
        }
    }

    #[test]
    fn births_and_deaths_in_any_number_leave_each_agent_with_what_is_its_own() {
        let mut random = RandomStream::new(1, 1, Purpose::Spawn, 0);
        let mut agents = Agents::default();
        let mut expected = BTreeMap::new();
        let mut last_id = 0;
        for round in 0..1500 {
            let most = if round % 300 == 0 { 400 } else { 4 };
            for _ in 0..random.below(most) {
                last_id += 1;
                let archetype = random.below(ARCHETYPES);
                add_agent(&mut agents, last_id, archetype);
                expected.insert(last_id, archetype);
            }
            let count = agents.columns.len() as u32;
            let deaths = random.below(most / 2 + 2).min(count / 2);
            let mut slots: Vec<usize> = (0..deaths).map(|_| random.below(count) as usize).collect();
            slots.sort_unstable();
            slots.dedup();
            let dead: Vec<u32> = slots.iter().map(|&slot| agents.columns.id[slot]).collect();
            agents.remove(&slots);
            expected.retain(|id, _| !dead.contains(id));

            agents.sort_by_archetype(ARCHETYPES as usize, &mut Reordering::default());
            assert_holds(&agents, &expected);
            assert!(dead.iter().all(|&id| agents.columns.find(id).is_none()));
        }
    }

    #[test]
    fn a_birth_moves_one_agent_of_each_later_archetype_and_no_more() {
        let mut agents = Agents::default();
        for id in 1..=400 {
            add_agent(&mut agents, id, (id - 1) / 100);
        }
        let before = agents.columns.id.clone();
        add_agent(&mut agents, 401, 0);
        agents.sort_by_archetype(ARCHETYPES as usize, &mut Reordering::default());
        let changed = before.iter().zip(&agents.columns.id).filter(|(old, new)| old != new);
        assert_eq!(changed.count(), 3);
    }
}
