//! Whom a steering agent perceives, and what is added up over them.

use super::fixed_point::offset_step;
use crate::base::math::fast_min;
use crate::base::simd::splat;
use glam::Vec3;
use std::f64::consts::TAU;
use wide::f32x4;

/// A field of view this near to a full turn has no blind spot.
const FULL_TURN_TOLERANCE: f64 = 1e-6;

#[derive(Clone)]
pub struct Perception {
    pub radius: f32,
    pub avoidance_radius: f32,
    /// If set, this many of the nearest agents are its neighbours, at any distance.
    pub nearest: Option<u32>,
    /// With `c` the cosine of half the field of view, this is `c · |c|`. Comparing signed squares
    /// saves a square root for each candidate. `None` sees all round.
    pub view_threshold: Option<f32>,
    /// Offsets are summed in steps of this size.
    pub offset_step: f32,
}

impl Perception {
    /// Sees all round, within `radius`.
    pub fn new(radius: f32, avoidance_radius: f32) -> Self {
        let offset_step = offset_step(radius);
        Self { radius, avoidance_radius, nearest: None, view_threshold: None, offset_step }
    }

    /// Sets the whole angle that it sees, in radians.
    pub fn set_field_of_view(&mut self, angle: f32) {
        let angle = f64::from(angle);
        if angle < TAU - FULL_TURN_TOLERANCE {
            let cosine = libm::cos(angle / 2.0);
            self.view_threshold = Some((cosine * cosine.abs()) as f32);
        }
    }

    /// Whether an agent that faces `direction` has something at `offset` in its field of view.
    pub fn is_in_view(&self, direction: Vec3, offset: Vec3) -> bool {
        is_in_view(self.view_threshold, direction, offset)
    }

    /// The square of the distance within which a neighbour pushes. It is 0 if pushes are not wanted.
    #[inline(always)]
    pub(super) fn push_radius_squared(&self, with_pushes: bool) -> f32x4 {
        let radius = if with_pushes { fast_min(self.avoidance_radius, self.radius) } else { 0.0 };
        splat(radius * radius)
    }

    /// How much a push weakens for each unit of distance. It is gone at the avoidance radius.
    #[inline(always)]
    pub(super) fn push_fade(&self) -> f32 {
        1.0 / self.avoidance_radius
    }
}

/// [`Perception::is_in_view`], for a [`Perception::view_threshold`].
#[inline(always)]
pub(super) fn is_in_view(view_threshold: Option<f32>, direction: Vec3, offset: Vec3) -> bool {
    let Some(threshold) = view_threshold else { return true };
    let ahead = direction.dot(offset);
    ahead * ahead.abs() >= threshold * offset.length_squared()
}

/// A rule's filter, in terms of sets.
#[derive(Clone, Copy, PartialEq)]
pub struct NeighborFilter {
    pub set: usize,
    /// For `otherFlocks`, the agent's own flock. Sums are exact, so it is simply subtracted.
    pub except: Option<usize>,
    /// Whether the agent itself passes the filter, and so has to be taken out of its own sums.
    pub includes_self: bool,
}

/// What a scan adds up.
#[derive(Clone, Copy, PartialEq)]
pub enum Terms {
    /// The count, the offsets and the headings of all neighbours. The pushes from close ones each
    /// take a square root, so they are added only if a rule reads them.
    Flocking {
        with_pushes: bool,
    },
    Zones(ZoneRadii),
}

/// The outer radii of Couzin's zones. Attraction reaches on to the perception's own radius.
#[derive(Clone, Copy, PartialEq)]
pub struct ZoneRadii {
    pub repulsion: f32,
    pub orientation: f32,
}
