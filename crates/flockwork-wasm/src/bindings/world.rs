//! One world, as `www/api/world.js` drives it. That class documents what each answer holds.

use super::answer::{Refusal, to_js};
use super::creation::RawCreation;
use super::host::Functions;
use crate::heap;
use flockwork::boundary::{self, Phase};
use flockwork::{AgentTable, SceneAgents, World};
use serde::Serialize;
use std::cell::Cell;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The time in milliseconds.
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// A world, with the buffers that JavaScript reads in place.
#[wasm_bindgen]
pub struct RawWorld {
    /// The simulation, for Rust callers.
    #[wasm_bindgen(skip)]
    pub world: World,
    /// The buffers are in cells so that every question takes `&self`, which `unlock` needs.
    poses: Cell<Vec<u8>>,
    table: Cell<AgentTable>,
    /// The stamper reads these too.
    pub(super) agent_levels: Cell<Vec<u8>>,
    patch_levels: Cell<Vec<u8>>,
}

impl From<World> for RawWorld {
    fn from(world: World) -> Self {
        Self {
            world,
            poses: Cell::default(),
            table: Cell::default(),
            agent_levels: Cell::default(),
            patch_levels: Cell::default(),
        }
    }
}

/// Fills a buffer anew, and returns its address and its length.
fn refill(buffer: &Cell<Vec<u8>>, fill: &dyn Fn(&mut Vec<u8>)) -> JsValue {
    let mut bytes = buffer.take();
    fill(&mut bytes);
    let place = to_js(&[address(&bytes), bytes.len()]);
    buffer.set(bytes);
    place
}

/// The milliseconds spent on each phase.
#[derive(Default, Serialize)]
struct Profile {
    index: f64,
    think: f64,
    #[serde(rename = "move")]
    motion: f64,
    collide: f64,
}

/// Where the live columns are in linear memory.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ViewAddresses {
    count: usize,
    id: usize,
    x: usize,
    y: usize,
    z: usize,
    dir_x: usize,
    dir_y: usize,
    dir_z: usize,
    speed: usize,
    look: usize,
    pose: usize,
}

/// Where the columns of an [`AgentTable`] are in linear memory.
#[derive(Serialize)]
struct TableAddresses<'a> {
    count: usize,
    id: usize,
    x: usize,
    y: usize,
    z: usize,
    heading: usize,
    pitch: usize,
    speed: usize,
    vars: Vec<(&'a str, usize)>,
}

/// The patches, with where each of their vars is in linear memory.
#[derive(Serialize)]
struct PatchAddresses<'a> {
    columns: usize,
    rows: usize,
    min: [f64; 2],
    size: f64,
    vars: Vec<(&'a str, usize)>,
}

/// Passes a document on, unless it is too long for JavaScript.
fn document(json: String) -> Result<String, Refusal> {
    boundary::check_fits_string(&json)?;
    Ok(json)
}

fn address<T>(column: &[T]) -> usize {
    column.as_ptr() as usize
}

impl RawWorld {
    /// Takes all the steps of a [`RawCreation`] at once, for Rust callers.
    pub fn create(
        scene: &str,
        is_object: bool,
        seed: Option<u32>,
        functions: Functions,
    ) -> Result<Self, Refusal> {
        RawCreation::new(scene, is_object, seed, functions)?.finish()
    }
}

/// Restoring a world, running it and changing it.
#[wasm_bindgen]
impl RawWorld {
    /// From a snapshot.
    pub fn restore(snapshot: &[u8], functions: Functions) -> Result<Self, Refusal> {
        Ok(World::restore(snapshot, functions.inner)?.into())
    }

    /// Moves the world into a new object after a question has trapped. The world is whole, but
    /// `wasm-bindgen` counts the old object as borrowed for good.
    ///
    /// # Safety
    ///
    /// The old object must never be used or dropped again.
    pub unsafe fn unlock(&self) -> Self {
        heap::begin_recovery();
        // SAFETY: The caller gives up the original, so the copy is the only owner.
        let mut moved = unsafe { std::ptr::read(self) };
        boundary::end_borrows(&mut moved.world);
        moved
    }

    /// Runs ticks.
    pub fn step(&mut self, ticks: f64) -> Result<(), Refusal> {
        Ok(boundary::run(&mut self.world, ticks as u64, &mut |_| {})?)
    }

    /// Runs ticks, and answers with the milliseconds spent on each phase.
    pub fn profile(&mut self, ticks: f64) -> Result<JsValue, Refusal> {
        let mut profile = Profile::default();
        let mut phase_start = now();
        boundary::run(&mut self.world, ticks as u64, &mut |phase| {
            let total = match phase {
                Phase::Index => &mut profile.index,
                Phase::Think => &mut profile.think,
                Phase::Move => &mut profile.motion,
                Phase::Collide => &mut profile.collide,
            };
            let phase_end = now();
            *total += phase_end - phase_start;
            phase_start = phase_end;
        })?;
        Ok(to_js(&profile))
    }

