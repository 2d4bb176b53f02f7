//! The `set` of steps.
//!
//! An owner's formulas are all worked out before any of its vars is written. So a var can be written
//! at once, unless some step of the round reads that of another agent or cell. Then the values wait
//! for the end of the round, as a new position and whatever is set for a claimed one always do.

use super::fates::Fates;
use super::round::{Actors, Block, Round};
use super::stores::Stores;
use crate::base::memory::clear_with_room;
use crate::minds::model::declarations::Holder;
use crate::minds::model::evaluator::{BLOCK_SIZE, Evaluator, Owners, Values};
use crate::minds::model::input::Axis;
use crate::minds::model::steps::{Changes, CompiledStep};
use glam::Vec3;
use wide::f32x4;

#[derive(Default)]
pub struct Writes {
    vars_must_wait: bool,
    own: Waiting,
    others: Waiting,
}

/// Values in the order that they were worked out: by block, then by key, then by owner. Going through
/// the blocks again tells whose each is.
#[derive(Default)]
struct Waiting {
    values: Vec<f32>,
    /// How many of them have been taken.
    taken: usize,
}

impl Waiting {
    fn clear(&mut self, most: usize) {
        clear_with_room(&mut self.values, most);
        self.taken = 0;
    }

    /// Keeps so many owners' numbers.
    fn push(&mut self, values: Values, count: usize) {
        match values.as_slice(count) {
            Some(numbers) => self.values.extend_from_slice(numbers),
            None => self.values.resize(self.values.len() + count, values.numbers(0).to_array()[0]),
        }
    }

    fn push_position(
        &mut self,
        step: &CompiledStep,
        changes: &Changes,
        count: usize,
        evaluator: &Evaluator,
    ) {
        if let Some(position) = changes.position {
            for axis in [Axis::X, Axis::Y, Axis::Z] {
                match evaluator.read(&step.effects, position).component(axis) {
                    Some(numbers) => self.push(numbers, count),
                    None => self.values.resize(self.values.len() + count, 0.0),
                }
            }
        }
    }

    fn take(&mut self, count: usize) -> &[f32] {
        self.taken += count;
        &self.values[self.taken - count..self.taken]
    }

    fn land_vars(
        &mut self,
        holder: Holder,
        changes: &Changes,
        owners: &Owners,
        stores: &mut Stores,
    ) {
        for write in &changes.vars {
            set_finite(
                stores.values_mut(holder, write.var),
                owners,
                self.take(owners.indexes.len()),
            );
        }
    }

    fn land_additions(&mut self, changes: &Changes, slots: &[u32], stores: &mut Stores) {
        for write in &changes.added {
            let column = stores.values_mut(Holder::Agents, write.var);
            for (&slot, &amount) in slots.iter().zip(self.take(slots.len())) {
                let value = &mut column[slot as usize];
                // NaN stands for a var that the agent lacks, which counts as 0.
                let sum = if value.is_nan() { amount } else { *value + amount };
                if sum.is_finite() {
                    *value = sum;
                }
            }
        }
    }

    fn land_position(&mut self, changes: &Changes, slots: &[u32], fates: &mut Fates) {
        if changes.position.is_none() {
            return;
        }
        let (x, rest) = self.take(3 * slots.len()).split_at(slots.len());
        let (y, z) = rest.split_at(slots.len());
        for (owner, &slot) in slots.iter().enumerate() {
            let place = Vec3::new(x[owner], y[owner], z[owner]);
            if place.is_finite() {
                fates.note_place(slot as usize, place);
            }
        }
    }
}

/// Gives each owner its number, unless that is not finite.
#[inline(never)]
fn set_finite(column: &mut [f32], owners: &Owners, numbers: &[f32]) {
    let mut done = 0;
    if owners.are_consecutive {
        let (new_fours, _) = numbers.as_chunks::<4>();
        let (old_fours, _) = column[owners.indexes[0] as usize..].as_chunks_mut::<4>();
        let old_fours = &mut old_fours[..new_fours.len()];
        for four in 0..new_fours.len() {
            let new = f32x4::from(new_fours[four]);
            // Zero times any other number is NaN.
            let is_finite = (f32x4::ZERO * new).simd_eq(f32x4::ZERO);
            old_fours[four] = is_finite.select(new, old_fours[four].into()).to_array();
        }
        done = 4 * new_fours.len();
    }
    for (&index, &number) in owners.indexes[done..].iter().zip(&numbers[done..]) {
        if number.is_finite() {
            column[index as usize] = number;
        }
    }
}

impl Writes {
    pub fn begin_round(&mut self, round: Round, most_actors: usize) {
        self.vars_must_wait = round.steps().any(|(_, step)| step.reads_others);
        let numbers = |changes: &Changes, with_vars: bool| {
            usize::from(with_vars) * changes.vars.len()
                + changes.added.len()
                + 3 * usize::from(changes.position.is_some())
        };
        let own = round
            .steps()
            .map(|(_, step)| numbers(&step.own, self.vars_must_wait))
            .max()
            .unwrap_or(0);
        let others = round.steps().map(|(_, step)| numbers(&step.other, true)).max().unwrap_or(0);
        self.own.clear(own * most_actors);
        self.others.clear(others * most_actors);
    }

    /// Takes the values of a block whose effects have just been worked out.
    pub fn note(
        &mut self,
        holder: Holder,
        Block { step, owners, .. }: &Block,
        evaluator: &Evaluator,
        stores: &mut Stores,
    ) {
        let count = owners.indexes.len();
        for write in &step.own.vars {
            let values = evaluator.read(&step.effects, write.value);
            if self.vars_must_wait {
                self.own.push(values, count);
                continue;
            }
            let column = stores.values_mut(holder, write.var);
            if let Some(numbers) = values.as_slice(count) {
                set_finite(column, owners, numbers);
            } else if let Some(number) = values.number(0) {
                for &index in owners.indexes {
                    column[index as usize] = number;
                }
            }
        }
        self.own.push_position(step, &step.own, count, evaluator);
        for write in step.other.vars.iter().chain(&step.other.added) {
            self.others.push(evaluator.read(&step.effects, write.value), count);
        }
        self.others.push_position(step, &step.other, count, evaluator);
    }

    /// Ends the round. What a claimer does to another lands after that one's own writes.
    pub fn land(&mut self, round: Round, actors: &Actors, stores: &mut Stores, fates: &mut Fates) {
        if round.steps().any(|(_, step)| step.own.position.or(step.other.position).is_some()) {
            fates.expect_places();
        }
        for Block { step, owners, .. } in actors.blocks(round) {
            if self.vars_must_wait {
                self.own.land_vars(round.holder, &step.own, &owners, stores);
            }
            self.own.land_position(&step.own, owners.indexes, fates);
        }
        let mut slots = [0; BLOCK_SIZE];
        for Block { step, owners, .. } in
            actors.blocks(round).filter(|block| block.step.claim.is_some())
        {
            let slots = &mut slots[..owners.claimed.len()];
            for (slot, claimed) in slots.iter_mut().zip(owners.claimed) {
                *slot = claimed.index;
            }
            self.others.land_vars(Holder::Agents, &step.other, &Owners::new(slots, &[]), stores);
            self.others.land_additions(&step.other, slots, stores);
            self.others.land_position(&step.other, slots, fates);
            fates.note(&step.other, &mut slots.iter().copied());
        }
    }
}
