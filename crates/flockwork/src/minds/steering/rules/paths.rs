//! Rules that depend only on where an agent is, and when.

use super::targets::arrival;
use super::{Senses, Steer, Vec2x4};
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::base::math::{turned, unit_or_zero};
use crate::base::random::{Purpose, RandomStream};
use crate::base::simd::splat;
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

impl Steer for StayInRadius {
    fn steer(&self, senses: &mut Senses) {
        let (center, radius) = (Vec2x4::splat(self.center.get()), splat(self.radius.get()));
        senses.by_fours(|lanes, _| {
            let offset = center - lanes.at;
            let distance = offset.length();
            let t = distance / radius;
            // The cap keeps the squared length finite, however far out a bird is.
            let scale = (t * t).fast_min(splat(1e17) / distance);
            Vec2x4::select(t.simd_ge(splat(0.9)), offset * scale, Vec2x4::ZERO)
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
    fn steer(&self, senses: &mut Senses) {
        senses.each(&|senses, me| {
            let (environment, id) = (senses.environment(), senses.state.agents.columns.id[me.slot]);
            let roll = |beat: u64| {
                RandomStream::new(environment.seed, id, Purpose::Wander, beat).between(-1.0, 1.0)
            };
            let beats = environment.tick as f64 * f64::from(environment.dt) / self.period.precise()
                + f64::from(roll(0))
                + 2.0;
            let (from, to) = (roll(beats as u64), roll((beats as u64).wrapping_add(1)));
            let rate = (from + (to - from) * beats.fract() as f32) * self.turn_rate.get();
            turned(me.dir, rate * environment.dt)
        })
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

impl FollowPath {
    fn edge(&self, index: usize) -> (DVec2, DVec2) {
        (self.points[index].precise(), self.points[(index + 1) % self.points.len()].precise())
    }

    /// The point to aim for, and whether it is the end of an open path.
    fn aim(&self, at: DVec2, dir: DVec2) -> (DVec2, bool) {
        let edges = self.points.len() - usize::from(!self.closed);
        let (mut least, mut first, mut point) = (f64::MAX, 0, at);
        for index in 0..edges {
            let (a, b) = self.edge(index);
            let closest = LineSegment { start: a, end: b }.closest_point(at);
            // Where a path crosses itself, the edge that runs its way wins.
            let cost = closest.distance(at)
                + 0.5 * self.look_ahead.precise() * (1.0 - (b - a).normalize_or_zero().dot(dir));
            if cost < least {
                (least, first, point) = (cost, index, closest);
            }
        }
        let mut left = self.look_ahead.precise();
        for index in first..if self.closed { first + edges } else { edges } {
            let end = self.edge(index % edges).1;
            let length = point.distance(end);
            if length > left {
                return (point + (end - point) * (left / length), false);
            }
            (point, left) = (end, left - length);
        }
        (point, !self.closed)
    }
}

impl Steer for FollowPath {
    fn steer(&self, senses: &mut Senses) {
        senses.each(&|_, me| match self.aim(me.at.as_dvec2(), me.dir.as_dvec2()) {
            (end, true) => arrival(end.as_vec2() - me.at, self.look_ahead),
            (point, false) => unit_or_zero(point.as_vec2() - me.at),
        })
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
    fn steer(&self, senses: &mut Senses) {
        let (columns, min) = (self.columns as usize, self.min.get());
        let last = [columns - 1, self.vectors.len() / columns - 1];
        senses.each(&|_, me| {
            let within = ((me.at - min) / (self.max.get() - min)).clamp(Vec2::ZERO, Vec2::ONE);
            let place = within * Vec2::new(last[0] as f32, last[1] as f32);
            let vector = |right: usize, up: usize| {
                let (column, row) =
                    ((place.x as usize + right).min(last[0]), (place.y as usize + up).min(last[1]));
                self.vectors[row * columns + column].get()
            };
            let row = |up| vector(0, up) + (vector(1, up) - vector(0, up)) * place.x.fract();
            row(0) + (row(1) - row(0)) * place.y.fract()
        })
    }

    fn check(&self) -> Result<()> {
        check_rectangle(self.min, self.max)?;
        limits::POINTS.check_len(self.vectors.len()).within("vectors")?;
        if self.vectors.is_empty() || !self.vectors.len().is_multiple_of(self.columns as usize) {
            return Err(Error::invalid("The vectors must fill whole rows of \"columns\".")
                .within("vectors"));
        }
        Ok(())
    }
}
