//! Writes the living agents as a scene's spawn entries.

use super::census::entry_for;
use crate::base::limits::{self, LARGEST_NUMBER};
use crate::base::math::{clamp, heading, pitch};
use crate::bodies::settings::BodySettings;
use crate::json::decode::shortest_decimal;
use crate::json::quantity::{InSpace, Point};
use crate::json::table::Table;
use crate::scene::format::Spawn;
use crate::space::bounds::{Aabb3, Edge};
use crate::state::State;
use flockwork_reader::names::same;
use glam::Vec3;

/// A place or a speed is rounded to the largest power of ten that is at most this share of the
/// body's radius, which no eye can see.
const ROUNDING_IN_RADII: f64 = 0.01;
/// A heading is rounded to thousandths of a radian.
const HEADING_STEPS: f64 = 1000.0;

/// What becomes of the scene's own entries.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnEntries {
    /// They go on placing those of their agents that still live.
    Kept,
    /// They stay with a count of 0, for the pointers that lead to them.
    Emptied,
    Dropped,
}

pub struct SpawnEntries {
    pub list: Vec<Spawn>,
    /// The entries before this index have the scene's own placements. The rest are of present places.
    pub own_count: usize,
}

/// Entries for all the living. Those that no own entry places get one each, if there is room in the
/// list for so many, and otherwise one for each archetype.
pub fn spawn_entries(state: &State, own: OwnEntries, has_speeds: bool) -> SpawnEntries {
    let columns = &state.agents.columns;
    let kinds: Vec<Spawn> = state.archetypes.iter().map(entry_for).collect();

    // For each own entry, these are the slots of its agents.
    let mut survivors = vec![Vec::new(); state.scene.spawn.len()];
    let mut others = Vec::new();
    for slot in columns.in_id_order() {
        // One with a speed factor of its own needs an entry of its own.
        let may_share = own == OwnEntries::Kept && !state.archetype_of(slot).has_own_speed;
        match own_entry_of(state, slot).filter(|_| may_share) {
            Some(index) => survivors[index].push(slot),
            None => others.push(slot),
        }
    }
    release_broken_tables(state, &mut survivors, &mut others);
    let mut list = Vec::new();
    if own != OwnEntries::Dropped {
        list = own_entries(state, &kinds, &survivors);
    }

    let own_count = list.len();
    if limits::LIST_ENTRIES.allows(own_count + others.len()) {
        for slot in others {
            list.push(single(state, &kinds, slot, has_speeds));
        }
    } else {
        list.extend(in_boxes(state, kinds, &others));
    }
    // There are never more archetypes than a list may have entries.
    if !limits::LIST_ENTRIES.allows(list.len()) && own != OwnEntries::Dropped {
        return spawn_entries(state, OwnEntries::Dropped, has_speeds);
    }
    SpawnEntries { list, own_count }
}

/// A table spawns all of its rows, and all alike. So if some of its agents have gone or have come to
/// differ, the rest are moved to `others`.
fn release_broken_tables(state: &State, survivors: &mut [Vec<usize>], others: &mut Vec<usize>) {
    for (index, slots) in survivors.iter_mut().enumerate() {
        if state.scene.spawn[index].table.is_some() && !slots.is_empty() {
            let is_whole = slots.len() == state.spawned_ids.count_of(index);
            if !is_whole || state.count_by_archetype(slots).len() > 1 {
                others.append(slots);
            }
        }
    }
    state.agents.columns.sort_by_id(others);
}

/// The index of the scene's entry that made an agent.
fn own_entry_of(state: &State, slot: usize) -> Option<usize> {
    let index = state.spawned_ids.entry_of(state.agents.columns.id[slot])?;
    // For a snapshot of version 1, the ranges of ids are only a guess.
    same(&state.scene.spawn[index].prefab, &state.archetype_of(slot).prefab).then_some(index)
}

/// The scene's entries at their indexes, each for its survivors. Where those have come to differ, the
/// most numerous keep the entry, and the rest get copies of it after all the scene's own.
fn own_entries(state: &State, kinds: &[Spawn], survivors: &[Vec<usize>]) -> Vec<Spawn> {
    let originals = &state.scene.spawn;
    // One with no survivors drops its mind and its hive, which may be gone.
    let emptied =
        |original: &Spawn| placed_as(original, &Spawn::new(original.prefab.clone(), 0), 0);
    let mut list: Vec<Spawn> = originals.iter().map(emptied).collect();
    for (index, slots) in survivors.iter().enumerate() {
        for (archetype, count) in state.count_by_archetype(slots) {
            let mut part = placed_as(&originals[index], &kinds[archetype], count as u32);
            if state.archetypes[archetype].settings.solid_radius().is_some() {
                bring_to_ground(&mut part);
            }
            if part.count > list[index].count {
                std::mem::swap(&mut part, &mut list[index]);
            }
            if part.count > 0 {
                list.push(part);
            }
        }
    }
    list
}

