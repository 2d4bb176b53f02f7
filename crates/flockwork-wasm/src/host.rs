//! Calls out to the brains and actions that are written in JavaScript.

use flockwork::boundary::{self, BrainCall};
use js_sys::Float64Array;
use wasm_bindgen::prelude::*;

// None of these may throw: an exception that passed through Rust would leave the world locked.
#[wasm_bindgen]
extern "C" {
    /// `www/api/host/host.js`.
    pub type Host;

    #[wasm_bindgen(method)]
    fn think(host: &Host, name: &str, source: Option<&str>, numbers: &[f64], text: &str)
    -> Verdict;

    #[wasm_bindgen(method)]
    fn act(host: &Host, name: &str, request: &str) -> String;

    type Verdict;

    /// Absent when the brain was stopped; `text` is then the reason.
    #[wasm_bindgen(method, getter)]
    fn controls(verdict: &Verdict) -> Option<Float64Array>;

    #[wasm_bindgen(method, getter)]
    fn text(verdict: &Verdict) -> String;
}

impl boundary::Host for Host {
    fn think(&mut self, call: &BrainCall, controls: &mut [f64]) -> Result<String, String> {
        let verdict = Host::think(self, call.name, call.source, call.numbers, call.text);
        match verdict.controls().filter(|given| given.length() as usize == controls.len()) {
            Some(given) => {
                given.copy_to(controls);
                Ok(verdict.text())
            }
            None => Err(verdict.text()),
        }
    }

    fn act(&mut self, name: &str, request: &str) -> String {
        Host::act(self, name, request)
    }
}

/// The functions that a world is made with.
#[wasm_bindgen]
#[derive(Default)]
pub struct Functions(pub(crate) flockwork::Functions);

#[wasm_bindgen]
impl Functions {
    /// Brains and actions of these names, which `host` runs.
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host, brains: Vec<String>, actions: Vec<String>) -> Self {
        Self(boundary::hosted(Box::new(host), brains, actions))
    }
}
