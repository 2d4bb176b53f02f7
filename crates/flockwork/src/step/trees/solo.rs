//! Runs the trees of agents who each have their own.
//!
//! On most ticks such an agent only goes on sleeping or walking, and which of the two cannot be
//! predicted. So a small block of agents is sorted out first, without a branch, by the tree's fast
//! paths. Only the few who do something else then run the tree.

use super::actor::{Owner, TreeActor};
use super::agent::TreeAgent;
use super::context::TreeContext;
use crate::agents::storage::Agents;
use crate::bodies::Body;
use crate::minds::components::Component;
use crate::space::route::RoutePlanner;
use crate::state::compiled_archetype::CompiledArchetype;
use crate::state::compiled_tree::CompiledTree;
use crate::step::motion::walkers::WalkerBatches;
use flockwork_behavior::{Runner, Status};
use std::ops::Range;

/// With longer blocks, memory stands idle while they walk and is waited for while they are sorted
/// out. It is a multiple of four, for [`WalkerBatches::ease`].
const AGENTS_PER_BLOCK: usize = 8;

/// An agent of the block whose tick is one more step of a `move_to`.
#[derive(Clone, Copy, Default)]
struct Walk {
    index_in_block: u32,
    /// The leaf's `distance`.
    distance: f32,
}

/// Working memory for a block.
#[derive(Default)]
pub struct SoloRunner {
    /// How each agent's running leaf has fared on this tick, if a fast path has run it.
    leaf_statuses: [Option<Status>; AGENTS_PER_BLOCK],
    walks: [Walk; AGENTS_PER_BLOCK],
}

impl SoloRunner {
    /// Ticks the tree of every agent of an archetype, and begins the move of walkers.
    #[inline(never)]
    pub fn think(
        &mut self,
        context: &mut TreeContext,
        archetype_index: usize,
        tree: &CompiledTree,
        runner: &mut Runner,
        planner: &mut RoutePlanner,
        walkers: &mut WalkerBatches,
    ) {
        let archetype = &context.archetypes.compiled[archetype_index];
        let all_slots = context.agents.slots_of(archetype_index);
        let dt = context.environment.precise_dt;
        for first in all_slots.clone().step_by(AGENTS_PER_BLOCK) {
            let slots = first..all_slots.end.min(first + AGENTS_PER_BLOCK);
            self.run_fast_paths(context, archetype, tree, slots.clone(), planner);
            for slot in slots.clone() {
                let leaf_status = self.leaf_statuses[slot - first];
                if let Some(Status::Running) = leaf_status {
                    continue;
                }
                // The cursor is taken out while the tree runs, since leaves borrow the whole state.
                let mut cursor = std::mem::take(&mut context.agents.states[slot].blackboard.cursor);
                let owner = Owner::Agent(context.agents.columns.id[slot]);
                let mut members = [slot];
                let actor = &mut TreeActor::new(context, planner, &mut members, owner);
                match leaf_status {
                    Some(status) => runner.finish_leaf(&tree.tree, &mut cursor, dt, status, actor),
                    None => runner.tick(&tree.tree, &mut cursor, dt, actor),
                };
                context.agents.states[slot].blackboard.cursor = cursor;
            }
            if let Body::Walker(walker) = &archetype.body
                && !archetype.has_own_speed
            {
                walkers.ease(
                    walker,
                    context.agents,
                    slots,
                    context.velocities,
                    context.environment.dt,
                );
            }
        }
    }

    /// Runs the leaves of those who only sleep on or walk on.
    #[inline(never)]
    fn run_fast_paths(
        &mut self,
        context: &mut TreeContext,
        archetype: &CompiledArchetype,
        tree: &CompiledTree,
        slots: Range<usize>,
        planner: &mut RoutePlanner,
    ) {
        let environment = context.environment;
        let Agents { columns, states, .. } = context.agents;
        let mut walk_count = 0;
        for index in 0..slots.len().min(AGENTS_PER_BLOCK) {
            let state = &mut states[slots.start + index];
            let components = archetype.components | Component::Fleeing.bit_if(state.is_fleeing);
            let cursor = &mut state.blackboard.cursor;
            let continued =
                tree.fast_paths.try_continue(cursor, components, environment.precise_dt);
            self.leaf_statuses[index] = continued.has_slept.then_some(Status::Running);
            // Every agent is written to the list, and only one who walks is kept.
            let distance = continued.task.unwrap_or(0.0);
            self.walks[walk_count % AGENTS_PER_BLOCK] =
                Walk { index_in_block: index as u32, distance };
            walk_count += usize::from(continued.has_task);
        }
        for &Walk { index_in_block, distance } in &self.walks[..walk_count] {
            let slot = slots.start + index_in_block as usize;
            // This is `context.agent(slot)`, but without looking the archetype up for each.
            let mut agent = TreeAgent {
                id: columns.id[slot],
                position: columns.position(slot),
                direction: columns.direction(slot),
                archetype,
                state: &mut states[slot],
                wanted_velocity: &mut context.velocities[slot],
                environment,
            };
            let status = agent.move_to(distance, false, planner);
            self.leaf_statuses[index_in_block as usize % AGENTS_PER_BLOCK] = Some(status);
        }
    }
}
