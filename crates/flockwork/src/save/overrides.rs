//! Writes and restores what version 5 adds to a snapshot: drives, and single agents' speed factors.

use super::restore_parts::{ensure, unreadable};
use super::v5;
use crate::base::error::Result;
use crate::base::limits::{LARGEST_NUMBER, LARGEST_SPEED_FACTOR};
use crate::state::State;
use crate::state::archetype::Archetype;
use glam::Vec3;

/// It is `None` for a world that has none.
pub fn write(state: &State) -> Option<v5::Overrides> {
    let agents = &state.agents;
    let driven = state.slots_where(&|archetype| archetype.is_driven);
    let with_own_speed = state.slots_where(&|archetype| archetype.has_own_speed);
    if driven.is_empty() && with_own_speed.is_empty() {
        return None;
    }
    let velocity = |slot| (agents.columns.id[slot], agents.overrides.of(slot).velocity.into());
    let speed_factor = |slot| (agents.columns.id[slot], agents.overrides.of(slot).speed_factor);
    Some(v5::Overrides {
        velocities: driven.into_iter().map(velocity).collect(),
        speed_factors: with_own_speed.into_iter().map(speed_factor).collect(),
    })
}

/// Completes agents that have just been restored, and their archetypes.
pub fn restore(state: &mut State, saved: v5::Overrides) -> Result<()> {
    let ids = saved.velocities.iter().map(|&(id, _)| id).collect();
    let slots = mark_archetypes(state, ids, &|archetype| archetype.is_driven = true)?;
    for (slot, (_, velocity)) in slots.into_iter().zip(saved.velocities) {
        let velocity = Vec3::from(velocity);
        let is_in_range = velocity.abs().cmple(Vec3::splat(LARGEST_NUMBER as f32)).all();
        ensure(is_in_range, "a drive is out of range")?;
        state.agents.override_mut(slot).velocity = velocity;
    }

    let ids = saved.speed_factors.iter().map(|&(id, _)| id).collect();
    let slots = mark_archetypes(state, ids, &|archetype| archetype.has_own_speed = true)?;
    for (slot, (_, factor)) in slots.into_iter().zip(saved.speed_factors) {
        let is_in_range = (0.0..=LARGEST_SPEED_FACTOR).contains(&factor.into());
        let has_no_other = state.archetype_of(slot).speed_factor == 1.0;
        ensure(is_in_range && has_no_other, "a speed factor is out of range")?;
        state.agents.override_mut(slot).speed_factor = factor;
    }
    Ok(())
}

/// Applies `mark` to the archetypes of the agents with these ids, and returns the agents' slots.
fn mark_archetypes(
    state: &mut State,
    ids: Vec<u32>,
    mark: &dyn Fn(&mut Archetype),
) -> Result<Vec<usize>> {
    ensure(ids.is_sorted_by(|a, b| a < b), "agent ids are out of order")?;
    let mut slots = Vec::new();
    for id in ids {
        slots.push(state.agents.columns.find(id).ok_or_else(unreadable)?);
    }
    for (index, count) in state.count_by_archetype(&slots) {
        ensure(count == state.archetypes.population(index), "an agent is at odds with its kind")?;
        let mut archetype = state.archetypes[index].clone();
        mark(&mut archetype);
        state.archetypes.replace(index, archetype);
    }
    Ok(slots)
}
