//! Runs the one tree of a hive in unison.
//!
//! A large hive's states do not fit in the cache, so a tick costs as much as its passes over them.
//! The interpreter makes one for each guard and each leaf, and the walkers' move makes another. But
//! on most ticks a hive only sleeps on or walks on, and the tree's fast paths then need just one.
//! That one leaves out the blocks of members who have come to rest.

use super::actor::{Owner, PREFETCHED, TreeActor, prefetch};
use super::context::TreeContext;
use super::resting::{RestingMembers, is_at_rest};
use crate::agents::groups::Hive;
use crate::bodies::Body;
use crate::space::route::RoutePlanner;
use crate::step::motion::walkers::WalkerBatches;
use flockwork_behavior::Runner;
use std::ops::Range;

/// This many members walk, and then begin their move while they are still in the cache. It is a
/// multiple of four, for [`WalkerBatches::ease`]. A smaller block overlaps fewer trips to memory.
const MEMBERS_PER_BLOCK: usize = PREFETCHED;

/// Working memory for one hive.
#[derive(Default)]
pub struct UnisonRunner {
    /// The indexes of its archetypes.
    archetypes: Vec<usize>,
    /// The slots of its members, one archetype after another.
    members: Vec<usize>,
    resting: RestingMembers,
    /// The slots of each block that this tick has left out.
    resting_blocks: Vec<Range<usize>>,
}

/// The `move_to` that a hive is at.
struct Walk<'a> {
    owner: Owner,
    leaf: u32,
    memo: &'a mut u32,
    distance: f32,
    planner: &'a mut RoutePlanner,
}

impl UnisonRunner {
    /// Ticks the tree of the hive of a group, if it has members in unison, and begins the move of
    /// walkers.
    #[inline(never)]
    pub fn think(
        &mut self,
        context: &mut TreeContext,
        group: usize,
        hive: &mut Hive,
        runner: &mut Runner,
        planner: &mut RoutePlanner,
        walkers: &mut WalkerBatches,
    ) {
        let mut shared_tree = None;
        self.archetypes.clear();
        self.members.clear();
        for (index, archetype) in context.archetypes.compiled.iter().enumerate() {
            if let Some(mind) = archetype.tree_mind()
                && mind.unison_group == Some(group)
            {
                shared_tree = Some(&mind.tree);
                self.archetypes.push(index);
                self.members.extend(context.agents.slots_of(index));
            }
        }
        let Some(tree) = shared_tree else { return };

        let dt = context.environment.precise_dt;
        let owner = Owner::Hive(hive.id);
        self.resting.reset(context.agents.columns.len());
        self.resting_blocks.clear();
        self.resting_blocks.reserve(self.members.len() / MEMBERS_PER_BLOCK + self.archetypes.len());
        // Both an edit and a run of the interpreter clear this flag.
        let is_undisturbed = hive.is_known_calm;
        let components = self.shared_components(context, hive);
        let continued = components.map(|it| tree.fast_paths.try_continue(&mut hive.cursor, it, dt));
        let has_slept = continued.as_ref().is_some_and(|continued| continued.has_slept);
        let task = continued.filter(|continued| continued.has_task).and_then(|it| it.task);

        if let Some(distance) = task
            && let Some((leaf, memo)) = tree.tree.task_leaf(&mut hive.cursor)
        {
            let mut walk = Walk { owner, leaf, memo, distance, planner };
            if !self.go_on(context, Some(&mut walk), is_undisturbed, walkers) {
                let memo = *walk.memo;
                let mut actor = TreeActor::new(context, planner, &mut self.members, owner);
                let status = actor.end_leaf(leaf, memo);
                runner.finish_leaf(&tree.tree, &mut hive.cursor, dt, status, &mut actor);
                hive.is_known_calm = false;
            }
        } else if has_slept {
            self.go_on(context, None, is_undisturbed, walkers);
        } else {
            let mut actor = TreeActor::new(context, planner, &mut self.members, owner);
            runner.tick(&tree.tree, &mut hive.cursor, dt, &mut actor);
            hive.is_known_calm = false;
        }
        for &archetype in &self.archetypes {
            ease(context, archetype, context.agents.slots_of(archetype), walkers);
        }
    }

