//! Brains: functions from sensor views to controls.

mod batch;
mod builtin;
mod sensors;
mod views;

pub use batch::pack_me;
pub use builtin::BUILT_IN;
pub use sensors::Sensors;
pub use views::{Brain, Controls, Me, Neighbor, Thing, Tools};

use crate::agents::storage::Agents;
use crate::base::message_log::{MessageLog, clip};
use crate::base::random::{Purpose, RandomStream};
use crate::json::name::Name;
use crate::minds::functions::Functions;
use crate::scene::format::Scene;
use crate::scene::library::BrainEntry;
use crate::space::bounds::BoundsSettings;
use crate::space::environment::Environment;
use crate::state::State;
use crate::state::archetype::Mind;
use batch::{Answer, Batch};
use glam::Vec2;

/// The plain values among a host function's `tools`.
#[derive(serde::Serialize)]
pub struct Setting<'a> {
    dt: f64,
    time: f64,
    bounds: &'a BoundsSettings,
}

impl<'a> Setting<'a> {
    pub fn of(environment: &Environment, scene: &'a Scene) -> Self {
        Self { dt: environment.precise_dt, time: environment.time(), bounds: &scene.bounds }
    }
}

/// Working memory for brains.
#[derive(Default)]
pub struct Brains {
    sensors: Sensors,
    agents: Vec<Neighbor>,
    things: Vec<Thing>,
    batch: Batch,
    answers: Vec<Answer>,
    /// The sandboxed brains that overran on this tick, and why.
    pub stopped: Vec<(Name, String)>,
}

/// Where the verdicts of brains go.
struct Outbox<'a> {
    intents: &'a mut [Vec2],
    messages: &'a mut MessageLog,
}

impl Outbox<'_> {
    #[inline]
    fn deliver(
        &mut self,
        agents: &mut Agents,
        slot: usize,
        name: &str,
        verdict: Result<[f64; 2], &str>,
    ) {
        let life = &mut agents.states[slot];
        let control = |value: f64| if value.is_finite() { value as f32 } else { 0.0 };
        self.intents[slot] = verdict.map_or(Vec2::ZERO, |controls| controls.map(control).into());
        life.request.halt = verdict.is_err();
        life.cues.error = verdict.err().map(|cause| clip(cause).into());
        if let Err(cause) = verdict {
            self.messages.report_failure("brain", name, agents.columns.id[slot], cause);
        }
    }
}

fn stream(state: &State, slot: usize) -> RandomStream {
    RandomStream::new(
        state.environment.seed,
        state.agents.columns.id[slot],
        Purpose::Mind,
        state.environment.tick,
    )
}

/// The kinds whose mind is the brain called `name`.
fn users(state: &State, name: &str) -> Vec<usize> {
    let uses = |archetype: &usize| matches!(&state.archetypes.compiled[*archetype].mind, Mind::Brain(own) if **own == *name);
    (0..state.archetypes.compiled.len()).filter(uses).collect()
}

impl Brains {
    /// Writes the controls of every agent that has a brain.
    pub fn think(
        &mut self,
        state: &mut State,
        functions: &mut Functions,
        messages: &mut MessageLog,
        intents: &mut [Vec2],
    ) {
        self.sensors.is_indexed = false;
        let mut outbox = Outbox { intents, messages };
        let mut hosted: Vec<BrainEntry> = Vec::new();
        for archetype in 0..state.archetypes.compiled.len() {
            let Mind::Brain(name) = &state.archetypes.compiled[archetype].mind else { continue };
            let own = functions.brains.iter_mut().find(|(known, _)| **known == **name);
            match (state.library.brain(name), own) {
                (Some(BrainEntry { source: None, .. }), Some((_, Some(brain)))) => {
                    let senses = brain.senses();
                    self.think_natively(state, archetype, (&mut **brain, senses), &mut outbox);
                }
                (Some(entry), _) if hosted.iter().any(|known| known.name == entry.name) => {}
                (Some(entry), _) => hosted.push(entry.clone()),
                (None, _) => {
                    if let Some((_, mut brain, senses)) =
                        BUILT_IN.into_iter().find(|it| *it.0 == **name)
                    {
                        self.think_natively(state, archetype, (&mut brain, senses), &mut outbox);
                    }
                }
            }
        }
        for brain in hosted {
            self.think_in_host(state, &brain, functions, &mut outbox);
        }
    }

