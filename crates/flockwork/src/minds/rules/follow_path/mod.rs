//! The rule that follows a line of points.
//!
//! An agent counts as being at the nearest point of the path. But where a path comes back beside
//! itself, the nearest point may belong to another part of the journey. So an agent leaves a *mark*
//! on each tick, and the next tick takes only a point that follows on from that mark.
//!
//! Where a path folds within one look-ahead, the point to aim for may be just where the agent is.
//! One that stays there is *caught*. From then on its mark only goes forward, and jumps to each
//! aim that it comes near.

mod line;

use super::block::Block;
use super::context::{BodyTraits, RuleContext, Steer, SteeredAgent};
use super::targets::{Stop, arrival};
use crate::agents::path_progress::{NewMark, PathMark, PathPlace};
use crate::base::dimensions::Dimensions;
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::base::math::unit_or_zero_xyz;
use crate::json::quantity::{Point, Positive};
use crate::space::environment::Environment;
use line::{Aim, Follower, PathLine, PathPoint, Way};

rule! {
    /// Follows a line of points.
    pub struct FollowPath {
        /// At least two points.
        pub points: Vec<Point> = [Point::from([-5.0, 0.0]), Point::from([5.0, 0.0])],
        /// Whether the last point leads back to the first. If not, it stops at the last.
        pub closed: bool = false,
        /// It aims this far along the path from the point that it has come to.
        pub look_ahead: Positive = 1.5,
        /// Whether it goes to the first point before it follows the path. If not, which is the
        /// default, it joins the path wherever it meets it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub from_start: Option<bool> = None,
    }
}

/// An agent has joined a path once it is this many look-aheads from it, by [`PathLine::cost`].
const JOINING_COST: f64 = 0.5;
/// The path folds if the point to aim for is nearer than this many look-aheads.
const FOLDED_AIM: f64 = 0.9;
/// An agent is caught when it has got no further for this many seconds since it was in a fold, or
/// behind an edge that it had reached. That is long enough to turn round at a hairpin.
const CAUGHT_SECONDS: f32 = 2.0;
/// One that is caught counts as being at its aim when that is this many look-aheads away.
const REACHED_AIM: f64 = 0.5;

fn follower_of(agent: SteeredAgent) -> Follower {
    Follower { position: agent.position.as_dvec3(), direction: agent.direction.as_dvec3() }
}

/// One agent's tick on one path.
struct Journey<'a> {
    line: PathLine<'a>,
    /// The line's digest.
    path: u32,
    /// Whether the path may be joined only at its first point.
    is_from_start: bool,
    follower: Follower,
    environment: &'a Environment,
}

impl Journey<'_> {
    fn is_within(&self, point: PathPoint, look_aheads: f64) -> bool {
        point.position.distance(self.follower.position) <= look_aheads * self.line.look_ahead
    }

    /// A mark that this tick goes on from.
    fn first_mark(&self, place: PathPlace) -> PathMark {
        let next_tick = self.environment.tick as u32;
        PathMark { path: self.path, place, furthest: place, stalled_seconds: 0.0, next_tick }
    }

    /// Whether the agent is to go on from a mark. One that has been doing something else since
    /// begins anew if it has wandered off, or had arrived.
    fn goes_on_from(&self, mark: &PathMark) -> bool {
        let point = self.line.point_at(mark.place);
        mark.next_tick == self.environment.tick as u32
            || (self.is_within(point, 1.0) && !self.line.aim(point).is_end)
    }

    /// The mark to go on from for an agent that has none, if it has come to the path.
    fn join(&self) -> Option<PathMark> {
        // This is how a round trip begins at its start, and not at its end.
        let start = PathPlace::default();
        let prefers_start = self.is_from_start || !self.line.is_closed;
        if prefers_start && self.is_within(self.line.point_at(start), 1.0) {
            return Some(self.first_mark(start));
        }
        if self.is_from_start {
            return None;
        }
        let nearest = self.line.nearest_point(self.follower);
        let has_joined =
            self.line.cost(nearest, self.follower) <= JOINING_COST * self.line.look_ahead;
        has_joined.then(|| self.first_mark(self.line.place_of(nearest)))
    }

    /// What the agent aims for, given the marks that it has left, and its new mark if it has one.
    fn proceed(&self, marks: &[PathMark]) -> (Aim, Option<PathMark>) {
        let kept = marks.iter().find(|mark| mark.path == self.path && self.goes_on_from(mark));
        match kept.copied().or_else(|| self.join()) {
            Some(mut mark) => (self.advance(&mut mark), Some(mark)),
            None if self.is_from_start => {
                (Aim { point: self.line.point_at(PathPlace::default()), is_end: false }, None)
            }
            // Until it has joined the path, it is free to make for any part of it.
            None => (self.line.aim(self.line.nearest_point(self.follower)), None),
        }
    }

    /// Moves a mark on to where the agent now is, and returns what it aims for from there.
    fn advance(&self, mark: &mut PathMark) -> Aim {
        let line = &self.line;
        let is_caught = mark.stalled_seconds >= CAUGHT_SECONDS;
        let way = if is_caught { Way::Forward } else { Way::Either };
        let mut point = line.nearest_point_after(line.point_at(mark.place), way, self.follower);
        let mut aim = line.aim(point);
        if is_caught && self.is_within(aim.point, REACHED_AIM) {
            point = aim.point;
            aim = line.aim(point);
        }
        mark.place = line.place_of(point);
        mark.next_tick = (self.environment.tick as u32).wrapping_add(1);
        if is_caught {
            return aim;
        }

        let is_in_fold = !aim.is_end && self.is_within(aim.point, FOLDED_AIM);
        if line.is_beyond(mark.place, mark.furthest) {
            mark.furthest = mark.place;
            mark.stalled_seconds = 0.0;
        } else if is_in_fold || mark.place.edge != mark.furthest.edge || mark.stalled_seconds > 0.0
        {
            mark.stalled_seconds += self.environment.dt;
        }
        aim
    }
}

