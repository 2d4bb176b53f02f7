//! Adds up the neighbours of a block of batches, by the fastest scan that can do it.

pub use super::fixed_point::NeighborSums;

use super::batch::Batch;
use super::fast_scan::{BlockSums, FastScan, ScanSettings};
use super::general_scan::{GeneralScan, NeighborQuery};
use super::index::NeighborContext;
use super::nearest_lanes::NearestLanes;
use super::nearest_scan::sum_nearest;
use super::perception::{NeighborFilter, Perception, Terms};
use crate::base::dimensions::Dimensions;

/// One pass over the candidates: whom it adds up, and what of them.
#[derive(Clone, Copy)]
pub struct NeighborPass {
    pub filter: NeighborFilter,
    pub terms: Terms,
}

/// Working memory for the scans. The larger parts are made on their first use.
#[derive(Default)]
pub struct NeighborScanner<D: Dimensions> {
    fast: Option<Box<FastBuffers<D>>>,
    general: Option<GeneralScan>,
    nearest: Option<Box<NearestLanes>>,
}

#[derive(Default)]
struct FastBuffers<D: Dimensions> {
    scan: FastScan<D>,
    /// The sums over the filter's set, and over the flock that it leaves out.
    over_set: BlockSums<D>,
    over_own_flock: BlockSums<D>,
}

impl<D: Dimensions> NeighborScanner<D> {
    /// Writes the sums of each batch of `block` to the same index of `sums`.
    #[inline(never)]
    pub fn sum(
        &mut self,
        context: &NeighborContext,
        perception: &Perception,
        pass: NeighborPass,
        block: &[Batch<D>],
        sums: &mut [NeighborSums<D>],
    ) {
        let NeighborPass { filter, terms } = pass;
        if perception.nearest.is_some() {
            let lanes = self.nearest.get_or_insert_default();
            sum_nearest(context, perception, pass, block, sums, lanes);
            return;
        }

        // A bit for each batch that has no sums yet.
        let mut remaining = u32::MAX;
        if let Terms::Flocking { with_pushes } = terms
            && perception.view_threshold.is_none()
        {
            let fast = self.fast.get_or_insert_default();
            remaining = fast.sum(context, perception, filter, with_pushes, block);
            for (index, batch) in block.iter().enumerate() {
                let mut fixed = fast.over_set[index];
                if filter.includes_self {
                    fixed.remove_self(batch.direction);
                }
                sums[index] = fixed.to_floats(perception.offset_step);
            }
        }

        // It is made even if no batch needs it yet, so that no later tick allocates.
        let general = self.general.get_or_insert_with(GeneralScan::new::<D>);
        while let Some(batch) = block.get(remaining.trailing_zeros() as usize) {
            let query = NeighborQuery { context, perception, batch };
            sums[remaining.trailing_zeros() as usize] = general.sum(&query, filter, terms);
            remaining &= remaining - 1;
        }
    }
}

impl<D: Dimensions> FastBuffers<D> {
    /// Leaves the sums that `filter` lets through in `over_set`. Returns a bit for each batch that
    /// the fast scan skipped.
    #[inline(always)]
    fn sum(
        &mut self,
        context: &NeighborContext,
        perception: &Perception,
        filter: NeighborFilter,
        with_pushes: bool,
        block: &[Batch<D>],
    ) -> u32 {
        let settings = |set: usize, is_member: bool| {
            ScanSettings::new(context.grid(set), set, is_member, perception, with_pushes)
        };
        let is_member = filter.includes_self || filter.except.is_some();
        let mut skipped =
            self.scan.scan(&settings(filter.set, is_member), block, &mut self.over_set);
        if let Some(own_flock) = filter.except {
            skipped |= self.scan.scan(&settings(own_flock, true), block, &mut self.over_own_flock);
            for (all, &own) in self.over_set.iter_mut().zip(&self.over_own_flock[..block.len()]) {
                *all -= own;
            }
        }
        skipped
    }
}
