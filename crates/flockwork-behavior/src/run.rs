//! The interpreter, which runs a tree for one tick.
//!
//! A tick descends from the root and visits nodes in depth-first order, each at most once. On the
//! way it reads the cursor's list of active nodes from front to back, and writes a new list. A node
//! that is not visited is therefore forgotten, unless something copies its entry. Only `dynamic`
//! does that, for the children that it pre-empts.
//!
//! Most ticks only carry on with one running leaf. [`resume_leaf`] runs that leaf directly when its
//! ancestors would do nothing, and the descent is then needed only on the tick when the leaf ends.
//!
//! The wasm build optimises for size, and inlines little unless it is told to. So the common path
//! is marked `#[inline(always)]`, and the descent `#[inline(never)]` to keep callers' loops small.

use crate::condition::Condition;
use crate::cursor::{ActiveNode, Cursor};
use crate::status::Status::{self, Failure, Running, Success};
use crate::tree::{NO_GUARD, Op, ROOT, Tree};
use crate::vocabulary::Vocabulary;

/// A timer is up when it is within this fraction of a tick of its time. Without the tolerance,
/// rounding could leave 180 ticks of 1/60 s just short of 3 s, and the timer would take one more.
const TIMER_TOLERANCE_TICKS: f64 = 1e-3;

/// Whoever a tree acts on: one agent, or many in unison.
pub trait Actor<V: Vocabulary> {
    /// Performs a leaf. `index` is its number in [`Tree::actions`]. `memo` is 0 as the leaf
    /// starts, and is kept for as long as it runs.
    fn act(&mut self, index: u32, action: &V::Action, memo: &mut u32) -> Status;
    /// Tests a condition.
    fn holds(&mut self, condition: &Condition<V>) -> bool;
    /// Takes up the next item for [`Vocabulary::EACH`]. False if there is none.
    fn advance(&mut self) -> bool;
    /// Whether [`Actor::advance`] would find an item.
    fn has_more(&self) -> bool;
    /// Writes a line to the console.
    fn log(&mut self, line: &str);
}

/// Working memory for ticking trees. Reuse one, and ticks do not allocate.
#[derive(Default)]
pub struct Runner {
    /// The list of active nodes that a descent writes, while it still reads the cursor's.
    new_active: Vec<ActiveNode>,
}

/// A leaf that has been run directly on this tick, and what it returned.
#[derive(Clone, Copy)]
struct LeafResult {
    node: u32,
    status: Status,
}

impl Runner {
    /// Runs `tree` for one tick of `dt` seconds from `cursor`, and moves `cursor` on.
    #[inline(always)]
    pub fn tick<V: Vocabulary>(
        &mut self,
        tree: &Tree<V>,
        cursor: &mut Cursor,
        dt: f64,
        actor: &mut impl Actor<V>,
    ) -> Status {
        match resume_leaf(tree, cursor, dt, actor) {
            Some(LeafResult { status: Running, .. }) => Running,
            finished_leaf => self.descend(tree, cursor, dt, finished_leaf, actor),
        }
    }

    /// Finishes a tick in which the task that [`crate::FastPaths`] named has ended with `status`.
    pub fn finish_leaf<V: Vocabulary>(
        &mut self,
        tree: &Tree<V>,
        cursor: &mut Cursor,
        dt: f64,
        status: Status,
        actor: &mut impl Actor<V>,
    ) -> Status {
        let finished_leaf = cursor.active.last().map(|leaf| LeafResult { node: leaf.node, status });
        self.descend(tree, cursor, dt, finished_leaf, actor)
    }

    /// Runs the tree from its root, and replaces the cursor's active nodes with those that remain.
    #[inline(never)]
    fn descend<V: Vocabulary>(
        &mut self,
        tree: &Tree<V>,
        cursor: &mut Cursor,
        dt: f64,
        finished_leaf: Option<LeafResult>,
        actor: &mut impl Actor<V>,
    ) -> Status {
        self.new_active.clear();
        let mut traversal = Traversal {
            tree,
            old_active: tree.active_nodes(cursor),
            new_active: &mut self.new_active,
            dt,
            finished_leaf,
            actor,
        };
        let status = traversal.visit(ROOT);
        cursor.fingerprint = tree.fingerprint;
        cursor.active.clear();
        for &active in &self.new_active {
            cursor.active.push(active);
        }
        status
    }
}

/// Adds one tick of `dt` seconds to a timer's count, and returns whether its time is up.
#[inline(always)]
pub(crate) fn advance_timer(ticks: &mut u32, seconds: f64, dt: f64) -> bool {
    *ticks = ticks.saturating_add(1);
    (f64::from(*ticks) + TIMER_TOLERANCE_TICKS) * dt >= seconds
}

