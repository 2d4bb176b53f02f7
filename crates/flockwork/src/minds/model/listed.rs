//! Fills a formula's column with a value for each of some agents, obstacles or cells.

use crate::base::simd::splat;
use flockwork_formula::Group;
use wide::f32x4;

/// Whose values go into a column.
#[derive(Clone, Copy)]
pub enum Listed<'a> {
    /// One for each lane.
    ByLane(&'a [u32]),
    /// One for each row, which all four lanes see.
    ByRow(&'a [u32]),
    /// One for each lane, from the index `first` on. There is at least one.
    Consecutive { first: usize, count: usize },
}

impl Listed<'_> {
    /// The quick way, for a value that is in a column.
    #[inline(never)]
    pub fn gather(self, column: &[f32], out: &mut [Group]) {
        let indexes = match self {
            Self::ByLane(indexes) | Self::ByRow(indexes) => indexes,
            Self::Consecutive { first, count } => {
                let values = &column[first..first + count];
                return fill_first(count, out, |numbers| numbers.copy_from_slice(values));
            }
        };
        let (fours, _) = indexes.as_chunks::<4>();
        if let Self::ByRow(_) = self {
            let fours = &fours[..out.len()];
            for group in 0..out.len() {
                let [a, b, c, d] = fours[group];
                out[group][0] = splat(column[a as usize]);
                out[group][1] = splat(column[b as usize]);
                out[group][2] = splat(column[c as usize]);
                out[group][3] = splat(column[d as usize]);
            }
            return;
        }
        let out = out.as_flattened_mut();
        let fours = &fours[..out.len()];
        for batch in 0..out.len() {
            let [a, b, c, d] = fours[batch];
            out[batch] = f32x4::from_array([
                column[a as usize],
                column[b as usize],
                column[c as usize],
                column[d as usize],
            ]);
        }
    }

    #[inline(never)]
    pub fn map(self, value: &mut dyn FnMut(usize) -> f32, out: &mut [Group]) {
        let mut read = |index: u32| value(index as usize);
        match self {
            Self::ByLane(indexes) => {
                for (out, &[a, b, c, d]) in
                    out.as_flattened_mut().iter_mut().zip(indexes.as_chunks().0)
                {
                    *out = f32x4::from_array([read(a), read(b), read(c), read(d)]);
                }
            }
            Self::ByRow(indexes) => {
                for (out, &index) in out.as_flattened_mut().iter_mut().zip(indexes) {
                    *out = splat(read(index));
                }
            }
            Self::Consecutive { first, count } => fill_first(count, out, |numbers| {
                for (number, index) in numbers.iter_mut().zip(first as u32..) {
                    *number = read(index);
                }
            }),
        }
    }
}

/// Has `write` put a number for each of `count` holders into `out`. The last stands in for any that are
/// missing, so a spare lane works out what a real one does.
#[inline(always)]
pub fn fill_first(count: usize, out: &mut [Group], write: impl FnOnce(&mut [f32])) {
    let (numbers, spare) = bytemuck::cast_slice_mut(out).split_at_mut(count);
    write(numbers);
    spare.fill(numbers[count - 1]);
}
