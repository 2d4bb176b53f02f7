//! What a program has set on single agents, where a value for each would make too many archetypes.

use super::sparse_column::SparseColumn;
use glam::Vec3;

/// Each field counts only while the agent's archetype says so. At other times it is neither read,
/// saved nor hashed.
#[derive(Clone, Copy, Default)]
pub struct Override {
    /// The wanted velocity of an agent whose archetype `is_driven`. If it was a bird and has come
    /// to be solid, the z is ignored.
    pub velocity: Vec3,
    /// The speed factor of an agent whose archetype `has_own_speed`.
    pub speed_factor: f32,
}

#[derive(Clone, Default)]
pub struct Overrides {
    /// It is made for the first override, so that a world with none pays nothing for it.
    pub(super) column: Option<SparseColumn<Override>>,
}

impl Overrides {
    /// Whether no agent has any.
    pub fn is_empty(&self) -> bool {
        self.column.as_ref().is_none_or(SparseColumn::is_empty)
    }

    #[inline]
    pub fn of(&self, slot: usize) -> Override {
        self.column.as_ref().and_then(|column| column.get(slot)).copied().unwrap_or_default()
    }

    /// An agent's override, to be changed. There are `slot_count` agents in all.
    pub(super) fn of_mut(&mut self, slot: usize, slot_count: usize) -> &mut Override {
        let column = self.column.get_or_insert_with(|| SparseColumn::with_slots(slot_count));
        if column.get(slot).is_none() {
            column.insert(slot, Override::default());
        }
        &mut column[slot]
    }
}
