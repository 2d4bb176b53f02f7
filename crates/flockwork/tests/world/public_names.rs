//! Every public name of the first release, with its type. Programs are written against these, so
//! removing or retyping one must fail to compile. Add new names here; never take one out.

// The signatures are spelt out in full, since they are what is being checked.
#![allow(clippy::type_complexity)]

use flockwork::{
    AgentTable, Asset, AssetProblem, Assignment, Brain, CommandReply, Controls, Details, Error,
    ErrorCode, Functions, GroupInfo, HiveInfo, Inspection, Limits, LogLevel, LogRecord, Look, Me,
    Metrics, MindView, Neighbor, Outcome, Placement, Result, RuleView, SceneAgents, Thing, Tools,
    View, World,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use std::fmt::{Debug, Display};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::rc::Rc;

/// Compiles only if each of the types has all of the traits.
macro_rules! assert_traits {
    ($($type:ty),+ => $($traits:tt)+) => {
        const _: () = {
            const fn has_traits<T: $($traits)+>() {}
            $(has_traits::<$type>();)+
        };
    };
}

/// Compiles only if the struct has public fields of exactly these types.
macro_rules! assert_fields {
    ($type:ty { $($field:ident: $field_type:ty),+ $(,)? }) => {
        const _: fn($type) = |value| {
            $(let _: *const $field_type = &raw const value.$field;)+
        };
    };
}

/// The same for a variant of an enum.
macro_rules! assert_variant_fields {
    ($type:ident::$variant:ident { $($field:ident: $field_type:ty),+ $(,)? }) => {
        const _: fn($type) = |value| {
            if let $type::$variant { $($field,)+ .. } = value {
                $(let _: *const $field_type = &raw const $field;)+
            }
        };
    };
}

// Free functions.
const _: fn(f64, f64) -> f64 = flockwork::angle_diff;
const _: fn(&[u8]) -> Result<String> = flockwork::decode_text;
const _: fn() -> Option<&'static str> = || flockwork::scenes().next();

// Making and running a world.
const _: fn(&str, Option<u32>) -> Result<World> = World::new;
const _: fn(&str, Option<u32>, Functions) -> Result<World> = World::with_functions;
const _: fn(&[u8], Functions) -> Result<World> = World::restore;
const _: fn(&str, Functions, Option<u64>) -> Result<World> = World::replay;
const _: fn(&mut World, u64) = World::step;

// Reading a world.
const _: fn(&World) -> u64 = World::tick;
const _: fn(&World) -> f64 = World::time;
const _: fn(&World) -> f64 = World::dt;
const _: fn(&World) -> usize = World::count;
const _: fn(&World) -> u32 = World::seed;
const _: fn(&World, Option<&str>) -> AgentTable = World::agents;
const _: fn(&World) -> View<'_> = World::view;
const _: fn(&World) -> Vec<Look> = World::looks;
const _: fn(&World) -> String = World::obstacles;
const _: fn(&World) -> String = World::scene;
const _: fn(&World, &str) -> Result<String> = World::get;
const _: fn(&World) -> Vec<GroupInfo> = World::groups;
const _: fn(&World, u32) -> Result<Inspection> = World::inspect;
const _: fn(&World, Option<&str>) -> Metrics = World::metrics;
const _: fn(&mut World) -> Vec<String> = World::messages;
const _: fn(&World) -> String = World::hash;
const _: fn(&World) -> Vec<u8> = World::snapshot;
const _: fn(&World) -> String = World::recording;
const _: fn(&World) -> Option<bool> = World::matches_recording;
const _: fn(&World, SceneAgents) -> Result<String> = World::scene_with;
const _: [SceneAgents; 2] = [SceneAgents::Living, SceneAgents::Placed];
const _: fn(&mut World) -> Vec<LogRecord> = World::log;
const _: [LogLevel; 3] = [LogLevel::Log, LogLevel::Warning, LogLevel::Error];
const _: fn(&World, &str, &'static str) -> Result<Asset> = World::check_asset;

// Editing a world.
const _: fn(&mut World, &str) -> Result<CommandReply> = World::run_command;
const _: fn(&mut World, &str, Placement) -> Result<Vec<u32>> = World::spawn;
const _: fn(&mut World, &[u32]) -> Result<()> = World::remove;
const _: fn(&mut World, &str) -> Result<u32> = World::add_obstacle;
const _: fn(&mut World, u32, [f64; 2]) -> Result<()> = World::move_obstacle;
const _: fn(&mut World, u32) -> Result<()> = World::remove_obstacle;
const _: fn(&mut World, &str, &str) -> Result<()> = World::set;
const _: fn(&mut World, &str) -> Result<String> = World::command;
const _: fn(&mut World, &str, bool, Option<&str>) -> Result<()> = World::define_group;
const _: fn(&mut World, &[u32], &str) -> Result<()> = World::tag;
const _: fn(&mut World, &[u32], &str) -> Result<()> = World::untag;
const _: fn(&mut World, &str, &[u32]) -> Result<()> = World::join;
const _: fn(&mut World, &[u32]) -> Result<()> = World::leave;
const _: fn(&mut World, &str, Assignment, Option<&str>) -> Result<u32> = World::assign;
const _: fn(&mut World, &str) -> Result<u32> = World::restore_minds;
const _: fn(&mut World, &str, f64) -> Result<u32> = World::set_speed;
const _: fn(&mut World, &str, Rc<[u8]>) -> Result<Asset> = World::load_asset;
const _: fn(&mut World, &str, &'static str) -> Result<Asset> = World::load_asset;
const _: fn(&mut World, &str, AnyAction) -> Result<()> = World::define_action;
const _: fn(&mut World, &str, AnyBrain) -> Result<()> = World::define_brain;
const _: fn(&mut World, Option<[f64; 2]>) -> Result<()> = World::set_player;
const _: fn(&mut World, u32, f64) -> Result<()> = World::hit;

// The arguments of edits.
const _: fn([f64; 2]) -> Placement = Placement::at;
const _: fn([f64; 2], f64) -> Placement = Placement::disc;
const _: fn([f64; 2], [f64; 2]) -> Placement = Placement::between;
const _: fn(Placement, u32) -> Placement = Placement::count;
const _: fn(Placement, f64) -> Placement = Placement::heading;
const _: fn(Placement, f64) -> Placement = Placement::speed;
const _: fn(Placement) -> Placement = Placement::squeeze;
const _: fn(Placement, &[&str]) -> Placement = Placement::groups;
const _: fn(Placement, &str) -> Result<Placement> = Placement::mind;
const _: fn(Placement, f64) -> Placement = Placement::speed_factor;
const _: [fn(Placement, &str) -> Placement; 3] =
    [Placement::skin, Placement::assigned_to, Placement::hive];
const _: [fn(&'static str) -> Assignment<'static>; 4] =
    [Assignment::Tree, Assignment::Unison, Assignment::Steering, Assignment::Brain];

// Errors.
const _: fn(Result<u8>) -> std::result::Result<u8, Error> = |result| result;
const _: fn(Result<u8, String>) -> std::result::Result<u8, String> = |result| result;
const _: fn(&Error) -> ErrorCode = Error::code;
const _: fn(&Error) -> Option<&str> = Error::pointer;
const _: fn(&Error) -> Option<u32> = Error::line;
const _: fn(&Error) -> Option<u32> = Error::column;

// Brains and actions. These two are neither `Send` nor `Clone`, so no such bound can be added.
type AnyAction = Box<dyn FnMut(&mut Me, &str, &mut Tools) -> Outcome>;
type AnyBrain = Box<dyn FnMut(&mut Me, &[Neighbor], &[Thing], &mut Tools) -> Controls>;

const _: fn() -> Functions = Functions::new;
const _: fn(Functions, &str, AnyBrain) -> Functions = Functions::brain;
const _: fn(Functions, &str, AnyAction) -> Functions = Functions::action;
const _: [Outcome; 3] = [Outcome::Success, Outcome::Failure, Outcome::Running];
const _: fn(f32, f32) -> Controls = Controls::new;
const _: fn(&Me, f32, f32) -> f32 = Me::angle_to;
const _: fn(&Neighbor) -> &str = Neighbor::prefab;
const _: fn(&Neighbor) -> f32 = Neighbor::heading;
const _: fn(&Thing) -> &str = Thing::layer;
const _: fn(&mut Tools) -> f32 = Tools::random;
const _: fn(&Tools, f64, f64) -> f64 = Tools::angle_diff;
const _: fn(&Tools) -> Option<([f32; 2], [f32; 2])> = Tools::bounds;
const _: fn(&mut Tools, [f32; 2]) = Tools::set_target;

assert_fields!(Controls { accel: f32, turn: f32 });
assert_fields!(Limits { min_accel: f32, max_accel: f32, min_turn: f32, max_turn: f32 });
assert_fields!(Me {
    id: u32,
    x: f32,
    y: f32,
    heading: f32,
    speed: f32,
    accel: f32,
    turn: f32,
    radius: f32,
    limits: Limits,
    collided: bool,
    memory: Vec<f64>,
});
assert_fields!(Neighbor { id: u32, x: f32, y: f32, speed: f32, radius: f32 });
assert_fields!(Thing { id: u32, shape: &'static str, solid: bool, x: f32, y: f32 });
assert_fields!(Tools { dt: f32, time: f64 });

// Answers.
assert_fields!(CommandReply { text: String, agents: Option<u32> });
assert_fields!(Asset { problems: Vec<AssetProblem>, agents: u32, unusable: Option<AssetProblem> });
assert_fields!(AssetProblem { message: String, line: Option<u32>, column: Option<u32> });
assert_fields!(LogRecord {
    text: String,
    level: LogLevel,
    tick: u64,
    brain: Option<String>,
    action: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
});
assert_fields!(AgentTable {
    id: Vec<u32>,
    x: Vec<f32>,
    y: Vec<f32>,
    heading: Vec<f32>,
    speed: Vec<f32>,
});
assert_fields!(View {
    id: &[u32],
    x: &[f32],
    y: &[f32],
    dir_x: &[f32],
    dir_y: &[f32],
    speed: &[f32],
    look: &[u32],
});
assert_fields!(Look {
    prefab: String,
    body: &'static str,
    skin: String,
    radius: f64,
    groups: Vec<String>,
    hive: Option<String>,
    unison: bool,
    senses_player: bool,
    avoids_obstacles: bool,
});
assert_fields!(Asset { kind: String, name: String, warnings: Vec<String> });
assert_fields!(GroupInfo { label: String, members: Vec<u32>, hive: Option<HiveInfo> });
assert_fields!(HiveInfo { id: u32, behavior: Option<String>, unison: bool, members: Vec<u32> });
assert_fields!(Metrics {
    count: u32,
    polarization: f64,
    rotation: f64,
    mean_speed: f64,
    nearest_distance: f64,
    centroid: Option<[f64; 2]>,
    clusters: u32,
});
assert_fields!(Inspection {
    id: u32,
    prefab: String,
    body: &'static str,
    radius: f64,
    x: f64,
    y: f64,
    heading: f64,
    speed: f64,
    speed_factor: f32,
    health: f32,
    skin: String,
    groups: Vec<String>,
    hive: Option<String>,
    mind: Option<MindView>,
    assigned: bool,
    remembered: Option<MindView>,
});
assert_fields!(RuleView { rule: &'static str, weight: f64, step: [f64; 2], weighted: [f64; 2] });
assert_variant_fields!(MindView::Steering {
    neighbors: Vec<u32>,
    rules: Vec<RuleView>,
    wanted: [f64; 2],
    neighbor_radius: f64,
    avoidance_radius: f64,
    field_of_view: Option<f64>,
});
assert_variant_fields!(MindView::Tree {
    name: String,
    running: Vec<String>,
    state: Details,
    nodes: Details,
    steering: Option<Box<MindView>>,
});
assert_variant_fields!(MindView::Brain {
    name: String,
    accel: f64,
    turn: f64,
    error: Option<String>,
    collided: bool,
    sensor_radius: f32,
    agents: Vec<u32>,
    things: Vec<[f64; 2]>,
    memory: Details,
});

// Traits.
assert_traits!(
    Details, GroupInfo, HiveInfo, Inspection, MindView, RuleView
    => Clone + Debug + PartialEq + Serialize
);
assert_traits!(AgentTable => Clone + Debug + Default + PartialEq);
assert_traits!(Asset => Clone + Debug + PartialEq + Serialize + DeserializeOwned);
assert_traits!(Assignment => Copy + Debug);
assert_traits!(Controls => Copy + Debug + Default + PartialEq);
assert_traits!(Details => Display);
assert_traits!(Error => Clone + std::error::Error + 'static);
assert_traits!(ErrorCode => Copy + Debug + Eq + Serialize);
assert_traits!(Functions => Default);
assert_traits!(Limits => Copy + Debug + PartialEq);
assert_traits!(Look => Clone + Serialize);
assert_traits!(Me, Neighbor, Thing => Clone + Debug);
assert_traits!(Metrics => Clone + Debug + Default + PartialEq + Serialize);
assert_traits!(Outcome => Copy + Debug + Eq);
assert_traits!(Placement => Clone + Debug + Default);
assert_traits!(View => Copy);

// The traits that the compiler derives, which a new private field can take away unnoticed.
assert_traits!(
    AgentTable, Asset, AssetProblem, CommandReply, LogLevel, LogRecord, SceneAgents, Assignment, Controls, Details, Error, ErrorCode, GroupInfo, HiveInfo,
    Inspection, Limits, Look, Me, Metrics, MindView, Outcome, Placement, RuleView, Tools, View
    => Send + Sync + Unpin + UnwindSafe + RefUnwindSafe
);
assert_traits!(Neighbor, Thing => Unpin + UnwindSafe + RefUnwindSafe);
assert_traits!(Functions, World => Unpin + 'static);

#[test]
fn a_brain_needs_only_think_and_can_be_a_trait_object() {
    struct Idle;

    impl Brain for Idle {
        fn think(&mut self, _: &mut Me, _: &[Neighbor], _: &[Thing], _: &mut Tools) -> Controls {
            Controls::default()
        }
    }

    let brain: &dyn Brain = &Idle;
    assert!(brain.senses());
}

#[test]
fn error_codes_keep_their_serialized_names() {
    for (code, name) in [
        (ErrorCode::Syntax, "syntax"),
        (ErrorCode::UnknownKey, "unknown-key"),
        (ErrorCode::InvalidValue, "invalid-value"),
        (ErrorCode::UnknownName, "unknown-name"),
        (ErrorCode::UnknownId, "unknown-id"),
        (ErrorCode::Limit, "limit"),
        (ErrorCode::Circular, "circular"),
        (ErrorCode::NoRoom, "no-room"),
        (ErrorCode::WrongState, "wrong-state"),
        (ErrorCode::Corrupt, "corrupt"),
        (ErrorCode::Version, "version"),
    ] {
        assert_eq!(json!(code), name);
    }
}
