//! A uniform grid over some of the agents. It only ever decides who is *tested*, never who is a
//! neighbour, so its shape can be tuned without changing any run.
//!
//! Agents are counting-sorted into rows of narrow cells. A row is as high as the search radius,
//! and its cells lie one after another in memory, so a search reads one contiguous *run* of
//! entries in each of three rows. Narrow cells let those runs fit the search closely.
//!
//! There are at most a few cells an agent. When that many cannot cover everyone, the plane is
//! folded on to them, and far-off agents merely fail the test of distance.

mod axis;
mod search;
mod spacing;
mod tuning;
mod window;

pub use axis::WRAP_ROUNDING;
pub use search::Found;
pub use spacing::mean_spacing;
pub use tuning::SearchRadii;
pub use window::{Window, WindowFinder};

use super::fixed_point::UNIT_ROUNDER;
use crate::agents::columns::Columns;
use crate::base::simd::{splat, splat_int};
use crate::space::bounds::{Aabb, Bounds, Edge};
use axis::{Axis, AxisRange};
use glam::Vec2;
use std::ops::Range;
use wide::{f32x4, i32x4, u32x4};

/// The grid may have this many cells for each agent, and a few more for a small crowd.
const CELLS_PER_AGENT: usize = 4;
const SPARE_CELLS: usize = 16;
/// A row is a shade higher than the radius, so that a search covers three rows and not four.
const ROW_HEIGHT_PER_RADIUS: f32 = 1.002;
/// How many cells lie along one radius of a row: the first of these that the grid can afford.
const CELLS_PER_RADIUS: [f32; 4] = [8.0, 4.0, 2.0, 1.0];
/// The same for a grid that has to be folded.
const FOLDED_CELLS_PER_RADIUS: f32 = 4.0;

/// What a scan needs of a candidate, in one 16-byte load.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct GridEntry {
    pub position: Vec2,
    /// The unit heading, already rounded to whole steps of the fixed-point sums.
    pub heading: [i32; 2],
}

impl GridEntry {
    /// All four words are worked out in one vector, so that they are written at once.
    #[inline(always)]
    pub fn new(x: f32, y: f32, dir_x: f32, dir_y: f32) -> Self {
        let rounder = f32x4::from_array([0.0, 0.0, UNIT_ROUNDER, UNIT_ROUNDER]);
        // This adds the rounder by subtracting its negative, which keeps a position of −0 as it is.
        let shifted = f32x4::from_array([x, y, dir_x, dir_y]) - (f32x4::ZERO - rounder);
        let [x, y, dir_x, dir_y] = (shifted.to_bits() - rounder.to_bits()).to_array();
        Self {
            position: Vec2::new(f32::from_bits(x), f32::from_bits(y)),
            heading: [dir_x.cast_signed(), dir_y.cast_signed()],
        }
    }
}

#[derive(Default)]
pub struct Grid {
    x_axis: Axis,
    y_axis: Axis,
    /// Cell `c` holds the entries `cell_starts[c]..cell_starts[c + 1]`. Cells go row by row.
    cell_starts: Vec<u32>,
    /// The cell of each member, in the order that the members were given.
    member_cells: Vec<u32>,
    pub entries: Vec<GridEntry>,
    /// The slot of each entry's agent.
    pub slots: Vec<u32>,
    /// The search radius that the grid is tuned for. Any other works too, only slower.
    pub radius: f32,
}

/// The least and the greatest value of a column over the slots `members`.
fn value_range(column: &[f32], members: &[Range<usize>]) -> (f32, f32) {
    let mut low = splat(f32::MAX);
    let mut high = splat(f32::MIN);
    for slots in members {
        let (fours, rest) = column[slots.clone()].as_chunks::<4>();
        let fours = fours.iter().map(|&four| f32x4::from(four));
        for values in fours.chain(rest.iter().map(|&value| splat(value))) {
            low = low.fast_min(values);
            high = high.fast_max(values);
        }
    }
    (low.fast_reduce_min(), high.fast_reduce_max())
}

fn bounding_box(columns: &Columns, members: &[Range<usize>]) -> Aabb {
    let (min_x, max_x) = value_range(&columns.x, members);
    let (min_y, max_y) = value_range(&columns.y, members);
    Aabb { min: Vec2::new(min_x, min_y), max: Vec2::new(max_x, max_y) }
}

impl Grid {
    /// Indexes the agents in the slots `members`, for searches of about `radius`.
    pub fn build(
        &mut self,
        columns: &Columns,
        members: &[Range<usize>],
        radius: f32,
        bounds: &Bounds,
    ) {
        let count: usize = members.iter().map(Range::len).sum();
        let cell_budget = CELLS_PER_AGENT * count + SPARE_CELLS;
        self.radius = radius;
        self.choose_axes(columns, members, cell_budget, bounds);

        // The counting sort needs two places beyond the cells, and works on whole vectors.
        let padded = |cells: usize| (cells + 2).next_multiple_of(4);
        // Reserving the whole budget means that a flock which spreads out allocates nothing.
        self.cell_starts.reserve(padded(cell_budget).saturating_sub(self.cell_starts.len()));
        let cells = self.x_axis.cell_count as usize * self.y_axis.cell_count as usize;
        self.cell_starts.resize(padded(cells), 0);
        self.cell_starts.fill(0);
        self.member_cells.resize(count, 0);
        self.entries.resize(count, GridEntry::default());
        self.slots.resize(count, 0);

        let mut first_member = 0;
        for slots in members {
            self.find_cells(&columns.x[slots.clone()], &columns.y[slots.clone()], first_member);
            first_member += slots.len();
        }
        self.count_cells();
        first_member = 0;
        for slots in members {
            self.insert(columns, slots.clone(), first_member);
            first_member += slots.len();
        }
    }

