//! Calls out to the brains and actions that are written in JavaScript.

use flockwork::boundary::{self, BrainCall};
use js_sys::Float64Array;
use wasm_bindgen::prelude::*;

// None of these may throw: an exception that passed through Rust would end the world, as a trap does.
#[wasm_bindgen]
extern "C" {
    /// The class of `www/api/host/host.js`.
    pub type Host;

    #[wasm_bindgen(method)]
    fn think(
        host: &Host,
        name: &str,
        source: Option<&str>,
        numbers: &[f64],
        text: &str,
    ) -> BatchReply;

    #[wasm_bindgen(method)]
    fn act(host: &Host, name: &str, request: &str) -> String;

    type BatchReply;

    /// Two for each agent, or three in space. It is absent when the brain had to be stopped.
    #[wasm_bindgen(method, getter)]
    fn controls(reply: &BatchReply) -> Option<Float64Array>;

    /// The changes to memories and the errors, as JSON, or else why the brain was stopped.
    #[wasm_bindgen(method, getter)]
    fn text(reply: &BatchReply) -> String;
}

impl boundary::Host for Host {
    fn think(&mut self, call: &BrainCall, controls: &mut [f64]) -> Result<String, String> {
        let reply = Host::think(self, call.name, call.source, call.numbers, call.text);
        match reply.controls() {
            Some(given) if given.length() as usize == controls.len() => {
                given.copy_to(controls);
                Ok(reply.text())
            }
            _ => Err(reply.text()),
        }
    }

    fn act(&mut self, name: &str, request: &str) -> String {
        Host::act(self, name, request)
    }
}

/// The functions that a world is made with.
#[wasm_bindgen]
#[derive(Default)]
pub struct Functions {
    pub(super) inner: flockwork::Functions,
}

#[wasm_bindgen]
impl Functions {
    /// Brains and actions of these names, which `host` runs.
    #[wasm_bindgen(constructor)]
    pub fn new(host: Host, brains: Vec<String>, actions: Vec<String>) -> Self {
        Self { inner: boundary::hosted_functions(Box::new(host), &brains, &actions) }
    }
}
