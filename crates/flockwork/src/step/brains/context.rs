//! What the brain system reads and writes.

use crate::agents::storage::Agents;
use crate::base::message_log::{MessageLog, clip};
use crate::base::random::{Purpose, RandomStream};
use crate::json::name::Name;
use crate::minds::brain::{Controls, Me};
use crate::space::bounds::BoundsSettings;
use crate::space::environment::Environment;
use crate::state::archetype_table::ArchetypeTable;
use crate::state::compiled_archetype::Mind;

pub struct BrainContext<'a> {
    pub environment: &'a Environment,
    /// The bounds as the scene wrote them, which is how the host's functions are given them.
    pub bounds_settings: &'a BoundsSettings,
    pub archetypes: &'a ArchetypeTable,
    /// Only their states are written, never their columns.
    pub agents: &'a mut Agents,
    pub controls: &'a mut [Controls],
    pub messages: &'a mut MessageLog,
}

impl BrainContext<'_> {
    pub(super) fn archetypes_with_brain(&self, name: &Name) -> Vec<usize> {
        let compiled = &self.archetypes.compiled;
        let uses_it =
            |&index: &usize| matches!(&compiled[index].mind, Mind::Brain(own) if own == name);
        (0..compiled.len()).filter(uses_it).collect()
    }

    /// An agent's view of itself, with no memory in it yet.
    #[inline(always)]
    pub(super) fn me(&self, slot: usize) -> Me {
        let Agents { columns, states, .. } = &*self.agents;
        let archetype = self.archetypes.compiled_of(columns, slot);
        Me::new(columns, slot, &states[slot], &archetype.body, archetype.radius)
    }

    #[inline(always)]
    pub(super) fn random_stream(&self, slot: usize) -> RandomStream {
        self.environment.random_stream(self.agents.columns.id[slot], Purpose::Mind)
    }

    /// Takes a brain's `[accel, turn]` for one agent. One that is not finite counts as 0.
    #[inline(always)]
    pub(super) fn set_controls(&mut self, slot: usize, [accel, turn]: [f64; 2]) {
        let finite = |value: f64| if value.is_finite() { value as f32 } else { 0.0 };
        self.controls[slot] = Controls::new(finite(accel), finite(turn));
        let state = &mut self.agents.states[slot];
        state.request.halt = false;
        state.cues.error = None;
    }

    /// Stops an agent whose brain failed on this tick, and says why.
    pub(super) fn fail(&mut self, slot: usize, brain: &str, cause: &str) {
        let state = &mut self.agents.states[slot];
        state.request.halt = true;
        state.cues.error = Some(clip(cause).into());
        self.messages.report_failure("brain", brain, self.agents.columns.id[slot], cause);
    }
}
