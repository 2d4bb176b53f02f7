//! The sets of agents that rules search, each with a grid of its own. So a `sameFlock` rule
//! never even looks at another flock.

use crate::json::name::Name;
use crate::neighbors::grid::{Grid, spacing};
use crate::state::State;
use crate::state::archetype::Archetype;
use std::ops::Range;

#[derive(Clone, PartialEq)]
pub enum SetKey {
    All,
    Flock(Name),
    Group(Name),
}

#[derive(Clone)]
struct Set {
    key: SetKey,
    archetypes: Vec<u32>,
    /// The kinds that search it within a radius, and that radius.
    askers: Vec<(u32, f32)>,
    /// Whether some plan takes its agents in this set's order.
    drives: bool,
}

#[derive(Clone, Default)]
pub struct Sets(Vec<Set>);

impl Sets {
    /// The index of a set, which is added if it is new.
    pub fn of(&mut self, key: SetKey, asker: Option<(u32, f32)>) -> usize {
        let index = self.0.iter().position(|set| set.key == key).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push(Set { key, archetypes: Vec::new(), askers: Vec::new(), drives: false });
        }
        self.0[index].askers.extend(asker);
        index
    }

    pub fn of_group(&mut self, label: &Name, asker: Option<(u32, f32)>) -> usize {
        self.of(SetKey::Group(label.clone()), asker)
    }

    pub fn drive(&mut self, set: usize) {
        self.0[set].drives = true;
    }

    pub fn drives(&self, set: usize) -> bool {
        self.0[set].drives
    }

    /// The set's one kind, if it has no other.
    pub fn sole_kind(&self, set: usize) -> Option<usize> {
        if let [archetype] = self.0[set].archetypes[..] { Some(archetype as usize) } else { None }
    }

    /// Whether agents of this kind are in the set.
    #[inline]
    pub fn holds(&self, set: usize, archetype: u32) -> bool {
        self.0[set].archetypes.binary_search(&archetype).is_ok()
    }

    pub fn group(&self, label: &Name) -> Option<usize> {
        self.0.iter().position(|set| matches!(&set.key, SetKey::Group(own) if own == label))
    }

    /// Works out who is in each set.
    pub fn enrol(&mut self, archetypes: &[Archetype]) {
        for set in &mut self.0 {
            let belongs = |(_, archetype): &(u32, &Archetype)| match &set.key {
                SetKey::All => true,
                SetKey::Flock(flock) => archetype.flock() == flock,
                SetKey::Group(label) => archetype.carries(label),
            };
            set.archetypes =
                (0..).zip(archetypes).filter(belongs).map(|(index, _)| index).collect();
        }
    }
}

/// A grid for each set, of the positions as the tick began.
#[derive(Default)]
pub struct Index {
    pub grids: Vec<Grid>,
    members: Vec<Range<usize>>,
}

impl Index {
    pub fn build(&mut self, state: &State) {
        let (agents, sets) = (&state.agents, &state.archetypes.sets.0);
        self.grids.resize_with(sets.len(), Grid::default);
        for (set, grid) in sets.iter().zip(&mut self.grids) {
            self.members.clear();
            agents.collect_slots(&set.archetypes, &mut self.members);
            let number = |archetype: u32| {
                if agents.is_sorted() { agents.slots_of(archetype as usize).len() } else { 0 }
            };
            let commonest = set.askers.iter().max_by_key(|asker| number(asker.0));
            let radius =
                commonest.map_or_else(|| spacing(&agents.columns, &self.members), |asker| asker.1);
            grid.build(&agents.columns, &self.members, radius, &state.environment.bounds);
        }
    }
}
