//! Dice that keep no state. A roll is a function of a *key*: 32 bits that have been stirred
//! together from all that tells this roll from others. Keys travel in the lanes of numbers.

use super::{splat, splat_bits};
use wide::f32x4;

/// Mixes two keys, so that each bit of either changes about half of the result's.
///
/// The shifts and multipliers are those that Chris Wellons's search of such mixers found to have no
/// measurable bias, under the name `triple32`.
#[inline(always)]
pub fn stir(a: f32x4, b: f32x4) -> f32x4 {
    let bits = a.to_bits() + b.to_bits();
    let bits = (bits ^ (bits >> 17u32)) * splat_bits(0xed5a_d4bb);
    let bits = (bits ^ (bits >> 11u32)) * splat_bits(0xac4c_1b51);
    let bits = (bits ^ (bits >> 15u32)) * splat_bits(0x3184_8bab);
    f32x4::from_bits(bits ^ (bits >> 14u32))
}

/// Uniform in [0, 1), with the 24 bits that an `f32` holds.
#[inline(always)]
pub fn roll(key: f32x4) -> f32x4 {
    (key.to_bits() >> 8u32).cast_signed().round_float() * splat(1.0 / (1 << 24) as f32)
}

/// Uniform in (0, 1], from 31 bits. Near 0 an `f32` holds them all.
#[inline(always)]
pub fn fine_roll(key: f32x4) -> f32x4 {
    let steps = (key.to_bits() >> 1u32).cast_signed().round_float();
    (steps + splat(0.5)) * splat(1.0 / (1u32 << 31) as f32)
}
