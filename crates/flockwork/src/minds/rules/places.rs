//! Rules that depend only on where an agent is, and when.

use super::context::{RuleContext, Steer};
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::base::math::turned;
use crate::base::random::{Purpose, RandomStream};
use crate::base::simd::{Vec2x4, splat};
use crate::json::quantity::{Amount, Point, Positive, check_rectangle};
use glam::Vec2;

rule! {
    /// Turns back near the rim of a circle.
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
    fn steer(&self, context: &mut RuleContext) {
        let center = Vec2x4::splat(self.center.get());
        let radius = splat(self.radius.get());
        context.steer_each_batch(|batch, _| {
            let offset = center - batch.position;
            let distance = offset.length();
            let share = distance / radius;
            let scale = (share * share).fast_min(splat(LONGEST_PULL) / distance);
            Vec2x4::select(share.simd_ge(splat(PULL_BEGINS)), offset * scale, Vec2x4::ZERO)
        });
    }
}

rule! {
    /// Drifts to the left and the right at random, smoothly.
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

impl Steer for Wander {
    /// The rate of turn is value noise: a roll for each period, blended between one and the next.
    /// It is a function of the time alone, so there is nothing to remember.
    fn steer(&self, context: &mut RuleContext) {
        let environment = context.environment;
        let elapsed = environment.tick as f64 * f64::from(environment.dt) / self.period.precise();
        context.steer_each_agent(&|context, agent| {
            let id = context.neighbors.columns.id[agent.slot];
            let seed = environment.seed;
            // Roll 0 puts each agent out of step with the others. Adding 2 keeps clear of that roll.
            let periods = elapsed + f64::from(wander_roll(seed, id, 0)) + 2.0;
            let from = wander_roll(seed, id, periods as u64);
            let to = wander_roll(seed, id, (periods as u64).wrapping_add(1));
            let rate = (from + (to - from) * periods.fract() as f32) * self.turn_rate.get();
            turned(agent.direction, rate * environment.dt)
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
        /// The vectors row by row, from the lower left.
        pub vectors: Vec<Point> = [Point::from([1.0, 0.0])],
    }
}

/// The vector that lies a `share` of the way between two. `Vec2::lerp` rounds otherwise.
#[inline(always)]
fn blend(from: Vec2, to: Vec2, share: f32) -> Vec2 {
    from + (to - from) * share
}

impl Steer for FlowField {
    fn steer(&self, context: &mut RuleContext) {
        let columns = self.columns as usize;
        let last_column = columns - 1;
        let last_row = self.vectors.len() / columns - 1;
        let min = self.min.get();
        let size = self.max.get() - min;
        context.steer_each_agent(&|_, agent| {
            let share = ((agent.position - min) / size).clamp(Vec2::ZERO, Vec2::ONE);
            let cell = share * Vec2::new(last_column as f32, last_row as f32);
            // Bilinear interpolation between the four vectors round it.
            let left = (cell.x as usize).min(last_column);
            let right = (left + 1).min(last_column);
            let lower_row = (cell.y as usize).min(last_row);
            let upper_row = (lower_row + 1).min(last_row);
            let lower = &self.vectors[lower_row * columns..];
            let upper = &self.vectors[upper_row * columns..];
            let below = blend(lower[left].get(), lower[right].get(), cell.x.fract());
            let above = blend(upper[left].get(), upper[right].get(), cell.x.fract());
            blend(below, above, cell.y.fract())
        });
    }

    fn check(&self) -> Result<()> {
        check_rectangle(self.min, self.max)?;
        limits::POINTS.check_len(self.vectors.len()).within("vectors")?;
        if self.vectors.is_empty() || !self.vectors.len().is_multiple_of(self.columns as usize) {
            let cause = "The vectors must fill whole rows of \"columns\".";
            return Err(Error::invalid(cause).within("vectors"));
        }
        Ok(())
    }
}
