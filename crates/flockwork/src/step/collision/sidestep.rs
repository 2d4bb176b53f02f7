//! Bends the steps of four walkers at once, so that each takes at most half of the gap to any
//! neighbour. The neighbour may then take the other half.
//!
//! In a herd none of the tests here can be predicted, which is why they are made in lanes.

use crate::base::math::TINY_LENGTH;
use crate::base::simd::{Vec2x4, splat};
use wide::{f32x4, u32x4};

/// A walker aims to stay this much beyond its clearance, so that its bent step is not then blocked.
pub const COMFORT_MARGIN: f32 = 1.004;
/// One that is inside that margin backs off by at most this share of its step.
const MOST_BACKING_OFF: f32 = 0.1;
/// A step may pass a limit by this share of its length before it is bent.
pub const TOLERANCE: f32 = 1e-3;
/// A bent step is corrected for other neighbours this often. If it still passes a limit, it is
/// dropped.
const MOST_CORRECTIONS: u32 = 2;

/// How far each of four walkers may go toward one neighbour of its own.
#[derive(Clone, Copy, Default)]
pub struct StepLimit {
    /// The direction of the neighbour.
    toward: Vec2x4,
    room: f32x4,
    /// The neighbour's slot.
    slot: u32x4,
}

impl StepLimit {
    /// For neighbours at `offset` who must be kept `clearance` away. One at no offset sets no limit.
    #[inline(always)]
    pub fn new(slot: u32x4, offset: Vec2x4, clearance: f32x4, step_length: f32x4) -> Self {
        let distance = offset.length();
        let half_gap = (distance - clearance * splat(COMFORT_MARGIN)) * splat(0.5);
        let room = half_gap.fast_max(splat(-MOST_BACKING_OFF) * step_length);
        let room = distance.simd_gt(splat(TINY_LENGTH)).select(room, splat(f32::INFINITY));
        Self { toward: offset / distance, room, slot }
    }

    /// By how much each step passes its limit. It is negative for one that keeps within it.
    #[inline(always)]
    pub fn excess(&self, step: Vec2x4) -> f32x4 {
        step.dot(self.toward) - self.room
    }
}

/// The limit that each of four steps passes by the most.
#[derive(Default)]
pub struct Violation {
    pub limit: StepLimit,
    /// By how much. It is zero in a lane that passes none.
    pub excess: f32x4,
}

pub struct BentSteps {
    pub step: Vec2x4,
    /// A bit for each lane that needed bending. The steps of the others mean nothing.
    pub lane_bits: u32,
}

/// The lanes in which the agent in `slots` has a higher id than the one in `others`.
#[cold]
fn has_higher_id(slots: u32x4, others: u32x4, ids: &[u32]) -> f32x4 {
    let ids_of = |slots: u32x4| u32x4::from_array(slots.to_array().map(|slot| ids[slot as usize]));
    f32x4::from_bits(ids_of(slots).simd_gt(ids_of(others)))
}

/// Ties go by id, since the order of `limits` depends on storage. `ids` is the column of ids.
#[inline(always)]
pub fn worst_violation(
    limits: &[StepLimit],
    step: Vec2x4,
    step_length: f32x4,
    ids: &[u32],
) -> Violation {
    let mut worst = StepLimit::default();
    let mut worst_excess = f32x4::ZERO;
    for limit in limits {
        let excess = limit.excess(step);
        let violates = excess.simd_gt(splat(TOLERANCE) * step_length);
        let mut is_worse = violates & excess.simd_gt(worst_excess);
        let is_tied = violates & excess.simd_eq(worst_excess);
        if is_tied.any() {
            is_worse |= is_tied & has_higher_id(limit.slot, worst.slot, ids);
        }
        worst_excess = is_worse.select(excess, worst_excess);
        worst = StepLimit {
            toward: Vec2x4::select(is_worse, limit.toward, worst.toward),
            room: is_worse.select(limit.room, worst.room),
            slot: is_worse.to_bits().select(limit.slot, worst.slot),
        };
    }
    Violation { limit: worst, excess: worst_excess }
}

/// Bends each wanted step to within its limits. `worst_of` finds the limit that a step passes most.
#[inline(always)]
pub fn bend(
    wanted: Vec2x4,
    step_length: f32x4,
    worst_of: impl Fn(Vec2x4) -> Violation,
) -> BentSteps {
    let Violation { limit, excess } = worst_of(wanted);
    let lane_bits = excess.simd_gt(f32x4::ZERO).to_bitmask();

    // Go as far toward the worst neighbour as is allowed, and keep the sideways part of the step.
    // Head-on there is no such part, so it is made at least half of what was cut off.
    let left = Vec2x4::level(-limit.toward.y, limit.toward.x);
    let sideways = wanted.dot(left);
    let least = splat(0.5) * excess.fast_min(step_length);
    let goes_left = sideways.simd_gt(f32x4::ZERO);
    let sideways = goes_left.select(sideways.fast_max(least), sideways.fast_min(-least));
    let mut step = limit.toward * limit.room + left * sideways;

    // That may lead into another neighbour.
    for corrections in 0..MOST_CORRECTIONS + 1 {
        let Violation { limit, excess } = worst_of(step);
        let violates = excess.simd_gt(f32x4::ZERO);
        if violates.to_bitmask() & lane_bits == 0 {
            break;
        }
        let gives_up = corrections == MOST_CORRECTIONS;
        let corrected = if gives_up { Vec2x4::ZERO } else { step - limit.toward * excess };
        step = Vec2x4::select(violates, corrected, step);
    }

    // A bent step is never longer than the wanted one.
    let length_squared = step.length_squared();
    let is_too_long = length_squared.simd_gt(step_length * step_length);
    let shortened = step / length_squared.sqrt() * step_length;
    BentSteps { step: Vec2x4::select(is_too_long, shortened, step), lane_bits }
}
