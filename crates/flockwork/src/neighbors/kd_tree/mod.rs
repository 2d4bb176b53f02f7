//! A k-d tree over some of the agents, for searches that have no radius to tune a grid for.
//!
//! Each node has the tight box round its agents, and is split across the middle of that box's
//! longest side. So the tree is fine where agents are dense, and one split cuts off a stray or a
//! far-off flock. Like a grid, it only decides who is *tested*, and its shape changes no result.

mod clusters;
mod packet;
mod search;
mod split;
mod view_cone;

pub use packet::Packet;

use super::shortlist::{NO_FLOCK, Population};
use crate::base::dimensions::Dimensions;
use crate::base::math::{fast_max, fast_min};
use crate::space::bounds::{Aabb3, Bounds, Edge};
use glam::Vec3;
use split::{split, split_off_main_flock};
use std::ops::Range;
use wide::f32x4;

/// A node with more agents than this is split. Testing this many costs about as much as testing the
/// boxes of the further nodes would.
const MOST_PER_LEAF: usize = 12;
/// One node is reserved for this many agents. That is twice what an even crowd needs.
const AGENTS_PER_RESERVED_NODE: usize = 2;
const ROOT: usize = 0;

#[derive(Clone, Copy)]
pub struct Entry {
    pub position: Vec3,
    pub slot: u32,
    id: u32,
}

#[derive(Clone, Copy)]
struct Node {
    area: Aabb3,
    /// Its agents are the entries `start..end`.
    start: u32,
    end: u32,
    /// The index of its second child, or 0 for a leaf. The first child comes right after the node.
    second_child: u32,
    /// Ties go by id, so this tells whether a node that is just as far as the best so far can win.
    lowest_id: u32,
    /// The set of the flock that all of its agents are in, or [`NO_FLOCK`].
    flock: u32,
}

impl Node {
    #[inline(always)]
    fn entries(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The indexes of its children, given its own.
    #[inline(always)]
    fn children(&self, index: usize) -> Option<[usize; 2]> {
        (self.second_child != 0).then_some([index + 1, self.second_child as usize])
    }

    /// The box round the direct offsets from `point` to its agents.
    #[inline(always)]
    fn offsets_from(&self, point: Vec3) -> Aabb3 {
        Aabb3 { min: self.area.min - point, max: self.area.max - point }
    }

    /// No agent of the node has a smaller squared distance from `point` than this.
    ///
    /// It takes the steps of `Bounds::offset`, on the sides of the box. Rounding never reverses the
    /// order of two numbers, so the bound holds to the last bit and needs no margin.
    #[inline(always)]
    fn distance_squared<D: Dimensions>(&self, point: Vec3, bounds: &Bounds) -> f32 {
        let Aabb3 { min, max } = self.offsets_from(point);
        let mut gap = Vec3::new(
            gap_to_zero(min.x, max.x),
            gap_to_zero(min.y, max.y),
            gap_to_zero(min.z, max.z),
        );
        if bounds.edge == Edge::Wrap {
            let size = bounds.size_xyz();
            gap.x = fast_min(gap.x, gap_over_edge(min.x, max.x, size.x));
            gap.y = fast_min(gap.y, gap_over_edge(min.y, max.y, size.y));
            gap.z = fast_min(gap.z, gap_over_edge(min.z, max.z, size.z));
        }
        D::length_squared(gap)
    }
}

/// How near the interval from `low` to `high` comes to 0.
#[inline(always)]
fn gap_to_zero(low: f32, high: f32) -> f32 {
    fast_max(fast_max(low, -high), 0.0)
}

/// The same, for the nearer of the interval's two images in a world that wraps after `size`.
#[inline(always)]
fn gap_over_edge(low: f32, high: f32, size: f32) -> f32 {
    fast_min(gap_to_zero(low - size, high - size), gap_to_zero(low + size, high + size))
}

#[derive(Default)]
pub struct KdTree {
    /// In depth-first order. There are none if there are no agents.
    nodes: Vec<Node>,
    entries: Vec<Entry>,
}

impl KdTree {
    /// Empties the tree, and makes room for one of `count` agents.
    pub fn reset(&mut self, count: usize) {
        self.nodes.clear();
        self.entries.clear();
        self.nodes.reserve(count.div_ceil(AGENTS_PER_RESERVED_NODE));
        self.entries.reserve(count);
    }

    /// Indexes the agents in `slots`.
    pub fn build(&mut self, population: &Population, slots: &[u32]) {
        let columns = population.columns;
        self.reset(slots.len());
        self.entries.extend(slots.iter().map(|&slot| Entry {
            position: columns.position_xyz(slot as usize),
            slot,
            id: columns.id[slot as usize],
        }));
        if !slots.is_empty() {
            let first_count = split_off_main_flock(&mut self.entries, population);
            self.add_subtree(population, 0..slots.len(), first_count);
        }
    }

    /// The slots of its agents, in an order in which each is near the last.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        self.entries.iter().map(|entry| entry.slot as usize)
    }

    /// Adds a node for some entries, and all the nodes below it. Returns its index. If the
    /// entries have been split already, `first_count` is the length of the first lot.
    ///
    /// Every split halves a side of the box or the range of the ids. An `f32` can be halved fewer
    /// than 300 times, so the recursion is never more than some hundreds of calls deep.
    fn add_subtree(
        &mut self,
        population: &Population,
        range: Range<usize>,
        first_count: Option<usize>,
    ) -> usize {
        let entries = &mut self.entries[range.clone()];
        let index = self.nodes.len();
        let mut node = Node {
            area: bounding_box(entries),
            start: range.start as u32,
            end: range.end as u32,
            second_child: 0,
            lowest_id: entries[0].id,
            flock: population.flock_of(entries[0].slot),
        };
        self.nodes.push(node);
        if entries.len() <= MOST_PER_LEAF {
            for entry in entries {
                node.lowest_id = node.lowest_id.min(entry.id);
                node.flock = common_flock(node.flock, population.flock_of(entry.slot));
            }
        } else {
            let middle = range.start + first_count.unwrap_or_else(|| split(entries, node.area));
            let first = self.add_subtree(population, range.start..middle, None);
            let second = self.add_subtree(population, middle..range.end, None);
            node.second_child = second as u32;
            node.lowest_id = self.nodes[first].lowest_id.min(self.nodes[second].lowest_id);
            node.flock = common_flock(self.nodes[first].flock, self.nodes[second].flock);
        }
        self.nodes[index] = node;
        index
    }
}

#[inline(always)]
fn common_flock(first: u32, second: u32) -> u32 {
    if first == second { first } else { NO_FLOCK }
}

#[inline(always)]
fn bounding_box(entries: &[Entry]) -> Aabb3 {
    // Three lanes would do, but a vector's `min` and `max` are sure to take no branch.
    let lanes = |entry: &Entry| {
        f32x4::from_array([entry.position.x, entry.position.y, entry.position.z, 0.0])
    };
    let mut low = lanes(&entries[0]);
    let mut high = low;
    for entry in entries {
        low = low.fast_min(lanes(entry));
        high = high.fast_max(lanes(entry));
    }
    Aabb3 { min: Vec3::from_slice(low.as_array()), max: Vec3::from_slice(high.as_array()) }
}
