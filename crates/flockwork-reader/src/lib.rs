//! Reads JSON as people write it, into a [`Value`] that remembers where each part stood.
//!
//! A file goes through three stages. [`decode`] turns its bytes into text, [`read`] parses the text
//! into a [`Value`], and [`Params`] helps a caller to pick named parameters out of that. A file
//! that cannot be used is refused with a [`Problem`]; one that is merely odd gives a [`Warning`].
//!
//! This is an inner part of `flockwork`, and its interface may change in any release.

mod encoding;
mod hash_sign;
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
pub use reader::{MAX_DEPTH, read, read_to_depth};
pub use value::{Data, Position, Value};
