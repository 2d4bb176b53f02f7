//! The steering rules. A new one is a struct that implements [`Steer`], and a line in the list.

/// A rule's settings, after the weight that every rule has.
macro_rules! rule {
    ($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        settings! {
            $(#[$meta])*
            pub struct $name {
                /// The move, shortened to length 1 if it is longer, is multiplied by this.
                pub weight: $crate::minds::steering::settings::Weight = 1.0,
                $($fields)*
            }
        }
    };
}

mod flocking;
mod obstacles;
mod paths;
mod targets;

use super::lanes::Vec2x4;
use super::senses::Senses;
use super::settings::{Filter, Target, Weight};
use crate::base::error::Result;
use flocking::{Alignment, Avoidance, Cohesion, SteeredCohesion, Zones};
use obstacles::{AvoidObstacles, AvoidWalls, Hide};
use paths::{FlowField, FollowPath, StayInRadius, Wander};
use targets::{Arrive, Evade, Flee, FollowLeader, Interpose, Pursue, Seek};

trait Steer {
    /// Works out the rule's moves, through [`Senses::each`] or [`Senses::by_fours`].
    fn steer(&self, senses: &mut Senses);

    /// Which neighbours it sees, if it looks at neighbours.
    fn filter(&self) -> Option<&Filter> {
        None
    }

    fn targets(&self) -> [Option<&Target>; 2] {
        [None, None]
    }

    /// Checks what the types of its fields cannot.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

macro_rules! rules {
    ($($name:ident $tag:literal,)+) => {
        tagged! {
            /// A steering rule.
            pub enum Rule by "type" { $($name($name),)+ }
        }

        impl Rule {
            pub fn name(&self) -> &'static str {
                match self { $(Self::$name(_) => $tag,)+ }
            }

            pub fn weight(&self) -> Weight {
                match self { $(Self::$name(rule) => rule.weight,)+ }
            }

            pub fn steer(&self, senses: &mut Senses) {
                match self { $(Self::$name(rule) => rule.steer(senses),)+ }
            }

            pub fn filter(&self) -> Option<&Filter> {
                match self { $(Self::$name(rule) => rule.filter(),)+ }
            }

            pub fn targets(&self) -> [Option<&Target>; 2] {
                match self { $(Self::$name(rule) => rule.targets(),)+ }
            }

            pub fn check(&self) -> Result<()> {
                match self { $(Self::$name(rule) => rule.check(),)+ }
            }
        }
    };
}

rules! {
    Cohesion "cohesion",
    SteeredCohesion "steeredCohesion",
    Alignment "alignment",
    Avoidance "avoidance",
    Zones "zones",
    StayInRadius "stayInRadius",
    AvoidObstacles "avoidObstacles",
    AvoidWalls "avoidWalls",
    Seek "seek",
    Flee "flee",
    Arrive "arrive",
    Pursue "pursue",
    Evade "evade",
    Wander "wander",
    FollowPath "followPath",
    FollowLeader "followLeader",
    Interpose "interpose",
    Hide "hide",
    FlowField "flowField",
}
