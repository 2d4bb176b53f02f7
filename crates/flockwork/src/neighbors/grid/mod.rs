//! Finds the agents in a rectangle. It only ever decides who is *tested*, never who is a
//! neighbour, so its shape can be tuned without changing any run.
//!
//! Agents are counting-sorted into rows of narrow cells, so a rectangle is one contiguous run
//! of entries for each row. There are at most a few cells an agent. When that many cannot
//! cover everyone, the plane is folded onto them, and far-off agents merely fail the test.

mod axis;
mod search;

pub use search::{Found, Window};

use crate::agents::columns::Columns;
use crate::base::simd::{splat, splat_int};
use crate::space::bounds::{Bounds, Edge};
use axis::Axis;
use glam::Vec2;
use std::ops::Range;
use wide::{f32x4, i32x4, u32x4};

const CELLS_PER_AGENT: usize = 4;

/// Unit vectors are summed in steps of 2⁻¹⁶. Adding this to a component leaves that many steps
/// in the low bits of the `f32`, rounded to nearest.
pub const UNIT_MAGIC: f32 = 192.0;

/// What the kernel needs of a neighbour.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct Entry {
    pub at: Vec2,
    /// In whole steps of 2⁻¹⁶.
    pub heading: [i32; 2],
}

impl Entry {
    /// One vector holds all four words, so that it is written at once.
    #[inline(always)]
    pub fn new(x: f32, y: f32, dir_x: f32, dir_y: f32) -> Self {
        let magic = f32x4::from_array([0.0, 0.0, UNIT_MAGIC, UNIT_MAGIC]);
        // Subtracting, unlike adding, keeps the sign of a zero.
        let shifted = f32x4::from_array([x, y, dir_x, dir_y]) - (f32x4::ZERO - magic);
        let words = shifted.to_bits() - magic.to_bits();
        let [x, y, dir_x, dir_y] = words.to_array();
        let at = Vec2::new(f32::from_bits(x), f32::from_bits(y));
        Self { at, heading: [dir_x.cast_signed(), dir_y.cast_signed()] }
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
        // Reserving the whole budget makes memory follow the count alone.
        self.starts.reserve((budget + 5).saturating_sub(self.starts.len()));
        let cells = self.columns.cells as usize * self.rows.cells as usize;
        self.starts.resize((cells + 2).next_multiple_of(4), 0);
        self.starts.fill(0);
        self.homes.resize(count, 0);
        self.entries.resize(count, Entry::default());
        self.slots.resize(count, 0);

        let mut done = 0;
        for range in members {
            self.locate(&agents.x[range.clone()], &agents.y[range.clone()], done);
            done += range.len();
        }
        self.count_up();
        done = 0;
        for range in members {
            self.fill(agents, range.clone(), done);
            done += range.len();
        }
    }

    /// Works out `homes`, from `first` on.
    #[inline(never)]
    fn locate(&mut self, x: &[f32], y: &[f32], first: usize) {
        let (columns, rows) = (self.columns, self.rows);
        let (y, homes) = (&y[..x.len()], &mut self.homes[first..][..x.len()]);
        let (xs, ys) = (x.as_chunks::<4>().0, y.as_chunks::<4>().0);
        let width = splat_int(columns.cells).cast_unsigned();
        let (fours, mut highest) = (homes.as_chunks_mut::<4>().0, (u32x4::ZERO, u32x4::ZERO));
        for four in 0..xs.len() {
            let (column, row) = (columns.homes(xs[four].into()), rows.homes(ys[four].into()));
            highest = (highest.0.max(column), highest.1.max(row));
            fours[four] = (row * width + column).to_array();
        }
        let height = splat_int(rows.cells).cast_unsigned();
        let is_sound = (highest.0.simd_lt(width) & highest.1.simd_lt(height)).all();
        for index in if is_sound { 4 * xs.len() } else { 0 }..x.len() {
            homes[index] = rows.home(y[index]) * columns.cells as u32 + columns.home(x[index]);
        }
    }

    /// Leaves each cell's start one place on in `starts`, as a cursor for [`Grid::fill`].
    #[inline(never)]
    fn count_up(&mut self) {
        let counts = &mut self.starts[2..];
        for &home in &self.homes {
            counts[home as usize] += 1;
        }
        let mut total = i32x4::ZERO;
        for four in self.starts.as_chunks_mut::<4>().0 {
            let counts = u32x4::from_array(*four).cast_signed();
            let [a, b, c, _] = counts.to_array();
            let pairs = counts + i32x4::from_array([0, a, b, c]);
            let [a, b, ..] = pairs.to_array();
            let sums = pairs + i32x4::from_array([0, 0, a, b]) + total;
            *four = sums.cast_unsigned().to_array();
            total = splat_int(sums.to_array()[3]);
        }
    }

    /// Enters the agents of `range`. Each cell's cursor ends up as the next cell's start.
    #[inline(never)]
    fn fill(&mut self, agents: &Columns, range: Range<usize>, first: usize) {
        let (x, y) = (&agents.x[range.clone()], &agents.y[range.clone()]);
        let (dir_x, dir_y) = (&agents.dir_x[range.clone()], &agents.dir_y[range.clone()]);
        let homes = &self.homes[first..][..x.len()];
        let (cursors, entries) = (&mut self.starts[1..], &mut self.entries[..]);
        let slots = &mut self.slots[..entries.len()];
        for index in 0..x.len() {
            let cursor = &mut cursors[homes[index] as usize];
            let position = *cursor as usize;
            *cursor += 1;
            entries[position] = Entry::new(x[index], y[index], dir_x[index], dir_y[index]);
            slots[position] = (range.start + index) as u32;
        }
    }

    fn shape(
        &mut self,
        agents: &Columns,
        members: &[Range<usize>],
        budget: usize,
        bounds: &Bounds,
    ) {
        let wrap = (bounds.edge == Edge::Wrap).then(|| bounds.largest_coordinate());
        let (low, high) =
            if wrap.is_some() { (bounds.min, bounds.max) } else { extent(agents, members) };
        // A shade over the radius, so that a search covers three rows and not four.
        let height = self.radius * 1.002;
        let axes = |splits: f32, most: [usize; 2]| {
            let columns = Axis::new(low.x, high.x, height / splits, most[0], wrap);
            (columns, Axis::new(low.y, high.y, height, most[1], wrap))
        };
        let unfolded = [8.0, 4.0, 2.0, 1.0].map(|splits| axes(splits, [usize::MAX; 2]));
        let fits = |(a, b): &&(Axis, Axis)| a.cells as u64 * b.cells as u64 <= budget as u64;
        (self.columns, self.rows) = unfolded.iter().find(fits).copied().unwrap_or_else(|| {
            let (wide, tall) = (unfolded[1].0.cells as usize, unfolded[1].1.cells as usize);
            let rows = tall.min((budget.isqrt() / 2).max(budget / wide));
            axes(4.0, [budget / rows, rows])
        });
    }
}
