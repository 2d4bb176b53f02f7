//! Gathers what one agent senses.

use super::{Neighbor, Thing};
use crate::agents::Columns;
use crate::cast::Role;
use crate::grid::{Found, Grid};
use crate::state::Field;
use glam::Vec2;

#[derive(Default)]
pub struct Sensors {
    grid: Grid,
    /// Whether the grid holds the present positions.
    pub is_indexed: bool,
    /// The agents in range, nearest first.
    pub agents: Vec<Found>,
    /// The obstacles in range, nearest first; `slot` is an index into their list.
    pub things: Vec<Found>,
}

impl Sensors {
    pub fn sense(&mut self, field: &Field, columns: &Columns, slot: usize, range: f32) {
        if !std::mem::replace(&mut self.is_indexed, true) {
            self.grid.build(
                columns,
                std::slice::from_ref(&(0..columns.len())),
                range,
                &field.bounds,
            );
        }
        let at = columns.at(slot);
        self.agents.clear();
        self.grid.within(at, range, &field.bounds, |other, offset| {
            if other != slot {
                self.agents.push(Found::new(columns.id[other], other, offset));
            }
        });
        self.things.clear();
        let (centre, reach) = (at.as_dvec2(), f64::from(range));
        field.obstacles.near(centre - reach, centre + reach, |index, obstacle| {
            let contact = obstacle.shape.nearest(centre);
            if contact.distance < reach {
                let offset = if contact.distance > 0.0 {
                    (contact.point - centre).as_vec2()
                } else {
                    Vec2::ZERO
                };
                self.things.push(Found::new(obstacle.id, index, offset));
            }
        });
        Found::sort(&mut self.agents);
        Found::sort(&mut self.things);
    }

    /// What was last sensed from `at`, as a Rust brain sees it.
    pub fn views(
        &self,
        (field, columns, roles): (&Field, &Columns, &[Role]),
        at: Vec2,
        (agents, things): (&mut Vec<Neighbor>, &mut Vec<Thing>),
    ) {
        agents.extend(self.agents.iter().map(|&Found { slot, offset, .. }| {
            let (role, image) =
                (&roles[columns.kind[slot] as usize], image(columns, slot, at, offset));
            Neighbor {
                id: columns.id[slot],
                x: image.x,
                y: image.y,
                speed: columns.speed[slot],
                radius: role.radius,
                dir: columns.dir(slot),
                prefab: role.prefab.clone(),
                body: role.settings.body.name(),
            }
        }));
        things.extend(self.things.iter().map(|found| {
            let (obstacle, point) = (&field.obstacles.list()[found.slot], at + found.offset);
            let (shape, _, solid) = obstacle.settings.traits();
            Thing {
                id: obstacle.id,
                shape,
                solid,
                x: point.x,
                y: point.y,
                layer: obstacle.layer.clone(),
            }
        }));
    }
}

/// Where the agent in `slot` appears from `at`: its very position, unless it is seen over an edge.
#[inline(always)]
pub fn image(columns: &Columns, slot: usize, at: Vec2, offset: Vec2) -> Vec2 {
    if columns.at(slot) - at == offset { columns.at(slot) } else { at + offset }
}
