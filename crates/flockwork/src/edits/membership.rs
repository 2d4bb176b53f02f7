//! Edits of who carries a label and who is in a hive. They work on any body and any mind.

use crate::agents::agent_state::{AgentState, Blackboard};
use crate::agents::groups::Groups;
use crate::base::error::{Result, Within};
use crate::base::limits;
use crate::json::name::{Name, add_name};
use crate::state::State;
use crate::state::archetype::{Archetype, MindSpec};

/// What becomes of an assigned mind's blackboard when its agent still has an assigned mind after a
/// change.
#[derive(Clone, Copy, PartialEq)]
pub enum AssignedProgress {
    Keep,
    Restart,
}

/// Applies `change` to the archetypes of some agents, and moves the agents to the results.
pub fn change_archetypes(
    state: &mut State,
    slots: &[usize],
    progress: AssignedProgress,
    change: &dyn Fn(&mut Archetype),
) -> Result<()> {
    let State { archetypes, agents, groups, .. } = state;
    // By old archetype: what it becomes, if any of these agents has it.
    let mut changed: Vec<Option<Archetype>> = vec![None; archetypes.list.len()];
    for &slot in slots {
        let old = agents.columns.archetype_of(slot);
        changed[old].get_or_insert_with(|| {
            let mut archetype = archetypes.list[old].clone();
            change(&mut archetype);
            archetype
        });
    }
    for archetype in changed.iter().flatten() {
        limits::LABELS.check_len(archetype.groups.len())?;
    }
    archetypes.check_room(changed.iter().flatten().count())?;

    let intern = |archetype: Option<Archetype>| archetype.map_or(0, |new| archetypes.intern(new));
    let new_indexes: Vec<u32> = changed.into_iter().map(intern).collect();
    for &slot in slots {
        let old = agents.columns.archetype_of(slot);
        agents.columns.archetype[slot] = new_indexes[old];
        if let Some(agent) = agents.states.get_mut(slot) {
            let new = &archetypes.list[new_indexes[old] as usize];
            switch_mind(agent, &archetypes.list[old], new, progress, groups);
        }
    }
    state.recompile()
}

/// It is here that an agent's own mind is remembered and resumed.
fn switch_mind(
    agent: &mut AgentState,
    old: &Archetype,
    new: &Archetype,
    progress: AssignedProgress,
    groups: &Groups,
) {
    match (&old.assigned, &new.assigned) {
        (None, Some(_)) => agent.remembered = Some(Box::new(std::mem::take(&mut agent.blackboard))),
        (Some(_), None) => agent.blackboard = *agent.remembered.take().unwrap_or_default(),
        (Some(_), Some(_)) if progress == AssignedProgress::Restart => {
            agent.blackboard = Blackboard::default();
        }
        (Some(MindSpec::Unison), Some(MindSpec::Tree { .. })) => {
            // It has left its hive, and carries on alone from where the hive's tree stands.
            let hive = old.hive.as_ref().and_then(|label| groups.hive(label));
            agent.blackboard.cursor = hive.map(|hive| hive.cursor.clone()).unwrap_or_default();
            agent.blackboard.finished_leaves.clear();
        }
        _ => return,
    }
    agent.cues.error = None;
}

/// Takes an archetype out of its hive. One that was in unison keeps the tree, and runs it alone.
pub fn leave_hive(archetype: &mut Archetype, groups: &Groups) {
    let Some(label) = archetype.hive.take() else { return };
    archetype.speed_factor = 1.0;
    if let Some(tree) = groups.hive(&label).and_then(|hive| hive.unison_tree()) {
        archetype.assigned = Some(MindSpec::Tree { name: tree.clone(), label });
    }
}

pub fn tag(state: &mut State, slots: &[usize], label: &Name) -> Result<()> {
    change_archetypes(state, slots, AssignedProgress::Keep, &|archetype| {
        add_name(&mut archetype.groups, label);
    })
}

pub fn untag(state: &mut State, slots: &[usize], label: &Name) -> Result<()> {
    change_archetypes(state, slots, AssignedProgress::Keep, &|archetype| {
        archetype.groups.retain(|own| own != label);
    })
}

/// Takes agents out of their hives.
pub fn leave(state: &mut State, slots: &[usize]) -> Result<()> {
    let groups = state.groups.clone();
    change_archetypes(state, slots, AssignedProgress::Keep, &|archetype| {
        leave_hive(archetype, &groups)
    })
}

/// Puts agents in the hive of a label, and so out of any other.
pub fn join(state: &mut State, slots: &[usize], label: &Name) -> Result<()> {
    let is_in_unison = state.groups.existing_hive(label).within("label")?.unison;
    let is_newcomer = |&slot: &usize| !state.archetype_of(slot).is_in_hive(label);
    let newcomers: Vec<usize> = slots.iter().copied().filter(is_newcomer).collect();
    let oldest_member =
        state.slots_where(&|archetype| archetype.is_in_hive(label)).first().copied();

    let groups = state.groups.clone();
    let progress = if is_in_unison { AssignedProgress::Restart } else { AssignedProgress::Keep };
    change_archetypes(state, &newcomers, progress, &|archetype| {
        leave_hive(archetype, &groups);
        archetype.hive = Some(label.clone());
        if is_in_unison {
            archetype.assigned = Some(MindSpec::Unison);
        }
    })?;
    if is_in_unison && let Some(member) = oldest_member {
        for newcomer in newcomers {
            catch_up(state, newcomer, member);
        }
    }
    Ok(())
}

/// Gives a newcomer to a hive in unison what the leaves that it missed gave a `member`.
fn catch_up(state: &mut State, newcomer: usize, member: usize) {
    let columns = &state.agents.columns;
    let theirs = &state.agents.states[member].blackboard;
    let same_offset = |target| columns.position(newcomer) + (target - columns.position(member));
    state.agents.states[newcomer].blackboard = Blackboard {
        speed_multiplier: theirs.speed_multiplier,
        is_walking: theirs.is_walking,
        follows_player: theirs.follows_player,
        watches_player: theirs.watches_player,
        target: theirs.target.map(same_offset),
        ..Blackboard::default()
    };
}
