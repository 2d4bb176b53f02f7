//! A world that JavaScript makes a step at a time, so that a page stays responsive.

use super::answer::Refusal;
use super::host::Functions;
use super::world::RawWorld;
use flockwork::boundary::Creation;
use wasm_bindgen::prelude::*;

/// A world that is being made from a scene.
#[wasm_bindgen]
pub struct RawCreation {
    creation: Creation,
}

#[wasm_bindgen]
impl RawCreation {
    /// From a built-in scene's name or a scene's text. With `is_object`, a program wrote the text.
    #[wasm_bindgen(constructor)]
    pub fn new(
        scene: &str,
        is_object: bool,
        seed: Option<u32>,
        functions: Functions,
    ) -> Result<Self, Refusal> {
        let begin = if is_object { Creation::from_object } else { Creation::from_text };
        Ok(Self { creation: begin(scene, seed, functions.inner)? })
    }

    /// Takes one step. True when the world is made.
    pub fn advance(&mut self) -> Result<bool, Refusal> {
        Ok(self.creation.advance()?)
    }

    /// The world, after any steps that are left.
    pub fn finish(self) -> Result<RawWorld, Refusal> {
        Ok(self.creation.finish()?.into())
    }
}
