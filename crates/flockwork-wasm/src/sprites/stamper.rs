//! Owns the pixel buffer, and draws a world's agents into it.
//!
//! A frame first clears the rectangle that the last frame drew in. Agents are stored with those of
//! one look together, so it then takes each such run in turn, and works through it in rounds: it
//! projects some agents, and stamps their sprites.

use super::atlas::{Atlas, AtlasLayout, BYTES_PER_PIXEL, LANES, Rgba, STRIP_PIXELS, SpriteBatch};
use super::projection::{AgentBatches, BufferLayout, PixelRect, Projection, Viewport};
use flockwork::View;
use std::ops::Range;

/// Agents are projected, and then stamped, this many batches at a time. A round's results take
/// 2 KB, so they fit on the stack and are still in the cache when they are stamped.
const BATCHES_PER_ROUND: usize = 64;

/// A strip that starts at a sprite's last pixel ends this many pixels to the right of the sprite.
const STRIP_OVERHANG: usize = STRIP_PIXELS - 1;

/// A pixel buffer, and the sprites to draw into it. The default has no size and no sprites.
#[derive(Default)]
pub struct SpriteStamper {
    layout: BufferLayout,
    pixels: Vec<u8>,
    /// There is one atlas for each look, at the look's index.
    atlases: Vec<Atlas>,
    /// For each look, the colour of each level. It is empty unless the look is coloured by a value.
    palettes: Vec<Vec<Rgba>>,
    /// Outside this rectangle, the buffer is clear.
    dirty_rect: PixelRect,
}

impl SpriteStamper {
    /// Sets the canvas's size and the side of the largest sprite, in pixels, and drops all sprites.
    pub fn reset(&mut self, canvas_width: usize, canvas_height: usize, largest_side: usize) {
        // The dirty rectangle only makes sense in the old layout, so it is cleared first.
        self.clear();
        let margin = largest_side + STRIP_OVERHANG;
        let width = canvas_width + 2 * margin;
        let height = canvas_height + 2 * margin;
        self.layout = BufferLayout { width, height, margin };
        self.pixels.resize(width * height * BYTES_PER_PIXEL, 0);
        self.atlases.clear();
        self.palettes.clear();
    }

    /// Adds the next look's atlas, as RGBA bytes. The look is not stamped if its `side` is 0, or is
    /// larger than [`Self::reset`] was told to expect. With a `palette` of one RGBA colour for each
    /// level, its sprites give only their shapes, and each agent's level gives its colour.
    pub fn add_atlas(&mut self, layout: AtlasLayout, rgba: &[u8], palette: &[u8]) {
        let fits_margin = layout.side + STRIP_OVERHANG <= self.layout.margin;
        let atlas = if fits_margin {
            Atlas::new(layout, rgba, self.layout.width)
        } else {
            Atlas::default()
        };
        self.atlases.push(atlas);
        self.palettes.push(palette.as_chunks().0.to_vec());
    }

    /// Replaces the buffer's content with the agents of `view`. `levels` is by slot, and only looks that
    /// have a palette need it.
    pub fn draw(&mut self, view: &View, levels: &[u8], viewport: Viewport) {
        self.clear();
        let mut start = 0;
        for same_look in view.look.chunk_by(|a, b| a == b) {
            let end = start + same_look.len();
            let look = same_look[0] as usize;
            if self.palettes.get(look).is_some_and(|palette| !palette.is_empty()) {
                self.draw_colored_look(view, levels, start..end, look, viewport);
            } else {
                self.draw_look(view, start..end, look, viewport);
            }
            start = end;
        }
    }

    /// The size of the buffer and of its margin.
    pub fn layout(&self) -> BufferLayout {
        self.layout
    }

    /// The whole buffer as RGBA bytes, row by row from the top.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The rectangle of the buffer that holds everything that has been drawn.
    pub fn dirty_rect(&self) -> &PixelRect {
        &self.dirty_rect
    }

    fn clear(&mut self) {
        let PixelRect { columns, rows } = std::mem::take(&mut self.dirty_rect);
        let row_bytes = columns.len() * BYTES_PER_PIXEL;
        for row in rows {
            let start = (row * self.layout.width + columns.start) * BYTES_PER_PIXEL;
            self.pixels[start..start + row_bytes].fill(0);
        }
    }

