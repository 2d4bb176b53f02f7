//! The lowest layer: errors, limits, math, SIMD types, random streams and digests.

pub mod digest;
pub mod dimensions;
pub mod error;
pub mod limits;
pub mod math;
pub mod memory;
pub mod message_log;
pub mod random;
pub mod shared;
pub mod simd;
