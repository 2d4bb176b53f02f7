//! The obstacles of a world, and the searches that minds and bodies make among them.
//!
//! The searches here are those of the plane. In three dimensions they meet each obstacle's cut at
//! z = 0, and none that does not reach there. [`scenery`] has those that meet whole volumes.

mod bvh;
mod coverage;
mod edge_tree;
pub mod scenery;
pub mod settings;
pub mod shape;
pub mod volume;

use super::bounds::Aabb;
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::limits;
use crate::json::quantity::Point;
use bvh::{Bvh, Leaf};
use glam::DVec2;
use settings::ObstacleSettings;
use shape::{Hit, Shape, SweptDisc};
use std::cell::OnceCell;
use std::rc::Rc;
use volume::{Span, Volume};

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
    /// Its outline from above, or a sphere's cut at z = 0. Bodies on the ground meet it only if its
    /// `span` reaches the ground.
    pub shape: Shape,
    pub span: Span,
    pub layer: Rc<str>,
    /// If false, it is sensed but never collided with.
    pub is_solid: bool,
}

impl Obstacle {
    pub fn new(
        id: u32,
        original: ObstacleSettings,
        moved_to: Option<Point>,
        has_z: bool,
    ) -> Result<Self> {
        original.check(has_z)?;
        let settings = match moved_to {
            Some(middle) => original.moved(middle)?,
            None => original.clone(),
        };
        Ok(Self {
            id,
            original,
            moved_to,
            shape: settings.shape(),
            span: settings.span(),
            layer: settings.layer().into(),
            is_solid: settings.is_solid(),
            settings,
        })
    }

    pub fn volume(&self) -> Volume<'_> {
        Volume { outline: &self.shape, span: self.span }
    }
}

/// The first obstacle in the way of a moving disc.
#[derive(Clone, Copy)]
pub struct ObstacleHit {
    /// The obstacle's index in the list.
    pub index: usize,
    pub hit: Hit,
}

/// Stands for one state of the list of obstacles. Two are equal only if one is a copy of the other.
/// A counter would not do, since two copies of a list could each count up to the same number.
#[derive(Clone, Default)]
pub struct Revision(Rc<()>);

impl PartialEq for Revision {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, Default)]
pub struct Obstacles {
    /// In id order, so a tie that goes by index also goes by id.
    list: Vec<Obstacle>,
    pub last_id: u32,
    /// Built on the first search after a change.
    bvh: OnceCell<Bvh>,
    /// The same over whole volumes, as they are seen from above.
    volume_bvh: OnceCell<Bvh>,
    revision: Revision,
    /// Worked out on the first call of [`Obstacles::longest_diagonal`] after a change.
    longest_diagonal: OnceCell<f64>,
}

impl Obstacles {
    pub fn list(&self) -> &[Obstacle] {
        &self.list
    }

    /// The list, for a change that keeps it in id order.
    pub fn list_mut(&mut self) -> &mut Vec<Obstacle> {
        self.bvh.take();
        self.volume_bvh.take();
        self.revision = Revision::default();
        self.longest_diagonal.take();
        &mut self.list
    }

    /// What was worked out from the obstacles holds for as long as this stays equal.
    pub fn revision(&self) -> &Revision {
        &self.revision
    }

    #[inline(always)]
    fn bvh(&self) -> &Bvh {
        self.bvh.get_or_init(|| {
            let grounded = (0..).zip(&self.list).filter(|(_, item)| item.span.reaches_ground());
            let leaves = grounded.map(|(index, item)| Leaf {
                index,
                min: item.shape.min,
                max: item.shape.max,
            });
            Bvh::new(leaves.collect())
        })
    }

    fn volume_bvh(&self) -> &Bvh {
        let leaf = |(index, obstacle): (u32, &Obstacle)| {
            let (min, max) = obstacle.volume().bounding_box();
            Leaf { index, min: min.truncate(), max: max.truncate() }
        };
        self.volume_bvh.get_or_init(|| Bvh::new((0..).zip(&self.list).map(leaf).collect()))
    }

