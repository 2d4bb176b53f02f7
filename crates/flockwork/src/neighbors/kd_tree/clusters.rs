//! Counts the connected sets among the agents of a k-d tree, by union-find.
//!
//! A search skips any node whose agents are all known to be in the searcher's cluster already. So
//! a crowd in which everyone is near everyone costs no more than a sparse one.

use super::{KdTree, ROOT};
use crate::base::dimensions::Space;
use crate::space::bounds::Bounds;
use glam::Vec3;

impl KdTree {
    /// The number of clusters, if each agent is linked to all who are closer than its own radius.
    /// `radius_of` is given a slot.
    pub fn count_clusters(&self, bounds: &Bounds, radius_of: &dyn Fn(usize) -> f32) -> usize {
        let mut clusters = Clusters {
            tree: self,
            bounds,
            parents: (0..self.entries.len()).collect(),
            is_united: vec![false; self.nodes.len()],
            count: self.entries.len(),
        };
        for (index, entry) in self.entries.iter().enumerate() {
            let radius = radius_of(entry.slot as usize);
            let root = clusters.root_of(index);
            clusters.link(
                &Linker { position: entry.position, radius_squared: radius * radius, root },
                ROOT,
            );
        }
        clusters.count
    }
}

/// The agent whose links are being followed.
struct Linker {
    position: Vec3,
    radius_squared: f32,
    /// The entry that stands for its cluster. Other clusters are joined to it, so it stays so.
    root: usize,
}

struct Clusters<'a> {
    tree: &'a KdTree,
    bounds: &'a Bounds,
    /// By entry: another entry of its cluster, or itself if it stands for the cluster.
    parents: Vec<usize>,
    /// By node: whether all of its agents are known to be in one cluster.
    is_united: Vec<bool>,
    count: usize,
}

impl Clusters<'_> {
    /// The entry that stands for an entry's cluster. The way there is halved, for the next search.
    #[inline(always)]
    fn root_of(&mut self, mut entry: usize) -> usize {
        while self.parents[entry] != entry {
            self.parents[entry] = self.parents[self.parents[entry]];
            entry = self.parents[entry];
        }
        entry
    }

    /// Whether all the agents of a node are known to be in the cluster of `root`.
    #[inline(always)]
    fn is_all_in(&mut self, node: usize, root: usize) -> bool {
        self.is_united[node] && self.root_of(self.tree.nodes[node].start as usize) == root
    }

    /// Joins to the linker's cluster the agents of a node that are within its radius.
    fn link(&mut self, linker: &Linker, index: usize) {
        let Self { tree, bounds, .. } = *self;
        let node = &tree.nodes[index];
        if let Some(children) = node.children(index) {
            let mut has_all = true;
            for child in children {
                if self.is_all_in(child, linker.root) {
                    continue;
                }
                if tree.nodes[child].distance_squared::<Space>(linker.position, bounds)
                    < linker.radius_squared
                {
                    self.link(linker, child);
                }
                has_all &= self.is_all_in(child, linker.root);
            }
            self.is_united[index] |= has_all;
            return;
        }
        let mut has_all = true;
        for entry in node.entries() {
            let root = self.root_of(entry);
            if root == linker.root {
                continue;
            }
            let offset = bounds.offset_xyz(linker.position, tree.entries[entry].position);
            if offset.length_squared() < linker.radius_squared {
                self.parents[root] = linker.root;
                self.count -= 1;
            } else {
                has_all = false;
            }
        }
        self.is_united[index] |= has_all;
    }
}
