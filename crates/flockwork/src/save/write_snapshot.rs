//! Copies a live state into the structs of the newest snapshot format, and writes them as bytes.

use super::envelope::{self, HEADER_BYTES};
use super::{additions, heights, model_vars, overrides, v1, v2, v3, v4, v5};
use crate::agents::agent_state::{AgentState, Blackboard, Instigator};
use crate::agents::flock_center::FlockCenter;
use crate::agents::groups::Group;
use crate::agents::storage::Agents;
use crate::json::decode::to_json;
use crate::json::name::Name;
use crate::scene::format::Scene;
use crate::scene::library::{AssetKind, BrainEntry, Library, LibraryEntry};
use crate::space::obstacles::Obstacle;
use crate::state::State;
use crate::state::archetype::{Archetype, MindSpec};
use crate::state::compiled_tree::CompiledTree;
use flockwork_behavior::Cursor;
use serde::Serialize;

/// About what a bird with a large id takes.
const TYPICAL_AGENT_BYTES: usize = 28;

/// The whole of a state as bytes.
pub fn write_snapshot(state: &State) -> Vec<u8> {
    let mut bytes = append(vec![0; HEADER_BYTES], &snapshot(state));
    // Agents are converted one at a time, so that a large world is never held twice.
    let columns = &state.agents.columns;
    bytes.reserve(TYPICAL_AGENT_BYTES * columns.len());
    for slot in columns.in_id_order() {
        bytes = append(bytes, &agent(&state.agents, slot));
    }
    bytes = append(bytes, &additions::write(state));

    // A world is written in the oldest version that can hold it.
    let vars = model_vars::write(state);
    let heights = state.has_z().then(|| heights::write(state));
    let overrides = overrides::write(state);
    if vars.is_none() && heights.is_none() && overrides.is_none() {
        return envelope::seal(bytes, v2::VERSION);
    }
    bytes = append(bytes, &vars.unwrap_or_default());
    match (heights, overrides) {
        (None, None) => envelope::seal(bytes, v3::VERSION),
        (Some(heights), None) => envelope::seal(append(bytes, &heights), v4::VERSION),
        (heights, Some(overrides)) => {
            envelope::seal(append(bytes, &v5::Additions { heights, overrides }), v5::VERSION)
        }
    }
}

fn append(bytes: Vec<u8>, part: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(part, bytes).expect("a vector grows")
}

fn name(name: &Name) -> String {
    name.as_str().to_owned()
}

fn snapshot(state: &State) -> v1::Snapshot {
    let environment = &state.environment;
    v1::Snapshot {
        seed: environment.seed,
        tick: environment.tick,
        agent_count: state.agents.columns.len() as u32,
        last_id: state.last_id,
        epoch_tick: environment.epoch.tick,
        epoch_time: environment.epoch.time,
        scene: scene(state),
        library: library(&state.library),
        archetypes: state.archetypes.iter().map(archetype).collect(),
        trees: state.archetypes.trees().iter().map(|tree| tree_sources(tree)).collect(),
        obstacles: environment.obstacles.list().iter().map(obstacle).collect(),
        last_obstacle_id: environment.obstacles.last_id,
        player_position: environment.player.last_position.map(Into::into),
        is_player_present: environment.player.is_present,
        groups: state.groups.list.iter().map(group).collect(),
        last_hive_id: state.groups.last_hive_id,
        has_test_data: state.groups.has_test_data,
        flock_centers: state.flock_centers.iter().map(flock_center).collect(),
        may_overlap: state.disturbances.is_due,
    }
}

/// The format's library has no place for tables, so they go in the scene's `assets`, which is
/// otherwise empty.
fn scene(state: &State) -> String {
    let mut scene = Scene::clone(&state.scene);
    state.library.tables.write_into(&mut scene.assets);
    to_json(&scene)
}

fn library(library: &Library) -> v1::Library {
    v1::Library {
        entries: library.entries.iter().map(library_entry).collect(),
        used_builtins: library.used_builtins.borrow().iter().map(library_entry).collect(),
        brains: library.brains.iter().map(brain).collect(),
        actions: library.actions.iter().map(name).collect(),
    }
}

pub(super) fn asset_kind(kind: AssetKind) -> v1::AssetKind {
    match kind {
        AssetKind::Prefab => v1::AssetKind::Prefab,
        AssetKind::Behavior => v1::AssetKind::Behavior,
        AssetKind::Group => v1::AssetKind::Group,
    }
}

fn library_entry(entry: &LibraryEntry) -> v1::LibraryEntry {
    let file = entry.file.as_ref();
    v1::LibraryEntry {
        kind: asset_kind(entry.kind),
        name: name(&entry.name),
        document: to_json(&*entry.document),
        file: file
            .map(|file| v1::SourceFile { name: file.name.clone(), text: file.text.to_string() }),
    }
}

