//! Sines and angles. Each brings its argument within an eighth of a turn, and sums a Taylor series.

use super::arithmetic::{divide_or_zero, max, min};
use super::{is_finite, nearest_whole, polynomial, redo_lanes, sign_bit, splat, splat_bits};
use std::f32::consts::{FRAC_2_PI, FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};
use wide::{f32x4, u32x4};

/// A quarter turn in three parts. The first two have so few bits that their products with a count of
/// quarter turns are exact, for any angle up to [`LARGEST_QUICK_ANGLE`].
const QUARTER_HIGH: f32 = 201.0 / 128.0;
const QUARTER_MIDDLE: f32 = 2029.0 / (1 << 22) as f32;
const QUARTER_LOW: f32 =
    (std::f64::consts::FRAC_PI_2 - QUARTER_HIGH as f64 - QUARTER_MIDDLE as f64) as f32;
const LARGEST_QUICK_ANGLE: f32 = 8192.0;
const TAN_SIXTEENTH_TURN: f32 = SQRT_2 - 1.0;

/// The sine of an angle that has so many quarter turns added to it.
#[inline(always)]
fn shifted_sin(angle: f32x4, added_quarters: u32, exact: fn(f32, f32) -> f32) -> f32x4 {
    let (count, quarters) = nearest_whole(angle * splat(FRAC_2_PI));
    let rest = angle
        - count * splat(QUARTER_HIGH)
        - count * splat(QUARTER_MIDDLE)
        - count * splat(QUARTER_LOW);
    let square = rest * rest;
    let sin = rest
        + rest
            * square
            * polynomial!(square; -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0);
    let cos = polynomial!(square; 1.0, -1.0 / 2.0, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0);

    // An odd quarter swaps the sine and the cosine, and the second half of a turn flips the sign.
    let quarters = quarters + splat_bits(added_quarters);
    let is_even = f32x4::from_bits((quarters & splat_bits(1)).simd_eq(u32x4::ZERO));
    let result = is_even.select(sin, cos) ^ sign_bit(f32x4::from_bits(quarters << 30u32));

    let is_large = angle.abs().simd_gt(splat(LARGEST_QUICK_ANGLE));
    if is_large.any() { redo_lanes(result, is_large, [angle, angle], exact) } else { result }
}

#[inline(always)]
pub fn sin(angle: f32x4) -> f32x4 {
    shifted_sin(angle, 0, |angle, _| libm::sincosf(angle).0)
}

#[inline(always)]
pub fn cos(angle: f32x4) -> f32x4 {
    shifted_sin(angle, 1, |angle, _| libm::sincosf(angle).1)
}

#[inline(always)]
pub fn tan(angle: f32x4) -> f32x4 {
    sin(angle) / cos(angle)
}

/// The angle of `[x, y]`. That of the zero vector is 0, and −0 counts as 0.
#[inline(always)]
pub fn atan2(y: f32x4, x: f32x4) -> f32x4 {
    let slope = divide_or_zero(min(x.abs(), y.abs()), max(x.abs(), y.abs()));
    // A steeper slope is measured from the diagonal, so that the series converges quickly.
    let is_steep = slope.simd_gt(splat(TAN_SIXTEENTH_TURN));
    let t = is_steep.select((slope - f32x4::ONE) / (slope + f32x4::ONE), slope);
    let square = t * t;
    let series = polynomial!(
        square; -1.0 / 3.0, 1.0 / 5.0, -1.0 / 7.0, 1.0 / 9.0, -1.0 / 11.0, 1.0 / 13.0, -1.0 / 15.0
    );
    let angle = (splat(FRAC_PI_4) & is_steep) + (t + t * square * series);
    let angle = x.abs().simd_lt(y.abs()).select(splat(FRAC_PI_2) - angle, angle);
    let angle = x.simd_lt(f32x4::ZERO).select(splat(PI) - angle, angle);
    (angle ^ sign_bit(y.simd_lt(f32x4::ZERO))) | !(is_finite(x) & is_finite(y))
}
