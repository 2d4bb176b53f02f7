//! The obstacles of a world, and the searches that minds and bodies make among them.

mod bvh;
pub mod settings;
pub mod shape;

use super::bounds::Aabb;
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::limits;
use crate::json::quantity::Point;
use bvh::Bvh;
use glam::DVec2;
use settings::ObstacleSettings;
use shape::{Hit, Shape, SweptDisc};
use std::cell::OnceCell;
use std::rc::Rc;

#[derive(Clone)]
pub struct Obstacle {
    pub id: u32,
    /// Its settings as it was made. Every move starts from these, so that a drag ends on the same
    /// bits however many of its steps are recorded.
    pub original: ObstacleSettings,
    /// Where it has been moved to since.
    pub moved_to: Option<Point>,
    /// Its settings as it now stands.
    pub settings: ObstacleSettings,
    pub shape: Shape,
    pub layer: Rc<str>,
    /// If false, it is sensed but never collided with.
    pub is_solid: bool,
}

impl Obstacle {
    pub fn new(id: u32, original: ObstacleSettings, moved_to: Option<Point>) -> Result<Self> {
        original.check()?;
        let settings = match moved_to {
            Some(middle) => original.moved(middle)?,
            None => original.clone(),
        };
        Ok(Self {
            id,
            original,
            moved_to,
            shape: settings.shape(),
            layer: settings.layer().into(),
            is_solid: settings.is_solid(),
            settings,
        })
    }
}

/// The first obstacle in the way of a moving disc.
#[derive(Clone, Copy)]
pub struct ObstacleHit {
    /// The obstacle's index in the list.
    pub index: usize,
    pub hit: Hit,
}

#[derive(Clone, Default)]
pub struct Obstacles {
    /// In id order, so a tie that goes by index also goes by id.
    list: Vec<Obstacle>,
    pub last_id: u32,
    /// Built on the first search after a change.
    bvh: OnceCell<Bvh>,
}

impl Obstacles {
    pub fn list(&self) -> &[Obstacle] {
        &self.list
    }

    /// The list, for a change that keeps it in id order.
    pub fn list_mut(&mut self) -> &mut Vec<Obstacle> {
        self.bvh.take();
        &mut self.list
    }

    /// Adds an obstacle, and returns its id.
    pub fn add(&mut self, settings: ObstacleSettings) -> Result<u32> {
        limits::OBSTACLES.check_len(self.list.len() + 1)?;
        limits::IDS.check(u64::from(self.last_id) + 1)?;
        let obstacle = Obstacle::new(self.last_id + 1, settings, None)?;
        self.list_mut().push(obstacle);
        self.last_id += 1;
        Ok(self.last_id)
    }

    pub fn index_of(&self, id: u32) -> Result<usize> {
        let found = self.list.binary_search_by_key(&id, |obstacle| obstacle.id);
        found.map_err(|_| Error::new(ErrorCode::UnknownId, format!("There is no obstacle {id}.")))
    }

    /// Visits each obstacle whose bounding box meets the box from `min` to `max`, with its index.
    /// The order is not set.
    #[inline(always)]
    pub fn for_each_near(&self, min: DVec2, max: DVec2, mut visit: impl FnMut(usize, &Obstacle)) {
        let bvh = self.bvh.get_or_init(|| Bvh::new(self.list.iter().map(|item| &item.shape)));
        bvh.for_each_overlap(min, max, |index| visit(index, &self.list[index]));
    }

    /// False only if no search that stays within `reach` of a box would visit any obstacle.
    #[inline(never)]
    pub fn any_near(&self, area: Aabb, reach: f64) -> bool {
        // These margins cover the rounding in headings, and in such a search's own box.
        const RELATIVE_MARGIN: f64 = 1.01;
        const ABSOLUTE_MARGIN: f64 = 1e-6;
        let reach = RELATIVE_MARGIN * reach + ABSOLUTE_MARGIN;
        let mut is_found = false;
        self.for_each_near(area.min.as_dvec2() - reach, area.max.as_dvec2() + reach, |_, _| {
            is_found = true;
        });
        is_found
    }

    /// The first of the accepted obstacles that a moving disc hits. Ties go by id.
    #[inline(always)]
    pub fn cast(
        &self,
        disc: &SweptDisc,
        accepts: impl Fn(&Obstacle) -> bool,
    ) -> Option<ObstacleHit> {
        let end = disc.from + disc.dir * disc.length;
        let min = disc.from.min(end) - disc.radius;
        let max = disc.from.max(end) + disc.radius;
        let mut first: Option<ObstacleHit> = None;
        self.for_each_near(min, max, |index, obstacle| {
            if accepts(obstacle)
                && let Some(hit) = obstacle.shape.cast(disc)
                && first.is_none_or(|best| (hit.distance, index) < (best.hit.distance, best.index))
            {
                first = Some(ObstacleHit { index, hit });
            }
        });
        first
    }
}
