//! The sets of agents that rules search. Each gets a grid of its own, so a `sameFlock` rule never
//! even looks at another flock.

use crate::json::name::Name;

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

#[derive(Clone)]
pub struct NeighborSet {
    key: SetKey,
    /// The archetypes of its members, in ascending order.
    pub archetypes: Vec<u32>,
    pub searchers: Vec<Searcher>,
    /// Whether some steering agents are put into batches in the order of this set's grid.
    pub orders_batches: bool,
}

impl NeighborSet {
    #[inline]
    pub fn contains(&self, archetype: u32) -> bool {
        self.archetypes.binary_search(&archetype).is_ok()
    }
}

/// A set is known by its index in `list`.
#[derive(Clone, Default)]
pub struct NeighborSets {
    pub list: Vec<NeighborSet>,
}

impl NeighborSets {
    /// The index of a set, which is added if it is new.
    pub fn require(&mut self, key: SetKey, searcher: Option<Searcher>) -> usize {
        let index = self.list.iter().position(|set| set.key == key).unwrap_or(self.list.len());
        if index == self.list.len() {
            self.list.push(NeighborSet {
                key,
                archetypes: Vec::new(),
                searchers: Vec::new(),
                orders_batches: false,
            });
        }
        self.list[index].searchers.extend(searcher);
        index
    }

    /// The index of the set of a label's carriers, if anything has required it.
    pub fn of_group(&self, label: &Name) -> Option<usize> {
        self.list.iter().position(|set| matches!(&set.key, SetKey::Group(own) if own == label))
    }

    /// Works out which of `archetype_count` archetypes are in each set.
    pub fn enroll(&mut self, archetype_count: usize, belongs: impl Fn(usize, &SetKey) -> bool) {
        for set in &mut self.list {
            let members = (0..archetype_count).filter(|&archetype| belongs(archetype, &set.key));
            set.archetypes = members.map(|archetype| archetype as u32).collect();
        }
    }
}
