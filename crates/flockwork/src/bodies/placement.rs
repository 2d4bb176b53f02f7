//! Finds places for new agents, and for solid ones that an edit has left overlapping.

use super::collide::clearance;
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::math::direction;
use crate::base::random::{RandomStream, scramble};
use crate::json::quantity::check_rectangle;
use crate::neighbors::grid::Grid;
use crate::scene::format::Spawn;
use crate::space::bounds::{Bounds, Edge};
use crate::state::State;
use glam::Vec2;
use std::f32::consts::PI;

/// Where a spawn puts its agents.
#[derive(Clone, Copy)]
pub enum Region {
    Point(Vec2),
    Disc(Vec2, f32),
    Box(Vec2, Vec2),
}

/// Discs dropped at random stop finding room at about this share of an area.
const JAM: f32 = 0.45;
/// One agent that misses this often ends the spawn.
const TRIES: u32 = 400;
const GOLDEN_ANGLE: f32 = 2.399_963_3;

impl Region {
    pub fn of(spawn: &Spawn, bounds: &Bounds, body_radius: f32) -> Result<Self> {
        let region = match (spawn.at, spawn.radius, spawn.min, spawn.max) {
            (Some(at), None, None, None) => Self::Point(at.get()),
            (at, Some(radius), None, None) => match at.map_or(bounds.middle(), |at| at.get()) {
                at if radius.precise() == 0.0 => Self::Point(at),
                at => Self::Disc(at, radius.get()),
            },
            (None, None, Some(min), Some(max)) => {
                if min.get().cmpgt(max.get()).any() {
                    check_rectangle(min, max)?;
                }
                Self::Box(min.get(), max.get())
            }
            (None, None, None, None) if bounds.edge == Edge::Open => {
                Self::Disc(Vec2::ZERO, (spawn.count as f32).sqrt() * body_radius * (0.8 / 0.28))
            }
            (None, None, None, None) => Self::Box(bounds.min, bounds.max),
            (_, _, min, _) => {
                let cause = "Give \"at\", or \"at\" and \"radius\", or \"min\" and \"max\".";
                return Err(Error::invalid(cause).within(if min.is_some() {
                    "min"
                } else {
                    "max"
                }));
            }
        };
        let (near, key) = match region {
            Self::Point(at) => (at, "at"),
            Self::Disc(at, radius) => {
                (at + (bounds.confine(at, 0.0) - at).clamp_length_max(radius * 1.001), "at")
            }
            Self::Box(min, max) => (bounds.middle().clamp(min, max), "min"),
        };
        if bounds.edge == Edge::Walls
            && near.distance(bounds.confine(near, 0.0)) > 1e-6 * bounds.largest_coordinate()
        {
            return Err(Error::invalid("That is outside the walls.").within(key));
        }
        Ok(region)
    }

    /// The part of its bounding box that is inside any walls.
    fn clipped(&self, bounds: &Bounds) -> (Vec2, Vec2) {
        let (low, high) = match *self {
            Self::Point(at) => (at, at),
            Self::Disc(at, radius) => (at - radius, at + radius),
            Self::Box(low, high) => (low, high),
        };
        if bounds.edge == Edge::Walls {
            (bounds.confine(low, 0.0), bounds.confine(high, 0.0))
        } else {
            (low, high)
        }
    }

    /// An evenly random point of the region, in the field.
    pub fn sample(&self, bounds: &Bounds, stream: &mut RandomStream) -> Vec2 {
        let (low, high) = self.clipped(bounds);
        let mut point = low;
        for _ in 0..40 {
            point = Vec2::new(stream.between(low.x, high.x), stream.between(low.y, high.y));
            if !matches!(*self, Self::Disc(at, radius) if point.distance(at) > radius) {
                break;
            }
        }
        bounds.confine(point, 0.0)
    }

    /// Places a solid agent for each stream, clear of everything else. With `gathers`, those that
    /// cannot all stand on a single point stand round it.
    pub fn place_solids(
        &self,
        state: &State,
        (radius, gathers): (f32, bool),
        streams: &mut dyn ExactSizeIterator<Item = RandomStream>,
    ) -> Result<Vec<Vec2>> {
        let (bounds, count) = (&state.environment.bounds, streams.len());
        let no_room = |fit: usize| {
            let cause = format!(
                "There is no room there for {count} without overlap: about {fit} would fit."
            );
            Err(Error::new(ErrorCode::NoRoom, cause).within("count"))
        };
        let spirals = gathers && matches!(self, Self::Point(_));
        let (low, high) = self.clipped(bounds);
        let mut size = if spirals { Vec2::splat(1e9) } else { high - low + 2.0 * radius };
        if bounds.edge != Edge::Open {
            size = size.min(bounds.size);
        }
        let share = if let Self::Disc(..) = self { JAM * PI / 4.0 } else { JAM };
        // The cap is above any count, and keeps sums within the 32 bits that wasm has.
        let estimate = (share * size.x * size.y / (PI * radius * radius)).min(1e8) as usize;
        if estimate > 5000 && count > estimate + estimate / 8 && !spirals {
            return no_room(estimate);
        }
        let terrain = state.environment.terrain(radius);
        let mut crowd = Crowd::new(state, radius, count.min(3 * estimate + 16));
        let mut turn = 0.0f32;
        for mut stream in streams {
            let mut candidate = || match *self {
                Self::Point(at) if gathers => {
                    turn += 1.0;
                    bounds.confine_if_wrapped(
                        at + direction(turn * GOLDEN_ANGLE) * ((turn - 1.0).sqrt() * radius),
                    )
                }
                _ => self.sample(bounds, &mut stream),
            };
            match (0..TRIES)
                .map(|_| candidate())
                .find(|&at| terrain.is_free(at) && crowd.has_room(at, radius, None))
            {
                Some(at) => crowd.add(at, radius),
                None => return no_room(crowd.added.len() - crowd.added.len() / 10),
            }
        }
        Ok(crowd.added.into_iter().map(|added| added.at).collect())
    }
}

