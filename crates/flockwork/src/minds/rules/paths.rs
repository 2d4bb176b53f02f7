//! Rules that depend only on where an agent is, and when.

use super::context::{RuleContext, Steer};
use super::targets::arrival;
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::base::math::{turned, unit_or_zero};
use crate::base::random::{Purpose, RandomStream};
use crate::base::simd::{Vec2x4, splat};
use crate::json::quantity::{Amount, Point, Positive, check_rectangle};
use crate::space::obstacles::shape::LineSegment;
use glam::{DVec2, Vec2};

rule! {
    /// Turns back near the rim of a circle.
    pub struct StayInRadius {
        /// The centre of the circle.
        pub center: Point = [0.0, 0.0],
        /// Its radius. The pull begins at nine tenths of it.
        pub radius: Positive = 15.0,
    }
}

/// The pull begins at this share of the radius.
const PULL_BEGINS: f32 = 0.9;
/// The pull is at most this long, so that its square is finite however far out a bird is.
const LONGEST_PULL: f32 = 1e17;

impl Steer for StayInRadius {
    fn steer(&self, context: &mut RuleContext) {
        let center = Vec2x4::splat(self.center.get());
        let radius = splat(self.radius.get());
        context.steer_each_batch(|batch, _| {
            let offset = center - batch.position;
            let distance = offset.length();
            let share = distance / radius;
            let scale = (share * share).fast_min(splat(LONGEST_PULL) / distance);
            Vec2x4::select(share.simd_ge(splat(PULL_BEGINS)), offset * scale, Vec2x4::ZERO)
        });
    }
}

rule! {
    /// Drifts to the left and the right at random, smoothly.
    pub struct Wander {
        /// The fastest that it turns, in radians a second.
        pub turn_rate: Amount = 3.0,
        /// It picks a new rate of turn every so many seconds, and eases into it.
        pub period: Positive = 0.7,
    }
}

impl Steer for Wander {
    /// The rate of turn is value noise: a roll for each period, blended between one and the next.
    /// It is a function of the time alone, so there is nothing to remember.
    fn steer(&self, context: &mut RuleContext) {
        let environment = context.environment;
        let elapsed = environment.tick as f64 * f64::from(environment.dt) / self.period.precise();
        context.steer_each_agent(&|context, agent| {
            let id = context.neighbors.columns.id[agent.slot];
            let roll = |period: u64| {
                RandomStream::new(environment.seed, id, Purpose::Wander, period).between(-1.0, 1.0)
            };
            // Roll 0 puts each agent out of step with the others. Adding 2 keeps clear of that roll.
            let periods = elapsed + f64::from(roll(0)) + 2.0;
            let from = roll(periods as u64);
            let to = roll((periods as u64).wrapping_add(1));
            let rate = (from + (to - from) * periods.fract() as f32) * self.turn_rate.get();
            turned(agent.direction, rate * environment.dt)
        });
    }
}

rule! {
    /// Follows a line of points.
    pub struct FollowPath {
        /// At least two points.
        pub points: Vec<Point> = [Point::from([-5.0, 0.0]), Point::from([5.0, 0.0])],
        /// Whether the last point leads back to the first. If not, it stops at the last.
        pub closed: bool = false,
        /// It aims this far along the path from the nearest point on it.
        pub look_ahead: Positive = 1.5,
    }
}

/// A point on a path.
struct PathPoint {
    edge: usize,
    position: DVec2,
}

/// What an agent on a path heads for.
enum Aim {
    Along(DVec2),
    /// The last point of an open path.
    End(DVec2),
}

impl FollowPath {
    fn edge_count(&self) -> usize {
        if self.closed { self.points.len() } else { self.points.len() - 1 }
    }

    fn edge(&self, index: usize) -> LineSegment {
        let next = (index + 1) % self.points.len();
        LineSegment { start: self.points[index].precise(), end: self.points[next].precise() }
    }

