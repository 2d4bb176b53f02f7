//! Keeps an obstacle that is dragged from jumping over those whom it would stop.
//!
//! Seen from the obstacle, it is the agent that has moved, backward by as much. So the test is the
//! one for any move: a disc is cast along that way.

use super::DisplacementContext;
use crate::space::obstacles::Obstacle;
use crate::space::obstacles::shape::{Shape, SweptDisc};
use crate::space::terrain::Terrain;
use glam::{DVec2, Vec2};

/// Two shapes are the same if their points agree to this share of the distance that one has moved.
pub(super) const SAME_SHAPE_TOLERANCE: f64 = 1e-6;
/// A pushed agent is put this many radii from the surface, so that it is clear of it.
pub(super) const PUSHED_CLEARANCE: f64 = 1.002;
/// A centre is cast as a disc of this radius, so that it cannot slip through a corner.
pub(super) const CENTER_RADIUS: f64 = 1e-9;

/// A solid obstacle that has been slid since the last tick.
pub struct Drag<'a> {
    obstacle: &'a Obstacle,
    pub shift: DVec2,
}

impl<'a> Drag<'a> {
    /// One that has changed its shape was not dragged. Nor was one that has gone further than its
    /// own length: that has been put somewhere else, and sweeps nobody along.
    pub fn of(obstacle: &'a Obstacle, before: &Shape) -> Option<Self> {
        let shape = &obstacle.shape;
        let shift = shape.middle() - before.middle();
        let distance = shift.length();
        let is_shifted = |(old, new): (&DVec2, &DVec2)| {
            (*old + shift).distance(*new) <= SAME_SHAPE_TOLERANCE * distance
        };
        let is_same_shape = before.rim == shape.rim
            && before.points.len() == shape.points.len()
            && before.points.iter().zip(&shape.points).all(is_shifted);
        let is_near = distance > 0.0 && distance <= shape.min.distance(shape.max);
        (obstacle.is_solid && obstacle.span.reaches_ground() && is_same_shape && is_near)
            .then_some(Self { obstacle, shift })
    }

    /// Where an agent that stands at `position` is pushed to. It is `None` if the agent may just as
    /// well go to `place`, because that is on its own side of the obstacle.
    fn push(&self, position: Vec2, place: Vec2, radius: f32) -> Option<Vec2> {
        let shape = &self.obstacle.shape;
        let from = position.as_dvec2() + self.shift;
        let toward = |to: Vec2, radius: f64| {
            let (dir, length) = (to.as_dvec2() - from).normalize_and_length();
            SweptDisc { from, dir, length, radius }
        };
        shape.cast(&toward(place, CENTER_RADIUS))?;
        // One that was inside it already has no side to keep to.
        if shape.nearest(from).distance <= 0.0 {
            return None;
        }
        let way_back = toward(position, PUSHED_CLEARANCE * f64::from(radius));
        let hit = shape.cast(&way_back)?;
        Some((from + way_back.dir * hit.distance).as_vec2())
    }

    /// Whether an agent can be pushed so far without going through a wall or another obstacle.
    fn is_way_clear(&self, from: Vec2, to: Vec2, terrain: &Terrain) -> bool {
        let from = from.as_dvec2();
        let (dir, length) = (to.as_dvec2() - from).normalize_and_length();
        let way = SweptDisc { from, dir, length, radius: CENTER_RADIUS };
        let is_another =
            |other: &Obstacle| other.id != self.obstacle.id && terrain.is_stopped_by(other);
        terrain.bounds.confine(to, 0.0) == terrain.bounds.confine_if_wrapped(to)
            && terrain.obstacles.cast(&way, is_another).is_none()
    }
}

/// Where the first of `drags` that would jump over an agent pushes it instead. `place` is where the
/// agent would otherwise end up. One that would be crushed against something is let through.
pub fn pushed_place(
    drags: &[Drag],
    position: Vec2,
    place: Vec2,
    terrain: &Terrain,
) -> Option<Vec2> {
    drags.iter().filter(|drag| terrain.is_stopped_by(drag.obstacle)).find_map(|drag| {
        let pushed = drag.push(position, place, terrain.radius)?;
        drag.is_way_clear(position, pushed, terrain)
            .then(|| terrain.bounds.confine_if_wrapped(pushed))
    })
}

/// The new positions of those birds among `slots` that avoid a dragged obstacle and are in its way.
pub fn push_birds(
    slots: &[usize],
    drags: &[Drag],
    context: DisplacementContext,
) -> Vec<(usize, Vec2)> {
    let DisplacementContext { columns, table, environment, .. } = context;
    let push = |&slot: &usize| {
        let archetype = table.compiled_of(columns, slot);
        if drags.is_empty() || archetype.is_solid() || columns.has_z {
            return None;
        }
        let position = columns.position(slot);
        table.all_plans_of(archetype).find_map(|plan| {
            let avoided_layers = Some(&plan.avoided_layers[..]);
            let terrain = Terrain { avoided_layers, ..environment.terrain(archetype.radius) };
            // A bird that is inside an obstacle is put out by the nearest way as it next flies.
            let is_inside = terrain.is_inside_obstacle(position);
            let way_out = is_inside.then(|| terrain.nearest_free_place(position, &|_| true));
            let place = way_out.flatten().unwrap_or(position);
            Some((slot, pushed_place(drags, position, place, &terrain)?))
        })
    };
    slots.iter().filter_map(push).collect()
}
