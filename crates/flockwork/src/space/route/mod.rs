//! Routes round obstacles.
//!
//! There are two searches, and [`planner`] chooses between them. [`corner_search`] is quick, and
//! gives a *roomy* route. [`outline_search`] finds a way wherever a body 5% wider would have one,
//! and gives a *close* route, which may brush past obstacles and whose corners must not be cut.

mod barriers;
mod capsule;
mod corner_search;
mod outline_search;
mod outlines;
mod planner;
mod tracing;

pub use planner::RoutePlanner;

use super::bounds::Bounds;
use super::terrain::Terrain;
use barriers::{Barriers, Fit};
use glam::Vec2;

/// How many waypoints a route keeps.
pub const KEPT_WAYPOINTS: usize = 4;
/// A close route keeps one fewer, since its last entry holds [`CLOSE_MARK`].
const KEPT_CLOSE_WAYPOINTS: usize = KEPT_WAYPOINTS - 1;

/// In the last entry of `waypoints`, this says that the route is close. No world has such a place.
const CLOSE_MARK: Vec2 = Vec2::MAX;
/// In the first entry of a finished route, this says that the body has since got another target.
const LEFT_MARK: Vec2 = Vec2::MIN;

/// A body that is this many radii from a waypoint is on it. It slides past what it then brushes.
const ON_WAYPOINT_RADII: f32 = 0.1;

/// The first few waypoints of a way to `goal`. When they run out before it, the rest is
/// planned from there. So a route has a fixed size and is never allocated.
///
/// The released snapshot format has just these four fields. So whatever else a route must remember is
/// kept in the spare entries of `waypoints`, which are those from `count` on:
///
/// | Entry | What it holds |
/// | --- | --- |
/// | `count` | The waypoint that was taken last, which the body is walking to. |
/// | The last | [`CLOSE_MARK`], if the route is close. |
/// | The first, once the route is finished | Its last waypoint, the end of a stroll, or [`LEFT_MARK`]. |
/// | The second, once the route is finished | The origin, if the route was one straight line. |
///
/// Spare entries are saved, and later ticks read them, but the released hash leaves them out. Two
/// worlds that differ only there have the same hash until their bodies move differently.
#[derive(Clone, Copy, Default)]
pub struct Route {
    pub goal: Vec2,
    /// A stack: the next waypoint is the last of the first `count`. The one that was taken last is
    /// still in the entry after those.
    pub waypoints: [Vec2; KEPT_WAYPOINTS],
    pub count: u8,
    /// Whether the waypoints end before the goal.
    pub is_partial: bool,
}

impl Route {
    /// A close route that begins with these waypoints.
    fn close(goal: Vec2, waypoints: &[Vec2], is_partial: bool) -> Self {
        let mut route = Self { goal, is_partial, ..Self::default() };
        for &waypoint in waypoints.iter().rev() {
            route.push_front(waypoint);
        }
        route.waypoints[KEPT_CLOSE_WAYPOINTS] = CLOSE_MARK;
        route
    }

    #[inline]
    pub fn is_close(&self) -> bool {
        self.waypoints[KEPT_CLOSE_WAYPOINTS] == CLOSE_MARK
    }

    /// The waypoints still to come, in order.
    pub fn ahead(&self) -> impl Iterator<Item = Vec2> {
        self.waypoints.iter().take(self.count.into()).rev().copied()
    }

    pub fn has_more(&self) -> bool {
        self.count > 0 || self.is_partial
    }

    /// Whether `target` is the waypoint that was taken last, of a route that is not just a straight
    /// line.
    pub fn is_leading_to(&self, target: Vec2) -> bool {
        // Entries that were never used hold the origin, which a target may be too.
        let is_under_way = if self.has_more() {
            target != self.goal
        } else {
            self.is_close() || self.waypoints[1] != Vec2::ZERO
        };
        is_under_way && self.waypoints.get(usize::from(self.count)) == Some(&target)
    }

