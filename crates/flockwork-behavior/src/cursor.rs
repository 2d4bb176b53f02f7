//! How far one agent, or one hive, has got in a tree.
//!
//! A tree is shared and never changes, so all the state of a run is in its [`Cursor`]. A cursor
//! lists only the *active* nodes: the leaves and decorators that have begun and not finished.
//! Sequences and selectors need no entry, since the active nodes below one show which child it has
//! reached. Snapshots hold cursors, so the fields here are part of the saved format.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// This many active nodes are stored without an allocation. That is enough for a leaf under two
/// decorators, and keeps small a struct that every agent with a tree carries.
const INLINE_ACTIVE_NODES: usize = 3;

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
/// A cursor that was made in some other tree, or in an older text of this one, counts as the start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    /// The fingerprint of the tree that the indexes in `active` refer to.
    pub(crate) fingerprint: u32,
    /// The active nodes, in ascending order of index.
    #[serde(rename = "frames")]
    pub(crate) active: SmallVec<[ActiveNode; INLINE_ACTIVE_NODES]>,
}

impl Cursor {
    /// Rebuilds a saved cursor. Check it with [`Cursor::is_valid`].
    pub fn new(fingerprint: u32, active: impl IntoIterator<Item = ActiveNode>) -> Self {
        Self { fingerprint, active: active.into_iter().collect() }
    }

    /// Identifies the text of the tree that the cursor is in. It is a hash of what the tree's
    /// documents print as, and must be saved with the active nodes.
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint
    }

    /// The nodes that are under way, in node order.
    pub fn active_nodes(&self) -> &[ActiveNode] {
        &self.active
    }

    /// Whether its nodes are in the order that a run leaves them in. Check this for a cursor that
    /// was read from a file.
    pub fn is_valid(&self) -> bool {
        self.active.is_sorted_by(|a, b| a.node < b.node)
    }

    /// One word for each active node, for a hash of the world's state.
    pub fn hash_words(&self) -> impl Iterator<Item = u64> {
        self.active.iter().map(|active| (u64::from(active.node) << 32) | u64::from(active.memo))
    }
}
