//! The operations of formulas, on four numbers side by side.
//!
//! They are built from those that IEEE 754 defines to the bit, so they give the same result on every
//! platform, and each lane's result depends on that lane alone. The sign and the payload of a NaN do
//! differ between platforms, so no finite result may depend on them.
//!
//! A comparison of lanes gives a *mask*, with all bits set where it holds. Those bits are also a NaN,
//! so `value | mask` spoils a value where the mask is set, and `value & mask` zeroes it elsewhere.

pub mod arithmetic;
pub mod dice;
pub mod exponential;
#[cfg(test)]
mod tests;
pub mod trigonometry;

use wide::{f32x4, u32x4};

pub const SIGN_BIT: u32 = 1 << 31;
/// The bits of an `f32` below its exponent.
pub const MANTISSA_BITS: u32 = 23;
pub const EXPONENT_MASK: u32 = 0xff << MANTISSA_BITS;

/// Adding this to a number under 2²² rounds it to a whole one, which then stands in the low bits.
const ROUNDER: f32 = 1.5 * (1 << MANTISSA_BITS) as f32;

/// One number in all four lanes. `wide`'s own becomes a loop when the build optimises for size.
#[inline(always)]
pub fn splat(value: f32) -> f32x4 {
    f32x4::from_array([value, value, value, value])
}

#[inline(always)]
pub fn splat_bits(bits: u32) -> u32x4 {
    u32x4::from_array([bits, bits, bits, bits])
}

#[inline(always)]
pub fn is_nan(a: f32x4) -> f32x4 {
    !a.simd_eq(a)
}

#[inline(always)]
pub fn is_finite(a: f32x4) -> f32x4 {
    a.abs().simd_lt(splat(f32::INFINITY))
}

#[inline(always)]
fn sign_bit(a: f32x4) -> f32x4 {
    f32x4::from_bits(a.to_bits() & splat_bits(SIGN_BIT))
}

/// The nearest whole number, both as a float and as an integer in two's complement.
#[inline(always)]
fn nearest_whole(a: f32x4) -> (f32x4, u32x4) {
    let shifted = a + splat(ROUNDER);
    (shifted - splat(ROUNDER), shifted.to_bits() - splat(ROUNDER).to_bits())
}

/// Works some lanes out one at a time. It is for rare cases that the quick way does not cover.
#[cold]
#[inline(never)]
fn redo_lanes(result: f32x4, mask: f32x4, [a, b]: [f32x4; 2], exact: fn(f32, f32) -> f32) -> f32x4 {
    let mut lanes = result.to_array();
    for (lane, result) in lanes.iter_mut().enumerate() {
        if mask.to_bitmask() & 1 << lane != 0 {
            *result = exact(a.as_array()[lane], b.as_array()[lane]);
        }
    }
    lanes.into()
}

/// Works out `c₀ + c₁x + c₂x² + …` by Horner's rule. A macro stays unrolled in a build for size.
macro_rules! polynomial {
    ($x:expr; $last:expr) => { $crate::lanes::splat($last) };
    ($x:expr; $first:expr, $($rest:expr),+) => {
        $crate::lanes::splat($first) + $x * polynomial!($x; $($rest),+)
    };
}
use polynomial;
