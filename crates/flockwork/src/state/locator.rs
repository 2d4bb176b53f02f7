//! Finds the agents near a point, between ticks.
//!
//! The grids of a tick hold the places that it began with, so they cannot answer. The first questions
//! are answered by a look at everyone, four at a time, which takes about a hundredth of a tick. If
//! many follow before the next tick, the agents are put into a spatial hash, which keeps up with the
//! edits that add, remove and move single agents.

use crate::agents::columns::Columns;
use crate::base::memory;
use crate::base::random::scramble;
use crate::base::simd::splat;
use crate::space::bounds::{Bounds, Edge};
use glam::{DVec3, Vec2, Vec3};
use std::cell::Cell;
use wide::f32x4;

/// Making a grid costs about as much as this many looks at everyone.
const SCANS_BEFORE_GRID: u32 = 32;
/// A grid serves the radii from its cells' width divided by the first to that width times the second.
const NARROWEST_RADIUS: f64 = 4.0;
const WIDEST_RADIUS: f64 = 2.0;
/// Cells are never narrower than this, so that a cell's index fits in its integer.
const NARROWEST_CELL: f64 = 1e-6;
/// A question that none of this many grids serves is answered by a look at everyone.
const MOST_GRIDS: usize = 6;
/// A search goes this much beyond its radius, to cover rounding.
const SEARCH_MARGIN: f64 = 1.001;
/// In `f32`, a wrapped offset may be out by this share of the bounds' largest coordinate.
const WRAPPED_ROUNDING: f32 = 2e-6;
/// These large odd numbers spread the three indexes of a cell over all the bits of a hash.
const AXIS_FACTORS: [u64; 3] = [1, 0x9e37_79b9_7f4a_7c15, 0xc2b2_ae3d_27d4_eb4f];
/// Ends a chain.
const NONE: u32 = u32::MAX;

/// The world as it now stands.
#[derive(Clone, Copy)]
pub struct Whereabouts<'a> {
    pub columns: &'a Columns,
    pub bounds: &'a Bounds,
    pub tick: u64,
    /// The id of the newest agent.
    pub last_id: u32,
}

/// An agent that has been found.
#[derive(Clone, Copy)]
pub struct Found {
    pub slot: usize,
    pub distance_squared: f64,
}

/// It is only a cache, so a clone is empty. That is also how an edit of several steps, which works on
/// a clone of the state and may move anyone, leaves no stale grid behind.
#[derive(Default)]
pub struct Locator(Cell<Grids>);

impl Clone for Locator {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Default)]
struct Grids {
    /// The tick that the rest is about.
    tick: u64,
    /// How many questions have been answered by a look at everyone.
    scan_count: u32,
    list: Vec<Grid>,
}

impl Locator {
    /// The agents whose centres are at most `radius` from a point within the bounds, in no set order.
    pub fn within(&self, center: Vec3, radius: f64, world: Whereabouts) -> Vec<Found> {
        let mut found = Vec::new();
        let mut offer = |slot: usize, position: Vec3| {
            let distance_squared = distance_squared(center, position, world.bounds);
            if distance_squared <= radius * radius {
                found.push(Found { slot, distance_squared });
            }
        };
        let mut grids = self.0.take();
        match grids.grid_for(radius, world) {
            Some(grid) => grid.offer_near(center, radius, world, &mut offer),
            None => offer_in_square(center.truncate(), radius, world, &mut |slot| {
                offer(slot, world.columns.position_xyz(slot));
            }),
        }
        self.0.set(grids);
        found
    }

    /// Must come before an edit changes the position of the agent in a slot.
    pub fn note_move(&mut self, slot: usize, to: Vec3, columns: &Columns, tick: u64) {
        let grids = self.0.get_mut();
        grids.catch_up(tick);
        for grid in &mut grids.list {
            grid.move_agent(columns.id[slot], columns.position_xyz(slot), to);
        }
    }
}

/// Offers the slot of every agent whose x and y are both within `radius` of a point's, and a few more.
fn offer_in_square(
    center: Vec2,
    radius: f64,
    Whereabouts { columns, bounds, .. }: Whereabouts,
    offer: &mut dyn FnMut(usize),
) {
    let is_wrapped = bounds.edge == Edge::Wrap;
    let rounding = if is_wrapped { WRAPPED_ROUNDING * bounds.largest_coordinate() } else { 0.0 };
    let reach = splat((radius * SEARCH_MARGIN) as f32 + rounding);
    // Where nothing wraps, the way round the world is never the shorter.
    let size = if is_wrapped { bounds.size } else { Vec2::INFINITY };
    let (x_fours, _) = columns.x.as_chunks::<4>();
    let (y_fours, _) = columns.y.as_chunks::<4>();
    for (four, (&x, &y)) in x_fours.iter().zip(y_fours).enumerate() {
        let gap = short_gaps(x, center.x, size.x).fast_max(short_gaps(y, center.y, size.y));
        if gap.simd_le(reach).any() {
            (4 * four..4 * four + 4).for_each(&mut *offer);
        }
    }
    (4 * x_fours.len()..columns.len()).for_each(offer);
}

