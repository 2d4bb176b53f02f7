//! Finds each agent's neighbours.

pub mod grid;
