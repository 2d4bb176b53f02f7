//! The interpreter.
//!
//! A tick visits nodes in depth-first order, each at most once. It reads the old frames from
//! front to back and writes the new ones, so a node that is not visited is forgotten unless
//! something copies its frame. Only `dynamic` does that, for the children it pre-empts.

use crate::tree::{ActiveNode, Op};
use crate::{Condition, Cursor, Tree, Vocabulary};
use Status::{Failure, Running, Success};

/// A node's result for one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It is done, and it worked.
    Success,
    /// It is done, and it did not work.
    Failure,
    /// It needs more ticks.
    Running,
}

impl From<bool> for Status {
    fn from(worked: bool) -> Self {
        if worked { Success } else { Failure }
    }
}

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
    frames: Vec<ActiveNode>,
}

impl Runner {
    /// Runs `tree` for one tick of `dt` seconds from `place`, and moves `place` on.
    #[inline(always)]
    pub fn tick<V: Vocabulary>(
        &mut self,
        tree: &Tree<V>,
        place: &mut Cursor,
        dt: f64,
        actor: &mut impl Actor<V>,
    ) -> Status {
        match resume(tree, place, dt, actor) {
            Some((_, Running)) => Running,
            finished => self.descend(tree, place, (dt, finished), actor),
        }
    }

    /// Finishes a tick in which the task that [`crate::FastPaths`] named has ended with `status`.
    pub fn finish_leaf<V: Vocabulary>(
        &mut self,
        tree: &Tree<V>,
        place: &mut Cursor,
        dt: f64,
        status: Status,
        actor: &mut impl Actor<V>,
    ) -> Status {
        let finished = place.frames.last().map(|leaf| (leaf.node, status));
        self.descend(tree, place, (dt, finished), actor)
    }

    #[inline(never)]
    fn descend<V: Vocabulary>(
        &mut self,
        tree: &Tree<V>,
        place: &mut Cursor,
        (dt, finished): (f64, Option<(u32, Status)>),
        actor: &mut impl Actor<V>,
    ) -> Status {
        self.frames.clear();
        let status =
            Pass { tree, old: tree.frames(place), new: &mut self.frames, dt, finished, actor }
                .visit(0);
        place.fingerprint = tree.fingerprint;
        place.frames.clear();
        for &frame in &self.frames {
            place.frames.push(frame);
        }
        status
    }
}

/// Counts a tick off a timer, and tells whether its time is up.
#[inline(always)]
pub(crate) fn is_up(memo: &mut u32, time: f64, dt: f64) -> bool {
    *memo = memo.saturating_add(1);
    // The allowance keeps 180 ticks of 1/60 s from falling short of 3 s.
    (f64::from(*memo) + 1e-3) * dt >= time
}

/// Most ticks only carry on with the running leaf. If it has a shortcut, this runs it without
/// the descent from the root, and returns it with its status.
#[inline(always)]
fn resume<V: Vocabulary>(
    tree: &Tree<V>,
    place: &mut Cursor,
    dt: f64,
    actor: &mut impl Actor<V>,
) -> Option<(u32, Status)> {
    let (ActiveNode { node: leaf, memo }, above) = place.frames.split_last_mut()?;
    let node = tree
        .nodes
        .get(*leaf as usize)
        .filter(|node| place.fingerprint == tree.fingerprint && node.end == *leaf + 1)?;
    let mut rival = node.shortcut.filter(|shortcut| shortcut.frames as usize == above.len())?.rival;
    while rival != 0 {
        let guard = &tree.nodes[rival as usize];
        match &tree.steps[guard.step as usize].op {
            Op::Guard(condition) if !actor.holds(condition) => rival = guard.shortcut?.rival,
            _ => return None,
        }
    }
    match &tree.steps[node.step as usize].op {
        Op::Timer(time) => Some((*leaf, if is_up(memo, *time, dt) { Success } else { Running })),
        Op::Action(action) => Some((*leaf, actor.act(node.step, action, memo))),
        _ => None,
    }
}

struct Pass<'a, V: Vocabulary, A> {
    tree: &'a Tree<V>,
    old: &'a [ActiveNode],
    new: &'a mut Vec<ActiveNode>,
    dt: f64,
    /// A leaf that [`resume`] has run to its end on this tick, after its rivals failed.
    finished: Option<(u32, Status)>,
    actor: &'a mut A,
}

