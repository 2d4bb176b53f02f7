//! One agent as a tree sees it: its components, and the leaves that finish at once.

use super::vocabulary::{Action, Component, Field, Words};
use crate::agents::agent_state::{Instigator, Life};
use crate::base::math::{angle_between, polar};
use crate::state;
use crate::state::archetype::Role;
use flockwork_behavior::{Components, FieldValue};
use glam::Vec2;

pub struct Member<'a> {
    pub id: u32,
    pub at: Vec2,
    pub dir: Vec2,
    pub role: &'a Role,
    pub life: &'a mut Life,
    pub intent: &'a mut Vec2,
    pub field: &'a state::Field,
}

impl Member<'_> {
    pub fn instigator(&self) -> Option<Vec2> {
        match self.life.instigator? {
            Instigator::Player => self.field.player.place,
            Instigator::Point(point) => Some(point),
        }
    }

    /// Where the one that it follows is.
    pub fn followed(&self) -> Option<Vec2> {
        self.field.player.at().filter(|_| self.life.board.follows_player)
    }

    fn watched(&self) -> Option<Vec2> {
        self.field.player.at().filter(|_| self.life.board.watches_player)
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
        let has_player = self.field.player.is_present;
        match *action {
            Action::SetSpeed(multiplier) => self.life.board.multiplier = Some(multiplier),
            Action::Animation { walks } => {
                self.life.board.is_walking = walks.unwrap_or(self.life.board.is_walking)
            }
            Action::TargetTerritory => self.life.board.target = Some(self.life.home),
            Action::TargetFollowed if self.followed().is_some() => {
                self.life.board.target = self.followed()
            }
            Action::StopMoving => (*self.intent, self.life.asks.plan) = (Vec2::ZERO, None),
            Action::FollowPlayer if has_player => self.life.board.follows_player = true,
            Action::WatchPlayer if has_player => self.life.board.watches_player = true,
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
                let toward =
                    self.watched().and_then(|watched| polar(watched - self.at)).map(|(dir, _)| dir);
                self.life.asks.facing =
                    toward.filter(|&dir| angle_between(self.dir, dir).abs() > max_angle);
                return self.life.asks.facing.is_some();
            }
            _ => return false,
        }
        true
    }
}

impl Components<Words> for Member<'_> {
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
                FieldValue::List(self.is_within(self.field.player.at(), radius).into())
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
