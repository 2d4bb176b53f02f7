//! A coarse grid that tells which cells any obstacle's box reaches into.
//!
//! Most steps in a forest are near no tree. The grid says so at once, however large the forest is,
//! where the tree of boxes takes longer with every doubling.

use glam::DVec2;

/// With this many cells for each obstacle, scattered ones leave about nine cells in ten empty.
const CELLS_PER_OBSTACLE: usize = 32;

#[derive(Clone)]
pub struct Coverage {
    origin: DVec2,
    cells_per_unit: DVec2,
    /// The number of columns, and of rows.
    side: u32,
    /// By row and then by column.
    is_covered: Vec<bool>,
}

struct Cell {
    column: u32,
    row: u32,
}

impl Coverage {
    /// A grid from `min` to `max`, for boxes that lie within those.
    pub fn new(min: DVec2, max: DVec2, boxes: impl ExactSizeIterator<Item = [DVec2; 2]>) -> Self {
        let side = (boxes.len() * CELLS_PER_OBSTACLE).isqrt();
        let cells_per_unit = side as f64 / (max - min).max(DVec2::splat(f64::EPSILON));
        let mut grid =
            Self { origin: min, cells_per_unit, side: side as u32, is_covered: Vec::new() };

        // Each box only marks its four corners, so a large one costs no more than a small one. The
        // sum of the marks below and left of a cell is then the number of boxes that cover it.
        let mut marks = vec![0_i32; (side + 1) * (side + 1)];
        for [min, max] in boxes {
            let first = grid.cell(min);
            let last = grid.cell(max);
            for (row, sign) in [(first.row, 1), (last.row + 1, -1)] {
                let row_start = row as usize * (side + 1);
                marks[row_start + first.column as usize] += sign;
                marks[row_start + last.column as usize + 1] -= sign;
            }
        }
        let mut counts = vec![0; side];
        grid.is_covered.reserve(side * side);
        for row in marks.chunks(side + 1).take(side) {
            let mut sum_in_row = 0;
            for (count, mark) in counts.iter_mut().zip(row) {
                sum_in_row += mark;
                *count += sum_in_row;
                grid.is_covered.push(*count > 0);
            }
        }
        grid
    }

    /// The cell of a point, or the nearest cell to one outside.
    #[inline(always)]
    fn cell(&self, point: DVec2) -> Cell {
        let place = (point - self.origin) * self.cells_per_unit;
        let last = self.side - 1;
        Cell { column: (place.x as u32).min(last), row: (place.y as u32).min(last) }
    }

    /// True only if no box meets the box from `min` to `max`. It can tell only for small ones.
    #[inline(never)]
    pub fn is_empty(&self, min: DVec2, max: DVec2) -> bool {
        let first = self.cell(min);
        let last = self.cell(max);
        let is_covered =
            |column: u32, row: u32| self.is_covered[(row * self.side + column) as usize];
        let is_small = (last.column <= first.column + 1) & (last.row <= first.row + 1);
        let is_any_covered = is_covered(first.column, first.row)
            | is_covered(last.column, first.row)
            | is_covered(first.column, last.row)
            | is_covered(last.column, last.row);
        is_small & !is_any_covered
    }
}
