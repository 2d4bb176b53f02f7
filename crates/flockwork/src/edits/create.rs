//! Fills a state from its scene, a step at a time, so that a page can stay responsive meanwhile.

use super::{asset_reply, assets, console, model, obstacles, population, scene_groups, settings};
use crate::base::error::{ErrorCode, Result, Within};
use crate::base::message_log::{LogLevel, MessageLog};
use crate::json::name::Name;
use crate::scene::format::{Scene, Spawn};
use crate::scene::library::Library;
use crate::state::State;
use flockwork_reader::{Data, Value};
use std::collections::VecDeque;
use std::mem;

/// The loading of one asset, one spawn, one command or the like. It logs what it finds odd.
type Step = Box<dyn FnOnce(&mut State, &mut MessageLog) -> Result<()>>;

/// The steps that are left before a state is as its scene describes it.
#[derive(Default)]
pub struct Setup {
    steps: VecDeque<Step>,
    /// Whether a prefab, a spawn or a command that is refused gives only a warning.
    is_lenient: bool,
}

impl Setup {
    /// An empty state, and the steps that bring it to tick 0. `library` has what the world knows
    /// before the scene is read.
    pub fn create(scene: Scene, seed: u32, library: Library) -> (State, Self) {
        let (state, mut setup) = Self::without_population(scene, seed, library);
        setup.push_population(&state.scene);
        (state, setup)
    }

    /// Like [`Setup::create`], but without the steps for the scene's groups, spawns and commands.
    pub(super) fn without_population(
        mut scene: Scene,
        seed: u32,
        library: Library,
    ) -> (State, Self) {
        // These four parts move out of the scene, to where edits will change them.
        let prefabs = mem::replace(&mut scene.prefabs, Value::map());
        let files = mem::replace(&mut scene.assets, Value::map());
        let brains = mem::replace(&mut scene.brains, Value::map());
        let obstacle_list = mem::take(&mut scene.obstacles);
        let is_lenient = mem::take(&mut scene.lenient);
        let state = State::empty(scene, seed, library);

        let mut setup = Self { is_lenient, ..Self::default() };
        for (name, source) in into_members(brains) {
            setup.push(move |state, _| {
                put_brain(&mut state.library, &name, &source).within(&name).within("brains")
            });
        }
        for (file, text) in into_members(files) {
            setup.push(move |state, log| {
                load_asset(state, &file, &text, log).within(&file).within("assets")
            });
        }
        setup.push_prefabs(prefabs);
        setup.push(|state, _| obstacles::add_all(&mut state.environment, obstacle_list));
        setup.push(|state, _| model::refresh(state));
        (state, setup)
    }

    /// For a `set` that respawns the scene: a copy of the state that is set and emptied, and the
    /// steps that fill it again. Any step may fail, and `state` is then as it was.
    pub fn respawn(state: &State, values: &Value) -> Result<(State, Self)> {
        let mut copy = state.clone();
        let mut setup = Self::default();
        if settings::set_without_spawning(&mut copy, values)?.has_respawned {
            setup.push_population(&copy.scene);
        }
        Ok((copy, setup))
    }

    /// Whether a `set` of these values respawns the scene.
    pub fn is_respawn(values: &Value) -> bool {
        let mut first_keys = values.members().iter().filter_map(|(path, _)| path.split('/').nth(1));
        first_keys.any(|key| settings::RESPAWNING_KEYS.contains(&key))
    }

    /// Adds a step after all the others.
    pub fn push(&mut self, step: impl FnOnce(&mut State, &mut MessageLog) -> Result<()> + 'static) {
        self.steps.push_back(Box::new(step));
    }

    /// Adds a step that a lenient scene may do without.
    fn push_skippable(&mut self, step: impl FnOnce(&mut State) -> Result<()> + 'static) {
        if !self.is_lenient {
            return self.push(|state, _| step(state));
        }
        self.push(|state, log| {
            let mut copy = state.clone();
            match step(&mut copy) {
                Ok(()) => *state = copy,
                Err(error) => log.warn(&format!("This part of the scene was skipped: {error}")),
            }
            Ok(())
        });
    }

    pub fn is_done(&self) -> bool {
        self.steps.is_empty()
    }

    /// Takes the next step, if there is one. After an error the state is of no use.
    pub fn advance(&mut self, state: &mut State, log: &mut MessageLog) -> Result<()> {
        if let Some(step) = self.steps.pop_front() {
            step(state, log)?;
        }
        state.faults.report(log);
        for warning in mem::take(&mut state.warnings) {
            log.warn(&warning);
        }
        Ok(())
    }

    /// Takes all the steps that are left. What they would log is dropped.
    pub(super) fn finish(mut self, state: &mut State) -> Result<()> {
        let mut log = MessageLog::default();
        while !self.is_done() {
            self.advance(state, &mut log)?;
        }
        Ok(())
    }

    fn push_prefabs(&mut self, prefabs: Value) {
        let names: Vec<String> = prefabs.members().iter().map(|(name, _)| name.clone()).collect();
        self.push(move |state, _| settings::put_prefabs(&mut state.library, &prefabs));
        // A prefab is checked now even if nothing spawns it.
        for name in names {
            self.push_skippable(move |state| state.library.prefab(&name).map(drop));
        }
    }

    /// Adds the scene's groups, its spawns, and then its commands.
    pub(super) fn push_population(&mut self, scene: &Scene) {
        self.push_skippable(scene_groups::register_all);
        for (index, entry) in scene.spawn.iter().cloned().enumerate() {
            if self.is_lenient {
                self.push(move |state, log| {
                    spawn_what_fits(state, index, entry, log);
                    Ok(())
                });
            } else {
                self.push(move |state, _| population::spawn_scene_entry(state, index, &entry));
            }
        }
        for (index, line) in scene.commands.iter().cloned().enumerate() {
            self.push_skippable(move |state| console::run_scene_command(state, index, &line));
        }
    }
}

/// Makes the agents of an entry of a lenient scene, or as many of them as have room.
fn spawn_what_fits(state: &mut State, index: usize, mut entry: Spawn, log: &mut MessageLog) {
    let Err(error) = population::spawn_scene_entry(state, index, &entry) else { return };
    if error.code() != ErrorCode::NoRoom || entry.table.is_some() {
        return log.warn(&format!("This part of the scene was skipped: {error}"));
    }
    // Ever smaller parts fill the room that there is.
    let wanted = entry.count;
    let mut made = 0;
    while entry.count > 1 {
        entry.count = entry.count.div_ceil(2).min(wanted - made);
        if population::spawn_scene_entry(state, index, &entry).is_ok() {
            made += entry.count;
        }
    }
    log.warn(&format!("/spawn/{index}: Only {made} of {wanted} have room."));
}

fn into_members(table: Value) -> Vec<(String, Value)> {
    match table.data {
        Data::Map(members) => members,
        _ => Vec::new(),
    }
}

fn put_brain(library: &mut Library, name: &str, source: &Value) -> Result<()> {
    library.put_brain(Name::new(name)?, Some(settings::expect_text(source)?))
}

fn load_asset(state: &mut State, file: &str, text: &Value, log: &mut MessageLog) -> Result<()> {
    for warning in assets::load(state, file, settings::expect_text(text)?)?.warnings {
        let text = format!("{file}, {}", asset_reply::with_place(&warning));
        log.push(LogLevel::Warning, &text).place_at(warning.at);
    }
    Ok(())
}
