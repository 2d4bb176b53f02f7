//! Orders to a label: a new mind, the old one back, or a speed.

use super::membership::{ArchetypeChanges, AssignedProgress, change_archetypes, leave_hive};
use crate::base::error::{Error, Result, Within};
use crate::base::limits::LARGEST_SPEED_FACTOR;
use crate::json::decode;
use crate::json::name::Name;
use crate::json::quantity::Amount;
use crate::json::skin::Skin;
use crate::minds::steering::settings::Steering;
use crate::state::State;
use crate::state::archetype::MindSpec;
use crate::state::archetype_formulas::check_assigned_mind;
use crate::state::compiled_tree::CompiledTree;
use flockwork_behavior::Cursor;
use flockwork_reader::Value;
use std::rc::Rc;

pub struct Assignment<'a> {
    /// A tree's name, `{ steering }` or `{ brain }`.
    pub mind: &'a Value,
    /// A new skin to go with it.
    pub skin: Option<&'a Skin>,
    /// Whether all join the label's hive, and run the tree as one.
    pub unison: bool,
}

/// The slots of those whom an order to a label reaches: its carriers and its hive's members.
pub fn recipients(state: &State, label: &str) -> Vec<usize> {
    state.slots_of_archetypes(&state.archetypes.reached_by(label))
}

/// Reads a mind, and compiles it if it is a tree.
pub fn read_mind(
    state: &State,
    mind: &Value,
    label: &Name,
) -> Result<(MindSpec, Option<CompiledTree>)> {
    if let Some(name) = mind.text() {
        let tree = CompiledTree::link(name, &state.library)?;
        return Ok((MindSpec::Tree { name: tree.name.clone(), label: label.clone() }, Some(tree)));
    }
    let [(key, content)] = mind.members() else {
        return Err(Error::invalid("A mind is a tree's name, { steering } or { brain }."));
    };
    match key.as_str() {
        "steering" => Ok((
            MindSpec::Steering(Rc::new(Steering::read(content, state.has_z()).within(key)?)),
            None,
        )),
        "brain" => {
            let name: Name = decode::strict(content).within(key)?;
            state.library.check_brain(&name).within(key)?;
            Ok((MindSpec::Brain(name), None))
        }
        _ => Err(Error::unknown_key(key, &mut ["steering", "brain"].into_iter())),
    }
}

/// Gives a label's recipients a mind, and returns how many they are.
pub fn assign(state: &mut State, label: &Name, assignment: Assignment) -> Result<usize> {
    let Assignment { mind, skin, unison } = assignment;
    let (mut mind, tree) = read_mind(state, mind, label).within("mind")?;
    if unison {
        if tree.is_none() {
            return Err(Error::invalid("Only a tree can be run in unison.").within("unison"));
        }
        mind = MindSpec::Unison;
    }

    for index in state.archetypes.reached_by(label) {
        check_assigned_mind(&state.archetypes[index as usize], &mind, &state.model.declarations)
            .within("mind")?;
    }

    let slots = recipients(state, label);
    let changes = ArchetypeChanges::plan(state, &slots, &|archetype| {
        // A hive in unison has one mind. So an agent leaves any other hive to join such a one, and
        // leaves such a one when it is given another mind.
        if !archetype.is_in_hive(label) && (unison || archetype.is_in_unison()) {
            leave_hive(archetype, &state.groups);
        }
        if unison {
            archetype.hive = Some(label.clone());
        }
        archetype.assigned = Some(mind.clone());
        if let Some(skin) = skin {
            archetype.skin = Some(skin.clone());
        }
    })?;
    if unison {
        state.groups.register(label, true, None)?;
    }

    // All checks have passed.
    if let Some(hive) = state.groups.hive_mut(label) {
        hive.behavior = tree.as_ref().map(|tree| tree.name.clone());
        hive.unison = unison;
        hive.cursor = Cursor::default();
    }
    if let Some(tree) = tree {
        state.archetypes.put_tree(tree);
    }
    changes.apply(state, &slots, AssignedProgress::Restart);
    state.invalidate_table();
    Ok(slots.len())
}

/// Gives a label's recipients their own minds back, and returns how many had one to get.
pub fn restore(state: &mut State, label: &Name) -> Result<usize> {
    let mut slots = recipients(state, label);
    slots.retain(|&slot| state.archetype_of(slot).assigned.is_some());
    change_archetypes(state, &slots, AssignedProgress::Keep, &|archetype| {
        archetype.assigned = None;
        archetype.hive = None;
        archetype.set_speed_factor(1.0);
    })?;
    Ok(slots.len())
}

pub fn check_speed_factor(factor: Amount) -> Result<()> {
    if factor.precise() > LARGEST_SPEED_FACTOR {
        return Err(Error::invalid("A speed factor is at most 1000."));
    }
    Ok(())
}

/// Sets the speed factor of a label's recipients, and returns how many they are.
pub fn set_speed(state: &mut State, label: &Name, factor: Amount) -> Result<usize> {
    check_speed_factor(factor).within("factor")?;
    let slots = recipients(state, label);
    change_archetypes(state, &slots, AssignedProgress::Keep, &|archetype| {
        archetype.set_speed_factor(factor.get());
    })?;
    Ok(slots.len())
}