/// Runs the cursor's running leaf without a descent from the root, if that comes to the same.
/// Returns `None`, with nothing changed, if it does not.
#[inline(always)]
fn resume_leaf<V: Vocabulary>(
    tree: &Tree<V>,
    cursor: &mut Cursor,
    dt: f64,
    actor: &mut impl Actor<V>,
) -> Option<LeafResult> {
    let (leaf, other_active) = cursor.active.split_last_mut()?;
    let node = tree.nodes.get(leaf.node as usize)?;
    let has_children = node.end != leaf.node + 1;
    if cursor.fingerprint != tree.fingerprint || has_children {
        return None;
    }
    let resume = node.resume?;
    if resume.active_ancestors as usize != other_active.len() {
        return None;
    }

    // Every guard that could pre-empt the leaf has to fail.
    let mut guard_index = resume.preempting_guard;
    while guard_index != NO_GUARD {
        let guard = &tree.nodes[guard_index as usize];
        let Op::Guard(condition) = &tree.defs[guard.def as usize].op else { return None };
        if actor.holds(condition) {
            return None;
        }
        guard_index = guard.resume?.preempting_guard;
    }

    let status = match &tree.defs[node.def as usize].op {
        Op::Timer { seconds } => {
            let is_up = advance_timer(&mut leaf.memo, *seconds, dt);
            if is_up { Success } else { Running }
        }
        Op::Action(action) => actor.act(node.def, action, &mut leaf.memo),
        _ => return None,
    };
    Some(LeafResult { node: leaf.node, status })
}

/// The state of one descent from the root. Its methods name nodes by their index in the tree.
struct Traversal<'a, V: Vocabulary, A> {
    tree: &'a Tree<V>,
    /// The nodes that were active as the tick began, less those that the descent has passed.
    old_active: &'a [ActiveNode],
    /// The nodes that will be active after the tick, as far as the descent has got.
    new_active: &'a mut Vec<ActiveNode>,
    dt: f64,
    /// A leaf that has already been run to its end on this tick, and must not be run again.
    finished_leaf: Option<LeafResult>,
    actor: &'a mut A,
}

