//! The exported functions. `cargo test` runs these natively, and `wasm-pack test` in browsers.

// Expected values are worked out with the platform's own functions.
#![allow(clippy::disallowed_methods)]

mod answers;
mod groups;
mod memory;
mod same_bits;
mod trees;

use flockwork_wasm::{Functions, RawWorld};
use serde_json::{Value, json};
use wasm_bindgen_test::wasm_bindgen_test;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

struct Test(RawWorld);

impl Test {
    fn new(scene: &str, seed: u32) -> Self {
        Self(RawWorld::create(scene, false, Some(seed), Functions::default()).unwrap())
    }

    /// The scene `deer`, with its test data loaded.
    fn deer(seed: u32) -> Self {
        let mut test = Self::new("deer", seed);
        test.0.load_test_data().unwrap();
        test
    }

    fn edit(&mut self, edit: Value) -> Value {
        answers::apply(&mut self.0, &edit.to_string())
    }

    fn groups(&self) -> Value {
        answers::groups(&self.0)
    }

    fn run(&mut self, line: &str) -> String {
        self.0.command(line).unwrap()
    }

    fn step(&mut self, ticks: u32) {
        self.0.step(ticks.into()).unwrap();
    }

    fn inspect(&mut self, id: u32) -> Value {
        answers::inspect(&self.0, id)
    }

    fn at(&mut self, id: u32) -> [f64; 2] {
        let agent = self.inspect(id);
        ["x", "y"].map(|axis| agent[axis].as_f64().unwrap())
    }

    fn group(&mut self, label: &str) -> Value {
        self.groups()
            .as_array()
            .unwrap()
            .iter()
            .find(|group| group["label"] == label)
            .cloned()
            .unwrap_or_default()
    }

    fn tagged(&mut self, label: &str) -> Vec<u32> {
        serde_json::from_value(self.group(label)["members"].take()).unwrap_or_default()
    }

    fn hive(&mut self, label: &str) -> Vec<u32> {
        serde_json::from_value(self.group(label)["hive"]["members"].clone()).unwrap()
    }

    /// One field of the inspection of each agent, by JSON Pointer.
    fn each(&mut self, ids: &[u32], pointer: &str) -> Vec<Value> {
        ids.iter()
            .map(|&id| self.inspect(id).pointer(pointer).cloned().unwrap_or_default())
            .collect()
    }
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn all_same(values: &[Value]) -> bool {
    values.iter().all(|value| *value == values[0])
}

/// A seeded source of choices that is the same in a browser.
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.0 >> 33) % count as u64) as usize
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}
