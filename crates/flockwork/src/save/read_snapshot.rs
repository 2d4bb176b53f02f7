//! Opens a snapshot.
//!
//! The checksum finds accidents, not forgery. So everything that a tick relies on is checked here:
//! a snapshot that opens must run.

use super::restore_parts::{self as restore, each, ensure, unreadable};
use super::{additions, envelope, heights, model_vars, overrides, v1, v3, v4, v5};
use crate::agents::agent_state::{Blackboard, StateVisitor};
use crate::agents::columns::Row;
use crate::agents::groups::Groups;
use crate::base::error::Result;
use crate::base::limits::{self, LARGEST_NUMBER, LARGEST_SPEED_FACTOR};
use crate::json::decode;
use crate::scene::library::AssetKind;
use crate::scene::prefab::Prefab;
use crate::space::bounds::FARTHEST;
use crate::space::environment::{Epoch, Player};
use crate::space::obstacles::Obstacles;
use crate::space::route::KEPT_WAYPOINTS;
use crate::state::State;
use crate::state::archetype::{Archetype, MindSpec};
use crate::state::compiled_tree::CompiledTree;
use glam::Vec2;
use serde::de::DeserializeOwned;

/// No run reaches this many seconds: the most ticks, each of the longest `dt`, make about 10¹⁵.
const LATEST_TIME: f64 = 1e16;

pub fn read_snapshot(bytes: &[u8]) -> Result<State> {
    let (version, mut payload) = envelope::open(bytes)?;
    let saved: v1::Snapshot = take(&mut payload)?;
    check_counts(&saved, payload.len())?;
    let agent_count = saved.agent_count as usize;
    let mut state = restore_state(saved)?;
    state.agents.reserve(agent_count, false)?;
    for _ in 0..agent_count {
        restore_agent(&mut state, take(&mut payload)?)?;
    }
    state.archetypes.drop_empty(0..state.archetypes.len(), &mut state.agents);
    state.invalidate_table();
    let saved_additions = (version > v1::VERSION).then(|| take(&mut payload)).transpose()?;
    let saved_vars = (version >= v3::VERSION).then(|| take(&mut payload)).transpose()?;
    let rest = if version >= v5::VERSION {
        take(&mut payload)?
    } else {
        let heights = (version == v4::VERSION).then(|| take(&mut payload)).transpose()?;
        v5::Additions { heights, overrides: v5::Overrides::default() }
    };
    ensure(payload.is_empty(), "there is more after its end")?;
    heights::restore(&mut state, rest.heights)?;
    overrides::restore(&mut state, rest.overrides)?;
    model_vars::restore(&mut state, saved_vars)?;
    match saved_additions {
        Some(saved) => additions::restore(&mut state, saved)?,
        None => additions::make_up(&mut state),
    }
    Ok(state)
}

/// Reads one struct off the front of the payload.
fn take<T: DeserializeOwned>(payload: &mut &[u8]) -> Result<T> {
    let (part, rest) = postcard::take_from_bytes(payload).map_err(|_| unreadable())?;
    *payload = rest;
    Ok(part)
}

/// Refuses counts that are past a limit, before any work is spent on them.
fn check_counts(saved: &v1::Snapshot, agent_bytes: usize) -> Result<()> {
    limits::AGENTS.check(saved.agent_count.into())?;
    limits::TICKS_IN_ALL.check(saved.tick)?;
    let has_room = saved.agent_count as usize <= agent_bytes / v1::SMALLEST_AGENT;
    ensure(has_room, "it claims more agents than it holds")?;
    limits::OBSTACLES.check_len(saved.obstacles.len())?;
    limits::ARCHETYPES.check_len(saved.archetypes.len())?;
    limits::IDS.check(saved.last_id.into())?;

    let library = &saved.library;
    // The built-in trees may be in use beside as many of the user's own as there can be.
    limits::NAMED_THINGS
        .check_len(saved.trees.len().saturating_sub(library.used_builtins.len()))?;
    limits::NAMED_THINGS.check_len(library.used_builtins.len())?;
    limits::NAMED_THINGS.check_len(saved.groups.len())?;
    limits::NAMED_THINGS.check_len(library.brains.len())?;
    limits::NAMED_THINGS.check_len(library.actions.len())?;
    AssetKind::check_total(&AssetKind::ALL, library.entries.len())?;
    let sandboxed = library.brains.iter().filter(|brain| brain.source.is_some());
    limits::SANDBOXED_BRAINS.check_len(sandboxed.count())
}

