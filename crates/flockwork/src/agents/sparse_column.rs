//! A column of large items that only some agents have.

use super::reordering::{Move, move_items, reorder_column};
use crate::base::error::Result;
use crate::base::memory;
use std::ops::{Index, IndexMut};

/// In place of an index: the agent has no item.
const NO_ITEM: u32 = u32::MAX;

#[derive(Clone, Default)]
pub struct SparseColumn<T> {
    /// For each slot, an index into `items`.
    index_by_slot: Vec<u32>,
    items: Vec<T>,
    /// The indexes that removed agents have left, for new ones to take.
    vacant: Vec<u32>,
}

impl<T: Default> SparseColumn<T> {
    /// A column of so many slots, none of which has an item.
    pub fn with_slots(count: usize) -> Self {
        Self { index_by_slot: vec![NO_ITEM; count], items: Vec::new(), vacant: Vec::new() }
    }

    /// Whether no agent has an item.
    pub fn is_empty(&self) -> bool {
        self.items.len() == self.vacant.len()
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> Option<&T> {
        self.items.get(self.index_by_slot[slot] as usize)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, slot: usize) -> Option<&mut T> {
        self.items.get_mut(self.index_by_slot[slot] as usize)
    }

    /// Gives an item to an agent that has none.
    pub fn insert(&mut self, slot: usize, item: T) {
        if let Some(index) = self.vacant.pop() {
            self.index_by_slot[slot] = index;
            self.items[index as usize] = item;
        } else {
            self.index_by_slot[slot] = self.items.len() as u32;
            self.items.push(item);
        }
    }

    pub(super) fn reserve_slots(&mut self, more: usize) -> Result<()> {
        memory::reserve(&mut self.index_by_slot, more)
    }

    pub fn reserve_items(&mut self, more: usize) -> Result<()> {
        memory::reserve(&mut self.items, more.saturating_sub(self.vacant.len()))
    }

    /// Adds a slot with no item.
    pub(super) fn push_slot(&mut self) {
        self.index_by_slot.push(NO_ITEM);
    }

    /// Removes a slot, and puts the last in its place.
    pub(super) fn swap_remove(&mut self, slot: usize) {
        self.vacate(slot);
        self.index_by_slot.swap_remove(slot);
    }

    /// Drops a slot's item, if it has one. The next to be inserted takes its place in memory.
    pub(super) fn vacate(&mut self, slot: usize) {
        let index = std::mem::replace(&mut self.index_by_slot[slot], NO_ITEM);
        if let Some(item) = self.items.get_mut(index as usize) {
            *item = T::default();
            self.vacant.push(index);
        }
    }

    /// Follows a few agents to their new slots. Their items stay where they are.
    pub(super) fn relocate(&mut self, moves: &[Move], spare: &mut Vec<u32>) {
        move_items(&mut self.index_by_slot, moves, spare);
    }

    /// Follows all agents to their new slots. The items too end up in slot order, so that a loop
    /// over slots reads memory from front to back.
    pub(super) fn reorder(&mut self, order: &[u32], spare: &mut Vec<u32>) {
        reorder_column(&mut self.index_by_slot, order, spare);

        let destinations = spare;
        destinations.clear();
        destinations.resize(self.items.len(), NO_ITEM);
        let mut kept = 0;
        for index in self.index_by_slot.iter_mut().filter(|index| **index != NO_ITEM) {
            destinations[*index as usize] = kept;
            *index = kept;
            kept += 1;
        }
        // Items are large, so they are swapped into place instead of being copied to a spare list.
        for here in 0..self.items.len() {
            while destinations[here] != NO_ITEM && destinations[here] as usize != here {
                let there = destinations[here] as usize;
                self.items.swap(here, there);
                destinations.swap(here, there);
            }
        }
        self.items.truncate(kept as usize);
        self.vacant.clear();
    }
}

/// For agents that are known to have an item.
impl<T> Index<usize> for SparseColumn<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, slot: usize) -> &T {
        &self.items[self.index_by_slot[slot] as usize]
    }
}

impl<T> IndexMut<usize> for SparseColumn<T> {
    #[inline(always)]
    fn index_mut(&mut self, slot: usize) -> &mut T {
        &mut self.items[self.index_by_slot[slot] as usize]
    }
}
