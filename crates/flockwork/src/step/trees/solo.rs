//! Agents who each run a tree on their own.
//!
//! On most ticks one is asleep or walking, and which of the two is a toss-up. So a block of them
//! is sorted out first without a branch, and only the few who do something else run the tree.

use super::CompiledTree;
use super::member::Member;
use super::troupe::{Stage, Troupe};
use super::vocabulary::Component;
use crate::agents::storage::Agents;
use crate::base::random::Purpose;
use crate::bodies::{Body, Paces};
use flockwork_behavior::{Runner, Status};
use std::ops::Range;

/// With longer blocks, memory stands idle during each walk and is waited for during each sort.
/// It is a multiple of four, for [`Paces::ease`].
const BLOCK: usize = 8;

/// Working memory for a block.
pub struct Solo {
    /// How each one's running leaf has fared on this tick, if it has been run.
    outcomes: [Option<Status>; BLOCK],
    /// Those who walk: each one's place in the block, and how near it is to go.
    walkers: [(u32, f32); BLOCK],
}

impl Default for Solo {
    fn default() -> Self {
        Self { outcomes: [None; BLOCK], walkers: [(0, 0.0); BLOCK] }
    }
}

impl Solo {
    /// Ticks the tree of every agent of a kind, and begins the move of walkers.
    #[inline(never)]
    pub fn think(
        &mut self,
        stage: &mut Stage,
        archetype: usize,
        program: &CompiledTree,
        (runner, paces): (&mut Runner, &mut Paces),
    ) {
        let (all, dt) = (stage.agents.slots_of(archetype), stage.environment.precise_dt);
        for first in all.clone().step_by(BLOCK) {
            let slots = first..all.end.min(first + BLOCK);
            self.carry_on(stage, archetype, program, slots.clone());
            for slot in slots.clone() {
                let outcome = self.outcomes[slot - first];
                if let Some(Status::Running) = outcome {
                    continue;
                }
                let Agents { columns, states, .. } = stage.agents;
                let (id, members) = (columns.id[slot], [slot]);
                let mut place = std::mem::take(&mut states[slot].blackboard.cursor);
                let troupe = &mut Troupe::new(stage, &members, (id, Purpose::Mind));
                match outcome {
                    Some(status) => {
                        runner.finish_leaf(&program.tree, &mut place, dt, status, troupe)
                    }
                    None => runner.tick(&program.tree, &mut place, dt, troupe),
                };
                stage.agents.states[slot].blackboard.cursor = place;
            }
            if let Body::Walker(walker) = &stage.archetypes.compiled[archetype].body {
                paces.ease(walker, (stage.agents, slots), stage.intents, stage.environment.dt);
            }
        }
    }

    /// Runs the leaves of those who only sleep or walk on.
    #[inline(never)]
    fn carry_on(
        &mut self,
        stage: &mut Stage,
        archetype: usize,
        program: &CompiledTree,
        slots: Range<usize>,
    ) {
        let (environment, role) = (stage.environment, &stage.archetypes.compiled[archetype]);
        let Agents { columns, states, .. } = stage.agents;
        let (components, mut count) = (Component::of(role), 0);
        for index in 0..slots.len().min(BLOCK) {
            let life = &mut states[slots.start + index];
            let components = components | (Component::Fleeing.bit() * u32::from(life.is_fleeing));
            let carried = program.routines.try_continue(
                &mut life.blackboard.cursor,
                components,
                environment.precise_dt,
            );
            self.outcomes[index] = carried.has_slept.then_some(Status::Running);
            self.walkers[count % BLOCK] = (index as u32, carried.task.unwrap_or(0.0));
            count += usize::from(carried.has_task);
        }
        for &(index, distance) in &self.walkers[..count] {
            let slot = slots.start + index as usize;
            let mut member = Member {
                id: columns.id[slot],
                at: columns.position(slot),
                dir: columns.direction(slot),
                role,
                life: &mut states[slot],
                intent: &mut stage.intents[slot],
                environment,
            };
            self.outcomes[index as usize % BLOCK] = Some(member.move_to(distance, false));
        }
    }
}
