//! The geometry of a path: its edges, the point of it that an agent is at, and the one to aim for.

use crate::agents::path_progress::PathPlace;
use crate::base::digest::Digest;
use crate::json::quantity::Point;
use glam::DVec3;

/// A point follows on from another if the path between them is at most this many times as long as
/// the straight line. That holds across any corner that is no sharper than 39°.
const MOST_DETOUR: f64 = 3.0;
/// It also does if it is at most this many look-aheads further on, which is as much of a hairpin
/// as an agent cuts off.
const MOST_CUT: f64 = 2.0;

#[derive(Clone, Copy)]
pub struct PathLine<'a> {
    pub points: &'a [Point],
    pub is_closed: bool,
    pub look_ahead: f64,
    /// Whether its follower can climb. One that cannot follows the line on the ground below it.
    pub has_z: bool,
}

/// A straight part of a path, which may have no length.
#[derive(Clone, Copy)]
struct PathEdge {
    start: DVec3,
    end: DVec3,
}

impl PathEdge {
    #[inline(always)]
    fn vector(self) -> DVec3 {
        self.end - self.start
    }

    fn closest_point(self, point: DVec3) -> DVec3 {
        let along = (point - self.start).dot(self.vector());
        if along <= 0.0 {
            return self.start;
        }
        self.start + self.vector() * (along / self.vector().length_squared()).min(1.0)
    }
}

/// A point on a path.
#[derive(Clone, Copy)]
pub struct PathPoint {
    pub edge: usize,
    pub position: DVec3,
}

/// An agent, in the precision that paths are worked out in.
#[derive(Clone, Copy)]
pub struct Follower {
    pub position: DVec3,
    pub direction: DVec3,
}

/// What an agent on a path heads for.
#[derive(Clone, Copy)]
pub struct Aim {
    pub point: PathPoint,
    /// Whether it is the last point of an open path.
    pub is_end: bool,
}

/// Which way along the path an agent may be found to have gone.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Either,
    Forward,
}

