//! The calls that read a world.

use super::World;
use crate::base::error::Result;
use crate::base::message_log::LogRecord;
use crate::minds::model::evaluator::Faults;
use crate::query::hash::hash;
use crate::query::inspect::inspect;
use crate::query::inspection::Inspection;
use crate::query::listing::{self, AgentTable, GroupInfo, Look};
use crate::query::measures::{self, Measurement, PatchView};
use crate::query::metrics::{Metrics, metrics};
use crate::query::settings;
use crate::save::recording::write_recording;
use crate::save::write_snapshot::write_snapshot;

/// The live columns of every agent, in no set order.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct View<'a> {
    /// The ids.
    pub id: &'a [u32],
    /// The positions.
    pub x: &'a [f32],
    /// The positions; y points up.
    pub y: &'a [f32],
    /// The heights. It is empty in the plane, as `dir_z` is.
    pub z: &'a [f32],
    /// The directions that they face, as unit vectors.
    pub dir_x: &'a [f32],
    /// See `dir_x`.
    pub dir_y: &'a [f32],
    /// See `dir_x`.
    pub dir_z: &'a [f32],
    /// Along the heading, in units a second.
    pub speed: &'a [f32],
    /// Indexes into [`World::looks`].
    pub look: &'a [u32],
}

impl World {
    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.state.environment.tick
    }

    /// The seconds simulated so far.
    pub fn time(&self) -> f64 {
        self.state.environment.time()
    }

    /// The seconds in a tick.
    pub fn dt(&self) -> f64 {
        self.state.environment.precise_dt
    }

    /// How many agents there are.
    pub fn count(&self) -> usize {
        self.state.agents.columns.len()
    }

    /// 2 for a plane world, and 3 for one with a z.
    pub fn dimensions(&self) -> u32 {
        if self.state.has_z() { 3 } else { 2 }
    }

    /// The seed of the run.
    pub fn seed(&self) -> u32 {
        self.state.environment.seed
    }

    /// Copies of all agents, or of those that carry a label, in id order.
    pub fn agents(&self, group: Option<&str>) -> AgentTable {
        listing::agent_table(&self.state, group)
    }

    /// The live columns, for a renderer.
    pub fn view(&self) -> View<'_> {
        let columns = &self.state.agents.columns;
        View {
            id: &columns.id,
            x: &columns.x,
            y: &columns.y,
            z: &columns.z,
            dir_x: &columns.dir_x,
            dir_y: &columns.dir_y,
            dir_z: &columns.dir_z,
            speed: &columns.speed,
            look: &columns.archetype,
        }
    }

    /// What [`View::look`] indexes. An edit may change it, and so may a tick in which a prefab
    /// gets its first agent or loses its last.
    pub fn looks(&self) -> Vec<Look> {
        listing::looks(&self.state)
    }

    /// The obstacles with their ids, as JSON.
    pub fn obstacles(&self) -> String {
        settings::obstacles_with_ids(&self.state).to_string()
    }

    /// The scene as JSON: present settings and obstacles, the original spawns, defaults filled in.
    /// It has `lenient` if it would not open without.
    pub fn scene(&self) -> String {
        self.scene_that_opens(settings::scene_document(&self.state))
    }

    /// The setting at a JSON Pointer, as JSON.
    pub fn get(&self, pointer: &str) -> Result<String> {
        if pointer.is_empty() {
            return Ok(self.scene());
        }
        Ok(settings::setting(&self.state, pointer)?.to_string())
    }

    /// The groups and their hives, in the order of their labels.
    pub fn groups(&self) -> Vec<GroupInfo> {
        listing::groups(&self.state)
    }

    /// One agent and its mind.
    pub fn inspect(&self, id: u32) -> Result<Inspection> {
        Ok(inspect(&self.state, self.state.agents.columns.slot_of(id)?))
    }

    /// How ordered all agents are, or those that carry a label.
    pub fn metrics(&self, group: Option<&str>) -> Metrics {
        metrics(&self.state, group)
    }

    /// The value of the scene's measure of this name, or else of the text as a formula.
    pub fn measure(&self, name_or_formula: &str) -> Result<Measurement> {
        self.with_measure_faults(|faults| measures::measure(&self.state, name_or_formula, faults))
    }

    /// The name and the value of each of the scene's measures, in its order.
    pub fn measures(&self) -> Vec<(String, Measurement)> {
        self.with_measure_faults(|faults| measures::measures(&self.state, faults))
    }

    pub(super) fn with_measure_faults<T>(&self, read: impl FnOnce(&mut Faults) -> T) -> T {
        let mut faults = self.measure_faults.take();
        let answer = read(&mut faults);
        self.measure_faults.set(faults);
        answer
    }

    /// The patches, if the scene has any.
    pub fn patches(&self) -> Option<PatchView<'_>> {
        measures::patches(&self.state)
    }

    /// Returns and clears the log lines and the errors of minds. The last 1,000 are kept.
    pub fn messages(&mut self) -> Vec<String> {
        self.log().into_iter().map(|record| record.text).collect()
    }

    /// Like [`World::messages`], and takes from the same queue, but gives records with fields.
    pub fn log(&mut self) -> Vec<LogRecord> {
        self.measure_faults.get_mut().report(&mut self.messages);
        self.messages.take()
    }

    /// The simulation state as 16 hexadecimal digits. Settings count only through their effects.
    pub fn hash(&self) -> String {
        hash(&self.state)
    }

    /// The whole world as bytes, for [`World::restore`].
    pub fn snapshot(&self) -> Vec<u8> {
        write_snapshot(&self.state)
    }

    /// The run so far as JSON, for [`World::replay`].
    pub fn recording(&self) -> String {
        write_recording(&self.origin, &self.journal, &self.state)
    }

    /// For a world that was replayed to the end, whether it reached the recording's hash.
    pub fn matches_recording(&self) -> Option<bool> {
        self.matches_recording
    }
}
