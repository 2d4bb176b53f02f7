//! Four agents side by side.

use crate::agents::storage::Columns;
use crate::base::math::{TINY, splat};
use crate::neighbors::grid::Grid;
use glam::Vec2;
use std::ops::{Add, Mul, Sub};
use wide::f32x4;

/// One vector in each of four lanes. Every operation rounds as its scalar twin does.
#[derive(Clone, Copy, Default)]
pub struct Vec2x4 {
    pub x: f32x4,
    pub y: f32x4,
}

impl Vec2x4 {
    pub const ZERO: Self = Self { x: f32x4::ZERO, y: f32x4::ZERO };

    #[inline(always)]
    pub fn splat(vector: Vec2) -> Self {
        Self { x: splat(vector.x), y: splat(vector.y) }
    }

    #[inline(always)]
    pub fn from_lanes([a, b, c, d]: [Vec2; 4]) -> Self {
        Self {
            x: f32x4::from_array([a.x, b.x, c.x, d.x]),
            y: f32x4::from_array([a.y, b.y, c.y, d.y]),
        }
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> Vec2 {
        Vec2::new(self.x.as_array()[lane], self.y.as_array()[lane])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn length(self) -> f32x4 {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn divided(self, by: f32x4) -> Self {
        Self { x: self.x / by, y: self.y / by }
    }

    /// This where `mask` is set, and `other` elsewhere.
    #[inline(always)]
    pub fn where_else(self, mask: f32x4, other: Self) -> Self {
        Self { x: mask.select(self.x, other.x), y: mask.select(self.y, other.y) }
    }

    /// [`crate::base::math::turned`], by the direction of each angle, or zero for an angle of 0.
    #[inline(always)]
    pub fn turned(self, by: Self) -> Self {
        let turned = Self { x: by.x * self.x - by.y * self.y, y: by.y * self.x + by.x * self.y };
        (turned * (f32x4::ONE / turned.length())).where_else(by.dot(by).simd_gt(f32x4::ZERO), self)
    }

    /// Shortened to length 1 where it is longer.
    #[inline(always)]
    pub fn shortened(self) -> Self {
        self.divided(self.length().fast_max(f32x4::ONE))
    }

    /// [`crate::base::math::polar`], or `other` and a length of 0 where there is no direction.
    #[inline(always)]
    pub fn polar_or(self, other: Self) -> (Self, f32x4) {
        let length = self.length();
        let has_direction = length.simd_gt(splat(TINY));
        (self.divided(length).where_else(has_direction, other), length & has_direction)
    }

    #[inline(always)]
    pub fn unit_or_zero(self) -> Self {
        self.polar_or(Self::ZERO).0
    }
}

impl Add for Vec2x4 {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Vec2x4 {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f32x4> for Vec2x4 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, by: f32x4) -> Self {
        Self { x: self.x * by, y: self.y * by }
    }
}

impl Mul<f32> for Vec2x4 {
    type Output = Self;

    #[inline(always)]
    fn mul(self, by: f32) -> Self {
        self * splat(by)
    }
}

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
