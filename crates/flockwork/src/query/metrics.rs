//! Order parameters of a group.

use crate::base::math::unit_or_zero;
use crate::neighbors::grid::{Grid, spacing};
use crate::space::bounds::Edge;
use crate::state::State;
use crate::state::archetype::Mind;
use glam::{DVec2, Vec2};
use std::f64::consts::TAU;
use std::ops::Range;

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

/// The neighbour radius of an agent that does not steer.
const DEFAULT_RADIUS: f32 = 1.5;

impl State {
    pub fn metrics(&self, group: Option<&str>) -> Metrics {
        let is_member = |archetype: &crate::state::archetype::Archetype| {
            group.is_none_or(|label| archetype.carries(label))
        };
        let (slots, columns, bounds) =
            (self.slots(&is_member), &self.agents.columns, &self.environment.bounds);
        if slots.is_empty() {
            return Metrics::default();
        }
        // Sums go in id order, so that the figures too are the same everywhere.
        let mean = |term: &mut dyn FnMut(usize) -> DVec2| {
            slots.iter().map(|&slot| term(slot)).sum::<DVec2>() / slots.len() as f64
        };
        let circular = |axis: usize| {
            let (min, size) = (f64::from(bounds.min[axis]), f64::from(bounds.size[axis]));
            let on_circle = mean(&mut |slot| {
                libm::sincos((f64::from(columns.position(slot)[axis]) - min) / size * TAU).into()
            });
            min + (libm::atan2(on_circle.x, on_circle.y) / TAU + 1.0).fract() * size
        };
        let centroid = match bounds.edge {
            Edge::Wrap => DVec2::new(circular(0), circular(1)),
            _ => mean(&mut |slot| columns.position(slot).as_dvec2()),
        };
        let spin_and_speed = mean(&mut |slot| {
            let outward = unit_or_zero(bounds.offset(centroid.as_vec2(), columns.position(slot)));
            Vec2::new(outward.perp_dot(columns.direction(slot)), columns.speed[slot].abs())
                .as_dvec2()
        });
        let (mut runs, mut grid, mut found) = (Vec::new(), Grid::default(), Vec::new());
        self.agents.collect_slots(&self.archetypes.select(&is_member), &mut runs);
        grid.build(columns, &runs, spacing(columns, &runs).min(self.link_radius(slots[0])), bounds);
        let nearest = mean(&mut |slot| {
            grid.nearest(
                (columns.position(slot), 1),
                (columns, bounds),
                &|other, _| other != slot,
                &mut found,
            );
            DVec2::splat(found.first().map_or(0.0, |nearest| nearest.offset.as_dvec2().length()))
        });
        Metrics {
            count: slots.len() as u32,
            polarization: mean(&mut |slot| columns.direction(slot).as_dvec2()).length().min(1.0),
            rotation: spin_and_speed.x.abs().min(1.0),
            mean_speed: spin_and_speed.y,
            nearest_distance: nearest.x,
            centroid: Some(centroid.into()),
            clusters: self.clusters(&runs, &mut grid),
        }
    }

    fn link_radius(&self, slot: usize) -> f32 {
        match self.role(slot).mind {
            Mind::Steering(plan) => self.archetypes.plans[plan as usize].radius,
            _ => DEFAULT_RADIUS,
        }
    }

    /// Union-find over the grid.
    fn clusters(&self, members: &[Range<usize>], grid: &mut Grid) -> u32 {
        let (columns, bounds) = (&self.agents.columns, &self.environment.bounds);
        grid.build(columns, members, self.link_radius(members[0].start), bounds);
        let mut parents: Vec<usize> = (0..columns.len()).collect();
        let root = |parents: &mut [usize], mut slot: usize| {
            while parents[slot] != slot {
                parents[slot] = parents[parents[slot]];
                slot = parents[slot];
            }
            slot
        };
        let mut count = grid.slots.len() as u32;
        for slot in grid.slots.iter().map(|&slot| slot as usize) {
            if count == 1 {
                break;
            }
            let own = root(&mut parents, slot);
            grid.within(columns.position(slot), self.link_radius(slot), bounds, |other, _| {
                let theirs = root(&mut parents, other);
                count -= u32::from(theirs != own);
                parents[theirs] = own;
            });
        }
        count
    }
}
