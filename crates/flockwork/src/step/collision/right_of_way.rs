//! Makes room for a walker that has the right of way, by priority inheritance.
//!
//! The walkers in the *leader's* way step back from it, those in their way step back from them, and
//! so on through the crowd. This only changes the steps that they ask for. The narrow phase then
//! treats those like any others, so nobody is ever pushed into anything. One that stands idle is not
//! moved at all.

use super::clearance::longest_step;
use super::contact::{CollisionContext, ContactBody};
use super::narrow_phase::NarrowPhase;
use crate::agents::agent_state::Stall;
use crate::agents::storage::AgentStates;
use crate::base::math::unit_or_zero;
use crate::space::bounds::Bounds;
use crate::space::terrain::Terrain;
use glam::Vec2;

/// A walker that leads or gives way steps at most this many radii in a tick. A longer step would
/// mostly be blocked in a crowd.
pub const LONGEST_SHUFFLE_IN_RADII: f32 = 0.5;
/// A push weakens by the cosine of each turn that it takes through the crowd, and ends under this.
const WEAKEST_PUSH: f32 = 0.1;
/// Room is made for this many neighbours of one walker, so that a warm tick does not allocate.
pub const EXPECTED_TOUCHING: usize = 32;

/// How far a walker that wants to take some step goes when it leads or gives way.
pub fn shuffle_length(wanted_step: Vec2, radius: f32, bounds: &Bounds) -> f32 {
    wanted_step.length().min(LONGEST_SHUFFLE_IN_RADII * radius).min(longest_step(bounds))
}

/// The step whose length a stalled walker will give way by. A tree whose walk fails stands for a tick
/// before it tries again, and its walker gives way on that tick too.
pub fn willing_step(stall: &Stall, wanted_step: Vec2, dt: f32) -> Vec2 {
    if wanted_step == Vec2::ZERO { stall.wanted * dt } else { wanted_step }
}

/// Where a step ends if it turns along any wall that it meets, and keeps its length.
pub fn step_along_terrain(terrain: &Terrain, from: Vec2, step: Vec2) -> Vec2 {
    let slid = terrain.slide(from, from + step);
    if slid == from + step {
        return slid;
    }
    terrain.slide(from, from + unit_or_zero(slid - from) * step.length())
}

/// A body that others must make room for.
#[derive(Clone, Copy)]
struct Push {
    body: u32,
    /// It is 1 for the leader.
    strength: f32,
}

/// Working memory.
#[derive(Default)]
pub struct RightOfWay {
    queue: Vec<Push>,
    touching: Vec<u32>,
}

impl RightOfWay {
    /// Begins a tick in which all solid agents are in the first `slot_count` slots.
    pub fn reset(&mut self, slot_count: usize) {
        self.queue.clear();
        self.queue.reserve(slot_count);
        self.touching.clear();
        self.touching.reserve(EXPECTED_TOUCHING);
    }

    /// Clears the way for the walker in a slot. Leaders come in the order of their priority, and a
    /// later one has no say over anyone who already leads or gives way, itself included.
    #[inline(never)]
    pub fn make_room(
        &mut self,
        leader_slot: usize,
        narrow_phase: &mut NarrowPhase,
        states: &AgentStates,
        context: &CollisionContext,
    ) {
        let bounds = &context.environment.bounds;
        let Some(leader) = narrow_phase.find_body(leader_slot) else { return };
        if narrow_phase.bodies[leader].gives_way {
            return;
        }
        narrow_phase.bodies[leader].leads = true;
        self.queue.clear();
        self.queue.push(Push { body: leader as u32, strength: 1.0 });
        let mut next = 0;
        while let Some(&push) = self.queue.get(next) {
            next += 1;
            let pusher = narrow_phase.bodies[push.body as usize];
            narrow_phase.find_touching(push.body as usize, context, &mut self.touching);
            // It will slide round those who do not give way, so that is where it needs room.
            let mut direction = unit_or_zero(pusher.goal - pusher.position);
            for &index in &self.touching {
                let body = &narrow_phase.bodies[index as usize];
                let toward = unit_or_zero(bounds.offset(pusher.position, body.position));
                if toward.dot(direction) > 0.0 && yielding_length(body, states, context) == 0.0 {
                    direction = unit_or_zero(direction.reject_from_normalized(toward));
                }
            }
            for &index in &self.touching {
                let body = &mut narrow_phase.bodies[index as usize];
                let away = unit_or_zero(bounds.offset(pusher.position, body.position));
                let strength = push.strength * away.dot(direction);
                if strength < WEAKEST_PUSH || body.leads || body.gives_way {
                    continue;
                }
                let step = away * yielding_length(body, states, context);
                if step == Vec2::ZERO {
                    continue;
                }
                let terrain = context.environment.terrain(body.radius);
                body.goal = step_along_terrain(&terrain, body.position, step);
                body.gives_way = true;
                self.queue.push(Push { body: index, strength });
            }
        }
    }
}

/// How far a body will step to give way. It is 0 for a bug, and for a walker that stands idle.
fn yielding_length(body: &ContactBody, states: &AgentStates, context: &CollisionContext) -> f32 {
    if !body.is_walker {
        return 0.0;
    }
    // The step must stay within its reach, which only a stalled walker has had extended.
    let step = match &states[body.slot as usize].stall {
        Some(stall) => willing_step(stall, body.wanted_step(), context.environment.dt),
        None => body.goal - body.position,
    };
    shuffle_length(step, body.radius, &context.environment.bounds)
}
