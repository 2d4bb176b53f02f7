//! Edits that make, wound and remove agents.

use super::airborne::AirRegion;
use super::placement::{SpacedSpawn, place_birds, place_solids};
use super::region::Region;
use super::{membership, model, scene_groups, spawn_traits};
use crate::agents::agent_state::Instigator;
use crate::agents::columns::Row;
use crate::agents::facing::Facing;
use crate::agents::storage::Agents;
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::base::random::{HEADING_STREAM, PLACE_STREAM, Purpose, RandomStream};
use crate::bodies::settings::BodySettings;
use crate::json::quantity::{Amount, InSpace, Number, Point};
use crate::minds::model::declarations::Holder;
use crate::scene::format::Spawn;
use crate::scene::library::ResolvedPrefab;
use crate::space::bounds::{Bounds, Edge};
use crate::state::State;
use crate::state::archetype::Archetype;
use crate::state::compiled_tree::compile_own_tree;
use std::ops::Range;

/// Makes agents, and returns their ids.
pub fn spawn(state: &mut State, spawn: &Spawn) -> Result<Range<u32>> {
    let count = u64::from(spawn.count);
    limits::AGENTS.check(state.agents.columns.len() as u64 + count).within("count")?;
    limits::IDS.check(u64::from(state.last_id) + count).within("count")?;
    // An unknown name is the call's fault. What is wrong inside a prefab is placed in the prefab.
    state.library.prefab_entry(&spawn.prefab).within("prefab")?;
    let ResolvedPrefab { name, settings: prefab } = state.library.prefab(&spawn.prefab)?;
    let own_tree = compile_own_tree(&prefab, &state.library).within(&name).within("prefabs")?;
    let bounds = state.environment.bounds;
    let radius = prefab.body.radius().get();
    let region = Region::of(spawn, &bounds, radius)?;
    let is_solid = prefab.solid_radius().is_some();
    if is_solid && spawn.count > 0 {
        check_grounded(spawn, &bounds)?;
    }
    let air =
        (bounds.has_z && !is_solid).then(|| AirRegion::of(spawn, &bounds, radius)).transpose()?;
    let mut archetype = Archetype::new(name, prefab);
    let assigned_tree = spawn_traits::apply(state, spawn, &mut archetype)?;
    let starting_values = model::starting_values_of_spawn(&state.model, &archetype, &spawn.vars)?;
    let ids = state.last_id + 1..state.last_id + 1 + spawn.count;
    if ids.is_empty() {
        return Ok(ids);
    }

    let seed = state.environment.seed;
    let stream = |id, which| RandomStream::new(seed, id, Purpose::Spawn, which);
    let leader = member_to_follow(state, &archetype);
    let known_index = state.archetypes.index_of(&archetype);
    // Birds that keep no distance go anywhere, so their places need not be found, or kept, beforehand.
    let mut found_places = None;
    let mut occupancy = None;
    let streams = |index: usize| stream(ids.start + index as u32, PLACE_STREAM);
    // In open bounds, a spawn that gives no place may have any.
    let has_place = spawn.at.is_some() || spawn.radius.is_some() || spawn.min.is_some();
    let request = SpacedSpawn {
        radius,
        spacing: spawn.spacing.map_or(0.0, Amount::get),
        gathers: !matches!(archetype.settings.body, BodySettings::Bug(_)),
        may_overflow: bounds.edge == Edge::Open && !has_place,
        squeezes: spawn.squeeze,
        count: ids.len(),
        streams: &streams,
    };
    let mut found_in_air = None;
    if is_solid {
        let placed = place_solids(state, region, request)?;
        found_places = Some(placed.places);
        occupancy = Some(placed.occupancy);
    } else if let Some(air) = air
        && request.spacing > 0.0
    {
        found_in_air = Some(air.spaced_places(&bounds, request)?);
    } else if request.spacing > 0.0 {
        found_places = Some(place_birds(&bounds, region, request)?);
    }
    limits::ARCHETYPES.check_len(state.archetypes.len() + usize::from(known_index.is_none()))?;
    let needs_state = archetype.needs_state();
    let agents: &mut Agents = &mut state.agents;
    agents.reserve(ids.len(), needs_state).within("count")?;

    // All checks have passed, and the state changes from here on.
    let archetype = known_index.unwrap_or_else(|| state.archetypes.push(archetype));
    state.archetypes.count_in(archetype, ids.len());
    let archetype = archetype as u32;
    let speed = spawn.speed.map_or(0.0, Amount::get);
    let facing = Facing {
        heading: spawn.heading.map(Number::get),
        pitch: spawn.pitch.map(|InSpace(pitch)| pitch.get()),
        can_climb: air.is_some(),
    };
    for (index, id) in ids.clone().enumerate() {
        let position = match (&found_places, &found_in_air, air) {
            (Some(places), ..) => places[index].extend(0.0),
            (_, Some(places), _) => places[index],
            (.., Some(air)) => air.sample(&bounds, &mut stream(id, PLACE_STREAM)),
            _ => region.sample(&bounds, &mut stream(id, PLACE_STREAM)).extend(0.0),
        };
        let direction = facing.direction(stream(id, HEADING_STREAM));
        let slot = agents.push(Row { id, archetype, position, direction, speed });
        if needs_state {
            agents.ensure_state(slot);
        }
    }
    state.last_id = ids.end - 1;
    if occupancy.is_some() {
        state.occupancy = occupancy;
        state.disturbances.is_due |= spawn.squeeze;
        state.disturbances.is_anywhere |= spawn.squeeze;
    }
    if known_index.is_none() {
        for tree in [own_tree, assigned_tree].into_iter().flatten() {
            state.archetypes.put_tree(tree);
        }
    }
    let end = state.agents.columns.len();
    model::fill_absent_from(state, Holder::Agents, &mut (end - ids.len()..end), &starting_values);
    if let Some(leader) = leader {
        for newcomer in end - ids.len()..end {
            membership::catch_up(state, newcomer, leader);
        }
    }
    Ok(ids)
}