/// An entry for `count` agents of a kind, with the placement of `original`.
fn placed_as(original: &Spawn, kind: &Spawn, count: u32) -> Spawn {
    let Spawn { at, radius, min, max, heading, pitch, speed, spacing, squeeze, .. } = *original;
    let prefab = original.prefab.clone();
    let vars = original.vars.clone();
    let table = original.table.clone().filter(|_| count > 0);
    Spawn {
        prefab,
        count: if table.is_some() { original.count } else { count },
        table,
        at,
        radius,
        min,
        max,
        heading,
        pitch,
        speed,
        spacing,
        vars,
        squeeze,
        ..kind.clone()
    }
}

/// Takes the heights out of an entry, which may have been written while its agents were birds.
fn bring_to_ground(entry: &mut Spawn) {
    entry.pitch = None;
    for point in [&mut entry.at, &mut entry.min, &mut entry.max].into_iter().flatten() {
        *point = point.with_z(None);
    }
}

/// An entry for one agent, where it now is.
fn single(state: &State, kinds: &[Spawn], slot: usize, has_speed: bool) -> Spawn {
    let columns = &state.agents.columns;
    let archetype = columns.archetype_of(slot);
    let rounding = Rounding::of(state, archetype);
    // A spawn cannot start an agent backwards.
    let speed = rounding.number(columns.speed[slot].max(0.0));
    // With another seed, the scene's own entries may take its place, and a bug cannot step aside.
    let is_bug = matches!(state.archetypes[archetype].settings.body, BodySettings::Bug(_));
    let pitch = round(pitch(columns.direction_xyz(slot)), HEADING_STEPS);
    let declared = &state.archetypes[archetype].settings.vars;
    let mut vars = Table::default();
    for (name, value) in columns.vars.of(slot).filter(|(name, _)| declared.get(name).is_some()) {
        vars.put(name, shortest_decimal(value).into());
    }
    let speed_factor = state.speed_factor_of(slot);
    Spawn {
        speed_factor: (speed_factor != 1.0).then(|| shortest_decimal(speed_factor).into()),
        count: 1,
        vars,
        squeeze: is_bug,
        at: Some(rounding.point(columns.position_xyz(slot))),
        heading: Some(round(heading(columns.direction(slot)), HEADING_STEPS).into()),
        pitch: (pitch != 0.0).then_some(InSpace(pitch.into())),
        speed: has_speed.then_some(speed.into()),
        ..kinds[archetype].clone()
    }
}

/// For each archetype, an entry for its agents among `slots`, in the box that holds them.
fn in_boxes(state: &State, mut kinds: Vec<Spawn>, slots: &[usize]) -> Vec<Spawn> {
    let columns = &state.agents.columns;
    let mut boxes = vec![Aabb3 { min: Vec3::MAX, max: Vec3::MIN }; kinds.len()];
    for &slot in slots {
        let archetype = columns.archetype_of(slot);
        let position = columns.position_xyz(slot);
        let Aabb3 { min, max } = boxes[archetype];
        boxes[archetype] = Aabb3 { min: min.min(position), max: max.max(position) };
        kinds[archetype].count += 1;
    }
    for (archetype, entry) in kinds.iter_mut().enumerate() {
        let rounding = Rounding::of(state, archetype);
        entry.min = Some(rounding.point(boxes[archetype].min));
        entry.max = Some(rounding.point(boxes[archetype].max));
    }
    kinds.retain(|entry| entry.count > 0);
    kinds
}

/// Rounds the places and speeds of one archetype to the digits that matter at its size.
struct Rounding<'a> {
    state: &'a State,
    /// A power of ten.
    steps_per_unit: f64,
}

impl<'a> Rounding<'a> {
    fn of(state: &'a State, archetype: usize) -> Self {
        let radius = state.archetypes[archetype].settings.body.radius().precise();
        let mut steps_per_unit = 1.0;
        while steps_per_unit * radius * ROUNDING_IN_RADII < 1.0 {
            steps_per_unit *= 10.0;
        }
        Self { state, steps_per_unit }
    }

    fn number(&self, number: f32) -> f64 {
        round(number, self.steps_per_unit)
    }

    /// The point stays within any walls, where a spawn must be.
    fn point(&self, position: Vec3) -> Point {
        let bounds = &self.state.scene.bounds;
        let mut point = Point::from([self.number(position.x), self.number(position.y)]).precise();
        let mut z = self.number(position.z);
        if bounds.edge == Edge::Walls {
            point = point.clamp(bounds.min.precise(), bounds.max.precise());
            z = z.min(bounds.top()).max(bounds.bottom());
        }
        Point::from(point.to_array()).with_z(self.state.has_z().then_some(z))
    }
}

/// Rounds to a whole number of steps, within the range that a scene allows.
fn round(number: f32, steps_per_unit: f64) -> f64 {
    let in_range = clamp(number, -LARGEST_NUMBER as f32, LARGEST_NUMBER as f32);
    // Adding zero turns a negative zero into a plain one.
    (f64::from(in_range) * steps_per_unit).round() / steps_per_unit + 0.0
}