impl<V: Vocabulary, A: Actor<V>> Pass<'_, V, A> {
    #[inline(always)]
    fn end(&self, node: u32) -> u32 {
        self.tree.nodes[node as usize].end
    }

    /// Whether a guard at or below `node` stands over `frame`, and so decides its fate.
    #[inline(always)]
    fn is_guarded(&self, frame: ActiveNode, node: u32) -> bool {
        self.tree.nodes[frame.node as usize].guard > node
    }

    fn visit(&mut self, node: u32) -> Status {
        let tree = self.tree;
        while self.old.first().is_some_and(|frame| frame.node < node) {
            self.old = &self.old[1..];
        }
        let (mark, end) = (self.new.len(), self.end(node));
        let (child, step) = (node + 1, tree.nodes[node as usize].step);
        match self.finished {
            Some((leaf, status)) if leaf == node => return status,
            Some((leaf, _)) if end <= leaf => return Failure,
            _ => {}
        }
        let status = match &tree.steps[step as usize].op {
            Op::Chain(go_on) => self.chain(node, *go_on),
            Op::Dynamic => self.dynamic(node),
            Op::Parallel => self.parallel(node),
            Op::Lookup(_) => return self.visit(child),
            Op::Invert => match self.visit(child) {
                Running => Running,
                status => (status == Failure).into(),
            },
            Op::Log(line) => {
                self.actor.log(line);
                Success
            }
            Op::Guard(condition) => {
                let mut holds = self.actor.holds(condition);
                if holds && child < end {
                    self.visit(child);
                    holds = self.actor.holds(condition);
                }
                if !holds {
                    self.new.truncate(mark);
                }
                return holds.into();
            }
            op => {
                let kept = self.old.first().filter(|frame| frame.node == node);
                let mut memo = kept.map_or(0, |frame| frame.memo);
                self.new.push(ActiveNode { node, memo });
                let status = self.remembering(op, step, (child < end).then_some(child), &mut memo);
                self.new[mark].memo = memo;
                status
            }
        };
        if status != Running && self.new.len() > mark {
            self.forget(node, mark);
        }
        status
    }

    /// Resets what is below a finished node, except what its guards hold.
    fn forget(&mut self, node: u32, mark: usize) {
        let mut kept = mark;
        for index in mark..self.new.len() {
            if self.is_guarded(self.new[index], node) {
                self.new[kept] = self.new[index];
                kept += 1;
            }
        }
        self.new.truncate(kept);
    }

    #[inline(always)]
    fn chain(&mut self, node: u32, go_on: Status) -> Status {
        let end = self.end(node);
        let mut below = self.old.iter().take_while(|frame| frame.node < end);
        let resume = below.find(|&&frame| !self.is_guarded(frame, node)).map_or(0, |f| f.node);
        let mut child = node + 1;
        while child < end {
            let next = self.end(child);
            if next > resume {
                let status = self.visit(child);
                if status != go_on {
                    return status;
                }
            }
            child = next;
        }
        go_on
    }

    #[inline(always)]
    fn dynamic(&mut self, node: u32) -> Status {
        let (mut child, end) = (node + 1, self.end(node));
        while child < end {
            let status = self.visit(child);
            child = self.end(child);
            if status == Running && child < end {
                for &frame in self.old.iter().take_while(|frame| frame.node < end) {
                    if frame.node >= child && !self.is_guarded(frame, node) {
                        self.new.push(frame);
                    }
                }
            }
            if status != Failure {
                return status;
            }
        }
        Failure
    }

    fn parallel(&mut self, node: u32) -> Status {
        let (mut child, end) = (node + 1, self.end(node));
        if child == end {
            self.new.push(ActiveNode { node, memo: 0 });
        }
        let mut result = Running;
        while child < end {
            match self.visit(child) {
                Failure => return Failure,
                Success => result = Success,
                Running => {}
            }
            child = self.end(child);
        }
        result
    }

    /// Runs a node that has a frame of its own.
    #[inline(always)]
    fn remembering(&mut self, op: &Op<V>, step: u32, child: Option<u32>, memo: &mut u32) -> Status {
        match (op, child) {
            (Op::Action(action), _) => self.actor.act(step, action, memo),
            (Op::Timer(time), _) => {
                let is_up = is_up(memo, *time, self.dt);
                match child.map_or(Running, |child| self.visit(child)) {
                    Running if is_up => child.is_none().into(),
                    status => status,
                }
            }
            (Op::Counter(0), _) => Success,
            (Op::Counter(count), Some(child)) => match self.visit(child) {
                Success => {
                    *memo = memo.saturating_add(1);
                    if *memo >= *count { Success } else { Running }
                }
                status => status,
            },
            (Op::Each, Some(child)) => {
                if *memo == 0 && !self.actor.advance() {
                    return Failure;
                }
                let status = self.visit(child);
                *memo = (status == Running).into();
                if status == Success && self.actor.has_more() { Running } else { status }
            }
            _ => {
                if let Some(child) = child {
                    self.visit(child);
                }
                if let Op::Constant(status) = op { *status } else { Running }
            }
        }
    }
}
