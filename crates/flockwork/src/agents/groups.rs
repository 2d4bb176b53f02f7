//! Registered groups and their hives. Who belongs to either is part of an agent's kind.

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::json::name::Name;
use flockwork_behavior::Cursor;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Group {
    pub label: Name,
    /// The tree that it was registered with.
    pub behavior: Option<Name>,
    pub hive: Option<Hive>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Hive {
    pub id: u32,
    /// The behaviour marker: the tree that it was registered with or last passed on.
    pub behavior: Option<Name>,
    pub unison: bool,
    /// In unison, the one place that all members are at.
    pub cursor: Cursor,
}

impl Hive {
    pub fn unison_tree(&self) -> Option<&Name> {
        self.behavior.as_ref().filter(|_| self.unison)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Groups {
    pub list: Vec<Group>,
    pub last_hive_id: u32,
    /// Whether `loadTestData` has run since the last `nuke`.
    pub has_test_data: bool,
}

impl Groups {
    pub fn index(&self, label: &str) -> Option<usize> {
        self.list.iter().position(|group| *group.label == *label)
    }

    pub fn hive(&self, label: &str) -> Option<&Hive> {
        self.list[self.index(label)?].hive.as_ref()
    }

    pub fn hive_mut(&mut self, label: &str) -> Option<&mut Hive> {
        let index = self.index(label)?;
        self.list[index].hive.as_mut()
    }

    pub fn existing_hive(&self, label: &str) -> Result<&Hive> {
        let mut hives =
            self.list.iter().filter(|group| group.hive.is_some()).map(|group| &*group.label);
        self.hive(label).ok_or_else(|| Error::unknown("hive", label, &mut hives))
    }

    /// Registers a group, or adds to its registration. A hive that exists keeps its members,
    /// and one in unison its tree.
    pub fn register(
        &mut self,
        label: &Name,
        needs_hive: bool,
        behavior: Option<Name>,
    ) -> Result<()> {
        limits::IDS.check(u64::from(self.last_hive_id) + 1)?;
        let index = self.index(label).unwrap_or(self.list.len());
        if index == self.list.len() {
            limits::NAMED_THINGS.check_len(index + 1)?;
            self.list.push(Group { label: label.clone(), behavior: None, hive: None });
        }
        let group = &mut self.list[index];
        if behavior.is_some() && behavior != group.behavior {
            if let Some(hive) = group.hive.as_mut().filter(|hive| !hive.unison) {
                hive.behavior.clone_from(&behavior);
            }
            group.behavior = behavior;
        }
        if needs_hive && group.hive.is_none() {
            self.last_hive_id += 1;
            let behavior = group.behavior.clone();
            group.hive = Some(Hive {
                id: self.last_hive_id,
                behavior,
                unison: false,
                cursor: Cursor::default(),
            });
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        *self = Self { last_hive_id: self.last_hive_id, ..Self::default() };
    }
}
