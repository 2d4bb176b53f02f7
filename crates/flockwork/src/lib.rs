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

mod base;
// Its macros declare the settings of the layers above.
#[macro_use]
mod json;

mod agents;
mod bodies;
mod edits;
mod minds;
mod neighbors;
mod query;
mod save;
mod scene;
mod space;
mod state;
mod step;
mod world;

pub use base::error::{Error, ErrorCode, Result};
pub use base::math::angle_diff;
pub use bodies::Limits;
pub use edits::Asset;
pub use minds::functions::{Functions, Outcome};
pub use query::{
    AgentTable, Details, GroupInfo, HiveInfo, Inspection, Look, Metrics, MindView, RuleView,
};
pub use scene::format::scenes;
pub use step::brains::{Brain, Controls, Me, Neighbor, Thing, Tools};
#[doc(hidden)]
pub use world::boundary;
pub use world::edit_calls::{Assignment, Placement, decode_text};
pub use world::{View, World};
