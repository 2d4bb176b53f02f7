//! The scan for agents that mind their so many nearest neighbours, at any distance.
//!
//! Most lanes of a batch are settled together, by [`NearestLanes`]. The neighbours of any other
//! are found and added for that lane alone.

use super::batch::Batch;
use super::fixed_point::{FixedPointSums, NeighborSums, WideSums};
use super::general_scan::{NeighborQuery, Sighting};
use super::grid::{Found, GridEntry};
use super::index::NeighborContext;
use super::nearest_lanes::NearestLanes;
use super::perception::{NeighborFilter, Perception, Terms};
use super::shortlist::NearestQuery;
use super::sums::NeighborPass;
use crate::base::math::fast_max;
use crate::base::simd::{Vec2x4, splat};
use wide::f32x4;

/// An offset counts for at most this many steps, so that a thousand cannot overflow an `i64`.
const MOST_OFFSET_STEPS: f32 = 9e15;
/// A batch first looks this many times as far as the lanes of the one before had to, on average.
/// For seven neighbours in an even crowd, that is far enough for about five batches in six.
const GUESS_PER_LAST_REACH: f32 = 1.4;

fn query_of(perception: &Perception, filter: NeighborFilter, slot: usize) -> NearestQuery {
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
pub(super) fn sum_nearest(
    context: &NeighborContext,
    perception: &Perception,
    pass: NeighborPass,
    block: &[Batch],
    block_sums: &mut [NeighborSums],
    lanes: &mut NearestLanes,
) {
    let NeighborPass { filter, terms } = pass;
    let mut search = context.search(filter.set);
    let mut wanted = query_of(perception, filter, 0);
    search.reserve(wanted.count);
    let mut radius = search.grid.radius;
    for (batch, batch_sums) in block.iter().zip(block_sums) {
        let query = NeighborQuery { context, perception, batch };
        let cutoffs = lanes.find_cutoffs(&query, &search, &wanted, radius);
        let mut sums = lanes.sum(&query, &search, cutoffs, terms);
        let mut squared_reaches = cutoffs.distance_squared.to_array();
        if cutoffs.is_settled.all() {
            *batch_sums = sums.to_floats(query.toward_step(terms));
        } else {
            // Offsets have no bound here, so they are rounded and added in 64 bits.
            let mut wide = WideSums::default();
            let settled_bits = cutoffs.is_settled.to_bitmask();
            for lane in (0..batch.count).filter(|lane| settled_bits & 1 << lane == 0) {
                wanted.slot = batch.slots[lane] as usize;
                let found = search.find_nearest(wanted);
                add_lane(&query, lane, found, terms, &mut sums, &mut wide);
                squared_reaches[lane] = squared_reach(found, wanted.count);
            }
            wide.add(&sums, 1);
            *batch_sums = wide.to_floats(query.toward_step(terms));
        }
        // Batches come in the order of a grid, so the next one has much the same surroundings.
        let total_reach: f32 =
            squared_reaches[..batch.count].iter().map(|square| square.sqrt()).sum();
        radius = GUESS_PER_LAST_REACH * total_reach / batch.count as f32;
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

/// Adds the neighbours of one lane: their offsets to `wide`, and all else to `sums`.
#[inline(never)]
fn add_lane(
    query: &NeighborQuery,
    lane: usize,
    neighbors: &[Found],
    terms: Terms,
    sums: &mut FixedPointSums,
    wide: &mut WideSums,
) {
    let NeighborQuery { context, perception, .. } = *query;
    let mask = f32x4::from_array([0.0, 1.0, 2.0, 3.0]).simd_eq(splat(lane as f32));
    for &Found { slot, offset, .. } in neighbors {
        let position = context.columns.position(slot);
        let direction = context.columns.direction(slot);
        let entry = GridEntry::new(position.x, position.y, direction.x, direction.y);
        let seen = Sighting {
            offset: Vec2x4::splat(offset),
            distance_squared: splat(offset.length_squared()),
            in_range: mask,
            in_view: mask,
        };
        if let Terms::Zones(radii) = terms {
            query.add_to_zone(sums, &seen, &entry, slot as u32, radii);
            continue;
        }
        sums.count_one(mask);
        sums.heading.add_steps(&entry.heading, mask);
        for (sum, component) in wide.toward.iter_mut().zip(offset.to_array()) {
            let steps = (component / perception.offset_step).round_ties_even();
            sum.lanes[lane] += steps.clamp(-MOST_OFFSET_STEPS, MOST_OFFSET_STEPS) as i64;
        }
        if offset.length_squared() < perception.avoidance_radius * perception.avoidance_radius {
            query.add_push(&mut sums.away, &seen, slot as u32, mask, perception.push_fade());
        }
    }
}
