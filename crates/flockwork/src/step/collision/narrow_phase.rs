//! The solid agents that may meet something on this tick, and what comes of it.
//!
//! They are few and scattered over storage, so they are copied into one short list of *contact
//! bodies* and resolved there. A move happens only if it is safe both when the other agent moves
//! and when it stays put. So no outcome waits on another, and none depends on the order of storage.
//!
//! Several loops here pick out items without a branch: each item is written to the end of a list,
//! and the list's length grows only if the item is wanted.

use super::body_tree::{BodyTree, Search};
use super::clearance::{RADIUS_MARGIN, rounding_error};
use super::contact::{CollisionContext, ContactBody};
use super::pairless;
use super::sidestep::{self, StepLimit};
use crate::agents::columns::Columns;
use crate::base::simd::{Vec2x4, splat};
use crate::bodies::Body;
use crate::space::bounds::Bounds;
use glam::Vec2;
use std::hint::select_unpredictable;
use std::ops::Range;
use wide::{f32x4, u32x4};

/// In place of the index of a body or of a pair: there is none.
const NONE: u32 = u32::MAX;
/// The broad phase's pairs are tested this many at a time.
const PAIRS_PER_CHUNK: usize = 256;
/// Room is made for this many neighbours of one walker, so that a warm tick does not allocate.
const EXPECTED_NEIGHBORS: usize = 32;

/// How a wall or an obstacle has changed an agent's step.
pub struct Diversion {
    pub asked: Vec2,
    pub goal: Vec2,
    pub is_bumped: bool,
}

/// The bodies whose step is not the one that they asked for, or who were bumped.
pub struct Disturbed<'a> {
    /// All contact bodies.
    pub bodies: &'a [ContactBody],
    /// The indexes of the disturbed ones.
    pub indexes: &'a [u32],
}

/// Two bodies that are within each other's reach.
#[derive(Clone, Copy)]
struct Pair {
    bodies: [u32; 2],
    /// The next pair in the list of each of the two.
    next: [u32; 2],
}

/// What is kept of every solid agent.
#[derive(Clone, Copy, Default)]
struct Proxy {
    /// Two agents cannot meet unless they are closer than the sum of their reaches.
    reach: f32,
    /// The index of its contact body, if it has one.
    body: u32,
}

#[derive(Default)]
pub struct NarrowPhase {
    /// By slot.
    proxies: Vec<Proxy>,
    pub bodies: Vec<ContactBody>,
    pairs: Vec<Pair>,
    /// Whether pairs are too many to list on this tick, so that `tree` is searched instead.
    is_pairless: bool,
    tree: BodyTree,
    /// Room for a list of indexes of bodies.
    picked: Vec<u32>,
    limits: Vec<StepLimit>,
}

impl NarrowPhase {
    /// Begins a tick in which all solid agents are in the first `slot_count` slots.
    pub fn reset(&mut self, slot_count: usize) {
        self.proxies.resize(slot_count, Proxy::default());
        self.picked.resize(slot_count + 1, 0);
        self.bodies.clear();
        self.bodies.reserve(slot_count);
        self.limits.clear();
        self.limits.reserve(EXPECTED_NEIGHBORS);
    }

    /// Notes how far an agent reaches on this tick. It must be called for every solid agent.
    #[inline(always)]
    pub fn set_reach(&mut self, slot: usize, reach: f32) {
        self.proxies[slot] = Proxy { reach, body: NONE };
    }

    /// Lets an agent reach at least this far.
    pub fn extend_reach(&mut self, slot: usize, reach: f32) {
        self.proxies[slot].reach = self.reach(slot).max(reach);
    }

    #[inline(always)]
    pub fn reach(&self, slot: usize) -> f32 {
        self.proxies[slot].reach
    }

    /// The index of an agent's contact body, if it has one.
    pub fn find_body(&self, slot: usize) -> Option<usize> {
        let index = self.proxies[slot].body;
        (index != NONE).then_some(index as usize)
    }

    /// The index of an agent's contact body, which is added if it has none.
    #[inline(always)]
    fn body_of(&mut self, slot: u32, columns: &Columns) -> usize {
        let index = &mut self.proxies[slot as usize].body;
        if *index == NONE {
            *index = self.bodies.len() as u32;
            let position = columns.position(slot as usize);
            self.bodies.push(ContactBody {
                slot,
                position,
                first_pair: NONE,
                ..Default::default()
            });
        }
        *index as usize
    }

    /// Adds an agent whom a wall or an obstacle has turned from the goal that it asked for.
    #[inline(never)]
    pub fn add_diverted(&mut self, slot: usize, columns: &Columns, diversion: Diversion) {
        let index = self.body_of(slot as u32, columns);
        let Diversion { asked, goal, is_bumped } = diversion;
        self.bodies[index] =
            ContactBody { asked, goal, is_bumped, is_diverted: true, ..self.bodies[index] };
    }

