//! Finds the k nearest neighbours for all four lanes of a batch at once.
//!
//! It lists the batch's candidates, from the grid if they lie close by and otherwise from the k-d
//! tree. Among them it finds each lane's *cutoff*: the squared distance of the last neighbour that
//! the lane wants. The neighbours are then simply those within the cutoff. A lane is left
//! *unsettled* if the candidates are too many, or if the next one is just as near as the last,
//! since ties go by id.
//!
//! Indexes are taken modulo an array's length where they are known to be in range. That lets the
//! compiler drop its checks of bounds.

use super::general_scan::{NeighborQuery, Observer};
use super::grid::{SIEVE_OVERRUN, Sieve};
use super::kd_tree::{Entry, KdTree, Packet};
use super::ranking::keep_smallest;
use super::set_search::{COST_OF_RUN, RADIUS_MARGIN, SetSearch};
use super::shortlist::{NearestQuery, Population};
use crate::base::dimensions::Dimensions;
use crate::base::math::fast_min;
use crate::base::simd::splat;
use glam::Vec3;
use std::ops::ControlFlow::{Break, Continue};
use std::ops::Range;
use wide::f32x4;

/// The room for the candidates of one batch.
const MOST_CANDIDATES: usize = 512;
/// The grid may offer this many, and some more for each neighbour that is wanted. With more, a walk
/// of the tree is quicker.
const GRID_CANDIDATES: usize = 128;
const GRID_CANDIDATES_PER_NEIGHBOR: usize = 12;
/// A walk of the tree gives up after testing this many. That happens to a lane that sees hardly
/// anyone, which a search of its own handles better.
const MOST_TESTED_IN_TREE: usize = 1024;
/// This stands for a field of view of a quarter turn. A shared walk looks all round, so with a
/// narrower view it is slower than four searches that each keep to their own.
const NARROW_VIEW_THRESHOLD: f32 = 0.5;
/// The work for each candidate grows with the number of neighbours, so this is the most it takes.
const MOST_NEIGHBORS: usize = 32;
/// A batch tries at most this many radii on the grid, each up to twice the last.
const MOST_ATTEMPTS: usize = 3;

const _: () =
    assert!(GRID_CANDIDATES + GRID_CANDIDATES_PER_NEIGHBOR * MOST_NEIGHBORS <= MOST_CANDIDATES);

/// How far the neighbours of each lane reach.
#[derive(Clone, Copy, Default)]
pub struct Cutoffs {
    /// The squared distance of the furthest neighbour, in the lanes that are settled. It is the
    /// largest float if there are fewer neighbours than were wanted.
    pub distance_squared: f32x4,
    /// A mask of the lanes whose neighbours are exactly the candidates within that.
    pub is_settled: f32x4,
}

impl Cutoffs {
    /// `last` and `next` are from [`NearestLanes::rank`]. `is_complete` is a mask of the lanes that
    /// have nobody as near as `last` missing from the candidates.
    #[inline(always)]
    fn new([last, next]: [f32x4; 2], is_complete: f32x4) -> Self {
        let distance_squared = last.fast_min(splat(f32::MAX));
        Self { distance_squared, is_settled: is_complete & distance_squared.simd_lt(next) }
    }
}

/// Working memory. The arrays have an item for each candidate of one batch.
pub struct NearestLanes {
    runs: Vec<Range<usize>>,
    /// In space, the grid indexes of the candidates that have passed the sieve.
    sifted: [i32; MOST_CANDIDATES + SIEVE_OVERRUN],
    count: usize,
    slots: [u32; MOST_CANDIDATES],
    /// The squared distance from each lane. It is infinite if that lane does not accept it.
    distances: [f32x4; MOST_CANDIDATES],
    /// A copy of `distances`, from which the smallest are taken out.
    unranked: [f32x4; MOST_CANDIDATES],
}

impl Default for NearestLanes {
    fn default() -> Self {
        Self {
            runs: Vec::with_capacity(MOST_CANDIDATES / COST_OF_RUN),
            sifted: [0; MOST_CANDIDATES + SIEVE_OVERRUN],
            count: 0,
            slots: [0; MOST_CANDIDATES],
            distances: [f32x4::ZERO; MOST_CANDIDATES],
            unranked: [f32x4::ZERO; MOST_CANDIDATES],
        }
    }
}

/// Tells how far a candidate is from each lane of a batch.
struct Rangefinder<'a, D: Dimensions> {
    query: &'a NeighborQuery<'a, D>,
    observer: Observer<D>,
    population: Population<'a>,
    except: Option<u32>,
}

