//! Obstacle geometry in three dimensions: a sphere, or a plane shape that stands upright.

use super::shape::{Shape, SweptDisc};
use glam::{DVec2, DVec3};

/// How far an obstacle reaches up and down.
#[derive(Clone, Copy, PartialEq)]
pub enum Span {
    /// Its outline stands from `bottom` to `top`. Either may be infinite.
    Upright {
        bottom: f64,
        top: f64,
    },
    Sphere {
        center: DVec3,
        radius: f64,
    },
}

impl Span {
    /// Whether it has a cut at z = 0, for solid bodies to meet. One whose top is just there is a
    /// floor, which they walk on.
    pub fn reaches_ground(self) -> bool {
        let (bottom, top) = self.ends();
        match self {
            Self::Upright { .. } => bottom <= 0.0 && 0.0 < top,
            Self::Sphere { .. } => bottom < 0.0 && 0.0 < top,
        }
    }

    /// Its least and its greatest z.
    pub fn ends(self) -> (f64, f64) {
        match self {
            Self::Upright { bottom, top } => (bottom, top),
            Self::Sphere { center, radius } => (center.z - radius, center.z + radius),
        }
    }

    /// Whether it has any z from `low` to `high`.
    pub fn overlaps(self, low: f64, high: f64) -> bool {
        let (bottom, top) = self.ends();
        bottom <= high && low <= top
    }

    /// The z of its middle, unless it is without end.
    pub fn middle(self) -> Option<f64> {
        let (bottom, top) = self.ends();
        Some((bottom + top) * 0.5).filter(|middle| middle.is_finite())
    }
}

/// A ball that moves `length` along the unit vector `dir`.
#[derive(Clone, Copy)]
pub struct SweptBall {
    pub from: DVec3,
    pub dir: DVec3,
    pub length: f64,
    pub radius: f64,
}

impl SweptBall {
    /// A ball that moves from one point to another. They may be the same.
    pub fn between(from: DVec3, to: DVec3, radius: f64) -> Self {
        let (dir, length) = (to - from).normalize_and_length();
        Self { from, dir, length, radius }
    }

    /// The two corners of the box round all that it sweeps.
    pub fn bounding_box(&self) -> (DVec3, DVec3) {
        let end = self.from + self.dir * self.length;
        (self.from.min(end) - self.radius, self.from.max(end) + self.radius)
    }
}

/// The point of a surface nearest to some other point.
pub struct Contact3 {
    /// From the other point to the surface. It is negative inside.
    pub distance: f64,
    pub point: DVec3,
    /// The way out, of length 1.
    pub normal: DVec3,
}

/// Where a moving ball first touches a volume.
#[derive(Clone, Copy)]
pub struct Hit3 {
    /// How far the ball had moved.
    pub distance: f64,
    /// The way out of the volume there, of length 1.
    pub normal: DVec3,
}

#[derive(Clone, Copy)]
pub struct Volume<'a> {
    /// The outline of an upright shape.
    pub outline: &'a Shape,
    pub span: Span,
}

