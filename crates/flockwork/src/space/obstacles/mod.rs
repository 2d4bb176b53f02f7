//! The obstacles of a world, and the searches that minds and bodies make among them.

mod route;
mod settings;
mod shape;
mod terrain;

pub use route::{Planner, Route};
pub use settings::ObstacleSettings;
pub use shape::{Hit, Ray, Shape, closest_on_edge};
pub use terrain::Terrain;

use crate::base::error::{Error, ErrorCode, Result};
use crate::base::limits;
use crate::json::quantity::Point;
use glam::{DVec2, Vec2};
use std::cell::OnceCell;

#[derive(Clone)]
pub struct Obstacle {
    pub id: u32,
    /// As it was made, and where it was moved to since. Moves start from the original, so that
    /// a drag ends on the same bits however many of its steps are recorded.
    pub original: ObstacleSettings,
    pub moved_to: Option<Point>,
    pub settings: ObstacleSettings,
    pub shape: Shape,
    pub layer: std::rc::Rc<str>,
}

impl Obstacle {
    pub fn new(id: u32, original: ObstacleSettings, moved_to: Option<Point>) -> Result<Self> {
        original.check()?;
        let settings = moved_to.map_or_else(|| Ok(original.clone()), |to| original.moved(to))?;
        Ok(Self {
            id,
            original,
            moved_to,
            shape: settings.shape(),
            layer: settings.traits().1.into(),
            settings,
        })
    }

    pub fn is_solid(&self) -> bool {
        self.settings.traits().2
    }
}

/// A node of the bounding-box tree. Nodes lie in depth-first order.
#[derive(Clone)]
struct Branch {
    low: DVec2,
    high: DVec2,
    /// The index just past its descendants.
    end: u32,
    /// For a leaf, the obstacle's index.
    obstacle: Option<u32>,
}

#[derive(Clone, Default)]
pub struct Obstacles {
    /// In id order.
    list: Vec<Obstacle>,
    pub last_id: u32,
    /// Built on the first search after a change.
    branches: OnceCell<Vec<Branch>>,
}

impl Obstacles {
    pub fn list(&self) -> &[Obstacle] {
        &self.list
    }

    pub fn list_mut(&mut self) -> &mut Vec<Obstacle> {
        self.branches.take();
        &mut self.list
    }

    pub fn add(&mut self, settings: ObstacleSettings) -> Result<u32> {
        limits::OBSTACLES.check_len(self.list.len() + 1)?;
        limits::IDS.check(u64::from(self.last_id) + 1)?;
        let obstacle = Obstacle::new(self.last_id + 1, settings, None)?;
        self.list_mut().push(obstacle);
        self.last_id += 1;
        Ok(self.last_id)
    }

    pub fn index(&self, id: u32) -> Result<usize> {
        let missing = |_| Error::new(ErrorCode::UnknownId, format!("There is no obstacle {id}."));
        self.list.binary_search_by_key(&id, |obstacle| obstacle.id).map_err(missing)
    }

    /// Visits the index of each obstacle whose bounding box meets the box, in no set order.
    #[inline(always)]
    pub fn near(&self, low: DVec2, high: DVec2, mut visit: impl FnMut(usize, &Obstacle)) {
        let branches = self.branches.get_or_init(|| self.build());
        let mut index = 0;
        while let Some(branch) = branches.get(index) {
            if (branch.low.cmpgt(high) | branch.high.cmplt(low)).any() {
                index = branch.end as usize;
                continue;
            }
            if let Some(obstacle) = branch.obstacle {
                visit(obstacle as usize, &self.list[obstacle as usize]);
            }
            index += 1;
        }
    }

    /// False only if no search that stays within `reach` of a box would visit any obstacle.
    #[inline(never)]
    pub fn any_near(&self, (low, high): (Vec2, Vec2), reach: f64) -> bool {
        // The margin is for rounding, in headings and in such a search's own box.
        let (reach, mut is_found) = (1.01 * reach + 1e-6, false);
        self.near(low.as_dvec2() - reach, high.as_dvec2() + reach, |_, _| is_found = true);
        is_found
    }

    fn build(&self) -> Vec<Branch> {
        let mut branches = Vec::with_capacity(2 * self.list.len());
        if !self.list.is_empty() {
            self.split(&mut (0..self.list.len() as u64).collect::<Vec<_>>(), &mut branches);
        }
        branches
    }

    /// An item has an obstacle's index in its low half, and a sort key in its high half.
    fn split(&self, items: &mut [u64], branches: &mut Vec<Branch>) {
        let shape = |item: u64| &self.list[item as u32 as usize].shape;
        let low = items.iter().fold(DVec2::MAX, |low, &item| low.min(shape(item).low));
        let high = items.iter().fold(DVec2::MIN, |high, &item| high.max(shape(item).high));
        let index = branches.len();
        branches.push(Branch {
            low,
            high,
            end: 0,
            obstacle: (items.len() == 1).then(|| items[0] as u32),
        });
        if items.len() > 1 {
            let axis = usize::from((high - low).y > (high - low).x);
            for item in &mut *items {
                let key = ((shape(*item).middle() - low)[axis] as f32).abs().to_bits();
                *item = u64::from(key) << 32 | u64::from(*item as u32);
            }
            items.sort_unstable();
            let (left, right) = items.split_at_mut(items.len() / 2);
            self.split(left, branches);
            self.split(right, branches);
        }
        branches[index].end = branches.len() as u32;
    }
}
