//! Finds room for the walkers or bugs of a table.

use super::nearest_room::{RoomSearch, sort_in_z_order};
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::shared::Shared;
use crate::edits::placement::Ground;
use crate::scene::agent_rows::AgentRows;
use crate::state::State;
use crate::state::occupancy::Occupancy;
use glam::Vec2;

pub struct Settled {
    /// It holds them already, and so may be kept once they have been added to the world.
    pub occupancy: Shared<Occupancy>,
    /// What to tell the user, if any had to be moved.
    pub warning: Option<String>,
}

/// Changes each of `places` that has no room to the nearest that has.
pub fn settle(
    state: &mut State,
    rows: &AgentRows,
    places: &mut [Vec2],
    radius: f32,
) -> Result<Settled> {
    let bounds = state.environment.bounds;
    let mut ground = Ground::new(state, radius);
    // All who can have their own places get them first, so that nobody who is moved takes one.
    let mut homeless: Vec<usize> =
        (0..places.len()).filter(|&row| !ground.take_touching(places[row])).collect();
    let Some(&first_row) = homeless.first() else {
        return Ok(Settled { occupancy: ground.into_occupancy(), warning: None });
    };

    let total = places.len();
    sort_in_z_order(&mut homeless, places);
    let mut search = RoomSearch::new(&bounds, radius);
    for (moved_count, &row) in homeless.iter().enumerate() {
        let Some(place) = search.find(places[row], &mut |place| ground.take(place)) else {
            let would_fit = total - homeless.len() + moved_count;
            let cause = format!(
                "There is no room for {total} without overlap: about {would_fit} would fit."
            );
            let key = if rows.source.is_some() { "table" } else { "x" };
            return Err(Error::new(ErrorCode::NoRoom, cause).within(key));
        };
        places[row] = place;
    }
    let warning = format!(
        "Moved {} of {total} agents to the nearest room, since they had none at their places. \
         The first is {}.",
        homeless.len(),
        rows.row_name(first_row)
    );
    Ok(Settled { occupancy: ground.into_occupancy(), warning: Some(warning) })
}
