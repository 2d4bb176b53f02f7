//! One agent's search for those nearest to it: whom it accepts, and the best that it has met.

use super::grid::Found;
use super::perception::is_in_view;
use crate::agents::columns::Columns;
use crate::base::dimensions::Dimensions;
use crate::space::bounds::Bounds;
use glam::Vec3;
use std::collections::BinaryHeap;

/// Stands for no one flock: that of an agent whose flock has no set, or of agents of several.
pub const NO_FLOCK: u32 = u32::MAX;

/// Who looks for whom. An agent never finds itself.
#[derive(Clone, Copy)]
pub struct NearestQuery {
    pub slot: usize,
    /// The most agents to find. It is at least 1.
    pub count: usize,
    /// Only those who are closer than this count.
    pub radius: f32,
    /// The searcher's field of view, as in `Perception`.
    pub view_threshold: Option<f32>,
    /// The set of a flock whose members do not count.
    pub except: Option<u32>,
}

impl NearestQuery {
    /// Looks for the one nearest other agent, all round and at any distance.
    pub fn nearest_to(slot: usize) -> Self {
        Self { slot, count: 1, radius: f32::INFINITY, view_threshold: None, except: None }
    }
}

/// What a search reads of the agents.
#[derive(Clone, Copy)]
pub struct Population<'a> {
    pub columns: &'a Columns,
    pub bounds: &'a Bounds,
    /// By archetype: the set of its flock. It may end early, and the rest then have none.
    pub flock_sets: &'a [u32],
}

impl Population<'_> {
    /// The set of an agent's flock, or [`NO_FLOCK`].
    #[inline(always)]
    pub fn flock_of(&self, slot: u32) -> u32 {
        let archetype = self.columns.archetype_of(slot as usize);
        self.flock_sets.get(archetype).copied().unwrap_or(NO_FLOCK)
    }
}

/// The nearest of the candidates that have been offered to it, with ties by id. So the result is
/// the same in whatever order a grid or a tree offers them.
pub struct Shortlist<'a> {
    pub population: Population<'a>,
    pub query: NearestQuery,
    pub position: Vec3,
    pub direction: Vec3,
    /// The furthest is on top.
    heap: BinaryHeap<Found>,
    /// A candidate gets on the list only with a sort key below this.
    key_to_beat: u64,
}

impl<'a> Shortlist<'a> {
    /// `memory` is reused for the list, and [`Shortlist::into_found`] gives it back.
    #[inline(always)]
    pub fn new(population: Population<'a>, query: NearestQuery, mut memory: Vec<Found>) -> Self {
        memory.clear();
        Self {
            population,
            query,
            position: population.columns.position_xyz(query.slot),
            direction: population.columns.direction_xyz(query.slot),
            heap: memory.into(),
            key_to_beat: Found::key_of(query.radius * query.radius, 0),
        }
    }

    /// Forgets all who were offered, so that they can be offered again.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.heap.clear();
        self.key_to_beat = Found::key_of(self.query.radius * self.query.radius, 0);
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.heap.len() == self.query.count
    }

    /// Whether an agent with this sort key is near enough to get on the list.
    #[inline(always)]
    pub fn has_room_for(&self, sort_key: u64) -> bool {
        sort_key < self.key_to_beat
    }

    /// The squared distance beyond which nobody gets on the list any more.
    #[inline(always)]
    pub fn reach_squared(&self) -> f32 {
        Found::distance_squared_of(self.key_to_beat)
    }

    /// Offers the agent in `slot`, which is at `position`. Nobody may be offered twice.
    #[inline(always)]
    pub fn offer<D: Dimensions>(&mut self, slot: u32, position: Vec3) {
        let offset = self.population.bounds.offset_xyz(self.position, position);
        if D::length_squared(offset) <= self.reach_squared() {
            self.consider(slot, offset);
        }
    }

    #[inline(never)]
    fn consider(&mut self, slot: u32, offset: Vec3) {
        let NearestQuery { view_threshold, except, .. } = self.query;
        let candidate =
            Found::new(self.population.columns.id[slot as usize], slot as usize, offset);
        let is_accepted = candidate.slot != self.query.slot
            && self.has_room_for(candidate.sort_key())
            && except.is_none_or(|flock| flock != self.population.flock_of(slot))
            && is_in_view(view_threshold, self.direction, offset);
        if !is_accepted {
            return;
        }
        if !self.is_full() {
            self.heap.push(candidate);
        } else if let Some(mut furthest) = self.heap.peek_mut() {
            *furthest = candidate;
        }
        if self.is_full()
            && let Some(furthest) = self.heap.peek()
        {
            self.key_to_beat = furthest.sort_key();
        }
    }

    /// Those on the list, in no set order.
    #[inline(always)]
    pub fn into_found(self) -> Vec<Found> {
        self.heap.into_vec()
    }
}
