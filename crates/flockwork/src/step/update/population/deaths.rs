//! Deaths: each slot of the dead goes to a child of the same archetype, or is closed up.

use super::Population;
use crate::agents::columns::Columns;
use crate::agents::storage::Agents;
use crate::base::memory::clear_with_room;
use crate::step::update::fates::Fates;

/// In place of a slot: a child has taken it.
const TAKEN: u32 = u32::MAX;

/// The slots of those who die on this tick.
#[derive(Default)]
pub struct Vacancies {
    /// In ascending order, so those of one archetype mostly stand together.
    slots: Vec<u32>,
    /// By archetype: the index in `slots` of the next to offer to a child.
    cursors: Vec<usize>,
}

impl Vacancies {
    pub fn reserve(&mut self, agent_count: usize, archetype_count: usize) {
        clear_with_room(&mut self.slots, agent_count);
        clear_with_room(&mut self.cursors, archetype_count);
    }

    /// Lists the dead, and counts them out of their archetypes.
    pub fn find(&mut self, fates: &Fates, Population { agents, archetypes, .. }: &mut Population) {
        fates.list_dead(&mut self.slots);
        self.cursors.resize(archetypes.len(), self.slots.len());
        for (index, &slot) in self.slots.iter().enumerate().rev() {
            let archetype = agents.columns.archetype_of(slot as usize);
            archetypes.count_out(archetype, 1);
            self.cursors[archetype] = index;
        }
    }

    /// The slots of the dead, until a child has taken any.
    pub fn slots(&self) -> &[u32] {
        &self.slots
    }

    /// Keeps a slot for a child, if there is one, and returns the id of the dead agent who is in it.
    pub fn take(&mut self, archetype: usize, columns: &Columns) -> Option<u32> {
        let cursor = &mut self.cursors[archetype];
        let slot = self
            .slots
            .get_mut(*cursor)
            .filter(|slot| **slot != TAKEN && columns.archetype_of(**slot as usize) == archetype)?;
        *cursor += 1;
        Some(columns.id[std::mem::replace(slot, TAKEN) as usize])
    }

    /// Removes the dead whose slots no child has taken. That may move one whose slot is taken, which
    /// is why a child remembers that one's id and not the slot.
    pub fn close_the_rest(&self, agents: &mut Agents) {
        // Going from the back, the agent who fills a slot is never one that is still to go.
        for &slot in self.slots.iter().rev().filter(|&&slot| slot != TAKEN) {
            agents.swap_remove(slot as usize);
        }
    }
}
