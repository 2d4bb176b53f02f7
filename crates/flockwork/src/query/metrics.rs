//! Order parameters of a group.

use crate::agents::columns::Columns;
use crate::base::math::unit_or_zero;
use crate::neighbors::grid::{Grid, NearestSearch, mean_spacing};
use crate::space::bounds::{Bounds, Edge};
use crate::state::State;
use crate::state::archetype::Archetype;
use crate::state::archetype_table::ArchetypeTable;
use glam::DVec2;
use std::f64::consts::TAU;
use std::iter::Sum;
use std::ops::{Div, Range};

/// How ordered a group is. An empty one gives zeros and no centroid.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Metrics {
    /// How many agents were measured.
    pub count: u32,
    /// The length of the mean heading: 1 when all head one way.
    pub polarization: f64,
    /// The size of the mean cross product of the direction from the centroid with the
    /// heading: 1 when all circle one way.
    pub rotation: f64,
    /// The mean speed, backing up counted as moving.
    pub mean_speed: f64,
    /// The mean distance to the nearest other member.
    pub nearest_distance: f64,
    /// The mean position; in wrapped bounds, the circular mean on each axis.
    pub centroid: Option<[f64; 2]>,
    /// How many connected sets they form, two being linked when closer than the larger of
    /// their neighbour radii.
    pub clusters: u32,
}

/// For clusters, the neighbour radius of an agent that does not steer.
const DEFAULT_LINK_RADIUS: f32 = 1.5;

/// The agents that are being measured. There is at least one.
struct Sample<'a> {
    columns: &'a Columns,
    archetypes: &'a ArchetypeTable,
    bounds: &'a Bounds,
    /// In id order, so that sums have the same bits however storage is shuffled.
    slots: Vec<usize>,
    /// The same slots as ranges, for a grid.
    ranges: Vec<Range<usize>>,
}

/// Measures all agents, or those that carry a label.
pub fn metrics(state: &State, label: Option<&str>) -> Metrics {
    let is_member = |archetype: &Archetype| label.is_none_or(|label| archetype.carries(label));
    let slots = state.slots_where(&is_member);
    if slots.is_empty() {
        return Metrics::default();
    }
    let mut ranges = Vec::new();
    state.agents.collect_slots(&state.archetypes.indexes_where(&is_member), &mut ranges);
    let columns = &state.agents.columns;
    let bounds = &state.environment.bounds;
    let sample = Sample { columns, archetypes: state.table(), bounds, slots, ranges };

    let centroid = sample.centroid();
    let mean_heading = sample.mean(|slot| columns.direction(slot).as_dvec2());
    let mean_spin = sample.mean(|slot| {
        let outward = unit_or_zero(bounds.offset(centroid.as_vec2(), columns.position(slot)));
        f64::from(outward.perp_dot(columns.direction(slot)))
    });
    let mut grid = Grid::default();
    Metrics {
        count: sample.slots.len() as u32,
        // Rounding may take a mean of unit vectors just past 1.
        polarization: mean_heading.length().min(1.0),
        rotation: mean_spin.abs().min(1.0),
        mean_speed: sample.mean(|slot| f64::from(columns.speed[slot].abs())),
        nearest_distance: sample.mean_nearest_distance(&mut grid),
        centroid: Some(centroid.into()),
        clusters: sample.count_clusters(&mut grid),
    }
}

impl Sample<'_> {
    fn mean<T: Sum + Div<f64, Output = T>>(&self, term: impl FnMut(usize) -> T) -> T {
        self.slots.iter().copied().map(term).sum::<T>() / self.slots.len() as f64
    }

    fn centroid(&self) -> DVec2 {
        if self.bounds.edge == Edge::Wrap {
            return DVec2::new(self.circular_mean(0), self.circular_mean(1));
        }
        self.mean(|slot| self.columns.position(slot).as_dvec2())
    }

    /// Bends a wrapped axis into a circle, and gives the coordinate in the direction of the mean.
    fn circular_mean(&self, axis: usize) -> f64 {
        let min = f64::from(self.bounds.min[axis]);
        let size = f64::from(self.bounds.size[axis]);
        let on_circle = self.mean(|slot| {
            let (sin, cos) =
                libm::sincos((f64::from(self.columns.position(slot)[axis]) - min) / size * TAU);
            DVec2::new(cos, sin)
        });
        min + (libm::atan2(on_circle.y, on_circle.x) / TAU + 1.0).fract() * size
    }

    fn link_radius(&self, slot: usize) -> f32 {
        let plan = self.archetypes.plan_of(self.archetypes.compiled_of(self.columns, slot));
        plan.map_or(DEFAULT_LINK_RADIUS, |plan| plan.perception.radius)
    }

    fn mean_nearest_distance(&self, grid: &mut Grid) -> f64 {
        let Self { columns, bounds, .. } = *self;
        let radius = mean_spacing(columns, &self.ranges).min(self.link_radius(self.slots[0]));
        grid.build(columns, &self.ranges, radius, bounds);
        let mut found = Vec::new();
        self.mean(|slot| {
            let search = NearestSearch { columns, bounds, accepts: &|other, _| other != slot };
            grid.nearest(columns.position(slot), 1, &search, &mut found);
            found.first().map_or(0.0, |nearest| nearest.offset.as_dvec2().length())
        })
    }

    /// Starts with everyone apart, and joins each agent to its neighbours by union-find.
    fn count_clusters(&self, grid: &mut Grid) -> u32 {
        let Self { columns, bounds, .. } = *self;
        grid.build(columns, &self.ranges, self.link_radius(self.ranges[0].start), bounds);
        let mut parents: Vec<usize> = (0..columns.len()).collect();
        let mut count = grid.slots.len() as u32;
        for slot in grid.slots.iter().map(|&slot| slot as usize) {
            if count == 1 {
                break;
            }
            let own_root = find_root(&mut parents, slot);
            grid.for_each_within(
                columns.position(slot),
                self.link_radius(slot),
                bounds,
                |other, _| {
                    let their_root = find_root(&mut parents, other);
                    count -= u32::from(their_root != own_root);
                    parents[their_root] = own_root;
                },
            );
        }
        count
    }
}

/// The slot that stands for a slot's cluster. The way there is halved, for the next search.
#[inline(always)]
fn find_root(parents: &mut [usize], mut slot: usize) -> usize {
    while parents[slot] != slot {
        parents[slot] = parents[parents[slot]];
        slot = parents[slot];
    }
    slot
}
