//! Moves walkers who run a tree, four at a time.
//!
//! It does just what `move_each` does, in two halves. A large herd's states do not fit in the
//! cache, so the half that needs them, *easing* the velocity, is done as soon as their trees have
//! run. That is safe because no mind reads another's state. The other half changes the columns,
//! which minds do read, and so it waits until all have thought.

use crate::agents::agent_state::AgentState;
use crate::agents::columns::Columns;
use crate::agents::storage::{AgentStates, Agents};
use crate::base::dimensions::Plane;
use crate::base::simd::{Vec2x4, splat};
use crate::bodies::walker::{Walker, easing};
use glam::Vec2;
use std::ops::Range;
use wide::f32x4;

/// Each list has an item for every four slots. An archetype's walkers are taken in fours from its
/// first slot on, and a four has the item at its own first slot divided by four.
#[derive(Default)]
pub struct WalkerBatches {
    /// Whether the four has had the first half of its move.
    is_eased: Vec<bool>,
    /// If so, its new velocities.
    velocities: Vec<Vec2x4>,
    /// Whether all must wait for `move_each`, because a formula is still to read what easing changes,
    /// or to set their speed.
    pub must_wait: bool,
}

impl WalkerBatches {
    /// Begins a tick in which all walkers are in the first `slot_count` slots.
    pub fn reset(&mut self, slot_count: usize) {
        let fours = slot_count.div_ceil(4);
        self.is_eased.clear();
        self.is_eased.resize(fours, false);
        self.velocities.resize(fours, Vec2x4::ZERO);
    }

    /// Eases each four in `slots` toward its `wanted` velocities. A four is left to `move_each` if
    /// one of its trees has asked for more than a velocity, and none is eased twice. `slots` starts
    /// at a four.
    #[inline(never)]
    pub fn ease(
        &mut self,
        walker: &Walker,
        agents: &mut Agents,
        slots: Range<usize>,
        wanted: &[Vec2],
        dt: f32,
    ) {
        if self.must_wait {
            return;
        }
        let Agents { columns, states, .. } = agents;
        let (x, _) = columns.x[slots.clone()].as_chunks::<4>();
        let (y, _) = columns.y[slots.clone()].as_chunks::<4>();
        let (wanted, _) = wanted[slots.clone()].as_chunks::<4>();
        let resting_speed_squared = splat(walker.resting_speed_squared());
        let easing = splat(easing(dt));
        for four in 0..x.len() {
            let slot = slots.start + 4 * four;
            if self.is_eased[slot / 4] {
                continue;
            }
            let [a, b, c, d] =
                [&states[slot], &states[slot + 1], &states[slot + 2], &states[slot + 3]];
            let are_plain =
                a.is_known_plain & b.is_known_plain & c.is_known_plain & d.is_known_plain;
            let before = Vec2x4::from_lanes([a.velocity, b.velocity, c.velocity, d.velocity]);
            if !are_plain && !try_make_plain(states, slot..slot + 4) {
                continue;
            }
            let wanted = Vec2x4::from_lanes(wanted[four]);
            let comes_to_rest = wanted.x.simd_eq(f32x4::ZERO)
                & wanted.y.simd_eq(f32x4::ZERO)
                & before.length_squared().simd_lt(resting_speed_squared);
            let eased = before + (wanted - before) * easing;
            let velocity = Vec2x4::select(comes_to_rest, Vec2x4::ZERO, eased);
            // This is the goal less the position, which rounds otherwise than the step alone.
            let position = Vec2x4::from_columns(x[four], y[four]);
            let moved = position + velocity * dt - position;
            note_step(&mut states[slot], velocity.lane(0), moved.lane(0));
            note_step(&mut states[slot + 1], velocity.lane(1), moved.lane(1));
            note_step(&mut states[slot + 2], velocity.lane(2), moved.lane(2));
            note_step(&mut states[slot + 3], velocity.lane(3), moved.lane(3));
            self.velocities[slot / 4] = velocity;
            self.is_eased[slot / 4] = true;
        }
    }

    /// Does what [`WalkerBatches::ease`] would for whole fours that are at rest and want nothing,
    /// without reading their states.
    pub fn keep_at_rest(&mut self, slots: Range<usize>) {
        let first = slots.start / 4;
        let fours = first..first + slots.len() / 4;
        self.is_eased[fours.clone()].fill(true);
        self.velocities[fours].fill(Vec2x4::ZERO);
    }

    /// Ends the move of each four in `slots`, up to the first that was not eased. Returns how many
    /// walkers that was.
    #[inline(never)]
    pub(super) fn finish(
        &self,
        columns: &mut Columns,
        slots: Range<usize>,
        goals: &mut [Vec2],
        dt: f32,
    ) -> usize {
        let fours = columns.motion_in_fours::<Plane>(slots.clone());
        let (goals, _) = goals[slots.clone()].as_chunks_mut::<4>();
        for (four, goals) in goals.iter_mut().enumerate() {
            let item = slots.start / 4 + four;
            if !self.is_eased[item] {
                return 4 * four;
            }
            let velocity = self.velocities[item];
            let before = Vec2x4::from_columns(fours.dir_x[four], fours.dir_y[four]);
            let (direction, speed) = velocity.direction_and_length_or(before);
            fours.dir_x[four] = direction.x.into();
            fours.dir_y[four] = direction.y.into();
            fours.speed[four] = speed.into();
            *goals =
                (Vec2x4::from_columns(fours.x[four], fours.y[four]) + velocity * dt).to_lanes();
        }
        4 * goals.len()
    }

    /// The first slot of the next four in `slots` that was eased, or else the end of `slots`.
    pub(super) fn next_eased(&self, slots: Range<usize>) -> usize {
        let is_eased = |&slot: &usize| slot + 4 <= slots.end && self.is_eased[slot / 4];
        slots.clone().step_by(4).find(is_eased).unwrap_or(slots.end)
    }
}

#[inline(always)]
fn note_step(state: &mut AgentState, velocity: Vec2, moved: Vec2) {
    state.velocity = velocity;
    state.moved = moved;
    state.collided = false;
}

/// Notes that some walkers move by a velocity alone, with no controls and no steering plan. It does
/// nothing, and returns false, if one of their trees has asked for more.
#[inline(never)]
fn try_make_plain(states: &mut AgentStates, slots: Range<usize>) -> bool {
    if slots.clone().any(|slot| states[slot].request.any()) {
        return false;
    }
    for slot in slots {
        let state = &mut states[slot];
        state.accel = 0.0;
        state.turn = 0.0;
        state.last_plan = None;
        state.is_known_plain = true;
    }
    true
}
