//! Rules that keep clear of obstacles and walls.

use super::context::{RuleContext, Steer, SteeredAgent};
use super::dithering::{Approach, stopping_rule};
use crate::base::math::direction;
use crate::base::simd::Vec2x4;
use crate::json::name::Name;
use crate::json::quantity::Positive;
use crate::space::bounds::Edge;
use crate::space::obstacles::ObstacleHit;
use crate::space::obstacles::shape::{Hit, SweptDisc};
use glam::Vec2;
use std::f32::consts::PI;

rule! {
    /// Turns along the obstacles of a layer in good time. A bird with this rule never enters one.
    pub struct AvoidObstacles {
        /// The layer to avoid.
        pub layer: Name = "obstacle",
        /// How far ahead it looks; 12 body radii unless given.
        pub look_ahead: Option<Positive> = None,
    }
}

const DEFAULT_LOOK_AHEAD_RADII: f64 = 12.0;
/// It tries to pass an obstacle at this many body radii.
pub(super) const BERTH: f32 = 1.75;
/// The way round is sought in steps of a half turn divided by this.
pub(super) const WHISKERS: u32 = 12;

impl AvoidObstacles {
    /// How far ahead a body looks.
    pub(super) fn range(&self, context: &RuleContext) -> f64 {
        let default_length = DEFAULT_LOOK_AHEAD_RADII * f64::from(context.body.radius);
        self.look_ahead.map_or(default_length, Positive::precise)
    }

    /// The first obstacle of its layer that a moving disc hits.
    #[inline(always)]
    pub(super) fn cast(&self, context: &RuleContext, disc: &SweptDisc) -> Option<ObstacleHit> {
        context.environment.obstacles.cast(disc, |obstacle| *self.layer == *obstacle.layer)
    }

    /// The move for an agent that heeds whatever lies ahead of it.
    pub(super) fn turn_away(&self, context: &RuleContext, agent: SteeredAgent) -> Vec2 {
        let length = self.range(context);
        let look = |dir: Vec2| {
            let disc = SweptDisc {
                from: agent.position.as_dvec2(),
                dir: dir.as_dvec2(),
                length,
                radius: (BERTH * context.body.radius).into(),
            };
            self.cast(context, &disc).map(|first| first.hit)
        };
        let Some(Hit { distance, normal }) = look(agent.direction) else { return Vec2::ZERO };
        let normal = normal.as_vec2();

        // A side is 1 for the left and −1 for the right. Always following the surface's own slope
        // would lead into a corner and back. So it takes the side of the nearest clear way, and
        // the slope only breaks a tie.
        let downhill = if agent.direction.perp_dot(normal) < 0.0 { -1.0 } else { 1.0 };
        let clear_side = (1..WHISKERS).find_map(|step| {
            [downhill, -downhill].into_iter().find(|&side: &f32| {
                let angle = side * step as f32 * (PI / WHISKERS as f32);
                look(direction(angle).rotate(agent.direction)).is_none()
            })
        });
        let sideways = agent.direction.perp() * clear_side.unwrap_or(downhill);

        // The turn is harder the nearer the obstacle is, and the more squarely it is met.
        let urgency = 1.0 - (distance / length) as f32;
        let squareness = -agent.direction.dot(normal);
        (sideways + normal * urgency) * (urgency * squareness)
    }
}

impl Steer for AvoidObstacles {
    fn steer(&self, context: &mut RuleContext) {
        let stopping_rule = stopping_rule(context).filter(|_| context.weight(&self.weight) > 0.0);
        context.steer_each_agent(&|context, agent| {
            let turn = self.turn_away(context, agent);
            let approach = stopping_rule.and_then(|rule| Approach::new(self, rule, context, agent));
            approach.and_then(|approach| approach.steadier_move(turn)).unwrap_or(turn)
        });
    }
}

rule! {
    /// Keeps away from the walls of walled bounds.
    pub struct AvoidWalls {
        /// The push begins this far from a wall, and grows to 1 at it.
        pub distance: Positive = 3.0,
    }
}

impl Steer for AvoidWalls {
    fn steer(&self, context: &mut RuleContext) {
        let bounds = context.environment.bounds;
        if bounds.edge != Edge::Walls {
            context.steer_each_batch(|_, _| Vec2x4::ZERO);
            return;
        }
        let push = |gap: Vec2| (1.0 - gap / self.distance.get()).max(Vec2::ZERO);
        context.steer_each_agent(&|_, agent| {
            push(agent.position - bounds.min) - push(bounds.max - agent.position)
        });
    }
}
