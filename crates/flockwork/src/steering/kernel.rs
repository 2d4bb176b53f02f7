//! The neighbour kernel. Each candidate is tested against four agents at once.
//!
//! Every term is rounded to a whole number of steps and added as an integer, so a sum does not
//! depend on the order of its terms, on the grid, or on who shares a batch.

use super::lanes::{Lanes, Vec2x4};
use super::plan::{Plan, Source};
use super::sets::Index;
use crate::bounds::Edge;
use crate::grid::{Entry, Found, Grid, UNIT_MAGIC, unit_steps};
use crate::math::{least, splat, splat_int};
use crate::random::mix;
use crate::state::State;
use glam::Vec2;
use std::ops::Range;
use wide::{f32x4, i32x4};

/// No term is over 1.5 × 2¹⁶ steps, so this many cannot overflow an `i32` lane.
const CHUNK: usize = 1 << 14;
const UNIT_STEP: f32 = 1.0 / 65536.0;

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

/// The sums of one pass.
#[derive(Clone, Copy, Default)]
pub struct Sums {
    /// The neighbours; for zones, those that repel.
    pub count: f32x4,
    /// Their offsets; for zones, the directions to those that attract.
    pub toward: Vec2x4,
    /// Their headings; for zones, of those that orient.
    pub heading: Vec2x4,
    /// The avoidance terms; for zones, the directions away from those that repel.
    pub away: Vec2x4,
}

/// The fields of [`Sums`] in order, in whole steps.
type Tally = [i32x4; 7];
type WideTally = [[i64; 4]; 7];
const NOTHING: Tally = [i32x4::ZERO; 7];
const COUNT: usize = 0;
const TOWARD: usize = 1;
const HEADING: usize = 3;
const AWAY: usize = 5;

/// Four agents looking round.
pub struct Gaze<'a> {
    pub state: &'a State,
    pub index: &'a Index,
    pub plan: &'a Plan,
    pub lanes: &'a Lanes,
}

/// Working memory for the kernel.
#[derive(Default)]
pub struct Kernel {
    runs: Vec<Range<usize>>,
    /// The entries that are within some lane's avoidance radius.
    close: Vec<u32>,
    pub found: Vec<Found>,
}

/// One candidate as each lane sees it.
struct Sight {
    offset: Vec2x4,
    squared: f32x4,
    /// The lanes whose neighbour it is.
    seen: f32x4,
    /// The same, were there no blind spot.
    felt: f32x4,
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
fn ints(lanes: f32x4) -> i32x4 {
    lanes.to_bits().cast_signed()
}

/// Adds a vector of at most about unit length to two sums, in the lanes of `mask`.
#[inline(always)]
fn add_unit(sums: &mut [i32x4], vector: Vec2x4, mask: f32x4) {
    let magic = splat(UNIT_MAGIC);
    sums[0] += (ints(vector.x + magic) - ints(magic)) & ints(mask);
    sums[1] += (ints(vector.y + magic) - ints(magic)) & ints(mask);
}

#[inline(always)]
fn add_heading(sums: &mut [i32x4], entry: &Entry, mask: f32x4) {
    sums[0] += splat_int(entry.heading[0]) & ints(mask);
    sums[1] += splat_int(entry.heading[1]) & ints(mask);
}

/// The way that `id` leaves `other` when they are on one point. It is opposite for the two.
fn parting(id: u32, other: u32) -> Vec2 {
    let bits = mix(u64::from(id.min(other)) << 32 | u64::from(id.max(other)));
    // A rational point of the circle: a whole crowd on one point needs no trigonometry.
    let t = (bits >> 40) as f32 / (1 << 23) as f32 - 1.0;
    let way = Vec2::new(1.0 - t * t, 2.0 * t) / (1.0 + t * t);
    if (bits & 1 == 1) == (id < other) { way } else { -way }
}

impl Eyes {
    /// `PLAIN` promises that there is no wrapping and no field of view.
    #[inline(always)]
    fn see<const PLAIN: bool>(&self, entry: &Entry) -> Sight {
        let mut offset = Vec2x4::splat(entry.at) - self.at;
        if let (false, Some(size)) = (PLAIN, self.wrap) {
            let short = |d: f32x4, size: f32| {
                d.abs().simd_gt(splat(size * 0.5)).select(d - splat(size).copysign(d), d)
            };
            offset = Vec2x4 { x: short(offset.x, size.x), y: short(offset.y, size.y) };
        }
        let squared = offset.dot(offset);
        let felt = squared.simd_lt(self.squared_radius);
        let mut seen = felt;
        if let (false, Some(view)) = (PLAIN, self.view) {
            let ahead = self.dir.dot(offset);
            seen &= (ahead * ahead.abs()).simd_ge(squared * splat(view));
        }
        Sight { offset, squared, seen, felt }
    }
}

impl Gaze<'_> {
    #[inline(always)]
    fn eyes(&self) -> Eyes {
        let (bounds, lanes, radius) = (&self.state.field.bounds, self.lanes, self.plan.radius);
        let reaches_edge = || {
            let reach = radius * 1.001 + 2e-6 * bounds.extent();
            ((lanes.low - reach).cmple(bounds.min) | (lanes.high + reach).cmpge(bounds.max)).any()
        };
        let wrap = (bounds.edge == Edge::Wrap && reaches_edge()).then_some(bounds.size);
        let squared_radius = splat(radius * radius);
        Eyes { at: lanes.at, dir: lanes.dir, squared_radius, wrap, view: self.plan.view }
    }

