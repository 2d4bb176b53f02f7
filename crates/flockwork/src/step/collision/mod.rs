//! The collision system: it keeps solid agents out of walls, obstacles and each other.
//!
//! Each solid agent comes with a goal, and leaves at that goal or short of it:
//!
//! 1. Walls and obstacles stop a bug, and make a walker slide.
//! 2. The [`broad_phase`] has the pairs of agents that may be near each other.
//! 3. The [`narrow_phase`] bends or blocks the steps of those that really are.

mod broad_phase;
pub mod clearance;
mod narrow_phase;
mod sidestep;

use crate::agents::columns::Columns;
use crate::agents::storage::Agents;
use crate::bodies::Body;
use crate::space::bounds::{Aabb, Bounds, Edge};
use crate::space::environment::Environment;
use crate::state::archetype_table::ArchetypeTable;
use broad_phase::BroadPhase;
use clearance::clearance;
use glam::Vec2;
use narrow_phase::{CollisionContext, Disturbed, Diversion, NarrowPhase};
use std::ops::Range;

/// In a wrapped world a step is at most the world's size divided by this. A longer one could meet a
/// second image of a neighbour.
const STEPS_ACROSS_WRAPPED_WORLD: f32 = 8.0;
/// In any other world it is at most this long, so that the square of a few steps is finite.
const LONGEST_STEP: f32 = 1e14;
/// An agent's reach has its clearance with this margin, and this many times its step. A walker
/// takes only half of any gap, so it has to mind those within twice its step.
const REACH_PER_CLEARANCE: f32 = 1.01;
const REACH_PER_STEP: f32 = 2.5;

/// Working memory for collisions.
#[derive(Default)]
pub struct CollisionSystem {
    broad_phase: BroadPhase,
    narrow_phase: NarrowPhase,
    /// The slots of each solid archetype, in ascending order.
    solids: Vec<Range<usize>>,
}

impl CollisionSystem {
    /// Moves each solid agent to its entry in `goals`, or as near as it may.
    pub fn resolve(
        &mut self,
        agents: &mut Agents,
        archetypes: &ArchetypeTable,
        environment: &Environment,
        goals: &mut [Vec2],
    ) {
        self.solids.clear();
        for (index, archetype) in archetypes.compiled.iter().enumerate() {
            if archetype.is_solid() {
                self.solids.push(agents.slots_of(index));
            }
        }
        if self.solids.is_empty() {
            return;
        }
        let columns = &agents.columns;
        let context = CollisionContext { columns, archetypes, environment };
        self.narrow_phase.reset(goals.len());
        let is_broad_phase_stale = self.meet_terrain(&context, goals);
        if is_broad_phase_stale {
            // A body's radius is the room that each agent is given to walk in before the next rebuild.
            let fat_radius =
                |slot| self.narrow_phase.reach(slot) + archetypes.compiled_of(columns, slot).radius;
            self.broad_phase.rebuild(columns, &self.solids, &environment.bounds, &fat_radius);
        }
        self.narrow_phase.find_pairs(&self.broad_phase.pairs, &context, goals);
        self.narrow_phase.resolve(&context, &self.solids);
        note_outcomes(self.narrow_phase.disturbed(), agents, environment, goals);
        for slots in &self.solids {
            move_to_goals(&mut agents.columns, slots.clone(), goals, &environment.bounds);
        }
    }

