//! All that a run consists of at one tick. A snapshot saves exactly this.

pub mod archetype;

use crate::agents::flock_center::FlockCenter;
use crate::agents::groups::Groups;
use crate::agents::storage::Agents;
use crate::scene::format::Scene;
use crate::scene::library::Library;
use crate::space::environment::Environment;
use crate::state::archetype::{Archetype, ArchetypeTable, CompiledArchetype};
use std::rc::Rc;

#[derive(Clone)]
pub struct State {
    pub environment: Environment,
    /// The scene's settings. Its prefabs, assets, brains and obstacles live elsewhere.
    pub scene: Rc<Scene>,
    pub library: Library,
    pub archetypes: ArchetypeTable,
    pub agents: Agents,
    pub last_id: u32,
    pub groups: Groups,
    pub flock_centers: Vec<FlockCenter>,
    /// Whether an edit may have left solid agents overlapping something.
    pub may_overlap: bool,
}

impl State {
    /// A world with these settings and nothing in it.
    pub fn empty(scene: Scene, seed: u32) -> Self {
        Self {
            environment: Environment::new(seed, scene.dt.precise(), scene.bounds.compile()),
            scene: Rc::new(scene),
            library: Library::default(),
            archetypes: ArchetypeTable::default(),
            agents: Agents::default(),
            last_id: 0,
            groups: Groups::default(),
            flock_centers: Vec::new(),
            may_overlap: false,
        }
    }

    #[inline(always)]
    pub fn archetype(&self, slot: usize) -> &Archetype {
        &self.archetypes.list[self.agents.columns.archetype[slot] as usize]
    }

    #[inline(always)]
    pub fn role(&self, slot: usize) -> &CompiledArchetype {
        &self.archetypes.compiled[self.agents.columns.archetype[slot] as usize]
    }

    /// The slots of the agents whose kind passes a test, in id order.
    pub fn slots(&self, test: &dyn Fn(&Archetype) -> bool) -> Vec<usize> {
        let passes: Vec<bool> = self.archetypes.list.iter().map(test).collect();
        let columns = &self.agents.columns;
        columns.in_id_order().filter(|&slot| passes[columns.archetype[slot] as usize]).collect()
    }

    pub fn ids(&self, test: &dyn Fn(&Archetype) -> bool) -> Vec<u32> {
        self.slots(test).into_iter().map(|slot| self.agents.columns.id[slot]).collect()
    }

    /// Brings the roles up to date after a change of kinds, trees or hives.
    pub fn recompile(&mut self) -> crate::base::error::Result<()> {
        self.archetypes.compile(&mut self.agents, &self.groups, self.environment.dt)
    }
}
