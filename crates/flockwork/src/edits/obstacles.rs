//! Edits that add, move, change and remove obstacles.

use crate::base::error::{Error, Result, Within};
use crate::json::quantity::Point;
use crate::json::{decode, pointer};
use crate::space::obstacles::settings::ObstacleSettings;
use crate::space::obstacles::{Obstacle, Obstacles};
use crate::state::State;
use flockwork_reader::Value;
use flockwork_reader::names::quoted;

/// Adds an obstacle, and returns its id.
pub fn add(state: &mut State, obstacle: &Value) -> Result<u32> {
    let id = state.environment.obstacles.add(decode::strict(obstacle)?)?;
    state.disturbances.note_new(id);
    Ok(id)
}

pub fn move_to(state: &mut State, id: u32, middle: Point) -> Result<()> {
    let obstacles = &mut state.environment.obstacles;
    let index = obstacles.index_of(id).within("id")?;
    let original = obstacles.list()[index].original.clone();
    let moved = Obstacle::new(id, original, Some(middle)).within("at")?;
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
pub fn add_all(obstacles: &mut Obstacles, list: Vec<ObstacleSettings>) -> Result<()> {
    for (index, settings) in list.into_iter().enumerate() {
        obstacles.add(settings).within_item("obstacles", index)?;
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
            let obstacles = &mut state.environment.obstacles;
            obstacles.list_mut().clear();
            add_all(obstacles, decode::lenient(value).within("obstacles")?)
        }
        [index, rest @ ..] => set_one(state, index, rest, value).within(index).within("obstacles"),
    }
}

/// Changes, removes or appends the obstacle at the index that `key` names.
fn set_one(state: &mut State, key: &str, rest: &[String], value: &Value) -> Result<()> {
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
            *obstacle = Obstacle::new(obstacle.id, decode::lenient(&written)?, None)?;
        }
        Some(index) if index == count && rest.is_empty() => {
            state.disturbances.note_new(obstacles.add(decode::lenient(value)?)?);
        }
        _ => {
            let cause = format!("There is no obstacle at index {} of {count}.", quoted(key));
            return Err(Error::invalid(cause));
        }
    }
    Ok(())
}
