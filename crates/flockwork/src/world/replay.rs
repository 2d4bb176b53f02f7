//! Plays a recording back, a step at a time, so that a page can stay responsive.

use super::World;
use super::create::Prelude;
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::edits::create::Setup;
use crate::edits::edit::Edit;
use crate::minds::functions::Functions;
use crate::save::read_snapshot::read_snapshot;
use crate::save::recording::{RecordedEdit, RecordedStart, Recording, read_recording};
use crate::scene::library::LibraryEntry;
use crate::state::State;

/// A point of a run that a replay can start from, to save time.
#[derive(Clone, Copy)]
pub struct Keyframe<'a> {
    /// A snapshot of the run.
    pub snapshot: &'a [u8],
    /// How many of the run's edits came before it.
    pub edit_count: usize,
}

/// A replay under way. It checks the edits, sets the scene up, and then plays edits and ticks.
pub struct Replay {
    world: World,
    /// What is left to do before the world is at its first tick.
    setup: Setup,
    edits: Vec<RecordedEdit>,
    /// How many of the edits have been checked.
    checked_edits: usize,
    /// How many of the edits came before the keyframe. They are recorded again, but not applied.
    skipped_edits: usize,
    /// The index of the next edit to apply.
    next_edit: usize,
    /// The next edit, if it has been begun.
    respawn: Option<Respawn>,
    end_tick: u64,
    /// The recording's final hash, if the replay runs to its end.
    expected_hash: Option<String>,
    has_new_brains: bool,
}

/// A recorded `set` that runs the scene's spawns and commands again, which takes many steps.
struct Respawn {
    edit: Edit,
    /// It takes the place of the world's state once every step has succeeded.
    state: State,
    setup: Setup,
}

impl World {
    /// Plays a [`World::recording`] to its last tick, or to `to_tick`.
    pub fn replay(recording: &str, functions: Functions, to_tick: Option<u64>) -> Result<Self> {
        let mut replay = Replay::new(read_recording(recording)?, functions, to_tick, None)?;
        while !replay.advance()? {}
        Ok(replay.finish())
    }
}

impl Replay {
    /// Opens a recording, to be played to its last tick or to `to_tick`.
    pub fn new(
        recording: Recording,
        functions: Functions,
        to_tick: Option<u64>,
        keyframe: Option<Keyframe>,
    ) -> Result<Self> {
        let Recording { start, first_tick, last_tick, hash, builtins, edits } = recording;
        limits::TICKS_IN_ALL.check(last_tick).within("tick")?;
        let (world, setup) = starting_world(start, &builtins, functions)?;
        check_ticks(world.tick(), first_tick, last_tick, to_tick)?;
        check_order(&edits, first_tick, last_tick)?;
        let end_tick = to_tick.unwrap_or(last_tick);
        let mut replay = Self {
            world,
            setup,
            edits,
            checked_edits: 0,
            skipped_edits: 0,
            next_edit: 0,
            respawn: None,
            end_tick,
            expected_hash: (end_tick == last_tick).then_some(hash),
            has_new_brains: true,
        };
        if let Some(keyframe) = keyframe {
            replay.jump_to(keyframe)?;
        }
        replay.add_builtins(builtins);
        Ok(replay)
    }

    /// A snapshot holds only the built-ins that were used before it. This adds the later ones.
    fn add_builtins(&mut self, builtins: Vec<LibraryEntry>) {
        let used = self.world.state.library.used_builtins.get_mut();
        for builtin in builtins {
            if !used.iter().any(|known| known.kind == builtin.kind && known.name == builtin.name) {
                used.push(builtin);
            }
        }
    }

    fn jump_to(&mut self, keyframe: Keyframe) -> Result<()> {
        let state = read_snapshot(keyframe.snapshot)?;
        let tick = state.environment.tick;
        let is_on_the_way = state.environment.seed == self.world.seed()
            && (self.world.tick()..=self.end_tick).contains(&tick);
        let splits_edits_at_its_tick =
            self.edits.split_at_checked(keyframe.edit_count).is_some_and(|(before, after)| {
                before.last().is_none_or(|edit| edit.tick <= tick)
                    && after.first().is_none_or(|edit| edit.tick >= tick)
            });
        if !is_on_the_way || !splits_edits_at_its_tick {
            let cause = "This keyframe is not from the part of the run that is replayed.";
            return Err(Error::invalid(cause).within("from"));
        }
        // The keyframe already has all that setting the scene up would give.
        self.setup = Setup::default();
        self.world.state = state;
        self.world.messages.tick = tick;
        self.skipped_edits = keyframe.edit_count;
        Ok(())
    }

    /// The world as far as it has been replayed.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The tick that the replay stops at.
    pub fn end_tick(&self) -> u64 {
        self.end_tick
    }

    /// Whether brains from source text may have been defined since this was last asked. The host
    /// must compile them before the next step.
    pub fn take_has_new_brains(&mut self) -> bool {
        self.setup.is_done() && std::mem::take(&mut self.has_new_brains)
    }