/// Refuses a spawn of walkers or bugs that does not let them stand on the ground.
fn check_grounded(spawn: &Spawn, bounds: &Bounds) -> Result<()> {
    const WHO: &str = "Walkers and bugs stand";
    bounds.check_ground().within("prefab")?;
    if spawn.pitch.is_some_and(|InSpace(pitch)| pitch.precise() != 0.0) {
        return Err(Error::invalid(format!("{WHO} level, so their pitch is 0.")).within("pitch"));
    }
    let height = |corner: Option<Point>| corner.unwrap_or_default().precise_xyz().z;
    if height(spawn.min) > 0.0 || height(spawn.max) < 0.0 {
        return Err(
            Error::invalid(format!("{WHO} at z = 0, which is outside this box.")).within("min")
        );
    }
    spawn.at.unwrap_or_default().check_on_ground(WHO).within("at")
}

/// If new agents join a hive that is in the middle of its tree, the slot of one to fall in with.
fn member_to_follow(state: &State, archetype: &Archetype) -> Option<usize> {
    let label = archetype.hive.as_ref().filter(|_| archetype.is_in_unison())?;
    let has_begun = !state.groups.hive(label)?.cursor.active_nodes().is_empty();
    if has_begun { membership::oldest_member(state, label) } else { None }
}

/// Registers the scene's groups, and makes the agents that it starts with.
pub fn spawn_scene(state: &mut State) -> Result<()> {
    scene_groups::register_all(state)?;
    let scene = state.scene.clone();
    for (index, entry) in scene.spawn.iter().enumerate() {
        spawn_scene_entry(state, index, entry)?;
    }
    Ok(())
}

/// Makes the agents of the entry that has this index in the scene's `spawn`.
pub fn spawn_scene_entry(state: &mut State, index: usize, entry: &Spawn) -> Result<()> {
    match spawn(state, entry) {
        Ok(ids) => {
            state.spawned_ids.note(index, ids);
            Ok(())
        }
        Err(error) if error.is_in_prefab() => Err(error),
        Err(error) => Err(error).within_item("spawn", index),
    }
}

pub fn remove(state: &mut State, slots: &[usize]) -> Result<()> {
    let mut emptied = Vec::new();
    for &slot in slots {
        let archetype = state.agents.columns.archetype_of(slot);
        state.archetypes.count_out(archetype, 1);
        if state.archetypes.population(archetype) == 0 {
            emptied.push(archetype);
        }
    }
    emptied.sort_unstable();
    state.agents.remove(slots);
    state.archetypes.drop_empty(emptied.into_iter(), &mut state.agents);
    state.archetypes.drop_unused_trees(&state.groups);
    state.occupancy = None;
    Ok(())
}

/// Wounds an agent, and removes it if its health is gone.
pub fn hit(state: &mut State, slot: usize, damage: f32) -> Result<()> {
    let victim = state.archetype_of(slot).clone();
    let flees = victim.settings.flee_on_hit.is_some();
    let attacks = victim.settings.attack_on_hit.is_some();
    let instigator = instigator_of_hit(state, slot);
    // A hive in unison passes the stimulus on to all of its members.
    let alarmed = match &victim.hive {
        Some(label) if victim.is_in_unison() => state.slots_where(&|other| other.is_in_hive(label)),
        _ => vec![slot],
    };
    for member in alarmed {
        let member = state.agents.ensure_state(member);
        member.is_fleeing |= flees;
        member.is_attacking |= attacks;
        member.blackboard.follows_player |= attacks;
        if flees || attacks {
            member.instigator = Some(instigator);
        }
    }

    let wounded = state.agents.ensure_state(slot);
    wounded.damage += damage;
    wounded.cues.hurt = state.environment.timestamp();
    if wounded.damage >= victim.settings.health.get() {
        remove(state, &[slot])?;
    }
    Ok(())
}

/// A hit comes from the player, or else from where the player last was, or else from just behind.
fn instigator_of_hit(state: &State, slot: usize) -> Instigator {
    let player = state.environment.player;
    if player.position().is_some() {
        return Instigator::Player;
    }
    let columns = &state.agents.columns;
    let diameter = 2.0 * state.archetype_of(slot).settings.body.radius().get();
    let behind = columns.position(slot) - columns.direction(slot) * diameter;
    Instigator::Point(player.last_position.unwrap_or(behind))
}
