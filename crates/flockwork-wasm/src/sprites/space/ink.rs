//! The pixel buffer of a crowd in space, and the loop that stamps one agent into it.
//!
//! Each dab is shared among the four pixels round it, one in each SIMD lane, and laid over what is
//! there. The buffer holds colours as `ImageData` does, not multiplied by their alpha.

use super::mask::Mask;
use super::projection::SeenBatch;
use crate::sprites::atlas::{BYTES_PER_PIXEL, Rgba};
use flockwork::boundary::{splat, splat_int};
use wide::{f32x4, i32x4, u32x4};

/// The buffer has this many pixels more on every side, for the dabs that straddle an edge.
pub const MARGIN: usize = 1;
/// A body has a thickness, so seen edge on it still has this share of its area.
const EDGE_ON_AREA: f32 = 0.22;
/// Dabs that are laid over each other cover less than their sum, which this makes up for.
const INK_GAIN: f32 = 1.5;
/// The channels of a pixel, as one word, that can be multiplied together without running over.
const RED_AND_BLUE: i32 = 0x00ff_00ff;
const GREEN: i32 = 0x0000_ff00;
const COLOR_BITS: u32 = 24;
/// A share of a colour is counted out of this, so that a shift can stand in for a division.
const WHOLE_SHARE: i32 = 1 << u8::BITS;

/// How one agent is stamped.
pub struct Stamp<'a> {
    pub seen: &'a SeenBatch,
    pub lane: usize,
    pub mask: &'a Mask,
    pub color: Rgba,
    /// How far its wings are raised, as a share of their length.
    pub wing_lift: f32,
}

#[derive(Default)]
pub struct InkBuffer {
    /// The size in pixels, with both margins.
    width: usize,
    height: usize,
    pixels: Vec<u8>,
    /// The left, the top, and the negated right and bottom of all that has been stamped. That way
    /// one minimum grows it.
    extent: f32x4,
}

impl InkBuffer {
    /// The whole buffer as RGBA bytes, row by row from the top.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The left, top, right and bottom of a rectangle of the buffer, outside which it is clear.
    pub fn dirty_rect(&self) -> [usize; 4] {
        let [left, top, right, bottom] = self.extent.to_array();
        let right = ((1.0 - right) as usize).min(self.width);
        let bottom = ((1.0 - bottom) as usize).min(self.height);
        [(left as usize).min(right), (top as usize).min(bottom), right, bottom]
    }

    pub fn clear(&mut self) {
        let [left, top, right, bottom] = self.dirty_rect();
        for row in top..bottom {
            let start = row * self.width;
            self.pixels[(start + left) * BYTES_PER_PIXEL..(start + right) * BYTES_PER_PIXEL]
                .fill(0);
        }
        self.extent = splat(f32::MAX);
    }

    /// Fits the buffer to a canvas. It must be clear.
    pub fn resize(&mut self, canvas_width: usize, canvas_height: usize) {
        self.width = canvas_width + 2 * MARGIN;
        self.height = canvas_height + 2 * MARGIN;
        self.pixels.resize(self.width * self.height * BYTES_PER_PIXEL, 0);
    }

    /// Lays an agent over all that has been stamped before.
    #[inline(always)]
    pub fn stamp(&mut self, Stamp { seen, lane, mask, color, wing_lift }: Stamp) {
        let radius = seen.radius.as_array()[lane];
        // In these coordinates, whole numbers are the middles of the buffer's pixels.
        let x = seen.x.as_array()[lane] + (MARGIN as f32 - 0.5);
        let y = seen.y.as_array()[lane] + (MARGIN as f32 - 0.5);
        let forward = in_pixels(&seen.forward, lane, radius);
        let left = in_pixels(&seen.left, lane, radius);
        let lift = in_pixels(&seen.up, lane, radius * wing_lift);

        let slanted_area = (forward[0] * left[1] - forward[1] * left[0]).abs();
        let area = EDGE_ON_AREA * radius * radius + (1.0 - EDGE_ON_AREA) * slanted_area;
        let opacity = seen.clearness.as_array()[lane] * f32::from(color[3]) / f32::from(u8::MAX);
        let rgb = splat_int(i32::from_le_bytes(color));

        let mut extent = self.extent;
        for dab in mask.dabs(radius) {
            let span = dab.left.abs();
            let dab_x = x + dab.forward * forward[0] + dab.left * left[0] + span * lift[0];
            let dab_y = y + dab.forward * forward[1] + dab.left * left[1] + span * lift[1];
            extent = extent.fast_min([dab_x, dab_y, -dab_x - 1.0, -dab_y - 1.0].into());
            self.dab(dab_x, dab_y, dab.area * area * INK_GAIN, opacity, rgb);
        }
        self.extent = extent;
    }

