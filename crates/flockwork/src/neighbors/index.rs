//! The grids of one tick.

use super::grid::{Grid, SearchRadii};
use super::set_search::{SearchMemory, SetSearch};
use super::sets::NeighborSets;
use super::shortlist::{NO_FLOCK, Population};
use crate::agents::columns::Columns;
use crate::agents::storage::Agents;
use crate::space::bounds::Bounds;
use std::cell::RefCell;
use std::ops::Range;

/// A grid for each set, of the positions as the tick began.
#[derive(Default)]
pub struct SpatialIndex {
    /// By set.
    pub grids: Vec<Grid>,
    /// By set. A search may build the set's tree, though all else only reads the index.
    searches: Vec<RefCell<SearchMemory>>,
    /// By archetype: the set of its flock.
    flock_sets: Vec<u32>,
    /// Working memory: the slots of one set.
    members: Vec<Range<usize>>,
}

impl SpatialIndex {
    pub fn build(&mut self, agents: &Agents, sets: &NeighborSets, bounds: &Bounds) {
        self.grids.resize_with(sets.list.len(), Grid::default);
        // Storage is unsorted only for the inspector, which may allocate.
        let runs = (!agents.is_sorted()).then(|| runs_by_archetype(&agents.columns));
        for (set, grid) in sets.list.iter().zip(&mut self.grids) {
            self.members.clear();
            match &runs {
                None => agents.collect_slots(&set.archetypes, &mut self.members),
                Some(runs) => {
                    let lists = set.archetypes.iter().filter_map(|&index| runs.get(index as usize));
                    self.members.extend(lists.flatten().cloned());
                }
            }
            let mut radii = SearchRadii::default();
            for searcher in &set.searchers {
                // The inspector runs one agent, so to it the tuning hardly matters.
                let archetype = searcher.archetype as usize;
                let population =
                    if agents.is_sorted() { agents.slots_of(archetype).len() } else { 1 };
                radii.add(searcher.radius, population);
            }
            let radius = radii.grid_radius(&agents.columns, &self.members);
            grid.build(&agents.columns, &self.members, radius, bounds);
        }

        self.searches.resize_with(sets.list.len(), RefCell::default);
        for memory in &mut self.searches {
            memory.get_mut().invalidate();
        }
        self.list_flocks(sets);
    }

    fn list_flocks(&mut self, sets: &NeighborSets) {
        self.flock_sets.clear();
        for set in sets.flocks() {
            for archetype in sets.list[set].archetypes.iter().map(|&archetype| archetype as usize) {
                if self.flock_sets.len() <= archetype {
                    self.flock_sets.resize(archetype + 1, NO_FLOCK);
                }
                self.flock_sets[archetype] = set as u32;
            }
        }
    }

    /// Begins to search a set for its nearest members. A set has one search under way at a time.
    #[inline(always)]
    pub fn search<'a>(
        &'a self,
        set: usize,
        columns: &'a Columns,
        bounds: &'a Bounds,
    ) -> SetSearch<'a> {
        let population = self.population(columns, bounds);
        SetSearch::new(population, &self.grids[set], self.searches[set].borrow_mut())
    }

    #[inline(always)]
    pub fn population<'a>(&'a self, columns: &'a Columns, bounds: &'a Bounds) -> Population<'a> {
        Population { columns, bounds, flock_sets: &self.flock_sets }
    }
}

/// The runs of slots that each archetype has in unsorted storage. One pass serves all the sets.
fn runs_by_archetype(columns: &Columns) -> Vec<Vec<Range<usize>>> {
    let mut runs = Vec::new();
    let mut start = 0;
    for run in columns.archetype.chunk_by(|a, b| a == b) {
        let archetype = run[0] as usize;
        runs.resize(runs.len().max(archetype + 1), Vec::new());
        runs[archetype].push(start..start + run.len());
        start += run.len();
    }
    runs
}

/// All that a search for neighbours reads.
#[derive(Clone, Copy)]
pub struct NeighborContext<'a> {
    pub columns: &'a Columns,
    pub bounds: &'a Bounds,
    pub sets: &'a NeighborSets,
    pub index: &'a SpatialIndex,
}

impl<'a> NeighborContext<'a> {
    #[inline(always)]
    pub fn grid(&self, set: usize) -> &'a Grid {
        &self.index.grids[set]
    }

    /// See [`SpatialIndex::search`].
    #[inline(always)]
    pub fn search(&self, set: usize) -> SetSearch<'a> {
        self.index.search(set, self.columns, self.bounds)
    }
}
