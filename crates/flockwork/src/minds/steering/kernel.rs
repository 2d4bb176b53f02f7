//! The neighbour kernel, for any settings. Each candidate is tested against four agents at once.
//!
//! Every term is rounded to a whole number of steps and added as an integer, so a sum does not
//! depend on the order of its terms, on the grid, or on who shares a batch.

use super::lanes::{Lanes, Vec2x4};
use super::plan::{Plan, Source};
use super::sets::Index;
use crate::base::simd::{splat, splat_int};
use crate::neighbors::grid::{Entry, Found, Grid, UNIT_MAGIC};
use crate::space::bounds::Edge;
use crate::state::State;
use glam::Vec2;
use std::ops::Range;
use wide::{f32x4, i32x4, u32x4};

/// No term is over 1.5 × 2¹⁶ steps, so this many cannot overflow an `i32` lane.
pub const CHUNK: usize = 1 << 14;

/// What a pass adds up.
#[derive(Clone, Copy)]
pub enum Terms {
    Flock {
        avoids: bool,
    },
    /// The outer radii of Couzin's zones of repulsion and orientation.
    Zones {
        repulsion: f32,
        orientation: f32,
    },
}

/// The fields of `Sums` in order, in whole steps.
pub type Tally = [i32x4; 7];
pub const NOTHING: Tally = [i32x4::ZERO; 7];
pub const COUNT: usize = 0;
pub const TOWARD: usize = 1;
pub const HEADING: usize = 3;
pub const AWAY: usize = 5;

/// Four agents looking round.
#[derive(Clone, Copy)]
pub struct Gaze<'a> {
    pub state: &'a State,
    pub index: &'a Index,
    pub plan: &'a Plan,
    pub lanes: &'a Lanes,
}

/// One candidate as each lane sees it.
pub struct Sight {
    pub offset: Vec2x4,
    pub squared: f32x4,
    /// The lanes whose neighbour it is.
    pub seen: f32x4,
    /// The same, were there no blind spot.
    pub felt: f32x4,
}

/// What it takes to see a candidate, kept in registers through a scan.
#[derive(Clone, Copy)]
struct Eyes {
    at: Vec2x4,
    dir: Vec2x4,
    squared_radius: f32x4,
    /// The size of the world, if the search reaches over a wrapped edge.
    wrap: Option<Vec2>,
    view: Option<f32>,
}

#[inline(always)]
pub fn ints(lanes: f32x4) -> i32x4 {
    lanes.to_bits().cast_signed()
}

/// Adds a vector of at most about unit length to two sums, in the lanes of `mask`.
#[inline(always)]
pub fn add_unit(sums: &mut [i32x4], vector: Vec2x4, mask: f32x4) {
    let magic = splat(UNIT_MAGIC);
    sums[0] += (ints(vector.x + magic) - ints(magic)) & ints(mask);
    sums[1] += (ints(vector.y + magic) - ints(magic)) & ints(mask);
}

#[inline(always)]
pub fn add_heading(sums: &mut [i32x4], entry: &Entry, mask: f32x4) {
    sums[0] += masked(entry.heading[0], mask);
    sums[1] += masked(entry.heading[1], mask);
}

/// A number in the lanes of `mask`, and zero in the others.
#[inline(always)]
fn masked(value: i32, mask: f32x4) -> i32x4 {
    if cfg!(target_family = "wasm") {
        // With `&`, the compiler fetches the number by way of a scalar register, which is slower.
        splat_int(value).cast_unsigned().min(mask.to_bits()).cast_signed()
    } else {
        splat_int(value) & ints(mask)
    }
}

/// Adds a neighbour's count, offset and heading. Each offset brings the bits of `magic` with it,
/// until [`drop_magic`].
#[inline(always)]
pub fn add_flock(tally: &mut Tally, entry: &Entry, offset: Vec2x4, seen: f32x4, magic: f32x4) {
    tally[COUNT] -= ints(seen);
    tally[TOWARD] += ints((offset.x + magic) & seen);
    tally[TOWARD + 1] += ints((offset.y + magic) & seen);
    add_heading(&mut tally[HEADING..], entry, seen);
}

