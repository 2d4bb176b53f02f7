//! The quick way to find the cells round a batch, when they cross no fold and no wrapped edge.

use super::Grid;
use super::search::SEARCH_MARGIN;
use crate::base::simd::splat;
use std::ops::Range;
use wide::{f32x4, i32x4};

/// A rectangle of cells that crosses no fold and no wrapped edge.
#[derive(Clone, Copy, Default)]
pub struct Window {
    /// Its lower left cell.
    pub first_cell: u32,
    pub column_count: u32,
    pub row_count: u32,
}

/// Does the arithmetic of [`Grid::for_each_run`] for the four sides of a box at once.
///
/// Each field is the field of an `Axis` for the left, the bottom, the right and the top. A box
/// comes as `[min x, min y, −max x, −max y]`, so the last two lanes are mirrored to match.
pub struct WindowFinder {
    reach: f32x4,
    slack: f32x4,
    origin: f32x4,
    cells_per_unit: f32x4,
    first: i32x4,
    last: i32x4,
    zero: i32x4,
    fold_mask: i32x4,
    cell_count: i32x4,
    cells_per_row: u32,
}

impl WindowFinder {
    pub fn new(grid: &Grid, radius: f32) -> Self {
        let x = &grid.x_axis;
        let y = &grid.y_axis;
        let mirrored = |x: f32, y: f32| f32x4::from_array([x, y, -x, -y]);
        let twice = |x: i32, y: i32| i32x4::from_array([x, y, x, y]);
        Self {
            reach: splat(radius * SEARCH_MARGIN),
            slack: mirrored(x.slack, y.slack).abs(),
            origin: mirrored(x.origin, y.origin),
            cells_per_unit: mirrored(x.cells_per_unit, y.cells_per_unit),
            first: twice(x.first, y.first),
            last: twice(x.last, y.last),
            zero: twice(x.zero, y.zero),
            fold_mask: twice(x.fold_mask, y.fold_mask),
            cell_count: twice(x.cell_count, y.cell_count),
            cells_per_row: x.cell_count as u32,
        }
    }

    /// The cells within the radius of a box, if they make a window.
    #[inline(always)]
    pub fn find(&self, sides: f32x4) -> Option<Window> {
        let scaled = (sides - self.reach - self.slack - self.origin) * self.cells_per_unit;
        let unfolded = scaled.floor().trunc_int().max(self.first).min(self.last);
        let folded = (unfolded - self.zero) & self.fold_mask;

        // Opposite sides are on the same fold if folding moved them by the same amount.
        let shift = unfolded - folded;
        let [left, bottom, right, top] = shift.to_array();
        let is_same_fold = shift.simd_eq(i32x4::from_array([right, top, left, bottom]));
        let is_inside = folded.cast_unsigned().simd_lt(self.cell_count.cast_unsigned());

        let [left, bottom, right, top] = folded.cast_unsigned().to_array();
        (is_same_fold.cast_unsigned() & is_inside).all().then(|| Window {
            first_cell: bottom * self.cells_per_row + left,
            column_count: right - left + 1,
            row_count: top - bottom + 1,
        })
    }
}

impl Grid {
    /// The run of entries in one row of a window.
    #[inline(always)]
    pub fn window_run(&self, window: Window, row: u32) -> Range<usize> {
        let first_cell = (window.first_cell + row * self.x_axis.cell_count as u32) as usize;
        let end = self.cell_starts[first_cell + window.column_count as usize];
        self.cell_starts[first_cell] as usize..end as usize
    }

    /// The run of entries in each row of a window.
    #[inline(always)]
    pub fn window_runs(&self, window: Window) -> impl Iterator<Item = Range<u32>> {
        let starts = &self.cell_starts[..];
        let cells_per_row = self.x_axis.cell_count as usize;
        let mut first_cell = window.first_cell as usize;
        (0..window.row_count).map(move |_| {
            let run = starts[first_cell]..starts[first_cell + window.column_count as usize];
            first_cell += cells_per_row;
            run
        })
    }
}
