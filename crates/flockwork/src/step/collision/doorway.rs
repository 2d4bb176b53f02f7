//! Tells whether the walls ahead of a walker form a doorway.
//!
//! The walker is sent ahead in thought, as if no other agent were there, and the width of the way is
//! measured at each step. Walls on both sides are not enough to make a doorway, since a corridor or a
//! small room has those everywhere. A crowd that pushed there would only change places for ever.

use super::right_of_way::{LONGEST_SHUFFLE_IN_RADII, step_along_terrain};
use crate::space::bounds::{Aabb, Edge};
use crate::space::terrain::Terrain;
use glam::Vec2;

/// The way is explored for this many steps of half a radius. That gets a walker from beside an arch
/// to the inside of the door.
const STEPS_TO_DOORWAY: usize = 16;
/// A narrow place that ends within this many of those steps is behind it. One who has come so far stays
/// put, or a crowd that gathers just beyond a door would never rest.
const STEPS_PAST_DOORWAY: usize = 2;
/// A narrow place has a wall within this many radii on each side. No arch spans a wider one.
const FURTHEST_WALL_IN_RADII: f32 = 12.0;
/// A neck leaves a body at most this many radii of play, which is room for five abreast.
const WIDEST_NECK_IN_RADII: f32 = 8.0;
/// A place is wider than a neck if it has this many radii more, which is room for one more abreast.
const WIDENING_IN_RADII: f32 = 2.0;
/// Two widths that differ by less than this many radii count as the same.
const SAME_WIDTH_IN_RADII: f32 = 0.5;
/// A walker is well inside a doorway once it has gained this many radii. An arch is not so deep.
const INSIDE_IN_RADII: f32 = 10.0;
/// That takes at most this many steps, which allows for sliding along a wall to get there.
const MOST_STEPS_INSIDE: usize = 3 * STEPS_TO_DOORWAY;
/// Making way means that the cosine between its step and its wanted way is above this.
const MAKING_WAY_COSINE: f32 = 0.5;

/// The shape that the walls must have for a push to be of use.
#[derive(Clone, Copy, PartialEq)]
pub enum Doorway {
    /// There is a wall on each side.
    Passage,
    /// The way narrows to a neck, as at the mouth of a corridor.
    Mouth,
    /// A neck or a narrow corridor opens out before the walker's destination.
    Door,
}

/// The way that a walker wants to go.
pub struct WayAhead<'a> {
    pub terrain: Terrain<'a>,
    pub start: Vec2,
    pub direction: Vec2,
    /// How far ahead its destination is. This is infinite if that is unknown, or lies another way.
    pub length: f32,
}

