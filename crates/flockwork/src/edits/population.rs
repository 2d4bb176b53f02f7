//! Edits that make, wound and remove agents.

use super::airborne::AirRegion;
use super::newcomers::{Newcomers, Start};
use super::placement::{SpacedSpawn, place_birds, place_solids};
use super::region::Region;
use super::{scene_groups, spawn_table};
use crate::agents::agent_state::Instigator;
use crate::base::error::{Error, Result, Within};
use crate::base::random::{PLACE_STREAM, Purpose, RandomStream};
use crate::bodies::settings::BodySettings;
use crate::json::quantity::{Amount, InSpace, Point};
use crate::scene::format::Spawn;
use crate::space::bounds::{Bounds, Edge};
use crate::state::State;
use std::ops::Range;

/// Makes agents, and returns their ids.
pub fn spawn(state: &mut State, spawn: &Spawn) -> Result<Range<u32>> {
    if let Some(file_name) = &spawn.table {
        return spawn_table::spawn_file(state, spawn, file_name);
    }
    let count = spawn.count as usize;
    Newcomers::check_count(state, count).within("count")?;
    let newcomers = Newcomers::of(state, spawn)?;
    let prefab = newcomers.prefab();
    let bounds = state.environment.bounds;
    let radius = prefab.body.radius().get();
    let region = Region::of(spawn, &bounds, radius)?;
    let is_solid = prefab.solid_radius().is_some();
    if is_solid && count > 0 {
        check_grounded(spawn, &bounds)?;
    }
    let air =
        (bounds.has_z && !is_solid).then(|| AirRegion::of(spawn, &bounds, radius)).transpose()?;
    let first_id = state.last_id + 1;
    if count == 0 {
        return Ok(first_id..first_id);
    }

    let seed = state.environment.seed;
    // Birds that keep no distance go anywhere, so their places need not be found, or kept, beforehand.
    let mut found_places = None;
    let mut occupancy = None;
    let streams = |index: usize| {
        RandomStream::new(seed, first_id + index as u32, Purpose::Spawn, PLACE_STREAM)
    };
    // In open bounds, a spawn that gives no place may have any.
    let has_place = spawn.at.is_some() || spawn.radius.is_some() || spawn.min.is_some();
    let request = SpacedSpawn {
        radius,
        spacing: spawn.spacing.map_or(0.0, Amount::get),
        gathers: !matches!(prefab.body, BodySettings::Bug(_)),
        may_overflow: bounds.edge == Edge::Open && !has_place,
        squeezes: spawn.squeeze,
        count,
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

    let usual = newcomers.start_of(spawn, &bounds);
    let start_at = |index: usize| {
        let position = match (&found_places, &found_in_air, air) {
            (Some(places), ..) => places[index].extend(0.0),
            (_, Some(places), _) => places[index],
            (.., Some(air)) => air.sample(&bounds, &mut streams(index)),
            _ => region.sample(&bounds, &mut streams(index)).extend(0.0),
        };
        Start { position, ..usual }
    };
    let ids = newcomers.admit(state, count, &start_at, &[])?;
    if occupancy.is_some() {
        state.occupancy = occupancy;
        state.disturbances.is_due |= spawn.squeeze;
        state.disturbances.is_anywhere |= spawn.squeeze;
    }
    Ok(ids)
}

/// Refuses a spawn of walkers or bugs that does not let them stand on the ground.
pub fn check_grounded(spawn: &Spawn, bounds: &Bounds) -> Result<()> {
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
