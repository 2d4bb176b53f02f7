//! How far apart two discs are kept, so that rounding never makes them overlap, and how far one
//! may step.

use crate::space::bounds::{Bounds, Edge};
use glam::Vec2;

/// Two discs keep this much more than the sum of their radii apart.
pub const RADIUS_MARGIN: f32 = 1.00002;
/// A few steps of an `f32`, as a share of the number.
const RELATIVE_ROUNDING: f32 = 5e-7;
/// In a wrapped world a step is at most the world's size divided by this. A longer one could meet a
/// second image of a neighbour.
const STEPS_ACROSS_WRAPPED_WORLD: f32 = 8.0;
/// In any other world it is at most this long, so that the square of a few steps is finite.
const LONGEST_STEP: f32 = 1e14;

/// The most that rounding may put a point near `position` out by.
#[inline(always)]
pub fn rounding_error(position: Vec2, bounds: &Bounds) -> f32 {
    // A wrapped offset is worked out from the size of the world, wherever the point is.
    let scale = match bounds.edge {
        Edge::Wrap => bounds.largest_coordinate(),
        Edge::Open | Edge::Walls => position.abs().max_element(),
    };
    RELATIVE_ROUNDING * scale
}

/// The distance that the centres of two discs near `position` keep, given the sum of their radii.
#[inline(always)]
pub fn clearance(radii: f32, position: Vec2, bounds: &Bounds) -> f32 {
    radii * RADIUS_MARGIN + rounding_error(position, bounds)
}

/// The end of a step from `position` to `goal`, which is cut short if it is longer than `longest`.
#[inline(always)]
pub fn shortened(position: Vec2, goal: Vec2, longest: f32) -> Vec2 {
    let length = position.distance(goal);
    if length > longest { position + (goal - position) * (longest / length) } else { goal }
}

/// The furthest that a solid agent goes in one tick.
pub fn longest_step(bounds: &Bounds) -> f32 {
    match bounds.edge {
        Edge::Wrap => bounds.size.min_element() / STEPS_ACROSS_WRAPPED_WORLD,
        Edge::Open | Edge::Walls => LONGEST_STEP,
    }
}
