//! Exponentials, logarithms and powers. Each takes a power of two out of its argument, and sums a
//! Taylor series for the small rest.

use super::arithmetic::{floor, max, min};
use super::{
    MANTISSA_BITS, is_finite, is_nan, nearest_whole, polynomial, sign_bit, splat, splat_bits,
};
use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};
use wide::{f32x4, u32x4};

/// ln 2 in two parts. The first has so few bits that its product with any exponent is exact.
const LN_2_HIGH: f32 = 355.0 / 512.0;
const LN_2_LOW: f32 = (std::f64::consts::LN_2 - LN_2_HIGH as f64) as f32;
/// Beyond this in either direction, `exp` is infinite or 0.
const LARGEST_EXP_ARGUMENT: f32 = 110.0;
/// The same for a power of two.
const LARGEST_BINARY_EXPONENT: f32 = 160.0;
/// Beyond this, `exp(−a)` is too small to change a 1.
const SATURATION: f32 = 20.0;
/// Whole exponents up to this are worked out by multiplying, so that `3 ** 3` is just 27.
const LARGEST_WHOLE_EXPONENT: f32 = 16.0;
/// This keeps the upper 12 bits of a number's 24.
const UPPER_HALF_MASK: u32 = 0xffff_f000;

/// `a · 2^exponent`. It goes in two halves, since the power alone may be out of range.
#[inline(always)]
fn times_power_of_two(a: f32x4, exponent: u32x4) -> f32x4 {
    let power =
        |exponent: u32x4| f32x4::from_bits((exponent << MANTISSA_BITS) + f32x4::ONE.to_bits());
    let half = (exponent.cast_signed() >> 1u32).cast_unsigned();
    a * power(half) * power(exponent - half)
}

#[inline(always)]
fn within(a: f32x4, largest: f32) -> f32x4 {
    min(max(a, splat(-largest)), splat(largest))
}

/// `exp(a) − 1`, for `|a|` up to half of ln 2.
#[inline(always)]
fn small_exp_minus_one(a: f32x4) -> f32x4 {
    a + a
        * a
        * polynomial!(a; 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0)
}

/// Splits `a` into `k · ln 2 + rest`. Returns `exp(rest) − 1`, and `k`.
#[inline(always)]
fn split_exp(a: f32x4) -> (f32x4, u32x4) {
    let a = within(a, LARGEST_EXP_ARGUMENT);
    let (count, exponent) = nearest_whole(a * splat(LOG2_E));
    let rest = a - count * splat(LN_2_HIGH) - count * splat(LN_2_LOW);
    (small_exp_minus_one(rest), exponent)
}

#[inline(always)]
pub fn exp(a: f32x4) -> f32x4 {
    let (excess, exponent) = split_exp(a);
    times_power_of_two(excess + f32x4::ONE, exponent)
}

/// `exp(a) − 1`, which keeps its digits where `a` is small.
#[inline(always)]
fn exp_minus_one(a: f32x4) -> f32x4 {
    let (excess, exponent) = split_exp(within(a, SATURATION));
    let power = times_power_of_two(f32x4::ONE, exponent);
    power * excess + (power - f32x4::ONE)
}

/// `1 − exp(−a)`.
#[inline(always)]
pub fn chance(a: f32x4) -> f32x4 {
    f32x4::ZERO - exp_minus_one(f32x4::ZERO - a)
}

#[inline(always)]
pub fn tanh(a: f32x4) -> f32x4 {
    let excess = exp_minus_one(a.abs() * splat(2.0));
    (excess / (excess + splat(2.0))) ^ sign_bit(a)
}

