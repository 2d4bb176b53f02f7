//! A world: how it is made, run, read and saved. `world_edits` has the calls that change it.

pub mod boundary;
pub mod edit_calls;

use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::base::limits;
use crate::base::message_log::MessageLog;
use crate::edits;
use crate::json::decode;
use crate::json::name::Name;
use crate::minds::functions::Functions;
use crate::query::{AgentTable, GroupInfo, Inspection, Look, Metrics};
use crate::save::{Journal, Replay, Start};
use crate::scene::builtins;
use crate::scene::format::Scene;
use crate::scene::library::{Library, LibraryEntry};
use crate::state::State;
use crate::step::pipeline::{Phase, Pipeline};
use flockwork_reader::Value;

/// One simulation. A run is a function of its scene, its seed and its edits alone.
pub struct World {
    pub(crate) state: State,
    pub(crate) functions: Functions,
    pub(crate) messages: MessageLog,
    pub(crate) journal: Journal,
    pub(crate) matches_recording: Option<bool>,
    pipeline: Pipeline,
}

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
    /// The unit headings.
    pub dir_x: &'a [f32],
    /// See `dir_x`.
    pub dir_y: &'a [f32],
    /// Along the heading, in units a second.
    pub speed: &'a [f32],
    /// Indexes into [`World::looks`].
    pub look: &'a [u32],
}

impl World {
    /// Makes a world from a built-in scene's name or a scene's JSON text. With no seed here or
    /// in the scene, one is picked at random.
    pub fn new(scene: &str, seed: Option<u32>) -> Result<Self> {
        Self::with_functions(scene, seed, Functions::new())
    }

    /// Like [`World::new`], for a scene that names brains or actions of the program's own.
    pub fn with_functions(scene: &str, seed: Option<u32>, functions: Functions) -> Result<Self> {
        let document = crate::scene::format::parse_scene(scene)?;
        Self::from_document(&document, seed, functions)
            .map_err(|error| crate::json::pointer::locate(error, &document))
    }

    pub(crate) fn from_document(
        document: &Value,
        seed: Option<u32>,
        functions: Functions,
    ) -> Result<Self> {
        let brains = functions
            .brains
            .iter()
            .map(|it| Name::new(&it.0))
            .collect::<Result<_>>()
            .within("brains")?;
        let actions = functions
            .actions
            .iter()
            .map(|it| Name::new(&it.0))
            .collect::<Result<_>>()
            .within("actions")?;
        Self::from_scene(document, seed, functions, (brains, actions), Vec::new())
    }

    pub(crate) fn from_scene(
        document: &Value,
        seed: Option<u32>,
        functions: Functions,
        (brains, actions): (Vec<Name>, Vec<Name>),
        pinned: Vec<LibraryEntry>,
    ) -> Result<Self> {
        let scene = Scene::read(document)?;
        let no_entropy = |_| {
            Error::new(
                ErrorCode::WrongState,
                "This system has no source of randomness. Give a seed.",
            )
        };
        let seed = seed.or(scene.seed).map_or_else(|| getrandom::u32().map_err(no_entropy), Ok)?;
        limits::NAMED_THINGS.check_len(actions.len()).within("actions")?;
        let mut library = Library {
            actions: actions.clone(),
            used_builtins: pinned.into(),
            ..Library::default()
        };
        brains.iter().try_for_each(|name| library.put_brain(name.clone(), None))?;
        let (state, warnings) = State::create(scene, seed, library)?;
        let mut world = Self::of(
            state,
            functions,
            Start::Scene { seed, scene: document.to_string(), brains, actions },
        );
        warnings.iter().for_each(|warning| world.messages.log(warning));
        Ok(world)
    }

    fn of(state: State, functions: Functions, start: Start) -> Self {
        let (messages, pipeline) = Default::default();
        Self {
            state,
            functions,
            messages,
            journal: Journal::new(start),
            matches_recording: None,
            pipeline,
        }
    }

    /// Opens a [`World::snapshot`]. The functions that it names must be given again.
    pub fn restore(snapshot: &[u8], functions: Functions) -> Result<Self> {
        let state = crate::save::read_snapshot::read_snapshot(snapshot)?;
        let mut own = state.library.brains.iter().filter(|brain| brain.source.is_none());
        own.try_for_each(|brain| functions.require("brain", &brain.name))?;
        state.library.actions.iter().try_for_each(|name| functions.require("action", name))?;
        let start = Start::Snapshot(snapshot.to_vec(), state.environment.tick);
        Ok(Self::of(state, functions, start))
    }

