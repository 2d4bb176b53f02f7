//! Minds that run behaviour trees, alone or in unison.

mod custom;
mod member;
mod moving;
mod program;
mod rally;
mod solo;
mod troupe;
mod vocabulary;

use crate::agents::flock_center::FlockCenter;
pub use program::CompiledTree;
pub use rally::update_flock_centers;
pub use vocabulary::{Action, TreeVocabulary};

use crate::base::message_log::MessageLog;
use crate::base::random::Purpose;
use crate::bodies::Paces;
use crate::minds::functions::Functions;
use crate::minds::steering::Index;
use crate::space::route::RoutePlanner;
use crate::state::State;
use crate::state::archetype::Mind;
use flockwork_behavior::Runner;
use glam::Vec2;
use solo::Solo;
use troupe::{Stage, Troupe};

/// Working memory for trees.
#[derive(Default)]
pub struct Trees {
    runner: Runner,
    planner: RoutePlanner,
    solo: Solo,
    /// The members of one hive: each id in the high half, and its slot in the low.
    ranked: Vec<u64>,
    members: Vec<usize>,
}

impl Trees {
    /// Ticks every tree. A member on which no moving leaf runs wants to stand still.
    #[inline(never)]
    pub fn think(
        &mut self,
        state: &mut State,
        index: &Index,
        (functions, messages): (&mut Functions, &mut MessageLog),
        (intents, paces): (&mut [Vec2], &mut Paces),
    ) {
        let State { environment, scene, archetypes, agents, groups, flock_centers, .. } = state;
        let dt = environment.precise_dt;
        let trees = || {
            archetypes.compiled.iter().enumerate().filter_map(|(archetype, role)| {
                match &role.mind {
                    Mind::Tree(mind) => Some((archetype, mind)),
                    _ => None,
                }
            })
        };
        trees().for_each(|(archetype, _)| intents[agents.slots_of(archetype)].fill(Vec2::ZERO));
        let planner = &mut self.planner;
        let mut stage = Stage {
            environment,
            scene,
            archetypes,
            agents,
            flock_centers,
            index,
            intents,
            planner,
            functions,
            messages,
        };
        for (archetype, mind) in trees().filter(|(_, mind)| mind.unison.is_none()) {
            self.solo.think(&mut stage, archetype, &mind.program, (&mut self.runner, paces));
        }
        for (group, hive) in
            groups.list.iter_mut().enumerate().filter_map(|(i, it)| Some((i, it.hive.as_mut()?)))
        {
            let archetypes = || trees().filter(|(_, mind)| mind.unison == Some(group));
            let Some((_, mind)) = archetypes().next() else { continue };
            let slots = archetypes().flat_map(|(archetype, _)| stage.agents.slots_of(archetype));
            self.ranked.clear();
            self.ranked.extend(
                slots.map(|slot| u64::from(stage.agents.columns.id[slot]) << 32 | slot as u64),
            );
            self.ranked.sort_unstable();
            self.members.clear();
            self.members.extend(self.ranked.iter().map(|&rank| rank as u32 as usize));
            let mut troupe = Troupe::new(&mut stage, &self.members, (hive.id, Purpose::Hive));
            self.runner.tick(&mind.program.tree, &mut hive.cursor, dt, &mut troupe);
        }
    }
}
