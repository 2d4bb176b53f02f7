//! The obstacles and walls as one disc-shaped body meets them.

use super::bounds::{Bounds, Edge};
use super::obstacles::shape::{Contact, SweptDisc};
use super::obstacles::{Obstacle, ObstacleHit, Obstacles};
use crate::base::math::direction;
use crate::json::name::Name;
use glam::{DVec2, Vec2};
use std::f32::consts::TAU;
use std::ops::Range;

/// A body is put this share of its radius clear of a surface.
const GAP_PER_RADIUS: f64 = 1e-3;
/// The gap also has this share of the position: a few steps of an `f32` there.
const GAP_PER_COORDINATE: f64 = 3e-7;
/// A move that still meets something after this many slides is wedged in a corner, and is dropped.
pub(super) const MOST_SLIDES: u32 = 3;
/// The search for a free place tries this many points on each ring.
const POINTS_PER_RING: u32 = 32;
/// In open bounds, that search ends here, which is beyond the reach of any obstacle.
pub(super) const WIDEST_RING: f32 = 1e7;
/// Among so few obstacles, the box round even a long way holds too few to be worth sorting out.
const FEW_OBSTACLES: usize = 16;

/// A gap between a body and a surface that survives rounding to `f32` at a coordinate of this size.
#[inline(always)]
pub(super) fn safety_gap(radius: f32, coordinate: f64) -> f64 {
    GAP_PER_RADIUS * f64::from(radius) + GAP_PER_COORDINATE * coordinate
}

/// Which points a search for a free place tries.
pub struct Rings {
    /// Each point is shifted by a share of the way to the next: by `x` along its ring, and by `y`
    /// outwards.
    pub shift: Vec2,
    /// The distances from the start between which the rings lie.
    pub radii: Range<f32>,
}

#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub obstacles: &'a Obstacles,
    pub bounds: &'a Bounds,
    /// The radius of the body.
    pub radius: f32,
    /// The layers that stop a bird. `None` is a solid body, which all layers and the walls stop.
    pub avoided_layers: Option<&'a [Name]>,
}

