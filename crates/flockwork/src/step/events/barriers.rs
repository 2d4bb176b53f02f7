//! Which agents touch an obstacle or a wall, and how far one is from either.
//!
//! An obstacle counts whether or not it could stop the agent. A solid body meets only the cuts at
//! z = 0, and neither the floor nor the ceiling.

use super::bodies::TrackedBody;
use super::pair::{Pair, sort_and_dedup};
use super::touch::CONTACT_MARGIN;
use crate::base::limits;
use crate::space::barrier::Barrier;
use crate::space::bounds::{Bounds, Edge};
use crate::space::environment::Environment;
use crate::space::obstacles::scenery::Scenery;
use glam::Vec3;

/// The list ends at about this length, so that a crowd inside a stack of obstacles cannot fill the
/// memory. The largest world still has room for two barriers at every agent.
const MOST_TOUCHING: usize = 2 * limits::AGENTS.most() as usize;

/// Fills `touching`, in ascending order.
#[inline(never)]
pub fn list_touching(bodies: &[TrackedBody], environment: &Environment, touching: &mut Vec<Pair>) {
    let bounds = &environment.bounds;
    let has_obstacles = !environment.obstacles.list().is_empty();
    touching.clear();
    if !has_obstacles && bounds.edge != Edge::Walls {
        return;
    }
    for body in bodies {
        let reach = CONTACT_MARGIN * body.now.radius();
        if has_obstacles {
            let scenery = scenery_of(body, environment);
            let range = f64::from(reach);
            for_each_image(body, reach, bounds, &mut |image| {
                let point = image.as_dvec3();
                scenery.for_each_near(point - range, point + range, |_, obstacle| {
                    if scenery.nearest(obstacle, point).distance < range {
                        touching.push(Pair::with_barrier(body.id, Barrier::Obstacle(obstacle.id)));
                    }
                });
            });
        }
        if bounds.edge == Edge::Walls && distance_to_edge(body, bounds) < reach {
            touching.push(Pair::with_barrier(body.id, Barrier::Walls));
        }
        if touching.len() >= MOST_TOUCHING {
            break;
        }
    }
    sort_and_dedup(touching);
}

/// From a body's centre to a barrier, unless that has been removed.
pub fn distance(body: &TrackedBody, barrier: Barrier, environment: &Environment) -> Option<f32> {
    let Environment { bounds, obstacles, .. } = environment;
    let Barrier::Obstacle(id) = barrier else { return Some(distance_to_edge(body, bounds)) };
    let obstacle = &obstacles.list()[obstacles.index_of(id).ok()?];
    let scenery = scenery_of(body, environment);
    let mut least = f64::INFINITY;
    for_each_image(body, f32::INFINITY, bounds, &mut |image| {
        least = least.min(scenery.nearest(obstacle, image.as_dvec3()).distance);
    });
    Some(least as f32)
}

#[inline(always)]
fn can_climb(body: &TrackedBody, bounds: &Bounds) -> bool {
    bounds.has_z && !body.is_solid
}

#[inline(always)]
fn scenery_of<'a>(body: &TrackedBody, environment: &'a Environment) -> Scenery<'a> {
    Scenery { has_z: can_climb(body, &environment.bounds), ..environment.scenery() }
}

/// From a body's centre to the nearest side of the bounds that it can reach.
#[inline(always)]
fn distance_to_edge(body: &TrackedBody, bounds: &Bounds) -> f32 {
    let center = body.now.center();
    let corners = bounds.corners();
    let distances = (center - corners.min).min(corners.max - center);
    if can_climb(body, bounds) {
        distances.min_element()
    } else {
        distances.truncate().min_element()
    }
}

/// Visits a body's centre. If wrapped edges are within `reach`, it also visits the places beyond the
/// opposite edges from which the body reaches in.
fn for_each_image(body: &TrackedBody, reach: f32, bounds: &Bounds, visit: &mut dyn FnMut(Vec3)) {
    let center = body.now.center();
    visit(center);
    if bounds.edge != Edge::Wrap || distance_to_edge(body, bounds) >= reach {
        return;
    }
    let axis_count = if can_climb(body, bounds) { 3 } else { 2 };
    let size = bounds.size_xyz();
    let from_middle = center - bounds.middle_xyz();
    let to_edges = 0.5 * size - from_middle.abs();
    // Each bit of `crossed` stands for an axis whose nearer edge is crossed.
    for crossed in 1..1 << axis_count {
        let mut image = center;
        let mut is_in_reach = true;
        for axis in (0..axis_count).filter(|axis| crossed >> axis & 1 == 1) {
            image[axis] -= size[axis].copysign(from_middle[axis]);
            is_in_reach &= to_edges[axis] < reach;
        }
        if is_in_reach {
            visit(image);
        }
    }
}
