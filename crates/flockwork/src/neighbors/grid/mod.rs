//! A uniform grid over some of the agents. It only ever decides who is *tested*, never who is a
//! neighbour, so its shape can be tuned without changing any run.
//!
//! Agents are counting-sorted into rows of narrow cells. A row is as high as the search radius,
//! and its cells lie one after another in memory, so a search reads one contiguous *run* of
//! entries in each of three rows. Narrow cells let those runs fit the search closely.
//!
//! In space the rows are stacked in *layers*, each as thick as the radius, and a search reads nine runs.
//!
//! There are at most a few cells an agent. When that many cannot cover everyone, the plane is
//! folded on to them, and far-off agents merely fail the test of distance.

mod axis;
mod coarse;
mod entries;
mod layout;
mod search;
mod sieve;
mod spacing;
mod tuning;
mod window;

pub use axis::WRAP_ROUNDING;
pub use coarse::{CoarseSieve, Stride};
pub use entries::Candidate;
pub use layout::FOLDED_LAYER_STRETCH;
pub use search::Found;
pub use sieve::{SIEVE_OVERRUN, Sieve};
pub use spacing::mean_spacing;
pub use tuning::SearchRadii;
pub use window::{Window, WindowFinder};

use crate::agents::columns::Columns;
use crate::base::dimensions::{Dimensions, Plane, Space};
use crate::base::simd::{splat, splat_int};
use crate::space::bounds::{Aabb3, Bounds};
use axis::Axis;
use coarse::CoarsePositions;
use entries::{GridEntry, HeadingRounding, SpaceEntry};
use glam::Vec3;
use std::ops::Range;
use wide::{f32x4, i32x4, u32x4};

/// The grid may have this many cells for each agent, and a few more for a small crowd.
const CELLS_PER_AGENT: usize = 4;
const SPARE_CELLS: usize = 16;
#[derive(Default)]
pub struct Grid {
    x_axis: Axis,
    y_axis: Axis,
    /// In the plane it has one cell.
    z_axis: Axis,
    /// Cell `c` holds the entries `cell_starts[c]..cell_starts[c + 1]`. Cells go row by row,
    /// and rows layer by layer.
    cell_starts: Vec<u32>,
    /// The cell of each member, in the order that the members were given.
    member_cells: Vec<u32>,
    /// It is not used in space.
    entries: Vec<GridEntry>,
    /// It is not used in the plane. It ends with [`SIEVE_OVERRUN`] spare entries.
    space_entries: Vec<SpaceEntry>,
    /// It is not used in the plane.
    coarse: CoarsePositions,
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

fn bounding_box(columns: &Columns, members: &[Range<usize>]) -> Aabb3 {
    let (min_x, max_x) = value_range(&columns.x, members);
    let (min_y, max_y) = value_range(&columns.y, members);
    let (min_z, max_z) = if columns.has_z { value_range(&columns.z, members) } else { (0.0, 0.0) };
    Aabb3 { min: Vec3::new(min_x, min_y, min_z), max: Vec3::new(max_x, max_y, max_z) }
}

impl Grid {
    /// Indexes the agents in the slots `members`, for searches of about `radius`. With the bounds
    /// of the ground alone, it is a plane grid of those who stand there.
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
        [self.x_axis, self.y_axis, self.z_axis] =
            layout::choose_axes(columns, members, radius, cell_budget, bounds);

        // The counting sort needs two places beyond the cells, and works on whole vectors.
        let padded = |cells: usize| (cells + 2).next_multiple_of(4);
        // Reserving the whole budget means that a flock which spreads out allocates nothing.
        self.cell_starts.reserve(padded(cell_budget).saturating_sub(self.cell_starts.len()));
        let cells = self.x_axis.cell_count as usize
            * self.y_axis.cell_count as usize
            * self.z_axis.cell_count as usize;
        self.cell_starts.resize(padded(cells), 0);
        self.cell_starts.fill(0);
        self.member_cells.resize(count, 0);

        self.slots.resize(count, 0);
        if bounds.has_z {
            self.space_entries.resize(count + SIEVE_OVERRUN, SpaceEntry::default());
            self.fill::<Space>(columns, members);
            self.coarse.fill(&self.space_entries, radius);
        } else {
            self.entries.resize(count, GridEntry::default());
            self.fill::<Plane>(columns, members);
        }
    }

