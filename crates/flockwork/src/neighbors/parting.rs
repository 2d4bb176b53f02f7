//! The way that two agents part when they are on one point.
//!
//! It is a hash of the two ids, and opposite for the two. A whole crowd may spawn on one point, so
//! this too works in lanes, with no trigonometry.

use crate::base::dimensions::Dimensions;
use crate::base::simd::{Vectors, splat, splat_uint};
use wide::{f32x4, u32x4};

/// 2³² divided by the golden ratio.
const GOLDEN_RATIO: u32 = 0x9E37_79B1;

/// The direction in which each of `ids` leaves the agent `other`.
#[inline(always)]
pub fn parting_direction<D: Dimensions>(ids: u32x4, other: u32) -> Vectors<D> {
    let lower_id = ids.min(splat_uint(other));
    let higher_id = ids.max(splat_uint(other));
    let bits = mix((lower_id * splat_uint(GOLDEN_RATIO)) ^ higher_id);
    // The lowest bit chooses a sign, and the agent with the lower id takes the other one.
    let sign = f32x4::from_bits((bits ^ ids.simd_eq(lower_id)) << 31u32);
    if D::HAS_Z {
        // Three independent numbers with a bell curve make a vector that prefers no direction.
        let more_bits = mix(bits + splat_uint(GOLDEN_RATIO));
        let last_bits = mix(more_bits + splat_uint(GOLDEN_RATIO));
        let vector =
            Vectors::<D>::new(bell_curve(bits), bell_curve(more_bits), bell_curve(last_bits));
        return vector / (vector.length() ^ sign);
    }
    // The top 24 bits give t in [−1, 1), and (1 − t², 2t) / (1 + t²) lies on half the unit circle.
    let t = (bits.cast_signed() >> 8u32).round_float() * splat(1.0 / (1 << 23) as f32);
    Vectors::level(f32x4::ONE - t * t, t + t) / ((f32x4::ONE + t * t) ^ sign)
}

/// The finaliser of MurmurHash3.
#[inline(always)]
fn mix(bits: u32x4) -> u32x4 {
    let bits = (bits ^ (bits >> 16u32)) * splat_uint(0x85EB_CA6B);
    let bits = (bits ^ (bits >> 13u32)) * splat_uint(0xC2B2_AE35);
    bits ^ (bits >> 16u32)
}

/// The sum of the top three fields of ten bits, less its mean. That mean is not whole, so the result
/// is never 0.
#[inline(always)]
fn bell_curve(bits: u32x4) -> f32x4 {
    const LARGEST_FIELD: u32 = (1 << 10) - 1;
    let field = splat_uint(LARGEST_FIELD);
    let sum = (bits >> 22u32) + ((bits >> 12u32) & field) + ((bits >> 2u32) & field);
    sum.cast_signed().round_float() - splat(1.5 * LARGEST_FIELD as f32)
}
