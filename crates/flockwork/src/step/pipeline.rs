//! One tick: index, think, update, move, collide, and then births and deaths.

use super::brains::{BrainContext, BrainSystem, StoppedBrain};
use super::collision::CollisionSystem;
use super::displacement::{DisplacementContext, displace};
use super::events::log::Events;
use super::events::{EventContext, EventSystem};
use super::intents::Intents;
use super::motion::{self, walkers::WalkerBatches};
use super::spatial_sort::SpatialSorter;
use super::steering::{SteeringInputs, SteeringOutputs, SteeringSystem};
use super::trees::flock_centers::update_flock_centers;
use super::trees::{HostedActions, TreeContext, TreeSystem};
use super::update::{Population, Stores, UpdateContext, UpdateSystem};
use crate::base::dimensions::{Plane, Space};
use crate::base::message_log::MessageLog;
use crate::json::name::{Name, add_name};
use crate::minds::brain::Controls;
use crate::minds::functions::Functions;
use crate::minds::model::evaluator::{Evaluator, ModelView};
use crate::minds::steering::composite::Surroundings;
use crate::neighbors::index::{NeighborContext, SpatialIndex};
use crate::space::disturbances::Disturbances;
use crate::state::State;
use crate::state::archetype_table::ArchetypeTable;
use crate::state::compiled_archetype::{CompiledArchetype, Mind};
use glam::Vec2;

/// The parts of a tick, in order.
#[derive(Clone, Copy)]
pub enum Phase {
    /// Storage is sorted, and the grids are built.
    Index,
    /// Minds read the world as the tick began, and write intents. Then a model takes its steps.
    Think,
    /// Bodies act on the intents.
    Move,
    /// Solid bodies are kept apart. Then agents are born, changed and removed, and any contacts
    /// are noted.
    Collide,
}

/// The systems, and the buffers that pass between them. It is all working memory: a new pipeline
/// would carry a run on with the same bits. It is kept so that a warm tick allocates nothing.
#[derive(Default)]
pub struct Pipeline {
    sorter: SpatialSorter,
    index: SpatialIndex,
    trees: TreeSystem,
    hosted_actions: HostedActions,
    brains: BrainSystem,
    steering: SteeringSystem<Plane>,
    /// It takes the place of `steering` in three dimensions, and is made on its first use.
    steering_in_space: Option<Box<SteeringSystem<Space>>>,
    update: UpdateSystem,
    evaluator: Evaluator,
    collision: CollisionSystem,
    intents: Intents,
    walkers: WalkerBatches,
    /// By slot: where a solid agent's body would take it. It ends with the last solid agent.
    goals: Vec<Vec2>,
    /// It is there while the world keeps events. No other system's result depends on it.
    events: Option<Box<EventSystem>>,
}

impl Pipeline {
    /// Runs one tick. `phase_ended` is told as each phase ends.
    pub fn tick(
        &mut self,
        state: &mut State,
        functions: &mut Functions,
        messages: &mut MessageLog,
        phase_ended: &mut dyn FnMut(Phase),
    ) {
        let archetypes = &*state.table().clone();
        let has_formulas = archetypes.has_formulas || state.model.scene.is_some();
        self.walkers.must_wait = false;
        if has_formulas {
            self.prepare_formulas(state, archetypes, messages);
        }
        self.prepare(state, archetypes);
        self.index.build(&state.agents, &archetypes.sets, &state.environment.bounds);
        phase_ended(Phase::Index);

        self.think(state, archetypes, functions, messages);
        if has_formulas {
            self.run_update(state, archetypes);
        }
        phase_ended(Phase::Think);

        let State { environment, agents, .. } = state;
        motion::move_all(
            agents,
            archetypes,
            environment,
            &self.intents,
            &self.walkers,
            &mut self.goals,
            self.events.as_ref().map(|events| &events.stops),
        );
        phase_ended(Phase::Move);

        self.collision.resolve(agents, archetypes, environment, &mut self.goals);
        if let Some(events) = &mut self.events {
            self.collision.note_stops(&agents.columns, archetypes, environment, &events.stops);
            events.measure_stops(event_context(state));
        }
        if has_formulas {
            self.end_update(state, messages);
        }
        state.environment.tick += 1;
        if let Some(events) = &mut self.events {
            events.note_contacts(event_context(state));
        }
        phase_ended(Phase::Collide);
    }

    #[inline(never)]
    fn prepare_formulas(
        &mut self,
        state: &State,
        archetypes: &ArchetypeTable,
        messages: &mut MessageLog,
    ) {
        self.evaluator.reserve(&state.model.usage);
        if !state.model.blueprints.is_empty() || archetypes.round_count > 0 {
            self.sorter.reserve(state.agents.columns.len());
        }
        self.walkers.must_wait = state.model.usage.reads_collided;
        for formulas in
            archetypes.compiled.iter().filter_map(|archetype| archetype.formulas.as_ref())
        {
            self.evaluator.reserve(&formulas.usage);
            self.walkers.must_wait |=
                formulas.usage.reads_collided || formulas.speed_factor.is_some();
            for warning in &formulas.warnings {
                messages.warn_once(warning);
            }
        }
    }

    #[inline(never)]
    fn run_update(&mut self, state: &mut State, table: &ArchetypeTable) {
        let State { environment, agents, archetypes, model, scene, .. } = state;
        let stores =
            Stores { environment, agents, archetypes, index: Some((&self.index, &table.sets)) };
        let context = &mut UpdateContext { stores, table, model, evaluator: &mut self.evaluator };
        self.update.take_steps(context, scene.max_agents());
        self.update.find_speed_factors(context, &mut self.intents.speed_factors);
    }

