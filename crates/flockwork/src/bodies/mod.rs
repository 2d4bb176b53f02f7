//! The three body models. Each turns what a mind wants into how one agent moves.
//!
//! Every body takes every kind of [`intent::Intent`], so any mind can drive any body. The loops over many
//! agents are in `step/motion`.

pub mod bird;
pub mod bug;
pub mod flight;
pub mod intent;
pub mod settings;
pub mod walker;

use bird::Bird;
use bug::Bug;
use intent::Limits;
use std::f32::consts::TAU;
use walker::Walker;

/// The speed multiplier that a tree starts with, on a body that has no setting for it.
const DEFAULT_SPEED_MULTIPLIER: f32 = 0.3;
/// A bird or a walker under a brain reaches its base speed in a quarter of a second.
const ACCEL_PER_BASE_SPEED: f32 = 4.0;
/// It turns at most once round in a second, unless it has a setting for that.
const DEFAULT_TURN_RATE: f32 = TAU;

#[derive(Clone, Copy)]
pub enum Body {
    Bird(Bird),
    Walker(Walker),
    Bug(Bug),
}

impl Body {
    /// Its `type` in a scene.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Bird(_) => "bird",
            Self::Walker(_) => "walker",
            Self::Bug(_) => "bug",
        }
    }

    /// The speed that a tree's multiplier scales.
    pub fn base_speed(&self) -> f32 {
        match self {
            Self::Bird(bird) => bird.max_speed,
            Self::Walker(walker) => walker.speed,
            Self::Bug(bug) => bug.top_speed,
        }
    }

    /// The multiplier that holds until a tree sets another.
    pub fn default_speed_multiplier(&self) -> f32 {
        match self {
            Self::Walker(walker) => walker.speed_multiplier,
            Self::Bird(_) | Self::Bug(_) => DEFAULT_SPEED_MULTIPLIER,
        }
    }

    /// The most speed that steering or a brain gets out of it.
    pub fn cruising_speed(&self) -> f32 {
        match self {
            Self::Walker(walker) => walker.cruising_speed(),
            Self::Bird(_) | Self::Bug(_) => self.base_speed(),
        }
    }

    /// Whether it can stand still. A bird with a least speed cannot.
    pub fn can_stop(&self) -> bool {
        !matches!(self, Self::Bird(bird) if bird.min_speed > 0.0)
    }

    /// Whether it takes any wanted heading within one tick.
    pub fn turns_at_once(&self) -> bool {
        matches!(self, Self::Bird(bird) if bird.max_turn_rate.is_none())
    }

    /// The ranges that it holds a brain's controls to.
    pub fn limits(&self) -> Limits {
        let turn = match self {
            Self::Bug(bug) => return bug.limits,
            Self::Bird(bird) => bird.max_turn_rate.unwrap_or(DEFAULT_TURN_RATE),
            Self::Walker(_) => DEFAULT_TURN_RATE,
        };
        let accel = ACCEL_PER_BASE_SPEED * self.base_speed();
        Limits { min_accel: -accel, max_accel: accel, min_turn: -turn, max_turn: turn }
    }
}
