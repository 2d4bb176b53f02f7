//! Packs what many agents sense into one buffer, so that a brain outside Rust is called once a
//! tick and not once an agent. `www/api/host/brain-runner.js` unpacks it.
//!
//! For each agent that thinks, the buffer holds:
//!
//! - the 15 numbers of `me`;
//! - the count of the agents that it senses, and the count of the things;
//! - for each of those agents and then things: its row in a table, and its x and y.
//!
//! The table of sensed agents follows, with five numbers a row: id, archetype, heading, speed and
//! radius. The table of things, and all else that is not a number, goes beside it as JSON.
//!
//! In a world with vars, those of each thinker and then of each row come last, with NaN for any that
//! an agent lacks.
//!
//! In three dimensions, the *heights* follow all that. For each thinker they are its z and pitch,
//! those of each agent that it senses, and the z of each thing.

use super::context::BrainContext;
use super::remark::Remark;
use crate::base::dimensions::{Plane, Space};
use crate::base::math::{heading, pitch};
use crate::json::decode;
use crate::minds::host::{BrainCall, Host};
use crate::neighbors::sensors::{Sensors, apparent_position};
use crate::scene::library::BrainEntry;
use crate::step::host_format::{ToolValues, pack_me};
use glam::Vec3;
use serde::Serialize;

/// A batch is sent early when it holds this many numbers, which is 64 MB.
const MOST_NUMBERS: usize = 8 << 20;

/// What a host's brain said of one agent.
pub struct Answer {
    pub slot: usize,
    /// `accel` and `turn`.
    pub controls: [f64; 2],
    pub climb: f64,
    /// Its memory as JSON, if that changed.
    pub memory: Option<String>,
    pub error: Option<String>,
    /// It is boxed because a batch has at most two.
    pub remark: Option<Box<Remark>>,
}

#[derive(Default)]
pub struct HostBatch {
    numbers: Vec<f64>,
    heights: Vec<f64>,
    /// The slots of those who think.
    thinkers: Vec<usize>,
    /// Each sensed agent and obstacle is described once, however many sense it.
    agents: RowTable,
    things: RowTable,
    /// Where the host writes its answers.
    controls: Vec<f64>,
    /// Whether the sandbox is to give the brain only a ration of its usual budget.
    pub is_rationed: bool,
}

/// Numbers some slots, or indexes of obstacles, in the order that they first come up.
#[derive(Default)]
struct RowTable {
    /// By row.
    members: Vec<usize>,
    /// For each member, one more than its row. It is 0 for the rest.
    rows: Vec<u32>,
}

impl RowTable {
    #[inline(always)]
    fn row_of(&mut self, member: usize) -> u32 {
        if member >= self.rows.len() {
            self.rows.resize(member + 1, 0);
        }
        if self.rows[member] == 0 {
            self.members.push(member);
            self.rows[member] = self.members.len() as u32;
        }
        self.rows[member] - 1
    }

    fn clear(&mut self) {
        for member in self.members.drain(..) {
            self.rows[member] = 0;
        }
    }
}

/// The JSON that goes with the numbers.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Header<'a> {
    setting: ToolValues,
    /// The index in the numbers at which the table of agents starts.
    table_at: u32,
    /// By archetype.
    prefabs: Vec<&'a str>,
    /// By row: `[id, [shape, layer, solid]]`.
    things: Vec<(u32, (&'a str, &'a str, bool))>,
    /// The rows of the table of agents, if vars follow it.
    #[serde(skip_serializing_if = "Option::is_none")]
    row_count: Option<u32>,
    /// One for each agent that thinks.
    memories: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    var_names: Vec<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    is_rationed: bool,
    /// How many of the last numbers are heights. It is left out in the plane.
    #[serde(skip_serializing_if = "Option::is_none")]
    height_count: Option<u32>,
}

impl HostBatch {
    pub fn is_full(&self) -> bool {
        self.numbers.len() + self.heights.len() >= MOST_NUMBERS
    }

    /// Adds the agent in `slot`, with what `sensors` has just sensed for it.
    pub fn push(&mut self, context: &BrainContext, slot: usize, sensors: &Sensors) {
        let columns = &context.agents.columns;
        let observer = columns.position_xyz(slot);
        let seed = context.random_stream(slot).bits();
        self.thinkers.push(slot);
        self.numbers.extend_from_slice(&pack_me(&context.me(slot), columns.archetype[slot], seed));
        self.numbers.push(sensors.agents.len() as f64);
        self.numbers.push(sensors.things.len() as f64);
        let mut add = {
            #[inline(always)]
            |row: u32, point: Vec3| {
                // In a build for size, `extend` would be a call for each sighting.
                self.numbers.push(row.into());
                self.numbers.push(point.x.into());
                self.numbers.push(point.y.into());
            }
        };
        for sensed in &sensors.agents {
            add(
                self.agents.row_of(sensed.slot),
                apparent_position::<Plane>(columns, observer, sensed),
            );
        }
        for sensed in &sensors.things {
            add(self.things.row_of(sensed.slot), observer + sensed.offset);
        }
        if columns.has_z {
            let pitch_of = |slot| f64::from(pitch(columns.direction_xyz(slot)));
            self.heights.extend([observer.z.into(), pitch_of(slot)]);
            for sensed in &sensors.agents {
                self.heights.extend([
                    apparent_position::<Space>(columns, observer, sensed).z.into(),
                    pitch_of(sensed.slot),
                ]);
            }
            self.heights.extend(
                sensors.things.iter().map(|sensed| f64::from(observer.z + sensed.offset.z)),
            );
        }
    }