impl PathLine<'_> {
    pub fn edge_count(&self) -> usize {
        if self.is_closed { self.points.len() } else { self.points.len() - 1 }
    }

    #[inline(always)]
    pub fn corner(&self, index: usize) -> DVec3 {
        let point = self.points[index].precise_xyz();
        if self.has_z { point } else { point.with_z(0.0) }
    }

    fn edge(&self, index: usize) -> PathEdge {
        let next = (index + 1) % self.points.len();
        PathEdge { start: self.corner(index), end: self.corner(next) }
    }

    /// What marks know this path by.
    pub fn digest(&self) -> u32 {
        let mut digest = Digest::default();
        digest.word(self.is_closed.into());
        for point in self.points {
            digest.vector(point.get());
            if let Some(z) = point.z() {
                digest.number(z);
            }
        }
        digest.finish() as u32
    }

    pub fn point_at(&self, place: PathPlace) -> PathPoint {
        // Only a forged snapshot, or two paths of one digest, could name an edge past the last.
        let edge = (place.edge as usize).min(self.edge_count() - 1);
        let line = self.edge(edge);
        PathPoint { edge, position: line.start + line.vector() * f64::from(place.share) }
    }

    pub fn place_of(&self, point: PathPoint) -> PathPlace {
        let length = self.edge(point.edge).vector().length();
        let share = if length > 0.0 { self.length_into_edge(point) / length } else { 0.0 };
        PathPlace { edge: point.edge as u32, share: share.min(1.0) as f32 }
    }

    /// Whether one place lies beyond another. On a closed path it does if it is less than half of the
    /// path's length further on.
    pub fn is_beyond(&self, place: PathPlace, other: PathPlace) -> bool {
        // No edge of a closed path is over half of its length, so places on one need no measuring.
        let is_over_the_seam = self.is_closed
            && place.edge != other.edge
            && (self.length_up_to(place) - self.length_up_to(other)).abs()
                > self.length_before(self.edge_count()) / 2.0;
        (place > other) != is_over_the_seam
    }

    fn length_up_to(&self, place: PathPlace) -> f64 {
        let point = self.point_at(place);
        self.length_before(point.edge) + self.length_into_edge(point)
    }

    fn length_into_edge(&self, point: PathPoint) -> f64 {
        self.edge(point.edge).start.distance(point.position)
    }

    /// The length of the path up to the start of an edge.
    fn length_before(&self, edge: usize) -> f64 {
        (0..edge).map(|index| self.edge(index).vector().length()).sum()
    }

    /// How far an agent counts as being from a point of the path. An edge that runs against its
    /// heading is up to one look-ahead further off, so of two the one that runs its way wins.
    pub fn cost(&self, point: PathPoint, follower: Follower) -> f64 {
        let edge_direction = self.edge(point.edge).vector().normalize_or_zero();
        let misalignment = 1.0 - edge_direction.dot(follower.direction);
        point.position.distance(follower.position) + 0.5 * self.look_ahead * misalignment
    }

    /// The point of the least cost. `screen` is given the nearest point of each edge in turn, and
    /// may refuse it or put another in its place.
    fn best_point(
        &self,
        follower: Follower,
        mut screen: impl FnMut(PathPoint) -> Option<PathPoint>,
    ) -> PathPoint {
        let mut best = PathPoint { edge: 0, position: follower.position };
        let mut least_cost = f64::MAX;
        for edge in 0..self.edge_count() {
            let position = self.edge(edge).closest_point(follower.position);
            let Some(point) = screen(PathPoint { edge, position }) else { continue };
            let cost = self.cost(point, follower);
            if cost < least_cost {
                least_cost = cost;
                best = point;
            }
        }
        best
    }

    /// The nearest point of the whole path.
    pub fn nearest_point(&self, follower: Follower) -> PathPoint {
        self.best_point(follower, Some)
    }

    /// The nearest point of those that follow on from `last`.
    pub fn nearest_point_after(&self, last: PathPoint, way: Way, follower: Follower) -> PathPoint {
        // On most ticks it is still on the same edge, and no lengths are needed.
        let nearest = self.nearest_point(follower);
        if nearest.edge == last.edge && way == Way::Either {
            return nearest;
        }
        let last_length = self.length_before(last.edge) + self.length_into_edge(last);
        let whole_length = self.length_before(self.edge_count());
        let mut length_before_edge = 0.0;
        self.best_point(follower, |point| {
            let mut advance = length_before_edge + self.length_into_edge(point) - last_length;
            length_before_edge += self.edge(point.edge).vector().length();
            if self.is_closed && advance.abs() > whole_length / 2.0 {
                advance -= whole_length.copysign(advance);
            }
            if way == Way::Forward && advance <= 0.0 {
                return (point.edge == last.edge).then_some(last);
            }
            let follows_on = point.edge == last.edge
                || advance.abs() <= MOST_DETOUR * point.position.distance(last.position)
                || (0.0..=MOST_CUT * self.look_ahead).contains(&advance);
            follows_on.then_some(point)
        })
    }

    /// Walks the look-ahead along the path from `start`.
    pub fn aim(&self, start: PathPoint) -> Aim {
        let edge_count = self.edge_count();
        let end_edge = if self.is_closed { start.edge + edge_count } else { edge_count };
        let mut point = start;
        let mut remaining = self.look_ahead;
        for index in start.edge..end_edge {
            point.edge = index % edge_count;
            let end = self.edge(point.edge).end;
            let length = point.position.distance(end);
            if length > remaining {
                point.position += (end - point.position) * (remaining / length);
                return Aim { point, is_end: false };
            }
            point.position = end;
            remaining -= length;
        }
        Aim { point, is_end: !self.is_closed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_of_a_closed_path_of_two_points_lies_beyond_its_end() {
        let points = [Point::from([0.0, 0.0]), Point::from([10.0, 0.0])];
        let line = PathLine { points: &points, is_closed: true, look_ahead: 1.5, has_z: false };
        // Each of these is a little further round than the one before it.
        let lap = [(0, 0.1), (0, 0.9), (1, 0.1), (1, 0.9), (0, 0.1)];
        for pair in lap.map(|(edge, share)| PathPlace { edge, share }).windows(2) {
            assert!(line.is_beyond(pair[1], pair[0]));
            assert!(!line.is_beyond(pair[0], pair[1]));
        }
    }
}
