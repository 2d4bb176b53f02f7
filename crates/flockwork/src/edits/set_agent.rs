//! Changes one agent in place.

use super::assignment::check_speed_factor;
use super::driving::forget_way;
use super::membership::{ArchetypeChanges, AssignedProgress};
use super::placement::touching_distance;
use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::base::math::{direction, direction_xyz, heading, pitch};
use crate::bodies::settings::BodySettings;
use crate::json::formula::Formula;
use crate::json::quantity::{Amount, InSpace, Number, Pitch, Point};
use crate::json::skin::Skin;
use crate::json::table::Table;
use crate::minds::model::declarations::{Holder, index_in};
use crate::space::bounds::Edge;
use crate::state::State;
use crate::state::archetype::Archetype;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

const SOLIDS_STAND: &str = "Walkers and bugs stand";

/// The arguments of the edit. What is not given stays as it is.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SetAgent {
    id: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<Point>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heading: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pitch: Option<InSpace<Pitch>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    speed_factor: Option<Amount>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skin: Option<Skin>,
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    vars: Table<Formula>,
}

pub fn set_agent(state: &mut State, change: &SetAgent) -> Result<()> {
    let slot = state.agents.columns.slot_of(change.id).within("id")?;
    let position =
        change.at.map(|at| checked_position(state, slot, at)).transpose().within("at")?;
    let direction = checked_direction(state, slot, change)?;
    check_speed(state, slot, change.speed).within("speed")?;
    let vars = checked_vars(state, slot, &change.vars).within("vars")?;
    let new_archetype = plan_archetype(state, slot, change)?;

    // All checks have passed, and the state changes from here on.
    if let Some(position) = position {
        put_at(state, slot, position);
    }
    let agents = &mut *state.agents;
    if let Some(direction) = direction {
        agents.columns.set_direction_xyz(slot, direction);
    }
    if let Some(speed) = change.speed {
        agents.columns.speed[slot] = speed.get();
    }
    if (direction.is_some() || change.speed.is_some())
        && let Some(agent) = agents.states.get_mut(slot)
    {
        // A walker goes by a velocity of its own.
        agent.velocity = agents.columns.velocity(slot);
    }
    for (var, value) in vars {
        agents.columns.vars.as_mut()[var].values[slot] = value;
    }
    if let Some(factor) = change.speed_factor.filter(|factor| factor.get() != 1.0) {
        agents.override_mut(slot).speed_factor = factor.get();
    }
    if let Some(changes) = new_archetype {
        changes.apply(state, &[slot], AssignedProgress::Keep);
    }
    Ok(())
}

/// The place within the bounds that a point stands for, if the agent in a slot may be there. A
/// point with no z keeps its height.
fn checked_position(state: &State, slot: usize, at: Point) -> Result<Vec3> {
    let bounds = &state.environment.bounds;
    let present_z = state.agents.columns.position_xyz(slot).z;
    let z = at.z().map_or(present_z, |z| z as f32);
    let position = bounds.confine_if_wrapped_xyz(at.get().extend(z));
    if bounds.edge == Edge::Walls && !bounds.contains_xyz(position) {
        return Err(Error::invalid("That is outside the walls."));
    }
    let Some(radius) = state.archetype_of(slot).settings.solid_radius() else {
        return Ok(position);
    };
    at.check_on_ground(SOLIDS_STAND)?;
    let place = position.truncate();
    // It may stay where it is, however tight that is.
    if place != state.agents.columns.position(slot) {
        check_room(state, slot, place, radius)?;
    }
    Ok(place.extend(0.0))
}

/// Refuses a place at which the solid agent in a slot would overlap something. It may touch others.
fn check_room(state: &State, slot: usize, place: Vec2, radius: f32) -> Result<()> {
    let no_room = |what: &str| {
        Err(Error::new(ErrorCode::NoRoom, format!("There is no room there: {what} is in the way.")))
    };
    let bounds = &state.environment.bounds;
    if !state.environment.terrain(radius).is_free(place) {
        return no_room(if bounds.contains(place, radius) { "an obstacle" } else { "a wall" });
    }

    let columns = &state.agents.columns;
    let needed = |other_radius: f32| touching_distance(radius, other_radius, place, bounds);
    let solid_radii = state.archetypes.iter().filter_map(|other| other.settings.solid_radius());
    let reach = needed(solid_radii.fold(radius, f32::max));
    let is_in_the_way = |&other: &usize| {
        let distance = bounds.offset(place, columns.position(other)).length();
        let other_radius = state.archetype_of(other).settings.solid_radius();
        other != slot && other_radius.is_some_and(|other_radius| distance < needed(other_radius))
    };
    let nearby = state.agents_within(place.extend(0.0), reach.into());
    let in_the_way = nearby.iter().map(|found| found.slot).filter(is_in_the_way);
    match in_the_way.map(|other| columns.id[other]).min() {
        Some(id) => no_room(&format!("agent {id}")),
        None => Ok(()),
    }
}

