//! The walker: it eases into the wanted velocity.

use super::intent::{Intent, Motion};
use crate::agents::agent_state::AgentState;
use crate::base::math::{clamp, direction_and_length, fast_min, turned};
use glam::Vec2;

/// The share of the gap to the wanted velocity that it closes in a second.
const EASING_RATE: f32 = 8.0;
/// It stops when the square of its speed falls under this share of the square of its base speed.
const RESTING_SHARE: f32 = 1e-7;

#[derive(Clone, Copy)]
pub struct Walker {
    /// Its base speed, in units a second.
    pub speed: f32,
    pub speed_multiplier: f32,
}

/// The share of the gap to the wanted velocity that a walker closes in one tick.
#[inline(always)]
pub fn easing(dt: f32) -> f32 {
    fast_min(EASING_RATE * dt, 1.0)
}

impl Walker {
    #[inline(always)]
    pub fn cruising_speed(&self) -> f32 {
        self.speed * self.speed_multiplier
    }

    /// Easing alone would never quite come to rest, so it stops below this.
    #[inline(always)]
    pub fn resting_speed_squared(&self) -> f32 {
        RESTING_SHARE * self.speed * self.speed
    }

    /// The motion for this tick. Its own velocity is kept in `state`.
    #[inline(always)]
    pub fn respond(
        &self,
        before: Motion,
        state: &mut AgentState,
        intent: Intent,
        speed_factor: f32,
        dt: f32,
    ) -> Motion {
        let fastest = self.cruising_speed() * speed_factor;
        let wanted = match intent {
            Intent::ExactVelocity(wanted) => wanted,
            Intent::Velocity(wanted) => match direction_and_length(wanted) {
                Some((direction, speed)) => direction * (speed * speed_factor).min(fastest),
                None => Vec2::ZERO,
            },
            Intent::Controls { accel, turn } => {
                let direction = turned(before.direction, turn * dt);
                let speed = state.velocity.dot(before.direction) + accel * speed_factor * dt;
                let speed = clamp(speed, -fastest, fastest);
                state.velocity = direction * speed;
                return Motion { direction, speed };
            }
        };
        if wanted == Vec2::ZERO && state.velocity.length_squared() < self.resting_speed_squared() {
            state.velocity = Vec2::ZERO;
            return Motion { speed: 0.0, ..before };
        }
        state.velocity += (wanted - state.velocity) * easing(dt);
        let (direction, speed) =
            direction_and_length(state.velocity).unwrap_or((before.direction, 0.0));
        Motion { direction, speed }
    }
}
