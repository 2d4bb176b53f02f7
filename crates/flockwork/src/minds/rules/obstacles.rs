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
use crate::space::obstacles::Obstacle;
use crate::space::obstacles::scenery::SceneryHit;
use crate::space::obstacles::volume::SweptBall;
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
/// In space, a way leads past an obstacle if it misses that one for this many look-aheads.
const FAR_SIGHT: f64 = 8.0;
/// A surface is met head-on if the cosine of the angle from that is above this: about 20°.
const HEAD_ON_COSINE: f32 = 0.94;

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

    /// The ball that an agent casts along a direction, to see whether that way is clear.
    fn whisker(&self, context: &RuleContext, from: Vec3, dir: Vec3) -> SweptBall {
        SweptBall {
            from: from.as_dvec3(),
            dir: dir.as_dvec3(),
            length: self.range(context),
            radius: (BERTH * context.body.radius).into(),
        }
    }

    /// The one of `sides` on which the nearest clear way past an obstacle lies. Ties go to the first.
    fn clear_side(
        &self,
        context: &RuleContext,
        agent: SteeredAgent,
        sides: &[Vec3],
        obstacle: &Obstacle,
    ) -> Option<Vec3> {
        let is_clear = |dir: Vec3| {
            let ball = self.whisker(context, agent.position, dir);
            // A whisker that only falls short of the obstacle is no way past it. Without this test,
            // a bird would fly along a low wall and up a pillar, as readily as over and round them.
            let far = SweptBall { length: FAR_SIGHT * ball.length, ..ball };
            let falls_short = context.body.can_climb && context.scenery().hits(obstacle, &far);
            !falls_short && self.cast(context, &ball).is_none()
        };
        (1..WHISKERS).find_map(|step| {
            let angle = step as f32 * (PI / WHISKERS as f32);
            sides.iter().copied().find(|&side| is_clear(tilted(agent.direction, side, angle)))
        })
    }

    /// The move for an agent that heeds whatever lies ahead of it.
    pub(super) fn turn_away(&self, context: &RuleContext, agent: SteeredAgent) -> Vec3 {
        let ahead = self.whisker(context, agent.position, agent.direction);
        let Some(SceneryHit { index, hit }) = self.cast(context, &ahead) else { return Vec3::ZERO };
        let obstacle = &context.environment.obstacles.list()[index];
        let normal = hit.normal.as_vec3();
        // The turn is harder the nearer the obstacle is, and the more squarely it is met.
        let urgency = 1.0 - (hit.distance / ahead.length) as f32;
        let squareness = -agent.direction.dot(normal);
        let turn_to = |sideways: Vec3| (sideways + normal * urgency) * (urgency * squareness);

        // When a bird is right up against a flat face, every whisker hits it. Noise would then pick
        // another side on each tick, so the bird makes for the nearest edge if that way is open.
        if context.body.can_climb && hit.distance == 0.0 && squareness > HEAD_ON_COSINE {
            let way = obstacle.volume().way_past(ahead.from, -hit.normal);
            let in_the_way = self.cast(context, &SweptBall { dir: way, ..ahead });
            if in_the_way.is_none_or(|first| first.index == index) {
                return turn_to(context.side_toward(agent.direction, way.as_vec3()));
            }
        }

        // Always following the surface's own slope would lead into a corner and back. So it takes the
        // side of the nearest clear way, and the slope only breaks a tie. A bird in space also tries
        // the two sides across the slope, which lets it go over a long wall.
        let downhill = context.side_toward(agent.direction, normal);
        let across = agent.direction.cross(downhill);
        let sides = [downhill, -downhill, across, -across];
        let sides = &sides[..if context.body.can_climb { 4 } else { 2 }];
        turn_to(self.clear_side(context, agent, sides, obstacle).unwrap_or(downhill))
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
            context.followable_part(
                push(agent.position - walls.min) - push(walls.max - agent.position),
            )
        });
    }
}
