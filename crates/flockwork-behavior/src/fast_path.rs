//! Recognises the commonest ticks of a tree without running the interpreter.
//!
//! Nearly every tick only carries on with a sleep or a long action, behind guards that fail
//! because the agent has or lacks some component. For each node, a table says which components
//! make that so, as two bit masks. One look-up and a few bit operations then classify a tick.
//!
//! Whether the next agent in a crowd is asleep or walking is a toss-up that a processor cannot
//! predict, so [`FastPaths::try_continue`] finds that out without a branch.

use crate::cursor::Cursor;
use crate::run::advance_timer;
use crate::tree::{NO_GUARD, Op, Tree};
use crate::vocabulary::Vocabulary;

/// The conditions under which a tick does nothing but carry on with one node.
#[derive(Clone, Copy)]
struct FastPath<T> {
    /// How many active nodes the cursor must hold, counting this one. It is 0 if the node has no
    /// fast path, which no cursor that is at the node can match.
    active_count: u32,
    /// The components that the agent must have, for every pre-empting guard to fail.
    required: u32,
    /// The components that the agent must lack, for the same reason.
    forbidden: u32,
    /// How long a sleep lasts. For any other node this is minus infinity, so that its time is
    /// always up and it never counts as sleeping.
    sleep_seconds: f64,
    task: Option<T>,
}

impl<T> FastPath<T> {
    /// The entry of a node that always needs the interpreter.
    const NONE: Self = Self {
        active_count: 0,
        required: 0,
        forbidden: 0,
        sleep_seconds: f64::NEG_INFINITY,
        task: None,
    };
}

/// The fast paths of one tree. A `T` is a *task*: it stands for an action that the owner of the
/// tree can perform for many agents at once.
pub struct FastPaths<T> {
    fingerprint: u32,
    /// There is one entry for each node of the tree, at the node's index.
    table: Vec<FastPath<T>>,
}

/// What [`FastPaths::try_continue`] found.
pub struct Continued<T> {
    /// Whether it counted a tick off a sleep that goes on. If so, the tick is done.
    pub has_slept: bool,
    /// Whether the tick comes down to going on with `task`. If that ends, call
    /// [`crate::Runner::finish_leaf`].
    pub has_task: bool,
    /// The task of the running leaf, if it has one. It may be set although `has_task` is false, so
    /// that a caller can store it without a branch.
    pub task: Option<T>,
}

impl<T: Copy> FastPaths<T> {
    /// Builds the table for `tree`. `bit` gives each component a bit of its own, and `task` picks
    /// the actions that the caller can perform in bulk.
    pub fn new<V: Vocabulary>(
        tree: &Tree<V>,
        bit: fn(V::Component) -> u32,
        task: fn(&V::Action) -> Option<T>,
    ) -> Self {
        let mut table = vec![FastPath::NONE; tree.nodes.len()];
        for (index, node) in tree.nodes.iter().enumerate() {
            let Some(resume) = node.resume else { continue };
            let mut path = FastPath { active_count: resume.active_ancestors + 1, ..FastPath::NONE };

            if resume.preempting_guard != NO_GUARD {
                // The guard is an earlier node, so its entry is complete, and its masks already
                // make all the guards before it fail. It remains to make this guard fail too.
                let guard_path = table[resume.preempting_guard as usize];
                if guard_path.active_count == 0 {
                    continue;
                }
                let Op::Guard(condition) = &tree.def_of(resume.preempting_guard).op else {
                    continue;
                };
                let Some(test) = condition.leading_component_test() else { continue };
                path.required = guard_path.required;
                path.forbidden = guard_path.forbidden;
                if test.must_be_present {
                    path.forbidden |= bit(test.component);
                } else {
                    path.required |= bit(test.component);
                }
            }

            let is_leaf = node.end as usize == index + 1;
            match &tree.def_of(index as u32).op {
                Op::Timer { seconds } if is_leaf => path.sleep_seconds = *seconds,
                Op::Action(action) => path.task = task(action),
                _ => {}
            }
            table[index] = path;
        }
        Self { fingerprint: tree.fingerprint, table }
    }

    /// Begins a tick of `dt` seconds for an agent whose components are the bits of `components`.
    /// Unless the result says that it has slept or has a task, nothing has changed, and the caller
    /// must run the tick with [`crate::Runner::tick`].
    #[inline(always)]
    pub fn try_continue(&self, cursor: &mut Cursor, components: u32, dt: f64) -> Continued<T> {
        let not_continued = Continued { has_slept: false, has_task: false, task: None };
        let active = &mut cursor.active[..];
        let active_count = active.len() as u32;
        let Some(leaf) = active.last_mut() else { return not_continued };
        let Some(path) = self.table.get(leaf.node as usize) else { return not_continued };

        // From here on, `&` stands in for `&&` so that there is no branch.
        let wrong_components = (path.required & !components) | (path.forbidden & components);
        let applies = (cursor.fingerprint == self.fingerprint)
            & (active_count == path.active_count)
            & (wrong_components == 0);
        // The timer is tried on a copy, since the last tick of a sleep is left to the interpreter.
        let mut ticks = leaf.memo;
        let has_slept = applies & !advance_timer(&mut ticks, path.sleep_seconds, dt);
        // A memo of 0 tells an action to start, which is also left to the interpreter.
        let has_task = applies & path.task.is_some() & (leaf.memo != 0);
        leaf.memo = leaf.memo.saturating_add(u32::from(has_slept));
        Continued { has_slept, has_task, task: path.task }
    }
}

impl<V: Vocabulary> Tree<V> {
    /// The number and the memo that [`crate::Actor::act`] would be given for the task that
    /// [`FastPaths::try_continue`] has named.
    pub fn task_leaf<'a>(&self, cursor: &'a mut Cursor) -> Option<(u32, &'a mut u32)> {
        let leaf = cursor.active.last_mut()?;
        Some((self.nodes.get(leaf.node as usize)?.def, &mut leaf.memo))
    }
}
