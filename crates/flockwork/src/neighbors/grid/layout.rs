//! Chooses the cells of a grid: the narrowest that its budget allows, or else a way to fold it.

use super::axis::{Axis, AxisRange};
use super::bounding_box;
use super::spacing::typical_size;
use crate::agents::columns::Columns;
use crate::space::bounds::{Bounds, Edge};
use std::ops::Range;

/// A row is a shade higher than the radius, so that a search covers three rows and not four.
const ROW_HEIGHT_PER_RADIUS: f32 = 1.002;
/// How many cells lie along one radius of a row: the first of these that the grid can afford.
const CELLS_PER_RADIUS: [f32; 4] = [8.0, 4.0, 2.0, 1.0];
/// The same for a plane that has to be folded.
const FOLDED_CELLS_PER_RADIUS: f32 = 4.0;

/// In folded space, a cell is this many rows wide, and a layer this many rows thick. Every axis folds
/// after a power of two of cells. If those lengths were in a simple ratio, a flock that is drawn out
/// along a diagonal would fold on to itself again and again. Of all pairs of values, these
/// overlap it least along the ten simplest diagonals, for flocks of 5,000 to a million.
const FOLDED_CELL_WIDTH: f32 = 0.784;
pub const FOLDED_LAYER_STRETCH: f32 = 1.148;

/// The x, the y and the z axis of a grid over `members` that has at most `cell_budget` cells.
pub fn choose_axes(
    columns: &Columns,
    members: &[Range<usize>],
    radius: f32,
    cell_budget: usize,
    bounds: &Bounds,
) -> [Axis; 3] {
    let ranges = axis_ranges(columns, members, bounds);
    let [x_range, y_range, z_range] = ranges;
    let row_height = radius * ROW_HEIGHT_PER_RADIUS;
    let y_axis = Axis::new(y_range, row_height, usize::MAX);
    let z_axis = Axis::new(z_range, row_height, usize::MAX);
    let row_count = y_axis.cell_count as u64 * z_axis.cell_count as u64;
    for cells_per_radius in CELLS_PER_RADIUS {
        let x_axis = Axis::new(x_range, row_height / cells_per_radius, usize::MAX);
        if row_count.saturating_mul(x_axis.cell_count as u64) <= cell_budget as u64 {
            return [x_axis, y_axis, z_axis];
        }
    }
    if bounds.has_z {
        return fold_space(ranges, typical_size(columns, members).into(), row_height, cell_budget);
    }
    let [x_axis, y_axis] = fold_plane([x_range, y_range], row_height, cell_budget);
    [x_axis, y_axis, z_axis]
}

fn axis_ranges(columns: &Columns, members: &[Range<usize>], bounds: &Bounds) -> [AxisRange; 3] {
    let wraps = bounds.edge == Edge::Wrap;
    let area = if wraps { bounds.corners() } else { bounding_box(columns, members) };
    let level_scale = wraps.then(|| bounds.largest_coordinate());
    let vertical_scale = (wraps && bounds.has_z).then(|| bounds.vertical().largest_coordinate());
    [
        AxisRange { low: area.min.x, high: area.max.x, wrap_scale: level_scale },
        AxisRange { low: area.min.y, high: area.max.y, wrap_scale: level_scale },
        AxisRange { low: area.min.z, high: area.max.z, wrap_scale: vertical_scale },
    ]
}

/// Folds on to a patch that is about square in the world. If one axis needs fewer cells than that,
/// the other gets the rest.
fn fold_plane(
    [x_range, y_range]: [AxisRange; 2],
    row_height: f32,
    cell_budget: usize,
) -> [Axis; 2] {
    let cell_width = row_height / FOLDED_CELLS_PER_RADIUS;
    let wanted_columns = Axis::new(x_range, cell_width, usize::MAX).cell_count as usize;
    let wanted_rows = Axis::new(y_range, row_height, usize::MAX).cell_count as usize;
    // A cell is a quarter as wide as it is high, so a square patch of `rows` rows has four times
    // as many columns, and `4 · rows²` cells.
    let square_rows = (cell_budget / FOLDED_CELLS_PER_RADIUS as usize).isqrt();
    let rows = wanted_rows.min(square_rows.max(cell_budget / wanted_columns));
    [Axis::new(x_range, cell_width, cell_budget / rows), Axis::new(y_range, row_height, rows)]
}

/// Folds on to a block that is about a cube in the world, but spends nothing on an axis beyond the
/// `typical_size` of the crowd while another still needs more. So a sheet or a column of birds keeps
/// cells of its own, however far a stray has flown.
fn fold_space(
    ranges: [AxisRange; 3],
    typical_size: [f32; 3],
    row_height: f32,
    cell_budget: usize,
) -> [Axis; 3] {
    let widths = [FOLDED_CELL_WIDTH * row_height, row_height, FOLDED_LAYER_STRETCH * row_height];
    let axis_with = |axis: usize, most_cells| Axis::new(ranges[axis], widths[axis], most_cells);
    let wanted = [0, 1, 2].map(|axis| axis_with(axis, usize::MAX).cell_count as usize);
    let mut counts = [1; 3];
    loop {
        // Double the shortest axis that can use more cells, and that the budget has room for.
        let cell_count: usize = counts.iter().product();
        let doubled = |axis: usize| wanted[axis].min(2 * counts[axis]);
        let can_grow = |&axis: &usize| {
            counts[axis] < wanted[axis] && cell_count / counts[axis] * doubled(axis) <= cell_budget
        };
        let length = |axis: usize| counts[axis] as f32 * widths[axis];
        // The bits of positive floats sort as the numbers do.
        let priority = |&axis: &usize| {
            (length(axis) > typical_size[axis] + row_height, length(axis).to_bits())
        };
        let Some(axis) = (0..3).filter(can_grow).min_by_key(priority) else {
            return [0, 1, 2].map(|axis| axis_with(axis, counts[axis]));
        };
        counts[axis] = doubled(axis);
    }
}
