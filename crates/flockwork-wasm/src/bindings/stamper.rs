//! The sprite stamper, as `www/api/pixel-layer.js` drives it.
//!
//! The drawing itself is done by [`SpriteStamper`]. This wrapper hands it a world's agents, and
//! copies the pixels that it drew to a canvas.

use super::world::RawWorld;
use crate::sprites::atlas::AtlasLayout;
use crate::sprites::projection::{Viewport, Wingbeat};
use crate::sprites::stamper::SpriteStamper;
use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, ImageData};

/// A pixel buffer and its sprites.
#[wasm_bindgen]
#[derive(Default)]
pub struct Stamper {
    sprites: SpriteStamper,
    wingbeat: Wingbeat,
}

#[wasm_bindgen]
impl Stamper {
    /// Makes a stamper with no size and no sprites.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the canvas's size and the side of the largest sprite, and drops all sprites.
    pub fn reset(&mut self, width: usize, height: usize, largest: usize) {
        self.sprites.reset(width, height, largest);
    }

    /// Adds the next look's atlas, as RGBA bytes. A look with a `side` of 0 is not stamped. One that
    /// is coloured by a value has a `palette`, with the RGBA bytes of each level, and any other an empty one.
    /// The last two arguments are fields of [`AtlasLayout`].
    #[wasm_bindgen(js_name = addAtlas)]
    pub fn add_atlas(
        &mut self,
        side: usize,
        rgba: &[u8],
        palette: &[u8],
        has_fine_headings: bool,
        least_beating_speed: Option<f32>,
    ) {
        self.sprites.add_atlas(
            AtlasLayout { side, has_fine_headings, least_beating_speed },
            rgba,
            palette,
        );
    }

    /// Sets how many beats the slowest wings have made, and how many more each faster rate has.
    #[wasm_bindgen(js_name = setWingbeat)]
    pub fn set_wingbeat(&mut self, beats: f64, beats_per_rate: f64) {
        let phase_of = |beats: f64| (beats.fract() * f64::from(u32::MAX)) as u32;
        self.wingbeat =
            Wingbeat { phase: phase_of(beats), phase_per_rate: phase_of(beats_per_rate) };
    }

    /// Replaces the canvas's pixels. The world's origin is at pixel `left`, `top`, and agents
    /// are drawn where they were `lag` seconds ago. A look that has a palette needs the world to
    /// have just worked its agents' levels out.
    ///
    /// The context is taken by value. `wasm-bindgen` keeps a borrowed one on a small stack of its
    /// own, which a trap would never pop.
    pub fn draw(
        &mut self,
        world: &RawWorld,
        context: CanvasRenderingContext2d,
        scale: f32,
        left: f32,
        top: f32,
        lag: f32,
    ) -> Result<(), JsValue> {
        let levels = world.agent_levels.take();
        self.sprites.draw(
            &world.world.view(),
            &levels,
            Viewport { scale, left, top, lag, wingbeat: self.wingbeat },
        );
        world.agent_levels.set(levels);

        let layout = self.sprites.layout();
        let pixels = Clamped(self.sprites.pixels());
        let image = ImageData::new_with_u8_clamped_array(pixels, layout.width as u32)?;
        // Only the rectangle that holds sprites is copied, so the rest has to be cleared.
        context.clear_rect(0.0, 0.0, layout.width as f64, layout.height as f64);
        let dirty = self.sprites.dirty_rect();
        // The image is shifted up and left, so that its margin falls outside the canvas.
        let shift = -(layout.margin as f64);
        context.put_image_data_with_dirty_x_and_dirty_y_and_dirty_width_and_dirty_height(
            &image,
            shift,
            shift,
            dirty.columns.start as f64,
            dirty.rows.start as f64,
            dirty.columns.len() as f64,
            dirty.rows.len() as f64,
        )
    }
}
