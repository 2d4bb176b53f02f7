//! Everything that a world knows by name: prefabs, trees, group files, brains and actions.

use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::base::limits;
use crate::json::decode;
use crate::json::name::Name;
use crate::save::Stored;
use crate::scene::{Prefab, builtins};
use flockwork_reader::names::{quoted, same};
use flockwork_reader::{MAX_DEPTH, Value};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum AssetKind {
    Prefab,
    Behavior,
    Group,
}

impl AssetKind {
    fn builtins(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Prefab => builtins::PREFABS,
            Self::Behavior => builtins::TREES,
            Self::Group => builtins::GROUPS,
        }
    }
}

/// A named document. A `.prefab` file is kept in the scene format.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub sort: AssetKind,
    pub name: Name,
    pub document: Stored<Value>,
    /// The name and the text of the file that it was loaded from.
    #[serde(default)]
    pub file: Option<(String, Rc<str>)>,
}

/// A brain of the user's.
#[derive(Clone, Serialize, Deserialize)]
pub struct BrainEntry {
    pub name: Name,
    /// Text for the sandbox. `None` is a function of the program's own.
    pub source: Option<Rc<str>>,
    /// Why the sandbox stopped it.
    pub stopped: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Library {
    pub entries: Vec<Entry>,
    /// A copy of each built-in from its first use on. Snapshots and recordings carry these, so
    /// that retuning a built-in never changes a saved run.
    pub pinned: RefCell<Vec<Entry>>,
    pub brains: Vec<BrainEntry>,
    pub actions: Vec<Name>,
}

impl Library {
    /// The user's entry of this name, or else the built-in one.
    pub fn find(&self, sort: AssetKind, name: &str) -> Option<Entry> {
        let is_it = |entry: &&Entry| entry.sort == sort && same(&entry.name, name);
        let mut pinned = self.pinned.borrow_mut();
        if let Some(entry) = self.entries.iter().chain(&*pinned).find(is_it) {
            return Some(entry.clone());
        }
        let &(name, text) = sort.builtins().iter().find(|(builtin, _)| same(builtin, name))?;
        let document = Stored::new(decode::to_value(&decode::parse(text).ok()?));
        pinned.push(Entry { sort, name: name.into(), document, file: None });
        pinned.last().cloned()
    }

    pub fn names(&self, sort: AssetKind) -> impl Iterator<Item = &str> {
        let own =
            self.entries.iter().filter(move |entry| entry.sort == sort).map(|entry| &*entry.name);
        let builtin = sort.builtins().iter().map(|builtin| builtin.0);
        own.clone().chain(builtin.filter(move |name| !own.clone().any(|own| same(own, name))))
    }

    /// Adds an entry, in place of any other of its name.
    pub fn put(&mut self, entry: Entry) -> Result<()> {
        match self
            .entries
            .iter()
            .position(|old| old.sort == entry.sort && same(&old.name, &entry.name))
        {
            Some(index) => self.entries[index] = entry,
            None => {
                limits::NAMED_THINGS.check_len(
                    self.entries.iter().filter(|old| old.sort == entry.sort).count() + 1,
                )?;
                self.entries.push(entry);
            }
        }
        Ok(())
    }

    pub fn prefab_entry(&self, name: &str) -> Result<Entry> {
        let unknown = || Error::unknown("prefab", name, &mut self.names(AssetKind::Prefab));
        self.find(AssetKind::Prefab, name).ok_or_else(unknown)
    }

    /// A prefab's proper name, and its settings with its parents' merged in.
    pub fn prefab(&self, name: &str) -> Result<(Name, Prefab)> {
        let mut chain = vec![self.prefab_entry(name)?];
        while let Some((child, parent)) =
            chain.last().and_then(|it| Some((it, it.document.get("parent")?.text()?)))
        {
            let found = match self.prefab_entry(parent) {
                Ok(entry) if chain.iter().any(|seen| seen.name == entry.name) => {
                    let ring: Vec<&str> =
                        chain.iter().chain([&entry]).map(|it| &*it.name).collect();
                    Err(Error::new(
                        ErrorCode::Circular,
                        format!("The parents are circular: {}.", ring.join(" → ")),
                    ))
                }
                Ok(_) if chain.len() == MAX_DEPTH => {
                    let cause = format!("{} has more than {MAX_DEPTH} ancestors.", quoted(name));
                    Err(Error::new(ErrorCode::Limit, cause))
                }
                other => other,
            };
            chain.push(found.within("parent").within(&child.name).within("prefabs")?);
        }
        let mut merged = Value::map();
        chain.iter().rev().for_each(|entry| Prefab::inherit(&mut merged, &entry.document));
        let name = chain[0].name.clone();
        let prefab = Prefab::read(merged).map_err(|error| {
            // Blame the ancestor that wrote the bad field.
            let keys = error
                .pointer()
                .and_then(|it| crate::json::pointer::split(it).ok())
                .unwrap_or_default();
            let wrote = |entry: &&Entry| {
                keys.iter().try_fold(&*entry.document, |it, key| it.get(key)).is_some()
            };
            error.within(&chain.iter().find(wrote).unwrap_or(&chain[0]).name).within("prefabs")
        })?;
        Ok((name, prefab))
    }

    pub fn brain(&self, name: &str) -> Option<&BrainEntry> {
        self.brains.iter().find(|brain| *brain.name == *name)
    }

    pub fn check_brain(&self, name: &str) -> Result<()> {
        let mut known = self
            .brains
            .iter()
            .map(|brain| &*brain.name)
            .chain(crate::step::brains::BUILT_IN.map(|it| it.0));
        if known.clone().any(|known| known == name) {
            Ok(())
        } else {
            Err(Error::unknown("brain", name, &mut known))
        }
    }

    pub fn put_brain(&mut self, name: Name, source: Option<&str>) -> Result<()> {
        limits::TEXT_BYTES.check_len(source.map_or(0, str::len))?;
        // Each has a sandbox of its own.
        let others = self.brains.iter().filter(|old| old.source.is_some() && old.name != name);
        limits::SANDBOXED_BRAINS.check_len(others.count() + usize::from(source.is_some()))?;
        let entry = BrainEntry { name, source: source.map(Rc::from), stopped: None };
        match self.brains.iter().position(|old| old.name == entry.name) {
            Some(index) => self.brains[index] = entry,
            None => {
                limits::NAMED_THINGS.check_len(self.brains.len() + 1)?;
                self.brains.push(entry);
            }
        }
        Ok(())
    }
}
