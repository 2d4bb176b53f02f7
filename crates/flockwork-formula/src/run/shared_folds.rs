//! Folds the members of a set that all owners share. There may be millions, so they come a part at a
//! time, four to a row, and only running totals are kept.

use super::column::Lanes;
use super::exact_sum::ExactSum;
use super::folds::Folded;
use crate::graph::{Fold, MOST_COMPONENTS};
use crate::lanes::splat;

#[derive(Clone, Default)]
pub struct SharedFold {
    sums: [ExactSum; MOST_COMPONENTS],
    /// The members whose terms have counted.
    count: u32,
    extreme: Option<f32>,
    has_skipped: bool,
}

impl SharedFold {
    /// Takes in so many more members.
    pub fn add(&mut self, fold: Fold, operands: &[Lanes], count: usize) {
        let Some(x) = operands.first() else {
            self.count += count as u32;
            return;
        };
        for member in 0..count {
            let x = x.get(member);
            let others = operands[1..].iter().map(|operand| operand.get(member));
            if !x.is_finite() || !others.clone().all(f32::is_finite) {
                self.has_skipped = true;
                continue;
            }
            self.count += 1;
            let is_best = match fold {
                Fold::Min => self.extreme.is_none_or(|best| x < best),
                Fold::Max => self.extreme.is_none_or(|best| x > best),
                _ => {
                    self.sums[0].add(x);
                    for (sum, term) in self.sums[1..].iter_mut().zip(others) {
                        sum.add(term);
                    }
                    false
                }
            };
            if is_best {
                self.extreme = Some(x);
            }
        }
    }

    pub fn finish(&self, fold: Fold) -> Folded {
        let divisor = if fold == Fold::Mean { self.count.max(1) } else { 1 };
        let component = |index: usize| match fold {
            Fold::Count => self.count as f32,
            // Adding zero turns −0 into 0, since either may have come first.
            Fold::Min | Fold::Max => self.extreme.unwrap_or(0.0) + 0.0,
            _ => (self.sums[index].total() / f64::from(divisor)) as f32,
        };
        Folded {
            skipped: splat(self.has_skipped.into()),
            components: [splat(component(0)), splat(component(1)), splat(component(2))],
        }
    }
}
