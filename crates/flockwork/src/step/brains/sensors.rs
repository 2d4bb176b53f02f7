//! Gathers what one agent senses.

use super::{Neighbor, Thing};
use crate::agents::columns::Columns;
use crate::base::simd::splat;
use crate::neighbors::grid::{Found, Grid};
use crate::space::bounds::Bounds;
use crate::space::environment::Environment;
use crate::state::archetype::CompiledArchetype;
use glam::Vec2;
use wide::{f32x4, i32x4};

#[derive(Default)]
pub struct Sensors {
    grid: Grid,
    /// Whether the grid holds the present positions.
    pub is_indexed: bool,
    /// The agents in range, nearest first.
    pub agents: Vec<Found>,
    /// The obstacles in range, nearest first; `slot` is an index into their list.
    pub things: Vec<Found>,
    /// Room for the agents in range as they are met: each one's slot and offset.
    met: Vec<(u32, Vec2)>,
}

impl Sensors {
    pub fn sense(&mut self, environment: &Environment, columns: &Columns, slot: usize, range: f32) {
        if !std::mem::replace(&mut self.is_indexed, true) {
            self.grid.build(
                columns,
                std::slice::from_ref(&(0..columns.len())),
                range,
                &environment.bounds,
            );
        }
        let at = columns.position(slot);
        self.gather(columns, slot, range, &environment.bounds);
        self.things.clear();
        let (centre, reach) = (at.as_dvec2(), f64::from(range));
        environment.obstacles.for_each_near(centre - reach, centre + reach, |index, obstacle| {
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
        Found::sort(&mut self.things);
    }

    /// Fills `agents`. Who is in range and who is nearer are toss-ups, so no branch asks either.
    #[inline(never)]
    fn gather(&mut self, columns: &Columns, slot: usize, range: f32, bounds: &Bounds) {
        let (Self { grid, met, agents, .. }, at, mut count) = (self, columns.position(slot), 0);
        if met.len() < columns.len() {
            met.resize(columns.len(), (0, Vec2::ZERO));
        }
        grid.runs(at, at, range, |run| {
            let (entries, slots) = (&grid.entries[run.clone()], &grid.slots[run]);
            for index in 0..entries.len() {
                let offset = bounds.offset(at, entries[index].at);
                met[count] = (slots[index], offset);
                let is_other = slots[index] as usize != slot;
                count += usize::from((offset.length_squared() < range * range) & is_other);
            }
        });
        let found = |&(slot, offset): &(u32, Vec2)| {
            Found::new(columns.id[slot as usize], slot as usize, offset)
        };
        agents.clear();
        match nearest_first(&met[..count]) {
            Some(order) => {
                agents.extend(order[..count].iter().map(|&index| found(&met[index as usize])))
            }
            None => {
                agents.extend(met[..count].iter().map(found));
                Found::sort(agents);
            }
        }
    }

    /// What was last sensed from `at`, as a Rust brain sees it.
    pub fn views(
        &self,
        (environment, columns, roles): (&Environment, &Columns, &[CompiledArchetype]),
        at: Vec2,
        (agents, things): (&mut Vec<Neighbor>, &mut Vec<Thing>),
    ) {
        agents.extend(self.agents.iter().map(|&Found { slot, offset, .. }| {
            let (role, image) =
                (&roles[columns.archetype[slot] as usize], image(columns, slot, at, offset));
            Neighbor {
                id: columns.id[slot],
                x: image.x,
                y: image.y,
                speed: columns.speed[slot],
                radius: role.radius,
                dir: columns.direction(slot),
                prefab: role.prefab.clone(),
                body: role.settings.body.name(),
            }
        }));
        things.extend(self.things.iter().map(|found| {
            let (obstacle, point) = (&environment.obstacles.list()[found.slot], at + found.offset);
            let shape = obstacle.settings.shape_name();
            let solid = obstacle.is_solid;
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

/// The most agents that are put in order by counting those who are nearer than each.
const FEW: usize = 32;

/// The indexes of a few agents by distance. `None` if they are many, or two are as near.
#[inline(always)]
fn nearest_first(met: &[(u32, Vec2)]) -> Option<[u8; FEW]> {
    if met.len() > FEW {
        return None;
    }
    let mut squares = [[f32::INFINITY; 4]; FEW / 4];
    for (index, (_, offset)) in met.iter().enumerate() {
        squares.as_flattened_mut()[index] = offset.length_squared();
    }
    let (mut order, mut taken) = ([0; FEW], 0u32);
    for (four, &own) in squares[..met.len().div_ceil(4)].iter().enumerate() {
        let (own, mut nearer) = (f32x4::from_array(own), i32x4::ZERO);
        for &other in &squares.as_flattened()[..met.len()] {
            nearer -= splat(other).simd_lt(own).to_bits().cast_signed();
        }
        // A spare lane comes after everybody.
        for (lane, &rank) in nearer.as_array().iter().enumerate() {
            order[rank as usize % FEW] = (4 * four + lane) as u8;
            taken |= 1 << (rank as usize % FEW);
        }
    }
    (taken.trailing_ones() as usize >= met.len()).then_some(order)
}

/// Where the agent in `slot` appears from `at`: its very position, unless it is seen over an edge.
#[inline(always)]
pub fn image(columns: &Columns, slot: usize, at: Vec2, offset: Vec2) -> Vec2 {
    if columns.position(slot) - at == offset { columns.position(slot) } else { at + offset }
}
