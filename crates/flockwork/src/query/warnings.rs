//! What is odd in a world's settings, though not wrong enough to be refused.

use super::settings::setting;
use crate::base::error::Error;
use crate::json::name::Name;
use crate::scene::library::AssetKind;
use crate::state::State;
use flockwork_reader::names::{quoted, same, suggest};

/// A warning if a pointer of the slider at `index` names no setting. Such a slider does no harm,
/// and a world's own scene has one as soon as the rule that it points at has been removed.
pub fn stale_slider(state: &State, index: usize, path: &str) -> Option<String> {
    let error = setting(state, path).err()?;
    let label = quoted(&state.scene.sliders[index].label);
    Some(format!("/sliders/{index}: {label} names no setting: {error}"))
}

/// A warning for each param that a stage or a preset sets, but that the scene does not have. Setting one
/// makes it, so a misspelt name would otherwise pass unseen.
pub fn unknown_staged_params(state: &State) -> Vec<String> {
    /// Each is looked for among all the params, so a scene gets no more warnings than this.
    const MOST_WARNINGS: usize = 20;
    let scene = &*state.scene;
    let mut warnings = Vec::new();
    for (key, stages) in [("stages", &scene.stages), ("presets", &scene.presets)] {
        for (index, stage) in stages.iter().enumerate() {
            for (path, _) in stage.set.members() {
                if let Some(name) = path.strip_prefix("/params/")
                    && warnings.len() < MOST_WARNINGS
                    && scene.params.get(name).is_none()
                {
                    let error = Error::unknown("param", name, &mut scene.params.names());
                    warnings.push(format!("/{key}/{index}: {error}"));
                }
            }
        }
    }
    warnings
}

/// A warning for each radius of the user's own prefabs that reaches further than its agents sense.
pub fn capped_radii(state: &State) -> Vec<String> {
    let library = &state.library;
    let mut warnings = Vec::new();
    for entry in library.entries_of(AssetKind::Prefab) {
        let Ok(prefab) = library.peek(|| library.prefab(&entry.name)) else { continue };
        for warning in prefab.settings.steering.iter().flat_map(|steering| steering.warnings()) {
            warnings.push(format!("The prefab {}: {warning}", quoted(&entry.name)));
        }
    }
    warnings
}

/// A warning if the bounds are given a top but no bottom. That looks like a floor at z = 0.
pub fn unstated_floor(state: &State) -> Vec<String> {
    let bounds = &state.scene.bounds;
    if bounds.max.z().is_none() || bounds.min.z().is_some() {
        return Vec::new();
    }
    vec!["/bounds/min has no z, so the floor is at −20. Give it a third number.".to_owned()]
}

/// A warning for each tree that a group of the scene names, but that the world does not have. The
/// tree may yet be loaded, so it is no error.
pub fn missing_group_trees(state: &State) -> Vec<String> {
    let library = &state.library;
    let mut warnings = Vec::new();
    for (index, group) in state.scene.groups.iter().enumerate() {
        let hive_tree = group.hive.as_ref().and_then(|hive| hive.behavior.as_ref());
        for name in group.behavior.iter().chain(hive_tree) {
            if !library.names(AssetKind::Behavior).any(|known| same(known, name)) {
                let error = Error::unknown("tree", name, &mut library.names(AssetKind::Behavior));
                warnings.push(format!("/groups/{index}: {error}"));
            }
        }
    }
    warnings
}

/// A warning for each label that a formula or a sense asks about, but that nothing gives an agent. A
/// program may yet tag some with it, so it is no error.
pub fn unused_labels(state: &State) -> Vec<String> {
    let wanted = &state.model.usage.labels;
    if wanted.is_empty() {
        return Vec::new();
    }
    let library = &state.library;
    let prefabs = library
        .names(AssetKind::Prefab)
        .filter_map(|name| library.peek(|| library.prefab(name)).ok());
    let of_prefabs: Vec<Name> = prefabs.flat_map(|prefab| prefab.settings.groups).collect();
    let of_spawns = state.scene.spawn.iter().flat_map(|spawn| spawn.groups.iter().flatten());
    let mut known = state.labels();
    for label in of_prefabs.iter().chain(of_spawns) {
        if !known.contains(&label.as_str()) {
            known.push(label);
        }
    }
    let warning = |label: &Name| {
        let advice = suggest(label, &mut known.iter().copied());
        format!(
            "The model asks about the label {}, which no prefab has in its \"groups\".{advice}",
            quoted(label)
        )
    };
    wanted.iter().filter(|label| !known.contains(&label.as_str())).map(warning).collect()
}
