//! Writes and restores what version 4 adds to a snapshot, and checks each agent's direction as a whole.

use super::restore_parts::ensure;
use super::v4;
use crate::base::error::Result;
use crate::space::bounds::FARTHEST;
use crate::state::State;
use glam::Vec2;

/// How far the length of a saved direction may be from 1.
const DIRECTION_TOLERANCE: f32 = 1e-3;

pub fn write(state: &State) -> v4::Heights {
    let columns = &state.agents.columns;
    let in_id_order = |column: &[f32]| columns.in_id_order().map(|slot| column[slot]).collect();
    v4::Heights { z: in_id_order(&columns.z), dir_z: in_id_order(&columns.dir_z) }
}

/// Completes agents that have just been restored, and so are in id order.
pub fn restore(state: &mut State, saved: Option<v4::Heights>) -> Result<()> {
    ensure(saved.is_some() == state.has_z(), "its dimensions are not its scene's")?;
    if let Some(v4::Heights { z, dir_z }) = saved {
        let columns = &mut state.agents.columns;
        ensure(z.len() == columns.len() && dir_z.len() == columns.len(), "an agent has no height")?;
        columns.z = z;
        columns.dir_z = dir_z;
    }
    let columns = &state.agents.columns;
    let heights = state.environment.bounds.vertical();
    for slot in 0..columns.len() {
        let z = columns.position_xyz(slot).z;
        let direction = columns.direction_xyz(slot);
        let is_z_valid = if state.archetype_of(slot).settings.solid_radius().is_some() {
            z == 0.0 && direction.z == 0.0 && state.environment.bounds.has_ground()
        } else {
            heights.contains(Vec2::splat(z), 0.0) && z.abs() <= FARTHEST
        };
        let is_valid = is_z_valid && (direction.length() - 1.0).abs() < DIRECTION_TOLERANCE;
        ensure(is_valid, "an agent's place, motion or mind is out of range")?;
    }
    Ok(())
}
