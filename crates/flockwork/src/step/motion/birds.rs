//! Moves steering birds, four at a time. They are the most numerous agents, and have no state to
//! look up.

use super::noise::noise_angle;
use crate::agents::columns::Columns;
use crate::base::math::{direction, turned};
use crate::base::simd::{Vec2x4, splat};
use crate::bodies::bird::{Airspace, Bird};
use crate::bodies::intent::{Intent, Motion};
use crate::minds::steering::plan::SteeringPlan;
use crate::space::bounds::Aabb;
use crate::space::environment::Environment;
use glam::Vec2;
use std::ops::Range;
use wide::f32x4;

/// Birds are taken this many fours at a time, so that each four has a bit in a `u32`.
const FOURS_PER_BLOCK: usize = 32;
const BIRDS_PER_BLOCK: usize = 4 * FOURS_PER_BLOCK;

/// For each bird of a block, the direction of its noise's angle, or zero for an angle of 0.
type NoiseTurns = [[Vec2; 4]; FOURS_PER_BLOCK];

/// The steering birds of one archetype.
pub struct Flock<'a> {
    pub bird: &'a Bird,
    pub speed_factor: f32,
    pub plan: &'a SteeringPlan,
    pub environment: &'a Environment,
}

impl Flock<'_> {
    /// Moves the birds in `slots` by their wanted `velocities`.
    pub fn fly(&self, columns: &mut Columns, slots: Range<usize>, velocities: &[Vec2]) {
        // A limit on turning needs trigonometry, which has no lanes.
        if self.bird.max_turn_rate.is_some() {
            self.fly_each(columns, slots, velocities);
            return;
        }
        let is_noisy = self.plan.settings.noise.precise() != 0.0;
        let mut turns: NoiseTurns = [[Vec2::ZERO; 4]; FOURS_PER_BLOCK];
        for first in slots.clone().step_by(BIRDS_PER_BLOCK) {
            let block = first..slots.end.min(first + BIRDS_PER_BLOCK);
            if is_noisy {
                // The noise has a loop of its own, in which one bird's sine need not wait for another's.
                for (turn, &id) in
                    turns.as_flattened_mut().iter_mut().zip(&columns.id[block.clone()])
                {
                    let angle = noise_angle(self.plan, self.environment, id);
                    *turn = if angle == 0.0 { Vec2::ZERO } else { direction(angle) };
                }
            }
            let turns = is_noisy.then_some(&turns);
            let mut skipped = self.fly_in_fours(columns, block.clone(), velocities, turns);
            while skipped != 0 {
                let start = first + 4 * skipped.trailing_zeros() as usize;
                if start >= block.end {
                    break;
                }
                self.fly_each(columns, start..block.end.min(start + 4), velocities);
                skipped &= skipped - 1;
            }
        }
    }

    #[inline(never)]
    fn fly_each(&self, columns: &mut Columns, slots: Range<usize>, velocities: &[Vec2]) {
        let Self { bird, speed_factor, plan, environment } = *self;
        let airspace = Airspace {
            environment,
            radius: plan.body.radius,
            avoided_layers: &plan.avoided_layers,
        };
        for slot in slots {
            // A bird that is given a velocity takes no notice of its old speed.
            let before = Motion { direction: columns.direction(slot), speed: 0.0 };
            let intent = Intent::Velocity(velocities[slot]);
            let mut after = bird.respond(before, intent, speed_factor, environment.dt);
            after.direction =
                turned(after.direction, noise_angle(plan, environment, columns.id[slot]));
            let destination = airspace.fly(columns.position(slot), &mut after);
            columns.set_position(slot, destination);
            columns.set_direction(slot, after.direction);
            columns.speed[slot] = after.speed;
        }
    }

    /// Does to a block of birds just what [`Flock::fly_each`] does. Returns a bit for each four that
    /// it skipped, because it is not full, or is near an edge or an obstacle.
    #[inline(never)]
    fn fly_in_fours(
        &self,
        columns: &mut Columns,
        slots: Range<usize>,
        velocities: &[Vec2],
        turns: Option<&NoiseTurns>,
    ) -> u32 {
        let fours = columns.motion_in_fours(slots.clone());
        let (wanted_fours, _) = velocities[slots].as_chunks::<4>();
        let minds_obstacles = !self.plan.avoided_layers.is_empty();
        let slowest = splat(self.bird.min_speed * self.speed_factor);
        let fastest = splat(self.bird.max_speed * self.speed_factor);
        let speed_factor = splat(self.speed_factor);
        let dt = splat(self.environment.dt);
        let interior = self.environment.bounds.interior();
        let min = Vec2x4::splat(interior.min);
        let max = Vec2x4::splat(interior.max);

        let mut skipped = u32::MAX.unbounded_shl(wanted_fours.len() as u32);
        for (four, &wanted) in wanted_fours.iter().enumerate() {
            let before = Vec2x4::from_columns(fours.dir_x[four], fours.dir_y[four]);
            let (mut direction, length) =
                Vec2x4::from_lanes(wanted).direction_and_length_or(before);
            if let Some(turns) = turns {
                direction = direction.turned(Vec2x4::from_lanes(turns[four % FOURS_PER_BLOCK]));
            }
            let speed = (length * speed_factor).fast_max(slowest).fast_min(fastest);
            let from = Vec2x4::from_columns(fours.x[four], fours.y[four]);
            let to = from + direction * (speed * dt);
            let is_inside = to.x.simd_gt(min.x)
                & to.y.simd_gt(min.y)
                & to.x.simd_lt(max.x)
                & to.y.simd_lt(max.y);
            if !is_inside.all() || (minds_obstacles && self.is_near_obstacle(from, to)) {
                skipped |= 1 << four;
                continue;
            }
            fours.x[four] = to.x.into();
            fours.y[four] = to.y.into();
            fours.dir_x[four] = direction.x.into();
            fours.dir_y[four] = direction.y.into();
            fours.speed[four] = speed.into();
        }
        skipped
    }

    /// Whether an obstacle might be in the way of any of four birds.
    #[inline(never)]
    fn is_near_obstacle(&self, from: Vec2x4, to: Vec2x4) -> bool {
        let area = Aabb {
            min: Vec2::new(least_lane(from.x, to.x), least_lane(from.y, to.y)),
            max: -Vec2::new(least_lane(-from.x, -to.x), least_lane(-from.y, -to.y)),
        };
        self.environment.obstacles.any_near(area, self.plan.body.radius.into())
    }
}

/// The least of the eight lanes of two vectors, without a branch.
#[inline(always)]
fn least_lane(first: f32x4, second: f32x4) -> f32 {
    let [a, b, c, d] = first.fast_min(second).to_array();
    let pairs = f32x4::from_array([a, b, a, b]).fast_min(f32x4::from_array([c, d, c, d]));
    let [a, b, ..] = pairs.to_array();
    splat(a).fast_min(splat(b)).to_array()[0]
}