    #[inline(never)]
    fn end_update(&mut self, state: &mut State, messages: &mut MessageLog) {
        let State {
            environment,
            agents,
            archetypes,
            model,
            scene,
            groups,
            last_id,
            disturbances,
            ..
        } = state;
        self.update.apply(&mut Population {
            environment,
            agents,
            archetypes,
            groups,
            last_id,
            disturbances,
            collision: &self.collision,
            model,
            max_agents: scene.max_agents(),
            evaluator: &mut self.evaluator,
            messages,
            events: self.events.as_mut().map(|events| &mut events.log),
        });
        self.evaluator.faults.report(messages);
    }

    /// Starts or stops keeping events. Starting again changes nothing.
    pub fn keep_events(&mut self, keeps: bool, state: &State) {
        if keeps != self.events.is_some() {
            self.events = keeps.then(|| Box::new(EventSystem::new(event_context(state))));
        }
    }

    /// The events that have not been taken yet, if they are kept.
    pub fn event_log(&mut self) -> Option<&mut Events> {
        self.events.as_mut().map(|events| &mut events.log)
    }

    /// Takes the sandboxed brains that overran on the last tick.
    pub fn take_stopped_brains(&mut self) -> Vec<StoppedBrain> {
        std::mem::take(&mut self.brains.stopped)
    }

    /// Has a brain lose the coming tick.
    pub fn skip_brain(&mut self, name: &Name) {
        add_name(&mut self.brains.to_skip, name);
    }

    /// Catches up with the edits since the last tick, and sizes the buffers.
    fn prepare(&mut self, state: &mut State, archetypes: &ArchetypeTable) {
        state.occupancy = None;
        if state.disturbances.is_due {
            make_way(state, archetypes);
        }
        let is_table_new = !std::mem::replace(&mut state.archetypes.has_run, true);
        let State { environment, agents, flock_centers, .. } = state;
        // Whatever changes who is in a flock either leaves storage unsorted or makes a new table.
        if !agents.is_sorted() || is_table_new {
            self.sorter.sort_by_archetype(agents, archetypes);
            update_flock_centers(flock_centers, &agents.columns, archetypes, environment);
        }
        self.sorter.sort_spatially_if_due(agents, archetypes, &environment.bounds);

        let end_of_last = |test: fn(&CompiledArchetype) -> bool| {
            let last = archetypes.compiled.iter().rposition(test);
            last.map_or(0, |archetype| agents.slots_of(archetype).end)
        };
        let brains_end = end_of_last(|archetype| matches!(archetype.mind, Mind::Brain(_)));
        let solids_end = end_of_last(CompiledArchetype::is_solid);
        self.intents.velocities.resize(agents.columns.len(), Vec2::ZERO);
        if agents.columns.has_z {
            self.intents.velocities_z.resize(agents.columns.len(), 0.0);
        }
        self.intents.controls.resize(brains_end, Controls::default());
        self.goals.resize(solids_end, Vec2::ZERO);
        self.walkers.reset(solids_end);
    }

    /// Trees go before steering, because a tree's `steer` leaf hands its agent on to steering.
    fn think(
        &mut self,
        state: &mut State,
        archetypes: &ArchetypeTable,
        functions: &mut Functions,
        messages: &mut MessageLog,
    ) {
        let State { environment, scene, library, agents, groups, flock_centers, .. } = state;
        let archetype_traits = &state.archetypes;

        let tree_context = TreeContext {
            environment,
            bounds_settings: &scene.bounds,
            archetypes,
            flock_centers,
            last_center: Default::default(),
            index: &self.index,
            agents,
            velocities: &mut self.intents.velocities,
            archetype_traits,
            evaluator: &mut self.evaluator,
            functions,
            hosted: &mut self.hosted_actions,
            messages,
        };
        self.trees.think(tree_context, groups, &mut self.walkers);

        let mut brain_context = BrainContext {
            environment,
            bounds_settings: &scene.bounds,
            archetypes,
            agents,
            controls: &mut self.intents.controls,
            messages,
        };
        self.brains.think(&mut brain_context, library, functions);

        let neighbors = NeighborContext {
            columns: &agents.columns,
            bounds: &environment.bounds,
            sets: &archetypes.sets,
            index: &self.index,
        };
        let index = Some((&self.index, &archetypes.sets));
        let model = ModelView { environment, agents, archetypes: archetype_traits, index };
        let surroundings = Surroundings { environment, neighbors, model };
        let inputs = SteeringInputs { surroundings, archetypes, states: &agents.states };
        let mut outputs = SteeringOutputs {
            velocities: &mut self.intents.velocities,
            velocities_z: &mut self.intents.velocities_z,
            evaluator: &mut self.evaluator,
        };
        let new_marks = if environment.bounds.has_z {
            let steering = self.steering_in_space.get_or_insert_default();
            steering.think(&inputs, &mut outputs);
            steering.take_path_marks()
        } else {
            self.steering.think(&inputs, &mut outputs);
            self.steering.take_path_marks()
        };
        for mark in new_marks {
            agents.put_path_mark(mark);
        }
    }
}

fn event_context(State { agents, archetypes, environment, .. }: &State) -> EventContext<'_> {
    EventContext { columns: &agents.columns, archetypes, environment }
}

/// Moves the agents that edits have left in the way of something.
fn make_way(state: &mut State, table: &ArchetypeTable) {
    let State { environment, archetypes, agents, disturbances, .. } = state;
    let context = DisplacementContext { columns: &agents.columns, archetypes, table, environment };
    let displacements = displace(disturbances, context);
    *disturbances =
        Disturbances { is_anywhere: displacements.is_anyone_stuck, ..Disturbances::default() };
    for (slot, place) in displacements.moves {
        agents.columns.set_position(slot, place);
    }
    for (slot, place) in displacements.flights {
        agents.columns.set_position_xyz(slot, place);
    }
}
