//! The part of the world that a spawn puts its agents in.

use crate::base::error::{Error, Result};
use crate::base::random::RandomStream;
use crate::json::quantity::{Point, check_rectangle};
use crate::scene::format::Spawn;
use crate::space::bounds::{Aabb, Bounds, Edge};
use glam::Vec2;
use std::f32::consts::PI;

/// In open bounds, a spawn with no place fills a disc whose radius is this many body radii times
/// the square root of the count. For default birds that is 0.8 units.
pub(super) const OPEN_SPREAD: f32 = 0.8 / 0.28;
/// A disc counts as reaching the field if this many radii do, which allows for rounding.
pub(super) const DISC_TOLERANCE: f32 = 1.001;
/// A point may be outside the walls by this share of their largest coordinate, for the same reason.
pub(super) const WALL_TOLERANCE: f32 = 1e-6;
/// A point of a disc is drawn from its bounding box, up to this often until it is in the disc.
const MOST_DISC_SAMPLES: u32 = 40;
/// Discs dropped at random stop finding room at about this share of an area.
const JAMMING_DENSITY: f32 = 0.45;
/// No estimate is larger. It is above any count, and keeps sums within the 32 bits that wasm has.
pub(super) const LARGEST_ESTIMATE: f32 = 1e8;
/// A region that has no room left is widened by this factor at a time.
pub(super) const DISC_GROWTH: f32 = 1.3;
/// In open bounds that ends at this radius, which is far beyond any obstacle or body.
pub(super) const WIDEST_DISC: f32 = 1e11;

/// Where a spawn puts its agents.
#[derive(Clone, Copy)]
pub enum Region {
    Point(Vec2),
    Disc { center: Vec2, radius: f32 },
    Box(Aabb),
}

impl Region {
    /// The region that a spawn asks for, if it is one and is not outside the walls.
    pub fn of(spawn: &Spawn, bounds: &Bounds, body_radius: f32) -> Result<Self> {
        let region = match (spawn.at, spawn.radius, spawn.min, spawn.max) {
            (Some(at), None, None, None) => Self::Point(at.get()),
            (at, Some(radius), None, None) => {
                let center = at.map_or(bounds.middle(), Point::get);
                if radius.precise() == 0.0 {
                    Self::Point(center)
                } else {
                    Self::Disc { center, radius: radius.get() }
                }
            }
            (None, None, Some(min), Some(max)) => {
                // A box with no area is a line, which is allowed. One that is inside out is not.
                if min.get().cmpgt(max.get()).any() {
                    check_rectangle(min, max)?;
                }
                Self::Box(Aabb { min: min.get(), max: max.get() })
            }
            (None, None, None, None) if bounds.edge == Edge::Open => {
                let radius = (spawn.count as f32).sqrt() * body_radius * OPEN_SPREAD;
                Self::Disc { center: Vec2::ZERO, radius }
            }
            (None, None, None, None) => Self::Box(bounds.interior()),
            (_, _, min, _) => {
                let cause = "Give \"at\", \"radius\" or both, or else \"min\" and \"max\".";
                let key = if min.is_some() { "min" } else { "max" };
                return Err(Error::invalid(cause).within(key));
            }
        };
        region.check_within_walls(bounds)?;
        Ok(region)
    }

    fn check_within_walls(&self, bounds: &Bounds) -> Result<()> {
        let nearest_to_field = match *self {
            Self::Point(point) => point,
            Self::Disc { center, radius } => {
                let inward = bounds.confine(center, 0.0) - center;
                center + inward.clamp_length_max(radius * DISC_TOLERANCE)
            }
            Self::Box(area) => bounds.middle().clamp(area.min, area.max),
        };
        let gap = nearest_to_field.distance(bounds.confine(nearest_to_field, 0.0));
        if bounds.edge == Edge::Walls && gap > WALL_TOLERANCE * bounds.largest_coordinate() {
            let key = if matches!(self, Self::Box(_)) { "min" } else { "at" };
            return Err(Error::invalid("That is outside the walls.").within(key));
        }
        Ok(())
    }

    /// The part of its bounding box that is inside any walls.
    fn clipped_box(&self, bounds: &Bounds) -> Aabb {
        let area = match *self {
            Self::Point(point) => Aabb::point(point),
            Self::Disc { center, radius } => Aabb { min: center - radius, max: center + radius },
            Self::Box(area) => area,
        };
        if bounds.edge != Edge::Walls {
            return area;
        }
        Aabb { min: bounds.confine(area.min, 0.0), max: bounds.confine(area.max, 0.0) }
    }

    /// A uniformly random point of the region, within the bounds.
    pub fn sample(&self, bounds: &Bounds, stream: &mut RandomStream) -> Vec2 {
        let Aabb { min, max } = self.clipped_box(bounds);
        let mut point = min;
        for _ in 0..MOST_DISC_SAMPLES {
            point = Vec2::new(stream.between(min.x, max.x), stream.between(min.y, max.y));
            let misses =
                matches!(*self, Self::Disc { center, radius } if point.distance(center) > radius);
            if !misses {
                break;
            }
        }
        bounds.confine(point, 0.0)
    }

    /// About how many bodies of a radius would fit if nothing else were there.
    pub fn estimate_capacity(&self, bounds: &Bounds, radius: f32) -> usize {
        let mut size = self.clipped_box(bounds).size() + 2.0 * radius;
        if bounds.edge != Edge::Open {
            size = size.min(bounds.size);
        }
        let density = match self {
            Self::Disc { .. } => JAMMING_DENSITY * PI / 4.0,
            Self::Point(_) | Self::Box(_) => JAMMING_DENSITY,
        };
        (density * size.x * size.y / (PI * radius * radius)).min(LARGEST_ESTIMATE) as usize
    }

    /// A disc round the middle of the region, a size larger than it and than a body. It is `None`
    /// once the region covers the whole field.
    pub fn widened(&self, bounds: &Bounds, body_radius: f32) -> Option<Self> {
        let (center, radius) = match *self {
            Self::Point(point) => (point, 0.0),
            Self::Disc { center, radius } => (center, radius),
            Self::Box(area) => ((area.min + area.max) * 0.5, area.size().length() * 0.5),
        };
        let center = bounds.confine(center, 0.0);
        let widest = if bounds.edge == Edge::Open { WIDEST_DISC } else { bounds.size.length() };
        (radius < widest)
            .then_some(Self::Disc { center, radius: DISC_GROWTH * (radius + body_radius) })
    }
}
