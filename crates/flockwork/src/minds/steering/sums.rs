//! Adds the kernel's scans up into the sums that rules read, in 64 bits where 32 would not do.

use super::kernel::{
    AWAY, CHUNK, COUNT, Gaze, HEADING, NOTHING, Sight, TOWARD, Tally, Terms, add_heading, add_unit,
    ints,
};
use super::lanes::{BLOCK, Lanes, Vec2x4};
use super::plain::Plain;
use super::plan::Source;
use crate::base::simd::{splat, splat_int};
use crate::neighbors::grid::{Entry, Found, Grid};
use std::ops::Range;
use wide::f32x4;

const UNIT_STEP: f32 = 1.0 / 65536.0;
type WideTally = [[i64; 4]; 7];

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

/// Working memory for the kernel.
#[derive(Default)]
pub struct Kernel {
    /// With the tallies of a block over a set, and over the flock to leave out.
    plain: Option<Box<(Plain, [[Tally; BLOCK]; 2])>>,
    runs: Vec<Range<usize>>,
    /// The entries that are within some lane's avoidance radius.
    close: Vec<u32>,
    pub found: Vec<Found>,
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

impl Sums {
    #[inline(always)]
    fn new([count, x, y, heading_x, heading_y, away_x, away_y]: [f32x4; 7], step: f32) -> Self {
        Self {
            count,
            toward: Vec2x4 { x, y } * step,
            heading: Vec2x4 { x: heading_x, y: heading_y } * UNIT_STEP,
            away: Vec2x4 { x: away_x, y: away_y } * UNIT_STEP,
        }
    }
}

#[inline(always)]
fn floats(tally: &Tally) -> [f32x4; 7] {
    let float = |index: usize| tally[index].round_float();
    [float(0), float(1), float(2), float(3), float(4), float(5), float(6)]
}

/// A scan counts an agent as its own neighbour, if it is in the set.
#[inline(always)]
fn drop_self(tally: &mut Tally, lanes: &Lanes) {
    tally[COUNT] -= splat_int(1);
    add_unit(&mut tally[HEADING..], lanes.dir * -1.0, !f32x4::ZERO);
}

impl Kernel {
    /// For each batch of a block, adds up the neighbours that `source` lets through.
    #[inline(never)]
    pub fn sum(
        &mut self,
        (gaze, block): (Gaze, &[Lanes]),
        source: Source,
        terms: Terms,
        sums: &mut [Sums],
    ) {
        let plan = gaze.plan;
        self.close.resize(CHUNK, 0);
        let mut left_out = u32::MAX;
        if let (Terms::Flock { avoids }, None, None) = (terms, plan.view, plan.steering.nearest) {
            let (plain, [tallies, own]) = &mut **self.plain.get_or_insert_default();
            let is_member = source.has_self || source.except.is_some();
            left_out = plain.scan((gaze, block), (source.set, is_member), avoids, tallies);
            if let Some(set) = source.except {
                left_out |= plain.scan((gaze, block), (set, true), avoids, own);
                let own = own[..block.len()].as_flattened();
                tallies.as_flattened_mut().iter_mut().zip(own).for_each(|(all, &own)| *all -= own);
            }
            for (batch, lanes) in block.iter().enumerate() {
                let mut tally = tallies[batch];
                if source.has_self {
                    drop_self(&mut tally, lanes);
                }
                sums[batch] = Sums::new(floats(&tally), plan.step);
            }
        }
        let step = if let Terms::Flock { .. } = terms { plan.step } else { UNIT_STEP };
        while let Some(lanes) = block.get(left_out.trailing_zeros() as usize) {
            let gaze = Gaze { lanes, ..gaze };
            let floats = match plan.steering.nearest {
                Some(count) => self.sum_nearest(&gaze, source, terms, count),
                None => self.sum_within(&gaze, source, terms),
            };
            sums[left_out.trailing_zeros() as usize] = Sums::new(floats, step);
            left_out &= left_out - 1;
        }
    }

    #[inline(always)]
    fn sum_within(&mut self, gaze: &Gaze, source: Source, terms: Terms) -> [f32x4; 7] {
        let (low, high) = gaze.lanes.extent();
        let mut tally = NOTHING;
        if source.has_self && matches!(terms, Terms::Flock { .. }) {
            drop_self(&mut tally, gaze.lanes);
        }
        let close = self.close.first_chunk_mut().expect("`sum` has sized it");
        let mut wide: Option<WideTally> = None;
        let mut next = Some((source.set, 1));
        while let Some((set, sign)) = next {
            next = source.except.filter(|_| sign > 0).map(|own| (own, -1));
            let (grid, mut candidates) = (&gaze.index.grids[set], 0);
            self.runs.clear();
            grid.runs(low, high, gaze.plan.radius, |run| {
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
        floats(&tally)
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
                let (at, dir) = (columns.position(slot), columns.direction(slot));
                let entry = Entry::new(at.x, at.y, dir.x, dir.y);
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
