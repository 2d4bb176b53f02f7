//! Where in a pixel buffer each agent's sprite goes, and which sprite it is.

use crate::atlas::{BLANK, HEADINGS};
use flockwork::boundary::{splat, splat_int};
use std::ops::Range;
use wide::{f32x4, i32x4};

/// The world's origin is at pixel `left`, `top` of the canvas, and agents are drawn where they
/// were `lag` seconds ago.
#[derive(Clone, Copy)]
pub struct Shot {
    pub scale: f32,
    pub left: f32,
    pub top: f32,
    pub lag: f32,
}

/// For each of four agents: its sprite, and the byte at which that begins in the buffer.
#[derive(Clone, Copy, Default)]
pub struct Spots {
    pub sprites: i32x4,
    pub corners: i32x4,
}

/// It works in half pixels of the buffer, on the upper left corners of sprites.
#[derive(Clone, Copy)]
pub struct Projection {
    shot: Shot,
    /// Where sprites leave the canvas.
    right: f32,
    bottom: f32,
    stride: usize,
    side: usize,
    /// The least and the greatest x and y so far, for each lane.
    low: [f32x4; 2],
    high: [f32x4; 2],
}

/// The column of an atlas for a unit heading. Columns are evenly spaced round the diamond
/// |x| + |y| = 1, which takes no trigonometry.
#[inline(always)]
fn column(x: f32x4, y: f32x4) -> i32x4 {
    let along = (f32x4::ONE - x / (x.abs() + y.abs())).copysign(y);
    let column = along * splat((HEADINGS / 4) as f32) + splat(HEADINGS as f32 + 0.5);
    column.trunc_int() & splat_int(HEADINGS as i32 - 1)
}

impl Projection {
    /// For sprites of `side` pixels, in a buffer that has a `margin` round the canvas.
    pub fn new(shot: Shot, [stride, rows]: [usize; 2], margin: usize, side: usize) -> Self {
        let shift = (2 * margin - side) as f32 + 0.5;
        let (left, top) = (2.0 * shot.left + shift, 2.0 * shot.top + shift);
        Self {
            shot: Shot { scale: 2.0 * shot.scale, left, top, lag: shot.lag },
            right: (2 * (stride - margin)) as f32,
            bottom: (2 * (rows - margin)) as f32,
            stride,
            side,
            low: [splat(f32::MAX); 2],
            high: [f32x4::ZERO; 2],
        }
    }

    /// Places as many fours as `spots` could hold, given their x, y, heading and speed. Fours that
    /// are wholly off screen are dropped. Returns how many are left.
    #[inline(never)]
    pub fn place(&mut self, columns: [&[[f32; 4]]; 5], spots: &mut [Spots]) -> usize {
        let Self { shot, right, bottom, stride, mut low, mut high, .. } = *self;
        let fours = columns[0].len().min(spots.len());
        let column_of = |index: usize| &columns[index][..fours];
        let (xs, ys, speeds) = (column_of(0), column_of(1), column_of(4));
        let (dir_xs, dir_ys, mut count) = (column_of(2), column_of(3), 0);
        for four in 0..fours {
            let (dir_x, dir_y) = (f32x4::from(dir_xs[four]), f32x4::from(dir_ys[four]));
            let (back, scale) = (f32x4::from(speeds[four]) * splat(shot.lag), splat(shot.scale));
            let x = splat(shot.left) + (f32x4::from(xs[four]) - dir_x * back) * scale;
            let y = splat(shot.top) - (f32x4::from(ys[four]) - dir_y * back) * scale;
            let is_seen = x.simd_ge(f32x4::ZERO)
                & y.simd_ge(f32x4::ZERO)
                & x.simd_lt(splat(right))
                & y.simd_lt(splat(bottom));
            if is_seen.none() {
                continue;
            }
            let (x, y, afar) = (x & is_seen, y & is_seen, splat(f32::MAX) & !is_seen);
            low = [low[0].fast_min(x | afar), low[1].fast_min(y | afar)];
            high = [high[0].fast_max(x), high[1].fast_max(y)];
            let (x, y, one) = (x.trunc_int(), y.trunc_int(), splat_int(1));
            let row = (y & one) + (y & one) + (x & one);
            let sprites = row * splat_int(HEADINGS as i32) + column(dir_x, dir_y);
            spots[count] = Spots {
                sprites: is_seen.to_bits().cast_signed().select(sprites, splat_int(BLANK as i32)),
                corners: ((y >> 1u32) * splat_int(stride as i32) + (x >> 1u32)) << 2u32,
            };
            count += 1;
        }
        (self.low, self.high) = (low, high);
        count
    }

    /// The columns and the rows of pixels that hold every sprite so far, if there was any.
    pub fn inked(&self) -> Option<[Range<usize>; 2]> {
        let pixels = |axis: usize| {
            let (low, high) = (self.low[axis].fast_reduce_min(), self.high[axis].fast_reduce_max());
            (low <= high).then(|| low as usize / 2..high as usize / 2 + self.side)
        };
        Some([pixels(0)?, pixels(1)?])
    }
}
