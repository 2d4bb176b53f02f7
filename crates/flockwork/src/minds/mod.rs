//! What minds are.

pub mod functions;
pub mod steering;
