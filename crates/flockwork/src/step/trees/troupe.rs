//! The agents that one run of a tree acts on. An agent on its own is a troupe of one, so every
//! leaf is written once, in the terms of unison.

use super::FlockCenter;
use super::member::Member;
use super::vocabulary::{Action, TreeVocabulary};
use crate::agents::storage::Agents;
use crate::base::math::{direction, direction_and_length};
use crate::base::message_log::MessageLog;
use crate::base::random::{Purpose, RandomStream};
use crate::json::name::Name;
use crate::minds::functions::Functions;
use crate::minds::steering::Index;
use crate::scene::format::Scene;
use crate::space::environment::Environment;
use crate::space::route::RoutePlanner;
use crate::state::archetype::{ArchetypeTable, Mind, TreeMind};
use flockwork_behavior::{Actor, Condition, Status};
use flockwork_reader::Value;
use glam::{DVec2, Vec2};

/// All that leaves may touch.
pub struct Stage<'a> {
    pub environment: &'a Environment,
    pub scene: &'a Scene,
    pub archetypes: &'a ArchetypeTable,
    pub agents: &'a mut Agents,
    pub flock_centers: &'a [FlockCenter],
    pub index: &'a Index,
    pub intents: &'a mut [Vec2],
    pub planner: &'a mut RoutePlanner,
    pub functions: &'a mut Functions,
    pub messages: &'a mut MessageLog,
}

impl<'a> Stage<'a> {
    #[inline(always)]
    fn member(&mut self, slot: usize) -> (Member<'_>, &mut RoutePlanner) {
        let Agents { columns, states, .. } = &mut *self.agents;
        let member = Member {
            id: columns.id[slot],
            at: columns.position(slot),
            dir: columns.direction(slot),
            role: &self.archetypes.compiled[columns.archetype[slot] as usize],
            life: &mut states[slot],
            intent: &mut self.intents[slot],
            environment: self.environment,
        };
        (member, self.planner)
    }

    fn mind(&self, slot: usize) -> Option<&'a TreeMind> {
        let role = &self.archetypes.compiled[self.agents.columns.archetype[slot] as usize];
        if let Mind::Tree(mind) = &role.mind { Some(mind) } else { None }
    }

    fn has_near(&self, slot: usize, group: &Name, radius: f32) -> bool {
        let mut is_found = false;
        if let Some(set) = self.archetypes.sets.group(group) {
            let at = self.agents.columns.position(slot);
            self.index.grids[set]
                .within(at, radius, &self.environment.bounds, |other, _| is_found |= other != slot);
        }
        is_found
    }
}

pub struct Troupe<'s, 'a> {
    stage: &'s mut Stage<'a>,
    /// Their slots, in id order.
    members: &'s [usize],
    /// Whose stream rolls for them all.
    owner: (u32, Purpose),
    stream: Option<RandomStream>,
}

/// In a leaf's memo, beside its count of ticks: some member has succeeded already.
const SUCCEEDED: u32 = 1 << 31;
/// How many random targets are tried for one that suits everybody.
const TRIES: u32 = 24;

impl<'s, 'a> Troupe<'s, 'a> {
    #[inline(always)]
    pub fn new(stage: &'s mut Stage<'a>, members: &'s [usize], owner: (u32, Purpose)) -> Self {
        Self { stage, members, owner, stream: None }
    }

    fn stream(&mut self) -> &mut RandomStream {
        let (environment, (id, purpose)) = (self.stage.environment, self.owner);
        self.stream.get_or_insert_with(|| {
            RandomStream::new(environment.seed, id, purpose, environment.tick)
        })
    }

    /// Acts on every member, and counts those for whom it worked.
    #[inline(always)]
    fn count(&mut self, mut act: impl FnMut(&mut Member, &mut RoutePlanner) -> bool) -> usize {
        let mut count = 0;
        for &slot in self.members {
            let (mut member, planner) = self.stage.member(slot);
            count += usize::from(act(&mut member, planner));
        }
        count
    }

    /// [`Troupe::count`] for leaves that seldom run, in one copy of the code.
    #[inline(never)]
    fn any(&mut self, act: &mut dyn FnMut(&mut Member, &mut RoutePlanner) -> bool) -> bool {
        self.count(act) > 0
    }

