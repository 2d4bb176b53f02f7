//! Keeps solid agents out of walls, obstacles and each other.
//!
//! A move happens only if it is safe both when the other agent moves and when it stays put.
//! So no verdict waits on another, and none depends on storage order.

use super::Body;
use super::candidates::Candidates;
use crate::agents::Agents;
use crate::bounds::{Bounds, Edge};
use crate::state::State;
use glam::{DVec2, Vec2};
use std::ops::Range;

/// Two solid agents that may meet on this tick.
#[derive(Clone, Copy)]
struct Pair {
    slots: [u32; 2],
    /// The next pair of each of the two.
    next: [u32; 2],
}

const NO_PAIR: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Mover {
    radius: f32,
    /// Two agents cannot meet unless they are closer than the sum of their reaches.
    reach: f32,
    first_pair: u32,
    is_moving: bool,
    is_blocked: bool,
    is_bumped: bool,
    /// Whether its goal is no longer the one that it asked for.
    is_diverted: bool,
}

/// Working memory for collisions.
#[derive(Default)]
pub struct Collider {
    candidates: Candidates,
    solids: Vec<Range<usize>>,
    /// By slot.
    movers: Vec<Mover>,
    pairs: Vec<Pair>,
}

/// The distance that two discs near `at` keep, so that rounding never makes them overlap.
#[inline(always)]
pub fn clearance(radii: f32, at: Vec2, bounds: &Bounds) -> f32 {
    radii * 1.00002
        + 5e-7 * if bounds.edge == Edge::Wrap { bounds.extent() } else { at.abs().max_element() }
}

/// Whether a disc that moves by `step` comes within `clearance` of a point at `offset` from it.
/// Moving away is always allowed, so that discs that touch can part.
#[inline(always)]
fn runs_into(offset: DVec2, step: DVec2, clearance: f64) -> bool {
    let closing = offset.dot(step);
    closing > 0.0
        && (offset - step * (closing / step.length_squared()).min(1.0)).length_squared()
            < clearance * clearance
}

impl Collider {
    /// Moves each solid agent to its entry in `goals`, or as near as it may.
    pub fn resolve(&mut self, state: &mut State, goals: &mut [Vec2]) {
        let solid_kinds = state.cast.roles.iter().enumerate().filter(|(_, role)| role.is_solid());
        self.solids.clear();
        self.solids.extend(solid_kinds.map(|(kind, _)| state.agents.range(kind)));
        let Some(last) = self.solids.last() else { return };
        self.movers.resize(last.end, Mover::default());
        let is_stale = self.meet_terrain(state, goals);
        self.find_pairs(state, is_stale);
        self.slide_walkers(state, goals);
        self.judge_pairs(state, goals);
        self.commit(state, goals);
    }

    /// Stops or slides each agent at walls and obstacles. True if the candidates are out of date.
    #[inline(never)]
    fn meet_terrain(&mut self, state: &State, goals: &mut [Vec2]) -> bool {
        let mut is_stale = !self.candidates.is_of(&self.solids, &state.field.bounds);
        let bounds = &state.field.bounds;
        // A longer stride could meet a second image of a neighbour.
        let longest =
            if bounds.edge == Edge::Wrap { bounds.size.min_element() / 8.0 } else { 1e14 };
        for slots in &self.solids {
            let role = state.role(slots.start);
            let terrain = state.field.terrain(role.radius);
            let is_bare = state.field.obstacles.list().is_empty();
            let (low, high) = if bounds.edge == Edge::Walls {
                bounds.room(role.radius)
            } else {
                (Vec2::MIN, Vec2::MAX)
            };
            for slot in slots.clone() {
                let (at, goal) = (state.agents.columns.at(slot), &mut goals[slot]);
                let (mut stride, mut is_bumped, asked) = (0.0, false, *goal);
                if *goal != at {
                    stride = at.distance(*goal);
                    if stride > longest {
                        *goal = at + (*goal - at) * (longest / stride);
                    }
                    if is_bare && goal.cmpge(low).all() && goal.cmple(high).all() {
                        // There is nothing here to meet.
                    } else if let Body::Walker(_) = role.body {
                        *goal = terrain.slide(at, *goal);
                    } else if !terrain.is_clear(at, *goal) {
                        (*goal, is_bumped) = (at, true);
                    }
                    stride = at.distance(*goal);
                }
                // A walker takes only half of any gap, so it minds those within twice its stride.
                let reach = clearance(role.radius, at, bounds) * 1.01 + 2.5 * stride;
                is_stale = is_stale || !self.candidates.covers(slot, at, reach, bounds);
                let (radius, is_moving) = (role.radius, *goal != at);
                self.movers[slot] = Mover {
                    radius,
                    reach,
                    first_pair: NO_PAIR,
                    is_moving,
                    is_blocked: false,
                    is_diverted: *goal != asked,
                    is_bumped,
                };
            }
        }
        is_stale
    }

    #[inline(never)]
    fn find_pairs(&mut self, state: &State, is_stale: bool) {
        let Self { candidates, solids, movers, pairs } = self;
        let (columns, bounds) = (&state.agents.columns, &state.field.bounds);
        if is_stale {
            candidates.rebuild(state, solids, &|slot| movers[slot].reach + movers[slot].radius);
        }
        pairs.clear();
        pairs.reserve(candidates.pairs.capacity());
        for &slots in &candidates.pairs {
            let (a, b) = (slots[0] as usize, slots[1] as usize);
            let reach = movers[a].reach + movers[b].reach;
            if bounds.offset(columns.at(a), columns.at(b)).length_squared() < reach * reach
                && (movers[a].is_moving || movers[b].is_moving)
            {
                let next = [movers[a].first_pair, movers[b].first_pair];
                (movers[a].first_pair, movers[b].first_pair) =
                    (pairs.len() as u32, pairs.len() as u32);
                pairs.push(Pair { slots, next });
            }
        }
    }

