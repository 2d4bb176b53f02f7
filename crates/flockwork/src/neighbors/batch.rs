//! A batch: up to four nearby agents, one in each SIMD lane.
//!
//! Agents that lie close together have nearly the same candidates, so each candidate is loaded once
//! and tested against all four.

use super::grid::Grid;
use crate::agents::columns::Columns;
use crate::base::simd::{Vec2x4, splat};
use crate::space::bounds::Aabb;
use glam::Vec2;
use wide::f32x4;

/// A *block* is up to this many batches. Each stage of steering takes a whole block in one tight
/// loop, and a `u32` has a bit for each batch.
pub const BATCHES_PER_BLOCK: usize = 32;

/// A batch may be this many search radii wide. Four consecutive entries of a grid lie far apart
/// only where their row is sparse, so the width costs few candidates.
const WIDEST_BATCH: f32 = 32.0;
/// It may be as high as one row of the grid, with a margin.
const HIGHEST_BATCH: f32 = 1.01;

/// A box as `[min x, min y, −max x, −max y]`. In this form one `min` grows it, with no branch.
#[derive(Clone, Copy, Default)]
pub struct PackedBox {
    pub sides: f32x4,
}

impl PackedBox {
    #[inline(always)]
    fn point(point: Vec2) -> Self {
        Self { sides: f32x4::from_array([point.x, point.y, -point.x, -point.y]) }
    }

    /// The box round four points.
    #[inline(always)]
    pub(super) fn around(points: Vec2x4) -> Self {
        // These hold x and y of points 0 and 1, and of points 2 and 3.
        let first_two = points.x.interleave_low(points.y);
        let last_two = points.x.interleave_high(points.y);
        let low = first_two.fast_min(last_two).to_array();
        let high = (-first_two.fast_max(last_two)).to_array();
        let even_points = f32x4::from_array([low[0], low[1], high[0], high[1]]);
        let odd_points = f32x4::from_array([low[2], low[3], high[2], high[3]]);
        Self { sides: even_points.fast_min(odd_points) }
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self { sides: self.sides.fast_min(other.sides) }
    }

    /// Whether it is small enough for a batch that searches within `radius`.
    #[inline(always)]
    fn is_compact(self, radius: f32) -> bool {
        let [left, bottom, right, top] = self.sides.to_array();
        let negated_size = self.sides + f32x4::from_array([right, top, left, bottom]);
        let least =
            f32x4::from_array([-WIDEST_BATCH, -HIGHEST_BATCH, -WIDEST_BATCH, -HIGHEST_BATCH]);
        negated_size.simd_ge(least * splat(radius)).all()
    }

    #[inline(always)]
    pub fn unpack(self) -> Aabb {
        let [left, bottom, right, top] = self.sides.to_array();
        Aabb { min: Vec2::new(left, bottom), max: Vec2::new(-right, -top) }
    }
}

/// Lanes beyond `count` repeat the agent of lane 0.
#[derive(Clone, Copy)]
pub struct Batch {
    pub position: Vec2x4,
    pub direction: Vec2x4,
    /// The box round the positions.
    pub area: PackedBox,
    pub slots: [u32; 4],
    pub count: usize,
    /// The index of the steering plan that all four follow.
    pub plan: u32,
    /// Set when the lanes are four adjacent entries of a grid. It lets the fast scan work out the
    /// pushes within the batch at once, and skip those entries.
    pub adjacent: Option<AdjacentEntries>,
}

#[derive(Clone, Copy)]
pub struct AdjacentEntries {
    /// The set whose grid it is.
    pub set: u32,
    /// The grid index of lane 0.
    pub first: u32,
}

impl Batch {
    /// A batch of any four agents, however far apart. It follows no plan.
    #[inline(always)]
    pub fn of_slots(columns: &Columns, slots: [u32; 4]) -> Self {
        let position = gather(&columns.x, &columns.y, slots);
        let direction = gather(&columns.dir_x, &columns.dir_y, slots);
        let area = PackedBox::around(position);
        Self { position, direction, area, slots, count: 4, plan: 0, adjacent: None }
    }

    /// A batch of four adjacent entries of `grid`, if there are four and they lie close together.
    #[inline(always)]
    pub fn from_grid(
        grid: &Grid,
        entries: AdjacentEntries,
        columns: &Columns,
        plan: u32,
    ) -> Option<Self> {
        let [a, b, c, d] = grid.entries[entries.first as usize..].first_chunk()?;
        let slots = *grid.slots[entries.first as usize..].first_chunk()?;
        let position = Vec2x4::from_lanes([a.position, b.position, c.position, d.position]);
        let area = PackedBox::around(position);
        if !area.is_compact(grid.radius) {
            return None;
        }
        let direction = gather(&columns.dir_x, &columns.dir_y, slots);
        Some(Self { position, direction, area, slots, count: 4, plan, adjacent: Some(entries) })
    }
}

/// Collects a batch from agents that come one at a time.
#[derive(Clone, Copy, Default)]
pub struct BatchBuilder {
    slots: [u32; 4],
    count: usize,
    area: PackedBox,
}

impl BatchBuilder {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Adds an agent. False if the batch is full, or the agent is too far from the others to share
    /// their candidates. An empty batch takes anyone.
    #[inline(always)]
    pub fn try_add(&mut self, slot: u32, position: Vec2, radius: f32) -> bool {
        let point = PackedBox::point(position);
        if self.count == 0 {
            *self = Self { slots: [slot, slot, slot, slot], count: 1, area: point };
            return true;
        }
        let area = self.area.union(point);
        let fits = self.count < 4 && area.is_compact(radius);
        if fits {
            self.slots[self.count % 4] = slot;
            self.count += 1;
            self.area = area;
        }
        fits
    }

    #[inline(always)]
    pub fn build(&self, columns: &Columns, plan: u32) -> Batch {
        let Self { slots, count, area } = *self;
        let position = gather(&columns.x, &columns.y, slots);
        let direction = gather(&columns.dir_x, &columns.dir_y, slots);
        Batch { position, direction, area, slots, count, plan, adjacent: None }
    }
}

/// Loads the vectors in four slots of a column of x and a column of y.
#[inline(always)]
pub(super) fn gather(x: &[f32], y: &[f32], [a, b, c, d]: [u32; 4]) -> Vec2x4 {
    // With equal lengths, one check of bounds serves both columns.
    let y = &y[..x.len()];
    let [a, b, c, d] = [a as usize, b as usize, c as usize, d as usize];
    Vec2x4::from_columns([x[a], x[b], x[c], x[d]], [y[a], y[b], y[c], y[d]])
}
