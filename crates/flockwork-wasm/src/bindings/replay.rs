//! A replay that JavaScript advances a step at a time, so that a page stays responsive.

use super::answer::{Refusal, to_js};
use super::host::Functions;
use super::world::RawWorld;
use flockwork::boundary::{self, Keyframe, Replay};
use wasm_bindgen::prelude::*;

/// A replay under way.
#[wasm_bindgen]
pub struct RawReplay {
    replay: Replay,
}

#[wasm_bindgen]
impl RawReplay {
    /// Opens a recording. With a keyframe's `snapshot`, it starts there, after `edit_count` edits.
    #[wasm_bindgen(constructor)]
    pub fn new(
        text: String,
        functions: Functions,
        to_tick: Option<f64>,
        snapshot: Option<Vec<u8>>,
        edit_count: usize,
    ) -> Result<Self, Refusal> {
        let recording = boundary::read_recording(&text)?;
        // The text may be as large as the world, which can then use its memory.
        drop(text);
        let to_tick = to_tick.map(|tick| tick as u64);
        let keyframe = snapshot.as_deref().map(|snapshot| Keyframe { snapshot, edit_count });
        Ok(Self { replay: Replay::new(recording, functions.inner, to_tick, keyframe)? })
    }

    /// The tick that it has reached.
    #[wasm_bindgen(getter)]
    pub fn tick(&self) -> f64 {
        self.replay.world().tick() as f64
    }

    /// The tick that it stops at.
    #[wasm_bindgen(getter, js_name = endTick)]
    pub fn end_tick(&self) -> f64 {
        self.replay.end_tick() as f64
    }

    /// Whether the sandbox may lack a brain that the next step needs. Asking resets it.
    #[wasm_bindgen(js_name = takeHasNewBrains)]
    pub fn take_has_new_brains(&mut self) -> bool {
        self.replay.take_has_new_brains()
    }

    /// The brains that the sandbox must hold before the next step.
    #[wasm_bindgen(js_name = brainSources)]
    pub fn brain_sources(&self) -> JsValue {
        to_js(&boundary::brain_sources(self.replay.world()))
    }

    /// Takes one step. True when the replay is over.
    pub fn advance(&mut self) -> Result<bool, Refusal> {
        Ok(self.replay.advance()?)
    }

    /// The replayed world.
    pub fn finish(self) -> RawWorld {
        self.replay.finish().into()
    }
}
