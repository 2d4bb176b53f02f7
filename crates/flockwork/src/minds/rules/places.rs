//! Rules that depend only on where an agent is, and when.

use super::block::Block;
use super::context::{RuleContext, Steer};
use crate::base::dimensions::Dimensions;
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::base::math::{clamp, direction_and_length_xyz, tilted, turned};
use crate::base::random::{Purpose, RandomStream};
use crate::base::simd::{Vectors, splat};
use crate::json::quantity::{Amount, InSpace, Point, Positive, check_heights, check_rectangle};
use glam::Vec3;

rule! {
    /// Turns back near the rim of a circle, or in three dimensions of a ball.
    pub struct StayInRadius {
        /// The centre of the circle.
        pub center: Point = [0.0, 0.0],
        /// Its radius. The pull begins at nine tenths of it.
        pub radius: Positive = 15.0,
    }
}

/// The pull begins at this share of the radius.
const PULL_BEGINS: f32 = 0.9;
/// The pull is at most this long, so that its square is finite however far out a bird is.
const LONGEST_PULL: f32 = 1e17;

impl Steer for StayInRadius {
    fn steer<D: Dimensions>(&self, _: &mut RuleContext, block: &mut Block<D>) {
        let center = Vectors::splat_xyz(self.center.get_xyz());
        let radius = splat(self.radius.get());
        block.steer_each_batch(|batch, _| {
            let offset = center - batch.position;
            let distance = offset.length();
            let share = distance / radius;
            let scale = (share * share).fast_min(splat(LONGEST_PULL) / distance);
            Vectors::select(share.simd_ge(splat(PULL_BEGINS)), offset * scale, Vectors::zero())
        });
    }
}

rule! {
    /// Drifts to the left and the right at random, smoothly. A bird in three dimensions drifts every way.
    pub struct Wander {
        /// The fastest that it turns, in radians a second.
        pub turn_rate: Amount = 3.0,
        /// It picks a new rate of turn every so many seconds, and eases into it.
        pub period: Positive = 0.7,
    }
}

/// An agent's roll from −1 to 1 for one period.
#[inline(always)]
fn wander_roll(seed: u32, id: u32, period: u64) -> f32 {
    RandomStream::new(seed, id, Purpose::Wander, period).between(-1.0, 1.0)
}

/// The same in space: an axis to turn about, whose length of up to 1 is the rate.
fn wander_spin(seed: u32, id: u32, period: u64) -> Vec3 {
    let mut stream = RandomStream::new(seed, id, Purpose::Wander, period);
    stream.between(-1.0, 1.0) * stream.direction_xyz()
}

impl Steer for Wander {
    /// The rate of turn is value noise: a roll for each period, blended between one and the next.
    /// It is a function of the time alone, so there is nothing to remember.
    fn steer<D: Dimensions>(&self, context: &mut RuleContext, block: &mut Block<D>) {
        let environment = context.environment;
        let elapsed = environment.tick as f64 * f64::from(environment.dt) / self.period.precise();
        block.steer_each_agent(context, &|context, agent| {
            let id = context.neighbors.columns.id[agent.slot];
            let seed = environment.seed;
            // Roll 0 puts each agent out of step with the others. Adding 2 keeps clear of that roll.
            let periods = elapsed + f64::from(wander_roll(seed, id, 0)) + 2.0;
            if context.body.can_climb {
                let from = wander_spin(seed, id, periods as u64);
                let to = wander_spin(seed, id, (periods as u64).wrapping_add(1));
                let drift = blend(from, to, periods.fract() as f32).cross(agent.direction);
                let Some((side, share)) = direction_and_length_xyz(drift) else {
                    return agent.direction;
                };
                return tilted(
                    agent.direction,
                    side,
                    share * self.turn_rate.get() * environment.dt,
                );
            }
            let from = wander_roll(seed, id, periods as u64);
            let to = wander_roll(seed, id, (periods as u64).wrapping_add(1));
            let rate = (from + (to - from) * periods.fract() as f32) * self.turn_rate.get();
            turned(agent.direction.truncate(), rate * environment.dt).extend(0.0)
        });
    }
}

