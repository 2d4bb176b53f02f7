//! The agents that one run of a tree acts on, and the ways to do something to them all.

use super::agent::TreeAgent;
use super::context::TreeContext;
use crate::agents::storage::AgentStates;
use crate::base::random::{Purpose, RandomStream};
use crate::space::route::RoutePlanner;
use flockwork_behavior::Status;

/// Bits of the memo of a leaf that runs on each member: it has begun, and some member has succeeded.
const HAS_BEGUN: u32 = 1;
const HAS_SUCCEEDED: u32 = 1 << 31;

/// This many members' states are fetched from memory at a time.
pub const PREFETCHED: usize = 64;

/// Reads what a running leaf needs of the first few members. A large hive's states do not fit in
/// the cache, and reads in a loop of their own overlap their trips to memory.
#[inline(never)]
pub fn prefetch(states: &AgentStates, members: &[usize]) {
    for &slot in members.iter().take(PREFETCHED) {
        std::hint::black_box(states[slot].moved.x);
    }
}

/// Whose run of the tree it is, by id.
#[derive(Clone, Copy)]
pub enum Owner {
    Agent(u32),
    Hive(u32),
}

/// One member's turn at a leaf that may take many ticks.
#[derive(Clone, Copy)]
pub struct Turn {
    pub slot: usize,
    /// Whether this is the leaf's first tick.
    pub is_fresh: bool,
}

pub struct TreeActor<'s, 'a> {
    pub context: &'s mut TreeContext<'a>,
    pub planner: &'s mut RoutePlanner,
    /// Their slots. They come in the order of storage, which no result may depend on.
    pub members: &'s mut [usize],
    owner: Owner,
    /// Made on the first roll, since most ticks have none.
    stream: Option<RandomStream>,
}

impl<'s, 'a> TreeActor<'s, 'a> {
    #[inline(always)]
    pub fn new(
        context: &'s mut TreeContext<'a>,
        planner: &'s mut RoutePlanner,
        members: &'s mut [usize],
        owner: Owner,
    ) -> Self {
        Self { context, planner, members, owner, stream: None }
    }

    /// The one stream that rolls for all the members.
    pub fn stream(&mut self) -> &mut RandomStream {
        let environment = self.context.environment;
        self.stream.get_or_insert_with(|| match self.owner {
            Owner::Agent(id) => environment.random_stream(id, Purpose::Mind),
            Owner::Hive(id) => environment.random_stream(id, Purpose::Hive),
        })
    }

    /// A leaf whose result depends on the order of the members calls this first. The others do not,
    /// since in a large hive that order jumps all over memory.
    pub fn sort_members_by_id(&mut self) {
        self.context.agents.columns.sort_by_id(self.members);
    }

    /// A loop over the members calls this with the index of each.
    #[inline(always)]
    pub fn prefetch_if_due(&self, index: usize) {
        if self.members.len() > 1 && index.is_multiple_of(PREFETCHED) {
            prefetch(&self.context.agents.states, &self.members[index..]);
        }
    }

    /// Acts on every member, and tells whether it worked for any. It is for leaves that seldom run,
    /// which share this one copy of the loop.
    #[inline(never)]
    pub fn any(&mut self, act: &mut dyn FnMut(&mut TreeAgent, &mut RoutePlanner) -> bool) -> bool {
        let mut has_worked = false;
        for (index, &slot) in self.members.iter().enumerate() {
            self.prefetch_if_due(index);
            has_worked |= act(&mut self.context.agent(slot), self.planner);
        }
        has_worked
    }

    pub fn for_each(&mut self, mut act: impl FnMut(&mut TreeAgent)) {
        self.any(&mut |agent, _| {
            act(agent);
            true
        });
    }

    /// Runs a leaf until every member is through with it. It succeeds if any of them did.
    #[inline(always)]
    pub fn run_until_all_finish(
        &mut self,
        leaf: u32,
        memo: &mut u32,
        mut act: impl FnMut(&mut TreeContext, &mut RoutePlanner, Turn) -> Status,
    ) -> Status {
        let is_fresh = *memo == 0;
        *memo |= HAS_BEGUN;
        if let Owner::Agent(_) = self.owner {
            // An agent on its own has nobody to wait for.
            return act(self.context, self.planner, Turn { slot: self.members[0], is_fresh });
        }
        if is_fresh {
            self.forget_finished(leaf);
        }
        if self.run_unfinished(leaf, memo, is_fresh, act) {
            return Status::Running;
        }
        self.end_leaf(leaf, *memo)
    }

    /// Gives each member who is not through with a leaf a turn at it, and tells whether any goes on.
    #[inline(always)]
    pub fn run_unfinished(
        &mut self,
        leaf: u32,
        memo: &mut u32,
        is_fresh: bool,
        mut act: impl FnMut(&mut TreeContext, &mut RoutePlanner, Turn) -> Status,
    ) -> bool {
        let mut is_running = false;
        for (index, &slot) in self.members.iter().enumerate() {
            self.prefetch_if_due(index);
            let finished = &self.context.agents.states[slot].blackboard.finished_leaves;
            #[expect(clippy::manual_contains, reason = "`contains` is made for long lists")]
            if finished.iter().any(|&finished| finished == leaf) {
                continue;
            }
            let status = act(self.context, self.planner, Turn { slot, is_fresh });
            if status == Status::Running {
                is_running = true;
                continue;
            }
            if status == Status::Success {
                *memo |= HAS_SUCCEEDED;
            }
            self.context.agents.states[slot].blackboard.finished_leaves.push(leaf);
        }
        is_running
    }

    /// Ends a leaf that every member is through with.
    pub fn end_leaf(&mut self, leaf: u32, memo: u32) -> Status {
        self.forget_finished(leaf);
        Status::from(memo & HAS_SUCCEEDED != 0)
    }

    fn forget_finished(&mut self, leaf: u32) {
        for &slot in self.members.iter() {
            let blackboard = &mut self.context.agents.states[slot].blackboard;
            blackboard.finished_leaves.retain(|finished| *finished != leaf);
        }
    }
}
