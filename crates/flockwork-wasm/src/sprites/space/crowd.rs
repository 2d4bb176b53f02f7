//! Stamps a crowd from far to near, and leaves its largest agents to be painted.
//!
//! A frame has a budget of dabs. It is spent on the shapes of the nearest agents. If it does not
//! reach, the farthest are specks of one dab each, and in such a crowd they are mostly covered.

use super::ink::{Figure, InkBuffer, Speck, pixels_per_area};
use super::looks::{Look, form};
use super::mask::Mask;
use super::projection::{Agents, SeenBatch};
use super::solids::UNCOVERED;
use crate::sprites::atlas::{BYTES_PER_PIXEL, LANES};
use flockwork::boundary::splat;
use wide::f32x4;

/// Agents with a larger radius than this, in pixels, are painted if there is room.
const MAX_STAMPED_RADIUS: f32 = 7.0;
/// Above this radius a stamp's dabs would show, so the agent is painted however many others are.
const MAX_MASK_RADIUS: f32 = 16.0;
/// A large agent is dear to paint. So a crowd paints only one part in this many of those that a
/// frame with no stamps may paint.
const PART_PAINTED: usize = 16;

/// The budget is a dab for every so many pixels, so that a dense screen shows as many shapes.
const PIXELS_PER_DAB: usize = 5;
/// However small the canvas is, this many dabs take only a few milliseconds.
const MIN_DAB_BUDGET: usize = 100_000;
/// Projecting an agent and stamping it as a speck takes as long as this many dabs.
const DABS_PER_AGENT: usize = 2;
/// However many agents there are, one part in this many of the budget is left for shapes.
const LEAST_PART_FOR_SHAPES: usize = 16;
/// A bird has about this many dabs for each square pixel of its radius.
const DABS_PER_SQUARE_RADIUS: f32 = 2.0;
/// Looking a shape up takes as long as this many dabs.
const DABS_PER_LOOKUP: f32 = 3.0;

/// Stamped wings beat as painted ones do: so many times a second, each at a phase of its own.
const WINGBEATS_PER_SECOND: f64 = 2.5;
/// Multiplying an id by this gives a phase, out of 2³². Such phases are spread evenly over a beat.
const PHASE_PER_ID: u32 = 0x9e37_79b9;
/// The lowest and the highest that a wing goes, as a share of its length.
const LOWEST_WING: f32 = -0.4;
const HIGHEST_WING: f32 = 0.7;

/// One frame's agents.
pub struct Crowd<'a> {
    pub agents: &'a Agents<'a>,
    /// These are by slot, and only looks that are coloured by a value need them.
    pub levels: &'a [u8],
    pub looks: &'a [Look],
    pub masks: &'a [Mask],
    pub seen: &'a [SeenBatch],
    /// The slots of those in view, from far to near.
    pub order: &'a [u32],
    /// The time that is shown, in seconds.
    pub time: f64,
}

#[derive(Default)]
pub struct CrowdStamper {
    pub ink: InkBuffer,
    /// Each agent as a speck, by slot. The order of depth jumps about among the slots, and these
    /// are small enough to stay in the cache. One that is hidden, or large, has no area.
    specks: Vec<Speck>,
}

