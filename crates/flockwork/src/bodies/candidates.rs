//! The pairs of solid agents that are near enough to be worth testing: a Verlet list.
//!
//! Each agent has a disc round where it stood when the list was made, and the list has every two
//! whose discs overlap. It holds for as long as nobody reaches out of their disc, which for
//! walkers is many ticks. That test is by slot, so it also notices when storage is shuffled.

use crate::neighbors::grid::{Grid, spacing};
use crate::space::bounds::Bounds;
use crate::state::State;
use glam::Vec2;
use std::ops::Range;

#[derive(Default)]
pub struct Candidates {
    pub pairs: Vec<[u32; 2]>,
    solids: Vec<Range<usize>>,
    /// By slot: a centre and a radius.
    discs: Vec<(Vec2, f32)>,
    /// The size of the world if it wraps, since that too decides who is near.
    wrap: Option<Vec2>,
    grid: Grid,
}

fn wrap(bounds: &Bounds) -> Option<Vec2> {
    (bounds.edge == crate::space::bounds::Edge::Wrap).then_some(bounds.size)
}

impl Candidates {
    /// Whether it was made for these slots in such bounds.
    pub fn is_of(&self, solids: &[Range<usize>], bounds: &Bounds) -> bool {
        self.solids == solids && self.wrap == wrap(bounds)
    }

    /// Whether everything within `reach` of `at` is in the slot's disc.
    #[inline(always)]
    pub fn covers(&self, slot: usize, at: Vec2, reach: f32, bounds: &Bounds) -> bool {
        let (centre, radius) = self.discs[slot];
        // The margins are for rounding, which across a wrapped edge grows with the world.
        let spare = 0.99 * radius
            - reach
            - if self.wrap.is_some() { 1e-6 * bounds.largest_coordinate() } else { 0.0 };
        spare > 0.0 && bounds.offset(centre, at).length_squared() < spare * spare
    }

    pub fn rebuild(
        &mut self,
        state: &State,
        solids: &[Range<usize>],
        radius_of: &dyn Fn(usize) -> f32,
    ) {
        let (columns, bounds) = (&state.agents.columns, &state.environment.bounds);
        self.solids.clear();
        self.solids.extend_from_slice(solids);
        self.wrap = wrap(bounds);
        self.discs.resize(solids.last().map_or(0, |slots| slots.end), (Vec2::ZERO, 0.0));
        let (mut total, mut count) = (0.0, 0);
        for slot in solids.iter().cloned().flatten() {
            self.discs[slot] = (columns.position(slot), radius_of(slot));
            (total, count) = (total + f64::from(self.discs[slot].1), count + 1);
        }
        let typical = (2.0 * total / count as f64) as f32;
        self.grid.build(
            columns,
            solids,
            typical.max(spacing(columns, solids).min(8.0 * typical)),
            bounds,
        );
        self.pairs.clear();
        self.pairs.reserve(2 * count + 64);
        // Of any two, the one with the larger disc finds the other. So one giant or one sprinter
        // does not widen everybody's search.
        for &slot in &self.grid.slots {
            let (centre, radius) = self.discs[slot as usize];
            self.grid.within(centre, 2.0 * radius, bounds, |other, offset| {
                let theirs = self.discs[other].1;
                if (theirs, other as u32) < (radius, slot)
                    && offset.length_squared() < (radius + theirs) * (radius + theirs)
                {
                    self.pairs.push([slot, other as u32]);
                }
            });
        }
    }
}
