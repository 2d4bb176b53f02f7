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

// The layers, from the lowest up. Each imports only from the paragraphs above it in this list.
// `docs/architecture.md` has the map, and `tests/layers.rs` holds the code to it.

mod base;

#[macro_use]
mod json;

mod space;

mod agents;

mod bodies;
mod neighbors;

mod minds;

mod scene;

mod state;

mod step;

mod edits;
mod query;

mod save;

mod world;

pub use base::error::{Error, ErrorCode, Result};
pub use base::math::angle_diff;
pub use base::message_log::{LogLevel, LogRecord};
pub use bodies::intent::Limits;
pub use edits::asset_reply::{Asset, AssetProblem};
pub use edits::assets::decode_text;
pub use edits::command_reply::CommandReply;
pub use minds::brain::{Brain, Controls, Me, Neighbor, Thing, Tools, Vars};
pub use minds::functions::{Functions, Outcome};
pub use query::inspection::{Details, Inspection, MindView, RuleView, StepView};
pub use query::listing::{AgentTable, GroupInfo, HiveInfo, Look};
pub use query::measures::{Measurement, PatchView};
pub use query::metrics::Metrics;
pub use scene::format::scenes;
pub use world::World;
#[doc(hidden)]
pub use world::boundary;
pub use world::driving::AgentChange;
pub use world::edit_calls::{Assignment, Placement};
pub use world::events::{Event, EventKind, Events};
pub use world::queries::View;
pub use world::scene_with_agents::SceneAgents;
pub use world::tables::SpawnColumns;
