//! The tree system: it runs behaviour trees, for agents on their own and for hives in unison.
//!
//! A tree acts on a [`actor::TreeActor`], which is a list of agents. An agent on its own is a list
//! of one, so every leaf in [`leaves`] is written once, in the terms of unison.

mod actor;
mod agent;
mod context;
mod custom;
pub mod flock_centers;
mod hosted;
mod leaves;
mod resting;
mod solo;
mod targeting;
mod unison;
mod walking;

pub use context::TreeContext;
pub use hosted::HostedActions;

use super::motion::walkers::WalkerBatches;
use crate::agents::groups::Groups;
use crate::space::route::RoutePlanner;
use flockwork_behavior::Runner;
use glam::Vec2;
use solo::SoloRunner;
use unison::UnisonRunner;

/// Working memory for trees.
#[derive(Default)]
pub struct TreeSystem {
    runner: Runner,
    planner: RoutePlanner,
    solo: SoloRunner,
    unison: UnisonRunner,
}

impl TreeSystem {
    /// Ticks every tree.
    #[inline(never)]
    pub fn think(
        &mut self,
        mut context: TreeContext,
        groups: &mut Groups,
        walkers: &mut WalkerBatches,
    ) {
        context.hosted.begin_tick();
        for (index, archetype) in context.archetypes.compiled.iter().enumerate() {
            let Some(mind) = archetype.tree_mind() else { continue };
            // An agent on which no moving leaf runs wants to stand still.
            context.velocities[context.agents.slots_of(index)].fill(Vec2::ZERO);
            if mind.unison_group.is_none() {
                let Self { solo, runner, planner, .. } = self;
                solo.think(&mut context, index, &mind.tree, runner, planner, walkers);
            }
        }
        for (index, group) in groups.list.iter_mut().enumerate() {
            if let Some(hive) = &mut group.hive {
                let Self { unison, runner, planner, .. } = self;
                unison.think(&mut context, index, hive, runner, planner, walkers);
            }
        }
    }
}
