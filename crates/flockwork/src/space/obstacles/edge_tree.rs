//! An index of the edges of a large polygon: a binary tree of runs of consecutive edges.
//!
//! Each run has a box that is turned to lie along it. Upright boxes would not do, since those of
//! a star's long, slanting edges overlap by the hundred.
//!
//! A search only skips edges that cannot matter. It gives the bits of a loop over them all.

use super::shape::{LineSegment, SweptDisc, rounding_slack};
use glam::DVec2;
use std::ops::Range;

/// A run of at most this many edges is not split.
const EDGES_PER_LEAF: usize = 4;

/// The nodes lie in depth-first order, so a node's first half comes right after it.
#[derive(Clone)]
pub struct EdgeTree {
    nodes: Vec<Node>,
}

#[derive(Clone)]
struct Node {
    edges: Range<usize>,
    /// The index of its second half. A leaf has none.
    second_half: Option<usize>,
    /// The direction of the box's own x axis.
    axis: DVec2,
    /// The corners of the box, along its own axes.
    min: DVec2,
    max: DVec2,
}

/// A vector's parts along `axis` and to the left of it.
#[inline(always)]
fn along_axes(axis: DVec2, vector: DVec2) -> DVec2 {
    DVec2::new(axis.dot(vector), axis.perp_dot(vector))
}

impl Node {
    /// A leaf round some edges of a closed chain.
    fn new(corners: &[DVec2], edges: Range<usize>) -> Self {
        let last = corners[edges.end % corners.len()];
        let others = &corners[edges.clone()];
        // The way to the corner that is farthest from the last is a fair guess at the long axis.
        let mut longest = DVec2::ZERO;
        for &corner in others {
            if corner.distance_squared(last) > longest.length_squared() {
                longest = corner - last;
            }
        }
        let axis = longest.normalize_or(DVec2::X);
        let mut min = along_axes(axis, last);
        let mut max = min;
        for &corner in others {
            min = min.min(along_axes(axis, corner));
            max = max.max(along_axes(axis, corner));
        }
        let slack = rounding_slack(min.abs().max(max.abs()));
        Self { edges, second_half: None, axis, min: min - slack, max: max + slack }
    }

    /// No edge of the run is nearer to `point` than the root of this.
    #[inline(always)]
    fn distance_squared(&self, point: DVec2) -> f64 {
        let local = along_axes(self.axis, point);
        let outside = (self.min - local).max(local - self.max) - rounding_slack(point);
        outside.max(DVec2::ZERO).length_squared()
    }

    #[inline(always)]
    fn entry(&self, disc: &SweptDisc) -> f64 {
        let from = along_axes(self.axis, disc.from);
        let dir = along_axes(self.axis, disc.dir);
        SweptDisc { from, dir, ..*disc }.entry_into_box(self.min, self.max)
    }
}

impl EdgeTree {
    pub fn new(corners: &[DVec2]) -> Self {
        let mut tree = Self { nodes: Vec::with_capacity(corners.len()) };
        tree.add_subtree(corners, 0..corners.len());
        tree
    }

    fn add_subtree(&mut self, corners: &[DVec2], edges: Range<usize>) {
        let node = self.nodes.len();
        self.nodes.push(Node::new(corners, edges.clone()));
        if edges.len() > EDGES_PER_LEAF {
            let middle = edges.start + edges.len() / 2;
            self.add_subtree(corners, edges.start..middle);
            self.nodes[node].second_half = Some(self.nodes.len());
            self.add_subtree(corners, middle..edges.end);
        }
    }

    /// Visits the edges that a moving disc may touch, roughly in the order that it meets them.
    /// `visit` returns how far along the way edges still matter.
    pub fn for_each_along(&self, disc: &SweptDisc, visit: &mut dyn FnMut(usize) -> f64) {
        let disc = disc.with_slack();
        if disc.length < disc.radius {
            // For a short way, a circle round it is a closer fit than the square that `entry` moves.
            let middle = disc.from + disc.dir * (disc.length / 2.0);
            let reach = disc.radius + disc.length / 2.0;
            let reach_squared = reach * reach;
            self.for_each_near(middle, reach_squared, &mut |edge| {
                if visit(edge) < 0.0 { f64::NEG_INFINITY } else { reach_squared }
            });
            return;
        }
        let mut limit = disc.length;
        self.descend(0, &|node| node.entry(&disc), &mut limit, visit);
    }

    /// Visits the edges whose squared distance from `point` may be at most `limit`, roughly the
    /// nearest first. `visit` returns a new limit.
    pub fn for_each_near(&self, point: DVec2, mut limit: f64, visit: &mut dyn FnMut(usize) -> f64) {
        self.descend(0, &|node| node.distance_squared(point), &mut limit, visit);
    }

    /// Branch and bound. `least` gives a value that no edge of a node comes under.
    fn descend(
        &self,
        index: usize,
        least: &impl Fn(&Node) -> f64,
        limit: &mut f64,
        visit: &mut dyn FnMut(usize) -> f64,
    ) {
        let node = &self.nodes[index];
        let Some(second_half) = node.second_half else {
            for edge in node.edges.clone() {
                *limit = visit(edge);
            }
            return;
        };
        let first = (least(&self.nodes[index + 1]), index + 1);
        let second = (least(&self.nodes[second_half]), second_half);
        for (value, half) in if second.0 < first.0 { [second, first] } else { [first, second] } {
            if value <= *limit {
                self.descend(half, least, limit, visit);
            }
        }
    }

    /// Whether the chain holds a point, by the even-odd rule.
    pub fn encloses(&self, corners: &[DVec2], point: DVec2) -> bool {
        self.has_odd_crossings(0, corners, point)
    }

    /// Whether a ray from `point` toward +x crosses an odd number of a node's edges.
    fn has_odd_crossings(&self, index: usize, corners: &[DVec2], point: DVec2) -> bool {
        let crosses = |from: usize, to: usize| {
            LineSegment { start: corners[from], end: corners[to % corners.len()] }
                .is_right_of(point)
        };
        let node = &self.nodes[index];
        if node.distance_squared(point) > 0.0 {
            // The run and the straight line between its ends make a loop inside the box. A ray from
            // outside crosses that loop an even number of times, so the line stands for the run.
            return crosses(node.edges.start, node.edges.end);
        }
        match node.second_half {
            Some(second_half) => {
                self.has_odd_crossings(index + 1, corners, point)
                    != self.has_odd_crossings(second_half, corners, point)
            }
            None => node.edges.clone().filter(|&edge| crosses(edge, edge + 1)).count() % 2 == 1,
        }
    }
}
