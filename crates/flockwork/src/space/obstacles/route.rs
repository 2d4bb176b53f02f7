//! Routes round obstacles: A* over points beside their corners. Only obstacles that turn out
//! to be in the way are looked at, so a far-off forest costs nothing.

use super::Terrain;
use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};
use std::f64::consts::FRAC_1_SQRT_2 as DIAGONAL;

const KEPT: usize = 4;

/// The first few waypoints of a way to `goal`. When they run out before it, the rest is
/// planned from there. So a route has a fixed size and is never allocated.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Route {
    pub goal: Vec2,
    /// The next waypoint is the last of the first `count`.
    points: [Vec2; KEPT],
    count: u8,
    is_partial: bool,
}

impl Route {
    /// The waypoints still to come, in order.
    pub fn ahead(&self) -> impl Iterator<Item = Vec2> {
        self.points.iter().take(self.count.into()).rev().copied()
    }

    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    pub fn has_more(&self) -> bool {
        self.count > 0 || self.is_partial
    }

    /// Takes the next waypoint for a body that is at `from`.
    pub fn advance(
        &mut self,
        from: Vec2,
        terrain: &Terrain,
        planner: &mut Planner,
    ) -> Option<Vec2> {
        if self.count == 0 && self.is_partial {
            *self = planner.plan(from, self.goal, terrain).unwrap_or_default();
        }
        let next = self.ahead().next()?;
        self.count -= 1;
        Some(next)
    }
}

/// The corners of an octagon round the unit circle are this far out, with some to spare.
const OCTAGON: f64 = 1.09;
const COMPASS: [[f64; 2]; 8] = [
    [1.0, 0.0],
    [DIAGONAL, DIAGONAL],
    [0.0, 1.0],
    [-DIAGONAL, DIAGONAL],
    [-1.0, 0.0],
    [-DIAGONAL, -DIAGONAL],
    [0.0, -1.0],
    [DIAGONAL, -DIAGONAL],
];
/// A search gives up after this many lines of sight, so that one tick cannot hang on a maze.
const MOST_SIGHTINGS: u32 = 100_000;

struct Stop {
    at: Vec2,
    cost: f32,
    previous: usize,
    is_done: bool,
}

/// Working memory for planning.
pub struct Planner {
    /// The start, the goal, and then the corners of each known obstacle.
    stops: Vec<Stop>,
    /// Each known obstacle's index, and its stops.
    known: Vec<(usize, std::ops::Range<usize>)>,
    /// The entries of `known` that are in the way as seen from the present stop.
    in_the_way: Vec<usize>,
}

impl Default for Planner {
    fn default() -> Self {
        let (known, in_the_way) = (Vec::with_capacity(16), Vec::with_capacity(16));
        Self { stops: Vec::with_capacity(256), known, in_the_way }
    }
}

const GOAL: usize = 1;

impl Planner {
    /// The shortest route by way of corners, if there is one.
    pub fn plan(&mut self, from: Vec2, goal: Vec2, terrain: &Terrain) -> Option<Route> {
        if !terrain.is_free(goal) {
            return None;
        }
        self.stops.clear();
        self.known.clear();
        self.stops.push(Stop { at: from, cost: 0.0, previous: 0, is_done: false });
        self.stops.push(Stop { at: goal, cost: f32::INFINITY, previous: 0, is_done: false });
        let (mut here, mut sightings) = (0, 0);
        while here != GOAL {
            self.stops[here].is_done = true;
            self.in_the_way.clear();
            self.look(here, GOAL, terrain);
            let mut next = 0;
            while let Some(&entry) = self.in_the_way.get(next) {
                for corner in self.known[entry].1.clone() {
                    self.look(here, corner, terrain);
                    sightings += 1;
                }
                next += 1;
                if sightings > MOST_SIGHTINGS {
                    return None;
                }
            }
            let estimate = |stop: &Stop| stop.cost + stop.at.distance(goal);
            let open = self
                .stops
                .iter()
                .enumerate()
                .filter(|(_, stop)| !stop.is_done && stop.cost.is_finite());
            here = open.min_by(|a, b| estimate(a.1).total_cmp(&estimate(b.1)))?.0;
        }
        let mut route = Route { goal, ..Route::default() };
        while here != 0 {
            if usize::from(route.count) == KEPT {
                route.points.copy_within(1.., 0);
                (route.count, route.is_partial) = (route.count - 1, true);
            }
            route.points[usize::from(route.count)] = self.stops[here].at;
            route.count += 1;
            here = self.stops[here].previous;
        }
        Some(route)
    }

    /// Takes the straight way from one stop to another if it is better, or notes what blocks it.
    fn look(&mut self, from: usize, to: usize, terrain: &Terrain) {
        let (a, b) = (self.stops[from].at, self.stops[to].at);
        let cost = self.stops[from].cost + a.distance(b);
        if cost >= self.stops[to].cost {
            return;
        }
        let Some((obstacle, _)) = terrain.sweep(a, b) else {
            (self.stops[to].cost, self.stops[to].previous) = (cost, from);
            return;
        };
        let entry = self.known.iter().position(|known| known.0 == obstacle);
        let entry = entry.unwrap_or_else(|| self.meet(obstacle, terrain));
        if !self.in_the_way.contains(&entry) {
            self.in_the_way.push(entry);
        }
    }

    fn meet(&mut self, obstacle: usize, terrain: &Terrain) -> usize {
        let shape = &terrain.obstacles.list()[obstacle].shape;
        let reach = (shape.rim + 1.2 * f64::from(terrain.radius)) * OCTAGON;
        let first = self.stops.len();
        for corner in &shape.points {
            for way in COMPASS {
                let at = (corner + DVec2::from(way) * reach).as_vec2();
                if terrain.is_free(at) {
                    self.stops.push(Stop { at, cost: f32::INFINITY, previous: 0, is_done: false });
                }
            }
        }
        self.known.push((obstacle, first..self.stops.len()));
        self.known.len() - 1
    }
}
