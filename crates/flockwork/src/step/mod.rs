//! The tick, and the systems that make it up. [`pipeline`] runs them in order.
//!
//! Only the pipeline sees the whole state. Each system is given the parts that it reads and the
//! parts that it writes, so its signature says what it can do.

mod brains;
pub mod collision;
pub mod displacement;
pub mod events;
mod host_format;
mod intents;
mod motion;
pub mod pipeline;
mod spatial_sort;
mod steering;
mod trees;
pub mod update;
