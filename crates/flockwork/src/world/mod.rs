//! The public [`World`]: a state, with all that runs it and records it.
//!
//! Its methods are spread over this folder by what they do: `create` makes and opens a world, this
//! file runs it, [`edit_calls`] change it, and [`queries`] read it.

pub mod boundary;
mod create;
pub mod driving;
pub mod edit_calls;
pub mod events;
mod list_pointers;
mod long_texts;
pub mod queries;
mod replay;
pub mod scene_with_agents;
pub mod tables;

use crate::base::error::Result;
use crate::base::message_log::MessageLog;
use crate::edits::apply::EditSource;
use crate::edits::edit::{Edit, Reply};
use crate::edits::{apply, console};
use crate::json::decode;
use crate::minds::functions::Functions;
use crate::minds::model::evaluator::Faults;
use crate::minds::steering::settings::Steering;
use crate::query::warnings::{capped_radii, unused_labels};
use crate::save::journal::Journal;
use crate::save::recording::Origin;
use crate::state::State;
use crate::step::pipeline::{Phase, Pipeline};
use flockwork_reader::Value;
use list_pointers::ListsBefore;
use std::cell::Cell;

/// One simulation. A run is a function of its scene, its seed and its edits alone.
pub struct World {
    state: State,
    pipeline: Pipeline,
    functions: Functions,
    messages: MessageLog,
    /// What measures have had to warn of. They only read the world, so they cannot write to its log.
    measure_faults: Cell<Faults>,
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
            self.messages.tick = self.tick();
            // A stop is recorded as coming before the tick that the brain lost, so that a replay
            // loses that tick too.
            for brain in self.pipeline.take_stopped_brains() {
                let edit = if brain.is_skipped {
                    // If it is stopped for good on a later tick, that must be reported too.
                    self.messages.forget_failures(&brain.name);
                    Edit::SkipBrain { name: brain.name }
                } else {
                    Edit::StopBrain { name: brain.name, reason: brain.reason }
                };
                if apply::apply(&mut self.state, &edit, EditSource::Call).is_ok() {
                    self.journal.record(tick, &edit, decode::to_json(&edit));
                }
            }
        }
    }

    /// Applies an edit, and records it.
    fn apply(&mut self, edit: &Edit) -> Result<Reply> {
        self.apply_and_record(edit, decode::to_json(edit), EditSource::Call)
    }

    /// Applies an edit that is written as JSON, and records it as it was written.
    fn apply_json(&mut self, json: &Value) -> Result<Reply> {
        self.apply_and_record(
            &Edit::read(json, self.state.has_z())?,
            json.to_string(),
            EditSource::Call,
        )
    }

    /// The reply that an edit would get. It is applied to a copy of the state.
    fn rehearse(&self, edit: &Edit) -> Result<Reply> {
        apply::apply(&mut self.state.clone(), edit, EditSource::Call)
    }

    /// Applies an edit of a recording.
    fn apply_recorded(&mut self, json: &Value) -> Result<Reply> {
        self.apply_and_record(
            &Edit::read_recorded(json, self.state.has_z())?,
            json.to_string(),
            EditSource::Recording,
        )
    }

    fn apply_and_record(&mut self, edit: &Edit, json: String, source: EditSource) -> Result<Reply> {
        let lists = match (edit, source) {
            (Edit::Set { values, .. }, EditSource::Call) => ListsBefore::note(&self.state, values),
            _ => None,
        };
        let population = self.population_before(edit);
        let reply = apply::apply(&mut self.state, edit, source)?;
        if let Some(before) = population {
            self.note_events_of(edit, before);
        }
        let widened = lists.and_then(|lists| lists.follow(&mut self.state));
        let json = widened.as_ref().map_or(json, decode::to_json);
        let edit = widened.as_ref().unwrap_or(edit);
        if let Some(name) = edit.function_name() {
            self.messages.forget_failures(name);
        }
        if let Edit::DefineBrain { name, .. } = edit {
            self.messages.forget_odd_answer(name);
        }
        self.warn_of(edit);
        self.state.faults.report(&mut self.messages);
        for warning in std::mem::take(&mut self.state.warnings) {
            self.messages.warn(&warning);
        }
        if let Edit::SkipBrain { name } = edit {
            self.pipeline.skip_brain(name);
        }
        let is_question = matches!(edit, Edit::Command { line } if console::is_question(line));
        if !is_question {
            self.journal.record(self.tick(), edit, json);
        }
        Ok(reply)
    }

    /// Logs what is odd in the settings that an edit has given.
    fn warn_of(&mut self, edit: &Edit) {
        match edit {
            Edit::Set { .. } | Edit::LoadAsset { .. } => self.warn_of_odd_settings(),
            Edit::Assign { mind, .. } => {
                let steering = mind
                    .get("steering")
                    .and_then(|given| Steering::read(given, self.state.has_z()).ok());
                for warning in steering.iter().flat_map(Steering::warnings) {
                    self.messages.warn_once(&format!("An assigned mind: {warning}"));
                }
            }
            _ => {}
        }
    }

    fn warn_of_odd_settings(&mut self) {
        for warning in [capped_radii(&self.state), unused_labels(&self.state)].concat() {
            self.messages.warn_once(&warning);
        }
    }
}
