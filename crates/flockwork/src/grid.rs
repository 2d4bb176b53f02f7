//! Finds the agents in a rectangle. It only ever decides who is *tested*, never who is a
//! neighbour, so its shape can be tuned without changing any run.
//!
//! Agents are counting-sorted into rows of narrow cells, so a rectangle is one contiguous run
//! of entries for each row. There are at most a few cells an agent. When that many cannot
//! cover everyone, the plane is folded onto them, and far-off agents merely fail the test.

use crate::agents::Columns;
use crate::bounds::{Bounds, Edge};
use crate::math::splat;
use glam::Vec2;
use std::ops::Range;

const CELLS_PER_AGENT: usize = 4;

/// Unit vectors are summed in steps of 2⁻¹⁶. Adding this to a component leaves that many steps
/// in the low bits of the `f32`, rounded to nearest.
pub const UNIT_MAGIC: f32 = 192.0;

/// A component of a unit vector as a whole number of steps.
#[inline(always)]
pub fn unit_steps(component: f32) -> i32 {
    (component + UNIT_MAGIC).to_bits() as i32 - UNIT_MAGIC.to_bits() as i32
}

/// What the kernel needs of a neighbour.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct Entry {
    pub at: Vec2,
    /// See [`unit_steps`].
    pub heading: [i32; 2],
}

#[derive(Clone, Copy, Default)]
struct Axis {
    origin: f32,
    /// Cells to a unit of length.
    scale: f32,
    /// The lowest and highest cells that can hold anyone, before folding.
    first: i32,
    last: i32,
    /// The cell that folds to 0.
    zero: i32,
    cells: i32,
    /// Covers the rounding of a wrapped offset.
    slack: f32,
}

impl Axis {
    /// Never decreases as `value` grows, which is all that exactness needs.
    #[inline(always)]
    fn cell(&self, value: f32) -> i32 {
        ((value - self.origin) * self.scale).floor() as i32
    }

    #[inline(always)]
    fn fold(&self, cell: i32) -> usize {
        let index = cell.wrapping_sub(self.zero) as u32;
        if index < self.cells as u32 {
            return index as usize;
        }
        (i64::from(cell) - i64::from(self.zero)).rem_euclid(self.cells.into()) as usize
    }

    /// The first folded cell of an interval, and how many follow it round the axis.
    #[inline(always)]
    fn span(&self, low: f32, high: f32) -> (usize, usize) {
        let from = self.cell(low - self.slack).max(self.first);
        let to = self.cell(high + self.slack).min(self.last);
        if from > to {
            return (0, 0);
        }
        (self.fold(from), to.abs_diff(from).min(self.cells as u32 - 1) as usize + 1)
    }

    /// Cells of at least `width` over `low..=high`, at most `most` of them.
    fn new(low: f32, high: f32, width: f32, most: usize, wrap: Option<f32>) -> Self {
        let most = most.clamp(1, 1 << 28) as i64;
        if let Some(extent) = wrap {
            // A whole number of folds must go round the world, or a seam would split neighbours.
            let total = (((high - low) / width) as i64).clamp(1, 1 << 22);
            let cells = total.min(most);
            let scale = (total / cells * cells) as f32 / (high - low);
            let (first, last, slack) = (i32::MIN, i32::MAX, 2e-6 * extent);
            return Self { origin: low, scale, first, last, zero: 0, cells: cells as i32, slack };
        }
        let axis = Self { scale: 1.0 / width, ..Self::default() };
        let (first, last) = (axis.cell(low), axis.cell(high));
        let cells = (i64::from(last) - i64::from(first) + 1).clamp(1, most) as i32;
        Self { first, last, zero: first, cells, ..axis }
    }
}

#[derive(Default)]
pub struct Grid {
    columns: Axis,
    rows: Axis,
    /// Cell `c` holds `starts[c]..starts[c + 1]`.
    starts: Vec<u32>,
    /// The cell of each member, in the order they were given.
    homes: Vec<u32>,
    pub entries: Vec<Entry>,
    /// Where each entry's agent is stored.
    pub slots: Vec<u32>,
    /// The radius that the grid is tuned for.
    pub radius: f32,
}

/// The box round the given agents.
pub fn extent(agents: &Columns, members: &[Range<usize>]) -> (Vec2, Vec2) {
    let span = |values: &[f32]| {
        let (mut low, mut high) = (splat(f32::MAX), splat(f32::MIN));
        for range in members {
            let (fours, rest) = values[range.clone()].as_chunks::<4>();
            let lanes = fours.iter().map(|&four| four.into());
            for value in lanes.chain(rest.iter().map(|&one| splat(one))) {
                (low, high) = (low.fast_min(value), high.fast_max(value));
            }
        }
        (low.fast_reduce_min(), high.fast_reduce_max())
    };
    let (x, y) = (span(&agents.x), span(&agents.y));
    (Vec2::new(x.0, y.0), Vec2::new(x.1, y.1))
}

