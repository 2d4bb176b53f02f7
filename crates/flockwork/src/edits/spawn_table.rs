//! Makes one agent for each row of a table.

use crate::base::error::{Error, Result};
use crate::state::State;
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Deserialize, Serialize)]
pub struct SpawnTable {}

pub fn spawn(_state: &mut State, _table: &SpawnTable) -> Result<Range<u32>> {
    Err(Error::invalid("Tables cannot be spawned yet."))
}
