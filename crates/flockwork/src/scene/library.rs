//! Everything that a world knows by name: prefabs, trees, group files, tables, brains and actions.
//!
//! The names of prefabs, trees and group files ignore letter case and a module prefix, as
//! Terasology's do. The names of brains and actions are exact.

use super::builtins::{self, Builtin};
use super::prefab::Prefab;
use super::prefab_delta;
use super::table_files::TableFiles;
use crate::base::error::{Error, ErrorCode, Result, Within};
use crate::base::limits;
use crate::json::name::Name;
use crate::json::{decode, pointer};
use crate::minds::actions::TreeVocabulary;
use crate::minds::builtin_brains::BUILTIN_BRAINS;
use flockwork_reader::Value;
use flockwork_reader::names::{bare, quoted, same};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The most prefabs in one line of descent.
const LONGEST_LINEAGE: usize = 128;

/// What two names have in common if they are [`same`].
pub fn name_key(name: &str) -> String {
    bare(name).to_ascii_lowercase()
}

#[derive(Clone, Copy, PartialEq)]
pub enum AssetKind {
    Prefab,
    Behavior,
    Group,
}

impl AssetKind {
    pub const ALL: [Self; 3] = [Self::Prefab, Self::Behavior, Self::Group];

    /// The extension of such a file, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Prefab => "prefab",
            Self::Behavior => "behavior",
            Self::Group => "group",
        }
    }

    /// Refuses a `count` of entries that a library could not hold of these kinds together.
    pub fn check_total(kinds: &[Self], count: usize) -> Result<()> {
        let builtin_count = kinds.iter().map(|kind| kind.builtins().len()).sum();
        let own_count = count.saturating_sub(builtin_count);
        limits::NAMED_THINGS.check_len(own_count.div_ceil(kinds.len().max(1)))
    }

    fn builtins(self) -> &'static [Builtin] {
        match self {
            Self::Prefab => builtins::PREFABS,
            Self::Behavior => builtins::TREES,
            Self::Group => builtins::GROUPS,
        }
    }

    fn builtin(self, name: &str) -> Option<&'static Builtin> {
        self.builtins().iter().find(|builtin| same(builtin.name, name))
    }
}

/// A named document. A `.prefab` file is kept in the scene format.
#[derive(Clone)]
pub struct LibraryEntry {
    pub kind: AssetKind,
    pub name: Name,
    pub document: Rc<Value>,
    /// The file that it was loaded from, if any.
    pub file: Option<SourceFile>,
}

#[derive(Clone)]
pub struct SourceFile {
    pub name: String,
    pub text: Rc<str>,
}

impl LibraryEntry {
    /// An entry that came from no file.
    pub fn new(kind: AssetKind, name: Name, document: Value) -> Self {
        Self { kind, name, document: Rc::new(document), file: None }
    }

    /// This release's built-in of a name.
    pub fn builtin(kind: AssetKind, name: &str) -> Option<Self> {
        let builtin = kind.builtin(name)?;
        // The round trip drops the lines and columns, which would point into a file no user has.
        let document = decode::to_value(&decode::parse(builtin.text).ok()?);
        Some(Self::new(kind, builtin.name.into(), document))
    }

    fn is(&self, kind: AssetKind, name: &str) -> bool {
        self.kind == kind && same(&self.name, name)
    }
}

/// A brain of the user's.
#[derive(Clone)]
pub struct BrainEntry {
    pub name: Name,
    /// Text for the sandbox. `None` is a function of the program's own.
    pub source: Option<Rc<str>>,
    /// Why the sandbox stopped it.
    pub stopped: Option<String>,
}

/// A prefab with its parents merged in.
pub struct ResolvedPrefab {
    /// Its name as the library spells it.
    pub name: Name,
    pub settings: Prefab,
}

/// The user's own entries, in the order that they came.
#[derive(Clone, Default)]
pub struct OwnEntries {
    list: Vec<LibraryEntry>,
    /// For each kind, the index of each entry by its [`name_key`].
    indexes: [BTreeMap<String, usize>; AssetKind::ALL.len()],
}

impl OwnEntries {
    pub fn iter(&self) -> impl Iterator<Item = &LibraryEntry> {
        self.list.iter()
    }

    pub fn get(&self, kind: AssetKind, name: &str) -> Option<&LibraryEntry> {
        Some(&self.list[*self.indexes[kind as usize].get(&name_key(name))?])
    }

    /// Removes an entry, and tells whether there was one.
    pub fn remove(&mut self, kind: AssetKind, name: &str) -> bool {
        let Some(&removed) = self.indexes[kind as usize].get(&name_key(name)) else {
            return false;
        };
        self.list.remove(removed);
        self.indexes = Default::default();
        for (index, entry) in self.list.iter().enumerate() {
            self.indexes[entry.kind as usize].insert(name_key(&entry.name), index);
        }
        true
    }
}

