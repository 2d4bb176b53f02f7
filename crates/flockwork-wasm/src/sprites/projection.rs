//! Works out which sprite each agent gets, and where in the pixel buffer it goes.
//!
//! Agents are projected in batches of four, one in each SIMD lane. The arithmetic is in *half
//! pixels* of the buffer. Once such a coordinate is truncated to an integer, its lowest bit picks
//! the sprite's half-pixel offset, and the other bits are the pixel.

use super::atlas::{
    AtlasLayout, BYTES_PER_PIXEL, HEADINGS, LANES, SPRITES_PER_FRAME, SpriteBatch, WING_FRAMES,
};
use flockwork::boundary::{splat, splat_int};
use std::ops::Range;
use wide::{f32x4, i32x4, u32x4};

/// Adding this before a truncation turns it into rounding to the nearest integer.
const ROUND_TO_NEAREST: f32 = 0.5;
/// An agent's id picks one of this many rates for its wings. `www/render/agents.js` has this number
/// and the next, for the birds that it paints.
const RATE_VARIANTS: i32 = 8;
/// Each id starts 0.618 of a beat after the last. A whole beat is 2³².
const PHASE_PER_ID: u32 = 2_654_289_789;
/// Shifting left by this many bits turns a count of pixels into one of bytes.
const PIXELS_TO_BYTES_SHIFT: u32 = BYTES_PER_PIXEL.ilog2();

/// How the world is laid onto the canvas for one frame.
#[derive(Clone, Copy)]
pub struct Viewport {
    /// The pixels in one unit of the world.
    pub scale: f32,
    /// How far the world's origin is from the canvas's left edge, in pixels.
    pub left: f32,
    /// How far it is from the top edge. The canvas's y points down, and the world's points up.
    pub top: f32,
    /// Agents are drawn where they were this many seconds ago, which smooths motion between ticks.
    pub lag: f32,
    pub wingbeat: Wingbeat,
}

/// How far wings are through their beat, out of 2³².
#[derive(Clone, Copy, Default)]
pub struct Wingbeat {
    /// For wings that beat at the slowest rate.
    pub phase: u32,
    /// What each faster rate adds to that.
    pub phase_per_rate: u32,
}

/// The size of the pixel buffer, which is the canvas with a margin all round. All are in pixels.
#[derive(Clone, Copy, Default)]
pub struct BufferLayout {
    /// The width, with both margins.
    pub width: usize,
    /// The height, with both margins.
    pub height: usize,
    /// The margin is wide enough for any sprite that touches the canvas, so none needs clipping.
    pub margin: usize,
}

/// A rectangle of the buffer's pixels. The default is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PixelRect {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl PixelRect {
    /// Grows the rectangle just enough to hold `other`, which must not be empty.
    pub fn include(&mut self, other: Self) {
        if self.columns.is_empty() {
            *self = other;
            return;
        }
        let span = |a: &Range<usize>, b: &Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        self.columns = span(&self.columns, &other.columns);
        self.rows = span(&self.rows, &other.rows);
    }
}

/// The columns of a [`flockwork::View`] that drawing needs, in batches. All have the same length.
pub struct AgentBatches<'a> {
    pub x: &'a [[f32; LANES]],
    pub y: &'a [[f32; LANES]],
    pub dir_x: &'a [[f32; LANES]],
    pub dir_y: &'a [[f32; LANES]],
    pub speed: &'a [[f32; LANES]],
    pub id: &'a [[u32; LANES]],
}

/// Projects the agents of one look, and keeps track of the area that their sprites cover.
/// Its coordinates are those of a sprite's upper left corner, in half pixels of the buffer.
pub struct Projection {
    /// The half pixels in one unit of the world.
    scale: f32,
    /// The coordinates for an agent at the world's origin.
    origin_x: f32,
    origin_y: f32,
    /// See [`Viewport::lag`].
    lag: f32,
    /// A sprite at or beyond these coordinates is past the canvas's right or bottom edge.
    right: f32,
    bottom: f32,
    /// It is in whole pixels.
    buffer_width: usize,
    atlas: AtlasLayout,
    wingbeat: Wingbeat,
    extent: Extent,
}

