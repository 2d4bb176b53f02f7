//! Keeps `avoidObstacles` from holding an agent off a place where it means to stop.
//!
//! That rule turns an agent from whatever lies a fixed way ahead of it. Its turn does not shrink as
//! the agent nears its stop, and the pull toward the stop does. So near an obstacle the agent would
//! turn away, see nothing ahead, turn back, and never arrive. Where that would happen, the turn is
//! dropped if the obstacle is beyond the stop, and gives way to a steady course round the obstacle
//! if that is in between.

use super::Rule;
use super::context::{RuleContext, SteeredAgent};
use super::obstacles::{AvoidObstacles, BERTH, WHISKERS};
use super::targets::Stop;
use crate::base::math::{clamp, tilted, unit_or_zero_xyz};
use crate::space::bounds::Aabb3;
use crate::space::obstacles::Obstacle;
use crate::space::obstacles::volume::{Span, SweptBall};
use glam::{DVec3, Vec3};
use std::f32::consts::PI;

/// A turn that is under this share of the pull still leaves the agent closing in.
const OVERPOWERING_SHARE: f32 = 0.7;
/// A swerve is a change of heading whose cosine is under this: about 20°.
const SWERVE_COSINE: f32 = 0.94;
/// A body that turns gradually is held off once it has under this share of the speed that it wants.
const HELD_OFF_SHARE: f32 = 0.5;
/// A line of sight is a ball of this many body radii. With none it could miss a wall by rounding.
const SIGHT_LINE_RADII: f32 = 1e-3;
/// On a course round an obstacle it wants at least this share of the pull's speed.
const LEAST_PACE: f32 = 0.25;
/// That course is found to within a whisker, and that is then halved this often.
const BISECTIONS: u32 = 4;

/// Whether a rule ever gives a [`Stop`].
fn can_stop(rule: &Rule) -> bool {
    match rule {
        Rule::Arrive(_) | Rule::FollowLeader(_) | Rule::Interpose(_) | Rule::Hide(_) => true,
        Rule::FollowPath(path) => !path.closed,
        _ => false,
    }
}

/// The heaviest of a plan's rules that can bring its agents to rest, if they can rest at all.
pub fn stopping_rule<'a>(context: &RuleContext<'a>) -> Option<&'a Rule> {
    let mut heaviest = None;
    let mut most_weight = 0.0;
    // Some rules keep an agent going wherever it is, so one that they outweigh never stops it.
    let mut onward_weight = 0.0;
    for rule in context.rules {
        let weight = context.weight(rule.weight());
        if can_stop(rule) && weight > most_weight {
            heaviest = Some(rule);
            most_weight = weight;
        }
        if let Rule::Wander(_) | Rule::Alignment(_) | Rule::SteeredCohesion(_) | Rule::Zones(_) =
            rule
        {
            onward_weight += weight;
        }
    }
    heaviest.filter(|_| context.body.can_stop && most_weight > onward_weight)
}

/// An agent on its way to a stop.
pub struct Approach<'a, 'b> {
    avoid: &'a AvoidObstacles,
    context: &'a RuleContext<'b>,
    agent: SteeredAgent,
    stop: Stop,
    /// The weighted move toward the stop.
    pull: Vec3,
}

impl<'a, 'b> Approach<'a, 'b> {
    /// It is `None` if `rule` has no stop for the agent, or no obstacle is in sight.
    pub fn new(
        avoid: &'a AvoidObstacles,
        rule: &Rule,
        context: &'a mut RuleContext<'b>,
        agent: SteeredAgent,
    ) -> Option<Self> {
        let sight = avoid.range(context) + f64::from(BERTH * context.body.radius);
        if !context.scenery().any_near(Aabb3::point(agent.position), sight) {
            return None;
        }
        let stop = rule.as_steer().stop(context, agent)?;
        let pull = context.followable_part(stop.pull.clamp_length_max(1.0))
            * context.weight(rule.weight());
        let stop = Stop { offset: context.followable_part(stop.offset), ..stop };
        Some(Self { avoid, context, agent, stop, pull })
    }

    /// What `avoidObstacles` should ask for in place of `turn`, if that would make the agent dither.
    pub fn steadier_move(&self, turn: Vec3) -> Option<Vec3> {
        if let Some(obstacle) = self.obstacle_between() {
            return self.is_held_off_by(obstacle).then(|| self.move_round(obstacle))?;
        }
        let is_upset = turn != Vec3::ZERO
            && self.is_last_stretch()
            && self.is_upset_by(self.weighted(turn), self.agent.direction);
        is_upset.then_some(Vec3::ZERO)
    }

    fn weighted(&self, turn: Vec3) -> Vec3 {
        turn.clamp_length_max(1.0) * self.context.weight(&self.avoid.weight)
    }

    /// The weighted turn that the agent would make if it had this heading.
    fn turn_when_heading(&self, direction: Vec3) -> Vec3 {
        self.weighted(self.avoid.turn_away(self.context, SteeredAgent { direction, ..self.agent }))
    }

    /// A ball of so many body radii that goes from the agent as far as the stop is.
    fn ball(&self, direction: Vec3, radii: f32) -> SweptBall {
        SweptBall {
            from: self.agent.position.as_dvec3(),
            dir: direction.as_dvec3(),
            length: self.stop.offset.length().into(),
            radius: (radii * self.context.body.radius).into(),
        }
    }

    /// How far the stop is outside an obstacle.
    fn gap_to(&self, obstacle: &Obstacle) -> f64 {
        self.context
            .scenery()
            .nearest(obstacle, (self.agent.position + self.stop.offset).as_dvec3())
            .distance
    }

