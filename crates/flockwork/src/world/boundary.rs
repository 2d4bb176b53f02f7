//! What `flockwork-wasm` and the fuzzer need beyond the public interface. None of it is promised.

pub use super::create::Creation;
pub use super::replay::{Keyframe, Replay};
pub use crate::base::simd::{splat, splat_int};
pub use crate::edits::assets::decode_asset;
pub use crate::edits::edit::Reply;
pub use crate::minds::host::{ActionCall, ActionReply, ActionSite, BrainCall, Host};
pub use crate::save::recording::read_recording;
pub use crate::step::pipeline::Phase;

use super::{World, long_texts};
use crate::agents::storage::Reordering;
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::limits;
use crate::base::random::{Purpose, RandomStream};
use crate::edits::console;
use crate::edits::edit::Edit;
use crate::json::{decode, pointer};
use crate::minds::functions::Functions;
use crate::minds::model::declarations::Holder;
use crate::minds::model::scope::{Context, FUNCTIONS};
use crate::query::{levels, listing};
use crate::save::envelope::{self, HEADER_BYTES};
use crate::scene::format::parse_scene;
use crate::scene::library::AssetKind;
use crate::state::State;
use crate::state::archetype_formulas::context_of;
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
    world.rehearse(&Edit::read(&decode::parse(edit)?, world.state.has_z())?)
}

/// Refuses more ticks than one call may run.
pub fn check_tick_count(ticks: u64) -> Result<()> {
    limits::TICKS_AT_ONCE.check(ticks)
}

/// Runs ticks, and tells `phase_ended` as each phase ends.
pub fn run(world: &mut World, ticks: u64, phase_ended: &mut dyn FnMut(Phase)) -> Result<()> {
    check_tick_count(ticks)?;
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
pub fn player(world: &World) -> Option<Vec<f64>> {
    let position = world.state.environment.player.position()?;
    let coordinates = position.extend(0.0).to_array().map(decode::shortest_decimal);
    Some(coordinates[..world.dimensions() as usize].to_vec())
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

/// Fills in where the agent in each slot is on the scale of its prefab's `colorBy`, from 0 to 255.
pub fn color_levels(world: &World, levels: &mut Vec<u8>) {
    world.with_measure_faults(|faults| levels::agent_levels(&world.state, levels, faults));
}

/// Fills in how much of its colour each cell has in one layer of the patches' `show`, from 0 to 255.
pub fn patch_levels(world: &World, layer: usize, levels: &mut Vec<u8>) {
    world.with_measure_faults(|faults| levels::patch_levels(&world.state, layer, levels, faults));
}

/// The first id that was given out since the scene was last spawned.
pub fn first_spawned_id(world: &World) -> u32 {
    world.state.spawned_ids.first
}

/// A count that grows whenever a tick changes what [`World::looks`] gives.
pub fn looks_version(world: &World) -> u64 {
    world.state.archetypes.change_count()
}

/// The fuzzer tries each version of the snapshot up to this one.
pub const NEWEST_SNAPSHOT_VERSION: u32 = envelope::NEWEST_VERSION;

/// A snapshot with a right header round any payload, for the fuzzer.
pub fn seal_snapshot(payload: &[u8], version: u32) -> Vec<u8> {
    envelope::seal([&[0; HEADER_BYTES], payload].concat(), version)
}

/// Stores the agents in another order, for tests that nothing depends on it.
pub fn shuffle_storage(world: &mut World, seed: u32) {
    let agents = &mut world.state.agents;
    let mut stream = RandomStream::new(seed, 0, Purpose::Spawn, 0);
    let mut reordering = Reordering::default();
    reordering.order.extend(0..agents.columns.len() as u32);
    for last in 1..reordering.order.len() {
        reordering.order.swap(last, stream.below(last as u32 + 1) as usize);
    }
    agents.reorder(&mut reordering);
    agents.mark_unsorted();
    world.state.occupancy = None;
}

/// The words that a formula can have, for completion.
#[derive(Serialize)]
pub struct FormulaWords {
    names: Vec<String>,
    functions: Vec<&'static str>,
}

/// The words of the formula at a pointer, with those that it has within a `sum` or the like.
pub fn formula_words(world: &World, pointer: &str) -> Result<FormulaWords> {
    let State { library, model, .. } = &world.state;
    let declarations = &model.declarations;
    let keys = pointer::split(pointer)?;
    let mut names = match &keys[..] {
        [first, name, ..] if first == "prefabs" => {
            let prefab = library.peek(|| library.prefab(name))?.settings;
            let context = Context { claim: Some(0), ..context_of(&prefab, declarations, "") };
            let mut names = context.names();
            names.extend(context.sense_names().map(str::to_owned));
            names
        }
        [first, ..] if first == "patches" => Context::new(declarations, Holder::Patches).names(),
        // A define may be used anywhere, and a measure may go over agents.
        _ => {
            let mut names =
                Context { claim: Some(0), ..Context::new(declarations, Holder::Agents) }.names();
            names.extend_from_slice(&declarations.agent_vars);
            names.extend(["agents".to_owned(), "patches".to_owned()]);
            names
        }
    };
    names.extend(declarations.defines.names().chain(["pi", "true", "false"]).map(str::to_owned));
    let of_host = FUNCTIONS.iter().map(|&(name, _)| name);
    Ok(FormulaWords {
        names,
        functions: flockwork_formula::function_names(world.state.has_z()).chain(of_host).collect(),
    })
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
