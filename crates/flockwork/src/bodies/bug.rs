//! The bug: thrust, turn rate and drag.

use super::{Intent, Limits, Motion};
use crate::agents::agent_state::AgentState;
use crate::base::math::{angle_between, direction_and_length, turned};

#[derive(Clone, Copy)]
pub struct Bug {
    pub limits: Limits,
    /// The share of its speed that drag leaves it over one tick.
    pub kept: f32,
    /// The speed that it settles at under full thrust.
    pub top_speed: f32,
}

/// Without drag, speed would grow for ever.
const FASTEST: f32 = 1e9;

impl Bug {
    #[inline(always)]
    pub(super) fn steer(
        &self,
        before: Motion,
        life: &mut AgentState,
        intent: Intent,
        factor: f32,
        dt: f32,
    ) -> Motion {
        let goal = |wanted, scale: f32| {
            let Some((dir, speed)) = direction_and_length(wanted) else { return (0.0, 0.0) };
            // It drives only as far as it already faces the right way.
            let speed = (speed * scale).min(self.top_speed * factor) * dir.dot(before.dir).max(0.0);
            (speed, angle_between(before.dir, dir))
        };
        let controls = |(speed, angle): (f32, f32)| {
            ((speed / self.kept - before.speed) / (dt * factor.max(1e-6)), angle / dt)
        };
        let (accel, turn) = match intent {
            Intent::Controls { accel, turn } => (accel, turn),
            Intent::Velocity(wanted) => controls(goal(wanted, factor)),
            Intent::Pace(wanted) => controls(goal(wanted, 1.0)),
        };
        life.accel = accel.clamp(self.limits.min_accel, self.limits.max_accel);
        life.turn = turn.clamp(self.limits.min_turn, self.limits.max_turn);
        let speed =
            ((before.speed + life.accel * factor * dt) * self.kept).clamp(-FASTEST, FASTEST);
        Motion { dir: turned(before.dir, life.turn * dt), speed }
    }
}
