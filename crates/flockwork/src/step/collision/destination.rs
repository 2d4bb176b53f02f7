//! Tells a crowd that has arrived from one that is stuck on its way.
//!
//! Both press on and get nowhere. The difference is whether those who block a walker are at the very
//! place that it is going to.

use super::contact::{CollisionContext, ContactBody};
use crate::agents::agent_state::Blackboard;
use crate::agents::storage::AgentStates;
use crate::minds::rules::Rule;
use crate::minds::rules::selectors::Target;
use crate::minds::steering::settings::Steering;
use crate::state::compiled_archetype::Mind;
use glam::Vec2;

/// One that stands within this many times the sum of the two radii of a walker's target is at it.
const NEAR_TARGET_IN_RADII: f32 = 1.5;
/// A walker is heading for a place if the cosine of its bearing is above this, which is about 25°.
const HEADING_FOR_COSINE: f32 = 0.9;

/// A walker, and a neighbour that is in its way.
pub struct Encounter<'a> {
    pub walker: &'a ContactBody,
    pub other: &'a ContactBody,
    pub states: &'a AgentStates,
    pub context: &'a CollisionContext<'a>,
}

impl Encounter<'_> {
    /// Whether there is nothing to gain by getting past the other, because that is at the walker's
    /// destination or is gathering there too.
    pub fn is_at_destination(&self) -> bool {
        let CollisionContext { columns, archetypes, .. } = *self.context;
        let slot = self.walker.slot as usize;
        let other_slot = self.other.slot as usize;
        if let Some(steering) = steering_of(slot, self.states, self.context) {
            return self.is_steering_to_other(steering);
        }
        match archetypes.compiled_of(columns, slot).mind {
            Mind::Tree(_) => {
                let blackboard = &self.states[slot].blackboard;
                let Some(target) = final_target(blackboard) else { return false };
                let is_shared = self.states[other_slot].blackboard.target == Some(target);
                is_shared || self.is_other_near(target)
            }
            // What a brain is after cannot be known, but its own kind are most likely after the same.
            _ => columns.archetype[slot] == columns.archetype[other_slot],
        }
    }

    fn is_steering_to_other(&self, steering: &Steering) -> bool {
        if steering.targets().any(|target| self.is_other_at(target)) {
            return true;
        }
        // Walkers on one path may be on different stretches of it, so only its end counts.
        for rule in &steering.rules {
            if let Rule::FollowPath(path) = rule {
                let end = path.points.last().filter(|_| !path.closed);
                return end.is_some_and(|end| self.is_other_near(end.get()));
            }
        }
        // The same rules give neighbours the same move, except at the place that they lead to.
        let Some(others) = steering_of(self.other.slot as usize, self.states, self.context) else {
            return false;
        };
        steering.rules == others.rules || (only_gathers(steering) && only_gathers(others))
    }

    fn is_other_at(&self, target: &Target) -> bool {
        let CollisionContext { columns, archetypes, .. } = *self.context;
        let Target::Group(label) = target else {
            return place_of(target, self.context).is_some_and(|place| self.is_other_near(place));
        };
        archetypes.sets.of_group(label).is_some_and(|set| {
            let members = &archetypes.sets.list[set].archetypes;
            members.binary_search(&columns.archetype[self.other.slot as usize]).is_ok()
        })
    }

    fn is_other_near(&self, place: Vec2) -> bool {
        let bounds = &self.context.environment.bounds;
        let distance =
            bounds.offset(self.other.position, bounds.confine_if_wrapped(place)).length();
        distance < NEAR_TARGET_IN_RADII * (self.walker.radius + self.other.radius)
    }
}

/// Where a tree takes its agent: the end of the route that it is on, or else its target.
pub fn tree_destination(blackboard: &Blackboard) -> Option<Vec2> {
    let Blackboard { route, target, .. } = blackboard;
    target.map(|target| if route.is_leading_to(target) { route.goal } else { target })
}

/// A tree's target, unless that is only a waypoint. A route that was abandoned keeps its waypoints,
/// so they count only while the target is one of them.
fn final_target(blackboard: &Blackboard) -> Option<Vec2> {
    let Blackboard { route, target, .. } = blackboard;
    target.filter(|&target| !(route.has_more() && route.is_leading_to(target)))
}

/// How far a walker has to go in the direction `way` to be where it means to stay. This is infinite
/// if no such place is known to lie that way.
pub fn distance_to_destination(
    walker: &ContactBody,
    way: Vec2,
    states: &AgentStates,
    context: &CollisionContext,
) -> f32 {
    let distance_to = |place: Vec2| {
        let offset = context.environment.bounds.offset_to_anywhere(walker.position, place);
        let distance = offset.length();
        if offset.dot(way) >= HEADING_FOR_COSINE * distance { distance } else { f32::INFINITY }
    };
    let slot = walker.slot as usize;
    let Some(steering) = steering_of(slot, states, context) else {
        return final_target(&states[slot].blackboard).map_or(f32::INFINITY, distance_to);
    };
    let targets = steering.targets().filter_map(|target| place_of(target, context));
    let path_ends = steering.rules.iter().filter_map(|rule| match rule {
        Rule::FollowPath(path) if !path.closed => path.points.last().map(|end| end.get()),
        _ => None,
    });
    targets.chain(path_ends).map(distance_to).fold(f32::INFINITY, f32::min)
}

/// The rules that steered the agent in a slot on this tick, if any did.
fn steering_of<'a>(
    slot: usize,
    states: &AgentStates,
    context: &CollisionContext<'a>,
) -> Option<&'a Steering> {
    let CollisionContext { columns, archetypes, .. } = *context;
    let plan = match archetypes.compiled_of(columns, slot).mind {
        Mind::Steering(plan) => plan,
        _ => states[slot].last_plan?,
    };
    Some(&archetypes.plans[plan as usize].settings)
}

/// Where a target is. A group has no one place.
fn place_of(target: &Target, context: &CollisionContext) -> Option<Vec2> {
    let CollisionContext { columns, environment, .. } = *context;
    match target {
        Target::Point(point) => Some(point.get()),
        Target::Player => environment.player.position(),
        Target::Agent(id) => columns.find(*id).map(|slot| columns.position(slot)),
        Target::Group(_) => None,
    }
}

/// Whether some rules draw an agent to its neighbours, and to no target.
fn only_gathers(steering: &Steering) -> bool {
    let gathers =
        |rule: &Rule| matches!(rule, Rule::Cohesion(_) | Rule::SteeredCohesion(_) | Rule::Zones(_));
    steering.rules.iter().any(gathers) && steering.targets().next().is_none()
}
