//! The steering rules. A new one is a `rule!` struct that implements `Steer`, and a line in the
//! list at the end of this file.

/// Declares a rule's settings, after the weight that every rule has.
macro_rules! rule {
    ($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        settings! {
            $(#[$meta])*
            pub struct $name {
                /// A number or a formula that the move is multiplied by. Any move but a formula's is first shortened to length 1.
                pub weight: $crate::json::formula::Weight = 1.0,
                $($fields)*
            }
        }
    };
}

pub mod block;
pub mod context;
mod dithering;
mod flocking;
mod follow_path;
mod formula;
mod hide;
mod obstacles;
mod places;
pub mod selectors;
mod targets;

use crate::base::dimensions::Dimensions;
use crate::json::formula::Weight;
use block::Block;
use context::{RuleContext, Steer};
use flocking::{Alignment, Avoidance, Cohesion, SteeredCohesion, Zones};
use follow_path::FollowPath;
use formula::FormulaRule as Formula;
use hide::Hide;
use obstacles::{AvoidObstacles, AvoidWalls};
use places::{FlowField, StayInRadius, Wander};
use targets::{Arrive, Evade, Flee, FollowLeader, Interpose, Pursue, Seek};

/// Declares the enum of all rules. Each line has a rule's struct, and that name in camelCase, which
/// is its `type` in a scene.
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

            pub fn weight(&self) -> &Weight {
                match self { $(Self::$name(rule) => &rule.weight,)+ }
            }

            #[inline(always)]
            pub fn steer<D: Dimensions>(&self, context: &mut RuleContext, block: &mut Block<D>) {
                match self {
                    $(Self::$name(rule) => rule.steer(context, block),)+
                }
            }

            pub fn as_steer(&self) -> &dyn Steer {
                match self { $(Self::$name(rule) => rule,)+ }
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
    Formula "formula",
}
