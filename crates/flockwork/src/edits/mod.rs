//! What changes a state from outside.
//!
//! Every such change is an [`edit::Edit`], applied between ticks, whole or not at all. A simple
//! edit checks everything before it changes anything. One of several steps may fail half done, so
//! [`apply`] runs it on a copy of the state.

mod airborne;
pub mod apply;
pub mod asset_reply;
pub mod assets;
mod assignment;
pub mod command_reply;
mod consequences;
pub mod console;
pub mod create;
mod driving;
pub mod edit;
mod group_tests;
mod membership;
pub mod model;
mod newcomers;
mod obstacles;
mod placement;
mod population;
mod refresh;
mod region;
mod scene_groups;
mod set_agent;
mod settings;
pub mod spawn_table;
mod spawn_traits;
pub mod trial;
mod wording;