    fn think_natively(
        &mut self,
        state: &mut State,
        archetype: usize,
        (brain, senses): (&mut dyn Brain, bool),
        outbox: &mut Outbox,
    ) {
        for slot in state.agents.slots_of(archetype) {
            let mut tools = Tools::new(&state.environment, stream(state, slot));
            let State { environment, archetypes, agents, .. } = state;
            let role = &archetypes.compiled[archetype];
            let Mind::Brain(name) = &role.mind else { return };
            self.agents.clear();
            self.things.clear();
            if senses {
                let columns = &agents.columns;
                self.sensors.sense(environment, columns, slot, role.settings.sensor_range());
                self.sensors.views(
                    (environment, columns, &archetypes.compiled),
                    columns.position(slot),
                    (&mut self.agents, &mut self.things),
                );
            }
            let life = &mut agents.states[slot];
            let mut me = Me::of(&agents.columns, slot, role, life);
            let verdict = me.remembering(&mut life.blackboard.number_memory, |me| {
                brain.think(me, &self.agents, &self.things, &mut tools)
            });
            let verdict = verdict
                .as_ref()
                .map(|it| [it.accel.into(), it.turn.into()])
                .map_err(String::as_str);
            outbox.deliver(agents, slot, name, verdict);
        }
    }

    fn think_in_host(
        &mut self,
        state: &mut State,
        brain: &BrainEntry,
        functions: &mut Functions,
        outbox: &mut Outbox,
    ) {
        let archetypes = users(state, &brain.name);
        self.answers.clear();
        let result = match (&brain.stopped, &mut functions.host) {
            (Some(reason), _) => Err(reason.clone()),
            (None, None) => Err("Source text runs only in JavaScript.".into()),
            (None, Some(host)) => {
                self.ask(state, &archetypes, brain, &mut **host).inspect_err(|reason| {
                    self.stopped.push((brain.name.clone(), reason.clone()));
                })
            }
        };
        if let Err(reason) = result {
            for archetype in archetypes {
                for slot in state.agents.slots_of(archetype) {
                    outbox.deliver(&mut state.agents, slot, &brain.name, Err(&reason));
                }
            }
            return;
        }
        for Answer { slot, controls, memory, error } in self.answers.drain(..) {
            if let Some(memory) = memory {
                state.agents.states[slot].blackboard.json_memory = memory;
            }
            outbox.deliver(
                &mut state.agents,
                slot,
                &brain.name,
                error.as_deref().map_or(Ok(controls), Err),
            );
        }
    }

    /// Collects every answer before any is used, so that a brain that overruns loses the whole tick.
    fn ask(
        &mut self,
        state: &State,
        archetypes: &[usize],
        brain: &BrainEntry,
        host: &mut dyn crate::minds::functions::Host,
    ) -> Result<(), String> {
        let Agents { columns, states, .. } = &state.agents;
        for slot in archetypes.iter().flat_map(|&archetype| state.agents.slots_of(archetype)) {
            let role = state.role(slot);
            self.sensors.sense(&state.environment, columns, slot, role.settings.sensor_range());
            let me = Me::of(columns, slot, role, &states[slot]);
            self.batch.push(columns, (slot, &me, stream(state, slot).bits()), &self.sensors);
            if self.batch.is_full() {
                self.batch.send(state, brain, host, &mut self.answers)?;
            }
        }
        self.batch.send(state, brain, host, &mut self.answers)
    }
}
