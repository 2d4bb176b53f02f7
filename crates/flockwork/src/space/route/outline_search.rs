//! The thorough search for a route: A* along the outlines of the obstacles, and across between them.
//!
//! Its nodes are the starts of the outlines' pieces. From one, it may go
//!
//! - along the outline, either way;
//! - straight toward the goal, where that line is a tangent, as far as the next outline;
//! - along a shortcut, which is a tangent that leads to some outline.
//!
//! The outlines keep 4% to 5% of the body's radius clear of the obstacles (see `barriers.rs`), so a
//! gap with less to spare is closed to this search.
//!
//! The first two links find a way whenever the outlines leave one. Among just the outlines met so
//! far, the shortest way ends with a tangent to the goal. That line either gets there or meets a new
//! outline, and the outlines are finite. The shortcuts only make the way shorter. No node has more
//! than a few links, so the time grows about in step with the number of corners.

use super::barriers::{Barriers, EdgeId, Line};
use super::capsule::is_cap;
use super::corner_search::COMPASS;
use super::outlines::{Landing, Outlines, RayEnd};
use glam::DVec2;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The best known way to a node, or to the goal.
#[derive(Clone, Copy)]
struct Arrival {
    cost: f64,
    /// The node before it. There is none before the first.
    previous: Option<usize>,
    /// Where the way from there leaves one outline, and where it lands on another.
    departure: Option<DVec2>,
    landing: Option<DVec2>,
}

impl Arrival {
    const NONE: Self = Self { cost: f64::INFINITY, previous: None, departure: None, landing: None };
}

/// An entry of the open list. The bits of positive numbers sort as the numbers do.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct OpenNode {
    estimate_bits: u64,
    /// Ties go by these two, since the index depends on what was cached.
    edge: EdgeId,
    along_bits: u64,
    index: usize,
}

/// Working memory for the search.
#[derive(Default)]
pub struct OutlineSearch {
    /// By piece. Between searches, all are [`Arrival::NONE`].
    arrivals: Vec<Arrival>,
    reached: Vec<usize>,
    open: BinaryHeap<Reverse<OpenNode>>,
    /// By outline: whether this search has landed on it.
    is_met: Vec<bool>,
}

impl OutlineSearch {
    /// Finds a way between two points that are outside all capsules, and gives its length. `path`
    /// gets its points, from `goal` back to `start`.
    pub fn find(
        &mut self,
        start: DVec2,
        goal: DVec2,
        barriers: &Barriers,
        outlines: &mut Outlines,
        path: &mut Vec<DVec2>,
    ) -> Option<f64> {
        if outlines.is_fenced_off(start, goal) {
            return None;
        }
        self.open.clear();
        self.is_met.clear();
        let mut query = Query {
            memory: self,
            barriers,
            outlines,
            start,
            goal,
            at_goal: Arrival::NONE,
            is_fenced_off: false,
        };
        query.run();
        let length = query.at_goal.cost;
        if length.is_finite() {
            query.write_path(path);
        }
        for node in self.reached.drain(..) {
            self.arrivals[node] = Arrival::NONE;
        }
        length.is_finite().then_some(length)
    }
}

/// One search.
struct Query<'a> {
    memory: &'a mut OutlineSearch,
    barriers: &'a Barriers<'a>,
    outlines: &'a mut Outlines,
    start: DVec2,
    goal: DVec2,
    at_goal: Arrival,
    /// Whether it has met an outline that lies between the start and the goal.
    is_fenced_off: bool,
}

