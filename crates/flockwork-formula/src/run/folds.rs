//! Folds the rows of each batch into a value for each of its four owners. No result depends on the
//! order of the rows.

use super::column::{Column, Group};
use super::machine::Members;
use super::sums::{TOO_LARGE, count_batches, sum_batches};
use crate::graph::{Fold, MOST_COMPONENTS, RANK_KEYS};
use crate::lanes::arithmetic::{divide_or_zero, one_if};
use crate::lanes::{is_finite, splat, splat_bits};
use wide::f32x4;

/// The rows of the batches that are in hand.
#[derive(Clone, Copy)]
pub struct Batches<'a> {
    pub members: &'a Members,
    /// By batch: how many rows each lane has.
    pub counts: &'a [f32x4],
    /// The operands of the fold.
    pub operands: &'a [&'a [Group]],
}

/// The rows of one of those batches.
#[derive(Clone, Copy)]
struct Rows<'a> {
    all: Batches<'a>,
    batch: usize,
}

impl<'a> Rows<'a> {
    fn masks(self) -> &'a [f32x4] {
        self.all.members.masks.groups[self.all.members.groups_of(self.batch)].as_flattened()
    }

    fn operand(self, index: usize) -> &'a [f32x4] {
        self.all.operands[index][self.all.members.groups_of(self.batch)].as_flattened()
    }
}

/// What a fold gives for one batch.
pub struct Folded {
    /// 1 in the lanes that had a term which was not finite.
    pub skipped: f32x4,
    pub components: [f32x4; MOST_COMPONENTS],
}

/// Where a fold writes what it gives, by batch.
pub struct Results<'a> {
    pub skipped: &'a mut [f32x4],
    pub components: &'a mut [[f32x4; MOST_COMPONENTS]],
}

/// `spare` is working memory.
#[inline(always)]
pub fn fold(fold: Fold, all: Batches, results: Results, spare: &mut Column) {
    if matches!(fold, Fold::Sum | Fold::Mean) {
        return sum_or_mean(all, fold == Fold::Mean, results, spare);
    }
    for (batch, &count) in all.counts.iter().enumerate() {
        let folded = match fold {
            Fold::Min => extreme(Rows { all, batch }, splat(-1.0)),
            Fold::Max => extreme(Rows { all, batch }, f32x4::ONE),
            Fold::Nearest => nearest(Rows { all, batch }),
            _ => Folded { skipped: f32x4::ZERO, components: [count, count, count] },
        };
        results.skipped[batch] = folded.skipped;
        results.components[batch] = folded.components;
    }
}

#[inline(always)]
fn sum_or_mean(
    all: Batches,
    is_mean: bool,
    Results { skipped, components }: Results,
    spare: &mut Column,
) {
    let Batches { members, counts, operands } = all;
    let masks = &members.masks.groups[..members.group_count()];
    let are_all_finite = sum_batches(masks, operands, &members.ends, components);
    if !are_all_finite {
        let masks = without_infinite_terms(masks, operands, spare);
        sum_batches(masks, operands, &members.ends, components);
        // For now, `skipped` holds how many terms are left.
        count_batches(masks, &members.ends, skipped);
    }
    for (batch, &all_count) in counts.iter().enumerate() {
        let count = if are_all_finite { all_count } else { skipped[batch] };
        skipped[batch] = one_if(count.simd_lt(all_count));
        if is_mean {
            let [x, y, z] = &mut components[batch];
            *x = divide_or_zero(*x, count);
            *y = divide_or_zero(*y, count);
            if operands.len() == MOST_COMPONENTS {
                *z = divide_or_zero(*z, count);
            }
        }
    }
}

/// The masks without the rows in which any component of the term is not finite.
#[cold]
#[inline(never)]
fn without_infinite_terms<'a>(
    all_masks: &[Group],
    terms: &[&[Group]],
    spare: &'a mut Column,
) -> &'a [Group] {
    let masks = spare.first(all_masks.len());
    masks.copy_from_slice(all_masks);
    for component in terms {
        for (mask, term) in masks.as_flattened_mut().iter_mut().zip(component.as_flattened()) {
            *mask &= term.abs().simd_lt(splat(TOO_LARGE));
        }
    }
    masks
}

/// The largest term, or with a `sign` of −1 the smallest.
#[inline(never)]
fn extreme(rows: Rows, sign: f32x4) -> Folded {
    let nothing = splat(f32::NEG_INFINITY);
    let mut best = nothing;
    let mut skipped = f32x4::ZERO;
    for (&term, &mask) in rows.operand(0).iter().zip(rows.masks()) {
        let counts = mask & is_finite(term);
        skipped |= mask ^ counts;
        best = (counts & (term * sign).simd_gt(best)).select(term * sign, best);
    }
    // Adding zero turns −0 into 0, since either may have come first.
    let result = ((best * sign) & best.simd_gt(nothing)) + f32x4::ZERO;
    Folded { skipped: one_if(skipped), components: [result, result, result] }
}

#[inline(never)]
fn nearest(rows: Rows) -> Folded {
    let mut best_keys = [splat_bits(u32::MAX); RANK_KEYS];
    let mut components = [f32x4::ZERO; MOST_COMPONENTS];
    for (row, &mask) in rows.masks().iter().enumerate() {
        let first = rows.operand(0)[row].to_bits();
        let second = rows.operand(1)[row].to_bits();
        let is_before = first.simd_lt(best_keys[0])
            | (first.simd_eq(best_keys[0]) & second.simd_lt(best_keys[1]));
        let wins = mask.to_bits() & is_before;
        best_keys = [wins.select(first, best_keys[0]), wins.select(second, best_keys[1])];
        for (component, operand) in components.iter_mut().zip(RANK_KEYS..rows.all.operands.len()) {
            *component = f32x4::from_bits(wins).select(rows.operand(operand)[row], *component);
        }
    }
    let [x, y, z] = components;
    let counts = is_finite(x) & is_finite(y) & is_finite(z);
    Folded { skipped: one_if(!counts), components: [x & counts, y & counts, z & counts] }
}
