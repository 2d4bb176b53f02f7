//! The interpreter.

use super::column::{BATCHES_PER_GROUP, Column, Group, Lanes};
use super::folds::{self, Batches, Results};
use super::operations;
use super::shared_folds::SharedFold;
use super::sums::count_batches;
use crate::graph::{Fold, InputId, Level, MOST_COMPONENTS, MOST_OPERANDS, Operation, SetId};
use crate::lanes::splat;
use crate::program::{Instruction, Location, Pass, Program};
use std::ops::Range;
use wide::f32x4;

/// What a running program asks of its host.
pub trait Source {
    /// Writes the values of an input to the first groups of `into`. It may swap that for a column of
    /// its own which has them, since it is asked only once for each input and the same members.
    fn load(&mut self, load: &Load, into: &mut Column);

    /// Lists the members of some batches of owners: at least the first that `members` asks for.
    fn gather(&mut self, set: SetId, members: &mut Members);

    /// Goes on to the members of a shared set from the one at `first`. Returns how many it takes in
    /// hand, four to a row, which is 0 at the end.
    fn gather_shared(&mut self, set: SetId, first: usize) -> usize;
}

/// A request for the values of an input.
pub struct Load<'a> {
    /// The input.
    pub input: InputId,
    /// Whether the values are of all, of each owner, or of each member that was last gathered.
    pub level: Level,
    /// The arguments of a lookup.
    pub arguments: &'a [Lanes<'a>],
    /// How many groups to write.
    pub group_count: usize,
}

/// The rows of some batches of owners, one batch after another. Each batch has whole groups, and any
/// rows that fill those up belong to no lane.
#[derive(Default)]
pub struct Members {
    /// The index of the first of the batches.
    pub first_batch: usize,
    /// For each row, a mask of the lanes whose member it is.
    pub masks: Column,
    /// For each batch, the index of the group just past its last.
    pub ends: Vec<usize>,
}

impl Members {
    /// The groups of the batch that has this index in `ends`.
    #[inline(always)]
    pub fn groups_of(&self, index: usize) -> Range<usize> {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        start..self.ends[index]
    }

    /// The groups of all the batches.
    pub fn group_count(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }
}

/// The values of a running program.
#[derive(Default)]
struct Registers {
    uniforms: Vec<Group>,
    columns: Vec<Column>,
}

impl Registers {
    #[inline(always)]
    fn read(&self, location: Location) -> Lanes<'_> {
        let register = location.register as usize;
        if location.is_uniform {
            Lanes { groups: std::slice::from_ref(&self.uniforms[register]), step: 0 }
        } else {
            Lanes { groups: &self.columns[register].groups, step: 1 }
        }
    }

    /// Stores what a fold has given for some batches, from the one at `first` on.
    #[inline(always)]
    fn write_folded(
        &mut self,
        instruction: &Instruction,
        fold: Fold,
        first: usize,
        results: Results,
    ) {
        let [skipped, components @ ..] = instruction.results;
        let count = results.skipped.len();
        for (out, &value) in self.batches(skipped, first, count).iter_mut().zip(&*results.skipped) {
            *out = value;
        }
        let component_count = fold.component_count(instruction.operand_count);
        for (axis, &location) in components.iter().enumerate().take(component_count) {
            for (out, value) in
                self.batches(location, first, count).iter_mut().zip(&*results.components)
            {
                *out = value[axis];
            }
        }
    }

    #[inline(always)]
    fn batches(&mut self, location: Location, first: usize, count: usize) -> &mut [f32x4] {
        &mut self.columns[location.register as usize].groups.as_flattened_mut()[first..][..count]
    }
}

/// Runs programs. It keeps its memory from one run to the next, and the last run's outputs.
#[derive(Default)]
pub struct Machine {
    registers: Registers,
    members: Members,
    /// For each batch of `members`: how many rows each lane has.
    counts: Vec<f32x4>,
    /// For each of those batches: what the fold in hand gives.
    skipped: Vec<f32x4>,
    components: Vec<[f32x4; MOST_COMPONENTS]>,
    /// For each fold of a pass over a shared set.
    shared_folds: Vec<SharedFold>,
    /// Stands in for a register while that is being written.
    spare: Column,
}

impl Machine {
    /// The most batches that one run takes.
    pub const MOST_BATCHES: usize = 256;

    /// Takes the memory for a program with so many registers, if it does not have it yet.
    pub fn reserve(&mut self, uniform_count: usize, column_count: usize) {
        let Registers { uniforms, columns } = &mut self.registers;
        if uniforms.is_empty() {
            self.spare = Column::with_room();
            self.members.masks = Column::with_room();
            self.members.ends.reserve(Self::MOST_BATCHES);
            self.counts.resize(Self::MOST_BATCHES, f32x4::ZERO);
            self.skipped.resize(Self::MOST_BATCHES, f32x4::ZERO);
            self.components.resize(Self::MOST_BATCHES, Default::default());
        }
        if uniforms.len() <= uniform_count {
            uniforms.resize(uniform_count + 1, Group::default());
        }
        if columns.len() < column_count {
            columns.resize_with(column_count, Column::with_room);
        }
    }

