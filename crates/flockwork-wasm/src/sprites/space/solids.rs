//! Finds the obstacles that stand between the eye and a point.
//!
//! The renderer gives the solids in the order in which it paints them, from far to near, and a
//! solid's *rank* is its place in that order. Their coordinates are from the eye.

use super::lanes::Vectors;
use super::lens::Sighting;
use flockwork::boundary::splat;
use wide::f32x4;

/// The rank that stands for no solid. It comes after all the others.
pub const UNCOVERED: f32 = f32::INFINITY;

/// A ray that goes straight up or down is given this much of a sideways direction.
const NUDGE: f32 = 1e-9;

pub enum Shape {
    Sphere {
        center: [f32; 3],
        radius: f32,
    },
    /// An outline that stands upright. It need not be convex.
    Prism {
        bottom: f32,
        top: f32,
        outline: Vec<[f32; 2]>,
    },
}

pub struct Solid {
    /// The left, top, right and bottom of a rectangle of the canvas that it lies within.
    pub extent: [f32; 4],
    pub shape: Shape,
}

/// For each lane, the rank of the first solid that hides its point, or [`UNCOVERED`].
#[inline(always)]
pub(super) fn first_cover(solids: &[Solid], at: &Sighting) -> f32x4 {
    let mut cover = splat(UNCOVERED);
    for (rank, solid) in solids.iter().enumerate() {
        let [left, top, right, bottom] = solid.extent;
        let is_within = at.x.simd_ge(splat(left))
            & at.x.simd_le(splat(right))
            & at.y.simd_ge(splat(top))
            & at.y.simd_le(splat(bottom));
        if is_within.any() {
            let is_hidden = is_within & solid.shape.blocks(&at.ray);
            cover = is_hidden.select(cover.fast_min(splat(rank as f32)), cover);
        }
    }
    cover
}

impl Shape {
    /// A mask of the rays that meet it before their end.
    #[inline(never)]
    fn blocks(&self, ray: &Vectors) -> f32x4 {
        match self {
            Self::Sphere { center, radius } => {
                let center = Vectors::splat(*center);
                let share = ray.dot(center) / ray.dot(*ray);
                let closest = ray.times(share.fast_max(f32x4::ZERO).fast_min(f32x4::ONE));
                let miss = closest.minus(center);
                miss.dot(miss).simd_lt(splat(radius * radius))
            }
            Self::Prism { bottom, top, outline } => {
                // Between these shares of its length, a ray is at the prism's height.
                let at_bottom = splat(*bottom) / ray.z;
                let at_top = splat(*top) / ray.z;
                let start = at_bottom.fast_min(at_top).fast_max(f32x4::ZERO);
                let end = at_bottom.fast_max(at_top).fast_min(f32x4::ONE);
                start.simd_lt(end) & meets_outline(outline, ray, start, end)
            }
        }
    }
}

/// A mask of the rays that, seen from above, are within an outline somewhere between two shares of
/// their length. Either they cross an edge there, or they cross an odd number of edges beyond.
#[inline(always)]
fn meets_outline(outline: &[[f32; 2]], ray: &Vectors, start: f32x4, end: f32x4) -> f32x4 {
    let is_vertical = ray.x.simd_eq(f32x4::ZERO) & ray.y.simd_eq(f32x4::ZERO);
    let ray_x = is_vertical.select(splat(NUDGE), ray.x);
    let side_of = |[x, y]: [f32; 2]| ray_x * splat(y) - ray.y * splat(x);

    let mut crosses_edge = f32x4::ZERO;
    let mut ends_inside = f32x4::ZERO;
    let mut from = outline.last().copied().unwrap_or_default();
    let mut from_side = side_of(from);
    for &to in outline {
        let to_side = side_of(to);
        let crosses_line = from_side.simd_gt(f32x4::ZERO) ^ to_side.simd_gt(f32x4::ZERO);
        let share = splat(from[0] * to[1] - from[1] * to[0]) / (to_side - from_side);
        crosses_edge |= crosses_line & share.simd_ge(start) & share.simd_le(end);
        ends_inside ^= crosses_line & share.simd_gt(end);
        from = to;
        from_side = to_side;
    }
    crosses_edge | ends_inside
}
