//! What goes into a body, and what comes out.

use crate::base::math::clamp;
use glam::Vec2;

/// What a mind wants of its body on one tick.
#[derive(Clone, Copy)]
pub enum Intent {
    /// A velocity from steering. The body scales it by the speed factor, and holds it to its own
    /// cruising speed.
    Velocity(Vec2),
    /// A velocity from a tree, which has scaled it already. It may be above the cruising speed.
    ExactVelocity(Vec2),
    /// Thrust along the heading and a rate of turn, from a brain.
    Controls { accel: f32, turn: f32 },
}

/// How a body moves, before anything gets in its way.
#[derive(Clone, Copy)]
pub struct Motion {
    /// The heading, as a unit vector.
    pub direction: Vec2,
    /// Along the heading. It is negative when the body backs up.
    pub speed: f32,
}

/// The ranges that a body holds a brain's controls to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The hardest braking or reverse thrust, in units a second squared.
    pub min_accel: f32,
    /// The hardest forward thrust.
    pub max_accel: f32,
    /// The fastest clockwise turn, in radians a second.
    pub min_turn: f32,
    /// The fastest counter-clockwise turn.
    pub max_turn: f32,
}

impl Limits {
    #[inline(always)]
    pub(crate) fn clamp_accel(&self, accel: f32) -> f32 {
        clamp(accel, self.min_accel, self.max_accel)
    }

    #[inline(always)]
    pub(crate) fn clamp_turn(&self, turn: f32) -> f32 {
        clamp(turn, self.min_turn, self.max_turn)
    }
}