struct Added {
    at: Vec2,
    radius: f32,
    next: u32,
}

/// The solid agents that are there, and those placed since.
struct Crowd<'a> {
    state: &'a State,
    grid: Grid,
    /// The largest radius of either.
    largest: f32,
    /// Chains of `added`, by the hash of a cell.
    buckets: Vec<u32>,
    added: Vec<Added>,
    /// The width of a cell: more than any two added discs need between their centres.
    width: f32,
}

impl<'a> Crowd<'a> {
    /// Ready for `expected` more discs of at most `radius`.
    fn new(state: &'a State, radius: f32, expected: usize) -> Self {
        let solid = (0..).zip(&state.archetypes.compiled).filter(|(_, role)| role.is_solid());
        let largest = solid.clone().fold(radius, |most, (_, role)| most.max(role.radius));
        let (mut grid, mut runs) = (Grid::default(), Vec::new());
        state
            .agents
            .collect_slots(&solid.map(|(archetype, _)| archetype).collect::<Vec<_>>(), &mut runs);
        grid.build(&state.agents.columns, &runs, radius + largest, &state.environment.bounds);
        let buckets = vec![u32::MAX; (2 * expected).next_power_of_two()];
        Self { state, grid, largest, buckets, added: Vec::new(), width: 2.2 * radius }
    }

    fn bucket(&self, at: Vec2, right: i64, up: i64) -> usize {
        let cell = |value: f32, step: i64| {
            ((f64::from(value) / f64::from(self.width)).floor() as i64).wrapping_add(step) as u64
        };
        (scramble(scramble(cell(at.x, right)) ^ cell(at.y, up)) % self.buckets.len() as u64)
            as usize
    }

    fn add(&mut self, at: Vec2, radius: f32) {
        let bucket = self.bucket(at, 0, 0);
        let next = std::mem::replace(&mut self.buckets[bucket], self.added.len() as u32);
        self.added.push(Added { at, radius, next });
    }

    /// Whether a disc fits at `at`. Of those who were there, only the ones that `minds` count.
    fn has_room(&self, at: Vec2, radius: f32, minds: Option<&dyn Fn(usize) -> bool>) -> bool {
        let bounds = &self.state.environment.bounds;
        // One who is being checked in place may stand closer than a newcomer is put.
        let needs = |other: f32| {
            if minds.is_some() { radius + other } else { clearance(radius + other, at, bounds) }
        };
        let mut has_room = true;
        self.grid.within(at, needs(self.largest), bounds, |slot, offset| {
            has_room &= offset.length() >= needs(self.state.role(slot).radius)
                || minds.is_some_and(|minds| !minds(slot));
        });
        let images = |axis: usize| {
            let is_near =
                |edge: f32| bounds.edge == Edge::Wrap && (at[axis] - edge).abs() < self.width;
            let shifts =
                [(true, 0.0), (is_near(bounds.min[axis]), 1.0), (is_near(bounds.max[axis]), -1.0)];
            shifts
                .into_iter()
                .filter(|shift| shift.0)
                .map(move |shift| at[axis] + shift.1 * bounds.size[axis])
        };
        for image in images(0).flat_map(|x| images(1).map(move |y| Vec2::new(x, y))) {
            for cell in 0..9 {
                let mut next = self.buckets[self.bucket(image, cell % 3 - 1, cell / 3 - 1)];
                while let Some(added) = self.added.get(next as usize).filter(|_| has_room) {
                    has_room = bounds.offset(at, added.at).length() >= needs(added.radius);
                    next = added.next;
                }
            }
        }
        has_room
    }
}

/// Puts each solid agent that overlaps an obstacle, a wall or an older agent at the nearest
/// free place. One for whom there is none stays, and may only move away from what it overlaps.
pub fn settle(state: &mut State) {
    let columns = &state.agents.columns;
    let largest = state
        .archetypes
        .compiled
        .iter()
        .filter(|role| role.is_solid())
        .map(|role| role.radius)
        .reduce(f32::max);
    let Some(largest) = largest else { return };
    let mut crowd = Crowd::new(state, largest, columns.len());
    let mut is_displaced = vec![false; columns.len()];
    let solids = || columns.in_id_order().filter(|&slot| state.role(slot).is_solid());
    for slot in solids() {
        let (at, radius) = (columns.position(slot), state.role(slot).radius);
        let is_older = |other: usize| columns.id[other] < columns.id[slot] && !is_displaced[other];
        // A body that has slid along an obstacle may be a rounding error closer than its radius.
        is_displaced[slot] = !state.environment.terrain(radius * 0.9999).is_free(at)
            || !crowd.has_room(at, radius, Some(&is_older));
    }
    let mut moves = Vec::new();
    for slot in solids().filter(|&slot| is_displaced[slot]) {
        let (at, radius) = (columns.position(slot), state.role(slot).radius);
        let has_room =
            |spot| crowd.has_room(spot, radius * 1.001, Some(&|other| !is_displaced[other]));
        let spot =
            state.environment.terrain(radius).nearest_free_place(at, &has_room).unwrap_or(at);
        crowd.add(spot, radius);
        moves.push((slot, spot));
    }
    moves.into_iter().for_each(|(slot, spot)| state.agents.columns.set_position(slot, spot));
}
