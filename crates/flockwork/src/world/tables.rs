//! Spawning from columns.

/// The columns of a table of agents.
pub struct SpawnColumns;
