//! Searches of a grid that work anywhere, across folds and wrapped edges.

use super::Grid;
use crate::agents::columns::Columns;
use crate::space::bounds::{Aabb, Bounds};
use glam::Vec2;
use std::ops::Range;

/// Cells are searched this much beyond the radius, since a distance that rounds to just under a
/// radius may really be just over it.
pub(super) const SEARCH_MARGIN: f32 = 1.0001;

/// An agent or an obstacle that a search found.
#[derive(Clone, Copy)]
pub struct Found {
    /// The bits of its squared distance above its id. Those of a positive `f32` sort as the number
    /// does, so this one integer orders by distance and then by id.
    sort_key: u64,
    /// An agent's slot, or an obstacle's index.
    pub slot: usize,
    pub offset: Vec2,
}

impl Found {
    pub fn new(id: u32, slot: usize, offset: Vec2) -> Self {
        let sort_key = u64::from(offset.length_squared().to_bits()) << 32 | u64::from(id);
        Self { sort_key, slot, offset }
    }

    /// Orders by distance, and then by id.
    #[inline(never)]
    pub fn sort(found: &mut [Self]) {
        found.sort_unstable_by_key(|item| item.sort_key);
    }
}

/// Who takes part in a search for the nearest agents.
pub struct NearestSearch<'a> {
    pub columns: &'a Columns,
    pub bounds: &'a Bounds,
    /// Whether the agent in this slot, at this offset, counts.
    pub accepts: &'a dyn Fn(usize, Vec2) -> bool,
}

impl Grid {
    /// Visits runs of entries that hold, once each, everyone within `radius` of an area.
    #[inline(always)]
    pub fn for_each_run(&self, area: Aabb, radius: f32, mut visit: impl FnMut(Range<usize>)) {
        let reach = radius * SEARCH_MARGIN;
        let columns = self.x_axis.span(area.min.x - reach, area.max.x + reach);
        let rows = self.y_axis.span(area.min.y - reach, area.max.y + reach);
        let column_count = self.x_axis.cell_count as usize;
        let row_count = self.y_axis.cell_count as usize;
        let mut row = rows.start;
        for _ in 0..rows.count {
            // A span that runs off the end of the row goes on at its start, as a second run.
            let mut from = columns.start;
            let mut remaining = columns.count;
            while remaining > 0 {
                let to = (from + remaining).min(column_count);
                let start = self.cell_starts[row * column_count + from];
                let end = self.cell_starts[row * column_count + to];
                visit(start as usize..end as usize);
                remaining -= to - from;
                from = 0;
            }
            row = if row + 1 == row_count { 0 } else { row + 1 };
        }
    }

    /// Visits the slot and the offset of everyone closer than `radius` to `center`, in no set order.
    #[inline(always)]
    pub fn for_each_within(
        &self,
        center: Vec2,
        radius: f32,
        bounds: &Bounds,
        mut visit: impl FnMut(usize, Vec2),
    ) {
        self.for_each_run(Aabb::point(center), radius, |run| {
            for (entry, &slot) in self.entries[run.clone()].iter().zip(&self.slots[run]) {
                let offset = bounds.offset(center, entry.position);
                if offset.length_squared() < radius * radius {
                    visit(slot as usize, offset);
                }
            }
        });
    }

    /// Fills `found` with the `count` accepted agents nearest to `center`, in no set order. Ties go
    /// by id.
    pub fn nearest(
        &self,
        center: Vec2,
        count: usize,
        search: &NearestSearch,
        found: &mut Vec<Found>,
    ) {
        // Double the radius until it holds enough, or its cells hold the whole grid.
        let mut radius = self.radius;
        loop {
            let mut candidates = 0;
            self.for_each_run(Aabb::point(center), radius, |run| candidates += run.len());
            if candidates == self.entries.len() {
                radius = f32::INFINITY;
            }
            found.clear();
            self.for_each_within(center, radius, search.bounds, |slot, offset| {
                if (search.accepts)(slot, offset) {
                    found.push(Found::new(search.columns.id[slot], slot, offset));
                }
            });
            if found.len() >= count || radius.is_infinite() {
                break;
            }
            radius *= 2.0;
        }

        if count == 1 {
            // In a dense crowd, sorting for the one nearest would cost far more than finding it.
            let nearest = found.iter().copied().min_by_key(|item| item.sort_key);
            found.clear();
            found.extend(nearest);
        } else if found.len() > count {
            Found::sort(found);
            found.truncate(count);
        }
    }
}