/// A search radius that holds a few of the given agents, were they spread evenly.
pub fn spacing(agents: &Columns, members: &[Range<usize>]) -> f32 {
    let count: usize = members.iter().map(Range::len).sum();
    let (low, high) = extent(agents, members);
    let size = (high - low).clamp(Vec2::ZERO, Vec2::splat(1e15));
    let count = count.max(1) as f32;
    (size.x * size.y / count).sqrt().max(size.max_element() / count).max(1e-6)
}

impl Grid {
    /// Indexes the agents in the slots `members`, for searches of about `radius`.
    pub fn build(
        &mut self,
        agents: &Columns,
        members: &[Range<usize>],
        radius: f32,
        bounds: &Bounds,
    ) {
        let count: usize = members.iter().map(Range::len).sum();
        let budget = CELLS_PER_AGENT * count + 16;
        self.radius = radius;
        self.shape(agents, members, budget, bounds);
        let (columns, rows) = (self.columns, self.rows);
        let width = columns.cells as usize;
        // Reserving the whole budget makes memory follow the count alone.
        self.starts.clear();
        self.starts.reserve(budget + 2);
        self.starts.resize(width * rows.cells as usize + 2, 0);
        self.homes.resize(count, 0);
        self.entries.resize(count, Entry::default());
        self.slots.resize(count, 0);
        let (starts, entries, slots) =
            (&mut self.starts[..], &mut self.entries[..], &mut self.slots[..]);

        let mut homes = self.homes.iter_mut();
        for range in members {
            let positions = agents.x[range.clone()].iter().zip(&agents.y[range.clone()]);
            for ((&x, &y), home) in positions.zip(&mut homes) {
                let cell = rows.fold(rows.cell(y)) * width + columns.fold(columns.cell(x));
                starts[cell + 2] += 1;
                *home = cell as u32;
            }
        }
        let mut total = 0;
        for start in &mut *starts {
            total += *start;
            *start = total;
        }
        // Each cell's cursor sits one place on, and ends up as the next cell's start.
        let mut homes = self.homes.iter();
        for range in members {
            let (x, y) = (&agents.x[..range.end], &agents.y[..range.end]);
            let (dir_x, dir_y) = (&agents.dir_x[..range.end], &agents.dir_y[..range.end]);
            for (slot, &home) in range.clone().zip(&mut homes) {
                let cursor = &mut starts[home as usize + 1];
                let heading = [unit_steps(dir_x[slot]), unit_steps(dir_y[slot])];
                entries[*cursor as usize] = Entry { at: Vec2::new(x[slot], y[slot]), heading };
                slots[*cursor as usize] = slot as u32;
                *cursor += 1;
            }
        }
    }

    fn shape(
        &mut self,
        agents: &Columns,
        members: &[Range<usize>],
        budget: usize,
        bounds: &Bounds,
    ) {
        let wrap = (bounds.edge == Edge::Wrap).then(|| bounds.extent());
        let (low, high) =
            if wrap.is_some() { (bounds.min, bounds.max) } else { extent(agents, members) };
        // A shade over the radius, so that a search covers three rows and not four.
        let height = self.radius * 1.002;
        let axes = |splits: f32, most: [usize; 2]| {
            let columns = Axis::new(low.x, high.x, height / splits, most[0], wrap);
            (columns, Axis::new(low.y, high.y, height, most[1], wrap))
        };
        let unfolded = [4.0, 2.0, 1.0].map(|splits| axes(splits, [usize::MAX; 2]));
        let fits = |(a, b): &&(Axis, Axis)| a.cells as u64 * b.cells as u64 <= budget as u64;
        (self.columns, self.rows) = unfolded.iter().find(fits).copied().unwrap_or_else(|| {
            let (wide, tall) = (unfolded[0].0.cells as usize, unfolded[0].1.cells as usize);
            let rows = tall.min((budget.isqrt() / 2).max(budget / wide));
            axes(4.0, [budget / rows, rows])
        });
    }

    /// Visits runs of entries that hold, once each, everyone within `radius` of the box.
    #[inline(always)]
    pub fn runs(&self, low: Vec2, high: Vec2, radius: f32, mut visit: impl FnMut(Range<usize>)) {
        // A distance that rounds to just under the radius may be just over it.
        let reach = radius * 1.0001;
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
