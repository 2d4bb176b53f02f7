//! An archetype in the form that a tick wants. It is never saved, since it can be compiled again.

use super::compiled_tree::CompiledTree;
use crate::bodies::Body;
use crate::json::name::Name;
use crate::minds::components::Component;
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
}

#[derive(Clone)]
pub enum Mind {
    None,
    /// Steers by the plan of this index in the archetype table.
    Steering(u32),
    Tree(TreeMind),
    Brain(Name),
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
