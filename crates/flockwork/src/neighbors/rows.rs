//! Lists the neighbours of a batch for a formula's sense.
//!
//! There is one *row* for each agent or obstacle that any of the four lanes senses. It has that one's
//! slot or index, its offset from each lane, and a mask of the lanes that sense it.

use super::batch::Batch;
use super::general_scan::{NeighborQuery, Observer};
use super::grid::{Found, Grid, WindowFinder};
use super::index::NeighborContext;
use super::nearest_lanes::NearestLanes;
use super::nearest_scan::{GUESS_PER_LAST_REACH, query_of};
use super::perception::{NeighborFilter, Perception};
use super::sensors::find_things;
use crate::base::math::fast_max;
use crate::base::simd::{Vec2x4, splat, splat_uint};
use crate::json::name::Name;
use crate::space::bounds::Edge;
use crate::space::obstacles::Obstacles;
use flockwork_formula::{BATCHES_PER_GROUP, Column, Machine, Members};
use glam::Vec2;
use std::ops::Range;
use wide::{f32x4, u32x4};

/// Batches are listed until there are this many rows. A formula's columns then stay in the cache.
const ROWS_AT_ONCE: usize = 160;
/// Four agents search together if that covers at most this many squares of their search radius.
/// Four searches of their own would cover about 24, in rows of cells as high as the radius.
const MOST_SHARED_AREA: f32 = 32.0;
/// A batch seldom has more runs of candidates, or more obstacles in range, than this.
const USUAL_MOST: usize = 64;

/// A sense, in the form that a tick wants.
#[derive(Clone)]
pub struct Neighborhood {
    /// With `nearest`, its radius still counts.
    pub perception: Perception,
    pub sensed: Sensed,
}

#[derive(Clone)]
pub enum Sensed {
    Agents(NeighborFilter),
    /// Those of one layer, each at its nearest point.
    Obstacles(Name),
}

/// The rows of some batches. Their masks are in the formula's [`Members`].
pub struct Rows {
    pub offset_x: Column,
    pub offset_y: Column,
    /// The slot of each agent, or the index of each obstacle.
    pub indexes: Vec<u32>,
    count: usize,
}

/// Working memory for listing rows.
pub struct RowLister {
    pub rows: Rows,
    runs: Vec<Range<usize>>,
    things: Vec<Found>,
    nearest: Option<Box<NearestLanes>>,
}

impl Default for RowLister {
    fn default() -> Self {
        let offset_x = Column::with_room();
        let indexes = vec![0; offset_x.groups.len() * BATCHES_PER_GROUP];
        Self {
            rows: Rows { offset_x, offset_y: Column::with_room(), indexes, count: 0 },
            runs: Vec::with_capacity(USUAL_MOST),
            things: Vec::with_capacity(USUAL_MOST),
            nearest: None,
        }
    }
}

/// The rows that are still free, each list of the same length.
struct FreeRows<'a> {
    offset_x: &'a mut [f32x4],
    offset_y: &'a mut [f32x4],
    masks: &'a mut [f32x4],
    indexes: &'a mut [u32],
}

impl Rows {
    /// The next `count` rows.
    #[inline(always)]
    fn free<'a>(&'a mut self, masks: &'a mut Column, count: usize) -> FreeRows<'a> {
        let group_count = (self.count + count).div_ceil(BATCHES_PER_GROUP);
        if self.indexes.len() < self.count + count {
            self.indexes.resize((self.count + count).next_power_of_two(), 0);
        }
        let free = |column: &'a mut Column| {
            &mut column.first(group_count).as_flattened_mut()[self.count..][..count]
        };
        FreeRows {
            offset_x: free(&mut self.offset_x),
            offset_y: free(&mut self.offset_y),
            masks: free(masks),
            indexes: &mut self.indexes[self.count..][..count],
        }
    }

    /// Adds a row, unless no lane has it.
    #[inline(never)]
    fn push(&mut self, masks: &mut Column, index: u32, offset: Vec2x4, mask: f32x4) {
        self.free(masks, 1).put(0, index, offset, mask);
        self.count += usize::from(mask.any());
    }

    /// Fills the last group up with rows that belong to no lane.
    #[inline(always)]
    fn end_batch(&mut self, members: &mut Members) {
        // Writing all three that may be needed takes no branch.
        let mut free = self.free(&mut members.masks, BATCHES_PER_GROUP - 1);
        free.put(0, 0, Vec2x4::ZERO, f32x4::ZERO);
        free.put(1, 0, Vec2x4::ZERO, f32x4::ZERO);
        free.put(2, 0, Vec2x4::ZERO, f32x4::ZERO);
        self.count = self.count.next_multiple_of(BATCHES_PER_GROUP);
        members.ends.push(self.count / BATCHES_PER_GROUP);
    }

    /// Calls `visit` with the index and the offset of each row that one owner has. Owners are counted
    /// from the first lane of the first batch in `members`.
    #[inline(always)]
    pub fn for_each_of(&self, members: &Members, owner: usize, mut visit: impl FnMut(u32, Vec2)) {
        let groups = members.groups_of(owner / 4);
        let lane = owner % 4;
        let read = |column: &Column, row: usize| column.groups.as_flattened()[row].as_array()[lane];
        for row in groups.start * BATCHES_PER_GROUP..groups.end * BATCHES_PER_GROUP {
            if read(&members.masks, row).to_bits() != 0 {
                visit(
                    self.indexes[row],
                    Vec2::new(read(&self.offset_x, row), read(&self.offset_y, row)),
                );
            }
        }
    }
}

