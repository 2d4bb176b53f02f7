//! The loops of the general scan in space, where its candidates go through a [`Sieve`] first.

use super::fixed_point::{FixedPointSums, MOST_TERMS, rounder};
use super::general_scan::{NeighborQuery, Observer, ScanLists};
use super::grid::{Grid, Sieve};
use super::perception::Terms;
use crate::base::dimensions::Dimensions;
use std::ops::Range;
use wide::f32x4;

/// What the loop over a flock's candidates keeps in registers.
struct FlockingLoop<D: Dimensions> {
    observer: Observer<D>,
    rounder: f32x4,
    push_radius_squared: f32x4,
}

impl<D: Dimensions> NeighborQuery<'_, D> {
    /// Sums over runs of at most [`MOST_TERMS`] entries in all.
    #[inline(always)]
    pub(super) fn scan_sifted(
        &self,
        grid: &Grid,
        runs: &[Range<usize>],
        terms: Terms,
        lists: &mut ScanLists,
    ) -> FixedPointSums<D> {
        let Self { context, perception, batch } = *self;
        let sieve = Sieve::new(batch.area.unpack(), perception.radius, context.bounds);
        let sifted = sieve.sift(grid, runs, &mut lists.sifted);
        let observer = self.observer();
        let mut sums = FixedPointSums::zero();
        match terms {
            Terms::Flocking { with_pushes } => {
                let rounder = rounder(perception.offset_step);
                let push_radius_squared = perception.push_radius_squared(with_pushes);
                let flocking = FlockingLoop { observer, rounder, push_radius_squared };
                let close_count = flocking.run(grid, sifted, &mut lists.close, &mut sums);
                self.add_pushes(&mut sums.away, grid, &observer, &lists.close[..close_count]);
            }
            Terms::Zones(radii) => {
                for &index in sifted {
                    let entry = grid.candidates::<D>().get(index as usize);
                    let seen = observer.see(entry.position);
                    self.add_to_zone(&mut sums, &seen, entry, grid.slots[index as usize], radii);
                }
            }
        }
        sums
    }
}

impl<D: Dimensions> FlockingLoop<D> {
    /// Writes the counts, offsets and headings to `result`,
    /// lists the candidates that are close enough to push, and returns how many those are.
    #[inline(never)]
    fn run(
        &self,
        grid: &Grid,
        sifted: &[i32],
        close: &mut [u32; MOST_TERMS],
        result: &mut FixedPointSums<D>,
    ) -> usize {
        let Self { observer, rounder, push_radius_squared, .. } = *self;

        let candidates = grid.candidates::<D>();
        let mut sums = FixedPointSums::zero();
        let mut close_count = 0;
        for &index in sifted {
            let entry = candidates.get(index as usize);
            let seen = observer.see(entry.position);
            // Every candidate is written to the list but only a close one is kept, which takes no branch.
            close[close_count % MOST_TERMS] = index as u32;
            close_count += usize::from(seen.distance_squared.simd_lt(push_radius_squared).any());
            sums.add_neighbor(seen.offset, entry.heading, seen.in_view, rounder);
        }
        sums.remove_rounders(rounder);
        *result = sums;
        close_count
    }
}