    /// Runs a leaf until every member is through with it. It succeeds if any of them did.
    #[inline(always)]
    fn together(
        &mut self,
        leaf: u32,
        memo: &mut u32,
        mut act: impl FnMut(&mut Stage, usize, bool) -> Status,
    ) -> Status {
        let is_fresh = *memo == 0;
        *memo |= 1;
        if let Purpose::Mind = self.owner.1 {
            // An agent on its own has nobody to wait for.
            return act(self.stage, self.members[0], is_fresh);
        }
        if is_fresh {
            self.forget(leaf);
        }
        let mut is_running = false;
        for &slot in self.members {
            if self.stage.agents.states[slot].blackboard.finished_leaves.contains(&leaf) {
                continue;
            }
            let status = act(self.stage, slot, is_fresh);
            is_running |= status == Status::Running;
            if status != Status::Running {
                *memo |= if status == Status::Success { SUCCEEDED } else { 0 };
                self.stage.agents.states[slot].blackboard.finished_leaves.push(leaf);
            }
        }
        if is_running {
            return Status::Running;
        }
        self.forget(leaf);
        (*memo & SUCCEEDED != 0).into()
    }

    fn forget(&mut self, leaf: u32) {
        for &slot in self.members {
            self.stage.agents.states[slot]
                .blackboard
                .finished_leaves
                .retain(|finished| *finished != leaf);
        }
    }

    /// Gives every member a target at the same offset: the first that `propose` rolls which suits
    /// them all, or else the one that suits most. The others stop short along it.
    fn share_offset(
        &mut self,
        propose: &dyn Fn(&mut RandomStream, u32) -> Vec2,
        suits: &dyn Fn(&Member, Vec2) -> bool,
    ) {
        let mut best = (0, Vec2::ZERO);
        for attempt in 0..TRIES {
            let offset = propose(self.stream(), attempt);
            let suited = self.count(|member, _| suits(member, member.at + offset));
            if suited > best.0 || attempt == 0 {
                best = (suited, offset);
            }
            if suited == self.members.len() {
                break;
            }
        }
        self.any(&mut |member, _| {
            let shorter =
                std::iter::successors(Some(best.1), |offset| Some(*offset * 0.8)).take(24);
            let spot = shorter.map(|offset| member.at + offset).find(|&spot| suits(member, spot));
            member.life.blackboard.target = spot.or(Some(member.at));
            true
        });
    }

    fn target_nearby(&mut self, probability: f32, is_restricted: bool) {
        if self.stream().unit() * 100.0 >= probability {
            return;
        }
        self.share_offset(
            &|stream, _| stream.direction() * stream.between(3.0, 12.0),
            &|member, spot| {
                // One who is out of bounds already may go anywhere that is nearer home.
                let leash = member.at.distance(member.life.home).max(10.0);
                let is_allowed = !is_restricted || spot.distance(member.life.home) <= leash;
                is_allowed && member.environment.terrain(member.role.radius).is_free(spot)
            },
        );
    }

    fn target_away(&mut self) -> bool {
        let (mut away, mut ahead) = (DVec2::ZERO, Vec2::X);
        let has_instigator = self.any(&mut |member, _| {
            let from = member.instigator();
            away += from.map_or(DVec2::ZERO, |from| (member.at - from).as_dvec2());
            ahead = member.dir;
            from.is_some()
        });
        if has_instigator {
            let away = direction_and_length(away.as_vec2()).map_or(ahead, |(dir, _)| dir);
            // Each miss widens the fan, so that one in a corner runs along the wall.
            let propose = |stream: &mut RandomStream, attempt: u32| {
                let fan = 0.5 + 1.8 * attempt as f32 / TRIES as f32;
                direction(stream.between(-fan, fan)).rotate(away) * stream.between(3.0, 8.0)
            };
            self.share_offset(&propose, &|member, spot| {
                let terrain = member.environment.terrain(member.role.radius);
                terrain.is_free(spot) && terrain.sweep(member.at, spot).is_none()
            });
        }
        has_instigator
    }

