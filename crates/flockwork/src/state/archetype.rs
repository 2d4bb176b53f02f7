//! What agents have in common.
//!
//! Agents that agree on prefab, labels, skin, mind, speed factor and hive are of one *archetype*,
//! so all of that costs each of them only the four bytes of an index. To change any of it for some
//! agents is to move them to another archetype.

use crate::agents::groups::Groups;
use crate::json::name::{Name, add_name};
use crate::json::skin::Skin;
use crate::minds::steering::settings::Steering;
use crate::scene::prefab::Prefab;
use std::rc::Rc;

#[derive(Clone, PartialEq)]
pub struct Archetype {
    pub prefab: Name,
    /// Its group labels. The first is its flock.
    pub groups: Vec<Name>,
    /// A skin in place of the prefab's.
    pub skin: Option<Skin>,
    /// A mind in place of the prefab's. The agent remembers where its own stood meanwhile.
    pub assigned: Option<MindSpec>,
    pub speed_factor: f32,
    /// Whether each of its agents has a speed factor of its own. The one above is then 1.
    pub has_own_speed: bool,
    /// Whether each of its agents has a wanted velocity that stands in for its mind.
    pub is_driven: bool,
    /// The label of its hive.
    pub hive: Option<Name>,
    /// The prefab, with its parents merged in.
    pub settings: Rc<Prefab>,
}

/// Names a mind, before it is compiled.
#[derive(Clone, PartialEq)]
pub enum MindSpec {
    /// Its own run of a tree. `flock_move` gathers those who have the same `label` here.
    Tree {
        name: Name,
        label: Name,
    },
    /// Its hive's run of a tree.
    Unison,
    Steering(Rc<Steering>),
    Brain(Name),
}

impl Archetype {
    /// The archetype that a prefab spawns with.
    pub fn new(prefab: Name, settings: Prefab) -> Self {
        let mut groups = Vec::new();
        for label in &settings.groups {
            add_name(&mut groups, label);
        }
        Self {
            prefab,
            groups,
            skin: None,
            assigned: None,
            speed_factor: 1.0,
            has_own_speed: false,
            is_driven: false,
            hive: None,
            settings: Rc::new(settings),
        }
    }

    /// Its first label, or its prefab when it has none.
    pub fn flock(&self) -> &Name {
        self.groups.first().unwrap_or(&self.prefab)
    }

    pub fn skin(&self) -> &str {
        self.skin.as_ref().unwrap_or(&self.settings.skin)
    }

    /// Gives all of its agents one speed factor, in place of any of their own.
    pub fn set_speed_factor(&mut self, factor: f32) {
        self.speed_factor = factor;
        self.has_own_speed = false;
    }

    pub fn carries(&self, label: &str) -> bool {
        self.groups.iter().any(|own| own.as_str() == label)
    }

    pub fn is_in_hive(&self, label: &str) -> bool {
        self.hive.as_deref() == Some(label)
    }

    pub fn is_in_unison(&self) -> bool {
        self.assigned == Some(MindSpec::Unison)
    }

    /// The mind in charge: the assigned one, or else its own.
    pub fn mind(&self) -> Option<MindSpec> {
        self.assigned.clone().or_else(|| self.own_mind())
    }

    /// The prefab's mind.
    pub fn own_mind(&self) -> Option<MindSpec> {
        if let Some(steering) = &self.settings.steering {
            return Some(MindSpec::Steering(Rc::new(steering.clone())));
        }
        if let Some(name) = &self.settings.behavior {
            return Some(MindSpec::Tree { name: name.clone(), label: self.flock().clone() });
        }
        self.settings.brain.clone().map(MindSpec::Brain)
    }

    /// The name of the tree that is in charge, if the mind in charge is a tree.
    pub fn running_tree<'a>(&'a self, groups: &'a Groups) -> Option<&'a Name> {
        match &self.assigned {
            None => self.settings.behavior.as_ref(),
            Some(MindSpec::Tree { name, .. }) => Some(name),
            Some(MindSpec::Unison) => groups.hive(self.hive.as_ref()?)?.unison_tree(),
            Some(MindSpec::Steering(_) | MindSpec::Brain(_)) => None,
        }
    }

    /// Whether the brain of this name is in charge.
    pub fn runs_brain(&self, name: &Name) -> bool {
        matches!(self.mind(), Some(MindSpec::Brain(brain)) if brain == *name)
    }

    /// The label that a spawn's own tree is assigned to, unless the spawn names another.
    pub fn default_assignee(&self) -> &Name {
        self.hive.as_ref().unwrap_or(self.flock())
    }

    /// The tree that it has been assigned, and its prefab's own, which `restore` would resume.
    pub fn tree_names(&self) -> impl Iterator<Item = &Name> {
        let assigned = match &self.assigned {
            Some(MindSpec::Tree { name, .. }) => Some(name),
            _ => None,
        };
        assigned.into_iter().chain(&self.settings.behavior)
    }

    /// Whether each of its agents needs an `AgentState`: it is solid, or has a tree or a brain.
    pub fn needs_state(&self) -> bool {
        let has_tree_or_brain = match &self.assigned {
            Some(mind) => !matches!(mind, MindSpec::Steering(_)),
            None => self.settings.behavior.is_some() || self.settings.brain.is_some(),
        };
        has_tree_or_brain || self.settings.solid_radius().is_some()
    }

    /// Takes on a prefab's new settings. Labels that edits have added or removed stay so.
    pub fn update_settings(&mut self, settings: Prefab) {
        let old_labels = &self.settings.groups;
        if settings.groups != *old_labels {
            let carried = std::mem::take(&mut self.groups);
            for label in &settings.groups {
                let was_removed = old_labels.contains(label) && !carried.contains(label);
                if !was_removed {
                    add_name(&mut self.groups, label);
                }
            }
            for added in carried.iter().filter(|label| !old_labels.contains(label)) {
                add_name(&mut self.groups, added);
            }
        }
        self.settings = Rc::new(settings);
    }
}
