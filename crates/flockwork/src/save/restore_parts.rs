//! Turns the structs of the newest snapshot format into live ones, a part at a time.
//!
//! Only what a part can tell of itself is checked here, such as that its settings can be read.

use super::v1;
use crate::agents::agent_state::{AgentState, Blackboard, Instigator, Progress};
use crate::agents::flock_center::FlockCenter;
use crate::agents::groups::{Group, Hive};
use crate::base::error::{Error, Result};
use crate::json::decode;
use crate::json::name::Name;
use crate::json::skin::Skin;
use crate::scene::format::{Scene, means_space};
use crate::scene::library::{AssetKind, BrainEntry, Library, LibraryEntry, SourceFile};
use crate::scene::table_files::{TableFiles, table_name};
use crate::space::obstacles::Obstacle;
use crate::space::route::Route;
use crate::state::State;
use crate::state::archetype::{Archetype, MindSpec};
use crate::state::compiled_tree::TreeSource;
use flockwork_behavior::{ActiveNode, Cursor};
use flockwork_reader::Value;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::rc::Rc;

/// Refuses a snapshot that no run could have written.
pub fn impossible(reason: &str) -> Error {
    Error::corrupt(format!("The snapshot's contents are impossible: {reason}."))
}

pub fn ensure(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(impossible(otherwise)) }
}

/// The slot of an agent that a later part of the snapshot refers to.
pub fn slot(state: &State, id: u32) -> Result<usize> {
    state.agents.columns.find(id).ok_or_else(|| impossible("it refers to an agent that is gone"))
}

pub fn unreadable() -> Error {
    impossible("they cannot be read")
}

/// Converts every item of a list, and stops at the first that fails.
pub fn each<Saved, Live>(
    saved: Vec<Saved>,
    convert: fn(Saved) -> Result<Live>,
) -> Result<Vec<Live>> {
    saved.into_iter().map(convert).collect()
}

pub fn settings<T: DeserializeOwned>(json: &str, has_z: bool) -> Result<T> {
    decode::strict_in(&document(json)?, has_z).map_err(|_| unreadable())
}

pub fn scene(json: &str) -> Result<Scene> {
    let document = document(json)?;
    let has_z = document.get("dimensions").is_some_and(means_space);
    decode::strict_in(&document, has_z).map_err(|_| unreadable())
}

/// Moves the tables out of a scene's `assets`, where a snapshot holds them.
pub fn take_tables(scene: &mut Scene) -> Result<TableFiles> {
    let mut tables = TableFiles::default();
    for (path, text) in std::mem::replace(&mut scene.assets, Value::map()).members() {
        let text = text.text().filter(|_| table_name(path).is_some());
        tables.put(path, text.ok_or_else(unreadable)?)?;
    }
    Ok(tables)
}

fn document(json: &str) -> Result<Value> {
    decode::parse(json).map_err(|_| unreadable())
}

fn name(text: String) -> Result<Name> {
    Name::new(&text).map_err(|_| unreadable())
}

fn optional_name(text: Option<String>) -> Result<Option<Name>> {
    text.map(name).transpose()
}

pub fn library(saved: v1::Library) -> Result<Library> {
    let mut library = Library {
        used_builtins: RefCell::new(each(saved.used_builtins, library_entry)?),
        brains: each(saved.brains, brain)?,
        actions: each(saved.actions, name)?,
        ..Library::default()
    };
    for entry in saved.entries {
        library.put(library_entry(entry)?)?;
    }
    Ok(library)
}

pub fn asset_kind(saved: v1::AssetKind) -> AssetKind {
    match saved {
        v1::AssetKind::Prefab => AssetKind::Prefab,
        v1::AssetKind::Behavior => AssetKind::Behavior,
        v1::AssetKind::Group => AssetKind::Group,
    }
}

fn library_entry(saved: v1::LibraryEntry) -> Result<LibraryEntry> {
    Ok(LibraryEntry {
        kind: asset_kind(saved.kind),
        name: name(saved.name)?,
        document: Rc::new(settings(&saved.document, false)?),
        file: saved.file.map(|file| SourceFile { name: file.name, text: file.text.into() }),
    })
}

fn brain(saved: v1::Brain) -> Result<BrainEntry> {
    Ok(BrainEntry {
        name: name(saved.name)?,
        source: saved.source.map(Rc::from),
        stopped: saved.stopped,
    })
}

