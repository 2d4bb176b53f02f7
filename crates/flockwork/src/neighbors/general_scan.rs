//! The scan for any search within a radius: with a field of view, across wrapped edges and folds,
//! in a crowd of any size, and with agents on one point.

use super::batch::Batch;
use super::fixed_point::{
    FixedPointSums, MOST_TERMS, NeighborSums, UNIT_STEP, VectorSum, WideSums, rounder,
};
use super::grid::{Candidate, Grid, SIEVE_OVERRUN, WRAP_ROUNDING};
use super::index::NeighborContext;
use super::parting::parting_direction;
use super::perception::{NeighborFilter, Perception, Terms, ZoneRadii};
use crate::base::dimensions::Dimensions;
use crate::base::simd::{Vectors, splat, splat_uint};
use crate::space::bounds::{Aabb, Bounds, Edge};
use glam::{Vec2, Vec3};
use std::ops::Range;
use wide::{f32x4, u32x4};

/// A batch counts as near a wrapped edge from this many radii away. It is over 1 because a
/// distance that rounds to just under the radius may really be just over it. Any excess only makes
/// a few more batches wrap their offsets, which changes none that did not need it.
const EDGE_MARGIN: f32 = 1.001;

/// One batch's search for its neighbours.
#[derive(Clone, Copy)]
pub struct NeighborQuery<'a, D: Dimensions> {
    pub context: &'a NeighborContext<'a>,
    pub perception: &'a Perception,
    pub batch: &'a Batch<D>,
}

/// One candidate as each lane sees it.
pub struct Sighting<D: Dimensions> {
    pub offset: Vectors<D>,
    pub distance_squared: f32x4,
    /// The lanes that it is within the radius of.
    pub in_range: f32x4,
    /// Those of them that also have it in their field of view: the lanes whose neighbour it is.
    pub in_view: f32x4,
}

/// What it takes to see a candidate. It is a copy, so that it stays in registers through a scan.
#[derive(Clone, Copy)]
pub struct Observer<D: Dimensions> {
    position: Vectors<D>,
    direction: Vectors<D>,
    radius_squared: f32x4,
    /// The size of the world, if the search reaches over a wrapped edge.
    wrap_size: Option<Vec3>,
    view_threshold: Option<f32>,
}

impl<D: Dimensions> Observer<D> {
    /// One that has every candidate in range, however far away.
    #[inline(always)]
    pub fn at_any_distance(query: &NeighborQuery<D>) -> Self {
        let bounds = query.context.bounds;
        Self {
            position: query.batch.position,
            direction: query.batch.direction,
            radius_squared: splat(f32::INFINITY),
            wrap_size: (bounds.edge == Edge::Wrap).then_some(bounds.size_xyz()),
            view_threshold: query.perception.view_threshold,
        }
    }

    #[inline(always)]
    pub fn see(&self, candidate: Vec3) -> Sighting<D> {
        let mut offset = Vectors::<D>::splat_xyz(candidate) - self.position;
        if let Some(size) = self.wrap_size {
            offset = Vectors::new(
                short_way(offset.x, size.x),
                short_way(offset.y, size.y),
                short_way(offset.z(), size.z),
            );
        }
        let distance_squared = offset.length_squared();
        let in_range = distance_squared.simd_lt(self.radius_squared);
        let mut in_view = in_range;
        if let Some(threshold) = self.view_threshold {
            let ahead = self.direction.dot(offset);
            in_view &= (ahead * ahead.abs()).simd_ge(distance_squared * splat(threshold));
        }
        Sighting { offset, distance_squared, in_range, in_view }
    }
}

/// One axis of `Bounds::offset`, in four lanes.
#[inline(always)]
fn short_way(direct: f32x4, size: f32) -> f32x4 {
    let goes_round = direct.abs().simd_gt(splat(size * 0.5));
    // The size is positive, so this gives it the sign of `direct`.
    let signed_size = splat(size) | (direct & splat(-0.0));
    goes_round.select(direct - signed_size, direct)
}

/// Whether a search within `radius` of an area may reach over an edge.
#[inline(always)]
fn is_near_edge(area: Aabb, radius: f32, bounds: &Bounds) -> bool {
    let reach = radius * EDGE_MARGIN + WRAP_ROUNDING * bounds.largest_coordinate();
    ((area.min - reach).cmple(bounds.min) | (area.max + reach).cmpge(bounds.max)).any()
}

/// The push away from a neighbour who is not on the same point. It has length 1 at no distance,
/// and weakens by `fade` for each unit.
#[inline(always)]
pub fn push_from<D: Dimensions>(
    offset: Vectors<D>,
    distance_squared: f32x4,
    fade: f32,
) -> Vectors<D> {
    offset * (splat(fade) - f32x4::ONE / distance_squared.sqrt())
}

