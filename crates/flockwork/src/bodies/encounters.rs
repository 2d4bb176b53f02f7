//! The solid agents that may meet something on this tick, and what comes of it.
//!
//! They are few and scattered over storage, so they are copied into one short list and judged
//! there. A move happens only if it is safe both when the other agent moves and when it stays
//! put. So no verdict waits on another, and none depends on storage order.

use super::Body;
use super::candidates::Candidates;
use super::collide::{MARGIN, clearance, rounding};
use super::sidestep::{self, Limit};
use crate::agents::columns::Columns;
use crate::base::simd::splat;
use crate::minds::steering::Vec2x4;
use crate::space::bounds::Bounds;
use crate::state::State;
use glam::{DVec2, Vec2};
use std::hint::select_unpredictable;
use std::ops::Range;
use wide::{f32x4, f64x2, u32x4};

/// An agent in the list. Its place there is its seat.
#[derive(Clone, Copy, Default)]
pub struct Party {
    pub slot: u32,
    pub at: Vec2,
    /// Where it wanted to go, and where it goes unless it is blocked.
    pub asked: Vec2,
    pub goal: Vec2,
    radius: f32,
    first_pair: u32,
    pub is_walker: bool,
    pub is_blocked: bool,
    pub is_bumped: bool,
}

/// Two agents that are within each other's reach.
#[derive(Clone, Copy)]
struct Pair {
    seats: [u32; 2],
    /// The next pair of each of the two.
    next: [u32; 2],
}

const NONE: u32 = u32::MAX;

/// What is kept of every solid agent.
#[derive(Clone, Copy, Default)]
struct Entrant {
    /// Two agents cannot meet unless they are closer than the sum of their reaches.
    reach: f32,
    seat: u32,
}

#[derive(Default)]
pub struct Encounters {
    /// By slot.
    entrants: Vec<Entrant>,
    parties: Vec<Party>,
    pairs: Vec<Pair>,
    /// Room for a list of seats.
    picked: Vec<u32>,
    limits: Vec<Limit>,
}

/// Whether a disc that moves by `step` comes within `clearance` of a point at `offset` from it.
/// Moving away is always allowed, so that discs that touch can part.
#[inline(always)]
fn runs_into(offset: DVec2, step: DVec2, clearance: f64) -> bool {
    let closing = offset.dot(step);
    // A lane takes the smaller without a branch or a call.
    let share = f64x2::from_array([closing / step.length_squared(), 0.0]).fast_min(f64x2::ONE);
    let nearest = offset - step * share.as_array()[0];
    (closing > 0.0) & (nearest.length_squared() < clearance * clearance)
}

impl Encounters {
    /// Empties the list, and makes room for the agents of the first `slots` slots.
    pub fn clear(&mut self, slots: usize) {
        self.entrants.resize(slots, Entrant::default());
        self.picked.resize(slots + 1, 0);
        self.parties.clear();
        self.parties.reserve(slots);
        self.limits.clear();
        self.limits.reserve(32);
    }

    /// Notes how far an agent reaches on this tick. Every solid agent must be entered.
    #[inline(always)]
    pub fn enter(&mut self, slot: usize, reach: f32) {
        self.entrants[slot] = Entrant { reach, seat: NONE };
    }

    #[inline(always)]
    pub fn reach(&self, slot: usize) -> f32 {
        self.entrants[slot].reach
    }

    /// Puts an agent in the list, unless it is there, and returns its seat.
    #[inline(always)]
    fn seat(&mut self, slot: u32, columns: &Columns) -> usize {
        let seat = &mut self.entrants[slot as usize].seat;
        if *seat == NONE {
            *seat = self.parties.len() as u32;
            let at = columns.position(slot as usize);
            self.parties.push(Party { slot, at, first_pair: NONE, ..Party::default() });
        }
        *seat as usize
    }

    /// Seats an agent whom a wall or an obstacle has turned from the goal that it asked for.
    #[inline(never)]
    pub fn divert(
        &mut self,
        slot: usize,
        columns: &Columns,
        [asked, goal]: [Vec2; 2],
        is_bumped: bool,
    ) {
        let seat = self.seat(slot as u32, columns);
        self.parties[seat] = Party { asked, goal, is_bumped, ..self.parties[seat] };
    }

    /// Seats and pairs the candidates that are within each other's reach.
    #[inline(never)]
    pub fn introduce(&mut self, candidates: &Candidates, state: &State, goals: &[Vec2]) {
        let (columns, bounds) = (&state.agents.columns, &state.environment.bounds);
        let diverted = self.parties.len();
        self.pairs.clear();
        self.pairs.reserve(candidates.pairs.capacity());
        let mut near = [[0; 2]; 256];
        for candidates in candidates.pairs.chunks(near.len()) {
            let mut count = 0;
            for &pair in candidates {
                let (a, b) = (pair[0] as usize, pair[1] as usize);
                let reach = self.reach(a) + self.reach(b);
                let offset = bounds.offset(columns.position(a), columns.position(b));
                near[count % 256] = pair;
                count += usize::from(offset.length_squared() < reach * reach);
            }
            for &[a, b] in &near[..count] {
                let (a, b) = (self.seat(a, columns), self.seat(b, columns));
                let pair = self.pairs.len() as u32;
                let next = [self.parties[a].first_pair, self.parties[b].first_pair];
                (self.parties[a].first_pair, self.parties[b].first_pair) = (pair, pair);
                self.pairs.push(Pair { seats: [a as u32, b as u32], next });
            }
        }
        // In a loop of their own, these trips to memory overlap.
        for party in &mut self.parties[diverted..] {
            party.goal = goals[party.slot as usize];
            party.asked = party.goal;
        }
    }

