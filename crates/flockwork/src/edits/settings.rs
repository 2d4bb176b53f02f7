//! Changes a scene's settings while its world runs.

use super::{assets, model, obstacles, population, refresh};
use crate::agents::storage::Agents;
use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::json::name::Name;
use crate::json::pointer;
use crate::scene::format::{Scene, means_space};
use crate::scene::library::{AssetKind, Library, LibraryEntry, name_key};
use crate::scene::prefab::Prefab;
use crate::space::variables::Variables;
use crate::state::State;
use crate::state::archetypes::Archetypes;
use crate::state::spawned_ids::SpawnedIds;
use flockwork_reader::names::{quoted, same};
use flockwork_reader::{Data, Value};
use std::collections::BTreeMap;
use std::rc::Rc;

/// Setting anything under one of these keys empties the world and spawns the scene again.
pub const RESPAWNING_KEYS: [&str; 6] =
    ["spawn", "dt", "dimensions", "bounds", "groups", "testData"];

pub struct SetOutcome {
    /// If so, the scene's `commands` have not been run again. That is for the caller to choose.
    pub has_respawned: bool,
}

/// Changes settings, given as an object of values by JSON Pointer. It may fail half done.
pub fn set(state: &mut State, values: &Value) -> Result<SetOutcome> {
    let outcome = set_without_spawning(state, values)?;
    if outcome.has_respawned {
        population::spawn_scene(state)?;
    }
    Ok(outcome)
}

/// Like [`set`], but a respawn leaves the world empty, for the caller to fill.
pub fn set_without_spawning(state: &mut State, values: &Value) -> Result<SetOutcome> {
    if model::set_params(state, values) {
        return Ok(SetOutcome { has_respawned: false });
    }
    let library_before = state.library.clone();
    // The call's other values are read for the new dimensions, wherever in it those are given.
    let had_z = state.has_z();
    if let Some((_, dimensions)) = values.members().iter().rfind(|(path, _)| path == "/dimensions")
    {
        state.library.has_z = means_space(dimensions);
        state.environment.bounds.has_z = state.library.has_z;
    }
    // The scene's other keys are changed in one document, which is checked as a whole at the end.
    let mut scene_document = None;
    let mut respawns = false;
    let mut removed_prefabs = Vec::new();
    for (path, value) in values.members() {
        let keys = pointer::split(path)?;
        if keys.is_empty() {
            return Err(Error::invalid("Set the parts of a scene, or make a new world of it."));
        }
        let refuse = |cause| Err(Error::new(ErrorCode::WrongState, cause).within(&keys[0]));
        match (keys[0].as_str(), &keys[1..]) {
            ("prefabs", []) if value.is_map() => {
                let (gone, given): (Vec<_>, _) =
                    value.members().iter().cloned().partition(|(_, prefab)| prefab.is_null());
                put_prefabs(&mut state.library, &Data::Map(given).into())?;
                removed_prefabs.extend(gone.into_iter().map(|(name, _)| name));
            }
            ("prefabs", [name]) if value.is_null() => removed_prefabs.push(name.clone()),
            ("prefabs", [name, rest @ ..]) => {
                set_prefab(&mut state.library, name, rest, value).within(name).within("prefabs")?;
            }
            ("obstacles", rest) => obstacles::set(state, rest, value)?,
            ("assets", [file]) => {
                let loaded = expect_text(value).and_then(|text| assets::load(state, file, text));
                loaded.within(file).within("assets")?;
            }
            ("prefabs" | "assets", _) => return refuse("Set one member at a time, by its name."),
            ("brains", _) => return refuse("Give a brain's source to loadBrain."),
            ("seed" | "version" | "lenient", _) => {
                return refuse("This is fixed when the world is made.");
            }
            (key, _) => {
                respawns |= RESPAWNING_KEYS.contains(&key);
                let document = scene_document.get_or_insert_with(|| state.scene.with_every_key());
                pointer::write(document, None, &keys, value.clone())?;
            }
        }
    }
    if let Some(document) = scene_document {
        state.scene = Rc::new(Scene::read(&document)?);
    }
    if respawns {
        empty_world(state)?;
    }
    if had_z && !state.has_z() {
        obstacles::check_in_plane(state)?;
        assets::check_trees_in_plane(&state.library)?;
    }
    // Prefabs go last, so that one call can also take away whatever uses them.
    for name in &removed_prefabs {
        remove_prefab(state, name).within(name).within("prefabs")?;
    }
    refresh::refresh_agents(state, Some(&library_before))?;
    Ok(SetOutcome { has_respawned: respawns })
}

