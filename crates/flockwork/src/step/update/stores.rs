//! Where the vars of agents, patches and the world are kept, and how they get their starting values.

use crate::agents::storage::Agents;
use crate::minds::model::declarations::Holder;
use crate::minds::model::evaluator::{BLOCK_SIZE, Evaluator, ModelView, Owners};
use crate::minds::model::formulas::Formulas;
use crate::minds::model::starting_values::{Start, StartingValue};
use crate::neighbors::index::SpatialIndex;
use crate::neighbors::sets::NeighborSets;
use crate::space::environment::Environment;
use crate::state::archetypes::Archetypes;

/// What formulas read, for a caller that also writes vars.
pub struct Stores<'a> {
    pub environment: &'a mut Environment,
    pub agents: &'a mut Agents,
    pub archetypes: &'a Archetypes,
    pub index: Option<(&'a SpatialIndex, &'a NeighborSets)>,
}

impl Stores<'_> {
    pub fn view(&self) -> ModelView<'_> {
        ModelView {
            environment: self.environment,
            agents: self.agents,
            archetypes: self.archetypes,
            index: self.index,
        }
    }

    /// The values of one var.
    pub fn values_mut(&mut self, holder: Holder, var: usize) -> &mut [f32] {
        let vars = match holder {
            Holder::Agents => &mut self.agents.columns.vars,
            Holder::Patches => &mut self.environment.patch_vars,
            Holder::World => &mut self.environment.world_vars,
        };
        &mut vars.as_mut()[var].values
    }

    /// Gives some holders the starting value of each var that they lack. One that is not finite is 0.
    pub fn fill_absent(
        &mut self,
        holder: Holder,
        indexes: &mut dyn Iterator<Item = usize>,
        starting_values: &[StartingValue],
        evaluator: &mut Evaluator,
    ) {
        if starting_values.is_empty() {
            return;
        }
        // A formula may read the neighbours of a cell, so each var is finished before the next begins.
        // That takes the indexes once for each var, and the evaluator lends a list to keep them in.
        let mut all = std::mem::take(&mut evaluator.spare_indexes);
        all.clear();
        all.extend(indexes.map(|index| index as u32));
        for StartingValue { var, value } in starting_values {
            for block in all.chunks(BLOCK_SIZE) {
                self.fill_block(holder, *var, block, value, evaluator);
            }
        }
        evaluator.spare_indexes = all;
    }

    fn fill_block(
        &mut self,
        holder: Holder,
        var: usize,
        block: &[u32],
        start: &Start,
        evaluator: &mut Evaluator,
    ) {
        let values = self.values_mut(holder, var);
        let mut lacking = [0; BLOCK_SIZE];
        let mut count = 0;
        for &index in block.iter().filter(|&&index| values[index as usize].is_nan()) {
            lacking[count] = index;
            count += 1;
        }
        let lacking = &lacking[..count];
        match start {
            Start::Number(number) => {
                for &index in lacking {
                    values[index as usize] = *number;
                }
            }
            Start::Formula(_) if lacking.is_empty() => {}
            Start::Formula(formulas) => {
                evaluator.run(formulas, &Owners::new(lacking, &[]), &self.view());
                let results = evaluator.read(formulas, Formulas::ONLY);
                let values = self.values_mut(holder, var);
                for (owner, &index) in lacking.iter().enumerate() {
                    values[index as usize] = results.number(owner).unwrap_or(0.0);
                }
            }
        }
    }
}
