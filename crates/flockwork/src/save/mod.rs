//! Snapshots and recordings. `docs/formats.md` describes both; `tests/fixtures` holds samples
//! of each version that every later release must open.

pub mod envelope;
mod journal;
pub mod read_snapshot;
mod replay;
mod restore_parts;
mod v1;
pub mod write_snapshot;

pub use journal::{Journal, Start};
pub use replay::Replay;
