//! The walker: it eases into the wanted velocity.

use super::{Intent, Motion};
use crate::agents::agent_state::AgentState;
use crate::base::math::{direction_and_length, fast_min, turned};
use glam::Vec2;

#[derive(Clone, Copy)]
pub struct Walker {
    pub speed: f32,
    pub multiplier: f32,
}

/// The share of the gap to the wanted velocity that it closes in a second.
pub(super) const EASING: f32 = 8.0;

impl Walker {
    /// Easing alone would never quite come to rest, so it stops below this squared speed.
    #[inline(always)]
    pub(super) fn crawl(&self) -> f32 {
        1e-7 * self.speed * self.speed
    }

    #[inline(always)]
    pub(super) fn steer(
        &self,
        before: Motion,
        life: &mut AgentState,
        intent: Intent,
        factor: f32,
        dt: f32,
    ) -> Motion {
        let top = self.speed * self.multiplier * factor;
        let wanted = match intent {
            Intent::Pace(wanted) => wanted,
            Intent::Velocity(wanted) => direction_and_length(wanted)
                .map_or(Vec2::ZERO, |(dir, speed)| dir * (speed * factor).min(top)),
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
        life.velocity += (wanted - life.velocity) * fast_min(EASING * dt, 1.0);
        let (dir, speed) = direction_and_length(life.velocity).unwrap_or((before.dir, 0.0));
        Motion { dir, speed }
    }
}