    /// Plays a [`World::recording`] to its last tick, or to `to_tick`.
    pub fn replay(recording: &str, functions: Functions, to_tick: Option<u64>) -> Result<Self> {
        let mut replay = Replay::new(recording, functions, to_tick, None)?;
        while !replay.advance(u64::MAX) {}
        Ok(replay.finish())
    }

    /// Runs so many ticks.
    pub fn step(&mut self, ticks: u64) {
        self.run(ticks, &mut |_| {});
    }

    pub(crate) fn run(&mut self, ticks: u64, done: &mut dyn FnMut(Phase)) {
        for _ in 0..ticks {
            let tick = self.tick();
            self.pipeline.tick(&mut self.state, &mut self.functions, &mut self.messages, done);
            // A replay makes this stop before the tick that was lost, and so loses it too.
            for (name, reason) in self.pipeline.brains.stopped.drain(..) {
                let edit = crate::world::edit_calls::edit(
                    "stopBrain",
                    [("name", (*name).into()), ("reason", reason.as_str().into())],
                );
                if self.state.apply(&edit).is_ok() {
                    self.journal.record(tick, &edit);
                }
            }
        }
    }

    /// Applies an edit, and records it.
    pub(crate) fn apply(&mut self, edit: &Value) -> Result<Value> {
        let reply = self.state.apply(edit)?;
        let text = |key| edit.get(key).and_then(Value::text);
        text("name").into_iter().for_each(|name| self.messages.forget_failures(name));
        if !text("line").is_some_and(edits::is_question) {
            self.journal.record(self.tick(), edit);
        }
        Ok(reply)
    }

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

    /// The seed of the run.
    pub fn seed(&self) -> u32 {
        self.state.environment.seed
    }

    /// Copies of all agents, or of those that carry a label, in id order.
    pub fn agents(&self, group: Option<&str>) -> AgentTable {
        self.state.agent_table(group)
    }

    /// The live columns, for a renderer.
    pub fn view(&self) -> View<'_> {
        let crate::agents::columns::Columns { id, x, y, dir_x, dir_y, speed, archetype, .. } =
            &self.state.agents.columns;
        View { id, x, y, dir_x, dir_y, speed, look: archetype }
    }

    /// What [`View::look`] indexes. Only an edit changes it.
    pub fn looks(&self) -> Vec<Look> {
        self.state.looks()
    }

    /// The obstacles with their ids, as JSON.
    pub fn obstacles(&self) -> String {
        self.state.obstacle_list(true).to_string()
    }

    /// The scene as JSON: present settings and obstacles, the original spawns, defaults filled in.
    pub fn scene(&self) -> String {
        self.state.scene_document().to_string()
    }

    /// The setting at a JSON Pointer, as JSON.
    pub fn get(&self, pointer: &str) -> Result<String> {
        Ok(self.state.setting(pointer)?.to_string())
    }

    /// The groups and their hives, in the order of their labels.
    pub fn groups(&self) -> Vec<GroupInfo> {
        self.state.group_list()
    }

    /// One agent and its mind.
    pub fn inspect(&self, id: u32) -> Result<Inspection> {
        Ok(self.state.inspect(self.state.agents.columns.slot_of(id)?))
    }

    /// How ordered all agents are, or those that carry a label.
    pub fn metrics(&self, group: Option<&str>) -> Metrics {
        self.state.metrics(group)
    }

    /// Returns and clears the log lines and the errors of minds. The last 1,000 are kept.
    pub fn messages(&mut self) -> Vec<String> {
        self.messages.take()
    }

    /// The simulation state as 16 hexadecimal digits. Settings count only through their effects.
    pub fn hash(&self) -> String {
        self.state.hash()
    }

    /// The whole world as bytes, for [`World::restore`].
    pub fn snapshot(&self) -> Vec<u8> {
        crate::save::write_snapshot::write_snapshot(&self.state)
    }

    /// The run so far as JSON, for [`World::replay`].
    pub fn recording(&self) -> String {
        self.journal.recording(&self.state)
    }

    /// For a world that was replayed to the end, whether it reached the recording's hash.
    pub fn matches_recording(&self) -> Option<bool> {
        self.matches_recording
    }
}
