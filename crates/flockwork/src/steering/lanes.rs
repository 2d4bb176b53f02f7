//! Four agents side by side.

use crate::agents::Columns;
use crate::grid::Entry;
use crate::math::TINY;
use crate::math::splat;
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

    /// Shortened to length 1 where it is longer.
    #[inline(always)]
    pub fn shortened(self) -> Self {
        self.divided(self.length().fast_max(f32x4::ONE))
    }

    #[inline(always)]
    pub fn unit_or_zero(self) -> Self {
        let length = self.length();
        self.divided(length).where_else(length.simd_gt(splat(TINY)), Self::ZERO)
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

/// Up to four agents that lie close together.
#[derive(Clone, Copy, Default)]
pub struct Batch {
    slots: [u32; 4],
    count: usize,
    /// The box round them, as the least x, y, −x and −y. One instruction grows it, with no branch.
    corners: f32x4,
}

/// A batch, loaded. Spare lanes repeat the first agent.
pub struct Lanes {
    pub slots: [u32; 4],
    pub count: usize,
    pub at: Vec2x4,
    pub dir: Vec2x4,
    pub low: Vec2,
    pub high: Vec2,
}

#[inline(always)]
fn corners_of(at: Vec2) -> f32x4 {
    f32x4::from_array([at.x, at.y, -at.x, -at.y])
}

/// Whether a box lies along one row of a grid, and is not much wider than a search.
#[inline(always)]
fn is_compact(corners: f32x4, radius: f32) -> bool {
    let [left, bottom, right, top] = corners.to_array();
    -right - left <= 4.0 * radius && -top - bottom <= 1.01 * radius
}

impl Batch {
    #[inline(always)]
    pub fn slots(&self) -> &[u32] {
        &self.slots[..self.count]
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

    /// The first four of a grid's entries as a batch, if they make a good one.
    #[inline(always)]
    pub fn of_four(entries: &[Entry], slots: &[u32], radius: f32) -> Option<Self> {
        let ([a, b, c, d], &slots) = (entries.first_chunk()?, slots.first_chunk()?);
        let corners = corners_of(a.at)
            .fast_min(corners_of(b.at))
            .fast_min(corners_of(c.at).fast_min(corners_of(d.at)));
        is_compact(corners, radius).then_some(Self { slots, count: 4, corners })
    }

    #[inline(always)]
    pub fn lanes(&self, columns: &Columns) -> Lanes {
        let Self { slots, count, corners } = *self;
        let [left, bottom, right, top] = corners.to_array();
        let (low, high) = (Vec2::new(left, bottom), Vec2::new(-right, -top));
        let [a, b, c, d] =
            [slots[0] as usize, slots[1] as usize, slots[2] as usize, slots[3] as usize];
        let at = Vec2x4::from_lanes([columns.at(a), columns.at(b), columns.at(c), columns.at(d)]);
        let dir =
            Vec2x4::from_lanes([columns.dir(a), columns.dir(b), columns.dir(c), columns.dir(d)]);
        Lanes { slots, count, at, dir, low, high }
    }
}
