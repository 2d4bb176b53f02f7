//! Where in a scene a formula stands.

use super::{ModelScope, Reads};
use crate::json::formula::Formula;
use crate::json::table::Table;
use crate::minds::model::declarations::{Declarations, Holder};
use crate::minds::model::settings::Sense;
use flockwork_formula::Scope;

/// What a formula is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// A step, a rule or the like.
    Tick,
    /// A var's starting value, which is worked out when there is nothing to go over.
    Start,
    /// A measure, which rolls no dice.
    Measure,
    /// The colour of an agent or of a cell, which rolls none either.
    Color,
    /// A sense's radius, which has only params.
    Radius,
}

/// Where a formula stands.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub declarations: &'a Declarations,
    pub holder: Holder,
    /// For an agent's formula, the vars and the senses of its prefab.
    pub vars: Option<&'a Table<Formula>>,
    pub senses: Option<&'a Table<Sense>>,
    pub purpose: Purpose,
    /// The index of the sense that its step claims from.
    pub claim: Option<usize>,
    /// Whether its step claims the agent's cell.
    pub claims_patch: bool,
    /// Whether it is worked out for each child of a `spawn`.
    pub is_for_children: bool,
    /// For a formula in a tree, the index of its leaf. Its pointer starts at that leaf.
    pub leaf: Option<u32>,
    /// What messages put before its pointer, such as `/prefabs/wolf`.
    pub prefix: &'a str,
}

impl<'a> Context<'a> {
    /// For the formulas of the patches or of the world.
    pub fn new(declarations: &'a Declarations, holder: Holder) -> Self {
        Self {
            declarations,
            holder,
            vars: None,
            senses: None,
            purpose: Purpose::Tick,
            claim: None,
            claims_patch: false,
            is_for_children: false,
            leaf: None,
            prefix: "",
        }
    }

    pub fn var_names(&self) -> impl Iterator<Item = &'a str> {
        self.vars.into_iter().flat_map(Table::names)
    }

    pub fn sense_names(&self) -> impl Iterator<Item = &'a str> {
        self.senses.into_iter().flat_map(Table::names)
    }

    pub fn sense_index(&self, name: &str) -> Option<usize> {
        self.senses?.index_of(name)
    }

    pub fn senses_obstacles(&self, sense: usize) -> bool {
        self.senses
            .and_then(|senses| senses.iter().nth(sense))
            .is_some_and(|(_, sense)| sense.layer.is_some())
    }

    /// The names that the formula has, outside any function that goes over many.
    pub fn names(&self) -> Vec<String> {
        ModelScope { context: *self, pointer: "", reads: &mut Reads::default() }.names(None)
    }
}
