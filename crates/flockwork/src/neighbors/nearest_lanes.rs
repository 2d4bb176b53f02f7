//! Finds the so many nearest for all four lanes of a batch at once, where they lie close by.
//!
//! It takes the candidates within a guessed radius, and finds each lane's *cutoff*: the squared
//! distance of the last neighbour that the lane wants. The neighbours are then simply those within
//! the cutoff. A lane is left unsettled if its cutoff is beyond the radius, since a nearer agent
//! may have been missed, or if the next candidate is just as near, since ties go by id.

use super::fixed_point::{FixedPointSums, MOST_ROUNDED_STEPS, rounder};
use super::general_scan::{NeighborQuery, Observer, Sighting};
use super::perception::Terms;
use super::set_search::{COST_OF_RUN, RADIUS_MARGIN, SetSearch};
use super::shortlist::NearestQuery;
use crate::base::math::fast_min;
use crate::base::simd::splat;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;
use wide::f32x4;

/// With more candidates than this, four searches of a k-d tree are quicker.
const MOST_CANDIDATES: usize = 512;
/// The work for each candidate grows with the number of neighbours, so this is the most it takes.
const MOST_NEIGHBORS: usize = 32;
/// A batch tries at most this many radii, each up to twice the last.
const MOST_ATTEMPTS: usize = 3;

/// How far the neighbours of each lane reach.
#[derive(Clone, Copy)]
pub struct Cutoffs {
    /// The squared distance of the furthest neighbour, in the lanes that are settled.
    pub distance_squared: f32x4,
    /// A mask of the lanes whose neighbours are exactly the candidates within that.
    pub is_settled: f32x4,
}

/// Working memory. The arrays have an item for each candidate of one batch.
pub struct NearestLanes {
    runs: Vec<Range<usize>>,
    candidate_count: usize,
    /// The index in the grid.
    entries: [u32; MOST_CANDIDATES],
    /// The squared distance from each lane. It is infinite if that lane does not accept it.
    distances: [f32x4; MOST_CANDIDATES],
    /// A copy of `distances`, from which the smallest are taken out.
    unranked: [f32x4; MOST_CANDIDATES],
    /// The lanes whose neighbour it is, once all but the neighbours have been dropped.
    masks: [f32x4; MOST_CANDIDATES],
}

impl Default for NearestLanes {
    fn default() -> Self {
        Self {
            runs: Vec::with_capacity(MOST_CANDIDATES / COST_OF_RUN),
            candidate_count: 0,
            entries: [0; MOST_CANDIDATES],
            distances: [f32x4::ZERO; MOST_CANDIDATES],
            unranked: [f32x4::ZERO; MOST_CANDIDATES],
            masks: [f32x4::ZERO; MOST_CANDIDATES],
        }
    }
}

impl NearestLanes {
    /// Settles as many lanes as it cheaply can, starting with a guess at how far they must look.
    /// `wanted` is the query of any one lane.
    #[inline(always)]
    pub fn find_cutoffs(
        &mut self,
        query: &NeighborQuery,
        search: &SetSearch,
        wanted: &NearestQuery,
        mut radius: f32,
    ) -> Cutoffs {
        let mut cutoffs = Cutoffs { distance_squared: f32x4::ZERO, is_settled: f32x4::ZERO };
        if wanted.count > MOST_NEIGHBORS {
            return cutoffs;
        }
        let longest_offset = MOST_ROUNDED_STEPS * query.perception.offset_step;
        for _ in 0..MOST_ATTEMPTS {
            if radius * RADIUS_MARGIN >= longest_offset || !self.find_runs(query, search, radius) {
                break;
            }
            self.measure(query, search, wanted.except);
            let [last, next] = self.rank(wanted.count);
            let is_covered = last.simd_lt(splat(radius * radius));
            cutoffs =
                Cutoffs { distance_squared: last, is_settled: is_covered & last.simd_lt(next) };
            if is_covered.all() {
                break;
            }
            radius = fast_min(2.0 * radius, RADIUS_MARGIN * last.fast_reduce_max().sqrt());
        }
        cutoffs
    }

    /// Lists the runs of candidates within `radius` of the batch. False if they are too many.
    #[inline(always)]
    fn find_runs(&mut self, query: &NeighborQuery, search: &SetSearch, radius: f32) -> bool {
        self.runs.clear();
        let mut cost = 0;
        let listing = search.grid.try_for_each_run(query.batch.area.unpack(), radius, |run| {
            cost += COST_OF_RUN + run.len();
            if cost > MOST_CANDIDATES {
                return Break(());
            }
            self.runs.push(run);
            Continue(())
        });
        listing.is_continue()
    }

