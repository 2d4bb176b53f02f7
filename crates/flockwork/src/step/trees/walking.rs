//! The leaves that walk, for one agent. `is_fresh` is true on the first tick of a leaf.

use super::agent::TreeAgent;
use crate::agents::agent_state::Progress;
use crate::agents::flock_center::FlockCenter;
use crate::base::math::{direction_and_length, fast_min};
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

impl TreeAgent<'_> {
    /// Asks to go toward `goal`. False if it is stuck. Only distance toward the goal counts as
    /// progress, so circling something that is in the way does not.
    #[inline(always)]
    fn approach(&mut self, goal: Vec2, is_fresh: bool) -> bool {
        let dt = self.environment.dt;
        let body = &self.archetype.body;
        let state = &mut *self.state;
        let (direction, distance) =
            direction_and_length(goal - self.position).unwrap_or((self.direction, 0.0));
        // With a multiplier of 0 it would never get there, so the default stands in.
        let multiplier = state.blackboard.speed_multiplier.filter(|&multiplier| multiplier > 0.0);
        let multiplier = multiplier.unwrap_or(body.default_speed_multiplier());
        let full_speed = body.base_speed() * multiplier * self.archetype.speed_factor;
        let speed = fast_min(full_speed, distance / dt);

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
        progress.wanted += speed * dt;
        *self.wanted_velocity = direction * speed;
        state.request.plan = None;
        true
    }

    /// Walks to within `distance` of its target.
    #[inline(always)]
    pub fn move_to(&mut self, distance: f32, is_fresh: bool) -> Status {
        let Some(target) = self.state.blackboard.target else { return Status::Failure };
        if self.position.distance(target) <= distance {
            return Status::Success;
        }
        if self.approach(target, is_fresh) { Status::Running } else { Status::Failure }
    }

    /// Plans a route to its target. False if there is none.
    pub fn find_path(&mut self, planner: &mut RoutePlanner) -> bool {
        let target = self.state.blackboard.target;
        let route = target.and_then(|target| planner.plan(self.position, target, &self.terrain()));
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
        let gap = self.position.distance(goal);
        // One that has come as near as it can stays put, or the crowd would shuffle for ever.
        let is_settled = self.state.blackboard.settled_by == Some(goal);
        if !is_settled && gap > distance {
            let needs_route = is_fresh || self.state.blackboard.route.goal != goal;
            if needs_route {
                self.state.blackboard.target = Some(goal);
                self.find_path(planner);
                // If none was found, it walks straight, and does not search again on every tick.
                self.state.blackboard.route.goal = goal;
            }
            if needs_route || self.is_within(self.state.blackboard.target, self.archetype.radius) {
                self.take_waypoint(planner);
            }
            if self.approach(self.state.blackboard.target.unwrap_or(goal), needs_route) {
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