    /// Chooses the narrowest cells that the budget allows, and folds the plane if none will do.
    fn choose_axes(
        &mut self,
        columns: &Columns,
        members: &[Range<usize>],
        cell_budget: usize,
        bounds: &Bounds,
    ) {
        let wrap_scale = (bounds.edge == Edge::Wrap).then(|| bounds.largest_coordinate());
        let area = match wrap_scale {
            Some(_) => bounds.interior(),
            None => bounding_box(columns, members),
        };
        let x_range = AxisRange { low: area.min.x, high: area.max.x, wrap_scale };
        let y_range = AxisRange { low: area.min.y, high: area.max.y, wrap_scale };
        let row_height = self.radius * ROW_HEIGHT_PER_RADIUS;

        self.y_axis = Axis::new(y_range, row_height, usize::MAX);
        for cells_per_radius in CELLS_PER_RADIUS {
            self.x_axis = Axis::new(x_range, row_height / cells_per_radius, usize::MAX);
            let cells = self.x_axis.cell_count as u64 * self.y_axis.cell_count as u64;
            if cells <= cell_budget as u64 {
                return;
            }
        }

        // Fold on to a patch that is about square in the world. If one axis needs fewer cells than
        // that, the other gets the rest.
        let cell_width = row_height / FOLDED_CELLS_PER_RADIUS;
        let wanted_columns = Axis::new(x_range, cell_width, usize::MAX).cell_count as usize;
        let wanted_rows = self.y_axis.cell_count as usize;
        // A cell is a quarter as wide as it is high, so a square patch of `rows` rows has four times
        // as many columns, and `4 · rows²` cells.
        let square_rows = (cell_budget / FOLDED_CELLS_PER_RADIUS as usize).isqrt();
        let rows = wanted_rows.min(square_rows.max(cell_budget / wanted_columns));
        self.x_axis = Axis::new(x_range, cell_width, cell_budget / rows);
        self.y_axis = Axis::new(y_range, row_height, rows);
    }

    /// Works out `member_cells` from `first_member` on, for members at these coordinates.
    #[inline(never)]
    fn find_cells(&mut self, x: &[f32], y: &[f32], first_member: usize) {
        let Self { x_axis, y_axis, .. } = *self;
        // Slices of equal length let the compiler drop the checks of bounds in the loop.
        let y = &y[..x.len()];
        let cells = &mut self.member_cells[first_member..][..x.len()];
        let (x_fours, _) = x.as_chunks::<4>();
        let (y_fours, _) = y.as_chunks::<4>();
        let (cell_fours, _) = cells.as_chunks_mut::<4>();
        let column_count = splat_int(x_axis.cell_count).cast_unsigned();
        let row_count = splat_int(y_axis.cell_count).cast_unsigned();
        let mut highest_column = u32x4::ZERO;
        let mut highest_row = u32x4::ZERO;
        for four in 0..x_fours.len() {
            let column = x_axis.cells(x_fours[four].into());
            let row = y_axis.cells(y_fours[four].into());
            highest_column = highest_column.max(column);
            highest_row = highest_row.max(row);
            cell_fours[four] = (row * column_count + column).to_array();
        }
        // The last few are done one at a time, and so is everyone if any was past a wrapped edge.
        let are_all_inside =
            (highest_column.simd_lt(column_count) & highest_row.simd_lt(row_count)).all();
        let first_left = if are_all_inside { 4 * x_fours.len() } else { 0 };
        for member in first_left..x.len() {
            cells[member] =
                y_axis.cell(y[member]) * x_axis.cell_count as u32 + x_axis.cell(x[member]);
        }
    }

    /// Counts the members of each cell and takes the running total. That leaves the start of cell
    /// `c` in `cell_starts[c + 1]`, where [`Grid::insert`] uses it as a cursor.
    #[inline(never)]
    fn count_cells(&mut self) {
        let counts = &mut self.cell_starts[2..];
        for &cell in &self.member_cells {
            counts[cell as usize] += 1;
        }
        // A prefix sum of four lanes is two shifted additions, and then the total so far.
        let mut total = i32x4::ZERO;
        let (fours, _) = self.cell_starts.as_chunks_mut::<4>();
        for four in fours {
            let counts = u32x4::from_array(*four).cast_signed();
            let [a, b, c, _] = counts.to_array();
            let pairs = counts + i32x4::from_array([0, a, b, c]);
            let [a, b, ..] = pairs.to_array();
            let sums = pairs + i32x4::from_array([0, 0, a, b]) + total;
            *four = sums.cast_unsigned().to_array();
            total = splat_int(sums.to_array()[3]);
        }
    }

    /// Enters the agents in `slots`. Each cell's cursor ends up as the next cell's start.
    #[inline(never)]
    fn insert(&mut self, columns: &Columns, slots: Range<usize>, first_member: usize) {
        let x = &columns.x[slots.clone()];
        let y = &columns.y[slots.clone()];
        let dir_x = &columns.dir_x[slots.clone()];
        let dir_y = &columns.dir_y[slots.clone()];
        let cells = &self.member_cells[first_member..][..x.len()];
        let cursors = &mut self.cell_starts[1..];
        let entries = &mut self.entries[..];
        let entry_slots = &mut self.slots[..entries.len()];
        for member in 0..x.len() {
            let cursor = &mut cursors[cells[member] as usize];
            let entry = *cursor as usize;
            *cursor += 1;
            entries[entry] = GridEntry::new(x[member], y[member], dir_x[member], dir_y[member]);
            entry_slots[entry] = (slots.start + member) as u32;
        }
    }
}