    /// Fills the arrays from the runs. Indexes are taken modulo the arrays' length, which they are
    /// known to be under, so that the compiler drops its checks of bounds.
    #[inline(never)]
    fn measure(&mut self, query: &NeighborQuery, search: &SetSearch, except: Option<u32>) {
        let observer = Observer::at_any_distance(query);
        let mut count = 0;
        for run in &self.runs {
            let entries = &search.grid.entries[run.clone()];
            let slots = &search.grid.slots[run.clone()];
            for index in 0..entries.len() {
                let seen = observer.see(&entries[index]);
                let is_accepted = seen.in_view & query.is_other(slots[index]);
                let distance = is_accepted.select(seen.distance_squared, splat(f32::INFINITY));
                self.entries[count % MOST_CANDIDATES] = (run.start + index) as u32;
                self.distances[count % MOST_CANDIDATES] = distance;
                self.unranked[count % MOST_CANDIDATES] = distance;
                // A member of the flock that is left out is overwritten by the next candidate.
                count += match except {
                    Some(flock) => usize::from(flock != search.population.flock_of(slots[index])),
                    None => 1,
                };
            }
        }
        self.candidate_count = count;
    }

    /// The `count`th smallest distance of each lane, and the one after it.
    ///
    /// Each sweep keeps the four smallest that are left, in order. A distance sinks through them
    /// by `min` and `max`, with no branch, and the largest of the five is left for the next sweep.
    #[inline(never)]
    fn rank(&mut self, count: usize) -> [f32x4; 2] {
        let infinity = splat(f32::INFINITY);
        let mut ranked = [[infinity; 4]; MOST_NEIGHBORS / 4 + 1];
        for four in &mut ranked[..count / 4 + 1] {
            let [mut first, mut second, mut third, mut fourth] = *four;
            for left in &mut self.unranked[..self.candidate_count] {
                let mut carried = *left;
                (first, carried) = (first.fast_min(carried), first.fast_max(carried));
                (second, carried) = (second.fast_min(carried), second.fast_max(carried));
                (third, carried) = (third.fast_min(carried), third.fast_max(carried));
                (fourth, *left) = (fourth.fast_min(carried), fourth.fast_max(carried));
            }
            *four = [first, second, third, fourth];
        }
        let ranked = ranked.as_flattened();
        [ranked[count - 1], ranked[count]]
    }

    /// Adds up the neighbours of the lanes that [`NearestLanes::find_cutoffs`] has just settled.
    #[inline(never)]
    pub fn sum(
        &mut self,
        query: &NeighborQuery,
        search: &SetSearch,
        cutoffs: Cutoffs,
        terms: Terms,
    ) -> FixedPointSums {
        let mut sums = FixedPointSums::ZERO;
        if !cutoffs.is_settled.any() {
            return sums;
        }
        // Most candidates are nobody's neighbour. Each is written, and overwritten if it is not.
        let mut kept = 0;
        for index in 0..self.candidate_count.min(MOST_CANDIDATES) {
            let lanes =
                self.distances[index].simd_le(cutoffs.distance_squared) & cutoffs.is_settled;
            self.entries[kept % MOST_CANDIDATES] = self.entries[index];
            self.masks[kept % MOST_CANDIDATES] = lanes;
            kept += usize::from(lanes.any());
        }

        let perception = query.perception;
        let observer = Observer::at_any_distance(query);
        let rounder = rounder(perception.offset_step);
        let avoidance_squared = splat(perception.avoidance_radius * perception.avoidance_radius);
        let fade = perception.push_fade();
        for index in 0..kept.min(MOST_CANDIDATES) {
            let entry = &search.grid.entries[self.entries[index] as usize];
            let slot = search.grid.slots[self.entries[index] as usize];
            let lanes = self.masks[index];
            let seen = Sighting { in_range: lanes, in_view: lanes, ..observer.see(entry) };
            match terms {
                Terms::Zones(radii) => query.add_to_zone(&mut sums, &seen, entry, slot, radii),
                Terms::Flocking { with_pushes } => {
                    sums.add_neighbor(seen.offset, &entry.heading, lanes, rounder);
                    if with_pushes {
                        let pushes = lanes & seen.distance_squared.simd_lt(avoidance_squared);
                        query.add_push(&mut sums.away, &seen, slot, pushes, fade);
                    }
                }
            }
        }
        if matches!(terms, Terms::Flocking { .. }) {
            sums.remove_rounders(rounder);
        }
        sums
    }
}
