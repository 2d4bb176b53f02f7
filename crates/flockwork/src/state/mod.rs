//! All that a run consists of at one tick. A snapshot saves exactly this.

pub mod archetype;

use crate::agents::groups::Groups;
use crate::agents::storage::Agents;
use crate::scene::Scene;
use crate::scene::library::Library;
use crate::space::bounds::Bounds;
use crate::space::obstacles::{Obstacles, Terrain};
use crate::state::archetype::{Cast, Kind, Role};
use crate::step::trees::Rally;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// The pointer, as agents sense it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Player {
    /// Where it is, or last was.
    pub place: Option<Vec2>,
    pub is_present: bool,
}

impl Player {
    #[inline]
    pub fn at(&self) -> Option<Vec2> {
        self.place.filter(|_| self.is_present)
    }
}

/// What a tick reads and never changes.
#[derive(Clone)]
pub struct Field {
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

impl Field {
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
    pub field: Field,
    /// The scene's settings. Its prefabs, assets, brains and obstacles live elsewhere.
    pub scene: Rc<Scene>,
    pub library: Library,
    pub cast: Cast,
    pub agents: Agents,
    pub last_id: u32,
    pub groups: Groups,
    pub rallies: Vec<Rally>,
    /// Whether an edit may have left solid agents overlapping something.
    pub is_unsettled: bool,
}

impl State {
    /// A world with these settings and nothing in it.
    pub fn empty(scene: Scene, seed: u32) -> Self {
        let (dt, bounds) = (scene.dt.get(), scene.bounds.get());
        Self {
            field: Field {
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
            cast: Cast::default(),
            agents: Agents::default(),
            last_id: 0,
            groups: Groups::default(),
            rallies: Vec::new(),
            is_unsettled: false,
        }
    }

    #[inline(always)]
    pub fn kind(&self, slot: usize) -> &Kind {
        &self.cast.kinds[self.agents.columns.kind[slot] as usize]
    }

    #[inline(always)]
    pub fn role(&self, slot: usize) -> &Role {
        &self.cast.roles[self.agents.columns.kind[slot] as usize]
    }

    /// The slots of the agents whose kind passes a test, in id order.
    pub fn slots(&self, test: &dyn Fn(&Kind) -> bool) -> Vec<usize> {
        let passes: Vec<bool> = self.cast.kinds.iter().map(test).collect();
        let columns = &self.agents.columns;
        columns.in_id_order().filter(|&slot| passes[columns.kind[slot] as usize]).collect()
    }

    pub fn ids(&self, test: &dyn Fn(&Kind) -> bool) -> Vec<u32> {
        self.slots(test).into_iter().map(|slot| self.agents.columns.id[slot]).collect()
    }

    /// Brings the roles up to date after a change of kinds, trees or hives.
    pub fn recast(&mut self) -> crate::base::error::Result<()> {
        self.cast.compile(&mut self.agents, &self.groups, self.field.dt)
    }
}
