//! Keeps storage in a good order: by archetype always, and in a large world also by place.
//!
//! When agents that are near each other in the world are near each other in memory, the grids fill
//! from the cache. The order never changes a result.

use crate::agents::storage::{Agents, Reordering};
use crate::neighbors::grid::{Grid, mean_spacing};
use crate::space::bounds::Bounds;
use crate::state::archetype_table::ArchetypeTable;

/// Fewer agents than this fit in the cache in any order.
const FEWEST_TO_SORT: usize = 4096;
/// The ticks between two sorts by place. At this rate they add 1 to 2% to the mean tick.
const SORT_PERIOD: u64 = 32;
/// The same for solid agents, who move slowly, and whose states are dear to shuffle.
const SOLID_SORT_PERIOD: u64 = 128;
/// Agents that have no search radius are sorted into rows of this many mean spacings.
const ROW_HEIGHT_IN_SPACINGS: f32 = 2.0;

#[derive(Default)]
pub struct SpatialSorter {
    reordering: Reordering,
    grid: Grid,
    /// How many ticks the world has been large enough to sort.
    ticks: u64,
}

impl SpatialSorter {
    /// Makes room beforehand, for a world in which any number of agents may change on any tick.
    pub fn reserve(&mut self, agent_count: usize) {
        self.reordering.reserve(agent_count);
    }

    pub fn sort_by_archetype(&mut self, agents: &mut Agents, archetypes: &ArchetypeTable) {
        agents.sort_by_archetype(archetypes.compiled.len(), &mut self.reordering);
    }

    /// Call it once a tick.
    pub fn sort_spatially_if_due(
        &mut self,
        agents: &mut Agents,
        archetypes: &ArchetypeTable,
        bounds: &Bounds,
    ) {
        if agents.columns.len() < FEWEST_TO_SORT {
            return;
        }
        if self.ticks.is_multiple_of(SORT_PERIOD) {
            self.sort_spatially(agents, archetypes, bounds);
        }
        self.ticks += 1;
    }

    /// Stores each archetype's agents in the order of a grid over them.
    fn sort_spatially(
        &mut self,
        agents: &mut Agents,
        archetypes: &ArchetypeTable,
        bounds: &Bounds,
    ) {
        let order = &mut self.reordering.order;
        order.clear();
        for (index, archetype) in archetypes.compiled.iter().enumerate() {
            let slots = agents.slots_of(index);
            if archetype.is_solid() && !self.ticks.is_multiple_of(SOLID_SORT_PERIOD) {
                order.extend(slots.map(|slot| slot as u32));
                continue;
            }
            let members = std::slice::from_ref(&slots);
            let radius = match archetypes.plan_of(archetype) {
                Some(plan) if plan.perception.nearest.is_none() => plan.perception.radius,
                _ => ROW_HEIGHT_IN_SPACINGS * mean_spacing(&agents.columns, members),
            };
            self.grid.build(&agents.columns, members, radius, bounds);
            order.extend_from_slice(&self.grid.slots);
        }
        agents.reorder(&mut self.reordering);
    }
}