/// How far four coordinates are from another, on an axis that wraps round after `size`.
#[inline(always)]
fn short_gaps(coordinates: [f32; 4], other: f32, size: f32) -> f32x4 {
    let direct = (f32x4::from(coordinates) - splat(other)).abs();
    direct.fast_min(splat(size) - direct)
}

/// It is worked out in double precision, as a program that checks the answer would do.
fn distance_squared(from: Vec3, to: Vec3, bounds: &Bounds) -> f64 {
    let direct = (to.as_dvec3() - from.as_dvec3()).abs();
    if bounds.edge != Edge::Wrap {
        return direct.length_squared();
    }
    direct.min(bounds.size_xyz().as_dvec3() - direct).length_squared()
}

impl Grids {
    fn catch_up(&mut self, tick: u64) {
        if self.tick != tick {
            *self = Self { tick, ..Self::default() };
        }
    }

    /// A grid that suits a radius and holds everyone, or `None` if it is better to look at everyone.
    fn grid_for(&mut self, radius: f64, world: Whereabouts) -> Option<&Grid> {
        self.catch_up(world.tick);
        self.list.retain(|grid| !grid.is_outgrown(world));
        let width = radius.max(NARROWEST_CELL);
        if let Some(index) = self.list.iter().position(|grid| grid.serves(width)) {
            self.list[index].add_newcomers(world);
            return Some(&self.list[index]);
        }
        self.scan_count += 1;
        if self.scan_count <= SCANS_BEFORE_GRID
            || self.list.len() == MOST_GRIDS
            || !width.is_finite()
        {
            return None;
        }
        self.scan_count = 0;
        self.list.push(Grid::new(width, world)?);
        self.list.last()
    }
}

/// Each cell is hashed to a bucket, and the entries of a bucket are chained.
struct Grid {
    cell_width: f64,
    origin: DVec3,
    /// It is 0 for z in the plane.
    cells_per_unit: DVec3,
    /// In wrapped bounds, how many cells go round each axis.
    cells_round: Option<DVec3>,
    /// By bucket: the index of its first entry. Their number is a power of two.
    firsts: Vec<u32>,
    /// Those of agents who have been removed stay, and a search passes over them.
    entries: Vec<Entry>,
    /// Agents with a higher id have not been added yet.
    last_id: u32,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    id: u32,
    /// Where the agent was stored when it was added. A removal may have moved it since.
    slot: u32,
    position: Vec3,
    /// The index of the next entry of its bucket.
    next: u32,
}

impl Entry {
    /// It is in no chain yet.
    fn of(slot: usize, columns: &Columns) -> Self {
        let position = columns.position_xyz(slot);
        Self { id: columns.id[slot], slot: slot as u32, position, next: NONE }
    }

    /// The present slot of its agent, if that lives.
    fn find(&self, columns: &Columns) -> Option<usize> {
        let slot = self.slot as usize;
        if columns.id.get(slot) == Some(&self.id) { Some(slot) } else { columns.find(self.id) }
    }
}

impl Grid {
    /// It is `None` if there is not enough memory.
    fn new(
        cell_width: f64,
        Whereabouts { columns, bounds, last_id, .. }: Whereabouts,
    ) -> Option<Self> {
        let axes = DVec3::new(1.0, 1.0, if bounds.has_z { 1.0 } else { 0.0 });
        let mut cells_per_unit = axes / cell_width;
        let mut cells_round = None;
        if bounds.edge == Edge::Wrap {
            let size = bounds.size_xyz().as_dvec3().max(DVec3::splat(f64::MIN_POSITIVE));
            let counts = (size * cells_per_unit).floor().max(DVec3::ONE);
            cells_per_unit = axes * counts / size;
            cells_round = Some(counts);
        }
        let mut grid = Self {
            cell_width,
            origin: bounds.corners().min.as_dvec3(),
            cells_per_unit,
            cells_round,
            firsts: Vec::new(),
            entries: Vec::new(),
            last_id,
        };
        grid.fill(columns)?;
        Some(grid)
    }

