//! What rules know, and the composite that runs them.

use super::kernel::{Gaze, Terms};
use super::lanes::{Lanes, Vec2x4};
use super::plan::Plan;
use super::sets::Index;
use super::settings::Target;
use super::sums::{Kernel, Sums};
use crate::cast::Role;
use crate::state::{Field, State};
use glam::Vec2;

pub struct Senses<'a> {
    pub state: &'a State,
    pub index: &'a Index,
    pub plan: &'a Plan,
    pub lanes: Lanes,
    pub kernel: &'a mut Kernel,
    pub sums: &'a mut Vec<Sums>,
    /// The pass of the rule that is running.
    pub pass: usize,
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
    /// The wanted velocity. `report` is given each rule's move, and its part of the sum.
    #[inline(always)]
    pub fn compose(&mut self, mut report: impl FnMut(Vec2x4, Vec2x4)) -> Vec2x4 {
        let plan = self.plan;
        self.sum_passes();
        let mut sum = Vec2x4::ZERO;
        for (rule, &pass) in plan.steering.rules.iter().zip(&plan.rule_passes) {
            self.pass = pass;
            let step = rule.steer(self);
            let part = step.shortened() * rule.weight().get();
            report(step, part);
            sum = sum + part;
        }
        sum * plan.steering.drive.get()
    }

    #[inline(always)]
    fn sum_passes(&mut self) {
        let passes = &self.plan.passes;
        if self.sums.len() < passes.len() {
            self.sums.resize(passes.len(), Sums::default());
        }
        for (index, pass) in passes.iter().enumerate() {
            if pass.is_summed {
                let gaze = Gaze {
                    state: self.state,
                    index: self.index,
                    plan: self.plan,
                    lanes: &self.lanes,
                };
                self.sums[index] =
                    self.kernel.sums(&gaze, pass.source, Terms::Flock { avoids: pass.avoids });
            }
        }
    }

    /// Couzin's zones, in a pass of their own over the running rule's neighbours.
    #[inline(never)]
    pub fn zones(&mut self, repulsion: f32, orientation: f32) -> Sums {
        let gaze =
            Gaze { state: self.state, index: self.index, plan: self.plan, lanes: &self.lanes };
        self.kernel.sums(
            &gaze,
            self.plan.passes[self.pass].source,
            Terms::Zones { repulsion, orientation },
        )
    }

    /// The sums over the running rule's neighbours.
    #[inline(always)]
    pub fn sums(&self) -> &Sums {
        &self.sums[self.pass]
    }

    #[inline(always)]
    pub fn field(&self) -> &'a Field {
        &self.state.field
    }

    pub fn role(&self) -> &'a Role {
        &self.state.cast.roles[self.plan.kind as usize]
    }

    /// Works a move out for one agent at a time.
    #[inline(never)]
    pub fn each(&mut self, rule: &dyn Fn(&mut Self, Me) -> Vec2) -> Vec2x4 {
        let mut moves = [Vec2::ZERO; 4];
        for (lane, step) in moves.iter_mut().enumerate().take(self.lanes.count) {
            let Lanes { slots, at, dir, .. } = self.lanes;
            *step = rule(
                self,
                Me { slot: slots[lane] as usize, at: at.lane(lane), dir: dir.lane(lane) },
            );
        }
        Vec2x4::from_lanes(moves)
    }

    pub fn find(&mut self, target: &Target, me: Me) -> Option<Quarry> {
        let (columns, field) = (&self.state.agents.columns, self.field());
        let still = |at: Vec2| {
            let offset = field.bounds.offset(me.at, field.bounds.confine_if_wrapped(at));
            Quarry { offset, dir: Vec2::X, velocity: Vec2::ZERO }
        };
        let slot = match target {
            Target::Point(point) => return Some(still(point.get())),
            Target::Player => return field.player.at().map(still),
            Target::Agent(id) => columns.find(*id).filter(|&slot| slot != me.slot)?,
            Target::Group(label) => {
                let grid = &self.index.grids[self.state.cast.sets.group(label)?];
                grid.nearest(
                    (me.at, 1),
                    (columns, &field.bounds),
                    &|slot, _| slot != me.slot,
                    &mut self.kernel.found,
                );
                self.kernel.found.first()?.slot
            }
        };
        let dir = columns.dir(slot);
        Some(Quarry {
            offset: field.bounds.offset(me.at, columns.at(slot)),
            dir,
            velocity: dir * columns.speed[slot],
        })
    }

    /// The slots of those whom the first lane perceives, in id order, before any filter.
    /// With `nearest`, each filter has its own, and these are all of them.
    pub fn neighbors(&mut self) -> Vec<usize> {
        let (columns, plan, me) =
            (&self.state.agents.columns, self.plan, self.lanes.slots[0] as usize);
        let mut nearest = Vec::new();
        if let Some(count) = plan.steering.nearest {
            let gaze = Gaze { state: self.state, index: self.index, plan, lanes: &self.lanes };
            for pass in &plan.passes {
                gaze.find_nearest(pass.source, 0, count, &mut self.kernel.found);
                nearest.extend(self.kernel.found.iter().map(|found| found.slot as u64));
            }
            nearest.sort_unstable();
        }
        let is_neighbor = |&slot: &usize| {
            if plan.steering.nearest.is_some() {
                return nearest.binary_search(&(slot as u64)).is_ok();
            }
            let offset = self.field().bounds.offset(columns.at(me), columns.at(slot));
            slot != me
                && offset.length_squared() < plan.radius * plan.radius
                && plan.sees(columns.dir(me), offset)
        };
        columns.in_id_order().filter(is_neighbor).collect()
    }
}
