//! Angles and directions, with the same bits on every platform.
//!
//! The standard library's trigonometry differs between platforms, so all of it comes from `libm`.

use glam::Vec2;
use std::f64::consts::{PI, TAU};

/// Vectors shorter than this have no direction. Its square is still a normal `f32`.
pub const TINY_LENGTH: f32 = 1e-18;

/// The signed short way round from `current` to `target`, in radians within [−π, π).
pub fn angle_diff(target: f64, current: f64) -> f64 {
    let difference = libm::remainder(target - current, TAU);
    if difference >= PI { -PI } else { difference }
}

/// The same as `f32::clamp` for bounds that are in order. That one panics if they are not, with a
/// message that would add all the code for printing floats to the download.
#[inline(always)]
pub fn clamp(value: f32, min: f32, max: f32) -> f32 {
    let at_least_min = if value < min { min } else { value };
    if at_least_min > max { max } else { at_least_min }
}

/// The unit vector at `angle`.
pub fn direction(angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(cos, sin)
}

/// The angle of a vector, within [−π, π) also when it is read as `f64`.
pub fn heading(vector: Vec2) -> f32 {
    // The `f32` nearest to π is a little larger than π.
    const JUST_UNDER_PI: f32 = std::f32::consts::PI.next_down();
    clamp(libm::atan2f(vector.y, vector.x), -JUST_UNDER_PI, JUST_UNDER_PI)
}

/// The signed angle that takes the direction `from` to that of `to`.
pub fn angle_between(from: Vec2, to: Vec2) -> f32 {
    libm::atan2f(from.perp_dot(to), from.dot(to))
}

/// A unit vector turned counter-clockwise. It is normalised, so that rounding cannot build up.
#[inline(always)]
pub fn turned(unit: Vec2, angle: f32) -> Vec2 {
    // Most angles are zero, so only this test is inlined.
    if angle == 0.0 { unit } else { rotate_and_normalize(unit, angle) }
}

fn rotate_and_normalize(unit: Vec2, angle: f32) -> Vec2 {
    direction(angle).rotate(unit).normalize()
}

/// Splits a vector into its direction and its length, unless it is too short to have a direction.
#[inline(always)]
pub fn direction_and_length(vector: Vec2) -> Option<(Vec2, f32)> {
    let length = vector.length();
    (length > TINY_LENGTH).then(|| (vector / length, length))
}

/// The direction of a vector, or zero.
pub fn unit_or_zero(vector: Vec2) -> Vec2 {
    direction_and_length(vector).map_or(Vec2::ZERO, |(unit, _)| unit)
}

/// The smaller of two numbers. Hot code uses this, because `f32::min` is a library call in wasm.
#[inline(always)]
pub fn fast_min(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

/// The larger of two numbers; see [`fast_min`].
#[inline(always)]
pub fn fast_max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
