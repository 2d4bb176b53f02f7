//! Tells where there is room for a solid agent, while agents are being placed one after another.
//!
//! Most edits concern one small part of a large world. So the agents that are there already are
//! read in only round the places that are asked about.

use super::archetypes::Archetypes;
use crate::agents::columns::Columns;
use crate::space::bounds::Bounds;
use crate::space::disc_hash::{Disc, DiscHash};
use glam::Vec2;

/// The first area that is read in has this many times the radius that its question needs. Each
/// later one is so many times as wide as the last.
const FIRST_AREA_GROWTH: f32 = 8.0;
const AREA_GROWTH: f32 = 3.0;
/// Each area costs a pass over all agents. After this many, everyone is read in.
const MOST_AREAS: usize = 5;
/// For rounding, only this share of an area's radius is trusted.
const TRUSTED_RADIUS: f32 = 0.9;

/// The agents that are there already.
#[derive(Clone, Copy)]
pub struct Residents<'a> {
    pub columns: &'a Columns,
    pub archetypes: &'a Archetypes,
    pub bounds: &'a Bounds,
}

/// A circle whose solid agents have been read in.
#[derive(Clone, Copy)]
struct Area {
    center: Vec2,
    radius: f32,
}

#[derive(Clone)]
pub struct Occupancy {
    discs: DiscHash,
    areas: Vec<Area>,
    /// The residents are in the slots below this. Later agents have been put in by [`Self::place`].
    resident_count: usize,
    /// By archetype: the radius of a solid resident.
    radii: Vec<Option<f32>>,
    largest_radius: Option<f32>,
}

impl Occupancy {
    pub fn new(residents: Residents) -> Self {
        let archetypes = residents.archetypes.iter();
        let radii: Vec<_> = archetypes.map(|archetype| archetype.settings.solid_radius()).collect();
        Self {
            discs: DiscHash::default(),
            areas: Vec::new(),
            resident_count: residents.columns.len(),
            largest_radius: radii.iter().flatten().copied().reduce(f32::max),
            radii,
        }
    }

    pub fn place(&mut self, center: Vec2, radius: f32) {
        self.discs.insert(Disc { center, radius, slot: None });
    }

    /// Whether a point keeps its distance from every disc. `needed` gives that distance for a disc
    /// of some radius. Of the residents, only those whose slots `counts` accepts are in the way.
    pub fn is_clear(
        &mut self,
        center: Vec2,
        residents: Residents,
        needed: &dyn Fn(f32) -> f32,
        counts: &dyn Fn(usize) -> bool,
    ) -> bool {
        if let Some(largest_radius) = self.largest_radius {
            self.cover(center, needed(largest_radius), residents);
        }
        let bounds = residents.bounds;
        self.discs.all_near(center, bounds, needed, &mut |disc| {
            bounds.offset(center, disc.center).length() >= needed(disc.radius)
                || disc.slot.is_some_and(|slot| !counts(slot as usize))
        })
    }

    /// Makes sure that every resident within `reach` of a point has been read in.
    fn cover(&mut self, center: Vec2, reach: f32, Residents { columns, bounds, .. }: Residents) {
        let distance_to = |area: &Area| bounds.offset(area.center, center).length();
        if self.areas.iter().any(|area| distance_to(area) + reach < TRUSTED_RADIUS * area.radius) {
            return;
        }
        let radius = match self.areas.last() {
            _ if self.areas.len() == MOST_AREAS => f32::INFINITY,
            Some(last) => (AREA_GROWTH * last.radius).max(FIRST_AREA_GROWTH * reach),
            None => FIRST_AREA_GROWTH * reach,
        };
        let holds = |area: &Area, position: Vec2| {
            bounds.offset(area.center, position).length_squared() < area.radius * area.radius
        };
        let area = Area { center, radius };
        for slot in 0..self.resident_count {
            let position = columns.position(slot);
            if holds(&area, position)
                && !self.areas.iter().any(|earlier| holds(earlier, position))
                && let Some(radius) = self.radii[columns.archetype_of(slot)]
            {
                self.discs.insert(Disc { center: position, radius, slot: Some(slot as u32) });
            }
        }
        self.areas.push(area);
    }
}
