//! The scan for agents that mind their so many nearest neighbours, at any distance.
//!
//! Each lane has neighbours of its own here, so they are found and added one lane at a time.

use super::fixed_point::{FixedPointSums, NeighborSums, WideSums};
use super::general_scan::{NeighborQuery, Sighting};
use super::grid::{Found, GridEntry, NearestSearch};
use super::index::NeighborContext;
use super::perception::{NeighborFilter, Perception, Terms};
use crate::base::simd::{Vec2x4, splat};
use wide::f32x4;

/// An offset counts for at most this many steps, so that a thousand cannot overflow an `i64`.
const MOST_OFFSET_STEPS: f32 = 9e15;

/// Fills `found` with the nearest agents that the one in `slot` sees and `filter` lets through.
pub fn find_nearest(
    context: &NeighborContext,
    perception: &Perception,
    filter: NeighborFilter,
    slot: usize,
    found: &mut Vec<Found>,
) {
    let columns = context.columns;
    let excluded = filter.except.map(|set| &context.sets.list[set]);
    let accepts = |other: usize, offset| {
        other != slot
            && excluded.is_none_or(|set| !set.contains(columns.archetype[other]))
            && perception.is_in_view(columns.direction(slot), offset)
    };
    let search = NearestSearch { columns, bounds: context.bounds, accepts: &accepts };
    let count = perception.nearest.unwrap_or(0) as usize;
    context.grid(filter.set).nearest(columns.position(slot), count, &search, found);
}

/// Adds up the nearest neighbours of each lane. `found` is working memory.
#[inline(never)]
pub(super) fn sum_nearest(
    query: &NeighborQuery,
    filter: NeighborFilter,
    terms: Terms,
    found: &mut Vec<Found>,
) -> NeighborSums {
    let NeighborQuery { context, perception, batch } = *query;
    let mut sums = FixedPointSums::ZERO;
    // Offsets have no bound here, so they are rounded and added in 64 bits.
    let mut wide = WideSums::default();
    for lane in 0..batch.count {
        find_nearest(context, perception, filter, batch.slots[lane] as usize, found);
        let mask = f32x4::from_array([0.0, 1.0, 2.0, 3.0]).simd_eq(splat(lane as f32));
        for &Found { slot, offset, .. } in &*found {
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
                query.add_to_zone(&mut sums, &seen, &entry, slot as u32, radii);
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
    wide.add(&sums, 1);
    wide.to_floats(query.toward_step(terms))
}
