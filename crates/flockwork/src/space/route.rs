//! Routes round obstacles: A* over a visibility graph of points beside their corners.
//!
//! The graph is built as the search goes. Only obstacles that turn out to be in the way get nodes,
//! so a far-off forest costs nothing.

use super::terrain::Terrain;
use glam::{DVec2, Vec2};
use std::f64::consts::FRAC_1_SQRT_2 as DIAGONAL;
use std::ops::Range;

/// How many waypoints a route keeps.
pub const KEPT_WAYPOINTS: usize = 4;

/// The first few waypoints of a way to `goal`. When they run out before it, the rest is
/// planned from there. So a route has a fixed size and is never allocated.
#[derive(Clone, Copy, Default)]
pub struct Route {
    pub goal: Vec2,
    /// A stack: the next waypoint is the last of the first `count`.
    pub waypoints: [Vec2; KEPT_WAYPOINTS],
    pub count: u8,
    /// Whether the waypoints end before the goal.
    pub is_partial: bool,
}

impl Route {
    /// The waypoints still to come, in order.
    pub fn ahead(&self) -> impl Iterator<Item = Vec2> {
        self.waypoints.iter().take(self.count.into()).rev().copied()
    }

    pub fn has_more(&self) -> bool {
        self.count > 0 || self.is_partial
    }

    /// Takes the next waypoint for a body that is at `from`.
    pub fn advance(
        &mut self,
        from: Vec2,
        terrain: &Terrain,
        planner: &mut RoutePlanner,
    ) -> Option<Vec2> {
        if self.count == 0 && self.is_partial {
            *self = planner.plan(from, self.goal, terrain).unwrap_or_default();
        }
        let next = self.ahead().next()?;
        self.count -= 1;
        Some(next)
    }

    /// Puts a waypoint before the others. If there is no room, the furthest is dropped.
    fn push_front(&mut self, waypoint: Vec2) {
        if usize::from(self.count) == KEPT_WAYPOINTS {
            self.waypoints.copy_within(1.., 0);
            self.count -= 1;
            self.is_partial = true;
        }
        self.waypoints[usize::from(self.count)] = waypoint;
        self.count += 1;
    }
}

/// Each corner of an obstacle gets a node in each of these directions: an octagon round it.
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
/// An octagon whose sides clear the unit circle has corners 1 / cos(π / 8) = 1.082 out. This has
/// some to spare.
const OCTAGON_RADIUS: f64 = 1.09;
/// A route passes an obstacle at this many body radii.
const BERTH: f64 = 1.2;
/// A search gives up after this many lines of sight, so that one tick cannot hang on a maze.
const MOST_SIGHT_TESTS: u32 = 100_000;

/// The indexes of the first two nodes.
const START: usize = 0;
const GOAL: usize = 1;

struct Node {
    position: Vec2,
    /// The length of the best known way from the start, and the node before this one on it.
    cost: f32,
    previous: usize,
    /// Whether the search has gone on from it already.
    is_closed: bool,
}

impl Node {
    fn unreached(position: Vec2) -> Self {
        Self { position, cost: f32::INFINITY, previous: START, is_closed: false }
    }
}

/// An obstacle that has blocked some line of sight.
struct KnownObstacle {
    index: usize,
    nodes: Range<usize>,
}

/// Working memory for planning.
pub struct RoutePlanner {
    /// The start, the goal, and then the nodes of each known obstacle.
    nodes: Vec<Node>,
    known: Vec<KnownObstacle>,
    /// The entries of `known` that are in the way as seen from the present node.
    blockers: Vec<usize>,
}

impl Default for RoutePlanner {
    /// It starts with room for an ordinary search, so that a warm tick does not allocate.
    fn default() -> Self {
        Self {
            nodes: Vec::with_capacity(256),
            known: Vec::with_capacity(16),
            blockers: Vec::with_capacity(16),
        }
    }
}

impl RoutePlanner {
    /// The shortest route by way of corners, if there is one.
    pub fn plan(&mut self, from: Vec2, goal: Vec2, terrain: &Terrain) -> Option<Route> {
        if !terrain.is_free(goal) {
            return None;
        }
        self.nodes.clear();
        self.known.clear();
        self.nodes.push(Node { cost: 0.0, ..Node::unreached(from) });
        self.nodes.push(Node::unreached(goal));

        let mut current = START;
        let mut sight_tests = 0;
        while current != GOAL {
            self.nodes[current].is_closed = true;
            // Look at the goal, then at the corners of what blocks it, then at the corners of what
            // blocks those, and so on. The list of blockers grows while it is walked.
            self.blockers.clear();
            self.relax(current, GOAL, terrain);
            let mut next = 0;
            while let Some(&blocker) = self.blockers.get(next) {
                for node in self.known[blocker].nodes.clone() {
                    self.relax(current, node, terrain);
                    sight_tests += 1;
                }
                if sight_tests > MOST_SIGHT_TESTS {
                    return None;
                }
                next += 1;
            }
            current = self.most_promising(goal)?;
        }

        let mut route = Route { goal, ..Route::default() };
        while current != START {
            route.push_front(self.nodes[current].position);
            current = self.nodes[current].previous;
        }
        Some(route)
    }

    /// The open node with the least cost plus straight distance to the goal.
    fn most_promising(&self, goal: Vec2) -> Option<usize> {
        let estimate = |node: &Node| node.cost + node.position.distance(goal);
        let nodes = self.nodes.iter().enumerate();
        let open = nodes.filter(|(_, node)| !node.is_closed && node.cost.is_finite());
        let (index, _) = open.min_by(|(_, a), (_, b)| estimate(a).total_cmp(&estimate(b)))?;
        Some(index)
    }

    /// Takes the straight way from one node to another if it is better, or notes what blocks it.
    fn relax(&mut self, from: usize, to: usize, terrain: &Terrain) {
        let start = self.nodes[from].position;
        let end = self.nodes[to].position;
        let cost = self.nodes[from].cost + start.distance(end);
        if cost >= self.nodes[to].cost {
            return;
        }
        let Some(hit) = terrain.sweep(start, end) else {
            self.nodes[to].cost = cost;
            self.nodes[to].previous = from;
            return;
        };
        let blocker = match self.known.iter().position(|known| known.index == hit.index) {
            Some(blocker) => blocker,
            None => self.add_obstacle(hit.index, terrain),
        };
        if !self.blockers.contains(&blocker) {
            self.blockers.push(blocker);
        }
    }

    /// Adds the nodes round an obstacle's corners, and returns its entry in `known`.
    fn add_obstacle(&mut self, index: usize, terrain: &Terrain) -> usize {
        let shape = &terrain.obstacles.list()[index].shape;
        let reach = (shape.rim + BERTH * f64::from(terrain.radius)) * OCTAGON_RADIUS;
        let first = self.nodes.len();
        for corner in &shape.points {
            for way in COMPASS {
                let position = (corner + DVec2::from(way) * reach).as_vec2();
                if terrain.is_free(position) {
                    self.nodes.push(Node::unreached(position));
                }
            }
        }
        self.known.push(KnownObstacle { index, nodes: first..self.nodes.len() });
        self.known.len() - 1
    }
}
