//! Writes and restores the vars that version 3 adds to a snapshot.

use super::restore_parts::ensure;
use super::v3;
use crate::base::error::Result;
use crate::base::limits;
use crate::edits::model;
use crate::minds::model::declarations::Holder;
use crate::space::variables::{ABSENT, Variable, Variables};
use crate::state::State;

/// It is `None` for a world that has no vars.
pub fn write(state: &State) -> Option<v3::Vars> {
    let columns = &state.agents.columns;
    let in_id_order = |Variable { name, values }: &Variable| v3::Var {
        name: name.clone(),
        values: columns.in_id_order().map(|slot| values[slot]).collect(),
    };
    let as_it_is = |Variable { name, values }: &Variable| v3::Var {
        name: name.clone(),
        values: values.clone(),
    };
    let vars = v3::Vars {
        of_agents: columns.vars.iter().map(in_id_order).collect(),
        of_patches: state.environment.patch_vars.iter().map(as_it_is).collect(),
        of_world: state.environment.world_vars.iter().map(as_it_is).collect(),
    };
    let has_any =
        [&vars.of_agents, &vars.of_patches, &vars.of_world].iter().any(|list| !list.is_empty());
    has_any.then_some(vars)
}

/// Compiles the model of a state whose agents have just been restored, and gives it its vars.
pub fn restore(state: &mut State, saved: Option<v3::Vars>) -> Result<()> {
    let saved = saved.unwrap_or_default();
    limits::VARS.check_len(saved.of_agents.len())?;
    let agent_names: Vec<String> = saved.of_agents.iter().map(|var| var.name.clone()).collect();
    ensure(agent_names.is_sorted_by(|a, b| a < b), "its vars are out of order")?;
    model::compile(state, &agent_names)?;

    let restore = |saved: Vec<v3::Var>, holder: Holder, length: usize| -> Result<Variables> {
        let mut list = Vec::new();
        for v3::Var { name, values } in saved {
            let is_valid = |value: &f32| {
                value.is_finite()
                    || (holder == Holder::Agents && value.to_bits() == ABSENT.to_bits())
            };
            ensure(values.len() == length && values.iter().all(is_valid), "a var is out of range")?;
            list.push(Variable { name, values });
        }
        let variables = Variables::from(list);
        ensure(
            variables.has_names(state.model.declarations.vars_of(holder)),
            "its vars are not its scene's",
        )?;
        Ok(variables)
    };
    let cell_count = state.environment.patch_grid.map_or(0, |grid| grid.cell_count());
    let of_agents = restore(saved.of_agents, Holder::Agents, state.agents.columns.len())?;
    let of_patches = restore(saved.of_patches, Holder::Patches, cell_count)?;
    state.environment.world_vars = restore(saved.of_world, Holder::World, 1)?;
    state.environment.patch_vars = of_patches;
    state.agents.columns.vars = of_agents;
    model::fill_absent_agent_vars(state)
}
