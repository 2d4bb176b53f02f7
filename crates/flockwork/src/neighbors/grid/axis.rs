//! How a grid cuts one axis into cells.
//!
//! A coordinate first gives an unbounded cell number. If the grid cannot afford that many cells,
//! or the world wraps, the number is then *folded* into `0..cell_count`.

use crate::base::simd::{splat, splat_int};
use wide::{f32x4, u32x4};

/// The most cells on one axis, so that a cell's number fits in an `i32` with room to spare.
const MOST_CELLS: usize = 1 << 28;
/// The most cells round a wrapped axis. An `f32` cannot tell finer ones apart.
const MOST_WRAPPED_CELLS: i64 = 1 << 22;
/// A wrapped offset may be off by this share of the world's largest coordinate.
pub const WRAP_ROUNDING: f32 = 2e-6;

/// What an axis has to cover.
#[derive(Clone, Copy)]
pub struct AxisRange {
    pub low: f32,
    pub high: f32,
    /// If the world wraps, its largest coordinate.
    pub wrap_scale: Option<f32>,
}

#[derive(Clone, Copy, Default)]
pub struct Axis {
    /// The coordinate at which unfolded cell 0 starts.
    pub origin: f32,
    pub cells_per_unit: f32,
    /// The lowest and the highest unfolded cell that can hold anyone.
    pub first: i32,
    pub last: i32,
    /// The unfolded cell that folds to 0.
    pub zero: i32,
    pub cell_count: i32,
    /// A folded axis has a power of two of cells, so this folds it. On any other it is all ones.
    pub fold_mask: i32,
    /// Searches are widened by this, to cover the rounding of a wrapped offset.
    pub slack: f32,
}

/// Consecutive cells of an axis. After its last cell they go on with its first.
pub struct CellSpan {
    pub start: usize,
    pub count: usize,
}

impl Axis {
    /// Cuts a range into at most `most_cells` cells, each at least `width` wide.
    pub fn new(range: AxisRange, width: f32, most_cells: usize) -> Self {
        let AxisRange { low, high, wrap_scale } = range;
        let mut axis = Self::default();
        if let Some(wrap_scale) = wrap_scale {
            let wanted = (((high - low) / width) as i64).clamp(1, MOST_WRAPPED_CELLS);
            axis.set_cell_count(wanted, most_cells);
            // A whole number of folds must go round the world, or the seam would split neighbours.
            let cells_round = wanted as i32 / axis.cell_count * axis.cell_count;
            axis.origin = low;
            axis.cells_per_unit = cells_round as f32 / (high - low);
            axis.first = i32::MIN;
            axis.last = i32::MAX;
            axis.slack = WRAP_ROUNDING * wrap_scale;
        } else {
            axis.cells_per_unit = 1.0 / width;
            axis.first = axis.unfolded_cell(low);
            axis.last = axis.unfolded_cell(high).max(axis.first);
            axis.zero = axis.first;
            axis.set_cell_count(i64::from(axis.last) - i64::from(axis.first) + 1, most_cells);
        }
        axis
    }

    /// Takes the `wanted` number of cells if it may, and otherwise folds on to a power of two.
    fn set_cell_count(&mut self, wanted: i64, most_cells: usize) {
        let most = most_cells.clamp(1, MOST_CELLS) as i64;
        if wanted > most {
            self.cell_count = 1 << most.ilog2();
            self.fold_mask = self.cell_count - 1;
        } else {
            self.cell_count = wanted as i32;
            self.fold_mask = !0;
        }
    }

    /// Never decreases as the coordinate grows, which is all that an exact search needs of it.
    #[inline(always)]
    fn unfolded_cell(&self, coordinate: f32) -> i32 {
        ((coordinate - self.origin) * self.cells_per_unit).floor() as i32
    }

    #[inline(always)]
    fn fold(&self, unfolded: i32) -> usize {
        let cell = (unfolded.wrapping_sub(self.zero) & self.fold_mask) as u32;
        if cell < self.cell_count as u32 {
            cell as usize
        } else {
            // It is past a wrapped edge. The division is slow, but this is rare.
            unfolded.rem_euclid(self.cell_count) as usize
        }
    }

    /// The cell that holds a coordinate.
    pub fn cell(&self, coordinate: f32) -> u32 {
        self.fold(self.unfolded_cell(coordinate)) as u32
    }

    /// [`Axis::cell`] for four coordinates. One that is past a wrapped edge gets a number beyond
    /// the last cell instead.
    #[inline(always)]
    pub fn cells(&self, coordinates: f32x4) -> u32x4 {
        let scaled = (coordinates - splat(self.origin)) * splat(self.cells_per_unit);
        let unfolded = scaled.floor().trunc_int();
        ((unfolded - splat_int(self.zero)) & splat_int(self.fold_mask)).cast_unsigned()
    }

    /// The cells that hold an interval, each once.
    #[inline(always)]
    pub fn span(&self, low: f32, high: f32) -> CellSpan {
        let from = self.unfolded_cell(low - self.slack).max(self.first);
        let to = self.unfolded_cell(high + self.slack).min(self.last);
        if from > to {
            return CellSpan { start: 0, count: 0 };
        }
        let further = to.abs_diff(from).min(self.cell_count as u32 - 1);
        CellSpan { start: self.fold(from), count: further as usize + 1 }
    }
}
