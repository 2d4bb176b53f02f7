//! Keeps solid agents out of walls, obstacles and each other.

use super::Body;
use super::candidates::Candidates;
use super::encounters::{Encounters, Party};
use crate::agents::columns::Columns;
use crate::agents::storage::Agents;
use crate::space::bounds::{Aabb, Bounds, Edge};
use crate::state::State;
use glam::Vec2;
use std::ops::Range;

/// Working memory for collisions.
#[derive(Default)]
pub struct Collider {
    candidates: Candidates,
    solids: Vec<Range<usize>>,
    encounters: Encounters,
}

/// Two discs keep this much more than the sum of their radii apart.
pub const MARGIN: f32 = 1.00002;

/// The most that rounding may put a point near `at` out by.
#[inline(always)]
pub fn rounding(at: Vec2, bounds: &Bounds) -> f32 {
    5e-7 * if bounds.edge == Edge::Wrap {
        bounds.largest_coordinate()
    } else {
        at.abs().max_element()
    }
}

/// The distance that two discs near `at` keep, so that rounding never makes them overlap.
#[inline(always)]
pub fn clearance(radii: f32, at: Vec2, bounds: &Bounds) -> f32 {
    radii * MARGIN + rounding(at, bounds)
}

impl Collider {
    /// Moves each solid agent to its entry in `goals`, or as near as it may.
    pub fn resolve(&mut self, state: &mut State, goals: &mut [Vec2]) {
        let solid_kinds =
            state.archetypes.compiled.iter().enumerate().filter(|(_, role)| role.is_solid());
        self.solids.clear();
        self.solids.extend(solid_kinds.map(|(archetype, _)| state.agents.slots_of(archetype)));
        let Some(last) = self.solids.last() else { return };
        self.encounters.clear(last.end);
        if self.meet_terrain(state, goals) {
            let radius_of = |slot: usize| self.encounters.reach(slot) + state.role(slot).radius;
            self.candidates.rebuild(state, &self.solids, &radius_of);
        }
        self.encounters.introduce(&self.candidates, state, goals);
        self.encounters.judge(state, &self.solids);
        note_outcomes(self.encounters.disturbed(), state, goals);
        for slots in &self.solids {
            arrive(&mut state.agents.columns, slots.clone(), goals, &state.environment.bounds);
        }
    }

    /// Stops or slides each agent at walls and obstacles. True if the candidates are out of date.
    #[inline(never)]
    fn meet_terrain(&mut self, state: &State, goals: &mut [Vec2]) -> bool {
        let mut is_stale = !self.candidates.is_of(&self.solids, &state.environment.bounds);
        let bounds = &state.environment.bounds;
        // A longer stride could meet a second image of a neighbour.
        let longest =
            if bounds.edge == Edge::Wrap { bounds.size.min_element() / 8.0 } else { 1e14 };
        for slots in &self.solids {
            let role = state.role(slots.start);
            let terrain = state.environment.terrain(role.radius);
            let is_bare = state.environment.obstacles.list().is_empty();
            let Aabb { min: low, max: high } = if bounds.edge == Edge::Walls {
                bounds.room_for(role.radius)
            } else {
                Aabb { min: Vec2::MIN, max: Vec2::MAX }
            };
            for slot in slots.clone() {
                let (at, goal) = (state.agents.columns.position(slot), &mut goals[slot]);
                let (mut stride, asked, mut is_bumped) = (at.distance(*goal), *goal, false);
                // Who walks and who rests is a toss-up, so no branch turns on that alone.
                let is_free = is_bare & (goal.cmpge(low) & goal.cmple(high)).all();
                if (!is_free | (stride > longest)) && asked != at {
                    if stride > longest {
                        *goal = at + (*goal - at) * (longest / stride);
                    }
                    if let Body::Walker(_) = role.body {
                        *goal = terrain.slide(at, *goal);
                    } else if !terrain.is_clear(at, *goal) {
                        (*goal, is_bumped) = (at, true);
                    }
                    stride = at.distance(*goal);
                }
                // A walker takes only half of any gap, so it minds those within twice its stride.
                let reach = clearance(role.radius, at, bounds) * 1.01 + 2.5 * stride;
                is_stale = is_stale || !self.candidates.covers(slot, at, reach, bounds);
                self.encounters.enter(slot, reach);
                if *goal != asked {
                    self.encounters.divert(slot, &state.agents.columns, [asked, *goal], is_bumped);
                }
            }
        }
        is_stale
    }
}

/// Tells each agent whose step was disturbed how it went, and gives it its last goal. The move has
/// noted the undisturbed steps already.
#[inline(never)]
fn note_outcomes((parties, seats): (&[Party], &[u32]), state: &mut State, goals: &mut [Vec2]) {
    let State { environment, agents: Agents { columns, states, .. }, .. } = state;
    for seats in seats.chunks(256) {
        // Wasm has no prefetch, but reads in a loop of their own overlap their trips to memory.
        for &seat in seats {
            let slot = parties[seat as usize].slot as usize;
            std::hint::black_box(states[slot].moved.x + columns.speed[slot]);
        }
        for &seat in seats {
            let party = &parties[seat as usize];
            let slot = party.slot as usize;
            let life = &mut states[slot];
            goals[slot] = if party.is_blocked { party.at } else { party.goal };
            let moved = goals[slot] - party.at;
            life.moved = moved;
            if party.is_walker {
                let speed = columns.speed[slot];
                life.collided = speed != 0.0 && party.goal != party.asked || party.is_blocked;
                if life.collided {
                    columns.speed[slot] = (moved.length() / environment.dt).copysign(speed);
                }
            } else {
                life.collided = party.is_bumped;
                if party.is_bumped {
                    (columns.speed[slot], life.accel, life.cues.bumped) =
                        (0.0, 0.0, environment.timestamp());
                }
            }
        }
    }
}

/// Puts each agent at its goal.
#[inline(never)]
fn arrive(columns: &mut Columns, slots: Range<usize>, goals: &[Vec2], bounds: &Bounds) {
    let Aabb { min: low, max: high } = bounds.interior();
    for slot in slots {
        let goal = goals[slot];
        if (goal.cmpgt(low) & goal.cmplt(high)).all() {
            columns.set_position(slot, goal);
        } else if goal != columns.position(slot) {
            columns.set_position(slot, bounds.confine(goal, 0.0));
        }
    }
}