    /// The bits of the members' components, if all have the same and none is fleeing. A guard then
    /// fails for the hive just if it would for one of them.
    fn shared_components(&self, context: &TreeContext, hive: &mut Hive) -> Option<u32> {
        let compiled = &context.archetypes.compiled;
        let components = compiled[*self.archetypes.first()?].components;
        if self.archetypes.iter().any(|&index| compiled[index].components != components) {
            return None;
        }
        let is_fleeing = |&slot: &usize| context.agents.states[slot].is_fleeing;
        hive.is_known_calm = hive.is_known_calm || !self.members.iter().any(is_fleeing);
        hive.is_known_calm.then_some(components)
    }

    /// Takes one more step of a `move_to`, or with none, of a sleep. It tells whether any member is
    /// still at that leaf. `is_undisturbed` says that nothing but such a step has happened to the hive
    /// since the last tick began.
    fn go_on(
        &mut self,
        context: &mut TreeContext,
        mut walk: Option<&mut Walk>,
        is_undisturbed: bool,
        walkers: &mut WalkerBatches,
    ) -> bool {
        let tick = context.environment.tick;
        let mut is_running = walk.is_none();
        let mut members_before = 0;
        for &archetype in &self.archetypes {
            let count = context.agents.slots_of(archetype).len();
            let members = &mut self.members[members_before..members_before + count];
            members_before += count;
            let are_walkers =
                matches!(context.archetypes.compiled[archetype].body, Body::Walker(_));
            for block in members.chunks_mut(MEMBERS_PER_BLOCK) {
                let slots = block[0]..block[0] + block.len();
                if is_undisturbed && self.resting.has_all(context.agents, slots.clone(), tick) {
                    self.resting.note(context.agents, slots.clone(), tick);
                    self.resting_blocks.push(slots);
                    continue;
                }
                let is_anyone_walking = match &mut walk {
                    Some(walk) => walk.step(context, block),
                    None => {
                        prefetch(&context.agents.states, block);
                        false
                    }
                };
                is_running |= is_anyone_walking;
                // Once the leaf is sure to go on, no other can change what the members want.
                if !is_running {
                    continue;
                }
                ease(context, archetype, slots.clone(), walkers);
                let states = &context.agents.states;
                let may_rest = are_walkers && !is_anyone_walking;
                if may_rest && slots.clone().all(|slot| is_at_rest(&states[slot])) {
                    self.resting.note(context.agents, slots, tick);
                }
            }
        }
        if is_running {
            for slots in &self.resting_blocks {
                walkers.keep_at_rest(slots.clone());
            }
        }
        is_running
    }
}

impl Walk<'_> {
    /// Takes one more step for some members, and tells whether any of them is still at it.
    fn step(&mut self, context: &mut TreeContext, members: &mut [usize]) -> bool {
        let distance = self.distance;
        TreeActor::new(context, self.planner, members, self.owner).run_unfinished(
            self.leaf,
            self.memo,
            false,
            #[inline(always)]
            |context, planner, turn| context.agent(turn.slot).move_to(distance, false, planner),
        )
    }
}

/// Begins the move of some members of an archetype, if they are walkers.
fn ease(
    context: &mut TreeContext,
    archetype: usize,
    slots: Range<usize>,
    walkers: &mut WalkerBatches,
) {
    let archetype = &context.archetypes.compiled[archetype];
    if let Body::Walker(walker) = &archetype.body
        && !archetype.has_own_speed
    {
        walkers.ease(walker, context.agents, slots, context.velocities, context.environment.dt);
    }
}
