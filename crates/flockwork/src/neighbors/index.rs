//! The grids of one tick.

use super::grid::{Grid, mean_spacing};
use super::sets::{NeighborSets, Searcher};
use crate::agents::columns::Columns;
use crate::agents::storage::Agents;
use crate::space::bounds::Bounds;
use std::ops::Range;

/// A grid for each set, of the positions as the tick began.
#[derive(Default)]
pub struct SpatialIndex {
    /// By set.
    pub grids: Vec<Grid>,
    /// Working memory: the slots of one set.
    members: Vec<Range<usize>>,
}

impl SpatialIndex {
    pub fn build(&mut self, agents: &Agents, sets: &NeighborSets, bounds: &Bounds) {
        self.grids.resize_with(sets.list.len(), Grid::default);
        for (set, grid) in sets.list.iter().zip(&mut self.grids) {
            self.members.clear();
            agents.collect_slots(&set.archetypes, &mut self.members);
            // Storage is unsorted only for the inspector, to which the tuning does not matter.
            let population = |searcher: &&Searcher| {
                let archetype = searcher.archetype as usize;
                if agents.is_sorted() { agents.slots_of(archetype).len() } else { 0 }
            };
            let radius = match set.searchers.iter().max_by_key(population) {
                Some(commonest) => commonest.radius,
                None => mean_spacing(&agents.columns, &self.members),
            };
            grid.build(&agents.columns, &self.members, radius, bounds);
        }
    }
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
}
