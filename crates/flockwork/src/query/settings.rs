//! The scene as it now stands, whole or one setting at a time.

use crate::base::error::{Error, Result, Within};
use crate::json::{decode, pointer};
use crate::scene::library::{AssetKind, Library, name_key};
use crate::space::obstacles::Obstacle;
use crate::state::State;
use flockwork_reader::names::quoted;
use flockwork_reader::{Data, Value};
use std::collections::BTreeSet;

/// The keys of a scene whose values are not in `State::scene`.
const KEPT_ELSEWHERE: [&str; 5] = ["prefabs", "obstacles", "assets", "brains", "seed"];

/// The obstacles as a scene writes them, each with its id.
pub fn obstacles_with_ids(state: &State) -> Value {
    let with_id = |obstacle: &Obstacle| {
        let mut members = vec![("id".to_owned(), f64::from(obstacle.id).into())];
        members.extend_from_slice(decode::to_value(&obstacle.settings).members());
        Value::from(Data::Map(members))
    };
    Data::List(state.environment.obstacles.list().iter().map(with_id).collect()).into()
}

/// The scene as it now stands, with its own prefabs and the built-in ones that it uses.
pub fn scene_document(state: &State) -> Value {
    let mut scene = state.scene.to_document();
    scene.put("seed", f64::from(state.environment.seed).into());
    scene.put("obstacles", obstacle_list(state));
    pointer::drop_nulls(&mut scene, None);
    scene.put("prefabs", state.library.peek(|| prefabs_in_use(state)));

    let mut assets = Value::map();
    for file in state.library.entries.iter().filter_map(|entry| entry.file.as_ref()) {
        assets.put(&file.name, Value::from(&*file.text));
    }
    state.library.tables.write_into(&mut assets);
    scene.put("assets", assets);

    let mut brains = Value::map();
    for brain in &state.library.brains {
        if let Some(source) = &brain.source {
            brains.put(&brain.name, Value::from(&**source));
        }
    }
    scene.put("brains", brains);
    scene
}

fn obstacle_list(state: &State) -> Value {
    let obstacles = state.environment.obstacles.list().iter();
    Data::List(obstacles.map(|obstacle| decode::to_value(&obstacle.settings)).collect()).into()
}

/// The prefabs that the scene defines or spawns, and those of living agents.
fn prefabs_in_use(state: &State) -> Value {
    let own = state.library.entries_of(AssetKind::Prefab).filter(|entry| entry.file.is_none());
    let own = own.map(|entry| &entry.name);
    let spawned = state.scene.spawn.iter().map(|spawn| &spawn.prefab);
    let living = state.archetypes.iter().map(|archetype| &archetype.prefab);
    let mut seen = BTreeSet::new();
    let mut prefabs = Vec::new();
    for name in own.chain(spawned).chain(living) {
        if !seen.insert(name_key(name)) {
            continue;
        }
        let Ok(prefab) = state.library.prefab(name) else { continue };
        // A `null` is kept only where it undoes something of the parent's.
        let parent =
            prefab.settings.parent.as_ref().and_then(|name| state.library.prefab(name).ok());
        let inherited = parent.as_ref().map(|parent| decode::to_value(&parent.settings));
        let settings = prefab.settings.filled();
        let mut document = parent.map_or_else(
            || decode::to_value(&settings),
            |parent| settings.written_over(&parent.settings),
        );
        pointer::drop_nulls(&mut document, inherited.as_ref());
        prefabs.push((prefab.name.as_str().to_owned(), document));
    }
    Data::Map(prefabs).into()
}

/// With `every_key`, it also has those that are not written while they are unset.
fn filled_prefab(library: &Library, name: &str, every_key: bool) -> Result<Value> {
    library.peek(|| {
        library.prefab_entry(name).within(name).within("prefabs")?;
        let settings = library.prefab(name)?.settings.filled();
        Ok(if every_key { settings.with_every_key() } else { decode::to_value(&settings) })
    })
}

/// The value of one setting, with defaults filled in. One that is unset is `null`.
pub fn setting(state: &State, path: &str) -> Result<Value> {
    let keys = pointer::split(path)?;
    if keys.is_empty() {
        return Ok(scene_document(state));
    }
    // Start from the smallest document that holds it. That accounts for the first so many keys.
    let (mut value, keys_used) = match &keys[..] {
        [first, name, rest @ ..] if first == "prefabs" => {
            (filled_prefab(&state.library, name, !rest.is_empty())?, 2)
        }
        [first] if first == "prefabs" => (state.library.peek(|| prefabs_in_use(state)), 1),
        [first, ..] if first == "obstacles" => (obstacle_list(state), 1),
        [first, ..] if KEPT_ELSEWHERE.contains(&first.as_str()) => (scene_document(state), 0),
        _ => (state.scene.with_every_key(), 0),
    };
    for (depth, key) in keys.iter().enumerate().skip(keys_used) {
        let Some(part) = pointer::part_mut(&mut value, key) else {
            let outer_keys = keys[..depth].iter().rev();
            return Err(outer_keys.fold(no_such_part(&value, key), |error, key| error.within(key)));
        };
        value = std::mem::take(part);
    }
    pointer::drop_nulls(&mut value, None);
    Ok(value)
}

fn no_such_part(value: &Value, key: &str) -> Error {
    if value.is_map() {
        return Error::unknown_key(
            key,
            &mut value.members().iter().map(|(known, _)| known.as_str()),
        );
    }
    Error::invalid(format!("There is no {} in {}.", quoted(key), value.describe())).within(key)
}
