//! A grid of square cells on the ground, which have vars of their own.

use super::bounds::{BoundsSettings, Edge};
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::json::quantity::{Point, Positive, check_rectangle};
use glam::{DVec2, Vec2};

/// A width counts as a whole number of cells if it is this share of a cell away from that. It lets a
/// width of 3 hold thirty cells of 0.1, and one of 10 thirty cells of 0.333333.
const FIT_TOLERANCE: f64 = 1e-4;

/// Where the cells lie. They are numbered row by row from the lower left.
#[derive(Clone, Copy, PartialEq)]
pub struct PatchGrid {
    pub min: Vec2,
    /// The upper right corner of the last cell.
    max: Vec2,
    pub size: f32,
    pub columns: usize,
    pub rows: usize,
    wraps: bool,
}

/// The cells that share a side with one. At an edge that does not wrap, the cell itself stands in.
pub struct Adjacent {
    pub left: usize,
    pub right: usize,
    pub below: usize,
    pub above: usize,
}

impl PatchGrid {
    /// `corners` are `min` and `max`, if they are given. Each cell is to hold `var_count` numbers.
    pub fn new(
        size: Positive,
        corners: [Option<Point>; 2],
        var_count: usize,
        bounds: &BoundsSettings,
    ) -> Result<Self> {
        let [min, max] = match corners {
            [Some(min), Some(max)] => [min, max],
            [None, None] if bounds.edge != Edge::Open => [bounds.min, bounds.max],
            [None, None] => {
                return Err(Error::invalid(
                    "In a world with no bounds, patches need \"min\" and \"max\".",
                )
                .within("min"));
            }
            [min, _] => {
                let missing = if min.is_some() { "max" } else { "min" };
                return Err(
                    Error::invalid("Give both \"min\" and \"max\", or neither.").within(missing)
                );
            }
        };
        check_rectangle(min, max)?;
        let exact_counts = (max.precise() - min.precise()) / size.precise();
        let counts = (exact_counts - FIT_TOLERANCE).ceil().max(DVec2::ONE);
        let values = counts.x * counts.y * var_count.max(1) as f64;
        limits::PATCH_VALUES.check(values as u64).within("size")?;

        let wraps = bounds.edge == Edge::Wrap;
        if wraps && [min, max].map(Point::precise) != [bounds.min, bounds.max].map(Point::precise) {
            return Err(Error::invalid("In a wrapped world, the patches cover just the bounds.")
                .within("min"));
        }
        if wraps && counts.cmpgt(exact_counts + FIT_TOLERANCE).any() {
            let cause =
                "In a wrapped world, the width and the height must be whole numbers of cells.";
            return Err(Error::invalid(cause).within("size"));
        }
        Ok(Self {
            min: min.get(),
            max: (min.precise() + counts * size.precise()).as_vec2().max(max.get()),
            size: size.get(),
            columns: counts.x as usize,
            rows: counts.y as usize,
            wraps,
        })
    }

    pub fn cell_count(&self) -> usize {
        self.columns * self.rows
    }

    /// The cell that a point lies in, unless it is outside the grid.
    pub fn cell_containing(&self, point: Vec2) -> Option<usize> {
        (point.cmpge(self.min) & point.cmple(self.max)).all().then(|| self.cell_for(point))
    }

    /// The cell that is read for a point. Past an edge, that wraps or is the nearest.
    #[inline(always)]
    pub fn cell_for(&self, point: Vec2) -> usize {
        let place = ((point - self.min) / self.size).floor();
        self.index_along(place.y, self.rows) * self.columns
            + self.index_along(place.x, self.columns)
    }

    #[inline(always)]
    fn index_along(&self, place: f32, count: usize) -> usize {
        let index = place as i32;
        if (0..count as i32).contains(&index) {
            index as usize
        } else if self.wraps {
            index.rem_euclid(count as i32) as usize
        } else if index < 0 {
            0
        } else {
            count - 1
        }
    }

    pub fn middle(&self, cell: usize) -> Vec2 {
        let place = Vec2::new((cell % self.columns) as f32, (cell / self.columns) as f32);
        self.min + (place + 0.5) * self.size
    }

    #[inline(always)]
    pub fn adjacent(&self, cell: usize) -> Adjacent {
        let Self { columns, rows, wraps, .. } = *self;
        let row = cell / columns;
        let column = cell - row * columns;
        let across_row = if wraps { columns - 1 } else { 0 };
        let across_column = if wraps { (rows - 1) * columns } else { 0 };
        Adjacent {
            left: if column > 0 { cell - 1 } else { cell + across_row },
            right: if column + 1 < columns { cell + 1 } else { cell - across_row },
            below: if row > 0 { cell - columns } else { cell + across_column },
            above: if row + 1 < rows { cell + columns } else { cell - across_column },
        }
    }
}
