//! The region round one edge that a body's centre must keep out of, and where curves enter it.
//!
//! A capsule's border has four *stretches*, counter-clockwise: the right side, the cap at the end,
//! the left side, and the cap at the start. A place on it is one number from 0 to 4, called
//! `along`. Its whole part is the stretch, and its fraction grows steadily through the stretch.

use crate::space::obstacles::shape::LineSegment;
use glam::DVec2;

pub const STRETCHES: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Capsule {
    start: DVec2,
    end: DVec2,
    /// The direction from `start` to `end`.
    axis: DVec2,
    pub length: f64,
    pub radius: f64,
}

pub fn is_cap(along: f64) -> bool {
    along as u32 % 2 == 1
}

/// The direction whose angle from `middle` has this cosine, on the clockwise side.
fn turned_clockwise(middle: DVec2, cosine: f64) -> Option<DVec2> {
    (cosine.abs() < 1.0).then(|| middle * cosine - middle.perp() * (1.0 - cosine * cosine).sqrt())
}

impl Capsule {
    #[inline(always)]
    pub fn new(edge: LineSegment, radius: f64) -> Self {
        let length = edge.vector().length();
        let axis = if length > 0.0 { edge.vector() / length } else { DVec2::X };
        Self { start: edge.start, end: edge.end, axis, length, radius }
    }

    /// The second two stretches are the first two of the reversed capsule.
    fn half_at(&self, along: f64) -> (Self, f64) {
        if along < 2.0 {
            return (*self, along);
        }
        (Self { start: self.end, end: self.start, axis: -self.axis, ..*self }, along - 2.0)
    }

    /// The way out at a place on the border.
    pub fn normal_at(&self, along: f64) -> DVec2 {
        let (half, along) = self.half_at(along);
        if along <= 1.0 {
            return -half.axis.perp();
        }
        // A cap is measured by the tangent of half the angle from the axis, which goes from −1 to 1.
        let tangent = 2.0 * along - 3.0;
        let squared = tangent * tangent;
        (half.axis * (1.0 - squared) + half.axis.perp() * (2.0 * tangent)) / (1.0 + squared)
    }

    /// The point of the edge that a place on the border lies beside.
    pub fn core_at(&self, along: f64) -> DVec2 {
        let (half, along) = self.half_at(along);
        if along < 1.0 { half.start + half.axis * (half.length * along) } else { half.end }
    }

    pub fn point_at(&self, along: f64) -> DVec2 {
        self.core_at(along) + self.normal_at(along) * self.radius
    }

    /// The place with this normal on the cap whose stretch is `cap`, if the cap has one.
    pub fn along_cap(&self, cap: f64, normal: DVec2) -> Option<f64> {
        let axis = if cap < 2.0 { self.axis } else { -self.axis };
        let ahead = normal.dot(axis);
        (ahead >= 0.0).then(|| cap + (axis.perp_dot(normal) / (1.0 + ahead) + 1.0) / 2.0)
    }

    /// The place of a point that lies on the border.
    pub fn along_of(&self, point: DVec2) -> f64 {
        let on_cap = |cap: f64, center: DVec2| self.along_cap(cap, (point - center) / self.radius);
        let along =
            on_cap(1.0, self.end).or_else(|| on_cap(3.0, self.start)).unwrap_or_else(|| {
                let share = (point - self.start).dot(self.axis) / self.length;
                if self.axis.perp_dot(point - self.start) < 0.0 { share } else { 3.0 - share }
            });
        if (0.0..STRETCHES).contains(&along) { along } else { 0.0 }
    }

    /// How deep a point is inside, which is negative outside, and the way out from it.
    pub fn depth(&self, point: DVec2) -> (f64, DVec2) {
        let away = point - LineSegment { start: self.start, end: self.end }.closest_point(point);
        (self.radius - away.length(), away.normalize_or(self.axis.perp()))
    }

    /// How far from `origin` a line first enters, from the distance `least` on. There it must still
    /// be outside. If it never enters, this is infinity.
    #[inline(always)]
    pub fn line_entry(&self, origin: DVec2, dir: DVec2, least: f64) -> f64 {
        let mut first = f64::INFINITY;
        let mut offer = |distance: f64| {
            if least <= distance && distance < first {
                first = distance;
            }
        };
        for center in [self.start, self.end] {
            let aside = dir.perp_dot(center - origin);
            if aside.abs() < self.radius {
                let half_chord = (self.radius * self.radius - aside * aside).sqrt();
                offer(dir.dot(center - origin) - half_chord);
            }
        }
        let leftward_rate = self.axis.perp_dot(dir);
        if leftward_rate != 0.0 {
            let near_side = -self.radius.copysign(leftward_rate);
            let distance = (near_side - self.axis.perp_dot(origin - self.start)) / leftward_rate;
            if self.is_beside(origin + dir * distance) {
                offer(distance);
            }
        }
        first
    }

    /// Offers the direction from `center` to each point where a circle, going counter-clockwise,
    /// enters one of the two round ends or crosses a side inward.
    #[inline(always)]
    pub fn circle_entries(&self, center: DVec2, radius: f64, mut offer: impl FnMut(DVec2)) {
        for end in [self.start, self.end] {
            let squared = center.distance_squared(end);
            let farthest = radius + self.radius;
            if squared == 0.0 || squared >= farthest * farthest {
                continue;
            }
            // This is the law of cosines.
            let distance = squared.sqrt();
            let cosine = (squared + (radius - self.radius) * farthest) / (2.0 * distance * radius);
            if let Some(way) = turned_clockwise((end - center) / distance, cosine) {
                offer(way);
            }
        }
        for outward in [self.axis.perp(), -self.axis.perp()] {
            let cosine = (outward.dot(center - self.start) - self.radius) / radius;
            if let Some(way) = turned_clockwise(-outward, cosine)
                && self.is_beside(center + way * radius)
            {
                offer(way);
            }
        }
    }

    /// The place on a cap where a straight line to `point` leaves it at a tangent. `turn` is 1 for
    /// a line that goes on counter-clockwise, and −1 for one that goes on clockwise.
    pub fn tangent_toward(&self, cap: f64, point: DVec2, turn: f64) -> Option<f64> {
        let offset = point - self.core_at(cap);
        let distance = offset.length();
        let toward = offset / distance;
        let clockwise = turned_clockwise(toward, self.radius / distance)?;
        let normal = if turn > 0.0 { clockwise } else { -clockwise.reflect(toward) };
        self.along_cap(cap, normal)
    }

    #[inline(always)]
    fn is_beside(&self, point: DVec2) -> bool {
        (0.0..=self.length).contains(&self.axis.dot(point - self.start))
    }
}
