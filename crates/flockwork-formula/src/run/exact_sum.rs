//! A sum of many numbers that does not depend on their order.

use crate::lanes::{MANTISSA_BITS, SIGN_BIT};

/// An `f32` has this many exponents.
const EXPONENTS: usize = 256;
/// What the last bit of a mantissa is worth at exponent 0, which is 2⁻¹⁵⁰.
const SMALLEST_WORTH: f64 = f32::from_bits(1) as f64 / 2.0;

/// Adds the mantissas of each exponent as integers, so that nothing is rounded until the end.
#[derive(Clone)]
pub struct ExactSum {
    by_exponent: [i64; EXPONENTS],
}

impl Default for ExactSum {
    fn default() -> Self {
        Self { by_exponent: [0; EXPONENTS] }
    }
}

impl ExactSum {
    /// Adds a finite number.
    #[inline(always)]
    pub fn add(&mut self, term: f32) {
        let bits = term.to_bits();
        let exponent = (bits >> MANTISSA_BITS) as usize % EXPONENTS;
        // A subnormal number has no leading 1, and is on the scale of the first exponent.
        let leading_one = u32::from(exponent != 0) << MANTISSA_BITS;
        let mantissa = i64::from(bits & ((1 << MANTISSA_BITS) - 1) | leading_one);
        self.by_exponent[exponent.max(1)] +=
            if bits & SIGN_BIT == 0 { mantissa } else { -mantissa };
    }

    /// The sum so far.
    pub fn total(&self) -> f64 {
        let mut worth = SMALLEST_WORTH;
        let mut total = 0.0;
        for &mantissas in &self.by_exponent {
            total += mantissas as f64 * worth;
            worth *= 2.0;
        }
        total
    }
}
