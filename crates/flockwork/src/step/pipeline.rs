//! One tick: index, think, move, collide.

use crate::agents::storage::Reordering;
use crate::base::message_log::MessageLog;
use crate::bodies::{self, Collider, Paces};
use crate::minds::functions::Functions;
use crate::minds::steering::{Index, Steerer};
use crate::neighbors::grid::{Grid, spacing};
use crate::state::State;
use crate::state::archetype::Mind;
use crate::step::brains::Brains;
use crate::step::trees::{self, Trees};
use glam::Vec2;

/// Fewer agents than this fit in the cache in any order.
const TIDY_FROM: usize = 4096;
/// The ticks between two sorts of storage by place.
const TIDY_EVERY: u64 = 32;
/// The same for solid agents, who move slowly and are dear to shuffle.
const TIDY_SOLIDS_EVERY: u64 = 128;

/// Working memory. Nothing in it outlasts a tick but its capacity.
#[derive(Default)]
pub struct Pipeline {
    index: Index,
    steerer: Steerer,
    trees: Trees,
    pub brains: Brains,
    paces: Paces,
    collider: Collider,
    /// By slot: a wanted velocity, or `accel` and `turn`. After the move, a solid agent's goal.
    intents: Vec<Vec2>,
    shuffle: Reordering,
    tidying: Grid,
    /// The ticks since storage was first sorted by place.
    tidy_age: u64,
}

/// The parts of a tick, in order.
#[derive(Clone, Copy)]
pub enum Phase {
    /// Sorting storage, and building the grids.
    Index,
    /// Minds write intents.
    Think,
    /// Bodies act on them.
    Move,
    /// Solid bodies are kept apart.
    Collide,
}

impl Pipeline {
    /// Runs one tick. `done` is told as each phase ends.
    pub fn tick(
        &mut self,
        state: &mut State,
        functions: &mut Functions,
        messages: &mut MessageLog,
        done: &mut dyn FnMut(Phase),
    ) {
        self.prepare(state);
        self.index.build(state);
        done(Phase::Index);

        self.trees.think(
            state,
            &self.index,
            (functions, messages),
            (&mut self.intents, &mut self.paces),
        );
        self.brains.think(state, functions, messages, &mut self.intents);
        self.steerer.think(state, &self.index, &mut self.intents);
        done(Phase::Think);

        bodies::advance(state, &self.paces, &mut self.intents);
        done(Phase::Move);

        self.collider.resolve(state, &mut self.intents);
        state.environment.tick += 1;
        done(Phase::Collide);
    }

    /// Catches up with the edits since the last tick.
    fn prepare(&mut self, state: &mut State) {
        if std::mem::take(&mut state.may_overlap) {
            bodies::settle(state);
        }
        if !state.agents.is_sorted() {
            state.agents.sort_by_archetype(state.archetypes.list.len(), &mut self.shuffle);
            trees::update_flock_centers(state);
        }
        let count = state.agents.columns.len();
        if count >= TIDY_FROM {
            if self.tidy_age.is_multiple_of(TIDY_EVERY) {
                self.sort_spatially(state);
            }
            self.tidy_age += 1;
        }
        self.intents.resize(count, Vec2::ZERO);
        self.paces.clear(count);
        for (archetype, _) in state
            .archetypes
            .compiled
            .iter()
            .enumerate()
            .filter(|(_, role)| matches!(role.mind, Mind::None))
        {
            self.intents[state.agents.slots_of(archetype)].fill(Vec2::ZERO);
        }
    }

    /// Stores agents that are near each other together, so that the grids fill from the cache.
    fn sort_spatially(&mut self, state: &mut State) {
        let columns = &state.agents.columns;
        self.shuffle.order.clear();
        for (archetype, role) in state.archetypes.compiled.iter().enumerate() {
            let slots = [state.agents.slots_of(archetype)];
            if role.is_solid() && !self.tidy_age.is_multiple_of(TIDY_SOLIDS_EVERY) {
                self.shuffle.order.extend(slots[0].clone().map(|slot| slot as u32));
                continue;
            }
            let radius = match role.mind {
                Mind::Steering(plan)
                    if state.archetypes.plans[plan as usize].steering.nearest.is_none() =>
                {
                    state.archetypes.plans[plan as usize].radius
                }
                _ => 2.0 * spacing(columns, &slots),
            };
            self.tidying.build(columns, &slots, radius, &state.environment.bounds);
            self.shuffle.order.extend_from_slice(&self.tidying.slots);
        }
        state.agents.reorder(&mut self.shuffle);
    }
}
