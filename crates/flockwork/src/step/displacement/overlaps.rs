//! Parts solid agents from the obstacles, the walls and the older agents that they overlap.

use super::dragged::{Drag, pushed_place};
use super::{DisplacementContext, Displacements};
use crate::state::occupancy::{Occupancy, Residents};
use glam::Vec2;
use std::cell::RefCell;

/// A body that has slid along an obstacle may be a rounding error closer than its radius. So it is
/// checked against obstacles at this share of it.
const RADIUS_WHEN_CHECKED: f32 = 0.9999;
/// One that is moved is put down with a little room to spare.
const RADIUS_WHEN_MOVED: f32 = 1.001;

/// What to do when an agent finds no room.
#[derive(Clone, Copy, PartialEq)]
pub enum OnNoRoom {
    GoOn,
    Stop,
}

/// Finds the nearest free place for each solid agent among `suspects` that needs one. The suspects
/// are in id order.
pub fn part(
    suspects: &[usize],
    drags: &[Drag],
    context: DisplacementContext,
    on_no_room: OnNoRoom,
) -> Displacements {
    let DisplacementContext { columns, archetypes, table, environment } = context;
    let residents = Residents { columns, archetypes, bounds: &environment.bounds };
    let occupancy = RefCell::new(Occupancy::new(residents));
    let overlaps_nobody = |center: Vec2, radius: f32, counts: &dyn Fn(usize) -> bool| {
        occupancy.borrow_mut().is_clear(center, residents, &|other| radius + other, counts)
    };
    let archetype_of = |slot| table.compiled_of(columns, slot);
    let solids = || suspects.iter().copied().filter(|&slot| archetype_of(slot).is_solid());

    let mut must_move = vec![false; columns.len()];
    for slot in solids() {
        let position = columns.position(slot);
        let radius = archetype_of(slot).radius;
        let is_older_and_stays =
            |other: usize| columns.id[other] < columns.id[slot] && !must_move[other];
        must_move[slot] = !environment.terrain(radius * RADIUS_WHEN_CHECKED).is_free(position)
            || pushed_place(drags, position, position, &environment.terrain(radius)).is_some()
            || !overlaps_nobody(position, radius, &is_older_and_stays);
    }

    let mut displacements = Displacements::default();
    for slot in solids().filter(|&slot| must_move[slot]) {
        let position = columns.position(slot);
        let radius = archetype_of(slot).radius;
        let terrain = environment.terrain(radius);
        let stays = |other: usize| !must_move[other];
        let has_room = |place| overlaps_nobody(place, radius * RADIUS_WHEN_MOVED, &stays);
        let mut place = terrain.nearest_free_place(position, &has_room);
        if let Some(pushed) = pushed_place(drags, position, place.unwrap_or(position), &terrain) {
            let is_on_that_side = |place| has_room(place) && terrain.sweep(pushed, place).is_none();
            place = terrain.nearest_free_place(pushed, &is_on_that_side).or(place);
        }
        if place.is_none() {
            displacements.is_anyone_stuck = true;
            if on_no_room == OnNoRoom::Stop {
                break;
            }
        }
        let place = place.unwrap_or(position);
        occupancy.borrow_mut().place(place, radius);
        displacements.moves.push((slot, place));
    }
    displacements
}
