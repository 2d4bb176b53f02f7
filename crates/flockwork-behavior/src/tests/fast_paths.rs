//! Both ways round the descent, the table and the direct resumption of a leaf, must do exactly what
//! the descent would. Random trees are run with and without them, and compared after every tick.

use super::toy::{Action, Agent, HUNGRY, SCARED, Toy, tree};
use crate::cursor::Cursor;
use crate::fast_path::FastPaths;
use crate::run::Runner;
use crate::status::Status;
use crate::tree::Tree;

const DT: f64 = 0.25;
const TREES: usize = 2000;
const TICKS_PER_TREE: usize = 60;
const TREE_DEPTH: u32 = 3;

/// Marsaglia's 32-bit xorshift generator.
struct Random(u32);

impl Random {
    fn below(&mut self, limit: u32) -> u32 {
        let Self(state) = self;
        *state ^= *state << 13;
        *state ^= *state >> 17;
        *state ^= *state << 5;
        *state % limit
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.below(choices.len() as u32) as usize]
    }
}

fn random_leaf(random: &mut Random) -> String {
    let length = 1 + random.below(5);
    match random.pick(&["sleep", "sleep", "work", "work", "fumble", "log"]) {
        "sleep" => format!("{{ sleep: {{ time: {} }} }}", f64::from(length) * DT),
        "log" => format!("{{ log: {{ msg: {length} }} }}"),
        action => format!("{{ {action}: {{ ticks: {length} }} }}"),
    }
}

fn random_guard(random: &mut Random, depth: u32) -> String {
    let test = random.pick(&[
        "componentPresent: Hungry",
        "componentPresent: Scared",
        "componentAbsent: Hungry",
        "componentPresent: Scared, values: 'items > 2'",
        "values: 'N items empty'",
    ]);
    format!("{{ guard: {{ {test}, child: {} }} }}", random_node(random, depth))
}

/// The text of a random tree. Guards before a last child are common, as they are in real trees.
fn random_node(random: &mut Random, depth: u32) -> String {
    if depth == 0 {
        return random_leaf(random);
    }
    let depth = depth - 1;
    match random.pick(&["leaf", "composite", "composite", "guards", "guards", "decorator"]) {
        "leaf" => random_leaf(random),
        "composite" => {
            let name = random.pick(&["sequence", "sequence", "selector", "dynamic", "parallel"]);
            let first = random_node(random, depth);
            let second = random_node(random, depth);
            format!("{{ {name}: [{first}, {second}] }}")
        }
        "guards" => {
            let mut children = Vec::new();
            for _ in 0..=random.below(2) {
                children.push(random_guard(random, depth));
            }
            children.push(random_node(random, depth));
            format!("{{ dynamic: [{}] }}", children.join(", "))
        }
        _ => {
            let opening = random.pick(&[
                "each: {",
                "each: {",
                "invert: {",
                "loop: {",
                "success: {",
                "counter: { count: 2,",
                "timeout: { time: 1,",
            ]);
            format!("{{ {opening} child: {} }} }}", random_node(random, depth))
        }
    }
}

/// The same tree, with every node marked as needing the full descent.
fn without_resuming(mut tree: Tree<Toy>) -> Tree<Toy> {
    for node in &mut tree.nodes {
        node.resume = None;
    }
    tree
}

/// Everything that a tick can change.
#[derive(Debug, Default, PartialEq)]
struct Run {
    cursor: Cursor,
    agent: Agent,
}

impl Run {
    fn tick(&mut self, tree: &Tree<Toy>) -> Status {
        Runner::default().tick(tree, &mut self.cursor, DT, &mut self.agent)
    }

    /// Ticks by way of the table, as a simulation does, and counts how often the table applied.
    fn tick_by_table(
        &mut self,
        tree: &Tree<Toy>,
        table: &FastPaths<Action>,
        hits: &mut TableHits,
    ) -> Status {
        let continued = table.try_continue(&mut self.cursor, self.agent.components, DT);
        if continued.has_slept {
            hits.sleeps += 1;
            return Status::Running;
        }
        if !continued.has_task {
            return self.tick(tree);
        }
        hits.tasks += 1;
        let leaf = self.cursor.active.last_mut().unwrap();
        match self.agent.perform(continued.task.unwrap(), &mut leaf.memo) {
            Status::Running => Status::Running,
            status => {
                Runner::default().finish_leaf(tree, &mut self.cursor, DT, status, &mut self.agent)
            }
        }
    }
}

#[derive(Default)]
struct TableHits {
    sleeps: usize,
    tasks: usize,
}

#[test]
fn the_fast_paths_agree_with_the_plain_descent() {
    let mut random = Random(1);
    let mut hits = TableHits::default();
    for _ in 0..TREES {
        let text = random_node(&mut random, TREE_DEPTH);
        let plain_tree = without_resuming(tree(&text));
        let tree = tree(&text);
        let table = FastPaths::new(&tree, |bit| bit, |action| Some(*action));
        let mut plain = Run::default();
        let mut resumed = Run::default();
        let mut by_table = Run::default();
        for tick in 0..TICKS_PER_TREE {
            // Now and then the agent changes, so that guards open and shut in the middle of a leaf.
            if random.below(4) == 0 {
                let components = random.below((HUNGRY | SCARED) + 1);
                let items = random.below(5);
                for run in [&mut plain, &mut resumed, &mut by_table] {
                    run.agent = Agent { components, items, ..Agent::default() };
                }
            }
            let expected = plain.tick(&plain_tree);
            assert_eq!(resumed.tick(&tree), expected, "tick {tick} of {text}");
            assert_eq!(resumed, plain, "tick {tick} of {text}");
            let status = by_table.tick_by_table(&tree, &table, &mut hits);
            assert_eq!(status, expected, "tick {tick} of {text}");
            assert_eq!(by_table, plain, "tick {tick} of {text}");
        }
    }
    // A table that never applied would agree too.
    assert!(hits.sleeps > TREES, "only {} sleeps took the fast path", hits.sleeps);
    assert!(hits.tasks > TREES, "only {} tasks took the fast path", hits.tasks);
}
