//! Lists what one agent senses, nearest first, for its brain.

use super::grid::{Found, Grid, SearchRadii};
use crate::agents::columns::Columns;
use crate::base::dimensions::{Dimensions, Plane, Space};
use crate::base::simd::{int_bits, splat};
use crate::space::bounds::{Aabb3, Bounds};
use crate::space::environment::Environment;
use crate::space::obstacles::scenery::Scenery;
use glam::Vec3;
use wide::{f32x4, i32x4};

/// Up to this many agents are put in order by [`rank_by_distance`], and more by a sort.
const MOST_RANKED: usize = 32;

#[derive(Default)]
pub struct Sensors {
    /// All agents. It is built when the first of them senses on a tick.
    grid: Grid,
    is_grid_current: bool,
    /// The ranges of all who may sense on this tick, which the grid is tuned for.
    ranges: SearchRadii,
    /// The agents in range, nearest first.
    pub agents: Vec<Found>,
    /// The nearest point of each obstacle in range, nearest first.
    pub things: Vec<Found>,
    /// Room for the agents in range, in the order that they are met.
    unordered: Vec<Sensed>,
}

#[derive(Clone, Copy, Default)]
struct Sensed {
    slot: u32,
    offset: Vec3,
}

impl Sensed {
    #[inline(always)]
    fn found<D: Dimensions>(self, columns: &Columns) -> Found {
        Found::new_in::<D>(columns.id[self.slot as usize], self.slot as usize, self.offset)
    }
}

impl Sensors {
    /// Notes that agents have moved since the last call of [`Sensors::sense`], and how far they see.
    pub fn begin_tick(&mut self, ranges: SearchRadii) {
        self.ranges = ranges;
        self.is_grid_current = false;
    }

    /// Fills `agents` and `things` with what is within `range` of the agent in `slot`.
    pub fn sense(&mut self, environment: &Environment, columns: &Columns, slot: usize, range: f32) {
        if !self.is_grid_current {
            let everyone = 0..columns.len();
            let members = std::slice::from_ref(&everyone);
            let radius = self.ranges.grid_radius(columns, members);
            self.grid.build(columns, members, radius, &environment.bounds);
            self.is_grid_current = true;
        }
        if columns.has_z {
            self.sense_agents::<Space>(columns, slot, range, &environment.bounds);
        } else {
            self.sense_agents::<Plane>(columns, slot, range, &environment.bounds);
        }
        self.things.clear();
        find_things(environment.scenery(), columns.position_xyz(slot), range, &mut self.things);
        Found::sort(&mut self.things);
    }

    /// Who is in range, and who is nearer, cannot be predicted. So no branch asks either.
    #[inline(never)]
    fn sense_agents<D: Dimensions>(
        &mut self,
        columns: &Columns,
        slot: usize,
        range: f32,
        bounds: &Bounds,
    ) {
        let Self { grid, unordered, agents, .. } = self;
        let position = columns.position_in::<D>(slot);
        if unordered.len() < columns.len() {
            unordered.resize(columns.len(), Sensed::default());
        }
        // Copies stay in registers, where the writes of the loop cannot touch them.
        let bounds = *bounds;
        let unordered = &mut unordered[..];
        let mut count = 0;
        grid.for_each_run::<D>(Aabb3::point(position), range, |run| {
            let entries = grid.candidates::<D>().part(run.clone());
            let slots = &grid.slots[run];
            for (index, &other) in slots.iter().enumerate() {
                // Every candidate is written, and one that fails is overwritten by the next.
                let offset = bounds.offset_xyz(position, entries.get(index).position);
                unordered[count] = Sensed { slot: other, offset };
                let is_other = other as usize != slot;
                count += usize::from((D::length_squared(offset) < range * range) & is_other);
            }
        });

        let sensed = &unordered[..count];
        agents.clear();
        if let Some(order) = rank_by_distance::<D>(sensed) {
            agents.extend(order[..count].iter().map(
                #[inline(always)]
                |&index| sensed[index as usize].found::<D>(columns),
            ));
        } else {
            agents.extend(sensed.iter().map(|agent| agent.found::<D>(columns)));
            Found::sort(agents);
        }
    }
}

/// Adds to `things` the nearest point of each obstacle that is within `range` of a position.
#[inline(always)]
pub(super) fn find_things(scenery: Scenery, position: Vec3, range: f32, things: &mut Vec<Found>) {
    let position = position.as_dvec3();
    let range = f64::from(range);
    scenery.for_each_near(
        position - range,
        position + range,
        #[inline(always)]
        |index, obstacle| {
            let contact = scenery.nearest(obstacle, position);
            if contact.distance < range {
                // To an agent that stands on a thing, the thing's nearest point is its own position.
                let is_outside = contact.distance > 0.0;
                let offset =
                    if is_outside { (contact.point - position).as_vec3() } else { Vec3::ZERO };
                things.push(Found::new(obstacle.id, index, offset));
            }
        },
    );
}

/// The indexes of a few agents, nearest first. An agent's rank is the number who are nearer, which
/// lanes count without a branch. It is `None` if they are too many, or two are equally near.
#[inline(always)]
fn rank_by_distance<D: Dimensions>(sensed: &[Sensed]) -> Option<[u8; MOST_RANKED]> {
    if sensed.len() > MOST_RANKED {
        return None;
    }
    // A spare lane is infinitely far, so it ranks after everybody.
    let mut squares = [[f32::INFINITY; 4]; MOST_RANKED / 4];
    for (index, agent) in sensed.iter().enumerate() {
        squares.as_flattened_mut()[index] = D::length_squared(agent.offset);
    }
    let mut order = [0; MOST_RANKED];
    let mut taken_ranks = 0u32;
    for (four, &own) in squares[..sensed.len().div_ceil(4)].iter().enumerate() {
        let own = f32x4::from_array(own);
        let mut ranks = i32x4::ZERO;
        for &other in &squares.as_flattened()[..sensed.len()] {
            ranks -= int_bits(splat(other).simd_lt(own));
        }
        for (lane, &rank) in ranks.as_array().iter().enumerate() {
            order[rank as usize % MOST_RANKED] = (4 * four + lane) as u8;
            taken_ranks |= 1 << (rank as usize % MOST_RANKED);
        }
    }
    // A tie gives two agents one rank, and leaves the next rank untaken.
    (taken_ranks.trailing_ones() as usize >= sensed.len()).then_some(order)
}

/// Where a sensed agent appears from `observer`: its very position, unless it is seen over a
/// wrapped edge.
#[inline(always)]
pub fn apparent_position<D: Dimensions>(columns: &Columns, observer: Vec3, sensed: &Found) -> Vec3 {
    let position = columns.position_in::<D>(sensed.slot);
    let direct = position - observer;
    let is_direct =
        direct.truncate() == sensed.offset.truncate() && (!D::HAS_Z || direct.z == sensed.offset.z);
    if is_direct { position } else { observer + sensed.offset }
}