impl FollowPath {
    fn line(&self, body: BodyTraits) -> PathLine<'_> {
        PathLine {
            points: &self.points,
            is_closed: self.closed,
            look_ahead: self.look_ahead.precise(),
            has_z: body.can_climb,
        }
    }

    fn is_from_start(&self) -> bool {
        self.from_start.unwrap_or(false)
    }

    fn journey<'a>(
        &'a self,
        agent: SteeredAgent,
        body: BodyTraits,
        environment: &'a Environment,
    ) -> Journey<'a> {
        let line = self.line(body);
        let is_from_start = self.is_from_start();
        Journey {
            line,
            path: line.digest(),
            is_from_start,
            follower: follower_of(agent),
            environment,
        }
    }

    /// A mark at the nearest point, for an agent that has been on its way without leaving any. It
    /// is `None` if the agent is further from the path than it looks ahead.
    pub fn mark_nearest(
        &self,
        agent: SteeredAgent,
        body: BodyTraits,
        environment: &Environment,
    ) -> Option<PathMark> {
        let journey = self.journey(agent, body, environment);
        let line = journey.line;
        let nearest = line.nearest_point(journey.follower);
        journey.is_within(nearest, 1.0).then(|| journey.first_mark(line.place_of(nearest)))
    }
}

impl Steer for FollowPath {
    fn steer<D: Dimensions>(&self, context: &mut RuleContext, block: &mut Block<D>) {
        let line = self.line(context.body);
        let path = line.digest();
        let is_from_start = self.is_from_start();
        let environment = context.environment;
        block.steer_each_agent(context, &|context, agent| {
            let journey =
                Journey { line, path, is_from_start, follower: follower_of(agent), environment };
            let (aim, mark) = journey.proceed(context.paths.marks_of(agent.slot));
            if let Some(mark) = mark {
                context.new_marks.push(NewMark { slot: agent.slot as u32, mark });
            }
            let offset = aim.point.position.as_vec3() - agent.position;
            if aim.is_end { arrival(offset, self.look_ahead) } else { unit_or_zero_xyz(offset) }
        });
    }

    fn stop(&self, context: &mut RuleContext, agent: SteeredAgent) -> Option<Stop> {
        if self.closed {
            return None;
        }
        let journey = self.journey(agent, context.body, context.environment);
        let (aim, mark) = journey.proceed(context.paths.marks_of(agent.slot));
        if journey.is_from_start && mark.is_none() {
            return None;
        }
        let to_aim = aim.point.position.as_vec3() - agent.position;
        let end = journey.line.corner(self.points.len() - 1).as_vec3();
        Stop::by_way_of(to_aim, end - agent.position, self.look_ahead)
    }

    fn check(&self) -> Result<()> {
        if self.points.len() < 2 {
            return Err(Error::invalid("A path needs at least two points.").within("points"));
        }
        limits::POINTS.check_len(self.points.len()).within("points")
    }
}
