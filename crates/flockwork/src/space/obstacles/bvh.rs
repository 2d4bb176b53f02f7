//! A bounding volume hierarchy: a binary tree of boxes, each of which holds those below it.

use super::coverage::Coverage;
use super::shape::SweptDisc;
use glam::DVec2;

/// A tree of fewer shapes than this is as quick to search as a grid.
const FEWEST_FOR_COVERAGE: usize = 32;

/// The nodes lie in depth-first order, so a search needs no stack. It steps to the next node to go
/// down, and jumps to a node's `end` to skip all that is below it.
#[derive(Clone)]
pub struct Bvh {
    nodes: Vec<Node>,
    coverage: Option<Coverage>,
}

#[derive(Clone)]
struct Node {
    min: DVec2,
    max: DVec2,
    /// The index just past its descendants.
    end: u32,
    /// For a leaf, the index of its shape.
    shape: Option<u32>,
}

impl Node {
    #[inline(always)]
    fn entry(&self, disc: &SweptDisc) -> f64 {
        disc.entry_into_box(self.min, self.max)
    }
}

/// A shape that is to be sorted into the tree: its index, and the corners of its bounding box.
pub struct Leaf {
    pub index: u32,
    pub min: DVec2,
    pub max: DVec2,
}

impl Leaf {
    fn middle(&self) -> DVec2 {
        (self.min + self.max) * 0.5
    }
}

impl Bvh {
    pub fn new(mut leaves: Vec<Leaf>) -> Self {
        let mut bvh = Self { nodes: Vec::with_capacity(2 * leaves.len()), coverage: None };
        if !leaves.is_empty() {
            bvh.add_subtree(&mut leaves);
        }
        if leaves.len() >= FEWEST_FOR_COVERAGE {
            let boxes = leaves.iter().map(|leaf| [leaf.min, leaf.max]);
            bvh.coverage = Some(Coverage::new(bvh.nodes[0].min, bvh.nodes[0].max, boxes));
        }
        bvh
    }

    /// Adds a node round `leaves`, and below it their two halves along the longer axis.
    fn add_subtree(&mut self, leaves: &mut [Leaf]) {
        let min = leaves.iter().fold(DVec2::MAX, |min, leaf| min.min(leaf.min));
        let max = leaves.iter().fold(DVec2::MIN, |max, leaf| max.max(leaf.max));
        let node = self.nodes.len();
        self.nodes.push(Node { min, max, end: 0, shape: None });
        if let [leaf] = leaves {
            self.nodes[node].shape = Some(leaf.index);
        } else {
            let size = max - min;
            let axis = usize::from(size.y > size.x);
            let half = leaves.len() / 2;
            leaves
                .select_nth_unstable_by(half, |a, b| a.middle()[axis].total_cmp(&b.middle()[axis]));
            let (lower, upper) = leaves.split_at_mut(half);
            self.add_subtree(lower);
            self.add_subtree(upper);
        }
        self.nodes[node].end = self.nodes.len() as u32;
    }

    /// Visits the index of each shape whose box meets the box from `min` to `max`.
    #[inline(always)]
    pub fn for_each_overlap(&self, min: DVec2, max: DVec2, mut visit: impl FnMut(usize)) {
        if self.coverage.as_ref().is_some_and(|coverage| coverage.is_empty(min, max)) {
            return;
        }
        let mut next = 0;
        while let Some(node) = self.nodes.get(next) {
            if (node.min.cmpgt(max) | node.max.cmplt(min)).any() {
                next = node.end as usize;
                continue;
            }
            if let Some(shape) = node.shape {
                visit(shape as usize);
            }
            next += 1;
        }
    }

    /// How many shapes it holds.
    pub fn shape_count(&self) -> usize {
        self.nodes.len().div_ceil(2)
    }

    /// The largest size of any shape's coordinate.
    pub fn largest_coordinate(&self) -> f64 {
        self.nodes.first().map_or(0.0, |root| root.min.abs().max(root.max.abs()).max_element())
    }

    /// Visits the index of each shape whose box a moving disc may touch, roughly in the order that
    /// it meets them. `visit` returns how far along the way shapes still matter.
    pub fn for_each_along(&self, disc: &SweptDisc, visit: &mut dyn FnMut(usize) -> f64) {
        let mut disc = disc.with_slack();
        if self.nodes.first().is_some_and(|root| root.entry(&disc) <= disc.length) {
            self.descend(0, &mut disc, visit);
        }
    }

    fn descend(&self, index: usize, disc: &mut SweptDisc, visit: &mut dyn FnMut(usize) -> f64) {
        if let Some(shape) = self.nodes[index].shape {
            disc.length = visit(shape as usize);
            return;
        }
        let upper_half = self.nodes[index + 1].end as usize;
        let lower = (self.nodes[index + 1].entry(disc), index + 1);
        let upper = (self.nodes[upper_half].entry(disc), upper_half);
        for (entry, half) in if upper.0 < lower.0 { [upper, lower] } else { [lower, upper] } {
            if entry <= disc.length {
                self.descend(half, disc, visit);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::{Purpose, RandomStream};
    use crate::space::obstacles::shape::Shape;

    #[test]
    fn a_search_visits_exactly_the_boxes_that_it_meets() {
        let mut random = RandomStream::new(1, 1, Purpose::Spawn, 0);
        let mut point = || DVec2::new(random.unit().into(), random.unit().into()) * 20.0;
        for count in [0, 1, 2, 7, 40, 200] {
            let shapes: Vec<Shape> = (0..count).map(|_| Shape::new(vec![point()], 0.7)).collect();
            let bvh = Bvh::new(
                (0..)
                    .zip(&shapes)
                    .map(|(index, shape)| Leaf { index, min: shape.min, max: shape.max })
                    .collect(),
            );
            for size in [0.2, 0.02, 0.0].repeat(200) {
                let min = point() * 1.2 - 2.0;
                let max = min + point() * size;
                let mut visited = Vec::new();
                bvh.for_each_overlap(min, max, |index| visited.push(index));
                visited.sort_unstable();
                let meets = |shape: &Shape| (shape.min.cmple(max) & shape.max.cmpge(min)).all();
                let expected: Vec<usize> =
                    (0..count).filter(|&index| meets(&shapes[index])).collect();
                assert_eq!(visited, expected);
            }
        }
    }
}
