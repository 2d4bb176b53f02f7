//! What every agent has, with one array for each field, so that four agents load at once.

use crate::base::error::{Error, ErrorCode, Result};
use glam::Vec2;
use std::ops::Range;

/// Each column is indexed by slot.
#[derive(Clone, Default)]
pub struct Columns {
    pub id: Vec<u32>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    /// The heading, as a unit vector.
    pub dir_x: Vec<f32>,
    pub dir_y: Vec<f32>,
    /// Along the heading, in units a second.
    pub speed: Vec<f32>,
    /// An index into the archetype table.
    pub archetype: Vec<u32>,
    /// Every slot, in the order of the ids.
    slots_by_id: Vec<u32>,
}

/// One agent's entry in every column.
#[derive(Clone, Copy)]
pub struct Row {
    pub id: u32,
    pub archetype: u32,
    pub position: Vec2,
    pub direction: Vec2,
    pub speed: f32,
}

/// The columns that a move changes, for a range of slots, four slots to an item. Any slots left over
/// at the end are left out.
pub struct MotionFours<'a> {
    pub x: &'a mut [[f32; 4]],
    pub y: &'a mut [[f32; 4]],
    pub dir_x: &'a mut [[f32; 4]],
    pub dir_y: &'a mut [[f32; 4]],
    pub speed: &'a mut [[f32; 4]],
}

/// Spare arrays for [`Columns::reorder`].
#[derive(Default)]
pub struct ReorderBuffers {
    pub integers: Vec<u32>,
    floats: Vec<f32>,
}

impl Columns {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.id.len()
    }

    #[inline(always)]
    pub fn position(&self, slot: usize) -> Vec2 {
        Vec2::new(self.x[slot], self.y[slot])
    }

    #[inline(always)]
    pub fn direction(&self, slot: usize) -> Vec2 {
        Vec2::new(self.dir_x[slot], self.dir_y[slot])
    }

    #[inline(always)]
    pub fn velocity(&self, slot: usize) -> Vec2 {
        self.direction(slot) * self.speed[slot]
    }

    #[inline(always)]
    pub fn archetype_of(&self, slot: usize) -> usize {
        self.archetype[slot] as usize
    }

    #[inline(always)]
    pub fn set_position(&mut self, slot: usize, position: Vec2) {
        self.x[slot] = position.x;
        self.y[slot] = position.y;
    }

    #[inline(always)]
    pub fn set_direction(&mut self, slot: usize, direction: Vec2) {
        self.dir_x[slot] = direction.x;
        self.dir_y[slot] = direction.y;
    }

    #[inline(always)]
    pub fn motion_in_fours(&mut self, slots: Range<usize>) -> MotionFours<'_> {
        #[inline(always)]
        fn in_fours<'a>(column: &'a mut [f32], slots: &Range<usize>) -> &'a mut [[f32; 4]] {
            let (fours, _) = column[slots.clone()].as_chunks_mut();
            fours
        }
        MotionFours {
            x: in_fours(&mut self.x, &slots),
            y: in_fours(&mut self.y, &slots),
            dir_x: in_fours(&mut self.dir_x, &slots),
            dir_y: in_fours(&mut self.dir_y, &slots),
            speed: in_fours(&mut self.speed, &slots),
        }
    }

    /// Every slot, in an order that does not depend on how storage was shuffled.
    pub fn in_id_order(&self) -> impl Iterator<Item = usize> {
        self.slots_by_id.iter().map(|&slot| slot as usize)
    }

    /// The slot of the agent with this id, if it is alive.
    pub fn find(&self, id: u32) -> Option<usize> {
        let rank = self.slots_by_id.binary_search_by_key(&id, |&slot| self.id[slot as usize]);
        Some(self.slots_by_id[rank.ok()?] as usize)
    }

    /// Like [`Columns::find`], for an id that a user gave.
    pub fn slot_of(&self, id: u32) -> Result<usize> {
        self.find(id)
            .ok_or_else(|| Error::new(ErrorCode::UnknownId, format!("There is no agent {id}.")))
    }

    /// Adds an agent whose id is above all others.
    pub fn push(&mut self, row: Row) {
        self.slots_by_id.push(self.len() as u32);
        self.id.push(row.id);
        self.x.push(row.position.x);
        self.y.push(row.position.y);
        self.dir_x.push(row.direction.x);
        self.dir_y.push(row.direction.y);
        self.speed.push(row.speed);
        self.archetype.push(row.archetype);
    }

    fn float_columns(&mut self) -> [&mut Vec<f32>; 5] {
        [&mut self.x, &mut self.y, &mut self.dir_x, &mut self.dir_y, &mut self.speed]
    }

    pub(super) fn reserve(&mut self, more: usize) {
        for column in self.float_columns() {
            column.reserve(more);
        }
        self.id.reserve(more);
        self.archetype.reserve(more);
        self.slots_by_id.reserve(more);
    }

    /// Moves the agent in slot `order[n]` to slot `n`, and drops any that `order` leaves out.
    pub(super) fn reorder(&mut self, order: &[u32], buffers: &mut ReorderBuffers) {
        const DROPPED: u32 = u32::MAX;
        let new_slots = &mut buffers.integers;
        new_slots.clear();
        new_slots.resize(self.len(), DROPPED);
        for (new_slot, &old_slot) in (0..).zip(order) {
            new_slots[old_slot as usize] = new_slot;
        }
        self.slots_by_id.retain_mut(|slot| {
            *slot = new_slots[*slot as usize];
            *slot != DROPPED
        });

        for column in self.float_columns() {
            reorder_column(column, order, &mut buffers.floats);
        }
        reorder_column(&mut self.id, order, &mut buffers.integers);
        reorder_column(&mut self.archetype, order, &mut buffers.integers);
    }
}

/// The items are copied back rather than swapped with `spare`, so each column keeps its capacity.
pub(super) fn reorder_column<T: Copy>(column: &mut Vec<T>, order: &[u32], spare: &mut Vec<T>) {
    spare.clear();
    spare.extend(order.iter().map(|&slot| column[slot as usize]));
    column.clear();
    column.extend_from_slice(spare);
}
