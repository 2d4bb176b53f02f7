//! Who lives in a world and which groups are registered, in the terms of a scene.

use crate::agents::groups::Groups;
use crate::json::decode::{self, shortest_decimal};
use crate::json::name::Name;
use crate::scene::format::Spawn;
use crate::scene::group_settings::GroupSettings;
use crate::state::State;
use crate::state::archetype::{Archetype, MindSpec};
use flockwork_reader::Value;
use std::collections::BTreeMap;

/// A spawn entry for agents of this archetype, with a count of 0 and no place. It says only what
/// differs from the prefab.
pub fn entry_for(archetype: &Archetype) -> Spawn {
    let mut entry = Spawn::new(archetype.prefab.clone(), 0);
    let born_with = Archetype::new(archetype.prefab.clone(), (*archetype.settings).clone());
    if archetype.groups != born_with.groups {
        entry.groups = Some(archetype.groups.clone());
    }
    entry.skin.clone_from(&archetype.skin);
    entry.hive.clone_from(&archetype.hive);
    if archetype.speed_factor != 1.0 {
        entry.speed_factor = Some(shortest_decimal(archetype.speed_factor).into());
    }
    let object = |key, value| {
        let mut object = Value::map();
        object.put(key, value);
        Some(object)
    };
    entry.mind = match &archetype.assigned {
        // A hive in unison gives its members their mind.
        None | Some(MindSpec::Unison) => None,
        Some(MindSpec::Tree { name, label }) => {
            if label != archetype.default_assignee() {
                entry.assigned_to = Some(label.clone());
            }
            Some(name.as_str().into())
        }
        Some(MindSpec::Steering(steering)) => object("steering", decode::to_value(&**steering)),
        Some(MindSpec::Brain(name)) => object("brain", name.as_str().into()),
    };
    entry
}

/// How many agents there are of each kind, by the text of its [`entry_for`].
fn head_counts(state: &State) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for (index, archetype) in state.archetypes.iter().enumerate() {
        let kind = decode::to_json(&entry_for(archetype));
        *counts.entry(kind).or_default() += state.archetypes.population(index);
    }
    counts
}

/// Whether a world is as `start` is, but for where its agents have gone: it has made as many agents,
/// has as many of each kind, and has the same groups registered.
pub fn is_as_at_start(state: &State, start: &State) -> bool {
    let ids_used = |state: &State| state.last_id + 1 - state.spawned_ids.first;
    ids_used(state) == ids_used(start)
        && !state.archetypes.iter().any(|archetype| archetype.has_own_speed)
        && state.groups.has_test_data == start.groups.has_test_data
        && group_entries(&state.groups, &start.groups).is_empty()
        && head_counts(state) == head_counts(start)
}

/// The entries of a scene's `groups` that turn the registrations `before` into `wanted`.
pub fn group_entries(wanted: &Groups, before: &Groups) -> Vec<GroupSettings> {
    let settings_before = |label: &Name| before.get(label).map(GroupSettings::of);
    let mut entries = Vec::new();
    for group in &before.list {
        if wanted.get(&group.label).is_none() {
            entries.push(GroupSettings::removal(&group.label));
        }
    }
    for group in &wanted.list {
        let settings = GroupSettings::of(group);
        if settings_before(&group.label).as_ref() != Some(&settings) {
            entries.push(settings);
        }
    }
    entries
}
