//! The bird: it takes the wanted velocity at once, and nothing stops it but what it avoids.

use super::{Intent, Motion, noise};
use crate::agents::columns::Columns;
use crate::base::math::{angle_between, direction, direction_and_length, turned};
use crate::base::simd::splat;
use crate::minds::steering::{Plan, Vec2x4};
use crate::space::bounds::{Aabb, Bounds, Edge};
use crate::space::environment::Environment;
use crate::space::terrain::Terrain;
use crate::state::archetype::CompiledArchetype;
use glam::Vec2;
use std::ops::Range;
use wide::f32x4;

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
        let (mut dir, speed) = direction_and_length(wanted).unwrap_or((before.dir, 0.0));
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
        (role, plan, environment): (&CompiledArchetype, &Plan, &Environment),
    ) {
        if self.max_turn_rate.is_some() {
            return self.fly_each(columns, slots, intents, (role, plan, environment));
        }
        let is_noisy = plan.steering.noise.precise() != 0.0;
        let mut turns = [[Vec2::ZERO; 4]; 32];
        for first in slots.clone().step_by(4 * turns.len()) {
            let block = first..slots.end.min(first + 4 * turns.len());
            // The noise has a loop of its own, in which one bird's sine need not wait for another's.
            if is_noisy {
                for (turn, &id) in
                    turns.as_flattened_mut().iter_mut().zip(&columns.id[block.clone()])
                {
                    let angle = noise(Some(plan), environment, id);
                    *turn = if angle == 0.0 { Vec2::ZERO } else { direction(angle) };
                }
            }
            let turns = is_noisy.then_some(&turns);
            let mut left_out = self.fly_in_fours(
                columns,
                block.clone(),
                (intents, turns),
                (role, plan, environment),
            );
            while left_out != 0 {
                let four = first + 4 * left_out.trailing_zeros() as usize;
                if four >= block.end {
                    break;
                }
                self.fly_each(
                    columns,
                    four..block.end.min(four + 4),
                    intents,
                    (role, plan, environment),
                );
                left_out &= left_out - 1;
            }
        }
    }

    #[inline(never)]
    fn fly_each(
        &self,
        columns: &mut Columns,
        slots: Range<usize>,
        intents: &[Vec2],
        (role, plan, environment): (&CompiledArchetype, &Plan, &Environment),
    ) {
        for slot in slots {
            let before = Motion { dir: columns.direction(slot), speed: 0.0 };
            let mut after = self.steer(
                before,
                Intent::Velocity(intents[slot]),
                role.speed_factor,
                environment.dt,
            );
            after.dir = turned(after.dir, noise(Some(plan), environment, columns.id[slot]));
            let to = travel(columns.position(slot), &mut after, (role, Some(plan), environment));
            columns.set_position(slot, to);
            columns.set_direction(slot, after.dir);
            columns.speed[slot] = after.speed;
        }
    }

    /// Does to up to 32 fours of birds just what [`Bird::fly_each`] does. A turn is the direction of
    /// a bird's noise, or zero. Returns a bit for each four that it left out, since it is not full
    /// or is near an edge or an obstacle.
    #[inline(never)]
    fn fly_in_fours(
        &self,
        columns: &mut Columns,
        slots: Range<usize>,
        (intents, turns): (&[Vec2], Option<&[[Vec2; 4]; 32]>),
        (role, plan, environment): (&CompiledArchetype, &Plan, &Environment),
    ) -> u32 {
        let (factor, minds_obstacles) = (role.speed_factor, !plan.layers.is_empty());
        let Columns { x, y, dir_x, dir_y, speed, .. } = columns;
        let [x, y, dir_x, dir_y, speeds] =
            [x, y, dir_x, dir_y, speed].map(|column| column[slots.clone()].as_chunks_mut::<4>().0);
        let (slowest, fastest) = (splat(self.min_speed * factor), splat(self.max_speed * factor));
        let Aabb { min: low, max: high } = environment.bounds.interior();
        let (low, high) = (Vec2x4::splat(low), Vec2x4::splat(high));
        let (factor, dt) = (splat(factor), splat(environment.dt));
        let mut left_out = u32::MAX.unbounded_shl(x.len() as u32);
        for (four, &wanted) in intents[slots].as_chunks::<4>().0.iter().enumerate() {
            let before = Vec2x4 { x: dir_x[four].into(), y: dir_y[four].into() };
            let (mut dir, length) = Vec2x4::from_lanes(wanted).direction_and_length_or(before);
            if let Some(turns) = turns {
                dir = dir.turned(Vec2x4::from_lanes(turns[four % 32]));
            }
            let speed = (length * factor).fast_max(slowest).fast_min(fastest);
            let from = Vec2x4 { x: x[four].into(), y: y[four].into() };
            let to = from + dir * (speed * dt);
            let is_inside = to.x.simd_gt(low.x)
                & to.y.simd_gt(low.y)
                & to.x.simd_lt(high.x)
                & to.y.simd_lt(high.y);
            if !is_inside.all()
                || minds_obstacles && is_near_obstacle(from, to, role.radius, environment)
            {
                left_out |= 1 << four;
                continue;
            }
            (x[four], y[four], speeds[four]) = (to.x.into(), to.y.into(), speed.into());
            (dir_x[four], dir_y[four]) = (dir.x.into(), dir.y.into());
        }
        left_out
    }
}

/// Whether [`keep_out`] might find an obstacle in the way of any of four birds.
#[inline(never)]
fn is_near_obstacle(from: Vec2x4, to: Vec2x4, radius: f32, environment: &Environment) -> bool {
    let least = |a: f32x4, b: f32x4| {
        let [a, b, c, d] = a.fast_min(b).to_array();
        let pairs = f32x4::from_array([a, b, a, b]).fast_min(f32x4::from_array([c, d, c, d]));
        let [a, b, ..] = pairs.to_array();
        splat(a).fast_min(splat(b)).to_array()[0]
    };
    let low = Vec2::new(least(from.x, to.x), least(from.y, to.y));
    let high = -Vec2::new(least(-from.x, -to.x), least(-from.y, -to.y));
    environment.obstacles.any_near(Aabb { min: low, max: high }, radius.into())
}

/// Where a bird ends the tick. A wall turns it round.
#[inline(always)]
pub(super) fn travel(
    from: Vec2,
    motion: &mut Motion,
    (role, plan, environment): (&CompiledArchetype, Option<&Plan>, &Environment),
) -> Vec2 {
    let mut to = from + motion.dir * (motion.speed * environment.dt);
    if environment.bounds.edge == Edge::Walls {
        reflect(&mut to, &mut motion.dir, &environment.bounds);
    }
    if let Some(plan) = plan.filter(|plan| !plan.layers.is_empty()) {
        to = keep_out(
            from,
            to,
            &Terrain { avoided_layers: Some(&plan.layers), ..environment.terrain(role.radius) },
        );
    }
    environment.bounds.confine(to, 0.0)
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
    if terrain.is_inside_obstacle(from) {
        terrain.nearest_free_place(from, &|_| true).unwrap_or(from)
    } else {
        terrain.slide(from, to)
    }
}
