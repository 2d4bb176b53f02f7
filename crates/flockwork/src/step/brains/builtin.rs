//! The built-in brains.

use super::{Controls, Me, Neighbor, Thing, Tools};

pub type Think = fn(&mut Me, &[Neighbor], &[Thing], &mut Tools) -> Controls;

/// Each brain's name, its function, and whether it uses its sensors.
pub const BUILT_IN: [(&str, Think, bool); 3] =
    [("center", center, false), ("chase", chase, true), ("unstick", unstick, false)];

/// The turn rate for each radian that it is off course.
const STIFFNESS: f32 = 6.0;

/// Turns to the middle of the field and drives there gently: 0.1 for a default bug.
fn center(me: &mut Me, _: &[Neighbor], _: &[Thing], tools: &mut Tools) -> Controls {
    let middle = tools.environment.middle();
    Controls::new(0.05 * me.limits.max_accel, STIFFNESS * me.angle_to(middle.x, middle.y))
}

/// Goes for the nearest of its own sort within ten radii: 0.2 for a default bug.
fn chase(me: &mut Me, agents: &[Neighbor], things: &[Thing], tools: &mut Tools) -> Controls {
    let is_near = |prey: &&Neighbor| {
        glam::Vec2::new(prey.x - me.x, prey.y - me.y).length() < 10.0 * me.radius
    };
    match agents.iter().find(|other| other.body == me.body).filter(is_near) {
        Some(prey) => {
            Controls::new(0.5 * me.limits.max_accel, STIFFNESS * me.angle_to(prey.x, prey.y))
        }
        None => center(me, agents, things, tools),
    }
}

/// Roams. After a collision it backs up and turns away.
fn unstick(me: &mut Me, _: &[Neighbor], _: &[Thing], tools: &mut Tools) -> Controls {
    me.memory.resize(3, 0.0);
    let [mut backing, mut roaming, mut turn] = [0, 1, 2].map(|index| me.memory[index] as f32);
    if me.collided && backing <= 0.0 {
        backing = 0.3 + 0.3 * tools.random();
        turn = 0.6 * if tools.random() < 0.5 { me.limits.min_turn } else { me.limits.max_turn };
        roaming = 0.0;
    } else if backing <= 0.0 && roaming <= 0.0 {
        roaming = 0.5 + tools.random();
        turn = 3.0 * (tools.random() - 0.5);
    }
    let accel = if backing > 0.0 { me.limits.min_accel } else { 0.5 * me.limits.max_accel };
    if backing > 0.0 {
        backing -= tools.dt;
    } else {
        roaming -= tools.dt;
    }
    me.memory.copy_from_slice(&[backing, roaming, turn].map(f64::from));
    Controls::new(accel, turn)
}
