//! The data of a compiled tree.
//!
//! A tree is a flat list of [`Node`]s in depth-first order, with the root first. A node's first
//! child comes straight after it, and its next sibling is at its `end`. A `Node` holds only the
//! tree's shape. What the node does is in a [`NodeDef`], which all its copies share when a file is
//! looked up more than once.

use crate::condition::Condition;
use crate::cursor::{ActiveNode, Cursor};
use crate::status::Status;
use crate::vocabulary::Vocabulary;
use flockwork_reader::Position;

/// The most nodes in a tree with its lookups expanded. A few small files that each look the next
/// one up twice would otherwise expand to fill all memory.
pub const MAX_NODES: usize = 100_000;

/// The index of the root node.
pub(crate) const ROOT: u32 = 0;

/// Stands for "no guard" where a node's index is expected. It is the index of the root, which is
/// free for that use because the root is nobody's child or sibling.
pub(crate) const NO_GUARD: u32 = 0;

/// What a node does when it is ticked.
pub(crate) enum Op<V: Vocabulary> {
    /// Runs its children in turn for as long as they return `continue_on`. That is success for a
    /// `sequence`, and failure for a `selector`.
    Series { continue_on: Status },
    /// A selector that starts from its first child on every tick, so that an earlier child can
    /// pre-empt a later one.
    Dynamic,
    /// Runs all its children on every tick, until one of them finishes.
    Parallel,
    /// Runs its child, if it has one, and returns this status whatever the child did.
    Constant(Status),
    /// Swaps its child's success and failure.
    Invert,
    /// Runs its child once a tick, for ever.
    Loop,
    /// Runs its child until that has succeeded `count` times.
    Counter { count: u32 },
    /// With a child, this is a timeout, which fails when the time is up. Without one it is a sleep,
    /// which then succeeds.
    Timer { seconds: f64 },
    /// Runs the tree of this name, which linking has made its child.
    Lookup(String),
    /// Writes this line to the console, and succeeds.
    Log(String),
    /// Succeeds if the condition holds, and otherwise fails. While it holds, the child is run too,
    /// but the child's status is ignored. A `condition` is a guard with no child.
    Guard(Condition<V>),
    /// Runs its child once for each of the actor's items. See [`Vocabulary::EACH`].
    Each,
    /// A leaf that the actor performs.
    Action(V::Action),
}

/// A node as it was written in its file.
pub(crate) struct NodeDef<V: Vocabulary> {
    pub op: Op<V>,
    pub name: String,
    /// Where its file has it.
    pub at: Position,
}

/// A node's position in the linked tree.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    /// The index of its [`NodeDef`] in [`Tree::defs`].
    pub def: u32,
    /// The index just past its last descendant, so the descendants of node `n` are `n + 1..end`.
    pub end: u32,
    /// The index of its parent. The root names itself.
    pub parent: u32,
    /// The index of the child of the nearest guard above this node, or [`NO_GUARD`].
    pub guard_child: u32,
    /// This is set if, while the node runs, its ancestors do nothing but test some guards. A tick
    /// can then resume the node without descending from the root.
    pub resume: Option<ResumeInfo>,
}

/// What a tick must check before it resumes a running leaf directly.
#[derive(Clone, Copy)]
pub(crate) struct ResumeInfo {
    /// How many of the node's ancestors are in the cursor while it runs. If the cursor holds more,
    /// something else is under way too, and only a full descent treats that correctly.
    pub active_ancestors: u32,
    /// The last guard that an enclosing `dynamic` tries before this node, or [`NO_GUARD`]. That
    /// guard's own `ResumeInfo` names the one before it, so they form a linked list.
    pub preempting_guard: u32,
}

/// A behaviour tree with its lookups expanded. It never changes, so any number may share it.
pub struct Tree<V: Vocabulary> {
    pub(crate) defs: Vec<NodeDef<V>>,
    pub(crate) nodes: Vec<Node>,
    /// Identifies the tree's text; see [`crate::fingerprint`].
    pub(crate) fingerprint: u32,
}

impl<V: Vocabulary> Tree<V> {
    /// Every leaf action, with the index that [`crate::Actor::act`] is given for it.
    pub fn actions(&self) -> impl Iterator<Item = (u32, &V::Action)> {
        self.defs.iter().enumerate().filter_map(|(index, def)| match &def.op {
            Op::Action(action) => Some((index as u32, action)),
            _ => None,
        })
    }

    /// The definition of the node with this index.
    #[inline(always)]
    pub(crate) fn def_of(&self, node: u32) -> &NodeDef<V> {
        &self.defs[self.nodes[node as usize].def as usize]
    }

    /// The cursor's active nodes, or none if the cursor does not belong to this tree.
    #[inline(always)]
    pub(crate) fn active_nodes<'a>(&self, cursor: &'a Cursor) -> &'a [ActiveNode] {
        let belongs = cursor.fingerprint == self.fingerprint && self.has_all_nodes_of(cursor);
        if belongs { &cursor.active } else { &[] }
    }

    /// A cursor from a damaged file can have the right fingerprint and still point past the end.
    /// Its nodes are in ascending order, so it is enough to check the last.
    fn has_all_nodes_of(&self, cursor: &Cursor) -> bool {
        cursor.active.last().is_none_or(|last| (last.node as usize) < self.nodes.len())
    }
}
