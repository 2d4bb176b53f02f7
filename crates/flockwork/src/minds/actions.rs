//! The leaves that trees can name, and how their parameters are read.
//!
//! A new action is a variant of [`Action`], a line in [`ACTIONS`], and an arm in `step/trees`.

use super::components::{COMPONENT_NAMES, Component, ComponentField, FIELD_NAMES};
use super::steering::settings::Steering;
use crate::base::error::Error;
use crate::json::formula::Formula;
use crate::json::name::Name;
use flockwork_behavior::Vocabulary;
use flockwork_reader::{Params, Value};
use std::rc::Rc;

/// A leaf with its parameters. `docs/trees.md` says what each does for a user.
pub enum Action {
    SetSpeed {
        multiplier: f32,
    },
    /// `None` is an animation that is neither a stand nor a walk.
    Animation {
        is_walking: Option<bool>,
    },
    /// Picks a random target, with a chance of so many percent. A restricted one stays near home.
    TargetNearby {
        percent: f32,
        is_restricted: bool,
    },
    /// Picks a target away from what it flees.
    TargetAway,
    TargetHome,
    TargetFollowed,
    /// Walks to within `distance` of the target.
    MoveTo {
        distance: f32,
    },
    StopMoving,
    FindPath,
    /// Walks to within `distance` of its flock's centre.
    FlockMove {
        distance: f32,
    },
    FollowPlayer,
    WatchPlayer,
    FleePlayer,
    /// Succeeds while it is still too near what it flees, and otherwise ends the flight.
    CheckFlee,
    CheckFollowing {
        min_distance: f32,
        max_distance: f32,
        is_reversed: bool,
    },
    /// Succeeds while the player is in reach, and otherwise ends the attack.
    CheckAttack {
        max_distance: f32,
    },
    CheckWatched {
        max_distance: f32,
    },
    /// Turns to the watched player, if that is more than `max_angle` radians off its heading.
    LookAt {
        max_angle: f32,
    },
    Damage {
        damage: f64,
        range: f32,
    },
    /// Steers for so many seconds, or for ever.
    Steer {
        steering: Rc<Steering>,
        time: Option<f64>,
    },
    CheckNearby {
        group: Name,
        radius: f32,
    },
    /// Succeeds where a formula is true.
    Check(Formula),
    /// The user's own, with its parameters as JSON.
    Custom {
        name: String,
        params: String,
    },
    /// One whose parameters make no sense. It always fails.
    Broken,
}

/// The one leaf whose parameters may hold points.
const STEER: &str = "steer";

type ReadAction = fn(&mut Params) -> Action;

/// The name of each built-in leaf, and how to read it. Most of the names are Terasology's.
const ACTIONS: &[(&str, ReadAction)] = &[
    ("set_speed", set_speed),
    ("set_mad_speed", set_speed),
    ("animation", animation),
    ("set_target_nearby_block", |params| target_nearby(params, false)),
    ("set_target_nearby_block_restricted", |params| target_nearby(params, true)),
    ("set_target_nearby_block_away_from_instigator", |_| Action::TargetAway),
    ("set_target_territory", |_| Action::TargetHome),
    ("set_target_to_followed_entity", |_| Action::TargetFollowed),
    ("move_to", |params| Action::MoveTo { distance: amount(params, "distance", 0.2) }),
    ("stop_moving", |_| Action::StopMoving),
    ("find_path", |_| Action::FindPath),
    ("flock_move", |params| Action::FlockMove { distance: amount(params, "distance", 0.2) }),
    ("followCharacter", |_| Action::FollowPlayer),
    ("set_target_nearby_player", |_| Action::FollowPlayer),
    ("target_character", |_| Action::WatchPlayer),
    ("flee_from_character", |_| Action::FleePlayer),
    ("check_flee_continue", |_| Action::CheckFlee),
    ("continue_following_check", |params| Action::CheckFollowing {
        min_distance: amount(params, "minDistance", 0.0),
        max_distance: amount(params, "maxDistance", 100.0),
        is_reversed: params.flag("reverse"),
    }),
    ("check_attack_stop", |params| Action::CheckAttack {
        max_distance: amount(params, "maxDistance", 10.0),
    }),
    ("check_target_stop", |params| Action::CheckWatched {
        max_distance: amount(params, "maxDistance", 10.0),
    }),
    ("look_at", |params| Action::LookAt {
        max_angle: amount(params, "maxAngleDegrees", 2.0).to_radians(),
    }),
    ("damage_followed_entity", |params| Action::Damage {
        damage: params.amount("damage").unwrap_or(5.0),
        range: amount(params, "attackRange", 4.0),
    }),
    // In three dimensions, `TreeVocabulary::action` reads this leaf itself.
    (STEER, |params| steer(params, false)),
    ("check_nearby", check_nearby),
    ("check", check),
];

