//! What minds want on this tick. Minds write it, and bodies read it once all have thought.

use crate::minds::brain::Controls;
use glam::Vec2;

/// Each list is indexed by slot. Only the entries of agents with such a mind mean anything.
#[derive(Default)]
pub struct Intents {
    /// From steering and from trees.
    pub velocities: Vec<Vec2>,
    /// From brains. It ends with the last agent that has one.
    pub controls: Vec<Controls>,
    /// From the `speedFactor` of bodies. It is empty in a world that has none.
    pub speed_factors: Vec<f32>,
}
