//! Four agents side by side.

use crate::agents::columns::Columns;
pub use crate::base::simd::Vec2x4;
use crate::base::simd::splat;
use crate::neighbors::grid::Grid;
use glam::Vec2;
use wide::f32x4;

/// The most batches that think together. Each stage of steering takes them all in one tight loop.
pub const BLOCK: usize = 32;

/// Up to four agents that lie close together.
#[derive(Clone, Copy, Default)]
pub struct Batch {
    slots: [u32; 4],
    count: usize,
    /// The box round them, as the least x, y, −x and −y. One instruction grows it, with no branch.
    corners: f32x4,
}

/// A batch, loaded. Spare lanes repeat the first agent.
#[derive(Clone, Copy)]
pub struct Lanes {
    pub at: Vec2x4,
    pub dir: Vec2x4,
    /// See [`Batch`].
    pub corners: f32x4,
    pub slots: [u32; 4],
    pub count: usize,
    pub plan: u32,
    /// If the four are consecutive entries of the plan's driver, from a multiple of four: the first.
    pub home: Option<u32>,
}

#[inline(always)]
fn corners_of(at: Vec2) -> f32x4 {
    f32x4::from_array([at.x, at.y, -at.x, -at.y])
}

/// Whether a box lies along one row of a grid, and is not very much wider than a search. Four
/// consecutive entries lie far apart only where a row is sparse, so width costs few candidates.
#[inline(always)]
fn is_compact(corners: f32x4, radius: f32) -> bool {
    let [left, bottom, right, top] = corners.to_array();
    let less_size = corners + f32x4::from_array([right, top, left, bottom]);
    less_size.simd_ge(f32x4::from_array([-32.0, -1.01, -32.0, -1.01]) * splat(radius)).all()
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Adds an agent, unless the batch is full or the agent would share too few candidates with it.
    #[inline(always)]
    pub fn offer(&mut self, slot: u32, at: Vec2, radius: f32) -> bool {
        let point = corners_of(at);
        if self.count == 0 {
            *self = Self { slots: [slot, slot, slot, slot], count: 1, corners: point };
            return true;
        }
        let corners = self.corners.fast_min(point);
        let fits = self.count < 4 && is_compact(corners, radius);
        if fits {
            self.slots[self.count & 3] = slot;
            (self.count, self.corners) = (self.count + 1, corners);
        }
        fits
    }

    #[inline(always)]
    pub fn lanes(&self, columns: &Columns, plan: u32) -> Lanes {
        let Self { slots, count, corners } = *self;
        let at = gather(&columns.x, &columns.y, slots);
        let dir = gather(&columns.dir_x, &columns.dir_y, slots);
        Lanes { at, dir, corners, slots, count, plan, home: None }
    }
}

#[inline(always)]
fn gather(x: &[f32], y: &[f32], [a, b, c, d]: [u32; 4]) -> Vec2x4 {
    let y = &y[..x.len()];
    let (a, b, c, d) = (a as usize, b as usize, c as usize, d as usize);
    Vec2x4 {
        x: f32x4::from_array([x[a], x[b], x[c], x[d]]),
        y: f32x4::from_array([y[a], y[b], y[c], y[d]]),
    }
}

impl Lanes {
    /// A grid's four entries from `home` on, if they make a good batch.
    #[inline(always)]
    pub fn of_four(grid: &Grid, home: usize, columns: &Columns, plan: u32) -> Option<Self> {
        let [a, b, c, d] = grid.entries[home..].first_chunk()?;
        let slots = *grid.slots[home..].first_chunk()?;
        let at = Vec2x4::from_lanes([a.at, b.at, c.at, d.at]);
        let (first, second) = (at.x.interleave_low(at.y), at.x.interleave_high(at.y));
        let (low, high) = (first.fast_min(second).to_array(), (-first.fast_max(second)).to_array());
        let corners = f32x4::from_array([low[0], low[1], high[0], high[1]])
            .fast_min(f32x4::from_array([low[2], low[3], high[2], high[3]]));
        if !is_compact(corners, grid.radius) {
            return None;
        }
        let dir = gather(&columns.dir_x, &columns.dir_y, slots);
        Some(Self { at, dir, corners, slots, count: 4, plan, home: Some(home as u32) })
    }

    /// The lower left and the upper right corner of the box round them.
    #[inline(always)]
    pub fn extent(&self) -> (Vec2, Vec2) {
        let [left, bottom, right, top] = self.corners.to_array();
        (Vec2::new(left, bottom), Vec2::new(-right, -top))
    }
}