    /// Draws the agents in `slots`, who all have the look `look`.
    fn draw_look(&mut self, view: &View, slots: Range<usize>, look: usize, viewport: Viewport) {
        let Some(atlas) = self.atlases.get(look) else { return };
        if atlas.is_empty() {
            return;
        }
        let mut projection = Projection::new(viewport, self.layout, atlas.layout);
        let mut projected = [SpriteBatch::default(); BATCHES_PER_ROUND];

        let (x, last_x) = view.x[slots.clone()].as_chunks();
        let (y, last_y) = view.y[slots.clone()].as_chunks();
        let (dir_x, last_dir_x) = view.dir_x[slots.clone()].as_chunks();
        let (dir_y, last_dir_y) = view.dir_y[slots.clone()].as_chunks();
        let (speed, last_speed) = view.speed[slots.clone()].as_chunks();
        let (id, last_id) = view.id[slots].as_chunks();
        for first in (0..x.len()).step_by(BATCHES_PER_ROUND) {
            let agents = AgentBatches {
                x: &x[first..],
                y: &y[first..],
                dir_x: &dir_x[first..],
                dir_y: &dir_y[first..],
                speed: &speed[first..],
                id: &id[first..],
            };
            let count = projection.project(&agents, &mut projected);
            atlas.stamp(&projected[..count], &mut self.pixels);
        }

        // Up to three agents are left over, and make one more batch.
        let last_agents = AgentBatches {
            x: &[pad_batch(last_x)],
            y: &[pad_batch(last_y)],
            dir_x: &[pad_batch(last_dir_x)],
            dir_y: &[pad_batch(last_dir_y)],
            speed: &[pad_batch(last_speed)],
            id: &[pad_ids(last_id)],
        };
        let count = projection.project(&last_agents, &mut projected);
        atlas.stamp(&projected[..count], &mut self.pixels);

        if let Some(covered) = projection.covered_rect() {
            self.dirty_rect.include(covered);
        }
    }

    /// The same for a look that has a palette. It goes a batch at a time, since a projection does not
    /// tell which batches it has dropped.
    fn draw_colored_look(
        &mut self,
        view: &View,
        levels: &[u8],
        slots: Range<usize>,
        look: usize,
        viewport: Viewport,
    ) {
        let atlas = &self.atlases[look];
        let palette = &self.palettes[look];
        if atlas.is_empty() {
            return;
        }
        let color_of = |slot: usize| palette.get(usize::from(*levels.get(slot)?)).copied();
        let mut projection = Projection::new(viewport, self.layout, atlas.layout);
        let mut projected = [SpriteBatch::default()];
        for first in slots.clone().step_by(LANES) {
            let end = slots.end.min(first + LANES);
            let batch_of = |column: &[f32]| [pad_batch(&column[first..end])];
            let agents = AgentBatches {
                x: &batch_of(view.x),
                y: &batch_of(view.y),
                dir_x: &batch_of(view.dir_x),
                dir_y: &batch_of(view.dir_y),
                speed: &batch_of(view.speed),
                id: &[pad_ids(&view.id[first..end])],
            };
            if projection.project(&agents, &mut projected) > 0 {
                for lane in 0..LANES {
                    let color = color_of(first + lane).unwrap_or_default();
                    atlas.stamp_in_color(&projected[0], lane, color, &mut self.pixels);
                }
            }
        }
        if let Some(covered) = projection.covered_rect() {
            self.dirty_rect.include(covered);
        }
    }
}

#[inline(always)]
fn pad_ids(ids: &[u32]) -> [u32; LANES] {
    let id = |lane: usize| ids.get(lane).copied().unwrap_or(0);
    [id(0), id(1), id(2), id(3)]
}

/// Fills a partial batch up with NaN, which fails every comparison and so is never on screen.
#[inline(always)]
fn pad_batch(values: &[f32]) -> [f32; LANES] {
    if let Some(&batch) = values.first_chunk() {
        return batch;
    }
    let mut batch = [f32::NAN; LANES];
    batch[..values.len()].copy_from_slice(values);
    batch
}