/// The classes that Terasology's older form has for some of those leaves, and for `move_along_path`.
const OLD_NAMES: &[(&str, &str)] = &[
    ("SetAnimationNode", "animation"),
    ("SetTargetToNearbyBlockNode", "set_target_nearby_block"),
    ("MoveToNode", "move_to"),
    ("GoToNode", "move_to"),
    ("FindPathToNode", "find_path"),
    ("MoveAlongPathNode", "move_along_path"),
    ("ContinueFollowingCheckNode", "continue_following_check"),
    ("DamageFollowedPlayerNode", "damage_followed_entity"),
];

fn amount(params: &mut Params, name: &'static str, default: f64) -> f32 {
    params.amount(name).unwrap_or(default) as f32
}

fn set_speed(params: &mut Params) -> Action {
    Action::SetSpeed { multiplier: amount(params, "speedMultiplier", 1.0) }
}

fn target_nearby(params: &mut Params, is_restricted: bool) -> Action {
    Action::TargetNearby { percent: amount(params, "moveProbability", 100.0), is_restricted }
}

/// Terasology names animation clips. All that is drawn here is whether one is a walk.
fn animation(params: &mut Params) -> Action {
    let played = params.text("play").unwrap_or_default();
    let looped = params.text("loop").unwrap_or_default();
    let clips = format!("{played}{looped}").to_ascii_lowercase();
    let is_walking = if clips.contains("walk") || clips.contains("run") {
        Some(true)
    } else if clips.contains("stand") || clips.contains("idle") {
        Some(false)
    } else {
        None
    };
    Action::Animation { is_walking }
}

fn broken(params: &mut Params, cause: &dyn std::fmt::Display) -> Action {
    params.warn(params.all().at, &|| format!("This node fails: {cause}"));
    Action::Broken
}

/// Its parameters, but for `time`, are those of a prefab's `steering`.
fn steer(params: &mut Params, has_z: bool) -> Action {
    let time = params.amount("time");
    let mut settings = if params.all().is_null() { Value::map() } else { params.all().clone() };
    settings.take("time");
    let action = match Steering::read(&settings, has_z) {
        Ok(steering) => Action::Steer { steering: Rc::new(steering), time },
        Err(error) => broken(params, &error),
    };
    params.accept_all();
    action
}

fn check_nearby(params: &mut Params) -> Action {
    let radius = amount(params, "radius", 5.0);
    match Name::new(params.text("group").unwrap_or_default()) {
        Ok(group) => Action::CheckNearby { group, radius },
        Err(_) => broken(params, &"it needs a \"group\"."),
    }
}

/// Its names are those of the agent that runs it, so only its syntax can be checked here.
fn check(params: &mut Params) -> Action {
    let formula = match params.get("formula").map(Formula::from_value) {
        Some(Ok(formula)) => formula,
        Some(Err(cause)) => return broken(params, &cause),
        None => return broken(params, &"it needs a \"formula\"."),
    };
    match flockwork_formula::check_syntax(&formula.text()) {
        Ok(()) => Action::Check(formula),
        Err(refusal) => broken(params, &Error::from_formula(refusal, "/formula")),
    }
}

/// All that Flockwork's trees can name.
pub struct TreeVocabulary {
    /// The names of the user's own leaves.
    pub custom_actions: Vec<Name>,
    /// Whether the world has three dimensions.
    pub has_z: bool,
}

impl Vocabulary for TreeVocabulary {
    type Action = Action;
    type Component = Component;
    type Field = ComponentField;

    const COMPONENTS: &[(&str, Component)] = COMPONENT_NAMES;
    const FIELDS: &[(&str, ComponentField)] = FIELD_NAMES;
    const EACH: &str = "move_along_path";
    const OLD_NAMES: &[(&str, &str)] = OLD_NAMES;

    fn custom(&self, name: &str, params: &Value) -> Option<Action> {
        if !self.custom_actions.iter().any(|custom| custom.as_str() == name) {
            return None;
        }
        let params = if params.is_null() { "{}".to_owned() } else { params.to_string() };
        Some(Action::Custom { name: name.to_owned(), params })
    }

    fn action(&self, name: &str, params: &mut Params) -> Option<Action> {
        if name == STEER && self.has_z {
            return Some(steer(params, true));
        }
        let (_, read) = ACTIONS.iter().find(|(known, _)| *known == name)?;
        Some(read(params))
    }

    fn names(&self) -> Vec<&str> {
        let builtin = ACTIONS.iter().map(|&(name, _)| name);
        builtin.chain(self.custom_actions.iter().map(Name::as_str)).collect()
    }
}
