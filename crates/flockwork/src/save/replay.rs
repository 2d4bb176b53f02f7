//! Plays a recording back, a stretch at a time.

use super::journal::{BASE64, FORMAT, VERSION};
use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::base::limits;
use crate::edits;
use crate::json::decode;
use crate::json::name::Name;
use crate::minds::functions::Functions;
use crate::scene::library::LibraryEntry;
use crate::state::State;
use crate::world::World;
use base64::Engine as _;
use flockwork_reader::Value;
use serde::Deserialize;
use std::rc::Rc;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Recording {
    first_tick: u64,
    tick: u64,
    hash: String,
    seed: Option<u32>,
    scene: Option<Value>,
    #[serde(default)]
    brains: Vec<Name>,
    #[serde(default)]
    actions: Vec<Name>,
    snapshot: Option<String>,
    builtins: Vec<(super::v1::AssetKind, Name, Value)>,
    edits: Vec<(u64, Value)>,
}

/// A replay under way.
pub struct Replay {
    world: World,
    edits: Vec<(u64, Value)>,
    /// How many of them have been applied.
    done: usize,
    end: u64,
    /// The recording's final hash, if the replay runs to its end.
    hash: Option<String>,
}

impl Recording {
    fn read(text: &str) -> Result<Self> {
        let mut document = decode::parse(text)?;
        if document.take("format").as_ref().and_then(Value::text) != Some(FORMAT) {
            return Err(Error::corrupt("This is not a Flockwork recording."));
        }
        match decode::strict::<u32>(&document.take("version").unwrap_or_default())
            .within("version")?
        {
            0 => Err(Error::invalid("The first version is 1.").within("version")),
            VERSION => decode::strict(&document),
            version => {
                let cause = format!(
                    "The recording is of version {version}, and this release reads up to {VERSION}. Update Flockwork."
                );
                Err(Error::new(ErrorCode::Version, cause).within("version"))
            }
        }
    }