    /// The largest size of any obstacle's coordinate.
    pub fn largest_coordinate(&self) -> f64 {
        self.bvh().largest_coordinate()
    }

    /// Adds an obstacle, and returns its id.
    pub fn add(&mut self, settings: ObstacleSettings, has_z: bool) -> Result<u32> {
        limits::OBSTACLES.check_len(self.list.len() + 1)?;
        limits::IDS.check(u64::from(self.last_id) + 1)?;
        let obstacle = Obstacle::new(self.last_id + 1, settings, None, has_z)?;
        self.list_mut().push(obstacle);
        self.last_id += 1;
        Ok(self.last_id)
    }

    pub fn index_of(&self, id: u32) -> Result<usize> {
        let found = self.list.binary_search_by_key(&id, |obstacle| obstacle.id);
        found.map_err(|_| Error::new(ErrorCode::UnknownId, format!("There is no obstacle {id}.")))
    }

    /// The longest diagonal of any obstacle's bounding box. The height of one without end does not count.
    pub fn longest_diagonal(&self) -> f64 {
        let diagonals = self.list.iter().map(|item| {
            let (min, max) = item.volume().bounding_box();
            let size = max - min;
            if size.z.is_finite() { size.length() } else { size.truncate().length() }
        });
        *self.longest_diagonal.get_or_init(|| diagonals.fold(0.0, f64::max))
    }

    /// Visits each obstacle whose bounding box meets the box from `min` to `max`, with its index.
    /// The order is not set.
    #[inline(always)]
    pub fn for_each_near(&self, min: DVec2, max: DVec2, mut visit: impl FnMut(usize, &Obstacle)) {
        self.bvh().for_each_overlap(min, max, |index| visit(index, &self.list[index]));
    }

    /// Visits the index of each obstacle that a moving disc may touch, roughly in the order that it
    /// meets them. `visit` returns how far along the way obstacles still matter.
    pub fn for_each_along(&self, disc: &SweptDisc, visit: &mut dyn FnMut(usize) -> f64) {
        self.bvh().for_each_along(disc, visit);
    }

    /// False only if no search that stays within `reach` of a box would visit any obstacle.
    #[inline(never)]
    pub fn any_near(&self, area: Aabb, reach: f64) -> bool {
        let reach = with_margin(reach);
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
        let (min, max) = disc.bounding_box();
        let mut first = None;
        self.for_each_near(min, max, |index, obstacle| {
            if accepts(obstacle) {
                keep_earlier_hit(&mut first, index, &obstacle.shape, disc);
            }
        });
        first
    }

    /// Gives what [`Obstacles::cast`] does. It is quicker for a long way among many obstacles,
    /// since it looks at none that lie beside the way or beyond the first hit.
    pub fn cast_far(
        &self,
        disc: &SweptDisc,
        accepts: impl Fn(&Obstacle) -> bool,
    ) -> Option<ObstacleHit> {
        let (min, max) = disc.bounding_box();
        let mut first = None;
        self.for_each_along(disc, &mut |index| {
            let obstacle = &self.list[index];
            let shape = &obstacle.shape;
            if (shape.min.cmple(max) & shape.max.cmpge(min)).all() && accepts(obstacle) {
                keep_earlier_hit(&mut first, index, shape, disc);
            }
            first.map_or(disc.length, |first| first.hit.distance)
        });
        first
    }
}

/// A reach that also covers the rounding in headings, and in a search's own box.
fn with_margin(reach: f64) -> f64 {
    const RELATIVE_MARGIN: f64 = 1.01;
    const ABSOLUTE_MARGIN: f64 = 1e-6;
    RELATIVE_MARGIN * reach + ABSOLUTE_MARGIN
}

/// Replaces `first` if the disc hits the shape of the obstacle at `index` before it.
#[inline(always)]
fn keep_earlier_hit(
    first: &mut Option<ObstacleHit>,
    index: usize,
    shape: &Shape,
    disc: &SweptDisc,
) {
    if let Some(hit) = shape.cast(disc)
        && first.is_none_or(|best| (hit.distance, index) < (best.hit.distance, best.index))
    {
        *first = Some(ObstacleHit { index, hit });
    }
}
