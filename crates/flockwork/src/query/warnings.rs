//! What is odd in a world's settings, though not wrong enough to be refused.

use super::settings::setting;
use crate::base::error::Error;
use crate::scene::library::AssetKind;
use crate::state::State;
use flockwork_reader::names::{quoted, same};

/// A warning if a pointer of the slider at `index` names no setting. Such a slider does no harm,
/// and a world's own scene has one as soon as the rule that it points at has been removed.
pub fn stale_slider(state: &State, index: usize, path: &str) -> Option<String> {
    let error = setting(state, path).err()?;
    let label = quoted(&state.scene.sliders[index].label);
    Some(format!("/sliders/{index}: {label} names no setting: {error}"))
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