/// The least and the greatest coordinates of the visible sprites so far, for each lane.
#[derive(Clone, Copy)]
struct Extent {
    min_x: f32x4,
    min_y: f32x4,
    max_x: f32x4,
    max_y: f32x4,
}

impl Projection {
    /// Makes a projection for the sprites of an atlas.
    pub fn new(viewport: Viewport, layout: BufferLayout, atlas: AtlasLayout) -> Self {
        // From an agent on the canvas to its sprite's corner in the buffer, add the margin and take
        // away half a sprite. In half pixels, that is twice the margin less the whole side.
        let to_corner = (2 * layout.margin - atlas.side) as f32 + ROUND_TO_NEAREST;
        Self {
            scale: 2.0 * viewport.scale,
            origin_x: 2.0 * viewport.left + to_corner,
            origin_y: 2.0 * viewport.top + to_corner,
            lag: viewport.lag,
            right: (2 * (layout.width - layout.margin)) as f32,
            bottom: (2 * (layout.height - layout.margin)) as f32,
            buffer_width: layout.width,
            atlas,
            wingbeat: viewport.wingbeat,
            extent: Extent {
                min_x: splat(f32::MAX),
                min_y: splat(f32::MAX),
                max_x: f32x4::ZERO,
                max_y: f32x4::ZERO,
            },
        }
    }

    /// Projects as many batches of `agents` as `output` could hold. Batches that are wholly off
    /// screen are dropped. The rest are written to the start of `output`, and their count returned.
    #[inline(never)]
    pub fn project(&mut self, agents: &AgentBatches, output: &mut [SpriteBatch]) -> usize {
        // The loop works on local copies, which can stay in registers.
        let Self {
            scale,
            origin_x,
            origin_y,
            lag,
            right,
            bottom,
            buffer_width,
            atlas,
            wingbeat,
            ..
        } = *self;
        let mut extent = self.extent;
        // Cutting every column to one length here removes the bounds checks from the loop.
        let batch_count = agents.x.len().min(output.len());
        let xs = &agents.x[..batch_count];
        let ys = &agents.y[..batch_count];
        let dir_xs = &agents.dir_x[..batch_count];
        let dir_ys = &agents.dir_y[..batch_count];
        let speeds = &agents.speed[..batch_count];
        let ids = &agents.id[..batch_count];
        let blank = splat_int(atlas.sprite_count() as i32);

        let mut visible_count = 0;
        for batch in 0..batch_count {
            let dir_x = f32x4::from(dir_xs[batch]);
            let dir_y = f32x4::from(dir_ys[batch]);
            let speed = f32x4::from(speeds[batch]);
            let lag_distance = speed * splat(lag);
            let world_x = f32x4::from(xs[batch]) - dir_x * lag_distance;
            let world_y = f32x4::from(ys[batch]) - dir_y * lag_distance;
            let x = splat(origin_x) + world_x * splat(scale);
            let y = splat(origin_y) - world_y * splat(scale);
            let is_visible = x.simd_ge(f32x4::ZERO)
                & y.simd_ge(f32x4::ZERO)
                & x.simd_lt(splat(right))
                & y.simd_lt(splat(bottom));
            if is_visible.none() {
                continue;
            }

            // A lane that is off screen moves to (0, 0), where it stamps the blank sprite. Zero
            // cannot raise a maximum, and for the minimum it is replaced by the largest float.
            let x = x & is_visible;
            let y = y & is_visible;
            let huge_if_hidden = splat(f32::MAX) & !is_visible;
            extent.min_x = extent.min_x.fast_min(x | huge_if_hidden);
            extent.min_y = extent.min_y.fast_min(y | huge_if_hidden);
            extent.max_x = extent.max_x.fast_max(x);
            extent.max_y = extent.max_y.fast_max(y);

            let x = x.trunc_int();
            let y = y.trunc_int();
            let mut sprites = if atlas.has_fine_headings {
                nearest_heading(dir_x, dir_y, SPRITES_PER_FRAME)
            } else {
                atlas_row(x, y) * splat_int(HEADINGS as i32)
                    + nearest_heading(dir_x, dir_y, HEADINGS)
            };
            if let Some(least_speed) = atlas.least_beating_speed {
                let beats = speed.abs().simd_ge(splat(least_speed)).to_bits().cast_signed();
                let frames = wing_frames(u32x4::from(ids[batch]).cast_signed(), wingbeat) & beats;
                sprites += frames << SPRITES_PER_FRAME.ilog2();
            }
            let pixels = (y >> 1u32) * splat_int(buffer_width as i32) + (x >> 1u32);
            output[visible_count] = SpriteBatch {
                sprites: is_visible.to_bits().cast_signed().select(sprites, blank),
                corners: pixels << PIXELS_TO_BYTES_SHIFT,
            };
            visible_count += 1;
        }
        self.extent = extent;
        visible_count
    }

