//! Adds up the rows of each batch, with a result that does not depend on their order.
//!
//! A sum takes two sweeps. The first finds each lane's largest term. The second rounds every term to
//! a whole number of *steps*, where a step is a power of two about 2⁻²² of the largest, and adds those
//! as integers. The x and the y of a vector go together, but each has steps of its own.
//! A z goes by itself afterwards, as a number does.

use super::column::{BATCHES_PER_GROUP, Group};
use crate::graph::MOST_COMPONENTS;
use crate::lanes::{EXPONENT_MASK, MANTISSA_BITS, splat, splat_bits};
use wide::{f32x4, i32x4, u32x4};

/// A term is under 2²² steps, so 32 bits hold the sum of this many groups of them.
const GROUPS_PER_NARROW_SUM: usize = 256 / BATCHES_PER_GROUP;
/// A term of 2¹²⁶ or more is too large to be rounded to steps, and counts as not finite in a sum.
pub const TOO_LARGE: f32 = f32::from_bits(253 << MANTISSA_BITS);
/// Added to the bits of a power of two, this multiplies it by six.
const TIMES_SIX: u32 = (2 << MANTISSA_BITS) + (1 << (MANTISSA_BITS - 1));

/// Some rows: their masks, and the components of their terms. A number is both components.
#[derive(Clone, Copy)]
struct Terms<'a> {
    masks: &'a [Group],
    x: &'a [Group],
    y: &'a [Group],
}

impl Terms<'_> {
    /// Slices of equal length let the compiler drop the checks of bounds in the loops.
    #[inline(always)]
    fn part(self, start: usize, end: usize) -> Self {
        Self { masks: &self.masks[start..end], x: &self.x[start..end], y: &self.y[start..end] }
    }
}

/// Writes the sum of each batch, whose rows end at the group that `ends` gives. It returns false if
/// some term is not finite, and the sums are then of no use.
#[inline(always)]
pub fn sum_batches(
    masks: &[Group],
    components: &[&[Group]],
    ends: &[usize],
    sums: &mut [[f32x4; MOST_COMPONENTS]],
) -> bool {
    let x = components[0];
    let Some(&y) = components.get(1) else {
        return sum_each::<false>(Terms { masks, x, y: x }, 0, ends, sums);
    };
    let mut are_all_finite = sum_each::<true>(Terms { masks, x, y }, 0, ends, sums);
    if let Some(&z) = components.get(2) {
        are_all_finite &= sum_each::<false>(Terms { masks, x: z, y: z }, 2, ends, sums);
    }
    are_all_finite
}

/// The sum of a number goes to the component `axis` of `sums`.
#[inline(never)]
fn sum_each<const IS_VECTOR: bool>(
    terms: Terms,
    axis: usize,
    ends: &[usize],
    sums: &mut [[f32x4; MOST_COMPONENTS]],
) -> bool {
    let terms = terms.part(0, terms.masks.len());
    let sums = &mut sums[..ends.len()];
    // A wasm engine builds a constant anew wherever it is used, but keeps one that it cannot see through.
    let [exponent_mask, times_six, step_share] = std::hint::black_box([
        splat_bits(EXPONENT_MASK),
        splat_bits(TIMES_SIX),
        splat(1.0 / (1 << MANTISSA_BITS) as f32).to_bits(),
    ]);
    let mut largest_of_all = u32x4::ZERO;
    let mut start = 0;
    for batch in 0..ends.len() {
        let rows = terms.part(start, ends[batch]);
        start = ends[batch];
        let [largest_x, largest_y] = largest_bits::<IS_VECTOR>(rows);
        largest_of_all = largest_of_all.max(largest_x.max(largest_y));
        // A rounder is one and a half times a power of two that is at least twice the largest term.
        // Floats near it are one step apart, so adding it rounds a term and leaves the steps in the bits.
        let rounder_x = (largest_x & exponent_mask) + times_six;
        let rounder_y = (largest_y & exponent_mask) + times_six;
        let [x, y] = if rows.masks.len() <= GROUPS_PER_NARROW_SUM {
            let [x, y] = sum_steps::<IS_VECTOR>(rows, rounder_x, rounder_y);
            [x.round_float(), y.round_float()]
        } else {
            sum_many_steps(rows.masks, rows.x, rows.y, rounder_x, rounder_y)
        };
        let x = x * f32x4::from_bits(step_share) * f32x4::from_bits(rounder_x & exponent_mask);
        if IS_VECTOR {
            sums[batch][0] = x;
            sums[batch][1] =
                y * f32x4::from_bits(step_share) * f32x4::from_bits(rounder_y & exponent_mask);
        } else {
            sums[batch][axis] = x;
        }
    }
    largest_of_all.simd_lt(splat(TOO_LARGE).to_bits()).all()
}

