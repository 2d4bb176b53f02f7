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
    /// The radius of the smallest body that a search of the whole world has found no room for. Such
    /// a search is slow, so a body that is as large tries only the very place that it wants.
    failed_radius: Option<f32>,
    /// By slot: whether the agent is to be put down anew, and so is in nobody's way where it was.
    is_lifted: Vec<bool>,
}

impl SolidPlacer {
    /// Forgets all who have been lifted or put down.
    pub fn start_afresh(&mut self) {
        self.failed_radius = None;
        self.has_begun = false;
        self.is_lifted.clear();
    }

    /// Notes one that is to be put down anew.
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
        let terrain = environment.terrain(radius);
        let wanted = bounds.confine(wanted, radius);
        let place = if self.failed_radius.is_some_and(|failed| radius >= failed) {
            (terrain.is_free(wanted) && has_room(wanted)).then_some(wanted)?
        } else if let Some(place) = terrain.nearest_free_place(wanted, &has_room) {
            place
        } else {
            self.failed_radius = Some(radius);
            return None;
        };
        self.occupy(place, radius);
        Some(place)
    }

    /// Notes a body that stands somewhere, with room or without.
    pub fn occupy(&mut self, place: Vec2, radius: f32) {
        self.occupancy.get_mut().place(place, radius);
    }
}
