//! Four numbers or vectors side by side, one in each SIMD lane.
//!
//! A comparison of lanes gives a *mask*: an `f32x4` whose bits are all ones in the lanes where the
//! comparison holds, and all zeros elsewhere. `value & mask` therefore keeps a value or zeroes it,
//! and a mask read as integers is −1 or 0. That is how hot loops choose without a branch.
//!
//! The wasm module is optimised for size, and at that level the compiler neither inlines freely
//! nor unrolls loops over small arrays. So hot code asks for its inlining with `#[inline(always)]`,
//! keeps its closures small, and writes its four lanes out by hand.

use super::dimensions::{Dimensions, Plane, Space};
use super::math::TINY_LENGTH;
use glam::{Vec2, Vec3};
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
pub struct Vectors<D: Dimensions> {
    pub x: f32x4,
    pub y: f32x4,
    z: D::Z<f32x4>,
}

pub type Vec2x4 = Vectors<Plane>;
pub type Vec3x4 = Vectors<Space>;

impl Vec2x4 {
    pub const ZERO: Self = Self { x: f32x4::ZERO, y: f32x4::ZERO, z: () };

    #[inline(always)]
    pub fn splat(vector: Vec2) -> Self {
        Self::level(splat(vector.x), splat(vector.y))
    }

    /// From four adjacent items of a column of x and of a column of y.
    #[inline(always)]
    pub fn from_columns(x: [f32; 4], y: [f32; 4]) -> Self {
        Self::level(x.into(), y.into())
    }

    #[inline(always)]
    pub fn from_lanes([a, b, c, d]: [Vec2; 4]) -> Self {
        Self::from_columns([a.x, b.x, c.x, d.x], [a.y, b.y, c.y, d.y])
    }

    #[inline(always)]
    pub fn to_lanes(self) -> [Vec2; 4] {
        [self.lane(0), self.lane(1), self.lane(2), self.lane(3)]
    }
}

impl<D: Dimensions> Vectors<D> {
    /// In the plane, `z` is dropped.
    #[inline(always)]
    pub fn new(x: f32x4, y: f32x4, z: f32x4) -> Self {
        Self { x, y, z: D::keep(z) }
    }

    /// Vectors whose z is 0.
    #[inline(always)]
    pub fn level(x: f32x4, y: f32x4) -> Self {
        Self::new(x, y, f32x4::ZERO)
    }

    #[inline(always)]
    pub fn zero() -> Self {
        Self::level(f32x4::ZERO, f32x4::ZERO)
    }

    #[inline(always)]
    pub fn z(self) -> f32x4 {
        if D::HAS_Z { D::read(self.z) } else { f32x4::ZERO }
    }

    #[inline(always)]
    pub fn splat_xyz(vector: Vec3) -> Self {
        Self::new(splat(vector.x), splat(vector.y), splat(vector.z))
    }

    #[inline(always)]
    pub fn from_lanes_xyz([a, b, c, d]: [Vec3; 4]) -> Self {
        Self::new(
            f32x4::from_array([a.x, b.x, c.x, d.x]),
            f32x4::from_array([a.y, b.y, c.y, d.y]),
            f32x4::from_array([a.z, b.z, c.z, d.z]),
        )
    }

    /// The x and the y of one lane.
    #[inline(always)]
    pub fn lane(self, lane: usize) -> Vec2 {
        Vec2::new(self.x.as_array()[lane], self.y.as_array()[lane])
    }

    #[inline(always)]
    pub fn lane_xyz(self, lane: usize) -> Vec3 {
        self.lane(lane).extend(if D::HAS_Z { self.z().as_array()[lane] } else { 0.0 })
    }

    /// Takes `if_set` in the lanes of `mask`, and `otherwise` in the rest.
    #[inline(always)]
    pub fn select(mask: f32x4, if_set: Self, otherwise: Self) -> Self {
        Self::new(
            mask.select(if_set.x, otherwise.x),
            mask.select(if_set.y, otherwise.y),
            mask.select(if_set.z(), otherwise.z()),
        )
    }

    /// Zero in the lanes that are not in `mask`.
    #[inline(always)]
    pub fn masked(self, mask: f32x4) -> Self {
        Self::new(self.x & mask, self.y & mask, self.z() & mask)
    }

    /// A mask of the lanes that are less than `other` on every axis.
    #[inline(always)]
    pub fn is_below(self, other: Self) -> f32x4 {
        let in_plane = self.x.simd_lt(other.x) & self.y.simd_lt(other.y);
        if D::HAS_Z { in_plane & self.z().simd_lt(other.z()) } else { in_plane }
    }

    /// The lesser of the two on each axis.
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.fast_min(other.x), self.y.fast_min(other.y), self.z().fast_min(other.z()))
    }

    /// The greater of the two on each axis.
    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.fast_max(other.x), self.y.fast_max(other.y), self.z().fast_max(other.z()))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z().abs())
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        let in_plane = self.x * other.x + self.y * other.y;
        if D::HAS_Z { in_plane + self.z() * other.z() } else { in_plane }
    }

    /// The cross product. It makes sense only in space.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z() - self.z() * other.y,
            self.z() * other.x - self.x * other.z(),
            self.x * other.y - self.y * other.x,
        )
    }

    #[inline(always)]
    pub fn length_squared(self) -> f32x4 {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> f32x4 {
        self.length_squared().sqrt()
    }

    /// The twin of [`super::math::level_left`].
    #[inline(always)]
    pub fn level_left(self) -> Self {
        let fallback = Self::level(f32x4::ZERO, f32x4::ONE);
        let (left, _) = Self::level(-self.y, self.x).direction_and_length_or(fallback);
        left
    }

    /// Turns unit vectors. Each lane of `by` is the new direction as the old one sees it: x is ahead,
    /// y to the left and z above. Zero stands for no turn. In the plane this is the twin of
    /// [`super::math::turned`].
    #[inline(always)]
    pub fn turned(self, by: Self) -> Self {
        let rotated = if D::HAS_Z {
            let left = self.level_left();
            self * by.x + left * by.y + self.cross(left) * by.z()
        } else {
            Self::level(by.x * self.x - by.y * self.y, by.y * self.x + by.x * self.y)
        };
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
        let (unit, _) = self.direction_and_length_or(Self::zero());
        unit
    }
}

impl<D: Dimensions> Add for Vectors<D> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z() + other.z())
    }
}

impl<D: Dimensions> Sub for Vectors<D> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z() - other.z())
    }
}

impl<D: Dimensions> Mul<f32x4> for Vectors<D> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, by: f32x4) -> Self {
        Self::new(self.x * by, self.y * by, self.z() * by)
    }
}

impl<D: Dimensions> Mul<f32> for Vectors<D> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, by: f32) -> Self {
        self * splat(by)
    }
}

impl<D: Dimensions> Div<f32x4> for Vectors<D> {
    type Output = Self;

    #[inline(always)]
    fn div(self, by: f32x4) -> Self {
        Self::new(self.x / by, self.y / by, self.z() / by)
    }
}
