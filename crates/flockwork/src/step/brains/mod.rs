//! The brain system: it gathers what each agent senses, and asks its brain for controls.
//!
//! A Rust brain is called once for each agent. One of the host's is called once for them all.

mod context;
mod host_batch;
mod native;
mod remark;

pub use context::BrainContext;

use crate::json::name::Name;
use crate::minds::builtin_brains::BUILTIN_BRAINS;
use crate::minds::functions::Functions;
use crate::minds::host::Host;
use crate::neighbors::grid::SearchRadii;
use crate::neighbors::sensors::Sensors;
use crate::scene::library::{BrainEntry, Library};
use crate::state::compiled_archetype::Mind;
use host_batch::{Answer, HostBatch};
use native::NativeRunner;

/// To stop a sandboxed brain takes its whole budget of work. After this many stops on one tick, the
/// rest get only a small ration. One that overruns its ration may be correct, so it loses only that
/// tick. The first brains of a tick are never rationed, so every brain gets a full try in the end.
const MOST_STOPS_PER_TICK: usize = 2;
const SKIPPED_REASON: &str = "It was stopped for one tick, whose time other brains had used up.";

/// A sandboxed brain that ran out of time or memory.
pub struct StoppedBrain {
    pub name: Name,
    pub reason: String,
    /// Whether it overran only a ration, and runs again on the next tick.
    pub is_skipped: bool,
}

/// Working memory for brains.
#[derive(Default)]
pub struct BrainSystem {
    sensors: Sensors,
    native: NativeRunner,
    batch: HostBatch,
    answers: Vec<Answer>,
    /// Those that were stopped on this tick.
    pub stopped: Vec<StoppedBrain>,
    /// Those that lose the coming tick, because they did in the recording that is being replayed.
    pub to_skip: Vec<Name>,
}

impl BrainSystem {
    /// Writes the controls of every agent that has a brain.
    pub fn think(
        &mut self,
        context: &mut BrainContext,
        library: &Library,
        functions: &mut Functions,
    ) {
        self.sensors.begin_tick(sensor_ranges(context));
        let mut hosted: Vec<&BrainEntry> = Vec::new();
        for (index, archetype) in context.archetypes.compiled.iter().enumerate() {
            let Mind::Brain(name) = &archetype.mind else { continue };
            let Some(entry) = library.brain(name) else {
                let builtin = BUILTIN_BRAINS.iter().find(|brain| brain.name == name.as_str());
                if let Some(mut brain) = builtin.copied() {
                    self.native.think(context, &mut self.sensors, index, name, &mut brain);
                }
                continue;
            };
            if entry.source.is_none()
                && let Some(brain) = functions.brains.native(name)
            {
                self.native.think(context, &mut self.sensors, index, name, brain);
            } else if !hosted.iter().any(|known| known.name == entry.name) {
                hosted.push(entry);
            }
        }
        for brain in hosted {
            self.think_in_host(context, brain, &mut functions.host);
        }
        self.to_skip.clear();
    }

    fn think_in_host(
        &mut self,
        context: &mut BrainContext,
        brain: &BrainEntry,
        host: &mut Option<Box<dyn Host>>,
    ) {
        let result = match (&brain.stopped, host) {
            (Some(reason), _) => Err(reason.clone()),
            (None, None) => Err("Source text runs only in JavaScript.".into()),
            (None, Some(_)) if self.to_skip.contains(&brain.name) => Err(SKIPPED_REASON.into()),
            (None, Some(host)) => {
                let is_rationed =
                    brain.source.is_some() && self.stopped.len() >= MOST_STOPS_PER_TICK;
                self.batch.is_rationed = is_rationed;
                self.ask_host(context, brain, &mut **host).map_err(|reason| {
                    let reason = if is_rationed { SKIPPED_REASON.into() } else { reason };
                    let name = brain.name.clone();
                    self.stopped.push(StoppedBrain {
                        name,
                        reason: reason.clone(),
                        is_skipped: is_rationed,
                    });
                    reason
                })
            }
        };
        if let Err(reason) = result {
            for archetype in context.archetypes_with_brain(&brain.name) {
                for slot in context.agents.slots_of(archetype) {
                    context.fail(slot, &brain.name, &reason, None);
                }
            }
            return;
        }
        let has_z = context.environment.bounds.has_z;
        for Answer { slot, controls, climb, memory, error, remark } in self.answers.drain(..) {
            if let Some(memory) = memory {
                context.agents.states[slot].blackboard.json_memory = memory;
            }
            if let Some(cause) = error {
                context.fail(slot, &brain.name, &cause, remark.and_then(|remark| remark.place()));
                continue;
            }
            if let Some(remark) = remark {
                context.warn(slot, &brain.name, &|| remark.odd_answer(has_z));
            }
            context.set_controls(slot, &brain.name, controls);
            if climb != 0.0 {
                context.set_climb(slot, &brain.name, climb);
            }
        }
    }

    /// Collects every answer before any is used, so that a brain that overruns loses the whole tick
    /// and not just the end of it. The error is why it had to be stopped.
    fn ask_host(
        &mut self,
        context: &BrainContext,
        brain: &BrainEntry,
        host: &mut dyn Host,
    ) -> Result<(), String> {
        self.answers.clear();
        for archetype in context.archetypes_with_brain(&brain.name) {
            let range = context.archetypes.compiled[archetype].settings.sensor_range();
            for slot in context.agents.slots_of(archetype) {
                self.sensors.sense(context.environment, &context.agents.columns, slot, range);
                self.batch.push(context, slot, &self.sensors);
                if self.batch.is_full() {
                    self.batch.send(context, brain, host, &mut self.answers)?;
                }
            }
        }
        self.batch.send(context, brain, host, &mut self.answers)
    }
}

/// How far the agents that have a brain see.
fn sensor_ranges(context: &BrainContext) -> SearchRadii {
    let mut ranges = SearchRadii::default();
    for (index, archetype) in context.archetypes.compiled.iter().enumerate() {
        if matches!(archetype.mind, Mind::Brain(_)) {
            ranges.add(archetype.settings.sensor_range(), context.agents.slots_of(index).len());
        }
    }
    ranges
}
