//! Chooses between the two searches, and keeps what they have learned about the obstacles.

use super::barriers::{Barriers, Fit};
use super::corner_search::CornerSearch;
use super::outline_search::OutlineSearch;
use super::outlines::Outlines;
use super::{KEPT_CLOSE_WAYPOINTS, Route};
use crate::space::bounds::{Bounds, Edge};
use crate::space::obstacles::Revision;
use crate::space::terrain::Terrain;
use glam::{DVec2, Vec2};

/// Outlines are kept for this many sizes of body. One more replaces the newest.
const MOST_CHARTS: usize = 32;
/// Each chart remembers this many of the failures that no fence explains.
const MOST_FAILURES: usize = 1024;
/// In a wrapped world, a waypoint is at most this share of the size from the last. The short way to
/// it is then the planned one, also from a little before the last.
const LONGEST_WRAPPED_LEG: f64 = 0.3;
/// When a path is straightened, each point that is tried is further on than the last by one, and by
/// the number already passed divided by this.
const STRIDE_DIVISOR: usize = 8;

/// What is known of the obstacles, for bodies of one radius.
#[derive(Default)]
struct Chart {
    radius: f32,
    /// The outlines that routes follow.
    loose: Outlines,
    /// The outlines whose fences prove that the corner search would fail.
    tight: Outlines,
    /// The bits of each start and goal that the corner search has failed for, in ascending order.
    /// They are for gaps that are too narrow for a close route, and too wide to be fenced off.
    failures: Vec<[u32; 4]>,
}

/// Working memory for planning. What it remembers saves time, and never changes a route.
#[derive(Default)]
pub struct RoutePlanner {
    corners: CornerSearch,
    outlines: OutlineSearch,
    charts: Vec<Chart>,
    /// What the charts are of.
    charted: Option<(Revision, Bounds)>,
    /// The points of the latest way that was found, and of the shortest, from the goal backward.
    path: Vec<DVec2>,
    best_path: Vec<DVec2>,
}

impl RoutePlanner {
    /// A route for a solid body, if there is one. `last` is the body's route until now.
    pub fn plan(
        &mut self,
        from: Vec2,
        goal: Vec2,
        last: &Route,
        terrain: &Terrain,
    ) -> Option<Route> {
        let bounds = terrain.bounds;
        let goal = if bounds.contains(goal, 0.0) { goal } else { bounds.confine_if_wrapped(goal) };
        if !terrain.is_free(goal) {
            return None;
        }
        let is_across_edge = bounds.is_across_edge(from, goal) && !last.stays_within_edges(goal);
        if is_across_edge {
            let image = from + bounds.offset(from, goal);
            if Barriers::new(terrain, Fit::Loose).is_clear(from.as_dvec2(), image.as_dvec2()) {
                return Some(Route::close(goal, &[goal], false));
            }
        } else if terrain.sweep_far(from, goal).is_none() {
            let mut route = Route { goal, ..Route::default() };
            route.push_front(goal);
            return Some(route);
        }
        // The corner search does not cross edges. And where it has just failed, it is likely to
        // fail again, or else to undo the progress along the close route.
        let route = if is_across_edge || (last.is_close() && is_same_journey(last, goal, terrain)) {
            self.plan_close(from, goal, terrain).or_else(|| self.plan_roomy(from, goal, terrain))
        } else {
            self.plan_roomy(from, goal, terrain).or_else(|| self.plan_close(from, goal, terrain))
        };
        if route.is_none() {
            self.note_failure(from, goal, terrain);
        }
        route
    }

    /// The index of the chart for a terrain. A change of obstacles or bounds drops all charts.
    fn chart_for(&mut self, terrain: &Terrain) -> usize {
        let revision = terrain.obstacles.revision();
        let charted = self.charted.as_ref();
        if !charted.is_some_and(|(known, bounds)| known == revision && bounds == terrain.bounds) {
            self.charts.clear();
            self.charted = Some((revision.clone(), *terrain.bounds));
        }
        self.charts.iter().position(|chart| chart.radius == terrain.radius).unwrap_or_else(|| {
            self.charts.truncate(MOST_CHARTS - 1);
            self.charts.push(Chart { radius: terrain.radius, ..Chart::default() });
            self.charts.len() - 1
        })
    }

    /// Runs the corner search, unless it is known to fail.
    fn plan_roomy(&mut self, from: Vec2, goal: Vec2, terrain: &Terrain) -> Option<Route> {
        if !self.charts.is_empty() {
            let chart = self.chart_for(terrain);
            if self.charts[chart].is_known_to_fail(from, goal, terrain) {
                return None;
            }
        }
        self.corners.plan(from, goal, terrain)
    }

    /// Sees to it that a search which has just failed is not paid for again. If it can, it finds a
    /// fence, which also answers for every other start and goal on its two sides.
    fn note_failure(&mut self, from: Vec2, goal: Vec2, terrain: &Terrain) {
        let chart = self.chart_for(terrain);
        let chart = &mut self.charts[chart];
        if chart.is_known_to_fail(from, goal, terrain) {
            return;
        }
        if can_be_fenced_in(from, terrain) {
            let barriers = Barriers::new(terrain, Fit::Tight);
            let [from, goal] = [from, goal].map(|point| point.as_dvec2());
            if self.outlines.find(from, goal, &barriers, &mut chart.tight, &mut self.path).is_none()
                && chart.tight.is_fenced_off(from, goal)
            {
                return;
            }
        }
        if chart.failures.len() == MOST_FAILURES {
            chart.failures.clear();
        }
        let failure = failure_key(from, goal);
        chart.failures.insert(chart.failures.partition_point(|known| *known < failure), failure);
    }

