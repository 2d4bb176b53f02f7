//! Rules that read the sums over neighbours.

use super::{Filter, Senses, Steer, Vec2x4};
use crate::json::quantity::{Amount, Positive};
use crate::minds::steering::lanes::Lanes;
use crate::minds::steering::sums::Sums;
use wide::f32x4;

macro_rules! filtered_rule {
    ($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* } $steer:item) => {
        rule! {
            $(#[$meta])*
            pub struct $name {
                /// Which neighbours it sees.
                pub filter: Filter = Filter::All,
                $($fields)*
            }
        }

        impl Steer for $name {
            $steer

            fn filter(&self) -> Option<&Filter> {
                Some(&self.filter)
            }
        }
    };
}

#[inline(always)]
fn has_any(sums: &Sums) -> f32x4 {
    sums.count.simd_gt(f32x4::ZERO)
}

filtered_rule! {
    /// Moves to the neighbours' centre.
    pub struct Cohesion {}

    fn steer(&self, senses: &mut Senses) {
        senses.by_fours(|_, sums| Vec2x4::select(has_any(sums), sums.toward / sums.count, Vec2x4::ZERO));
    }
}

filtered_rule! {
    /// Turns smoothly from its heading toward the neighbours' centre.
    pub struct SteeredCohesion {
        /// About how long the turn takes, in seconds.
        pub smooth_time: Amount = 0.5,
    }

    fn steer(&self, senses: &mut Senses) {
        let blend = senses.environment().dt / self.smooth_time.get().abs();
        let blend = if blend < 1.0 { blend } else { 1.0 };
        senses.by_fours(|&Lanes { dir, .. }, sums| {
            Vec2x4::select(has_any(sums), dir + (sums.toward / sums.count - dir) * blend, dir)
        });
    }
}

filtered_rule! {
    /// Heads the way its neighbours do.
    pub struct Alignment {
        /// Whether its own heading counts in the mean.
        pub include_self: bool = false,
    }

    fn steer(&self, senses: &mut Senses) {
        senses.by_fours(|&Lanes { dir, .. }, sums| {
            if self.include_self {
                return (sums.heading + dir) / (sums.count + f32x4::ONE);
            }
            Vec2x4::select(has_any(sums), sums.heading / sums.count, dir)
        });
    }
}

filtered_rule! {
    /// Keeps clear of neighbours within `avoidanceRadius`, harder as they close in.
    pub struct Avoidance {}

    fn steer(&self, senses: &mut Senses) {
        senses.by_fours(|_, sums| sums.away);
    }
}

filtered_rule! {
    /// Couzin's zones: the nearest repel, the next orient, and the rest of the neighbours attract.
    pub struct Zones {
        /// Anyone closer than this repels, from behind too, and overrides the other zones.
        pub repulsion_radius: Positive = 1.0,
        /// The outer radius of the zone of orientation. Attraction reaches on to `neighborRadius`.
        pub orientation_radius: Amount = 2.0,
    }

    fn steer(&self, senses: &mut Senses) {
        senses.sum_zones(self.repulsion_radius.get(), self.orientation_radius.get());
        senses.by_fours(|lanes, sums| {
            let social = sums.heading.unit_or_zero() + sums.toward.unit_or_zero();
            let wish = Vec2x4::select(has_any(sums), sums.away, social).unit_or_zero();
            Vec2x4::select(wish.dot(wish).simd_gt(f32x4::ZERO), wish, lanes.dir)
        });
    }
}
