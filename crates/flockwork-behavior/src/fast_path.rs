//! Nearly every tick of a tree only carries on with a sleep or a long action, behind guards that
//! fail for want of a component. A table tells those ticks from the rest without a branch.

use crate::run::is_up;
use crate::tree::{ActiveNode, Op};
use crate::{Cursor, Tree, Vocabulary};

/// What it takes for a tick to do nothing but carry on with one node.
#[derive(Clone, Copy)]
struct Routine<T> {
    /// The number of frames of a place that is at this node, or 0 if it has no routine.
    frames: u32,
    /// The components that keep every rival guard shut by being there, and by not being there.
    present: u32,
    absent: u32,
    /// The seconds of a sleep. For any other node they are always up.
    time: f64,
    task: Option<T>,
}

/// The routines of one tree. A `T` stands for an action that its owner can perform in bulk.
pub struct FastPaths<T> {
    fingerprint: u32,
    /// By node.
    table: Vec<Routine<T>>,
}

/// What [`FastPaths::try_continue`] found.
pub struct Continued<T> {
    /// Whether it counted a tick off a sleep that goes on. If so, the tick is done.
    pub has_slept: bool,
    /// Whether the tick comes down to going on with `task`. If that ends, call
    /// [`crate::Runner::finish_leaf`].
    pub has_task: bool,
    /// The task of the running leaf, if it has one.
    pub task: Option<T>,
}

impl<T: Copy> FastPaths<T> {
    /// `bit` gives each component a bit of its own, and `task` picks the actions to do in bulk.
    pub fn new<V: Vocabulary>(
        tree: &Tree<V>,
        bit: fn(V::Component) -> u32,
        task: fn(&V::Action) -> Option<T>,
    ) -> Self {
        let op = |node: usize| &tree.steps[tree.nodes[node].step as usize].op;
        let none =
            Routine { frames: 0, present: 0, absent: 0, time: f64::NEG_INFINITY, task: None };
        let mut table = vec![none; tree.nodes.len()];
        for (index, node) in tree.nodes.iter().enumerate() {
            let Some(shortcut) = node.shortcut else { continue };
            let mut routine = Routine { frames: shortcut.frames + 1, ..none };
            if shortcut.rival != 0 {
                // A rival comes earlier, and its own routine has the rivals before it.
                let Routine { frames, present, absent, .. } = table[shortcut.rival as usize];
                let Op::Guard(condition) = op(shortcut.rival as usize) else { continue };
                (routine.present, routine.absent) = match condition.first_component() {
                    Some((component, true)) if frames != 0 => (present, absent | bit(component)),
                    Some((component, false)) if frames != 0 => (present | bit(component), absent),
                    _ => continue,
                };
            }
            match op(index) {
                Op::Timer(time) if node.end as usize == index + 1 => routine.time = *time,
                Op::Action(action) => routine.task = task(action),
                _ => {}
            }
            table[index] = routine;
        }
        Self { fingerprint: tree.fingerprint, table }
    }

    /// Begins a tick of `dt` seconds for one who has the components whose bits are set. Unless it
    /// has slept or has a task, nothing has changed, and the tick is for [`crate::Runner::tick`].
    #[inline(always)]
    pub fn try_continue(&self, place: &mut Cursor, components: u32, dt: f64) -> Continued<T> {
        let frames = &mut place.frames[..];
        let count = frames.len() as u32;
        let Some((routine, memo)) = frames
            .last_mut()
            .and_then(|ActiveNode { node, memo }| Some((self.table.get(*node as usize)?, memo)))
        else {
            return Continued { has_slept: false, has_task: false, task: None };
        };
        let holds = (place.fingerprint == self.fingerprint)
            & (count == routine.frames)
            & (routine.present & !components | routine.absent & components == 0);
        let has_slept = holds & !is_up(&mut memo.clone(), routine.time, dt);
        let has_task = holds & routine.task.is_some() & (*memo != 0);
        *memo = memo.saturating_add(has_slept.into());
        Continued { has_slept, has_task, task: routine.task }
    }
}
