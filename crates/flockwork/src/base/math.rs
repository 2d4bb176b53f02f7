//! Angles and directions, with the same bits on every platform.
//!
//! The standard library's trigonometry differs between platforms, so all of it comes from `libm`.

use glam::{BVec3, Vec2, Vec3};
use std::f64::consts::{PI, TAU};

/// Vectors shorter than this have no direction. Its square is still a normal `f32`.
pub const TINY_LENGTH: f32 = 1e-18;

/// The turn between one seed of a sunflower and the next, which packs a spiral evenly.
pub const GOLDEN_ANGLE: f32 = 2.399_963_3;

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

/// The steepest pitch. It is just under a quarter turn, so that a direction still has a heading.
const STEEPEST_PITCH: f32 = std::f32::consts::FRAC_PI_2.next_down();

/// The unit vector with a heading, and a pitch up from the xy-plane. A pitch beyond a quarter turn
/// counts as a quarter turn.
pub fn direction_xyz(heading: f32, pitch: f32) -> Vec3 {
    let tilt = direction(clamp(pitch, -STEEPEST_PITCH, STEEPEST_PITCH));
    (direction(heading) * tilt.x).extend(tilt.y)
}

/// The angle of a vector up from the xy-plane, within [−π/2, π/2] also when it is read as `f64`.
#[inline(always)]
pub fn pitch(vector: Vec3) -> f32 {
    if vector.z == 0.0 {
        return 0.0;
    }
    clamp(libm::atan2f(vector.z, vector.truncate().length()), -STEEPEST_PITCH, STEEPEST_PITCH)
}

/// The level unit vector to the left of a direction. For one that is straight up or down it is +y,
/// as it is for a heading of 0.
pub fn level_left(direction: Vec3) -> Vec3 {
    let left = direction_and_length(direction.truncate().perp());
    left.map_or(Vec2::Y, |(left, _)| left).extend(0.0)
}

/// The level unit vector with the heading of a direction. One that is level already keeps its bits.
pub fn level_ahead(direction: Vec3) -> Vec3 {
    if direction.z == 0.0 {
        return direction;
    }
    let left = level_left(direction);
    Vec3::new(left.y, -left.x, 0.0)
}

/// The unit vector at a right angle to `direction` that points most toward `aim`. If the two are in
/// line, it is the level one to the left.
pub fn side_toward(direction: Vec3, aim: Vec3) -> Vec3 {
    // Unlike a subtraction of the part along `direction`, two cross products keep the right angle
    // even when little is left.
    let side = direction_and_length_xyz(direction.cross(aim).cross(direction));
    side.map_or_else(|| level_left(direction), |(side, _)| side)
}

/// A direction turned by `angle` toward `side`, which is at a right angle to it. It is not normalised.
pub fn tilted(unit: Vec3, side: Vec3, angle: f32) -> Vec3 {
    let turn = direction(angle);
    unit * turn.x + side * turn.y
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

/// See [`direction_and_length`].
#[inline(always)]
pub fn direction_and_length_xyz(vector: Vec3) -> Option<(Vec3, f32)> {
    let length = vector.length();
    (length > TINY_LENGTH).then(|| (vector / length, length))
}

/// See [`unit_or_zero`].
pub fn unit_or_zero_xyz(vector: Vec3) -> Vec3 {
    direction_and_length_xyz(vector).map_or(Vec3::ZERO, |(unit, _)| unit)
}

/// A vector on only some of its axes. Bit 0 of `axes` stands for x, bit 1 for y and bit 2 for z.
#[inline(always)]
pub fn on_axes(vector: Vec3, axes: u32) -> Vec3 {
    Vec3::select(BVec3::new(axes & 1 != 0, axes & 2 != 0, axes & 4 != 0), vector, Vec3::ZERO)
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