impl Terrain<'_> {
    #[inline]
    pub fn is_stopped_by(&self, obstacle: &Obstacle) -> bool {
        let is_avoided = |layers: &[Name]| layers.iter().any(|layer| **layer == *obstacle.layer);
        obstacle.is_solid && self.avoided_layers.is_none_or(is_avoided)
    }

    /// The radius that walls go by. A bird turns back only when its centre reaches one.
    fn wall_radius(&self) -> f32 {
        if self.avoided_layers.is_none() { self.radius } else { 0.0 }
    }

    fn safety_gap(&self, point: DVec2) -> f64 {
        safety_gap(self.radius, point.abs().max_element())
    }

    /// The contact with the obstacle that `point` is deepest in, or else nearest to, if that is at
    /// most `range` away. It comes with the obstacle's index. Ties go by id.
    fn deepest_contact(&self, point: Vec2, range: f32) -> Option<(usize, Contact)> {
        let point = point.as_dvec2();
        let range = f64::from(range);
        let mut deepest = None;
        let mut best_distance = range;
        let mut best_index = usize::MAX;
        self.obstacles.for_each_near(point - range, point + range, |index, obstacle| {
            if !self.is_stopped_by(obstacle) || !obstacle.shape.may_be_within(point, range) {
                return;
            }
            let contact = obstacle.shape.nearest(point);
            if (contact.distance, index) < (best_distance, best_index) {
                best_distance = contact.distance;
                best_index = index;
                deepest = Some((index, contact));
            }
        });
        deepest
    }

    /// Whether the body's centre is inside an obstacle.
    #[inline]
    pub fn is_inside_obstacle(&self, center: Vec2) -> bool {
        self.deepest_contact(center, 0.0).is_some()
    }

    /// Whether the whole body fits there.
    pub fn is_free(&self, center: Vec2) -> bool {
        self.bounds.contains(center, self.wall_radius())
            && self.deepest_contact(center, self.radius).is_none()
    }

    /// The first obstacle on the straight way from `from` to `to`.
    #[inline]
    pub fn sweep(&self, from: Vec2, to: Vec2) -> Option<ObstacleHit> {
        if self.obstacles.list().is_empty() || from == to {
            return None;
        }
        let from = from.as_dvec2();
        let to = to.as_dvec2();
        let length = from.distance(to);
        let disc =
            SweptDisc { from, dir: (to - from) / length, length, radius: self.radius.into() };
        self.obstacles.cast(&disc, |obstacle| self.is_stopped_by(obstacle))
    }

    /// Gives what [`Terrain::sweep`] does, and is quicker where the way may be long.
    pub fn sweep_far(&self, from: Vec2, to: Vec2) -> Option<ObstacleHit> {
        if self.obstacles.list().len() <= FEW_OBSTACLES || from == to {
            return self.sweep(from, to);
        }
        let disc = SweptDisc::between(from.as_dvec2(), to.as_dvec2(), self.radius.into());
        self.obstacles.cast_far(&disc, |obstacle| self.is_stopped_by(obstacle))
    }

    /// The index of the obstacle that a move meets on the far side of a wrapped edge, if it does.
    fn obstacle_past_edge(&self, from: Vec2, to: Vec2) -> Option<usize> {
        let landing = self.bounds.confine_if_wrapped(to);
        if landing == to {
            return None;
        }
        match self.sweep(landing - (to - from), landing) {
            Some(first) => Some(first.index),
            None => self.deepest_contact(landing, self.radius).map(|(index, _)| index),
        }
    }

    /// The first obstacle that a move meets, on either side of a wrapped edge. `to` is not wrapped yet.
    #[inline]
    pub fn first_obstacle(&self, from: Vec2, to: Vec2) -> Option<&Obstacle> {
        let index = match self.sweep(from, to) {
            Some(first) => first.index,
            None => self.obstacle_past_edge(from, to)?,
        };
        Some(&self.obstacles.list()[index])
    }

    /// Whether walls keep the body from being there.
    #[inline]
    pub fn is_beyond_walls(&self, center: Vec2) -> bool {
        self.bounds.edge == Edge::Walls && !self.bounds.contains(center, self.wall_radius())
    }

    /// Whether the whole move can be made. `to` is not wrapped yet.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        !self.is_beyond_walls(to) && self.first_obstacle(from, to).is_none()
    }

    /// Where a move ends when it slides along what it meets. The straight way there is clear.
    #[inline]
    pub fn slide(&self, from: Vec2, mut to: Vec2) -> Vec2 {
        for _ in 0..MOST_SLIDES {
            if self.bounds.edge == Edge::Walls {
                to = self.bounds.confine(to, self.wall_radius());
            }
            let Some(ObstacleHit { hit, .. }) = self.sweep(from, to) else {
                return if self.obstacle_past_edge(from, to).is_some() { from } else { to };
            };
            // Push the end of the move back out along the normal, by as much as it went in.
            let end = to.as_dvec2();
            let step = end - from.as_dvec2();
            let depth = -step.dot(hit.normal) * (1.0 - hit.distance / step.length());
            to = (end + hit.normal * (depth + self.safety_gap(end))).as_vec2();
        }
        from
    }

    /// The nearest place to `start` where the body fits and that `accepts` takes, if one is found.
    pub fn nearest_free_place(&self, start: Vec2, accepts: &dyn Fn(Vec2) -> bool) -> Option<Vec2> {
        self.search_rings(start, &Rings { shift: Vec2::ZERO, radii: 0.0..f32::MAX }, accepts)
    }

    /// The same search, of `start` itself and then of some of the rings round it.
    pub fn search_rings(
        &self,
        start: Vec2,
        Rings { shift, radii }: &Rings,
        accepts: &dyn Fn(Vec2) -> bool,
    ) -> Option<Vec2> {
        let suits = |place: Vec2| self.is_free(place) && accepts(place);
        let mut pushed_out = self.bounds.confine(start, self.wall_radius());
        if let Some((_, contact)) = self.deepest_contact(pushed_out, self.radius) {
            let clearance = f64::from(self.radius) + self.safety_gap(contact.point);
            pushed_out = (contact.point + contact.normal * clearance).as_vec2();
        }
        if suits(pushed_out) {
            return Some(pushed_out);
        }

        // Something else is there, so search in growing rings.
        let widest =
            if self.bounds.edge == Edge::Open { WIDEST_RING } else { self.bounds.size.length() };
        let mut ring_radius = self.radius.max(radii.start);
        while ring_radius < widest.min(radii.end) {
            // Rings are half a body apart, and further out a tenth of their radius.
            let spacing = (0.5 * self.radius).max(0.1 * ring_radius);
            for point in 0..POINTS_PER_RING {
                // Adding the radius turns each ring against the last, so their points interleave.
                let angle = (point as f32 + ring_radius + shift.x) * (TAU / POINTS_PER_RING as f32);
                let place = start + direction(angle) * (ring_radius + shift.y * spacing);
                if suits(place) {
                    return Some(place);
                }
            }
            ring_radius += spacing;
        }
        None
    }
}