impl<D: Dimensions> Rangefinder<'_, D> {
    /// It is infinite in the lanes that are the candidate itself, or cannot see it.
    #[inline(always)]
    fn distance_squared(&self, slot: u32, position: Vec3) -> f32x4 {
        let seen = self.observer.see(position);
        let is_accepted = seen.in_view & self.query.is_other(slot);
        is_accepted.select(seen.distance_squared, splat(f32::INFINITY))
    }

    #[inline(always)]
    fn passes_filter(&self, slot: u32) -> bool {
        match self.except {
            Some(flock) => flock != self.population.flock_of(slot),
            None => true,
        }
    }
}

impl NearestLanes {
    /// Settles as many lanes as it cheaply can, starting with a guess at how far they must look.
    /// `wanted` is the query of any one lane.
    #[inline(always)]
    pub fn find_cutoffs<D: Dimensions>(
        &mut self,
        query: &NeighborQuery<D>,
        search: &mut SetSearch,
        wanted: &NearestQuery,
        mut radius: f32,
    ) -> Cutoffs {
        let mut cutoffs = Cutoffs::default();
        if wanted.count > MOST_NEIGHBORS {
            return cutoffs;
        }
        let rangefinder = Rangefinder {
            query,
            observer: Observer::at_any_distance(query),
            population: search.population,
            except: wanted.except,
        };
        let all_lanes = !f32x4::ZERO;
        for _ in 0..MOST_ATTEMPTS {
            let Some(mut offered) = self.find_runs(query, search, radius, wanted.count) else {
                break;
            };
            if D::HAS_Z {
                offered = self.list_sifted(&rangefinder, search, radius);
            } else {
                self.list_from_grid(&rangefinder, search);
            }
            let [last, next] = self.rank(wanted.count);
            let has_everyone = offered == search.grid.slots.len();
            let is_complete =
                if has_everyone { all_lanes } else { last.simd_lt(splat(radius * radius)) };
            cutoffs = Cutoffs::new([last, next], is_complete);
            if is_complete.all() {
                return cutoffs;
            }
            radius = fast_min(2.0 * radius, RADIUS_MARGIN * last.fast_reduce_max().sqrt());
        }

        if wanted.view_threshold.is_some_and(|threshold| threshold > NARROW_VIEW_THRESHOLD) {
            return cutoffs;
        }
        let Some(tree) = search.tree_for_batch() else { return cutoffs };
        if !self.list_from_tree(&rangefinder, tree, wanted.count) {
            return Cutoffs::default();
        }
        Cutoffs::new(self.rank(wanted.count), all_lanes)
    }

    /// Lists the grid's runs within `radius` of the batch. Returns how many entries they hold,
    /// unless those are too many to be worth testing for `neighbor_count` neighbours.
    #[inline(always)]
    fn find_runs<D: Dimensions>(
        &mut self,
        query: &NeighborQuery<D>,
        search: &SetSearch,
        radius: f32,
        neighbor_count: usize,
    ) -> Option<usize> {
        // In space the runs are sifted, which makes many more of them worth testing.
        let most = if D::HAS_Z {
            MOST_CANDIDATES
        } else {
            GRID_CANDIDATES + GRID_CANDIDATES_PER_NEIGHBOR * neighbor_count
        };
        self.runs.clear();
        let mut offered = 0;
        let listing =
            search.grid.try_for_each_run::<D, _>(query.batch.area.unpack(), radius, |run| {
                offered += run.len();
                if offered + COST_OF_RUN * (self.runs.len() + 1) > most {
                    return Break(());
                }
                self.runs.push(run);
                Continue(())
            });
        listing.is_continue().then_some(offered)
    }

    /// Writes a candidate at `index`.
    #[inline(always)]
    fn put(&mut self, index: usize, slot: u32, distance_squared: f32x4) {
        self.slots[index % MOST_CANDIDATES] = slot;
        self.distances[index % MOST_CANDIDATES] = distance_squared;
        self.unranked[index % MOST_CANDIDATES] = distance_squared;
    }

    /// Lists the candidates in the runs.
    #[inline(never)]
    fn list_from_grid<D: Dimensions>(&mut self, rangefinder: &Rangefinder<D>, search: &SetSearch) {
        let mut count = 0;
        for run in 0..self.runs.len() {
            let entries = search.grid.candidates::<D>().part(self.runs[run].clone());
            let slots = &search.grid.slots[self.runs[run].clone()];
            for (index, &slot) in slots.iter().enumerate() {
                // One that fails the filter is overwritten by the next, which takes no branch.
                self.put(
                    count,
                    slot,
                    rangefinder.distance_squared(slot, entries.get(index).position),
                );
                count += usize::from(rangefinder.passes_filter(slot));
            }
        }
        self.count = count;
    }