    fn check_edits(&self, first: u64, functions: &Functions) -> Result<()> {
        let mut last = first;
        for (index, (tick, edit)) in self.edits.iter().enumerate() {
            if !(last..=self.tick).contains(tick) {
                return Err(Error::corrupt("This edit's tick is out of order."))
                    .within_item("edits", index);
            }
            last = *tick;
            edits::check(edit).within("1").within_item("edits", index)?;
            let name = edit.get("name").and_then(Value::text).unwrap_or_default();
            match edits::op(edit) {
                "defineAction" => functions.require("action", name)?,
                "defineBrain" if edit.get("source").is_none_or(Value::is_null) => {
                    functions.require("brain", name)?
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl Replay {
    /// Opens a recording. `keyframe` is a snapshot of the same run to start from, with the number
    /// of edits that came before it.
    pub fn new(
        text: &str,
        functions: Functions,
        to_tick: Option<u64>,
        keyframe: Option<(&[u8], usize)>,
    ) -> Result<Self> {
        let mut recording = Recording::read(text)?;
        let pin = |(sort, name, document)| LibraryEntry {
            kind: super::restore_parts::asset_kind(sort),
            name,
            document: Rc::new(document),
            file: None,
        };
        limits::NAMED_THINGS.check_len(recording.builtins.len()).within("builtins")?;
        let pinned: Vec<LibraryEntry> = recording.builtins.drain(..).map(pin).collect();
        let world = match (recording.snapshot.take(), recording.scene.take(), recording.seed) {
            (Some(snapshot), None, _) => {
                let bytes = BASE64.decode(&snapshot).ok();
                let restore = |bytes: Vec<u8>| World::restore(&bytes, functions);
                bytes
                    .ok_or_else(|| Error::corrupt("This is not base64."))
                    .and_then(restore)
                    .within("snapshot")?
            }
            (None, Some(scene), Some(seed)) => {
                limits::TICKS_AT_ONCE.check(recording.tick).within("tick")?;
                recording.brains.iter().try_for_each(|name| functions.require("brain", name))?;
                recording.actions.iter().try_for_each(|name| functions.require("action", name))?;
                let names = (recording.brains.clone(), recording.actions.clone());
                World::from_scene(&scene, Some(seed), functions, names, pinned.clone())
                    .within("scene")?
            }
            _ => {
                return Err(Error::corrupt(
                    "A recording starts from a snapshot, or from a scene and a seed.",
                ));
            }
        };
        let (first, end) = (world.tick(), to_tick.unwrap_or(recording.tick));
        limits::TICKS_AT_ONCE.check(recording.tick.saturating_sub(first)).within("tick")?;
        if !(first..=recording.tick).contains(&end) {
            let cause = format!("The recording runs from tick {first} to tick {}.", recording.tick);
            return Err(Error::invalid(cause).within(if to_tick.is_some() {
                "toTick"
            } else {
                "tick"
            }));
        }
        if first != recording.first_tick {
            return Err(Error::corrupt(format!("The recording starts at tick {first}."))
                .within("firstTick"));
        }
        recording.check_edits(first, &world.functions)?;
        let hash = (end == recording.tick).then_some(recording.hash);
        let mut replay = Self { world, edits: recording.edits, done: 0, end, hash };
        if let Some((bytes, done)) = keyframe {
            replay.jump(super::read_snapshot::read_snapshot(bytes)?, done).within("from")?;
        }
        let mut own = replay.world.state.library.used_builtins.borrow_mut();
        for entry in pinned {
            if !own.iter().any(|known| known.kind == entry.kind && known.name == entry.name) {
                own.push(entry);
            }
        }
        drop(own);
        Ok(replay)
    }

    fn jump(&mut self, state: State, done: usize) -> Result<()> {
        let tick = state.environment.tick;
        let fits = |before: &&[(u64, Value)]| {
            before.last().is_none_or(|edit| edit.0 <= tick)
                && self.edits.get(done).is_none_or(|edit| edit.0 >= tick)
        };
        let is_on_the_way = state.environment.seed == self.world.seed()
            && (self.world.tick()..=self.end).contains(&tick);
        let Some(before) = self.edits.get(..done).filter(fits).filter(|_| is_on_the_way) else {
            return Err(Error::invalid(
                "This keyframe is not from the part of the run that is replayed.",
            ));
        };
        for (tick, edit) in before {
            self.world.journal.record(*tick, edit);
            self.world.journal.seal();
        }
        (self.world.state, self.done) = (state, done);
        Ok(())
    }

    /// The world as far as it has been replayed.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The tick that the replay stops at.
    pub fn end(&self) -> u64 {
        self.end
    }

    /// Takes at most so many steps, each an edit or a tick. True when the replay is over.
    /// It also pauses after a brain's source is given, so that the host can compile that.
    pub fn advance(&mut self, steps: u64) -> bool {
        for _ in 0..steps {
            let (tick, world) = (self.world.tick(), &mut self.world);
            if let Some((_, edit)) = self.edits.get(self.done).filter(|edit| edit.0 <= tick) {
                // A run that has strayed may refuse an edit. It still opens, and its hash tells.
                if let Err(error) = world.apply(edit) {
                    world
                        .messages
                        .log(&format!("The replay skipped an edit at tick {tick}: {error}"));
                }
                world.journal.seal();
                self.done += 1;
                if edit.get("source").is_some() {
                    break;
                }
            } else if tick < self.end {
                world.run(1, &mut |_| {});
            } else {
                return true;
            }
        }
        false
    }

    /// The replayed world, which records on from where it stands.
    pub fn finish(mut self) -> World {
        if let Some(expected) = self.hash {
            let actual = self.world.hash();
            self.world.matches_recording = Some(actual == expected);
            if actual != expected {
                let line = format!(
                    "This replay ended elsewhere than its recording: its hash is {actual}, not {expected}."
                );
                self.world.messages.log(&line);
            }
        }
        self.world
    }
}
