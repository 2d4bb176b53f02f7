//! The collision system: it keeps solid agents out of walls, obstacles and each other.
//!
//! Each solid agent comes with a goal, and leaves at that goal or short of it:
//!
//! 1. Walls and obstacles stop a bug, and make a walker slide.
//! 2. The [`broad_phase`] has the pairs of agents that may be near each other.
//! 3. The [`narrow_phase`] bends or blocks the steps of those that really are. Where pairs are
//!    too many to list, [`pairless`] gets the same result from a [`body_tree`].
//!
//! That alone can leave walkers locked for good. [`stalls`] notices those who are held up, [`jams`]
//! tells which of them can do something about it, [`attempts`] plans what they do, and
//! [`right_of_way`] makes room for them.

mod attempts;
mod body_tree;
mod broad_phase;
pub mod clearance;
mod contact;
mod destination;
mod doorway;
mod jams;
mod narrow_phase;
mod pairless;
mod right_of_way;
mod sidestep;
mod stalls;
mod stoppers;

use crate::agents::columns::Columns;
use crate::agents::storage::{AgentStates, Agents};
use crate::bodies::Body;
use crate::space::bounds::{Aabb, Bounds, Edge};
use crate::space::environment::Environment;
use crate::state::archetype_table::ArchetypeTable;
use crate::step::events::stops::Stops;
use broad_phase::BroadPhase;
use clearance::{clearance, longest_step, shortened};
use contact::CollisionContext;
use glam::Vec2;
use narrow_phase::{Disturbed, Diversion, NarrowPhase};
use right_of_way::{RightOfWay, shuffle_length, willing_step};
use stalls::Stalls;
use std::ops::Range;

/// An agent's reach includes this many times its clearance. That covers the
/// [`sidestep::COMFORT_MARGIN`] at which steps begin to bend, with some to spare for rounding.
const REACH_PER_CLEARANCE: f32 = 1.01;
const _: () = assert!(REACH_PER_CLEARANCE > sidestep::COMFORT_MARGIN);
/// It also includes this many times its step. A walker takes only half of any gap, so it has to mind
/// those within twice its step. The other half step is a margin.
const REACH_PER_STEP: f32 = 2.5;

/// Working memory for collisions.
#[derive(Default)]
pub struct CollisionSystem {
    broad_phase: BroadPhase,
    narrow_phase: NarrowPhase,
    stalls: Stalls,
    right_of_way: RightOfWay,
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
        self.stalls.begin(agents, archetypes, environment, goals);
        if self.solids.is_empty() {
            return;
        }
        let columns = &agents.columns;
        let bounds = &environment.bounds;
        let context = CollisionContext { columns, archetypes, environment };
        self.broad_phase.begin(&self.solids, bounds);
        self.narrow_phase.reset(goals.len());
        self.right_of_way.reset(goals.len());
        self.meet_terrain(&context, goals);
        if !self.stalls.leaders().is_empty() {
            self.extend_reach_of_stalled(&agents.states, &context);
        }

        // A body's radius is the room that each agent is given to walk in before it needs a new disc.
        let fat_radius =
            |slot| self.narrow_phase.reach(slot) + archetypes.compiled_of(columns, slot).radius;
        let candidates = self.broad_phase.pairs(columns, bounds, &fat_radius);
        self.narrow_phase.find_contacts(candidates, &self.solids, &context, goals);
        self.stalls.set_urgencies(&mut self.narrow_phase);
        for &leader in self.stalls.leaders() {
            self.right_of_way.make_room(leader, &mut self.narrow_phase, &agents.states, &context);
        }
        self.narrow_phase.resolve(&context);

        note_outcomes(self.narrow_phase.disturbed(), agents, environment, goals, &mut self.stalls);
        self.stalls.end(&self.broad_phase, &self.narrow_phase, agents, archetypes, environment);
        for slots in &self.solids {
            move_to_goals(&mut agents.columns, slots.clone(), goals, &environment.bounds);
        }
    }

    /// Notes what stopped whom in the last [`CollisionSystem::resolve`]. Storage must not have changed
    /// since.
    pub fn note_stops(
        &self,
        columns: &Columns,
        archetypes: &ArchetypeTable,
        environment: &Environment,
        stops: &Stops,
    ) {
        if !self.solids.is_empty() {
            let context = CollisionContext { columns, archetypes, environment };
            stoppers::note_stops(&self.narrow_phase, &context, stops);
        }
    }

    /// Whether `test` holds for the slot of some agent that was solid in the last
    /// [`CollisionSystem::resolve`]. It is asked of at least every one whose rim is now within
    /// `range` of a place. Storage must not have been shuffled since.
    pub fn any_solid_near(
        &self,
        place: Vec2,
        range: f32,
        bounds: &Bounds,
        test: &dyn Fn(usize) -> bool,
    ) -> bool {
        !self.solids.is_empty() && self.broad_phase.any_near(place, range, bounds, test)
    }

    /// Stops or slides each agent at walls and obstacles, works out its reach, and shows that to
    /// the broad phase. One loop does all three, to read each agent only once.
    #[inline(never)]
    fn meet_terrain(&mut self, context: &CollisionContext, goals: &mut [Vec2]) {
        let CollisionContext { columns, archetypes, environment } = *context;
        let bounds = &environment.bounds;
        let has_no_obstacles = environment.obstacles.list().is_empty();
        let longest_step = longest_step(bounds);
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
                    *goal = shortened(position, asked, longest_step);
                    if let Body::Walker(_) = archetype.body {
                        *goal = terrain.slide(position, *goal);
                    } else if !terrain.is_clear(position, *goal) {
                        *goal = position;
                        is_bumped = true;
                    }
                    step_length = position.distance(*goal);
                }
                let reach = reach(archetype.radius, position, step_length, bounds);
                self.broad_phase.check(slot, position, reach, bounds);
                self.narrow_phase.set_reach(slot, reach);
                if *goal != asked {
                    let diversion = Diversion { asked, goal: *goal, is_bumped };
                    self.narrow_phase.add_diverted(slot, columns, diversion);
                }
            }
        }
    }

    /// A stalled walker may have to give way, with a longer step than a wall has left it.
    #[inline(never)]
    fn extend_reach_of_stalled(&mut self, states: &AgentStates, context: &CollisionContext) {
        let CollisionContext { columns, archetypes, environment } = *context;
        let bounds = &environment.bounds;
        for walker in self.stalls.walkers() {
            let slot = walker.slot as usize;
            let position = columns.position(slot);
            let radius = archetypes.compiled_of(columns, slot).radius;
            let Some(stall) = &states[slot].stall else { continue };
            let step = willing_step(stall, walker.wanted_step, environment.dt);
            let step_length = shuffle_length(step, radius, bounds);
            let reach = reach(radius, position, step_length, bounds);
            self.broad_phase.check(slot, position, reach, bounds);
            self.narrow_phase.extend_reach(slot, reach);
        }
    }
}

/// Two agents cannot meet unless they are closer than the sum of their reaches.
#[inline(always)]
fn reach(radius: f32, position: Vec2, step_length: f32, bounds: &Bounds) -> f32 {
    clearance(radius, position, bounds) * REACH_PER_CLEARANCE + REACH_PER_STEP * step_length
}

/// Tells each agent whose step was disturbed how it went, and gives it its final goal. The motion
/// system has noted the undisturbed steps already.
#[inline(never)]
fn note_outcomes(
    disturbed: Disturbed,
    agents: &mut Agents,
    environment: &Environment,
    goals: &mut [Vec2],
    stalls: &mut Stalls,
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
                stalls.watch(body, state, columns, environment.dt);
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
