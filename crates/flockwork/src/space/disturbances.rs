//! What edits have changed since the last tick that may have left agents in the way.

use super::obstacles::Obstacle;
use super::obstacles::settings::ObstacleSettings;
use std::collections::BTreeMap;

#[derive(Clone, Default)]
pub struct Disturbances {
    /// Whether there has been any such edit.
    pub is_due: bool,
    /// Whether a solid agent may overlap something anywhere, and not only at a changed obstacle.
    /// That is so after a body has grown, and for as long as somebody has found no room.
    pub is_anywhere: bool,
    /// The changed obstacles by id, each as it stood at the last tick, unless it is new.
    pub obstacles: BTreeMap<u32, Option<ObstacleSettings>>,
}

impl Disturbances {
    pub fn note_new(&mut self, id: u32) {
        self.is_due = true;
        self.obstacles.insert(id, None);
    }

    /// Call it with an obstacle as it stands before a change.
    pub fn note_changed(&mut self, obstacle: &Obstacle) {
        self.is_due = true;
        self.obstacles.entry(obstacle.id).or_insert_with(|| Some(obstacle.settings.clone()));
    }
}
