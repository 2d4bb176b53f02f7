//! The public [`World`]: a state, with all that runs it and records it.
//!
//! Its methods are spread over this folder by what they do: `create` makes and opens a world, this
//! file runs it, [`edit_calls`] change it, and [`queries`] read it.

pub mod boundary;
mod create;
pub mod edit_calls;
pub mod queries;
mod replay;

use crate::base::error::Result;
use crate::base::message_log::MessageLog;
use crate::edits::edit::{Edit, Reply};
use crate::edits::{apply, console};
use crate::json::decode;
use crate::minds::functions::Functions;
use crate::save::journal::Journal;
use crate::save::recording::Origin;
use crate::state::State;
use crate::step::pipeline::{Phase, Pipeline};
use flockwork_reader::Value;

/// One simulation. A run is a function of its scene, its seed and its edits alone.
pub struct World {
    state: State,
    pipeline: Pipeline,
    functions: Functions,
    messages: MessageLog,
    origin: Origin,
    journal: Journal,
    matches_recording: Option<bool>,
}

impl World {
    /// Runs so many ticks.
    pub fn step(&mut self, ticks: u64) {
        self.run(ticks, &mut |_| {});
    }

    /// Runs ticks, and tells `phase_ended` as each phase of each one ends.
    fn run(&mut self, ticks: u64, phase_ended: &mut dyn FnMut(Phase)) {
        for _ in 0..ticks {
            let tick = self.tick();
            self.pipeline.tick(
                &mut self.state,
                &mut self.functions,
                &mut self.messages,
                phase_ended,
            );
            // A stop is recorded as coming before the tick that the brain lost, so that a replay
            // loses that tick too.
            for brain in self.pipeline.take_stopped_brains() {
                let edit = Edit::StopBrain { name: brain.name, reason: brain.reason };
                if apply::apply(&mut self.state, &edit).is_ok() {
                    self.journal.record(tick, &edit, decode::to_json(&edit));
                }
            }
        }
    }

    /// Applies an edit, and records it.
    fn apply(&mut self, edit: &Edit) -> Result<Reply> {
        self.apply_and_record(edit, decode::to_json(edit))
    }

    /// Applies an edit that is written as JSON, and records it as it was written.
    fn apply_json(&mut self, json: &Value) -> Result<Reply> {
        self.apply_and_record(&Edit::read(json)?, json.to_string())
    }

    /// Applies an edit of a recording.
    fn apply_recorded(&mut self, json: &Value) -> Result<Reply> {
        self.apply_json(json)
    }

    fn apply_and_record(&mut self, edit: &Edit, json: String) -> Result<Reply> {
        let reply = apply::apply(&mut self.state, edit)?;
        if let Some(name) = edit.function_name() {
            self.messages.forget_failures(name);
        }
        let is_question = matches!(edit, Edit::Command { line } if console::is_question(line));
        if !is_question {
            self.journal.record(self.tick(), edit, json);
        }
        Ok(reply)
    }
}
