//! What the brain system reads and writes.

use super::remark::CANNOT_CLIMB;
use crate::agents::storage::Agents;
use crate::base::message_log::{MessageLog, clip};
use crate::base::random::{Purpose, RandomStream};
use crate::json::name::Name;
use crate::minds::brain::{Controls, Me};
use crate::space::bounds::BoundsSettings;
use crate::space::environment::Environment;
use crate::state::archetype_table::ArchetypeTable;
use crate::state::compiled_archetype::Mind;
use flockwork_reader::Position;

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
    pub(super) fn set_controls(&mut self, slot: usize, brain: &str, [accel, turn]: [f64; 2]) {
        let accel = if accel.is_finite() { accel } else { self.not_finite(slot, brain, "accel") };
        let turn = if turn.is_finite() { turn } else { self.not_finite(slot, brain, "turn") };
        self.controls[slot] = Controls::new(accel as f32, turn as f32);
        let state = &mut self.agents.states[slot];
        state.request.halt = false;
        state.cues.error = None;
    }

    /// Takes a brain's `climb`, after its other controls. It is called only for one that is not 0.
    #[inline(never)]
    pub(super) fn set_climb(&mut self, slot: usize, brain: &str, climb: f64) {
        let columns = &self.agents.columns;
        if !columns.has_z || self.archetypes.compiled_of(columns, slot).is_solid() {
            return self.warn(slot, brain, &|| CANNOT_CLIMB.into());
        }
        let climb = if climb.is_finite() { climb } else { self.not_finite(slot, brain, "climb") };
        self.controls[slot].climb = climb as f32;
    }

    /// Warns of a control that is not finite, and gives the value that it counts as.
    #[cold]
    fn not_finite(&mut self, slot: usize, brain: &str, control: &str) -> f64 {
        self.warn(slot, brain, &|| {
            format!("no finite number for \"{control}\", which counts as 0.")
        });
        0.0
    }

    /// Warns of an odd answer. `describe` gives the words that follow "it returned".
    pub(super) fn warn(&mut self, slot: usize, brain: &str, describe: &dyn Fn() -> String) {
        self.messages.warn_of_odd_answer(brain, self.agents.columns.id[slot], describe);
    }

    /// Stops an agent whose brain failed on this tick. It says why, and where if that is known.
    pub(super) fn fail(&mut self, slot: usize, brain: &str, cause: &str, at: Option<Position>) {
        let state = &mut self.agents.states[slot];
        state.request.halt = true;
        state.cues.error = Some(clip(cause).into());
        self.messages.report_brain(brain, self.agents.columns.id[slot], cause, at);
    }
}
