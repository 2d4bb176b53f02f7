//! How agents are stored.

pub mod agent_state;
pub mod groups;
pub mod storage;