impl<D: Dimensions> NeighborQuery<'_, D> {
    /// The step that the sum `toward` is in.
    #[inline(always)]
    pub fn toward_step(&self, terms: Terms) -> f32 {
        match terms {
            Terms::Flocking { .. } => self.perception.offset_step,
            Terms::Zones(_) => UNIT_STEP,
        }
    }

    #[inline(always)]
    pub(super) fn observer(&self) -> Observer<D> {
        let bounds = self.context.bounds;
        let radius = self.perception.radius;
        let reaches_edge = || {
            let area = self.batch.area.unpack();
            let is_near_side = is_near_edge(area.footprint(), radius, bounds);
            let heights = Aabb { min: Vec2::splat(area.min.z), max: Vec2::splat(area.max.z) };
            is_near_side || (D::HAS_Z && is_near_edge(heights, radius, &bounds.vertical()))
        };
        Observer {
            position: self.batch.position,
            direction: self.batch.direction,
            radius_squared: splat(radius * radius),
            wrap_size: (bounds.edge == Edge::Wrap && reaches_edge()).then_some(bounds.size_xyz()),
            view_threshold: self.perception.view_threshold,
        }
    }

    /// The lanes whose agent is not the one in `slot`.
    #[inline(always)]
    pub fn is_other(&self, slot: u32) -> f32x4 {
        f32x4::from_bits(u32x4::from_array(self.batch.slots).simd_ne(splat_uint(slot)))
    }

    /// Adds the push away from the candidate in `slot`, in the lanes of `mask`.
    #[inline(always)]
    pub fn add_push(
        &self,
        sum: &mut VectorSum<D>,
        seen: &Sighting<D>,
        slot: u32,
        mask: f32x4,
        fade: f32,
    ) {
        let is_apart = seen.distance_squared.simd_gt(f32x4::ZERO);
        sum.add_unit(push_from(seen.offset, seen.distance_squared, fade), mask & is_apart);
        let coincides = mask & !is_apart & self.is_other(slot);
        if coincides.any() {
            sum.add_unit(self.parting_from(slot), coincides);
        }
    }

    #[cold]
    fn parting_from(&self, slot: u32) -> Vectors<D> {
        let ids = &self.context.columns.id;
        let id = |lane: usize| ids[self.batch.slots[lane] as usize];
        parting_direction(u32x4::from_array([id(0), id(1), id(2), id(3)]), ids[slot as usize])
    }

    /// Adds the candidate in `slot` to the sum of whichever of Couzin's zones it is in.
    #[inline(always)]
    pub fn add_to_zone(
        &self,
        sums: &mut FixedPointSums<D>,
        seen: &Sighting<D>,
        entry: Candidate,
        slot: u32,
        radii: ZoneRadii,
    ) {
        let is_other = self.is_other(slot);
        let is_neighbor = seen.in_view & is_other;
        let in_repulsion = seen.distance_squared.simd_lt(splat(radii.repulsion * radii.repulsion));
        let in_orientation =
            seen.distance_squared.simd_lt(splat(radii.orientation * radii.orientation));
        // Repulsion acts from the blind spot too.
        let repels = seen.in_range & is_other & in_repulsion;
        let orients = is_neighbor & !repels & in_orientation;
        let attracts = is_neighbor & !repels & !orients;

        sums.count_one(repels);
        self.add_push(&mut sums.away, seen, slot, repels, 0.0);
        sums.heading.add_steps(entry.heading, orients);
        let toward = seen.offset * (f32x4::ONE / seen.distance_squared.sqrt());
        sums.toward.add_unit(toward, attracts);
    }

    /// Sums over runs of at most [`MOST_TERMS`] entries in all.
    #[inline(never)]
    fn scan(
        &self,
        grid: &Grid,
        runs: &[Range<usize>],
        terms: Terms,
        lists: &mut ScanLists,
    ) -> FixedPointSums<D> {
        if D::HAS_Z {
            return self.scan_sifted(grid, runs, terms, lists);
        }
        let close = &mut lists.close;
        match terms {
            Terms::Flocking { with_pushes } => self.scan_flocking(grid, runs, with_pushes, close),
            Terms::Zones(radii) => self.scan_zones(grid, runs, radii),
        }
    }

    /// Each agent counts as its own neighbour here, if it is in the grid.
    #[inline(always)]
    fn scan_flocking(
        &self,
        grid: &Grid,
        runs: &[Range<usize>],
        with_pushes: bool,
        close: &mut [u32; MOST_TERMS],
    ) -> FixedPointSums<D> {
        let observer = self.observer();
        let rounder = rounder(self.perception.offset_step);
        let push_radius_squared = self.perception.push_radius_squared(with_pushes);
        let mut sums = FixedPointSums::zero();
        let mut close_count = 0;
        for run in runs {
            for (index, entry) in (run.start as u32..).zip(grid.candidates::<D>().part(run.clone()))
            {
                let seen = observer.see(entry.position);
                sums.add_neighbor(seen.offset, entry.heading, seen.in_view, rounder);
                // Pushes need a square root, so they wait for a second loop. Every candidate is
                // written to its list but only a close one is kept, which takes no branch.
                close[close_count % MOST_TERMS] = index;
                close_count +=
                    usize::from(seen.distance_squared.simd_lt(push_radius_squared).any());
            }
        }
        sums.remove_rounders(rounder);

        self.add_pushes(&mut sums.away, grid, &observer, &close[..close_count]);
        sums
    }

    /// Adds the pushes from some entries.
    #[inline(always)]
    pub(super) fn add_pushes(
        &self,
        away: &mut VectorSum<D>,
        grid: &Grid,
        observer: &Observer<D>,
        close: &[u32],
    ) {
        let push_radius_squared = self.perception.push_radius_squared(true);
        let fade = self.perception.push_fade();
        for &index in close {
            let seen = observer.see(grid.candidates::<D>().get(index as usize).position);
            let pushes = seen.in_view & seen.distance_squared.simd_lt(push_radius_squared);
            self.add_push(away, &seen, grid.slots[index as usize], pushes, fade);
        }
    }

    #[inline(always)]
    fn scan_zones(
        &self,
        grid: &Grid,
        runs: &[Range<usize>],
        radii: ZoneRadii,
    ) -> FixedPointSums<D> {
        let observer = self.observer();
        let mut sums = FixedPointSums::zero();
        for run in runs {
            for index in run.clone() {
                let entry = grid.candidates::<D>().get(index);
                let seen = observer.see(entry.position);
                self.add_to_zone(&mut sums, &seen, entry, grid.slots[index], radii);
            }
        }
        sums
    }
}

