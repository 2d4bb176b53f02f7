//! A replay that JavaScript advances in slices, so that a page stays responsive.

use crate::{Functions, RawWorld, thrown};
use flockwork::boundary::Replay;
use wasm_bindgen::prelude::*;

/// A replay under way.
#[wasm_bindgen]
pub struct RawReplay(Replay);

#[wasm_bindgen]
impl RawReplay {
    /// Opens a recording, perhaps from a keyframe that came after so many edits.
    #[wasm_bindgen(constructor)]
    pub fn new(
        recording: &str,
        functions: Functions,
        to_tick: Option<f64>,
        keyframe: Option<Vec<u8>>,
        edits: u32,
    ) -> Result<Self, String> {
        let keyframe = keyframe.as_deref().map(|bytes| (bytes, edits as usize));
        thrown(Replay::new(recording, functions.0, to_tick.map(|tick| tick as u64), keyframe))
            .map(Self)
    }

    /// The tick reached.
    pub fn tick(&self) -> f64 {
        self.0.world().tick() as f64
    }

    /// The tick that it stops at.
    pub fn end(&self) -> f64 {
        self.0.end() as f64
    }

    /// The brains that the sandbox must hold before the next step.
    pub fn sources(&self) -> String {
        flockwork::boundary::sources(self.0.world())
    }

    /// Takes at most so many steps. True when the replay is over.
    pub fn advance(&mut self, steps: u32) -> bool {
        self.0.advance(steps.into())
    }

    /// The replayed world.
    pub fn finish(self) -> RawWorld {
        self.0.finish().into()
    }
}
