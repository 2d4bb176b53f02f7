//! The scan for agents that mind a fixed number of nearest neighbours, at any distance.
//!
//! Most lanes of a batch are settled together, by [`NearestLanes`]. The neighbours of any other
//! are found by a search for that lane alone.

use super::batch::Batch;
use super::fixed_point::{FixedPointSums, MOST_ROUNDED_STEPS, NeighborSums, WideSums, rounder};
use super::general_scan::{NeighborQuery, Observer, Sighting};
use super::grid::{Candidate, Found};
use super::index::NeighborContext;
use super::nearest_lanes::{Cutoffs, NearestLanes};
use super::perception::{NeighborFilter, Perception, Terms};
use super::set_search::RADIUS_MARGIN;
use super::shortlist::NearestQuery;
use super::sums::NeighborPass;
use crate::base::dimensions::Dimensions;
use crate::base::math::clamp;
use crate::base::math::fast_max;
use crate::base::simd::{Vectors, splat};
use wide::f32x4;

/// An offset counts for at most this many steps, so that a thousand cannot overflow an `i64`.
const MOST_OFFSET_STEPS: f32 = 9e15;
/// A batch first looks this many times as far as the lanes of the one before had to, on average.
/// The seventh nearest in an even crowd varies by a fifth in the plane and by an eighth in space, so
/// that is usually far enough.
pub(super) const fn guess_per_last_reach<D: Dimensions>() -> f32 {
    if D::HAS_Z { 1.25 } else { 1.4 }
}

pub(super) fn query_of(
    perception: &Perception,
    filter: NeighborFilter,
    slot: usize,
) -> NearestQuery {
    NearestQuery {
        count: perception.nearest.unwrap_or(1) as usize,
        view_threshold: perception.view_threshold,
        except: filter.except.map(|set| set as u32),
        ..NearestQuery::nearest_to(slot)
    }
}

/// Fills `found` with the nearest agents that the one in `slot` sees and `filter` lets through.
pub fn find_nearest(
    context: &NeighborContext,
    perception: &Perception,
    filter: NeighborFilter,
    slot: usize,
    found: &mut Vec<Found>,
) {
    let query = query_of(perception, filter, slot);
    found.clear();
    found.extend_from_slice(context.search(filter.set).find_nearest(query));
}

/// Writes the sums of each batch of `block` to the same index of `block_sums`. `lanes` is
/// working memory.
#[inline(never)]
pub(super) fn sum_nearest<D: Dimensions>(
    context: &NeighborContext,
    perception: &Perception,
    pass: NeighborPass,
    block: &[Batch<D>],
    block_sums: &mut [NeighborSums<D>],
    lanes: &mut NearestLanes,
) {
    let NeighborPass { filter, terms } = pass;
    let mut search = context.search(filter.set);
    let mut wanted = query_of(perception, filter, 0);
    search.reserve(wanted.count);
    let mut radius = search.grid.radius;
    for (batch, batch_sums) in block.iter().zip(block_sums) {
        let query = NeighborQuery { context, perception, batch };
        let cutoffs = lanes.find_cutoffs(&query, &mut search, &wanted, radius);
        let mut sums = NearestSums::new(&query, terms, cutoffs);
        let (slots, masks) = lanes.take_neighbors(cutoffs);
        sums.add(slots.iter().copied().zip(masks.iter().copied()));

        let mut squared_reaches = cutoffs.distance_squared.to_array();
        let settled_bits = cutoffs.is_settled.to_bitmask();
        for lane in (0..batch.count).filter(|lane| settled_bits & 1 << lane == 0) {
            wanted.slot = batch.slots[lane] as usize;
            let found = search.find_nearest(wanted);
            let mask = f32x4::from_array([0.0, 1.0, 2.0, 3.0]).simd_eq(splat(lane as f32));
            sums.add(found.iter().map(|neighbor| (neighbor.slot as u32, mask)));
            squared_reaches[lane] = squared_reach(found, wanted.count);
        }
        *batch_sums = sums.into_floats();

        // Batches come in the order of a grid, so the next one has much the same surroundings.
        let total_reach: f32 =
            squared_reaches[..batch.count].iter().map(|square| square.sqrt()).sum();
        radius = guess_per_last_reach::<D>() * total_reach / batch.count as f32;
    }
}

