//! Spawning from columns.

use super::World;
use crate::base::error::{Result, Within};
use crate::edits::edit::{Edit, Reply};
use crate::edits::spawn_table::SpawnTable;
use crate::edits::spawn_table::packed_column::PackedColumn;
use crate::json::name::Name;
use crate::json::table::Table;

/// The columns of a table of agents, for [`World::spawn_table`]. All must be of one length.
#[derive(Clone, Debug)]
#[must_use]
pub struct SpawnColumns<'a> {
    x: &'a [f32],
    y: &'a [f32],
    z: Option<&'a [f32]>,
    heading: Option<&'a [f32]>,
    pitch: Option<&'a [f32]>,
    speed: Option<&'a [f32]>,
    vars: Vec<(&'a str, &'a [f32])>,
}

impl<'a> SpawnColumns<'a> {
    /// One agent at each of these places.
    pub fn new(x: &'a [f32], y: &'a [f32]) -> Self {
        Self { x, y, z: None, heading: None, pitch: None, speed: None, vars: Vec::new() }
    }

    /// At these heights, in three dimensions.
    pub fn z(self, z: &'a [f32]) -> Self {
        Self { z: Some(z), ..self }
    }

    /// With these headings in place of random ones.
    pub fn heading(self, heading: &'a [f32]) -> Self {
        Self { heading: Some(heading), ..self }
    }

    /// With these angles up from the xy-plane, in three dimensions.
    pub fn pitch(self, pitch: &'a [f32]) -> Self {
        Self { pitch: Some(pitch), ..self }
    }

    /// Already moving at these speeds.
    pub fn speed(self, speed: &'a [f32]) -> Self {
        Self { speed: Some(speed), ..self }
    }

    /// With these starting values of a var, in place of the prefab's.
    pub fn var(mut self, name: &'a str, values: &'a [f32]) -> Self {
        self.vars.push((name, values));
        self
    }
}

impl World {
    /// Makes one agent of a prefab for each row, and returns their ids in the order of the rows. A
    /// solid one that has no room at its place is moved to the nearest room, and the log counts those.
    pub fn spawn_table(&mut self, prefab: &str, columns: SpawnColumns) -> Result<Vec<u32>> {
        let pack = |values: &[f32]| PackedColumn(values.to_vec());
        let mut vars = Table::default();
        for (name, values) in columns.vars {
            vars.put(name, pack(values));
        }
        let table = SpawnTable {
            prefab: Name::new(prefab).within("prefab")?,
            x: pack(columns.x),
            y: pack(columns.y),
            z: columns.z.map(pack),
            heading: columns.heading.map(pack),
            pitch: columns.pitch.map(pack),
            speed: columns.speed.map(pack),
            vars,
        };
        let Reply::Spawned(ids) = self.apply(&Edit::SpawnTable(Box::new(table)))? else {
            unreachable!("a spawn replies with its ids")
        };
        Ok(ids.collect())
    }
}