    /// Lists those of them who are within `radius` of the batch's box. Returns how many those are,
    /// before any filter.
    #[inline(never)]
    fn list_sifted<D: Dimensions>(
        &mut self,
        rangefinder: &Rangefinder<D>,
        search: &SetSearch,
        radius: f32,
    ) -> usize {
        let grid = search.grid;
        let sieve =
            Sieve::new(rangefinder.query.batch.area.unpack(), radius, search.population.bounds);
        let sifted_count = sieve.sift(grid, &self.runs, &mut self.sifted).len();
        let mut count = 0;
        for place in 0..sifted_count.min(MOST_CANDIDATES) {
            let index = self.sifted[place] as usize;
            let slot = grid.slots[index];
            self.put(
                count,
                slot,
                rangefinder.distance_squared(slot, grid.candidates::<D>().get(index).position),
            );
            count += usize::from(rangefinder.passes_filter(slot));
        }
        self.count = count;
        sifted_count
    }

    /// Lists everyone who is as near to some lane as that lane's last neighbour, and a few more.
    /// False if it had to give up.
    #[inline(never)]
    fn list_from_tree<D: Dimensions>(
        &mut self,
        rangefinder: &Rangefinder<D>,
        tree: &KdTree,
        neighbor_count: usize,
    ) -> bool {
        // Each lane's smallest distances so far, in ascending order. They start finite, so that a
        // candidate that no lane accepts is within nobody's reach.
        let unlimited = splat(f32::MAX);
        let mut smallest = [unlimited; MOST_NEIGHBORS];
        let smallest = &mut smallest[..neighbor_count];
        let mut reach_squared = unlimited;
        let mut tested = 0;
        self.count = 0;
        let mut visit = |leaf: &[Entry]| {
            tested += leaf.len();
            if tested > MOST_TESTED_IN_TREE || self.count + leaf.len() > MOST_CANDIDATES {
                return Break(());
            }
            for entry in leaf {
                let distance_squared = rangefinder.distance_squared(entry.slot, entry.position);
                if distance_squared.simd_le(reach_squared).any()
                    && rangefinder.passes_filter(entry.slot)
                {
                    self.put(self.count, entry.slot, distance_squared);
                    self.count += 1;
                    reach_squared = keep_smallest(smallest, distance_squared);
                }
            }
            Continue(reach_squared)
        };
        let mut packet = Packet {
            positions: rangefinder.query.batch.position,
            bounds: rangefinder.population.bounds,
            except: rangefinder.except,
            reach_squared: unlimited,
            visit: &mut visit,
        };
        tree.walk(&mut packet).is_continue()
    }

    /// The `rank`th smallest distance of each lane, and the one after it.
    ///
    /// Each sweep keeps the four smallest that are left. It does what [`keep_smallest`] does, but
    /// in registers, and leaves what sinks out at the end for the next sweep.
    #[inline(never)]
    fn rank(&mut self, rank: usize) -> [f32x4; 2] {
        let infinity = splat(f32::INFINITY);
        let mut ranked = [[infinity; 4]; MOST_NEIGHBORS / 4 + 1];
        for four in &mut ranked[..rank / 4 + 1] {
            let [mut first, mut second, mut third, mut fourth] = *four;
            for left in &mut self.unranked[..self.count] {
                let mut carried = *left;
                (first, carried) = (first.fast_min(carried), first.fast_max(carried));
                (second, carried) = (second.fast_min(carried), second.fast_max(carried));
                (third, carried) = (third.fast_min(carried), third.fast_max(carried));
                (fourth, *left) = (fourth.fast_min(carried), fourth.fast_max(carried));
            }
            *four = [first, second, third, fourth];
        }
        let ranked = ranked.as_flattened();
        [ranked[rank - 1], ranked[rank]]
    }

    /// The neighbours of the lanes that [`NearestLanes::find_cutoffs`] has just settled: their
    /// slots, and for each a mask of the lanes whose neighbour it is. It uses the candidates up.
    #[inline(always)]
    pub fn take_neighbors(&mut self, cutoffs: Cutoffs) -> (&[u32], &[f32x4]) {
        let masks = &mut self.unranked;
        // Most candidates are nobody's neighbour. Each is written, and overwritten if it is not.
        let mut kept = 0;
        for index in 0..std::mem::take(&mut self.count).min(MOST_CANDIDATES) {
            let mask = self.distances[index].simd_le(cutoffs.distance_squared) & cutoffs.is_settled;
            self.slots[kept % MOST_CANDIDATES] = self.slots[index];
            masks[kept % MOST_CANDIDATES] = mask;
            kept += usize::from(mask.any());
        }
        (&self.slots[..kept], &masks[..kept])
    }
}
