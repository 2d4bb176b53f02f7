//! The tick and its systems.

pub mod brains;
pub mod pipeline;
pub mod trees;
