//! Bends and blocks steps just as the narrow phase does, but without a list of pairs.
//!
//! When agents take steps far longer than the gaps between them, each is within reach of nearly all
//! the others. Yet a step is only ever bent by the one limit that it passes most, and it takes only
//! one collision to block it. Both can be found in a [`BodyTree`] without meeting everyone.

use super::body_tree::{BodyTree, Extent, Search};
use super::clearance::{RADIUS_MARGIN, rounding_error};
use super::contact::{CollisionContext, ContactBody};
use super::sidestep::{self, COMFORT_MARGIN, StepLimit, TOLERANCE, Violation};
use crate::base::math::{fast_max, fast_min};
use crate::base::simd::{Vec2x4, splat, splat_uint};
use crate::space::bounds::{Aabb, Bounds};
use glam::Vec2;

/// A bound is raised by this share of the lengths in it, so that rounding never rules a body out.
pub const BOUND_MARGIN: f32 = 1e-5;

/// Works out where each body may go.
#[inline(never)]
pub fn resolve(bodies: &mut [ContactBody], tree: &mut BodyTree, context: &CollisionContext) {
    for index in 0..bodies.len() {
        let body = &bodies[index];
        if body.is_walker
            && body.goal != body.position
            && let Some(goal) = bent_goal(index, bodies, tree, context)
        {
            bodies[index].goal = goal;
            bodies[index].is_bent = true;
        }
    }
    tree.refit(bodies);

    let bounds = &context.environment.bounds;
    for index in 0..bodies.len() {
        let body = &bodies[index];
        // Nothing comes of a walker being run into where it stands.
        if body.is_walker && body.goal == body.position {
            continue;
        }
        let mut search = Collisions { body, bodies, bounds, is_bumped: false, is_blocked: false };
        tree.search(index, bounds, &mut search);
        let Collisions { is_bumped, is_blocked, .. } = search;
        bodies[index].is_bumped |= is_bumped;
        bodies[index].is_blocked |= is_blocked;
    }
}

/// Where a walker goes if its step has to be bent. It takes all four lanes.
fn bent_goal(
    index: usize,
    bodies: &[ContactBody],
    tree: &BodyTree,
    context: &CollisionContext,
) -> Option<Vec2> {
    let bounds = &context.environment.bounds;
    let body = &bodies[index];
    let wanted = body.goal - body.position;
    let wanted_length = wanted.length();
    let bent = sidestep::bend(Vec2x4::splat(wanted), splat(wanted_length), |step| {
        let mut search = WorstLimit {
            body,
            bodies,
            context,
            step: step.lane(0),
            step_length: step.lane(0).length(),
            wanted_length,
            rounding: rounding_error(body.position, bounds),
            worst: Violation::default(),
            worst_id: 0,
        };
        tree.search(index, bounds, &mut search);
        search.worst
    });
    let terrain = context.environment.terrain(body.radius);
    (bent.lane_bits != 0).then(|| terrain.slide(body.position, body.position + bent.step.lane(0)))
}

/// Finds the limit that a step passes by the most. Ties go by id.
struct WorstLimit<'a> {
    body: &'a ContactBody,
    bodies: &'a [ContactBody],
    context: &'a CollisionContext<'a>,
    step: Vec2,
    step_length: f32,
    /// The length of the step before any bending.
    wanted_length: f32,
    rounding: f32,
    worst: Violation,
    worst_id: u32,
}

impl WorstLimit<'_> {
    fn clearance_from(&self, radius: f32) -> f32 {
        (self.body.radius + radius) * RADIUS_MARGIN + self.rounding
    }

    /// The longest that the step's component toward any point of a box may be.
    fn most_toward(&self, area: Aabb) -> f32 {
        // Unless the step points into the box, that is toward one of its corners.
        if line_meets(self.step, f32::INFINITY, area) {
            return self.step_length;
        }
        let Aabb { min, max } = area;
        let corners =
            Vec2x4::from_columns([min.x, max.x, min.x, max.x], [min.y, min.y, max.y, max.y]);
        let [a, b, c, d] = corners.unit_or_zero().dot(Vec2x4::splat(self.step)).to_array();
        fast_max(fast_max(a, b), fast_max(c, d))
    }
}

