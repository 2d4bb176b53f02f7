//! All that a run consists of at one tick. A snapshot saves exactly this.

pub mod archetype;

use crate::agents::groups::Groups;
use crate::agents::storage::Agents;
use crate::scene::Scene;
use crate::scene::library::Library;
use crate::space::bounds::Bounds;
use crate::space::obstacles::{Obstacles, Terrain};
use crate::state::archetype::{Archetype, ArchetypeTable, CompiledArchetype};
use crate::step::trees::FlockCenter;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// The pointer, as agents sense it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Player {
    /// Where it is, or last was.
    pub last_position: Option<Vec2>,
    pub is_present: bool,
}

impl Player {
    #[inline]
    pub fn position(&self) -> Option<Vec2> {
        self.last_position.filter(|_| self.is_present)
    }
}

/// What a tick reads and never changes.
#[derive(Clone)]
pub struct Environment {
    pub seed: u32,
    pub tick: u64,
    pub dt: f32,
    /// `dt` as the scene gave it.
    pub precise_dt: f64,
    /// A tick and its time. They are not 0 once `dt` has been changed.
    pub epoch: (u64, f64),
    pub bounds: Bounds,
    pub obstacles: Obstacles,
    pub player: Player,
}

impl Environment {
    /// The field as a solid body of this radius meets it.
    #[inline]
    pub fn terrain(&self, radius: f32) -> Terrain<'_> {
        Terrain { obstacles: &self.obstacles, bounds: &self.bounds, radius, layers: None }
    }

    /// The seconds simulated so far.
    #[inline]
    pub fn time(&self) -> f64 {
        self.epoch.1 + (self.tick - self.epoch.0) as f64 * self.precise_dt
    }

    /// Marks something that happens in this tick; see `Signs`.
    pub fn stamp(&self) -> u32 {
        (self.tick as u32).wrapping_add(1)
    }
}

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
        let (dt, bounds) = (scene.dt.get(), scene.bounds.get());
        Self {
            environment: Environment {
                seed,
                tick: 0,
                dt,
                precise_dt: scene.dt.0,
                epoch: (0, 0.0),
                bounds,
                obstacles: Obstacles::default(),
                player: Player::default(),
            },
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
