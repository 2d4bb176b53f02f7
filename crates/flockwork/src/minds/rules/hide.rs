//! The rule that hides behind obstacles, and its search for the nearest hiding place.

use super::block::Block;
use super::context::{ResolvedTarget, RuleContext, Steer, SteeredAgent};
use super::selectors::Target;
use super::targets::{Stop, is_within};
use crate::base::dimensions::Dimensions;
use crate::base::math::unit_or_zero_xyz;
use crate::json::name::Name;
use crate::json::quantity::{Amount, Positive};
use crate::space::obstacles::Obstacle;
use crate::space::obstacles::scenery::Scenery;
use glam::{DVec2, DVec3, Vec3};

/// Up to this many obstacles, trying them all is quicker than searching the index.
const MOST_WITHOUT_INDEX: usize = 16;
/// The box that looks for a first hiding place grows by this factor.
const BOX_GROWTH: f64 = 3.0;
/// Two strips that are at most this many times as long as they are wide are searched as one box.
const STRIPS_FROM_WIDTHS: f64 = 3.0;
/// Places are compared as `f32`s. A bound on them is widened by this share of the numbers in it.
const ROUNDING: f64 = 1e-6;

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
    fn find_hunter(
        &self,
        context: &mut RuleContext,
        agent: SteeredAgent,
    ) -> Option<ResolvedTarget> {
        context.resolve(&self.target, agent).filter(|&hunter| is_within(hunter, self.radius))
    }

    /// The nearest hiding place, if its layer has any obstacle.
    fn stop_behind(
        &self,
        hunter: ResolvedTarget,
        context: &RuleContext,
        agent: SteeredAgent,
    ) -> Option<Stop> {
        let mut search = Search {
            rule: self,
            scenery: context.scenery(),
            position: agent.position,
            hunter: agent.position + hunter.offset,
            nearest: None,
        };
        search.run(context.body.radius);
        Some(Stop::new(search.nearest?.offset, self.slowing_radius, hunter, context))
    }
}

impl Steer for Hide {
    fn steer<D: Dimensions>(&self, context: &mut RuleContext, block: &mut Block<D>) {
        block.steer_each_agent(context, &|context, agent| {
            let Some(hunter) = self.find_hunter(context, agent) else { return Vec3::ZERO };
            match self.stop_behind(hunter, context, agent) {
                Some(stop) => stop.pull,
                None => unit_or_zero_xyz(-hunter.offset),
            }
        });
    }

    fn stop(&self, context: &mut RuleContext, agent: SteeredAgent) -> Option<Stop> {
        let hunter = self.find_hunter(context, agent)?;
        self.stop_behind(hunter, context, agent)
    }

    fn targets(&self) -> Vec<&Target> {
        vec![&self.target]
    }
}

#[derive(Clone, Copy)]
struct HidingPlace {
    /// From the agent to the place.
    offset: Vec3,
    /// The index of the obstacle.
    index: usize,
}

/// One agent's search for the nearest hiding place. Ties go by the obstacles' ids.
struct Search<'a> {
    rule: &'a Hide,
    scenery: Scenery<'a>,
    position: Vec3,
    hunter: Vec3,
    nearest: Option<HidingPlace>,
}

impl Search<'_> {
    fn run(&mut self, body_radius: f32) {
        let all = self.scenery.obstacles.list();
        if all.len() <= MOST_WITHOUT_INDEX {
            for (index, obstacle) in all.iter().enumerate() {
                self.offer(index, obstacle);
            }
            return;
        }

        // Grow a box round the agent until it gives some place.
        let position = self.position.as_dvec3();
        let distance = self.rule.distance.precise();
        let mut half_side = distance + f64::from(body_radius);
        let first = loop {
            if self.try_box(position - half_side, position + half_side) == self.scenery.count() {
                return;
            }
            if let Some(place) = self.nearest {
                break place;
            }
            half_side *= BOX_GROWTH;
        };

        let width = f64::from(first.offset.length()) + distance;
        let width = width + ROUNDING * (width + position.abs().max_element());
        let longest = 0.5 * self.scenery.obstacles.longest_diagonal();
        if self.scenery.has_z {
            // No place is further from its obstacle's middle than `longest` and `distance` together.
            self.try_box(position - width - longest, position + width + longest);
        } else {
            self.try_toward_hunter(width, longest);
        }
    }

    /// Tries all obstacles on the ground that could give a place within `width`, less the rule's
    /// `distance`. None of them reaches further than `longest` from its middle.
    fn try_toward_hunter(&mut self, width: f64, longest: f64) {
        // A nearer place may yet belong to an obstacle far outside that box, if the obstacle is long.
        // But take the point `distance` short of that place. It is within `width` of the agent, and
        // the obstacle's middle lies between it and the hunter. It is also no further out than the
        // obstacle's bounding box goes in that direction, so that box spans either its x or its y.
        // The box therefore meets one of two strips that run from the agent toward the hunter.
        let position = self.position.truncate().as_dvec2();
        let hunter = self.hunter.truncate().as_dvec2();
        let mut try_box = |min: DVec2, max: DVec2| self.try_box(min.extend(0.0), max.extend(0.0));
        let along = (hunter - position)
            .clamp(DVec2::splat(-longest - width), DVec2::splat(longest + width));
        if along.abs().max_element() <= STRIPS_FROM_WIDTHS * width {
            try_box(
                (position - width).min(position + along),
                (position + width).max(position + along),
            );
            return;
        }
        for end in [position + along.with_y(0.0), position + along.with_x(0.0)] {
            try_box((position - width).min(end), (position + width).max(end));
        }
    }

    /// Tries each obstacle whose bounding box meets a box, and returns how many that was.
    fn try_box(&mut self, min: DVec3, max: DVec3) -> usize {
        let mut count = 0;
        let scenery = self.scenery;
        scenery.for_each_near(min, max, |index, obstacle| {
            count += 1;
            self.offer(index, obstacle);
        });
        count
    }

    /// The point on the far side of an obstacle from the hunter.
    fn hiding_place(&self, obstacle: &Obstacle) -> Vec3 {
        let middle = self.scenery.middle(obstacle, self.position.z.into());
        let away = middle - self.hunter.as_dvec3();
        // A cut, or a pillar without end, can only be gone round on the level.
        let is_level = !self.scenery.has_z || obstacle.span.middle().is_none();
        let away = if is_level { away.with_z(0.0) } else { away }.normalize_or(DVec3::X);
        let depth = if is_level {
            obstacle.shape.depth_along(away.truncate()) + obstacle.shape.rim
        } else {
            obstacle.volume().depth_along(away)
        };
        (middle + away * (depth + self.rule.distance.precise())).as_vec3()
    }

    fn offer(&mut self, index: usize, obstacle: &Obstacle) {
        if *self.rule.layer != *obstacle.layer || !self.scenery.can_meet(obstacle) {
            return;
        }
        let offset = self.hiding_place(obstacle) - self.position;
        let rank = |place: HidingPlace| (place.offset.length_squared(), place.index);
        let place = HidingPlace { offset, index };
        if self.nearest.is_none_or(|nearest| rank(place) < rank(nearest)) {
            self.nearest = Some(place);
        }
    }
}
