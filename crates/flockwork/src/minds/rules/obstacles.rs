//! Rules that steer by obstacles and walls.

use super::context::{RuleContext, Steer, SteeredAgent};
use super::selectors::Target;
use super::targets::{arrival, is_within};
use crate::base::math::{direction, unit_or_zero};
use crate::base::simd::Vec2x4;
use crate::json::name::Name;
use crate::json::quantity::{Amount, Positive};
use crate::space::bounds::Edge;
use crate::space::obstacles::shape::{Hit, Shape, SweptDisc};
use glam::{DVec2, Vec2};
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
const BERTH: f32 = 1.75;
/// The way round is sought in steps of a half turn divided by this.
const WHISKERS: u32 = 12;

impl AvoidObstacles {
    fn turn_away(&self, context: &RuleContext, agent: SteeredAgent) -> Vec2 {
        let default_length = DEFAULT_LOOK_AHEAD_RADII * f64::from(context.body.radius);
        let length = self.look_ahead.map_or(default_length, Positive::precise);
        let look = |dir: Vec2| {
            let disc = SweptDisc {
                from: agent.position.as_dvec2(),
                dir: dir.as_dvec2(),
                length,
                radius: (BERTH * context.body.radius).into(),
            };
            let obstacles = &context.environment.obstacles;
            obstacles.cast(&disc, |obstacle| *self.layer == *obstacle.layer).map(|first| first.hit)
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
        context.steer_each_agent(&|context, agent| self.turn_away(context, agent));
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

rule! {
    /// Puts an obstacle between itself and the target. With none to use, it flees.
    pub struct Hide {
        /// What it hides from.
        pub target: Target = Target::Player,
        /// The layer to hide behind.
        pub layer: Name = "obstacle",
        /// How far behind the obstacle it stands.
        pub distance: Amount = 1.0,
        /// It hides only while the target is closer than this; at any distance unless given.
        pub radius: Option<Amount> = None,
        /// The move toward the hiding place shrinks within this distance.
        pub slowing_radius: Positive = 4.0,
    }
}

impl Hide {
    /// The point on the far side of a shape from the hunter.
    fn hiding_place(&self, shape: &Shape, hunter: Vec2) -> Vec2 {
        let middle = shape.middle();
        let away = (middle - hunter.as_dvec2()).normalize_or(DVec2::X);
        let depths = shape.points.iter().map(|&point| (point - middle).dot(away));
        let depth = depths.fold(0.0, f64::max);
        (middle + away * (depth + shape.rim + self.distance.precise())).as_vec2()
    }
}

impl Steer for Hide {
    fn steer(&self, context: &mut RuleContext) {
        context.steer_each_agent(&|context, agent| {
            let hunter = context.resolve(&self.target, agent);
            let Some(hunter) = hunter.filter(|&hunter| is_within(hunter, self.radius)) else {
                return Vec2::ZERO;
            };
            let hunter_position = agent.position + hunter.offset;
            let obstacles = context.environment.obstacles.list().iter();
            let nearest = obstacles
                .filter(|obstacle| *self.layer == *obstacle.layer)
                .map(|obstacle| {
                    self.hiding_place(&obstacle.shape, hunter_position) - agent.position
                })
                .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            match nearest {
                Some(offset) => arrival(offset, self.slowing_radius),
                None => unit_or_zero(-hunter.offset),
            }
        });
    }

    fn targets(&self) -> Vec<&Target> {
        vec![&self.target]
    }
}
