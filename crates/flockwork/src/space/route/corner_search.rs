//! The quick search for a route: A* over a visibility graph of points beside obstacles' corners.
//!
//! The graph is built as the search goes. Only obstacles that turn out to be in the way get nodes,
//! so a far-off forest costs nothing. Its routes are short and give obstacles a wide berth, but it
//! misses narrow ways, and those that lead past corners which another obstacle buries.
//!
//! Saved runs depend on every bit of the routes that it finds.

use super::Route;
use crate::space::terrain::Terrain;
use glam::{DVec2, Vec2};
use std::f64::consts::FRAC_1_SQRT_2 as DIAGONAL;
use std::ops::Range;

/// Each corner of an obstacle gets a node in each of these directions: an octagon round it.
pub const COMPASS: [[f64; 2]; 8] = [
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
const MOST_SIGHT_TESTS: usize = 100_000;
/// The search's time grows with the square of a polygon's corners. Above this many, it gives up
/// sooner: a line of sight to the polygon counts once for every [`CORNERS_PER_SIGHT_TEST`].
const MANY_CORNERS: usize = 256;
const CORNERS_PER_SIGHT_TEST: usize = 64;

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
    /// What looking at all of those counts for, in lines of sight.
    sight_tests: usize,
}

/// Working memory for the search.
pub struct CornerSearch {
    /// The start, the goal, and then the nodes of each known obstacle.
    nodes: Vec<Node>,
    known: Vec<KnownObstacle>,
    /// By obstacle: its entry in `known`. It is never cleared, so that entry must be checked.
    entry_by_obstacle: Vec<usize>,
    /// The entries of `known` that are in the way as seen from the present node.
    blockers: Vec<usize>,
}

impl Default for CornerSearch {
    /// It starts with room for an ordinary search, so that a warm tick does not allocate.
    fn default() -> Self {
        Self {
            nodes: Vec::with_capacity(256),
            known: Vec::with_capacity(16),
            entry_by_obstacle: Vec::new(),
            blockers: Vec::with_capacity(16),
        }
    }
}

impl CornerSearch {
    /// The shortest route by way of corners, if it finds one. The body must fit at `goal`.
    pub fn plan(&mut self, from: Vec2, goal: Vec2, terrain: &Terrain) -> Option<Route> {
        self.nodes.clear();
        self.known.clear();
        self.entry_by_obstacle.resize(terrain.obstacles.list().len(), 0);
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
                sight_tests += self.known[blocker].sight_tests;
                if sight_tests > MOST_SIGHT_TESTS {
                    return None;
                }
                for node in self.known[blocker].nodes.clone() {
                    self.relax(current, node, terrain);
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
        let Some(hit) = terrain.sweep_far(start, end) else {
            self.nodes[to].cost = cost;
            self.nodes[to].previous = from;
            return;
        };
        let entry = self.entry_by_obstacle[hit.index];
        let is_known = self.known.get(entry).is_some_and(|known| known.index == hit.index);
        let blocker = if is_known { entry } else { self.add_obstacle(hit.index, terrain) };
        if !self.blockers.contains(&blocker) {
            self.blockers.push(blocker);
        }
    }

    /// Adds the nodes round an obstacle's corners, and returns its entry in `known`.
    fn add_obstacle(&mut self, index: usize, terrain: &Terrain) -> usize {
        let shape = &terrain.obstacles.list()[index].shape;
        let reach = (shape.rim + BERTH * f64::from(terrain.radius)) * OCTAGON_RADIUS;
        let first = self.nodes.len();
        let corner_count = shape.points.len();
        let weight =
            if corner_count > MANY_CORNERS { corner_count / CORNERS_PER_SIGHT_TEST } else { 1 };
        // Even to make the nodes of a huge polygon takes too long. The search ends when it gets there.
        let is_too_large = corner_count * COMPASS.len() * weight > MOST_SIGHT_TESTS;
        for corner in if is_too_large { &[][..] } else { &shape.points } {
            for way in COMPASS {
                let position = (corner + DVec2::from(way) * reach).as_vec2();
                if terrain.is_free(position) {
                    self.nodes.push(Node::unreached(position));
                }
            }
        }
        let nodes = first..self.nodes.len();
        let sight_tests = if is_too_large { MOST_SIGHT_TESTS + 1 } else { nodes.len() * weight };
        self.entry_by_obstacle[index] = self.known.len();
        self.known.push(KnownObstacle { index, nodes, sight_tests });
        self.known.len() - 1
    }
}
