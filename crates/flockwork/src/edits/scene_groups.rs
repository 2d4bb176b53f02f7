//! Registers the groups and hives that a scene lists, before any agent is spawned.

use crate::base::error::{Error, Result, Within};
use crate::scene::group_settings::GroupSettings;
use crate::state::State;
use crate::state::compiled_tree::CompiledTree;

/// It may fail half done.
pub fn register_all(state: &mut State) -> Result<()> {
    let scene = state.scene.clone();
    state.groups.has_test_data = scene.test_data;
    for (index, group) in scene.groups.iter().enumerate() {
        register(state, group).within_item("groups", index)?;
    }
    Ok(())
}

/// The world must have no agents yet, since this may take a hive away.
fn register(state: &mut State, settings: &GroupSettings) -> Result<()> {
    let GroupSettings { label, behavior, hive, removed } = settings;
    if let Some(index) = state.groups.index_of(label) {
        state.groups.list.remove(index);
    }
    if *removed {
        if behavior.is_some() || hive.is_some() {
            let cause = "A group that is removed has no \"behavior\" and no \"hive\".";
            return Err(Error::invalid(cause).within("removed"));
        }
    } else {
        state.groups.register(label, hive.is_some(), behavior.clone())?;
    }
    if let Some(given) = hive
        && let Some(hive) = state.groups.hive_mut(label)
    {
        hive.behavior.clone_from(&given.behavior);
        hive.unison = given.unison;
        if given.unison {
            let missing = || Error::invalid("A hive in unison needs a \"behavior\".");
            let name = given.behavior.as_ref().ok_or_else(missing);
            let tree = name.and_then(|name| CompiledTree::link(name, &state.library));
            state.archetypes.put_tree(tree.within("behavior").within("hive")?);
        }
    }
    state.invalidate_table();
    Ok(())
}