    /// Stops or slides each agent at walls and obstacles, and works out its reach. Returns whether
    /// the broad phase must be rebuilt. One loop does all three, to read each agent only once.
    #[inline(never)]
    fn meet_terrain(&mut self, context: &CollisionContext, goals: &mut [Vec2]) -> bool {
        let CollisionContext { columns, archetypes, environment } = *context;
        let bounds = &environment.bounds;
        let mut is_stale = !self.broad_phase.was_built_for(&self.solids, bounds);
        let has_no_obstacles = environment.obstacles.list().is_empty();
        let longest_step = match bounds.edge {
            Edge::Wrap => bounds.size.min_element() / STEPS_ACROSS_WRAPPED_WORLD,
            Edge::Open | Edge::Walls => LONGEST_STEP,
        };
        for slots in &self.solids {
            let archetype = archetypes.compiled_of(columns, slots.start);
            let terrain = environment.terrain(archetype.radius);
            let room = match bounds.edge {
                Edge::Walls => bounds.room_for(archetype.radius),
                Edge::Open | Edge::Wrap => Aabb { min: Vec2::MIN, max: Vec2::MAX },
            };
            for slot in slots.clone() {
                let position = columns.position(slot);
                let goal = &mut goals[slot];
                let asked = *goal;
                let mut step_length = position.distance(asked);
                let mut is_bumped = false;
                // Whether an agent walks or rests cannot be predicted, so that is tested last.
                let is_unhindered = has_no_obstacles & room.contains(asked);
                if (!is_unhindered | (step_length > longest_step)) && asked != position {
                    if step_length > longest_step {
                        *goal = position + (asked - position) * (longest_step / step_length);
                    }
                    if let Body::Walker(_) = archetype.body {
                        *goal = terrain.slide(position, *goal);
                    } else if !terrain.is_clear(position, *goal) {
                        *goal = position;
                        is_bumped = true;
                    }
                    step_length = position.distance(*goal);
                }
                let reach = clearance(archetype.radius, position, bounds) * REACH_PER_CLEARANCE
                    + REACH_PER_STEP * step_length;
                is_stale = is_stale || !self.broad_phase.covers(slot, position, reach, bounds);
                self.narrow_phase.set_reach(slot, reach);
                if *goal != asked {
                    let diversion = Diversion { asked, goal: *goal, is_bumped };
                    self.narrow_phase.add_diverted(slot, columns, diversion);
                }
            }
        }
        is_stale
    }
}

/// Tells each agent whose step was disturbed how it went, and gives it its final goal. The motion
/// system has noted the undisturbed steps already.
#[inline(never)]
fn note_outcomes(
    disturbed: Disturbed,
    agents: &mut Agents,
    environment: &Environment,
    goals: &mut [Vec2],
) {
    /// This many agents' states stay in the cache between the two loops.
    const PREFETCHED: usize = 256;
    let Agents { columns, states, .. } = agents;
    for indexes in disturbed.indexes.chunks(PREFETCHED) {
        // Wasm has no prefetch, but reads in a loop of their own overlap their trips to memory.
        for &index in indexes {
            let slot = disturbed.bodies[index as usize].slot as usize;
            std::hint::black_box(states[slot].moved.x + columns.speed[slot]);
        }
        for &index in indexes {
            let body = &disturbed.bodies[index as usize];
            let slot = body.slot as usize;
            let state = &mut states[slot];
            goals[slot] = if body.is_blocked { body.position } else { body.goal };
            state.moved = goals[slot] - body.position;
            if body.is_walker {
                let speed = columns.speed[slot];
                state.collided = (speed != 0.0 && body.goal != body.asked) || body.is_blocked;
                if state.collided {
                    columns.speed[slot] = (state.moved.length() / environment.dt).copysign(speed);
                }
            } else {
                // A bug stops dead on contact.
                state.collided = body.is_bumped;
                if body.is_bumped {
                    columns.speed[slot] = 0.0;
                    state.accel = 0.0;
                    state.cues.bumped = environment.timestamp();
                }
            }
        }
    }
}

#[inline(never)]
fn move_to_goals(columns: &mut Columns, slots: Range<usize>, goals: &[Vec2], bounds: &Bounds) {
    let interior = bounds.interior();
    for slot in slots {
        let goal = goals[slot];
        if (goal.cmpgt(interior.min) & goal.cmplt(interior.max)).all() {
            columns.set_position(slot, goal);
        } else if goal != columns.position(slot) {
            columns.set_position(slot, bounds.confine(goal, 0.0));
        }
    }
}
