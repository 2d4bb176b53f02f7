//! Tells where there is room for a solid agent, while agents are being placed one after another.

use super::clearance::clearance;
use crate::agents::columns::Columns;
use crate::agents::storage::Agents;
use crate::base::random::scramble;
use crate::neighbors::grid::Grid;
use crate::space::bounds::{Bounds, Edge};
use crate::state::archetype_table::ArchetypeTable;
use glam::Vec2;

/// A cell of the spatial hash is this many radii wide: more than any two placed discs need between
/// their centres. So a disc need only be tested against the nine cells round it.
const CELL_WIDTH_IN_RADII: f32 = 2.2;
/// The end of a bucket's chain.
const NO_DISC: u32 = u32::MAX;

struct PlacedDisc {
    center: Vec2,
    radius: f32,
    /// The next disc in the same bucket.
    next: u32,
}

/// The solid agents that are there, in a grid, and the discs placed since, in a spatial hash.
pub struct Occupancy<'a> {
    columns: &'a Columns,
    archetypes: &'a ArchetypeTable,
    bounds: &'a Bounds,
    existing: Grid,
    /// The largest radius of an existing agent or a placed disc.
    largest_radius: f32,
    placed: Vec<PlacedDisc>,
    /// The first disc of each chain.
    buckets: Vec<u32>,
    cell_width: f32,
}

impl<'a> Occupancy<'a> {
    /// Makes ready for `expected` more discs of at most `radius`.
    pub fn new(
        agents: &'a Agents,
        archetypes: &'a ArchetypeTable,
        bounds: &'a Bounds,
        radius: f32,
        expected: usize,
    ) -> Self {
        let mut largest_radius = radius;
        let mut solid_archetypes = Vec::new();
        for (index, archetype) in (0..).zip(&archetypes.compiled) {
            if archetype.is_solid() {
                largest_radius = largest_radius.max(archetype.radius);
                solid_archetypes.push(index);
            }
        }
        let mut solids = Vec::new();
        agents.collect_slots(&solid_archetypes, &mut solids);
        let mut existing = Grid::default();
        existing.build(&agents.columns, &solids, radius + largest_radius, bounds);
        Self {
            columns: &agents.columns,
            archetypes,
            bounds,
            existing,
            largest_radius,
            placed: Vec::new(),
            buckets: vec![NO_DISC; (2 * expected).next_power_of_two()],
            cell_width: CELL_WIDTH_IN_RADII * radius,
        }
    }

    pub fn place(&mut self, center: Vec2, radius: f32) {
        let bucket = self.bucket(center, 0, 0);
        let next = std::mem::replace(&mut self.buckets[bucket], self.placed.len() as u32);
        self.placed.push(PlacedDisc { center, radius, next });
    }

    /// Whether a new agent fits there, with the clearance that collisions keep.
    pub fn has_room_for_new(&self, center: Vec2, radius: f32) -> bool {
        let needed = |other_radius: f32| clearance(radius + other_radius, center, self.bounds);
        self.is_clear(center, &needed, &|_| true)
    }

    /// Whether a disc overlaps nothing there. Of the existing agents, only those whose slots
    /// `counts` accepts are in the way.
    pub fn overlaps_nothing(
        &self,
        center: Vec2,
        radius: f32,
        counts: &dyn Fn(usize) -> bool,
    ) -> bool {
        self.is_clear(center, &|other_radius| radius + other_radius, counts)
    }

    /// `needed` gives the distance to keep from a disc of some radius.
    fn is_clear(
        &self,
        center: Vec2,
        needed: &dyn Fn(f32) -> f32,
        counts: &dyn Fn(usize) -> bool,
    ) -> bool {
        let mut is_clear = true;
        self.existing.for_each_within(
            center,
            needed(self.largest_radius),
            self.bounds,
            |slot, offset| {
                let radius = self.archetypes.compiled_of(self.columns, slot).radius;
                is_clear &= offset.length() >= needed(radius) || !counts(slot);
            },
        );
        let is_clear_of = |disc: &PlacedDisc| {
            self.bounds.offset(center, disc.center).length() >= needed(disc.radius)
        };
        is_clear
            && self.images(center, 0).all(|x| {
                self.images(center, 1).all(|y| self.all_placed_near(Vec2::new(x, y), &is_clear_of))
            })
    }

    /// A point's coordinate on one axis and, near a wrapped edge, that of its image beyond the other.
    fn images(&self, point: Vec2, axis: usize) -> impl Iterator<Item = f32> {
        let Bounds { edge, min, max, size } = *self.bounds;
        let coordinate = point[axis];
        let is_near = |side: f32| edge == Edge::Wrap && (coordinate - side).abs() < self.cell_width;
        let beyond_max = is_near(min[axis]).then_some(coordinate + size[axis]);
        let beyond_min = is_near(max[axis]).then_some(coordinate - size[axis]);
        [Some(coordinate), beyond_max, beyond_min].into_iter().flatten()
    }

    /// Whether every placed disc in the nine cells round a point passes a test.
    fn all_placed_near(&self, point: Vec2, test: &dyn Fn(&PlacedDisc) -> bool) -> bool {
        for up in [-1, 0, 1] {
            for right in [-1, 0, 1] {
                let mut next = self.buckets[self.bucket(point, right, up)];
                while let Some(disc) = self.placed.get(next as usize) {
                    if !test(disc) {
                        return false;
                    }
                    next = disc.next;
                }
            }
        }
        true
    }

    /// The bucket of the cell that is so many to the right of a point's own, and so many up.
    fn bucket(&self, point: Vec2, right: i64, up: i64) -> usize {
        let cell = |coordinate: f32, shift: i64| {
            let own = (f64::from(coordinate) / f64::from(self.cell_width)).floor() as i64;
            own.wrapping_add(shift) as u64
        };
        let hash = scramble(scramble(cell(point.x, right)) ^ cell(point.y, up));
        (hash % self.buckets.len() as u64) as usize
    }
}