#[derive(Clone, Default)]
pub struct Library {
    /// The user's own. One with the name of a built-in hides it.
    pub entries: OwnEntries,
    /// A copy of each built-in from its first use on. Snapshots and recordings carry these, so
    /// that a saved run never depends on the built-ins of the release that opens it.
    pub used_builtins: RefCell<Vec<LibraryEntry>>,
    pub tables: TableFiles,
    pub brains: Vec<BrainEntry>,
    /// The names of the user's own tree actions.
    pub actions: Vec<Name>,
    /// Whether its prefabs and trees are read for a world of three dimensions.
    pub has_z: bool,
}

impl Library {
    /// Runs a question about the library. The built-ins that it looks at do not count as used.
    pub fn peek<T>(&self, question: impl FnOnce() -> T) -> T {
        let used_count = self.used_count();
        let answer = question();
        self.forget_uses_after(used_count);
        answer
    }

    /// All that its trees can name.
    pub fn vocabulary(&self) -> TreeVocabulary {
        TreeVocabulary { custom_actions: self.actions.clone(), has_z: self.has_z }
    }

    /// How many built-ins have been used.
    pub fn used_count(&self) -> usize {
        self.used_builtins.borrow().len()
    }

    pub fn forget_uses_after(&self, used_count: usize) {
        self.used_builtins.borrow_mut().truncate(used_count);
    }

    /// The user's entry of this name, or else the built-in one, which then counts as used. A call
    /// that only reads must therefore go through [`Library::peek`].
    pub fn find(&self, kind: AssetKind, name: &str) -> Option<LibraryEntry> {
        if let Some(entry) = self.entries.get(kind, name) {
            return Some(entry.clone());
        }
        let mut used_builtins = self.used_builtins.borrow_mut();
        if let Some(entry) = used_builtins.iter().find(|entry| entry.is(kind, name)) {
            return Some(entry.clone());
        }
        let entry = LibraryEntry::builtin(kind, name)?;
        used_builtins.push(entry.clone());
        Some(entry)
    }

    /// The user's own entries of one kind.
    pub fn entries_of(&self, kind: AssetKind) -> impl Iterator<Item = &LibraryEntry> {
        self.entries.iter().filter(move |entry| entry.kind == kind)
    }

    /// The names of one kind: the user's own, and then the built-in ones that those do not hide.
    pub fn names(&self, kind: AssetKind) -> impl Iterator<Item = &str> {
        let own = self.entries_of(kind).filter(|entry| prefab_delta::target_of(entry).is_none());
        let own = own.map(|entry| entry.name.as_str());
        let is_hidden = move |name: &str| self.entries.get(kind, name).is_some();
        let builtin = kind.builtins().iter().map(|builtin| builtin.name);
        own.chain(builtin.filter(move |name| !is_hidden(name)))
    }

    /// Adds an entry, in place of any other of its name.
    pub fn put(&mut self, entry: LibraryEntry) -> Result<()> {
        let OwnEntries { list, indexes } = &mut self.entries;
        let indexes = &mut indexes[entry.kind as usize];
        let key = name_key(&entry.name);
        match indexes.get(&key) {
            Some(&index) => list[index] = entry,
            None => {
                if limits::NAMED_THINGS.check_len(indexes.len() + 1).is_err() {
                    // One that hides a built-in is not counted, since a world's own scene adds those.
                    let names =
                        indexes.values().map(|&index| &list[index].name).chain([&entry.name]);
                    let counted = names.filter(|name| entry.kind.builtin(name).is_none());
                    limits::NAMED_THINGS.check_len(counted.count())?;
                }
                indexes.insert(key, list.len());
                list.push(entry);
            }
        }
        Ok(())
    }

    /// The text of the `.behavior` file of a tree, loaded or built in.
    pub fn tree_text(&self, name: &str) -> Result<&str> {
        let kind = AssetKind::Behavior;
        let own = self.entries.get(kind, name);
        if let Some(file) = own.and_then(|entry| entry.file.as_ref()) {
            return Ok(&file.text);
        }
        match kind.builtin(name) {
            Some(builtin) => Ok(builtin.text),
            None => Err(Error::unknown("tree", name, &mut self.names(kind))),
        }
    }

    /// A prefab as it was written.
    pub fn prefab_entry(&self, name: &str) -> Result<LibraryEntry> {
        self.find(AssetKind::Prefab, name)
            .ok_or_else(|| Error::unknown("prefab", name, &mut self.names(AssetKind::Prefab)))
    }

