//! What is to become of each agent at the end of the tick.

use crate::minds::model::steps::Changes;
use glam::Vec3;

/// In place of the index of a prefab: the agent stays what it is.
const UNCHANGED: u16 = u16::MAX;

/// Each list is by slot. A later change takes the place of an earlier one.
#[derive(Default)]
pub struct Fates {
    is_dead: Vec<bool>,
    /// An index into the model's blueprints, of which there are at most about a thousand.
    new_prefabs: Vec<u16>,
    /// NaN stands for no new place. It is empty until some step may set one.
    new_places: Vec<Vec3>,
    pub death_count: usize,
    /// Whether anybody has a new prefab or place.
    pub has_changes: bool,
}

impl Fates {
    pub fn begin_tick(&mut self, agent_count: usize) {
        if self.death_count > 0 {
            self.is_dead.clear();
        }
        if self.has_changes {
            self.new_prefabs.clear();
            self.new_places.clear();
        }
        self.is_dead.resize(agent_count, false);
        self.new_prefabs.resize(agent_count, UNCHANGED);
        self.death_count = 0;
        self.has_changes = false;
    }

    /// Notes the `become` and the `die` of a step for the agents in some slots.
    pub fn note(&mut self, changes: &Changes, slots: &mut dyn Iterator<Item = u32>) {
        if !changes.dies && changes.new_prefab.is_none() {
            return;
        }
        for slot in slots {
            if changes.dies && !std::mem::replace(&mut self.is_dead[slot as usize], true) {
                self.death_count += 1;
            }
            if let Some(prefab) = changes.new_prefab {
                self.new_prefabs[slot as usize] = prefab as u16;
                self.has_changes = true;
            }
        }
    }

    /// Makes room for new places. It comes before [`Fates::note_place`] in each round that may call that.
    pub fn expect_places(&mut self) {
        self.new_places.resize(self.is_dead.len(), Vec3::NAN);
    }

    pub fn note_place(&mut self, slot: usize, place: Vec3) {
        self.new_places[slot] = place;
        self.has_changes = true;
    }

    #[inline(always)]
    pub fn is_dead(&self, slot: usize) -> bool {
        self.is_dead.get(slot) == Some(&true)
    }

    /// How many agents may have a fate on this tick.
    pub fn agent_count(&self) -> usize {
        self.is_dead.len()
    }

    /// Adds the slots of the dead to a list, in ascending order.
    pub fn list_dead(&self, slots: &mut Vec<u32>) {
        const SKIPPED_AT_ONCE: usize = size_of::<u64>();
        let is_dead = if self.death_count > 0 { &self.is_dead[..] } else { &[] };
        let mut slot = 0;
        while slot < is_dead.len() {
            if is_dead[slot..].first_chunk() == Some(&[false; SKIPPED_AT_ONCE]) {
                slot += SKIPPED_AT_ONCE;
                continue;
            }
            if is_dead[slot] {
                slots.push(slot as u32);
            }
            slot += 1;
        }
    }

    /// The slots of the living who have a new prefab or place.
    pub fn changed(&self) -> impl Iterator<Item = usize> {
        let count = if self.has_changes { self.is_dead.len() } else { 0 };
        let is_changed =
            |slot: usize| self.new_prefab(slot).is_some() || self.new_place(slot).is_some();
        (0..count).filter(move |&slot| is_changed(slot) && !self.is_dead[slot])
    }

    #[inline(always)]
    pub fn new_prefab(&self, slot: usize) -> Option<usize> {
        let prefab = self.new_prefabs[slot];
        (prefab != UNCHANGED).then_some(prefab.into())
    }

    #[inline(always)]
    pub fn new_place(&self, slot: usize) -> Option<Vec3> {
        self.new_places.get(slot).copied().filter(|place| !place.x.is_nan())
    }
}
