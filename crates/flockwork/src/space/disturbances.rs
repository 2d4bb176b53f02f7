//! What edits have changed since the last tick that may have left agents in the way.

use super::obstacles::Obstacle;
use super::obstacles::settings::ObstacleSettings;

#[derive(Clone, Default)]
pub struct Disturbances {
    /// Whether there has been any such edit.
    pub is_due: bool,
    /// Whether a solid agent may overlap something anywhere, and not only at a changed obstacle.
    /// That is so after a body has grown, and for as long as somebody has found no room.
    pub is_anywhere: bool,
    /// In the order of their ids.
    pub obstacles: Vec<ChangedObstacle>,
}

#[derive(Clone)]
pub struct ChangedObstacle {
    pub id: u32,
    /// As it stood at the last tick, unless it is new.
    pub before: Option<ObstacleSettings>,
}

impl Disturbances {
    pub fn note_new(&mut self, id: u32) {
        self.is_due = true;
        self.note_first_change(id, None);
    }

    /// Call it with an obstacle as it stands before a change.
    pub fn note_changed(&mut self, obstacle: &Obstacle) {
        self.is_due = true;
        self.note_first_change(obstacle.id, Some(&obstacle.settings));
    }

    /// Lists an obstacle as changed, unless it is listed already.
    pub fn note_first_change(&mut self, id: u32, before: Option<&ObstacleSettings>) {
        if let Err(index) = self.find(id) {
            self.obstacles.insert(index, ChangedObstacle { id, before: before.cloned() });
        }
    }

    pub fn note_removed(&mut self, id: u32) {
        if let Ok(index) = self.find(id) {
            self.obstacles.remove(index);
        }
    }

    fn find(&self, id: u32) -> Result<usize, usize> {
        self.obstacles.binary_search_by_key(&id, |changed| changed.id)
    }
}