#[inline(always)]
pub fn drop_magic(tally: &mut Tally, magic: f32x4) {
    let magics = tally[COUNT] * ints(magic);
    tally[TOWARD] -= magics;
    tally[TOWARD + 1] -= magics;
}

/// The push away from a neighbour who is not on the same point. It fades by `fade` a unit.
#[inline(always)]
pub fn push(offset: Vec2x4, squared: f32x4, fade: f32) -> Vec2x4 {
    offset * (splat(fade) - f32x4::ONE / squared.sqrt())
}

/// The way that each of `ids` leaves `other` when they are on one point. It is opposite for the
/// two. A whole crowd may spawn on one point, so this too is in lanes, with no trigonometry.
#[inline(always)]
fn parting(ids: u32x4, other: u32) -> Vec2x4 {
    let all = |word: u32| splat_int(word as i32).cast_unsigned();
    let (low, high) = (ids.min(all(other)), ids.max(all(other)));
    // The finaliser of MurmurHash3.
    let bits = (low * all(0x9E37_79B1)) ^ high;
    let bits = (bits ^ (bits >> 16u32)) * all(0x85EB_CA6B);
    let bits = (bits ^ (bits >> 13u32)) * all(0xC2B2_AE35);
    let bits = bits ^ (bits >> 16u32);
    // A rational point of half the circle. One more bit, and who is who, pick the half.
    let t = (bits.cast_signed() >> 8u32).round_float() * splat(1.0 / (1 << 23) as f32);
    let sign = f32x4::from_bits((bits ^ ids.simd_eq(low)) << 31u32);
    Vec2x4 { x: f32x4::ONE - t * t, y: t + t } / ((f32x4::ONE + t * t) ^ sign)
}

impl Eyes {
    #[inline(always)]
    fn see(&self, entry: &Entry) -> Sight {
        let mut offset = Vec2x4::splat(entry.at) - self.at;
        if let Some(size) = self.wrap {
            let short = |d: f32x4, size: f32| {
                d.abs().simd_gt(splat(size * 0.5)).select(d - splat(size).copysign(d), d)
            };
            offset = Vec2x4 { x: short(offset.x, size.x), y: short(offset.y, size.y) };
        }
        let squared = offset.dot(offset);
        let felt = squared.simd_lt(self.squared_radius);
        let mut seen = felt;
        if let Some(view) = self.view {
            let ahead = self.dir.dot(offset);
            seen &= (ahead * ahead.abs()).simd_ge(squared * splat(view));
        }
        Sight { offset, squared, seen, felt }
    }
}

