//! Folds the rows of one batch into a value for each of its four owners.
//!
//! No result depends on the order of the rows. A sum gets there in two sweeps. The first finds each
//! lane's largest term. The second rounds every term to a whole number of *steps*, where a step is a
//! power of two about 2⁻²² of the largest, and adds those as integers.

use super::column::{BATCHES_PER_GROUP, Column, Group};
use crate::graph::{Fold, RANK_KEYS};
use crate::lanes::arithmetic::{divide_or_zero, one_if};
use crate::lanes::{EXPONENT_MASK, MANTISSA_BITS, SIGN_BIT, is_finite, splat, splat_bits};
use wide::{f32x4, i32x4, u32x4};

/// A term is under 2²² steps, so 32 bits hold the sum of this many groups of them.
const GROUPS_PER_NARROW_SUM: usize = 256 / BATCHES_PER_GROUP;
/// A term of 2¹²⁶ or more is too large to be rounded to steps, and counts as not finite in a sum.
const TOO_LARGE_BITS: u32 = 253 << MANTISSA_BITS;

/// The rows of one batch.
pub struct Rows<'a> {
    /// The lanes that each row belongs to.
    pub masks: &'a [Group],
    /// How many rows each lane has.
    pub count: f32x4,
    /// The operands of the fold.
    pub operands: &'a [&'a [Group]],
}

/// What a fold gives for one batch.
#[derive(Default)]
pub struct Folded {
    /// 1 in the lanes that had a term which was not finite.
    pub skipped: f32x4,
    pub components: [f32x4; 2],
}

/// `spare` is working memory.
#[inline(always)]
pub fn fold(fold: Fold, rows: &Rows, spare: &mut Column) -> Folded {
    match fold {
        Fold::Count => Folded { components: [rows.count, f32x4::ZERO], ..Folded::default() },
        Fold::Sum | Fold::Mean => sum_or_mean(rows, fold == Fold::Mean, spare),
        Fold::Min => extreme(rows, splat(-1.0)),
        Fold::Max => extreme(rows, f32x4::ONE),
        Fold::Nearest => nearest(rows),
    }
}

/// How many rows each lane has.
#[inline(always)]
pub fn count(masks: &[Group]) -> f32x4 {
    // A mask that is set is −1 as an integer.
    let mut count = u32x4::ZERO;
    for [a, b, c, d] in masks {
        count -= (a.to_bits() + b.to_bits()) + (c.to_bits() + d.to_bits());
    }
    count.cast_signed().round_float()
}

#[inline(always)]
fn sum_or_mean(rows: &Rows, is_mean: bool, spare: &mut Column) -> Folded {
    let mut folded = Folded::default();
    for (index, terms) in rows.operands.iter().enumerate() {
        let largest = largest_bits(terms, rows.masks);
        if !largest.simd_lt(splat_int(TOO_LARGE_BITS)).all() {
            return sum_of_finite_terms(rows, is_mean, spare);
        }
        let total = sum(terms, rows.masks, largest);
        folded.components[index % 2] =
            if is_mean { divide_or_zero(total, rows.count) } else { total };
    }
    folded
}

/// Folds again, without the rows in which any component of the term is not finite.
#[cold]
#[inline(never)]
fn sum_of_finite_terms(rows: &Rows, is_mean: bool, spare: &mut Column) -> Folded {
    let masks = spare.first(rows.masks.len());
    masks.copy_from_slice(rows.masks);
    for terms in rows.operands {
        for (mask, term) in masks.as_flattened_mut().iter_mut().zip(terms.as_flattened()) {
            *mask &= term.abs().simd_lt(splat(f32::from_bits(TOO_LARGE_BITS)));
        }
    }
    let finite = Rows { masks, count: count(masks), operands: rows.operands };
    let folded = sum_or_mean(&finite, is_mean, &mut Column::default());
    Folded { skipped: one_if(finite.count.simd_lt(rows.count)), ..folded }
}

#[inline(always)]
fn splat_int(bits: u32) -> i32x4 {
    splat_bits(bits).cast_signed()
}

/// The bits of the size of each lane's largest term. Those of a positive float sort as it does, and
/// those of a NaN come last.
#[inline(always)]
fn largest_bits(terms: &[Group], masks: &[Group]) -> i32x4 {
    let size =
        |term: f32x4, mask: f32x4| (term & mask).to_bits().cast_signed() & splat_int(!SIGN_BIT);
    let terms = &terms[..masks.len()];
    let mut largest = i32x4::ZERO;
    for index in 0..masks.len() {
        let [a, b, c, d] = &terms[index];
        let mask = &masks[index];
        let first_two = size(*a, mask[0]).max(size(*b, mask[1]));
        let last_two = size(*c, mask[2]).max(size(*d, mask[3]));
        largest = largest.max(first_two.max(last_two));
    }
    largest
}

