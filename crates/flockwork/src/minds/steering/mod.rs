//! Steering minds: a weighted list of filtered rules, called a *composite*.
//!
//! A scene writes [`settings`]. They are compiled into a [`plan`] for each archetype, and the
//! [`composite`] runs a plan for a block of agents at a time.

pub mod composite;
pub mod plan;
pub mod settings;
