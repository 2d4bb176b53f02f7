//! The fast scan in space. For each batch it lists the candidates that pass a coarse sieve, adds up
//! those that are neighbours, and then adds the pushes from the few that are close.

use super::tallies::Tallies;
use super::{BlockSums, ScanSettings};
use crate::base::dimensions::Dimensions;
use crate::base::simd::{Vectors, int_bits, splat_int};
use crate::neighbors::batch::{BATCHES_PER_BLOCK, Batch};
use crate::neighbors::fixed_point::{FixedPointSums, MOST_TERMS, VectorSum};
use crate::neighbors::general_scan::push_from;
use crate::neighbors::grid::{CoarseSieve, Stride, WindowFinder};
use std::marker::PhantomData;
use std::ops::Range;
use wide::{f32x4, i32x4};

/// A batch with more strides than this could overflow its sums.
const MOST_STRIDES: usize = MOST_TERMS / Stride::LENGTH;

/// Working memory. Its lists are empty in the plane.
pub struct SpaceScan<D> {
    /// An ordinary block fits whole, and a crowded one is taken in parts.
    strides: Vec<Stride>,
    /// Where each batch's strides are, unless it is at a seam or has too many.
    stride_ranges: [Option<Range<usize>>; BATCHES_PER_BLOCK],
    /// The candidates that have passed the sieve, as indexes into the grid's entries.
    sifted: Vec<i32>,
    /// The candidates that are close enough to push some lane.
    close: Vec<i32>,
    tallies: Tallies,
    dimensions: PhantomData<D>,
}

impl<D: Dimensions> Default for SpaceScan<D> {
    fn default() -> Self {
        let room = if D::HAS_Z { MOST_TERMS } else { 0 };
        Self {
            strides: vec![Stride::default(); 2 * room / Stride::LENGTH],
            stride_ranges: Default::default(),
            sifted: vec![0; room],
            close: vec![0; room],
            tallies: Tallies::default(),
            dimensions: PhantomData,
        }
    }
}

impl<D: Dimensions> SpaceScan<D> {
    /// See [`super::FastScan::scan`].
    #[inline(never)]
    pub fn scan(
        &mut self,
        settings: &ScanSettings,
        block: &[Batch<D>],
        block_sums: &mut BlockSums<D>,
    ) -> u32 {
        let sieve = CoarseSieve::new(settings.grid, settings.radius);
        let mut skipped = 0;
        let mut first = 0;
        while first < block.len() {
            let end = first + self.cut_windows(settings, &block[first..]);
            for index in first..end {
                let batch = &block[index];
                let sums = &mut block_sums[index];
                let is_done =
                    self.scan_batch(settings, &sieve, index - first, batch, sums).is_some();
                skipped |= u32::from(!is_done) << index;
            }
            first = end;
        }
        skipped
    }

    /// Cuts the windows of `batches` into strides, for as long as there is sure to be room, and returns
    /// how many it got to. Batches that follow each other read the same cells, which are then in the cache.
    #[inline(never)]
    fn cut_windows(&mut self, settings: &ScanSettings, batches: &[Batch<D>]) -> usize {
        let finder = WindowFinder::new(settings.grid, settings.radius);
        let mut count = 0;
        for (index, batch) in batches.iter().enumerate() {
            let Some(room) = self.strides.get_mut(count..count + MOST_STRIDES) else {
                return index;
            };
            let window = finder.find(batch.area);
            let added = window.and_then(|window| Stride::cut(settings.grid, window, room));
            self.stride_ranges[index] = added.map(|added| count..count + added);
            count += added.unwrap_or(0);
        }
        batches.len()
    }

    /// `index` counts from the first batch that was last cut. It gives `None` for a batch that it skips.
    #[inline(always)]
    fn scan_batch(
        &mut self,
        settings: &ScanSettings,
        sieve: &CoarseSieve,
        index: usize,
        batch: &Batch<D>,
        sums: &mut FixedPointSums<D>,
    ) -> Option<()> {
        let strides = &self.strides[self.stride_ranges[index].clone()?];
        let sifted = sieve.sift(&batch.area, strides, &mut self.sifted);
        let close =
            add_neighbors(settings, batch, sifted, &mut self.tallies, &mut self.close, sums);
        sums.away = sum_pushes(settings, batch, close)?;
        Some(())
    }
}

/// Writes the counts, offsets and headings to `sums`, and lists the candidates that are close.
#[inline(never)]
fn add_neighbors<'a, D: Dimensions>(
    settings: &ScanSettings,
    batch: &Batch<D>,
    sifted: &[i32],
    tallies: &mut Tallies,
    close: &'a mut [i32],
    sums: &mut FixedPointSums<D>,
) -> &'a [i32] {
    let ScanSettings { radius_squared, push_radius_squared, rounder, .. } = *settings;
    let entries = settings.grid.space_entries();
    let position = batch.position;
    let close = &mut close[..MOST_TERMS];
    let mut close_count = 0;
    let mut toward = VectorSum::zero();
    for &index in sifted {
        let entry = &entries[index as usize];
        let offset = Vectors::<D>::splat_xyz(entry.position()) - position;
        let distance_squared = offset.length_squared();
        let is_neighbor = distance_squared.simd_lt(radius_squared);
        toward.add_with_rounder(offset, is_neighbor, rounder);
        tallies.add(entry.heading_and_count(), is_neighbor);
        // Every candidate is written to the list but only a close one is kept, which takes no branch.
        close[close_count % MOST_TERMS] = index;
        close_count += usize::from(distance_squared.simd_lt(push_radius_squared).any());
    }
    let [x, y, z, count] = tallies.take();
    sums.count = count;
    sums.toward = toward;
    sums.heading = VectorSum::new(x, y, z);
    sums.remove_rounders(rounder);
    &close[..close_count]
}

/// The pushes from the `close` candidates, unless one is on the same point as another agent.
#[inline(never)]
fn sum_pushes<D: Dimensions>(
    settings: &ScanSettings,
    batch: &Batch<D>,
    close: &[i32],
) -> Option<VectorSum<D>> {
    let ScanSettings { push_radius_squared, push_fade, meets_self, .. } = *settings;
    let entries = settings.grid.space_entries();
    let mut away = VectorSum::zero();
    // An agent that will meet itself starts at −1, so that only others count.
    let mut coincident = splat_int(-i32::from(meets_self));
    for &index in close {
        let offset = Vectors::<D>::splat_xyz(entries[index as usize].position()) - batch.position;
        let distance_squared = offset.length_squared();
        let coincides = distance_squared.simd_eq(f32x4::ZERO);
        coincident -= int_bits(coincides);
        let pushes = distance_squared.simd_lt(push_radius_squared) & !coincides;
        away.add_unit(push_from(offset, distance_squared, push_fade), pushes);
    }
    (!coincident.simd_gt(i32x4::ZERO).any()).then_some(away)
}
