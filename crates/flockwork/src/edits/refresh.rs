//! Brings living agents up to date after their prefabs or trees have changed in the library.

use super::model;
use crate::agents::agent_state::Blackboard;
use crate::base::error::Result;
use crate::base::math::level_ahead;
use crate::scene::library::{AssetKind, Library, LibraryEntry};
use crate::state::State;
use crate::state::compiled_tree::{CompiledTree, compile_own_tree};

/// What no longer resolves carries on as it was, since files may be loaded in any order. But with
/// `library_before`, a prefab that has been broken since then is an error.
pub fn refresh_agents(state: &mut State, library_before: Option<&Library>) -> Result<()> {
    if let Some(before) = library_before {
        check_nothing_broke(&state.library, before)?;
    }
    for old in state.archetypes.trees().to_vec() {
        let tree = CompiledTree::link(&old.name, &state.library)
            .or_else(|_| CompiledTree::relink(&old.sources, &state.library))?;
        state.archetypes.put_tree(tree);
    }
    for index in 0..state.archetypes.len() {
        refresh_archetype(state, index, library_before.is_some())?;
    }
    state.invalidate_table();
    model::refresh(state)
}

/// Refuses a prefab that does not resolve, unless it did not before either and is unchanged.
fn check_nothing_broke(library: &Library, before: &Library) -> Result<()> {
    let was_broken_already = |entry: &LibraryEntry| {
        let old = before.find(AssetKind::Prefab, &entry.name);
        old.is_some_and(|old| old.document == entry.document) && before.prefab(&entry.name).is_err()
    };
    for entry in library.entries_of(AssetKind::Prefab) {
        if let Err(error) = library.prefab(&entry.name)
            && !was_broken_already(entry)
        {
            return Err(error);
        }
    }
    Ok(())
}

/// With `is_strict`, a new mind that does not exist is an error, and so is a solid body where there
/// is no ground. Otherwise the archetype waits.
fn refresh_archetype(state: &mut State, index: usize, is_strict: bool) -> Result<()> {
    let name = state.archetypes[index].prefab.clone();
    let old = state.archetypes[index].settings.clone();
    let Ok(resolved) = state.library.prefab(&name) else { return Ok(()) };
    let new = resolved.settings;
    if new == *old {
        return Ok(());
    }
    let must_land = state.has_z() && new.solid_radius().is_some() && old.solid_radius().is_none();
    if must_land && let Err(error) = state.environment.bounds.check_ground() {
        let error = error.within("type").within("body").within(&name).within("prefabs");
        return if is_strict { Err(error) } else { Ok(()) };
    }
    let has_new_mind = new.behavior != old.behavior || new.brain != old.brain;
    match compile_own_tree(&new, &state.library) {
        Ok(Some(tree)) => state.archetypes.put_tree(tree),
        Err(error) if has_new_mind && is_strict => {
            return Err(error.within(&name).within("prefabs"));
        }
        Err(_) if has_new_mind => return Ok(()),
        Ok(None) | Err(_) => {}
    }
    if has_new_mind {
        forget_own_minds(state, index);
    }
    if must_land {
        land(state, index);
    }
    if new.body != old.body {
        state.disturbances.is_due = true;
        state.disturbances.is_anywhere |= new.solid_radius() > old.solid_radius();
        state.occupancy = None;
    }
    let mut archetype = state.archetypes[index].clone();
    let had_states = archetype.needs_state();
    archetype.update_settings(new);
    if archetype.needs_state() && !had_states {
        let slots = state.slots_of_archetypes(&[index as u32]);
        state.agents.states.reserve_items(slots.len())?;
        for slot in slots {
            state.agents.ensure_state(slot);
        }
    }
    state.archetypes.replace(index, archetype);
    Ok(())
}

/// Puts the birds of an archetype level on the ground below them, for their new solid bodies.
fn land(state: &mut State, archetype: usize) {
    for slot in state.slots_of_archetypes(&[archetype as u32]) {
        let columns = &mut state.agents.columns;
        columns.z[slot] = 0.0;
        columns.set_direction_xyz(slot, level_ahead(columns.direction_xyz(slot)));
    }
}

/// Clears what the agents of an archetype kept for their prefab's mind, running or remembered.
fn forget_own_minds(state: &mut State, archetype: usize) {
    let is_own_mind_running = state.archetypes[archetype].assigned.is_none();
    for slot in state.slots_of_archetypes(&[archetype as u32]) {
        if let Some(agent) = state.agents.states.get_mut(slot) {
            if is_own_mind_running {
                agent.blackboard = Blackboard::default();
            } else {
                agent.remembered = None;
            }
        }
    }
}
