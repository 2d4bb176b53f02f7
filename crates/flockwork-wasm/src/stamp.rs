//! Draws crowds that Canvas2D paths cannot keep up with, by stamping sprites into a pixel buffer.
//! The renderer makes the sprites from its own paths, so both ways look alike.

use crate::RawWorld;
use crate::atlas::Atlas;
use crate::projection::{Projection, Shot, Spots};
use flockwork::View;
use std::ops::Range;
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, ImageData};

/// Agents are placed, and then stamped, this many fours at a time.
const FOURS: usize = 64;

/// A pixel buffer and its sprites.
#[wasm_bindgen]
#[derive(Default)]
pub struct Stamper {
    /// The buffer's size in pixels.
    stride: usize,
    rows: usize,
    /// The buffer has a margin all round, so that no sprite needs clipping.
    margin: usize,
    buffer: Vec<u8>,
    atlases: Vec<Atlas>,
    /// The columns and the rows outside which the buffer is clear.
    inked: [Range<usize>; 2],
}

#[wasm_bindgen]
impl Stamper {
    /// One with no size and no sprites.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the canvas's size and the side of the largest sprite, and drops all sprites.
    pub fn reset(&mut self, width: usize, height: usize, largest: usize) {
        self.wipe();
        // A strip may end three pixels to the right of its sprite.
        self.margin = largest + 3;
        (self.stride, self.rows) = (width + 2 * self.margin, height + 2 * self.margin);
        self.buffer.resize(4 * self.stride * self.rows, 0);
        self.atlases.clear();
    }

    /// Adds the next look's atlas, as RGBA bytes. A look with a `side` of 0 is not stamped.
    #[wasm_bindgen(js_name = addAtlas)]
    pub fn add_atlas(&mut self, side: usize, rgba: &[u8]) {
        let fits = side + 3 <= self.margin;
        self.atlases.push(if fits {
            Atlas::new(side, rgba, self.stride)
        } else {
            Atlas::default()
        });
    }

    /// Replaces the canvas's pixels. The world's origin is at pixel `left`, `top`, and agents
    /// are drawn where they were `lag` seconds ago.
    pub fn draw(
        &mut self,
        world: &RawWorld,
        context: &CanvasRenderingContext2d,
        scale: f32,
        left: f32,
        top: f32,
        lag: f32,
    ) -> Result<(), JsValue> {
        self.wipe();
        let view = world.world.view();
        let mut start = 0;
        for run in view.look.chunk_by(|a, b| a == b) {
            let slots = start..start + run.len();
            start = slots.end;
            self.stamp(&view, slots, run[0] as usize, Shot { scale, left, top, lag });
        }
        let image =
            ImageData::new_with_u8_clamped_array(Clamped(&self.buffer), self.stride as u32)?;
        let ([across, down], margin) = (&self.inked, self.margin as f64);
        context.clear_rect(0.0, 0.0, self.stride as f64, self.rows as f64);
        context.put_image_data_with_dirty_x_and_dirty_y_and_dirty_width_and_dirty_height(
            &image,
            -margin,
            -margin,
            across.start as f64,
            down.start as f64,
            across.len() as f64,
            down.len() as f64,
        )
    }
}

impl Stamper {
    fn wipe(&mut self) {
        let [across, down] = std::mem::take(&mut self.inked);
        for row in down {
            self.buffer[4 * (row * self.stride + across.start)..][..4 * across.len()].fill(0);
        }
    }

    /// Stamps the agents in `slots`, who have one look.
    fn stamp(&mut self, view: &View, slots: Range<usize>, look: usize, shot: Shot) {
        let Some(atlas) = self.atlases.get(look).filter(|atlas| atlas.strips_each > 0) else {
            return;
        };
        let mut projection =
            Projection::new(shot, [self.stride, self.rows], self.margin, atlas.side);
        let columns = [view.x, view.y, view.dir_x, view.dir_y, view.speed]
            .map(|it| it[slots.clone()].as_chunks());
        let mut spots = [Spots::default(); FOURS];
        for from in (0..slots.len() / 4).step_by(FOURS) {
            let count = projection.place(columns.map(|it| &it.0[from..]), &mut spots);
            atlas.stamp(&spots[..count], &mut self.buffer);
        }
        // NaN is nowhere on screen.
        let last =
            columns.map(|it| [[0, 1, 2, 3].map(|lane| *it.1.get(lane).unwrap_or(&f32::NAN))]);
        let count = projection.place(last.each_ref().map(|it| &it[..]), &mut spots);
        atlas.stamp(&spots[..count], &mut self.buffer);

        for (inked, more) in self.inked.iter_mut().zip(projection.inked().into_iter().flatten()) {
            let is_first = inked.start == inked.end;
            *inked =
                if is_first { more } else { inked.start.min(more.start)..inked.end.max(more.end) };
        }
    }
}
