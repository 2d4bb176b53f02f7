//! Moves steering birds, four at a time. They are the most numerous agents, and have no state to
//! look up.

use super::noise::{NoiseCap, noise_angle};
use crate::agents::columns::Columns;
use crate::base::dimensions::Dimensions;
use crate::base::math::{direction, turned};
use crate::base::simd::{Vectors, splat};
use crate::bodies::bird::{Airspace, Bird};
use crate::bodies::flight::{Flier, Flight, FlightIntent, TurnLimit};
use crate::bodies::intent::{Intent, Motion};
use crate::minds::steering::plan::SteeringPlan;
use crate::space::bounds::Aabb3;
use crate::space::environment::Environment;
use crate::space::obstacles::scenery::Scenery;
use crate::step::events::stops::Stops;
use crate::step::intents::Intents;
use glam::{Vec2, Vec3};
use std::ops::Range;
use wide::f32x4;

/// Birds are taken this many fours at a time, so that each four has a bit in a `u32`.
const FOURS_PER_BLOCK: usize = 32;
const BIRDS_PER_BLOCK: usize = 4 * FOURS_PER_BLOCK;

/// For each bird of a block, the turn that noise gives it, as [`Vectors::turned`] takes it.
type NoiseTurns = [[Vec3; 4]; FOURS_PER_BLOCK];

/// The steering birds of one archetype.
pub struct Flock<'a> {
    pub bird: &'a Bird,
    pub speed_factor: f32,
    pub plan: &'a SteeringPlan,
    pub environment: &'a Environment,
    pub intents: &'a Intents,
    pub stops: Option<&'a Stops>,
}

