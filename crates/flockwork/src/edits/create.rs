//! Fills a state from its scene, a step at a time, so that a page can stay responsive meanwhile.

use super::{assets, console, obstacles, population, settings};
use crate::base::error::{Result, Within};
use crate::base::message_log::MessageLog;
use crate::json::name::Name;
use crate::scene::format::Scene;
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
}

impl Setup {
    /// An empty state, and the steps that bring it to tick 0. `library` has what the world knows
    /// before the scene is read.
    pub fn create(mut scene: Scene, seed: u32, library: Library) -> (State, Self) {
        // These four parts move out of the scene, to where edits will change them.
        let prefabs = mem::replace(&mut scene.prefabs, Value::map());
        let files = mem::replace(&mut scene.assets, Value::map());
        let brains = mem::replace(&mut scene.brains, Value::map());
        let obstacle_list = mem::take(&mut scene.obstacles);
        let state = State { library, ..State::empty(scene, seed) };

        let mut setup = Self::default();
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
        setup.push(|state, _| obstacles::add_all(&mut state.environment.obstacles, obstacle_list));
        setup.push_population(&state.scene);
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

    pub fn is_done(&self) -> bool {
        self.steps.is_empty()
    }

    /// Takes the next step, if there is one. After an error the state is of no use.
    pub fn advance(&mut self, state: &mut State, log: &mut MessageLog) -> Result<()> {
        match self.steps.pop_front() {
            Some(step) => step(state, log),
            None => Ok(()),
        }
    }

    fn push_prefabs(&mut self, prefabs: Value) {
        let names: Vec<String> = prefabs.members().iter().map(|(name, _)| name.clone()).collect();
        self.push(move |state, _| settings::put_prefabs(&mut state.library, &prefabs));
        // A prefab is checked now even if nothing spawns it.
        for name in names {
            self.push(move |state, _| state.library.prefab(&name).map(drop));
        }
    }

    /// Adds the scene's spawns, and then its commands.
    fn push_population(&mut self, scene: &Scene) {
        for (index, entry) in scene.spawn.iter().cloned().enumerate() {
            self.push(move |state, _| population::spawn_scene_entry(state, index, &entry));
        }
        for (index, line) in scene.commands.iter().cloned().enumerate() {
            self.push(move |state, _| console::run_scene_command(state, index, &line));
        }
    }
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
        log.log(&format!("{file}, {warning}"));
    }
    Ok(())
}
