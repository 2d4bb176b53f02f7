//! The bird: it takes the wanted velocity at once, and nothing stops it but what it avoids.

use super::intent::{Intent, Motion};
use crate::base::math::{angle_between, clamp, direction_and_length, turned};
use crate::json::name::Name;
use crate::space::barrier::Barrier;
use crate::space::bounds::{Bounds, Edge};
use crate::space::environment::Environment;
use crate::space::obstacles::Obstacle;
use crate::space::terrain::Terrain;
use glam::{Vec2, Vec3};

#[derive(Clone, Copy)]
pub struct Bird {
    pub min_speed: f32,
    pub max_speed: f32,
    /// In radians a second.
    pub max_turn_rate: Option<f32>,
}

/// Unlike `f32::clamp`, this has no check that could panic, and so no call in a hot loop.
#[inline(always)]
pub(super) fn hold_between(speed: f32, slowest: f32, fastest: f32) -> f32 {
    if speed < slowest {
        slowest
    } else if speed > fastest {
        fastest
    } else {
        speed
    }
}

impl Bird {
    /// The motion for this tick.
    #[inline(always)]
    pub fn respond(&self, before: Motion, intent: Intent, speed_factor: f32, dt: f32) -> Motion {
        let slowest = self.min_speed * speed_factor;
        let mut fastest = self.max_speed * speed_factor;
        let mut scale = speed_factor;
        let wanted = match intent {
            Intent::Velocity(wanted) => wanted,
            Intent::ExactVelocity(wanted) => {
                fastest = f32::MAX;
                scale = 1.0;
                wanted
            }
            Intent::Controls { accel, turn } => {
                return Motion {
                    direction: turned(before.direction, turn * dt),
                    speed: hold_between(before.speed + accel * speed_factor * dt, slowest, fastest),
                };
            }
        };
        let (mut direction, speed) =
            direction_and_length(wanted).unwrap_or((before.direction, 0.0));
        if let Some(rate) = self.max_turn_rate {
            let angle = angle_between(before.direction, direction);
            if angle.abs() > rate * dt {
                direction = turned(before.direction, (rate * dt).copysign(angle));
            }
        }
        Motion { direction, speed: hold_between(speed * scale, slowest, fastest) }
    }
}

/// What a bird flies among.
#[derive(Clone, Copy)]
pub struct Airspace<'a> {
    pub environment: &'a Environment,
    /// The radius of the bird.
    pub radius: f32,
    /// The layers of obstacles that it never enters.
    pub avoided_layers: &'a [Name],
}

impl Airspace<'_> {
    /// Where a bird ends the tick. A wall turns it round, and so changes `motion`.
    #[inline(always)]
    pub fn fly(&self, from: Vec2, motion: &mut Motion) -> Vec2 {
        let Environment { bounds, dt, .. } = self.environment;
        let mut to = from + motion.direction * (motion.speed * dt);
        if bounds.edge == Edge::Walls {
            reflect(to.as_mut(), motion.direction.as_mut(), bounds);
        }
        if !self.avoided_layers.is_empty() {
            to = self.keep_out_of_obstacles(from, to);
        }
        bounds.confine(to, 0.0)
    }

    /// Tells what a tick's flight runs into: any wall that turns it round,
    /// and the first obstacle that it may not enter. It serves the plane and space alike.
    pub fn for_each_in_the_way(
        &self,
        from: Vec3,
        mut direction: Vec3,
        speed: f32,
        visit: &mut dyn FnMut(Barrier),
    ) {
        let Self { environment, radius, avoided_layers } = *self;
        let bounds = &environment.bounds;
        let mut to = from + direction * (speed * environment.dt);
        if bounds.edge == Edge::Walls && !bounds.contains_xyz(to) {
            reflect(to.as_mut(), direction.as_mut(), bounds);
            visit(Barrier::Walls);
        }
        if avoided_layers.is_empty() {
            return;
        }
        let id_of = |obstacle: &Obstacle| obstacle.id;
        let obstacle = if bounds.has_z {
            environment.sky(radius, avoided_layers).first_obstacle(from, to).map(id_of)
        } else {
            self.terrain().first_obstacle(from.truncate(), to.truncate()).map(id_of)
        };
        if let Some(id) = obstacle {
            visit(Barrier::Obstacle(id));
        }
    }

    fn terrain(&self) -> Terrain<'_> {
        let avoided_layers = Some(self.avoided_layers);
        Terrain { avoided_layers, ..self.environment.terrain(self.radius) }
    }

    /// The backstop behind `avoidObstacles`, for a bird that has not turned in time.
    #[inline(never)]
    fn keep_out_of_obstacles(&self, from: Vec2, to: Vec2) -> Vec2 {
        let terrain = self.terrain();
        if terrain.is_inside_obstacle(from) {
            terrain.nearest_free_place(from, &|_| true).unwrap_or(from)
        } else {
            terrain.slide(from, to)
        }
    }
}

/// Mirrors a position and a heading in any wall that the position is beyond.
pub(super) fn reflect<const AXES: usize>(
    position: &mut [f32; AXES],
    direction: &mut [f32; AXES],
    bounds: &Bounds,
) {
    let walls = bounds.corners();
    for axis in 0..AXES {
        let wall = clamp(position[axis], walls.min[axis], walls.max[axis]);
        if wall != position[axis] {
            position[axis] = wall + (wall - position[axis]);
            direction[axis] = -direction[axis];
        }
    }
}
