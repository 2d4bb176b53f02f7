//! Lists the agents that are in view from far to near, by a counting sort.
//!
//! The bits of a positive float grow with it, and evenly with its logarithm. So buckets of those
//! bits are thinnest near the eye, where agents are largest, and one stray that is far away costs
//! the rest little. Agents in one bucket stay in the order of their slots.

use super::projection::SeenBatch;
use crate::sprites::atlas::LANES;
use flockwork::boundary::splat;
use wide::f32x4;

/// With this many buckets, the counts stay in the processor's nearest cache.
const BUCKET_BITS: u32 = 12;
const BUCKETS: usize = 1 << BUCKET_BITS;

#[derive(Default)]
pub struct DepthOrder {
    /// The slots of the agents in view, with the farthest first.
    pub slots: Vec<u32>,
    /// The bucket of each slot. Those that are out of view have one after all the others.
    buckets: Vec<u32>,
}

impl DepthOrder {
    #[inline(never)]
    pub fn sort(&mut self, seen: &[SeenBatch]) {
        let mut nearest = splat(f32::MAX);
        let mut farthest = f32x4::ZERO;
        for SeenBatch { depth, .. } in seen {
            nearest = nearest.fast_min(depth.simd_gt(f32x4::ZERO).select(*depth, nearest));
            farthest = farthest.fast_max(*depth);
        }
        let farthest = farthest.fast_reduce_max().to_bits();
        let range = farthest.saturating_sub(nearest.fast_reduce_min().to_bits());
        let shift = (u32::BITS - range.leading_zeros()).saturating_sub(BUCKET_BITS);

        // This first holds the size of each bucket, and then where its next agent goes.
        let mut places = vec![0u32; BUCKETS + 1];
        self.buckets.resize(seen.len() * LANES, 0);
        for (batch, buckets) in seen.iter().zip(self.buckets.as_chunks_mut::<LANES>().0) {
            for (&depth, bucket) in batch.depth.as_array().iter().zip(buckets) {
                let is_in_view = depth > 0.0;
                *bucket =
                    if is_in_view { (farthest - depth.to_bits()) >> shift } else { BUCKETS as u32 };
                places[*bucket as usize] += 1;
            }
        }
        let mut total = 0;
        for place in &mut places {
            total += std::mem::replace(place, total);
        }
        let count_in_view = places[BUCKETS];

        self.slots.resize(self.buckets.len(), 0);
        for (slot, &bucket) in self.buckets.iter().enumerate() {
            let place = &mut places[bucket as usize];
            self.slots[*place as usize] = slot as u32;
            *place += 1;
        }
        self.slots.truncate(count_in_view as usize);
    }
}

/// Finishes the order of some slots that [`DepthOrder`] has listed, for agents that are large enough
/// for a slip to show. An insertion sort moves each only within its bucket.
pub fn refine(slots: &mut [u32], seen: &[SeenBatch]) {
    let depth_of = |slot: u32| seen[slot as usize / LANES].depth.as_array()[slot as usize % LANES];
    for next in 1..slots.len() {
        let mut place = next;
        while place > 0 && depth_of(slots[place - 1]) < depth_of(slots[place]) {
            slots.swap(place - 1, place);
            place -= 1;
        }
    }
}
