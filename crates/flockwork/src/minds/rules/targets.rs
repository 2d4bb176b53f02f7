//! Rules that steer by a target. Each gives no move while its target is missing.

use super::block::Block;
use super::context::{ResolvedTarget, RuleContext, Steer, SteeredAgent};
use super::selectors::Target;
use crate::base::dimensions::Dimensions;
use crate::base::math::{direction_and_length_xyz, level_ahead, unit_or_zero_xyz};
use crate::json::quantity::{Amount, Point, Positive};
use glam::Vec3;

/// A speed or a gain under this counts as none, since it is about to be divided by.
const NEGLIGIBLE: f32 = 1e-6;
/// A target stands still if its speed is under this share of the agent's cruising speed.
const STILL_SHARE: f32 = 0.01;
/// An agent is on its way to a place if the cosine between that and its move is above this.
const ON_THE_WAY_COSINE: f32 = 0.7;

/// Declares a rule that has one target. The rule then gives its move in a method called
/// `move_for`, which is only called for an agent whose target was found. One that comes to rest
/// names the method that gives its [`Stop`].
macro_rules! targeted_rule {
    ($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* } $(stops by $stop:ident)?) => {
        rule! {
            $(#[$meta])*
            pub struct $name {
                /// What it steers by.
                pub target: Target = Target::Player,
                $($fields)*
            }
        }

        impl Steer for $name {
            fn steer<D: Dimensions>(&self, context: &mut RuleContext, block: &mut Block<D>) {
                block.steer_each_agent(context, &|context, agent| {
                    match context.resolve(&self.target, agent) {
                        Some(target) => self.move_for(target, context),
                        None => Vec3::ZERO,
                    }
                });
            }

            fn targets(&self) -> Vec<&Target> {
                vec![&self.target]
            }

            $(fn stop(&self, context: &mut RuleContext, agent: SteeredAgent) -> Option<Stop> {
                let target = context.resolve(&self.target, agent)?;
                Some(self.$stop(target, context))
            })?
        }
    };
}

/// A place where a rule would bring an agent to rest, or hold it beside a moving target.
#[derive(Clone, Copy)]
pub struct Stop {
    /// From the agent to the place.
    pub offset: Vec3,
    /// The rule's move.
    pub pull: Vec3,
    /// Whether the place stays where it is.
    pub is_still: bool,
}

impl Stop {
    /// The stop of a rule that arrives at `offset`, a place which depends on `target`.
    pub fn new(
        offset: Vec3,
        slowing_radius: Positive,
        target: ResolvedTarget,
        context: &RuleContext,
    ) -> Self {
        let is_still = target.velocity.length() <= STILL_SHARE * context.body.cruising_speed;
        Self { offset, pull: arrival(offset, slowing_radius), is_still }
    }

    /// The stop at the `end` of a path, if the agent's `aim` on the path lies that way. Both are
    /// offsets.
    pub fn by_way_of(aim: Vec3, end: Vec3, slowing_radius: Positive) -> Option<Self> {
        let is_on_the_way =
            aim == end || unit_or_zero_xyz(aim).dot(unit_or_zero_xyz(end)) > ON_THE_WAY_COSINE;
        is_on_the_way.then(|| Self {
            offset: end,
            pull: arrival(end, slowing_radius),
            is_still: true,
        })
    }
}

/// A move along `offset`. It has length 1 until it is within `slowing_radius`, and then shrinks.
pub fn arrival(offset: Vec3, slowing_radius: Positive) -> Vec3 {
    match direction_and_length_xyz(offset) {
        Some((direction, distance)) => direction * (distance / slowing_radius.get()).min(1.0),
        None => Vec3::ZERO,
    }
}

/// The offset to where a target will be by the time the agent could be where it is now.
fn predicted_offset(target: ResolvedTarget, context: &RuleContext, most_seconds: Amount) -> Vec3 {
    let seconds = target.offset.length() / context.body.cruising_speed.max(NEGLIGIBLE);
    target.offset + target.velocity * seconds.min(most_seconds.get())
}

/// Whether a target is closer than `radius`. With no radius, it always is.
pub fn is_within(target: ResolvedTarget, radius: Option<Amount>) -> bool {
    radius.is_none_or(|radius| target.offset.length() < radius.get())
}

