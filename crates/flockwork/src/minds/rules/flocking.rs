//! Rules that read the sums over neighbours.

use super::block::Block;
use super::context::{RuleContext, Steer, SumsRequest};
use super::selectors::Filter;
use crate::base::dimensions::Dimensions;
use crate::base::math::fast_min;
use crate::base::simd::Vectors;
use crate::json::quantity::{Amount, Positive};
use crate::neighbors::perception::{Terms, ZoneRadii};
use crate::neighbors::sums::NeighborSums;
use wide::f32x4;

/// Declares a rule that has a filter.
macro_rules! filtered_rule {
    ($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* }) => {
        rule! {
            $(#[$meta])*
            pub struct $name {
                /// Which neighbours it sees.
                pub filter: Filter = Filter::All,
                $($fields)*
            }
        }
    };
}

fn offsets_and_headings(filter: &Filter) -> Option<SumsRequest<'_>> {
    Some(SumsRequest { filter, terms: Terms::Flocking { with_pushes: false } })
}

/// The lanes whose count is not zero.
#[inline(always)]
fn has_any<D: Dimensions>(sums: &NeighborSums<D>) -> f32x4 {
    sums.count.simd_gt(f32x4::ZERO)
}

filtered_rule! {
    /// Moves to the neighbours' centre.
    pub struct Cohesion {}
}

impl Steer for Cohesion {
    fn steer<D: Dimensions>(&self, _: &mut RuleContext, block: &mut Block<D>) {
        block.steer_each_batch(|_, sums| {
            Vectors::select(has_any(sums), sums.toward / sums.count, Vectors::zero())
        });
    }

    fn sums_needed(&self) -> Option<SumsRequest<'_>> {
        offsets_and_headings(&self.filter)
    }
}

filtered_rule! {
    /// Turns smoothly from its heading toward the neighbours' centre.
    pub struct SteeredCohesion {
        /// About how long the turn takes, in seconds.
        pub smooth_time: Amount = 0.5,
    }
}

impl Steer for SteeredCohesion {
    fn steer<D: Dimensions>(&self, context: &mut RuleContext, block: &mut Block<D>) {
        // A time of 0 turns at once. `abs` is for −0, which would make the quotient −∞.
        let blend = fast_min(1.0, context.environment.dt / self.smooth_time.get().abs());
        block.steer_each_batch(|batch, sums| {
            let to_center = sums.toward / sums.count;
            let blended = batch.direction + (to_center - batch.direction) * blend;
            Vectors::select(has_any(sums), blended, batch.direction)
        });
    }

    fn sums_needed(&self) -> Option<SumsRequest<'_>> {
        offsets_and_headings(&self.filter)
    }
}

filtered_rule! {
    /// Heads the way its neighbours do.
    pub struct Alignment {
        /// Whether its own heading counts in the mean.
        pub include_self: bool = false,
    }
}

impl Steer for Alignment {
    fn steer<D: Dimensions>(&self, _: &mut RuleContext, block: &mut Block<D>) {
        block.steer_each_batch(|batch, sums| {
            if self.include_self {
                (sums.heading + batch.direction) / (sums.count + f32x4::ONE)
            } else {
                Vectors::select(has_any(sums), sums.heading / sums.count, batch.direction)
            }
        });
    }

    fn sums_needed(&self) -> Option<SumsRequest<'_>> {
        offsets_and_headings(&self.filter)
    }
}

filtered_rule! {
    /// Keeps clear of neighbours within `avoidanceRadius`, harder as they close in.
    pub struct Avoidance {}
}

impl Steer for Avoidance {
    fn steer<D: Dimensions>(&self, _: &mut RuleContext, block: &mut Block<D>) {
        block.steer_each_batch(|_, sums| sums.away);
    }

    fn sums_needed(&self) -> Option<SumsRequest<'_>> {
        Some(SumsRequest { filter: &self.filter, terms: Terms::Flocking { with_pushes: true } })
    }
}

filtered_rule! {
    /// Couzin's zones: the nearest repel, the next orient, and the rest of the neighbours attract.
    pub struct Zones {
        /// A neighbour closer than this repels, and overrides the other zones. It does so from behind too, unless `nearest` is set.
        pub repulsion_radius: Positive = 1.0,
        /// The outer radius of the zone of orientation. Attraction reaches on to `neighborRadius`.
        pub orientation_radius: Amount = 2.0,
    }
}

impl Steer for Zones {
    fn steer<D: Dimensions>(&self, _: &mut RuleContext, block: &mut Block<D>) {
        block.steer_each_batch(|batch, sums| {
            let is_repelled = has_any(sums);
            let social = sums.heading.unit_or_zero() + sums.toward.unit_or_zero();
            let wish = Vectors::select(is_repelled, sums.away, social).unit_or_zero();
            Vectors::select(wish.length_squared().simd_gt(f32x4::ZERO), wish, batch.direction)
        });
    }

    fn sums_needed(&self) -> Option<SumsRequest<'_>> {
        let radii = ZoneRadii {
            repulsion: self.repulsion_radius.get(),
            orientation: self.orientation_radius.get(),
        };
        Some(SumsRequest { filter: &self.filter, terms: Terms::Zones(radii) })
    }
}
