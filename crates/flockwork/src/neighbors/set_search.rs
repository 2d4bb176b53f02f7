//! Finds the nearest members of a set, on its grid or else in a k-d tree.
//!
//! The grid is there already, and is the quicker where the answer lies close by. But it can take a
//! whole pass over the set to find a far-off agent, or to find that there is none. A tree is never
//! that slow, but has to be built first. So the grid works on *credit*: each search earns about
//! what the tree would take for it, and pays for what it tests. When the credit runs out, the tree
//! is built, and takes the rest of the tick's searches. Either gives the same answer.

use super::grid::{Found, Grid};
use super::kd_tree::KdTree;
use super::shortlist::{NearestQuery, Population, Shortlist};
use crate::base::dimensions::{Dimensions, Plane, Space};
use crate::base::math::fast_min;
use crate::space::bounds::Aabb3;
use std::cell::RefMut;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

// Credit is counted in tests of one candidate.

/// A tick starts with this much for each member. It is about half of what the tree costs to build,
/// and lets a few strays each search the whole set.
const CREDIT_PER_MEMBER: usize = 6;
/// A search earns this much, and some more for each agent that it is to find.
const CREDIT_PER_SEARCH: usize = 32;
const CREDIT_PER_FOUND: usize = 12;
/// What it costs to work out which cells to search, and to find each run of entries in them.
const COST_OF_ROUND: usize = 8;
pub(super) const COST_OF_RUN: usize = 2;
/// What a batch loses by searching one lane at a time, with the credit that those searches earn.
const COST_OF_LONE_SEARCHES: usize = 1000;

/// A set of at most this many is quicker to test whole than to look up.
const MOST_TESTED_WHOLE: usize = 16;
/// The first radius is this share of the grid's, times the root of the number to find. On a grid
/// that is tuned by spacing, such a disc holds about three times that number.
const FIRST_RADIUS_SHARE: f32 = 0.5;
/// A radius that is to take in a known distance is this much longer, since its square is rounded.
pub(super) const RADIUS_MARGIN: f32 = 1.001;

/// Working memory for the searches of one set.
#[derive(Default)]
pub struct SearchMemory {
    tree: KdTree,
    is_built: bool,
    /// Whether the set has been searched on this tick, and so has been given its credit.
    is_in_use: bool,
    /// What the grid may still spend.
    credit: usize,
    /// The result of the last search.
    found: Vec<Found>,
}

impl SearchMemory {
    /// Notes that agents have moved.
    pub fn invalidate(&mut self) {
        self.is_built = false;
        self.is_in_use = false;
    }
}

/// The grid has run out of credit.
struct OutOfCredit;

/// The searches of one set for its nearest members.
pub struct SetSearch<'a> {
    pub population: Population<'a>,
    pub grid: &'a Grid,
    memory: RefMut<'a, SearchMemory>,
}

impl<'a> SetSearch<'a> {
    #[inline(always)]
    pub fn new(
        population: Population<'a>,
        grid: &'a Grid,
        mut memory: RefMut<'a, SearchMemory>,
    ) -> Self {
        if !memory.is_in_use {
            memory.is_in_use = true;
            memory.credit = CREDIT_PER_MEMBER * grid.slots.len();
            // Room is made even if the tree is not needed yet, so that no later tick allocates.
            memory.tree.reset(grid.slots.len());
            memory.found.clear();
            memory.found.reserve(1);
        }
        Self { population, grid, memory }
    }

    /// The nearest members that the query accepts, in no set order. Ties go by id.
    #[inline(always)]
    pub fn find_nearest(&mut self, query: NearestQuery) -> &[Found] {
        if self.population.bounds.has_z {
            self.find_nearest_in::<Space>(query)
        } else {
            self.find_nearest_in::<Plane>(query)
        }
    }

    #[inline(never)]
    fn find_nearest_in<D: Dimensions>(&mut self, query: NearestQuery) -> &[Found] {
        let found = std::mem::take(&mut self.memory.found);
        let mut shortlist = Shortlist::new(self.population, query, found);
        if self.grid.slots.len() <= MOST_TESTED_WHOLE {
            offer_run::<D>(self.grid, 0..self.grid.slots.len(), &mut shortlist);
        } else if self.memory.is_built || self.search_grid::<D>(&mut shortlist).is_break() {
            self.build_tree();
            shortlist.clear();
            self.memory.tree.search::<D>(&mut shortlist);
        }
        self.memory.found = shortlist.into_found();
        &self.memory.found
    }

