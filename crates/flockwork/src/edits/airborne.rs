//! Where a spawn puts birds in three dimensions. `region` and `placement` do the same on the ground.

use super::placement::{MOST_TRIES, MOST_TRIES_WHEN_WIDENED, SpacedSpawn, check_estimate, no_room};
use super::region::{
    DISC_GROWTH, DISC_TOLERANCE, LARGEST_ESTIMATE, OPEN_SPREAD, WALL_TOLERANCE, WIDEST_DISC,
};
use crate::base::error::{Error, Result, Within};
use crate::base::memory;
use crate::base::random::RandomStream;
use crate::json::quantity::{Point, check_heights};
use crate::scene::format::Spawn;
use crate::space::bounds::{Aabb3, Bounds, Edge};
use crate::space::point_hash::PointHash;
use glam::Vec3;
use std::f32::consts::PI;

/// A point of a ball is drawn from its bounding box, up to this often until it is in the ball. About
/// half of all draws miss.
const MOST_BALL_SAMPLES: u32 = 80;
/// Balls dropped at random stop finding room at about this share of a volume.
const JAMMING_DENSITY: f32 = 0.28;

#[derive(Clone, Copy)]
pub enum AirRegion {
    /// Its radius is 0 for a point.
    Ball {
        center: Vec3,
        radius: f32,
    },
    Box(Aabb3),
}

impl AirRegion {
    /// The region of a spawn that `Region::of` has accepted, unless it is outside the walls.
    pub fn of(spawn: &Spawn, bounds: &Bounds, body_radius: f32) -> Result<Self> {
        let region = if let (Some(min), Some(max)) = (spawn.min, spawn.max) {
            // A box with no height is a sheet, which is allowed. One that is upside down is not.
            if min.get_xyz().z > max.get_xyz().z {
                check_heights(min.precise_xyz().z, max.precise_xyz().z)?;
            }
            Self::Box(Aabb3 { min: min.get_xyz(), max: max.get_xyz() })
        } else if spawn.at.is_some() || spawn.radius.is_some() {
            let center = spawn.at.map_or(bounds.middle_xyz(), Point::get_xyz);
            Self::Ball { center, radius: spawn.radius.unwrap_or_default().get() }
        } else if bounds.edge == Edge::Open {
            let radius = libm::cbrtf(spawn.count as f32) * body_radius * OPEN_SPREAD;
            Self::Ball { center: Vec3::ZERO, radius }
        } else {
            Self::Box(bounds.corners())
        };
        region.check_within_walls(bounds)?;
        Ok(region)
    }

    fn check_within_walls(&self, bounds: &Bounds) -> Result<()> {
        let (nearest, reach, key) = match *self {
            Self::Ball { center, radius } => (center, radius * DISC_TOLERANCE, "at"),
            Self::Box(area) => (bounds.middle_xyz().max(area.min).min(area.max), 0.0, "min"),
        };
        let scale = bounds.largest_coordinate().max(bounds.vertical().largest_coordinate());
        let gap = nearest.distance(bounds.confine_xyz(nearest)) - reach;
        if bounds.edge == Edge::Walls && gap > WALL_TOLERANCE * scale {
            return Err(Error::invalid("That is outside the walls.").within(key));
        }
        Ok(())
    }

    /// The part of its bounding box that is inside any walls.
    fn clipped_box(&self, bounds: &Bounds) -> Aabb3 {
        let area = match *self {
            Self::Ball { center, radius } => Aabb3 { min: center - radius, max: center + radius },
            Self::Box(area) => area,
        };
        if bounds.edge != Edge::Walls {
            return area;
        }
        Aabb3 { min: bounds.confine_xyz(area.min), max: bounds.confine_xyz(area.max) }
    }

    /// A uniformly random point of the region, within the bounds.
    pub fn sample(&self, bounds: &Bounds, stream: &mut RandomStream) -> Vec3 {
        let Aabb3 { min, max } = self.clipped_box(bounds);
        let mut draw =
            || min + (max - min) * Vec3::new(stream.unit(), stream.unit(), stream.unit());
        let point = match *self {
            Self::Box(_) => draw(),
            // A ball that barely reaches in past a wall may miss every time. Its centre then stands in.
            Self::Ball { center, radius } => {
                let mut points = (0..MOST_BALL_SAMPLES).map(|_| draw());
                points.find(|point| point.distance(center) <= radius).unwrap_or(center)
            }
        };
        bounds.confine_xyz(point)
    }

    /// About how many birds would fit at a spacing.
    fn estimate_capacity(&self, bounds: &Bounds, spacing: f32) -> usize {
        /// A ball fills this share of its bounding box.
        const BALL_SHARE: f32 = PI / 6.0;
        let mut size = self.clipped_box(bounds).size() + spacing;
        if bounds.edge == Edge::Wrap {
            size = size.min(bounds.size_xyz().max(Vec3::splat(spacing)));
        }
        let own_share = if matches!(self, Self::Ball { .. }) { BALL_SHARE } else { 1.0 };
        let cubes = (size / spacing).element_product();
        (JAMMING_DENSITY * own_share * cubes / BALL_SHARE).min(LARGEST_ESTIMATE) as usize
    }

    /// A ball a size larger than this one and than a spacing, until it covers the whole field.
    fn widened(&self, bounds: &Bounds, spacing: f32) -> Option<Self> {
        let Self::Ball { center, radius } = *self else { return None };
        let widest =
            if bounds.edge == Edge::Open { WIDEST_DISC } else { bounds.size_xyz().length() };
        (radius < widest)
            .then_some(Self::Ball { center, radius: DISC_GROWTH * (radius + spacing / 2.0) })
    }

    /// A place for each bird of a spawn that has a `spacing`. Those of a single point gather round it.
    pub fn spaced_places(mut self, bounds: &Bounds, spawn: SpacedSpawn) -> Result<Vec<Vec3>> {
        let SpacedSpawn { spacing, count, squeezes, streams, .. } = spawn;
        let may_widen = spawn.may_overflow || matches!(self, Self::Ball { radius: 0.0, .. });
        check_estimate(&spawn, self.estimate_capacity(bounds, spacing))?;
        let mut places = Vec::new();
        memory::reserve(&mut places, count).within("count")?;
        let mut taken = PointHash::new(count, spacing, bounds).within("count")?;
        for index in 0..count {
            let mut stream = streams(index);
            let place = loop {
                let wider = self.widened(bounds, spacing).filter(|_| may_widen);
                let tries = if wider.is_some() { MOST_TRIES_WHEN_WIDENED } else { MOST_TRIES };
                let mut offers = (0..tries).map(|_| self.sample(bounds, &mut stream));
                if let Some(place) =
                    offers.find(|&place| squeezes || taken.is_clear(place, &places))
                {
                    break place;
                }
                // A tenth fewer than fitted this time are likely to fit with any seed.
                self = wider.ok_or_else(|| no_room(&spawn, index - index / 10))?;
            };
            taken.add(place);
            places.push(place);
        }
        Ok(places)
    }
}
