//! A batch: up to four nearby agents, one in each SIMD lane.
//!
//! Agents that lie close together have nearly the same candidates, so each candidate is loaded once
//! and tested against all four.

use super::grid::{FOLDED_LAYER_STRETCH, Grid};
use crate::agents::columns::Columns;
use crate::base::dimensions::Dimensions;
use crate::base::simd::{Vectors, splat};
use crate::space::bounds::Aabb3;
use glam::Vec3;
use wide::f32x4;

/// A *block* is up to this many batches. Each stage of steering takes a whole block in one tight
/// loop, and a `u32` has a bit for each batch.
pub const BATCHES_PER_BLOCK: usize = 32;

/// A batch may be this many search radii wide. Four consecutive entries of a grid lie far apart
/// only where their row is sparse, so the width costs few candidates.
const WIDEST_BATCH: f32 = 32.0;
/// It may be as high as one row of the grid, with a margin.
const HIGHEST_BATCH: f32 = 1.01;
/// In z it may span one layer of the grid, which is a little thicker if the grid is folded.
const DEEPEST_BATCH: f32 = 1.01 * FOLDED_LAYER_STRETCH;

/// A box as `[min x, min y, −max x, −max y]`. In this form one `min` grows it, with no branch.
#[derive(Clone, Copy, Default)]
pub struct PackedBox<D: Dimensions> {
    pub sides: f32x4,
    /// `[min z, min z, −max z, −max z]`, so that the same arithmetic serves.
    pub heights: D::Z<f32x4>,
}

/// The packed box round the four points that have these coordinates on two axes.
#[inline(always)]
fn sides_around(x: f32x4, y: f32x4) -> f32x4 {
    // These hold x and y of points 0 and 1, and of points 2 and 3.
    let first_two = x.interleave_low(y);
    let last_two = x.interleave_high(y);
    let low = first_two.fast_min(last_two).to_array();
    let high = (-first_two.fast_max(last_two)).to_array();
    let even_points = f32x4::from_array([low[0], low[1], high[0], high[1]]);
    let odd_points = f32x4::from_array([low[2], low[3], high[2], high[3]]);
    even_points.fast_min(odd_points)
}

/// Whether a packed box is at most so many radii long on its two axes.
#[inline(always)]
fn is_within(sides: f32x4, [width, height]: [f32; 2], radius: f32) -> bool {
    let [left, bottom, right, top] = sides.to_array();
    let negated_size = sides + f32x4::from_array([right, top, left, bottom]);
    let least = f32x4::from_array([-width, -height, -width, -height]);
    negated_size.simd_ge(least * splat(radius)).all()
}

impl<D: Dimensions> PackedBox<D> {
    #[inline(always)]
    fn point(Vec3 { x, y, z }: Vec3) -> Self {
        Self {
            sides: f32x4::from_array([x, y, -x, -y]),
            heights: D::keep(f32x4::from_array([z, z, -z, -z])),
        }
    }

    /// The box round four points.
    #[inline(always)]
    pub(super) fn around(points: Vectors<D>) -> Self {
        Self {
            sides: sides_around(points.x, points.y),
            heights: D::keep(sides_around(points.z(), points.z())),
        }
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        let heights = D::read(self.heights).fast_min(D::read(other.heights));
        Self { sides: self.sides.fast_min(other.sides), heights: D::keep(heights) }
    }

    /// Whether it is small enough for a batch that searches within `radius`.
    #[inline(always)]
    fn is_compact(self, radius: f32) -> bool {
        is_within(self.sides, [WIDEST_BATCH, HIGHEST_BATCH], radius)
            && (!D::HAS_Z
                || is_within(D::read(self.heights), [DEEPEST_BATCH, DEEPEST_BATCH], radius))
    }

    #[inline(always)]
    pub fn unpack(self) -> Aabb3 {
        let [left, bottom, right, top] = self.sides.to_array();
        let [low, _, high, _] = D::read::<f32x4>(self.heights).to_array();
        Aabb3 { min: Vec3::new(left, bottom, low), max: Vec3::new(-right, -top, -high) }
    }
}

/// Lanes beyond `count` repeat the agent of lane 0.
#[derive(Clone, Copy)]
pub struct Batch<D: Dimensions> {
    pub position: Vectors<D>,
    pub direction: Vectors<D>,
    /// The box round the positions.
    pub area: PackedBox<D>,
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

impl<D: Dimensions> Batch<D> {
    /// A batch of any four agents, however far apart. It follows no plan.
    #[inline(always)]
    pub fn of_slots(columns: &Columns, slots: [u32; 4]) -> Self {
        let position = gather_positions(columns, slots);
        let direction = gather_directions(columns, slots);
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
        let position = grid.four_positions(entries.first as usize)?;
        let slots = *grid.slots[entries.first as usize..].first_chunk()?;

        let area = PackedBox::around(position);
        if !area.is_compact(grid.radius) {
            return None;
        }
        let direction = gather_directions(columns, slots);
        Some(Self { position, direction, area, slots, count: 4, plan, adjacent: Some(entries) })
    }
}

/// Collects a batch from agents that come one at a time.
#[derive(Clone, Copy, Default)]
pub struct BatchBuilder<D: Dimensions> {
    slots: [u32; 4],
    count: usize,
    area: PackedBox<D>,
}

impl<D: Dimensions> BatchBuilder<D> {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Adds an agent. False if the batch is full, or the agent is too far from the others to share
    /// their candidates. An empty batch takes anyone.
    #[inline(always)]
    pub fn try_add(&mut self, slot: u32, position: Vec3, radius: f32) -> bool {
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
    pub fn build(&self, columns: &Columns, plan: u32) -> Batch<D> {
        let Self { slots, count, area } = *self;
        let position = gather_positions(columns, slots);
        let direction = gather_directions(columns, slots);
        Batch { position, direction, area, slots, count, plan, adjacent: None }
    }
}

#[inline(always)]
pub(super) fn gather_positions<D: Dimensions>(columns: &Columns, slots: [u32; 4]) -> Vectors<D> {
    gather(&columns.x, &columns.y, &columns.z, slots)
}

#[inline(always)]
fn gather_directions<D: Dimensions>(columns: &Columns, slots: [u32; 4]) -> Vectors<D> {
    gather(&columns.dir_x, &columns.dir_y, &columns.dir_z, slots)
}

/// Loads the vectors in four slots of a column for each axis.
#[inline(always)]
fn gather<D: Dimensions>(x: &[f32], y: &[f32], z: &[f32], [a, b, c, d]: [u32; 4]) -> Vectors<D> {
    // With equal lengths, one check of bounds serves all the columns.
    let y = &y[..x.len()];
    let z = if D::HAS_Z { &z[..x.len()] } else { x };
    let [a, b, c, d] = [a as usize, b as usize, c as usize, d as usize];
    Vectors::new(
        f32x4::from_array([x[a], x[b], x[c], x[d]]),
        f32x4::from_array([y[a], y[b], y[c], y[d]]),
        f32x4::from_array([z[a], z[b], z[c], z[d]]),
    )
}
