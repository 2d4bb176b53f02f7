//! All that a run consists of at one tick. A snapshot saves exactly this.

pub mod archetype;
pub mod archetype_formulas;
pub mod archetype_table;
pub mod archetypes;
pub mod compiled_archetype;
pub mod compiled_tree;
mod locator;
pub mod model;
pub mod occupancy;
pub mod spawned_ids;

use crate::agents::flock_center::FlockCenter;
use crate::agents::groups::Groups;
use crate::agents::storage::Agents;
use crate::base::shared::Shared;
use crate::json::name::Name;
use crate::minds::model::evaluator::{Faults, ModelView};
use crate::scene::format::Scene;
use crate::scene::library::Library;
use crate::space::disturbances::Disturbances;
use crate::space::environment::Environment;
use archetype::Archetype;
use archetype_table::ArchetypeTable;
use archetypes::Archetypes;
use compiled_archetype::CompiledArchetype;
use glam::Vec3;
use locator::{Found, Locator, Whereabouts};
use model::Model;
use occupancy::Occupancy;
use spawned_ids::SpawnedIds;
use std::collections::BTreeSet;
use std::rc::Rc;

/// It is plain data that can be cloned, which is how a compound edit is made all or nothing. The
/// large parts are [`Shared`], so a clone costs nothing for the agents that the edit leaves alone.
#[derive(Clone)]
pub struct State {
    pub environment: Environment,
    /// The scene's settings. Its prefabs, assets and brains are in the library, and its obstacles
    /// in the environment.
    pub scene: Rc<Scene>,
    pub library: Library,
    /// The scene's formulas, compiled. It is not saved, since it can be compiled again.
    pub model: Rc<Model>,
    /// What starting values have had to warn of, until the world logs it. It is not saved.
    pub faults: Faults,
    /// What edits have had to warn of, until the world logs it. It is not saved.
    pub warnings: Vec<String>,
    pub archetypes: Archetypes,
    pub agents: Shared<Agents>,
    /// The id of the newest agent. Ids start at 1, and are never used again.
    pub last_id: u32,
    /// Which agents the scene's own spawn entries made. No tick reads it, and it is not hashed.
    pub spawned_ids: SpawnedIds,
    pub groups: Groups,
    pub flock_centers: Vec<FlockCenter>,
    /// What edits have changed that may have left agents in the way. The next tick moves them.
    pub disturbances: Disturbances,
    /// Where the solid agents are, kept from one spawn to the next. It is not saved, and whatever
    /// else changes the agents must clear it.
    pub occupancy: Option<Shared<Occupancy>>,
    /// Finds agents by place between ticks. It is not saved, and an edit that moves an agent in place
    /// must tell it.
    pub locator: Locator,
}

impl State {
    /// A world with these settings and this library, and nothing in it.
    pub fn empty(scene: Scene, seed: u32, library: Library) -> Self {
        let has_z = scene.has_z();
        Self {
            environment: Environment::new(seed, scene.dt.precise(), scene.bounds.compile(has_z)),
            scene: Rc::new(scene),
            library: Library { has_z, ..library },
            model: Rc::default(),
            faults: Faults::default(),
            warnings: Vec::new(),
            archetypes: Archetypes::default(),
            agents: Agents::new(has_z).into(),
            last_id: 0,
            spawned_ids: SpawnedIds::after(0),
            groups: Groups::default(),
            flock_centers: Vec::new(),
            disturbances: Disturbances::default(),
            occupancy: None,
            locator: Locator::default(),
        }
    }

    /// Whether the world has three dimensions.
    pub fn has_z(&self) -> bool {
        self.environment.bounds.has_z
    }

    /// The compiled archetypes. The first call after a change compiles them.
    pub fn table(&self) -> &Rc<ArchetypeTable> {
        self.archetypes.table(&self.groups, &self.environment, &self.model)
    }

    /// What a formula reads, if it uses no sense.
    pub fn model_view(&self) -> ModelView<'_> {
        ModelView {
            environment: &self.environment,
            agents: &self.agents,
            archetypes: &self.archetypes,
            index: None,
        }
    }

    pub fn archetype_of(&self, slot: usize) -> &Archetype {
        &self.archetypes[self.agents.columns.archetype_of(slot)]
    }

    pub fn compiled_archetype_of(&self, slot: usize) -> &CompiledArchetype {
        self.table().compiled_of(&self.agents.columns, slot)
    }

    /// The speed factor of the agent in a slot: its own, or else its archetype's.
    pub fn speed_factor_of(&self, slot: usize) -> f32 {
        let archetype = self.archetype_of(slot);
        if archetype.has_own_speed {
            self.agents.overrides.of(slot).speed_factor
        } else {
            archetype.speed_factor
        }
    }

    /// The agents whose centres are at most `radius` from a point within the bounds, in no set order.
    pub fn agents_within(&self, center: Vec3, radius: f64) -> Vec<Found> {
        let Environment { bounds, tick, .. } = &self.environment;
        let world = Whereabouts {
            columns: &self.agents.columns,
            bounds,
            tick: *tick,
            last_id: self.last_id,
        };
        self.locator.within(center, radius, world)
    }

    /// The slots of the agents whose archetype passes a test, in id order.
    pub fn slots_where(&self, test: &dyn Fn(&Archetype) -> bool) -> Vec<usize> {
        self.slots_of_archetypes(&self.archetypes.indexes_where(test))
    }

    /// How many agents have an archetype that passes a test.
    pub fn count_where(&self, test: &dyn Fn(&Archetype) -> bool) -> usize {
        let indexes = self.archetypes.indexes_where(test);
        indexes.into_iter().map(|index| self.archetypes.population(index as usize)).sum()
    }

    /// The index of each archetype that some of `slots` have, with how many do, in ascending order.
    pub fn count_by_archetype(&self, slots: &[usize]) -> Vec<(usize, usize)> {
        let columns = &self.agents.columns;
        let mut indexes: Vec<usize> =
            slots.iter().map(|&slot| columns.archetype_of(slot)).collect();
        indexes.sort_unstable();
        indexes.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect()
    }

    /// The slots of the agents of some archetypes, in id order.
    pub fn slots_of_archetypes(&self, indexes: &[u32]) -> Vec<usize> {
        let mut is_wanted = vec![false; self.archetypes.len()];
        let mut count = 0;
        for &index in indexes {
            is_wanted[index as usize] = true;
            count += self.archetypes.population(index as usize);
        }
        let columns = &self.agents.columns;
        let is_member = |&slot: &usize| is_wanted[columns.archetype_of(slot)];
        if !self.agents.are_few(count) {
            return columns.in_id_order().filter(is_member).collect();
        }
        let mut slots: Vec<usize> = if self.agents.is_sorted() {
            indexes.iter().flat_map(|&index| self.agents.slots_of(index as usize)).collect()
        } else {
            (0..columns.len()).filter(is_member).take(count).collect()
        };
        columns.sort_by_id(&mut slots);
        slots
    }

    /// Every label that is registered or carried, in alphabetical order.
    pub fn labels(&self) -> Vec<&str> {
        let registered = self.groups.list.iter().map(|group| &group.label);
        let carried = self.archetypes.iter().flat_map(|archetype| &archetype.groups);
        let mut labels = BTreeSet::new();
        labels.extend(registered.chain(carried).map(Name::as_str));
        labels.into_iter().collect()
    }

    /// Must follow every change of hives, and of which trees the archetypes name.
    pub fn invalidate_table(&mut self) {
        self.archetypes.drop_unused_trees(&self.groups);
        self.archetypes.invalidate();
    }
}