pub fn archetype(saved: v1::Archetype, has_z: bool) -> Result<Archetype> {
    let skin = saved.skin.as_deref().map(Skin::new).transpose();
    Ok(Archetype {
        prefab: name(saved.prefab)?,
        groups: each(saved.groups, name)?,
        skin: skin.map_err(|_| unreadable())?,
        assigned: saved.assigned.map(|mind| assigned_mind(mind, has_z)).transpose()?,
        speed_factor: saved.speed_factor,
        // `overrides::restore` sets these two.
        has_own_speed: false,
        is_driven: false,
        hive: optional_name(saved.hive)?,
        settings: Rc::new(settings(&saved.settings, has_z)?),
    })
}

fn assigned_mind(saved: v1::AssignedMind, has_z: bool) -> Result<MindSpec> {
    Ok(match saved {
        v1::AssignedMind::Tree { name: tree, label } => {
            MindSpec::Tree { name: name(tree)?, label: name(label)? }
        }
        v1::AssignedMind::Unison => MindSpec::Unison,
        v1::AssignedMind::Steering(json) => MindSpec::Steering(Rc::new(settings(&json, has_z)?)),
        v1::AssignedMind::Brain(brain) => MindSpec::Brain(name(brain)?),
    })
}

pub fn tree_source(saved: v1::TreeSource) -> Result<TreeSource> {
    Ok(TreeSource { name: name(saved.name)?, document: Rc::new(settings(&saved.document, false)?) })
}

pub fn obstacle(saved: v1::Obstacle, has_z: bool) -> Result<Obstacle> {
    let moved_to = saved.moved_to.as_deref().map(|json| settings(json, has_z)).transpose()?;
    Obstacle::new(saved.id, settings(&saved.original, has_z)?, moved_to, has_z)
}

pub fn group(saved: v1::Group) -> Result<Group> {
    Ok(Group {
        label: name(saved.label)?,
        behavior: optional_name(saved.behavior)?,
        hive: saved.hive.map(hive).transpose()?,
    })
}

fn hive(saved: v1::Hive) -> Result<Hive> {
    Ok(Hive {
        id: saved.id,
        behavior: optional_name(saved.behavior)?,
        unison: saved.unison,
        cursor: cursor(&saved.cursor),
        is_known_calm: false,
    })
}

fn cursor(saved: &v1::Cursor) -> Cursor {
    let nodes = saved.active_nodes.iter();
    let nodes = nodes.map(|active| ActiveNode { node: active.node, memo: active.memo });
    Cursor::new(saved.fingerprint, nodes)
}

pub fn flock_center(saved: v1::FlockCenter) -> Result<FlockCenter> {
    Ok(FlockCenter {
        label: name(saved.label)?,
        members_digest: saved.members_digest,
        member_count: saved.member_count,
        position: saved.position.into(),
    })
}

pub fn agent_state(saved: v1::AgentState) -> AgentState {
    AgentState {
        velocity: saved.velocity.into(),
        moved: saved.moved.into(),
        accel: saved.accel,
        turn: saved.turn,
        damage: saved.damage,
        collided: saved.collided,
        is_fleeing: saved.is_fleeing,
        is_attacking: saved.is_attacking,
        blackboard: blackboard(saved.blackboard),
        remembered: saved.remembered.map(|remembered| Box::new(blackboard(*remembered))),
        home: saved.home.into(),
        instigator: saved.instigator.map(|instigator| match instigator {
            v1::Instigator::Player => Instigator::Player,
            v1::Instigator::Point(point) => Instigator::Point(point.into()),
        }),
        ..AgentState::default()
    }
}

fn blackboard(saved: v1::Blackboard) -> Blackboard {
    Blackboard {
        cursor: cursor(&saved.cursor),
        target: saved.target.map(Into::into),
        progress: Progress {
            seconds: saved.progress_seconds,
            wanted: saved.progress_wanted,
            covered: saved.progress_covered,
        },
        speed_multiplier: saved.speed_multiplier,
        is_walking: saved.is_walking,
        follows_player: saved.follows_player,
        watches_player: saved.watches_player,
        route: Route {
            goal: saved.route.goal.into(),
            waypoints: saved.route.waypoints.map(Into::into),
            count: saved.route.count,
            is_partial: saved.route.is_partial,
        },
        settled_by: saved.settled_by.map(Into::into),
        finished_leaves: saved.finished_leaves.into(),
        json_memory: saved.json_memory,
        number_memory: saved.number_memory,
    }
}
