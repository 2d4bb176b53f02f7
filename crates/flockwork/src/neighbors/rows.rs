//! Lists the neighbours of a batch for a formula's sense.
//!
//! There is one *row* for each agent or obstacle that any of the four lanes senses. It has that one's
//! slot or index, its offset from each lane, and a mask of the lanes that sense it.

use super::batch::{self, Batch, PackedBox};
use super::general_scan::{NeighborQuery, Observer};
use super::grid::{Found, Grid, Window, WindowFinder};
use super::index::NeighborContext;
use super::nearest_lanes::NearestLanes;
use super::nearest_scan::{guess_per_last_reach, query_of};
use super::perception::{NeighborFilter, Perception};
use super::sensors::find_things;
use crate::agents::columns::Columns;
use crate::base::dimensions::{Dimensions, Plane, Space};
use crate::base::math::{fast_max, on_axes};
use crate::base::simd::{Vectors, splat, splat_uint};
use crate::json::name::Name;
use crate::space::bounds::Edge;
use crate::space::obstacles::Obstacles;
use crate::space::obstacles::scenery::Scenery;
use flockwork_formula::{BATCHES_PER_GROUP, Column, Machine, Members};
use glam::Vec3;
use std::ops::Range;
use wide::{f32x4, u32x4};

/// Batches are listed until there are this many rows. A formula's columns then stay in the cache.
const ROWS_AT_ONCE: usize = 320;
/// Four agents search together if that covers at most this many squares of their search radius.
/// Four searches of their own would cover about 24, in rows of cells as high as the radius.
const MOST_SHARED_AREA: f32 = 32.0;
/// The same in cubes of the radius, in space. Four searches of their own would cover about 72.
const MOST_SHARED_VOLUME: f32 = 96.0;
/// The most rows that it takes to fill a group up.
const PADDING: usize = BATCHES_PER_GROUP - 1;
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
    /// It is empty in the plane.
    pub offset_z: Column,
    /// The slot of each agent, or the index of each obstacle.
    pub indexes: Vec<u32>,
    count: usize,
}

/// Working memory for listing rows.
pub struct RowLister {
    pub rows: Rows,
    runs: Vec<Range<usize>>,
    things: Vec<Found>,
    /// By obstacle: whether the present agent has met it. All are false between agents.
    is_met: Vec<bool>,
    nearest: Option<Box<NearestLanes>>,
}

impl Default for RowLister {
    fn default() -> Self {
        let offset_x = Column::with_room();
        let indexes = vec![0; offset_x.groups.len() * BATCHES_PER_GROUP];
        Self {
            rows: Rows {
                offset_x,
                offset_y: Column::with_room(),
                offset_z: Column::default(),
                indexes,
                count: 0,
            },
            runs: Vec::with_capacity(USUAL_MOST),
            things: Vec::with_capacity(USUAL_MOST),
            is_met: Vec::new(),
            nearest: None,
        }
    }
}

/// The rows that are still free, each list of the same length.
struct FreeRows<'a> {
    offset_x: &'a mut [f32x4],
    offset_y: &'a mut [f32x4],
    offset_z: &'a mut [f32x4],
    masks: &'a mut [f32x4],
    indexes: &'a mut [u32],
}