impl FreeRows<'_> {
    #[inline(always)]
    fn put(&mut self, row: usize, index: u32, offset: Vec2x4, mask: f32x4) {
        self.offset_x[row] = offset.x;
        self.offset_y[row] = offset.y;
        self.masks[row] = mask;
        self.indexes[row] = index;
    }
}

/// What one listing reads.
pub struct Search<'a> {
    pub context: &'a NeighborContext<'a>,
    pub obstacles: &'a Obstacles,
    pub neighborhood: &'a Neighborhood,
}

impl RowLister {
    /// Lists the rows of as many of `batches` as fit, from the one that `members` asks for on.
    #[inline(never)]
    pub fn list(&mut self, search: &Search, batches: &[[u32; 4]], members: &mut Members) {
        debug_assert!(batches.len() <= Machine::MOST_BATCHES);
        let Search { context, neighborhood: Neighborhood { perception, sensed }, .. } = *search;
        self.rows.count = 0;
        let mut windows = None;
        let mut nearest_reach = None;
        for &slots in &batches[members.first_batch..] {
            let query = NeighborQuery {
                context,
                perception,
                batch: &Batch::of_slots(context.columns, slots),
            };
            let masks = &mut members.masks;
            match *sensed {
                Sensed::Obstacles(ref layer) => {
                    self.list_obstacles(&query, search.obstacles, layer, masks)
                }
                Sensed::Agents(filter) if perception.nearest.is_some() => {
                    self.list_nearest(&query, filter, &mut nearest_reach, masks);
                }
                Sensed::Agents(filter) => {
                    let grid = context.grid(filter.set);
                    let windows =
                        windows.get_or_insert_with(|| WindowFinder::new(grid, perception.radius));
                    self.list_within_radius(&query, filter, windows, masks);
                }
            }
            self.rows.end_batch(members);
            if self.rows.count >= ROWS_AT_ONCE {
                break;
            }
        }
    }

    #[inline(always)]
    fn list_within_radius(
        &mut self,
        query: &NeighborQuery,
        filter: NeighborFilter,
        windows: &WindowFinder,
        masks: &mut Column,
    ) {
        let NeighborQuery { context, perception, batch } = *query;
        let grid = context.grid(filter.set);
        let reach = fast_max(perception.radius, grid.radius);
        let covered = batch.area.unpack().size() / reach + 2.0;
        if covered.x * covered.y > MOST_SHARED_AREA {
            return self.list_apart(query, filter, masks);
        }
        let is_plain = perception.view_threshold.is_none() && filter.except.is_none();
        let Some(window) = windows.find(batch.area.sides).filter(|_| is_plain) else {
            return self.list_in_general(query, filter, !f32x4::ZERO, masks);
        };
        for run in grid.window_runs(window) {
            let run = run.start as usize..run.end as usize;
            let free = self.rows.free(masks, run.len());
            self.rows.count += list_plain_run(batch, perception.radius, grid, run, free);
        }
    }

    /// Gives each agent of a widely spread batch a search of its own.
    #[inline(never)]
    fn list_apart(&mut self, query: &NeighborQuery, filter: NeighborFilter, masks: &mut Column) {
        for (slot, lanes) in distinct_slots(query.batch) {
            let batch = &Batch::of_slots(query.context.columns, [slot, slot, slot, slot]);
            self.list_in_general(&NeighborQuery { batch, ..*query }, filter, lanes, masks);
        }
    }

    /// For any field of view and filter, and across edges and folds. Only `lanes` get rows.
    #[inline(never)]
    fn list_in_general(
        &mut self,
        query: &NeighborQuery,
        filter: NeighborFilter,
        lanes: f32x4,
        masks: &mut Column,
    ) {
        let context = query.context;
        let grid = context.grid(filter.set);
        let population = context.index.population(context.columns, context.bounds);
        let observer = query.observer();
        self.runs.clear();
        grid.for_each_run(query.batch.area.unpack(), query.perception.radius, |run| {
            self.runs.push(run)
        });
        for run in &self.runs {
            let mut free = self.rows.free(masks, run.len());
            let mut count = 0;
            for (entry, &slot) in grid.entries[run.clone()].iter().zip(&grid.slots[run.clone()]) {
                let seen = observer.see(entry.position);
                let mask = seen.in_view & query.is_other(slot) & lanes;
                free.put(count, slot, seen.offset, mask);
                let passes =
                    filter.except.is_none_or(|flock| flock != population.flock_of(slot) as usize);
                count += usize::from(mask.any() & passes);
            }
            self.rows.count += count;
        }
    }

