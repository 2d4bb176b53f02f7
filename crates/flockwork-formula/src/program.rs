//! A graph's operations in the order that they run, each with the registers that it uses.
//!
//! What needs no fold comes first. Then there is one *pass* for each set, which serves all folds over
//! that set. What needs their results comes last.

use crate::graph::{
    Entry, Graph, Level, MOST_OPERANDS, MOST_RESULTS, Node, Operation, SKIPPED_RESULT, SetId,
};
use std::ops::Range;

/// Where a machine keeps a value.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Location {
    pub(crate) register: u32,
    /// If so, the register is one of those that hold a single value for all.
    pub(crate) is_uniform: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Instruction {
    pub operation: Operation,
    pub operands: [Location; MOST_OPERANDS],
    pub operand_count: usize,
    /// Only a fold has more than one.
    pub results: [Location; MOST_RESULTS],
}

pub(crate) struct Pass {
    pub set: SetId,
    pub is_shared: bool,
    pub instructions: Range<usize>,
}

/// Some formulas, ready to run.
#[derive(Default)]
pub struct Program {
    pub(crate) instructions: Vec<Instruction>,
    /// Each takes up where the one before ended.
    pub(crate) passes: Vec<Pass>,
    pub(crate) uniform_count: usize,
    pub(crate) column_count: usize,
    outputs: Vec<Location>,
}

impl Program {
    /// Orders all that is needed for `outputs`.
    pub fn new(graph: &Graph, outputs: &[Node]) -> Self {
        let needed = needed_nodes(graph, outputs);
        let mut sets = Vec::new();
        for &node in &needed {
            if let Level::Member(set) = graph.level(node)
                && !sets.contains(&set)
            {
                sets.push(set);
            }
        }

        let mut program = Self::default();
        let mut order = Vec::new();
        let mut append = |test: &dyn Fn(&Entry) -> bool| {
            let start = order.len();
            order.extend(needed.iter().filter(|&&node| test(graph.entry(node))));
            start..order.len()
        };
        append(&|entry| entry.level <= Level::Owner && !entry.is_after_folds);
        for set in sets {
            let instructions = append(&|entry| entry.level == Level::Member(set));
            program.passes.push(Pass {
                set,
                is_shared: graph.shared_sets.contains(&set),
                instructions,
            });
        }
        // A fold writes its own results, so reading one takes no instruction.
        append(&|entry| entry.is_after_folds && !matches!(entry.operation, Operation::Result(_)));

        let mut allocator = Allocator::new(graph, &order, outputs);
        program.instructions = order.iter().map(|&node| allocator.instruction(node)).collect();
        program.outputs = outputs.iter().map(|&node| allocator.location(node)).collect();
        program.uniform_count = allocator.uniform_count as usize;
        program.column_count = allocator.column_count as usize;
        program
    }

    /// Where the output of this index ends up.
    pub fn output(&self, index: usize) -> Location {
        self.outputs[index]
    }

    /// How many columns a machine needs for it.
    pub fn column_count(&self) -> usize {
        self.column_count
    }

    /// How many uniform values a machine needs for it.
    pub fn uniform_count(&self) -> usize {
        self.uniform_count
    }
}

impl Location {
    /// Whether the value there is the same for all owners.
    pub fn is_uniform(self) -> bool {
        self.is_uniform
    }
}

/// The nodes that `outputs` depend on, in the graph's order.
fn needed_nodes(graph: &Graph, outputs: &[Node]) -> Vec<Node> {
    let mut is_needed = vec![false; graph.entries.len()];
    for output in outputs {
        is_needed[output.0 as usize] = true;
    }
    for (index, entry) in graph.entries.iter().enumerate().rev() {
        if is_needed[index] {
            for operand in &entry.operands {
                is_needed[operand.0 as usize] = true;
            }
        }
    }
    (0..is_needed.len() as u32).filter(|&index| is_needed[index as usize]).map(Node).collect()
}

/// Gives values their registers, and reuses each as soon as its value has been read for the last
/// time. Few registers stay in the cache.
struct Allocator<'a> {
    graph: &'a Graph,
    /// By node: where its results are.
    results: Vec<[Location; MOST_RESULTS]>,
    /// By node: how often it is still to be read.
    reads_left: Vec<u32>,
    /// A pass runs many times over while the owners' values stand, so the two never share registers.
    free_for_owners: Vec<u32>,
    free_for_members: Vec<u32>,
    uniform_count: u32,
    column_count: u32,
}

impl<'a> Allocator<'a> {
    fn new(graph: &'a Graph, order: &[Node], outputs: &[Node]) -> Self {
        let mut reads_left = vec![0; graph.entries.len()];
        let operands = order.iter().flat_map(|&node| &graph.entry(node).operands);
        for node in operands.chain(outputs) {
            reads_left[node.0 as usize] += 1;
        }
        Self {
            graph,
            results: vec![Default::default(); graph.entries.len()],
            reads_left,
            free_for_owners: Vec::new(),
            free_for_members: Vec::new(),
            uniform_count: 0,
            column_count: 0,
        }
    }

    fn location(&self, node: Node) -> Location {
        let entry = self.graph.entry(node);
        match entry.operation {
            Operation::Result(index) => self.results[entry.operands[0].0 as usize][index as usize],
            _ => self.results[node.0 as usize][0],
        }
    }

    fn instruction(&mut self, node: Node) -> Instruction {
        let entry = self.graph.entry(node);
        // The result is given its register first, so that it never shares one with an operand.
        let mut results = [Location::default(); MOST_RESULTS];
        match entry.operation {
            Operation::Fold(fold, _) => {
                let count =
                    SKIPPED_RESULT as usize + 1 + fold.component_count(entry.operands.len());
                results[..count].fill_with(|| self.allocate(Level::Owner));
            }
            _ => results[0] = self.allocate(entry.level),
        }
        self.results[node.0 as usize] = results;

        let mut operands = [Location::default(); MOST_OPERANDS];
        for (location, &operand) in operands.iter_mut().zip(&entry.operands) {
            *location = self.location(operand);
            self.note_read(operand, entry.level);
        }
        Instruction {
            operation: entry.operation,
            operands,
            operand_count: entry.operands.len(),
            results,
        }
    }

    fn allocate(&mut self, level: Level) -> Location {
        let (reused, count) = match level {
            Level::Uniform => (None, &mut self.uniform_count),
            Level::Owner => (self.free_for_owners.pop(), &mut self.column_count),
            Level::Member(_) => (self.free_for_members.pop(), &mut self.column_count),
        };
        let register = reused.unwrap_or(*count);
        *count += u32::from(reused.is_none());
        Location { register, is_uniform: level == Level::Uniform }
    }

    /// Frees a value's register if this was its last read. One that a pass reads from outside is
    /// needed for as long as the pass repeats, and is simply kept.
    fn note_read(&mut self, node: Node, reader_level: Level) {
        let level = self.graph.level(node);
        if level != reader_level {
            return;
        }
        self.reads_left[node.0 as usize] -= 1;
        if self.reads_left[node.0 as usize] == 0 {
            let register = self.location(node).register;
            match level {
                Level::Uniform => {}
                Level::Owner => self.free_for_owners.push(register),
                Level::Member(_) => self.free_for_members.push(register),
            }
        }
    }
}