    /// Runs a program for so many batches of owners.
    pub fn run(&mut self, program: &Program, batch_count: usize, source: &mut dyn Source) {
        debug_assert!(batch_count <= Self::MOST_BATCHES);
        self.reserve(program.uniform_count, program.column_count);
        let group_count = batch_count.div_ceil(BATCHES_PER_GROUP);
        let mut next = 0;
        for pass in &program.passes {
            for instruction in &program.instructions[next..pass.instructions.start] {
                self.execute(instruction, group_count, source);
            }
            let instructions = &program.instructions[pass.instructions.clone()];
            if pass.is_shared {
                self.run_shared_pass(pass, instructions, batch_count, source);
            } else {
                self.run_pass(pass, instructions, batch_count, source);
            }
            next = pass.instructions.end;
        }
        for instruction in &program.instructions[next..] {
            self.execute(instruction, group_count, source);
        }
    }

    /// An output of the last run.
    #[inline(always)]
    pub fn read(&self, output: Location) -> Lanes<'_> {
        self.registers.read(output)
    }

    fn run_pass(
        &mut self,
        pass: &Pass,
        instructions: &[Instruction],
        batch_count: usize,
        source: &mut dyn Source,
    ) {
        self.members.first_batch = 0;
        while self.members.first_batch < batch_count {
            self.members.ends.clear();
            source.gather(pass.set, &mut self.members);
            count_batches(&self.members.masks.groups, &self.members.ends, &mut self.counts);
            let group_count = self.members.group_count();
            for instruction in instructions {
                match instruction.operation {
                    Operation::Fold(fold, _) => self.fold(instruction, fold),
                    _ if group_count == 0 => {}
                    _ => self.execute(instruction, group_count, source),
                }
            }
            self.members.first_batch += self.members.ends.len();
        }
    }

    /// Folds each of the batches in hand.
    #[inline(never)]
    fn fold(&mut self, instruction: &Instruction, fold: Fold) {
        let Self { registers, members, counts, skipped, components, spare, .. } = self;
        let counts = &counts[..members.ends.len()];
        let skipped = &mut skipped[..counts.len()];
        let mut operands: [&[Group]; MOST_OPERANDS] = [&[], &[], &[], &[], &[]];
        let operands = &mut operands[..instruction.operand_count];
        for (operand, location) in operands.iter_mut().zip(&instruction.operands) {
            *operand = &registers.columns[location.register as usize].groups;
        }
        folds::fold(
            fold,
            Batches { members, counts, operands },
            Results { skipped, components },
            spare,
        );
        registers.write_folded(
            instruction,
            fold,
            members.first_batch,
            Results { skipped, components },
        );
    }

    fn run_shared_pass(
        &mut self,
        pass: &Pass,
        instructions: &[Instruction],
        batch_count: usize,
        source: &mut dyn Source,
    ) {
        let folds = instructions.iter().filter_map(|instruction| match instruction.operation {
            Operation::Fold(fold, _) => Some((instruction, fold)),
            _ => None,
        });
        self.shared_folds.clear();
        self.shared_folds.resize(folds.clone().count(), SharedFold::default());
        let mut first = 0;
        while let count @ 1.. = source.gather_shared(pass.set, first) {
            // To a spread, all these members are the rows of the first batch.
            let group_count = count.div_ceil(4 * BATCHES_PER_GROUP);
            self.members.first_batch = 0;
            self.members.ends.clear();
            self.members.ends.push(group_count);
            let mut next_fold = 0;
            for instruction in instructions {
                let Operation::Fold(fold, _) = instruction.operation else {
                    self.execute(instruction, group_count, source);
                    continue;
                };
                let operands = instruction.operands.map(|operand| self.registers.read(operand));
                self.shared_folds[next_fold].add(
                    fold,
                    &operands[..instruction.operand_count],
                    count,
                );
                next_fold += 1;
            }
            first += count;
        }
        for ((instruction, fold), totals) in folds.zip(&self.shared_folds) {
            let folded = totals.finish(fold);
            let results = Results {
                skipped: &mut self.skipped[..batch_count],
                components: &mut self.components[..batch_count],
            };
            results.skipped.fill(folded.skipped);
            results.components.fill(folded.components);
            self.registers.write_folded(instruction, fold, 0, results);
        }
    }

    /// Runs any instruction but a fold, over so many groups unless its result is uniform.
    fn execute(&mut self, instruction: &Instruction, group_count: usize, source: &mut dyn Source) {
        let Self { registers, members, spare, .. } = self;
        let result = instruction.results[0];
        let group_count = if result.is_uniform { 1 } else { group_count };
        // The result is written to the spare column, which then changes places with its register.
        let out = spare.first(group_count);
        let operand = {
            #[inline(always)]
            |index: usize| registers.read(instruction.operands[index])
        };
        match instruction.operation {
            Operation::Constant(bits) => operations::fill(splat(f32::from_bits(bits)), out),
            Operation::Input(input, level) => {
                let arguments: &[Lanes] =
                    if instruction.operand_count == 0 { &[] } else { &[operand(0), operand(1)] };
                source.load(&Load { input, level, arguments, group_count }, spare);
            }
            Operation::Unary(operation) => operations::unary(operation, operand(0), out),
            Operation::Binary(operation) => {
                operations::binary(operation, operand(0), operand(1), out)
            }
            Operation::Choose => operations::choose(operand(0), operand(1), operand(2), out),
            Operation::Spread(_) => {
                let values = operand(0);
                for index in 0..members.ends.len() {
                    operations::fill(
                        values.batch(members.first_batch + index),
                        &mut out[members.groups_of(index)],
                    );
                }
            }
            Operation::Fold(..) | Operation::Result(_) => unreachable!("a pass runs its own folds"),
        }
        if result.is_uniform {
            registers.uniforms[result.register as usize] = spare.groups[0];
        } else {
            std::mem::swap(&mut registers.columns[result.register as usize], spare);
        }
    }
}
