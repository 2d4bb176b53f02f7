//! The fast scan in the plane.
//!
//! Its speed comes from doing one thing at a time, to every batch, in a loop with no branch that is
//! hard to predict. Each stage is kept out of line, so that it gets the registers to itself:
//!
//! 1. `find_windows` finds the cells round each batch.
//! 2. `push_within_batches` adds the pushes between the four agents of a batch.
//! 3. `cut_chunks` cuts the windows' runs of candidates into chunks.
//! 4. `add_neighbors` adds counts, offsets and headings, and marks the candidates that are close.
//! 5. `add_pushes` adds the pushes from the marked ones.
//!
//! Indexes are taken modulo an array's length, and counts are capped by it, where they are known to
//! be in range. That lets the compiler drop its checks of bounds.

use super::{BlockSums, ScanSettings};
use crate::base::dimensions::Dimensions;
use crate::base::simd::{Vectors, int_bits, splat_int};
use crate::neighbors::batch::{BATCHES_PER_BLOCK, Batch};
use crate::neighbors::fixed_point::{FixedPointSums, MOST_TERMS, VectorSum};
use crate::neighbors::general_scan::push_from;
use crate::neighbors::grid::{Grid, Window, WindowFinder};
use std::ops::Range;
use wide::{f32x4, i32x4};

/// A chunk has at most this many candidates, so that each has a bit in a `u32`.
const CHUNK_LENGTH: u32 = 32;
/// A batch with more chunks than this could overflow its sums.
const MOST_CHUNKS_PER_BATCH: usize = MOST_TERMS / CHUNK_LENGTH as usize;
/// A window with more rows than this is skipped. Each row ends in a chunk that may be short, and
/// room is kept for those. An eighth of the room is enough for a radius some thirty times the
/// grid's own, and leaves most of it for the full chunks of a dense crowd.
const MOST_ROWS: usize = MOST_CHUNKS_PER_BATCH / 8;
/// The room for chunks. An ordinary block fits whole, and a crowded one is taken in parts.
const CHUNK_CAPACITY: usize = 2 * MOST_CHUNKS_PER_BATCH;
/// In [`PlaneScan::own_entries`], stands for none. It is far from the index of any entry.
const NO_OWN_ENTRIES: u32 = 1 << 31;

/// Consecutive entries of a grid that are candidates for one batch.
#[derive(Clone, Copy, Default)]
struct Chunk {
    start: u32,
    end: u32,
    /// A bit for each candidate that is close enough to push some lane. Bit 0 is the last one.
    close_bits: u32,
    batch: u32,
}

/// Working memory. Each array but the first has an item for each batch.
pub struct PlaneScan<D: Dimensions> {
    chunks: [Chunk; CHUNK_CAPACITY],
    windows: [Window<D>; BATCHES_PER_BLOCK],
    /// The grid index of the batch's own four entries, if they have pushed each other already.
    own_entries: [u32; BATCHES_PER_BLOCK],
    /// The index just past the batch's chunks.
    chunk_ends: [usize; BATCHES_PER_BLOCK],
    /// How many others each lane has met on its own point.
    coincident: [i32x4; BATCHES_PER_BLOCK],
    /// A bit for each batch that is left to the general scan.
    skipped: u32,
}

impl<D: Dimensions> Default for PlaneScan<D> {
    fn default() -> Self {
        Self {
            chunks: [Chunk::default(); CHUNK_CAPACITY],
            windows: Default::default(),
            own_entries: Default::default(),
            chunk_ends: Default::default(),
            coincident: Default::default(),
            skipped: 0,
        }
    }
}

/// Gives each lane the vector of the next lane, and the last lane that of the first.
#[inline(always)]
fn next_lane<D: Dimensions>(vectors: Vectors<D>) -> Vectors<D> {
    let x = vectors.x.to_array();
    let y = vectors.y.to_array();
    Vectors::level(
        f32x4::from_array([x[1], x[2], x[3], x[0]]),
        f32x4::from_array([y[1], y[2], y[3], y[0]]),
    )
}

/// The opposite of [`next_lane`].
#[inline(always)]
fn previous_lane<D: Dimensions>(sums: VectorSum<D>) -> VectorSum<D> {
    let x = sums.x.to_array();
    let y = sums.y.to_array();
    VectorSum::new(
        i32x4::from_array([x[3], x[0], x[1], x[2]]),
        i32x4::from_array([y[3], y[0], y[1], y[2]]),
        i32x4::ZERO,
    )
}

