//! A compiled tree, and a runner's place in it.

use crate::{Condition, Status, Vocabulary};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub(crate) enum Op<V: Vocabulary> {
    /// A sequence or a selector: it goes on while its children give this status.
    Chain(Status),
    Dynamic,
    Parallel,
    Constant(Status),
    Invert,
    Loop,
    Counter(u32),
    /// A timeout, or with no child a sleep, of so many seconds.
    Timer(f64),
    Lookup(String),
    Log(String),
    /// A guard, or with no child a condition.
    Guard(Condition<V>),
    Each,
    Action(V::Action),
}

/// What a node does. A file that is looked up twice has one step for both copies of a node.
pub(crate) struct Step<V: Vocabulary> {
    pub op: Op<V>,
    pub name: String,
}

/// Nodes lie in depth-first order, so the descendants of node `n` are `n + 1..end`.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub step: u32,
    pub end: u32,
    pub parent: u32,
    /// One more than the index of the nearest guard above, or 0 if there is none.
    pub guard: u32,
    /// Set if the nodes above do nothing while this one runs but test some guards.
    pub shortcut: Option<Shortcut>,
}

/// What a tick may do in place of descending from the root to a running leaf.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shortcut {
    /// How many nodes above have a frame.
    pub frames: u32,
    /// The last guard that could pre-empt the node, or 0. Its own shortcut names the one before.
    pub rival: u32,
}

/// A behaviour tree with its lookups expanded. It never changes, so any number may share it.
pub struct Tree<V: Vocabulary> {
    pub(crate) steps: Vec<Step<V>>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) fingerprint: u32,
}

/// A node that is under way, and the one number it remembers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActiveNode {
    /// The index of the node in its tree.
    pub node: u32,
    /// What it remembers, such as the ticks that a timer has counted.
    pub memo: u32,
}

/// Where a run of a tree stands. The default is the start of any tree.
///
/// Only leaves and decorators that are under way have a frame; which child a sequence is at
/// follows from them. A place in some other tree, or in an older text of this one, counts
/// as the start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    pub(crate) fingerprint: u32,
    /// In node order.
    pub(crate) frames: SmallVec<[ActiveNode; 3]>,
}

impl Cursor {
    /// Rebuilds a saved cursor. Check it with [`Cursor::is_valid`].
    pub fn new(fingerprint: u32, active: impl IntoIterator<Item = ActiveNode>) -> Self {
        Self { fingerprint, frames: active.into_iter().collect() }
    }

    /// Identifies the text of the tree that the cursor is in.
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint
    }

    /// The nodes that are under way, in node order.
    pub fn active_nodes(&self) -> &[ActiveNode] {
        &self.frames
    }

    /// Whether some run could have left it. Check one that was read from a file.
    pub fn is_valid(&self) -> bool {
        self.frames.is_sorted_by(|a, b| a.node < b.node)
    }

    /// Its content, for a hash.
    pub fn hash_words(&self) -> impl Iterator<Item = u64> {
        self.frames.iter().map(|frame| u64::from(frame.node) << 32 | u64::from(frame.memo))
    }
}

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
    #[inline(always)]
    pub(crate) fn frames<'a>(&self, place: &'a Cursor) -> &'a [ActiveNode] {
        if place.fingerprint == self.fingerprint && self.fits(place) { &place.frames } else { &[] }
    }

    fn step(&self, node: u32) -> &Step<V> {
        &self.steps[self.nodes[node as usize].step as usize]
    }

    /// Every leaf action, with its index in the list that [`crate::Actor::act`] is given.
    pub fn actions(&self) -> impl Iterator<Item = (u32, &V::Action)> {
        (0..).zip(&self.steps).filter_map(|(index, step)| match &step.op {
            Op::Action(action) => Some((index, action)),
            _ => None,
        })
    }

    fn fits(&self, place: &Cursor) -> bool {
        place.frames.last().is_none_or(|last| (last.node as usize) < self.nodes.len())
    }

    /// The indexes of the nodes from the root to the running leaf.
    fn running_path(&self, place: &Cursor) -> Vec<u32> {
        let frames = self.frames(place);
        let Some(first) = frames.first() else { return Vec::new() };
        let mut leaf = first.node;
        for frame in &frames[1..] {
            if frame.node >= self.nodes[leaf as usize].end {
                break;
            }
            leaf = frame.node;
        }
        let parent = |&node: &u32| (node > 0).then(|| self.nodes[node as usize].parent);
        let mut path: Vec<u32> = std::iter::successors(Some(leaf), parent).collect();
        path.reverse();
        path
    }

    /// The names of the nodes from the root to the running leaf, through any guards.
    pub fn running(&self, place: &Cursor) -> Vec<&str> {
        self.running_path(place).into_iter().map(|node| self.step(node).name.as_str()).collect()
    }

    /// Every node in depth-first order, as it stands at `place` with ticks of `dt` seconds.
    pub fn outline(&self, place: &Cursor, dt: f64) -> Vec<NodeView<'_>> {
        let path = self.running_path(place);
        let mut frames = self.frames(place).iter().peekable();
        let mut views: Vec<NodeView> = Vec::with_capacity(self.nodes.len());
        for (index, node) in (0..).zip(&self.nodes) {
            let Step { op, name } = self.step(index);
            let memo = frames.next_if(|frame| frame.node == index).map(|f| f64::from(f.memo));
            views.push(NodeView {
                name,
                depth: views.get(node.parent as usize).map_or(0, |parent| parent.depth + 1),
                running: path.contains(&index),
                tree: if let Op::Lookup(tree) = op { Some(tree) } else { None },
                left: match op {
                    Op::Timer(time) => Some(time - memo.unwrap_or(0.0) * dt),
                    Op::Counter(count) => Some(f64::from(*count) - memo.unwrap_or(0.0)),
                    _ => None,
                },
                begun: memo.is_some(),
            });
        }
        views
    }
}
