//! The kernel's commonest case, for a whole block: the flocking sums, with no field of view.
//!
//! It gives the tallies that [`Gaze::scan`] does, and leaves to that any batch which is at a seam
//! of the grid, in a great crowd, or on one point with another agent.

use super::kernel::{
    AWAY, CHUNK, Gaze, NOTHING, Tally, add_flock, add_unit, drop_magic, ints, push,
};
use super::lanes::{BLOCK, Lanes, Vec2x4};
use crate::base::simd::{splat, splat_int};
use crate::neighbors::grid::{Entry, Grid, Window};
use std::ops::Range;
use wide::{f32x4, i32x4};

/// Candidates are taken in pieces of at most this many, so that each has a bit in a word.
const PIECE: u32 = 32;
/// The pieces of one batch. No more, and its tally cannot overflow.
const MOST_PIECES: usize = CHUNK / PIECE as usize;
/// The rows of one window.
const MOST_ROWS: usize = MOST_PIECES / 8;
const ROOM: usize = 2 * MOST_PIECES;
/// In `homes`. It is far from any entry.
const NO_HOME: u32 = 1 << 31;

/// Consecutive entries of a grid that are candidates for one batch.
#[derive(Clone, Copy, Default)]
struct Piece {
    start: u32,
    end: u32,
    /// A bit for each that may push some lane away. The lowest stands for the last.
    close: u32,
    batch: u32,
}

/// Working memory.
pub struct Plain {
    pieces: [Piece; ROOM],
    windows: [Window; BLOCK],
    /// For each batch: the first of its own entries, if they have pushed each other already.
    homes: [u32; BLOCK],
    /// For each batch: the end of its pieces.
    ends: [usize; BLOCK],
    /// For each batch: how many agents each lane has met on its own point, but for itself.
    twins: [i32x4; BLOCK],
    /// A bit for each batch that is left out.
    left_out: u32,
}

impl Default for Plain {
    fn default() -> Self {
        let (windows, homes, ends, twins) = Default::default();
        Self { pieces: [Piece::default(); ROOM], windows, homes, ends, twins, left_out: 0 }
    }
}

/// What is the same for every batch of a scan.
#[derive(Clone, Copy)]
struct Scan<'a> {
    grid: &'a Grid,
    radius: f32,
    squared_near: f32x4,
    fade: f32,
    magic: f32x4,
    /// Whether each agent will meet itself within the avoidance radius.
    meets_self: bool,
    /// Whether [`Lanes::home`] speaks of this grid.
    is_home: bool,
}

#[inline(always)]
fn rotated(lanes: Vec2x4) -> Vec2x4 {
    let ([a, b, c, d], [e, f, g, h]) = (lanes.x.to_array(), lanes.y.to_array());
    Vec2x4 { x: f32x4::from_array([b, c, d, a]), y: f32x4::from_array([f, g, h, e]) }
}

/// The pushes of four agents on each other, unless two are on one point. Most close pairs are
/// within a batch, and as pushes are equal and opposite, two square roots serve all six pairs.
#[inline(always)]
fn pushes_within(at: Vec2x4, squared_near: f32x4, fade: f32) -> Option<[i32x4; 2]> {
    let (next, opposite) = (rotated(at) - at, rotated(rotated(at)) - at);
    let squares = (next.dot(next), opposite.dot(opposite));
    if squares.0.fast_min(squares.1).simd_eq(f32x4::ZERO).any() {
        return None;
    }
    let mut sums = [i32x4::ZERO; 2];
    add_unit(&mut sums, push(next, squares.0, fade), squares.0.simd_lt(squared_near));
    let ([a, b, c, d], [e, f, g, h]) = (sums[0].to_array(), sums[1].to_array());
    sums[0] -= i32x4::from_array([d, a, b, c]);
    sums[1] -= i32x4::from_array([h, e, f, g]);
    add_unit(&mut sums, push(opposite, squares.1, fade), squares.1.simd_lt(squared_near));
    Some(sums)
}

impl Plain {
    /// Writes the tally of each batch over one set, which its agents may be members of. Returns a
    /// bit for each batch that it left out.
    #[inline(never)]
    pub fn scan(
        &mut self,
        (Gaze { index, plan, .. }, block): (Gaze, &[Lanes]),
        (set, is_member): (usize, bool),
        avoids: bool,
        tallies: &mut [Tally; BLOCK],
    ) -> u32 {
        let squared_near = plan.squared_near(avoids);
        let meets_self = is_member && squared_near.to_array()[0] > 0.0;
        let scan = Scan {
            grid: &index.grids[set],
            radius: plan.radius,
            squared_near,
            fade: 1.0 / plan.avoidance_radius,
            magic: plan.magic(),
            meets_self,
            is_home: meets_self && set == plan.driver,
        };
        self.left_out = 0;
        self.frame(&scan, block);
        self.start(&scan, block, tallies);
        let mut first = 0;
        while first < block.len() {
            let end = self.cut(scan.grid, first..block.len());
            self.gather(&scan, &block[..end], first, tallies);
            self.repel(&scan, block, self.ends[end - 1], tallies);
            first = end;
        }
        for batch in 0..block.len().min(BLOCK) {
            self.left_out |= u32::from(self.twins[batch].simd_gt(i32x4::ZERO).any()) << batch;
        }
        self.left_out
    }

    /// Finds each batch's window. One that is left out gets an empty one.
    #[inline(never)]
    fn frame(&mut self, scan: &Scan, block: &[Lanes]) {
        let framer = scan.grid.framer(scan.radius);
        for (batch, lanes) in block.iter().enumerate().take(BLOCK) {
            match framer.window(lanes.corners) {
                Some(window) if window.down as usize <= MOST_ROWS => self.windows[batch] = window,
                _ => self.leave_out(batch),
            }
        }
    }

