//! Edits that add, move, change and remove obstacles.

use crate::base::error::{Error, Result, Within};
use crate::json::quantity::Point;
use crate::json::{decode, pointer};
use crate::space::environment::Environment;
use crate::space::obstacles::Obstacle;
use crate::space::obstacles::settings::ObstacleSettings;
use crate::state::State;
use flockwork_reader::Value;
use flockwork_reader::names::quoted;

/// Adds an obstacle, and returns its id.
pub fn add(state: &mut State, obstacle: &Value) -> Result<u32> {
    let has_z = state.has_z();
    let id = state.environment.obstacles.add(decode::strict_in(obstacle, has_z)?, has_z)?;
    state.disturbances.note_new(id);
    Ok(id)
}

pub fn move_to(state: &mut State, id: u32, middle: Point) -> Result<()> {
    let has_z = state.has_z();
    let obstacles = &mut state.environment.obstacles;
    let index = obstacles.index_of(id).within("id")?;
    let Obstacle { original, moved_to, .. } = &obstacles.list()[index];
    // Every move starts from the original, so one with no z takes that of the move before it.
    let middle = middle.with_z(middle.z().or(moved_to.and_then(Point::z)));
    let moved = Obstacle::new(id, original.clone(), Some(middle), has_z).within("at")?;
    state.disturbances.note_changed(&obstacles.list()[index]);
    obstacles.list_mut()[index] = moved;
    Ok(())
}

pub fn remove(state: &mut State, id: u32) -> Result<()> {
    let obstacles = &mut state.environment.obstacles;
    let index = obstacles.index_of(id).within("id")?;
    obstacles.list_mut().remove(index);
    state.disturbances.note_removed(id);
    Ok(())
}

/// Adds the obstacles of a scene's list.
pub fn add_all(environment: &mut Environment, list: Vec<ObstacleSettings>) -> Result<()> {
    for (index, settings) in list.into_iter().enumerate() {
        environment
            .obstacles
            .add(settings, environment.bounds.has_z)
            .within_item("obstacles", index)?;
    }
    Ok(())
}

/// Sets the part of the scene's `obstacles` that `keys` lead to. With no keys, that is all of it.
pub fn set(state: &mut State, keys: &[String], value: &Value) -> Result<()> {
    state.disturbances.is_due = true;
    match keys {
        [] => {
            state.disturbances.is_anywhere = true;
            state.disturbances.obstacles.clear();
            state.environment.obstacles.list_mut().clear();
            let list = decode::lenient_in(value, state.has_z()).within("obstacles")?;
            add_all(&mut state.environment, list)
        }
        [index, rest @ ..] => set_one(state, index, rest, value).within(index).within("obstacles"),
    }
}

/// Changes, removes or appends the obstacle at the index that `key` names.
fn set_one(state: &mut State, key: &str, rest: &[String], value: &Value) -> Result<()> {
    let has_z = state.has_z();
    let obstacles = &mut state.environment.obstacles;
    let count = obstacles.list().len();
    match pointer::list_index(key, count) {
        Some(index) if index < count && rest.is_empty() && value.is_null() => {
            let removed = obstacles.list_mut().remove(index);
            state.disturbances.note_removed(removed.id);
        }
        Some(index) if index < count => {
            let obstacle = &mut obstacles.list_mut()[index];
            state.disturbances.note_changed(obstacle);
            let mut written = decode::to_value(&obstacle.settings);
            pointer::write(&mut written, None, rest, value.clone())?;
            *obstacle =
                Obstacle::new(obstacle.id, decode::lenient_in(&written, has_z)?, None, has_z)?;
        }
        Some(index) if index == count && rest.is_empty() => {
            state.disturbances.note_new(obstacles.add(decode::lenient_in(value, has_z)?, has_z)?);
        }
        _ => {
            let cause = format!("There is no obstacle at index {} of {count}.", quoted(key));
            return Err(Error::invalid(cause));
        }
    }
    Ok(())
}

/// Refuses any obstacle that a plane world cannot have, for a world that has just lost its z.
pub fn check_in_plane(state: &mut State) -> Result<()> {
    let read_again = |obstacle: &Obstacle| {
        let settings: ObstacleSettings = decode::strict(&decode::to_value(&obstacle.settings))?;
        Obstacle::new(obstacle.id, settings, None, false)
    };
    for (index, obstacle) in state.environment.obstacles.list_mut().iter_mut().enumerate() {
        *obstacle = read_again(obstacle).within_item("obstacles", index)?;
    }
    // How they stood before may have had a z too, and there is nobody left for them to push.
    state.disturbances.obstacles.clear();
    Ok(())
}
