//! Bodies as scenes write them.

use super::{Bird, Body, Bug, Limits, Walker};
use crate::base::error::{Error, Result};
use crate::json::quantity::{Amount, Number, Positive};
use std::f64::consts::TAU;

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
    }
}

impl BugSettings {
    fn loss(&self) -> f64 {
        self.drag.precise() * self.radius.precise() * self.radius.precise()
    }
}

impl BodySettings {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Bird(_) => "bird",
            Self::Walker(_) => "walker",
            Self::Bug(_) => "bug",
        }
    }

    pub fn radius(&self) -> Positive {
        match self {
            Self::Bird(body) => body.radius,
            Self::Walker(body) => body.radius,
            Self::Bug(body) => body.radius,
        }
    }

    pub fn check(&self) -> Result<()> {
        let ordered = |low: f64, high: f64, key: &str| {
            let cause = || format!("\"min{key}\" is above \"max{key}\".");
            if low <= high {
                Ok(())
            } else {
                Err(Error::invalid(cause()).within(&format!("min{key}")))
            }
        };
        match self {
            Self::Bird(body) => {
                ordered(body.min_speed.precise(), body.max_speed.precise(), "Speed")
            }
            Self::Walker(_) => Ok(()),
            Self::Bug(body) if body.loss() >= 0.95 => {
                let cause = "drag × radius² must be under 0.95, or the bug could never move. Lower the drag.";
                Err(Error::invalid(cause).within("drag"))
            }
            Self::Bug(body) => {
                ordered(body.min_accel.precise(), body.max_accel.precise(), "Accel")?;
                ordered(body.min_turn.precise(), body.max_turn.precise(), "Turn")
            }
        }
    }

    /// The body for ticks of `dt` seconds.
    pub fn get(&self, dt: f32) -> Body {
        match self {
            Self::Bird(body) => Body::Bird(Bird {
                min_speed: body.min_speed.get(),
                max_speed: body.max_speed.get(),
                max_turn_rate: body.max_turn_rate.map(Amount::get),
            }),
            Self::Walker(body) => Body::Walker(Walker {
                speed: body.speed.get(),
                multiplier: body.speed_multiplier.get(),
            }),
            Self::Bug(body) => {
                let kept = libm::pow(1.0 - body.loss(), f64::from(dt) / 0.01).max(1e-12);
                // With little or no drag, two seconds of thrust stand in for the settled speed.
                let top_speed = body.max_accel.precise().max(0.0)
                    * (f64::from(dt) * kept / (1.0 - kept)).min(2.0);
                let limits = Limits {
                    min_accel: body.min_accel.get(),
                    max_accel: body.max_accel.get(),
                    min_turn: body.min_turn.get(),
                    max_turn: body.max_turn.get(),
                };
                Body::Bug(Bug { limits, kept: kept as f32, top_speed: top_speed as f32 })
            }
        }
    }
}
