//! The space that agents move in: its bounds, its obstacles and the routes between them.

pub mod bounds;
pub mod obstacles;
