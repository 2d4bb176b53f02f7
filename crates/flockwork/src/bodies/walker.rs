//! The walker: it eases into the wanted velocity.

use super::{Intent, Motion};
use crate::agents::{Agents, Columns};
use crate::life::Life;
use crate::math::{TINY, least, polar, splat, turned};
use crate::steering::Vec2x4;
use glam::Vec2;
use std::ops::Range;
use wide::f32x4;

#[derive(Clone, Copy)]
pub struct Walker {
    pub speed: f32,
    pub multiplier: f32,
}

/// The share of the gap to the wanted velocity that it closes in a second.
const EASING: f32 = 8.0;

impl Walker {
    /// Easing alone would never quite come to rest, so it stops below this squared speed.
    #[inline(always)]
    fn crawl(&self) -> f32 {
        1e-7 * self.speed * self.speed
    }

    #[inline(always)]
    pub(super) fn steer(
        &self,
        before: Motion,
        life: &mut Life,
        intent: Intent,
        factor: f32,
        dt: f32,
    ) -> Motion {
        let top = self.speed * self.multiplier * factor;
        let wanted = match intent {
            Intent::Pace(wanted) => wanted,
            Intent::Velocity(wanted) => {
                polar(wanted).map_or(Vec2::ZERO, |(dir, speed)| dir * (speed * factor).min(top))
            }
            Intent::Controls { accel, turn } => {
                let dir = turned(before.dir, turn * dt);
                let speed = (life.velocity.dot(before.dir) + accel * factor * dt).clamp(-top, top);
                life.velocity = dir * speed;
                return Motion { dir, speed };
            }
        };
        if wanted == Vec2::ZERO && life.velocity.length_squared() < self.crawl() {
            life.velocity = Vec2::ZERO;
            return Motion { speed: 0.0, ..before };
        }
        life.velocity += (wanted - life.velocity) * least(EASING * dt, 1.0);
        let (dir, speed) = polar(life.velocity).unwrap_or((before.dir, 0.0));
        Motion { dir, speed }
    }

    /// Does to four walkers on trees at a time just what [`super::move_each`] does to one, until some
    /// tree has asked for more than a pace. Returns how many it moved.
    #[inline(never)]
    pub(super) fn pace_in_fours(
        &self,
        Agents { columns, lives, .. }: &mut Agents,
        slots: Range<usize>,
        intents: &mut [Vec2],
        dt: f32,
    ) -> usize {
        let Columns { x, y, dir_x, dir_y, speed, .. } = columns;
        let [x, y, dir_x, dir_y, speeds] =
            [x, y, dir_x, dir_y, speed].map(|column| column[slots.clone()].as_chunks_mut::<4>().0);
        let intents = intents[slots.clone()].as_chunks_mut::<4>().0;
        let (crawl, easing) = (splat(self.crawl()), splat(least(EASING * dt, 1.0)));
        for four in 0..x.len() {
            let slot = slots.start + 4 * four;
            let (a, b, c, d) = (&lives[slot], &lives[slot + 1], &lives[slot + 2], &lives[slot + 3]);
            if a.asks.any() | b.asks.any() | c.asks.any() | d.asks.any() {
                return 4 * four;
            }
            let wanted = Vec2x4::from_lanes(intents[four]);
            let velocity = Vec2x4::from_lanes([a.velocity, b.velocity, c.velocity, d.velocity]);
            let rests = wanted.x.simd_eq(f32x4::ZERO)
                & wanted.y.simd_eq(f32x4::ZERO)
                & velocity.dot(velocity).simd_lt(crawl);
            let velocity = Vec2x4::ZERO.where_else(rests, velocity + (wanted - velocity) * easing);
            let length = velocity.length();
            let has_direction = length.simd_gt(splat(TINY));
            let before = Vec2x4 { x: dir_x[four].into(), y: dir_y[four].into() };
            let dir = velocity.divided(length).where_else(has_direction, before);
            (dir_x[four], dir_y[four]) = (dir.x.into(), dir.y.into());
            speeds[four] = (length & has_direction).into();
            let at = Vec2x4 { x: x[four].into(), y: y[four].into() };
            let goal = at + velocity * dt;
            let moved = goal - at;
            intents[four] = [goal.lane(0), goal.lane(1), goal.lane(2), goal.lane(3)];
            note(&mut lives[slot], velocity.lane(0), moved.lane(0));
            note(&mut lives[slot + 1], velocity.lane(1), moved.lane(1));
            note(&mut lives[slot + 2], velocity.lane(2), moved.lane(2));
            note(&mut lives[slot + 3], velocity.lane(3), moved.lane(3));
        }
        4 * x.len()
    }
}

#[inline(always)]
fn note(life: &mut Life, velocity: Vec2, moved: Vec2) {
    (life.velocity, life.moved, life.collided) = (velocity, moved, false);
    (life.accel, life.turn, life.last_plan) = (0.0, 0.0, None);
}
