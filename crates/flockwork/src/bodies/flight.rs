//! The bird in three dimensions. It is the same body as in the plane, but it turns on a sphere.

use super::bird::{Airspace, Bird, hold_between, reflect};
use super::intent::Motion;
use crate::base::dimensions::Dimensions;
use crate::base::math::{direction, direction_and_length_xyz, direction_xyz, heading, pitch};
use crate::base::simd::{Vec3x4, Vectors, splat};
use crate::space::bounds::Edge;
use glam::{Vec2, Vec3};
use std::f32::consts::PI;

/// How a bird moves, before anything gets in its way.
#[derive(Clone, Copy)]
pub struct Flight {
    /// A unit vector.
    pub direction: Vec3,
    pub speed: f32,
}

impl Flight {
    /// The same motion as a bird has in the plane.
    pub fn level(motion: Motion) -> Self {
        Self { direction: motion.direction.extend(0.0), speed: motion.speed }
    }
}

/// What a mind wants of a bird on one tick. Each is as its namesake in `Intent`.
#[derive(Clone, Copy)]
pub enum FlightIntent {
    Velocity(Vec3),
    ExactVelocity(Vec3),
    /// `turn` is a rate of heading, and `climb` one of pitch.
    Controls {
        accel: f32,
        turn: f32,
        climb: f32,
    },
}

/// The widest angle between a bird's directions on one tick and on the next.
#[derive(Clone, Copy)]
pub struct TurnLimit {
    /// The cosine and the sine of that angle.
    turn: Vec2,
    /// The squared distance between the tips of two unit vectors at that angle. Unlike a cosine,
    /// this tells the smallest angles apart.
    chord_squared: f32,
}

impl TurnLimit {
    /// It is `None` for a bird that can turn right round in a tick.
    pub fn of(bird: &Bird, dt: f32) -> Option<Self> {
        let angle = bird.max_turn_rate.map(|rate| rate * dt).filter(|&angle| angle < PI)?;
        let chord = 2.0 * direction(angle / 2.0).y;
        Some(Self { turn: direction(angle), chord_squared: chord * chord })
    }

    /// Turns from `before` toward `wanted` by the shortest way, as far as the limit allows. A bird
    /// that wants to turn right round has no shortest way, and takes the level one to its left.
    #[inline(always)]
    pub fn apply<D: Dimensions>(&self, before: Vectors<D>, wanted: Vectors<D>) -> Vectors<D> {
        let across = before.cross(wanted).cross(before);
        let (side, _) = across.direction_and_length_or(before.level_left());
        let limited = before * self.turn.x + side * self.turn.y;
        let is_too_far = (wanted - before).length_squared().simd_gt(splat(self.chord_squared));
        Vectors::select(is_too_far, limited / limited.length(), wanted)
    }
}

/// One bird's move on one tick.
#[derive(Clone, Copy)]
pub struct Flier<'a> {
    pub bird: &'a Bird,
    pub turn_limit: Option<TurnLimit>,
    pub speed_factor: f32,
    pub airspace: Airspace<'a>,
}

impl Flier<'_> {
    /// The flight for this tick. `noise` is a turn as [`Vectors::turned`] takes it.
    ///
    /// It turns in lanes, though there is one bird, so as to round just as the loop over fours does.
    #[inline(never)]
    pub fn respond(&self, before: Flight, intent: FlightIntent, noise: Vec3) -> Flight {
        let Self { bird, speed_factor, .. } = *self;
        let dt = self.airspace.environment.dt;
        let slowest = bird.min_speed * speed_factor;
        let fastest = bird.max_speed * speed_factor;
        let (wanted, scale, fastest) = match intent {
            FlightIntent::Velocity(wanted) => (wanted, speed_factor, fastest),
            FlightIntent::ExactVelocity(wanted) => (wanted, 1.0, f32::MAX),
            FlightIntent::Controls { accel, turn, climb } => {
                return Flight {
                    direction: steered(before.direction, turn * dt, climb * dt),
                    speed: hold_between(before.speed + accel * speed_factor * dt, slowest, fastest),
                };
            }
        };
        let (direction, speed) =
            direction_and_length_xyz(wanted).unwrap_or((before.direction, 0.0));
        let mut direction = Vec3x4::splat_xyz(direction);
        if let Some(limit) = &self.turn_limit {
            direction = limit.apply(Vec3x4::splat_xyz(before.direction), direction);
        }
        if noise != Vec3::ZERO {
            direction = direction.turned(Vec3x4::splat_xyz(noise));
        }
        Flight {
            direction: direction.lane_xyz(0),
            speed: hold_between(speed * scale, slowest, fastest),
        }
    }

    /// Where the bird ends the tick. A wall turns it round, and so changes `flight`.
    #[inline(never)]
    pub fn fly(&self, from: Vec3, flight: &mut Flight) -> Vec3 {
        let Airspace { environment, radius, avoided_layers } = self.airspace;
        let bounds = &environment.bounds;
        let mut to = from + flight.direction * (flight.speed * environment.dt);
        if bounds.edge == Edge::Walls {
            reflect(to.as_mut(), flight.direction.as_mut(), bounds);
        }
        if !avoided_layers.is_empty() {
            // This is the backstop behind `avoidObstacles`, for a bird that has not turned in time.
            let sky = environment.sky(radius, avoided_layers);
            to = if sky.is_inside_obstacle(from) {
                sky.nearest_free_place(from).unwrap_or(from)
            } else {
                sky.slide(from, to)
            };
        }
        bounds.confine_xyz(to)
    }
}

/// A direction with its heading and its pitch changed by two angles. The pitch stops at the vertical.
fn steered(unit: Vec3, turn: f32, climb: f32) -> Vec3 {
    if turn == 0.0 && climb == 0.0 {
        return unit;
    }
    direction_xyz(heading(unit.truncate()) + turn, pitch(unit) + climb)
}
