//! One agent as a tree sees it: what its conditions test, and the leaves that finish at once.

use crate::agents::agent_state::{AgentState, Instigator};
use crate::base::math::{angle_between, direction_and_length};
use crate::minds::actions::{Action, TreeVocabulary};
use crate::minds::components::{Component, ComponentField};
use crate::scene::prefab::FleeOnHit;
use crate::space::environment::Environment;
use crate::space::terrain::Terrain;
use crate::state::compiled_archetype::CompiledArchetype;
use flockwork_behavior::{Components, FieldValue};
use glam::Vec2;

pub struct TreeAgent<'a> {
    pub id: u32,
    pub position: Vec2,
    pub direction: Vec2,
    pub archetype: &'a CompiledArchetype,
    pub state: &'a mut AgentState,
    pub wanted_velocity: &'a mut Vec2,
    pub environment: &'a Environment,
}

impl<'a> TreeAgent<'a> {
    #[inline]
    pub fn terrain(&self) -> Terrain<'a> {
        self.environment.terrain(self.archetype.radius)
    }

    /// The way to a point, which in wrapped bounds is the short one.
    #[inline(always)]
    pub fn offset_to(&self, point: Vec2) -> Vec2 {
        self.environment.bounds.offset_to_anywhere(self.position, point)
    }

    #[inline(always)]
    pub fn distance_to(&self, point: Vec2) -> f32 {
        self.offset_to(point).length()
    }

    /// Sets a target that is not a waypoint of its route.
    pub fn set_target(&mut self, target: Vec2) {
        let blackboard = &mut self.state.blackboard;
        blackboard.target = Some(target);
        blackboard.route.note_other_target(self.position, target, &self.environment.bounds);
    }

    /// Where the one that it flees from is.
    pub fn instigator(&self) -> Option<Vec2> {
        match self.state.instigator? {
            Instigator::Player => self.environment.player.last_position,
            Instigator::Point(point) => Some(point),
        }
    }

    /// Where the player is, if it follows the player.
    pub fn followed(&self) -> Option<Vec2> {
        self.environment.player.position().filter(|_| self.state.blackboard.follows_player)
    }

    /// Where the player is, if it watches the player.
    fn watched(&self) -> Option<Vec2> {
        self.environment.player.position().filter(|_| self.state.blackboard.watches_player)
    }

    /// Whether there is such a point, and it is at most `distance` away.
    pub fn is_within(&self, point: Option<Vec2>, distance: f32) -> bool {
        point.is_some_and(|point| self.distance_to(point) <= distance)
    }

    /// Whether it is still too near what it flees.
    pub fn is_in_danger(&self) -> bool {
        let FleeOnHit { min_distance } =
            self.archetype.settings.flee_on_hit.clone().unwrap_or_default();
        let is_too_near = |instigator| self.distance_to(instigator) < min_distance.get();
        self.state.is_fleeing && self.instigator().is_some_and(is_too_near)
    }

    /// Whether the one that it attacks is still near enough. The prefab's distance wins over the
    /// leaf's.
    pub fn is_in_reach(&self, leaf_distance: f32) -> bool {
        let attack = self.archetype.settings.attack_on_hit.as_ref();
        let own_distance = attack.and_then(|attack| attack.max_distance);
        self.is_within(
            self.followed(),
            own_distance.map_or(leaf_distance, |distance| distance.get()),
        )
    }

    /// Performs a leaf that concerns one agent and ends on the same tick. True if it succeeded.
    #[inline]
    pub fn act(&mut self, action: &Action) -> bool {
        let has_player = self.environment.player.is_present;
        match *action {
            Action::SetSpeed { multiplier } => {
                self.state.blackboard.speed_multiplier = Some(multiplier)
            }
            Action::Animation { is_walking: Some(is_walking) } => {
                self.state.blackboard.is_walking = is_walking;
            }
            Action::Animation { is_walking: None } => {}
            Action::TargetHome => self.set_target(self.state.home),
            Action::TargetFollowed => {
                let Some(followed) = self.followed() else { return false };
                self.set_target(followed);
            }
            Action::StopMoving => {
                *self.wanted_velocity = Vec2::ZERO;
                self.state.stop_steering();
            }
            Action::FollowPlayer if has_player => self.state.blackboard.follows_player = true,
            Action::WatchPlayer if has_player => self.state.blackboard.watches_player = true,
            Action::FleePlayer if has_player => {
                self.state.is_fleeing = true;
                self.state.instigator = Some(Instigator::Player);
            }
            Action::CheckFollowing { min_distance, max_distance, is_reversed } => {
                let Some(followed) = self.followed() else { return false };
                let distance = self.distance_to(followed);
                return (min_distance < distance && distance < max_distance) != is_reversed;
            }
            Action::CheckWatched { max_distance } => {
                return self.is_within(self.watched(), max_distance);
            }
            Action::LookAt { max_angle } => {
                self.state.ask().facing = self.turn_to_watched(max_angle);
                return self.state.request.facing.is_some();
            }
            _ => return false,
        }
        true
    }

    /// The direction of the watched player, if that is more than `max_angle` off its heading.
    fn turn_to_watched(&self, max_angle: f32) -> Option<Vec2> {
        let (toward, _) = direction_and_length(self.offset_to(self.watched()?))?;
        (angle_between(self.direction, toward).abs() > max_angle).then_some(toward)
    }
}

impl Components<TreeVocabulary> for TreeAgent<'_> {
    #[inline(always)]
    fn has(&self, component: Component) -> bool {
        match component {
            Component::Fleeing => self.state.is_fleeing,
            _ => self.archetype.components & component.bit() != 0,
        }
    }

    fn read(&self, field: ComponentField) -> FieldValue {
        let prefab = &self.archetype.settings;
        let search_radius =
            prefab.find_nearby_players.as_ref().map(|find| find.search_radius.get());
        match field {
            ComponentField::CharactersWithinRange => {
                search_radius.map_or(FieldValue::Null, |radius| {
                    FieldValue::List(
                        self.is_within(self.environment.player.position(), radius).into(),
                    )
                })
            }
            ComponentField::SearchRadius => {
                search_radius.map_or(FieldValue::Null, FieldValue::Number)
            }
            ComponentField::Instigator => {
                // Both components have this field. In one that has both, it is the attack's.
                let is_set = self.state.is_attacking
                    || (self.state.is_fleeing && !self.has(Component::AttackOnHit));
                if is_set { FieldValue::Reference } else { FieldValue::Null }
            }
            ComponentField::DistanceSquared => {
                FieldValue::Number(self.offset_to(self.state.home).length_squared())
            }
            ComponentField::CurrentHealth => {
                FieldValue::Number(prefab.health.get() - self.state.damage)
            }
            ComponentField::MaxHealth => FieldValue::Number(prefab.health.get()),
        }
    }
}
