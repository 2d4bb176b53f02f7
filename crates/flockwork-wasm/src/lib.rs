//! The boundary between `www/api` and the simulation. It holds no rules of its own.
//!
//! Edits and answers cross as JSON text, and columns as addresses in linear memory. An error
//! is thrown as the JSON text that a `FlockworkError` is made from.

#[cfg(all(target_arch = "wasm32", not(target_feature = "simd128")))]
compile_error!(
    "The wasm build needs `-C target-feature=+simd128`. A RUSTFLAGS variable overrides \
     .cargo/config.toml: unset it, or add the flag to it."
);

mod bindings;
mod host;
mod replay;
mod sprites;
mod world;

pub use bindings::stamper::Stamper;
pub use host::Functions;
pub use replay::RawReplay;
pub use world::RawWorld;

use flockwork::boundary;
use wasm_bindgen::prelude::*;

type Thrown<T> = Result<T, String>;

fn thrown<T>(result: flockwork::Result<T>) -> Thrown<T> {
    result.map_err(|error| boundary::describe(&error))
}

/// The names of the built-in scenes.
#[wasm_bindgen]
pub fn scenes() -> Vec<String> {
    flockwork::scenes().map(str::to_owned).collect()
}

/// The text of a file, whatever its encoding.
#[wasm_bindgen(js_name = readText)]
pub fn decode_text(bytes: &[u8]) -> Result<String, String> {
    thrown(flockwork::decode_text(bytes))
}

/// A built-in scene or a scene's text as strict JSON.
#[wasm_bindgen(js_name = readScene)]
pub fn read_scene(scene: &str) -> Result<String, String> {
    thrown(boundary::read_scene(scene))
}
