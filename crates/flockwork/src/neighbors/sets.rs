//! The sets of agents that rules search. Each gets a grid of its own, so a `sameFlock` rule never
//! even looks at another flock.

use crate::json::name::Name;
use std::collections::BTreeMap;

/// Says who is in a set.
#[derive(Clone, PartialEq)]
pub enum SetKey {
    All,
    Flock(Name),
    Group(Name),
}

/// An archetype that searches a set within a radius. The set's grid is tuned for the one that has
/// the most agents.
#[derive(Clone, Copy)]
pub struct Searcher {
    pub archetype: u32,
    pub radius: f32,
}

#[derive(Clone, Default)]
pub struct NeighborSet {
    /// The archetypes of its members, in ascending order.
    pub archetypes: Vec<u32>,
    pub searchers: Vec<Searcher>,
    /// Whether some steering agents are put into batches in the order of this set's grid.
    pub orders_batches: bool,
}

/// A set is known by its index in `list`.
#[derive(Clone, Default)]
pub struct NeighborSets {
    pub list: Vec<NeighborSet>,
    everyone: Option<usize>,
    flocks: BTreeMap<String, usize>,
    groups: BTreeMap<String, usize>,
}

impl NeighborSets {
    /// The index of a set, which is added if it is new.
    pub fn require(&mut self, key: SetKey, searcher: Option<Searcher>) -> usize {
        let next = self.list.len();
        let index = match key {
            SetKey::All => *self.everyone.get_or_insert(next),
            SetKey::Flock(flock) => *self.flocks.entry(flock.as_str().to_owned()).or_insert(next),
            SetKey::Group(label) => *self.groups.entry(label.as_str().to_owned()).or_insert(next),
        };
        if index == next {
            self.list.push(NeighborSet::default());
        }
        self.list[index].searchers.extend(searcher);
        index
    }

    /// The index of the set of a label's carriers, if anything has required it.
    pub fn of_group(&self, label: &Name) -> Option<usize> {
        self.groups.get(label.as_str()).copied()
    }

    /// The indexes of the sets that are flocks. No agent is in two of them.
    pub fn flocks(&self) -> impl Iterator<Item = usize> {
        self.flocks.values().copied()
    }

    /// Puts an archetype in each set that it belongs to. Call it for the archetypes in ascending
    /// order, once every set has been required.
    pub fn enroll(&mut self, archetype: u32, flock: &Name, labels: &[Name]) {
        let of_labels = labels.iter().filter_map(|label| self.groups.get(label.as_str()));
        for &set in self.everyone.iter().chain(self.flocks.get(flock.as_str())).chain(of_labels) {
            self.list[set].archetypes.push(archetype);
        }
    }
}