impl Gaze<'_> {
    #[inline(always)]
    fn eyes(&self) -> Eyes {
        let (bounds, lanes, radius) =
            (&self.state.environment.bounds, self.lanes, self.plan.radius);
        let reaches_edge = || {
            let reach = radius * 1.001 + 2e-6 * bounds.largest_coordinate();
            let (low, high) = lanes.extent();
            ((low - reach).cmple(bounds.min) | (high + reach).cmpge(bounds.max)).any()
        };
        let wrap = (bounds.edge == Edge::Wrap && reaches_edge()).then_some(bounds.size);
        let squared_radius = splat(radius * radius);
        Eyes { at: lanes.at, dir: lanes.dir, squared_radius, wrap, view: self.plan.view }
    }

    #[inline(always)]
    fn is_other(&self, slot: u32) -> f32x4 {
        f32x4::from_bits(
            u32x4::from_array(self.lanes.slots)
                .simd_ne(u32x4::from_array([slot, slot, slot, slot])),
        )
    }

    /// Adds the push away from a candidate in the lanes of `mask`. It fades by `fade` a unit.
    #[inline(always)]
    pub fn add_away(&self, away: &mut [i32x4], sight: &Sight, slot: u32, mask: f32x4, fade: f32) {
        let is_apart = sight.squared.simd_gt(f32x4::ZERO);
        add_unit(away, push(sight.offset, sight.squared, fade), mask & is_apart);
        let coincides = mask & !is_apart & self.is_other(slot);
        if coincides.any() {
            add_unit(away, self.partings(slot), coincides);
        }
    }

    #[cold]
    fn partings(&self, other: u32) -> Vec2x4 {
        let (ids, slots) = (&self.state.agents.columns.id, self.lanes.slots);
        let id = |lane: usize| ids[slots[lane] as usize];
        parting(u32x4::from_array([id(0), id(1), id(2), id(3)]), ids[other as usize])
    }

    #[inline(always)]
    pub fn add_zones(
        &self,
        tally: &mut Tally,
        sight: &Sight,
        (entry, slot): (&Entry, u32),
        radii: (f32, f32),
    ) {
        let seen = sight.seen & self.is_other(slot);
        let repels =
            sight.felt & self.is_other(slot) & sight.squared.simd_lt(splat(radii.0 * radii.0));
        let orients = seen & !repels & sight.squared.simd_lt(splat(radii.1 * radii.1));
        tally[COUNT] -= ints(repels);
        self.add_away(&mut tally[AWAY..], sight, slot, repels, 0.0);
        add_heading(&mut tally[HEADING..], entry, orients);
        let toward = sight.offset * (f32x4::ONE / sight.squared.sqrt());
        add_unit(&mut tally[TOWARD..], toward, seen & !repels & !orients);
    }

    /// Each agent counts as its own neighbour here, if it is in the grid.
    #[inline(always)]
    fn scan_flock(
        &self,
        eyes: Eyes,
        (grid, runs): (&Grid, &[Range<usize>]),
        avoids: bool,
        close: &mut [u32; CHUNK],
    ) -> Tally {
        let (magic, squared_near) = (self.plan.magic(), self.plan.squared_near(avoids));
        let (mut tally, mut closes) = (NOTHING, 0);
        for run in runs {
            for (position, entry) in (run.start as u32..).zip(&grid.entries[run.clone()]) {
                let Sight { offset, squared, seen, .. } = eyes.see(entry);
                add_flock(&mut tally, entry, offset, seen, magic);
                // Square roots wait for a second loop, and this way there is no branch to mispredict.
                close[closes % CHUNK] = position;
                closes += usize::from(squared.simd_lt(squared_near).any());
            }
        }
        drop_magic(&mut tally, magic);
        let fade = 1.0 / self.plan.avoidance_radius;
        for &position in &close[..closes] {
            let sight = eyes.see(&grid.entries[position as usize]);
            let mask = sight.seen & sight.squared.simd_lt(squared_near);
            self.add_away(&mut tally[AWAY..], &sight, grid.slots[position as usize], mask, fade);
        }
        tally
    }

    /// Sums over runs of at most [`CHUNK`] entries in all.
    #[inline(never)]
    pub fn scan(
        &self,
        grid: &Grid,
        runs: &[Range<usize>],
        terms: Terms,
        close: &mut [u32; CHUNK],
    ) -> Tally {
        let eyes = self.eyes();
        match terms {
            Terms::Flock { avoids } => self.scan_flock(eyes, (grid, runs), avoids, close),
            Terms::Zones { repulsion, orientation } => {
                let mut tally = NOTHING;
                for position in runs.iter().cloned().flatten() {
                    let (entry, slot) = (&grid.entries[position], grid.slots[position]);
                    self.add_zones(
                        &mut tally,
                        &eyes.see(entry),
                        (entry, slot),
                        (repulsion, orientation),
                    );
                }
                tally
            }
        }
    }

    /// Finds the neighbours of one lane when they are the `count` nearest.
    pub fn find_nearest(&self, source: Source, lane: usize, count: u32, found: &mut Vec<Found>) {
        let (columns, me) = (&self.state.agents.columns, self.lanes.slots[lane] as usize);
        let accepts = |slot: usize, offset| {
            slot != me
                && source.except.is_none_or(|own| {
                    !self.state.archetypes.sets.holds(own, columns.archetype[slot])
                })
                && self.plan.sees(columns.direction(me), offset)
        };
        let search = (columns.position(me), count as usize);
        self.index.grids[source.set].nearest(
            search,
            (columns, &self.state.environment.bounds),
            &accepts,
            found,
        );
    }
}
