//! Packs what many agents sense into one buffer, so that a brain outside Rust is called once a
//! tick and not once an agent. `www/api/host/brain-runner.js` unpacks it.

use super::Me;
use super::sensors::{Sensors, image};
use crate::agents::columns::Columns;
use crate::base::math::heading;
use crate::json::decode;
use crate::minds::functions::{BrainCall, Host};
use crate::scene::library::BrainEntry;
use crate::state::State;
use crate::state::archetype::CompiledArchetype;
use flockwork_reader::Value;
use glam::Vec2;
use serde::Serialize;

/// A batch is sent early when it holds this many numbers (64 MB).
const FULL: usize = 8 << 20;

/// What a host's brain said of one agent.
pub struct Answer {
    pub slot: usize,
    pub controls: [f64; 2],
    /// Its memory, if that changed.
    pub memory: Option<String>,
    pub error: Option<String>,
}

#[derive(Default)]
pub struct Batch {
    numbers: Vec<f64>,
    /// The slots of those who think.
    thinkers: Vec<usize>,
    /// The sensed agents and obstacles. Each is described once, however many sense it.
    agents: Table,
    things: Table,
    controls: Vec<f64>,
}

#[derive(Default)]
struct Table {
    members: Vec<usize>,
    /// One more than each member's row; 0 for the rest.
    rows: Vec<u32>,
}

impl Table {
    fn row(&mut self, member: usize) -> f64 {
        if member >= self.rows.len() {
            self.rows.resize(member + 1, 0);
        }
        if self.rows[member] == 0 {
            self.members.push(member);
            self.rows[member] = self.members.len() as u32;
        }
        (self.rows[member] - 1).into()
    }

    fn clear(&mut self) {
        self.members.drain(..).for_each(|member| self.rows[member] = 0);
    }
}

/// The fields of `me` in the order that the host reads them, and a seed for its rolls.
pub fn pack_me(me: &Me, archetype: u32, seed: u32) -> [f64; 15] {
    let Me { x, y, heading, speed, accel, turn, radius, limits, .. } = *me;
    let floats = [
        x,
        y,
        heading,
        speed,
        accel,
        turn,
        radius,
        limits.min_accel,
        limits.max_accel,
        limits.min_turn,
        limits.max_turn,
    ];
    let words = [me.id, archetype, seed, me.collided.into()];
    std::array::from_fn(|index| {
        words.get(index).map_or_else(|| floats[index - 4].into(), |&word| word.into())
    })
}

impl Batch {
    pub fn is_full(&self) -> bool {
        self.numbers.len() >= FULL
    }

    pub fn push(
        &mut self,
        columns: &Columns,
        (slot, me, seed): (usize, &Me, u32),
        sensors: &Sensors,
    ) {
        let at = columns.position(slot);
        self.thinkers.push(slot);
        self.numbers.extend(pack_me(me, columns.archetype[slot], seed));
        self.numbers.extend([sensors.agents.len() as f64, sensors.things.len() as f64]);
        let mut add =
            |row: f64, point: Vec2| self.numbers.extend([row, point.x.into(), point.y.into()]);
        for found in &sensors.agents {
            add(self.agents.row(found.slot), image(columns, found.slot, at, found.offset));
        }
        for found in &sensors.things {
            add(self.things.row(found.slot), at + found.offset);
        }
    }

    /// Calls the brain for everyone pushed so far. The error is why it had to be stopped.
    pub fn send(
        &mut self,
        state: &State,
        brain: &BrainEntry,
        host: &mut dyn Host,
        answers: &mut Vec<Answer>,
    ) -> Result<(), String> {
        if self.thinkers.is_empty() {
            return Ok(());
        }
        let text = self.describe(state);
        self.controls.clear();
        self.controls.resize(2 * self.thinkers.len(), 0.0);
        let call = BrainCall {
            name: &brain.name,
            source: brain.source.as_deref(),
            numbers: &self.numbers,
            text: &text,
        };
        let news = host.think(&call, &mut self.controls);
        let first = answers.len();
        let pairs = self.thinkers.drain(..).zip(self.controls.as_chunks().0);
        answers.extend(pairs.map(|(slot, &controls)| Answer {
            slot,
            controls,
            memory: None,
            error: None,
        }));
        self.numbers.clear();
        self.agents.clear();
        self.things.clear();
        for item in decode::parse(&news?).unwrap_or_default().items() {
            if let [index, memory, error] = item.items()
                && let Some(answer) =
                    index.number().and_then(|index| answers[first..].get_mut(index as usize))
            {
                let text = |value: &Value| value.text().map(str::to_owned);
                (answer.memory, answer.error) = (text(memory), text(error));
            }
        }
        Ok(())
    }

    /// Appends the table of sensed agents, and returns all that is not a number.
    fn describe(&mut self, state: &State) -> String {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Header<'a> {
            setting: super::Setting<'a>,
            table_at: u32,
            prefabs: Vec<&'a str>,
            things: Vec<(u32, (&'a str, &'a str, bool))>,
            memories: Vec<&'a str>,
        }
        let (columns, table_at) = (&state.agents.columns, self.numbers.len() as u32);
        for &slot in &self.agents.members {
            let floats =
                [heading(columns.direction(slot)), columns.speed[slot], state.role(slot).radius];
            self.numbers.extend([columns.id[slot], columns.archetype[slot]].map(f64::from));
            self.numbers.extend(floats.map(f64::from));
        }
        let obstacles =
            self.things.members.iter().map(|&index| &state.environment.obstacles.list()[index]);
        decode::to_json(&Header {
            setting: super::Setting::of(&state.environment, &state.scene),
            table_at,
            prefabs: state
                .archetypes
                .compiled
                .iter()
                .map(|role: &CompiledArchetype| &*role.prefab)
                .collect(),
            things: obstacles
                .map(|obstacle| {
                    (
                        obstacle.id,
                        (obstacle.settings.shape_name(), &*obstacle.layer, obstacle.is_solid),
                    )
                })
                .collect(),
            memories: self
                .thinkers
                .iter()
                .map(|&slot| state.agents.states[slot].blackboard.json_memory.as_str())
                .collect(),
        })
    }
}
