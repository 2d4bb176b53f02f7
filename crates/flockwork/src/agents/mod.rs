//! How agents are stored.
//!
//! What every agent has is in [`columns`]. What only some need is in an [`agent_state`] of their
//! own. [`storage`] keeps the two in step as agents are added, removed and sorted.
//!
//! An agent has an *id*, which lasts, and a *slot*, which is its present index in the columns.
//! Slots are shuffled freely for speed, so nothing that a run depends on may follow slot order.

pub mod agent_state;
pub mod columns;
pub mod facing;
pub mod flock_center;
pub mod groups;
mod id_index;
pub mod overrides;
pub mod path_progress;
mod reordering;
mod sparse_column;
pub mod storage;
