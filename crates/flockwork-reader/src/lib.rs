//! Reads JSON as people write it, into a [`Value`] that remembers where each part stood.
//!
//! This is an inner part of `flockwork`, and its interface may change in any release.

mod encoding;
pub mod names;
mod number;
mod params;
mod problem;
mod reader;
mod value;

pub use encoding::decode;
pub use number::parse_number;
pub use params::Params;
pub use problem::{Problem, ProblemKind, Warning};
pub use reader::read;
pub use value::{Data, Position, Value};

/// The deepest nesting of a document, and of a tree with its lookups expanded.
pub const MAX_DEPTH: usize = 128;