    /// Applies an edit that is written as JSON, and answers with its reply.
    pub fn apply(&mut self, edit: &str) -> Result<JsValue, Refusal> {
        Ok(to_js(&boundary::apply(&mut self.world, edit)?))
    }

    /// Runs a console line.
    pub fn command(&mut self, line: &str) -> Result<String, Refusal> {
        Ok(self.world.command(line)?)
    }

    /// Keeps no journal from now on.
    #[wasm_bindgen(js_name = stopRecording)]
    pub fn stop_recording(&mut self) {
        self.world.stop_recording();
    }

    /// Fixes the edits recorded so far, for a keyframe, and answers with how many they are.
    #[wasm_bindgen(js_name = sealEdits)]
    pub fn seal_edits(&mut self) -> usize {
        boundary::seal_edits(&mut self.world)
    }
}

/// Questions.
#[wasm_bindgen]
impl RawWorld {
    /// How many ticks have run.
    #[wasm_bindgen(getter)]
    pub fn tick(&self) -> f64 {
        self.world.tick() as f64
    }

    /// The seconds simulated so far.
    #[wasm_bindgen(getter)]
    pub fn time(&self) -> f64 {
        self.world.time()
    }

    /// How many agents there are.
    #[wasm_bindgen(getter)]
    pub fn count(&self) -> usize {
        self.world.count()
    }

    /// 2 or 3.
    #[wasm_bindgen(getter)]
    pub fn dimensions(&self) -> u32 {
        self.world.dimensions()
    }

    /// The seed of the run.
    #[wasm_bindgen(getter)]
    pub fn seed(&self) -> u32 {
        self.world.seed()
    }

    /// The seconds in a tick.
    #[wasm_bindgen(getter)]
    pub fn dt(&self) -> f64 {
        self.world.dt()
    }

    /// For a world that was replayed to the end, whether it reached the recording's hash.
    #[wasm_bindgen(getter, js_name = matchesRecording)]
    pub fn matches_recording(&self) -> Option<bool> {
        self.world.matches_recording()
    }

    /// Where the player is, or `null`.
    #[wasm_bindgen(getter)]
    pub fn player(&self) -> JsValue {
        to_js(&boundary::player(&self.world))
    }

    /// Refuses more ticks than one call may run.
    #[wasm_bindgen(js_name = checkTickCount)]
    pub fn check_tick_count(&self, ticks: f64) -> Result<(), Refusal> {
        Ok(boundary::check_tick_count(ticks as u64)?)
    }

    /// Whether the agent with this id lives.
    pub fn has(&self, id: u32) -> bool {
        self.world.has(id)
    }

    /// The ids of the agents near a point, nearest first.
    pub fn near(
        &self,
        at: &[f64],
        radius: f64,
        group: Option<String>,
    ) -> Result<Vec<u32>, Refusal> {
        Ok(self.world.near(at, radius, group.as_deref())?)
    }

    /// The addresses of the live columns. They hold until the next call into the module.
    pub fn view(&self) -> JsValue {
        let mut poses = self.poses.take();
        boundary::poses(&self.world, &mut poses);
        let pose = address(&poses);
        self.poses.set(poses);
        let view = self.world.view();
        to_js(&ViewAddresses {
            count: view.id.len(),
            id: address(view.id),
            x: address(view.x),
            y: address(view.y),
            z: address(view.z),
            dir_x: address(view.dir_x),
            dir_y: address(view.dir_y),
            dir_z: address(view.dir_z),
            speed: address(view.speed),
            look: address(view.look),
            pose,
        })
    }

    /// The addresses of copies of the columns in id order. They hold until the next such call.
    pub fn agents(&self, group: Option<String>) -> JsValue {
        // The last copies go first, to make room.
        drop(self.table.take());
        let table = self.world.agents(group.as_deref());
        let addresses = to_js(&TableAddresses {
            count: table.id.len(),
            id: address(&table.id),
            x: address(&table.x),
            y: address(&table.y),
            z: address(&table.z),
            heading: address(&table.heading),
            pitch: address(&table.pitch),
            speed: address(&table.speed),
            vars: table
                .vars
                .iter()
                .map(|(name, values)| (name.as_str(), address(values)))
                .collect(),
        });
        // This comes last, because a trap in this call frees all that the call has allocated.
        self.table.set(table);
        addresses
    }

    /// The address and the number of the agents' levels. They hold until the next such call.
    #[wasm_bindgen(js_name = agentLevels)]
    pub fn agent_levels(&self) -> JsValue {
        refill(&self.agent_levels, &|levels| boundary::color_levels(&self.world, levels))
    }

    /// The same for the cells of one layer of patches.
    #[wasm_bindgen(js_name = patchLevels)]
    pub fn patch_levels(&self, layer: usize) -> JsValue {
        refill(&self.patch_levels, &|levels| boundary::patch_levels(&self.world, layer, levels))
    }

    /// What the column `look` indexes.
    pub fn looks(&self) -> JsValue {
        to_js(&self.world.looks())
    }

    /// The first id that was given out since the scene was last spawned.
    #[wasm_bindgen(getter, js_name = firstSpawnedId)]
    pub fn first_spawned_id(&self) -> u32 {
        boundary::first_spawned_id(&self.world)
    }

