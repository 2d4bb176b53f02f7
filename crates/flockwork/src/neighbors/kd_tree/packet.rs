//! One walk of a k-d tree for four agents that are close together, one in each SIMD lane.

use super::{Entry, KdTree, Node, ROOT};
use crate::base::dimensions::Dimensions;
use crate::base::simd::{Vectors, splat};
use crate::space::bounds::{Bounds, Edge};
use std::ops::ControlFlow::{self, Continue};
use wide::f32x4;

/// Four searches that share a walk.
pub struct Packet<'a, D: Dimensions> {
    pub positions: Vectors<D>,
    pub bounds: &'a Bounds,
    /// The set of a flock whose members need not be visited.
    pub except: Option<u32>,
    /// The squared distance up to which each lane still wants candidates. It is finite.
    pub reach_squared: f32x4,
    /// Takes the agents of a leaf, and returns the new `reach_squared`. It may break off the walk.
    pub visit: &'a mut dyn FnMut(&[Entry]) -> ControlFlow<(), f32x4>,
}

/// A node, and how far it is from each lane. One that the packet leaves out is infinitely far.
#[derive(Clone, Copy)]
struct Branch {
    index: usize,
    distances_squared: f32x4,
}

impl KdTree {
    /// Visits every leaf that is within the reach of some lane, the nearer ones first.
    pub fn walk<D: Dimensions>(&self, packet: &mut Packet<D>) -> ControlFlow<()> {
        if self.nodes.is_empty() {
            return Continue(());
        }
        self.walk_if_reached(self.branch(ROOT, packet), packet)
    }

    #[inline(always)]
    fn branch<D: Dimensions>(&self, index: usize, packet: &Packet<D>) -> Branch {
        let node = &self.nodes[index];
        let is_left_out = packet.except == Some(node.flock);
        let distances_squared =
            if is_left_out { splat(f32::INFINITY) } else { packet.distances_squared(node) };
        Branch { index, distances_squared }
    }

    #[inline(always)]
    fn walk_if_reached<D: Dimensions>(
        &self,
        branch: Branch,
        packet: &mut Packet<D>,
    ) -> ControlFlow<()> {
        let is_reached = branch.distances_squared.simd_le(packet.reach_squared).any();
        if is_reached { self.walk_below(branch.index, packet) } else { Continue(()) }
    }

    fn walk_below<D: Dimensions>(&self, index: usize, packet: &mut Packet<D>) -> ControlFlow<()> {
        let node = &self.nodes[index];
        let Some([first, second]) = node.children(index) else {
            packet.reach_squared = (packet.visit)(&self.entries[node.entries()])?;
            return Continue(());
        };
        let first = self.branch(first, packet);
        let second = self.branch(second, packet);
        // The lanes lie close together, so lane 0 can choose the order for all.
        let is_first_nearer =
            first.distances_squared.simd_le(second.distances_squared).to_bitmask() & 1 != 0;
        let (nearer, further) = if is_first_nearer { (first, second) } else { (second, first) };
        self.walk_if_reached(nearer, packet)?;
        self.walk_if_reached(further, packet)
    }
}

impl<D: Dimensions> Packet<'_, D> {
    /// The twin of [`Node::distance_squared`], for four points.
    #[inline(always)]
    fn distances_squared(&self, node: &Node) -> f32x4 {
        let low = Vectors::<D>::splat_xyz(node.area.min) - self.positions;
        let high = Vectors::<D>::splat_xyz(node.area.max) - self.positions;
        let mut gap = gaps_to_zero(low, high);
        if self.bounds.edge == Edge::Wrap {
            let size = Vectors::<D>::splat_xyz(self.bounds.size_xyz());
            let before = gaps_to_zero(low - size, high - size);
            let after = gaps_to_zero(low + size, high + size);
            gap = gap.min(before).min(after);
        }
        gap.length_squared()
    }
}

/// How near each lane's box, from `low` to `high`, comes to 0 on each axis.
#[inline(always)]
fn gaps_to_zero<D: Dimensions>(low: Vectors<D>, high: Vectors<D>) -> Vectors<D> {
    let zero = splat(0.0);
    Vectors::new(
        low.x.fast_max(-high.x).fast_max(zero),
        low.y.fast_max(-high.y).fast_max(zero),
        low.z().fast_max(-high.z()).fast_max(zero),
    )
}
