//! Rules that steer by obstacles and walls.

use super::targets::{arrival, is_within};
use super::{Senses, Steer, Target, Vec2x4};
use crate::base::math::{direction, unit_or_zero};
use crate::json::name::Name;
use crate::json::quantity::{Amount, Positive};
use crate::minds::steering::senses::Me;
use crate::space::bounds::Edge;
use crate::space::obstacles::Obstacle;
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

/// It tries for a berth of this many body radii.
const BERTH: f32 = 1.75;
/// The way round is sought in this many steps to each side.
const WHISKERS: u32 = 12;

impl AvoidObstacles {
    fn turn(&self, senses: &Senses, me: Me) -> Vec2 {
        let radius = senses.role().radius;
        let length = self.look_ahead.map_or(12.0 * f64::from(radius), |it| it.precise());
        let look = |dir: Vec2| {
            let ray = SweptDisc {
                from: me.at.as_dvec2(),
                dir: dir.as_dvec2(),
                length,
                radius: (BERTH * radius).into(),
            };
            senses
                .environment()
                .obstacles
                .cast(&ray, |obstacle| *self.layer == *obstacle.layer)
                .map(|first| first.hit)
        };
        let Some(Hit { distance, normal }) = look(me.dir) else { return Vec2::ZERO };
        let normal = normal.as_vec2();
        // The surface's own slope would lead into a corner and back; the nearest clear way does not.
        let downhill = if me.dir.perp_dot(normal) < 0.0 { -1.0 } else { 1.0 };
        let ways = (1..WHISKERS).flat_map(|step| [downhill, -downhill].map(|side| (side, step)));
        let is_clear = |&(side, step): &(f32, u32)| {
            look(direction(side * step as f32 * (PI / WHISKERS as f32)).rotate(me.dir)).is_none()
        };
        let side = ways.into_iter().find(is_clear).map_or(downhill, |(side, _)| side);
        let urgency = 1.0 - (distance / length) as f32;
        let squareness = -me.dir.dot(normal);
        (me.dir.perp() * side + normal * urgency) * (urgency * squareness)
    }
}

impl Steer for AvoidObstacles {
    fn steer(&self, senses: &mut Senses) {
        senses.each(&|senses, me| self.turn(senses, me))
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
    fn steer(&self, senses: &mut Senses) {
        let bounds = senses.environment().bounds;
        if bounds.edge != Edge::Walls {
            return senses.by_fours(|_, _| Vec2x4::ZERO);
        }
        let push = |gap: Vec2| (1.0 - gap / self.distance.get()).max(Vec2::ZERO);
        senses.each(&|_, me| push(me.at - bounds.min) - push(bounds.max - me.at))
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

impl Steer for Hide {
    fn steer(&self, senses: &mut Senses) {
        senses.each(&|senses, me| {
            let Some(hunter) =
                senses.find(&self.target, me).filter(|&it| is_within(it, self.radius))
            else {
                return Vec2::ZERO;
            };
            let behind = |Obstacle { shape, .. }: &Obstacle| {
                let middle = shape.middle();
                let away =
                    (middle - (me.at + hunter.offset).as_dvec2()).normalize_or(glam::DVec2::X);
                let depth =
                    shape.points.iter().fold(0.0, |most, &p| (p - middle).dot(away).max(most));
                (middle + away * (depth + shape.rim + self.distance.precise())).as_vec2() - me.at
            };
            let covers =
                senses.environment().obstacles.list().iter().filter(|it| *self.layer == *it.layer);
            match covers
                .map(behind)
                .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
            {
                Some(offset) => arrival(offset, self.slowing_radius),
                None => unit_or_zero(-hunter.offset),
            }
        })
    }

    fn targets(&self) -> [Option<&Target>; 2] {
        [Some(&self.target), None]
    }
}
