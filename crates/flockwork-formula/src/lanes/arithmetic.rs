//! The operations that need no series.

use super::{is_finite, is_nan, redo_lanes, splat};
use wide::f32x4;

/// Up to this size, whole numbers and their products are exact with room to spare.
const LARGEST_QUICK_MODULO: f32 = (1 << 22) as f32;

/// Under about this length, the square of a vector is too small for an `f32` to hold all its digits.
pub const SHORTEST_QUICK_LENGTH: f32 = 1e-18;

/// 1 where a mask is set, and 0 elsewhere.
#[inline(always)]
pub fn one_if(mask: f32x4) -> f32x4 {
    mask & f32x4::ONE
}

/// It is NaN if either is. The platforms' own instructions disagree on that.
#[inline(always)]
pub fn min(a: f32x4, b: f32x4) -> f32x4 {
    a.simd_lt(b).select(a, b) | is_nan(a)
}

/// See [`min`].
#[inline(always)]
pub fn max(a: f32x4, b: f32x4) -> f32x4 {
    b.simd_lt(a).select(a, b) | is_nan(a)
}

#[inline(always)]
pub fn choose(test: f32x4, if_true: f32x4, if_false: f32x4) -> f32x4 {
    test.simd_eq(f32x4::ZERO).select(if_false, if_true) | is_nan(test)
}

#[inline(always)]
pub fn divide_or_zero(a: f32x4, b: f32x4) -> f32x4 {
    (a / b) & !b.simd_eq(f32x4::ZERO)
}

/// Adding zero turns −0 into 0, since not every platform's floor keeps that sign.
#[inline(always)]
pub fn floor(a: f32x4) -> f32x4 {
    a.floor() + f32x4::ZERO
}

/// Halves go up. Flooring `a + 0.5` would also take up the number just under a half.
#[inline(always)]
pub fn round(a: f32x4) -> f32x4 {
    let below = floor(a);
    below + one_if((a - below).simd_ge(splat(0.5)))
}

#[inline(always)]
pub fn sign(a: f32x4) -> f32x4 {
    (one_if(a.simd_gt(f32x4::ZERO)) - one_if(a.simd_lt(f32x4::ZERO))) | is_nan(a)
}

/// The length of `[x, y]`. It is wrong where [`is_out_of_range`] says so.
#[inline(always)]
pub fn hypot(x: f32x4, y: f32x4) -> f32x4 {
    (x * x + y * y).sqrt()
}

/// The lanes in which [`hypot`] has failed, because the square is too large or too small for an `f32`.
#[inline(always)]
fn is_out_of_range(length: f32x4, x: f32x4, y: f32x4) -> f32x4 {
    let is_too_short = length.simd_lt(splat(SHORTEST_QUICK_LENGTH)) & !(x | y).simd_eq(f32x4::ZERO);
    is_too_short | length.simd_eq(splat(f32::INFINITY))
}

/// Like [`hypot`], for a vector of any length.
#[inline(always)]
pub fn wide_hypot(x: f32x4, y: f32x4) -> f32x4 {
    let length = hypot(x, y);
    redo_lanes(length, is_out_of_range(length, x, y), [x, y], |x, y| {
        let [x, y] = [f64::from(x), f64::from(y)];
        (x * x + y * y).sqrt() as f32
    })
}

/// The remainder that has the sign of `b`, and is always smaller than `b`.
#[inline(always)]
pub fn modulo(a: f32x4, b: f32x4) -> f32x4 {
    let quotient = floor(a / b);
    let mut remainder = a - quotient * b;
    let is_large = max(a.abs(), quotient.abs()).simd_gt(splat(LARGEST_QUICK_MODULO)) & is_finite(a);
    if is_large.any() {
        remainder = redo_lanes(remainder, is_large, [a, b], |a, b| a % b);
    }
    // Rounding can leave it just outside its range, at either end.
    let has_wrong_sign = (remainder * sign(b)).simd_lt(f32x4::ZERO);
    remainder += b & has_wrong_sign;
    remainder - (b & remainder.abs().simd_ge(b.abs()))
}
