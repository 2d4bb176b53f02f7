//! Version 1 of the snapshot format. It is released, so nothing here may ever change.
//!
//! The payload is one [`Snapshot`] and then [`Snapshot::agent_count`] of [`Agent`], in postcard.
//! Postcard writes no names: a struct is its fields in order, and an enum is the index of its
//! variant. So these structs are the format. They use none of the engine's own types, which
//! leaves those free to change.
//!
//! Settings are JSON text in the scene format. They pass the same checks as a scene's, and a new
//! optional setting needs no new version.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub const VERSION: u32 = 1;

/// The fewest bytes that an [`Agent`] takes: a byte each for its id, its archetype and an absent
/// state, and five floats.
pub const SMALLEST_AGENT: usize = 23;

pub type Vector = [f32; 2];
/// Text in the scene format.
pub type Json = String;

#[derive(Serialize, Deserialize)]
pub struct Snapshot {
    pub seed: u32,
    pub tick: u64,
    pub agent_count: u32,
    pub last_id: u32,
    /// The tick at which `dt` was last changed, and the time then.
    pub epoch_tick: u64,
    pub epoch_time: f64,
    /// The scene without its prefabs, assets, brains and obstacles.
    pub scene: Json,
    pub library: Library,
    pub archetypes: Vec<Archetype>,
    /// For each tree in use, the documents that it was linked from, its own first.
    pub trees: Vec<Vec<TreeSource>>,
    pub obstacles: Vec<Obstacle>,
    pub last_obstacle_id: u32,
    pub player_position: Option<Vector>,
    pub is_player_present: bool,
    pub groups: Vec<Group>,
    pub last_hive_id: u32,
    pub has_test_data: bool,
    pub flock_centers: Vec<FlockCenter>,
    pub may_overlap: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Library {
    pub entries: Vec<LibraryEntry>,
    pub used_builtins: Vec<LibraryEntry>,
    pub brains: Vec<Brain>,
    pub actions: Vec<String>,
}

/// Recordings hold these too, by name.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum AssetKind {
    Prefab,
    Behavior,
    Group,
}

#[derive(Serialize, Deserialize)]
pub struct LibraryEntry {
    pub kind: AssetKind,
    pub name: String,
    pub document: Json,
    pub file: Option<SourceFile>,
}

#[derive(Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

#[derive(Serialize, Deserialize)]
pub struct Brain {
    pub name: String,
    pub source: Option<String>,
    pub stopped: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Archetype {
    pub prefab: String,
    pub groups: Vec<String>,
    pub skin: Option<String>,
    pub assigned: Option<AssignedMind>,
    pub speed_factor: f32,
    pub hive: Option<String>,
    pub settings: Json,
}

#[derive(Serialize, Deserialize)]
pub enum AssignedMind {
    Tree { name: String, label: String },
    Unison,
    Steering(Json),
    Brain(String),
}

#[derive(Serialize, Deserialize)]
pub struct TreeSource {
    pub name: String,
    pub document: Json,
}

#[derive(Serialize, Deserialize)]
pub struct Obstacle {
    pub id: u32,
    pub original: Json,
    pub moved_to: Option<Json>,
}

#[derive(Serialize, Deserialize)]
pub struct Group {
    pub label: String,
    pub behavior: Option<String>,
    pub hive: Option<Hive>,
}

#[derive(Serialize, Deserialize)]
pub struct Hive {
    pub id: u32,
    pub behavior: Option<String>,
    pub unison: bool,
    pub cursor: Cursor,
}

#[derive(Serialize, Deserialize)]
pub struct Cursor {
    /// FNV-1a of the tree's documents as `Value` prints them. A cursor whose fingerprint is not
    /// its tree's counts as the start. So if that printed text ever changed, every saved tree
    /// would silently start again.
    pub fingerprint: u32,
    /// It is written as any other list. Up to three are kept without allocating.
    pub active_nodes: SmallVec<[ActiveNode; 3]>,
}

#[derive(Serialize, Deserialize)]
pub struct ActiveNode {
    pub node: u32,
    pub memo: u32,
}

#[derive(Serialize, Deserialize)]
pub struct FlockCenter {
    pub label: String,
    pub members_digest: u64,
    pub member_count: u32,
    pub position: Vector,
}

/// Agents are in id order.
#[derive(Serialize, Deserialize)]
pub struct Agent {
    pub id: u32,
    pub archetype: u32,
    pub position: Vector,
    pub direction: Vector,
    pub speed: f32,
    pub state: Option<AgentState>,
}

#[derive(Serialize, Deserialize)]
pub struct AgentState {
    pub velocity: Vector,
    pub moved: Vector,
    pub accel: f32,
    pub turn: f32,
    pub damage: f32,
    pub collided: bool,
    pub is_fleeing: bool,
    pub is_attacking: bool,
    pub blackboard: Blackboard,
    pub remembered: Option<Box<Blackboard>>,
    pub home: Vector,
    pub instigator: Option<Instigator>,
}

#[derive(Serialize, Deserialize)]
pub enum Instigator {
    Player,
    Point(Vector),
}

#[derive(Serialize, Deserialize)]
pub struct Blackboard {
    pub cursor: Cursor,
    pub target: Option<Vector>,
    pub progress_seconds: f32,
    pub progress_wanted: f32,
    pub progress_covered: f32,
    pub speed_multiplier: Option<f32>,
    pub is_walking: bool,
    pub follows_player: bool,
    pub watches_player: bool,
    pub route: Route,
    pub settled_by: Option<Vector>,
    pub finished_leaves: Vec<u32>,
    pub json_memory: String,
    pub number_memory: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct Route {
    pub goal: Vector,
    /// The next waypoint is the last of the first `count`.
    pub waypoints: [Vector; 4],
    pub count: u8,
    pub is_partial: bool,
}
