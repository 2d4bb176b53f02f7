//! Snapshots and recordings. `docs/formats.md` describes both, and `tests/fixtures` holds samples
//! of each version that every later release must open.
//!
//! A snapshot is a state at one tick. Each version of its format is a frozen set of structs, such as
//! [`v1`]. A recording is a starting point and the edits since, which the [`journal`] collects.

mod additions;
pub mod envelope;
mod heights;
pub mod journal;
mod model_vars;
mod overrides;
pub mod read_snapshot;
pub mod recording;
mod restore_parts;
mod v1;
mod v2;
mod v3;
mod v4;
mod v5;
pub mod write_snapshot;
