//! The quick way to find the cells round a batch, when they cross no fold and no wrapped edge.

use super::Grid;
use super::axis::Axis;
use super::search::SEARCH_MARGIN;
use crate::base::dimensions::Dimensions;
use crate::base::simd::splat;
use crate::neighbors::batch::PackedBox;
use std::ops::Range;
use wide::{f32x4, i32x4};

/// A rectangle of cells, or in space a block of them, that crosses no fold and no wrapped edge.
#[derive(Clone, Copy, Default)]
pub struct Window<D: Dimensions> {
    /// Its lower left cell.
    first_cell: u32,
    column_count: u32,
    pub row_count: u32,
    layer_count: D::Z<u32>,
}

impl<D: Dimensions> Window<D> {
    #[inline(always)]
    pub fn layer_count(self) -> u32 {
        if D::HAS_Z { D::read(self.layer_count) } else { 1 }
    }
}

/// Finds the windows of one grid for one radius.
pub struct WindowFinder<D: Dimensions> {
    level: AxisPair,
    /// It has the z axis twice.
    vertical: D::Z<AxisPair>,
    cells_per_row: u32,
    rows_per_layer: u32,
}

impl<D: Dimensions> WindowFinder<D> {
    pub fn new(grid: &Grid, radius: f32) -> Self {
        let vertical = if D::HAS_Z {
            AxisPair::new(&grid.z_axis, &grid.z_axis, radius)
        } else {
            AxisPair::default()
        };
        Self {
            level: AxisPair::new(&grid.x_axis, &grid.y_axis, radius),
            vertical: D::keep(vertical),
            cells_per_row: grid.x_axis.cell_count as u32,
            rows_per_layer: grid.y_axis.cell_count as u32,
        }
    }

    /// The cells within the radius of a box, if they make a window.
    #[inline(always)]
    pub fn find(&self, area: PackedBox<D>) -> Option<Window<D>> {
        let [left, bottom, right, top] = self.level.find(area.sides)?;
        let [lowest, _, highest, _] = if D::HAS_Z {
            D::read::<AxisPair>(self.vertical).find(D::read(area.heights))?
        } else {
            [0; 4]
        };
        Some(Window {
            first_cell: (lowest * self.rows_per_layer + bottom) * self.cells_per_row + left,
            column_count: right - left + 1,
            row_count: top - bottom + 1,
            layer_count: D::keep(highest - lowest + 1),
        })
    }
}

/// Does the arithmetic of [`Grid::for_each_run`] for the four sides of a box at once.
///
/// Each field is the field of an `Axis` for the left, the bottom, the right and the top. A box
/// comes as `[min x, min y, −max x, −max y]`, so the last two lanes are mirrored to match.
#[derive(Clone, Copy, Default)]
struct AxisPair {
    reach: f32x4,
    slack: f32x4,
    origin: f32x4,
    cells_per_unit: f32x4,
    first: i32x4,
    last: i32x4,
    zero: i32x4,
    fold_mask: i32x4,
    cell_count: i32x4,
}

impl AxisPair {
    fn new(x: &Axis, y: &Axis, radius: f32) -> Self {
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
        }
    }

    /// The outermost cell on each side within the radius of a box, unless a seam lies between them.
    #[inline(always)]
    fn find(&self, sides: f32x4) -> Option<[u32; 4]> {
        let scaled = (sides - self.reach - self.slack - self.origin) * self.cells_per_unit;
        let unfolded = scaled.floor().trunc_int().max(self.first).min(self.last);
        let folded = (unfolded - self.zero) & self.fold_mask;

        // Opposite sides are on the same fold if folding moved them by the same amount.
        let shift = unfolded - folded;
        let [left, bottom, right, top] = shift.to_array();
        let is_same_fold = shift.simd_eq(i32x4::from_array([right, top, left, bottom]));
        let is_inside = folded.cast_unsigned().simd_lt(self.cell_count.cast_unsigned());

        (is_same_fold.cast_unsigned() & is_inside)
            .all()
            .then_some(folded.cast_unsigned().to_array())
    }
}

impl Grid {
    /// The run of entries in each row of one layer of a window.
    #[inline(always)]
    pub fn window_runs<D: Dimensions>(&self, window: Window<D>, layer: u32) -> WindowRuns<'_> {
        let cells_per_row = self.x_axis.cell_count as usize;
        let cells_below = layer as usize * self.y_axis.cell_count as usize * cells_per_row;
        WindowRuns {
            cell_starts: &self.cell_starts,
            cells_per_row,
            first_cell: window.first_cell as usize + cells_below,
            column_count: window.column_count as usize,
            rows: 0..window.row_count,
        }
    }
}

/// See [`Grid::window_runs`]. It is a type of its own so that its step is sure to be inlined.
pub struct WindowRuns<'a> {
    cell_starts: &'a [u32],
    cells_per_row: usize,
    /// Of the next row.
    first_cell: usize,
    column_count: usize,
    rows: Range<u32>,
}

impl Iterator for WindowRuns<'_> {
    type Item = Range<u32>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<u32>> {
        self.rows.next()?;
        let run = self.cell_starts[self.first_cell]
            ..self.cell_starts[self.first_cell + self.column_count];
        self.first_cell += self.cells_per_row;
        Some(run)
    }
}
