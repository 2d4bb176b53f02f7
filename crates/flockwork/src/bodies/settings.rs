//! Bodies as scenes write them.

use super::Body;
use super::bird::Bird;
use super::bug::Bug;
use super::intent::Limits;
use super::walker::Walker;
use crate::base::error::{Error, Result};
use crate::json::formula::Formula;
use crate::json::quantity::{Amount, Number, Positive};
use std::f64::consts::TAU;

/// A bug's drag is given for a step of this many seconds, whatever the length of a tick.
const DRAG_SECONDS: f64 = 0.01;
/// A bug that lost this share of its speed in each such step could never get going.
const MOST_DRAG_LOSS: f64 = 0.95;
/// Drag leaves at least this share of the speed over a tick, since that share is divided by.
const LEAST_SPEED_KEPT: f64 = 1e-12;
/// With little or no drag, this many seconds of full thrust stand in for a bug's top speed.
const LONGEST_RUN_UP: f64 = 2.0;

tagged! {
    /// How an agent moves.
    pub enum BodySettings by "type" {
        Bird(BirdSettings),
        Walker(WalkerSettings),
        Bug(BugSettings),
    }
}

settings! {
    /// Takes the wanted velocity at once. Birds are not solid.
    pub struct BirdSettings {
        /// Its size, and the distance that it keeps from obstacles it avoids.
        pub radius: Positive = 0.28,
        /// The least speed, in units a second.
        pub min_speed: Amount = 0.0,
        /// The greatest speed, in units a second.
        pub max_speed: Amount = 5.0,
        /// The fastest turn, in radians a second; any unless given.
        pub max_turn_rate: Option<Amount> = None,
        /// A formula for a factor on its speed, which is read after each update.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub speed_factor: Option<Formula> = None,
    }
}

settings! {
    /// Eases into the wanted velocity, and slides along what is in its way.
    pub struct WalkerSettings {
        /// The radius of its solid disc.
        pub radius: Positive = 0.3,
        /// Its base speed, in units a second.
        pub speed: Amount = 3.0,
        /// The multiplier of the base speed, until a tree sets another.
        pub speed_multiplier: Amount = 0.3,
        /// A formula for a factor on its speed, which is read after each update.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub speed_factor: Option<Formula> = None,
    }
}

settings! {
    /// Moves by thrust, turn rate and drag, and stops dead on contact.
    pub struct BugSettings {
        /// The radius of its solid disc.
        pub radius: Positive = 0.02,
        /// The hardest reverse thrust, in units a second squared.
        pub min_accel: Number = -0.5,
        /// The hardest forward thrust, in units a second squared.
        pub max_accel: Number = 2.0,
        /// The fastest clockwise turn, in radians a second; a negative number.
        pub min_turn: Number = -TAU,
        /// The fastest counter-clockwise turn, in radians a second.
        pub max_turn: Number = TAU,
        /// Each hundredth of a second, it loses `drag` × `radius`² of its speed.
        pub drag: Amount = 100.0,
        /// A formula for a factor on its speed, which is read after each update.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub speed_factor: Option<Formula> = None,
    }
}

impl BugSettings {
    /// The share of its speed that it loses in [`DRAG_SECONDS`].
    fn drag_loss(&self) -> f64 {
        self.drag.precise() * self.radius.precise() * self.radius.precise()
    }

    fn check(&self) -> Result<()> {
        if self.drag_loss() >= MOST_DRAG_LOSS {
            let cause =
                "drag × radius² must be under 0.95, or the bug could never move. Lower the drag.";
            return Err(Error::invalid(cause).within("drag"));
        }
        check_order(self.min_accel.precise(), self.max_accel.precise(), "Accel")?;
        check_order(self.min_turn.precise(), self.max_turn.precise(), "Turn")
    }

    fn compile(&self, dt: f64) -> Bug {
        let kept = libm::pow(1.0 - self.drag_loss(), dt / DRAG_SECONDS).max(LEAST_SPEED_KEPT);
        // Speed settles where v = (v + accel × dt) × kept, which is so many seconds of thrust.
        let run_up = (dt * kept / (1.0 - kept)).min(LONGEST_RUN_UP);
        Bug {
            limits: Limits {
                min_accel: self.min_accel.get(),
                max_accel: self.max_accel.get(),
                min_turn: self.min_turn.get(),
                max_turn: self.max_turn.get(),
            },
            speed_kept: kept as f32,
            top_speed: (self.max_accel.precise().max(0.0) * run_up) as f32,
        }
    }
}

/// Refuses a setting such as `minSpeed` that is above its `maxSpeed`, given "Speed".
fn check_order(min: f64, max: f64, quantity: &str) -> Result<()> {
    if min <= max {
        return Ok(());
    }
    let cause = format!("\"min{quantity}\" is above \"max{quantity}\".");
    Err(Error::invalid(cause).within(&format!("min{quantity}")))
}

impl BodySettings {
    pub fn radius(&self) -> Positive {
        match self {
            Self::Bird(bird) => bird.radius,
            Self::Walker(walker) => walker.radius,
            Self::Bug(bug) => bug.radius,
        }
    }

    pub fn speed_factor(&self) -> Option<&Formula> {
        match self {
            Self::Bird(bird) => bird.speed_factor.as_ref(),
            Self::Walker(walker) => walker.speed_factor.as_ref(),
            Self::Bug(bug) => bug.speed_factor.as_ref(),
        }
    }

    /// Checks what the types of the fields cannot.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::Bird(bird) => {
                check_order(bird.min_speed.precise(), bird.max_speed.precise(), "Speed")
            }
            Self::Walker(_) => Ok(()),
            Self::Bug(bug) => bug.check(),
        }
    }

    /// The body for ticks of `dt` seconds.
    pub fn compile(&self, dt: f32) -> Body {
        match self {
            Self::Bird(bird) => Body::Bird(Bird {
                min_speed: bird.min_speed.get(),
                max_speed: bird.max_speed.get(),
                max_turn_rate: bird.max_turn_rate.map(Amount::get),
            }),
            Self::Walker(walker) => Body::Walker(Walker {
                speed: walker.speed.get(),
                speed_multiplier: walker.speed_multiplier.get(),
            }),
            Self::Bug(bug) => Body::Bug(bug.compile(dt.into())),
        }
    }
}