    /// Calls the brain for everyone pushed so far, adds to `answers`, and empties the batch. The
    /// error is why the brain had to be stopped.
    pub fn send(
        &mut self,
        context: &BrainContext,
        brain: &BrainEntry,
        host: &mut dyn Host,
        answers: &mut Vec<Answer>,
    ) -> Result<(), String> {
        if self.thinkers.is_empty() {
            return Ok(());
        }
        let text = self.header(context);
        self.append_agent_table(context);
        self.numbers.append(&mut self.heights);
        let controls_each = 2 + usize::from(context.agents.columns.has_z);
        self.controls.clear();
        self.controls.resize(controls_each * self.thinkers.len(), 0.0);
        let call = BrainCall {
            name: &brain.name,
            source: brain.source.as_deref(),
            numbers: &self.numbers,
            text: &text,
        };
        let changes = host.think(&call, &mut self.controls);

        let first = answers.len();
        let (pairs, climbs) = self.controls.split_at(2 * self.thinkers.len());
        let (pairs, _) = pairs.as_chunks::<2>();
        for (index, (slot, &controls)) in self.thinkers.drain(..).zip(pairs).enumerate() {
            let climb = climbs.get(index).copied().unwrap_or(0.0);
            answers.push(Answer { slot, controls, climb, memory: None, error: None, remark: None });
        }
        self.numbers.clear();
        self.agents.clear();
        self.things.clear();
        read_changes(&changes?, &mut answers[first..]);
        Ok(())
    }

    fn header(&self, context: &BrainContext) -> String {
        let obstacles = context.environment.obstacles.list();
        let thing = |&index: &usize| {
            let obstacle = &obstacles[index];
            (obstacle.id, (obstacle.settings.shape_name(), &*obstacle.layer, obstacle.is_solid))
        };
        let memory = |&slot: &usize| context.agents.states[slot].blackboard.json_memory.as_str();
        decode::to_json(&Header {
            setting: ToolValues::new(context.environment, context.bounds_settings),
            table_at: self.numbers.len() as u32,
            prefabs: context
                .archetypes
                .compiled
                .iter()
                .map(|archetype| &*archetype.prefab)
                .collect(),
            things: self.things.members.iter().map(thing).collect(),
            row_count: (!context.agents.columns.vars.is_empty())
                .then_some(self.agents.members.len() as u32),
            memories: self.thinkers.iter().map(memory).collect(),
            var_names: context
                .agents
                .columns
                .vars
                .iter()
                .map(|variable| variable.name.as_str())
                .collect(),
            is_rationed: self.is_rationed,
            height_count: context.agents.columns.has_z.then_some(self.heights.len() as u32),
        })
    }

    fn append_agent_table(&mut self, context: &BrainContext) {
        let columns = &context.agents.columns;
        for &slot in &self.agents.members {
            self.numbers.extend([
                f64::from(columns.id[slot]),
                columns.archetype[slot].into(),
                heading(columns.direction(slot)).into(),
                columns.speed[slot].into(),
                context.archetypes.compiled_of(columns, slot).radius.into(),
            ]);
        }
        for &slot in self.thinkers.iter().chain(&self.agents.members) {
            self.numbers
                .extend(columns.vars.iter().map(|variable| f64::from(variable.values[slot])));
        }
    }
}

/// Reads the host's list of `[index, memory, error, remark]` into the answers of one batch.
fn read_changes(json: &str, answers: &mut [Answer]) {
    for change in decode::parse(json).unwrap_or_default().items() {
        if let [index, memory, error, remark] = change.items()
            && let Some(index) = index.number()
            && let Some(answer) = answers.get_mut(index as usize)
        {
            // An odd answer comes in an entry of its own, after any other about the same agent.
            answer.memory = memory.text().map(str::to_owned).or(answer.memory.take());
            answer.error = error.text().map(str::to_owned).or(answer.error.take());
            answer.remark = remark.is_map().then(|| Box::new(Remark(remark.clone())));
        }
    }
}