    fn steer(&mut self, leaf: u32, time: Option<f64>, memo: &mut u32) -> Status {
        for &slot in self.members {
            let plans = self.stage.mind(slot).map_or(&[][..], |mind| &mind.plans);
            self.stage.agents.states[slot].request.plan =
                plans.iter().find(|plan| plan.0 == leaf).map(|plan| plan.1);
        }
        *memo = if time.is_some() { memo.saturating_add(1) } else { 1 };
        let elapsed = (f64::from(*memo) + 1e-3) * self.stage.environment.precise_dt;
        if time.is_some_and(|time| elapsed >= time) { Status::Success } else { Status::Running }
    }

    fn strike(&mut self, damage: f64, range: f32) -> bool {
        let mut striker = None;
        self.any(&mut |member, _| {
            if member.is_within(member.followed(), range) {
                (member.life.cues.struck, striker) =
                    (member.environment.timestamp(), Some(member.id));
            }
            true
        });
        let line =
            striker.map(|id| format!("Agent {id} hits the player for {}.", Value::from(damage)));
        line.map(|line| self.stage.messages.log(&line)).is_some()
    }

    #[inline(never)]
    fn act_seldom(&mut self, leaf: u32, action: &Action, memo: &mut u32) -> Status {
        let worked = match *action {
            Action::FlockMove { distance } => {
                return self.together(leaf, memo, |stage, slot, is_fresh| {
                    let label = stage.mind(slot).and_then(|mind| mind.rally.as_ref());
                    let Some(rally) =
                        stage.flock_centers.iter().find(|rally| Some(&rally.label) == label)
                    else {
                        return Status::Failure;
                    };
                    let (mut member, planner) = stage.member(slot);
                    member.flock_move(rally, distance, is_fresh, planner)
                });
            }
            Action::Custom { ref name, ref params } => {
                // Every member is given the same rolls.
                let (bits, tick) = (self.stream().bits(), self.stage.environment.tick);
                let stream = RandomStream::new(bits, leaf, Purpose::Mind, tick);
                return self.together(leaf, memo, |stage, slot, _| {
                    stage.run_custom(slot, (name, params), stream.clone())
                });
            }
            Action::Steer { time, .. } => return self.steer(leaf, time, memo),
            Action::TargetNearby { probability, is_restricted } => {
                self.target_nearby(probability, is_restricted);
                true
            }
            Action::TargetAway => self.target_away(),
            Action::FindPath => self.any(&mut |member, planner| member.find_path(planner)),
            Action::CheckFlee => {
                self.any(&mut |member, _| member.is_in_danger())
                    || self.any(&mut |member, _| {
                        member.life.is_fleeing = false;
                        false
                    })
            }
            Action::CheckAttack { max } => {
                self.any(&mut |member, _| member.is_in_reach(max))
                    || self.any(&mut |member, _| {
                        (member.life.is_attacking, member.life.blackboard.follows_player) =
                            (false, false);
                        false
                    })
            }
            Action::Damage { damage, range } => self.strike(damage, range),
            Action::CheckNearby { ref group, radius } => {
                self.members.iter().any(|&slot| self.stage.has_near(slot, group, radius))
            }
            _ => self.any(&mut |member, _| member.act(action)),
        };
        worked.into()
    }
}

impl Actor<TreeVocabulary> for Troupe<'_, '_> {
    #[inline(always)]
    fn act(&mut self, leaf: u32, action: &Action, memo: &mut u32) -> Status {
        let Action::MoveTo { distance } = *action else {
            return self.act_seldom(leaf, action, memo);
        };
        self.together(
            leaf,
            memo,
            #[inline(always)]
            |stage, slot, is_fresh| stage.member(slot).0.move_to(distance, is_fresh),
        )
    }

    #[inline(always)]
    fn holds(&mut self, condition: &Condition<TreeVocabulary>) -> bool {
        for &slot in self.members {
            if condition.holds(&self.stage.member(slot).0) {
                return true;
            }
        }
        false
    }

    fn advance(&mut self) -> bool {
        self.any(&mut |member, planner| member.take_waypoint(planner))
    }

    fn has_more(&self) -> bool {
        self.members.iter().any(|&slot| self.stage.agents.states[slot].blackboard.route.has_more())
    }

    fn log(&mut self, line: &str) {
        self.stage.messages.log(line);
    }
}
