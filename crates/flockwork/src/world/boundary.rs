//! What `flockwork-wasm` and the fuzzer need beyond the public interface. None of it is promised.

pub use super::create::Creation;
pub use super::replay::{Keyframe, Replay};
pub use crate::base::simd::{splat, splat_int};
pub use crate::edits::assets::decode_asset;
pub use crate::edits::edit::Reply;
pub use crate::minds::host::{BrainCall, Host};
pub use crate::save::recording::read_recording;
pub use crate::step::pipeline::Phase;

use super::{World, long_texts};
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::limits;
use crate::edits::console;
use crate::edits::edit::Edit;
use crate::json::decode;
use crate::minds::functions::Functions;
use crate::query::listing;
use crate::save::envelope::{self, HEADER_BYTES};
use crate::scene::format::parse_scene;
use crate::scene::library::AssetKind;
use serde::Serialize;

/// Functions of these names, which `host` runs.
pub fn hosted_functions(host: Box<dyn Host>, brains: &[String], actions: &[String]) -> Functions {
    let mut functions = Functions { host: Some(host), ..Functions::new() };
    for name in brains {
        functions.brains.put(name, None);
    }
    for name in actions {
        functions.actions.put(name, None);
    }
    functions
}

/// Refuses a document that JavaScript could not hold as a string.
pub fn check_fits_string(document: &str) -> Result<()> {
    /// V8 has the lowest limit of the engines.
    const LONGEST_STRING: usize = (1 << 29) - 24;

    if document.len() <= LONGEST_STRING {
        return Ok(());
    }
    let cause = "This is over 512 MB as text, which JavaScript cannot hold. Save a snapshot.";
    Err(Error::new(ErrorCode::Limit, cause))
}

/// A built-in scene or a scene's text as strict JSON. Only its syntax is checked.
pub fn read_scene(name_or_text: &str) -> Result<String> {
    Ok(parse_scene(name_or_text)?.to_string())
}

/// Applies an edit that is written as JSON.
pub fn apply(world: &mut World, edit: &str) -> Result<Reply> {
    let json = decode::parse(edit)?;
    if let Some(values) = json.get("values") {
        long_texts::check_settings(values)?;
    }
    world.apply_json(&json)
}

/// The reply that [`apply`] would give. It changes nothing.
pub fn rehearse(world: &World, edit: &str) -> Result<Reply> {
    world.rehearse(&Edit::read(&decode::parse(edit)?)?)
}

/// Runs ticks, and tells `phase_ended` as each phase ends.
pub fn run(world: &mut World, ticks: u64, phase_ended: &mut dyn FnMut(Phase)) -> Result<()> {
    limits::TICKS_AT_ONCE.check(ticks)?;
    world.run(ticks, phase_ended);
    Ok(())
}

/// Fixes the edits recorded so far, for a keyframe, and returns how many they are.
pub fn seal_edits(world: &mut World) -> usize {
    world.journal.seal()
}

/// Ends the borrows that a question held when a trap cut it short.
pub fn end_borrows(world: &mut World) {
    let used_builtins = &mut world.state.library.used_builtins;
    *used_builtins = std::mem::take(used_builtins.get_mut()).into();
}

/// Works out now what the next read would otherwise work out and keep.
pub fn fill_caches(world: &World) {
    world.state.table();
}

/// Where the player is, if it is present.
pub fn player(world: &World) -> Option<[f64; 2]> {
    let position = world.state.environment.player.position()?;
    Some(position.to_array().map(decode::shortest_decimal))
}

/// The names that a world knows, for completion and menus.
#[derive(Serialize)]
pub struct Names<'a> {
    commands: Vec<&'a str>,
    prefabs: Vec<&'a str>,
    trees: Vec<&'a str>,
    brains: Vec<&'a str>,
    groups: Vec<&'a str>,
}

/// See [`Names`].
pub fn names(world: &World) -> Names<'_> {
    let library = &world.state.library;
    Names {
        commands: console::command_names().collect(),
        prefabs: library.names(AssetKind::Prefab).collect(),
        trees: library.names(AssetKind::Behavior).collect(),
        brains: library.brain_names().collect(),
        groups: world.state.labels(),
    }
}

/// The text of the `.behavior` file of a tree, loaded or built in.
pub fn tree_text<'a>(world: &'a World, name: &str) -> Result<&'a str> {
    world.state.library.tree_text(name)
}

/// A brain that the host's sandbox must hold.
#[derive(Serialize)]
pub struct BrainSource<'a> {
    name: &'a str,
    source: &'a str,
}

/// The brains from source text that have not been stopped.
pub fn brain_sources(world: &World) -> Vec<BrainSource<'_>> {
    let running = world.state.library.brains.iter().filter(|brain| brain.stopped.is_none());
    running
        .filter_map(|brain| {
            Some(BrainSource { name: &brain.name, source: brain.source.as_deref()? })
        })
        .collect()
}

/// Fills in the pose of each slot, which JavaScript has as `view().pose`.
pub fn poses(world: &World, poses: &mut Vec<u8>) {
    listing::poses(&world.state, poses);
}

/// A snapshot with a right header round any payload, for the fuzzer.
pub fn seal_snapshot(payload: &[u8]) -> Vec<u8> {
    envelope::seal([&[0; HEADER_BYTES], payload].concat())
}

/// The JSON Schema of a scene.
#[cfg(feature = "schema")]
pub fn schema() -> String {
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    let mut schema = generator.into_root_schema_for::<crate::scene::format::Scene>();
    // A body may leave its type to a parent or to the default, and may then fit several types.
    let body = schema.pointer_mut("/definitions/BodySettings").expect("a prefab has a body");
    let mut types = body.as_object_mut().and_then(|body| body.remove("oneOf")).unwrap_or_default();
    for body_type in types.as_array_mut().expect("a body has several types") {
        body_type["required"] = serde_json::json!([]);
    }
    body["anyOf"] = types;
    serde_json::to_string_pretty(&schema).expect("a schema is JSON")
}
