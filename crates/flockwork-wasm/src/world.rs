//! One world, as `www/api/world.js` drives it.

use crate::{Functions, Thrown, thrown};
use flockwork::boundary::{self, Phase};
use flockwork::{AgentTable, World};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
}

/// A world.
#[wasm_bindgen]
pub struct RawWorld {
    pub(crate) world: World,
    poses: Vec<u8>,
    table: AgentTable,
}

impl From<World> for RawWorld {
    fn from(world: World) -> Self {
        Self { world, poses: Vec::new(), table: AgentTable::default() }
    }
}

fn address<T>(column: &[T]) -> u32 {
    column.as_ptr() as usize as u32
}

#[wasm_bindgen]
impl RawWorld {
    /// From a built-in scene's name or a scene's text. With `is_object`, a program wrote the text.
    pub fn create(
        scene: &str,
        is_object: bool,
        seed: Option<u32>,
        functions: Functions,
    ) -> Result<Self, String> {
        let create = if is_object { boundary::from_object } else { World::with_functions };
        thrown(create(scene, seed, functions.0)).map(Self::from)
    }

    /// From a snapshot.
    pub fn restore(snapshot: &[u8], functions: Functions) -> Result<Self, String> {
        thrown(World::restore(snapshot, functions.0)).map(Self::from)
    }

    /// Runs ticks.
    pub fn step(&mut self, ticks: f64) -> Result<(), String> {
        thrown(boundary::run(&mut self.world, ticks as u64, &mut |_| {}))
    }

    /// Runs ticks, and returns the milliseconds spent on index, think, move and collide.
    pub fn profile(&mut self, ticks: f64) -> Result<Vec<f64>, String> {
        let (mut spent, mut last) = (vec![0.0; 4], now());
        let mut done = |phase: Phase| {
            let time = now();
            spent[phase as usize] += time - std::mem::replace(&mut last, time);
        };
        thrown(boundary::run(&mut self.world, ticks as u64, &mut done)).map(|()| spent)
    }

    /// Applies an edit.
    pub fn apply(&mut self, edit: &str) -> Result<String, String> {
        thrown(boundary::apply(&mut self.world, edit))
    }

    /// Answers a question.
    pub fn query(
        &mut self,
        question: &str,
        text: Option<String>,
        id: u32,
    ) -> Result<String, String> {
        thrown(boundary::query(&mut self.world, question, text.as_deref(), id))
    }

    /// The tick, the time, the count, the seed and `dt`.
    pub fn clock(&self, which: u32) -> f64 {
        match which {
            0 => self.world.tick() as f64,
            1 => self.world.time(),
            2 => self.world.count() as f64,
            3 => self.world.seed().into(),
            _ => self.world.dt(),
        }
    }

    /// The count, and the addresses of the live columns.
    pub fn view(&mut self) -> Vec<u32> {
        boundary::poses(&self.world, &mut self.poses);
        let view = self.world.view();
        let floats = [view.x, view.y, view.dir_x, view.dir_y, view.speed].map(address);
        [
            &[view.id.len() as u32, address(view.id), address(view.look), address(&self.poses)],
            &floats[..],
        ]
        .concat()
    }

    /// The count, and the addresses of columns in id order that last until the next call.
    pub fn agents(&mut self, group: Option<String>) -> Vec<u32> {
        self.table = self.world.agents(group.as_deref());
        let table = &self.table;
        let floats =
            [&table.x, &table.y, &table.heading, &table.speed].map(|column| address(column));
        [&[table.id.len() as u32, address(&table.id)], &floats[..]].concat()
    }

    /// The hash of the state.
    pub fn hash(&self) -> String {
        self.world.hash()
    }

    /// The whole world as bytes.
    pub fn snapshot(&self) -> Vec<u8> {
        self.world.snapshot()
    }

    /// Runs a console line.
    pub fn command(&mut self, line: &str) -> Result<String, String> {
        thrown(self.world.command(line))
    }
}

macro_rules! commands {
    ($($method:ident $line:literal,)+) => {
        #[wasm_bindgen]
        impl RawWorld {
            $(
                /// Runs the console command of this name.
                #[wasm_bindgen(js_name = $line)]
                pub fn $method(&mut self) -> Thrown<String> {
                    self.command($line)
                }
            )+
        }
    };
}

commands! {
    load_test_data "loadTestData",
    group_test_one "groupTestOne",
    group_test_two "groupTestTwo",
    group_test_three "groupTestThree",
    group_test_four "groupTestFour",
    group_test_five "groupTestFive",
    nuke "nuke",
}
