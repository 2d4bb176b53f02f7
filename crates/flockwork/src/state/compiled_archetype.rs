//! An archetype in the form that a tick wants. It is never saved, since it can be compiled again.

use super::archetype_formulas::ArchetypeFormulas;
use super::compiled_tree::CompiledTree;
use crate::agents::agent_state::Blackboard;
use crate::bodies::Body;
use crate::json::name::Name;
use crate::minds::components::Component;
use crate::minds::model::steps::CompiledStep;
use crate::neighbors::rows::Neighborhood;
use crate::scene::prefab::Prefab;
use std::rc::Rc;

#[derive(Clone)]
pub struct CompiledArchetype {
    pub body: Body,
    pub radius: f32,
    pub speed_factor: f32,
    pub mind: Mind,
    /// The bit of each [`Component`] that its agents always have.
    pub components: u32,
    pub prefab: Rc<str>,
    pub settings: Rc<Prefab>,
    /// Present if it has any formulas.
    pub formulas: Option<Rc<ArchetypeFormulas>>,
    pub senses: Rc<[Neighborhood]>,
    /// If the update uses its senses: a set whose grid has its agents in an order by place.
    pub update_set: Option<usize>,
    /// Whether its body has a `speedFactor`.
    pub has_speed_formula: bool,
    /// Whether each of its agents has a speed factor of its own.
    pub has_own_speed: bool,
}

#[derive(Clone)]
pub enum Mind {
    None,
    /// Steers by the plan of this index in the archetype table.
    Steering(u32),
    Tree(TreeMind),
    Brain(Name),
    /// A program gives each agent its wanted velocity. A bird still keeps out of the obstacles that its
    /// own steering avoids.
    Driven {
        avoided_layers: Vec<Name>,
    },
}

#[derive(Clone)]
pub struct TreeMind {
    pub tree: Rc<CompiledTree>,
    /// The index of the group whose hive runs the tree in unison. `None` if each agent runs its own.
    pub unison_group: Option<usize>,
    /// The label that its agents gather under, if the tree has a `flock_move`.
    pub flock_label: Option<Name>,
    pub steer_leaves: Vec<SteerLeaf>,
}

/// A `steer` leaf of a tree, and the index of the plan that it steers by.
#[derive(Clone, Copy)]
pub struct SteerLeaf {
    pub leaf: u32,
    pub plan: u32,
}

impl CompiledArchetype {
    /// Whether its agents collide. Birds do not.
    #[inline(always)]
    pub fn is_solid(&self) -> bool {
        !matches!(self.body, Body::Bird(_))
    }

    /// Whether its agents' speed factors may differ, so that they cannot be moved four at a time.
    #[inline(always)]
    pub fn has_speed_by_agent(&self) -> bool {
        self.has_speed_formula | self.has_own_speed
    }

    /// The speed that its tree walks at, but for the factor of a formula or of a single agent.
    #[inline(always)]
    pub fn tree_speed(&self, blackboard: &Blackboard) -> f32 {
        // With a multiplier of 0 it would never get there, so the default stands in.
        let multiplier = blackboard.speed_multiplier.filter(|&multiplier| multiplier > 0.0);
        let multiplier = multiplier.unwrap_or(self.body.default_speed_multiplier());
        self.body.base_speed() * multiplier * self.speed_factor
    }

    pub fn steps(&self) -> &[CompiledStep] {
        self.formulas.as_ref().map_or(&[], |formulas| &formulas.steps)
    }

    #[inline(always)]
    pub fn tree_mind(&self) -> Option<&TreeMind> {
        if let Mind::Tree(mind) = &self.mind { Some(mind) } else { None }
    }
}

/// The bits of the components that an agent of this prefab always has.
pub(super) fn components_of(prefab: &Prefab) -> u32 {
    Component::FleeOnHit.bit_if(prefab.flee_on_hit.is_some())
        | Component::FindNearbyPlayers.bit_if(prefab.find_nearby_players.is_some())
        | Component::AttackOnHit.bit_if(prefab.attack_on_hit.is_some())
        | Component::TerritoryDistance.bit_if(prefab.territory_distance == Some(true))
        | Component::Health.bit()
}
