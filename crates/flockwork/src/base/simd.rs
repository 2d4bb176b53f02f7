//! Four numbers or vectors side by side, one in each SIMD lane.
//!
//! A comparison of lanes gives a *mask*: an `f32x4` whose bits are all ones in the lanes where the
//! comparison holds, and all zeros elsewhere. `value & mask` therefore keeps a value or zeroes it,
//! and a mask read as integers is −1 or 0. That is how hot loops choose without a branch.
//!
//! The wasm module is optimised for size, and at that level the compiler neither inlines freely
//! nor unrolls loops over small arrays. So hot code asks for its inlining with `#[inline(always)]`,
//! keeps its closures small, and writes its four lanes out by hand.

use super::math::TINY_LENGTH;
use glam::Vec2;
use std::ops::{Add, Div, Mul, Sub};
use wide::{f32x4, i32x4, u32x4};

pub use flockwork_formula::splat;

/// See [`splat`].
#[inline(always)]
pub fn splat_int(value: i32) -> i32x4 {
    i32x4::from_array([value, value, value, value])
}

/// See [`splat`].
#[inline(always)]
pub fn splat_uint(value: u32) -> u32x4 {
    u32x4::from_array([value, value, value, value])
}

/// The bits of each lane as an integer. For a mask, that is −1 or 0.
#[inline(always)]
pub fn int_bits(lanes: f32x4) -> i32x4 {
    lanes.to_bits().cast_signed()
}

/// One vector in each of four lanes. Every operation rounds exactly as its scalar twin does, so
/// an agent gets the same bits whether it is moved alone or with three others.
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

    /// From four adjacent items of a column of x and of a column of y.
    #[inline(always)]
    pub fn from_columns(x: [f32; 4], y: [f32; 4]) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    #[inline(always)]
    pub fn from_lanes([a, b, c, d]: [Vec2; 4]) -> Self {
        Self::from_columns([a.x, b.x, c.x, d.x], [a.y, b.y, c.y, d.y])
    }

    #[inline(always)]
    pub fn to_lanes(self) -> [Vec2; 4] {
        [self.lane(0), self.lane(1), self.lane(2), self.lane(3)]
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> Vec2 {
        Vec2::new(self.x.as_array()[lane], self.y.as_array()[lane])
    }

    /// Takes `if_set` in the lanes of `mask`, and `otherwise` in the rest.
    #[inline(always)]
    pub fn select(mask: f32x4, if_set: Self, otherwise: Self) -> Self {
        Self { x: mask.select(if_set.x, otherwise.x), y: mask.select(if_set.y, otherwise.y) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn length_squared(self) -> f32x4 {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> f32x4 {
        self.length_squared().sqrt()
    }

    /// The twin of [`super::math::turned`]. Each lane of `by` is the direction of an angle, or
    /// zero for an angle of 0.
    #[inline(always)]
    pub fn turned(self, by: Self) -> Self {
        let rotated = Self { x: by.x * self.x - by.y * self.y, y: by.y * self.x + by.x * self.y };
        let normalized = rotated * (f32x4::ONE / rotated.length());
        Self::select(by.length_squared().simd_gt(f32x4::ZERO), normalized, self)
    }

    /// Shortened to length 1 where it is longer.
    #[inline(always)]
    pub fn at_most_unit(self) -> Self {
        self / self.length().fast_max(f32x4::ONE)
    }

    /// The twin of [`super::math::direction_and_length`]. A lane that has no direction gets that of
    /// `fallback`, and a length of 0.
    #[inline(always)]
    pub fn direction_and_length_or(self, fallback: Self) -> (Self, f32x4) {
        let length = self.length();
        let has_direction = length.simd_gt(splat(TINY_LENGTH));
        (Self::select(has_direction, self / length, fallback), length & has_direction)
    }

    #[inline(always)]
    pub fn unit_or_zero(self) -> Self {
        let (unit, _) = self.direction_and_length_or(Self::ZERO);
        unit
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

impl Div<f32x4> for Vec2x4 {
    type Output = Self;

    #[inline(always)]
    fn div(self, by: f32x4) -> Self {
        Self { x: self.x / by, y: self.y / by }
    }
}
