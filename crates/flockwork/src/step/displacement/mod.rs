//! Moves the agents that edits have left in the way of something, before a tick begins.
//!
//! Solid agents are parted from what they [`overlaps`]. An obstacle that has been [`dragged`] pushes
//! ahead of it those whom it would otherwise jump over.

mod dragged;
mod overlaps;
mod swept;

use crate::agents::columns::Columns;
use crate::space::bounds::Aabb;
use crate::space::disturbances::{ChangedObstacle, Disturbances};
use crate::space::environment::Environment;
use crate::state::archetype_table::ArchetypeTable;
use crate::state::archetypes::Archetypes;
use dragged::Drag;
use glam::{Vec2, Vec3};
use swept::Sweep;

/// Beyond this many changed obstacles, looking at every agent is quicker than testing each against
/// the area of each.
const MOST_AREAS: usize = 64;
/// An area reaches this many of the largest radii beyond its obstacle, and this share of its
/// coordinates for rounding.
const AREA_MARGIN_IN_RADII: f32 = 1.5;
const AREA_ROUNDING: f32 = 1e-6;

/// All that is read to find out who must move.
#[derive(Clone, Copy)]
pub struct DisplacementContext<'a> {
    pub columns: &'a Columns,
    pub archetypes: &'a Archetypes,
    pub table: &'a ArchetypeTable,
    pub environment: &'a Environment,
}

#[derive(Default)]
pub struct Displacements {
    /// Slots, each with its agent's new position.
    pub moves: Vec<(usize, Vec2)>,
    /// The same for birds in three dimensions.
    pub flights: Vec<(usize, Vec3)>,
    /// Whether some solid agent has found no room. It stays, and may only move away from what it
    /// overlaps.
    pub is_anyone_stuck: bool,
}

/// Works out who must move, and where to.
pub fn displace(disturbances: &Disturbances, context: DisplacementContext) -> Displacements {
    let obstacles = &context.environment.obstacles;
    let mut areas = Vec::new();
    let mut drags = Vec::new();
    let mut sweeps = Vec::new();
    for ChangedObstacle { id, before } in &disturbances.obstacles {
        // It may have been removed since.
        let Ok(index) = obstacles.index_of(*id) else { continue };
        let obstacle = &obstacles.list()[index];
        let drag = before.as_ref().and_then(|before| Drag::of(obstacle, &before.shape()));
        let sweep = before
            .as_ref()
            .filter(|_| context.columns.has_z)
            .and_then(|before| Sweep::of(obstacle, before));
        let shift = drag
            .as_ref()
            .map(|drag| drag.shift)
            .or(sweep.as_ref().map(|sweep| sweep.shift.truncate()));
        let back = shift.map_or(Vec2::ZERO, |shift| -shift.as_vec2());
        let (min, max) = obstacle.volume().bounding_box();
        areas.push(Aabb {
            min: min.truncate().as_vec2() + back.min(Vec2::ZERO),
            max: max.truncate().as_vec2() + back.max(Vec2::ZERO),
        });
        sweeps.extend(sweep);
        drags.extend(drag);
    }

    let is_anywhere = disturbances.is_anywhere || areas.len() > MOST_AREAS;
    let suspects = if is_anywhere {
        context.columns.in_id_order().collect()
    } else {
        in_areas(areas, context)
    };
    let mut displacements = overlaps::part(&suspects, &drags, context, overlaps::OnNoRoom::GoOn);
    displacements.moves.extend(dragged::push_birds(&suspects, &drags, context));
    displacements.flights = swept::push_birds(&suspects, &sweeps, context);
    displacements
}

/// Whether every solid agent would find room, if the overlapping ones were parted now.
pub fn is_room_for_all(context: DisplacementContext) -> bool {
    let everyone: Vec<usize> = context.columns.in_id_order().collect();
    !overlaps::part(&everyone, &[], context, overlaps::OnNoRoom::Stop).is_anyone_stuck
}

/// The slots of those whose bodies may reach into any of `areas`, in id order.
fn in_areas(
    areas: Vec<Aabb>,
    DisplacementContext { columns, table, .. }: DisplacementContext,
) -> Vec<usize> {
    let radii = table.compiled.iter().map(|archetype| archetype.radius);
    let largest_radius = radii.fold(0.0, f32::max);
    let mut slots = Vec::new();
    for Aabb { min, max } in areas {
        let rounding = AREA_ROUNDING * min.abs().max(max.abs());
        let margin = AREA_MARGIN_IN_RADII * largest_radius + rounding;
        let area = Aabb { min: min - margin, max: max + margin };
        slots.extend((0..columns.len()).filter(|&slot| area.contains(columns.position(slot))));
    }
    columns.sort_by_id(&mut slots);
    slots.dedup();
    slots
}