    /// A count that grows whenever a tick changes the looks.
    #[wasm_bindgen(getter, js_name = looksVersion)]
    pub fn looks_version(&self) -> f64 {
        boundary::looks_version(&self.world) as f64
    }

    /// The patches with the addresses of their vars, which hold until the next call, or `null`.
    pub fn patches(&self) -> JsValue {
        to_js(&self.world.patches().map(|patches| PatchAddresses {
            columns: patches.columns,
            rows: patches.rows,
            min: patches.min,
            size: patches.size,
            vars: patches.vars.iter().map(|&(name, values)| (name, address(values))).collect(),
        }))
    }

    /// The value of a measure, by its name, or of a formula.
    pub fn measure(&self, name_or_formula: &str) -> Result<JsValue, Refusal> {
        Ok(to_js(&self.world.measure(name_or_formula)?))
    }

    /// A pair of a name and a value for each measure.
    pub fn measures(&self) -> JsValue {
        to_js(&self.world.measures())
    }

    /// The names and the functions that the formula at a pointer can use.
    #[wasm_bindgen(js_name = formulaWords)]
    pub fn formula_words(&self, pointer: &str) -> Result<JsValue, Refusal> {
        Ok(to_js(&boundary::formula_words(&self.world, pointer)?))
    }

    /// The groups and their hives.
    pub fn groups(&self) -> JsValue {
        to_js(&self.world.groups())
    }

    /// One agent and its mind.
    pub fn inspect(&self, id: u32) -> Result<JsValue, Refusal> {
        Ok(to_js(&self.world.inspect(id)?))
    }

    /// How ordered all agents are, or those that carry a label.
    pub fn metrics(&self, group: Option<String>) -> JsValue {
        to_js(&self.world.metrics(group.as_deref()))
    }

    /// The names that the world knows.
    pub fn names(&self) -> JsValue {
        to_js(&boundary::names(&self.world))
    }

    /// The brains that the sandbox must hold.
    #[wasm_bindgen(js_name = brainSources)]
    pub fn brain_sources(&self) -> JsValue {
        to_js(&boundary::brain_sources(&self.world))
    }

    /// The text of a tree's file.
    #[wasm_bindgen(js_name = treeText)]
    pub fn tree_text(&self, name: &str) -> Result<String, Refusal> {
        Ok(boundary::tree_text(&self.world, name)?.to_owned())
    }

    /// Takes the log lines and the errors of minds.
    pub fn messages(&mut self) -> Vec<String> {
        self.world.messages()
    }

    /// Takes the same as `messages`, as records.
    pub fn log(&mut self) -> JsValue {
        to_js(&self.world.log())
    }

    /// Answers as `apply` would, and changes nothing.
    pub fn rehearse(&self, edit: &str) -> Result<JsValue, Refusal> {
        Ok(to_js(&boundary::rehearse(&self.world, edit)?))
    }

    /// The scene with the living agents, as JSON. With `are_placed`, each is where it now is.
    #[wasm_bindgen(js_name = sceneWithAgents)]
    pub fn scene_with_agents(&self, are_placed: bool) -> Result<String, Refusal> {
        let agents = if are_placed { SceneAgents::Placed } else { SceneAgents::Living };
        document(self.world.scene_with(agents)?)
    }

    /// The scene as it now stands, as JSON.
    pub fn scene(&self) -> Result<String, Refusal> {
        document(self.world.scene())
    }

    /// The setting at a JSON Pointer, as JSON.
    pub fn setting(&self, pointer: &str) -> Result<String, Refusal> {
        Ok(self.world.get(pointer)?)
    }

    /// The obstacles with their ids, as JSON.
    pub fn obstacles(&self) -> String {
        self.world.obstacles()
    }

    /// The run so far, as JSON.
    pub fn recording(&self) -> Result<String, Refusal> {
        document(self.world.recording())
    }

    /// Comes before a read whose memory is freed if it traps, so that such a read keeps nothing.
    #[wasm_bindgen(js_name = fillCaches)]
    pub fn fill_caches(&self) {
        boundary::fill_caches(&self.world);
    }

    /// The hash of the state.
    pub fn hash(&self) -> String {
        self.world.hash()
    }

    /// The whole world as bytes.
    pub fn snapshot(&self) -> Vec<u8> {
        self.world.snapshot()
    }
}

/// Exports a method for each of some console commands, under the command's own name.
macro_rules! command_methods {
    ($($method:ident $command:literal,)+) => {
        #[wasm_bindgen]
        impl RawWorld {
            $(
                /// Runs the console command of this name.
                #[wasm_bindgen(js_name = $command)]
                pub fn $method(&mut self) -> Result<String, Refusal> {
                    self.command($command)
                }
            )+
        }
    };
}

command_methods! {
    load_test_data "loadTestData",
    group_test_one "groupTestOne",
    group_test_two "groupTestTwo",
    group_test_three "groupTestThree",
    group_test_four "groupTestFour",
    group_test_five "groupTestFive",
    nuke "nuke",
}