/// The bits of the size of each lane's largest term. Those of a positive float sort as it does, and
/// those of a NaN come last.
#[inline(always)]
fn largest_bits<const IS_VECTOR: bool>(Terms { masks, x, y }: Terms) -> [u32x4; 2] {
    let mut largest_x = u32x4::ZERO;
    let mut largest_y = u32x4::ZERO;
    for group in 0..masks.len() {
        let mut take_row = {
            #[inline(always)]
            |row: usize| {
                // Shifted, a mask also takes the sign off.
                let size_mask = masks[group][row].to_bits() >> 1u32;
                largest_x = largest_x.max(x[group][row].to_bits() & size_mask);
                if IS_VECTOR {
                    largest_y = largest_y.max(y[group][row].to_bits() & size_mask);
                }
            }
        };
        take_row(0);
        take_row(1);
        take_row(2);
        take_row(3);
    }
    [largest_x, largest_y]
}

/// The sums of at most [`GROUPS_PER_NARROW_SUM`] groups, in steps.
#[inline(always)]
fn sum_steps<const IS_VECTOR: bool>(
    Terms { masks, x, y }: Terms,
    rounder_x: u32x4,
    rounder_y: u32x4,
) -> [i32x4; 2] {
    // Every row adds the rounder's own bits too, so the totals start that much below zero.
    let minus_row_count = splat_bits(((BATCHES_PER_GROUP * masks.len()) as u32).wrapping_neg());
    let mut total_x = rounder_x * minus_row_count;
    let mut total_y = if IS_VECTOR { rounder_y * minus_row_count } else { u32x4::ZERO };
    for group in 0..masks.len() {
        let mut add_row = {
            #[inline(always)]
            |row: usize| {
                let mask = masks[group][row];
                total_x += ((x[group][row] & mask) + f32x4::from_bits(rounder_x)).to_bits();
                if IS_VECTOR {
                    total_y += ((y[group][row] & mask) + f32x4::from_bits(rounder_y)).to_bits();
                }
            }
        };
        add_row(0);
        add_row(1);
        add_row(2);
        add_row(3);
    }
    [total_x.cast_signed(), total_y.cast_signed()]
}

#[inline(never)]
fn sum_many_steps(
    masks: &[Group],
    x: &[Group],
    y: &[Group],
    rounder_x: u32x4,
    rounder_y: u32x4,
) -> [f32x4; 2] {
    let mut totals = [[0i64; 4]; 2];
    for start in (0..masks.len()).step_by(GROUPS_PER_NARROW_SUM) {
        let part =
            Terms { masks, x, y }.part(start, masks.len().min(start + GROUPS_PER_NARROW_SUM));
        for (totals, steps) in totals.iter_mut().zip(sum_steps::<true>(part, rounder_x, rounder_y))
        {
            for (total, steps) in totals.iter_mut().zip(steps.to_array()) {
                *total += i64::from(steps);
            }
        }
    }
    totals.map(|totals| totals.map(|total| total as f32).into())
}

/// Writes how many rows each lane of each batch has.
#[inline(never)]
pub fn count_batches(masks: &[Group], ends: &[usize], counts: &mut [f32x4]) {
    let mut start = 0;
    for (count, &end) in counts.iter_mut().zip(ends) {
        // A mask that is set is −1 as an integer.
        let mut total = u32x4::ZERO;
        for [a, b, c, d] in &masks[start..end] {
            total -= (a.to_bits() + b.to_bits()) + (c.to_bits() + d.to_bits());
        }
        *count = total.cast_signed().round_float();
        start = end;
    }
}
