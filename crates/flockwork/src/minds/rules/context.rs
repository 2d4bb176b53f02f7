//! What a steering rule is, and what it is given.

use super::Rule;
use super::selectors::{Filter, Target};
use super::targets::Stop;
use crate::agents::path_progress::{NewMark, PathProgress};
use crate::base::error::Result;
use crate::base::simd::Vec2x4;
use crate::json::formula::Weight;
use crate::neighbors::batch::{BATCHES_PER_BLOCK, Batch};
use crate::neighbors::index::NeighborContext;
use crate::neighbors::perception::Terms;
use crate::neighbors::shortlist::NearestQuery;
use crate::neighbors::sums::NeighborSums;
use crate::space::environment::Environment;
use glam::Vec2;

/// A rule gives each agent a *move*: a vector that says where it would go, and by its length, up
/// to 1, how strongly.
pub trait Steer {
    /// Works out the moves of a block of agents, through [`RuleContext::steer_each_agent`] or
    /// [`RuleContext::steer_each_batch`].
    fn steer(&self, context: &mut RuleContext);

    /// The sums over neighbours that it reads, if any.
    fn sums_needed(&self) -> Option<SumsRequest<'_>> {
        None
    }

    /// Every target that it will ask [`RuleContext::resolve`] for.
    fn targets(&self) -> Vec<&Target> {
        Vec::new()
    }

    /// The place where it would bring an agent to rest, if it is heading for one.
    fn stop(&self, _context: &mut RuleContext, _agent: SteeredAgent) -> Option<Stop> {
        None
    }

    /// Checks what the types of its fields cannot.
    fn check(&self) -> Result<()> {
        Ok(())
    }
}

pub struct SumsRequest<'a> {
    pub filter: &'a Filter,
    pub terms: Terms,
}

/// What rules know of the body that they steer.
#[derive(Clone, Copy)]
pub struct BodyTraits {
    pub radius: f32,
    /// The most speed that steering gets out of it, with any speed factor.
    pub cruising_speed: f32,
    pub can_stop: bool,
    pub turns_at_once: bool,
}

/// One run of one rule, for a block of agents that have the same plan.
pub struct RuleContext<'a> {
    pub environment: &'a Environment,
    pub neighbors: &'a NeighborContext<'a>,
    pub body: BodyTraits,
    /// All the rules of the plan.
    pub rules: &'a [Rule],
    /// By rule, if any weight is a formula: see [`RuleContext::weight`].
    pub formula_weights: &'a [f32],
    /// What the weighted sum of all moves will be multiplied by.
    pub drive: f32,
    pub block: &'a [Batch],
    /// By batch: what the rule asked for with [`Steer::sums_needed`].
    pub sums: &'a [NeighborSums; BATCHES_PER_BLOCK],
    /// By batch: where the rule's moves go.
    pub moves: &'a mut [Vec2x4; BATCHES_PER_BLOCK],
    /// Where agents were on their paths, and where they are now.
    pub paths: &'a PathProgress,
    pub new_marks: &'a mut Vec<NewMark>,
}

/// One agent, for rules that take them one at a time.
#[derive(Clone, Copy)]
pub struct SteeredAgent {
    pub slot: usize,
    pub position: Vec2,
    pub direction: Vec2,
}

/// A target as one agent finds it.
#[derive(Clone, Copy)]
pub struct ResolvedTarget {
    /// From the agent to the target.
    pub offset: Vec2,
    /// The target's heading. It is +x for a point or the player.
    pub direction: Vec2,
    pub velocity: Vec2,
}

impl RuleContext<'_> {
    /// The weight of one of the plan's rules, for a rule that allows for it. A formula that may differ
    /// between agents counts as 1 here.
    pub fn weight(&self, weight: &Weight) -> f32 {
        if let Weight::Fixed(number) = weight {
            return number.get();
        }
        let index = self.rules.iter().position(|rule| std::ptr::eq(rule.weight(), weight));
        index.map_or(1.0, |index| self.formula_weights[index])
    }

    /// Works the moves out for four agents at a time, in SIMD lanes.
    #[inline(always)]
    pub fn steer_each_batch(&mut self, rule: impl Fn(&Batch, &NeighborSums) -> Vec2x4) {
        let Self { block, sums, .. } = *self;
        let moves = &mut *self.moves;
        for batch in 0..block.len().min(BATCHES_PER_BLOCK) {
            moves[batch] = rule(&block[batch], &sums[batch]);
        }
    }

    /// Works the moves out for one agent at a time. This is the simpler way, and the slower.
    #[inline(never)]
    pub fn steer_each_agent(&mut self, rule: &dyn Fn(&mut Self, SteeredAgent) -> Vec2) {
        for (index, batch) in self.block.iter().enumerate() {
            let mut moves = [Vec2::ZERO; 4];
            for (lane, lane_move) in moves.iter_mut().enumerate().take(batch.count) {
                let agent = SteeredAgent {
                    slot: batch.slots[lane] as usize,
                    position: batch.position.lane(lane),
                    direction: batch.direction.lane(lane),
                };
                *lane_move = rule(self, agent);
            }
            self.moves[index] = Vec2x4::from_lanes(moves);
        }
    }

    /// Finds an agent's target. It is `None` while the target is missing, or is the agent itself.
    pub fn resolve(&mut self, target: &Target, agent: SteeredAgent) -> Option<ResolvedTarget> {
        let NeighborContext { columns, bounds, sets, .. } = *self.neighbors;
        let stationary = |point: Vec2| ResolvedTarget {
            offset: bounds.offset(agent.position, bounds.confine_if_wrapped(point)),
            direction: Vec2::X,
            velocity: Vec2::ZERO,
        };
        let slot = match target {
            Target::Point(point) => return Some(stationary(point.get())),
            Target::Player => return self.environment.player.position().map(stationary),
            Target::Agent(id) => columns.find(*id).filter(|&slot| slot != agent.slot)?,
            Target::Group(label) => {
                let mut search = self.neighbors.search(sets.of_group(label)?);
                search.find_nearest(NearestQuery::nearest_to(agent.slot)).first()?.slot
            }
        };
        Some(ResolvedTarget {
            offset: bounds.offset(agent.position, columns.position(slot)),
            direction: columns.direction(slot),
            velocity: columns.velocity(slot),
        })
    }
}