    /// The point of the path that an agent counts as being at.
    fn nearest_point(&self, position: DVec2, direction: DVec2) -> PathPoint {
        let mut nearest = PathPoint { edge: 0, position };
        let mut least_cost = f64::MAX;
        for index in 0..self.edge_count() {
            let edge = self.edge(index);
            let closest = edge.closest_point(position);
            // An edge that runs against its heading counts as up to one look-ahead further off. So
            // where a path crosses itself, the edge that runs its way wins.
            let misalignment = 1.0 - edge.vector().normalize_or_zero().dot(direction);
            let cost = closest.distance(position) + 0.5 * self.look_ahead.precise() * misalignment;
            if cost < least_cost {
                least_cost = cost;
                nearest = PathPoint { edge: index, position: closest };
            }
        }
        nearest
    }

    /// Walks the look-ahead along the path from `start`.
    fn aim(&self, start: PathPoint) -> Aim {
        let edge_count = self.edge_count();
        let end_edge = if self.closed { start.edge + edge_count } else { edge_count };
        let mut point = start.position;
        let mut remaining = self.look_ahead.precise();
        for index in start.edge..end_edge {
            let end = self.edge(index % edge_count).end;
            let length = point.distance(end);
            if length > remaining {
                return Aim::Along(point + (end - point) * (remaining / length));
            }
            point = end;
            remaining -= length;
        }
        if self.closed { Aim::Along(point) } else { Aim::End(point) }
    }
}

impl Steer for FollowPath {
    fn steer(&self, context: &mut RuleContext) {
        context.steer_each_agent(&|_, agent| {
            let start = self.nearest_point(agent.position.as_dvec2(), agent.direction.as_dvec2());
            match self.aim(start) {
                Aim::Along(point) => unit_or_zero(point.as_vec2() - agent.position),
                Aim::End(point) => arrival(point.as_vec2() - agent.position, self.look_ahead),
            }
        });
    }

    fn check(&self) -> Result<()> {
        if self.points.len() < 2 {
            return Err(Error::invalid("A path needs at least two points.").within("points"));
        }
        limits::POINTS.check_len(self.points.len()).within("points")
    }
}

rule! {
    /// Goes with a field of vectors, blended between the points of a lattice.
    pub struct FlowField {
        /// Where the first vector stands. Beyond the lattice, its rim's vectors hold.
        pub min: Point = [-10.0, -10.0],
        /// Where the last vector stands.
        pub max: Point = [10.0, 10.0],
        /// How many vectors make a row.
        pub columns: u32 = 1u32,
        /// The vectors row by row, from the lower left.
        pub vectors: Vec<Point> = [Point::from([1.0, 0.0])],
    }
}

impl Steer for FlowField {
    fn steer(&self, context: &mut RuleContext) {
        let columns = self.columns as usize;
        let last_column = columns - 1;
        let last_row = self.vectors.len() / columns - 1;
        let min = self.min.get();
        let size = self.max.get() - min;
        context.steer_each_agent(&|_, agent| {
            let share = ((agent.position - min) / size).clamp(Vec2::ZERO, Vec2::ONE);
            let cell = share * Vec2::new(last_column as f32, last_row as f32);
            // Bilinear interpolation between the four vectors round it.
            let vector = |right: usize, up: usize| {
                let column = (cell.x as usize + right).min(last_column);
                let row = (cell.y as usize + up).min(last_row);
                self.vectors[row * columns + column].get()
            };
            let along_row = |up| vector(0, up) + (vector(1, up) - vector(0, up)) * cell.x.fract();
            along_row(0) + (along_row(1) - along_row(0)) * cell.y.fract()
        });
    }

    fn check(&self) -> Result<()> {
        check_rectangle(self.min, self.max)?;
        limits::POINTS.check_len(self.vectors.len()).within("vectors")?;
        if self.vectors.is_empty() || !self.vectors.len().is_multiple_of(self.columns as usize) {
            let cause = "The vectors must fill whole rows of \"columns\".";
            return Err(Error::invalid(cause).within("vectors"));
        }
        Ok(())
    }
}
