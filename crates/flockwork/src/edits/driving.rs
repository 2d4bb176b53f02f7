//! Lets a program's wanted velocity stand in for an agent's mind.
//!
//! The mind is not run meanwhile, and carries on from where it stood when the agent is let go.

use super::membership::{self, AssignedProgress, change_archetypes};
use crate::agents::agent_state::Progress;
use crate::agents::storage::Agents;
use crate::base::error::{Result, Within};
use crate::json::quantity::Point;
use crate::space::route::Route;
use crate::state::State;

pub fn drive(state: &mut State, slot: usize, velocity: Point) -> Result<()> {
    let archetype = state.archetype_of(slot);
    if archetype.settings.solid_radius().is_some() {
        velocity.check_on_ground("Walkers and bugs move").within("velocity")?;
    }
    if !archetype.is_driven {
        set_driven(state, slot, true)?;
        forget_way(&mut state.agents, slot);
    }
    state.agents.override_mut(slot).velocity = velocity.get_xyz();
    Ok(())
}

/// Gives an agent back to its mind. It does nothing to one that is not driven.
pub fn let_go(state: &mut State, slot: usize) -> Result<()> {
    let archetype = state.archetype_of(slot);
    if !archetype.is_driven {
        return Ok(());
    }
    // A hive in unison has gone on without it.
    let hive = archetype.hive.as_ref().filter(|_| archetype.is_in_unison());
    let member = hive.and_then(|label| membership::oldest_member(state, label));
    set_driven(state, slot, false)?;
    forget_way(&mut state.agents, slot);
    if let Some(member) = member {
        membership::catch_up(state, slot, member);
    }
    Ok(())
}

fn set_driven(state: &mut State, slot: usize, is_driven: bool) -> Result<()> {
    change_archetypes(state, &[slot], AssignedProgress::Keep, &|archetype| {
        archetype.is_driven = is_driven;
    })
}

/// Clears what an agent's minds know of the way that it was on, since it is not where they led it. They
/// keep their targets, and find new ways there.
pub fn forget_way(agents: &mut Agents, slot: usize) {
    agents.paths.forget(slot);
    let Some(agent) = agents.states.get_mut(slot) else { return };
    agent.stall = None;
    for blackboard in [&mut agent.blackboard].into_iter().chain(agent.remembered.as_deref_mut()) {
        blackboard.route = Route::default();
        blackboard.progress = Progress::default();
        blackboard.settled_by = None;
    }
}
