//! Tells when a whole box is outside an agent's field of view.
//!
//! Without it, a bird that looks out from the edge of its flock would test every other bird.

use crate::base::dimensions::Dimensions;
use crate::base::simd::{Vec2x4, splat};
use crate::space::bounds::{Aabb3, Bounds, Edge};
use glam::Vec3;
use wide::f32x4;

/// The cone is wider than the field of view by this much of a squared cosine. That is over ten
/// times what rounding can add to the view in the test of a single agent.
const WIDENING: f32 = 1e-5;
/// A box must be this far outside the cone. The squares of much shorter offsets underflow to 0,
/// and an agent at such an offset counts as in view.
const LEAST_CLEARANCE: f32 = 1e-12;

/// In space, a box is outside only if it also clears the cone by this share of its distance, which
/// covers the rounding in the test.
const CLEARANCE_PER_DISTANCE: f32 = 1e-5;

pub struct ViewCone<D: Dimensions> {
    /// The outward normals of lines through the agent: the cone's two edges, and then more of the
    /// lines that have all of the cone on one side.
    normals: Vec2x4,
    /// What space needs in place of those.
    round: D::Z<RoundCone>,
    /// Whether it is narrower than a half turn.
    is_convex: bool,
}

/// A cone in space.
#[derive(Clone, Copy, Default)]
struct RoundCone {
    /// A unit vector.
    axis: Vec3,
    /// Of the angle between the axis and the surface.
    cosine: f32,
    sine: f32,
}

impl RoundCone {
    /// Whether the ball round a box of offsets is outside.
    fn misses(&self, offsets: Aabb3) -> bool {
        let center = (offsets.min + offsets.max) * 0.5;
        let ahead = center.dot(self.axis);
        let aside = center.cross(self.axis).length();
        let radius = offsets.size().length() * 0.5;
        let needed = radius + CLEARANCE_PER_DISTANCE * (center.length() + radius) + LEAST_CLEARANCE;
        // This is the distance from the plane that touches the cone on the side of the centre.
        let clearance = aside * self.cosine - ahead * self.sine;
        clearance > needed || (self.cosine > 0.0 && -ahead > needed)
    }
}

impl<D: Dimensions> ViewCone<D> {
    /// The cone of an agent that faces `direction`, for a `Perception::view_threshold`. It is
    /// `None` if the blind spot is too narrow to be sure of.
    pub fn new(direction: Vec3, view_threshold: f32) -> Option<Self> {
        // A heading's length is only nearly 1, and the test of a single agent scales with it.
        let signed_square = (view_threshold / direction.length_squared()).min(1.0) - WIDENING;
        if signed_square <= -1.0 {
            return None;
        }
        let cosine = signed_square.abs().sqrt().copysign(signed_square);
        let sine = (1.0 - signed_square.abs()).sqrt();
        let axis = if D::HAS_Z { direction.normalize() } else { direction };
        let round = D::keep(RoundCone { axis, cosine, sine });
        let direction = direction.truncate();
        let left = direction.perp() * cosine - direction * sine;
        let right = -direction.perp() * cosine - direction * sine;
        let is_convex = cosine > 0.0;
        // The edges of a narrow cone are nearly parallel, and barely rule out what is right behind.
        let behind = if is_convex { -direction } else { left };
        Some(Self { normals: Vec2x4::from_lanes([left, right, behind, behind]), round, is_convex })
    }

    /// Whether it is certain that nothing in a box of direct offsets is in view.
    #[inline(always)]
    pub fn misses(&self, direct: Aabb3, bounds: &Bounds) -> bool {
        let Some(Aabb3 { min, max }) = short_way(direct, bounds) else { return false };
        if D::HAS_Z {
            return D::read::<RoundCone>(self.round).misses(Aabb3 { min, max });
        }
        let Vec2x4 { x, y, .. } = self.normals;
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
fn short_way(direct: Aabb3, bounds: &Bounds) -> Option<Aabb3> {
    if bounds.edge != Edge::Wrap {
        return Some(direct);
    }
    let size = bounds.size_xyz();
    let half = size * 0.5;
    let shift_of =
        |offset: Vec3| Vec3::select(offset.abs().cmpgt(half), size.copysign(offset), Vec3::ZERO);
    let shift = shift_of(direct.min);
    (shift == shift_of(direct.max))
        .then(|| Aabb3 { min: direct.min - shift, max: direct.max - shift })
}