/// The squared distance that a search for `count` agents had to cover.
#[inline(always)]
fn squared_reach(found: &[Found], count: usize) -> f32 {
    if found.len() < count {
        return f32::INFINITY;
    }
    found.iter().fold(0.0, |reach, neighbor| fast_max(reach, neighbor.offset.length_squared()))
}

/// The sums of one batch, while its neighbours are being added.
struct NearestSums<'a, D: Dimensions> {
    query: &'a NeighborQuery<'a, D>,
    terms: Terms,
    fixed: FixedPointSums<D>,
    /// Offsets have no bound here. Unless they are known to be short, they are added in 64 bits.
    wide: Option<WideSums>,
}

impl<'a, D: Dimensions> NearestSums<'a, D> {
    #[inline(always)]
    fn new(query: &'a NeighborQuery<D>, terms: Terms, cutoffs: Cutoffs) -> Self {
        let longest = MOST_ROUNDED_STEPS * query.perception.offset_step / RADIUS_MARGIN;
        let is_short =
            cutoffs.is_settled & cutoffs.distance_squared.simd_lt(splat(longest * longest));
        let wide = (!is_short.all()).then(WideSums::default);
        Self { query, terms, fixed: FixedPointSums::zero(), wide }
    }

    /// Adds some agents. Each comes as its slot, and a mask of the lanes whose neighbour it is.
    #[inline(never)]
    fn add(&mut self, neighbors: impl Iterator<Item = (u32, f32x4)>) {
        let query = self.query;
        let NeighborQuery { context: &NeighborContext { columns, .. }, perception, .. } = *query;
        let observer = Observer::at_any_distance(query);
        let rounder = rounder(perception.offset_step);
        let avoidance_squared = splat(perception.avoidance_radius * perception.avoidance_radius);
        let fade = perception.push_fade();
        let mut fixed = FixedPointSums::zero();
        for (slot, mask) in neighbors {
            let entry = Candidate::of_slot::<D>(columns, slot as usize);
            let seen = Sighting { in_range: mask, in_view: mask, ..observer.see(entry.position) };
            match self.terms {
                Terms::Zones(radii) => query.add_to_zone(&mut fixed, &seen, entry, slot, radii),
                Terms::Flocking { with_pushes } => {
                    let mut short_offset = seen.offset;
                    if let Some(wide) = &mut self.wide {
                        add_long_offset(wide, seen.offset, mask, perception.offset_step);
                        short_offset = Vectors::zero();
                    }
                    fixed.add_neighbor(short_offset, entry.heading, mask, rounder);
                    if with_pushes {
                        let pushes = mask & seen.distance_squared.simd_lt(avoidance_squared);
                        query.add_push(&mut fixed.away, &seen, slot, pushes, fade);
                    }
                }
            }
        }
        if matches!(self.terms, Terms::Flocking { .. }) {
            fixed.remove_rounders(rounder);
        }
        self.fixed += fixed;
    }

    #[inline(always)]
    fn into_floats(self) -> NeighborSums<D> {
        let step = self.query.toward_step(self.terms);
        let Some(mut wide) = self.wide else { return self.fixed.to_floats(step) };
        wide.add(&self.fixed, 1);
        wide.to_floats(step)
    }
}

/// Rounds an offset of any length to whole steps, and adds it in the lanes of `mask`.
#[inline(never)]
fn add_long_offset<D: Dimensions>(wide: &mut WideSums, offset: Vectors<D>, mask: f32x4, step: f32) {
    let mut lane_bits = mask.to_bitmask();
    while lane_bits != 0 {
        let lane = lane_bits.trailing_zeros() as usize % 4;
        lane_bits &= lane_bits - 1;
        for (sum, component) in wide.toward.iter_mut().zip(offset.lane_xyz(lane).to_array()) {
            let steps = (component / step).round_ties_even();
            sum.lanes[lane] += clamp(steps, -MOST_OFFSET_STEPS, MOST_OFFSET_STEPS) as i64;
        }
    }
}
