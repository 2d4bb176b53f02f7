//! The names that a scene declares for all of its formulas.

use crate::base::error::{Error, Result};
use crate::json::name::Name;
use flockwork_formula::Defines;
use flockwork_reader::names::{quoted, same};

/// Who has vars and takes steps.
#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    Agents,
    Patches,
    World,
}

/// Each list of params or vars is in alphabetical order, as their values are. So a formula knows one
/// by its index.
#[derive(Default)]
pub struct Declarations {
    /// Whether the world has three dimensions.
    pub has_z: bool,
    pub params: Vec<String>,
    pub defines: Defines,
    pub world_vars: Vec<String>,
    /// It is `None` in a scene that has no patches.
    pub patch_vars: Option<Vec<String>>,
    /// Those of all prefabs together.
    pub agent_vars: Vec<String>,
    /// The prefabs that steps make agents of. A step knows one by its index.
    pub made_prefabs: Vec<MadePrefab>,
    /// The names of all prefabs, for suggestions.
    pub prefab_names: Vec<String>,
}

pub struct MadePrefab {
    pub name: Name,
    pub vars: Vec<String>,
}

/// The index of a name in an alphabetical list.
pub fn index_in(names: &[String], name: &str) -> Option<usize> {
    names.binary_search_by(|known| known.as_str().cmp(name)).ok()
}

/// Adds a name to an alphabetical list, unless it is there already.
pub fn insert_name(names: &mut Vec<String>, name: &str) {
    let index = names.partition_point(|known| known.as_str() < name);
    if names.get(index).is_none_or(|known| known != name) {
        names.insert(index, name.to_owned());
    }
}

impl Declarations {
    pub fn vars_of(&self, holder: Holder) -> &[String] {
        match holder {
            Holder::Agents => &self.agent_vars,
            Holder::Patches => self.patch_vars.as_deref().unwrap_or_default(),
            Holder::World => &self.world_vars,
        }
    }

    /// The holder and the index of a var that is written `patch.NAME` or `world.NAME`.
    pub fn shared_var(&self, name: &str) -> Option<(Holder, usize)> {
        let (holder, name) = match name.split_once('.')? {
            ("patch", name) => (Holder::Patches, name),
            ("world", name) => (Holder::World, name),
            _ => return None,
        };
        Some((holder, index_in(self.vars_of(holder), name)?))
    }

    /// The vars of the patches or of the world, as formulas write them.
    pub fn full_names(&self, holder: Holder) -> Vec<String> {
        let prefix = if holder == Holder::Patches { "patch" } else { "world" };
        self.vars_of(holder).iter().map(|name| format!("{prefix}.{name}")).collect()
    }

    pub fn made_prefab(&self, name: &str) -> Result<usize> {
        let index = self.made_prefabs.iter().position(|prefab| same(&prefab.name, name));
        index.ok_or_else(|| {
            Error::unknown("prefab", name, &mut self.prefab_names.iter().map(String::as_str))
        })
    }

    /// Refuses a name that a param or a define has already.
    pub fn check_unused(&self, name: &str) -> Result<()> {
        if index_in(&self.params, name).is_some() {
            return Err(name_taken(name, "param"));
        }
        if self.defines.names().any(|known| known == name) {
            return Err(name_taken(name, "define"));
        }
        Ok(())
    }
}

pub fn name_taken(name: &str, by: &str) -> Error {
    Error::invalid(format!("{} is the name of a {by} already.", quoted(name)))
}
