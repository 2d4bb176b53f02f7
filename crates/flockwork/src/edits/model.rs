//! Keeps a state's model, and the values of its vars, in step with its scene and its prefabs.

use crate::base::error::{Error, Result, Within};
use crate::json::formula::Formula;
use crate::json::table::Table;
use crate::minds::model::declarations::{Holder, index_in};
use crate::minds::model::evaluator::Evaluator;
use crate::minds::model::formulas::Usage;
use crate::minds::model::starting_values::{self, StartingValue};
use crate::scene::format::Scene;
use crate::state::State;
use crate::state::archetype::Archetype;
use crate::state::archetype_formulas::context_of;
use crate::state::model::{Model, ModelSources};
use crate::step::update::Stores;
use flockwork_reader::Value;
use std::rc::Rc;

/// Compiles the model anew, and gives every var that is new its starting value. A var of the world or
/// of the patches also starts again if that value has been changed. It may fail half done.
pub fn refresh(state: &mut State) -> Result<()> {
    let old = state.model.clone();
    compile(state, &[])?;
    let model = state.model.clone();
    if old.scene.is_none() && model.scene.is_none() {
        return Ok(());
    }
    let keeps = |holder: Holder, name: &str| {
        let start_in =
            |model: &Model| starting_formulas(model.scene.as_ref()?, holder)?.get(name).cloned();
        start_in(&old) == start_in(&model)
            && (holder == Holder::World || old.patch_grid == model.patch_grid)
    };
    let names = |holder| model.declarations.vars_of(holder);
    let environment = &mut state.environment;
    let cell_count = model.patch_grid.map_or(0, |grid| grid.cell_count());
    environment.world_vars.arrange(names(Holder::World), 1, &|name| keeps(Holder::World, name));
    environment
        .patch_vars
        .arrange(names(Holder::Patches), cell_count, &|name| keeps(Holder::Patches, name));
    if !state.agents.columns.vars.has_names(names(Holder::Agents)) {
        let columns = &mut state.agents.columns;
        columns.vars.arrange(names(Holder::Agents), columns.id.len(), &|_| true);
    }

    fill_absent(state, Holder::World, &[0], &model.world.starting_values);
    let patch_vars = &state.environment.patch_vars;
    if patch_vars.iter().any(|variable| variable.values[0].is_nan()) {
        fill_absent_from(
            state,
            Holder::Patches,
            &mut (0..cell_count),
            &model.patches.starting_values,
        );
    }
    fill_absent_agent_vars(state)
}

/// Compiles the model, and sets what follows from the scene alone. It leaves the vars as they are.
pub fn compile(state: &mut State, kept_vars: &[String]) -> Result<()> {
    let State { scene, library, archetypes, .. } = state;
    let model = Model::new(ModelSources { scene, library, archetypes, kept_vars })?;
    let has_new_dimensions = model.declarations.has_z != state.model.declarations.has_z;
    if model.scene.is_some() || state.model.scene.is_some() || has_new_dimensions {
        state.environment.patch_grid = model.patch_grid;
        state.model = Rc::new(model);
        state.archetypes.forget_formulas();
        read_params(state);
    }
    Ok(())
}

/// Gives living agents any vars of their prefabs that they lack.
pub fn fill_absent_agent_vars(state: &mut State) -> Result<()> {
    for index in 0..state.archetypes.len() {
        let Archetype { prefab, settings, .. } = &state.archetypes[index];
        if settings.vars.is_empty() {
            continue;
        }
        let starting_values =
            state.model.starting_values_of(prefab, settings, &mut Usage::default())?;
        let columns = &state.agents.columns;
        let lacks_any = |slot: usize| {
            starting_values.iter().any(|start| columns.vars[start.var].values[slot].is_nan())
        };
        let mut ranges = Vec::new();
        state.agents.collect_slots(&[index as u32], &mut ranges);
        let slots: Vec<usize> =
            ranges.into_iter().flatten().filter(|&slot| lacks_any(slot)).collect();
        fill_absent(state, Holder::Agents, &slots, &starting_values);
    }
    Ok(())
}

fn starting_formulas(scene: &Scene, holder: Holder) -> Option<&Table<Formula>> {
    if holder == Holder::World { Some(&scene.vars) } else { Some(&scene.patches.as_ref()?.vars) }
}

fn fill_absent(
    state: &mut State,
    holder: Holder,
    indexes: &[usize],
    starting_values: &[StartingValue],
) {
    if !indexes.is_empty() {
        fill_absent_from(state, holder, &mut indexes.iter().copied(), starting_values);
    }
}

/// Gives some holders the starting value of each var that they lack.
pub fn fill_absent_from(
    state: &mut State,
    holder: Holder,
    indexes: &mut dyn Iterator<Item = usize>,
    starting_values: &[StartingValue],
) {
    if starting_values.is_empty() {
        return;
    }
    let State { environment, agents, archetypes, faults, .. } = state;
    let mut evaluator = Evaluator::default();
    Stores { environment, agents, archetypes, index: None }.fill_absent(
        holder,
        indexes,
        starting_values,
        &mut evaluator,
    );
    faults.append(&mut evaluator.faults);
}

/// The values that a spawn's agents start with: those of their prefab, and `given` in place of some.
pub fn starting_values_of_spawn(
    model: &Model,
    archetype: &Archetype,
    given: &Table<Formula>,
) -> Result<Vec<StartingValue>> {
    let prefab = &archetype.settings;
    if given.is_empty() {
        return model.starting_values_of(&archetype.prefab, prefab, &mut Usage::default());
    }
    let mut vars = prefab.vars.clone();
    for (name, formula) in given.iter() {
        if vars.get(name).is_none() {
            return Err(Error::unknown("var", name, &mut vars.names())).within(name).within("vars");
        }
        vars.put(name, formula.clone());
    }
    starting_values::compile(
        &vars,
        "/vars",
        context_of(prefab, &model.declarations, "a spawn's "),
        &mut Usage::default(),
    )
}

fn read_params(state: &mut State) {
    let value_of = |name: &String| {
        state.scene.params.get(name).and_then(Formula::number).unwrap_or(0.0) as f32
    };
    state.environment.params = state.model.declarations.params.iter().map(value_of).collect();
}

/// Makes a `set` that only gives new numbers to params, as a slider does, without compiling anything.
/// It returns false, and changes nothing, for any other.
pub fn set_params(state: &mut State, values: &Value) -> bool {
    let params = &state.model.declarations.params;
    let as_param = |(pointer, value): &(String, Value)| {
        let index = index_in(params, pointer.strip_prefix("/params/")?)?;
        let number =
            Formula::from_value(value).ok().filter(|formula| formula.number().is_some())?;
        Some((params[index].clone(), number))
    };
    let Some(numbers) = values
        .members()
        .iter()
        .map(as_param)
        .collect::<Option<Vec<_>>>()
        .filter(|numbers| !numbers.is_empty())
    else {
        return false;
    };
    for (name, number) in numbers {
        Rc::make_mut(&mut state.scene).params.put(&name, number);
    }
    read_params(state);
    // The table has the radii of senses, which its grids are tuned for.
    if state.model.usage.has_radius_formulas {
        state.archetypes.invalidate();
    }
    true
}
