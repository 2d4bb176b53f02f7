//! The way that a new agent faces.

use crate::base::math::{direction, direction_xyz, heading};
use crate::base::random::RandomStream;
use glam::Vec3;

/// What a spawn or a birth says of it. Both angles are in radians.
#[derive(Clone, Copy)]
pub struct Facing {
    pub heading: Option<f32>,
    pub pitch: Option<f32>,
    /// Whether it is a bird in three dimensions. Any other is level.
    pub can_climb: bool,
}

impl Facing {
    /// What is not given is rolled from `stream`, but a heading alone is level.
    #[inline]
    pub fn direction(self, mut stream: RandomStream) -> Vec3 {
        match (self.heading, self.pitch.filter(|_| self.can_climb)) {
            (Some(heading), None) => direction(heading).extend(0.0),
            (Some(heading), Some(pitch)) => direction_xyz(heading, pitch),
            (None, Some(pitch)) => direction_xyz(heading(stream.direction()), pitch),
            (None, None) if self.can_climb => stream.direction_xyz(),
            (None, None) => stream.direction().extend(0.0),
        }
    }
}
