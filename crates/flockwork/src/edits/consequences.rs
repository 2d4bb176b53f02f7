//! Refuses a change of settings for what it would lead to, though each value is legal by itself.

use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::base::limits;
use crate::space::bounds::Edge;
use crate::state::State;
use crate::state::archetype::Archetype;
use crate::step::displacement::{DisplacementContext, is_room_for_all};
use flockwork_reader::names::quoted;
use std::collections::BTreeMap;

pub fn check(before: &State, after: &State) -> Result<()> {
    let mut old_indexes = BTreeMap::new();
    for (index, archetype) in before.archetypes.iter().enumerate() {
        old_indexes.insert(archetype.prefab.as_str().to_owned(), index);
    }
    let mut grown = None;
    for archetype in after.archetypes.iter() {
        let Some(&old_index) = old_indexes.get(archetype.prefab.as_str()) else { continue };
        let old = &before.archetypes[old_index].settings;
        if archetype.settings.groups != old.groups {
            let result = limits::LABELS.check_len(archetype.groups.len());
            result.within("groups").within(&archetype.prefab).within("prefabs")?;
        }
        if archetype.settings.solid_radius() > old.solid_radius() {
            // A body that was a bird's took no room at all, whatever its radius.
            let changed_key = if old.solid_radius().is_some() { "radius" } else { "type" };
            grown = Some((archetype, changed_key));
        }
    }
    grown.map_or(Ok(()), |(archetype, changed_key)| check_room(after, archetype, changed_key))
}

/// Refuses a state whose solid agents cannot all be parted, now that `grown` takes more room. The
/// error points at `changed_key` of its body.
fn check_room(state: &State, grown: &Archetype, changed_key: &str) -> Result<()> {
    let State { environment, archetypes, agents, .. } = state;
    let table = state.table();
    let context = DisplacementContext { columns: &agents.columns, archetypes, table, environment };
    if environment.bounds.edge == Edge::Open || is_room_for_all(context) {
        return Ok(());
    }
    let cause = format!(
        "There is no room for every solid agent with {} of that size. Remove some first.",
        quoted(&grown.prefab)
    );
    let error = Error::new(ErrorCode::NoRoom, cause).within(changed_key).within("body");
    Err(error.within(&grown.prefab).within("prefabs"))
}
