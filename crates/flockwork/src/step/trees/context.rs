//! What the tree system reads and writes.

use super::agent::TreeAgent;
use super::hosted::HostedActions;
use crate::agents::flock_center::FlockCenter;
use crate::agents::storage::Agents;
use crate::base::message_log::MessageLog;
use crate::json::name::Name;
use crate::minds::functions::Functions;
use crate::minds::model::evaluator::{ArchetypeTraits, Evaluator, ModelView, Owners};
use crate::minds::model::formulas::Formulas;
use crate::neighbors::index::SpatialIndex;
use crate::space::bounds::BoundsSettings;
use crate::space::environment::Environment;
use crate::state::archetype_formulas::LeafFormulas;
use crate::state::archetype_table::ArchetypeTable;
use crate::state::compiled_archetype::TreeMind;
use glam::Vec2;
use std::cell::Cell;

/// All that leaves may touch.
pub struct TreeContext<'a> {
    pub environment: &'a Environment,
    /// The bounds as the scene wrote them, which is how the host's functions are given them.
    pub bounds_settings: &'a BoundsSettings,
    pub archetypes: &'a ArchetypeTable,
    pub flock_centers: &'a [FlockCenter],
    /// The index of the centre that was last looked up. It starts at 0.
    pub last_center: Cell<usize>,
    pub index: &'a SpatialIndex,
    /// Only their states are written, never their columns.
    pub agents: &'a mut Agents,
    /// By slot: the velocity that each agent wants.
    pub velocities: &'a mut [Vec2],
    pub archetype_traits: &'a dyn ArchetypeTraits,
    pub evaluator: &'a mut Evaluator,
    pub functions: &'a mut Functions,
    pub hosted: &'a mut HostedActions,
    pub messages: &'a mut MessageLog,
}

impl<'a> TreeContext<'a> {
    #[inline(always)]
    pub(super) fn agent(&mut self, slot: usize) -> TreeAgent<'_> {
        let Agents { columns, states, .. } = &mut *self.agents;
        TreeAgent {
            id: columns.id[slot],
            position: columns.position(slot),
            direction: columns.direction(slot),
            archetype: self.archetypes.compiled_of(columns, slot),
            state: &mut states[slot],
            wanted_velocity: &mut self.velocities[slot],
            environment: self.environment,
        }
    }

    pub(super) fn mind(&self, slot: usize) -> Option<&'a TreeMind> {
        self.archetypes.compiled_of(&self.agents.columns, slot).tree_mind()
    }

    /// The centre of the flock that an agent gathers with.
    pub(super) fn flock_center(&self, slot: usize) -> Option<&'a FlockCenter> {
        let label = self.mind(slot)?.flock_label.as_ref()?;
        // Agents and centres both come in the order of the archetypes. So however many flocks there
        // are, the centre is nearly always the last one that was asked for, or the next.
        let last = self.last_center.get();
        let mut indexes = (last..self.flock_centers.len()).chain(0..last);
        let index = indexes.find(|&index| self.flock_centers[index].label == *label)?;
        self.last_center.set(index);
        Some(&self.flock_centers[index])
    }

    /// Whether the formula of a `check` leaf is true for an agent.
    pub(super) fn is_formula_true(&mut self, slot: usize, leaf: u32) -> bool {
        let archetype = self.archetypes.compiled_of(&self.agents.columns, slot);
        let Some(LeafFormulas::Check(formulas)) =
            archetype.formulas.as_ref().and_then(|formulas| formulas.of_leaf(leaf))
        else {
            return false;
        };
        let index = Some((self.index, &self.archetypes.sets));
        let view = ModelView {
            environment: self.environment,
            agents: self.agents,
            archetypes: self.archetype_traits,
            index,
        };
        self.evaluator.run(formulas, &Owners::new(&[slot as u32], &archetype.senses), &view);
        self.evaluator.read(formulas, Formulas::ONLY).number(0).is_some_and(|truth| truth != 0.0)
    }

    /// Whether any other carrier of a label is within `radius` of an agent.
    pub(super) fn is_group_near(&self, slot: usize, label: &Name, radius: f32) -> bool {
        let Some(set) = self.archetypes.sets.of_group(label) else { return false };
        let mut search = self.index.search(set, &self.agents.columns, &self.environment.bounds);
        search.has_any_within(slot, radius)
    }
}
