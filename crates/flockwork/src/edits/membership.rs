//! Edits of who carries a label and who is in a hive. They work on any body and any mind.

use crate::agents::agent_state::{AgentState, Blackboard};
use crate::agents::groups::Groups;
use crate::agents::storage::Agents;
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

/// What becomes of some agents of one archetype.
struct Change {
    old_index: usize,
    archetype: Archetype,
    agent_count: usize,
}

/// A change of some agents' archetypes that has been checked, but not yet made.
pub struct ArchetypeChanges {
    /// In the order of their old indexes.
    changes: Vec<Change>,
}

impl ArchetypeChanges {
    /// Works out what `change` makes of the archetypes of the agents in `slots`.
    pub fn plan(state: &State, slots: &[usize], change: &dyn Fn(&mut Archetype)) -> Result<Self> {
        let archetypes = &state.archetypes;
        let mut changes = Vec::new();
        let mut most_archetypes = archetypes.len();
        for (old, agent_count) in state.count_by_archetype(slots) {
            let mut archetype = archetypes[old].clone();
            change(&mut archetype);
            if archetype.groups.len() > archetypes[old].groups.len() {
                limits::LABELS.check_len(archetype.groups.len())?;
            }
            // If all of an archetype's agents leave it, their new one only takes its place.
            let is_split = agent_count < archetypes.population(old);
            most_archetypes += usize::from(is_split && archetypes.index_of(&archetype).is_none());
            changes.push(Change { old_index: old, archetype, agent_count });
        }
        limits::ARCHETYPES.check_len(most_archetypes)?;
        Ok(Self { changes })
    }

    /// Moves the agents to their new archetypes. `slots` are those that it was planned for.
    pub fn apply(self, state: &mut State, slots: &[usize], progress: AssignedProgress) {
        let State { archetypes, agents, groups, .. } = state;
        let agents: &mut Agents = agents;
        let mut old_indexes = Vec::new();
        let mut new_indexes = Vec::new();
        for Change { old_index: old, archetype, agent_count } in self.changes {
            let new = archetypes.intern(archetype);
            archetypes.count_out(old, agent_count);
            archetypes.count_in(new, agent_count);
            old_indexes.push(old);
            new_indexes.push(new);
        }
        for &slot in slots {
            let old = agents.columns.archetype_of(slot);
            let new = new_indexes[old_indexes.partition_point(|&index| index < old)];
            agents.columns.archetype[slot] = new as u32;
            if let Some(agent) = agents.states.get_mut(slot) {
                switch_mind(agent, &archetypes[old], &archetypes[new], progress, groups);
            } else if archetypes[new].needs_state() {
                agents.ensure_state(slot);
            }
        }
        agents.mark_unsorted();
        archetypes.drop_empty(old_indexes.into_iter(), agents);
        archetypes.drop_unused_trees(groups);
        // It knows agents by their slots and archetypes.
        state.occupancy = None;
    }
}

/// Applies `change` to the archetypes of some agents, and moves the agents to the results.
pub fn change_archetypes(
    state: &mut State,
    slots: &[usize],
    progress: AssignedProgress,
    change: &dyn Fn(&mut Archetype),
) -> Result<()> {
    ArchetypeChanges::plan(state, slots, change)?.apply(state, slots, progress);
    Ok(())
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
    archetype.set_speed_factor(1.0);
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
    let leave = |archetype: &mut Archetype| leave_hive(archetype, &state.groups);
    ArchetypeChanges::plan(state, slots, &leave)?.apply(state, slots, AssignedProgress::Keep);
    Ok(())
}

/// Puts agents in the hive of a label, and so out of any other.
pub fn join(state: &mut State, slots: &[usize], label: &Name) -> Result<()> {
    let is_in_unison = state.groups.existing_hive(label).within("label")?.unison;
    let is_newcomer = |&slot: &usize| !state.archetype_of(slot).is_in_hive(label);
    let newcomers: Vec<usize> = slots.iter().copied().filter(is_newcomer).collect();
    let oldest_member = if is_in_unison { oldest_member(state, label) } else { None };

    let progress = if is_in_unison { AssignedProgress::Restart } else { AssignedProgress::Keep };
    let changes = ArchetypeChanges::plan(state, &newcomers, &|archetype| {
        leave_hive(archetype, &state.groups);
        archetype.hive = Some(label.clone());
        if is_in_unison {
            archetype.assigned = Some(MindSpec::Unison);
        }
    })?;
    changes.apply(state, &newcomers, progress);
    if let Some(member) = oldest_member {
        for newcomer in newcomers {
            catch_up(state, newcomer, member);
        }
    }
    Ok(())
}

/// The slot of the member of a hive that has the lowest id, of those that are not driven.
pub fn oldest_member(state: &State, label: &str) -> Option<usize> {
    state.agents.columns.in_id_order().find(|&slot| {
        let archetype = state.archetype_of(slot);
        archetype.is_in_hive(label) && !archetype.is_driven
    })
}

/// Gives a newcomer to a hive in unison what the leaves that it missed gave a `member`.
pub fn catch_up(state: &mut State, newcomer: usize, member: usize) {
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
