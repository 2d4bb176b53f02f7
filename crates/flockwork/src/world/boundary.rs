//! What `flockwork-wasm` and the fuzzer need beyond the public interface. None of it is promised.

pub use crate::base::simd::{splat, splat_int};

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::json::decode::{self, to_json};
use crate::minds::functions::Functions;
use crate::scene::library::AssetKind;
use crate::world::World;

pub use crate::minds::functions::{BrainCall, Host};
pub use crate::save::Replay;
pub use crate::step::pipeline::Phase;

/// Functions of these names, which `host` runs.
pub fn hosted(host: Box<dyn Host>, brains: Vec<String>, actions: Vec<String>) -> Functions {
    let brains = brains.into_iter().map(|name| (name, None)).collect();
    Functions {
        brains,
        actions: actions.into_iter().map(|name| (name, None)).collect(),
        host: Some(host),
    }
}

/// Makes a world from JSON that a program wrote, whose lines would mean nothing to the user.
pub fn from_object(json: &str, seed: Option<u32>, functions: Functions) -> Result<World> {
    limits::TEXT_BYTES.check_len(json.len())?;
    World::from_document(&decode::parse(json)?, seed, functions)
}

/// Applies an edit that is written as JSON, and returns its reply as JSON.
pub fn apply(world: &mut World, edit: &str) -> Result<String> {
    Ok(world.apply(&decode::parse(edit)?)?.to_string())
}

/// Runs ticks, and tells `done` as each phase ends.
pub fn run(world: &mut World, ticks: u64, done: &mut dyn FnMut(Phase)) -> Result<()> {
    limits::TICKS_AT_ONCE.check(ticks)?;
    world.run(ticks, done);
    Ok(())
}

/// Answers a question about a world, as JSON.
pub fn query(world: &mut World, question: &str, text: Option<&str>, id: u32) -> Result<String> {
    let library = &world.state.library;
    let names = |sort| library.names(sort).collect::<Vec<_>>();
    Ok(match question {
        "looks" => to_json(&world.looks()),
        "obstacles" => world.obstacles(),
        "scene" => world.scene(),
        "get" => world.get(text.unwrap_or_default())?,
        "groups" => to_json(&world.groups()),
        "inspect" => to_json(&world.inspect(id)?),
        "metrics" => to_json(&world.metrics(text)),
        "messages" => to_json(&world.messages()),
        "recording" => world.recording(),
        "matchesRecording" => to_json(&world.matches_recording()),
        "sources" => sources(world),
        "sealEdits" => to_json(&(world.journal.seal() as u32)),
        "player" => to_json(&world.state.environment.player.position()),
        "names" => {
            let own = library.brains.iter().map(|brain| &*brain.name);
            let built_in = crate::step::brains::BUILT_IN
                .map(|brain| brain.0)
                .into_iter()
                .filter(|name| library.brain(name).is_none());
            let commands = crate::edits::COMMANDS.iter().map(|command| command.name).collect();
            to_json(&[
                commands,
                names(AssetKind::Prefab),
                names(AssetKind::Behavior),
                own.chain(built_in).collect(),
                world.state.labels(),
            ])
        }
        "treeText" => to_json(&library.tree_text(text.unwrap_or_default())?),
        _ => return Err(Error::invalid("There is no such question.")),
    })
}

/// The names and source texts of the sandboxed brains that have not been stopped, as JSON.
pub fn sources(world: &World) -> String {
    let running = world.state.library.brains.iter().filter(|brain| brain.stopped.is_none());
    to_json(
        &running
            .filter_map(|brain| Some([&*brain.name, brain.source.as_deref()?]))
            .collect::<Vec<_>>(),
    )
}

/// A built-in scene or a scene's text as strict JSON, unchecked.
pub fn read_scene(scene: &str) -> Result<String> {
    Ok(crate::scene::format::parse_scene(scene)?.to_string())
}

/// Fills in each slot's pose; see `view().pose`.
pub fn poses(world: &World, poses: &mut Vec<u8>) {
    world.state.poses(poses);
}

/// A snapshot with a right header round any payload, for the fuzzer.
pub fn seal_snapshot(payload: &[u8]) -> Vec<u8> {
    crate::save::envelope::seal([&[0; crate::save::envelope::HEADER_BYTES], payload].concat())
}

/// An error as the JSON that a `FlockworkError` is made from.
pub fn describe(error: &Error) -> String {
    to_json(&(error.to_string(), error.code(), error.pointer(), error.line(), error.column()))
}

/// The JSON Schema of a scene.
#[cfg(feature = "schema")]
pub fn schema() -> String {
    let settings = schemars::generate::SchemaSettings::draft07();
    let mut schema =
        settings.into_generator().into_root_schema_for::<crate::scene::format::Scene>();
    // A body may leave its type to a parent, or to the default.
    let body = schema.pointer_mut("/definitions/BodySettings").expect("a prefab has a body");
    let mut types = body.as_object_mut().and_then(|it| it.remove("oneOf")).unwrap_or_default();
    types
        .as_array_mut()
        .into_iter()
        .flatten()
        .for_each(|it| it["required"] = serde_json::json!([]));
    body["anyOf"] = types;
    serde_json::to_string_pretty(&schema).expect("a schema is JSON")
}