    #[inline(always)]
    fn leave_out(&mut self, batch: usize) {
        self.windows[batch].down = 0;
        self.left_out |= 1 << batch;
    }

    /// Starts each batch's avoidance sums, if it can with the pushes among its own agents.
    #[inline(never)]
    fn start(&mut self, scan: &Scan, block: &[Lanes], tallies: &mut [Tally; BLOCK]) {
        let Scan { squared_near, fade, meets_self, is_home, .. } = *scan;
        for batch in 0..block.len().min(BLOCK) {
            let (mut away, mut home, mut twins) =
                ([i32x4::ZERO; 2], NO_HOME, splat_int(-i32::from(meets_self)));
            if let (true, Some(first)) = (is_home, block[batch].home) {
                match pushes_within(block[batch].at, squared_near, fade) {
                    Some(pushes) => (away, home, twins) = (pushes, first, i32x4::ZERO),
                    None => self.leave_out(batch),
                }
            }
            [tallies[batch][AWAY], tallies[batch][AWAY + 1]] = away;
            (self.homes[batch], self.twins[batch]) = (home, twins);
        }
    }

    /// Cuts windows into pieces for as long as there is sure to be room. Returns where it stopped.
    #[inline(never)]
    fn cut(&mut self, grid: &Grid, batches: Range<usize>) -> usize {
        let mut count = 0;
        for batch in batches.start..batches.end.min(BLOCK) {
            if count > ROOM - MOST_PIECES {
                return batch;
            }
            let before = count;
            'rows: for Range { mut start, end } in grid.rows(self.windows[batch]) {
                let mut add = |count: &mut usize, start: u32, end: u32| {
                    let piece = &mut self.pieces[*count % ROOM];
                    (piece.start, piece.end, piece.batch, *count) =
                        (start, end, batch as u32, *count + 1);
                };
                while end - start > PIECE {
                    if count - before >= MOST_PIECES - MOST_ROWS {
                        (self.left_out, count) = (self.left_out | 1 << batch, before);
                        break 'rows;
                    }
                    add(&mut count, start, start + PIECE);
                    start += PIECE;
                }
                add(&mut count, start, end);
            }
            self.ends[batch] = count;
        }
        batches.end
    }

    /// The hot loop.
    #[inline(never)]
    fn gather(&mut self, scan: &Scan, block: &[Lanes], first: usize, tallies: &mut [Tally; BLOCK]) {
        let Scan { squared_near, magic, .. } = *scan;
        let (entries, squared_radius) = (&scan.grid.entries[..], splat(scan.radius * scan.radius));
        let mut next = 0;
        for batch in first..block.len().min(BLOCK) {
            let (at, mut tally) = (block[batch].at, NOTHING);
            for piece in &mut self.pieces[next..self.ends[batch]] {
                let mut close = i32x4::ZERO;
                for entry in &entries[piece.start as usize..piece.end as usize] {
                    let offset = Vec2x4::splat(entry.at) - at;
                    let squared = offset.dot(offset);
                    add_flock(&mut tally, entry, offset, squared.simd_lt(squared_radius), magic);
                    // Square roots wait for `repel`, so there is no branch to mispredict.
                    close = close + close - ints(squared.simd_lt(squared_near));
                }
                let [a, b, c, d] = close.to_array();
                let [a, b, ..] = (close | i32x4::from_array([c, d, a, b])).to_array();
                piece.close = (a | b).cast_unsigned();
            }
            next = self.ends[batch];
            drop_magic(&mut tally, magic);
            let [count, x, y, heading_x, heading_y, ..] = &mut tallies[batch];
            [*count, *x, *y, *heading_x, *heading_y, _, _] = tally;
        }
    }

    /// Adds the pushes from the first `count` pieces. Each round takes one candidate from each
    /// piece that has one left, so that no branch depends on how many that is.
    #[inline(never)]
    fn repel(&mut self, scan: &Scan, block: &[Lanes], count: usize, tallies: &mut [Tally; BLOCK]) {
        let (Scan { squared_near, fade, .. }, entries) = (*scan, &scan.grid.entries[..]);
        let mut left = 0;
        for index in 0..count.min(ROOM) {
            let Piece { end, close, batch, .. } = self.pieces[index];
            let own = 0b1111u64 << end.wrapping_sub(self.homes[batch as usize % BLOCK]).min(40);
            let kept = &mut self.pieces[left % ROOM];
            (kept.end, kept.close, kept.batch) = (end, close & !(own >> 4) as u32, batch);
            left += usize::from(kept.close != 0);
        }
        while left > 0 {
            for index in 0..std::mem::take(&mut left).min(ROOM) {
                let Piece { end, close, batch, .. } = self.pieces[index];
                let kept = &mut self.pieces[left % ROOM];
                (kept.end, kept.close, kept.batch) = (end, close & (close - 1), batch);
                left += usize::from(kept.close != 0);

                let Entry { at, .. } = entries[(end - 1 - close.trailing_zeros()) as usize];
                let batch = batch as usize % BLOCK;
                let offset = Vec2x4::splat(at) - block[batch].at;
                let squared = offset.dot(offset);
                let is_twin = squared.simd_eq(f32x4::ZERO);
                self.twins[batch] -= ints(is_twin);
                let pushes = squared.simd_lt(squared_near) & !is_twin;
                add_unit(&mut tallies[batch][AWAY..], push(offset, squared, fade), pushes);
            }
        }
    }
}
