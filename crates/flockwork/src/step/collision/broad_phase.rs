//! The pairs of solid agents that are near enough to be worth testing: a Verlet list.
//!
//! Each agent has a *fat disc* round where it stood when the list was made, and the list has every
//! two whose discs overlap. It holds for as long as nobody reaches out of their disc, which for
//! walkers is many ticks. That test is by slot, so it also notices when storage has been shuffled.

use crate::agents::columns::Columns;
use crate::neighbors::grid::{Grid, mean_spacing};
use crate::space::bounds::{Bounds, Edge};
use glam::Vec2;
use std::ops::Range;

/// For rounding, only this share of a fat disc's radius is trusted.
const TRUSTED_RADIUS: f32 = 0.99;
/// Across a wrapped edge, rounding also grows by this share of the world's largest coordinate.
const WRAPPED_ROUNDING: f32 = 1e-6;
/// In a sparse herd, the grid's rows grow to at most this many fat discs high.
const MOST_DISCS_PER_ROW: f32 = 8.0;
/// Room is made for two pairs an agent and this many more, so that a warm tick seldom allocates.
const SPARE_PAIRS: usize = 64;

#[derive(Clone, Copy, Default)]
struct FatDisc {
    center: Vec2,
    radius: f32,
}

#[derive(Default)]
pub struct BroadPhase {
    /// The two slots of each pair.
    pub pairs: Vec<[u32; 2]>,
    /// The slots that the list was made for.
    solids: Vec<Range<usize>>,
    /// The size of the world if it wrapped then, since that too decides who is near.
    wrap_size: Option<Vec2>,
    /// By slot.
    discs: Vec<FatDisc>,
    grid: Grid,
}

fn wrap_size(bounds: &Bounds) -> Option<Vec2> {
    (bounds.edge == Edge::Wrap).then_some(bounds.size)
}

impl BroadPhase {
    pub fn was_built_for(&self, solids: &[Range<usize>], bounds: &Bounds) -> bool {
        self.solids == solids && self.wrap_size == wrap_size(bounds)
    }

    /// Whether everything within `reach` of `position` is in the slot's fat disc.
    #[inline(always)]
    pub fn covers(&self, slot: usize, position: Vec2, reach: f32, bounds: &Bounds) -> bool {
        let FatDisc { center, radius } = self.discs[slot];
        let rounding = if self.wrap_size.is_some() {
            WRAPPED_ROUNDING * bounds.largest_coordinate()
        } else {
            0.0
        };
        let leeway = TRUSTED_RADIUS * radius - reach - rounding;
        leeway > 0.0 && bounds.offset(center, position).length_squared() < leeway * leeway
    }

    pub fn rebuild(
        &mut self,
        columns: &Columns,
        solids: &[Range<usize>],
        bounds: &Bounds,
        fat_radius: &dyn Fn(usize) -> f32,
    ) {
        self.solids.clear();
        self.solids.extend_from_slice(solids);
        self.wrap_size = wrap_size(bounds);
        self.discs.resize(solids.last().map_or(0, |slots| slots.end), FatDisc::default());
        let mut total_radius = 0.0;
        let mut count = 0;
        for slot in solids.iter().cloned().flatten() {
            let radius = fat_radius(slot);
            self.discs[slot] = FatDisc { center: columns.position(slot), radius };
            total_radius += f64::from(radius);
            count += 1;
        }
        let mean_diameter = (2.0 * total_radius / count as f64) as f32;
        let spacing = mean_spacing(columns, solids).min(MOST_DISCS_PER_ROW * mean_diameter);
        self.grid.build(columns, solids, mean_diameter.max(spacing), bounds);

        self.pairs.clear();
        self.pairs.reserve(2 * count + SPARE_PAIRS);
        // Of any two, the one with the larger disc finds the other. So one giant or one sprinter
        // does not widen everybody's search.
        for &slot in &self.grid.slots {
            let FatDisc { center, radius } = self.discs[slot as usize];
            self.grid.for_each_within(center, 2.0 * radius, bounds, |other, offset| {
                let other_radius = self.discs[other].radius;
                let is_smaller = (other_radius, other as u32) < (radius, slot);
                let radii = radius + other_radius;
                if is_smaller && offset.length_squared() < radii * radii {
                    self.pairs.push([slot, other as u32]);
                }
            });
        }
    }
}
