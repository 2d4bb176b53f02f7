//! The archetypes that a world's agents have, and the trees that those run.
//!
//! An edit changes only the few entries that it concerns. The [`ArchetypeTable`] that a tick wants
//! is compiled when it is next asked for, so a thousand edits in a row pay for it once.

use super::archetype::Archetype;
use super::archetype_formulas::ArchetypeFormulas;
use super::archetype_table::ArchetypeTable;
use super::compiled_tree::CompiledTree;
use super::model::Model;
use crate::agents::groups::Groups;
use crate::agents::storage::Agents;
use crate::base::digest::Digest;
use crate::minds::model::evaluator::ArchetypeTraits;
use crate::scene::library::name_key;
use crate::space::environment::Environment;
use flockwork_reader::names::same;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Index;
use std::rc::Rc;

#[derive(Clone)]
struct Entry {
    archetype: Rc<Archetype>,
    /// It rises along the list, and unlike an index it lasts when an earlier entry is dropped.
    serial: u64,
    /// How many agents have it.
    population: usize,
    /// They are compiled with the first table that has it, and kept for the later ones.
    formulas: OnceCell<Option<Rc<ArchetypeFormulas>>>,
}

/// The agents' `archetype` column indexes this. Between edits, every entry has at least one agent.
#[derive(Clone, Default)]
pub struct Archetypes {
    entries: Vec<Entry>,
    last_serial: u64,
    /// Pairs of a search key and the serial of an archetype that has it; see [`search_keys`].
    by_key: BTreeSet<(u64, u64)>,
    /// The trees in use, each as it last compiled.
    trees: Vec<Rc<CompiledTree>>,
    table: OnceCell<Rc<ArchetypeTable>>,
    /// Whether a tick has run with the present table.
    pub has_run: bool,
}

/// A search key is a digest of these texts. Whatever it finds is tested, so a clash does no harm.
fn search_key<'a>(texts: impl IntoIterator<Item = &'a str>) -> u64 {
    let mut digest = Digest::default();
    for text in texts {
        digest.text(text);
    }
    digest.finish()
}

fn label_key(label: &str) -> u64 {
    search_key(["label", label])
}

fn tree_key(name: &str) -> u64 {
    search_key(["tree", &name_key(name)])
}

/// The same for two equal archetypes, and seldom for two others.
fn identity_key(archetype: &Archetype) -> u64 {
    let names = [&archetype.prefab].into_iter().chain(&archetype.groups).chain(&archetype.hive);
    let texts = names.map(|name| name.as_str()).chain(archetype.skin.as_deref());
    search_key(texts) ^ u64::from((archetype.speed_factor + 0.0).to_bits())
}

/// An archetype is found by its identity, by each label that reaches it, and by each of its trees.
fn search_keys(archetype: &Archetype) -> impl Iterator<Item = u64> {
    let labels = archetype.groups.iter().chain(&archetype.hive).map(|label| label_key(label));
    let trees = archetype.tree_names().map(|name| tree_key(name));
    labels.chain(trees).chain([identity_key(archetype)])
}

impl Index<usize> for Archetypes {
    type Output = Archetype;

    fn index(&self, index: usize) -> &Archetype {
        &self.entries[index].archetype
    }
}

impl Archetypes {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Archetype> {
        self.entries.iter().map(|entry| &*entry.archetype)
    }

    pub fn population(&self, index: usize) -> usize {
        self.entries[index].population
    }

    /// The indexes of the archetypes that pass a test, in ascending order.
    pub fn indexes_where(&self, test: &dyn Fn(&Archetype) -> bool) -> Vec<u32> {
        (0..self.len() as u32).filter(|&index| test(&self[index as usize])).collect()
    }

    /// The indexes of the archetypes that may have a search key, in ascending order.
    fn with_key(&self, key: u64) -> impl Iterator<Item = usize> {
        let pairs = self.by_key.range((key, 0)..=(key, u64::MAX));
        pairs.map(|&(_, serial)| self.entries.partition_point(|entry| entry.serial < serial))
    }

    /// The indexes of the archetypes that carry a label or are in its hive, in ascending order.
    pub fn reached_by(&self, label: &str) -> Vec<u32> {
        let is_reached =
            |&index: &usize| self[index].carries(label) || self[index].is_in_hive(label);
        self.with_key(label_key(label)).filter(is_reached).map(|index| index as u32).collect()
    }

    pub fn index_of(&self, archetype: &Archetype) -> Option<usize> {
        self.with_key(identity_key(archetype)).find(|&index| self[index] == *archetype)
    }

    /// Appends an archetype that has no agents yet, and returns its index.
    pub fn push(&mut self, archetype: Archetype) -> usize {
        self.last_serial += 1;
        let serial = self.last_serial;
        self.by_key.extend(search_keys(&archetype).map(|key| (key, serial)));
        self.entries.push(Entry {
            archetype: Rc::new(archetype),
            serial,
            population: 0,
            formulas: OnceCell::new(),
        });
        self.invalidate();
        self.len() - 1
    }

