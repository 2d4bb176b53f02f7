//! Adds agents to a world. What they are is checked here, and the caller says where each starts.

use super::{membership, model, spawn_traits};
use crate::agents::columns::Row;
use crate::agents::facing::Facing;
use crate::agents::storage::Agents;
use crate::base::error::{Result, Within};
use crate::base::limits;
use crate::base::random::{HEADING_STREAM, Purpose, RandomStream};
use crate::json::quantity::{Amount, InSpace, Number};
use crate::minds::model::declarations::Holder;
use crate::minds::model::starting_values::StartingValue;
use crate::scene::agent_rows::{Field, NumberColumn};
use crate::scene::format::Spawn;
use crate::scene::library::ResolvedPrefab;
use crate::scene::prefab::Prefab;
use crate::space::bounds::Bounds;
use crate::space::variables::ABSENT;
use crate::state::State;
use crate::state::archetype::Archetype;
use crate::state::compiled_tree::{CompiledTree, compile_own_tree};
use glam::Vec3;
use std::ops::Range;

/// How one agent starts.
#[derive(Clone, Copy)]
pub struct Start {
    pub position: Vec3,
    pub facing: Facing,
    pub speed: f32,
}

/// All that the agents of one spawn share.
pub struct Newcomers {
    archetype: Archetype,
    /// Their prefab's tree, and the one that the spawn assigns.
    trees: [Option<CompiledTree>; 2],
    starting_values: Vec<StartingValue>,
}

impl Newcomers {
    /// Refuses more agents than the world may gain.
    pub fn check_count(state: &State, count: usize) -> Result<()> {
        limits::AGENTS.check(state.agents.columns.len() as u64 + count as u64)?;
        limits::IDS.check(u64::from(state.last_id) + count as u64)
    }

    pub fn of(state: &State, spawn: &Spawn) -> Result<Self> {
        // An unknown name is the call's fault. What is wrong inside a prefab is placed in the prefab.
        state.library.prefab_entry(&spawn.prefab).within("prefab")?;
        let ResolvedPrefab { name, settings: prefab } = state.library.prefab(&spawn.prefab)?;
        let own_tree = compile_own_tree(&prefab, &state.library).within(&name).within("prefabs")?;
        let mut archetype = Archetype::new(name, prefab);
        let assigned_tree = spawn_traits::apply(state, spawn, &mut archetype)?;
        let starting_values =
            model::starting_values_of_spawn(&state.model, &archetype, &spawn.vars)?;
        Ok(Self { archetype, trees: [own_tree, assigned_tree], starting_values })
    }

    pub fn prefab(&self) -> &Prefab {
        &self.archetype.settings
    }

    /// The facing and the speed that a spawn gives to all, at the origin.
    pub fn start_of(&self, spawn: &Spawn, bounds: &Bounds) -> Start {
        let facing = Facing {
            heading: spawn.heading.map(Number::get),
            pitch: spawn.pitch.map(|InSpace(pitch)| pitch.get()),
            can_climb: bounds.has_z && self.prefab().solid_radius().is_none(),
        };
        Start { position: Vec3::ZERO, facing, speed: spawn.speed.map_or(0.0, Amount::get) }
    }

    /// Makes `count` agents, and returns their ids. `start_at` is given the index of each.
    /// Any vars among `columns` take the place of the starting values.
    pub fn admit(
        self,
        state: &mut State,
        count: usize,
        start_at: &dyn Fn(usize) -> Start,
        columns: &[NumberColumn],
    ) -> Result<Range<u32>> {
        let Self { archetype, trees, starting_values } = self;
        let ids = state.last_id + 1..state.last_id + 1 + count as u32;
        if ids.is_empty() {
            return Ok(ids);
        }
        let leader = member_to_follow(state, &archetype);
        let known_index = state.archetypes.index_of(&archetype);
        limits::ARCHETYPES
            .check_len(state.archetypes.len() + usize::from(known_index.is_none()))?;
        let needs_state = archetype.needs_state();
        let agents: &mut Agents = &mut state.agents;
        agents.reserve(count, needs_state).within("count")?;

        // All checks have passed, and the state changes from here on.
        let archetype = known_index.unwrap_or_else(|| state.archetypes.push(archetype));
        state.archetypes.count_in(archetype, count);
        let archetype = archetype as u32;
        let slots = agents.columns.len()..agents.columns.len() + count;
        for (index, id) in ids.clone().enumerate() {
            let Start { position, facing, speed } = start_at(index);
            let stream =
                RandomStream::new(state.environment.seed, id, Purpose::Spawn, HEADING_STREAM);
            let direction = facing.direction(stream);
            let slot = agents.push(Row { id, archetype, position, direction, speed });
            if needs_state {
                agents.ensure_state(slot);
            }
        }
        write_vars(agents, slots.start, columns);
        state.last_id = ids.end - 1;
        if known_index.is_none() {
            for tree in trees.into_iter().flatten() {
                state.archetypes.put_tree(tree);
            }
        }
        model::fill_absent_from(state, Holder::Agents, &mut slots.clone(), &starting_values);
        if let Some(leader) = leader {
            for newcomer in slots {
                membership::catch_up(state, newcomer, leader);
            }
        }
        Ok(ids)
    }
}

/// Copies the columns of vars to the slots from `first_slot` on. An empty cell leaves its var absent.
fn write_vars(agents: &mut Agents, first_slot: usize, columns: &[NumberColumn]) {
    for column in columns {
        let Field::Var(name) = &column.field else { continue };
        for variable in agents.columns.vars.as_mut().iter_mut().filter(|var| var.name == *name) {
            for (value, &given) in variable.values[first_slot..].iter_mut().zip(&column.values) {
                *value = if given.is_nan() { ABSENT } else { given };
            }
        }
    }
}

/// If new agents join a hive that is in the middle of its tree, the slot of one to fall in with.
fn member_to_follow(state: &State, archetype: &Archetype) -> Option<usize> {
    let label = archetype.hive.as_ref().filter(|_| archetype.is_in_unison())?;
    let has_begun = !state.groups.hive(label)?.cursor.active_nodes().is_empty();
    if has_begun { membership::oldest_member(state, label) } else { None }
}