/// Restores all but the agents.
fn restore_state(saved: v1::Snapshot) -> Result<State> {
    let mut scene = restore::scene(&saved.scene)?.checked()?;
    let mut library = restore::library(saved.library)?;
    library.tables = restore::take_tables(&mut scene)?;
    let mut state = State::empty(scene, saved.seed, library);
    let has_z = state.has_z();
    state.last_id = saved.last_id;
    state.disturbances.is_due = saved.may_overlap;

    let is_clock_valid =
        saved.epoch_tick <= saved.tick && (0.0..LATEST_TIME).contains(&saved.epoch_time);
    ensure(is_clock_valid, "its clock runs backwards")?;
    state.environment.tick = saved.tick;
    state.environment.epoch = Epoch { tick: saved.epoch_tick, time: saved.epoch_time };
    state.environment.obstacles =
        restore_obstacles(saved.obstacles, saved.last_obstacle_id, has_z)?.into();

    let last_position = saved.player_position.map(Vec2::from);
    state.environment.player = Player { last_position, is_present: saved.is_player_present };
    state.flock_centers = each(saved.flock_centers, restore::flock_center)?;
    let is_player_valid = last_position.map_or(!saved.is_player_present, is_in_range);
    let are_centers_valid = state.flock_centers.iter().all(|center| is_in_range(center.position));
    ensure(is_player_valid && are_centers_valid, "the player or a flock's centre is nowhere")?;

    state.groups = Groups {
        list: each(saved.groups, restore::group)?,
        last_hive_id: saved.last_hive_id,
        has_test_data: saved.has_test_data,
    };
    check_groups(&state.groups)?;

    for sources in saved.trees {
        let sources = each(sources, restore::tree_source)?;
        state.archetypes.put_tree(CompiledTree::relink(&sources, &state.library)?);
    }
    for archetype in saved.archetypes {
        let archetype = restore::archetype(archetype, has_z)?;
        check_archetype(&archetype, &state)?;
        state.archetypes.push(archetype);
    }
    Ok(state)
}

fn restore_obstacles(saved: Vec<v1::Obstacle>, last_id: u32, has_z: bool) -> Result<Obstacles> {
    let mut obstacles = Obstacles::default();
    obstacles.last_id = last_id;
    let mut previous_id = 0;
    for obstacle in saved {
        let is_in_order = previous_id < obstacle.id && obstacle.id <= last_id;
        ensure(is_in_order, "obstacle ids are out of order")?;
        previous_id = obstacle.id;
        obstacles.list_mut().push(restore::obstacle(obstacle, has_z)?);
    }
    Ok(obstacles)
}

fn check_groups(groups: &Groups) -> Result<()> {
    for (index, group) in groups.list.iter().enumerate() {
        let is_unique = groups.index_of(&group.label) == Some(index);
        let is_hive_valid = group.hive.as_ref().is_none_or(|hive| {
            let lacks_tree = hive.unison && hive.behavior.is_none();
            hive.cursor.is_valid() && !lacks_tree
        });
        ensure(is_unique && is_hive_valid, "a hive contradicts itself")?;
    }
    Ok(())
}

