//! What a spawn gives its agents beyond their prefab: labels, a skin, a mind, a speed and a hive.

use super::assignment::{check_speed_factor, read_mind};
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::json::name::add_name;
use crate::scene::format::Spawn;
use crate::state::State;
use crate::state::archetype::{Archetype, MindSpec};
use crate::state::archetype_formulas::check_assigned_mind;
use crate::state::compiled_tree::CompiledTree;

/// Changes a prefab's archetype as a spawn asks. If that assigns a tree, it is returned compiled.
pub fn apply(
    state: &State,
    spawn: &Spawn,
    archetype: &mut Archetype,
) -> Result<Option<CompiledTree>> {
    if let Some(labels) = &spawn.groups {
        limits::LABELS.check_len(labels.len()).within("groups")?;
        archetype.groups.clear();
        for label in labels {
            add_name(&mut archetype.groups, label);
        }
    }
    archetype.skin.clone_from(&spawn.skin);
    if let Some(factor) = spawn.speed_factor {
        check_speed_factor(factor).within("speedFactor")?;
        archetype.speed_factor = factor.get();
    }
    if let Some(label) = &spawn.hive {
        if state.groups.existing_hive(label).within("hive")?.unison {
            archetype.assigned = Some(MindSpec::Unison);
        }
        archetype.hive = Some(label.clone());
    }

    let mut assigned_tree = None;
    if let Some(mind) = &spawn.mind {
        if archetype.is_in_unison() {
            let cause = "The members of a hive in unison run its tree, and no other mind.";
            return Err(Error::invalid(cause).within("mind"));
        }
        let label = spawn.assigned_to.as_ref().unwrap_or(archetype.default_assignee());
        let (mind, tree) = read_mind(state, mind, label).within("mind")?;
        check_assigned_mind(archetype, &mind, &state.model.declarations).within("mind")?;
        archetype.assigned = Some(mind);
        assigned_tree = tree;
    }
    if spawn.assigned_to.is_some() && assigned_tree.is_none() {
        return Err(Error::invalid("This goes with a tree in \"mind\".").within("assignedTo"));
    }
    Ok(assigned_tree)
}
