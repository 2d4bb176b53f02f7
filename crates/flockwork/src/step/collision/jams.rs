//! Tells what holds a stalled walker up, if it is something that the walker can undo.
//!
//! Most stalled walkers only wait in a queue, or stand in a crowd that has arrived. They are left
//! alone. A lock is undone from its front, by the few who are in one of the [`Jam`]s.

use super::broad_phase::BroadPhase;
use super::contact::{CollisionContext, ContactBody};
use super::destination::{Encounter, distance_to_destination};
use super::doorway::{Doorway, WayAhead};
use super::right_of_way::{LONGEST_SHUFFLE_IN_RADII, step_along_terrain};
use crate::agents::agent_state::Stall;
use crate::agents::storage::AgentStates;
use crate::base::math::unit_or_zero;
use glam::Vec2;

/// A queue is at a standstill when a walker and those round it have stalled for this many seconds. An
/// arch at its front has had its turn by then, which matters because a push from behind tightens it.
const STANDSTILL_SECONDS: f32 = 5.0;
/// A door is plugged when a walker has queued at it for this many seconds. A queue that only creeps
/// has moved on by then.
const PLUGGED_SECONDS: f32 = 20.0;
/// A neighbour whose step is under this share of the walker's stands idle.
const IDLE_SHARE: f32 = 0.1;
/// A neighbour is ahead if the cosine of its bearing is above this, and otherwise beside or behind.
const AHEAD_COSINE: f32 = 0.5;
/// Two walkers go opposite ways if the cosine between those is under this.
const OPPOSITE_COSINE: f32 = -0.3;
/// Their ways cross if it is under this.
const CROSSING_COSINE: f32 = 0.7;

#[derive(Clone, Copy)]
pub enum Jam {
    /// It is caught behind an idle agent, which it can walk round.
    Wedge {
        /// The direction that it would take if it were alone.
        course: Vec2,
        /// The side that the idle one is on: 1 for the left, and −1 for the right.
        side: f32,
        /// The sum of the two radii.
        radii: f32,
    },
    /// It is one foot of an arch of walkers across a doorway.
    Arch,
    /// It stands in a doorway, to which a crowd beyond has backed up.
    Queue,
    /// It has long stood at or in a door, as the tail of a crowd beyond. There is room to either
    /// side of that crowd, so it goes on to make attempts that go aside.
    Plug,
    /// It stands face to face with one who goes the other way.
    Counterflow,
}

/// A stalled walker among its neighbours.
pub struct Surrounded<'a> {
    pub walker: &'a ContactBody,
    /// The direction that its mind wants.
    pub way: Vec2,
    pub bodies: &'a [ContactBody],
    /// The indexes of the bodies that it touches, in the order of their ids.
    pub touching: &'a [u32],
    pub broad_phase: &'a BroadPhase,
    pub states: &'a AgentStates,
    pub context: &'a CollisionContext<'a>,
}