impl Query<'_> {
    fn run(&mut self) {
        self.leave_start();
        while !self.is_fenced_off
            && let Some(Reverse(node)) = self.memory.open.pop()
            && f64::from_bits(node.estimate_bits) < self.at_goal.cost
        {
            // A node is listed again when a better way to it is found. Its older entry is skipped.
            if node.estimate_bits == self.estimate(node.index).to_bits() {
                self.expand(node.index);
            }
        }
    }

    fn estimate(&self, node: usize) -> f64 {
        self.memory.arrivals[node].cost + self.outlines.pieces[node].position.distance(self.goal)
    }

    /// Looks toward the goal, toward the outline that the start is beside, and all round.
    fn leave_start(&mut self) {
        let here = Arrival { cost: 0.0, ..Arrival::NONE };
        self.head_for_goal(self.start, None, here);
        if self.at_goal.cost.is_finite() {
            return;
        }
        let nearest = self.barriers.deepest(self.start, self.barriers.body_radius());
        let inward = nearest.map(|(_, normal)| -normal);
        for dir in inward.into_iter().chain(COMPASS.map(DVec2::from)) {
            if let Some(landing) = self.outlines.land(self.start, dir, None, self.barriers) {
                self.cross(self.start, landing, here);
            }
        }
    }

    fn expand(&mut self, node: usize) {
        let position = self.outlines.pieces[node].position;
        let cost = self.memory.arrivals[node].cost;
        let here = Arrival { cost, previous: Some(node), ..Arrival::NONE };
        let previous = self.outlines.previous(node);
        self.relax(position, self.outlines.next(node), here);
        self.relax(position, previous, here);
        self.try_tangent(position, node, 1.0, here);
        self.try_tangent(position, previous, -1.0, here);
        for landing in self.outlines.shortcuts(node, self.barriers).into_iter().flatten() {
            self.cross(position, landing, here);
        }
    }

    /// Heads for the goal from a piece that starts or ends at `from`, if it has a tangent to there.
    /// `turn` is 1 to go along the piece counter-clockwise, and −1 to go clockwise.
    fn try_tangent(&mut self, from: DVec2, piece: usize, turn: f64, here: Arrival) {
        let run = self.outlines.pieces[piece].run;
        if !is_cap(run.start.along) {
            return;
        }
        let capsule = self.barriers.capsule(run.start.edge);
        if let Some(along) = capsule.tangent_toward(run.start.along.floor(), self.goal, turn)
            && (run.start.along..=run.end).contains(&along)
        {
            let point = capsule.point_at(along);
            let cost = here.cost + from.distance(point);
            let departed = Arrival { cost, departure: Some(point), ..here };
            self.head_for_goal(point, Some(run.start.edge), departed);
        }
    }

    /// Goes straight toward the goal. `here` is the way to `from`, as in the next two functions.
    fn head_for_goal(&mut self, from: DVec2, own: Option<EdgeId>, here: Arrival) {
        let (dir, distance) = (self.goal - from).normalize_and_length();
        let ray = Line { origin: from, dir, least: 0.0, most: distance };
        match self.outlines.cast(&ray, own, self.barriers) {
            RayEnd::Nothing if here.cost + distance < self.at_goal.cost => {
                self.at_goal = Arrival { cost: here.cost + distance, ..here };
            }
            RayEnd::Outline(landing) => self.cross(from, landing, here),
            RayEnd::Nothing | RayEnd::Untraceable => {}
        }
    }

    /// Goes to where a ray has landed, and from there to both ends of that piece.
    fn cross(&mut self, from: DVec2, landing: Landing, here: Arrival) {
        self.memory.is_met.resize(self.outlines.outline_count(), false);
        if self.memory.arrivals.len() < self.outlines.pieces.len() {
            self.memory.arrivals.resize(self.outlines.pieces.len(), Arrival::NONE);
        }
        let outline = self.outlines.pieces[landing.piece].outline;
        if !std::mem::replace(&mut self.memory.is_met[outline], true) {
            self.is_fenced_off |= self.outlines.try_as_fence(outline, self.start, self.goal);
        }
        let cost = here.cost + from.distance(landing.point);
        let landed = Arrival { cost, landing: Some(landing.point), ..here };
        self.relax(landing.point, landing.piece, landed);
        self.relax(landing.point, self.outlines.next(landing.piece), landed);
    }

    /// Takes the straight way from a point to a node, if it is better than the best known.
    fn relax(&mut self, from: DVec2, node: usize, here: Arrival) {
        let piece = &self.outlines.pieces[node];
        let cost = here.cost + from.distance(piece.position);
        let best = &mut self.memory.arrivals[node];
        if cost >= best.cost {
            return;
        }
        if best.cost.is_infinite() {
            self.memory.reached.push(node);
        }
        *best = Arrival { cost, ..here };
        let entry = OpenNode {
            estimate_bits: self.estimate(node).to_bits(),
            edge: piece.run.start.edge,
            along_bits: piece.run.start.along.to_bits(),
            index: node,
        };
        self.memory.open.push(Reverse(entry));
    }

    fn write_path(&self, path: &mut Vec<DVec2>) {
        path.clear();
        path.push(self.goal);
        let mut arrival = &self.at_goal;
        loop {
            path.extend(arrival.landing);
            path.extend(arrival.departure);
            let Some(node) = arrival.previous else { break };
            path.push(self.outlines.pieces[node].position);
            arrival = &self.memory.arrivals[node];
        }
        path.push(self.start);
    }
}