impl Rows {
    /// The next `count` rows.
    #[inline(always)]
    fn free<'a, D: Dimensions>(&'a mut self, masks: &'a mut Column, count: usize) -> FreeRows<'a> {
        let group_count = (self.count + count).div_ceil(BATCHES_PER_GROUP);
        if self.indexes.len() < self.count + count {
            self.indexes.resize((self.count + count).next_power_of_two(), 0);
        }
        let free = {
            #[inline(always)]
            |column: &'a mut Column| {
                &mut column.first(group_count).as_flattened_mut()[self.count..][..count]
            }
        };
        FreeRows {
            offset_x: free(&mut self.offset_x),
            offset_y: free(&mut self.offset_y),
            offset_z: if D::HAS_Z { free(&mut self.offset_z) } else { &mut [] },
            masks: free(masks),
            indexes: &mut self.indexes[self.count..][..count],
        }
    }

    /// All the rows that there is room for, listed or not.
    #[inline(always)]
    fn room<'a, D: Dimensions>(&'a mut self, masks: &'a mut Column) -> FreeRows<'a> {
        let z_groups = if D::HAS_Z { self.offset_z.groups.len() } else { usize::MAX };
        let groups = self.offset_x.groups.len().min(self.offset_y.groups.len()).min(z_groups);
        let length = (BATCHES_PER_GROUP * groups.min(masks.groups.len())).min(self.indexes.len());
        FreeRows {
            offset_x: self.offset_x.groups.as_flattened_mut(),
            offset_y: self.offset_y.groups.as_flattened_mut(),
            offset_z: self.offset_z.groups.as_flattened_mut(),
            masks: masks.groups.as_flattened_mut(),
            indexes: &mut self.indexes[..length],
        }
    }

    /// Adds a row, unless no lane has it.
    #[inline(never)]
    fn push<D: Dimensions>(
        &mut self,
        masks: &mut Column,
        index: u32,
        offset: Vectors<D>,
        mask: f32x4,
    ) {
        self.free::<D>(masks, 1).put(0, index, offset, mask);
        self.count += usize::from(mask.any());
    }

    /// Ends a batch whose rows have been padded.
    #[inline(always)]
    fn end_batch(&mut self, members: &mut Members) {
        self.count = self.count.next_multiple_of(BATCHES_PER_GROUP);
        members.ends.push(self.count / BATCHES_PER_GROUP);
    }

    /// Calls `visit` with the index and the offset of each row that one owner has. Owners are counted
    /// from the first lane of the first batch in `members`.
    #[inline(always)]
    pub fn for_each_of(&self, members: &Members, owner: usize, mut visit: impl FnMut(u32, Vec3)) {
        let groups = members.groups_of(owner / 4);
        let lane = owner % 4;
        let read = |column: &Column, row: usize| column.groups.as_flattened()[row].as_array()[lane];
        for row in groups.start * BATCHES_PER_GROUP..groups.end * BATCHES_PER_GROUP {
            if read(&members.masks, row).to_bits() != 0 {
                let z =
                    if self.offset_z.groups.is_empty() { 0.0 } else { read(&self.offset_z, row) };
                visit(
                    self.indexes[row],
                    Vec3::new(read(&self.offset_x, row), read(&self.offset_y, row), z),
                );
            }
        }
    }
}