    /// A prefab with its parents merged in, and checked.
    pub fn prefab(&self, name: &str) -> Result<ResolvedPrefab> {
        let lineage = self.lineage(name)?;
        let mut merged = Value::map();
        for entry in lineage.iter().rev() {
            Prefab::inherit(&mut merged, &entry.document);
        }
        match Prefab::read(merged, self.has_z) {
            Ok(settings) => Ok(ResolvedPrefab { name: lineage[0].name.clone(), settings }),
            Err(error) => Err(self.blame(name, error)),
        }
    }

    /// Places an error of a merged prefab in the nearest of its ancestors that wrote the bad field.
    pub fn blame(&self, name: &str, error: Error) -> Error {
        let lineage = self.peek(|| self.lineage(name)).unwrap_or_default();
        let keys = pointer::keys_of(&error);
        let wrote_it = |entry: &&LibraryEntry| {
            keys.iter().try_fold(&*entry.document, |part, key| part.get(key)).is_some()
        };
        let author = lineage.iter().find(wrote_it).or(lineage.first());
        error.within(author.map_or(name, |author| &author.name)).within("prefabs")
    }

    /// Whether the prefab `name` is `ancestor` or inherits from it. Its lineage may be broken higher up.
    pub fn descends_from(&self, name: &str, ancestor: &str) -> bool {
        let mut name = name.to_owned();
        for _ in 0..LONGEST_LINEAGE {
            if same(&name, ancestor) {
                return true;
            }
            let Some(entry) = self.find(AssetKind::Prefab, &name) else { break };
            let Some(parent) = entry.document.get("parent").and_then(Value::text) else { break };
            name = parent.to_owned();
        }
        false
    }

    /// A prefab, its parent, and so on up.
    fn lineage(&self, name: &str) -> Result<Vec<LibraryEntry>> {
        let mut lineage = vec![self.prefab_entry(name)?];
        loop {
            let child = &lineage[lineage.len() - 1];
            let Some(parent) = child.document.get("parent").and_then(Value::text) else {
                return Ok(lineage);
            };
            let parent = self.next_ancestor(name, &lineage, parent);
            lineage.push(parent.within("parent").within(&child.name).within("prefabs")?);
        }
    }

    /// Finds `parent`, and refuses it if it would make the lineage of `name` a ring or too long.
    fn next_ancestor(
        &self,
        name: &str,
        lineage: &[LibraryEntry],
        parent: &str,
    ) -> Result<LibraryEntry> {
        let parent = self.prefab_entry(parent)?;
        if lineage.iter().any(|seen| seen.name == parent.name) {
            let ring = lineage.iter().chain([&parent]);
            let ring: Vec<&str> = ring.map(|entry| entry.name.as_str()).collect();
            let cause = format!("The parents are circular: {}.", ring.join(" → "));
            return Err(Error::new(ErrorCode::Circular, cause));
        }
        if lineage.len() == LONGEST_LINEAGE {
            let cause = format!("{} has {LONGEST_LINEAGE} ancestors or more.", quoted(name));
            return Err(Error::new(ErrorCode::Limit, cause));
        }
        Ok(parent)
    }

    /// The user's brain of this name.
    pub fn brain(&self, name: &str) -> Option<&BrainEntry> {
        self.brains.iter().find(|brain| brain.name.as_str() == name)
    }

    /// The user's brains, and then the built-in ones that those do not hide.
    pub fn brain_names(&self) -> impl Iterator<Item = &str> {
        let own = self.brains.iter().map(|brain| brain.name.as_str());
        let builtin = BUILTIN_BRAINS.iter().map(|brain| brain.name);
        own.chain(builtin.filter(|name| self.brain(name).is_none()))
    }

    /// Refuses a name that no brain has.
    pub fn check_brain(&self, name: &str) -> Result<()> {
        if self.brain_names().any(|known| known == name) {
            return Ok(());
        }
        Err(Error::unknown("brain", name, &mut self.brain_names()))
    }

    /// Adds a brain, in place of any other of its name.
    pub fn put_brain(&mut self, name: Name, source: Option<&str>) -> Result<()> {
        limits::TEXT_BYTES.check_len(source.map_or(0, str::len))?;
        // Each brain from source text has a sandbox of its own.
        let others = self.brains.iter().filter(|old| old.source.is_some() && old.name != name);
        limits::SANDBOXED_BRAINS.check_len(others.count() + usize::from(source.is_some()))?;
        let entry = BrainEntry { name, source: source.map(Rc::from), stopped: None };
        match self.brains.iter_mut().find(|old| old.name == entry.name) {
            Some(old) => *old = entry,
            None => {
                limits::NAMED_THINGS.check_len(self.brains.len() + 1)?;
                self.brains.push(entry);
            }
        }
        Ok(())
    }
}