    /// The obstacle that keeps the body from going straight to the stop, or as near to it as it fits.
    fn obstacle_between(&self) -> Option<&'a Obstacle> {
        let direction = unit_or_zero_xyz(self.stop.offset);
        let first = self.avoid.cast(self.context, &self.ball(direction, 1.0))?;
        let obstacle = &self.context.environment.obstacles.list()[first.index];
        let gap = self.gap_to(obstacle);
        let is_between = if gap <= 0.0 {
            // The stop is inside, and only a solid obstacle will hold the agent at its surface.
            !obstacle.is_solid
        } else {
            gap >= self.context.body.radius.into()
                || self.context.scenery().hits(obstacle, &self.ball(direction, SIGHT_LINE_RADII))
        };
        is_between.then_some(obstacle)
    }

    /// Whether the agent looks as far as the stop, and cannot head there without being turned away.
    fn is_last_stretch(&self) -> bool {
        let distance = self.stop.offset.length();
        let berth = BERTH * self.context.body.radius;
        // One that is as good as there may face any way.
        distance < berth
            || (distance < self.avoid.range(self.context) as f32 + berth
                && self.turn_when_heading(unit_or_zero_xyz(self.pull)) != Vec3::ZERO)
    }

    /// Whether a weighted turn from a heading would hold the agent off, or make it zigzag from one
    /// tick to the next.
    fn is_upset_by(&self, turn: Vec3, heading: Vec3) -> bool {
        if self.stop.is_still && turn.length() > OVERPOWERING_SHARE * self.pull.length() {
            return true;
        }
        let next = unit_or_zero_xyz(self.pull + turn);
        if !self.context.body.turns_at_once || heading.dot(next) >= SWERVE_COSINE {
            return false;
        }
        let after = unit_or_zero_xyz(self.pull + self.turn_when_heading(next));
        let turns_back = heading.cross(next).dot(next.cross(after)) <= 0.0;
        turns_back && next.dot(after) < SWERVE_COSINE
    }

    /// Whether an obstacle, behind which the stop lies close, would keep the agent from it. This does
    /// not depend on the agent's heading, or it would change with each swerve.
    fn is_held_off_by(&self, obstacle: &Obstacle) -> bool {
        let RuleContext { body, neighbors, drive, .. } = *self.context;
        let wanted_speed = (self.pull.length() * drive).min(body.cruising_speed);
        // A body that turns gradually mostly gets round by its own momentum.
        let speed = neighbors.columns.speed[self.agent.slot];
        let is_under_way = speed >= HELD_OFF_SHARE * wanted_speed || !self.stop.is_still;
        // A bird that slides about on a face keeps its speed, though it gets nowhere.
        let gap =
            || self.context.scenery().nearest(obstacle, self.agent.position.as_dvec3()).distance;
        let is_against_it = || body.can_climb && gap() < f64::from(BERTH * body.radius);
        if !body.turns_at_once && is_under_way && !is_against_it() {
            return false;
        }
        let heading = unit_or_zero_xyz(self.pull);
        self.gap_to(obstacle) < self.avoid.range(self.context)
            && self.is_upset_by(self.turn_when_heading(heading), heading)
    }

    /// A vector toward the side by which to go round an obstacle. Going that way only makes it the
    /// surer choice.
    fn way_round(&self, obstacle: &Obstacle) -> Vec3 {
        let position = self.agent.position.as_dvec3();
        let offset = self.stop.offset.as_dvec3();
        if self.context.body.can_climb
            && let Span::Upright { top, .. } = obstacle.span
        {
            // The side away from the middle might lead up a pillar, or along a low wall.
            let is_beside = |point: DVec3| obstacle.shape.nearest(point.truncate()).distance > 0.0;
            let off_the_end = |point: DVec3| if point.z >= top { Vec3::Z } else { -Vec3::Z };
            let stop = position + offset;
            match (is_beside(position), is_beside(stop)) {
                (true, true) => {
                    let at_mean_height = position.with_z(position.z.midpoint(stop.z));
                    return obstacle.volume().way_past(at_mean_height, offset).as_vec3();
                }
                (true, false) if obstacle.is_solid => return off_the_end(stop),
                (false, true) if obstacle.is_solid => return off_the_end(position),
                _ => {}
            }
        }
        self.agent.position - self.context.scenery().middle(obstacle, position.z).as_vec3()
    }

    /// The move that turns the pull on to the nearest clear course past an obstacle, if there is one.
    fn move_round(&self, obstacle: &Obstacle) -> Option<Vec3> {
        let straight = unit_or_zero_xyz(self.stop.offset);
        let side = self.context.side_toward(straight, self.way_round(obstacle));
        let course = |angle: f32| tilted(straight, side, angle).normalize();
        let is_clear = |&angle: &f32| {
            self.avoid.cast(self.context, &self.ball(course(angle), BERTH)).is_none()
        };

        let mut span = PI / WHISKERS as f32;
        let mut angle = (1..=WHISKERS).map(|step| step as f32 * span).find(is_clear)?;
        for _ in 0..BISECTIONS {
            span *= 0.5;
            if is_clear(&(angle - span)) {
                angle -= span;
            }
        }

        // A move counts only up to length 1. So a light rule turns the pull by also shortening it.
        let course = course(angle);
        let weight = self.context.weight(&self.avoid.weight);
        let across_squared = self.pull.cross(course).length_squared();
        let longest = self.pull.dot(course) + (weight * weight - across_squared).max(0.0).sqrt();
        let strength = self.pull.length();
        Some((course * clamp(longest, LEAST_PACE * strength, strength) - self.pull) / weight)
    }
}