impl Search for WorstLimit<'_> {
    fn bound(&self, extent: &Extent) -> f32 {
        let distance = extent.distance();
        let comfort = self.clearance_from(extent.radius) * COMFORT_MARGIN;
        let least_room = 0.5 * (distance - comfort);
        let margin = BOUND_MARGIN * (self.step_length + distance + comfort);
        self.most_toward(extent.centers) - least_room + margin
    }

    fn threshold(&self) -> f32 {
        fast_max(self.worst.excess.as_array()[0], TOLERANCE * self.wanted_length)
    }

    fn visit(&mut self, other: usize) {
        let other = &self.bodies[other];
        let offset = self.context.environment.bounds.offset(self.body.position, other.position);
        let limit = StepLimit::new(
            splat_uint(other.slot),
            Vec2x4::splat(offset),
            splat(self.clearance_from(other.radius)),
            splat(self.wanted_length),
        );
        let lanes = limit.excess(Vec2x4::splat(self.step));
        let excess = lanes.as_array()[0];
        if excess > TOLERANCE * self.wanted_length {
            let id = self.context.columns.id[other.slot as usize];
            if (excess, id) > (self.worst.excess.as_array()[0], self.worst_id) {
                self.worst = Violation { limit, excess: lanes };
                self.worst_id = id;
            }
        }
    }
}

/// Finds whether a body collides with any other, and ends at the first that blocks it.
struct Collisions<'a> {
    body: &'a ContactBody,
    bodies: &'a [ContactBody],
    bounds: &'a Bounds,
    is_bumped: bool,
    is_blocked: bool,
}

impl Search for Collisions<'_> {
    /// Two bodies collide only if their paths pass within the sum of their radii. Of those that may,
    /// the nearest are the likeliest.
    fn bound(&self, extent: &Extent) -> f32 {
        let step = self.body.goal - self.body.position;
        if may_meet(step, self.body.radius, extent) {
            -extent.distance()
        } else {
            f32::NEG_INFINITY
        }
    }

    fn threshold(&self) -> f32 {
        // One that stands still cannot be blocked.
        let is_settled =
            self.is_blocked || (self.is_bumped && self.body.goal == self.body.position);
        // No bound is above infinity, so that ends the search. The lowest finite number lets every
        // bound through but the negative infinity of those that cannot be met.
        if is_settled { f32::INFINITY } else { f32::MIN }
    }

    fn visit(&mut self, other: usize) {
        if let Some([must_stop, _]) = self.body.collision_with(&self.bodies[other], self.bounds) {
            self.is_bumped = true;
            self.is_blocked |= must_stop;
        }
    }
}

/// False only if a body that takes a step from the origin keeps clear of all the paths in an extent.
#[inline(always)]
pub fn may_meet(step: Vec2, radius: f32, extent: &Extent) -> bool {
    // Comfort plays no part here. Its margin is borrowed because it is ample for rounding.
    let radii = (radius + extent.radius) * COMFORT_MARGIN;
    let range = radii + BOUND_MARGIN * step.abs().element_sum();
    let area = Aabb { min: extent.paths.min - range, max: extent.paths.max + range };
    line_meets(step, 1.0, area)
}

/// Whether the line from the origin to `most` times `step` meets a box, by the slab method.
#[inline(always)]
fn line_meets(step: Vec2, most: f32, area: Aabb) -> bool {
    let mut enters = 0.0;
    let mut leaves = most;
    for axis in 0..2 {
        if step[axis] != 0.0 {
            let at_min = area.min[axis] / step[axis];
            let at_max = area.max[axis] / step[axis];
            enters = fast_max(enters, fast_min(at_min, at_max));
            leaves = fast_min(leaves, fast_max(at_min, at_max));
        } else if area.min[axis] > 0.0 || area.max[axis] < 0.0 {
            return false;
        }
    }
    enters <= leaves
}
