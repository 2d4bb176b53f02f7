//! Searches of a grid that work anywhere, across folds and wrapped edges.

use super::Grid;
use super::axis::CellSpan;
use crate::base::dimensions::{Dimensions, Space};
use crate::space::bounds::Aabb3;
use glam::Vec3;
use std::cmp::Ordering;
use std::convert::Infallible;
use std::ops::{ControlFlow, Range};

/// Cells are searched this much beyond the radius, since a distance that rounds to just under a
/// radius may really be just over it.
pub(super) const SEARCH_MARGIN: f32 = 1.0001;

/// An agent or an obstacle that a search found. They are ordered by distance, and then by id.
#[derive(Clone, Copy)]
pub struct Found {
    /// The bits of its squared distance above its id. Those of a positive `f32` sort as the number
    /// does, so this one integer orders by distance and then by id.
    sort_key: u64,
    /// An agent's slot, or an obstacle's index.
    pub slot: usize,
    pub offset: Vec3,
}

impl Found {
    #[inline(always)]
    pub fn new(id: u32, slot: usize, offset: Vec3) -> Self {
        Self::new_in::<Space>(id, slot, offset)
    }

    /// The same, with no work on z in the plane.
    #[inline(always)]
    pub fn new_in<D: Dimensions>(id: u32, slot: usize, offset: Vec3) -> Self {
        Self { sort_key: Self::key_of(D::length_squared(offset), id), slot, offset }
    }

    #[inline(always)]
    pub fn sort_key(&self) -> u64 {
        self.sort_key
    }

    pub fn id(&self) -> u32 {
        self.sort_key as u32
    }

    /// The sort key of an agent with this squared distance and id.
    #[inline(always)]
    pub fn key_of(distance_squared: f32, id: u32) -> u64 {
        u64::from(distance_squared.to_bits()) << 32 | u64::from(id)
    }

    /// The squared distance in a sort key.
    #[inline(always)]
    pub fn distance_squared_of(sort_key: u64) -> f32 {
        f32::from_bits((sort_key >> 32) as u32)
    }

    /// Orders by distance, and then by id.
    #[inline(never)]
    pub fn sort(found: &mut [Self]) {
        found.sort_unstable_by_key(|item| item.sort_key);
    }
}

impl Ord for Found {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.sort_key.cmp(&other.sort_key)
    }
}

impl PartialOrd for Found {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Found {
    fn eq(&self, other: &Self) -> bool {
        self.sort_key == other.sort_key
    }
}

impl Eq for Found {}

impl Grid {
    /// Visits runs of entries that hold, once each, everyone within `radius` of an area.
    #[inline(always)]
    pub fn for_each_run<D: Dimensions>(
        &self,
        area: Aabb3,
        radius: f32,
        mut visit: impl FnMut(Range<usize>),
    ) {
        let ControlFlow::Continue(()) = self.try_for_each_run::<D, Infallible>(
            area,
            radius,
            #[inline(always)]
            |run| {
                visit(run);
                ControlFlow::Continue(())
            },
        );
    }

    /// Like [`Grid::for_each_run`], and stops as soon as `visit` breaks.
    #[inline(always)]
    pub fn try_for_each_run<D: Dimensions, Stop>(
        &self,
        area: Aabb3,
        radius: f32,
        mut visit: impl FnMut(Range<usize>) -> ControlFlow<Stop>,
    ) -> ControlFlow<Stop> {
        let reach = radius * SEARCH_MARGIN;
        let columns = self.x_axis.span(area.min.x - reach, area.max.x + reach);
        let rows = self.y_axis.span(area.min.y - reach, area.max.y + reach);
        let column_count = self.x_axis.cell_count as usize;
        let row_count = self.y_axis.cell_count as usize;
        if columns.count == 0 {
            return ControlFlow::Continue(());
        }
        let layers = if D::HAS_Z {
            self.z_axis.span(area.min.z - reach, area.max.z + reach)
        } else {
            CellSpan { start: 0, count: 1 }
        };
        let mut layer = layers.start;
        for _ in 0..layers.count {
            let mut row = rows.start;
            for _ in 0..rows.count {
                let first_cell = (layer * row_count + row) * column_count;
                // A span that runs off the end of the row goes on at its start, as a second run.
                let mut from = columns.start;
                let mut remaining = columns.count;
                while remaining > 0 {
                    let to = (from + remaining).min(column_count);
                    let start = self.cell_starts[first_cell + from];
                    let end = self.cell_starts[first_cell + to];
                    visit(start as usize..end as usize)?;
                    remaining -= to - from;
                    from = 0;
                }
                row = if row + 1 == row_count { 0 } else { row + 1 };
            }
            layer = if layer + 1 == self.z_axis.cell_count as usize { 0 } else { layer + 1 };
        }
        ControlFlow::Continue(())
    }
}
