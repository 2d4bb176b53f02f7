//! Who is near a point.

use crate::state::State;
use glam::Vec3;

/// The ids of the agents within `radius` of a point, nearest first and then by id. With a `group`, only
/// those that carry that label.
pub fn near(state: &State, at: Vec3, radius: f64, group: Option<&str>) -> Vec<u32> {
    let center = state.environment.bounds.confine_if_wrapped_xyz(at);
    let mut found = state.agents_within(center, radius);
    if let Some(label) = group {
        found.retain(|agent| state.archetype_of(agent.slot).carries(label));
    }
    let ids = &state.agents.columns.id;
    // The bits of numbers that are not negative are in the same order as the numbers.
    let mut ranked: Vec<(u64, u64)> = found
        .iter()
        .map(|agent| (agent.distance_squared.to_bits(), ids[agent.slot].into()))
        .collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, id)| id as u32).collect()
}