    /// Whether the way to `target` was laid out within wrapped edges, and so is to be walked like
    /// that even if it is shorter across one. That is so on a roomy route, and on a stroll.
    pub fn stays_within_edges(&self, target: Vec2) -> bool {
        let is_last_leg = !self.has_more() && self.waypoints[0] == target;
        !self.is_close() && (is_last_leg || self.is_leading_to(target))
    }

    /// Notes that a body at `from` has been given a target that does not come from this route, so
    /// that it is not mistaken for a finished route's goal at the same place.
    pub fn note_other_target(&mut self, from: Vec2, target: Vec2, bounds: &Bounds) {
        let would_go_long_way =
            bounds.is_across_edge(from, target) && self.stays_within_edges(target);
        if !self.has_more() && (would_go_long_way || self.is_leading_to(target)) {
            self.waypoints[0] = LEFT_MARK;
        }
    }

    /// Notes that the target is at the end of a stroll, which is a random offset. In a small wrapped
    /// world that may be over half the size, and it is still walked as it was rolled.
    pub fn note_stroll(&mut self, from: Vec2, target: Vec2, bounds: &Bounds) {
        if !self.has_more() && bounds.is_across_edge(from, target) {
            self.waypoints = [target, Vec2::ZERO, Vec2::ZERO, Vec2::ZERO];
        }
    }

    /// Whether a body at `from` must go on toward `target`, however near it is, because it would
    /// otherwise cut a corner of a close route.
    #[inline]
    pub fn forbids_turning(&self, from: Vec2, target: Vec2, terrain: &Terrain) -> bool {
        self.is_close() && self.is_leading_to(target) && self.is_next_hidden(from, target, terrain)
    }

    fn is_next_hidden(&self, from: Vec2, waypoint: Vec2, terrain: &Terrain) -> bool {
        let Some(next) = self.ahead().next() else { return false };
        let to_waypoint = terrain.bounds.offset(from, waypoint);
        let next = from + terrain.bounds.offset(from, next);
        to_waypoint.length() > ON_WAYPOINT_RADII * terrain.radius
            && !Barriers::new(terrain, Fit::Loose).is_clear(from.as_dvec2(), next.as_dvec2())
    }

    /// Takes the next waypoint for a body that is at `from`.
    pub fn advance(
        &mut self,
        from: Vec2,
        terrain: &Terrain,
        planner: &mut RoutePlanner,
    ) -> Option<Vec2> {
        if self.count == 0 && self.is_partial {
            *self = self.plan_rest(from, terrain, planner).unwrap_or_default();
        }
        let next = self.ahead().next()?;
        self.count -= 1;
        if self.count == 0 && self.is_partial && self.is_close() {
            self.extend_beyond(next, terrain, planner);
        }
        Some(next)
    }

    /// The rest of a route whose waypoints have run out.
    fn plan_rest(&self, from: Vec2, terrain: &Terrain, planner: &mut RoutePlanner) -> Option<Self> {
        let rest = planner.plan(from, self.goal, self, terrain)?;
        // A body that counts all of the waypoints as reached from where it stands would be given
        // the same ones for ever.
        if rest.is_partial && rest.waypoints == self.waypoints {
            return planner.plan_close(from, self.goal, terrain).or(Some(rest));
        }
        Some(rest)
    }

    /// Plans on from the waypoint that was just taken, so that the one after it is always known.
    /// From a waypoint, unlike a place near it, the rest is never longer than it was, so the body
    /// cannot be sent to and fro.
    fn extend_beyond(&mut self, taken: Vec2, terrain: &Terrain, planner: &mut RoutePlanner) {
        let Some(rest) = planner.plan_close(taken, self.goal, terrain) else { return };
        let mut waypoints = [taken; KEPT_CLOSE_WAYPOINTS];
        let mut count = 1;
        for waypoint in rest.ahead().take(KEPT_CLOSE_WAYPOINTS - 1) {
            waypoints[count] = waypoint;
            count += 1;
        }
        let is_partial = rest.is_partial || usize::from(rest.count) >= count;
        *self = Self::close(self.goal, &waypoints[..count], is_partial);
        self.count -= 1;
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
