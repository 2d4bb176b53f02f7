//! Finds room for the solid agents that steps have moved, enlarged or made.

use super::fates::Fates;
use crate::space::environment::Environment;
use crate::state::occupancy::{Occupancy, Residents};
use crate::step::collision::clearance::clearance;
use glam::Vec2;
use std::cell::RefCell;

#[derive(Default)]
pub struct SolidPlacer {
    /// A search for a place takes a test that changes nothing, but this fills itself as it is asked.
    occupancy: RefCell<Occupancy>,
    has_begun: bool,
    /// By slot: whether the agent is to be put down anew, and so is in nobody's way where it was.
    is_lifted: Vec<bool>,
}

impl SolidPlacer {
    pub fn begin_tick(&mut self) {
        self.has_begun = false;
        self.is_lifted.clear();
    }

    /// Notes one that is to be put down anew. All such come before the first [`SolidPlacer::put_down`].
    pub fn lift(&mut self, slot: usize, agent_count: usize) {
        self.is_lifted.resize(agent_count, false);
        self.is_lifted[slot] = true;
    }

    /// Takes the free spot that is nearest to `wanted` for a body, if there is any.
    pub fn put_down(
        &mut self,
        wanted: Vec2,
        radius: f32,
        residents: Residents,
        fates: &Fates,
        environment: &Environment,
    ) -> Option<Vec2> {
        if !std::mem::replace(&mut self.has_begun, true) {
            self.occupancy.get_mut().reset(residents);
        }
        let bounds = &environment.bounds;
        let is_in_the_way =
            |slot: usize| !fates.is_dead(slot) && self.is_lifted.get(slot) != Some(&true);
        let has_room = |place: Vec2| {
            let needed = |other_radius: f32| clearance(radius + other_radius, place, bounds);
            self.occupancy.borrow_mut().is_clear(place, residents, &needed, &is_in_the_way)
        };
        let place = environment
            .terrain(radius)
            .nearest_free_place(bounds.confine(wanted, radius), &has_room)?;
        self.occupy(place, radius);
        Some(place)
    }

    /// Notes a body that stands somewhere, with room or without.
    pub fn occupy(&mut self, place: Vec2, radius: f32) {
        self.occupancy.get_mut().place(place, radius);
    }
}
