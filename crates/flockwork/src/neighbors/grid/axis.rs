//! How a grid cuts one axis into cells.

use crate::base::simd::{splat, splat_int};
use wide::{f32x4, u32x4};

#[derive(Clone, Copy, Default)]
pub struct Axis {
    pub origin: f32,
    /// Cells to a unit of length.
    pub scale: f32,
    /// The lowest and highest cells that can hold anyone, before folding.
    pub first: i32,
    pub last: i32,
    /// The cell that folds to 0.
    pub zero: i32,
    pub cells: i32,
    /// A folded axis has a power of two of cells, so this folds it. On any other it is all ones.
    pub mask: i32,
    /// Covers the rounding of a wrapped offset.
    pub slack: f32,
}

impl Axis {
    /// Cells of at least `width` over `low..=high`, at most `most` of them.
    pub fn new(low: f32, high: f32, width: f32, most: usize, wrap: Option<f32>) -> Self {
        let most = most.clamp(1, 1 << 28) as i64;
        let fit = |total: i64| match 1 << most.ilog2() {
            cells if total > most => (cells, cells - 1),
            _ => (total as i32, !0),
        };
        if let Some(extent) = wrap {
            // A whole number of folds must go round the world, or a seam would split neighbours.
            let total = (((high - low) / width) as i64).clamp(1, 1 << 22);
            let (cells, mask) = fit(total);
            let scale = (total as i32 / cells * cells) as f32 / (high - low);
            let (first, last, slack) = (i32::MIN, i32::MAX, 2e-6 * extent);
            return Self { origin: low, scale, first, last, zero: 0, cells, mask, slack };
        }
        let axis = Self { scale: 1.0 / width, ..Self::default() };
        let first = axis.cell(low);
        let last = axis.cell(high).max(first);
        let (cells, mask) = fit(i64::from(last) - i64::from(first) + 1);
        Self { first, last, zero: first, cells, mask, ..axis }
    }

    /// Never decreases as `value` grows, which is all that exactness needs.
    #[inline(always)]
    fn cell(&self, value: f32) -> i32 {
        ((value - self.origin) * self.scale).floor() as i32
    }

    #[inline(always)]
    fn fold(&self, cell: i32) -> usize {
        let index = (cell.wrapping_sub(self.zero) & self.mask) as u32;
        if index < self.cells as u32 {
            index as usize
        } else {
            cell.rem_euclid(self.cells) as usize
        }
    }

    /// The folded cell of a value.
    pub fn home(&self, value: f32) -> u32 {
        self.fold(self.cell(value)) as u32
    }

    /// The folded cell of each value, or a number beyond `cells` for one that is past a wrapped edge.
    #[inline(always)]
    pub fn homes(&self, values: f32x4) -> u32x4 {
        let cells = ((values - splat(self.origin)) * splat(self.scale)).floor().trunc_int();
        ((cells - splat_int(self.zero)) & splat_int(self.mask)).cast_unsigned()
    }

    /// The first folded cell of an interval, and how many follow it round the axis.
    #[inline(always)]
    pub fn span(&self, low: f32, high: f32) -> (usize, usize) {
        let from = self.cell(low - self.slack).max(self.first);
        let to = self.cell(high + self.slack).min(self.last);
        if from > to {
            return (0, 0);
        }
        (self.fold(from), to.abs_diff(from).min(self.cells as u32 - 1) as usize + 1)
    }
}