fn brain(brain: &BrainEntry) -> v1::Brain {
    v1::Brain {
        name: name(&brain.name),
        source: brain.source.as_deref().map(str::to_owned),
        stopped: brain.stopped.clone(),
    }
}

fn archetype(archetype: &Archetype) -> v1::Archetype {
    v1::Archetype {
        prefab: name(&archetype.prefab),
        groups: archetype.groups.iter().map(name).collect(),
        skin: archetype.skin.as_deref().map(str::to_owned),
        assigned: archetype.assigned.as_ref().map(assigned_mind),
        speed_factor: archetype.speed_factor,
        hive: archetype.hive.as_ref().map(name),
        settings: to_json(&*archetype.settings),
    }
}

fn assigned_mind(mind: &MindSpec) -> v1::AssignedMind {
    match mind {
        MindSpec::Tree { name: tree, label } => {
            v1::AssignedMind::Tree { name: name(tree), label: name(label) }
        }
        MindSpec::Unison => v1::AssignedMind::Unison,
        MindSpec::Steering(steering) => v1::AssignedMind::Steering(to_json(&**steering)),
        MindSpec::Brain(brain) => v1::AssignedMind::Brain(name(brain)),
    }
}

fn tree_sources(tree: &CompiledTree) -> Vec<v1::TreeSource> {
    let sources = tree.sources.iter();
    sources
        .map(|source| v1::TreeSource {
            name: name(&source.name),
            document: to_json(&*source.document),
        })
        .collect()
}

fn obstacle(obstacle: &Obstacle) -> v1::Obstacle {
    v1::Obstacle {
        id: obstacle.id,
        original: to_json(&obstacle.original),
        moved_to: obstacle.moved_to.as_ref().map(to_json),
    }
}

fn group(group: &Group) -> v1::Group {
    v1::Group {
        label: name(&group.label),
        behavior: group.behavior.as_ref().map(name),
        hive: group.hive.as_ref().map(|hive| v1::Hive {
            id: hive.id,
            behavior: hive.behavior.as_ref().map(name),
            unison: hive.unison,
            cursor: cursor(&hive.cursor),
        }),
    }
}

fn cursor(cursor: &Cursor) -> v1::Cursor {
    let nodes = cursor.active_nodes().iter();
    v1::Cursor {
        fingerprint: cursor.fingerprint(),
        active_nodes: nodes
            .map(|active| v1::ActiveNode { node: active.node, memo: active.memo })
            .collect(),
    }
}

fn flock_center(center: &FlockCenter) -> v1::FlockCenter {
    v1::FlockCenter {
        label: name(&center.label),
        members_digest: center.members_digest,
        member_count: center.member_count,
        position: center.position.into(),
    }
}

fn agent(agents: &Agents, slot: usize) -> v1::Agent {
    let columns = &agents.columns;
    v1::Agent {
        id: columns.id[slot],
        archetype: columns.archetype[slot],
        position: columns.position(slot).into(),
        direction: columns.direction(slot).into(),
        speed: columns.speed[slot],
        state: agents.states.get(slot).map(agent_state),
    }
}

fn agent_state(state: &AgentState) -> v1::AgentState {
    v1::AgentState {
        velocity: state.velocity.into(),
        moved: state.moved.into(),
        accel: state.accel,
        turn: state.turn,
        damage: state.damage,
        collided: state.collided,
        is_fleeing: state.is_fleeing,
        is_attacking: state.is_attacking,
        blackboard: blackboard(&state.blackboard),
        remembered: state.remembered.as_deref().map(blackboard).map(Box::new),
        home: state.home.into(),
        instigator: state.instigator.map(|instigator| match instigator {
            Instigator::Player => v1::Instigator::Player,
            Instigator::Point(point) => v1::Instigator::Point(point.into()),
        }),
    }
}

fn blackboard(blackboard: &Blackboard) -> v1::Blackboard {
    let route = &blackboard.route;
    v1::Blackboard {
        cursor: cursor(&blackboard.cursor),
        target: blackboard.target.map(Into::into),
        progress_seconds: blackboard.progress.seconds,
        progress_wanted: blackboard.progress.wanted,
        progress_covered: blackboard.progress.covered,
        speed_multiplier: blackboard.speed_multiplier,
        is_walking: blackboard.is_walking,
        follows_player: blackboard.follows_player,
        watches_player: blackboard.watches_player,
        route: v1::Route {
            goal: route.goal.into(),
            waypoints: route.waypoints.map(Into::into),
            count: route.count,
            is_partial: route.is_partial,
        },
        settled_by: blackboard.settled_by.map(Into::into),
        finished_leaves: blackboard.finished_leaves.to_vec(),
        json_memory: blackboard.json_memory.clone(),
        number_memory: blackboard.number_memory.clone(),
    }
}