    /// Shares ink for `area` pixels among the four pixels round a point.
    #[inline(always)]
    fn dab(&mut self, x: f32, y: f32, area: f32, opacity: f32, rgb: i32x4) {
        let column = x.floor();
        let row = y.floor();
        // A negative number becomes a huge one here, so one comparison serves for both edges.
        let column_index = column as i32 as usize;
        let row_index = row as i32 as usize;
        if column_index >= self.width - 1 || row_index >= self.height - 1 {
            return;
        }
        let across = (splat(x - column) - f32x4::from([1.0, 0.0, 1.0, 0.0])).abs();
        let down = (splat(y - row) - f32x4::from([1.0, 1.0, 0.0, 0.0])).abs();
        let ink = (across * down * splat(area)).fast_min(f32x4::ONE) * splat(opacity);

        let (pixels, _) = self.pixels.as_chunks_mut::<BYTES_PER_PIXEL>();
        let quad = &mut pixels[row_index * self.width + column_index..][..self.width + 2];
        let below = self.width;
        let old = i32x4::from([
            i32::from_le_bytes(quad[0]),
            i32::from_le_bytes(quad[1]),
            i32::from_le_bytes(quad[below]),
            i32::from_le_bytes(quad[below + 1]),
        ]);
        let new = lay_over(old, rgb, ink).to_array();
        quad[0] = new[0].to_le_bytes();
        quad[1] = new[1].to_le_bytes();
        quad[below] = new[2].to_le_bytes();
        quad[below + 1] = new[3].to_le_bytes();
    }
}

#[inline(always)]
fn in_pixels(axis: &[f32x4; 2], lane: usize, length: f32) -> [f32; 2] {
    [axis[0].as_array()[lane] * length, axis[1].as_array()[lane] * length]
}

/// Four pixels once a colour has been laid over each, with the opacity `ink`.
#[inline(always)]
fn lay_over(old: i32x4, rgb: i32x4, ink: f32x4) -> i32x4 {
    let opaque = splat(f32::from(u8::MAX));
    let old_alpha = (old.cast_unsigned() >> COLOR_BITS).cast_signed().round_float();
    let alpha = old_alpha + ink * (opaque - old_alpha);
    let share = ink * opaque / alpha.fast_max(splat(f32::MIN_POSITIVE));
    let share = nearest_whole(share * splat(WHOLE_SHARE as f32));
    let rest = splat_int(WHOLE_SHARE) - share;

    let red_and_blue = mix(old, rest, rgb, share, RED_AND_BLUE);
    let green = mix(old, rest, rgb, share, GREEN);
    nearest_whole(alpha) << COLOR_BITS | red_and_blue | green
}

/// Some channels of a mixture of two colours, whose shares add up to [`WHOLE_SHARE`].
#[inline(always)]
fn mix(one: i32x4, one_share: i32x4, other: i32x4, other_share: i32x4, channels: i32) -> i32x4 {
    let channels = splat_int(channels);
    let sum: u32x4 =
        ((one & channels) * one_share + (other & channels) * other_share).cast_unsigned();
    (sum >> u8::BITS).cast_signed() & channels
}

/// Rounds small numbers that are not negative. A float of 2²³ or more has no bits for a fraction,
/// so the sum's low bits are the answer. That is quicker than wasm's conversion, which saturates.
#[inline(always)]
fn nearest_whole(lanes: f32x4) -> i32x4 {
    const NO_FRACTION: f32 = (1 << 23) as f32;
    (lanes + splat(NO_FRACTION)).to_bits().cast_signed() - splat_int(NO_FRACTION.to_bits() as i32)
}