    #[inline(always)]
    fn is_other(&self, slot: u32) -> f32x4 {
        f32x4::from_bits(
            wide::u32x4::from_array(self.lanes.slots)
                .simd_ne(wide::u32x4::from_array([slot, slot, slot, slot])),
        )
    }

    /// Adds the push away from a candidate in the lanes of `mask`. It fades by `fade` a unit.
    #[inline(always)]
    fn add_away(&self, away: &mut [i32x4], sight: &Sight, slot: u32, mask: f32x4, fade: f32) {
        let is_apart = sight.squared.simd_gt(f32x4::ZERO);
        let scale = splat(fade) - f32x4::ONE / sight.squared.sqrt();
        add_unit(away, sight.offset * scale, mask & is_apart);
        let coincides = mask & !is_apart & self.is_other(slot);
        if coincides.any() {
            add_unit(away, self.partings(slot), coincides);
        }
    }

    #[cold]
    fn partings(&self, other: u32) -> Vec2x4 {
        let ids = &self.state.agents.columns.id;
        Vec2x4::from_lanes(
            self.lanes.slots.map(|slot| parting(ids[slot as usize], ids[other as usize])),
        )
    }

    #[inline(always)]
    fn add_zones(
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

    /// The hot loop. Each agent counts as its own neighbour here, if it is in the grid.
    #[inline(never)]
    fn scan_flock<const PLAIN: bool>(
        &self,
        eyes: Eyes,
        (grid, runs): (&Grid, &[Range<usize>]),
        avoids: bool,
        close: &mut [u32; CHUNK],
    ) -> Tally {
        let Plan { step, radius, avoidance_radius, .. } = *self.plan;
        let magic = splat(step * (3 << 22) as f32);
        let near = if avoids { least(avoidance_radius, radius) } else { 0.0 };
        let squared_near = splat(near * near);
        let (mut tally, mut closes) = (NOTHING, 0);
        for run in runs {
            for (position, entry) in (run.start as u32..).zip(&grid.entries[run.clone()]) {
                let Sight { offset, squared, seen, .. } = eyes.see::<PLAIN>(entry);
                tally[COUNT] -= ints(seen);
                tally[TOWARD] += ints((offset.x + magic) & seen);
                tally[TOWARD + 1] += ints((offset.y + magic) & seen);
                add_heading(&mut tally[HEADING..], entry, seen);
                // Square roots wait for a second loop, and this way there is no branch to mispredict.
                close[closes % CHUNK] = position;
                closes += usize::from(squared.simd_lt(squared_near).any());
            }
        }
        let magics = tally[COUNT] * ints(magic);
        tally[TOWARD] -= magics;
        tally[TOWARD + 1] -= magics;
        let fade = 1.0 / avoidance_radius;
        for &position in &close[..closes] {
            let sight = eyes.see::<PLAIN>(&grid.entries[position as usize]);
            let mask = sight.seen & sight.squared.simd_lt(squared_near);
            self.add_away(&mut tally[AWAY..], &sight, grid.slots[position as usize], mask, fade);
        }
        tally
    }

    /// Sums over runs of at most [`CHUNK`] entries in all.
    #[inline(always)]
    fn scan(
        &self,
        grid: &Grid,
        runs: &[Range<usize>],
        terms: Terms,
        close: &mut [u32; CHUNK],
    ) -> Tally {
        let eyes = self.eyes();
        match terms {
            Terms::Flock { avoids } if eyes.wrap.is_none() && eyes.view.is_none() => {
                self.scan_flock::<true>(eyes, (grid, runs), avoids, close)
            }
            Terms::Flock { avoids } => self.scan_flock::<false>(eyes, (grid, runs), avoids, close),
            Terms::Zones { repulsion, orientation } => {
                let mut tally = NOTHING;
                for position in runs.iter().cloned().flatten() {
                    let (entry, slot) = (&grid.entries[position], grid.slots[position]);
                    self.add_zones(
                        &mut tally,
                        &eyes.see::<false>(entry),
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
                && source
                    .except
                    .is_none_or(|own| !self.state.cast.sets.holds(own, columns.kind[slot]))
                && self.plan.sees(columns.dir(me), offset)
        };
        let search = (columns.at(me), count as usize);
        self.index.grids[source.set].nearest(
            search,
            (columns, &self.state.field.bounds),
            &accepts,
            found,
        );
    }
}

#[cold]
fn spill(wide: &mut WideTally, tally: &Tally, sign: i64) {
    for (sums, lanes) in wide.iter_mut().zip(tally) {
        sums.iter_mut()
            .zip(lanes.as_array())
            .for_each(|(sum, &lane)| *sum += sign * i64::from(lane));
    }
}

fn narrow(wide: WideTally) -> [f32x4; 7] {
    wide.map(|lanes| f32x4::from_array(lanes.map(|sum| sum as f32)))
}

impl Kernel {
    /// Adds up the neighbours that `source` lets through.
    #[inline(always)]
    pub fn sums(&mut self, gaze: &Gaze, source: Source, terms: Terms) -> Sums {
        let [count, x, y, heading_x, heading_y, away_x, away_y] = match gaze.plan.steering.nearest {
            Some(count) => self.sum_nearest(gaze, source, terms, count),
            None => self.sum_within(gaze, source, terms),
        };
        let step = if let Terms::Flock { .. } = terms { gaze.plan.step } else { UNIT_STEP };
        Sums {
            count,
            toward: Vec2x4 { x, y } * step,
            heading: Vec2x4 { x: heading_x, y: heading_y } * UNIT_STEP,
            away: Vec2x4 { x: away_x, y: away_y } * UNIT_STEP,
        }
    }

    #[inline(always)]
    fn sum_within(&mut self, gaze: &Gaze, source: Source, terms: Terms) -> [f32x4; 7] {
        let Gaze { lanes, plan, .. } = *gaze;
        let mut tally = NOTHING;
        // An agent is not its own neighbour.
        if source.has_self && matches!(terms, Terms::Flock { .. }) {
            tally[COUNT] = splat_int(-1);
            add_unit(&mut tally[HEADING..], lanes.dir * -1.0, !f32x4::ZERO);
        }
        if self.close.is_empty() {
            self.close.resize(CHUNK, 0);
        }
        let close = self.close.first_chunk_mut().expect("it was just resized");
        let mut wide: Option<WideTally> = None;
        let mut next = Some((source.set, 1));
        while let Some((set, sign)) = next {
            next = source.except.filter(|_| sign > 0).map(|own| (own, -1));
            let (grid, mut candidates) = (&gaze.index.grids[set], 0);
            self.runs.clear();
            grid.runs(lanes.low, lanes.high, plan.radius, |run| {
                candidates += run.len();
                self.runs.push(run);
            });
            if candidates <= CHUNK {
                let part = gaze.scan(grid, &self.runs, terms, close);
                let sign = splat_int(sign as i32);
                let sum = |index: usize| tally[index] + part[index] * sign;
                tally = [sum(0), sum(1), sum(2), sum(3), sum(4), sum(5), sum(6)];
            } else {
                sum_crowd(
                    gaze,
                    (grid, &self.runs),
                    terms,
                    close,
                    (wide.get_or_insert_default(), sign),
                );
            }
        }
        if let Some(mut wide) = wide {
            spill(&mut wide, &tally, 1);
            return narrow(wide);
        }
        let float = |index: usize| tally[index].round_float();
        [float(0), float(1), float(2), float(3), float(4), float(5), float(6)]
    }

    /// Offsets have no bound here, so they are rounded and added in 64 bits.
    #[inline(never)]
    fn sum_nearest(&mut self, gaze: &Gaze, source: Source, terms: Terms, count: u32) -> [f32x4; 7] {
        let (columns, plan) = (&gaze.state.agents.columns, gaze.plan);
        let (mut wide, mut tally) = (WideTally::default(), NOTHING);
        for lane in 0..gaze.lanes.count {
            gaze.find_nearest(source, lane, count, &mut self.found);
            let seen = f32x4::from_array([0.0, 1.0, 2.0, 3.0]).simd_eq(splat(lane as f32));
            for &Found { slot, offset, .. } in &self.found {
                let entry = Entry {
                    at: columns.at(slot),
                    heading: columns.dir(slot).to_array().map(unit_steps),
                };
                let sight = Sight {
                    offset: Vec2x4::splat(offset),
                    squared: splat(offset.length_squared()),
                    seen,
                    felt: seen,
                };
                if let Terms::Zones { repulsion, orientation } = terms {
                    gaze.add_zones(
                        &mut tally,
                        &sight,
                        (&entry, slot as u32),
                        (repulsion, orientation),
                    );
                    continue;
                }
                tally[COUNT] -= ints(seen);
                add_heading(&mut tally[HEADING..], &entry, seen);
                for (sums, part) in wide[TOWARD..].iter_mut().zip(offset.to_array()) {
                    // The cap keeps a thousand terms from overflowing.
                    sums[lane] += (part / plan.step).round_ties_even().clamp(-9e15, 9e15) as i64;
                }
                if offset.length_squared() < plan.avoidance_radius * plan.avoidance_radius {
                    gaze.add_away(
                        &mut tally[AWAY..],
                        &sight,
                        slot as u32,
                        seen,
                        1.0 / plan.avoidance_radius,
                    );
                }
            }
        }
        spill(&mut wide, &tally, 1);
        narrow(wide)
    }
}

/// Sums over more candidates than 32 bits can take, a chunk at a time.
#[cold]
fn sum_crowd(
    gaze: &Gaze,
    (grid, runs): (&Grid, &[Range<usize>]),
    terms: Terms,
    close: &mut [u32; CHUNK],
    (wide, sign): (&mut WideTally, i64),
) {
    for run in runs {
        for start in run.clone().step_by(CHUNK) {
            let chunk = start..run.end.min(start + CHUNK);
            spill(wide, &gaze.scan(grid, std::slice::from_ref(&chunk), terms, close), sign);
        }
    }
}
