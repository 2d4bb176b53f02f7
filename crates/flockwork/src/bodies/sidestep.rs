//! Bends the steps of four walkers at once, so that each takes at most half of the gap to any
//! neighbour. In a herd every test here is a toss-up, which lanes take without a branch.

use crate::base::math::TINY_LENGTH;
use crate::base::simd::splat;
use crate::minds::steering::Vec2x4;
use wide::{f32x4, u32x4};

/// How far each of four walkers may go toward one neighbour.
#[derive(Clone, Copy, Default)]
pub struct Limit {
    toward: Vec2x4,
    room: f32x4,
    slot: u32x4,
}

impl Limit {
    /// For neighbours at `offset` who must be `kept` away. One at no offset sets no limit.
    #[inline(always)]
    pub fn new(slot: u32x4, offset: Vec2x4, kept: f32x4, stride: f32x4) -> Self {
        let distance = offset.length();
        let room = ((distance - kept * splat(1.004)) * splat(0.5)).fast_max(splat(-0.1) * stride);
        let room = distance.simd_gt(splat(TINY_LENGTH)).select(room, splat(f32::INFINITY));
        Self { toward: offset / distance, room, slot }
    }
}

#[cold]
fn is_later(slots: u32x4, others: u32x4, ids: &[u32]) -> f32x4 {
    let ids = |slots: u32x4| u32x4::from_array(slots.to_array().map(|slot| ids[slot as usize]));
    f32x4::from_bits(ids(slots).simd_gt(ids(others)))
}

/// The limit that each step overdoes most, and by how much; zero where it overdoes none.
/// Ties go by id.
#[inline(always)]
fn worst(limits: &[Limit], step: Vec2x4, stride: f32x4, ids: &[u32]) -> (Limit, f32x4) {
    let (mut worst, mut most) = (Limit::default(), f32x4::ZERO);
    for limit in limits {
        let excess = step.dot(limit.toward) - limit.room;
        let overdoes = excess.simd_gt(splat(1e-3) * stride);
        let (mut is_worse, is_tied) =
            (overdoes & excess.simd_gt(most), overdoes & excess.simd_eq(most));
        if is_tied.any() {
            is_worse |= is_tied & is_later(limit.slot, worst.slot, ids);
        }
        most = is_worse.select(excess, most);
        worst = Limit {
            toward: Vec2x4::select(is_worse, limit.toward, worst.toward),
            room: is_worse.select(limit.room, worst.room),
            slot: is_worse.to_bits().select(limit.slot, worst.slot),
        };
    }
    (worst, most)
}

/// The bent steps, and a bit for each lane that needed bending.
#[inline(always)]
pub fn bend(wish: Vec2x4, stride: f32x4, limits: &[Limit], ids: &[u32]) -> (Vec2x4, u32) {
    let (Limit { toward, room, .. }, excess) = worst(limits, wish, stride, ids);
    let bent = excess.simd_gt(f32x4::ZERO).to_bitmask();
    // Head-on there is nothing to slide along, so it picks a side.
    let left = Vec2x4 { x: -toward.y, y: toward.x };
    let (aside, least) = (wish.dot(left), splat(0.5) * excess.fast_min(stride));
    let aside = aside.simd_gt(f32x4::ZERO).select(aside.fast_max(least), aside.fast_min(-least));
    let mut step = toward * room + left * aside;
    for is_last in [false, false, true] {
        let (Limit { toward, .. }, excess) = worst(limits, step, stride, ids);
        let overdoes = excess.simd_gt(f32x4::ZERO);
        if overdoes.to_bitmask() & bent == 0 {
            break;
        }
        step = Vec2x4::select(
            overdoes,
            if is_last { Vec2x4::ZERO } else { step - toward * excess },
            step,
        );
    }
    let squared = step.dot(step);
    let shortened = step / squared.sqrt() * stride;
    (Vec2x4::select(squared.simd_gt(stride * stride), shortened, step), bent)
}