/// Splits a positive number into `2^k · m`, with `m` between √½ and √2. Returns `k`, and `ln m`.
#[inline(always)]
fn split_log(a: f32x4) -> (f32x4, f32x4) {
    // A subnormal number is first scaled up, so that it has an exponent.
    let is_subnormal = a.simd_lt(splat(f32::MIN_POSITIVE));
    let bits = is_subnormal.select(a * splat((1 << MANTISSA_BITS) as f32), a).to_bits();
    let exponent = (bits - splat(FRAC_1_SQRT_2).to_bits()).cast_signed() >> MANTISSA_BITS;
    let mantissa = f32x4::from_bits(bits - (exponent.cast_unsigned() << MANTISSA_BITS));
    // ln m = 2 artanh s, where s = (m − 1) / (m + 1).
    let s = (mantissa - f32x4::ONE) / (mantissa + f32x4::ONE);
    let square = s * s;
    let series = s * polynomial!(square; 2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0);
    (exponent.round_float() - (splat(MANTISSA_BITS as f32) & is_subnormal), series)
}

#[inline(always)]
pub fn log(a: f32x4) -> f32x4 {
    let (exponent, series) = split_log(a);
    let result = exponent * splat(LN_2_HIGH) + (exponent * splat(LN_2_LOW) + series);
    let result = a.simd_eq(f32x4::ZERO).select(splat(f32::NEG_INFINITY), result);
    is_finite(a).select(result, a) | a.simd_lt(f32x4::ZERO)
}

/// `base ** exponent`. A negative base takes only a whole exponent.
#[inline(always)]
pub fn power(base: f32x4, exponent: f32x4) -> f32x4 {
    let is_whole = floor(exponent).simd_eq(exponent);
    let is_small_whole = is_whole & exponent.abs().simd_le(splat(LARGEST_WHOLE_EXPONENT));
    let by_multiplying = whole_power(base, exponent & is_small_whole);
    if is_small_whole.all() {
        return by_multiplying;
    }
    let half = exponent * splat(0.5);
    let is_odd = is_whole & !floor(half).simd_eq(half);
    let is_negative = base.simd_lt(f32x4::ZERO);
    let general = positive_power(base.abs(), exponent) ^ sign_bit(is_negative & is_odd);
    let general = exponent.simd_eq(splat(0.5)).select(base.sqrt(), general);
    let is_undefined = (is_negative & !is_whole) | is_nan(base) | is_nan(exponent);
    is_small_whole.select(by_multiplying, general | is_undefined)
}

/// By repeated squaring.
#[inline(always)]
fn whole_power(base: f32x4, exponent: f32x4) -> f32x4 {
    let (_, mut remaining) = nearest_whole(exponent.abs());
    let mut square = base;
    let mut product = f32x4::ONE;
    while !remaining.simd_eq(u32x4::ZERO).all() {
        let skips = f32x4::from_bits((remaining & splat_bits(1)).simd_eq(u32x4::ZERO));
        product = skips.select(product, product * square);
        square = square * square;
        remaining >>= 1u32;
    }
    exponent.simd_lt(f32x4::ZERO).select(f32x4::ONE / product, product)
}

/// `2 ^ (exponent · log₂ base)`, for a base that is not negative.
#[inline(always)]
fn positive_power(base: f32x4, exponent: f32x4) -> f32x4 {
    let (base_exponent, series) = split_log(base);
    // The large part of the product is kept exact, or its rounding would spoil a large result.
    let upper = f32x4::from_bits(exponent.to_bits() & splat_bits(UPPER_HALF_MASK));
    let large = upper * base_exponent;
    let small = (exponent - upper) * base_exponent + exponent * (series * splat(LOG2_E));
    let total = large + small;
    let (count, result_exponent) = nearest_whole(within(total, LARGEST_BINARY_EXPONENT));
    let rest = within(large - count + small, 1.0);
    let result =
        times_power_of_two(small_exp_minus_one(rest * splat(LN_2)) + f32x4::ONE, result_exponent);

    // With a zero or an infinity in it, the result can only be 0, 1 or infinite.
    let is_ordinary = base.simd_gt(f32x4::ZERO) & is_finite(base) & is_finite(total);
    let grows = base.simd_gt(f32x4::ONE) ^ exponent.simd_lt(f32x4::ZERO);
    let extreme = base.simd_eq(f32x4::ONE).select(f32x4::ONE, splat(f32::INFINITY) & grows);
    is_ordinary.select(result, extreme)
}