/// Working memory for the general scan.
pub struct GeneralScan {
    /// The candidates of the batch.
    runs: Vec<Range<usize>>,
    lists: ScanLists,
}

/// Indexes into a grid's entries.
pub(super) struct ScanLists {
    /// The candidates that are close enough to push some lane.
    pub close: Box<[u32; MOST_TERMS]>,
    /// In space, the candidates that have passed the sieve.
    pub sifted: Vec<i32>,
}

impl GeneralScan {
    pub fn new<D: Dimensions>() -> Self {
        let sifted = vec![0; if D::HAS_Z { MOST_TERMS + SIEVE_OVERRUN } else { 0 }];
        Self { runs: Vec::new(), lists: ScanLists { close: Box::new([0; MOST_TERMS]), sifted } }
    }

    /// Adds up the neighbours that `filter` lets through.
    #[inline(always)]
    pub fn sum<D: Dimensions>(
        &mut self,
        query: &NeighborQuery<D>,
        filter: NeighborFilter,
        terms: Terms,
    ) -> NeighborSums<D> {
        let mut crowd = None;
        let mut sums = self.sum_set(query, filter.set, terms, &mut crowd, 1);
        if let Some(own_flock) = filter.except {
            sums -= self.sum_set(query, own_flock, terms, &mut crowd, -1);
        }
        if filter.includes_self && matches!(terms, Terms::Flocking { .. }) {
            sums.remove_self(query.batch.direction);
        }
        match &mut crowd {
            None => sums.to_floats(query.toward_step(terms)),
            Some(crowd) => {
                crowd.add(&sums, 1);
                crowd.to_floats(query.toward_step(terms))
            }
        }
    }

    /// The sums over one set. If it has more candidates than 32 bits can take, they go into `crowd`
    /// instead, with the given sign, and the result is zero.
    #[inline(always)]
    fn sum_set<D: Dimensions>(
        &mut self,
        query: &NeighborQuery<D>,
        set: usize,
        terms: Terms,
        crowd: &mut Option<WideSums>,
        sign: i64,
    ) -> FixedPointSums<D> {
        let grid = query.context.grid(set);
        let mut candidates = 0;
        self.runs.clear();
        grid.for_each_run::<D>(query.batch.area.unpack(), query.perception.radius, |run| {
            candidates += run.len();
            self.runs.push(run);
        });
        if candidates <= MOST_TERMS {
            return query.scan(grid, &self.runs, terms, &mut self.lists);
        }
        self.sum_crowd(query, grid, terms, crowd.get_or_insert_default(), sign);
        FixedPointSums::zero()
    }

    #[cold]
    fn sum_crowd<D: Dimensions>(
        &mut self,
        query: &NeighborQuery<D>,
        grid: &Grid,
        terms: Terms,
        crowd: &mut WideSums,
        sign: i64,
    ) {
        for run in &self.runs {
            for start in run.clone().step_by(MOST_TERMS) {
                let part = start..run.end.min(start + MOST_TERMS);
                let sums = query.scan(grid, std::slice::from_ref(&part), terms, &mut self.lists);
                crowd.add(&sums, sign);
            }
        }
    }
}