rule! {
    /// Goes with a field of vectors, blended between the points of a lattice.
    pub struct FlowField {
        /// Where the first vector stands. Beyond the lattice, its rim's vectors hold.
        pub min: Point = [-10.0, -10.0],
        /// Where the last vector stands.
        pub max: Point = [10.0, 10.0],
        /// How many vectors make a row.
        pub columns: u32 = 1u32,
        /// In three dimensions, how many layers of rows lie from the z of `min` up to that of `max`. With
        /// one, which is the default, it blows the same at every height.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub layers: Option<InSpace<u32>> = None,
        /// The vectors row by row, from the lower left, and then layer by layer.
        pub vectors: Vec<Point> = [Point::from([1.0, 0.0])],
    }
}

/// The vector that lies a `share` of the way between two. `Vec2::lerp` rounds otherwise.
#[inline(always)]
fn blend(from: Vec3, to: Vec3, share: f32) -> Vec3 {
    from + (to - from) * share
}

impl FlowField {
    fn layer_count(&self) -> usize {
        self.layers.map_or(1, |InSpace(count)| count as usize)
    }
}

/// Where a share of the way along an axis of a lattice falls.
struct Between {
    /// The indexes of the points on either side.
    lower: usize,
    upper: usize,
    /// How far it is from the one to the other.
    share: f32,
}

impl Between {
    /// `last` is the index of the last point on the axis.
    #[inline(always)]
    fn new(share_of_axis: f32, last: usize) -> Self {
        let place = clamp(share_of_axis, 0.0, 1.0) * last as f32;
        let lower = (place as usize).min(last);
        Self { lower, upper: (lower + 1).min(last), share: place.fract() }
    }
}

impl Steer for FlowField {
    fn steer<D: Dimensions>(&self, context: &mut RuleContext, block: &mut Block<D>) {
        let columns = self.columns as usize;
        let layers = self.layer_count();
        let rows = self.vectors.len() / columns / layers;
        let min = self.min.get_xyz();
        let size = self.max.get_xyz() - min;
        block.steer_each_agent(context, &|_, agent| {
            let offset = agent.position - min;
            let column = Between::new(offset.x / size.x, columns - 1);
            let row = Between::new(offset.y / size.y, rows - 1);
            // Bilinear interpolation between the four vectors round it in one layer.
            let in_layer = |layer: usize| {
                let lower = &self.vectors[(layer * rows + row.lower) * columns..];
                let upper = &self.vectors[(layer * rows + row.upper) * columns..];
                let below = blend(
                    lower[column.lower].get_xyz(),
                    lower[column.upper].get_xyz(),
                    column.share,
                );
                let above = blend(
                    upper[column.lower].get_xyz(),
                    upper[column.upper].get_xyz(),
                    column.share,
                );
                blend(below, above, row.share)
            };
            if layers == 1 {
                return in_layer(0);
            }
            let layer = Between::new(offset.z / size.z, layers - 1);
            blend(in_layer(layer.lower), in_layer(layer.upper), layer.share)
        });
    }

    fn check(&self) -> Result<()> {
        check_rectangle(self.min, self.max)?;
        limits::POINTS.check_len(self.vectors.len()).within("vectors")?;
        if self.vectors.is_empty() || !self.vectors.len().is_multiple_of(self.columns as usize) {
            let cause = "The vectors must fill whole rows of \"columns\".";
            return Err(Error::invalid(cause).within("vectors"));
        }
        if !(self.vectors.len() / self.columns as usize).is_multiple_of(self.layer_count()) {
            let cause = "The rows of vectors must fill so many layers evenly.";
            return Err(Error::invalid(cause).within("layers"));
        }
        if self.layer_count() > 1 {
            check_heights(self.min.precise_xyz().z, self.max.precise_xyz().z)?;
        }
        Ok(())
    }
}
