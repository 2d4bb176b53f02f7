//! Registered groups and their hives. Who belongs to either is part of an agent's archetype.
//!
//! A *group* is a label that agents carry. Its *hive*, if it has one, is a list of members apart
//! from that, to which a tree, a skin or a speed is passed on, and which may act in unison.

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::json::name::Name;
use flockwork_behavior::Cursor;

#[derive(Clone)]
pub struct Group {
    pub label: Name,
    /// The tree that it was registered with.
    pub behavior: Option<Name>,
    pub hive: Option<Hive>,
}

#[derive(Clone)]
pub struct Hive {
    /// Hives are numbered apart from agents.
    pub id: u32,
    /// The tree that it was registered with or last passed on.
    pub behavior: Option<Name>,
    /// Whether it runs that tree once for all of its members.
    pub unison: bool,
    /// In unison, where that one run stands.
    pub cursor: Cursor,
    /// Whether it is known that no member is fleeing, which spares a tick a pass over them all. It is
    /// neither saved nor hashed, and whatever may make a member flee must clear it. So must whatever
    /// changes a member's velocity or blackboard, since a calm hive leaves out those who are at rest.
    pub is_known_calm: bool,
}

impl Hive {
    /// The name of the tree that it runs in unison, if it does.
    pub fn unison_tree(&self) -> Option<&Name> {
        self.behavior.as_ref().filter(|_| self.unison)
    }
}

#[derive(Clone, Default)]
pub struct Groups {
    /// In the order of their registration.
    pub list: Vec<Group>,
    pub last_hive_id: u32,
    /// Whether `loadTestData` has run since the last `nuke`.
    pub has_test_data: bool,
}

impl Groups {
    pub fn index_of(&self, label: &str) -> Option<usize> {
        self.list.iter().position(|group| group.label.as_str() == label)
    }

    pub fn get(&self, label: &str) -> Option<&Group> {
        Some(&self.list[self.index_of(label)?])
    }

    pub fn hive(&self, label: &str) -> Option<&Hive> {
        self.get(label)?.hive.as_ref()
    }

    pub fn hive_mut(&mut self, label: &str) -> Option<&mut Hive> {
        let index = self.index_of(label)?;
        self.list[index].hive.as_mut()
    }

    /// Like [`Groups::hive`], for a label that a user gave.
    pub fn existing_hive(&self, label: &str) -> Result<&Hive> {
        self.hive(label).ok_or_else(|| Error::unknown("hive", label, &mut self.hive_labels()))
    }

    pub fn hive_labels(&self) -> impl Iterator<Item = &str> {
        self.list.iter().filter(|group| group.hive.is_some()).map(|group| group.label.as_str())
    }

    /// Registers a group, or adds to its registration. A hive that exists keeps its members,
    /// and one in unison keeps its tree.
    pub fn register(
        &mut self,
        label: &Name,
        needs_hive: bool,
        behavior: Option<Name>,
    ) -> Result<()> {
        limits::IDS.check(u64::from(self.last_hive_id) + 1)?;
        let index = self.index_of(label).unwrap_or(self.list.len());
        if index == self.list.len() {
            limits::NAMED_THINGS.check_len(index + 1)?;
            self.list.push(Group { label: label.clone(), behavior: None, hive: None });
        }
        let group = &mut self.list[index];
        if behavior.is_some() && behavior != group.behavior {
            if let Some(hive) = &mut group.hive
                && !hive.unison
            {
                hive.behavior.clone_from(&behavior);
            }
            group.behavior = behavior;
        }
        if needs_hive && group.hive.is_none() {
            self.last_hive_id += 1;
            group.hive = Some(Hive {
                id: self.last_hive_id,
                behavior: group.behavior.clone(),
                unison: false,
                cursor: Cursor::default(),
                is_known_calm: false,
            });
        }
        Ok(())
    }

    /// Removes every group. The ids of hives are never used again.
    pub fn clear(&mut self) {
        *self = Self { last_hive_id: self.last_hive_id, ..Self::default() };
    }
}
