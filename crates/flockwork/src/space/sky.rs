//! The obstacles and walls as a bird meets them in three dimensions. `terrain` is its twin on the ground.

use super::bounds::{Bounds, Edge};
use super::obstacles::scenery::{Scenery, SceneryHit};
use super::obstacles::volume::{Contact3, SweptBall};
use super::obstacles::{Obstacle, Obstacles};
use super::terrain::{MOST_SLIDES, WIDEST_RING, safety_gap};
use crate::base::math::{GOLDEN_ANGLE, direction};
use crate::json::name::Name;
use glam::{DVec3, Vec3};

/// A move is followed across this many wrapped edges. Of a longer one, only the end is checked.
const MOST_CROSSINGS: u32 = 64;
/// The search for a free place tries this many points on each shell.
const POINTS_PER_SHELL: u32 = 64;
/// Each shell is this many times as wide as the last.
const SHELL_GROWTH: f32 = 1.25;

#[derive(Clone, Copy)]
pub struct Sky<'a> {
    pub obstacles: &'a Obstacles,
    pub bounds: &'a Bounds,
    /// The radius of the bird.
    pub radius: f32,
    /// The layers that stop it.
    pub avoided_layers: &'a [Name],
}

impl Sky<'_> {
    pub fn is_stopped_by(&self, obstacle: &Obstacle) -> bool {
        obstacle.is_solid && self.avoided_layers.iter().any(|layer| **layer == *obstacle.layer)
    }

    pub fn scenery(&self) -> Scenery<'_> {
        Scenery { obstacles: self.obstacles, has_z: true }
    }

    fn safety_gap(&self, point: DVec3) -> f64 {
        safety_gap(self.radius, point.abs().max_element())
    }

    /// The contact with the obstacle that `point` is deepest in, or else nearest to, if that is at
    /// most `range` away. It comes with the obstacle's index. Ties go by id.
    fn deepest_contact(&self, point: Vec3, range: f32) -> Option<(usize, Contact3)> {
        let point = point.as_dvec3();
        let range = f64::from(range);
        let mut deepest = None;
        let mut best = (range, usize::MAX);
        self.scenery().for_each_near(point - range, point + range, |index, obstacle| {
            if self.is_stopped_by(obstacle) {
                let contact = obstacle.volume().nearest(point);
                if (contact.distance, index) < best {
                    best = (contact.distance, index);
                    deepest = Some((index, contact));
                }
            }
        });
        deepest
    }

    /// Whether the bird's centre is inside an obstacle.
    pub fn is_inside_obstacle(&self, center: Vec3) -> bool {
        self.deepest_contact(center, 0.0).is_some()
    }

    /// Whether the whole bird fits there.
    fn is_free(&self, center: Vec3) -> bool {
        self.bounds.contains_xyz(center) && self.deepest_contact(center, self.radius).is_none()
    }

    /// The first obstacle on the straight way from `from` to `to`.
    fn sweep(&self, from: Vec3, to: Vec3) -> Option<SceneryHit> {
        if from == to {
            return None;
        }
        let ball = SweptBall::between(from.as_dvec3(), to.as_dvec3(), self.radius.into());
        self.scenery().cast(&ball, |obstacle| self.is_stopped_by(obstacle))
    }

    /// The first obstacle that a move meets, on any side of wrapped edges. `to` is not wrapped yet.
    pub fn first_obstacle(&self, from: Vec3, to: Vec3) -> Option<&Obstacle> {
        let index = match self.sweep(from, to) {
            Some(first) => first.index,
            None => self.obstacle_past_edge(from, to)?,
        };
        Some(&self.obstacles.list()[index])
    }

    /// The index of the obstacle that a move meets beyond any wrapped edge that it crosses, if it does.
    fn obstacle_past_edge(&self, from: Vec3, to: Vec3) -> Option<usize> {
        let landing = self.bounds.confine_if_wrapped_xyz(to);
        if landing == to {
            return None;
        }
        // The move is followed from edge to edge, since an obstacle may go on outside the bounds,
        // where it stops nobody.
        let mut rest = (from, to);
        for _ in 0..MOST_CROSSINGS {
            let Some((start, end)) = self.beyond_first_edge(rest.0, rest.1) else { break };
            if let Some((index, _)) = self.deepest_contact(start, 0.0) {
                return Some(index);
            }
            if let Some(first) = self.sweep(start, end) {
                return Some(first.index);
            }
            rest = (start, end);
        }
        self.deepest_contact(landing, self.radius).map(|(index, _)| index)
    }

    /// The start and the end of what is left of a move once it has crossed a wrapped edge and come
    /// in at the opposite one. It is `None` for a move that stays within the bounds.
    fn beyond_first_edge(&self, from: Vec3, to: Vec3) -> Option<(Vec3, Vec3)> {
        let walls = self.bounds.corners();
        let edges = to.max(walls.min).min(walls.max);
        let step = to - from;
        let shares = Vec3::select(edges.cmpne(to), (edges - from) / step, Vec3::INFINITY);
        let axis = shares.min_position();
        let mut shift = Vec3::ZERO;
        shift[axis] = walls.size()[axis].copysign(step[axis]);
        shares[axis].is_finite().then(|| (from + step * shares[axis] - shift, to - shift))
    }

    /// Where a move ends when it slides along what it meets. The straight way there is clear.
    pub fn slide(&self, from: Vec3, mut to: Vec3) -> Vec3 {
        // Space has room for one more wall in a corner than the plane has.
        for _ in 0..=MOST_SLIDES {
            if self.bounds.edge == Edge::Walls {
                to = self.bounds.confine_xyz(to);
            }
            let Some(SceneryHit { hit, .. }) = self.sweep(from, to) else {
                if self.obstacle_past_edge(from, to).is_none() {
                    return to;
                }
                // It slides along the wrapped edges that it cannot cross.
                to = Vec3::select(self.bounds.confine_xyz(to).cmpeq(to), to, from);
                continue;
            };
            // Push the end of the move back out along the normal, by as much as it went in.
            let end = to.as_dvec3();
            let step = end - from.as_dvec3();
            let depth = -step.dot(hit.normal) * (1.0 - hit.distance / step.length());
            to = (end + hit.normal * (depth + self.safety_gap(end))).as_vec3();
        }
        from
    }

    /// The nearest place to `start` where the bird fits, if one is found.
    pub fn nearest_free_place(&self, start: Vec3) -> Option<Vec3> {
        let mut pushed_out = start;
        if let Some((_, contact)) = self.deepest_contact(start, self.radius) {
            let clearance = f64::from(self.radius) + self.safety_gap(contact.point);
            pushed_out = (contact.point + contact.normal * clearance).as_vec3();
        }
        if self.is_free(pushed_out) {
            return Some(pushed_out);
        }
        // Something else is there, so search in growing shells.
        let is_open = self.bounds.edge == Edge::Open;
        let widest = if is_open { WIDEST_RING } else { self.bounds.size_xyz().length() };
        let radii = std::iter::successors(Some(self.radius), |radius| Some(radius * SHELL_GROWTH));
        radii.take_while(|&radius| radius < widest).find_map(|radius| {
            let places = (0..POINTS_PER_SHELL).map(|index| start + shell_point(index) * radius);
            places.into_iter().find(|&place| self.is_free(place))
        })
    }
}

/// One of the points of a spiral that covers the unit sphere evenly, from the top down.
fn shell_point(index: u32) -> Vec3 {
    let z = 1.0 - (2 * index + 1) as f32 / POINTS_PER_SHELL as f32;
    (direction(index as f32 * GOLDEN_ANGLE) * (1.0 - z * z).sqrt()).extend(z)
}