impl WayAhead<'_> {
    /// Whether the walls would let the walker through a doorway of this shape.
    pub fn leads_through(&self, doorway: Doorway) -> bool {
        // In a large crowd most are far from any wall.
        if !self.is_near_walls() {
            return false;
        }
        let mut places = [self.start; STEPS_TO_DOORWAY];
        let mut position = self.start;
        let mut last_step = Vec2::ZERO;
        let mut gained = 0.0;
        let mut count = 0;
        for _ in 0..STEPS_TO_DOORWAY {
            if gained <= self.length {
                places[count] = position;
                count += 1;
            }
            let next = step_along_terrain(&self.terrain, position, self.step());
            last_step = next - position;
            gained += last_step.dot(self.direction);
            position = self.terrain.bounds.confine_if_wrapped(next);
        }
        if last_step.dot(self.direction) <= MAKING_WAY_COSINE * self.step_length() {
            return false;
        }
        let places = &places[..count];
        match doorway {
            Doorway::Passage => {
                places.iter().skip(STEPS_PAST_DOORWAY).any(|&at| self.is_narrow(at))
            }
            Doorway::Mouth | Doorway::Door => self.has_neck(places, doorway),
        }
    }

    /// Whether the walker is at a door or still has part of its body in one, and has far to go.
    pub fn starts_in_door(&self) -> bool {
        // From here, the first place that may count as a neck is the walker's own.
        let Some(start) = self.places_behind().nth(STEPS_PAST_DOORWAY - 1) else { return false };
        self.length >= INSIDE_IN_RADII * self.terrain.radius
            && Self { start, ..*self }.leads_through(Doorway::Door)
    }

    /// A place that the walker would come to well inside the doorway, beyond any arch at its mouth.
    /// There is none if its destination comes first.
    pub fn place_inside(&self) -> Option<Vec2> {
        let depth = INSIDE_IN_RADII * self.terrain.radius;
        if self.length < depth {
            return None;
        }
        let mut place = self.start;
        let mut gained = 0.0;
        for _ in 0..MOST_STEPS_INSIDE {
            let next = step_along_terrain(&self.terrain, place, self.step());
            gained += (next - place).dot(self.direction);
            place = self.terrain.bounds.confine_if_wrapped(next);
            if gained >= depth {
                break;
            }
        }
        Some(place)
    }

    fn step_length(&self) -> f32 {
        LONGEST_SHUFFLE_IN_RADII * self.terrain.radius
    }

    fn step(&self) -> Vec2 {
        self.direction * self.step_length()
    }

    /// The offset to the furthest wall on the left that counts.
    fn across(&self) -> Vec2 {
        self.direction.perp() * (FURTHEST_WALL_IN_RADII * self.terrain.radius)
    }

    fn is_near_walls(&self) -> bool {
        let Terrain { bounds, obstacles, .. } = self.terrain;
        let range = STEPS_TO_DOORWAY as f32 * self.step_length() + self.across().length();
        (bounds.edge == Edge::Walls && !bounds.contains(self.start, range))
            || obstacles.any_near(Aabb::point(self.start), range.into())
    }

    fn is_narrow(&self, place: Vec2) -> bool {
        !self.terrain.is_clear(place, place + self.across())
            && !self.terrain.is_clear(place, place - self.across())
    }

    /// Whether the narrowest of the places is a neck. Along a straight line through a convex room, no
    /// place is narrower than one before it and one after it. So such a room never has a door.
    fn has_neck(&self, places: &[Vec2], doorway: Doorway) -> bool {
        let radius = self.terrain.radius;
        let widths = places.iter().map(|&place| self.width_at(place)).enumerate();
        let narrowest = widths.skip(STEPS_PAST_DOORWAY).min_by(|a, b| a.1.total_cmp(&b.1));
        let Some((neck, width)) = narrowest else { return false };
        if width > WIDEST_NECK_IN_RADII * radius {
            return false;
        }
        let is_wider = |place: Vec2| self.width_at(place) > width + WIDENING_IN_RADII * radius;
        let (before, after) = places.split_at(neck);
        let comes_from_wider = || before.iter().copied().chain(self.places_behind()).any(is_wider);
        if doorway == Doorway::Mouth {
            return comes_from_wider();
        }
        // The way out of a corner widens too, but unlike a corridor it is narrower further back.
        let is_as_wide = |place: Vec2| self.width_at(place) > width - SAME_WIDTH_IN_RADII * radius;
        after.iter().copied().any(is_wider)
            && (comes_from_wider() || self.places_behind().last().is_some_and(is_as_wide))
    }

    /// The places that the walker would pass if it went backward.
    fn places_behind(&self) -> impl Iterator<Item = Vec2> {
        let step_back = |&place: &Vec2| {
            let next = step_along_terrain(&self.terrain, place, -self.step());
            Some(self.terrain.bounds.confine_if_wrapped(next))
        };
        std::iter::successors(step_back(&self.start), step_back).take(STEPS_TO_DOORWAY)
    }

    /// How much play a body has at a place, to its left and right together.
    fn width_at(&self, place: Vec2) -> f32 {
        self.free_length(place, self.across()) + self.free_length(place, -self.across())
    }

    /// How much of an offset a body can go before it meets something.
    fn free_length(&self, from: Vec2, offset: Vec2) -> f32 {
        let Terrain { bounds, radius, .. } = self.terrain;
        let mut end = from + offset;
        if bounds.edge == Edge::Walls {
            let confined = bounds.confine(end, radius);
            let mut share = 1.0_f32;
            for axis in 0..2 {
                if confined[axis] != end[axis] && offset[axis] != 0.0 {
                    share = share.min((confined[axis] - from[axis]) / offset[axis]);
                }
            }
            end = from + offset * share.max(0.0);
        }
        // A line that crosses a wrapped edge is tried on the far side too.
        let shift = bounds.confine_if_wrapped(end) - end;
        let mut obstacle = self.terrain.sweep(from, end);
        if obstacle.is_none() && shift != Vec2::ZERO {
            obstacle = self.terrain.sweep(from + shift, end + shift);
        }
        obstacle.map_or(from.distance(end), |obstacle| obstacle.hit.distance as f32)
    }
}
