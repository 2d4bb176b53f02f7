//! Angles and directions, with the same bits on every platform.

use glam::Vec2;
use std::f64::consts::{PI, TAU};

/// The signed short way round from `current` to `target`, in radians within [−π, π).
pub fn angle_diff(target: f64, current: f64) -> f64 {
    let turned = libm::remainder(target - current, TAU);
    if turned >= PI { -PI } else { turned }
}

/// The unit vector at `angle`.
pub fn direction(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(cos, sin)
}

/// The angle of a vector, within [−π, π) also when it is read as `f64`.
pub fn heading(vector: Vec2) -> f32 {
    const JUST_UNDER_PI: f32 = std::f32::consts::PI.next_down();
    libm::atan2f(vector.y, vector.x).clamp(-JUST_UNDER_PI, JUST_UNDER_PI)
}

/// The signed angle that takes the direction `from` to that of `to`.
pub fn angle_between(from: Vec2, to: Vec2) -> f32 {
    libm::atan2f(from.perp_dot(to), from.dot(to))
}

/// A unit vector turned counter-clockwise, and kept at length 1.
#[inline(always)]
pub fn turned(unit: Vec2, angle: f32) -> Vec2 {
    if angle == 0.0 { unit } else { rotated(unit, angle) }
}

fn rotated(unit: Vec2, angle: f32) -> Vec2 {
    direction(angle).rotate(unit).normalize()
}

/// Vectors shorter than this have no direction. Its square is still a normal `f32`.
pub const TINY: f32 = 1e-18;

/// The direction and the length of a vector that has a direction.
#[inline(always)]
pub fn polar(vector: Vec2) -> Option<(Vec2, f32)> {
    let length = vector.length();
    (length > TINY).then(|| (vector / length, length))
}

/// The direction of a vector, or zero.
pub fn unit_or_zero(vector: Vec2) -> Vec2 {
    polar(vector).map_or(Vec2::ZERO, |(unit, _)| unit)
}

/// One number in all four lanes. `wide`'s own becomes a loop when the build optimises for size.
#[inline(always)]
pub fn splat(value: f32) -> wide::f32x4 {
    wide::f32x4::from_array([value, value, value, value])
}

/// See [`splat`].
#[inline(always)]
pub fn splat_int(value: i32) -> wide::i32x4 {
    wide::i32x4::from_array([value, value, value, value])
}

/// The smaller of two numbers. `f32::min` is a library call in wasm.
#[inline(always)]
pub fn least(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}
