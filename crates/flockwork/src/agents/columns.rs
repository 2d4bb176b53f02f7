//! What every agent has, with one array for each field, so that four agents load at once.

use super::id_index::{GONE, IdIndex};
use super::reordering::{Move, SpareColumns, move_items, reorder_column};
use crate::base::dimensions::Dimensions;
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::memory;
use crate::base::simd::splat_uint;
use crate::space::variables::{ABSENT, Variables};
use glam::{Vec2, Vec3};
use std::ops::Range;
use wide::u32x4;

/// Each column is indexed by slot.
#[derive(Clone, Default)]
pub struct Columns {
    pub id: Vec<u32>,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    /// It is empty in the plane, as `dir_z` is. A solid body has 0 in both.
    pub z: Vec<f32>,
    /// The direction that it faces, as a unit vector.
    pub dir_x: Vec<f32>,
    pub dir_y: Vec<f32>,
    pub dir_z: Vec<f32>,
    /// Along the heading, in units a second.
    pub speed: Vec<f32>,
    /// An index into the list of archetypes.
    pub archetype: Vec<u32>,
    /// Every var that any prefab has.
    pub vars: Variables,
    slots_by_id: IdIndex,
    /// Whether the world has three dimensions.
    pub has_z: bool,
}

/// One agent's entry in every column.
#[derive(Clone, Copy)]
pub struct Row {
    pub id: u32,
    pub archetype: u32,
    pub position: Vec3,
    pub direction: Vec3,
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
    /// These two are empty in the plane.
    pub z: &'a mut [[f32; 4]],
    pub dir_z: &'a mut [[f32; 4]],
}

