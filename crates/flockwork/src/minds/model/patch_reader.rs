//! Reads the values of cells for formulas: their vars, and how those change from cell to cell.

use super::input::{Axis, CellValue};
use super::listed::{Listed, fill_first};
use crate::base::simd::splat;
use crate::space::patches::{Adjacent, PatchGrid};
use crate::space::variables::Variables;
use flockwork_formula::Group;
use glam::Vec2;
use wide::f32x4;

#[derive(Clone, Copy)]
pub struct PatchReader<'a> {
    pub grid: &'a PatchGrid,
    pub vars: &'a Variables,
}

impl PatchReader<'_> {
    pub fn load(&self, value: CellValue, cells: Listed, out: &mut [Group]) {
        match (value, cells) {
            (CellValue::Var(var), _) => cells.gather(&self.vars[var].values, out),
            (CellValue::Laplacian(var), Listed::Consecutive { first, count }) => {
                fill_first(count, out, |numbers| self.load_laplacians(var, first, numbers))
            }
            (CellValue::Laplacian(var), Listed::ByLane(cells)) => {
                // The cells that have passed a gate mostly lie side by side.
                let numbers: &mut [f32] = bytemuck::cast_slice_mut(out);
                let mut done = 0;
                for run in cells[..numbers.len()].chunk_by(|a, b| a + 1 == *b) {
                    self.load_laplacians(
                        var,
                        run[0] as usize,
                        &mut numbers[done..done + run.len()],
                    );
                    done += run.len();
                }
            }
            _ => cells.map(&mut |cell| self.value(value, cell), out),
        }
    }

    /// A point that is not finite has no value.
    #[inline(always)]
    pub fn value_at(&self, value: CellValue, point: Vec2) -> f32 {
        if point.is_finite() { self.value(value, self.grid.cell_for(point)) } else { f32::NAN }
    }

    fn value(&self, value: CellValue, cell: usize) -> f32 {
        let size = self.grid.size;
        match value {
            CellValue::Middle(axis) => self.grid.middle(cell)[axis as usize],
            CellValue::Key => f32::from_bits(cell as u32),
            CellValue::Var(var) => self.vars[var].values[cell],
            CellValue::Gradient(var, axis) => {
                let values = &self.vars[var].values;
                let Adjacent { left, right, below, above } = self.grid.adjacent(cell);
                let [from, to] = if axis == Axis::X { [left, right] } else { [below, above] };
                (values[to] - values[from]) / (2.0 * size)
            }
            CellValue::Laplacian(var) => {
                let values = &self.vars[var].values;
                let Adjacent { left, right, below, above } = self.grid.adjacent(cell);
                let around = (values[left] + values[right]) + (values[below] + values[above]);
                (around - 4.0 * values[cell]) / (size * size)
            }
        }
    }

    /// The Laplacians of the cells from `first` on. Diffusion is the commonest step of patches, so the
    /// cells between the two ends of a row are taken four at a time.
    #[inline(never)]
    fn load_laplacians(&self, var: usize, first: usize, out: &mut [f32]) {
        let columns = self.grid.columns;
        let mut done = 0;
        while done < out.len() {
            let cell = first + done;
            let column = cell % columns;
            let inner_count = if column == 0 { 0 } else { columns - 1 - column };
            let count = inner_count.min(out.len() - done);
            if count < 4 {
                out[done] = self.value(CellValue::Laplacian(var), cell);
                done += 1;
                continue;
            }
            let (fours, _) = out[done..done + count].as_chunks_mut();
            self.load_inner_laplacians(var, cell, fours);
            // The last four may overlap those before.
            let last = done + count - 4;
            let (last_four, _) = out[last..last + 4].as_chunks_mut();
            self.load_inner_laplacians(var, first + last, last_four);
            done += count;
        }
    }

    /// The same for cells of one row that each have a cell to their left and to their right. It
    /// rounds exactly as [`PatchReader::value`] does.
    #[inline(never)]
    fn load_inner_laplacians(&self, var: usize, first: usize, out: &mut [[f32; 4]]) {
        let values = &self.vars[var].values[..];
        // Slices of equal length let the compiler drop the checks of bounds in the loop.
        let count = out.len();
        let fours_from = {
            #[inline(always)]
            |cell: usize| &values[cell..].as_chunks::<4>().0[..count]
        };
        let adjacent = self.grid.adjacent(first);
        let own = fours_from(first);
        let left = fours_from(adjacent.left);
        let right = fours_from(adjacent.right);
        let below = fours_from(adjacent.below);
        let above = fours_from(adjacent.above);
        let cell_area = splat(self.grid.size * self.grid.size);
        // A wasm engine builds a constant anew wherever it is used, but keeps one that it cannot see through.
        let four = std::hint::black_box(splat(4.0));
        for index in 0..count {
            let beside = f32x4::from(left[index]) + f32x4::from(right[index]);
            let across = f32x4::from(below[index]) + f32x4::from(above[index]);
            out[index] =
                ((beside + across - four * f32x4::from(own[index])) / cell_area).to_array();
        }
    }
}
