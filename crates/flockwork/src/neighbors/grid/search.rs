//! Searches of a grid.

use super::{Grid, axis::Axis};
use crate::agents::columns::Columns;
use crate::base::simd::splat;
use crate::space::bounds::Bounds;
use glam::Vec2;
use std::ops::Range;
use wide::{f32x4, i32x4};

/// A distance that rounds to just under a radius may be just over it.
const REACH: f32 = 1.0001;

/// A rectangle of cells that crosses no fold and no wrapped edge.
#[derive(Clone, Copy, Default)]
pub struct Window {
    /// Its lower left cell.
    pub first: u32,
    pub across: u32,
    pub down: u32,
}

/// Finds windows. Its lanes are the four sides of a box: the least x, y, −x and −y.
pub struct Framer {
    reach: f32x4,
    slack: f32x4,
    origin: f32x4,
    scale: f32x4,
    first: i32x4,
    last: i32x4,
    zero: i32x4,
    mask: i32x4,
    cells: i32x4,
    width: u32,
}

impl Framer {
    /// The cells that [`Grid::runs`] would visit for a box, if they make a window.
    #[inline(always)]
    pub fn window(&self, corners: f32x4) -> Option<Window> {
        let sides = (corners - self.reach - self.slack - self.origin) * self.scale;
        let cells = sides.floor().trunc_int().max(self.first).min(self.last);
        let folded = (cells - self.zero) & self.mask;
        let [a, b, c, d] = (cells - folded).to_array();
        let is_whole = (cells - folded).simd_eq(i32x4::from_array([c, d, a, b])).cast_unsigned()
            & folded.cast_unsigned().simd_lt(self.cells.cast_unsigned());
        let [left, bottom, right, top] = folded.cast_unsigned().to_array();
        is_whole.all().then(|| Window {
            first: bottom * self.width + left,
            across: right - left + 1,
            down: top - bottom + 1,
        })
    }
}

impl Grid {
    pub fn framer(&self, radius: f32) -> Framer {
        let (x, y): (&Axis, &Axis) = (&self.columns, &self.rows);
        let mirrored = |x: f32, y: f32| f32x4::from_array([x, y, -x, -y]);
        let twice = |x: i32, y: i32| i32x4::from_array([x, y, x, y]);
        Framer {
            reach: splat(radius * REACH),
            slack: mirrored(x.slack, y.slack).abs(),
            origin: mirrored(x.origin, y.origin),
            scale: mirrored(x.scale, y.scale),
            first: twice(x.first, y.first),
            last: twice(x.last, y.last),
            zero: twice(x.zero, y.zero),
            mask: twice(x.mask, y.mask),
            cells: twice(x.cells, y.cells),
            width: x.cells as u32,
        }
    }

    /// The entries in each row of a window.
    #[inline(always)]
    pub fn rows(&self, window: Window) -> impl Iterator<Item = Range<u32>> {
        let (starts, width) = (&self.starts[..], self.columns.cells as usize);
        let mut first = window.first as usize;
        (0..window.down).map(move |_| {
            let run = starts[first]..starts[first + window.across as usize];
            first += width;
            run
        })
    }

    /// Visits runs of entries that hold, once each, everyone within `radius` of the box.
    #[inline(always)]
    pub fn runs(&self, low: Vec2, high: Vec2, radius: f32, mut visit: impl FnMut(Range<usize>)) {
        let reach = radius * REACH;
        let (column, across) = self.columns.span(low.x - reach, high.x + reach);
        let (mut row, down) = self.rows.span(low.y - reach, high.y + reach);
        let (width, height) = (self.columns.cells as usize, self.rows.cells as usize);
        for _ in 0..down {
            let (mut from, mut left) = (column, across);
            while left > 0 {
                let to = (from + left).min(width);
                visit(
                    self.starts[row * width + from] as usize
                        ..self.starts[row * width + to] as usize,
                );
                (from, left) = (0, left - (to - from));
            }
            row = if row + 1 == height { 0 } else { row + 1 };
        }
    }

    /// Visits the slot and the offset of everyone closer than `radius` to `at`, in no set order.
    #[inline(always)]
    pub fn within(
        &self,
        at: Vec2,
        radius: f32,
        bounds: &Bounds,
        mut visit: impl FnMut(usize, Vec2),
    ) {
        self.runs(at, at, radius, |run| {
            for (entry, &slot) in self.entries[run.clone()].iter().zip(&self.slots[run]) {
                let offset = bounds.offset(at, entry.at);
                if offset.length_squared() < radius * radius {
                    visit(slot as usize, offset);
                }
            }
        });
    }

    /// Fills `found` with the `count` accepted agents nearest to `at`, in no set order.
    pub fn nearest(
        &self,
        (at, count): (Vec2, usize),
        (agents, bounds): (&Columns, &Bounds),
        accepts: &dyn Fn(usize, Vec2) -> bool,
        found: &mut Vec<Found>,
    ) {
        let mut radius = self.radius;
        loop {
            found.clear();
            let mut tested = 0;
            self.runs(at, at, radius, |run| tested += run.len());
            let is_last = tested == self.entries.len();
            self.within(
                at,
                if is_last { f32::INFINITY } else { radius },
                bounds,
                |slot, offset| {
                    if accepts(slot, offset) {
                        found.push(Found::new(agents.id[slot], slot, offset));
                    }
                },
            );
            if found.len() >= count || is_last || radius.is_infinite() {
                break;
            }
            radius *= 2.0;
        }
        if count == 1 {
            // In a dense crowd, sorting for the one nearest would cost far more than finding it.
            let nearest = found.iter().copied().min_by_key(|it| it.rank);
            found.clear();
            found.extend(nearest);
        } else if found.len() > count {
            Found::sort(found);
            found.truncate(count);
        }
    }
}

/// An agent that a search found.
#[derive(Clone, Copy)]
pub struct Found {
    rank: u64,
    pub slot: usize,
    pub offset: Vec2,
}

impl Found {
    pub fn new(id: u32, slot: usize, offset: Vec2) -> Self {
        Self {
            rank: u64::from(offset.length_squared().to_bits()) << 32 | u64::from(id),
            slot,
            offset,
        }
    }

    /// Orders by distance, and then by id.
    #[inline(never)]
    pub fn sort(found: &mut [Self]) {
        found.sort_unstable_by_key(|it| it.rank);
    }
}