pub fn expect_text(value: &Value) -> Result<&str> {
    value
        .text()
        .ok_or_else(|| Error::invalid(format!("Expected a string, not {}.", value.describe())))
}

fn expect_prefab(document: &Value) -> Result<()> {
    if document.is_map() {
        return Ok(());
    }
    Err(Error::invalid(format!("A prefab is an object, not {}.", document.describe())))
}

/// Removes every agent, hive and value of a var, and takes on the scene's `dt`, dimensions and bounds.
/// Only the groups of loaded files stay registered.
fn empty_world(state: &mut State) -> Result<()> {
    state.agents = Agents::new(state.scene.has_z()).into();
    state.archetypes = Archetypes::default();
    state.occupancy = None;
    state.environment.world_vars = Variables::default();
    state.environment.patch_vars = Variables::default();
    state.spawned_ids = SpawnedIds::after(state.last_id);
    state.environment.set_dt(state.scene.dt.precise());
    state.environment.bounds = state.scene.bounds.compile(state.scene.has_z());
    state.groups.clear();
    for entry in state.library.entries_of(AssetKind::Group) {
        assets::register_group(&mut state.groups, &entry.document, &mut Vec::new())?;
    }
    state.invalidate_table();
    Ok(())
}

/// Puts each member of a scene's `prefabs` in the library.
pub fn put_prefabs(library: &mut Library, prefabs: &Value) -> Result<()> {
    let mut indexes = BTreeMap::new();
    for (index, (name, document)) in prefabs.members().iter().enumerate() {
        let result = match indexes.insert(name_key(name), index) {
            Some(earlier) => {
                let (twin, _) = &prefabs.members()[earlier];
                let cause = format!("Names ignore letter case, so this is {} again.", quoted(twin));
                Err(Error::invalid(cause))
            }
            None => put_prefab(library, name, document),
        };
        result.within(name).within("prefabs")?;
    }
    Ok(())
}

fn put_prefab(library: &mut Library, name: &str, document: &Value) -> Result<()> {
    expect_prefab(document)?;
    library.put(LibraryEntry::new(AssetKind::Prefab, Name::new(name)?, document.clone()))
}

/// Removes one of the user's prefabs. If it hid a built-in one, its agents become of that.
fn remove_prefab(state: &mut State, name: &str) -> Result<()> {
    let State { library, archetypes, scene, .. } = state;
    if !library.entries.remove(AssetKind::Prefab, name) {
        library.prefab_entry(name)?;
        return Err(Error::invalid("A built-in prefab cannot be removed."));
    }
    if library.names(AssetKind::Prefab).any(|builtin| same(builtin, name)) {
        return Ok(());
    }
    let refuse = |cause| Err(Error::new(ErrorCode::WrongState, cause));
    if archetypes.iter().any(|archetype| same(&archetype.prefab, name)) {
        return refuse("There are agents of this prefab. Remove them first.");
    }
    if scene.spawn.iter().any(|spawn| same(&spawn.prefab, name)) {
        return refuse("The scene spawns this prefab. Take it out of \"spawn\" first.");
    }
    Ok(())
}

/// Sets the part of a prefab that `keys` lead to. With no keys, that is all of it.
fn set_prefab(library: &mut Library, name: &str, keys: &[String], value: &Value) -> Result<()> {
    if keys.is_empty() {
        expect_prefab(value)?;
        // One that replaces another keeps that one's spelling, which living agents go by.
        let old = library.find(AssetKind::Prefab, name);
        return put_prefab(library, old.as_ref().map_or(name, |old| &old.name), value);
    }
    let entry = library.prefab_entry(name)?;
    let filled = library.prefab(name).ok().map(|prefab| prefab.settings.with_every_key());
    let mut written = Value::clone(&entry.document);
    match keys {
        [key] if !value.is_null() => Prefab::drop_other_minds(&mut written, key),
        // The settings of one type of body mean nothing to another.
        [body, key] if body == "body" && key == "type" => {
            written.take("body");
        }
        _ => {}
    }
    pointer::write(&mut written, filled.as_ref(), keys, value.clone())?;
    library.put(LibraryEntry::new(AssetKind::Prefab, entry.name, written))
}
