//! Keeps a run's starting point and its edits, and writes them as a recording.

use crate::edits::op;
use crate::json::decode;
use crate::json::name::Name;
use crate::state::State;
use base64::engine::{DecodePaddingMode, Engine as _, GeneralPurpose, GeneralPurposeConfig};
use flockwork_reader::Value;

pub const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);
pub const FORMAT: &str = "flockwork-recording";
pub const VERSION: u32 = 1;

pub enum Start {
    /// A scene as JSON, and the names of the functions that it was given.
    Scene { seed: u32, scene: String, brains: Vec<Name>, actions: Vec<Name> },
    /// A snapshot, and its tick.
    Snapshot(Vec<u8>, u64),
}

/// What an edit overwrites, if it is of a kind that a drag makes many of.
#[derive(PartialEq)]
enum Drag {
    Player { is_present: bool },
    Obstacle(u32),
    Setting(Vec<String>),
}

struct Entry {
    tick: u64,
    json: String,
    drag: Option<Drag>,
}

pub struct Journal {
    start: Start,
    entries: Vec<Entry>,
    /// The entries before this index never change, so that a keyframe can refer to them.
    sealed: usize,
}

impl Drag {
    fn of(edit: &Value) -> Option<Self> {
        match op(edit) {
            "setPlayer" => {
                Some(Self::Player { is_present: edit.get("at").is_some_and(|at| !at.is_null()) })
            }
            "moveObstacle" => Some(Self::Obstacle(edit.get("id")?.number()? as u32)),
            "set" => {
                // Only a plain number leaves no trace of the values that it passed through.
                let is_plain = |(pointer, value): &(String, Value)| {
                    let is_live =
                        pointer.starts_with("/prefabs/") || pointer.starts_with("/obstacles/");
                    is_live
                        && !pointer.contains("/groups")
                        && matches!(value.data, flockwork_reader::Data::Number(_))
                };
                let values = edit.get("values")?.members();
                values
                    .iter()
                    .all(is_plain)
                    .then(|| Self::Setting(values.iter().map(|it| it.0.clone()).collect()))
            }
            _ => None,
        }
    }

    /// Whether this edit leaves nothing of an earlier one. Leaving keeps the player's last place.
    fn replaces(&self, earlier: &Self) -> bool {
        self == earlier
            || matches!((self, earlier), (Self::Player { is_present: true }, Self::Player { .. }))
    }

    /// Whether the order of the two does not matter.
    fn commutes(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Player { .. }, Self::Player { .. }) => false,
            (Self::Player { .. }, _)
            | (_, Self::Player { .. })
            | (Self::Obstacle(_), Self::Obstacle(_)) => true,
            _ => false,
        }
    }
}

impl Journal {
    pub fn new(start: Start) -> Self {
        Self { start, entries: Vec::new(), sealed: 0 }
    }

    /// Notes an edit that was applied. It takes the place of those of this tick that it undoes.
    pub fn record(&mut self, tick: u64, edit: &Value) {
        let drag = Drag::of(edit);
        for index in (self.sealed..self.entries.len()).rev().take(64) {
            let entry = &self.entries[index];
            match (&drag, &entry.drag) {
                (Some(new), Some(old)) if entry.tick == tick && new.replaces(old) => {
                    drop(self.entries.remove(index))
                }
                (Some(new), Some(old)) if entry.tick == tick && new.commutes(old) => {}
                _ => break,
            }
        }
        self.entries.push(Entry { tick, json: edit.to_string(), drag });
    }

    /// Fixes the entries so far, and returns how many they are.
    pub fn seal(&mut self) -> usize {
        self.sealed = self.entries.len();
        self.sealed
    }

    pub fn recording(&self, state: &State) -> String {
        let start = match &self.start {
            Start::Scene { seed, scene, brains, actions } => {
                let (brains, actions) = (decode::to_json(brains), decode::to_json(actions));
                format!(
                    r#""firstTick":0,"seed":{seed},"scene":{scene},"brains":{brains},"actions":{actions}"#
                )
            }
            Start::Snapshot(bytes, tick) => {
                format!(r#""firstTick":{tick},"snapshot":"{}""#, BASE64.encode(bytes))
            }
        };
        let pinned = state.library.used_builtins.borrow();
        let builtins: Vec<_> = pinned
            .iter()
            .map(|entry| {
                (super::write_snapshot::asset_kind(entry.kind), &entry.name, &*entry.document)
            })
            .collect();
        let edits: Vec<String> =
            self.entries.iter().map(|entry| format!("[{},{}]", entry.tick, entry.json)).collect();
        format!(
            r#"{{"format":"{FORMAT}","version":{VERSION},"tick":{},"hash":"{}",{start},"builtins":{},"edits":[{}]}}"#,
            state.environment.tick,
            state.hash(),
            decode::to_json(&builtins),
            edits.join(",")
        )
    }
}
