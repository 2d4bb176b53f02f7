//! Traces an *outline*: one closed border of the region that all the capsules cover together.
//!
//! It goes counter-clockwise along a capsule's border until that enters another capsule, and then
//! along that one. Every turning point is worked out from its two capsules alone, so an outline has
//! the same bits wherever its tracing began.

use super::barriers::{Barriers, EdgeId, Line, Spot};
use super::capsule::{Capsule, STRETCHES, is_cap};
use crate::space::obstacles::shape::SweptDisc;

/// Most caps are left almost at once, and a short arc is near few edges. So a cap is searched in
/// parts, which end at these shares of it from the start.
const CAP_SEARCH_SHARES: [f64; 3] = [0.03, 0.15, 1.0];

/// A part of an outline that lies on one stretch of one capsule.
#[derive(Clone, Copy)]
pub struct Run {
    pub start: Spot,
    /// The `along` of its end.
    pub end: f64,
}

/// Fills `runs` with the outline through a spot. False if it does not close, which would take
/// three borders that cross within a rounding error of one point.
pub fn trace(through: Spot, barriers: &Barriers, runs: &mut Vec<Run>) -> bool {
    runs.clear();
    let (_, first) = follow(through, barriers);
    let mut start = first;
    // A loop that misses `first` is noticed by Brent's method: a checkpoint at each power of two.
    let mut checkpoint = first;
    loop {
        let (end, next) = follow(start, barriers);
        runs.push(Run { start, end });
        if next == first || next == checkpoint {
            return next == first;
        }
        if runs.len().is_power_of_two() {
            checkpoint = next;
        }
        start = next;
    }
}

/// Goes on from a spot to the end of its run. Gives that end's `along`, and the next run's start.
fn follow(start: Spot, barriers: &Barriers) -> (f64, Spot) {
    let capsule = barriers.capsule(start.edge);
    let stretch_end = start.along.floor() + 1.0;
    let crossing = if is_cap(start.along) {
        cross_cap(start, &capsule, barriers)
    } else {
        cross_side(start, &capsule, barriers)
    };
    match crossing {
        Some((end, edge)) => {
            (end, Spot { edge, along: barriers.capsule(edge).along_of(capsule.point_at(end)) })
        }
        None => {
            let along = if stretch_end < STRETCHES { stretch_end } else { 0.0 };
            (stretch_end, Spot { along, ..start })
        }
    }
}

/// Where the rest of a side first enters another capsule, and that capsule's edge.
fn cross_side(start: Spot, capsule: &Capsule, barriers: &Barriers) -> Option<(f64, EdgeId)> {
    if capsule.length == 0.0 {
        return None;
    }
    let side = start.along.floor();
    let line = Line {
        origin: capsule.point_at(side),
        dir: capsule.normal_at(side).perp(),
        least: (start.along - side) * capsule.length,
        most: capsule.length,
    };
    let (distance, edge) = barriers.first_entry(&line, Some(start.edge))?;
    Some((side + distance / capsule.length, edge))
}

/// Where the rest of a cap first enters another capsule, and that capsule's edge.
fn cross_cap(start: Spot, capsule: &Capsule, barriers: &Barriers) -> Option<(f64, EdgeId)> {
    let cap_end = start.along.floor() + 1.0;
    let mut along = start.along;
    for share in CAP_SEARCH_SHARES {
        let end = cap_end.min(start.along + share);
        let crossing = cross_arc(Run { start: Spot { along, ..start }, end }, capsule, barriers);
        if crossing.is_some() || end == cap_end {
            return crossing;
        }
        along = end;
    }
    None
}

fn cross_arc(arc: Run, capsule: &Capsule, barriers: &Barriers) -> Option<(f64, EdgeId)> {
    let cap = arc.start.along.floor();
    let center = capsule.core_at(cap);
    let from = capsule.point_at(arc.start.along);
    let to = capsule.point_at(arc.end);
    // A disc that moves along the chord sweeps the whole arc, if it is as wide as the arc bulges.
    let bulge = capsule.radius - center.distance(from.midpoint(to));
    let chord = SweptDisc::between(from, to, bulge);
    let mut first: Option<(f64, EdgeId)> = None;
    barriers.for_each_along(&chord, &mut |edge| {
        if edge != arc.start.edge {
            barriers.capsule(edge).circle_entries(center, capsule.radius, |normal| {
                if let Some(along) = capsule.along_cap(cap, normal)
                    && (arc.start.along..=arc.end).contains(&along)
                    && first.is_none_or(|first| (along, edge) < first)
                {
                    first = Some((along, edge));
                }
            });
        }
        chord.length
    });
    first
}
