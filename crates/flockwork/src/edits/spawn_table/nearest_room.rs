//! Moves each solid agent of a table that has no room at its place to the nearest place that has.
//!
//! Places are tried along a sunflower spiral, which goes outwards and covers the ground evenly. If
//! every agent walked a spiral of its own from the start, a crowd at one point would take quadratic
//! time. So the search has *levels*, each of which reaches twice as far as the last, and each level
//! keeps its spiral for as long as the agents come from near its centre. A place that has been passed
//! is never free again, so they carry on where the last one stopped. Agents are taken in Z-order, which
//! keeps those that are near each other together.

use crate::base::math::direction;
use crate::edits::region::WIDEST_DISC;
use crate::space::bounds::{Bounds, Edge};
use glam::Vec2;
use std::f64::consts::TAU;

/// The first level reaches this many body radii, which is enough to step out from under one neighbour.
const FIRST_REACH: f32 = 2.5;
/// Step `n` of a spiral is √n times its scale from the centre. The first level has a fine scale, in
/// body radii, so that a slight overlap is mended by a slight move.
const FINE_SCALE: f32 = 0.25;
/// At this scale the places of one spiral are just over a diameter apart, so on free ground each fits.
const COARSE_SCALE: f32 = 1.26;
/// An agent shares a spiral whose centre is within this share of the level's reach. That bounds how
/// much further than the nearest room it may be moved.
const SHARED_REACH: f32 = 0.25;
/// After each run of this many steps with no room, a spiral's stride grows by one. It then crosses an
/// obstacle of any size in a time that grows only with the logarithm of that size.
const STEPS_PER_STRIDE: u64 = 1024;
/// The golden angle, as a share of a full turn, times 2⁶⁴. Products of it wrap round as turns do.
const GOLDEN_TURN: u64 = 0x61c8_8646_80b5_83eb;

/// The search of one level.
#[derive(Clone, Copy)]
struct Spiral {
    center: Vec2,
    step: u64,
    /// The last step that had room.
    last_found: u64,
}

impl Spiral {
    /// It starts at a distance from its centre, which is given in times its scale.
    fn new(center: Vec2, distance: f32) -> Self {
        let step = (distance * distance) as u64;
        Self { center, step, last_found: step }
    }

    /// The next place, unless that is beyond `reach`.
    fn advance(&mut self, scale: f32, reach: f32) -> Option<Vec2> {
        let step = self.step.checked_add(1 + (self.step - self.last_found) / STEPS_PER_STRIDE)?;
        let distance = (step as f32).sqrt() * scale;
        if distance > reach {
            return None;
        }
        self.step = step;
        let turns = step.wrapping_mul(GOLDEN_TURN) as f64 / u64::MAX as f64;
        Some(self.center + direction((turns * TAU) as f32) * distance)
    }
}

pub struct RoomSearch<'a> {
    bounds: &'a Bounds,
    body_radius: f32,
    /// One for each level that has been needed.
    spirals: Vec<Spiral>,
}

impl<'a> RoomSearch<'a> {
    pub fn new(bounds: &'a Bounds, body_radius: f32) -> Self {
        Self { bounds, body_radius, spirals: Vec::new() }
    }

    /// Offers places to `take`, the nearest to `wanted` first, and returns the one that it takes.
    pub fn find(&mut self, wanted: Vec2, take: &mut dyn FnMut(Vec2) -> bool) -> Option<Vec2> {
        let Self { bounds, body_radius, spirals } = self;
        let widest = if bounds.edge == Edge::Open { WIDEST_DISC } else { bounds.size.length() };
        let coarse_scale = COARSE_SCALE * *body_radius;
        // Any ground that a coarse spiral has passed over is full, wherever its centre is.
        let full_radius_by = |spiral: &Spiral| {
            (spiral.step as f32).sqrt() * coarse_scale - spiral.center.distance(wanted)
        };
        let full_radius = spirals.iter().skip(1).map(full_radius_by).fold(0.0, f32::max);
        let mut reach = FIRST_REACH * *body_radius;
        for level in 0.. {
            let (scale, fresh) = if level == 0 {
                (FINE_SCALE * *body_radius, Spiral::new(wanted, 0.0))
            } else {
                (coarse_scale, Spiral::new(wanted, full_radius.min(reach) / coarse_scale))
            };
            if level == spirals.len() {
                spirals.push(fresh);
            }
            let spiral = &mut spirals[level];
            if spiral.center.distance(wanted) > SHARED_REACH * reach {
                *spiral = fresh;
            }
            while let Some(place) = spiral.advance(scale, reach) {
                let place = bounds.confine_if_wrapped(place);
                if take(place) {
                    spiral.last_found = spiral.step;
                    return Some(place);
                }
            }
            if reach > widest {
                break;
            }
            reach *= 2.0;
        }
        None
    }
}

/// Puts the indexes of some places in Z-order. Those of one cell stay in the order of their indexes.
pub fn sort_in_z_order(indexes: &mut [usize], places: &[Vec2]) {
    /// A key has this many bits of each coordinate, and below them the index, which is under 2²².
    const AXIS_BITS: u32 = 21;
    const INDEX_BITS: u32 = u64::BITS - 2 * AXIS_BITS;

    let chosen = || indexes.iter().map(|&index| places[index]);
    let least = chosen().fold(Vec2::MAX, Vec2::min);
    let side = (chosen().fold(Vec2::MIN, Vec2::max) - least).max_element();
    let cells_per_unit = ((1 << AXIS_BITS) - 1) as f32 / side.max(f32::EPSILON);
    let key_of = |&index: &usize| {
        let cell = (places[index] - least) * cells_per_unit;
        let x = cell.x as u64;
        let y = cell.y as u64;
        let pair_at = |bit: u32| ((x >> bit) & 1 | ((y >> bit) & 1) << 1) << (2 * bit);
        (0..AXIS_BITS).map(pair_at).sum::<u64>() << INDEX_BITS | index as u64
    };
    let mut keys: Vec<u64> = indexes.iter().map(key_of).collect();
    keys.sort_unstable();
    for (index, key) in indexes.iter_mut().zip(keys) {
        *index = (key % (1 << INDEX_BITS)) as usize;
    }
}