    /// The index of `archetype`, which is added if it is new.
    pub fn intern(&mut self, archetype: Archetype) -> usize {
        self.index_of(&archetype).unwrap_or_else(|| self.push(archetype))
    }

    /// Changes an archetype for all of its agents.
    pub fn replace(&mut self, index: usize, archetype: Archetype) {
        self.forget_keys(index);
        let entry = &mut self.entries[index];
        self.by_key.extend(search_keys(&archetype).map(|key| (key, entry.serial)));
        entry.archetype = Rc::new(archetype);
        entry.formulas.take();
        self.invalidate();
    }

    fn forget_keys(&mut self, index: usize) {
        let entry = &self.entries[index];
        for key in search_keys(&entry.archetype) {
            self.by_key.remove(&(key, entry.serial));
        }
    }

    /// Notes that so many more agents have an archetype.
    pub fn count_in(&mut self, index: usize, count: usize) {
        self.entries[index].population += count;
    }

    /// Notes that so many fewer have it. [`Archetypes::drop_empty`] must follow.
    pub fn count_out(&mut self, index: usize, count: usize) {
        self.entries[index].population -= count;
    }

    /// Drops those of `candidates` that have no agents left. They are given in ascending order.
    pub fn drop_empty(&mut self, candidates: impl Iterator<Item = usize>, agents: &mut Agents) {
        let empty = candidates.filter(|&index| self.population(index) == 0);
        let empty: Vec<u32> = empty.map(|index| index as u32).collect();
        if empty.is_empty() {
            return;
        }
        agents.close_archetype_gaps(&empty, self.len());
        for &index in empty.iter().rev() {
            self.forget_keys(index as usize);
            self.entries.remove(index as usize);
        }
        self.invalidate();
    }

    pub fn trees(&self) -> &[Rc<CompiledTree>] {
        &self.trees
    }

    pub fn tree(&self, name: &str) -> Option<&Rc<CompiledTree>> {
        self.trees.iter().find(|tree| same(&tree.name, name))
    }

    /// Keeps a tree at hand, in place of any other of its name.
    pub fn put_tree(&mut self, tree: impl Into<Rc<CompiledTree>>) {
        self.put_shared_tree(tree.into());
    }

    fn put_shared_tree(&mut self, tree: Rc<CompiledTree>) {
        // A hive may be about to run this tree in place of any other.
        if tree.has_formulas || self.trees.iter().any(|old| old.has_formulas) {
            self.forget_formulas();
        }
        self.trees.retain(|old| !same(&old.name, &tree.name));
        self.trees.push(tree);
        self.invalidate();
    }

    /// Notes that something which the archetypes' formulas are compiled from has changed.
    pub fn forget_formulas(&mut self) {
        for entry in &mut self.entries {
            entry.formulas.take();
        }
        self.invalidate();
    }

    /// A count that grows whenever an archetype is added or dropped.
    pub fn change_count(&self) -> u64 {
        let dropped = self.last_serial - self.len() as u64;
        self.last_serial + dropped
    }

    /// Drops the trees that no agent runs or remembers, and that no hive runs in unison.
    pub fn drop_unused_trees(&mut self, groups: &Groups) {
        let mut trees = std::mem::take(&mut self.trees);
        trees.retain(|tree| {
            let mut users = self.with_key(tree_key(&tree.name));
            let mut hives = groups.list.iter().filter_map(|group| group.hive.as_ref());
            users.any(|index| self[index].tree_names().any(|name| same(name, &tree.name)))
                || hives.any(|hive| hive.unison_tree().is_some_and(|name| same(name, &tree.name)))
        });
        self.trees = trees;
    }

    /// Notes that something which the table is compiled from has changed.
    pub fn invalidate(&mut self) {
        self.table.take();
        self.has_run = false;
    }

    /// The archetypes, compiled for these hives, this model, and the environment's `dt` and params. A
    /// change of any of those that matters must be followed by [`Archetypes::invalidate`].
    pub fn table(
        &self,
        groups: &Groups,
        environment: &Environment,
        model: &Model,
    ) -> &Rc<ArchetypeTable> {
        self.table.get_or_init(|| {
            let with_formulas = self.entries.iter().map(|Entry { archetype, formulas, .. }| {
                let formulas = formulas.get_or_init(|| {
                    let tree = archetype.running_tree(groups).and_then(|name| self.tree(name));
                    ArchetypeFormulas::new(archetype, tree.map(Rc::as_ref), &model.declarations)
                        .map(Rc::new)
                });
                (&**archetype, formulas.as_ref())
            });
            Rc::new(ArchetypeTable::new(with_formulas, &self.trees, groups, environment))
        })
    }
}

impl ArchetypeTraits for Archetypes {
    fn radius(&self, archetype: usize) -> f32 {
        self[archetype].settings.body.radius().get()
    }

    fn carries(&self, archetype: usize, label: &str) -> bool {
        self[archetype].carries(label)
    }
}