    /// Makes a contact body of each agent that may meet another. `candidates` has the broad phase's
    /// pairs of slots, unless they were too many. `solids` has the slots of each solid archetype.
    #[inline(never)]
    pub fn find_contacts(
        &mut self,
        candidates: Option<&Vec<[u32; 2]>>,
        solids: &[Range<usize>],
        context: &CollisionContext,
        goals: &[Vec2],
    ) {
        let diverted_count = self.bodies.len();
        self.is_pairless = candidates.is_none();
        if let Some(candidates) = candidates {
            self.find_pairs(candidates, context);
        } else {
            for slot in solids.iter().cloned().flatten() {
                self.body_of(slot as u32, context.columns);
            }
        }
        // In a loop of their own, these trips to memory overlap.
        for body in &mut self.bodies[diverted_count..] {
            body.goal = goals[body.slot as usize];
            body.asked = body.goal;
        }
        for body in &mut self.bodies {
            // The archetype's first slot is sure to be in the cache, and the body's own is not.
            let slots = &solids[solids.partition_point(|slots| slots.end <= body.slot as usize)];
            let archetype = context.archetypes.compiled_of(context.columns, slots.start);
            body.radius = archetype.radius;
            body.is_walker = matches!(archetype.body, Body::Walker(_));
        }
        if self.is_pairless {
            self.tree.rebuild(&self.bodies, &|slot| self.proxies[slot].reach);
        }
    }

    /// Keeps those of the broad phase's pairs of slots that are within each other's reach.
    #[inline(never)]
    fn find_pairs(&mut self, candidates: &Vec<[u32; 2]>, context: &CollisionContext) {
        let columns = context.columns;
        let bounds = &context.environment.bounds;
        self.pairs.clear();
        // With the same capacity, this list allocates only when the broad phase's has.
        self.pairs.reserve(candidates.capacity());
        let mut near = [[0; 2]; PAIRS_PER_CHUNK];
        for chunk in candidates.chunks(PAIRS_PER_CHUNK) {
            let mut near_count = 0;
            for &[a, b] in chunk {
                let reach = self.reach(a as usize) + self.reach(b as usize);
                let offset =
                    bounds.offset(columns.position(a as usize), columns.position(b as usize));
                near[near_count % PAIRS_PER_CHUNK] = [a, b];
                near_count += usize::from(offset.length_squared() < reach * reach);
            }
            for &[a, b] in &near[..near_count] {
                let a = self.body_of(a, columns);
                let b = self.body_of(b, columns);
                let next = [self.bodies[a].first_pair, self.bodies[b].first_pair];
                self.bodies[a].first_pair = self.pairs.len() as u32;
                self.bodies[b].first_pair = self.pairs.len() as u32;
                self.pairs.push(Pair { bodies: [a as u32, b as u32], next });
            }
        }
    }

    /// Fills `found` with the bodies that are within reach of one, and at most its radius from its
    /// rim. They are in the order of their ids.
    pub fn find_touching(&self, index: usize, context: &CollisionContext, found: &mut Vec<u32>) {
        let bounds = &context.environment.bounds;
        let body = &self.bodies[index];
        let range = 2.0 * body.radius;
        found.clear();
        let mut offer = |other_index: usize| {
            let other = &self.bodies[other_index];
            if bounds.offset(body.position, other.position).length() < range + other.radius {
                found.push(other_index as u32);
            }
        };
        if self.is_pairless {
            self.tree.for_each_near(index, range, bounds, &mut offer);
        } else {
            self.for_each_paired(index, offer);
        }
        let id_of = |&other: &u32| context.columns.id[self.bodies[other as usize].slot as usize];
        found.sort_unstable_by_key(id_of);
        found.dedup();
    }

    /// Shows a search the bodies that are within reach of one, but for any that its bounds rule out.
    pub fn search(&self, index: usize, bounds: &Bounds, search: &mut dyn Search) {
        if self.is_pairless {
            self.tree.search(index, bounds, search);
        } else {
            self.for_each_paired(index, |other| search.visit(other));
        }
    }

    /// Visits the other body of each listed pair that one is in.
    #[inline(always)]
    fn for_each_paired(&self, index: usize, mut visit: impl FnMut(usize)) {
        let mut next_pair = self.bodies[index].first_pair;
        while let Some(pair) = self.pairs.get(next_pair as usize) {
            let own_side = usize::from(pair.bodies[1] as usize == index);
            visit(pair.bodies[1 - own_side] as usize);
            next_pair = pair.next[own_side];
        }
    }

