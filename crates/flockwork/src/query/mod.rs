//! Ways to read a world. None of them changes it.

mod hash;
mod inspect;
mod listing;
mod metrics;

pub use inspect::{Details, Inspection, MindView, RuleView};
pub use listing::{AgentTable, GroupInfo, HiveInfo, Look};
pub use metrics::Metrics;
