//! Finds room for the solid agents that steps have moved, enlarged or made.
//!
//! Those who stand where the move left them are found through the collision system's broad phase,
//! so a birth costs the same however large the world is. The others are in a hash of their own.

use super::fates::Fates;
use crate::agents::columns::Columns;
use crate::space::disc_hash::{Disc, DiscHash};
use crate::space::environment::Environment;
use crate::space::terrain::Rings;
use crate::state::archetypes::Archetypes;
use crate::step::collision::CollisionSystem;
use crate::step::collision::clearance::clearance;
use glam::Vec2;
use std::cell::Cell;

/// A search is *near* up to this many of the body's radii. That takes in the spots beside a parent.
const NEAR_RADII: f32 = 3.0;
/// The searches of one tick may try this many points that are further off, and then only near ones.
/// Without that, a crowd in which everyone breeds would take seconds a tick to search its way out.
const MOST_FAR_TRIES: u32 = 500_000;
/// A search from the same spot as the last starts at this share of the distance that the last went.
const RESUMED_SHARE: f32 = 0.75;

/// Who and what may be in the way.
#[derive(Clone, Copy)]
pub struct Crowd<'a> {
    pub columns: &'a Columns,
    pub environment: &'a Environment,
    pub collision: &'a CollisionSystem,
    pub fates: &'a Fates,
}

/// A search that found room.
#[derive(Clone, Copy)]
struct Search {
    wanted: Vec2,
    radius: f32,
    distance: f32,
}

#[derive(Default)]
pub struct SolidPlacer {
    /// By archetype: the radius of its body, if that is solid.
    radii: Vec<Option<f32>>,
    largest_radius: f32,
    /// The radius of the smallest body that a search of the whole world has found no room for. Such
    /// a search is slow, so a body that is as large tries only the very place that it wants.
    failed_radius: Option<f32>,
    /// The next search resumes this one, if it is from the same spot.
    last_search: Option<Search>,
    /// How many points beyond [`NEAR_RADII`] this tick's searches have tried.
    far_tries: Cell<u32>,
    /// The body that was in the way of the last point tried. It is often in the way of the next.
    last_blocker: Cell<Option<Disc>>,
    /// By slot: whether the agent is to be put down anew, and so is in nobody's way where it was.
    is_lifted: Vec<bool>,
    /// Those that have been put down on this tick, and with their slots those that wait for it.
    placed: DiscHash,
    placed_count: u32,
}

impl SolidPlacer {
    /// Forgets all who have been lifted or put down.
    pub fn start_afresh(&mut self, archetypes: &Archetypes) {
        self.radii.clear();
        self.radii.extend(archetypes.iter().map(|archetype| archetype.settings.solid_radius()));
        self.largest_radius = self.radii.iter().flatten().copied().fold(0.0, f32::max);
        self.failed_radius = None;
        self.last_search = None;
        self.far_tries.set(0);
        self.is_lifted.clear();
        if self.placed.len() > 0 {
            self.placed.clear();
        }
        self.placed_count = 0;
    }

    /// Notes one that is in the way where it is, until it is lifted. The broad phase may not know
    /// it, or know it as smaller.
    pub fn leave_standing(&mut self, slot: usize, columns: &Columns) {
        if let Some(radius) = self.radii[columns.archetype_of(slot)] {
            let center = columns.position(slot);
            self.placed.insert(Disc { center, radius, slot: Some(slot as u32) });
        }
    }

    /// Notes one that is to be put down anew.
    pub fn lift(&mut self, slot: usize, agent_count: usize) {
        self.is_lifted.resize(agent_count, false);
        self.is_lifted[slot] = true;
    }

    /// Takes a free spot near `wanted` for a body, if any is found. Repeated searches from one spot skip
    /// the rings that are already filled.
    pub fn put_down(&mut self, wanted: Vec2, radius: f32, crowd: &Crowd) -> Option<Vec2> {
        self.last_blocker.set(None);
        let wanted = crowd.environment.bounds.confine(wanted, radius);
        let place = if self.failed_radius.is_some_and(|failed| radius >= failed) {
            let is_free = crowd.environment.terrain(radius).is_free(wanted);
            (is_free && self.has_room(wanted, radius, crowd)).then_some(wanted)?
        } else {
            self.search(wanted, radius, crowd)?
        };
        self.occupy(place, radius);
        Some(place)
    }

    /// Notes a body that stands somewhere, with room or without.
    pub fn occupy(&mut self, center: Vec2, radius: f32) {
        self.placed.insert(Disc { center, radius, slot: None });
        self.placed_count += 1;
    }

    fn search(&mut self, wanted: Vec2, radius: f32, crowd: &Crowd) -> Option<Vec2> {
        let near = NEAR_RADII * radius;
        let may_go_far = self.far_tries.get() < MOST_FAR_TRIES;
        let resumed =
            self.last_search.filter(|last| last.wanted == wanted && last.radius == radius);
        let innermost = resumed.map_or(0.0, |last| RESUMED_SHARE * last.distance);
        let outermost = if may_go_far { f32::MAX } else { near };
        let has_room = |place: Vec2| {
            self.far_tries.update(|tries| tries + u32::from(place.distance(wanted) > near));
            self.has_room(place, radius, crowd)
        };
        let terrain = crowd.environment.terrain(radius);
        let search_between = |radii| {
            terrain.search_rings(wanted, &Rings { shift: self.ring_shift(), radii }, &has_room)
        };
        let place = search_between(innermost..outermost)
            .or_else(|| search_between(0.0..innermost.min(outermost)));
        self.last_search =
            place.map(|place| Search { wanted, radius, distance: place.distance(wanted) });
        if place.is_none() && may_go_far {
            self.failed_radius = Some(radius);
        }
        place
    }

    /// Each search tries other points than the earlier ones, which may have taken all of theirs.
    /// The shifts are the R2 sequence, which covers the unit square evenly.
    fn ring_shift(&self) -> Vec2 {
        let part = |stride: u32| (self.placed_count.wrapping_mul(stride) >> 16) as f32 / 65536.0;
        Vec2::new(part(0xc13f_a9a9), part(0x91e1_0da5))
    }

    fn has_room(&self, place: Vec2, radius: f32, crowd: &Crowd) -> bool {
        let Crowd { columns, environment, collision, fates } = *crowd;
        let bounds = &environment.bounds;
        let needed = |other_radius: f32| clearance(radius + other_radius, place, bounds);
        let is_gone = |slot: usize| fates.is_dead(slot) || self.is_lifted.get(slot) == Some(&true);
        let blocks = |disc: Disc| {
            let is_in_the_way = bounds.offset(place, disc.center).length() < needed(disc.radius)
                && !disc.slot.is_some_and(|slot| is_gone(slot as usize));
            if is_in_the_way {
                self.last_blocker.set(Some(disc));
            }
            is_in_the_way
        };
        let agent_blocks = |slot: usize| {
            self.radii[columns.archetype_of(slot)].is_some_and(|radius| {
                blocks(Disc { center: columns.position(slot), radius, slot: Some(slot as u32) })
            })
        };
        let range_to_rim = needed(self.largest_radius) - self.largest_radius;
        !self.last_blocker.get().is_some_and(blocks)
            && !collision.any_solid_near(place, range_to_rim, bounds, &agent_blocks)
            && !self.placed.any_near(place, bounds, &needed, &|&disc| blocks(disc))
    }
}
