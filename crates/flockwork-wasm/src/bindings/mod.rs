//! The types and functions that JavaScript calls. Each is a thin wrapper round plain Rust.
//!
//! Each question has a method of its own, and data crosses in one of three ways:
//!
//! - Answers and errors become JavaScript values, through [`answer`].
//! - Documents are JSON text: an edit, which the journal keeps as it is, a scene or a part of one,
//!   and a recording.
//! - Columns of agents are addresses in linear memory, which JavaScript reads in place.

pub mod answer;
mod arenas;
pub mod creation;
mod events;
pub mod host;
mod panics;
pub mod projector;
pub mod replay;
mod scenes;
pub mod stamper;
pub mod world;
