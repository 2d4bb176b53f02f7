//! What can be asked of scenes and files without making a world.

use super::answer::Refusal;
use flockwork::boundary;
use wasm_bindgen::prelude::*;

/// The names of the built-in scenes.
#[wasm_bindgen]
pub fn scenes() -> Vec<String> {
    flockwork::scenes().map(str::to_owned).collect()
}

/// The text of a file, whatever its encoding.
#[wasm_bindgen(js_name = readText)]
pub fn read_text(bytes: &[u8]) -> Result<String, Refusal> {
    Ok(flockwork::decode_text(bytes)?)
}

/// Like [`read_text`], for an asset, whose size is limited.
#[wasm_bindgen(js_name = readAssetText)]
pub fn read_asset_text(bytes: &[u8]) -> Result<String, Refusal> {
    Ok(boundary::decode_asset(bytes)?)
}

/// A built-in scene or a scene's text as strict JSON.
#[wasm_bindgen(js_name = readScene)]
pub fn read_scene(name_or_text: &str) -> Result<String, Refusal> {
    Ok(boundary::read_scene(name_or_text)?)
}