impl Flock<'_> {
    /// Moves the birds in `slots` by their wanted velocities.
    pub fn fly<D: Dimensions>(&self, columns: &mut Columns, slots: Range<usize>) {
        // In the plane, a limit on turning needs trigonometry, which has no lanes.
        if !D::HAS_Z && self.bird.max_turn_rate.is_some() {
            self.fly_each(columns, slots);
            return;
        }
        let is_noisy = self.plan.settings.noise.precise() != 0.0;
        let cap = D::HAS_Z.then(|| NoiseCap::of(self.plan));
        let turn_limit =
            if D::HAS_Z { TurnLimit::of(self.bird, self.environment.dt) } else { None };
        let mut turns: Option<NoiseTurns> = None;
        if is_noisy {
            turns = Some([[Vec3::ZERO; 4]; FOURS_PER_BLOCK]);
        }
        for first in slots.clone().step_by(BIRDS_PER_BLOCK) {
            let block = first..slots.end.min(first + BIRDS_PER_BLOCK);
            if let Some(turns) = &mut turns {
                // The noise has a loop of its own, in which one bird's sine need not wait for another's.
                for (turn, &id) in
                    turns.as_flattened_mut().iter_mut().zip(&columns.id[block.clone()])
                {
                    if let Some(cap) = cap {
                        *turn = cap.turn(self.environment, id);
                        continue;
                    }
                    let angle = noise_angle(self.plan, self.environment, id);
                    *turn = if angle == 0.0 { Vec2::ZERO } else { direction(angle) }.extend(0.0);
                }
            }

            let mut skipped =
                self.fly_in_fours::<D>(columns, block.clone(), turn_limit, turns.as_ref());
            while skipped != 0 {
                let start = first + 4 * skipped.trailing_zeros() as usize;
                if start >= block.end {
                    break;
                }
                let four = start..block.end.min(start + 4);
                match cap {
                    Some(cap) => self.fly_each_in_space(columns, four, turn_limit, cap),
                    None => self.fly_each(columns, four),
                }
                skipped &= skipped - 1;
            }
        }
    }

    fn airspace(&self) -> Airspace<'_> {
        let Self { plan, environment, .. } = *self;
        Airspace { environment, radius: plan.body.radius, avoided_layers: &plan.avoided_layers }
    }

    #[inline(never)]
    fn fly_each_in_space(
        &self,
        columns: &mut Columns,
        slots: Range<usize>,
        turn_limit: Option<TurnLimit>,
        cap: NoiseCap,
    ) {
        let Self { bird, speed_factor, environment, intents, .. } = *self;
        let flier = Flier { bird, turn_limit, speed_factor, airspace: self.airspace() };
        for slot in slots {
            let intent = FlightIntent::Velocity(intents.velocity_xyz(slot));
            let noise = cap.turn(environment, columns.id[slot]);
            fly_one(&flier, columns, slot, intent, noise, self.stops);
        }
    }

    #[inline(never)]
    fn fly_each(&self, columns: &mut Columns, slots: Range<usize>) {
        let Self { bird, speed_factor, plan, environment, intents, stops } = *self;
        let airspace = self.airspace();
        for slot in slots {
            // A bird that is given a velocity takes no notice of its old speed.
            let before = Motion { direction: columns.direction(slot), speed: 0.0 };
            let intent = Intent::Velocity(intents.velocities[slot]);
            let mut after = bird.respond(before, intent, speed_factor, environment.dt);
            after.direction =
                turned(after.direction, noise_angle(plan, environment, columns.id[slot]));
            if let Some(stops) = stops {
                stops.note_flight(columns, slot, Flight::level(after), &airspace);
            }
            let destination = airspace.fly(columns.position(slot), &mut after);
            columns.set_position(slot, destination);
            columns.set_direction(slot, after.direction);
            columns.speed[slot] = after.speed;
        }
    }

    /// Does to a block of birds just what the loops over single birds do. Returns a bit for each four
    /// that it skipped, because it is not full, or is near an edge or an obstacle.
    #[inline(never)]
    fn fly_in_fours<D: Dimensions>(
        &self,
        columns: &mut Columns,
        slots: Range<usize>,
        turn_limit: Option<TurnLimit>,
        turns: Option<&NoiseTurns>,
    ) -> u32 {
        let fours = columns.motion_in_fours::<D>(slots.clone());
        let (wanted_fours, _) = self.intents.velocities[slots.clone()].as_chunks::<4>();
        let (wanted_z, _) =
            if D::HAS_Z { &self.intents.velocities_z[slots] } else { &[] }.as_chunks::<4>();
        let minds_obstacles = !self.plan.avoided_layers.is_empty();
        let slowest = splat(self.bird.min_speed * self.speed_factor);
        let fastest = splat(self.bird.max_speed * self.speed_factor);
        let speed_factor = splat(self.speed_factor);
        let dt = splat(self.environment.dt);
        let interior = self.environment.bounds.interior_xyz();
        let min = Vectors::<D>::splat_xyz(interior.min);
        let max = Vectors::<D>::splat_xyz(interior.max);

        let mut skipped = u32::MAX.unbounded_shl(wanted_fours.len() as u32);
        for (four, &[a, b, c, d]) in wanted_fours.iter().enumerate() {
            let wanted = load_four::<D>([a.x, b.x, c.x, d.x], [a.y, b.y, c.y, d.y], wanted_z, four);
            let before = load_four(fours.dir_x[four], fours.dir_y[four], fours.dir_z, four);
            let (mut direction, length) = wanted.direction_and_length_or(before);
            if D::HAS_Z
                && let Some(limit) = &turn_limit
            {
                direction = limit.apply(before, direction);
            }
            if let Some(turns) = turns {
                direction =
                    direction.turned(Vectors::from_lanes_xyz(turns[four % FOURS_PER_BLOCK]));
            }
            let speed = (length * speed_factor).fast_max(slowest).fast_min(fastest);
            let from = load_four(fours.x[four], fours.y[four], fours.z, four);
            let to = from + direction * (speed * dt);
            let is_inside = min.is_below(to) & to.is_below(max);
            if !is_inside.all() || (minds_obstacles && self.is_near_obstacle(from, to)) {
                skipped |= 1 << four;
                continue;
            }
            fours.x[four] = to.x.into();
            fours.y[four] = to.y.into();
            fours.dir_x[four] = direction.x.into();
            fours.dir_y[four] = direction.y.into();
            fours.speed[four] = speed.into();
            if D::HAS_Z {
                fours.z[four] = to.z().into();
                fours.dir_z[four] = direction.z().into();
            }
        }
        skipped
    }

    /// Whether an obstacle might be in the way of any of four birds.
    #[inline(never)]
    fn is_near_obstacle<D: Dimensions>(&self, from: Vectors<D>, to: Vectors<D>) -> bool {
        let area = Aabb3 {
            min: Vec3::new(
                least_lane(from.x, to.x),
                least_lane(from.y, to.y),
                least_lane(from.z(), to.z()),
            ),
            max: -Vec3::new(
                least_lane(-from.x, -to.x),
                least_lane(-from.y, -to.y),
                least_lane(-from.z(), -to.z()),
            ),
        };
        let scenery = Scenery { obstacles: &self.environment.obstacles, has_z: D::HAS_Z };
        scenery.any_near(area, self.plan.body.radius.into())
    }
}

/// Moves the bird in `slot`, in three dimensions.
pub(super) fn fly_one(
    flier: &Flier,
    columns: &mut Columns,
    slot: usize,
    intent: FlightIntent,
    noise: Vec3,
    stops: Option<&Stops>,
) {
    let before = Flight { direction: columns.direction_xyz(slot), speed: columns.speed[slot] };
    let mut after = flier.respond(before, intent, noise);
    if let Some(stops) = stops {
        stops.note_flight(columns, slot, after, &flier.airspace);
    }
    let destination = flier.fly(columns.position_xyz(slot), &mut after);
    columns.set_position_xyz(slot, destination);
    columns.set_direction_xyz(slot, after.direction);
    columns.speed[slot] = after.speed;
}

/// Four vectors. Their z is the item `four` of a column, which the plane does not have.
#[inline(always)]
fn load_four<D: Dimensions>(
    x: [f32; 4],
    y: [f32; 4],
    z_column: &[[f32; 4]],
    four: usize,
) -> Vectors<D> {
    Vectors::new(x.into(), y.into(), if D::HAS_Z { z_column[four].into() } else { f32x4::ZERO })
}

/// The least of the eight lanes of two vectors, without a branch.
#[inline(always)]
fn least_lane(first: f32x4, second: f32x4) -> f32 {
    let [a, b, c, d] = first.fast_min(second).to_array();
    let pairs = f32x4::from_array([a, b, a, b]).fast_min(f32x4::from_array([c, d, c, d]));
    let [a, b, ..] = pairs.to_array();
    splat(a).fast_min(splat(b)).to_array()[0]
}
