//! Walkers who each run a tree on their own, four at a time.
//!
//! It does just what [`super::move_each`] does, in two halves. A large herd's lives do not fit in
//! the cache, so the half that needs them is done as soon as their trees have run. No mind sees
//! another's life. The other half changes what minds do see, and waits for the move.

use super::walker::{EASING, Walker};
use crate::agents::agent_state::AgentState;
use crate::agents::columns::Columns;
use crate::agents::storage::Agents;
use crate::base::math::fast_min;
use crate::base::simd::splat;
use crate::minds::steering::Vec2x4;
use glam::Vec2;
use std::ops::Range;
use wide::f32x4;

/// Which walkers have had the first half of their move.
#[derive(Default)]
pub struct Paces {
    /// For each four of a kind, by a quarter of its first slot.
    is_eased: Vec<bool>,
}

impl Paces {
    /// Begins a tick of `count` agents.
    pub fn clear(&mut self, count: usize) {
        self.is_eased.clear();
        self.is_eased.resize(count / 4 + 1, false);
    }

    /// Turns the intents of each four into their new velocities, unless one of its trees has asked
    /// for more than a pace. `slots` begins a multiple of four into its kind.
    #[inline(never)]
    pub fn ease(
        &mut self,
        walker: &Walker,
        (Agents { columns, states, .. }, slots): (&mut Agents, Range<usize>),
        intents: &mut [Vec2],
        dt: f32,
    ) {
        let [x, y] = [&columns.x, &columns.y].map(|it| it[slots.clone()].as_chunks::<4>().0);
        let intents = intents[slots.clone()].as_chunks_mut::<4>().0;
        let (crawl, easing) = (splat(walker.crawl()), splat(fast_min(EASING * dt, 1.0)));
        for four in 0..x.len() {
            let slot = slots.start + 4 * four;
            let (a, b, c, d) =
                (&states[slot], &states[slot + 1], &states[slot + 2], &states[slot + 3]);
            if a.request.any() | b.request.any() | c.request.any() | d.request.any() {
                continue;
            }
            let wanted = Vec2x4::from_lanes(intents[four]);
            let velocity = Vec2x4::from_lanes([a.velocity, b.velocity, c.velocity, d.velocity]);
            let rests = wanted.x.simd_eq(f32x4::ZERO)
                & wanted.y.simd_eq(f32x4::ZERO)
                & velocity.dot(velocity).simd_lt(crawl);
            let velocity =
                Vec2x4::select(rests, Vec2x4::ZERO, velocity + (wanted - velocity) * easing);
            let at = Vec2x4 { x: x[four].into(), y: y[four].into() };
            let moved = at + velocity * dt - at;
            intents[four] =
                [velocity.lane(0), velocity.lane(1), velocity.lane(2), velocity.lane(3)];
            note(&mut states[slot], velocity.lane(0), moved.lane(0));
            note(&mut states[slot + 1], velocity.lane(1), moved.lane(1));
            note(&mut states[slot + 2], velocity.lane(2), moved.lane(2));
            note(&mut states[slot + 3], velocity.lane(3), moved.lane(3));
            self.is_eased[slot / 4] = true;
        }
    }

    /// Ends the move of each four up to the first that was not eased. Returns how many it moved.
    #[inline(never)]
    pub(super) fn stride(
        &self,
        Columns { x, y, dir_x, dir_y, speed, .. }: &mut Columns,
        slots: Range<usize>,
        intents: &mut [Vec2],
        dt: f32,
    ) -> usize {
        let [x, y, dir_x, dir_y, speeds] =
            [x, y, dir_x, dir_y, speed].map(|column| column[slots.clone()].as_chunks_mut::<4>().0);
        let intents = intents[slots.clone()].as_chunks_mut::<4>().0;
        for four in 0..x.len() {
            if !self.is_eased[slots.start / 4 + four] {
                return 4 * four;
            }
            let velocity = Vec2x4::from_lanes(intents[four]);
            let before = Vec2x4 { x: dir_x[four].into(), y: dir_y[four].into() };
            let (dir, speed) = velocity.direction_and_length_or(before);
            (dir_x[four], dir_y[four]) = (dir.x.into(), dir.y.into());
            speeds[four] = speed.into();
            let goal = Vec2x4 { x: x[four].into(), y: y[four].into() } + velocity * dt;
            intents[four] = [goal.lane(0), goal.lane(1), goal.lane(2), goal.lane(3)];
        }
        4 * x.len()
    }

    /// The start of the first four that was eased, or else the end of `slots`.
    pub(super) fn next_eased(&self, slots: Range<usize>) -> usize {
        let is_eased = |&slot: &usize| slot + 4 <= slots.end && self.is_eased[slot / 4];
        slots.clone().step_by(4).find(is_eased).unwrap_or(slots.end)
    }
}

#[inline(always)]
fn note(life: &mut AgentState, velocity: Vec2, moved: Vec2) {
    (life.velocity, life.moved, life.collided) = (velocity, moved, false);
    (life.accel, life.turn, life.last_plan) = (0.0, 0.0, None);
}
