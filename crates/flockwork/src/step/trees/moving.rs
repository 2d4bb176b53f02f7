//! The leaves that walk.

use super::FlockCenter;
use super::member::Member;
use crate::agents::agent_state::Progress;
use crate::base::math::{direction_and_length, fast_min};
use crate::space::route::RoutePlanner;
use flockwork_behavior::Status;
use glam::Vec2;

impl Member<'_> {
    /// Wants to go to `goal`. False when it has covered under a tenth of the wanted distance
    /// in a second. Only distance toward the goal counts, so circling a blocker does not.
    #[inline(always)]
    fn approach(&mut self, goal: Vec2, is_fresh: bool) -> bool {
        let (dir, distance) = direction_and_length(goal - self.at).unwrap_or((self.dir, 0.0));
        let (body, dt, life) = (&self.role.body, self.environment.dt, &mut *self.life);
        let multiplier = life
            .blackboard
            .speed_multiplier
            .filter(|&it| it > 0.0)
            .unwrap_or(body.starting_multiplier());
        let speed =
            fast_min(body.base_speed() * multiplier * self.role.speed_factor, distance / dt);
        let progress = &mut life.blackboard.progress;
        if is_fresh {
            *progress = Progress::default();
        } else {
            progress.covered += life.moved.dot(dir);
        }
        if progress.seconds > 1.0 - dt / 2.0 && progress.seconds > 0.0 {
            let Progress { wanted, covered, .. } = std::mem::take(progress);
            if covered <= 0.1 * wanted {
                return false;
            }
        }
        progress.seconds += dt;
        progress.wanted += speed * dt;
        (*self.intent, life.request.plan) = (dir * speed, None);
        true
    }

    #[inline(always)]
    pub fn move_to(&mut self, distance: f32, is_fresh: bool) -> Status {
        let Some(target) = self.life.blackboard.target else { return Status::Failure };
        if self.at.distance(target) <= distance {
            return Status::Success;
        }
        if self.approach(target, is_fresh) { Status::Running } else { Status::Failure }
    }

    pub fn find_path(&mut self, planner: &mut RoutePlanner) -> bool {
        let terrain = self.environment.terrain(self.role.radius);
        let route =
            self.life.blackboard.target.and_then(|target| planner.plan(self.at, target, &terrain));
        self.life.blackboard.route = route.unwrap_or_default();
        route.is_some()
    }

    /// Makes the next waypoint the target, if there is one.
    pub fn take_waypoint(&mut self, planner: &mut RoutePlanner) -> bool {
        let blackboard = &mut self.life.blackboard;
        let waypoint =
            blackboard.route.advance(self.at, &self.environment.terrain(self.role.radius), planner);
        blackboard.target = waypoint.or(blackboard.target);
        waypoint.is_some()
    }

    pub fn flock_move(
        &mut self,
        rally: &FlockCenter,
        distance: f32,
        is_fresh: bool,
        planner: &mut RoutePlanner,
    ) -> Status {
        let gap = self.at.distance(rally.position);
        // One that has come as near as it can stays put, or the crowd would shuffle for ever.
        if self.life.blackboard.settled_by != Some(rally.position) && gap > distance {
            let is_new = is_fresh || self.life.blackboard.route.goal != rally.position;
            if is_new {
                self.life.blackboard.target = Some(rally.position);
                self.find_path(planner);
                self.life.blackboard.route.goal = rally.position;
            }
            if is_new || self.is_within(self.life.blackboard.target, self.role.radius) {
                self.take_waypoint(planner);
            }
            if self.approach(self.life.blackboard.target.unwrap_or(rally.position), is_new) {
                return Status::Running;
            }
            // Held up beyond where a packed flock would reach, it tries again next time.
            if gap > self.role.radius * (2.0 + 1.5 * (rally.member_count as f32).sqrt()) {
                return Status::Success;
            }
        }
        self.life.blackboard.settled_by = Some(rally.position);
        Status::Success
    }
}