    /// Takes one step: a check, a spawn, a command, an edit or a tick. True when the replay is over.
    pub fn advance(&mut self) -> Result<bool> {
        let tick = self.world.tick();
        if let Some(edit) = self.edits.get(self.checked_edits) {
            check_edit(edit, self.checked_edits, &self.world.functions)?;
            self.checked_edits += 1;
        } else if !self.setup.is_done() {
            self.setup.advance(&mut self.world.state, &mut self.world.messages).within("scene")?;
        } else if self.next_edit < self.skipped_edits {
            let edit = &self.edits[self.next_edit];
            self.world.journal.record_sealed(edit.tick, edit.json.to_string());
            self.next_edit += 1;
        } else if self.edits.get(self.next_edit).is_some_and(|edit| edit.tick <= tick) {
            self.play_edit();
        } else if tick < self.end_tick {
            self.world.step(1);
        } else {
            return Ok(true);
        }
        Ok(false)
    }

    /// Takes a step of the next edit, and moves on if it was the last.
    fn play_edit(&mut self) {
        // A run that has strayed may refuse an edit. It still opens, and its hash tells.
        if let Err(error) = self.advance_edit() {
            let line = format!("The replay skipped an edit at tick {}: {error}", self.world.tick());
            self.world.messages.warn(&line);
        }
        if self.respawn.is_none() {
            // The new journal keeps every edit of the old, so that old keyframes still fit it.
            self.world.journal.seal();
            self.next_edit += 1;
        }
    }

    /// It leaves `respawn` set if the edit has further steps.
    fn advance_edit(&mut self) -> Result<()> {
        let world = &mut self.world;
        let json = &self.edits[self.next_edit].json;
        if let Some(mut respawn) = self.respawn.take() {
            respawn.setup.advance(&mut respawn.state, &mut world.messages)?;
            if respawn.setup.is_done() {
                world.state = respawn.state;
                world.journal.record(world.tick(), &respawn.edit, json.to_string());
            } else {
                self.respawn = Some(respawn);
            }
        } else if json.get("values").is_some_and(Setup::is_respawn) {
            let edit = Edit::read_recorded(json, world.state.has_z())?;
            let Edit::Set { values, .. } = &edit else {
                return world.apply_recorded(json).map(drop);
            };
            let (state, setup) = Setup::respawn(&world.state, values)?;
            self.respawn = Some(Respawn { edit, state, setup });
        } else {
            self.has_new_brains |= json.get("source").is_some();
            world.apply_recorded(json)?;
        }
        Ok(())
    }

    /// The replayed world, which records on from where it stands.
    pub fn finish(mut self) -> World {
        if let Some(expected) = self.expected_hash {
            let actual = self.world.hash();
            self.world.matches_recording = Some(actual == expected);
            if actual != expected {
                let line = format!(
                    "This replay ended elsewhere than its recording: its hash is {actual}, not {expected}."
                );
                self.world.messages.warn(&line);
            }
        }
        self.world
    }
}

/// The world that a recording starts from, and the steps that it still needs.
fn starting_world(
    start: RecordedStart,
    builtins: &[LibraryEntry],
    functions: Functions,
) -> Result<(World, Setup)> {
    match start {
        RecordedStart::Snapshot(bytes) => {
            let world = World::from_snapshot(bytes.into(), functions).within("snapshot")?;
            Ok((world, Setup::default()))
        }
        RecordedStart::Scene { seed, document, functions: names, asset_order } => {
            for name in &names.brains {
                functions.brains.require(name)?;
            }
            for name in &names.actions {
                functions.actions.require(name)?;
            }
            let prelude = Prelude { functions: names, builtins: builtins.to_vec(), asset_order };
            World::begin(prelude, &document, Some(seed), functions).within("scene")
        }
    }
}

/// `world_tick` is the tick that the starting world is really at.
fn check_ticks(
    world_tick: u64,
    first_tick: u64,
    last_tick: u64,
    to_tick: Option<u64>,
) -> Result<()> {
    if !(world_tick..=last_tick).contains(&to_tick.unwrap_or(last_tick)) {
        let cause = format!("The recording runs from tick {world_tick} to tick {last_tick}.");
        let key = if to_tick.is_some() { "toTick" } else { "tick" };
        return Err(Error::invalid(cause).within(key));
    }
    if world_tick != first_tick {
        let cause = format!("The recording starts at tick {world_tick}.");
        return Err(Error::corrupt(cause).within("firstTick"));
    }
    Ok(())
}

/// Refuses edits that are out of order, or outside the run.
fn check_order(edits: &[RecordedEdit], first_tick: u64, last_tick: u64) -> Result<()> {
    let mut earliest_tick = first_tick;
    for (index, edit) in edits.iter().enumerate() {
        if !(earliest_tick..=last_tick).contains(&edit.tick) {
            let error = Error::corrupt("This edit's tick is out of order.");
            return Err(error).within_item("edits", index);
        }
        earliest_tick = edit.tick;
    }
    Ok(())
}

/// Refuses an edit that no world could take, or that names a missing function.
fn check_edit(edit: &RecordedEdit, index: usize, functions: &Functions) -> Result<()> {
    // Only the name of the edit and its keys matter here, so it may have the points of any world.
    match Edit::read(&edit.json, true) {
        Ok(Edit::DefineAction { name }) => functions.actions.require(&name),
        Ok(Edit::DefineBrain { name, source: None }) => functions.brains.require(&name),
        // The edit is the second item of its `[tick, edit]`.
        Err(error) if !Edit::is_bad_argument(&error) => {
            Err(error.within("1")).within_item("edits", index)
        }
        // One with a bad argument is skipped when its turn comes, as any refused edit is.
        Ok(_) | Err(_) => Ok(()),
    }
}
