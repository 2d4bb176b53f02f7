//! Rules that keep clear of obstacles and walls.

use super::block::Block;
use super::context::{RuleContext, Steer, SteeredAgent};
use super::dithering::{Approach, stopping_rule};
use crate::base::dimensions::Dimensions;
use crate::base::math::tilted;
use crate::base::simd::Vectors;
use crate::json::name::Name;
use crate::json::quantity::Positive;
use crate::space::bounds::Edge;
use crate::space::obstacles::scenery::SceneryHit;
use crate::space::obstacles::volume::{Hit3, SweptBall};
use glam::Vec3;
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

    /// The first obstacle of its layer that a moving ball hits.
    #[inline(always)]
    pub(super) fn cast(&self, context: &RuleContext, ball: &SweptBall) -> Option<SceneryHit> {
        context.scenery().cast(ball, |obstacle| *self.layer == *obstacle.layer)
    }

    /// The move for an agent that heeds whatever lies ahead of it.
    pub(super) fn turn_away(&self, context: &RuleContext, agent: SteeredAgent) -> Vec3 {
        let length = self.range(context);
        let look = |dir: Vec3| {
            let ball = SweptBall {
                from: agent.position.as_dvec3(),
                dir: dir.as_dvec3(),
                length,
                radius: (BERTH * context.body.radius).into(),
            };
            self.cast(context, &ball).map(|first| first.hit)
        };
        let Some(Hit3 { distance, normal }) = look(agent.direction) else { return Vec3::ZERO };
        let normal = normal.as_vec3();

        // Always following the surface's own slope would lead into a corner and back. So it takes the
        // side of the nearest clear way, and the slope only breaks a tie. A bird in space also tries
        // the two sides across the slope, which lets it go over a long wall.
        let downhill = context.side_toward(agent.direction, normal);
        let across = agent.direction.cross(downhill);
        let sides = [downhill, -downhill, across, -across];
        let sides = &sides[..if context.body.can_climb { 4 } else { 2 }];
        let clear_side = (1..WHISKERS).find_map(|step| {
            let angle = step as f32 * (PI / WHISKERS as f32);
            sides.iter().copied().find(|&side| look(tilted(agent.direction, side, angle)).is_none())
        });
        let sideways = clear_side.unwrap_or(downhill);
        // The turn is harder the nearer the obstacle is, and the more squarely it is met.
        let urgency = 1.0 - (distance / length) as f32;
        let squareness = -agent.direction.dot(normal);
        (sideways + normal * urgency) * (urgency * squareness)
    }
}

impl Steer for AvoidObstacles {
    fn steer<D: Dimensions>(&self, context: &mut RuleContext, block: &mut Block<D>) {
        let stopping_rule = stopping_rule(context).filter(|_| context.weight(&self.weight) > 0.0);
        block.steer_each_agent(context, &|context, agent| {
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
    fn steer<D: Dimensions>(&self, context: &mut RuleContext, block: &mut Block<D>) {
        let bounds = context.environment.bounds;
        if bounds.edge != Edge::Walls {
            block.steer_each_batch(|_, _| Vectors::zero());
            return;
        }
        let push = |gap: Vec3| (1.0 - gap / self.distance.get()).max(Vec3::ZERO);
        let walls = bounds.corners();
        block.steer_each_agent(context, &|context, agent| {
            context
                .within_reach(push(agent.position - walls.min) - push(walls.max - agent.position))
        });
    }
}