    /// The smallest rectangle that holds every sprite projected so far, if any was visible.
    pub fn covered_rect(&self) -> Option<PixelRect> {
        let columns = self.covered_pixels(self.extent.min_x, self.extent.max_x)?;
        let rows = self.covered_pixels(self.extent.min_y, self.extent.max_y)?;
        Some(PixelRect { columns, rows })
    }

    /// The whole pixels along one axis that sprites cover, given the extent of their corners.
    fn covered_pixels(&self, min: f32x4, max: f32x4) -> Option<Range<usize>> {
        let min = min.fast_reduce_min();
        let max = max.fast_reduce_max();
        if min > max {
            return None;
        }
        let first_corner = min as usize / 2;
        let last_corner = max as usize / 2;
        Some(first_corner..last_corner + self.atlas.side)
    }
}

/// The row of an atlas for a corner at these half pixels: 1 for an odd `x`, plus 2 for an odd `y`.
#[inline(always)]
fn atlas_row(x: i32x4, y: i32x4) -> i32x4 {
    let odd_x = x & splat_int(1);
    let odd_y = y & splat_int(1);
    odd_y + odd_y + odd_x
}

/// The frame that the wings of the agents with these ids are in.
#[inline(always)]
fn wing_frames(ids: i32x4, Wingbeat { phase, phase_per_rate }: Wingbeat) -> i32x4 {
    let rates = ids & splat_int(RATE_VARIANTS - 1);
    let phases = splat_int(phase.cast_signed())
        + rates * splat_int(phase_per_rate.cast_signed())
        + ids * splat_int(PHASE_PER_ID.cast_signed());
    // The second half of a beat reads as negative, and flipping its bits mirrors it on to the first.
    let mirrored = phases ^ (phases >> (i32::BITS - 1));
    mirrored >> (i32::BITS - 1 - WING_FRAMES.ilog2())
}

/// The nearest of `count` headings to a unit one. They run anticlockwise from the x axis, and are
/// evenly spaced round the diamond |x| + |y| = 1 and not the circle, which takes no trigonometry.
#[inline(always)]
fn nearest_heading(dir_x: f32x4, dir_y: f32x4, count: usize) -> i32x4 {
    // This is how far round the diamond the heading points, from -2 to 2 quadrants.
    let quadrants = (f32x4::ONE - dir_x / (dir_x.abs() + dir_y.abs())).copysign(dir_y);
    // A whole turn is added to make the column positive for rounding. The mask takes it off again.
    let column = quadrants * splat((count / 4) as f32) + splat(count as f32 + ROUND_TO_NEAREST);
    column.trunc_int() & splat_int(count as i32 - 1)
}
