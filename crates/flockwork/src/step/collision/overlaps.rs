//! Parts solid agents that an edit has left overlapping something, such as a dragged obstacle.

use super::occupancy::Occupancy;
use crate::agents::storage::Agents;
use crate::space::environment::Environment;
use crate::state::archetype_table::ArchetypeTable;

/// A body that has slid along an obstacle may be a rounding error closer than its radius. So it is
/// checked against obstacles at this share of it.
const RADIUS_WHEN_CHECKED: f32 = 0.9999;
/// One that is moved is put down with a little room to spare.
const RADIUS_WHEN_MOVED: f32 = 1.001;

/// Puts each solid agent that overlaps an obstacle, a wall or an older agent at the nearest
/// free place. One for whom there is none stays, and may only move away from what it overlaps.
pub fn part_overlapping(
    agents: &mut Agents,
    archetypes: &ArchetypeTable,
    environment: &Environment,
) {
    let solid_archetypes = archetypes.compiled.iter().filter(|archetype| archetype.is_solid());
    let Some(largest_radius) = solid_archetypes.map(|archetype| archetype.radius).reduce(f32::max)
    else {
        return;
    };
    let columns = &agents.columns;
    let archetype_of = |slot| archetypes.compiled_of(columns, slot);
    let solids = || columns.in_id_order().filter(|&slot| archetype_of(slot).is_solid());
    let mut occupancy =
        Occupancy::new(agents, archetypes, &environment.bounds, largest_radius, columns.len());

    let mut must_move = vec![false; columns.len()];
    for slot in solids() {
        let position = columns.position(slot);
        let radius = archetype_of(slot).radius;
        let is_older_and_stays =
            |other: usize| columns.id[other] < columns.id[slot] && !must_move[other];
        must_move[slot] = !environment.terrain(radius * RADIUS_WHEN_CHECKED).is_free(position)
            || !occupancy.overlaps_nothing(position, radius, &is_older_and_stays);
    }

    let mut moves = Vec::new();
    for slot in solids().filter(|&slot| must_move[slot]) {
        let position = columns.position(slot);
        let radius = archetype_of(slot).radius;
        let stays = |other: usize| !must_move[other];
        let has_room =
            |place| occupancy.overlaps_nothing(place, radius * RADIUS_WHEN_MOVED, &stays);
        let place = environment.terrain(radius).nearest_free_place(position, &has_room);
        let place = place.unwrap_or(position);
        occupancy.place(place, radius);
        moves.push((slot, place));
    }
    for (slot, place) in moves {
        agents.columns.set_position(slot, place);
    }
}
