//! The leaves, components and fields that Flockwork's trees can name.

use crate::json::name::Name;
use crate::minds::steering::Steering;
use crate::state::archetype::CompiledArchetype;
use flockwork_behavior::Vocabulary;
use flockwork_reader::{Params, Value};
use std::rc::Rc;

pub enum Action {
    SetSpeed(f32),
    /// `None` is an animation that is neither a stand nor a walk.
    Animation {
        walks: Option<bool>,
    },
    TargetNearby {
        probability: f32,
        is_restricted: bool,
    },
    TargetAway,
    TargetTerritory,
    TargetFollowed,
    MoveTo {
        distance: f32,
    },
    StopMoving,
    FindPath,
    FlockMove {
        distance: f32,
    },
    FollowPlayer,
    WatchPlayer,
    FleePlayer,
    CheckFlee,
    CheckFollowing {
        min: f32,
        max: f32,
        is_reversed: bool,
    },
    CheckAttack {
        max: f32,
    },
    CheckWatched {
        max: f32,
    },
    LookAt {
        max_angle: f32,
    },
    Damage {
        damage: f64,
        range: f32,
    },
    Steer {
        steering: Rc<Steering>,
        time: Option<f64>,
    },
    CheckNearby {
        group: Name,
        radius: f32,
    },
    /// The user's own, with its parameters as JSON.
    Custom {
        name: String,
        params: String,
    },
    /// One whose parameters make no sense.
    Broken,
}

#[derive(Clone, Copy)]
pub enum Component {
    Fleeing,
    FleeOnHit,
    FindNearbyPlayers,
    AttackOnHit,
    TerritoryDistance,
    Health,
}

impl Component {
    #[inline(always)]
    pub fn bit(self) -> u32 {
        1 << self as u32
    }

    /// The bits of those that an agent of a role always has.
    #[inline(always)]
    pub fn of(role: &CompiledArchetype) -> u32 {
        let prefab = &role.settings;
        let bit = |component: Self, has: bool| component.bit() * u32::from(has);
        bit(Self::FleeOnHit, prefab.flee_on_hit.is_some())
            | bit(Self::FindNearbyPlayers, prefab.find_nearby_players.is_some())
            | bit(Self::AttackOnHit, prefab.attack_on_hit.is_some())
            | bit(Self::TerritoryDistance, prefab.territory_distance == Some(true))
            | Self::Health.bit()
    }
}

#[derive(Clone, Copy)]
pub enum Field {
    CharactersWithinRange,
    SearchRadius,
    Instigator,
    DistanceSquared,
    CurrentHealth,
    MaxHealth,
}

fn amount(params: &mut Params, name: &'static str, default: f64) -> f32 {
    params.amount(name).unwrap_or(default) as f32
}

type Reader = fn(&mut Params) -> Action;

const ACTIONS: &[(&str, Reader)] = &[
    ("set_speed", set_speed),
    ("set_mad_speed", set_speed),
    ("animation", animation),
    ("set_target_nearby_block", |p| Action::TargetNearby {
        probability: amount(p, "moveProbability", 100.0),
        is_restricted: false,
    }),
    ("set_target_nearby_block_restricted", |p| Action::TargetNearby {
        probability: amount(p, "moveProbability", 100.0),
        is_restricted: true,
    }),
    ("set_target_nearby_block_away_from_instigator", |_| Action::TargetAway),
    ("set_target_territory", |_| Action::TargetTerritory),
    ("set_target_to_followed_entity", |_| Action::TargetFollowed),
    ("move_to", |p| Action::MoveTo { distance: amount(p, "distance", 0.2) }),
    ("stop_moving", |_| Action::StopMoving),
    ("find_path", |_| Action::FindPath),
    ("flock_move", |p| Action::FlockMove { distance: amount(p, "distance", 0.2) }),
    ("followCharacter", |_| Action::FollowPlayer),
    ("set_target_nearby_player", |_| Action::FollowPlayer),
    ("target_character", |_| Action::WatchPlayer),
    ("flee_from_character", |_| Action::FleePlayer),
    ("check_flee_continue", |_| Action::CheckFlee),
    ("continue_following_check", |p| Action::CheckFollowing {
        min: amount(p, "minDistance", 0.0),
        max: amount(p, "maxDistance", 100.0),
        is_reversed: p.flag("reverse"),
    }),
    ("check_attack_stop", |p| Action::CheckAttack { max: amount(p, "maxDistance", 10.0) }),
    ("check_target_stop", |p| Action::CheckWatched { max: amount(p, "maxDistance", 10.0) }),
    ("look_at", |p| Action::LookAt { max_angle: amount(p, "maxAngleDegrees", 2.0).to_radians() }),
    ("damage_followed_entity", |p| Action::Damage {
        damage: p.amount("damage").unwrap_or(5.0),
        range: amount(p, "attackRange", 4.0),
    }),
    ("steer", steer),
    ("check_nearby", check_nearby),
];

fn set_speed(params: &mut Params) -> Action {
    Action::SetSpeed(amount(params, "speedMultiplier", 1.0))
}

fn animation(params: &mut Params) -> Action {
    let name = [params.text("play"), params.text("loop")]
        .map(Option::unwrap_or_default)
        .concat()
        .to_ascii_lowercase();
    let is = |words: &[&str]| words.iter().any(|word| name.contains(word));
    Action::Animation {
        walks: if is(&["walk", "run"]) {
            Some(true)
        } else {
            is(&["stand", "idle"]).then_some(false)
        },
    }
}

fn broken(params: &mut Params, cause: &dyn std::fmt::Display) -> Action {
    params.warn(params.all().at, &|| format!("This node fails: {cause}"));
    Action::Broken
}

fn steer(params: &mut Params) -> Action {
    let time = params.amount("time");
    let mut settings = if params.all().is_null() { Value::map() } else { params.all().clone() };
    settings.take("time");
    let action = match Steering::read(&settings) {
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

/// The built-in leaves, and the user's own of these names.
pub struct TreeVocabulary(pub Vec<Name>);

impl Vocabulary for TreeVocabulary {
    type Action = Action;
    type Component = Component;
    type Field = Field;

    const COMPONENTS: &[(&str, Component)] = &[
        ("Fleeing", Component::Fleeing),
        ("flee", Component::Fleeing),
        ("FleeOnHit", Component::FleeOnHit),
        ("FindNearbyPlayers", Component::FindNearbyPlayers),
        ("AttackOnHit", Component::AttackOnHit),
        ("TerritoryDistance", Component::TerritoryDistance),
        ("Health", Component::Health),
    ];
    const FIELDS: &[(&str, Field)] = &[
        ("charactersWithinRange", Field::CharactersWithinRange),
        ("searchRadius", Field::SearchRadius),
        ("instigator", Field::Instigator),
        ("distanceSquared", Field::DistanceSquared),
        ("currentHealth", Field::CurrentHealth),
        ("maxHealth", Field::MaxHealth),
    ];
    const EACH: &str = "move_along_path";

    fn custom(&self, name: &str, params: &Value) -> Option<Action> {
        let params = || if params.is_null() { "{}".into() } else { params.to_string() };
        self.0
            .iter()
            .any(|own| **own == *name)
            .then(|| Action::Custom { name: name.to_owned(), params: params() })
    }

    fn action(&self, name: &str, params: &mut Params) -> Option<Action> {
        ACTIONS.iter().find(|(known, _)| *known == name).map(|(_, read)| read(params))
    }

    fn names(&self) -> Vec<&str> {
        ACTIONS.iter().map(|action| action.0).chain(self.0.iter().map(|name| &**name)).collect()
    }
}