    /// `reach` is how far the batch before had to look, if that is known.
    #[inline(never)]
    fn list_nearest(
        &mut self,
        query: &NeighborQuery,
        filter: NeighborFilter,
        reach: &mut Option<f32>,
        masks: &mut Column,
    ) {
        let NeighborQuery { context, perception, batch } = *query;
        let mut search = context.search(filter.set);
        let mut wanted = query_of(perception, filter, 0);
        wanted.radius = perception.radius;
        search.reserve(wanted.count);
        let observer = Observer::at_any_distance(query);
        let mut push = |slot: u32, lanes: f32x4| {
            let seen = observer.see(context.columns.position(slot as usize));
            let in_range =
                seen.distance_squared.simd_lt(splat(perception.radius * perception.radius));
            self.rows.push(masks, slot, seen.offset, lanes & in_range);
        };

        let lanes = self.nearest.get_or_insert_default();
        let guess = reach.map_or(search.grid.radius, |reach| GUESS_PER_LAST_REACH * reach);
        let cutoffs = lanes.find_cutoffs(query, &mut search, &wanted, guess);
        let (slots, settled_lanes) = lanes.take_neighbors(cutoffs);
        for (&slot, &lanes) in slots.iter().zip(settled_lanes) {
            push(slot, lanes);
        }
        for (slot, lanes) in distinct_slots(batch) {
            if (lanes & !cutoffs.is_settled).any() {
                wanted.slot = slot as usize;
                for found in search.find_nearest(wanted) {
                    push(found.slot as u32, lanes & !cutoffs.is_settled);
                }
            }
        }
        let squared_reach = cutoffs.distance_squared.to_array()[0];
        *reach =
            (cutoffs.is_settled.all() && squared_reach < f32::MAX).then(|| squared_reach.sqrt());
    }

    #[inline(never)]
    fn list_obstacles(
        &mut self,
        query: &NeighborQuery,
        obstacles: &Obstacles,
        layer: &Name,
        masks: &mut Column,
    ) {
        let NeighborQuery { context: &NeighborContext { columns, bounds, .. }, perception, batch } =
            *query;
        for (slot, lanes) in distinct_slots(batch) {
            let position = columns.position(slot as usize);
            self.things.clear();
            // In a wrapped world it also senses from its images beyond the nearest edges.
            let across = (bounds.middle() - position).signum() * bounds.size;
            let shifts = [Vec2::ZERO, across.with_y(0.0), across.with_x(0.0), across];
            let image_count = if bounds.edge == Edge::Wrap { shifts.len() } else { 1 };
            for &shift in &shifts[..image_count] {
                find_things(obstacles, position + shift, perception.radius, &mut self.things);
            }
            Found::sort(&mut self.things);

            let mut left = perception.nearest.unwrap_or(u32::MAX);
            for (rank, thing) in self.things.iter().enumerate() {
                let is_sensed = left > 0
                    && *obstacles.list()[thing.slot].layer == **layer
                    && perception.is_in_view(columns.direction(slot as usize), thing.offset)
                    && (image_count == 1
                        || self.things[..rank].iter().all(|nearer| nearer.slot != thing.slot));
                if is_sensed {
                    self.rows.push(masks, thing.slot as u32, Vec2x4::splat(thing.offset), lanes);
                    left -= 1;
                }
            }
        }
    }
}

/// Each agent of a batch once, with a mask of the lanes that it is in.
fn distinct_slots(batch: &Batch) -> impl Iterator<Item = (u32, f32x4)> {
    let slots = batch.slots;
    let firsts = (0..4).filter(move |&lane| !slots[..lane].contains(&slots[lane]));
    firsts.map(move |lane| {
        (slots[lane], f32x4::from_bits(u32x4::from_array(slots).simd_eq(splat_uint(slots[lane]))))
    })
}

/// The commonest case: all round, with no edge in reach. Returns how many rows it has kept.
#[inline(never)]
fn list_plain_run(
    batch: &Batch,
    radius: f32,
    grid: &Grid,
    run: Range<usize>,
    free: FreeRows,
) -> usize {
    // Slices of equal length let the compiler drop most checks of bounds in the loop.
    let entries = &grid.entries[run.clone()];
    let slots = &grid.slots[run][..entries.len()];
    let mut free = FreeRows {
        offset_x: &mut free.offset_x[..entries.len()],
        offset_y: &mut free.offset_y[..entries.len()],
        masks: &mut free.masks[..entries.len()],
        indexes: &mut free.indexes[..entries.len()],
    };
    let position = batch.position;
    let own_slots = u32x4::from_array(batch.slots);
    let radius_squared = splat(radius * radius);
    let mut count = 0;
    for index in 0..entries.len() {
        let offset = Vec2x4::splat(entries[index].position) - position;
        let is_self = f32x4::from_bits(own_slots.simd_eq(splat_uint(slots[index])));
        let mask = offset.length_squared().simd_lt(radius_squared) & !is_self;
        // Every candidate is written, and one that no lane senses is overwritten by the next.
        free.put(count, slots[index], offset, mask);
        count += usize::from(mask.any());
    }
    count
}
