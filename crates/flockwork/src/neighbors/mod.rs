//! Finds each agent's neighbours, exactly, and adds them up.
//!
//! At the start of a tick, the [`index`] builds a [`grid`] for each of the [`sets`] of agents that
//! some rule searches. Steering agents are then taken four at a time, as a [`batch`], with one in
//! each SIMD lane. A *scan* tests each *candidate* from the grid against all four at once, and
//! adds those that pass to [`fixed_point`] sums. [`sums`] chooses between the three scans:
//!
//! - `fast_scan` takes the commonest case, for many batches at a time.
//! - `general_scan` takes any search within a radius.
//! - `nearest_scan` takes a search for the k nearest. Where the grid would be slow for
//!   that, a [`set_search`] builds a [`kd_tree`].
//!
//! All three give the same bits as a loop over all pairs would. Brains, which want a list of
//! neighbours rather than sums, use the [`sensors`]. Formulas, which may add up anything, are given
//! their neighbours as [`rows`].
//!
//! The scans are written once, and compiled for the plane and for space: see `base::dimensions`.
//! Only the fast scan goes about each in its own way.

pub mod batch;
mod fast_scan;
mod fixed_point;
mod general_scan;
pub mod grid;
pub mod index;
pub mod kd_tree;
mod nearest_lanes;
pub mod nearest_scan;
#[cfg(test)]
mod nearest_tests;
mod parting;
pub mod perception;
mod ranking;
pub mod rows;
pub mod sensors;
pub mod set_search;
pub mod sets;
pub mod shortlist;
mod sifted_scan;
pub mod sums;
#[cfg(test)]
mod tests;