    /// A close route, if there is one.
    pub fn plan_close(&mut self, from: Vec2, goal: Vec2, terrain: &Terrain) -> Option<Route> {
        if !terrain.is_free(goal) {
            return None;
        }
        let chart = self.chart_for(terrain);
        let outlines = &mut self.charts[chart].loose;
        let barriers = Barriers::new(terrain, Fit::Loose);
        let start = barriers.step_clear(from.as_dvec2())?;
        let mut best_length = f64::INFINITY;
        // A wrapped world has an image of the goal in each tile. The nearest is tried first, since
        // the way to it usually rules out the others.
        let nearest = (from + terrain.bounds.offset(from, goal) - goal).as_dvec2();
        let is_nearest = |shift: &DVec2| {
            (*shift - nearest).abs().cmplt(terrain.bounds.size.as_dvec2() * 0.5).all()
                || terrain.bounds.edge != Edge::Wrap
        };
        let others = barriers.tile_shifts().filter(|shift| !is_nearest(shift));
        for shift in barriers.tile_shifts().filter(is_nearest).chain(others) {
            let image = goal.as_dvec2() + shift;
            if start.distance(image) < best_length
                && let Some(end) = barriers.step_clear(image)
                && let Some(length) =
                    self.outlines.find(start, end, &barriers, outlines, &mut self.path)
                && length < best_length
            {
                best_length = length;
                self.best_path.clear();
                self.best_path.push(image);
                self.best_path.extend_from_slice(&self.path);
            }
        }
        best_length.is_finite().then(|| straighten(from, goal, &self.best_path, terrain))
    }
}

impl Chart {
    /// True only if the corner search would fail.
    fn is_known_to_fail(&self, from: Vec2, goal: Vec2, terrain: &Terrain) -> bool {
        self.failures.binary_search(&failure_key(from, goal)).is_ok()
            || (self.tight.has_fences()
                && self.tight.is_fenced_off(from.as_dvec2(), goal.as_dvec2())
                && can_be_fenced_in(from, terrain))
    }
}

/// Whether a route to `goal` carries on from the last one. It does if the goal is the same. It also
/// does if the last was unfinished and its goal is in sight of this one, as when the goal is moving.
fn is_same_journey(last: &Route, goal: Vec2, terrain: &Terrain) -> bool {
    last.goal == goal || (last.has_more() && terrain.sweep_far(last.goal, goal).is_none())
}

fn failure_key(from: Vec2, goal: Vec2) -> [u32; 4] {
    [from.x, from.y, goal.x, goal.y].map(f32::to_bits)
}

/// Whether a body is clear of all tight capsules. One that overlaps a fence may leave on either side.
fn can_be_fenced_in(position: Vec2, terrain: &Terrain) -> bool {
    terrain.bounds.contains(position, 0.0)
        && Barriers::new(terrain, Fit::Tight).deepest(position.as_dvec2(), 0.0).is_none()
}

/// Makes a route of the start of a path, which is given from the goal backward. Each waypoint is a
/// point far along the path that is in sight of the last.
fn straighten(from: Vec2, goal: Vec2, mut path: &[DVec2], terrain: &Terrain) -> Route {
    let barriers = Barriers::new(terrain, Fit::Loose);
    let bounds = terrain.bounds;
    let mut waypoints = [goal; KEPT_CLOSE_WAYPOINTS];
    let mut position = from.as_dvec2();
    for count in 0..KEPT_CLOSE_WAYPOINTS {
        // Growing strides find roughly how far the sight goes, and a second round looks closer.
        let mut next = path.len() - 1;
        for _ in 0..2 {
            next = farthest_in_sight(position, &path[..next], &barriers).unwrap_or(next);
        }
        let leg = path[next] - position;
        let longest_legs = (leg.abs() / bounds.size.as_dvec2()).max_element() / LONGEST_WRAPPED_LEG;
        if bounds.edge == Edge::Wrap && longest_legs > 1.0 {
            position += leg / longest_legs;
            path = &path[..=next];
        } else if next == 0 {
            return Route::close(goal, &waypoints[..=count], false);
        } else {
            position = path[next];
            path = &path[..next];
        }
        waypoints[count] = bounds.confine_if_wrapped(position.as_vec2());
    }
    Route::close(goal, &waypoints, true)
}

/// The lowest index of a point that is in sight, among a sample that thins out from the end.
fn farthest_in_sight(from: DVec2, points: &[DVec2], barriers: &Barriers) -> Option<usize> {
    let last = points.len().checked_sub(1)?;
    let mut farthest = None;
    let mut passed = 0;
    loop {
        if barriers.is_clear(from, points[last - passed]) {
            farthest = Some(last - passed);
        }
        if passed == last {
            return farthest;
        }
        passed = last.min(passed + 1 + passed / STRIDE_DIVISOR);
    }
}
