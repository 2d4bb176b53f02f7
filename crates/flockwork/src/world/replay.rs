//! Plays a recording back, a stretch at a time, so that a page can stay responsive.

use super::World;
use super::create::Prelude;
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::edits::edit::Edit;
use crate::minds::functions::Functions;
use crate::save::read_snapshot::read_snapshot;
use crate::save::recording::{RecordedEdit, RecordedStart, Recording, read_recording};
use crate::scene::library::LibraryEntry;

/// A point of a run that a replay can start from, to save time.
#[derive(Clone, Copy)]
pub struct Keyframe<'a> {
    /// A snapshot of the run.
    pub snapshot: &'a [u8],
    /// How many of the run's edits came before it.
    pub edit_count: usize,
}

/// A replay under way.
pub struct Replay {
    world: World,
    edits: Vec<RecordedEdit>,
    /// The index of the next edit to apply.
    next_edit: usize,
    end_tick: u64,
    /// The recording's final hash, if the replay runs to its end.
    expected_hash: Option<String>,
}

impl World {
    /// Plays a [`World::recording`] to its last tick, or to `to_tick`.
    pub fn replay(recording: &str, functions: Functions, to_tick: Option<u64>) -> Result<Self> {
        let mut replay = Replay::new(recording, functions, to_tick, None)?;
        while !replay.advance(u64::MAX) {}
        Ok(replay.finish())
    }
}

impl Replay {
    /// Opens a recording, to be played to its last tick or to `to_tick`.
    pub fn new(
        text: &str,
        functions: Functions,
        to_tick: Option<u64>,
        keyframe: Option<Keyframe>,
    ) -> Result<Self> {
        let recording = read_recording(text)?;
        let world = starting_world(&recording, functions)?;
        check_ticks(&recording, world.tick(), to_tick)?;
        check_edits(&recording, &world.functions)?;
        let end_tick = to_tick.unwrap_or(recording.last_tick);
        let mut replay = Self {
            world,
            edits: recording.edits,
            next_edit: 0,
            end_tick,
            expected_hash: (end_tick == recording.last_tick).then_some(recording.hash),
        };
        if let Some(keyframe) = keyframe {
            replay.jump_to(keyframe)?;
        }
        replay.add_builtins(recording.builtins);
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
        for edit in &self.edits[..keyframe.edit_count] {
            self.world.journal.record_sealed(edit.tick, edit.json.to_string());
        }
        self.world.state = state;
        self.next_edit = keyframe.edit_count;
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

    /// Takes at most so many steps, each an edit or a tick. True when the replay is over.
    /// It also pauses after a brain's source is given, so that the host can compile that.
    pub fn advance(&mut self, steps: u64) -> bool {
        for _ in 0..steps {
            let tick = self.world.tick();
            if let Some(edit) = self.edits.get(self.next_edit).filter(|edit| edit.tick <= tick) {
                // A run that has strayed may refuse an edit. It still opens, and its hash tells.
                if let Err(error) = self.world.apply_recorded(&edit.json) {
                    let line = format!("The replay skipped an edit at tick {tick}: {error}");
                    self.world.messages.log(&line);
                }
                // The new journal keeps every edit of the old, so that old keyframes still fit it.
                self.world.journal.seal();
                self.next_edit += 1;
                if edit.json.get("source").is_some() {
                    return false;
                }
            } else if tick < self.end_tick {
                self.world.step(1);
            } else {
                return true;
            }
        }
        false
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
                self.world.messages.log(&line);
            }
        }
        self.world
    }
}

fn starting_world(recording: &Recording, functions: Functions) -> Result<World> {
    match &recording.start {
        RecordedStart::Snapshot(bytes) => World::restore(bytes, functions).within("snapshot"),
        RecordedStart::Scene { seed, document, functions: names } => {
            // Making the world may be slow, so what can be refused at once is.
            limits::TICKS_AT_ONCE.check(recording.last_tick).within("tick")?;
            for name in &names.brains {
                functions.brains.require(name)?;
            }
            for name in &names.actions {
                functions.actions.require(name)?;
            }
            let prelude =
                Prelude { functions: names.clone(), builtins: recording.builtins.clone() };
            World::from_prelude(prelude, document, Some(*seed), functions).within("scene")
        }
    }
}

/// `first_tick` is the tick that the starting world is really at.
fn check_ticks(recording: &Recording, first_tick: u64, to_tick: Option<u64>) -> Result<()> {
    let last_tick = recording.last_tick;
    limits::TICKS_AT_ONCE.check(last_tick.saturating_sub(first_tick)).within("tick")?;
    if !(first_tick..=last_tick).contains(&to_tick.unwrap_or(last_tick)) {
        let cause = format!("The recording runs from tick {first_tick} to tick {last_tick}.");
        let key = if to_tick.is_some() { "toTick" } else { "tick" };
        return Err(Error::invalid(cause).within(key));
    }
    if first_tick != recording.first_tick {
        let cause = format!("The recording starts at tick {first_tick}.");
        return Err(Error::corrupt(cause).within("firstTick"));
    }
    Ok(())
}

/// Refuses edits that are out of order, that no world could take, or that name a missing function.
fn check_edits(recording: &Recording, functions: &Functions) -> Result<()> {
    let mut earliest_tick = recording.first_tick;
    for (index, edit) in recording.edits.iter().enumerate() {
        if !(earliest_tick..=recording.last_tick).contains(&edit.tick) {
            let error = Error::corrupt("This edit's tick is out of order.");
            return Err(error).within_item("edits", index);
        }
        earliest_tick = edit.tick;
        match Edit::read(&edit.json) {
            Ok(Edit::DefineAction { name }) => functions.actions.require(&name)?,
            Ok(Edit::DefineBrain { name, source: None }) => functions.brains.require(&name)?,
            // The edit is the second item of its `[tick, edit]`.
            Err(error) if !Edit::is_bad_argument(&error) => {
                return Err(error.within("1")).within_item("edits", index);
            }
            // One with a bad argument is skipped when its turn comes, as any refused edit is.
            Ok(_) | Err(_) => {}
        }
    }
    Ok(())
}