    /// Works out where each body may go.
    #[inline(never)]
    pub fn resolve(&mut self, context: &CollisionContext) {
        if self.is_pairless {
            pairless::resolve(&mut self.bodies, &mut self.tree, context);
            return;
        }
        // Pick out the walkers that are moving and have a neighbour.
        let mut count = 0;
        for (index, body) in self.bodies.iter().enumerate() {
            let is_moving = body.goal.cmpne(body.position).any();
            self.picked[count] = index as u32;
            count += usize::from(body.is_walker & is_moving & (body.first_pair != NONE));
        }
        for first in (0..count).step_by(4) {
            // The last walker fills any spare lanes.
            let walker = |lane: usize| self.picked[(first + lane).min(count - 1)];
            self.sidestep([walker(0), walker(1), walker(2), walker(3)], context);
        }
        self.block_unsafe_steps(&context.environment.bounds);
    }

    #[inline(never)]
    pub fn disturbed(&mut self) -> Disturbed<'_> {
        let mut count = 0;
        for (index, body) in self.bodies.iter().enumerate() {
            self.picked[count] = index as u32;
            count += usize::from(body.goal.cmpne(body.asked).any() | body.is_bumped);
        }
        Disturbed { bodies: &self.bodies, indexes: &self.picked[..count] }
    }

    /// Takes one step along a body's list of pairs, and returns the other body of that pair. Past
    /// the end of the list it returns the body itself, which sets no limit.
    #[inline(always)]
    fn next_neighbor(&self, body: u32, next_pair: &mut u32) -> &ContactBody {
        let is_past_end = *next_pair == NONE;
        let pair = &self.pairs[(*next_pair as usize).min(self.pairs.len() - 1)];
        let own_side = usize::from(pair.bodies[1] == body);
        *next_pair = select_unpredictable(is_past_end, NONE, pair.next[own_side]);
        &self.bodies[select_unpredictable(is_past_end, body, pair.bodies[1 - own_side]) as usize]
    }

    /// Bends the steps of four walkers round their neighbours. A walker may be given twice.
    #[inline(never)]
    fn sidestep(&mut self, walkers: [u32; 4], context: &CollisionContext) {
        let bounds = &context.environment.bounds;
        let walker = |lane: usize| &self.bodies[walkers[lane] as usize];
        let [a, b, c, d] = [walker(0), walker(1), walker(2), walker(3)];
        let position = Vec2x4::from_lanes([a.position, b.position, c.position, d.position]);
        let wanted_step = Vec2x4::from_lanes([a.goal, b.goal, c.goal, d.goal]) - position;
        let step_length = wanted_step.length();
        let radius = f32x4::from_array([a.radius, b.radius, c.radius, d.radius]);
        let rounding = f32x4::from_array([
            rounding_error(a.position, bounds),
            rounding_error(b.position, bounds),
            rounding_error(c.position, bounds),
            rounding_error(d.position, bounds),
        ]);

        // Walk the four lists of pairs side by side, until all have ended.
        let mut next = [a.first_pair, b.first_pair, c.first_pair, d.first_pair];
        self.limits.clear();
        while next[0] & next[1] & next[2] & next[3] != NONE {
            let of_a = self.next_neighbor(walkers[0], &mut next[0]);
            let of_b = self.next_neighbor(walkers[1], &mut next[1]);
            let of_c = self.next_neighbor(walkers[2], &mut next[2]);
            let of_d = self.next_neighbor(walkers[3], &mut next[3]);
            let offset = Vec2x4::from_lanes([
                bounds.offset(a.position, of_a.position),
                bounds.offset(b.position, of_b.position),
                bounds.offset(c.position, of_c.position),
                bounds.offset(d.position, of_d.position),
            ]);
            let radii =
                radius + f32x4::from_array([of_a.radius, of_b.radius, of_c.radius, of_d.radius]);
            let clearance = radii * splat(RADIUS_MARGIN) + rounding;
            let slots = u32x4::from_array([of_a.slot, of_b.slot, of_c.slot, of_d.slot]);
            self.limits.push(StepLimit::new(slots, offset, clearance, step_length));
        }

        let bent = sidestep::bend(
            wanted_step,
            step_length,
            #[inline(always)]
            |step| sidestep::worst_violation(&self.limits, step, step_length, &context.columns.id),
        );
        let goal = position + bent.step;
        let mut lanes = bent.lane_bits;
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize % 4;
            let body = &mut self.bodies[walkers[lane] as usize];
            body.goal =
                context.environment.terrain(body.radius).slide(body.position, goal.lane(lane));
            body.is_bent = true;
            lanes &= lanes - 1;
        }
    }

    /// Marks those whose steps would still bring them too near.
    #[inline(never)]
    fn block_unsafe_steps(&mut self, bounds: &Bounds) {
        for &Pair { bodies, .. } in &self.pairs {
            let a = &self.bodies[bodies[0] as usize];
            let b = &self.bodies[bodies[1] as usize];
            if let Some(must_stop) = a.collision_with(b, bounds) {
                for side in 0..2 {
                    let body = &mut self.bodies[bodies[side] as usize];
                    body.is_blocked |= must_stop[side];
                    body.is_bumped = true;
                }
            }
        }
    }
}