impl Columns {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.id.len()
    }

    /// Its x and y.
    #[inline(always)]
    pub fn position(&self, slot: usize) -> Vec2 {
        Vec2::new(self.x[slot], self.y[slot])
    }

    /// The x and the y of its direction. They make a unit vector unless it is a bird that is pitched.
    #[inline(always)]
    pub fn direction(&self, slot: usize) -> Vec2 {
        Vec2::new(self.dir_x[slot], self.dir_y[slot])
    }

    #[inline(always)]
    pub fn velocity(&self, slot: usize) -> Vec2 {
        self.direction(slot) * self.speed[slot]
    }

    #[inline(always)]
    pub fn position_xyz(&self, slot: usize) -> Vec3 {
        self.position(slot).extend(self.z.get(slot).copied().unwrap_or(0.0))
    }

    /// The same, with no work on z in the plane.
    #[inline(always)]
    pub fn position_in<D: Dimensions>(&self, slot: usize) -> Vec3 {
        self.position(slot).extend(if D::HAS_Z { self.z[slot] } else { 0.0 })
    }

    #[inline(always)]
    pub fn direction_xyz(&self, slot: usize) -> Vec3 {
        self.direction(slot).extend(self.dir_z.get(slot).copied().unwrap_or(0.0))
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

    pub fn set_position_xyz(&mut self, slot: usize, position: Vec3) {
        self.set_position(slot, position.truncate());
        if self.has_z {
            self.z[slot] = position.z;
        }
    }

    pub fn set_direction_xyz(&mut self, slot: usize, direction: Vec3) {
        self.set_direction(slot, direction.truncate());
        if self.has_z {
            self.dir_z[slot] = direction.z;
        }
    }

    #[inline(always)]
    pub fn motion_in_fours<D: Dimensions>(&mut self, slots: Range<usize>) -> MotionFours<'_> {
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
            z: if D::HAS_Z { in_fours(&mut self.z, &slots) } else { &mut [] },
            dir_z: if D::HAS_Z { in_fours(&mut self.dir_z, &slots) } else { &mut [] },
        }
    }

    /// Every slot, in an order that does not depend on how storage was shuffled.
    pub fn in_id_order(&self) -> impl Iterator<Item = usize> {
        self.slots_by_id.slots()
    }

    /// Puts some slots in the order of their agents' ids.
    #[inline(never)]
    pub fn sort_by_id(&self, slots: &mut [usize]) {
        slots.sort_unstable_by_key(|&slot| self.id[slot]);
    }

    /// The slot of the agent with this id, if it is alive.
    pub fn find(&self, id: u32) -> Option<usize> {
        self.slots_by_id.find(id)
    }

    /// Like [`Columns::find`], for an id that a user gave.
    pub fn slot_of(&self, id: u32) -> Result<usize> {
        self.find(id)
            .ok_or_else(|| Error::new(ErrorCode::UnknownId, format!("There is no agent {id}.")))
    }

    /// Adds an agent whose id is above all others. It has no vars yet.
    pub fn push(&mut self, row: Row) {
        self.slots_by_id.push(row.id, self.id.len());
        self.id.push(row.id);
        self.x.push(row.position.x);
        self.y.push(row.position.y);
        self.dir_x.push(row.direction.x);
        self.dir_y.push(row.direction.y);
        if self.has_z {
            self.z.push(row.position.z);
            self.dir_z.push(row.direction.z);
        }
        self.speed.push(row.speed);
        self.archetype.push(row.archetype);
        for variable in self.vars.as_mut() {
            variable.values.push(ABSENT);
        }
    }

    /// Puts an agent whose id is above all others in the slot of one who goes, and returns that slot.
    /// It has no vars yet.
    pub(super) fn replace(&mut self, old_id: u32, row: Row) -> usize {
        let slot = self.slots_by_id.remove(old_id);
        self.slots_by_id.push(row.id, slot);
        self.id[slot] = row.id;
        self.set_position_xyz(slot, row.position);
        self.set_direction_xyz(slot, row.direction);
        self.speed[slot] = row.speed;
        self.archetype[slot] = row.archetype;
        for variable in self.vars.as_mut() {
            variable.values[slot] = ABSENT;
        }
        slot
    }

    fn float_columns(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        let vars = self.vars.as_mut().iter_mut().map(|variable| &mut variable.values);
        // The plane has all but the last two.
        let all = [
            &mut self.x,
            &mut self.y,
            &mut self.dir_x,
            &mut self.dir_y,
            &mut self.speed,
            &mut self.z,
            &mut self.dir_z,
        ];
        let count = all.len() - if self.has_z { 0 } else { 2 };
        all.into_iter().take(count).chain(vars)
    }

    pub(super) fn reserve(&mut self, more: usize) -> Result<()> {
        for column in self.float_columns() {
            memory::reserve(column, more)?;
        }
        memory::reserve(&mut self.id, more)?;
        memory::reserve(&mut self.archetype, more)?;
        self.slots_by_id.reserve(more)
    }

    /// Removes the agent in a slot, and puts the last in its place.
    pub(super) fn swap_remove(&mut self, slot: usize) {
        for column in self.float_columns() {
            column.swap_remove(slot);
        }
        self.archetype.swap_remove(slot);
        self.slots_by_id.remove(self.id.swap_remove(slot));
        if let Some(&moved_id) = self.id.get(slot) {
            self.slots_by_id.set_slot(moved_id, slot as u32);
        }
    }

    /// Moves a few agents among their own slots.
    pub(super) fn relocate(&mut self, moves: &[Move], spare: &mut SpareColumns) {
        for step in moves {
            self.slots_by_id.set_slot(self.id[step.from as usize], step.to);
        }
        for column in self.float_columns() {
            move_items(column, moves, &mut spare.floats);
        }
        move_items(&mut self.id, moves, &mut spare.integers);
        move_items(&mut self.archetype, moves, &mut spare.integers);
    }

    /// Moves the agent in slot `order[n]` to slot `n`, and drops any that `order` leaves out.
    pub(super) fn reorder(&mut self, order: &[u32], spare: &mut SpareColumns) {
        let new_slots = &mut spare.integers;
        new_slots.clear();
        new_slots.resize(self.len(), GONE);
        for (new_slot, &old_slot) in (0..).zip(order) {
            new_slots[old_slot as usize] = new_slot;
        }
        self.slots_by_id.set_all_slots(new_slots);

        for column in self.float_columns() {
            reorder_column(column, order, &mut spare.floats);
        }
        reorder_column(&mut self.id, order, &mut spare.integers);
        reorder_column(&mut self.archetype, order, &mut spare.integers);
    }

    /// The slot just past the run of agents of one archetype that begins at `start`.
    #[inline(always)]
    pub fn end_of_run(&self, start: usize) -> usize {
        let archetype = self.archetype[start];
        let (fours, _) = self.archetype[start..].as_chunks::<4>();
        let is_alike = |four: &&[u32; 4]| u32x4::from(**four).simd_eq(splat_uint(archetype)).all();
        let mut end = start + 4 * fours.iter().take_while(is_alike).count();
        while self.archetype.get(end) == Some(&archetype) {
            end += 1;
        }
        end
    }

    /// Follows the removal of an archetype, which no agent has, from the list.
    pub(super) fn close_archetype_gap(&mut self, removed: u32) {
        let (fours, rest) = self.archetype.as_chunks_mut::<4>();
        for four in fours {
            // A lane that compares true holds −1, so adding the mask takes one off.
            let indexes = u32x4::from(*four);
            *four = (indexes + indexes.simd_gt(splat_uint(removed))).to_array();
        }
        for index in rest {
            *index -= u32::from(*index > removed);
        }
    }
}
