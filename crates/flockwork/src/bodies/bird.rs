//! The bird: it takes the wanted velocity at once, and nothing stops it but what it avoids.

use super::{Intent, Motion, noise};
use crate::agents::Columns;
use crate::bounds::{Bounds, Edge};
use crate::cast::Role;
use crate::math::{TINY, angle_between, polar, splat, turned};
use crate::obstacles::Terrain;
use crate::state::Field;
use crate::steering::{Plan, Vec2x4};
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
        let is_plain =
            self.max_turn_rate.is_none() && plan.steering.noise.0 == 0.0 && plan.layers.is_empty();
        let mut next = slots.start;
        while next < slots.end {
            if is_plain {
                next += self.fly_in_fours(columns, next..slots.end, intents, role.factor, field);
                if next == slots.end {
                    break;
                }
            }
            let slot = next;
            next += 1;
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

    /// Does to four birds at a time just what [`Bird::steer`] and [`travel`] do, until some bird
    /// meets an edge. Returns how many it moved.
    #[inline(never)]
    fn fly_in_fours(
        &self,
        columns: &mut Columns,
        slots: Range<usize>,
        intents: &[Vec2],
        factor: f32,
        field: &Field,
    ) -> usize {
        let Columns { x, y, dir_x, dir_y, speed, .. } = columns;
        let [x, y, dir_x, dir_y, speeds] =
            [x, y, dir_x, dir_y, speed].map(|column| column[slots.clone()].as_chunks_mut::<4>().0);
        let (slowest, fastest) = (splat(self.min_speed * factor), splat(self.max_speed * factor));
        let (low, high) = field.bounds.interior();
        let (low, high) = (Vec2x4::splat(low), Vec2x4::splat(high));
        let (tiny, factor, dt) = (splat(TINY), splat(factor), splat(field.dt));
        for (four, &wanted) in intents[slots].as_chunks::<4>().0.iter().enumerate() {
            let wanted = Vec2x4::from_lanes(wanted);
            let length = wanted.length();
            let has_direction = length.simd_gt(tiny);
            let before = Vec2x4 { x: dir_x[four].into(), y: dir_y[four].into() };
            let dir = wanted.divided(length).where_else(has_direction, before);
            let speed = ((length & has_direction) * factor).fast_max(slowest).fast_min(fastest);
            let to = Vec2x4 { x: x[four].into(), y: y[four].into() } + dir * (speed * dt);
            if (to.x.simd_le(low.x)
                | to.y.simd_le(low.y)
                | to.x.simd_ge(high.x)
                | to.y.simd_ge(high.y))
            .any()
            {
                return 4 * four;
            }
            (x[four], y[four], speeds[four]) = (to.x.into(), to.y.into(), speed.into());
            (dir_x[four], dir_y[four]) = (dir.x.into(), dir.y.into());
        }
        4 * x.len()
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
