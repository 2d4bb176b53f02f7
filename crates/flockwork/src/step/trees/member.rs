//! One agent as a tree sees it: its components, and the leaves that finish at once.

use super::vocabulary::{Action, Component, Field, TreeVocabulary};
use crate::agents::agent_state::{AgentState, Instigator};
use crate::base::math::{angle_between, direction_and_length};
use crate::space::environment::Environment;
use crate::state::archetype::CompiledArchetype;
use flockwork_behavior::{Components, FieldValue};
use glam::Vec2;

pub struct Member<'a> {
    pub id: u32,
    pub at: Vec2,
    pub dir: Vec2,
    pub role: &'a CompiledArchetype,
    pub life: &'a mut AgentState,
    pub intent: &'a mut Vec2,
    pub environment: &'a Environment,
}

impl Member<'_> {
    pub fn instigator(&self) -> Option<Vec2> {
        match self.life.instigator? {
            Instigator::Player => self.environment.player.last_position,
            Instigator::Point(point) => Some(point),
        }
    }

    /// Where the one that it follows is.
    pub fn followed(&self) -> Option<Vec2> {
        self.environment.player.position().filter(|_| self.life.blackboard.follows_player)
    }

    fn watched(&self) -> Option<Vec2> {
        self.environment.player.position().filter(|_| self.life.blackboard.watches_player)
    }

    pub fn is_within(&self, other: Option<Vec2>, distance: f32) -> bool {
        other.is_some_and(|other| self.at.distance(other) <= distance)
    }

    /// Whether it is still too near what it flees.
    pub fn is_in_danger(&self) -> bool {
        let safe = self.role.settings.flee_on_hit.as_ref().map_or(5.0, |it| it.min_distance.get());
        self.life.is_fleeing && self.instigator().is_some_and(|from| self.at.distance(from) < safe)
    }

    /// Whether the one that it attacks is still near enough.
    pub fn is_in_reach(&self, max: f32) -> bool {
        let own = self.role.settings.attack_on_hit.as_ref().and_then(|it| it.max_distance);
        self.is_within(self.followed(), own.map_or(max, |own| own.get()))
    }

    /// Performs a leaf that concerns one member and never runs on. True if it succeeded.
    #[inline]
    pub fn act(&mut self, action: &Action) -> bool {
        let has_player = self.environment.player.is_present;
        match *action {
            Action::SetSpeed(multiplier) => {
                self.life.blackboard.speed_multiplier = Some(multiplier)
            }
            Action::Animation { walks } => {
                self.life.blackboard.is_walking = walks.unwrap_or(self.life.blackboard.is_walking)
            }
            Action::TargetTerritory => self.life.blackboard.target = Some(self.life.home),
            Action::TargetFollowed if self.followed().is_some() => {
                self.life.blackboard.target = self.followed()
            }
            Action::StopMoving => (*self.intent, self.life.request.plan) = (Vec2::ZERO, None),
            Action::FollowPlayer if has_player => self.life.blackboard.follows_player = true,
            Action::WatchPlayer if has_player => self.life.blackboard.watches_player = true,
            Action::FleePlayer if has_player => {
                (self.life.is_fleeing, self.life.instigator) = (true, Some(Instigator::Player))
            }
            Action::CheckFollowing { min, max, is_reversed } => {
                let distance = self.followed().map(|followed| self.at.distance(followed));
                return distance
                    .is_some_and(|distance| (min < distance && distance < max) != is_reversed);
            }
            Action::CheckWatched { max } => return self.is_within(self.watched(), max),
            Action::LookAt { max_angle } => {
                let toward = self
                    .watched()
                    .and_then(|watched| direction_and_length(watched - self.at))
                    .map(|(dir, _)| dir);
                self.life.request.facing =
                    toward.filter(|&dir| angle_between(self.dir, dir).abs() > max_angle);
                return self.life.request.facing.is_some();
            }
            _ => return false,
        }
        true
    }
}

impl Components<TreeVocabulary> for Member<'_> {
    #[inline(always)]
    fn has(&self, component: Component) -> bool {
        match component {
            Component::Fleeing => self.life.is_fleeing,
            _ => Component::of(self.role) & component.bit() != 0,
        }
    }

    fn read(&self, field: Field) -> FieldValue {
        let prefab = &self.role.settings;
        let search = prefab.find_nearby_players.as_ref().map(|it| it.search_radius.get());
        let reading = match field {
            Field::CharactersWithinRange => search.map(|radius| {
                FieldValue::List(self.is_within(self.environment.player.position(), radius).into())
            }),
            Field::SearchRadius => search.map(FieldValue::Number),
            Field::Instigator => (self.life.is_attacking
                || self.life.is_fleeing && !self.has(Component::AttackOnHit))
            .then_some(FieldValue::Reference),
            Field::DistanceSquared => {
                Some(FieldValue::Number(self.at.distance_squared(self.life.home)))
            }
            Field::CurrentHealth => {
                Some(FieldValue::Number(prefab.health.get() - self.life.damage))
            }
            Field::MaxHealth => Some(FieldValue::Number(prefab.health.get())),
        };
        reading.unwrap_or(FieldValue::Null)
    }
}