    /// The agents that one is paired with.
    fn others(&self, slot: usize) -> impl Iterator<Item = usize> {
        let mut next = self.movers[slot].first_pair;
        std::iter::from_fn(move || {
            let pair = self.pairs.get(next as usize)?;
            let mine = usize::from(pair.slots[1] as usize == slot);
            next = pair.next[mine];
            Some(pair.slots[1 - mine] as usize)
        })
    }

    #[inline(never)]
    fn slide_walkers(&mut self, state: &State, goals: &mut [Vec2]) {
        for slots in self
            .solids
            .iter()
            .filter(|slots| matches!(state.role(slots.start).body, Body::Walker(_)))
        {
            for slot in slots.clone() {
                let Mover { is_moving, first_pair, radius, .. } = self.movers[slot];
                if !is_moving || first_pair == NO_PAIR {
                    continue;
                }
                let at = state.agents.columns.at(slot);
                if let Some(step) = self.sidestep(state, slot, goals[slot] - at) {
                    goals[slot] = state.field.terrain(radius).slide(at, at + step);
                    self.movers[slot].is_diverted = true;
                }
            }
        }
    }

    /// A walker's step, bent so that it takes at most half of the gap to each neighbour.
    /// `None` if it needs no bending.
    fn sidestep(&self, state: &State, slot: usize, wish: Vec2) -> Option<Vec2> {
        let (columns, bounds) = (&state.agents.columns, &state.field.bounds);
        let (at, stride) = (columns.at(slot), wish.length());
        // The neighbour that a step overdoes most: by how much, its id, the way to it, and the room.
        let worst = |step: Vec2| {
            let limits = self.others(slot).filter_map(|other| {
                let (toward, distance) = crate::math::polar(bounds.offset(at, columns.at(other)))?;
                let kept =
                    clearance(self.movers[slot].radius + self.movers[other].radius, at, bounds);
                let room = ((distance - kept * 1.004) / 2.0).max(-0.1 * stride);
                let excess = step.dot(toward) - room;
                (excess > 1e-3 * stride).then_some((excess, columns.id[other], toward, room))
            });
            limits.max_by_key(|limit| (limit.0.to_bits(), limit.1))
        };
        let (_, _, toward, room) = worst(wish)?;
        // Head-on there is nothing to slide along, so it picks a side.
        let aside = wish.dot(toward.perp());
        let least = 0.5 * (wish.dot(toward) - room).min(stride);
        let mut step = toward * room
            + toward.perp() * if aside > 0.0 { aside.max(least) } else { aside.min(-least) };
        for _ in 0..2 {
            let Some((excess, _, toward, _)) = worst(step) else { break };
            step -= toward * excess;
        }
        Some(if worst(step).is_some() { Vec2::ZERO } else { step.clamp_length_max(stride) })
    }

    fn judge_pairs(&mut self, state: &State, goals: &[Vec2]) {
        let (columns, bounds) = (&state.agents.columns, &state.field.bounds);
        for pair in &self.pairs {
            let [a, b] = pair.slots.map(|slot| slot as usize);
            let (at_a, at_b) = (columns.at(a), columns.at(b));
            let offset = bounds.offset(at_a, at_b).as_dvec2();
            let (step_a, step_b) =
                (goals[a].as_dvec2() - at_a.as_dvec2(), goals[b].as_dvec2() - at_b.as_dvec2());
            let radii = self.movers[a].radius + self.movers[b].radius;
            let kept = f64::from(clearance(radii, at_a.abs().max(at_b.abs()), bounds));
            let blocks = [runs_into(offset, step_a, kept), runs_into(-offset, step_b, kept)];
            let meet = runs_into(offset, step_a - step_b, kept);
            if meet || blocks[0] || blocks[1] {
                // Only when neither would hit the other standing still must both give way.
                let both = !blocks[0] && !blocks[1];
                for (slot, is_blocked) in [(a, blocks[0]), (b, blocks[1])] {
                    self.movers[slot].is_blocked |= is_blocked || both;
                    self.movers[slot].is_bumped = true;
                }
            }
        }
    }

    #[inline(never)]
    fn commit(&self, state: &mut State, goals: &[Vec2]) {
        let State { field, cast, agents: Agents { columns, lives, .. }, .. } = state;
        for slots in &self.solids {
            let is_bug =
                matches!(cast.roles[columns.kind[slots.start] as usize].body, Body::Bug(_));
            for slot in slots.clone() {
                let (mover, at) = (&self.movers[slot], columns.at(slot));
                if mover.is_moving && !mover.is_blocked {
                    columns.place(slot, field.bounds.confine(goals[slot], 0.0));
                }
                // The move has noted an undisturbed step already, which spares a trip to memory.
                if !mover.is_diverted && !mover.is_bumped {
                    continue;
                }
                let life = &mut lives[slot];
                life.moved = if mover.is_blocked { Vec2::ZERO } else { goals[slot] - at };
                if is_bug {
                    life.collided = mover.is_bumped;
                    if mover.is_bumped {
                        (columns.speed[slot], life.accel, life.signs.bumped) =
                            (0.0, 0.0, field.stamp());
                    }
                } else {
                    let speed = columns.speed[slot];
                    life.collided = speed != 0.0 && goals[slot] != at + life.velocity * field.dt
                        || mover.is_blocked;
                    if life.collided {
                        columns.speed[slot] = (life.moved.length() / field.dt).copysign(speed);
                    }
                }
            }
        }
    }
}
