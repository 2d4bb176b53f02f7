//! What minds want on this tick. Minds write it, and bodies read it once all have thought.

use crate::minds::brain::Controls;
use glam::{Vec2, Vec3};

/// Each list is indexed by slot. Only the entries of agents with such a mind mean anything.
#[derive(Default)]
pub struct Intents {
    /// From steering and from trees.
    pub velocities: Vec<Vec2>,
    /// The z of a velocity from steering. It is empty in the plane.
    pub velocities_z: Vec<f32>,
    /// From brains. It ends with the last agent that has one.
    pub controls: Vec<Controls>,
    /// From the `speedFactor` of bodies. It is empty in a world that has none.
    pub speed_factors: Vec<f32>,
}

impl Intents {
    /// The velocity that steering wants.
    #[inline(always)]
    pub fn velocity_xyz(&self, slot: usize) -> Vec3 {
        self.velocities[slot].extend(self.velocities_z[slot])
    }
}