impl FreeRows<'_> {
    /// Fills the last group up with rows that belong to no lane. Writing as many as may be needed
    /// takes no branch.
    #[inline(always)]
    fn pad<D: Dimensions>(&mut self, first: usize) {
        const { assert!(PADDING == 3) };
        self.put(first + 2, 0, Vectors::<D>::zero(), f32x4::ZERO);
        self.put(first + 1, 0, Vectors::<D>::zero(), f32x4::ZERO);
        self.put(first, 0, Vectors::<D>::zero(), f32x4::ZERO);
    }

    #[inline(always)]
    fn put<D: Dimensions>(&mut self, row: usize, index: u32, offset: Vectors<D>, mask: f32x4) {
        self.offset_x[row] = offset.x;
        self.offset_y[row] = offset.y;
        if D::HAS_Z {
            self.offset_z[row] = offset.z();
        }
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
        if !search.context.bounds.has_z {
            return self.list_in::<Plane>(search, batches, members);
        }
        if self.rows.offset_z.groups.is_empty() {
            self.rows.offset_z = Column::with_room();
        }
        self.list_in::<Space>(search, batches, members);
    }

    #[inline(always)]
    fn list_in<D: Dimensions>(
        &mut self,
        search: &Search,
        batches: &[[u32; 4]],
        members: &mut Members,
    ) {
        debug_assert!(batches.len() <= Machine::MOST_BATCHES);
        let Search { context, neighborhood: Neighborhood { perception, sensed }, .. } = *search;
        self.rows.count = 0;
        let plain_search = match *sensed {
            Sensed::Agents(filter) => PlainSearch::<D>::new(context, perception, filter),
            Sensed::Obstacles(_) => None,
        };
        let mut nearest_reach = None;
        let batches = &batches[members.first_batch..];
        loop {
            if let Some(plain) = &plain_search {
                plain.list(batches, &mut self.rows, members);
            }
            let Some(slots) = next_batch(batches, self.rows.count, &members.ends) else { return };
            self.list_batch::<D>(search, slots, &mut nearest_reach, members);
        }
    }

    #[inline(never)]
    fn list_batch<D: Dimensions>(
        &mut self,
        search: &Search,
        slots: [u32; 4],
        nearest_reach: &mut Option<f32>,
        members: &mut Members,
    ) {
        let Search { context, neighborhood: Neighborhood { perception, sensed }, obstacles } =
            *search;
        let batch = &Batch::<D>::of_slots(context.columns, slots);
        let query = &NeighborQuery { context, perception, batch };
        let masks = &mut members.masks;
        match *sensed {
            Sensed::Obstacles(ref layer) => self.list_obstacles(query, obstacles, layer, masks),
            Sensed::Agents(filter) if perception.nearest.is_some() => {
                self.list_nearest(query, filter, nearest_reach, masks)
            }
            Sensed::Agents(filter)
                if is_compact(batch.area, perception.radius, context.grid(filter.set)) =>
            {
                self.list_in_general(query, filter, !f32x4::ZERO, masks);
            }
            Sensed::Agents(filter) => self.list_apart(query, filter, masks),
        }
        self.rows.free::<D>(masks, PADDING).pad::<D>(0);
        self.rows.end_batch(members);
    }

    /// Gives each agent of a widely spread batch a search of its own.
    #[inline(never)]
    fn list_apart<D: Dimensions>(
        &mut self,
        query: &NeighborQuery<D>,
        filter: NeighborFilter,
        masks: &mut Column,
    ) {
        for (slot, lanes) in distinct_slots(query.batch) {
            let batch = &Batch::<D>::of_slots(query.context.columns, [slot, slot, slot, slot]);
            self.list_in_general(&NeighborQuery { batch, ..*query }, filter, lanes, masks);
        }
    }

    /// For any field of view and filter, and across edges and folds. Only `lanes` get rows.
    #[inline(never)]
    fn list_in_general<D: Dimensions>(
        &mut self,
        query: &NeighborQuery<D>,
        filter: NeighborFilter,
        lanes: f32x4,
        masks: &mut Column,
    ) {
        let context = query.context;
        let grid = context.grid(filter.set);
        let population = context.index.population(context.columns, context.bounds);
        let observer = query.observer();
        self.runs.clear();
        grid.for_each_run::<D>(query.batch.area.unpack(), query.perception.radius, |run| {
            self.runs.push(run)
        });
        for run in &self.runs {
            let mut free = self.rows.free::<D>(masks, run.len());
            let mut count = 0;
            for (entry, &slot) in
                grid.candidates::<D>().part(run.clone()).into_iter().zip(&grid.slots[run.clone()])
            {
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
    fn list_nearest<D: Dimensions>(
        &mut self,
        query: &NeighborQuery<D>,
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
            let seen = observer.see(context.columns.position_in::<D>(slot as usize));
            let in_range =
                seen.distance_squared.simd_lt(splat(perception.radius * perception.radius));
            self.rows.push(masks, slot, seen.offset, lanes & in_range);
        };

        let lanes = self.nearest.get_or_insert_default();
        let guess = reach.map_or(search.grid.radius, |reach| guess_per_last_reach::<D>() * reach);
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
    fn list_obstacles<D: Dimensions>(
        &mut self,
        query: &NeighborQuery<D>,
        obstacles: &Obstacles,
        layer: &Name,
        masks: &mut Column,
    ) {
        let NeighborQuery { context: &NeighborContext { columns, bounds, .. }, perception, batch } =
            *query;
        self.is_met.resize(obstacles.list().len(), false);
        for (slot, lanes) in distinct_slots(batch) {
            let position = columns.position_in::<D>(slot as usize);
            self.things.clear();
            // In a wrapped world it also senses from its images beyond the nearest edges. The number of
            // an image has a bit for each axis that it is shifted on.
            let mut across = Vec3::ZERO;
            let mut image_count = 1;
            if bounds.edge == Edge::Wrap {
                across = (bounds.middle_xyz() - position).signum() * bounds.size_xyz();
                image_count = if D::HAS_Z { 8 } else { 4 };
            }
            for image in 0..image_count {
                let scenery = Scenery { obstacles, has_z: D::HAS_Z };
                find_things(
                    scenery,
                    position + on_axes(across, image),
                    perception.radius,
                    &mut self.things,
                );
            }
            Found::sort(&mut self.things);

            let mut left = perception.nearest.unwrap_or(u32::MAX);
            for thing in &self.things {
                // An obstacle counts only as seen from the nearest image.
                let is_new = !std::mem::replace(&mut self.is_met[thing.slot], true);
                let is_sensed = is_new
                    && left > 0
                    && *obstacles.list()[thing.slot].layer == **layer
                    && perception.is_in_view(columns.direction_xyz(slot as usize), thing.offset);
                if is_sensed {
                    self.rows.push(
                        masks,
                        thing.slot as u32,
                        Vectors::<D>::splat_xyz(thing.offset),
                        lanes,
                    );
                    left -= 1;
                }
            }
            for thing in &self.things {
                self.is_met[thing.slot] = false;
            }
        }
    }
}

/// The first of `batches` that is not listed yet, unless there are enough rows already.
#[inline(always)]
fn next_batch(batches: &[[u32; 4]], row_count: usize, ends: &[usize]) -> Option<[u32; 4]> {
    batches.get(ends.len()).copied().filter(|_| row_count < ROWS_AT_ONCE)
}

/// Each agent of a batch once, with a mask of the lanes that it is in.
fn distinct_slots<D: Dimensions>(batch: &Batch<D>) -> impl Iterator<Item = (u32, f32x4)> {
    let slots = batch.slots;
    let firsts = (0..4).filter(move |&lane| !slots[..lane].contains(&slots[lane]));
    firsts.map(move |lane| {
        (slots[lane], f32x4::from_bits(u32x4::from_array(slots).simd_eq(splat_uint(slots[lane]))))
    })
}

/// Whether four agents lie close enough together to share their candidates.
#[inline(always)]
fn is_compact<D: Dimensions>(area: PackedBox<D>, radius: f32, grid: &Grid) -> bool {
    let reach = fast_max(radius, grid.radius);
    let covered = area.unpack().size() + 2.0 * reach;
    if D::HAS_Z {
        covered.element_product() <= MOST_SHARED_VOLUME * reach * reach * reach
    } else {
        covered.x * covered.y <= MOST_SHARED_AREA * reach * reach
    }
}

/// The commonest search: within a radius, all round, and for all of one set.
struct PlainSearch<'a, D: Dimensions> {
    columns: &'a Columns,
    grid: &'a Grid,
    windows: WindowFinder<D>,
    radius: f32,
    radius_squared: f32x4,
}

impl<'a, D: Dimensions> PlainSearch<'a, D> {
    fn new(
        context: &NeighborContext<'a>,
        perception: &Perception,
        filter: NeighborFilter,
    ) -> Option<Self> {
        let is_plain = perception.nearest.is_none()
            && perception.view_threshold.is_none()
            && filter.except.is_none();
        let grid = context.grid(filter.set);
        let radius = perception.radius;
        is_plain.then(|| Self {
            columns: context.columns,
            grid,
            windows: WindowFinder::new(grid, radius),
            radius,
            radius_squared: splat(radius * radius),
        })
    }

    /// Goes on through `batches` until it has enough rows, or meets one that it cannot list.
    #[inline(never)]
    fn list(&self, batches: &[[u32; 4]], rows: &mut Rows, members: &mut Members) {
        let mut count = rows.count;
        let mut room = rows.room::<D>(&mut members.masks);
        while let Some(slots) = next_batch(batches, count, &members.ends)
            && let Some((position, window)) = self.place(slots)
            && let Some(end) = self.list_window(&position, &slots, &window, &mut room, count)
        {
            count = end.next_multiple_of(BATCHES_PER_GROUP);
            members.ends.push(count / BATCHES_PER_GROUP);
        }
        rows.count = count;
    }

    /// A batch's positions and window, unless it is widely spread or has an edge or a fold in reach.
    #[inline(always)]
    fn place(&self, slots: [u32; 4]) -> Option<(Vectors<D>, Window<D>)> {
        let position = batch::gather_positions::<D>(self.columns, slots);
        let area = PackedBox::around(position);
        let window = self.windows.find(area)?;
        is_compact(area, self.radius, self.grid).then_some((position, window))
    }

    /// Adds the candidates that any lane senses to the `count` rows so far, and returns the new count,
    /// if there is room. It is a function of its own so that its loop has all the processor's registers.
    #[inline(never)]
    fn list_window(
        &self,
        &position: &Vectors<D>,
        own_slots: &[u32; 4],
        &window: &Window<D>,
        room: &mut FreeRows,
        mut count: usize,
    ) -> Option<usize> {
        let Self { grid, radius_squared, .. } = *self;
        let own_slots = u32x4::from_array(*own_slots);
        // Slices of equal length let the compiler drop most checks of bounds in the loop.
        let length = room.indexes.len();
        let mut room = FreeRows {
            offset_x: &mut room.offset_x[..length],
            offset_y: &mut room.offset_y[..length],
            offset_z: if D::HAS_Z { &mut room.offset_z[..length] } else { &mut [] },
            masks: &mut room.masks[..length],
            indexes: room.indexes,
        };
        for layer in 0..window.layer_count() {
            for run in grid.window_runs(window, layer) {
                let run = run.start as usize..run.end as usize;
                let slots = &grid.slots[run.clone()];
                let entries = grid.candidates::<D>().part(run).part(0..slots.len());
                if count + slots.len() + PADDING > length {
                    return None;
                }
                for (index, &slot) in slots.iter().enumerate() {
                    let offset = Vectors::<D>::splat_xyz(entries.get(index).position) - position;
                    let is_self = f32x4::from_bits(own_slots.simd_eq(splat_uint(slot)));
                    // The mask turns an agent's distance from itself into NaN, which fails every comparison.
                    let mask = (offset.length_squared() | is_self).simd_lt(radius_squared);
                    // Every candidate is written, and one that no lane senses is overwritten by the next.
                    room.put(count, slot, offset, mask);
                    count += usize::from(mask.any());
                }
            }
        }
        room.pad::<D>(count);
        Some(count)
    }
}
