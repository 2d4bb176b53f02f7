//! The tree system: it runs behaviour trees, for agents on their own and for hives in unison.
//!
//! A tree acts on a [`actor::TreeActor`], which is a list of agents. An agent on its own is a list
//! of one, so every leaf in [`leaves`] is written once, in the terms of unison.

mod actor;
mod agent;
mod context;
mod custom;
pub mod flock_centers;
mod leaves;
mod solo;
mod targeting;
mod walking;

pub use context::TreeContext;

use super::motion::walkers::WalkerBatches;
use crate::agents::groups::{Groups, Hive};
use crate::bodies::Body;
use crate::space::route::RoutePlanner;
use actor::{Owner, TreeActor};
use flockwork_behavior::Runner;
use glam::Vec2;
use solo::SoloRunner;

/// Working memory for trees.
#[derive(Default)]
pub struct TreeSystem {
    runner: Runner,
    planner: RoutePlanner,
    solo: SoloRunner,
    /// The slots of the members of one hive.
    members: Vec<usize>,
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
                self.think_in_unison(&mut context, index, hive);
            }
        }
        for (index, archetype) in context.archetypes.compiled.iter().enumerate() {
            if let Body::Walker(walker) = &archetype.body
                && archetype.tree_mind().is_some_and(|mind| mind.unison_group.is_some())
            {
                let slots = context.agents.slots_of(index);
                let dt = context.environment.dt;
                walkers.ease(walker, context.agents, slots, context.velocities, dt);
            }
        }
    }

    /// Ticks the one tree of the hive of a group, if it has members in unison.
    fn think_in_unison(&mut self, context: &mut TreeContext, group: usize, hive: &mut Hive) {
        let mut shared_tree = None;
        self.members.clear();
        for (index, archetype) in context.archetypes.compiled.iter().enumerate() {
            if let Some(mind) = archetype.tree_mind()
                && mind.unison_group == Some(group)
            {
                shared_tree = Some(&mind.tree);
                self.members.extend(context.agents.slots_of(index));
            }
        }
        let Some(shared_tree) = shared_tree else { return };

        let dt = context.environment.precise_dt;
        let mut actor =
            TreeActor::new(context, &mut self.planner, &mut self.members, Owner::Hive(hive.id));
        self.runner.tick(&shared_tree.tree, &mut hive.cursor, dt, &mut actor);
    }
}
