//! What rules know, and the composite that runs them.

use super::kernel::{Gaze, Terms};
use super::lanes::{BLOCK, Lanes, Vec2x4};
use super::plan::{Plan, Source};
use super::sets::Index;
use super::settings::Target;
use super::sums::{Kernel, Sums};
use crate::space::environment::Environment;
use crate::state::State;
use crate::state::archetype::CompiledArchetype;
use glam::Vec2;

pub struct Senses<'a> {
    pub state: &'a State,
    pub index: &'a Index,
    pub plan: &'a Plan,
    /// From one to [`BLOCK`] batches of the plan.
    pub block: &'a [Lanes],
    pub work: &'a mut Workspace,
    /// The pass of the rule that is running.
    pub pass: usize,
}

/// Working memory for the composite. Each array has an item for each batch of the block.
#[derive(Default)]
pub struct Workspace {
    kernel: Kernel,
    /// For each pass, and then for zones.
    sums: Vec<[Sums; BLOCK]>,
    /// The moves of the rule that is running.
    moves: [Vec2x4; BLOCK],
    totals: [Vec2x4; BLOCK],
}

/// One agent, for rules that take their lanes one at a time.
#[derive(Clone, Copy)]
pub struct Me {
    pub slot: usize,
    pub at: Vec2,
    pub dir: Vec2,
}

/// A target that was found.
#[derive(Clone, Copy)]
pub struct Quarry {
    pub offset: Vec2,
    /// +x for a point or the player.
    pub dir: Vec2,
    pub velocity: Vec2,
}

impl<'a> Senses<'a> {
    /// The wanted velocities. For the first batch, `report` is given each rule's move, and its
    /// part of the sum.
    #[inline(never)]
    pub fn compose(&mut self, report: &mut dyn FnMut(Vec2x4, Vec2x4)) -> &[Vec2x4] {
        let (plan, count) = (self.plan, self.block.len().min(BLOCK));
        if self.work.sums.len() <= plan.passes.len() {
            self.work.sums.resize(plan.passes.len() + 1, Default::default());
        }
        for (index, pass) in plan.passes.iter().enumerate().filter(|(_, pass)| pass.is_summed) {
            self.sum(pass.source, Terms::Flock { avoids: pass.avoids }, index);
        }
        self.work.totals[..count].fill(Vec2x4::ZERO);
        for (rule, &pass) in plan.steering.rules.iter().zip(&plan.rule_passes) {
            self.pass = pass;
            rule.steer(self);
            let (Workspace { moves, totals, .. }, weight) = (&mut *self.work, rule.weight().get());
            report(moves[0], moves[0].at_most_unit() * weight);
            for batch in 0..count {
                totals[batch] = totals[batch] + moves[batch].at_most_unit() * weight;
            }
        }
        let (totals, drive) = (&mut self.work.totals[..count], plan.steering.drive.get());
        totals.iter_mut().for_each(|total| *total = *total * drive);
        totals
    }

    fn gaze(&self) -> Gaze<'a> {
        Gaze { state: self.state, index: self.index, plan: self.plan, lanes: &self.block[0] }
    }

    fn sum(&mut self, source: Source, terms: Terms, into: usize) {
        let gaze = self.gaze();
        self.work.kernel.sum((gaze, self.block), source, terms, &mut self.work.sums[into]);
    }

    /// Makes the running rule's sums those of Couzin's zones, in a pass of their own.
    pub fn sum_zones(&mut self, repulsion: f32, orientation: f32) {
        let source = self.plan.passes[self.pass].source;
        self.pass = self.plan.passes.len();
        self.sum(source, Terms::Zones { repulsion, orientation }, self.pass);
    }

    /// Works a move out for four agents at a time, given the sums over the rule's neighbours.
    #[inline(always)]
    pub fn by_fours(&mut self, rule: impl Fn(&Lanes, &Sums) -> Vec2x4) {
        let (sums, moves) = (&self.work.sums[self.pass], &mut self.work.moves);
        for batch in 0..self.block.len().min(BLOCK) {
            moves[batch] = rule(&self.block[batch], &sums[batch]);
        }
    }

    #[inline(always)]
    pub fn environment(&self) -> &'a Environment {
        &self.state.environment
    }

    pub fn role(&self) -> &'a CompiledArchetype {
        &self.state.archetypes.compiled[self.plan.archetype as usize]
    }

    /// Works a move out for one agent at a time.
    #[inline(never)]
    pub fn each(&mut self, rule: &dyn Fn(&mut Self, Me) -> Vec2) {
        for (batch, Lanes { slots, at, dir, count, .. }) in self.block.iter().enumerate() {
            let mut moves = [Vec2::ZERO; 4];
            for lane in 0..*count {
                let me = Me { slot: slots[lane] as usize, at: at.lane(lane), dir: dir.lane(lane) };
                moves[lane] = rule(self, me);
            }
            self.work.moves[batch] = Vec2x4::from_lanes(moves);
        }
    }

    pub fn find(&mut self, target: &Target, me: Me) -> Option<Quarry> {
        let (columns, environment) = (&self.state.agents.columns, self.environment());
        let still = |at: Vec2| {
            let offset =
                environment.bounds.offset(me.at, environment.bounds.confine_if_wrapped(at));
            Quarry { offset, dir: Vec2::X, velocity: Vec2::ZERO }
        };
        let slot = match target {
            Target::Point(point) => return Some(still(point.get())),
            Target::Player => return environment.player.position().map(still),
            Target::Agent(id) => columns.find(*id).filter(|&slot| slot != me.slot)?,
            Target::Group(label) => {
                let grid = &self.index.grids[self.state.archetypes.sets.group(label)?];
                grid.nearest(
                    (me.at, 1),
                    (columns, &environment.bounds),
                    &|slot, _| slot != me.slot,
                    &mut self.work.kernel.found,
                );
                self.work.kernel.found.first()?.slot
            }
        };
        let dir = columns.direction(slot);
        Some(Quarry {
            offset: environment.bounds.offset(me.at, columns.position(slot)),
            dir,
            velocity: dir * columns.speed[slot],
        })
    }

    /// The slots of those whom the first lane perceives, in id order, before any filter.
    /// With `nearest`, each filter has its own, and these are all of them.
    pub fn neighbors(&mut self) -> Vec<usize> {
        let (columns, plan, me) =
            (&self.state.agents.columns, self.plan, self.block[0].slots[0] as usize);
        let mut nearest = Vec::new();
        if let Some(count) = plan.steering.nearest {
            let gaze = self.gaze();
            for pass in &plan.passes {
                gaze.find_nearest(pass.source, 0, count, &mut self.work.kernel.found);
                nearest.extend(self.work.kernel.found.iter().map(|found| found.slot as u64));
            }
            nearest.sort_unstable();
        }
        let is_neighbor = |&slot: &usize| {
            if plan.steering.nearest.is_some() {
                return nearest.binary_search(&(slot as u64)).is_ok();
            }
            let offset =
                self.environment().bounds.offset(columns.position(me), columns.position(slot));
            slot != me
                && offset.length_squared() < plan.radius * plan.radius
                && plan.sees(columns.direction(me), offset)
        };
        columns.in_id_order().filter(is_neighbor).collect()
    }
}
