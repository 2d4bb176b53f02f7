//! Pushes birds in space out of the way of a slid obstacle, as `dragged` does in the plane.

use super::DisplacementContext;
use super::dragged::{CENTER_RADIUS, PUSHED_CLEARANCE, SAME_SHAPE_TOLERANCE};
use crate::space::obstacles::Obstacle;
use crate::space::obstacles::settings::ObstacleSettings;
use crate::space::obstacles::volume::{SweptBall, Volume};
use crate::space::sky::Sky;
use glam::{DVec2, DVec3, Vec3};

/// A solid obstacle that has been slid since the last tick, in any direction.
pub struct Sweep<'a> {
    obstacle: &'a Obstacle,
    pub shift: DVec3,
}

impl<'a> Sweep<'a> {
    /// One that has changed its shape was not slid. Nor was one that has gone further than its own
    /// length, or than its width if it is without end.
    pub fn of(obstacle: &'a Obstacle, before: &ObstacleSettings) -> Option<Self> {
        let volume = obstacle.volume();
        let old = Volume { outline: &before.shape(), span: before.span() };
        let shift = volume.middle(0.0) - old.middle(0.0);
        let tolerance = SAME_SHAPE_TOLERANCE * shift.length();
        let (min, max) = volume.bounding_box();
        let (old_min, old_max) = old.bounding_box();
        // An end at infinity gives NaN, which is no difference.
        let has_new_box = [min - old_min, max - old_max]
            .iter()
            .any(|moved| (*moved - shift).abs().cmpgt(DVec3::splat(tolerance)).any());
        let is_shifted =
            |(old, new): (&DVec2, &DVec2)| (*old + shift.truncate()).distance(*new) <= tolerance;
        let has_same_points = old.outline.points.len() == obstacle.shape.points.len()
            && old.outline.points.iter().zip(&obstacle.shape.points).all(is_shifted);
        let size = max - min;
        let length = if size.z.is_finite() { size.length() } else { size.truncate().length() };
        let is_near = shift != DVec3::ZERO && shift.length() <= length;
        (obstacle.is_solid && has_same_points && !has_new_box && is_near)
            .then_some(Self { obstacle, shift })
    }

    /// Where it pushes a bird that it has run into. One that would be crushed against a wall or
    /// another obstacle is let through.
    fn push(&self, position: Vec3, sky: &Sky) -> Option<Vec3> {
        let volume = self.obstacle.volume();
        let position = position.as_dvec3();
        let from = position + self.shift;
        // One that was inside it already has no side to keep to.
        if volume.nearest(from).distance <= 0.0 {
            return None;
        }
        volume.cast(&SweptBall::between(from, position, CENTER_RADIUS))?;
        let way_back = SweptBall::between(from, position, PUSHED_CLEARANCE * f64::from(sky.radius));
        let pushed = from + way_back.dir * volume.cast(&way_back)?.distance;
        let is_another =
            |other: &Obstacle| other.id != self.obstacle.id && sky.is_stopped_by(other);
        let way = SweptBall::between(position, pushed, CENTER_RADIUS);
        let place = sky.bounds.confine_if_wrapped_xyz(pushed.as_vec3());
        (sky.bounds.contains_xyz(place) && sky.scenery().cast(&way, is_another).is_none())
            .then_some(place)
    }
}

/// The new positions of those birds among `slots` that avoid a slid obstacle and are in its way.
pub fn push_birds(
    slots: &[usize],
    sweeps: &[Sweep],
    context: DisplacementContext,
) -> Vec<(usize, Vec3)> {
    let DisplacementContext { columns, table, environment, .. } = context;
    let push = |&slot: &usize| {
        let archetype = table.compiled_of(columns, slot);
        if sweeps.is_empty() || archetype.is_solid() {
            return None;
        }
        table.all_plans_of(archetype).find_map(|plan| {
            let sky = environment.sky(archetype.radius, &plan.avoided_layers);
            let mut avoided = sweeps.iter().filter(|sweep| sky.is_stopped_by(sweep.obstacle));
            Some((slot, avoided.find_map(|sweep| sweep.push(columns.position_xyz(slot), &sky))?))
        })
    };
    slots.iter().filter_map(push).collect()
}