impl<V: Vocabulary, A: Actor<V>> Traversal<'_, V, A> {
    /// The index just past the descendants of `node`, where its next sibling is if it has one.
    #[inline(always)]
    fn end(&self, node: u32) -> u32 {
        self.tree.nodes[node as usize].end
    }

    /// Whether a guard at or below `ancestor` stands over `active`.
    ///
    /// A guard succeeds while its child is still running. So the progress below a guard says
    /// nothing about the nodes above it, and only the guard decides when that progress is dropped.
    #[inline(always)]
    fn is_guarded(&self, active: ActiveNode, ancestor: u32) -> bool {
        self.tree.nodes[active.node as usize].guard_child > ancestor
    }

    /// Ticks `node`, and whichever of its descendants it runs.
    fn visit(&mut self, node: u32) -> Status {
        let tree = self.tree;
        // The descent never goes back, so the entries of earlier nodes are no longer needed.
        while let [first, later @ ..] = self.old_active
            && first.node < node
        {
            self.old_active = later;
        }
        // What this node and its descendants add to `new_active` starts at this index.
        let first_entry = self.new_active.len();
        let end = self.end(node);
        let first_child = node + 1;
        let def = tree.nodes[node as usize].def;

        if let Some(leaf) = self.finished_leaf {
            if leaf.node == node {
                return leaf.status;
            }
            // The only nodes that are visited and lie wholly before the leaf are the guards that
            // could pre-empt it. They were tested before it ran, and failed.
            if end <= leaf.node {
                return Failure;
            }
        }

        let status = match &tree.defs[def as usize].op {
            Op::Series { continue_on } => self.run_series(node, *continue_on),
            Op::Dynamic => self.run_dynamic(node),
            Op::Parallel => self.run_parallel(node),
            Op::Lookup(_) => return self.visit(first_child),
            Op::Invert => match self.visit(first_child) {
                Running => Running,
                finished => Status::from(finished == Failure),
            },
            Op::Log(line) => {
                self.actor.log(line);
                Success
            }
            Op::Guard(condition) => {
                let mut holds = self.actor.holds(condition);
                if holds && first_child < end {
                    self.visit(first_child);
                    // The child may have changed what the condition tests.
                    holds = self.actor.holds(condition);
                }
                if !holds {
                    self.new_active.truncate(first_entry);
                }
                return Status::from(holds);
            }
            op => {
                let mut memo = match self.old_active.first() {
                    Some(active) if active.node == node => active.memo,
                    _ => 0,
                };
                // The entry goes in before the child runs, to keep the list in node order.
                self.new_active.push(ActiveNode { node, memo });
                let child = if first_child < end { Some(first_child) } else { None };
                let status = self.run_stateful(op, def, child, &mut memo);
                self.new_active[first_entry].memo = memo;
                status
            }
        };
        if status != Running && self.new_active.len() > first_entry {
            self.reset_subtree(node, first_entry);
        }
        status
    }

    /// Drops the entries of a finished node and its descendants, which start at `first_entry`, so
    /// that they begin afresh next time. The entries that a guard stands over are kept.
    fn reset_subtree(&mut self, node: u32, first_entry: usize) {
        let mut kept = first_entry;
        for index in first_entry..self.new_active.len() {
            if self.is_guarded(self.new_active[index], node) {
                self.new_active[kept] = self.new_active[index];
                kept += 1;
            }
        }
        self.new_active.truncate(kept);
    }

    /// Runs a sequence or a selector, starting with the child that was running on the last tick.
    #[inline(always)]
    fn run_series(&mut self, node: u32, continue_on: Status) -> Status {
        let end = self.end(node);
        // If no descendant was running, this stays at the root, and no child is skipped.
        let mut resume_at = ROOT;
        for &active in self.old_active {
            if active.node >= end {
                break;
            }
            if !self.is_guarded(active, node) {
                resume_at = active.node;
                break;
            }
        }
        let mut child = node + 1;
        while child < end {
            let next_child = self.end(child);
            if next_child > resume_at {
                let status = self.visit(child);
                if status != continue_on {
                    return status;
                }
            }
            child = next_child;
        }
        continue_on
    }

    /// Runs the children from the first one on, until one of them does not fail.
    #[inline(always)]
    fn run_dynamic(&mut self, node: u32) -> Status {
        let end = self.end(node);
        let mut child = node + 1;
        while child < end {
            let status = self.visit(child);
            let next_child = self.end(child);
            if status == Running && next_child < end {
                self.keep_preempted(node, next_child, end);
            }
            if status != Failure {
                return status;
            }
            child = next_child;
        }
        Failure
    }

    /// Copies the entries of the nodes `start..end`, which `dynamic` has pre-empted, so that they
    /// can go on later from where they were. Those below a guard are not copied, and start again.
    #[inline(always)]
    fn keep_preempted(&mut self, dynamic: u32, start: u32, end: u32) {
        for &active in self.old_active {
            if active.node >= end {
                break;
            }
            if active.node >= start && !self.is_guarded(active, dynamic) {
                self.new_active.push(active);
            }
        }
    }

    /// Runs every child. It fails as soon as one fails, and otherwise succeeds if any succeeded.
    fn run_parallel(&mut self, node: u32) -> Status {
        let end = self.end(node);
        let mut child = node + 1;
        if child == end {
            // With no children it runs for ever, and needs an entry for its parent to find it by.
            self.new_active.push(ActiveNode { node, memo: 0 });
        }
        let mut status = Running;
        while child < end {
            match self.visit(child) {
                Failure => return Failure,
                Success => status = Success,
                Running => {}
            }
            child = self.end(child);
        }
        status
    }

    /// Runs a node that has an entry of its own in the cursor. `def` is the index of its
    /// definition, and `memo` is the number that it keeps from one tick to the next.
    #[inline(always)]
    fn run_stateful(&mut self, op: &Op<V>, def: u32, child: Option<u32>, memo: &mut u32) -> Status {
        match (op, child) {
            (Op::Action(action), _) => self.actor.act(def, action, memo),
            // The memo counts ticks.
            (Op::Timer { seconds }, _) => {
                let is_up = advance_timer(memo, *seconds, self.dt);
                let status = if let Some(child) = child { self.visit(child) } else { Running };
                // When the time is up, a sleep succeeds and a timeout fails.
                let is_sleep = child.is_none();
                if status == Running && is_up { Status::from(is_sleep) } else { status }
            }
            (Op::Counter { count: 0 }, _) => Success,
            // The memo counts the child's successes.
            (Op::Counter { count }, Some(child)) => match self.visit(child) {
                Success => {
                    *memo = memo.saturating_add(1);
                    if *memo >= *count { Success } else { Running }
                }
                status => status,
            },
            // The memo is 1 while the child is busy with an item, and 0 between items.
            (Op::Each, Some(child)) => {
                if *memo == 0 && !self.actor.advance() {
                    return Failure;
                }
                let status = self.visit(child);
                *memo = u32::from(status == Running);
                if status == Success && self.actor.has_more() { Running } else { status }
            }
            // That leaves a constant or a loop. Both ignore what their child returns.
            _ => {
                if let Some(child) = child {
                    self.visit(child);
                }
                if let Op::Constant(status) = op { *status } else { Running }
            }
        }
    }
}
