//! Draws crowds that Canvas2D paths cannot keep up with, by stamping sprites into a pixel buffer.
//! The renderer makes the sprites from its own paths, so both ways look alike.

use crate::RawWorld;
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, ImageData};

/// An atlas has a column for each heading, and a row for each half-pixel offset.
const HEADINGS: usize = 32;
const OFFSETS: usize = 4;

/// The sprites of one look.
#[derive(Default)]
struct Atlas {
    /// The side of a sprite in pixels; 0 for a look that is not stamped.
    side: usize,
    /// The pixels that are not clear, each as its place in the buffer and its colour.
    pixels: Vec<(u32, u32)>,
    /// Sprite `s` is `pixels[starts[s]..starts[s + 1]]`.
    starts: Vec<u32>,
}

/// A pixel buffer and its sprites.
#[wasm_bindgen]
#[derive(Default)]
pub struct Stamper {
    width: usize,
    height: usize,
    /// The buffer has a margin all round, so that no sprite needs clipping.
    margin: usize,
    buffer: Vec<[u8; 4]>,
    atlases: Vec<Atlas>,
}

/// The column of an atlas for a unit heading. Columns are evenly spaced round the diamond
/// |x| + |y| = 1, which takes no trigonometry.
#[inline(always)]
fn column(x: f32, y: f32) -> usize {
    let along = 1.0 - x / (x.abs() + y.abs());
    (along.copysign(y) * (HEADINGS / 4) as f32 + (HEADINGS as f32 + 0.5)) as usize % HEADINGS
}

#[wasm_bindgen]
impl Stamper {
    /// One with no size and no sprites.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the canvas's size and the side of the largest sprite, and drops all sprites.
    pub fn reset(&mut self, width: usize, height: usize, margin: usize) {
        (self.width, self.height, self.margin) = (width, height, margin);
        self.buffer.resize((width + 2 * margin) * (height + 2 * margin), [0; 4]);
        self.atlases.clear();
    }

    /// Adds the next look's atlas, as RGBA bytes.
    #[wasm_bindgen(js_name = addAtlas)]
    pub fn add_atlas(&mut self, side: usize, rgba: &[u8]) {
        let (colours, stride) = (rgba.as_chunks::<4>().0, self.width + 2 * self.margin);
        let mut atlas = Atlas::default();
        if side <= self.margin && colours.len() == side * side * HEADINGS * OFFSETS {
            atlas = Atlas { side, pixels: Vec::new(), starts: vec![0] };
            for sprite in 0..HEADINGS * OFFSETS {
                let corner = (sprite / HEADINGS * side * HEADINGS + sprite % HEADINGS) * side;
                for (x, y) in (0..side * side).map(|index| (index % side, index / side)) {
                    let colour = colours[corner + y * side * HEADINGS + x];
                    if colour[3] >= 16 {
                        atlas.pixels.push(((y * stride + x) as u32, u32::from_le_bytes(colour)));
                    }
                }
                atlas.starts.push(atlas.pixels.len() as u32);
            }
        }
        self.atlases.push(atlas);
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
        let (view, margin) = (world.world.view(), self.margin);
        let (stride, rows) = (self.width + 2 * margin, self.height + 2 * margin);
        self.buffer.fill([0; 4]);
        let mut start = 0;
        for run in view.look.chunk_by(|a, b| a == b) {
            let slots = start..start + run.len();
            start = slots.end;
            let Some(atlas) = self.atlases.get(run[0] as usize).filter(|atlas| atlas.side > 0)
            else {
                continue;
            };
            // In half pixels, of a sprite's upper left corner in the buffer.
            let shift = (2 * margin - atlas.side) as f32 + 0.5;
            let (left, top, scale) = (2.0 * left + shift, 2.0 * top + shift, 2.0 * scale);
            let (right, bottom) =
                ((2 * (stride - atlas.side)) as f32, (2 * (rows - atlas.side)) as f32);
            for slot in slots {
                let (dir_x, dir_y, back) =
                    (view.dir_x[slot], view.dir_y[slot], view.speed[slot] * lag);
                let x = left + (view.x[slot] - dir_x * back) * scale;
                let y = top - (view.y[slot] - dir_y * back) * scale;
                if !(x >= 0.0 && y >= 0.0 && x < right && y < bottom) {
                    continue;
                }
                let (x, y) = (x as usize, y as usize);
                let sprite = (y % 2 * 2 + x % 2) * HEADINGS + column(dir_x, dir_y);
                let target = &mut self.buffer[y / 2 * stride + x / 2..];
                for &(place, colour) in
                    &atlas.pixels[atlas.starts[sprite] as usize..atlas.starts[sprite + 1] as usize]
                {
                    // Alpha is the top byte, so the more opaque pixel wins, whatever the order.
                    let pixel = &mut target[place as usize];
                    *pixel = u32::from_le_bytes(*pixel).max(colour).to_le_bytes();
                }
            }
        }
        let image = ImageData::new_with_u8_clamped_array(
            Clamped(self.buffer.as_flattened()),
            stride as u32,
        )?;
        context.put_image_data(&image, -(margin as f64), -(margin as f64))
    }
}
