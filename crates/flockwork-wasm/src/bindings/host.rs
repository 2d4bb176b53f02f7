//! Calls out to the brains and actions that are written in JavaScript.

use flockwork::Outcome;
use flockwork::boundary::{self, ActionCall, ActionSite, BrainCall};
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
    fn describe(host: &Host, archetype: u32, leaf: u32, description: &str);

    #[wasm_bindgen(method)]
    fn act(
        host: &Host,
        archetype: u32,
        leaf: u32,
        numbers: &[f64],
        memory: Option<&str>,
    ) -> ActionReply;

    type ActionReply;

    /// The index of its status among "success", "failure" and "running". With an error, it is 3.
    #[wasm_bindgen(method, getter)]
    fn outcome(reply: &ActionReply) -> u32;

    #[wasm_bindgen(method, getter)]
    fn error(reply: &ActionReply) -> String;

    /// It is NaN if no target was set.
    #[wasm_bindgen(method, getter, js_name = targetX)]
    fn target_x(reply: &ActionReply) -> f64;

    #[wasm_bindgen(method, getter, js_name = targetY)]
    fn target_y(reply: &ActionReply) -> f64;

    #[wasm_bindgen(method, getter)]
    fn memory(reply: &ActionReply) -> Option<String>;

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

    fn describe(&mut self, site: ActionSite, description: &str) {
        Host::describe(self, site.archetype, site.leaf, description);
    }

    fn act(&mut self, call: &ActionCall) -> Result<boundary::ActionReply, String> {
        // Even an empty string takes a while to cross.
        let memory = Some(call.memory).filter(|memory| !memory.is_empty());
        let reply = Host::act(self, call.site.archetype, call.site.leaf, call.numbers, memory);
        let outcome = match reply.outcome() {
            0 => Outcome::Success,
            1 => Outcome::Failure,
            2 => Outcome::Running,
            _ => return Err(reply.error()),
        };
        let x = reply.target_x();
        let target = (!x.is_nan()).then(|| [x, reply.target_y()]);
        Ok(boundary::ActionReply { outcome, target, memory: reply.memory() })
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
