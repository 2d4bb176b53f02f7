//! The moves that something has stopped on this tick.

use super::pair::Pair;
use crate::agents::columns::Columns;
use crate::bodies::bird::Airspace;
use crate::bodies::flight::Flight;
use crate::space::barrier::Barrier;
use std::cell::RefCell;

/// The lists are in cells, so that the contexts which the loops over birds only read can hold them.
#[derive(Default)]
pub struct Stops {
    pub(super) by_agents: RefCell<Vec<Pair>>,
    pub(super) by_barriers: RefCell<Vec<Pair>>,
}

impl Stops {
    /// Notes that another agent has stopped the one with this id.
    pub fn note_agent(&self, id: u32, other: u32) {
        self.by_agents.borrow_mut().push(Pair::of_agents(id, other));
    }

    /// Notes what the bird in a slot is about to fly into.
    #[inline(never)]
    pub fn note_flight(&self, columns: &Columns, slot: usize, flight: Flight, airspace: &Airspace) {
        let from = columns.position_xyz(slot);
        airspace.for_each_in_the_way(from, flight.direction, flight.speed, &mut |barrier| {
            self.note_barrier(columns.id[slot], barrier);
        });
    }

    pub fn note_barrier(&self, id: u32, barrier: Barrier) {
        self.by_barriers.borrow_mut().push(Pair::with_barrier(id, barrier));
    }
}