/// The pushes of four agents on each other, unless two are on one point.
///
/// Most close pairs are within a batch. Pushes are equal and opposite, so two square roots serve
/// all six pairs: one for the neighbouring lanes, and one for the opposite ones.
#[inline(always)]
fn pushes_within<D: Dimensions>(
    position: Vectors<D>,
    radius_squared: f32x4,
    fade: f32,
) -> Option<VectorSum<D>> {
    let to_next = next_lane(position) - position;
    let to_opposite = next_lane(next_lane(position)) - position;
    let next_squared = to_next.length_squared();
    let opposite_squared = to_opposite.length_squared();
    if next_squared.fast_min(opposite_squared).simd_eq(f32x4::ZERO).any() {
        return None;
    }
    let mut sum = VectorSum::zero();
    sum.add_unit(push_from(to_next, next_squared, fade), next_squared.simd_lt(radius_squared));
    sum -= previous_lane(sum);
    let is_opposite_close = opposite_squared.simd_lt(radius_squared);
    sum.add_unit(push_from(to_opposite, opposite_squared, fade), is_opposite_close);
    Some(sum)
}

/// The bits of a chunk that ends at `chunk_end` which stand for the four entries from `first` on.
#[inline(always)]
fn bits_of_four_entries(chunk_end: u32, first: u32) -> u32 {
    // Bit 0 stands for entry `chunk_end − 1`, so they are the four bits below `chunk_end − first`.
    // A difference that is larger than any chunk, or has wrapped round, shifts them all out.
    const BEYOND_CHUNK: u32 = CHUNK_LENGTH + 8;
    let shift = chunk_end.wrapping_sub(first).min(BEYOND_CHUNK);
    (0b1111u64 << shift >> 4) as u32
}

impl<D: Dimensions> PlaneScan<D> {
    /// See [`super::FastScan::scan`].
    #[inline(never)]
    pub fn scan(
        &mut self,
        settings: &ScanSettings,
        block: &[Batch<D>],
        sums: &mut BlockSums<D>,
    ) -> u32 {
        self.skipped = 0;
        self.find_windows(settings, block);
        self.push_within_batches(settings, block, sums);
        let mut first = 0;
        while first < block.len() {
            let end = self.cut_chunks(settings.grid, first..block.len());
            self.add_neighbors(settings, &block[..end], first, sums);
            self.add_pushes(settings, block, self.chunk_ends[end - 1], sums);
            first = end;
        }
        for batch in 0..block.len().min(BATCHES_PER_BLOCK) {
            self.skipped |= u32::from(self.coincident[batch].simd_gt(i32x4::ZERO).any()) << batch;
        }
        self.skipped
    }

    #[inline(never)]
    fn find_windows(&mut self, settings: &ScanSettings, block: &[Batch<D>]) {
        let finder = WindowFinder::new(settings.grid, settings.radius);
        for (index, batch) in block.iter().enumerate().take(BATCHES_PER_BLOCK) {
            match finder.find(batch.area) {
                Some(window) if window.row_count as usize <= MOST_ROWS => {
                    self.windows[index] = window;
                }
                _ => self.skip(index),
            }
        }
    }

    /// Leaves a batch to the general scan. It gets an empty window, so later stages need no test.
    #[inline(always)]
    fn skip(&mut self, batch: usize) {
        self.windows[batch].row_count = 0;
        self.skipped |= 1 << batch;
    }

    /// Starts each batch's sum of pushes: with those among its own agents, if they are adjacent
    /// entries of this grid, and otherwise with zero.
    #[inline(never)]
    fn push_within_batches(
        &mut self,
        settings: &ScanSettings,
        block: &[Batch<D>],
        sums: &mut BlockSums<D>,
    ) {
        let ScanSettings { set, push_radius_squared, push_fade, meets_self, .. } = *settings;
        for batch in 0..block.len().min(BATCHES_PER_BLOCK) {
            let mut away = VectorSum::zero();
            let mut own_entries = NO_OWN_ENTRIES;
            // An agent that will meet itself starts at −1, so that only others count.
            let mut coincident = splat_int(-i32::from(meets_self));
            if let Some(adjacent) = block[batch].adjacent
                && meets_self
                && adjacent.set == set
            {
                match pushes_within(block[batch].position, push_radius_squared, push_fade) {
                    Some(pushes) => {
                        away = pushes;
                        own_entries = adjacent.first;
                        coincident = i32x4::ZERO;
                    }
                    None => self.skip(batch),
                }
            }
            sums[batch].away = away;
            self.own_entries[batch] = own_entries;
            self.coincident[batch] = coincident;
        }
    }

