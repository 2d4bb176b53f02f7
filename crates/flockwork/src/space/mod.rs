//! The space that agents move in: its bounds, its obstacles, and routes between them.
//!
//! Agents are stored in `f32`, but obstacle geometry is worked out in `f64`, so that a thin wall
//! far from the origin still stops them.

pub mod barrier;
pub mod bounds;
pub mod disc_hash;
pub mod disturbances;
pub mod environment;
pub mod obstacles;
pub mod patches;
pub mod point_hash;
pub mod route;
pub mod sky;
pub mod terrain;
pub mod variables;
