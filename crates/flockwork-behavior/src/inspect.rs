//! Describes a run of a tree for an inspector, without changing it.
//!
//! A cursor lists only the active nodes. These functions work out the rest from the tree's shape:
//! which leaf is running, the path from the root to it, and what timers and counters have left.

use crate::cursor::Cursor;
use crate::tree::{NodeDef, Op, ROOT, Tree};
use crate::vocabulary::Vocabulary;
use serde::Serialize;

/// A node as an inspector shows it.
#[derive(Clone, Debug, Serialize)]
pub struct NodeView<'a> {
    /// The name it was written with.
    pub name: &'a str,
    /// How many nodes are above it.
    pub depth: u32,
    /// Whether it lies on the path to the running leaf.
    pub running: bool,
    /// The tree that a lookup runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree: Option<&'a str>,
    /// The seconds that a timer has left, or the successes that a counter still needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<f64>,
    /// Whether it has begun and not finished. A pre-empted node is such a one, though not running.
    pub begun: bool,
}

impl<V: Vocabulary> Tree<V> {
    /// The names of the nodes from the root to the running leaf, through any guards.
    pub fn running(&self, cursor: &Cursor) -> Vec<&str> {
        let path = self.running_path(cursor);
        path.iter().map(|&node| self.def_of(node).name.as_str()).collect()
    }

    /// Every node in depth-first order, as it stands at `cursor` with ticks of `dt` seconds.
    pub fn outline(&self, cursor: &Cursor, dt: f64) -> Vec<NodeView<'_>> {
        let path = self.running_path(cursor);
        // The active nodes are in the same order as the tree's, so one pass matches them up.
        let mut active_nodes = self.active_nodes(cursor).iter().peekable();
        let mut views: Vec<NodeView> = Vec::with_capacity(self.nodes.len());
        for (index, node) in self.nodes.iter().enumerate() {
            let index = index as u32;
            let NodeDef { op, name, .. } = self.def_of(index);
            let active = active_nodes.next_if(|active| active.node == index);
            let counted = active.map_or(0.0, |active| f64::from(active.memo));
            let depth = if index == ROOT { 0 } else { views[node.parent as usize].depth + 1 };
            views.push(NodeView {
                name,
                depth,
                running: path.contains(&index),
                tree: if let Op::Lookup(tree) = op { Some(tree) } else { None },
                left: match op {
                    Op::Timer { seconds } => Some(seconds - counted * dt),
                    Op::Counter { count } => Some(f64::from(*count) - counted),
                    _ => None,
                },
                begun: active.is_some(),
            });
        }
        views
    }

    /// The indexes of the nodes from the root to the running leaf. It is empty if none is running.
    fn running_path(&self, cursor: &Cursor) -> Vec<u32> {
        let Some(mut node) = self.running_leaf(cursor) else { return Vec::new() };
        let mut path = vec![node];
        while node != ROOT {
            node = self.nodes[node as usize].parent;
            path.push(node);
        }
        path.reverse();
        path
    }

    /// The deepest active node of the first active branch. Any later branch has been pre-empted,
    /// or runs beside this one.
    fn running_leaf(&self, cursor: &Cursor) -> Option<u32> {
        let (first, later) = self.active_nodes(cursor).split_first()?;
        let mut deepest = first.node;
        for active in later {
            let is_descendant = active.node < self.nodes[deepest as usize].end;
            if !is_descendant {
                break;
            }
            deepest = active.node;
        }
        Some(deepest)
    }
}