fn check_archetype(archetype: &Archetype, state: &State) -> Result<()> {
    Prefab::read(decode::to_value(&*archetype.settings), state.has_z())?;
    // A recorded change of a prefab may have added all of its labels to all of an agent's own.
    limits::LABELS.check_len(archetype.groups.len().div_ceil(2))?;
    let labels = &archetype.groups;
    let is_first = |(index, label)| !labels[..index].contains(label);
    ensure(labels.iter().enumerate().all(is_first), "an agent carries a label twice")?;
    let speed_factor = f64::from(archetype.speed_factor);
    ensure((0.0..=LARGEST_SPEED_FACTOR).contains(&speed_factor), "a speed factor is out of range")?;

    // Its hive must exist, and the two must agree on whether they act in unison.
    let is_in_unison = archetype.is_in_unison();
    let agrees_with_hive = match &archetype.hive {
        Some(label) => state.groups.hive(label).is_some_and(|hive| hive.unison == is_in_unison),
        None => !is_in_unison,
    };
    ensure(agrees_with_hive, "an agent is at odds with its hive")?;

    for mind in archetype.assigned.iter().chain(&archetype.own_mind()) {
        match mind {
            MindSpec::Steering(steering) => steering.check()?,
            MindSpec::Brain(name) => state.library.check_brain(name)?,
            MindSpec::Tree { name, .. } => {
                ensure(state.archetypes.tree(name).is_some(), "an agent's tree is missing")?;
            }
            MindSpec::Unison => {
                let hive = archetype.hive.as_ref().and_then(|label| state.groups.hive(label));
                let tree = hive.and_then(|hive| state.archetypes.tree(hive.unison_tree()?));
                ensure(tree.is_some(), "a hive's tree is missing")?;
            }
        }
    }
    Ok(())
}

/// Its z, and the length of its direction, wait for `heights::restore`.
fn restore_agent(state: &mut State, saved: v1::Agent) -> Result<()> {
    let row = Row {
        id: saved.id,
        archetype: saved.archetype,
        position: Vec2::from(saved.position).extend(0.0),
        direction: Vec2::from(saved.direction).extend(0.0),
        speed: saved.speed,
    };
    let previous_id = state.agents.columns.id.last().copied().unwrap_or(0);
    ensure(previous_id < row.id && row.id <= state.last_id, "agent ids are out of order")?;
    ensure((row.archetype as usize) < state.archetypes.len(), "an agent is of no kind")?;

    let mut check = RangeCheck {
        is_valid: state.environment.bounds.contains(row.position.truncate(), 0.0)
            && is_in_range(row.position.truncate())
            && is_in_range(Vec2::splat(row.speed)),
    };
    let agent_state = saved.state.map(restore::agent_state);
    if let Some(agent_state) = &agent_state {
        agent_state.visit(&mut check);
    }
    ensure(check.is_valid, "an agent's place, motion or mind is out of range")?;

    let archetype = row.archetype as usize;
    state.archetypes.count_in(archetype, 1);
    let slot = state.agents.push(row);
    if let Some(agent_state) = agent_state {
        state.agents.states.reserve_items(1)?;
        state.agents.states.insert(slot, agent_state);
    } else if state.archetypes[archetype].needs_state() {
        state.agents.ensure_state(slot);
    }
    Ok(())
}

/// Whether a run could have made this position or offset. NaN fails the test.
fn is_in_range(vector: Vec2) -> bool {
    // An offset between two agents may be twice as long as either is far, and this doubles that.
    vector.abs().cmple(Vec2::splat(4.0 * FARTHEST)).all()
}

/// Finds out whether all that it is shown could have come from a run.
struct RangeCheck {
    is_valid: bool,
}

impl StateVisitor for RangeCheck {
    fn flags(&mut self, _: &[bool]) {}

    fn vector(&mut self, vector: Option<Vec2>) {
        self.is_valid &= vector.is_none_or(is_in_range);
    }

    fn variable_parts(&mut self, blackboard: &Blackboard) {
        let json = &blackboard.json_memory;
        let is_multiplier = |multiplier: f32| (0.0..=LARGEST_NUMBER).contains(&multiplier.into());
        self.is_valid &= blackboard.cursor.is_valid()
            && usize::from(blackboard.route.count) <= KEPT_WAYPOINTS
            && blackboard.number_memory.iter().all(|number| number.is_finite())
            && blackboard.speed_multiplier.is_none_or(is_multiplier)
            && (json.is_empty() || decode::parse(json).is_ok_and(|memory| memory.is_map()));
    }
}
