//! Rules that steer by a target. Each gives no move while its target is missing.

use super::{Senses, Steer, Target};
use crate::base::math::{direction_and_length, unit_or_zero};
use crate::json::quantity::{Amount, Point, Positive};
use crate::minds::steering::senses::Quarry;
use glam::Vec2;

macro_rules! targeted_rule {
    ($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* } $chase:item) => {
        rule! {
            $(#[$meta])*
            pub struct $name {
                /// What it steers by.
                pub target: Target = Target::Player,
                $($fields)*
            }
        }

        impl $name {
            $chase
        }

        impl Steer for $name {
            fn steer(&self, senses: &mut Senses) {
                senses.each(&|senses, me| {
                    senses.find(&self.target, me).map_or(Vec2::ZERO, |quarry| self.chase(quarry, senses))
                })
            }

            fn targets(&self) -> [Option<&Target>; 2] {
                [Some(&self.target), None]
            }
        }
    };
}

/// A move along `offset` that is of length 1 until it is within `slowing`, and then shrinks.
pub fn arrival(offset: Vec2, slowing: Positive) -> Vec2 {
    direction_and_length(offset)
        .map_or(Vec2::ZERO, |(unit, length)| unit * (length / slowing.get()).min(1.0))
}

/// The offset of where a quarry will be by the time the agent could be where it is now.
fn predicted(quarry: Quarry, senses: &Senses, most: Amount) -> Vec2 {
    let role = senses.role();
    let speed = (role.body.cruising_speed() * role.speed_factor).max(1e-6);
    quarry.offset + quarry.velocity * (quarry.offset.length() / speed).min(most.get())
}

pub fn is_within(quarry: Quarry, radius: Option<Amount>) -> bool {
    radius.is_none_or(|radius| quarry.offset.length() < radius.get())
}

targeted_rule! {
    /// Heads straight for the target.
    pub struct Seek {}

    fn chase(&self, quarry: Quarry, _: &Senses) -> Vec2 {
        unit_or_zero(quarry.offset)
    }
}

targeted_rule! {
    /// Heads straight away from the target.
    pub struct Flee {
        /// It flees only while the target is closer than this; at any distance unless given.
        pub radius: Option<Amount> = None,
    }

    fn chase(&self, quarry: Quarry, _: &Senses) -> Vec2 {
        if is_within(quarry, self.radius) { unit_or_zero(-quarry.offset) } else { Vec2::ZERO }
    }
}

targeted_rule! {
    /// Heads for the target, and slows to a stop on it.
    pub struct Arrive {
        /// The move shrinks within this distance.
        pub slowing_radius: Positive = 4.0,
    }

    fn chase(&self, quarry: Quarry, _: &Senses) -> Vec2 {
        arrival(quarry.offset, self.slowing_radius)
    }
}

targeted_rule! {
    /// Heads for where the target is about to be.
    pub struct Pursue {
        /// It looks at most this many seconds ahead.
        pub max_prediction: Amount = 1.0,
    }

    fn chase(&self, quarry: Quarry, senses: &Senses) -> Vec2 {
        unit_or_zero(predicted(quarry, senses, self.max_prediction))
    }
}

targeted_rule! {
    /// Heads away from where the target is about to be.
    pub struct Evade {
        /// It evades only while the target is closer than this; at any distance unless given.
        pub radius: Option<Amount> = None,
        /// It looks at most this many seconds ahead.
        pub max_prediction: Amount = 1.0,
    }

    fn chase(&self, quarry: Quarry, senses: &Senses) -> Vec2 {
        let away = unit_or_zero(-predicted(quarry, senses, self.max_prediction));
        if is_within(quarry, self.radius) { away } else { Vec2::ZERO }
    }
}

targeted_rule! {
    /// Keeps a place beside the target, at the target's own velocity.
    pub struct FollowLeader {
        /// The place as the leader sees it: x is ahead of it, and y to its left.
        pub offset: Point = [-1.0, 0.0],
        /// The move toward that place shrinks within this distance.
        pub slowing_radius: Positive = 4.0,
    }

    fn chase(&self, leader: Quarry, senses: &Senses) -> Vec2 {
        let place = leader.offset + leader.dir.rotate(self.offset.get());
        // The composite multiplies by weight and drive, which makes this the leader's velocity.
        let gain = self.weight.get() * senses.plan.steering.drive.get();
        arrival(place, self.slowing_radius) + if gain > 1e-6 { leader.velocity / gain } else { Vec2::ZERO }
    }
}

rule! {
    /// Gets between two targets.
    pub struct Interpose {
        /// One of the two.
        pub target: Target = Target::Player,
        /// The other.
        pub other: Target = Target::Point(Point::default()),
        /// The move toward their midpoint shrinks within this distance.
        pub slowing_radius: Positive = 4.0,
        /// It looks at most this many seconds ahead.
        pub max_prediction: Amount = 1.0,
    }
}

impl Steer for Interpose {
    fn steer(&self, senses: &mut Senses) {
        senses.each(&|senses, me| {
            let (Some(a), Some(b)) = (senses.find(&self.target, me), senses.find(&self.other, me))
            else {
                return Vec2::ZERO;
            };
            let middle = Quarry {
                offset: (a.offset + b.offset) * 0.5,
                velocity: (a.velocity + b.velocity) * 0.5,
                ..a
            };
            arrival(predicted(middle, senses, self.max_prediction), self.slowing_radius)
        })
    }

    fn targets(&self) -> [Option<&Target>; 2] {
        [Some(&self.target), Some(&self.other)]
    }
}
