//! Tells a crowd that has arrived from one that is stuck on its way.
//!
//! Both press on and get nowhere. The difference is whether those who block a walker are at the very
//! place that it is going to.

use super::contact::{CollisionContext, ContactBody};
use crate::agents::storage::AgentStates;
use crate::minds::rules::Rule;
use crate::minds::rules::selectors::Target;
use crate::minds::steering::settings::Steering;
use crate::state::compiled_archetype::Mind;
use glam::Vec2;

/// One that stands within this many times the sum of the two radii of a walker's target is at it.
const NEAR_TARGET_IN_RADII: f32 = 1.5;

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
        if let Some(steering) = self.steering_of(slot) {
            return self.is_steering_to_other(steering);
        }
        match archetypes.compiled_of(columns, slot).mind {
            Mind::Tree(_) => {
                let blackboard = &self.states[slot].blackboard;
                let Some(target) = blackboard.target else { return false };
                let is_last_waypoint = !blackboard.route.has_more();
                let is_shared = self.states[other_slot].blackboard.target == Some(target);
                is_last_waypoint && (is_shared || self.is_other_near(target))
            }
            // What a brain is after cannot be known, but its own kind are most likely after the same.
            _ => columns.archetype[slot] == columns.archetype[other_slot],
        }
    }

    /// The rules that steered the agent in a slot on this tick, if any did.
    fn steering_of(&self, slot: usize) -> Option<&Steering> {
        let CollisionContext { columns, archetypes, .. } = *self.context;
        let plan = match archetypes.compiled_of(columns, slot).mind {
            Mind::Steering(plan) => plan,
            _ => self.states[slot].last_plan?,
        };
        Some(&archetypes.plans[plan as usize].settings)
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
        let Some(others) = self.steering_of(self.other.slot as usize) else { return false };
        steering.rules == others.rules || (only_gathers(steering) && only_gathers(others))
    }

    fn is_other_at(&self, target: &Target) -> bool {
        let CollisionContext { columns, archetypes, environment } = *self.context;
        let other_slot = self.other.slot as usize;
        let place = match target {
            Target::Point(point) => Some(point.get()),
            Target::Player => environment.player.position(),
            Target::Agent(id) => columns.find(*id).map(|slot| columns.position(slot)),
            Target::Group(label) => {
                return archetypes.sets.of_group(label).is_some_and(|set| {
                    let members = &archetypes.sets.list[set].archetypes;
                    members.binary_search(&columns.archetype[other_slot]).is_ok()
                });
            }
        };
        place.is_some_and(|place| self.is_other_near(place))
    }

    fn is_other_near(&self, place: Vec2) -> bool {
        let bounds = &self.context.environment.bounds;
        let distance =
            bounds.offset(self.other.position, bounds.confine_if_wrapped(place)).length();
        distance < NEAR_TARGET_IN_RADII * (self.walker.radius + self.other.radius)
    }
}

/// Whether some rules draw an agent to its neighbours, and to no target.
fn only_gathers(steering: &Steering) -> bool {
    let gathers =
        |rule: &Rule| matches!(rule, Rule::Cohesion(_) | Rule::SteeredCohesion(_) | Rule::Zones(_));
    steering.rules.iter().any(gathers) && steering.targets().next().is_none()
}