impl CrowdStamper {
    /// Adds the slots of those that it leaves to `painted`, from far to near.
    #[inline(never)]
    pub fn stamp(&mut self, crowd: &Crowd, max_painted: usize, painted: &mut Vec<u32>) {
        let Census { large_count, dab_count } = take_census(crowd.seen);
        let budget = MIN_DAB_BUDGET.max(self.ink.pixels().len() / BYTES_PER_PIXEL / PIXELS_PER_DAB);
        let left_over = budget.saturating_sub(DABS_PER_AGENT * crowd.order.len());
        let shape_budget = left_over.max(budget / LEAST_PART_FOR_SHAPES);
        let shapeless_share = 1.0 - shape_budget as f32 / dab_count;
        let shapeless_count = (shapeless_share * crowd.order.len() as f32) as usize;
        // If too many are large, it is the farthest of them that are stamped.
        let mut excess = large_count.saturating_sub(max_painted / PART_PAINTED);
        let beat = (crowd.time * WINGBEATS_PER_SECOND).fract();
        let phase_of_time = (beat * f64::from(u32::MAX)) as u32;
        self.list_specks(crowd);

        for (rank, &slot) in crowd.order.iter().enumerate() {
            let index = slot as usize;
            let mut speck = self.specks[index];
            if rank < shapeless_count && speck.area > 0.0 {
                self.ink.dab(speck);
                continue;
            }
            let seen = &crowd.seen[index / LANES];
            let lane = index % LANES;
            let radius = seen.radius.as_array()[lane];
            if radius > MAX_STAMPED_RADIUS {
                if excess == 0 || radius > MAX_MASK_RADIUS {
                    painted.push(slot);
                    continue;
                }
                excess -= 1;
            }
            let look = &crowd.looks[crowd.agents.look[index] as usize];
            let Some(mask) = crowd.masks.get(look.mask) else { continue };
            if seen.cover.as_array()[lane] == UNCOVERED {
                speck.area = mask.area() * pixels_per_area(seen).as_array()[lane];
                let phase_of_id = crowd.agents.id[index].wrapping_mul(PHASE_PER_ID);
                let phase = phase_of_id.wrapping_add(phase_of_time);
                let wing_lift = if look.form == form::WINGED { wing_lift_at(phase) } else { 0.0 };
                self.ink.stamp(speck, Figure { seen, lane, mask, wing_lift });
            }
        }
    }

    #[inline(never)]
    fn list_specks(&mut self, crowd: &Crowd) {
        self.specks.resize(crowd.seen.len() * LANES, Speck::default());
        let (batches, _) = self.specks.as_chunks_mut::<LANES>();
        for (batch, (seen, specks)) in crowd.seen.iter().zip(batches).enumerate() {
            let is_plain = seen.cover.simd_eq(splat(UNCOVERED))
                & seen.radius.simd_le(splat(MAX_STAMPED_RADIUS));
            let pixels_per_area = pixels_per_area(seen) & is_plain;
            // This is out of 256, so that a shift can stand in for a division.
            let clearness = (seen.clearness * splat(256.0)).trunc_int();
            for (lane, speck) in specks.iter_mut().enumerate() {
                let slot = batch * LANES + lane;
                let Some(&look) = crowd.agents.look.get(slot) else { break };
                let Some(look) = crowd.looks.get(look as usize) else { continue };
                let level = if look.colors.len() > 1 { crowd.levels.get(slot) } else { None };
                let level = level.map_or(0, |&level| usize::from(level));
                let [red, green, blue, alpha] = look.colors.get(level).copied().unwrap_or_default();
                let alpha = (i32::from(alpha) * clearness.as_array()[lane]) >> u8::BITS;
                let area = crowd.masks.get(look.mask).map_or(0.0, Mask::area);
                *speck = Speck {
                    x: seen.x.as_array()[lane],
                    y: seen.y.as_array()[lane],
                    area: area * pixels_per_area.as_array()[lane],
                    color: [red, green, blue, alpha as u8],
                };
            }
        }
    }
}

struct Census {
    /// How many agents in view are too large to look their best as stamps.
    large_count: usize,
    /// About how much work the shapes of the others would be, in dabs.
    dab_count: f32,
}

fn take_census(seen: &[SeenBatch]) -> Census {
    let mut large_count = 0;
    let mut dab_counts = f32x4::ZERO;
    for &SeenBatch { radius, depth, .. } in seen {
        let is_in_view = depth.simd_gt(f32x4::ZERO);
        let is_large = radius.simd_gt(splat(MAX_STAMPED_RADIUS));
        large_count += (is_large & is_in_view).to_bitmask().count_ones() as usize;
        let dabs = splat(DABS_PER_LOOKUP) + radius * radius * splat(DABS_PER_SQUARE_RADIUS);
        dab_counts += dabs & is_in_view & !is_large;
    }
    Census { large_count, dab_count: dab_counts.reduce_add() }
}

/// A wing goes evenly up and down in the course of a beat. `phase` is out of 2³².
#[inline(always)]
fn wing_lift_at(phase: u32) -> f32 {
    let height = (phase as i32 as f32 / i32::MAX as f32).abs();
    LOWEST_WING + (HIGHEST_WING - LOWEST_WING) * height
}
