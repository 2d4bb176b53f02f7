//! Makes one agent for each row of a table, which is given as columns or as a loaded file.

mod checks;
mod nearest_room;
pub mod packed_column;
mod solids;

use super::newcomers::{Newcomers, Start};
use super::population::check_grounded;
use crate::agents::facing::Facing;
use crate::base::error::{Error, Result, Within};
use crate::json::name::Name;
use crate::json::table::Table;
use crate::scene::agent_rows::{AgentRows, Field, NumberColumn};
use crate::scene::format::Spawn;
use crate::scene::table_file::{TableContents, TableUse, read_table};
use crate::state::State;
use glam::Vec2;
use packed_column::PackedColumn;
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Deserialize, Serialize)]
pub struct SpawnTable {
    pub prefab: Name,
    pub x: PackedColumn,
    pub y: PackedColumn,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub z: Option<PackedColumn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<PackedColumn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pitch: Option<PackedColumn>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<PackedColumn>,
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub vars: Table<PackedColumn>,
}

impl SpawnTable {
    /// Its columns, if they are of one length and the world has the dimensions for them.
    fn rows(&self, has_z: bool) -> Result<AgentRows> {
        let Self { x, y, z, heading, pitch, speed, .. } = self;
        let motion =
            [Some(x), Some(y), z.as_ref(), heading.as_ref(), pitch.as_ref(), speed.as_ref()];
        let vars =
            self.vars.iter().map(|(name, column)| (Field::Var(name.to_owned()), Some(column)));
        let mut columns = Vec::new();
        for (field, column) in Field::MOTION.into_iter().zip(motion).chain(vars) {
            let Some(PackedColumn(values)) = column else { continue };
            if field.needs_space() && !has_z {
                return Err(field.place(Error::needs_space("This")));
            }
            if values.len() != x.0.len() {
                let cause = format!(
                    "This column has a length of {}, and x has {}.",
                    values.len(),
                    x.0.len()
                );
                return Err(field.place(Error::invalid(cause)));
            }
            columns.push(NumberColumn {
                title: field.name().to_owned(),
                field,
                values: values.clone(),
            });
        }
        Ok(AgentRows { columns, source: None })
    }
}

/// Makes the agents of a call's columns, and returns their ids.
pub fn spawn(state: &mut State, table: &SpawnTable) -> Result<Range<u32>> {
    let rows = table.rows(state.has_z())?;
    Newcomers::check_count(state, rows.len()).within("x")?;
    let entry = Spawn::new(table.prefab.clone(), 0);
    let newcomers = Newcomers::of(state, &entry)?;
    let vars = &newcomers.prefab().vars;
    if let Some(name) = table.vars.names().find(|name| vars.get(name).is_none()) {
        return Err(Error::unknown("var", name, &mut vars.names())).within(name).within("vars");
    }
    spawn_rows(state, &entry, newcomers, &rows)
}

/// Makes the agents of an entry whose `table` is `file_name`, and returns their ids.
pub fn spawn_file(state: &mut State, entry: &Spawn, file_name: &str) -> Result<Range<u32>> {
    check_no_placement(entry)?;
    let newcomers = Newcomers::of(state, entry)?;
    let file = state.library.tables.find(file_name).within("table")?.clone();
    let vars: Vec<&str> = newcomers.prefab().vars.names().collect();
    let usage = TableUse { prefab: Some(&entry.prefab), vars: &vars, has_z: state.has_z() };
    let TableContents { rows, notes, .. } =
        read_table(&file.name, &file.text, &usage).within("table")?;
    Newcomers::check_count(state, rows.len()).within("table")?;
    let ids = spawn_rows(state, entry, newcomers, &rows)?;
    state.warnings.extend(notes.iter().map(|note| format!("{}: {note}", file.name)));
    Ok(ids)
}

fn check_no_placement(entry: &Spawn) -> Result<()> {
    let keys = [
        ("count", entry.count != 1),
        ("at", entry.at.is_some()),
        ("radius", entry.radius.is_some()),
        ("min", entry.min.is_some()),
        ("max", entry.max.is_some()),
        ("spacing", entry.spacing.is_some()),
    ];
    let Some((key, _)) = keys.into_iter().find(|&(_, is_given)| is_given) else { return Ok(()) };
    let cause = format!("A table says how many there are and where, so leave \"{key}\" out.");
    Err(Error::invalid(cause).within(key))
}

/// Where the rows have no heading, pitch, speed or var, `entry` gives it.
fn spawn_rows(
    state: &mut State,
    entry: &Spawn,
    newcomers: Newcomers,
    rows: &AgentRows,
) -> Result<Range<u32>> {
    let bounds = state.environment.bounds;
    let solid_radius = newcomers.prefab().solid_radius();
    if solid_radius.is_some() && rows.len() > 0 {
        check_grounded(entry, &bounds)?;
    }
    checks::check_cells(rows, newcomers.prefab(), &bounds)?;

    let [x, y, z, heading, pitch, speed] = Field::MOTION.map(|field| rows.values_of(&field));
    let mut places: Vec<Vec2> =
        x.iter().zip(y).map(|(&x, &y)| bounds.confine(Vec2::new(x, y), 0.0)).collect();
    let settled = match solid_radius {
        Some(radius) if !entry.squeeze => Some(solids::settle(state, rows, &mut places, radius)?),
        _ => None,
    };

    let usual = newcomers.start_of(entry, &bounds);
    let start_at = |row: usize| {
        let given = |column: &[f32]| column.get(row).copied().filter(|value| !value.is_nan());
        Start {
            position: bounds.confine_xyz(places[row].extend(given(z).unwrap_or(0.0))),
            facing: Facing {
                heading: given(heading).or(usual.facing.heading),
                pitch: given(pitch).or(usual.facing.pitch),
                ..usual.facing
            },
            speed: given(speed).unwrap_or(usual.speed),
        }
    };
    let ids = newcomers.admit(state, rows.len(), &start_at, &rows.columns)?;
    state.warnings.extend(checks::warning_of_wrapped(rows, &bounds));
    if let Some(settled) = settled {
        state.occupancy = Some(settled.occupancy);
        state.warnings.extend(settled.warning);
    } else if solid_radius.is_some() && !ids.is_empty() {
        state.occupancy = None;
        state.disturbances.is_due = true;
        state.disturbances.is_anywhere = true;
    }
    Ok(ids)
}