    /// Cuts the windows of `batches` into chunks, for as long as there is sure to be room. Returns
    /// the first batch that it did not get to.
    #[inline(never)]
    fn cut_chunks(&mut self, grid: &Grid, batches: Range<usize>) -> usize {
        let mut count = 0;
        for batch in batches.start..batches.end.min(BATCHES_PER_BLOCK) {
            if count > CHUNK_CAPACITY - MOST_CHUNKS_PER_BATCH {
                return batch;
            }
            let first_chunk = count;
            let window = self.windows[batch];
            'rows: for Range { mut start, end } in grid.window_runs(window, 0) {
                while end - start > CHUNK_LENGTH {
                    // The rest of the batch's room is kept for the last chunk of each row.
                    if count - first_chunk >= MOST_CHUNKS_PER_BATCH - MOST_ROWS {
                        self.skipped |= 1 << batch;
                        count = first_chunk;
                        break 'rows;
                    }
                    self.set_chunk(count, start..start + CHUNK_LENGTH, batch);
                    count += 1;
                    start += CHUNK_LENGTH;
                }
                self.set_chunk(count, start..end, batch);
                count += 1;
            }
            self.chunk_ends[batch] = count;
        }
        batches.end
    }

    #[inline(always)]
    fn set_chunk(&mut self, index: usize, entries: Range<u32>, batch: usize) {
        let chunk = &mut self.chunks[index % CHUNK_CAPACITY];
        chunk.start = entries.start;
        chunk.end = entries.end;
        chunk.batch = batch as u32;
    }

    /// The hottest loop of a tick. It takes the batches of `block` from `first` on.
    #[inline(never)]
    fn add_neighbors(
        &mut self,
        settings: &ScanSettings,
        block: &[Batch<D>],
        first: usize,
        block_sums: &mut BlockSums<D>,
    ) {
        let ScanSettings { radius_squared, push_radius_squared, rounder, .. } = *settings;
        let candidates = settings.grid.candidates::<D>();

        let mut first_chunk = 0;
        for batch in first..block.len().min(BATCHES_PER_BLOCK) {
            let position = block[batch].position;
            let mut sums = FixedPointSums::zero();
            for chunk in &mut self.chunks[first_chunk..self.chunk_ends[batch]] {
                let mut close_bits = i32x4::ZERO;
                for entry in candidates.part(chunk.start as usize..chunk.end as usize) {
                    let offset = Vectors::<D>::splat_xyz(entry.position) - position;
                    let distance_squared = offset.length_squared();
                    let is_neighbor = distance_squared.simd_lt(radius_squared);

                    // Shift each lane's bits left, and set the lowest if this candidate is close.
                    let is_close = distance_squared.simd_lt(push_radius_squared);
                    close_bits = close_bits + close_bits - int_bits(is_close);
                    sums.add_neighbor(offset, entry.heading, is_neighbor, rounder);
                }
                // A candidate is close if it is close to any lane, so OR the four together.
                let [a, b, c, d] = close_bits.to_array();
                let [a, b, ..] = (close_bits | i32x4::from_array([c, d, a, b])).to_array();
                chunk.close_bits = (a | b).cast_unsigned();
            }
            first_chunk = self.chunk_ends[batch];
            sums.remove_rounders(rounder);
            block_sums[batch].count = sums.count;
            block_sums[batch].toward = sums.toward;
            block_sums[batch].heading = sums.heading;
        }
    }

    /// Adds the pushes from the close candidates of the first `chunk_count` chunks.
    ///
    /// It goes in rounds. Each takes one candidate from every chunk that has one left, so no branch
    /// depends on how many a chunk has.
    #[inline(never)]
    fn add_pushes(
        &mut self,
        settings: &ScanSettings,
        block: &[Batch<D>],
        chunk_count: usize,
        sums: &mut BlockSums<D>,
    ) {
        let ScanSettings { push_radius_squared, push_fade, .. } = *settings;
        let candidates = settings.grid.candidates::<D>();
        let mut kept = 0;
        for index in 0..chunk_count.min(CHUNK_CAPACITY) {
            let Chunk { end, close_bits, batch, .. } = self.chunks[index];
            let own =
                bits_of_four_entries(end, self.own_entries[batch as usize % BATCHES_PER_BLOCK]);
            self.keep_if_any(&mut kept, end, close_bits & !own, batch);
        }
        while kept > 0 {
            for index in 0..std::mem::take(&mut kept).min(CHUNK_CAPACITY) {
                let Chunk { end, close_bits, batch, .. } = self.chunks[index];
                let without_lowest = close_bits & (close_bits - 1);
                self.keep_if_any(&mut kept, end, without_lowest, batch);

                let candidate =
                    candidates.get((end - 1 - close_bits.trailing_zeros()) as usize).position;
                let batch = batch as usize % BATCHES_PER_BLOCK;
                let offset = Vectors::<D>::splat_xyz(candidate) - block[batch].position;
                let distance_squared = offset.length_squared();
                let coincides = distance_squared.simd_eq(f32x4::ZERO);
                self.coincident[batch] -= int_bits(coincides);
                let pushes = distance_squared.simd_lt(push_radius_squared) & !coincides;
                sums[batch].away.add_unit(push_from(offset, distance_squared, push_fade), pushes);
            }
        }
    }

    /// Packs the chunks that still have a close candidate at the front of the list. Every chunk is
    /// written, and one with none is overwritten by the next, which takes no branch.
    #[inline(always)]
    fn keep_if_any(&mut self, kept: &mut usize, end: u32, close_bits: u32, batch: u32) {
        let chunk = &mut self.chunks[*kept % CHUNK_CAPACITY];
        chunk.end = end;
        chunk.close_bits = close_bits;
        chunk.batch = batch;
        *kept += usize::from(close_bits != 0);
    }
}
