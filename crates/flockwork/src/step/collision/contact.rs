//! A solid agent as one tick's collisions see it, and the test of whether two of them collide.

use super::clearance::clearance;
use crate::agents::columns::Columns;
use crate::space::bounds::Bounds;
use crate::space::environment::Environment;
use crate::state::archetype_table::ArchetypeTable;
use glam::{DVec2, Vec2};
use wide::f64x2;

/// What the collision system reads.
#[derive(Clone, Copy)]
pub struct CollisionContext<'a> {
    pub columns: &'a Columns,
    pub archetypes: &'a ArchetypeTable,
    pub environment: &'a Environment,
}

#[derive(Clone, Copy, Default)]
pub struct ContactBody {
    pub slot: u32,
    pub position: Vec2,
    /// Where it wanted to go.
    pub asked: Vec2,
    /// Where it goes, unless it is blocked.
    pub goal: Vec2,
    pub radius: f32,
    /// The head of the narrow phase's linked list of its pairs.
    pub first_pair: u32,
    /// It is 0 but for a walker that is out of patience, and then higher for a lower id.
    pub urgency: u32,
    pub is_walker: bool,
    /// A wall or an obstacle has changed its step.
    pub is_diverted: bool,
    /// Its step was bent round a neighbour.
    pub is_bent: bool,
    /// It has the right of way, and is using it.
    pub leads: bool,
    /// It makes room for one who has the right of way.
    pub gives_way: bool,
    /// It stays where it is.
    pub is_blocked: bool,
    /// It ran into something, or was run into.
    pub is_bumped: bool,
}

/// Whether a disc that moves by `step` comes within `clearance` of a point at `offset` from it.
/// Moving away is always allowed, so that discs that touch can part.
#[inline(always)]
fn runs_into(offset: DVec2, step: DVec2, clearance: f64) -> bool {
    let closing = offset.dot(step);
    // The share of the step at which it is nearest. A SIMD lane takes the smaller of two numbers
    // without a branch or a call.
    let share = f64x2::from_array([closing / step.length_squared(), 0.0]).fast_min(f64x2::ONE);
    let nearest = offset - step * share.as_array()[0];
    (closing > 0.0) & (nearest.length_squared() < clearance * clearance)
}

impl ContactBody {
    #[inline(always)]
    pub fn wanted_step(&self) -> Vec2 {
        self.asked - self.position
    }

    /// Whether another agent has changed its step.
    #[inline(always)]
    pub fn is_hindered(&self) -> bool {
        self.is_bent | self.gives_way | self.is_blocked
    }

    /// The distance that its centre keeps from another's.
    #[inline(always)]
    fn clearance_from(&self, other: &Self, bounds: &Bounds) -> f64 {
        let farther = self.position.abs().max(other.position.abs());
        clearance(self.radius + other.radius, farther, bounds).into()
    }

    /// Whether a step would bring it too near another that stood still.
    pub fn would_run_into(&self, step: Vec2, other: &Self, bounds: &Bounds) -> bool {
        let offset = bounds.offset(self.position, other.position).as_dvec2();
        runs_into(offset, step.as_dvec2(), self.clearance_from(other, bounds))
    }

    /// If the steps of two bodies bring them too near: whether this one must stop, and whether the
    /// other must. This is what guarantees that no two ever overlap, so it is worked out in `f64`.
    #[inline(always)]
    pub fn collision_with(&self, other: &Self, bounds: &Bounds) -> Option<[bool; 2]> {
        let offset = bounds.offset(self.position, other.position).as_dvec2();
        let own_step = self.goal.as_dvec2() - self.position.as_dvec2();
        let other_step = other.goal.as_dvec2() - other.position.as_dvec2();
        let clearance = self.clearance_from(other, bounds);
        // Whether each would hit the other if that stood still, and whether they meet if both go.
        let hits = runs_into(offset, own_step, clearance);
        let is_hit = runs_into(-offset, other_step, clearance);
        if !(runs_into(offset, own_step - other_step, clearance) | hits | is_hit) {
            return None;
        }
        if hits | is_hit {
            return Some([hits, is_hit]);
        }
        // Either could go alone. As a rule both stop, but by a wall that can repeat for ever.
        Some([self.urgency <= other.urgency, other.urgency <= self.urgency])
    }
}
