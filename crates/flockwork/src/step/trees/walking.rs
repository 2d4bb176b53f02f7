//! The leaves that walk, for one agent. `is_fresh` is true on the first tick of a leaf.

use super::agent::TreeAgent;
use crate::agents::agent_state::{Blackboard, Progress};
use crate::agents::flock_center::FlockCenter;
use crate::base::math::{direction_and_length, fast_min, unit_or_zero};
use crate::space::route::RoutePlanner;
use flockwork_behavior::Status;
use glam::Vec2;

/// Progress is judged once in this many seconds.
const PROGRESS_WINDOW: f32 = 1.0;
/// An agent that has covered no more than this share of the wanted distance by then is stuck.
const LEAST_PROGRESS: f32 = 0.1;
/// A packed flock of n reaches about this many body radii times √n from its centre, and a few more.
const PACKED_RADII_PER_ROOT: f32 = 1.5;
const PACKED_SPARE_RADII: f32 = 2.0;
/// It is an obstacle, and not a crowd, that holds an agent up if a step that slides along what it
/// meets would gain no more than this share of its length.
const LEAST_SLIDING_GAIN: f32 = 2.0 * LEAST_PROGRESS;

impl TreeAgent<'_> {
    /// The way to walk to its target. In wrapped bounds that is the short one, unless another was
    /// planned.
    #[inline(always)]
    fn way_to(&self, target: Vec2) -> Vec2 {
        if self.environment.bounds.is_across_edge(self.position, target)
            && !self.state.blackboard.route.stays_within_edges(target)
        {
            return self.offset_to(target);
        }
        target - self.position
    }

    #[inline(always)]
    fn full_speed(&self) -> f32 {
        self.archetype.tree_speed(&self.state.blackboard)
    }

    /// Asks to go along `way`, to a goal at its end. False if it is stuck. Only distance toward the goal counts as
    /// progress, so circling something that is in the way does not.
    #[inline(always)]
    fn approach(&mut self, way: Vec2, is_fresh: bool) -> bool {
        let dt = self.environment.dt;
        let (direction, distance) = direction_and_length(way).unwrap_or((self.direction, 0.0));
        // A formula's factor is not known until after the update. So an agent whose factor is not its
        // archetype's asks to arrive at once, and it is the move that holds it to its speed and counts
        // what it has wanted.
        let has_speed_by_agent = self.archetype.has_speed_by_agent();
        let speed = if has_speed_by_agent {
            distance / dt
        } else {
            fast_min(self.full_speed(), distance / dt)
        };

        let state = &mut *self.state;
        let progress = &mut state.blackboard.progress;
        if is_fresh {
            *progress = Progress::default();
        } else {
            progress.covered += state.moved.dot(direction);
        }
        // The window ends on the nearest tick, and has at least one.
        if progress.seconds > PROGRESS_WINDOW - dt / 2.0 && progress.seconds > 0.0 {
            let Progress { wanted, covered, .. } = std::mem::take(progress);
            if covered <= LEAST_PROGRESS * wanted {
                return false;
            }
        }
        progress.seconds += dt;
        if !has_speed_by_agent {
            progress.wanted += speed * dt;
        }
        *self.wanted_velocity = direction * speed;
        state.stop_steering();
        true
    }

    /// Walks to within `distance` of its target.
    #[inline(always)]
    pub fn move_to(&mut self, distance: f32, is_fresh: bool, planner: &mut RoutePlanner) -> Status {
        let Some(target) = self.state.blackboard.target else { return Status::Failure };
        let way = self.way_to(target);
        let is_near = way.length() <= distance;
        if is_near && !self.would_cut_corner(target) {
            return Status::Success;
        }
        if self.approach(way, is_fresh) || self.find_way_round(target, planner) {
            return Status::Running;
        }
        is_near.into()
    }

    #[inline(never)]
    fn would_cut_corner(&self, target: Vec2) -> bool {
        self.state.blackboard.route.forbids_turning(self.position, target, &self.terrain())
    }

    /// Helps an agent that is stuck on its way to a waypoint. If it has come to be behind an
    /// obstacle, as by cutting a corner, it sets out on a close route. False if it does not.
    #[cold]
    fn find_way_round(&mut self, target: Vec2, planner: &mut RoutePlanner) -> bool {
        let route = self.state.blackboard.route;
        if !route.is_leading_to(target) || !self.is_held_by_obstacle(self.way_to(target)) {
            return false;
        }
        let terrain = self.terrain();
        let Some(detour) = planner.plan_close(self.position, route.goal, &terrain) else {
            return false;
        };
        let Some(first) = detour.ahead().next().filter(|&first| first != target) else {
            return false;
        };
        self.state.blackboard.route = detour;
        self.take_waypoint(planner);
        self.approach(self.way_to(first), true)
    }

    fn is_held_by_obstacle(&self, way: Vec2) -> bool {
        let direction = unit_or_zero(way);
        let step = self.full_speed() * self.environment.dt;
        let end = self.terrain().slide(self.position, self.position + direction * step);
        (end - self.position).dot(direction) < LEAST_SLIDING_GAIN * step
    }

    /// Plans a route to its target. False if there is none.
    pub fn find_path(&mut self, planner: &mut RoutePlanner) -> bool {
        let Blackboard { target, route: last, .. } = &self.state.blackboard;
        let route =
            target.and_then(|goal| planner.plan(self.position, goal, last, &self.terrain()));
        self.state.blackboard.route = route.unwrap_or_default();
        route.is_some()
    }

    /// Makes the next waypoint its target. False if there is none.
    pub fn take_waypoint(&mut self, planner: &mut RoutePlanner) -> bool {
        let terrain = self.terrain();
        let blackboard = &mut self.state.blackboard;
        let waypoint = blackboard.route.advance(self.position, &terrain, planner);
        blackboard.target = waypoint.or(blackboard.target);
        waypoint.is_some()
    }

    /// Walks to within `distance` of its flock's centre, or as near as the crowd lets it.
    pub fn flock_move(
        &mut self,
        center: &FlockCenter,
        distance: f32,
        is_fresh: bool,
        planner: &mut RoutePlanner,
    ) -> Status {
        let goal = center.position;
        let gap = self.distance_to(goal);
        // One that has come as near as it can stays put, or the crowd would shuffle for ever.
        let is_settled = self.state.blackboard.settled_by == Some(goal);
        if !is_settled && gap > distance {
            let needs_route = is_fresh || self.state.blackboard.route.goal != goal;
            if needs_route {
                self.set_target(goal);
                self.find_path(planner);
                // If none was found, it walks straight, and does not search again on every tick.
                self.state.blackboard.route.goal = goal;
            }
            let is_reached = |waypoint: Vec2| {
                self.distance_to(waypoint) <= self.archetype.radius
                    && !self.would_cut_corner(waypoint)
            };
            if needs_route || self.state.blackboard.target.is_some_and(is_reached) {
                self.take_waypoint(planner);
            }
            let target = self.state.blackboard.target.unwrap_or(goal);
            if self.approach(self.way_to(target), needs_route)
                || self.find_way_round(target, planner)
            {
                return Status::Running;
            }
            // One that is stuck beyond where a packed flock would reach tries again next time.
            let packed_radii =
                PACKED_SPARE_RADII + PACKED_RADII_PER_ROOT * (center.member_count as f32).sqrt();
            if gap > self.archetype.radius * packed_radii {
                return Status::Success;
            }
        }
        self.state.blackboard.settled_by = Some(goal);
        Status::Success
    }
}
