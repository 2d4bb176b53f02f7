//! All that a run consists of at one tick. A snapshot saves exactly this.

pub mod archetype;
pub mod archetype_table;
pub mod compiled_archetype;
pub mod compiled_tree;

use crate::agents::flock_center::FlockCenter;
use crate::agents::groups::Groups;
use crate::agents::storage::Agents;
use crate::base::error::Result;
use crate::json::name::Name;
use crate::scene::format::Scene;
use crate::scene::library::Library;
use crate::space::environment::Environment;
use archetype::Archetype;
use archetype_table::ArchetypeTable;
use compiled_archetype::CompiledArchetype;
use std::collections::BTreeSet;
use std::rc::Rc;

/// It is plain data that can be cloned, which is how a compound edit is made all or nothing.
#[derive(Clone)]
pub struct State {
    pub environment: Environment,
    /// The scene's settings. Its prefabs, assets and brains are in the library, and its obstacles
    /// in the environment.
    pub scene: Rc<Scene>,
    pub library: Library,
    pub archetypes: ArchetypeTable,
    pub agents: Agents,
    /// The id of the newest agent. Ids start at 1, and are never used again.
    pub last_id: u32,
    pub groups: Groups,
    pub flock_centers: Vec<FlockCenter>,
    /// Whether an edit may have left solid agents overlapping something. The next tick parts them.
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

    pub fn archetype_of(&self, slot: usize) -> &Archetype {
        &self.archetypes.list[self.agents.columns.archetype_of(slot)]
    }

    pub fn compiled_archetype_of(&self, slot: usize) -> &CompiledArchetype {
        self.archetypes.compiled_of(&self.agents.columns, slot)
    }

    /// The slots of the agents whose archetype passes a test, in id order.
    pub fn slots_where(&self, test: &dyn Fn(&Archetype) -> bool) -> Vec<usize> {
        let passes: Vec<bool> = self.archetypes.list.iter().map(test).collect();
        let columns = &self.agents.columns;
        columns.in_id_order().filter(|&slot| passes[columns.archetype_of(slot)]).collect()
    }

    /// Every label that is registered or carried, in alphabetical order.
    pub fn labels(&self) -> Vec<&str> {
        let registered = self.groups.list.iter().map(|group| &group.label);
        let carried = self.archetypes.list.iter().flat_map(|archetype| &archetype.groups);
        let mut labels = BTreeSet::new();
        labels.extend(registered.chain(carried).map(Name::as_str));
        labels.into_iter().collect()
    }

    /// Brings the compiled archetypes up to date. Every change of archetypes, trees or hives must
    /// end with this.
    pub fn recompile(&mut self) -> Result<()> {
        self.archetypes.recompile(&mut self.agents, &self.groups, self.environment.dt)
    }
}
