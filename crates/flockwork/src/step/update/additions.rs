//! The `add` of steps. What many add to one cell or world var in a round is summed in no order.
//!
//! Each amount is cut to a whole number of steps, which are a power of two far below the largest
//! amount for that place. Those add up as integers.

use super::round::{Block, Round};
use super::stores::Stores;
use crate::base::math::fast_max;
use crate::base::memory::clear_with_room;
use crate::minds::model::declarations::Holder;
use crate::minds::model::evaluator::{Evaluator, Faults, ModelView};
use crate::state::model::Model;
use std::rc::Rc;

/// The largest amount is at most twice this many steps. The sum of 2²⁵ such still fits an `i64`.
const STEPS_IN_LARGEST: f64 = (1u64 << 36) as f64;
const EXPONENT_BITS: u64 = 0x7ff << 52;
/// In place of the index of a total: nothing has been added there.
const NO_TOTAL: u32 = u32::MAX;

#[derive(Default)]
pub struct Additions {
    /// For each var of the world, and then for each of the patches.
    by_var: Vec<Amounts>,
    /// By cell: the index of its total. It is all [`NO_TOTAL`] between uses.
    total_indexes: Vec<u32>,
    totals: Vec<Total>,
}

#[derive(Default)]
struct Amounts {
    /// Each is a cell, which is 0 for the world, and an amount.
    list: Vec<(u32, f32)>,
    /// What to tell the user if a sum is too large.
    warning: Option<Rc<str>>,
}

struct Total {
    cell: u32,
    largest: f32,
    steps: i64,
}

impl Total {
    fn step(&self) -> f64 {
        let largest = f64::from(fast_max(self.largest, f32::MIN_POSITIVE));
        f64::from_bits(largest.to_bits() & EXPONENT_BITS) / STEPS_IN_LARGEST
    }
}

impl Additions {
    pub fn begin_round(&mut self, round: Round, most_actors: usize) {
        let declarations = &round.model.declarations;
        let world_count = declarations.world_vars.len();
        self.by_var.resize_with(
            world_count + declarations.vars_of(Holder::Patches).len(),
            Amounts::default,
        );
        for addition in round.steps().flat_map(|(_, step)| &step.additions) {
            let first = if addition.holder == Holder::World { 0 } else { world_count };
            clear_with_room(&mut self.by_var[first + addition.write.var].list, most_actors);
            let place_count = match round.model.patch_grid {
                Some(grid) if addition.holder == Holder::Patches => grid.cell_count(),
                _ => 1,
            };
            clear_with_room(&mut self.totals, most_actors.min(place_count));
            self.total_indexes.resize(self.total_indexes.len().max(place_count), NO_TOTAL);
        }
    }

    /// Takes the amounts of a block whose effects have just been worked out.
    pub fn note(
        &mut self,
        holder: Holder,
        Block { step, owners, .. }: &Block,
        evaluator: &Evaluator,
        view: &ModelView,
    ) {
        let environment = view.environment;
        for addition in &step.additions {
            let first =
                if addition.holder == Holder::World { 0 } else { environment.world_vars.len() };
            let amounts = &mut self.by_var[first + addition.write.var];
            amounts.warning.clone_from(&step.effects.outputs[addition.write.value.0].warning);
            let values = evaluator.read(&step.effects, addition.write.value);
            for (owner, &index) in owners.indexes.iter().enumerate() {
                let cell = match (addition.holder, holder, &environment.patch_grid) {
                    (Holder::Patches, Holder::Agents, Some(grid)) => grid
                        .cell_containing(view.agents.columns.position(index as usize))
                        .map(|cell| cell as u32),
                    (Holder::Patches, ..) => Some(index),
                    _ => Some(0),
                };
                amounts.list.extend(cell.zip(values.number(owner)));
            }
        }
    }

    /// Ends the round. A sum that would not be finite is not made.
    #[inline(never)]
    pub fn land(&mut self, model: &Model, stores: &mut Stores, faults: &mut Faults) {
        let world_count = model.declarations.world_vars.len();
        for index in 0..self.by_var.len() {
            if self.by_var[index].list.is_empty() {
                continue;
            }
            self.add_up(index);
            let column = match index.checked_sub(world_count) {
                Some(var) => stores.values_mut(Holder::Patches, var),
                None => stores.values_mut(Holder::World, index),
            };
            for total in self.totals.drain(..) {
                self.total_indexes[total.cell as usize] = NO_TOTAL;
                let value = &mut column[total.cell as usize];
                let sum = (f64::from(*value) + total.steps as f64 * total.step()) as f32;
                if sum.is_finite() {
                    *value = sum;
                } else if let Some(warning) = &self.by_var[index].warning {
                    faults.note(warning);
                }
            }
        }
    }

    /// Turns the amounts for one var into `totals`.
    fn add_up(&mut self, var: usize) {
        let amounts = &mut self.by_var[var].list;
        for &(cell, amount) in amounts.iter() {
            let index = &mut self.total_indexes[cell as usize];
            if *index == NO_TOTAL {
                *index = self.totals.len() as u32;
                self.totals.push(Total { cell, largest: 0.0, steps: 0 });
            }
            let total = &mut self.totals[*index as usize];
            total.largest = fast_max(total.largest, amount.abs());
        }
        for (cell, amount) in amounts.drain(..) {
            let total = &mut self.totals[self.total_indexes[cell as usize] as usize];
            total.steps += (f64::from(amount) / total.step()) as i64;
        }
    }
}
