//! The lowest layer: errors, limits, math, SIMD types and random streams.

pub mod error;
pub mod limits;
pub mod math;
pub mod messages;
pub mod random;