#[inline(always)]
fn sum(terms: &[Group], masks: &[Group], largest: i32x4) -> f32x4 {
    // This is a power of two, at least twice the largest term. Between it and its double, floats are
    // one step apart. So adding one and a half times it rounds a term, and leaves the steps in the bits.
    let exponent = largest.cast_unsigned() & splat_bits(EXPONENT_MASK);
    let scale = f32x4::from_bits(exponent + splat_bits(2 << MANTISSA_BITS));
    let rounder = scale * splat(1.5);
    let steps = if masks.len() <= GROUPS_PER_NARROW_SUM {
        sum_steps(terms, masks, rounder).round_float()
    } else {
        sum_many_steps(terms, masks, rounder)
    };
    steps * splat(1.0 / (1 << MANTISSA_BITS) as f32) * scale
}

/// The sum of at most [`GROUPS_PER_NARROW_SUM`] groups, in steps.
#[inline(always)]
fn sum_steps(terms: &[Group], masks: &[Group], rounder: f32x4) -> i32x4 {
    let rounded = |term: f32x4, mask: f32x4| ((term & mask) + rounder).to_bits();
    let terms = &terms[..masks.len()];
    let mut total = u32x4::ZERO;
    for index in 0..masks.len() {
        let [a, b, c, d] = &terms[index];
        let mask = &masks[index];
        total += (rounded(*a, mask[0]) + rounded(*b, mask[1]))
            + (rounded(*c, mask[2]) + rounded(*d, mask[3]));
    }
    // Every row has also added the rounder's own bits, which wrap round harmlessly.
    let row_count = (BATCHES_PER_GROUP * masks.len()) as u32;
    (total - rounder.to_bits() * splat_bits(row_count)).cast_signed()
}

#[inline(never)]
fn sum_many_steps(terms: &[Group], masks: &[Group], rounder: f32x4) -> f32x4 {
    let mut totals = [0i64; 4];
    for (terms, masks) in
        terms.chunks(GROUPS_PER_NARROW_SUM).zip(masks.chunks(GROUPS_PER_NARROW_SUM))
    {
        for (total, part) in totals.iter_mut().zip(sum_steps(terms, masks, rounder).to_array()) {
            *total += i64::from(part);
        }
    }
    totals.map(|total| total as f32).into()
}

/// The largest term, or with a `sign` of −1 the smallest.
#[inline(never)]
fn extreme(rows: &Rows, sign: f32x4) -> Folded {
    let nothing = splat(f32::NEG_INFINITY);
    let mut best = nothing;
    let mut skipped = f32x4::ZERO;
    for (&term, &mask) in rows.operands[0].as_flattened().iter().zip(rows.masks.as_flattened()) {
        let counts = mask & is_finite(term);
        skipped |= mask ^ counts;
        best = (counts & (term * sign).simd_gt(best)).select(term * sign, best);
    }
    // Adding zero turns −0 into 0, since either may have come first.
    let result = ((best * sign) & best.simd_gt(nothing)) + f32x4::ZERO;
    Folded { skipped: one_if(skipped), components: [result, f32x4::ZERO] }
}

#[inline(never)]
fn nearest(rows: &Rows) -> Folded {
    let (keys, terms) = rows.operands.split_at(RANK_KEYS);
    let mut best_keys = [splat_bits(u32::MAX); RANK_KEYS];
    let mut components = [f32x4::ZERO; 2];
    for (row, &mask) in rows.masks.as_flattened().iter().enumerate() {
        let first = keys[0].as_flattened()[row].to_bits();
        let second = keys[1].as_flattened()[row].to_bits();
        let is_before = first.simd_lt(best_keys[0])
            | (first.simd_eq(best_keys[0]) & second.simd_lt(best_keys[1]));
        let wins = mask.to_bits() & is_before;
        best_keys = [wins.select(first, best_keys[0]), wins.select(second, best_keys[1])];
        for (component, terms) in components.iter_mut().zip(terms) {
            *component = f32x4::from_bits(wins).select(terms.as_flattened()[row], *component);
        }
    }
    let [x, y] = components;
    let counts = is_finite(x) & is_finite(y);
    Folded { skipped: one_if(!counts), components: [x & counts, y & counts] }
}
