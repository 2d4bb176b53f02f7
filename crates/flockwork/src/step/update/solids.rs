//! Finds room for the solid agents that steps have moved, enlarged or made.

use super::fates::Fates;
use crate::neighbors::grid::{Grid, SearchRadii};
use crate::space::bounds::Aabb;
use crate::space::disc_hash::{Disc, DiscHash};
use crate::space::environment::Environment;
use crate::state::occupancy::Residents;
use crate::step::collision::clearance::clearance;
use glam::Vec2;
use std::ops::ControlFlow::{Break, Continue};

#[derive(Default)]
pub struct SolidPlacer {
    /// All agents as the move has left them. It is built when a tick first puts one down.
    grid: Grid,
    has_begun: bool,
    /// By archetype: the radius of its body, if that is solid.
    radii: Vec<Option<f32>>,
    largest_radius: f32,
    /// The radius of the smallest body that a search of the whole world has found no room for. Such
    /// a search is slow, so a body that is as large tries only the very place that it wants.
    failed_radius: Option<f32>,
    /// By slot: whether the agent is to be put down anew, and so is in nobody's way where it was.
    is_lifted: Vec<bool>,
    /// Those that have been put down on this tick.
    placed: DiscHash,
    placed_count: u32,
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
            self.read_in(residents);
        }
        let has_room = |place: Vec2| self.has_room(place, radius, residents, fates);
        let terrain = environment.terrain(radius);
        let wanted = residents.bounds.confine(wanted, radius);
        let place = if self.failed_radius.is_some_and(|failed| radius >= failed) {
            (terrain.is_free(wanted) && has_room(wanted)).then_some(wanted)?
        } else if let Some(place) =
            terrain.nearest_of_shifted_rings(wanted, self.ring_shift(), &has_room)
        {
            place
        } else {
            self.failed_radius = Some(radius);
            return None;
        };
        self.occupy(place, radius);
        Some(place)
    }

    /// Notes a body that stands somewhere, with room or without.
    pub fn occupy(&mut self, center: Vec2, radius: f32) {
        self.placed.insert(Disc { center, radius, slot: None });
        self.placed_count += 1;
    }

    /// Each search tries other points than the earlier ones, which may have taken all of theirs.
    /// The shifts are the R2 sequence, which covers the unit square evenly.
    fn ring_shift(&self) -> Vec2 {
        let part = |stride: u32| (self.placed_count.wrapping_mul(stride) >> 16) as f32 / 65536.0;
        Vec2::new(part(0xc13f_a9a9), part(0x91e1_0da5))
    }

    fn read_in(&mut self, Residents { columns, archetypes, bounds }: Residents) {
        self.placed.clear();
        self.placed_count = 0;
        self.radii.clear();
        self.radii.extend(archetypes.iter().map(|archetype| archetype.settings.solid_radius()));
        self.largest_radius = self.radii.iter().flatten().copied().fold(0.0, f32::max);
        let everyone = 0..columns.len();
        let members = std::slice::from_ref(&everyone);
        self.grid.build(
            columns,
            members,
            SearchRadii::default().grid_radius(columns, members),
            bounds,
        );
    }

    fn has_room(
        &self,
        place: Vec2,
        radius: f32,
        Residents { columns, bounds, .. }: Residents,
        fates: &Fates,
    ) -> bool {
        let needed = |other_radius: f32| clearance(radius + other_radius, place, bounds);
        let is_apart = |center: Vec2, other_radius: f32| {
            bounds.offset(place, center).length() >= needed(other_radius)
        };
        let is_in_the_way = |entry: usize| {
            let slot = self.grid.slots[entry] as usize;
            self.radii[columns.archetype_of(slot)].is_some_and(|other_radius| {
                !is_apart(self.grid.entries[entry].position, other_radius)
                    && !fates.is_dead(slot)
                    && self.is_lifted.get(slot) != Some(&true)
            })
        };
        let search = self.grid.try_for_each_run(
            Aabb::point(place),
            needed(self.largest_radius),
            |mut run| {
                if run.any(is_in_the_way) { Break(()) } else { Continue(()) }
            },
        );
        search.is_continue()
            && self
                .placed
                .all_near(place, bounds, &needed, &|disc| is_apart(disc.center, disc.radius))
    }
}