    /// The tree, for a batch that the grid could not serve. It is built only once the searches made
    /// without it have cost as much as building it does.
    pub fn tree_for_batch(&mut self) -> Option<&KdTree> {
        if !self.memory.is_built
            && pay(&mut self.memory.credit, COST_OF_LONE_SEARCHES).is_continue()
        {
            return None;
        }
        self.build_tree();
        Some(&self.memory.tree)
    }

    /// Makes room for a search for `count` agents, so that none on a later tick allocates.
    pub fn reserve(&mut self, count: usize) {
        self.memory.found.clear();
        self.memory.found.reserve(count);
    }

    /// Whether any other member is closer than `radius` to the agent in `slot`.
    pub fn has_any_within(&mut self, slot: usize, radius: f32) -> bool {
        // A wide radius takes in many cells, of which the agent's own is the likeliest to answer.
        for reach in [0.0, radius] {
            let first = if self.population.bounds.has_z {
                self.first_within::<Space>(slot, radius, reach)
            } else {
                self.first_within::<Plane>(slot, radius, reach)
            };
            match first {
                Continue(()) => {}
                Break(Ok(())) => return true,
                Break(Err(OutOfCredit)) => {
                    self.build_tree();
                    let query = NearestQuery { radius, ..NearestQuery::nearest_to(slot) };
                    return !self.find_nearest(query).is_empty();
                }
            }
        }
        false
    }

    /// Goes through the cells within `reach` of an agent, up to the first other one within `radius`.
    #[inline(always)]
    fn first_within<D: Dimensions>(
        &mut self,
        slot: usize,
        radius: f32,
        reach: f32,
    ) -> ControlFlow<Result<(), OutOfCredit>> {
        let Population { columns, bounds, .. } = self.population;
        let grid = self.grid;
        let position = columns.position_in::<D>(slot);
        let credit = &mut self.memory.credit;
        *credit = credit.saturating_add(CREDIT_PER_SEARCH);
        grid.try_for_each_run::<D, _>(Aabb3::point(position), reach, |run| {
            pay(credit, COST_OF_RUN).map_break(Err)?;
            for entry in run {
                let offset =
                    bounds.offset_xyz(position, grid.candidates::<D>().get(entry).position);
                if D::length_squared(offset) < radius * radius && grid.slots[entry] as usize != slot
                {
                    return Break(Ok(()));
                }
                pay(credit, 1).map_break(Err)?;
            }
            Continue(())
        })
    }

    /// Widens a search of the grid until nobody outside it could get on the list.
    #[inline(always)]
    fn search_grid<D: Dimensions>(
        &mut self,
        shortlist: &mut Shortlist,
    ) -> ControlFlow<OutOfCredit> {
        let grid = self.grid;
        let count = shortlist.query.count;
        let credit = &mut self.memory.credit;
        *credit = credit.saturating_add(CREDIT_PER_SEARCH + CREDIT_PER_FOUND * count);
        let root = if D::HAS_Z { libm::cbrtf(count as f32) } else { (count as f32).sqrt() };
        let mut radius = FIRST_RADIUS_SHARE * grid.radius * root;
        loop {
            pay(credit, COST_OF_ROUND)?;
            let mut tested = 0;
            grid.try_for_each_run::<D, _>(Aabb3::point(shortlist.position), radius, |run| {
                pay(credit, COST_OF_RUN + run.len())?;
                tested += run.len();
                offer_run::<D>(grid, run, shortlist);
                Continue(())
            })?;
            if shortlist.reach_squared() < radius * radius || tested == grid.slots.len() {
                return Continue(());
            }
            radius = fast_min(2.0 * radius, RADIUS_MARGIN * shortlist.reach_squared().sqrt());
            shortlist.clear();
        }
    }

    fn build_tree(&mut self) {
        if !self.memory.is_built {
            self.memory.tree.build(&self.population, &self.grid.slots);
            self.memory.is_built = true;
        }
    }
}

#[inline(always)]
fn offer_run<D: Dimensions>(grid: &Grid, run: Range<usize>, shortlist: &mut Shortlist) {
    let entries = grid.candidates::<D>().part(run.clone());
    let slots = &grid.slots[run];
    for (index, &slot) in slots.iter().enumerate() {
        shortlist.offer::<D>(slot, entries.get(index).position);
    }
}

#[inline(always)]
fn pay(credit: &mut usize, cost: usize) -> ControlFlow<OutOfCredit> {
    let Some(rest) = credit.checked_sub(cost) else { return Break(OutOfCredit) };
    *credit = rest;
    Continue(())
}
