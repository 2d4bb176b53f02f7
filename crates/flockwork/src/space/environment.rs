//! Everything round the agents: the clock, the seed, the bounds, the obstacles, the player, and a
//! model's params, patches and world vars.

use super::bounds::Bounds;
use super::obstacles::Obstacles;
use super::obstacles::scenery::Scenery;
use super::patches::PatchGrid;
use super::sky::Sky;
use super::terrain::Terrain;
use super::variables::Variables;
use crate::base::random::{Purpose, RandomStream};
use crate::base::shared::Shared;
use crate::json::name::Name;
use glam::Vec2;

/// The user's pointer, as agents sense it.
#[derive(Clone, Copy, Default)]
pub struct Player {
    /// Where it is, or last was. A deer goes on fleeing from there after the player has left.
    pub last_position: Option<Vec2>,
    pub is_present: bool,
}

impl Player {
    /// Where it is, if it is present.
    #[inline]
    pub fn position(&self) -> Option<Vec2> {
        self.last_position.filter(|_| self.is_present)
    }
}

/// The moment at which `dt` was last changed. Time is counted on from there.
#[derive(Clone, Copy, Default)]
pub struct Epoch {
    pub tick: u64,
    /// In seconds.
    pub time: f64,
}

/// What the systems of a tick read. Only the update changes any of it, and only the vars.
#[derive(Clone)]
pub struct Environment {
    pub seed: u32,
    /// How many ticks have run.
    pub tick: u64,
    /// The seconds in a tick.
    pub dt: f32,
    /// `dt` as the scene gave it.
    pub precise_dt: f64,
    pub epoch: Epoch,
    pub bounds: Bounds,
    pub obstacles: Shared<Obstacles>,
    pub player: Player,
    /// The values of the scene's params, in the order of their names.
    pub params: Vec<f32>,
    pub world_vars: Variables,
    pub patch_grid: Option<PatchGrid>,
    pub patch_vars: Variables,
}

impl Environment {
    /// An environment at tick 0, with no obstacles and no player.
    pub fn new(seed: u32, dt: f64, bounds: Bounds) -> Self {
        Self {
            seed,
            tick: 0,
            dt: dt as f32,
            precise_dt: dt,
            epoch: Epoch::default(),
            bounds,
            obstacles: Shared::default(),
            player: Player::default(),
            params: Vec::new(),
            world_vars: Variables::default(),
            patch_grid: None,
            patch_vars: Variables::default(),
        }
    }

    /// The seconds simulated so far.
    #[inline]
    pub fn time(&self) -> f64 {
        self.epoch.time + (self.tick - self.epoch.tick) as f64 * self.precise_dt
    }

    /// Changes the length of a tick from now on. The time so far stays as it is.
    pub fn set_dt(&mut self, dt: f64) {
        if dt != self.precise_dt {
            self.epoch = Epoch { tick: self.tick, time: self.time() };
        }
        self.dt = dt as f32;
        self.precise_dt = dt;
    }

    /// Dates a visual cue: the low bits of the number of the next tick. 0 stands for "never".
    pub fn timestamp(&self) -> u32 {
        (self.tick as u32).wrapping_add(1)
    }

    /// The rolls of one owner for one purpose on this tick.
    #[inline(always)]
    pub fn random_stream(&self, owner: u32, purpose: Purpose) -> RandomStream {
        RandomStream::new(self.seed, owner, purpose, self.tick)
    }

    /// The obstacles and walls as a solid body of this radius meets them.
    #[inline]
    pub fn terrain(&self, radius: f32) -> Terrain<'_> {
        Terrain { obstacles: &self.obstacles, bounds: &self.bounds, radius, avoided_layers: None }
    }

    /// The obstacles and walls as a bird in three dimensions meets them.
    pub fn sky<'a>(&'a self, radius: f32, avoided_layers: &'a [Name]) -> Sky<'a> {
        Sky { obstacles: &self.obstacles, bounds: &self.bounds, radius, avoided_layers }
    }

    /// The obstacles as agents sense them, which is in all of the world's dimensions.
    #[inline(always)]
    pub fn scenery(&self) -> Scenery<'_> {
        Scenery { obstacles: &self.obstacles, has_z: self.bounds.has_z }
    }
}