fn put_at(state: &mut State, slot: usize, position: Vec3) {
    let State { agents, locator, environment, .. } = state;
    if position == agents.columns.position_xyz(slot) {
        return;
    }
    locator.note_move(slot, position, &agents.columns, environment.tick);
    agents.columns.set_position_xyz(slot, position);
    forget_way(agents, slot);
    state.occupancy = None;
}

/// The agent's new direction, if a heading or a pitch is given. It keeps the other of the two.
fn checked_direction(state: &State, slot: usize, change: &SetAgent) -> Result<Option<Vec3>> {
    let new_pitch = change.pitch.map(|InSpace(pitch)| pitch.get());
    let is_solid = state.archetype_of(slot).settings.solid_radius().is_some();
    if is_solid && new_pitch.is_some_and(|pitch| pitch != 0.0) {
        let cause = format!("{SOLIDS_STAND} level, so their pitch is 0.");
        return Err(Error::invalid(cause).within("pitch"));
    }
    if change.heading.is_none() && new_pitch.is_none() {
        return Ok(None);
    }
    let old = state.agents.columns.direction_xyz(slot);
    let new_heading = change.heading.map_or_else(|| heading(old.truncate()), Number::get);
    let new_pitch = new_pitch.unwrap_or_else(|| pitch(old));
    if new_pitch == 0.0 {
        return Ok(Some(direction(new_heading).extend(0.0)));
    }
    Ok(Some(direction_xyz(new_heading, new_pitch)))
}

fn check_speed(state: &State, slot: usize, speed: Option<Number>) -> Result<()> {
    let can_reverse = matches!(state.archetype_of(slot).settings.body, BodySettings::Bug(_));
    if !can_reverse && speed.is_some_and(|speed| speed.precise() < 0.0) {
        return Err(Error::invalid(
            "Expected at least 0. Only a bug can be given a negative speed.",
        ));
    }
    Ok(())
}

/// The index of each var that is given, with its new value.
fn checked_vars(state: &State, slot: usize, given: &Table<Formula>) -> Result<Vec<(usize, f32)>> {
    let vars = &state.agents.columns.vars;
    let mut checked = Vec::new();
    for (name, value) in given.iter() {
        let index = index_in(state.model.declarations.vars_of(Holder::Agents), name);
        let Some(index) = index.filter(|&index| !vars[index].values[slot].is_nan()) else {
            let mut own_names = vars.of(slot).map(|(name, _)| name);
            return Err(Error::unknown("var", name, &mut own_names).within(name));
        };
        let Some(number) = value.number() else {
            return Err(Error::invalid("Expected a number, or true or false.").within(name));
        };
        checked.push((index, number as f32));
    }
    Ok(checked)
}

/// The change of archetype that a new skin or speed factor takes, if it takes one. All agents with a
/// factor of their own share one, whatever the factors are.
fn plan_archetype(
    state: &State,
    slot: usize,
    change: &SetAgent,
) -> Result<Option<ArchetypeChanges>> {
    if let Some(factor) = change.speed_factor {
        check_speed_factor(factor).within("speedFactor")?;
    }
    let old = state.archetype_of(slot);
    let new_skin = change.skin.as_ref().filter(|&skin| **skin != *old.skin());
    let has_own_speed = change.speed_factor.map(|factor| factor.get() != 1.0);
    let has_own_speed =
        has_own_speed.filter(|&has_own| has_own != old.has_own_speed || old.speed_factor != 1.0);
    if new_skin.is_none() && has_own_speed.is_none() {
        return Ok(None);
    }
    let apply = |archetype: &mut Archetype| {
        if let Some(skin) = new_skin {
            archetype.skin = (*skin != archetype.settings.skin).then(|| skin.clone());
        }
        if let Some(has_own_speed) = has_own_speed {
            archetype.speed_factor = 1.0;
            archetype.has_own_speed = has_own_speed;
        }
    };
    ArchetypeChanges::plan(state, &[slot], &apply).map(Some)
}
