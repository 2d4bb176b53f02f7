//! The obstacles as rules and senses meet them, with the same calls in the plane and in space.

use super::shape::{Hit, SweptDisc};
use super::volume::{Contact3, Hit3, SweptBall};
use super::{Obstacle, Obstacles, with_margin};
use crate::space::bounds::Aabb3;
use glam::DVec3;

/// The first obstacle in the way of a moving ball.
#[derive(Clone, Copy)]
pub struct SceneryHit {
    /// The obstacle's index in the list.
    pub index: usize,
    pub hit: Hit3,
}

#[derive(Clone, Copy)]
pub struct Scenery<'a> {
    pub obstacles: &'a Obstacles,
    /// Whether it meets whole volumes. If not, it meets their cuts at z = 0, every z that it is given
    /// is ignored, and every z that it gives is 0.
    pub has_z: bool,
}

impl Scenery<'_> {
    /// How many obstacles it can meet.
    pub fn count(&self) -> usize {
        if self.has_z { self.obstacles.list.len() } else { self.obstacles.bvh().shape_count() }
    }

    pub fn can_meet(&self, obstacle: &Obstacle) -> bool {
        self.has_z || obstacle.span.reaches_ground()
    }

    /// Visits each obstacle whose bounding box meets the box from `min` to `max`, with its index.
    /// The order is not set.
    #[inline(always)]
    pub fn for_each_near(&self, min: DVec3, max: DVec3, mut visit: impl FnMut(usize, &Obstacle)) {
        let obstacles = self.obstacles;
        let bvh = if self.has_z { obstacles.volume_bvh() } else { obstacles.bvh() };
        bvh.for_each_overlap(
            min.truncate(),
            max.truncate(),
            #[inline(always)]
            |index| {
                let obstacle = &obstacles.list[index];
                if !self.has_z || obstacle.span.overlaps(min.z, max.z) {
                    visit(index, obstacle);
                }
            },
        );
    }

    /// False only if no search that stays within `reach` of a box would visit any obstacle.
    #[inline(always)]
    pub fn any_near(&self, area: Aabb3, reach: f64) -> bool {
        if self.has_z {
            self.any_volume_near(area, reach)
        } else {
            self.obstacles.any_near(area.footprint(), reach)
        }
    }

    #[inline(never)]
    fn any_volume_near(&self, area: Aabb3, reach: f64) -> bool {
        let reach = with_margin(reach);
        let mut is_found = false;
        self.for_each_near(area.min.as_dvec3() - reach, area.max.as_dvec3() + reach, |_, _| {
            is_found = true;
        });
        is_found
    }

    /// The point of an obstacle's surface that is nearest to `point`.
    #[inline(always)]
    pub fn nearest(&self, obstacle: &Obstacle, point: DVec3) -> Contact3 {
        if self.has_z {
            return obstacle.volume().nearest(point);
        }
        let contact = obstacle.shape.nearest(point.truncate());
        Contact3 {
            distance: contact.distance,
            point: contact.point.extend(0.0),
            normal: contact.normal.extend(0.0),
        }
    }

    /// The middle of an obstacle's bounding box; see `Volume::middle`.
    pub fn middle(&self, obstacle: &Obstacle, height: f64) -> DVec3 {
        if self.has_z {
            obstacle.volume().middle(height)
        } else {
            obstacle.shape.middle().extend(0.0)
        }
    }

    /// Whether a moving ball hits one obstacle.
    pub fn hits(&self, obstacle: &Obstacle, ball: &SweptBall) -> bool {
        if self.has_z {
            obstacle.volume().cast(ball).is_some()
        } else {
            obstacle.shape.cast(&as_disc(ball)).is_some()
        }
    }

    /// The first of the accepted obstacles that a moving ball hits. Ties go by id.
    #[inline(always)]
    pub fn cast(
        &self,
        ball: &SweptBall,
        accepts: impl Fn(&Obstacle) -> bool,
    ) -> Option<SceneryHit> {
        if self.has_z {
            return self.cast_at_volumes(ball, &accepts);
        }
        let first = self.obstacles.cast(&as_disc(ball), &accepts)?;
        let Hit { distance, normal } = first.hit;
        Some(SceneryHit { index: first.index, hit: Hit3 { distance, normal: normal.extend(0.0) } })
    }

    #[inline(never)]
    fn cast_at_volumes(
        &self,
        ball: &SweptBall,
        accepts: &dyn Fn(&Obstacle) -> bool,
    ) -> Option<SceneryHit> {
        let (min, max) = ball.bounding_box();
        let mut first: Option<SceneryHit> = None;
        self.for_each_near(min, max, |index, obstacle| {
            if accepts(obstacle)
                && let Some(hit) = obstacle.volume().cast(ball)
                && first.is_none_or(|best| (hit.distance, index) < (best.hit.distance, best.index))
            {
                first = Some(SceneryHit { index, hit });
            }
        });
        first
    }
}

/// The disc of a ball that moves on the ground.
#[inline(always)]
fn as_disc(&SweptBall { from, dir, length, radius }: &SweptBall) -> SweptDisc {
    SweptDisc { from: from.truncate(), dir: dir.truncate(), length, radius }
}
