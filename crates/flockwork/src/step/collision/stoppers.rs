//! Tells what has stopped each solid agent's step, for a world that keeps events.
//!
//! It goes over the contact bodies once they are resolved, so other worlds pay nothing for it. A step
//! has one stopper: the nearest agent in its way, or else the first obstacle, or else the walls.

use super::body_tree::{Extent, Search};
use super::clearance::{longest_step, shortened};
use super::contact::{CollisionContext, ContactBody};
use super::narrow_phase::NarrowPhase;
use super::pairless::{BOUND_MARGIN, may_meet};
use crate::space::barrier::Barrier;
use crate::step::events::stops::Stops;
use glam::Vec2;

/// Notes the stopper of each step that has one.
#[inline(never)]
pub fn note_stops(narrow_phase: &NarrowPhase, context: &CollisionContext, stops: &Stops) {
    let CollisionContext { columns, environment, .. } = *context;
    let bounds = &environment.bounds;
    let bodies = &narrow_phase.bodies;
    for (index, body) in bodies.iter().enumerate() {
        if !body.is_hindered() && !body.is_diverted {
            continue;
        }
        let id = columns.id[body.slot as usize];
        let terrain = environment.terrain(body.radius);
        let wanted = shortened(body.position, body.asked, longest_step(bounds));
        if body.is_hindered() {
            let unbent =
                if body.is_diverted { terrain.slide(body.position, wanted) } else { wanted };
            let step = unbent - body.position;
            let mut search = NearestInTheWay { body, step, bodies, context, nearest: None };
            narrow_phase.search(index, bounds, &mut search);
            if let Some(nearest) = search.nearest {
                stops.note_agent(id, nearest.id);
                continue;
            }
        }
        if let Some(obstacle) = terrain.first_obstacle(body.position, wanted) {
            stops.note_barrier(id, Barrier::Obstacle(obstacle.id));
        } else if terrain.is_beyond_walls(wanted) {
            stops.note_barrier(id, Barrier::Walls);
        }
    }
}

/// An agent that is in the way. The nearer of two is the lesser, and ties go by id.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Stopper {
    /// From the centre of the stopped agent to its rim.
    distance: f32,
    id: u32,
}

struct NearestInTheWay<'a> {
    body: &'a ContactBody,
    /// The step that it would have taken with nobody about.
    step: Vec2,
    bodies: &'a [ContactBody],
    context: &'a CollisionContext<'a>,
    nearest: Option<Stopper>,
}

impl Search for NearestInTheWay<'_> {
    fn bound(&self, extent: &Extent) -> f32 {
        let ContactBody { position, goal, radius, .. } = *self.body;
        if may_meet(self.step, radius, extent) || may_meet(goal - position, radius, extent) {
            extent.radius - extent.distance() * (1.0 - BOUND_MARGIN)
        } else {
            f32::NEG_INFINITY
        }
    }

    fn threshold(&self) -> f32 {
        self.nearest.map_or(f32::MIN, |nearest| -nearest.distance)
    }

    fn visit(&mut self, other: usize) {
        let bounds = &self.context.environment.bounds;
        let other = &self.bodies[other];
        // A walker is seldom blocked, because it is turned aside from whoever it would run into.
        let is_in_the_way = self.body.would_run_into(self.step, other, bounds)
            || matches!(self.body.collision_with(other, bounds), Some([true, _]));
        if !is_in_the_way {
            return;
        }
        let stopper = Stopper {
            distance: bounds.offset(self.body.position, other.position).length() - other.radius,
            id: self.context.columns.id[other.slot as usize],
        };
        if self.nearest.is_none_or(|nearest| stopper < nearest) {
            self.nearest = Some(stopper);
        }
    }
}