impl Surrounded<'_> {
    pub fn jam(&self) -> Option<Jam> {
        if self
            .neighbors()
            .any(|other| self.stall_of(other).is_impatient && self.is_oncoming(other))
        {
            return Some(Jam::Counterflow);
        }
        let pressing = || self.neighbors().filter(|other| !self.is_idle(other));
        let is_at_front = pressing().all(|other| self.bearing_cosine(other) < AHEAD_COSINE);
        if is_at_front && let Some(wedge) = self.wedge() {
            return Some(wedge);
        }

        let beside_or_ahead =
            || pressing().filter(|other| self.bearing_cosine(other) > -AHEAD_COSINE);
        beside_or_ahead().next()?;
        if is_at_front && self.walker.is_diverted {
            let is_locked = beside_or_ahead().all(|other| self.stall_of(other).is_impatient);
            return (is_locked && self.is_at(Doorway::Passage)).then_some(Jam::Arch);
        }
        let is_at_standstill =
            |body: &ContactBody| self.stall_of(body).seconds >= STANDSTILL_SECONDS;
        if !beside_or_ahead().chain([self.walker]).all(is_at_standstill) {
            return None;
        }
        let has_waited_long = self.stall_of(self.walker).seconds >= PLUGGED_SECONDS;
        if has_waited_long && self.way_ahead().starts_in_door() {
            return Some(Jam::Plug);
        }
        // Walkers whose ways cross can form an arch in which each has another ahead of it.
        let is_crossed = beside_or_ahead().any(|other| self.parts_ways(other, CROSSING_COSINE));
        let jam = if is_crossed { Jam::Arch } else { Jam::Queue };
        // Inside a corridor, a lock is undone from its front.
        let doorway = if is_at_front { Doorway::Passage } else { Doorway::Mouth };
        self.is_at(doorway).then_some(jam)
    }

    /// The wedge behind the idle neighbour who is most squarely in its way, if it has not arrived.
    fn wedge(&self) -> Option<Jam> {
        let idle = || self.neighbors().filter(|other| self.is_idle(other));
        idle().next()?;
        let course = self.course();
        let squareness = |other: &ContactBody| self.toward(other).dot(course);
        let in_the_way = || idle().filter(|other| squareness(other) > 0.0);
        if in_the_way().any(|other| self.is_at_destination(other)) {
            return None;
        }
        let other = in_the_way().max_by(|a, b| squareness(a).total_cmp(&squareness(b)))?;
        // If the other is dead ahead, the walker's sidestep has tried the right.
        let side = if course.perp_dot(self.toward(other)) < 0.0 { -1.0 } else { 1.0 };
        Some(Jam::Wedge { course, side, radii: self.walker.radius + other.radius })
    }

    /// The direction that it would take if it were alone: its way, turned along any wall.
    fn course(&self) -> Vec2 {
        let ContactBody { position, radius, .. } = *self.walker;
        let terrain = self.context.environment.terrain(radius);
        let step = self.way * (LONGEST_SHUFFLE_IN_RADII * radius);
        (step_along_terrain(&terrain, position, step) - position).normalize_or(self.way)
    }

    /// Whether anyone in its way is going the other way.
    pub fn meets_counterflow(&self) -> bool {
        self.neighbors().any(|other| !self.is_idle(other) && self.is_oncoming(other))
    }

    fn neighbors(&self) -> impl Iterator<Item = &ContactBody> {
        self.touching.iter().map(|&index| &self.bodies[index as usize])
    }

    fn toward(&self, other: &ContactBody) -> Vec2 {
        unit_or_zero(self.context.environment.bounds.offset(self.walker.position, other.position))
    }

    fn bearing_cosine(&self, other: &ContactBody) -> f32 {
        self.toward(other).dot(self.way)
    }

    /// One that is not stalled has a stall of no length.
    fn stall_of(&self, body: &ContactBody) -> Stall {
        self.states[body.slot as usize].stall.unwrap_or_default()
    }

    /// Whether it will not give way. A bug never does.
    fn is_idle(&self, other: &ContactBody) -> bool {
        let is_slow =
            other.wanted_step().length() < IDLE_SHARE * self.walker.wanted_step().length();
        !other.is_walker || (is_slow && self.states[other.slot as usize].stall.is_none())
    }

    fn is_oncoming(&self, other: &ContactBody) -> bool {
        self.bearing_cosine(other) > 0.0 && self.parts_ways(other, OPPOSITE_COSINE)
    }

    /// Whether the other is going elsewhere, by a way whose cosine with its own is under `cosine`.
    fn parts_ways(&self, other: &ContactBody, cosine: f32) -> bool {
        let other_way = other.wanted_step().try_normalize();
        other_way.is_some_and(|way| way.dot(self.way) < cosine) && !self.is_at_destination(other)
    }

    fn is_at_destination(&self, other: &ContactBody) -> bool {
        let Self { walker, states, context, .. } = *self;
        Encounter { walker, other, states, context }.is_at_destination()
    }

    fn way_ahead(&self) -> WayAhead<'_> {
        let Self { walker, way, states, context, .. } = *self;
        WayAhead {
            terrain: context.environment.terrain(walker.radius),
            start: walker.position,
            direction: way,
            length: distance_to_destination(walker, way, states, context),
        }
    }

    /// Whether it is at a door, or at a doorway of this shape that has room inside.
    fn is_at(&self, doorway: Doorway) -> bool {
        let way_ahead = self.way_ahead();
        // A crowd can spread out beyond a door, but a corridor that is full takes nobody more.
        way_ahead.leads_through(Doorway::Door)
            || (way_ahead.leads_through(doorway)
                && way_ahead.place_inside().is_some_and(|place| !self.is_anyone_waiting_at(place)))
    }

    /// Whether a stalled walker stands where this one would touch it.
    fn is_anyone_waiting_at(&self, place: Vec2) -> bool {
        let CollisionContext { columns, archetypes, environment } = *self.context;
        self.broad_phase.any_near(place, self.walker.radius, &environment.bounds, &|slot| {
            self.states.get(slot).is_some_and(|state| state.stall.is_some())
                && environment.bounds.offset(place, columns.position(slot)).length()
                    < self.walker.radius + archetypes.compiled_of(columns, slot).radius
        })
    }
}
