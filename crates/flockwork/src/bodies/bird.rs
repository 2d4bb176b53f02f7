//! The bird: it takes the wanted velocity at once, and nothing stops it but what it avoids.

use super::{Intent, Motion, noise};
use crate::agents::Columns;
use crate::bounds::{Bounds, Edge};
use crate::cast::Role;
use crate::math::{angle_between, polar, turned};
use crate::obstacles::Terrain;
use crate::state::Field;
use crate::steering::Plan;
use glam::Vec2;
use std::ops::Range;

#[derive(Clone, Copy)]
pub struct Bird {
    pub min_speed: f32,
    pub max_speed: f32,
    pub max_turn_rate: Option<f32>,
}

impl Bird {
    #[inline(always)]
    pub(super) fn steer(&self, before: Motion, intent: Intent, factor: f32, dt: f32) -> Motion {
        let hold = |speed: f32, low: f32, high: f32| {
            if speed < low {
                low
            } else if speed > high {
                high
            } else {
                speed
            }
        };
        let (low, high) = (self.min_speed * factor, self.max_speed * factor);
        let (wanted, scale, high) = match intent {
            Intent::Velocity(wanted) => (wanted, factor, high),
            Intent::Pace(wanted) => (wanted, 1.0, f32::MAX),
            Intent::Controls { accel, turn } => {
                let speed = hold(before.speed + accel * factor * dt, low, high);
                return Motion { dir: turned(before.dir, turn * dt), speed };
            }
        };
        let (mut dir, speed) = polar(wanted).unwrap_or((before.dir, 0.0));
        if let Some(rate) = self.max_turn_rate {
            let angle = angle_between(before.dir, dir);
            if angle.abs() > rate * dt {
                dir = turned(before.dir, (rate * dt).copysign(angle));
            }
        }
        Motion { dir, speed: hold(speed * scale, low, high) }
    }

    /// The path of steering birds, who are many and have no life to look up.
    pub(super) fn fly_all(
        &self,
        columns: &mut Columns,
        slots: Range<usize>,
        intents: &[Vec2],
        (role, plan, field): (&Role, &Plan, &Field),
    ) {
        for slot in slots {
            let before = Motion { dir: columns.dir(slot), speed: 0.0 };
            let mut after =
                self.steer(before, Intent::Velocity(intents[slot]), role.factor, field.dt);
            let noise = noise(Some(plan), field, columns.id[slot]);
            if noise != 0.0 {
                after.dir = turned(after.dir, noise);
            }
            let to = travel(columns.at(slot), &mut after, (role, Some(plan), field));
            columns.place(slot, to);
            columns.face(slot, after.dir);
            columns.speed[slot] = after.speed;
        }
    }
}

/// Where a bird ends the tick. A wall turns it round.
#[inline(always)]
pub(super) fn travel(
    from: Vec2,
    motion: &mut Motion,
    (role, plan, field): (&Role, Option<&Plan>, &Field),
) -> Vec2 {
    let mut to = from + motion.dir * (motion.speed * field.dt);
    if field.bounds.edge == Edge::Walls {
        reflect(&mut to, &mut motion.dir, &field.bounds);
    }
    if let Some(plan) = plan.filter(|plan| !plan.layers.is_empty()) {
        to = keep_out(
            from,
            to,
            &Terrain { layers: Some(&plan.layers), ..field.terrain(role.radius) },
        );
    }
    field.bounds.confine(to, 0.0)
}

fn reflect(to: &mut Vec2, dir: &mut Vec2, bounds: &Bounds) {
    for axis in 0..2 {
        let wall = to[axis].clamp(bounds.min[axis], bounds.max[axis]);
        if wall != to[axis] {
            to[axis] = wall + (wall - to[axis]);
            dir[axis] = -dir[axis];
        }
    }
}

/// The backstop behind `avoidObstacles`.
#[inline(never)]
fn keep_out(from: Vec2, to: Vec2, terrain: &Terrain) -> Vec2 {
    if terrain.is_buried(from) {
        terrain.way_out(from, &|_| true).unwrap_or(from)
    } else {
        terrain.slide(from, to)
    }
}