    /// Works out where each party may go. `solids` has the slots of each solid kind.
    #[inline(never)]
    pub fn judge(&mut self, state: &State, solids: &[Range<usize>]) {
        let mut count = 0;
        for (seat, party) in self.parties.iter_mut().enumerate() {
            // The kind's first slot is sure to be in the cache, and the party's own is not.
            let archetype = solids.partition_point(|slots| slots.end <= party.slot as usize);
            let role = state.role(solids[archetype].start);
            (party.radius, party.is_walker) = (role.radius, matches!(role.body, Body::Walker(_)));
            self.picked[count] = seat as u32;
            let is_moving = party.goal.cmpne(party.at).any();
            count += usize::from(party.is_walker & is_moving & (party.first_pair != NONE));
        }
        for first in (0..count).step_by(4) {
            let seat = |lane: usize| self.picked[(first + lane).min(count - 1)];
            self.sidestep([seat(0), seat(1), seat(2), seat(3)], state);
        }
        self.block(&state.environment.bounds);
    }

    /// The parties, and the seats of those whose step is not the one that they asked for, or who
    /// were bumped.
    #[inline(never)]
    pub fn disturbed(&mut self) -> (&[Party], &[u32]) {
        let mut count = 0;
        for (seat, party) in self.parties.iter().enumerate() {
            self.picked[count] = seat as u32;
            count += usize::from(party.goal.cmpne(party.asked).any() | party.is_bumped);
        }
        (&self.parties, &self.picked[..count])
    }

    /// The party at the other end of the pair `next` of a seat, and the seat's pair after that.
    /// Past its last pair, it is the seat's own party.
    #[inline(always)]
    fn follow(&self, seat: u32, next: &mut u32) -> &Party {
        let pair = &self.pairs[(*next as usize).min(self.pairs.len() - 1)];
        let (mine, is_past) = (usize::from(pair.seats[1] == seat), *next == NONE);
        let (other, after) = (pair.seats[1 - mine], pair.next[mine]);
        *next = select_unpredictable(is_past, NONE, after);
        &self.parties[select_unpredictable(is_past, seat, other) as usize]
    }

    /// Bends the steps of four walkers round their neighbours. A seat may be given twice.
    #[inline(never)]
    fn sidestep(&mut self, seats: [u32; 4], state: &State) {
        let (bounds, party) =
            (&state.environment.bounds, |lane: usize| &self.parties[seats[lane] as usize]);
        let (a, b, c, d) = (party(0), party(1), party(2), party(3));
        let at = Vec2x4::from_lanes([a.at, b.at, c.at, d.at]);
        let wish = Vec2x4::from_lanes([a.goal, b.goal, c.goal, d.goal]) - at;
        let (radius, stride) =
            (f32x4::from_array([a.radius, b.radius, c.radius, d.radius]), wish.length());
        let slack = f32x4::from_array([
            rounding(a.at, bounds),
            rounding(b.at, bounds),
            rounding(c.at, bounds),
            rounding(d.at, bounds),
        ]);
        let mut next = [a.first_pair, b.first_pair, c.first_pair, d.first_pair];
        self.limits.clear();
        while next[0] & next[1] & next[2] & next[3] != NONE {
            let (p, q) = (self.follow(seats[0], &mut next[0]), self.follow(seats[1], &mut next[1]));
            let (r, s) = (self.follow(seats[2], &mut next[2]), self.follow(seats[3], &mut next[3]));
            let offset = Vec2x4::from_lanes([
                bounds.offset(a.at, p.at),
                bounds.offset(b.at, q.at),
                bounds.offset(c.at, r.at),
                bounds.offset(d.at, s.at),
            ]);
            let radii = radius + f32x4::from_array([p.radius, q.radius, r.radius, s.radius]);
            let slot = u32x4::from_array([p.slot, q.slot, r.slot, s.slot]);
            self.limits.push(Limit::new(slot, offset, radii * splat(MARGIN) + slack, stride));
        }
        let (step, mut bent) = sidestep::bend(wish, stride, &self.limits, &state.agents.columns.id);
        let to = at + step;
        while bent != 0 {
            let lane = bent.trailing_zeros() as usize & 3;
            let party = &mut self.parties[seats[lane] as usize];
            party.goal = state.environment.terrain(party.radius).slide(party.at, to.lane(lane));
            bent &= bent - 1;
        }
    }

    /// Marks those whose steps would bring them too near.
    #[inline(never)]
    fn block(&mut self, bounds: &Bounds) {
        for &Pair { seats, .. } in &self.pairs {
            let (a, b) = (&self.parties[seats[0] as usize], &self.parties[seats[1] as usize]);
            let offset = bounds.offset(a.at, b.at).as_dvec2();
            let (step_a, step_b) =
                (a.goal.as_dvec2() - a.at.as_dvec2(), b.goal.as_dvec2() - b.at.as_dvec2());
            let far = a.at.abs().max(b.at.abs());
            let kept = f64::from(clearance(a.radius + b.radius, far, bounds));
            let blocks = [runs_into(offset, step_a, kept), runs_into(-offset, step_b, kept)];
            if runs_into(offset, step_a - step_b, kept) | blocks[0] | blocks[1] {
                // Only when neither would hit the other standing still must both give way.
                let both = !blocks[0] && !blocks[1];
                for side in 0..2 {
                    let party = &mut self.parties[seats[side] as usize];
                    party.is_blocked |= blocks[side] || both;
                    party.is_bumped = true;
                }
            }
        }
    }
}
