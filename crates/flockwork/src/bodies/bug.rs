//! The bug: it moves by thrust, a rate of turn, and drag.

use super::intent::{Intent, Limits, Motion};
use crate::agents::agent_state::AgentState;
use crate::base::math::{angle_between, clamp, direction_and_length, turned};
use glam::Vec2;

/// Without drag, speed would grow for ever.
const FASTEST: f32 = 1e9;
/// A speed factor of 0 is taken for this where it is divided by.
const SMALLEST_SPEED_FACTOR: f32 = 1e-6;

#[derive(Clone, Copy)]
pub struct Bug {
    pub limits: Limits,
    /// The share of its speed that drag leaves it over one tick.
    pub speed_kept: f32,
    /// The speed that it settles at under full thrust.
    pub top_speed: f32,
}

impl Bug {
    /// The motion for the next tick. The controls that it used are left in `state`.
    #[inline(always)]
    pub fn respond(
        &self,
        before: Motion,
        state: &mut AgentState,
        intent: Intent,
        speed_factor: f32,
        dt: f32,
    ) -> Motion {
        // The thrust and the rate of turn that would reach a velocity in one tick.
        let controls_for = |wanted: Vec2, scale: f32| {
            let mut speed = 0.0;
            let mut angle = 0.0;
            if let Some((direction, length)) = direction_and_length(wanted) {
                // It drives only as far as it already faces the right way.
                let alignment = direction.dot(before.direction).max(0.0);
                speed = (length * scale).min(self.top_speed * speed_factor) * alignment;
                angle = angle_between(before.direction, direction);
            }
            let gain = dt * speed_factor.max(SMALLEST_SPEED_FACTOR);
            ((speed / self.speed_kept - before.speed) / gain, angle / dt)
        };
        let (accel, turn) = match intent {
            Intent::Controls { accel, turn } => (accel, turn),
            Intent::Velocity(wanted) => controls_for(wanted, speed_factor),
            Intent::ExactVelocity(wanted) => controls_for(wanted, 1.0),
        };
        state.accel = self.limits.clamp_accel(accel);
        state.turn = self.limits.clamp_turn(turn);
        let speed = (before.speed + state.accel * speed_factor * dt) * self.speed_kept;
        Motion {
            direction: turned(before.direction, state.turn * dt),
            speed: clamp(speed, -FASTEST, FASTEST),
        }
    }
}
