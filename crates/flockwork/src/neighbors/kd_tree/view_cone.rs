//! Tells when a whole box is outside an agent's field of view.
//!
//! Without it, a bird that looks out from the edge of its flock would test every other bird.

use crate::base::simd::{Vec2x4, splat};
use crate::space::bounds::{Aabb, Bounds, Edge};
use glam::Vec2;
use wide::f32x4;

/// The cone is wider than the field of view by this much of a squared cosine. That is over ten
/// times what rounding can add to the view in the test of a single agent.
const WIDENING: f32 = 1e-5;
/// A box must be this far outside the cone. The squares of much shorter offsets underflow to 0,
/// and an agent at such an offset counts as in view.
const LEAST_CLEARANCE: f32 = 1e-12;

pub struct ViewCone {
    /// The outward normals of lines through the agent: the cone's two edges, and then more of the
    /// lines that have all of the cone on one side.
    normals: Vec2x4,
    /// Whether it is narrower than a half turn.
    is_convex: bool,
}

impl ViewCone {
    /// The cone of an agent that faces `direction`, for a `Perception::view_threshold`. It is
    /// `None` if the blind spot is too narrow to be sure of.
    pub fn new(direction: Vec2, view_threshold: f32) -> Option<Self> {
        // A heading's length is only nearly 1, and the test of a single agent scales with it.
        let signed_square = (view_threshold / direction.length_squared()).min(1.0) - WIDENING;
        if signed_square <= -1.0 {
            return None;
        }
        let cosine = signed_square.abs().sqrt().copysign(signed_square);
        let sine = (1.0 - signed_square.abs()).sqrt();
        let left = direction.perp() * cosine - direction * sine;
        let right = -direction.perp() * cosine - direction * sine;
        let is_convex = cosine > 0.0;
        // The edges of a narrow cone are nearly parallel, and barely rule out what is right behind.
        let behind = if is_convex { -direction } else { left };
        Some(Self { normals: Vec2x4::from_lanes([left, right, behind, behind]), is_convex })
    }

    /// Whether it is certain that nothing in a box of direct offsets is in view.
    #[inline(always)]
    pub fn misses(&self, direct: Aabb, bounds: &Bounds) -> bool {
        let Some(Aabb { min, max }) = short_way(direct, bounds) else { return false };
        let Vec2x4 { x, y } = self.normals;
        // How far beyond each line the box's least advanced corner is.
        let clearance: f32x4 = (x * splat(min.x)).fast_min(x * splat(max.x))
            + (y * splat(min.y)).fast_min(y * splat(max.y));
        let is_beyond = clearance.simd_gt(splat(LEAST_CLEARANCE));
        // A wide cone leaves out only what is beyond both of its edges.
        if self.is_convex { is_beyond.any() } else { is_beyond.all() }
    }
}

/// Takes a box of direct offsets the short way round a wrapped world. It is `None` if the short
/// way is not the same for all of the box.
#[inline(always)]
fn short_way(direct: Aabb, bounds: &Bounds) -> Option<Aabb> {
    if bounds.edge != Edge::Wrap {
        return Some(direct);
    }
    let half = bounds.size * 0.5;
    let shift_of = |offset: Vec2| {
        Vec2::select(offset.abs().cmpgt(half), bounds.size.copysign(offset), Vec2::ZERO)
    };
    let shift = shift_of(direct.min);
    (shift == shift_of(direct.max))
        .then(|| Aabb { min: direct.min - shift, max: direct.max - shift })
}
