//! A reproducible simulation of collective behaviour: steering flocks, behaviour-tree groups
//! and hives, and physical bugs, all in one [`World`].
//!
//! ```
//! let mut world = flockwork::World::new("three-flocks", Some(7))?;
//! world.step(600);
//! assert_eq!(world.agents(Some("orange")).id.len(), 100);
//! # Ok::<(), flockwork::Error>(())
//! ```
//!
//! Units are seconds and radians. y points up, and heading 0 is +x. Settings are given as JSON
//! text in the scene format. The same scene, seed and edits give the same [`World::hash`] on
//! every platform.

#![forbid(unsafe_code)]

#[macro_use]
mod macros;

mod agents;
mod bodies;
#[doc(hidden)]
pub mod boundary;
mod bounds;
mod brains;
mod builtins;
mod cast;
mod edits;
mod error;
mod functions;
mod grid;
mod groups;
mod library;
mod life;
mod limits;
mod math;
mod messages;
mod obstacles;
mod query;
mod random;
mod save;
mod scene;
mod state;
mod steering;
mod tick;
mod trees;
mod world;
mod world_edits;

pub use bodies::Limits;
pub use brains::{Brain, Controls, Me, Neighbor, Thing, Tools};
pub use edits::Asset;
pub use error::{Error, ErrorCode, Result};
pub use functions::{Functions, Outcome};
pub use math::angle_diff;
pub use query::{
    AgentTable, Details, GroupInfo, HiveInfo, Inspection, Look, Metrics, MindView, RuleView,
};
pub use world::{View, World, scenes};
pub use world_edits::{Assignment, Placement, decode_text};
