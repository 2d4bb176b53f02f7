//! What a steering rule is, and what it is given.

use super::Rule;
use super::block::Block;
use super::selectors::{Filter, Target};
use super::targets::Stop;
use crate::agents::path_progress::{NewMark, PathProgress};
use crate::base::dimensions::Dimensions;
use crate::base::error::Result;
use crate::base::math::side_toward;
use crate::json::formula::Weight;
use crate::json::name::Name;
use crate::neighbors::index::NeighborContext;
use crate::neighbors::perception::Terms;
use crate::neighbors::shortlist::NearestQuery;
use crate::space::environment::Environment;
use crate::space::obstacles::scenery::Scenery;
use glam::Vec3;

/// A rule gives each agent a *move*: a vector that says where it would go, and by its length, up
/// to 1, how strongly.
pub trait Steer {
    /// Works out the moves of a block of agents, through [`Block::steer_each_agent`] or
    /// [`Block::steer_each_batch`].
    fn steer<D: Dimensions>(&self, context: &mut RuleContext, block: &mut Block<D>)
    where
        Self: Sized;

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
    /// Whether it is a bird in three dimensions. Any other body keeps to z = 0.
    pub can_climb: bool,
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
    /// Where agents were on their paths, and where they are now.
    pub paths: &'a PathProgress,
    pub new_marks: &'a mut Vec<NewMark>,
    /// The label that [`RuleContext::resolve`] last looked up, by its address, with its set. That spares
    /// comparing text for each agent. It starts as `None`.
    pub last_group: Option<(*const Name, usize)>,
}

/// One agent, for rules that take them one at a time.
#[derive(Clone, Copy)]
pub struct SteeredAgent {
    pub slot: usize,
    pub position: Vec3,
    pub direction: Vec3,
}

/// A target as one agent finds it.
#[derive(Clone, Copy)]
pub struct ResolvedTarget {
    /// From the agent to the target.
    pub offset: Vec3,
    /// The target's heading. It is +x for a point or the player.
    pub direction: Vec3,
    pub velocity: Vec3,
}

impl<'a> RuleContext<'a> {
    /// The weight of one of the plan's rules, for a rule that allows for it. A formula that may differ
    /// between agents counts as 1 here.
    pub fn weight(&self, weight: &Weight) -> f32 {
        if let Weight::Fixed(number) = weight {
            return number.get();
        }
        let index = self.rules.iter().position(|rule| std::ptr::eq(rule.weight(), weight));
        index.map_or(1.0, |index| self.formula_weights[index])
    }

    /// The obstacles as the body meets them.
    #[inline(always)]
    pub fn scenery(&self) -> Scenery<'a> {
        Scenery { obstacles: &self.environment.obstacles, has_z: self.body.can_climb }
    }

    /// The part of a vector that the body can follow.
    #[inline(always)]
    pub fn followable_part(&self, vector: Vec3) -> Vec3 {
        if self.body.can_climb { vector } else { vector.with_z(0.0) }
    }

    /// The side of `direction` that `aim` is on, as a unit vector at a right angle to it. On the ground
    /// that is its left or its right. If `aim` is in line with it, it is the left.
    pub fn side_toward(&self, direction: Vec3, aim: Vec3) -> Vec3 {
        if self.body.can_climb {
            return side_toward(direction, aim);
        }
        let left = direction.truncate().perp().extend(0.0);
        if direction.truncate().perp_dot(aim.truncate()) < 0.0 { -left } else { left }
    }

    /// Finds an agent's target. It is `None` while the target is missing, or is the agent itself.
    pub fn resolve(&mut self, target: &Target, agent: SteeredAgent) -> Option<ResolvedTarget> {
        let NeighborContext { columns, bounds, sets, .. } = *self.neighbors;
        let stationary = |point: Vec3| ResolvedTarget {
            offset: bounds.offset_xyz(agent.position, bounds.confine_if_wrapped_xyz(point)),
            direction: Vec3::X,
            velocity: Vec3::ZERO,
        };
        let slot = match target {
            Target::Point(point) => return Some(stationary(point.get_xyz())),
            Target::Player => {
                return self.environment.player.position().map(|at| stationary(at.extend(0.0)));
            }
            Target::Agent(id) => columns.find(*id).filter(|&slot| slot != agent.slot)?,
            Target::Group(label) => {
                let set = match self.last_group {
                    Some((last, set)) if std::ptr::eq(last, label) => set,
                    _ => sets.of_group(label)?,
                };
                self.last_group = Some((label, set));
                let mut search = self.neighbors.search(set);
                search.find_nearest(NearestQuery::nearest_to(agent.slot)).first()?.slot
            }
        };
        Some(ResolvedTarget {
            offset: bounds.offset_xyz(agent.position, columns.position_xyz(slot)),
            direction: columns.direction_xyz(slot),
            velocity: columns.direction_xyz(slot) * columns.speed[slot],
        })
    }
}
