//! The obstacles and walls as one disc-shaped body meets them.

use super::shape::Contact;
use super::{Hit, Obstacle, Obstacles, Ray};
use crate::base::math::direction;
use crate::json::quantity::Name;
use crate::space::bounds::{Bounds, Edge};
use glam::{DVec2, Vec2};
use std::f32::consts::TAU;

#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    pub obstacles: &'a Obstacles,
    pub bounds: &'a Bounds,
    /// The radius of the body.
    pub radius: f32,
    /// The layers that stop a bird. `None` is a solid body, which all layers and the walls stop.
    pub layers: Option<&'a [Name]>,
}

impl Obstacles {
    /// The first of the accepted obstacles that a ray hits, with its index. Ties go by id.
    #[inline(always)]
    pub fn cast(&self, ray: &Ray, accepts: impl Fn(&Obstacle) -> bool) -> Option<(usize, Hit)> {
        let to = ray.from + ray.dir * ray.length;
        let mut first: Option<(usize, Hit)> = None;
        self.near(
            ray.from.min(to) - ray.radius,
            ray.from.max(to) + ray.radius,
            |index, obstacle| {
                if accepts(obstacle)
                    && let Some(hit) = obstacle.shape.cast(ray)
                    && first
                        .is_none_or(|(best, first)| (hit.distance, index) < (first.distance, best))
                {
                    first = Some((index, hit));
                }
            },
        );
        first
    }
}

impl Terrain<'_> {
    fn is_stopped_by(&self, obstacle: &Obstacle) -> bool {
        let is_avoided = |layers: &[Name]| layers.iter().any(|layer| **layer == *obstacle.layer);
        obstacle.is_solid() && self.layers.is_none_or(is_avoided)
    }

    /// The radius that walls go by. A bird turns back when its centre reaches one.
    fn wall_radius(&self) -> f32 {
        if self.layers.is_none() { self.radius } else { 0.0 }
    }

    /// A gap that survives rounding to `f32` near `p`.
    fn skin(&self, p: DVec2) -> f64 {
        1e-3 * f64::from(self.radius) + 3e-7 * p.abs().max_element()
    }

    /// The contact of the obstacle that `p` is deepest in, or at most `within` away from.
    fn deepest(&self, p: Vec2, within: f32) -> Option<Contact> {
        let (p, within) = (p.as_dvec2(), f64::from(within));
        let mut deepest: Option<(usize, Contact)> = None;
        self.obstacles.near(p - within, p + within, |index, obstacle| {
            if self.is_stopped_by(obstacle) {
                let contact = obstacle.shape.nearest(p);
                let (best, least) =
                    deepest.as_ref().map_or((usize::MAX, within), |d| (d.0, d.1.distance));
                if (contact.distance, index) < (least, best) {
                    deepest = Some((index, contact));
                }
            }
        });
        deepest.map(|(_, contact)| contact)
    }

    /// Whether the centre `p` is inside an obstacle.
    #[inline]
    pub fn is_buried(&self, p: Vec2) -> bool {
        self.deepest(p, 0.0).is_some()
    }

    /// Whether the body fits at `p`.
    pub fn is_free(&self, p: Vec2) -> bool {
        self.bounds.contains(p, self.wall_radius()) && self.deepest(p, self.radius).is_none()
    }

    /// The first obstacle on the straight way from `from` to `to`.
    #[inline]
    pub fn sweep(&self, from: Vec2, to: Vec2) -> Option<(usize, Hit)> {
        if self.obstacles.list().is_empty() || from == to {
            return None;
        }
        let (from, to) = (from.as_dvec2(), to.as_dvec2());
        let length = from.distance(to);
        let ray = Ray { from, dir: (to - from) / length, length, radius: self.radius.into() };
        self.obstacles.cast(&ray, |obstacle| self.is_stopped_by(obstacle))
    }

    /// Whether a move that crosses a wrapped edge meets an obstacle on the far side.
    fn is_blocked_beyond(&self, from: Vec2, to: Vec2) -> bool {
        if self.bounds.edge != Edge::Wrap {
            return false;
        }
        let landing = self.bounds.confine(to, 0.0);
        landing != to
            && (self.sweep(landing - (to - from), landing).is_some() || !self.is_free(landing))
    }

    /// Whether the whole move can be made. `to` is not wrapped yet.
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        (self.bounds.edge != Edge::Walls || self.bounds.contains(to, self.wall_radius()))
            && self.sweep(from, to).is_none()
            && !self.is_blocked_beyond(from, to)
    }

    /// Where a move ends when it slides along what it meets. The straight way there is clear.
    #[inline]
    pub fn slide(&self, from: Vec2, mut to: Vec2) -> Vec2 {
        for _ in 0..3 {
            if self.bounds.edge == Edge::Walls {
                to = self.bounds.confine(to, self.wall_radius());
            }
            let Some((_, hit)) = self.sweep(from, to) else {
                return if self.is_blocked_beyond(from, to) { from } else { to };
            };
            let step = to.as_dvec2() - from.as_dvec2();
            let depth = -step.dot(hit.normal) * (1.0 - hit.distance / step.length());
            to = (to.as_dvec2() + hit.normal * (depth + self.skin(to.as_dvec2()))).as_vec2();
        }
        from
    }

    /// The nearest place to `p` where the body fits and that `accepts` takes, if one is found.
    pub fn way_out(&self, p: Vec2, accepts: &dyn Fn(Vec2) -> bool) -> Option<Vec2> {
        let mut pushed = self.bounds.confine(p, self.wall_radius());
        if let Some(contact) = self.deepest(pushed, self.radius) {
            let clearance = f64::from(self.radius) + self.skin(contact.point);
            pushed = (contact.point + contact.normal * clearance).as_vec2();
        }
        if self.is_free(pushed) && accepts(pushed) {
            return Some(pushed);
        }
        // Something else is there, so search in growing rings.
        let farthest = if self.bounds.edge == Edge::Open { 1e7 } else { self.bounds.size.length() };
        let mut distance = self.radius;
        while distance < farthest {
            let ring =
                (0..32).map(|i| p + direction((i as f32 + distance) * (TAU / 32.0)) * distance);
            if let Some(found) = ring.into_iter().find(|&spot| self.is_free(spot) && accepts(spot))
            {
                return Some(found);
            }
            distance += (0.5 * self.radius).max(0.1 * distance);
        }
        None
    }
}
