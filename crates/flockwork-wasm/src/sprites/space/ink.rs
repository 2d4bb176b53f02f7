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
/// A float this large has no bits for a fraction, so a small number that is added to it is left in
/// the sum's low bits as an integer. That is quicker than wasm's conversion, which saturates.
const NO_FRACTION: f32 = (1 << 23) as f32;

/// All that it takes to stamp an agent as a single dab.
#[derive(Clone, Copy, Default)]
pub struct Speck {
    /// The pixels from the canvas's left and top edges.
    pub x: f32,
    pub y: f32,
    /// The pixels that its silhouette covers.
    pub area: f32,
    /// Its alpha allows for the haze.
    pub color: Rgba,
}

/// The further details of an agent that is stamped in its shape.
pub struct Figure<'a> {
    pub seen: &'a SeenBatch,
    pub lane: usize,
    pub mask: &'a Mask,
    /// How far its wings are raised, as a share of their length.
    pub wing_lift: f32,
}

/// The pixels that a square radius of each agent's silhouette covers, at its slant.
#[inline(always)]
pub fn pixels_per_area(SeenBatch { forward, left, radius, .. }: &SeenBatch) -> f32x4 {
    let slant = (forward[0] * left[1] - forward[1] * left[0]).abs();
    (splat(EDGE_ON_AREA) + splat(1.0 - EDGE_ON_AREA) * slant) * *radius * *radius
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

    /// Lays an agent over all that has been stamped before, in its shape.
    #[inline(always)]
    pub fn stamp(&mut self, speck: Speck, Figure { seen, lane, mask, wing_lift }: Figure) {
        let radius = seen.radius.as_array()[lane];
        let forward = in_pixels(&seen.forward, lane, radius);
        let left = in_pixels(&seen.left, lane, radius);
        let lift = in_pixels(&seen.up, lane, radius * wing_lift);
        let pixels_per_area = speck.area / mask.area();
        for dab in mask.dabs(radius) {
            let span = dab.left.abs();
            self.dab(Speck {
                x: speck.x + dab.forward * forward[0] + dab.left * left[0] + span * lift[0],
                y: speck.y + dab.forward * forward[1] + dab.left * left[1] + span * lift[1],
                area: dab.area * pixels_per_area,
                color: speck.color,
            });
        }
    }

    /// Shares a speck's ink among the four pixels round it.
    #[inline(always)]
    pub fn dab(&mut self, Speck { x, y, area, color }: Speck) {
        // In these coordinates, whole numbers are the middles of the buffer's pixels.
        let x = x + (MARGIN as f32 - 0.5);
        let y = y + (MARGIN as f32 - 0.5);
        let column = x.floor();
        let row = y.floor();
        // A negative number becomes a huge one here, so one comparison serves for both edges.
        let column_index = index_of(column);
        let row_index = index_of(row);
        if column_index >= self.width - 1 || row_index >= self.height - 1 {
            return;
        }
        self.extent = self.extent.fast_min([column, row, -1.0 - column, -1.0 - row].into());
        let across = (splat(x - column) - f32x4::from([1.0, 0.0, 1.0, 0.0])).abs();
        let down = (splat(y - row) - f32x4::from([1.0, 1.0, 0.0, 0.0])).abs();
        let coverage = (across * down * splat(area * INK_GAIN)).fast_min(f32x4::ONE);
        let color = splat_int(i32::from_le_bytes(color));

        let (pixels, _) = self.pixels.as_chunks_mut::<BYTES_PER_PIXEL>();
        let below = self.width;
        let quad = &mut pixels[row_index * below + column_index..][..below + 2];
        let old = i32x4::from([
            i32::from_le_bytes(quad[0]),
            i32::from_le_bytes(quad[1]),
            i32::from_le_bytes(quad[below]),
            i32::from_le_bytes(quad[below + 1]),
        ]);
        let new = lay_over(old, color, coverage).to_array();
        quad[0] = new[0].to_le_bytes();
        quad[1] = new[1].to_le_bytes();
        quad[below] = new[2].to_le_bytes();
        quad[below + 1] = new[3].to_le_bytes();
    }
}

/// A whole number as an index.
#[inline(always)]
fn index_of(number: f32) -> usize {
    (number + NO_FRACTION).to_bits().wrapping_sub(NO_FRACTION.to_bits()) as usize
}

#[inline(always)]
fn in_pixels(axis: &[f32x4; 2], lane: usize, length: f32) -> [f32; 2] {
    [axis[0].as_array()[lane] * length, axis[1].as_array()[lane] * length]
}

/// Four pixels once a colour has been laid over a share of each.
#[inline(always)]
fn lay_over(old: i32x4, color: i32x4, coverage: f32x4) -> i32x4 {
    let old_alpha = alpha_of(old);
    let laid_alpha = alpha_of(color) * coverage;
    let alpha = laid_alpha + old_alpha - laid_alpha * old_alpha * splat(1.0 / f32::from(u8::MAX));
    let share = laid_alpha / alpha.fast_max(splat(f32::MIN_POSITIVE));
    let share = nearest_whole(share * splat(WHOLE_SHARE as f32));
    let rest = splat_int(WHOLE_SHARE) - share;

    let red_and_blue = mix(old, rest, color, share, RED_AND_BLUE);
    let green = mix(old, rest, color, share, GREEN);
    nearest_whole(alpha) << COLOR_BITS | red_and_blue | green
}

/// From 0 to 255.
#[inline(always)]
fn alpha_of(pixels: i32x4) -> f32x4 {
    (pixels.cast_unsigned() >> COLOR_BITS).cast_signed().round_float()
}

/// Some channels of a mixture of two colours, whose shares add up to [`WHOLE_SHARE`].
#[inline(always)]
fn mix(one: i32x4, one_share: i32x4, other: i32x4, other_share: i32x4, channels: i32) -> i32x4 {
    let channels = splat_int(channels);
    let sum: u32x4 =
        ((one & channels) * one_share + (other & channels) * other_share).cast_unsigned();
    (sum >> u8::BITS).cast_signed() & channels
}

/// Rounds small numbers that are not negative.
#[inline(always)]
fn nearest_whole(lanes: f32x4) -> i32x4 {
    (lanes + splat(NO_FRACTION)).to_bits().cast_signed() - splat_int(NO_FRACTION.to_bits() as i32)
}