    /// Adds everyone by a counting sort, so that the entries of a chain lie side by side. In a large
    /// world, each step along a scattered chain would wait for memory.
    fn fill(&mut self, columns: &Columns) -> Option<()> {
        let bucket_count = columns.len().next_power_of_two();
        let mut buckets = Vec::new();
        memory::reserve(&mut buckets, columns.len()).ok()?;
        memory::reserve(&mut self.firsts, bucket_count).ok()?;
        memory::reserve(&mut self.entries, columns.len()).ok()?;
        self.firsts.resize(bucket_count, NONE);
        let mut ends = Vec::new();
        memory::reserve(&mut ends, bucket_count).ok()?;
        ends.resize(bucket_count, 0u32);
        for slot in 0..columns.len() {
            let bucket = self.bucket_of(self.cell_of_agent(columns.position_xyz(slot)));
            buckets.push(bucket);
            ends[bucket] += 1;
        }
        for bucket in 1..bucket_count {
            ends[bucket] += ends[bucket - 1];
        }
        self.entries.resize(columns.len(), Entry::default());
        for (slot, &bucket) in buckets.iter().enumerate() {
            ends[bucket] -= 1;
            let next = std::mem::replace(&mut self.firsts[bucket], ends[bucket]);
            self.entries[ends[bucket] as usize] = Entry { next, ..Entry::of(slot, columns) };
        }
        Some(())
    }

    fn serves(&self, radius: f64) -> bool {
        (self.cell_width / NARROWEST_RADIUS..=self.cell_width * WIDEST_RADIUS).contains(&radius)
    }

    /// Whether so many have been spawned since it was made that its chains would be long.
    fn is_outgrown(&self, world: Whereabouts) -> bool {
        let newcomers = (world.last_id - self.last_id) as usize;
        self.entries.len().saturating_add(newcomers) > 2 * self.firsts.len()
    }

    /// A cell is named by three whole numbers.
    fn cell_of(&self, point: DVec3) -> DVec3 {
        ((point - self.origin) * self.cells_per_unit).floor()
    }

    /// The cell itself, or its image within wrapped bounds.
    #[inline(always)]
    fn wrapped(&self, cell: DVec3) -> DVec3 {
        self.cells_round.map_or(cell, |counts| cell - (cell / counts).floor() * counts)
    }

    #[inline(always)]
    fn cell_of_agent(&self, position: Vec3) -> DVec3 {
        self.wrapped(self.cell_of(position.as_dvec3()))
    }

    fn bucket_of(&self, cell: DVec3) -> usize {
        let spread = |axis: usize| (cell[axis] as i64 as u64).wrapping_mul(AXIS_FACTORS[axis]);
        scramble(spread(0) ^ spread(1) ^ spread(2)) as usize & (self.firsts.len() - 1)
    }

    fn add(&mut self, slot: usize, columns: &Columns) {
        self.entries.push(Entry::of(slot, columns));
        self.link(self.entries.len() - 1);
    }

    /// Puts an entry at the front of the chain for its position.
    fn link(&mut self, index: usize) {
        let bucket = self.bucket_of(self.cell_of_agent(self.entries[index].position));
        self.entries[index].next = std::mem::replace(&mut self.firsts[bucket], index as u32);
    }

    fn add_newcomers(&mut self, Whereabouts { columns, last_id, .. }: Whereabouts) {
        while self.last_id < last_id {
            self.last_id += 1;
            if let Some(slot) = columns.find(self.last_id) {
                self.add(slot, columns);
            }
        }
    }

    /// It does nothing for an agent that has not been added yet.
    fn move_agent(&mut self, id: u32, from: Vec3, to: Vec3) {
        let bucket = self.bucket_of(self.cell_of_agent(from));
        let mut previous: Option<usize> = None;
        let mut index = self.firsts[bucket] as usize;
        while let Some(&entry) = self.entries.get(index) {
            if entry.id == id {
                match previous {
                    Some(previous) => self.entries[previous].next = entry.next,
                    None => self.firsts[bucket] = entry.next,
                }
                self.entries[index].position = to;
                self.link(index);
                return;
            }
            previous = Some(index);
            index = entry.next as usize;
        }
    }

    /// Offers the slot and the position of every living agent within `radius` of a point, once.
    fn offer_near(
        &self,
        center: Vec3,
        radius: f64,
        Whereabouts { columns, bounds, .. }: Whereabouts,
        offer: &mut dyn FnMut(usize, Vec3),
    ) {
        let reach = radius.max(NARROWEST_CELL) * SEARCH_MARGIN;
        let first = self.cell_of(center.as_dvec3() - reach);
        let mut last = self.cell_of(center.as_dvec3() + reach);
        if let Some(counts) = self.cells_round {
            last = last.min(first + counts - 1.0);
        }
        for z in first.z as i64..=last.z as i64 {
            for y in first.y as i64..=last.y as i64 {
                for x in first.x as i64..=last.x as i64 {
                    let cell = self.wrapped(DVec3::new(x as f64, y as f64, z as f64));
                    let mut index = self.firsts[self.bucket_of(cell)];
                    while let Some(entry) = self.entries.get(index as usize) {
                        // A bucket may hold other cells too, which have their own turn or none.
                        if distance_squared(center, entry.position, bounds) <= radius * radius
                            && self.cell_of_agent(entry.position) == cell
                            && let Some(slot) = entry.find(columns)
                        {
                            offer(slot, entry.position);
                        }
                        index = entry.next;
                    }
                }
            }
        }
    }
}