targeted_rule! {
    /// Heads straight for the target.
    pub struct Seek {}
}

impl Seek {
    fn move_for(&self, target: ResolvedTarget, _: &RuleContext) -> Vec3 {
        unit_or_zero_xyz(target.offset)
    }
}

targeted_rule! {
    /// Heads straight away from the target.
    pub struct Flee {
        /// It flees only while the target is closer than this; at any distance unless given.
        pub radius: Option<Amount> = None,
    }
}

impl Flee {
    fn move_for(&self, target: ResolvedTarget, _: &RuleContext) -> Vec3 {
        if is_within(target, self.radius) { unit_or_zero_xyz(-target.offset) } else { Vec3::ZERO }
    }
}

targeted_rule! {
    /// Heads for the target, and slows to a stop on it.
    pub struct Arrive {
        /// The move shrinks within this distance.
        pub slowing_radius: Positive = 4.0,
    }
    stops by stop_at
}

impl Arrive {
    fn stop_at(&self, target: ResolvedTarget, context: &RuleContext) -> Stop {
        Stop::new(target.offset, self.slowing_radius, target, context)
    }

    fn move_for(&self, target: ResolvedTarget, _: &RuleContext) -> Vec3 {
        arrival(target.offset, self.slowing_radius)
    }
}

targeted_rule! {
    /// Heads for where the target is about to be.
    pub struct Pursue {
        /// It looks at most this many seconds ahead.
        pub max_prediction: Amount = 1.0,
    }
}

impl Pursue {
    fn move_for(&self, target: ResolvedTarget, context: &RuleContext) -> Vec3 {
        unit_or_zero_xyz(predicted_offset(target, context, self.max_prediction))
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
}

impl Evade {
    fn move_for(&self, target: ResolvedTarget, context: &RuleContext) -> Vec3 {
        if !is_within(target, self.radius) {
            return Vec3::ZERO;
        }
        unit_or_zero_xyz(-predicted_offset(target, context, self.max_prediction))
    }
}

targeted_rule! {
    /// Keeps a place beside the target, at the target's own velocity.
    pub struct FollowLeader {
        /// The place as the leader sees it: x is ahead of it, y to its left, and z straight up.
        pub offset: Point = [-1.0, 0.0],
        /// The move toward that place shrinks within this distance.
        pub slowing_radius: Positive = 4.0,
    }
    stops by stop_beside
}

impl FollowLeader {
    fn stop_beside(&self, leader: ResolvedTarget, context: &RuleContext) -> Stop {
        // The offset turns with the leader's heading alone, so its z stays upright.
        let offset = self.offset.get_xyz();
        let ahead = level_ahead(leader.direction).truncate();
        let to_place = leader.offset + ahead.rotate(offset.truncate()).extend(offset.z);
        let stop = Stop::new(to_place, self.slowing_radius, leader, context);
        // The composite multiplies by weight and drive, which turns this back into the leader's
        // velocity.
        let gain = context.weight(&self.weight) * context.drive;
        let keep_pace = if gain > NEGLIGIBLE { leader.velocity / gain } else { Vec3::ZERO };
        Stop { pull: stop.pull + keep_pace, ..stop }
    }

    fn move_for(&self, leader: ResolvedTarget, context: &RuleContext) -> Vec3 {
        self.stop_beside(leader, context).pull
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
    fn steer<D: Dimensions>(&self, context: &mut RuleContext, block: &mut Block<D>) {
        block.steer_each_agent(context, &|context, agent| {
            self.stop(context, agent).map_or(Vec3::ZERO, |stop| stop.pull)
        });
    }

    fn stop(&self, context: &mut RuleContext, agent: SteeredAgent) -> Option<Stop> {
        let first = context.resolve(&self.target, agent)?;
        let second = context.resolve(&self.other, agent)?;
        let midpoint = ResolvedTarget {
            offset: (first.offset + second.offset) * 0.5,
            velocity: (first.velocity + second.velocity) * 0.5,
            direction: first.direction,
        };
        let offset = predicted_offset(midpoint, context, self.max_prediction);
        Some(Stop::new(offset, self.slowing_radius, midpoint, context))
    }

    fn targets(&self) -> Vec<&Target> {
        vec![&self.target, &self.other]
    }
}
