//! Finds places for new agents.

use crate::base::error::{Error, ErrorCode, Result};
use crate::base::math::direction;
use crate::base::random::RandomStream;
use crate::json::quantity::{Point, check_rectangle};
use crate::scene::format::Spawn;
use crate::space::bounds::{Aabb, Bounds, Edge};
use crate::state::State;
use crate::step::collision::occupancy::Occupancy;
use glam::Vec2;
use std::f32::consts::PI;

/// In open bounds, a spawn with no place fills a disc whose radius is this many body radii times
/// the square root of the count. For default birds that is 0.8 units.
const OPEN_SPREAD: f32 = 0.8 / 0.28;
/// A disc counts as reaching the field if this many radii do, which allows for rounding.
const DISC_TOLERANCE: f32 = 1.001;
/// A point may be outside the walls by this share of their largest coordinate, for the same reason.
const WALL_TOLERANCE: f32 = 1e-6;
/// A point of a disc is drawn from its bounding box, up to this often until it is in the disc.
const MOST_DISC_SAMPLES: u32 = 40;
/// One solid agent that misses this often ends the spawn.
const MOST_TRIES: u32 = 400;
/// Discs dropped at random stop finding room at about this share of an area.
const JAMMING_DENSITY: f32 = 0.45;
/// Above this many, the estimate of how many would fit is good enough to refuse a spawn untried.
const TRUSTED_ESTIMATE: usize = 5000;
/// No estimate is larger. It is above any count, and keeps sums within the 32 bits that wasm has.
const LARGEST_ESTIMATE: f32 = 1e8;
/// The turn between one seed of a sunflower and the next, which packs a spiral evenly.
const GOLDEN_ANGLE: f32 = 2.399_963_3;

/// Where a spawn puts its agents.
#[derive(Clone, Copy)]
pub enum Region {
    Point(Vec2),
    Disc { center: Vec2, radius: f32 },
    Box(Aabb),
}

/// What is being placed.
#[derive(Clone, Copy)]
pub struct SolidBody {
    pub radius: f32,
    /// Whether those who cannot all stand on a single point stand round it, as walkers do.
    pub gathers: bool,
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
                let cause = "Give \"at\", or \"at\" and \"radius\", or \"min\" and \"max\".";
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

    /// The middle of the spiral that these bodies stand in, if they do.
    fn spiral_center(&self, body: SolidBody) -> Option<Vec2> {
        match *self {
            Self::Point(point) if body.gathers => Some(point),
            _ => None,
        }
    }

    /// About how many bodies would fit if nothing else were there.
    fn estimate_capacity(&self, bounds: &Bounds, body: SolidBody) -> usize {
        let mut size = match self.spiral_center(body) {
            Some(_) => Vec2::INFINITY,
            None => self.clipped_box(bounds).size() + 2.0 * body.radius,
        };
        if bounds.edge != Edge::Open {
            size = size.min(bounds.size);
        }
        let density = match self {
            Self::Disc { .. } => JAMMING_DENSITY * PI / 4.0,
            Self::Point(_) | Self::Box(_) => JAMMING_DENSITY,
        };
        (density * size.x * size.y / (PI * body.radius * body.radius)).min(LARGEST_ESTIMATE)
            as usize
    }

    /// Finds a place for one solid agent for each stream, clear of everything else.
    pub fn place_solids(
        &self,
        state: &State,
        body: SolidBody,
        streams: &mut dyn ExactSizeIterator<Item = RandomStream>,
    ) -> Result<Vec<Vec2>> {
        let bounds = &state.environment.bounds;
        let count = streams.len();
        let no_room = |would_fit: usize| {
            let cause = format!(
                "There is no room there for {count} without overlap: about {would_fit} would fit."
            );
            Error::new(ErrorCode::NoRoom, cause).within("count")
        };
        let spiral_center = self.spiral_center(body);
        let estimate = self.estimate_capacity(bounds, body);
        let is_hopeless = estimate > TRUSTED_ESTIMATE && count > estimate + estimate / 8;
        if is_hopeless && spiral_center.is_none() {
            return Err(no_room(estimate));
        }

        // The estimate is rough for a small region, so the hash is sized for a good many more.
        let expected = count.min(3 * estimate + 16);
        let mut occupancy =
            Occupancy::new(&state.agents, &state.archetypes, bounds, body.radius, expected);
        let terrain = state.environment.terrain(body.radius);
        let mut places = Vec::new();
        let mut spiral_steps = 0.0f32;
        for mut stream in streams {
            let mut candidates = (0..MOST_TRIES).map(|_| {
                let Some(center) = spiral_center else { return self.sample(bounds, &mut stream) };
                let distance = spiral_steps.sqrt() * body.radius;
                spiral_steps += 1.0;
                bounds
                    .confine_if_wrapped(center + direction(spiral_steps * GOLDEN_ANGLE) * distance)
            });
            let has_room = |&place: &Vec2| {
                terrain.is_free(place) && occupancy.has_room_for_new(place, body.radius)
            };
            let Some(place) = candidates.find(has_room) else {
                // A tenth fewer than fitted this time are likely to fit with any seed.
                return Err(no_room(places.len() - places.len() / 10));
            };
            occupancy.place(place, body.radius);
            places.push(place);
        }
        Ok(places)
    }
}
