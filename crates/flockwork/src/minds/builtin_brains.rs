//! The built-in brains. They are frozen, because users' scenes name them.

use super::brain::{Brain, Controls, Me, Neighbor, Thing, Tools};
use crate::base::math::pitch;
use glam::Vec3;

#[derive(Clone, Copy)]
pub struct BuiltinBrain {
    pub name: &'static str,
    think: fn(&mut Me, &[Neighbor], &mut Tools) -> Controls,
    uses_sensors: bool,
}

pub const BUILTIN_BRAINS: &[BuiltinBrain] = &[
    BuiltinBrain { name: "center", think: center, uses_sensors: false },
    BuiltinBrain { name: "chase", think: chase, uses_sensors: true },
    BuiltinBrain { name: "unstick", think: unstick, uses_sensors: false },
];

impl Brain for BuiltinBrain {
    fn think(
        &mut self,
        me: &mut Me,
        agents: &[Neighbor],
        _: &[Thing],
        tools: &mut Tools,
    ) -> Controls {
        (self.think)(me, agents, tools)
    }

    fn senses(&self) -> bool {
        self.uses_sensors
    }
}

/// The turn rate for each radian that a brain is off course.
const STIFFNESS: f32 = 6.0;
/// Shares of the body's hardest thrust.
const GENTLE_THRUST: f32 = 0.05;
const BRISK_THRUST: f32 = 0.5;

#[inline(always)]
fn drive_toward(me: &Me, point: Vec3, thrust: f32) -> Controls {
    let level =
        Controls::new(thrust * me.limits.max_accel, STIFFNESS * me.angle_to(point.x, point.y));
    if !me.can_climb {
        return level;
    }
    level.with_climb(STIFFNESS * (pitch(point - Vec3::new(me.x, me.y, me.z)) - me.pitch))
}

/// Turns to the middle of the field, and drives there gently.
fn center(me: &mut Me, _: &[Neighbor], tools: &mut Tools) -> Controls {
    drive_toward(
        me,
        if me.can_climb { tools.bounds.middle_xyz() } else { tools.bounds.middle().extend(0.0) },
        GENTLE_THRUST,
    )
}

/// Goes for the nearest agent with the same type of body. With none in reach, it is `center`.
fn chase(me: &mut Me, agents: &[Neighbor], tools: &mut Tools) -> Controls {
    const REACH_IN_RADII: f32 = 10.0;
    if let Some(prey) = agents.iter().find(|other| other.body == me.body)
        && Vec3::new(prey.x - me.x, prey.y - me.y, prey.z - me.z).length()
            < REACH_IN_RADII * me.radius
    {
        return drive_toward(me, Vec3::new(prey.x, prey.y, prey.z), BRISK_THRUST);
    }
    center(me, agents, tools)
}

/// Roams. After a collision it backs up and turns away.
fn unstick(me: &mut Me, _: &[Neighbor], tools: &mut Tools) -> Controls {
    /// It backs up for between once and twice this many seconds.
    const BACKING_SECONDS: f32 = 0.3;
    /// It then turns at this share of the body's fastest rate.
    const BACKING_TURN: f32 = 0.6;
    /// It keeps to one curve for this many seconds, and up to one more.
    const ROAMING_SECONDS: f32 = 0.5;
    /// The width of the range of its rates of turn while roaming, in radians a second.
    const ROAMING_TURN_RANGE: f32 = 3.0;

    // It remembers the seconds left of backing up, those left of its curve, and its rate of turn.
    me.memory.resize(3, 0.0);
    let mut backing = me.memory[0] as f32;
    let mut roaming = me.memory[1] as f32;
    let mut turn = me.memory[2] as f32;
    if me.collided && backing <= 0.0 {
        backing = BACKING_SECONDS + BACKING_SECONDS * tools.random();
        let fastest = if tools.random() < 0.5 { me.limits.min_turn } else { me.limits.max_turn };
        turn = BACKING_TURN * fastest;
        roaming = 0.0;
    } else if backing <= 0.0 && roaming <= 0.0 {
        roaming = ROAMING_SECONDS + tools.random();
        turn = ROAMING_TURN_RANGE * (tools.random() - 0.5);
    }
    let accel = if backing > 0.0 {
        backing -= tools.dt;
        me.limits.min_accel
    } else {
        roaming -= tools.dt;
        BRISK_THRUST * me.limits.max_accel
    };
    me.memory.copy_from_slice(&[backing.into(), roaming.into(), turn.into()]);
    Controls::new(accel, turn)
}