    /// The counting sort.
    #[inline(always)]
    fn fill<D: Dimensions>(&mut self, columns: &Columns, members: &[Range<usize>]) {
        let mut first_member = 0;
        for slots in members {
            self.find_cells::<D>(columns, slots.clone(), first_member);
            first_member += slots.len();
        }
        self.count_cells();
        first_member = 0;
        for slots in members {
            self.insert::<D>(columns, slots.clone(), first_member);
            first_member += slots.len();
        }
    }

    /// Works out `member_cells` from `first_member` on, for the members in `slots`.
    #[inline(never)]
    fn find_cells<D: Dimensions>(
        &mut self,
        columns: &Columns,
        slots: Range<usize>,
        first_member: usize,
    ) {
        let Self { x_axis, y_axis, z_axis, .. } = *self;
        // Slices of equal length let the compiler drop the checks of bounds in the loop.
        let x = &columns.x[slots.clone()];
        let y = &columns.y[slots.clone()];
        let z = if D::HAS_Z { &columns.z[slots] } else { &[] };
        let cells = &mut self.member_cells[first_member..][..x.len()];
        let (x_fours, _) = x.as_chunks::<4>();
        let (y_fours, _) = y.as_chunks::<4>();
        let (z_fours, _) = z.as_chunks::<4>();
        let (cell_fours, _) = cells.as_chunks_mut::<4>();
        let column_count = splat_int(x_axis.cell_count).cast_unsigned();
        let row_count = splat_int(y_axis.cell_count).cast_unsigned();
        let layer_count = splat_int(z_axis.cell_count).cast_unsigned();
        let mut highest_column = u32x4::ZERO;
        let mut highest_row = u32x4::ZERO;
        let mut highest_layer = u32x4::ZERO;
        for four in 0..x_fours.len() {
            let column = x_axis.cells(x_fours[four].into());
            let mut row = y_axis.cells(y_fours[four].into());
            highest_column = highest_column.max(column);
            highest_row = highest_row.max(row);
            if D::HAS_Z {
                let layer = z_axis.cells(z_fours[four].into());
                highest_layer = highest_layer.max(layer);
                row += layer * row_count;
            }
            cell_fours[four] = (row * column_count + column).to_array();
        }
        // The last few are done one at a time, and so is everyone if any was past a wrapped edge.
        let are_all_inside = (highest_column.simd_lt(column_count)
            & highest_row.simd_lt(row_count)
            & highest_layer.simd_lt(layer_count))
        .all();
        let first_left = if are_all_inside { 4 * x_fours.len() } else { 0 };
        for member in first_left..x.len() {
            let layer = if D::HAS_Z { z_axis.cell(z[member]) } else { 0 };
            let row = layer * y_axis.cell_count as u32 + y_axis.cell(y[member]);
            cells[member] = row * x_axis.cell_count as u32 + x_axis.cell(x[member]);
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
    fn insert<D: Dimensions>(
        &mut self,
        columns: &Columns,
        slots: Range<usize>,
        first_member: usize,
    ) {
        let x = &columns.x[slots.clone()];
        let y = &columns.y[slots.clone()];
        let dir_x = &columns.dir_x[slots.clone()];
        let dir_y = &columns.dir_y[slots.clone()];
        let z = if D::HAS_Z { &columns.z[slots.clone()] } else { x };
        let dir_z = if D::HAS_Z { &columns.dir_z[slots.clone()] } else { x };
        let cells = &self.member_cells[first_member..][..x.len()];
        let cursors = &mut self.cell_starts[1..];
        let entry_slots = &mut self.slots[..];
        let count = entry_slots.len();
        let entries = if D::HAS_Z { &mut [] } else { &mut self.entries[..count] };
        let space_entries = if D::HAS_Z { &mut self.space_entries[..count] } else { &mut [] };
        // A wasm engine builds a constant anew wherever it is used, but keeps one that it cannot see through.
        let rounding = std::hint::black_box(HeadingRounding::new::<D>());
        for member in 0..x.len() {
            let cursor = &mut cursors[cells[member] as usize];
            let entry = *cursor as usize;
            *cursor += 1;
            if D::HAS_Z {
                let position = Vec3::new(x[member], y[member], z[member]);
                space_entries[entry] = SpaceEntry::new(
                    position,
                    Vec3::new(dir_x[member], dir_y[member], dir_z[member]),
                    rounding,
                );
            } else {
                entries[entry] =
                    GridEntry::new([x[member], y[member], dir_x[member], dir_y[member]], rounding);
            }
            entry_slots[entry] = (slots.start + member) as u32;
        }
    }
}