impl Volume<'_> {
    /// The two corners of its bounding box.
    pub fn bounding_box(&self) -> (DVec3, DVec3) {
        match self.span {
            Span::Upright { bottom, top } => {
                (self.outline.min.extend(bottom), self.outline.max.extend(top))
            }
            Span::Sphere { center, radius } => (center - radius, center + radius),
        }
    }

    /// The middle of its bounding box. For one without end, that is as near to `height` as it reaches.
    pub fn middle(&self, height: f64) -> DVec3 {
        let (bottom, top) = self.span.ends();
        self.outline.middle().extend(self.span.middle().unwrap_or(height.min(top).max(bottom)))
    }

    /// How far it reaches from its middle along the unit vector `away`, which is level for one
    /// without end.
    pub fn depth_along(&self, away: DVec3) -> f64 {
        match self.span {
            Span::Sphere { radius, .. } => radius,
            Span::Upright { bottom, top } => {
                let level = away.truncate();
                let vertical =
                    if away.z == 0.0 { 0.0 } else { away.z.abs() * (top - bottom) / 2.0 };
                self.outline.depth_along(level) + self.outline.rim * level.length() + vertical
            }
        }
    }

    /// The shortest way out from in front of it, for one at `point` who faces it along `ahead`.
    pub fn way_past(&self, point: DVec3, ahead: DVec3) -> DVec3 {
        let outward = point - self.middle(point.z);
        let Span::Upright { bottom, top } = self.span else {
            return outward.normalize_or(DVec3::Z);
        };
        let side = self.outline.nearest(point.truncate());
        if side.distance < 0.0 {
            // It is above or below an end, and makes for the nearest edge of that.
            return side.normal.extend(0.0);
        }
        let left = ahead.truncate().perp().normalize_or(DVec2::Y).extend(0.0);
        let level = if outward.dot(left) < 0.0 { -left } else { left };
        let round = self.depth_along(level) - outward.dot(level);
        let over = top - point.z;
        let under = point.z - bottom;
        if round <= over.min(under) {
            level
        } else if over <= under {
            DVec3::Z
        } else {
            -DVec3::Z
        }
    }

    /// The point of the surface that is nearest to `point`.
    pub fn nearest(&self, point: DVec3) -> Contact3 {
        match self.span {
            Span::Sphere { center, radius } => {
                let normal = (point - center).normalize_or(DVec3::Z);
                let distance = point.distance(center) - radius;
                Contact3 { distance, point: center + normal * radius, normal }
            }
            Span::Upright { bottom, top } => self.nearest_upright(point, bottom, top),
        }
    }

    fn nearest_upright(&self, point: DVec3, bottom: f64, top: f64) -> Contact3 {
        let side = self.outline.nearest(point.truncate());
        let is_top_nearer = point.z - top >= bottom - point.z;
        let (end, end_normal) = if is_top_nearer { (top, DVec3::Z) } else { (bottom, -DVec3::Z) };
        let beyond_end = (point.z - end) * end_normal.z;
        if side.distance > 0.0 && beyond_end > 0.0 {
            // It is nearest to the edge where the side meets the end.
            let on_edge = side.point.extend(end);
            let (normal, distance) = (point - on_edge).normalize_and_length();
            Contact3 { distance, point: on_edge, normal }
        } else if beyond_end > side.distance {
            Contact3 { distance: beyond_end, point: point.with_z(end), normal: end_normal }
        } else {
            let normal = side.normal.extend(0.0);
            Contact3 { distance: side.distance, point: side.point.extend(point.z), normal }
        }
    }

    /// The first touch of a ball whose centre starts outside. A ball that already overlaps the
    /// surface hits it at once if it is closing in, and otherwise not at all.
    pub fn cast(&self, ball: &SweptBall) -> Option<Hit3> {
        match self.span {
            Span::Sphere { center, radius } => cast_at_sphere(center, radius + ball.radius, ball),
            Span::Upright { bottom, top } => self.cast_at_upright(bottom, top, ball),
        }
    }

    /// The ball is taken for a cylinder as high as it is wide. That only makes it pass the edge of
    /// an end a little further out, and it lets the outline's own cast find a hit on the side.
    fn cast_at_upright(&self, bottom: f64, top: f64, ball: &SweptBall) -> Option<Hit3> {
        let SweptBall { from, dir, radius, .. } = *ball;
        let (entry, exit) = stretch_between(bottom - radius, top + radius, ball)?;
        let start: DVec2 = (from + dir * entry).truncate();
        let is_beyond_an_end = from.z >= top || from.z <= bottom;
        if is_beyond_an_end && self.outline.nearest(start).distance < radius {
            // With a `top` that is its `bottom`, one that starts on it may leave to either side.
            let normal = if from.z >= top { DVec3::Z } else { -DVec3::Z };
            if dir.dot(normal) < 0.0 {
                return Some(Hit3 { distance: entry, normal });
            }
            // It overlaps the end already. From beside the edge, it may still be closing in on that.
            let Contact3 { normal, .. } = self.nearest(from);
            return (dir.dot(normal) < 0.0).then_some(Hit3 { distance: 0.0, normal });
        }
        // `pace` is how far it goes in x and y for each unit of its way.
        let (level_dir, pace) = dir.truncate().normalize_and_length();
        if pace == 0.0 {
            return None;
        }
        let disc = SweptDisc { from: start, dir: level_dir, length: (exit - entry) * pace, radius };
        let mut hit = self.outline.cast(&disc)?;
        if hit.distance == 0.0 {
            // Of the edges that it overlaps, the cast may name one that is round a corner.
            let nearest = self.outline.nearest(start).normal;
            if level_dir.dot(nearest) < 0.0 {
                hit.normal = nearest;
            }
        }
        Some(Hit3 { distance: entry + hit.distance / pace, normal: hit.normal.extend(0.0) })
    }
}

/// The first and the last distance along a ball's way at which its centre is between two heights.
fn stretch_between(low: f64, high: f64, ball: &SweptBall) -> Option<(f64, f64)> {
    let SweptBall { from, dir, length, .. } = *ball;
    if dir.z == 0.0 {
        return (low < from.z && from.z < high).then_some((0.0, length));
    }
    let to_low = (low - from.z) / dir.z;
    let to_high = (high - from.z) / dir.z;
    let entry = to_low.min(to_high).max(0.0);
    let exit = to_low.max(to_high).min(length);
    (entry <= exit).then_some((entry, exit))
}

/// Where the centre of `ball` first comes within `reach` of a point.
fn cast_at_sphere(center: DVec3, reach: f64, ball: &SweptBall) -> Option<Hit3> {
    let SweptBall { from, dir, length, .. } = *ball;
    let ahead = (center - from).dot(dir);
    let aside_squared = (center - from).cross(dir).length_squared();
    if ahead <= 0.0 || aside_squared >= reach * reach {
        return None;
    }
    let distance = (ahead - (reach * reach - aside_squared).sqrt()).max(0.0);
    let normal = (from + dir * distance - center).normalize_or(-dir);
    (distance <= length).then_some(Hit3 { distance, normal })
}
