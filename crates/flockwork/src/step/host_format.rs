//! What the host is told of an agent and its world, for a brain and for an action alike.
//! `www/api/host/brain-runner.js` reads it.

use crate::minds::brain::Me;
use crate::space::bounds::BoundsSettings;
use crate::space::environment::Environment;

/// The plain values among a host function's `tools`.
#[derive(serde::Serialize)]
pub struct ToolValues {
    dt: f64,
    time: f64,
    bounds: BoundsSettings,
}

impl ToolValues {
    pub fn new(environment: &Environment, bounds: &BoundsSettings) -> Self {
        let bounds = bounds.filled(environment.bounds.has_z);
        Self { dt: environment.precise_dt, time: environment.time(), bounds }
    }
}

/// The fields of `me` in the order that the host reads them. `seed` starts `tools.random`.
pub fn pack_me(me: &Me, archetype: u32, seed: u32) -> [f64; 15] {
    [
        me.id.into(),
        archetype.into(),
        seed.into(),
        u32::from(me.collided).into(),
        me.x.into(),
        me.y.into(),
        me.heading.into(),
        me.speed.into(),
        me.accel.into(),
        me.turn.into(),
        me.radius.into(),
        me.limits.min_accel.into(),
        me.limits.max_accel.into(),
        me.limits.min_turn.into(),
        me.limits.max_turn.into(),
    ]
}
