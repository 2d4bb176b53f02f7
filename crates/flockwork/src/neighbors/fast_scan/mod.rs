//! The scan for the commonest case: the flocking sums within a radius, with no field of view.
//!
//! It gives the same sums as the general scan, for a whole block of batches at a time. It *skips*
//! any batch that is at a seam of the grid, in a great crowd, or on one point with another agent,
//! and leaves those to the general scan.
//!
//! In the [`plane`], most candidates are neighbours of some lane, so each is simply added under a
//! mask. In [`space`] most are not, and it pays to sift them first.

mod plane;
mod space;
mod tallies;

use super::batch::{BATCHES_PER_BLOCK, Batch};
use super::fixed_point::{FixedPointSums, rounder};
use super::grid::Grid;
use super::perception::Perception;
use crate::base::dimensions::Dimensions;
use crate::base::simd::splat;
use plane::PlaneScan;
use space::SpaceScan;
use wide::f32x4;

pub type BlockSums<D> = [FixedPointSums<D>; BATCHES_PER_BLOCK];

/// One scan of one set. It is the same for every batch.
#[derive(Clone, Copy)]
pub struct ScanSettings<'a> {
    grid: &'a Grid,
    set: u32,
    radius: f32,
    radius_squared: f32x4,
    push_radius_squared: f32x4,
    push_fade: f32,
    rounder: f32x4,
    /// Whether each agent will meet itself as a close candidate.
    meets_self: bool,
}

impl<'a> ScanSettings<'a> {
    /// `is_member` says whether the agents of the block are in the set themselves.
    pub fn new(
        grid: &'a Grid,
        set: usize,
        is_member: bool,
        perception: &Perception,
        with_pushes: bool,
    ) -> Self {
        let push_radius_squared = perception.push_radius_squared(with_pushes);
        Self {
            grid,
            set: set as u32,
            radius: perception.radius,
            radius_squared: splat(perception.radius * perception.radius),
            push_radius_squared,
            push_fade: perception.push_fade(),
            rounder: rounder(perception.offset_step),
            meets_self: is_member && push_radius_squared.to_array()[0] > 0.0,
        }
    }
}

/// Working memory. Only the part for its dimensions is ever used.
#[derive(Default)]
pub struct FastScan<D: Dimensions> {
    in_plane: PlaneScan<D>,
    in_space: SpaceScan<D>,
}

impl<D: Dimensions> FastScan<D> {
    /// Writes the sums of each batch over one set. Each agent counts as its own neighbour, if it is
    /// in the set. Returns a bit for each batch that was skipped.
    #[inline(always)]
    pub fn scan(
        &mut self,
        settings: &ScanSettings,
        block: &[Batch<D>],
        sums: &mut BlockSums<D>,
    ) -> u32 {
        if D::HAS_Z {
            self.in_space.scan(settings, block, sums)
        } else {
            self.in_plane.scan(settings, block, sums)
        }
    }
}
