//! Performs each leaf of a tree for its actor.
//!
//! In unison, a test holds if it holds for any member, and a leaf succeeds if it does for any.

use super::actor::TreeActor;
use super::custom::CustomCall;
use super::targeting::{target_away, target_nearby};
use crate::base::random::{Purpose, RandomStream};
use crate::minds::actions::{Action, TreeVocabulary};
use flockwork_behavior::{Actor, Condition, Status};
use flockwork_reader::Value;

/// A timed leaf ends this share of a tick early, so that rounding cannot cost it a whole tick more.
const TIMER_ALLOWANCE: f64 = 1e-3;

impl Actor<TreeVocabulary> for TreeActor<'_, '_> {
    /// Only `move_to` is inlined into the interpreter, since nearly all running leaves are that.
    #[inline(always)]
    fn act(&mut self, leaf: u32, action: &Action, memo: &mut u32) -> Status {
        let Action::MoveTo { distance } = *action else {
            return act_out_of_line(self, leaf, action, memo);
        };
        self.run_until_all_finish(
            leaf,
            memo,
            #[inline(always)]
            |context, planner, turn| {
                context.agent(turn.slot).move_to(distance, turn.is_fresh, planner)
            },
        )
    }

    #[inline(always)]
    fn holds(&mut self, condition: &Condition<TreeVocabulary>) -> bool {
        for (index, &slot) in self.members.iter().enumerate() {
            self.prefetch_if_due(index);
            if condition.holds(&self.context.agent(slot)) {
                return true;
            }
        }
        false
    }

    fn advance(&mut self) -> bool {
        self.any(&mut |agent, planner| agent.take_waypoint(planner))
    }

    fn has_more(&self) -> bool {
        self.members
            .iter()
            .any(|&slot| self.context.agents.states[slot].blackboard.route.has_more())
    }

    fn log(&mut self, line: &str) {
        self.context.messages.log(line);
    }
}

#[inline(never)]
fn act_out_of_line(actor: &mut TreeActor, leaf: u32, action: &Action, memo: &mut u32) -> Status {
    match *action {
        Action::FlockMove { distance } => {
            actor.run_until_all_finish(leaf, memo, |context, planner, turn| {
                let Some(center) = context.flock_center(turn.slot) else { return Status::Failure };
                context.agent(turn.slot).flock_move(center, distance, turn.is_fresh, planner)
            })
        }
        Action::Custom { ref name, ref params } => {
            // The user's function can tell what order it is called in.
            actor.sort_members_by_id();
            // Every member is given the same rolls.
            let seed = actor.stream().bits();
            let stream =
                RandomStream::new(seed, leaf, Purpose::Mind, actor.context.environment.tick);
            let call = CustomCall { leaf, name, params, stream };
            actor.run_until_all_finish(leaf, memo, |context, _, turn| call.run(context, turn.slot))
        }
        Action::Steer { time, .. } => steer(actor, leaf, time, memo),
        Action::TargetNearby { percent, is_restricted } => {
            target_nearby(actor, percent, is_restricted);
            Status::Success
        }
        Action::TargetAway => target_away(actor).into(),
        Action::FindPath => actor.any(&mut |agent, planner| agent.find_path(planner)).into(),
        Action::CheckFlee => {
            let goes_on = actor.any(&mut |agent, _| agent.is_in_danger());
            if !goes_on {
                actor.for_each(|agent| agent.state.is_fleeing = false);
            }
            goes_on.into()
        }
        Action::CheckAttack { max_distance } => {
            let goes_on = actor.any(&mut |agent, _| agent.is_in_reach(max_distance));
            if !goes_on {
                actor.for_each(|agent| {
                    agent.state.is_attacking = false;
                    agent.state.blackboard.follows_player = false;
                });
            }
            goes_on.into()
        }
        Action::Damage { damage, range } => strike_player(actor, damage, range).into(),
        Action::CheckNearby { ref group, radius } => {
            let is_near = |&slot: &usize| actor.context.is_group_near(slot, group, radius);
            actor.members.iter().any(is_near).into()
        }
        Action::Check(_) => {
            actor.members.iter().any(|&slot| actor.context.is_formula_true(slot, leaf)).into()
        }
        _ => actor.any(&mut |agent, _| agent.act(action)).into(),
    }
}

/// Hands the members on to the steering system for this tick. `memo` counts the ticks.
fn steer(actor: &mut TreeActor, leaf: u32, time: Option<f64>, memo: &mut u32) -> Status {
    let mut has_any_plan = actor.members.is_empty();
    for &slot in actor.members.iter() {
        let steer_leaves = actor.context.mind(slot).map_or(&[][..], |mind| &mind.steer_leaves);
        let plan = steer_leaves.iter().find(|steer| steer.leaf == leaf).map(|steer| steer.plan);
        actor.context.agents.states[slot].ask().plan = plan;
        has_any_plan |= plan.is_some();
    }
    if !has_any_plan {
        return Status::Failure;
    }
    let Some(time) = time else {
        *memo = 1;
        return Status::Running;
    };
    *memo = memo.saturating_add(1);
    let elapsed = (f64::from(*memo) + TIMER_ALLOWANCE) * actor.context.environment.precise_dt;
    if elapsed >= time { Status::Success } else { Status::Running }
}

/// Lets every member within `range` of the followed player strike. The player has no health, so the
/// blow is only drawn and logged.
fn strike_player(actor: &mut TreeActor, damage: f64, range: f32) -> bool {
    let mut last_striker = None;
    actor.for_each(|agent| {
        if agent.is_within(agent.followed(), range) {
            agent.state.cues.struck = agent.environment.timestamp();
            last_striker = last_striker.max(Some(agent.id));
        }
    });
    let Some(id) = last_striker else { return false };
    actor.context.messages.log(&format!("Agent {id} hits the player for {}.", Value::from(damage)));
    true
}
