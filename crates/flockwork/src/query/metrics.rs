//! Order parameters of a group.

use crate::agents::columns::Columns;
use crate::base::dimensions::Space;
use crate::base::math::unit_or_zero_xyz;
use crate::neighbors::kd_tree::KdTree;
use crate::neighbors::shortlist::{NearestQuery, Population, Shortlist};
use crate::space::bounds::{Bounds, Edge};
use crate::state::State;
use crate::state::archetype::Archetype;
use crate::state::archetype_table::ArchetypeTable;
use glam::{DVec2, DVec3};
use std::f64::consts::TAU;
use std::iter::Sum;
use std::ops::Div;

/// How ordered a group is. An empty one gives zeros and no centroid.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Metrics {
    /// How many agents were measured.
    pub count: u32,
    /// The length of the mean heading: 1 when all head one way.
    pub polarization: f64,
    /// The length of the mean cross product of the direction from the centroid with the
    /// heading: 1 when all circle one way.
    pub rotation: f64,
    /// The mean speed, backing up counted as moving.
    pub mean_speed: f64,
    /// The mean distance to the nearest other member.
    pub nearest_distance: f64,
    /// The mean position; in wrapped bounds, the circular mean on each axis.
    pub centroid: Option<[f64; 2]>,
    /// Its z, in three dimensions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub centroid_z: Option<f64>,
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
}

/// Measures all agents, or those that carry a label.
pub fn metrics(state: &State, label: Option<&str>) -> Metrics {
    let is_member = |archetype: &Archetype| label.is_none_or(|label| archetype.carries(label));
    let slots = state.slots_where(&is_member);
    if slots.is_empty() {
        return Metrics::default();
    }
    let columns = &state.agents.columns;
    let bounds = &state.environment.bounds;
    let sample = Sample { columns, archetypes: state.table(), bounds, slots };

    let centroid = sample.centroid();
    let mean_heading = sample.mean(|slot| columns.direction_xyz(slot).as_dvec3());
    let mean_spin = sample.mean(|slot| {
        let outward =
            unit_or_zero_xyz(bounds.offset_xyz(centroid.as_vec3(), columns.position_xyz(slot)));
        outward.cross(columns.direction_xyz(slot)).as_dvec3()
    });
    let mut tree = KdTree::default();
    let slots: Vec<u32> = sample.slots.iter().map(|&slot| slot as u32).collect();
    tree.build(&sample.population(), &slots);
    Metrics {
        count: sample.slots.len() as u32,
        // Rounding may take a mean of unit vectors just past 1.
        polarization: mean_heading.length().min(1.0),
        rotation: if bounds.has_z { mean_spin.length() } else { mean_spin.z.abs() }.min(1.0),
        mean_speed: sample.mean(|slot| f64::from(columns.speed[slot].abs())),
        nearest_distance: sample.mean_nearest_distance(&tree),
        centroid: Some(centroid.truncate().into()),
        centroid_z: bounds.has_z.then_some(centroid.z),
        clusters: tree.count_clusters(bounds, &|slot| sample.link_radius(slot)) as u32,
    }
}

impl Sample<'_> {
    fn mean<T: Sum + Div<f64, Output = T>>(&self, term: impl FnMut(usize) -> T) -> T {
        self.slots.iter().copied().map(term).sum::<T>() / self.slots.len() as f64
    }

    fn centroid(&self) -> DVec3 {
        if self.bounds.edge == Edge::Wrap {
            let z = if self.bounds.has_z { self.circular_mean(2) } else { 0.0 };
            return DVec3::new(self.circular_mean(0), self.circular_mean(1), z);
        }
        self.mean(|slot| self.columns.position_xyz(slot).as_dvec3())
    }

    /// Bends a wrapped axis into a circle, and gives the coordinate in the direction of the mean.
    fn circular_mean(&self, axis: usize) -> f64 {
        let min = f64::from(self.bounds.corners().min[axis]);
        let size = f64::from(self.bounds.size_xyz()[axis]);
        let on_circle = self.mean(|slot| {
            let (sin, cos) =
                libm::sincos((f64::from(self.columns.position_xyz(slot)[axis]) - min) / size * TAU);
            DVec2::new(cos, sin)
        });
        min + (libm::atan2(on_circle.y, on_circle.x) / TAU + 1.0).fract() * size
    }

    fn link_radius(&self, slot: usize) -> f32 {
        let plan = self.archetypes.plan_of(self.archetypes.compiled_of(self.columns, slot));
        plan.map_or(DEFAULT_LINK_RADIUS, |plan| plan.perception.radius)
    }

    fn mean_nearest_distance(&self, tree: &KdTree) -> f64 {
        // The searches go in the tree's order, in which each takes much the same way as the last.
        let mut distances = vec![0.0; self.columns.len()];
        let mut found = Vec::new();
        for slot in tree.slots() {
            let mut shortlist =
                Shortlist::new(self.population(), NearestQuery::nearest_to(slot), found);
            // In the plane every z is 0, so the search for space serves both.
            tree.search::<Space>(&mut shortlist);
            found = shortlist.into_found();
            if let Some(nearest) = found.first() {
                distances[slot] = nearest.offset.as_dvec3().length();
            }
        }
        self.mean(|slot| distances[slot])
    }

    /// No measure tells flocks apart.
    fn population(&self) -> Population<'_> {
        Population { columns: self.columns, bounds: self.bounds, flock_sets: &[] }
    }
}
