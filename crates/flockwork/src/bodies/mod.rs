//! Bodies turn intents into motion. Every body takes both kinds of intent.

mod bird;
mod bug;
mod candidates;
mod collide;
mod encounters;
mod paces;
mod placement;
mod settings;
mod sidestep;
mod walker;

pub use bird::Bird;
pub use bug::Bug;
pub use collide::Collider;
pub use paces::Paces;
pub use placement::{Region, settle};
pub use settings::BodySettings;
pub use walker::Walker;

use crate::agents::agent_state::AgentState;
use crate::agents::storage::Agents;
use crate::base::random::{Purpose, RandomStream};
use crate::minds::steering::Plan;
use crate::space::environment::Environment;
use crate::state::State;
use crate::state::archetype::{CompiledArchetype, Mind};
use glam::Vec2;
use std::f32::consts::TAU;
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Body {
    Bird(Bird),
    Walker(Walker),
    Bug(Bug),
}

/// The ranges that a body holds a brain's controls to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The hardest braking or reverse thrust, in units a second squared.
    pub min_accel: f32,
    /// The hardest forward thrust.
    pub max_accel: f32,
    /// The fastest clockwise turn, in radians a second.
    pub min_turn: f32,
    /// The fastest counter-clockwise turn.
    pub max_turn: f32,
}

/// What a mind wants.
#[derive(Clone, Copy)]
enum Intent {
    /// A velocity, which the body holds to its own speeds.
    Velocity(Vec2),
    /// A velocity that a tree has scaled already, so it may be above the cruising speed.
    Pace(Vec2),
    Controls {
        accel: f32,
        turn: f32,
    },
}

/// How a body moves, before anything gets in its way.
#[derive(Clone, Copy)]
struct Motion {
    dir: Vec2,
    speed: f32,
}

/// The multiplier that a tree starts with on a body that has no setting for it.
const STARTING_MULTIPLIER: f32 = 0.3;

impl Body {
    /// The speed that a tree's multiplier scales.
    pub fn base_speed(&self) -> f32 {
        match self {
            Self::Bird(bird) => bird.max_speed,
            Self::Walker(walker) => walker.speed,
            Self::Bug(bug) => bug.top_speed,
        }
    }

    pub fn starting_multiplier(&self) -> f32 {
        if let Self::Walker(walker) = self { walker.multiplier } else { STARTING_MULTIPLIER }
    }

    /// The most that steering or a brain gets out of it.
    pub fn cruising_speed(&self) -> f32 {
        if let Self::Walker(walker) = self {
            walker.speed * walker.multiplier
        } else {
            self.base_speed()
        }
    }

    pub fn limits(&self) -> Limits {
        let turn = match self {
            Self::Bug(bug) => return bug.limits,
            Self::Bird(bird) => bird.max_turn_rate.unwrap_or(TAU),
            Self::Walker(_) => TAU,
        };
        let accel = 4.0 * self.base_speed();
        Limits { min_accel: -accel, max_accel: accel, min_turn: -turn, max_turn: turn }
    }
}

/// The random turn that a composite adds to an agent's new heading.
#[inline(always)]
fn noise(plan: Option<&Plan>, environment: &Environment, id: u32) -> f32 {
    match plan.map_or(0.0, |plan| plan.steering.noise.get()) {
        0.0 => 0.0,
        width => {
            RandomStream::new(environment.seed, id, Purpose::Noise, environment.tick)
                .between(-0.5, 0.5)
                * width
        }
    }
}

/// Reads what an agent's mind left for its body, and the plan that it steered by.
#[inline(always)]
fn intent(mind: &Mind, life: &mut AgentState, written: Vec2) -> (Intent, Option<u32>) {
    let request = std::mem::take(&mut life.request);
    life.last_plan = request.plan;
    (life.accel, life.turn) = (0.0, 0.0);
    match *mind {
        Mind::Steering(plan) => (Intent::Velocity(written), Some(plan)),
        Mind::Tree(_) if request.plan.is_some() => (Intent::Velocity(written), request.plan),
        Mind::Brain(_) if !request.halt => {
            (Intent::Controls { accel: written.x, turn: written.y }, None)
        }
        _ => (Intent::Pace(written), None),
    }
}

/// Moves the birds. For solid agents it leaves in `intents` where each would like to be.
#[inline(never)]
pub fn advance(state: &mut State, paces: &Paces, intents: &mut [Vec2]) {
    let State { environment, archetypes, agents, .. } = state;
    for (archetype, role) in archetypes.compiled.iter().enumerate() {
        let mut slots = agents.slots_of(archetype);
        match (&role.body, &role.mind) {
            (Body::Bird(bird), Mind::Steering(plan)) => {
                let plan = &archetypes.plans[*plan as usize];
                bird.fly_all(&mut agents.columns, slots, intents, (role, plan, environment));
            }
            (Body::Walker(_), Mind::Tree(_)) => {
                while !slots.is_empty() {
                    slots.start +=
                        paces.stride(&mut agents.columns, slots.clone(), intents, environment.dt);
                    let few = slots.start..paces.next_eased(slots.clone());
                    slots.start = few.end;
                    move_each(agents, few, intents, (role, &archetypes.plans, environment));
                }
            }
            _ => move_each(agents, slots, intents, (role, &archetypes.plans, environment)),
        }
    }
}

/// Moves agents of one role, whatever its body and its mind.
#[inline(never)]
fn move_each(
    Agents { columns, states, .. }: &mut Agents,
    slots: Range<usize>,
    intents: &mut [Vec2],
    (role, plans, environment): (&CompiledArchetype, &[Plan], &Environment),
) {
    // A bird with no mind has no life either, and nothing reads what is written to this.
    let mut spare = AgentState::default();
    for slot in slots {
        let life = match states.get_mut(slot) {
            Some(life) => life,
            None => &mut spare,
        };
        let (at, facing) = (columns.position(slot), life.request.facing);
        let (mut intent, plan) = intent(&role.mind, life, intents[slot]);
        if let Intent::Controls { accel, turn } = &mut intent {
            let limits = role.body.limits();
            *accel = accel.clamp(limits.min_accel, limits.max_accel);
            *turn = turn.clamp(limits.min_turn, limits.max_turn);
            (life.accel, life.turn) = (*accel, *turn);
        }
        let plan = plan.map(|plan| &plans[plan as usize]);
        let noise = noise(plan, environment, columns.id[slot]);
        let before =
            Motion { dir: facing.unwrap_or(columns.direction(slot)), speed: columns.speed[slot] };
        let mut after = match &role.body {
            Body::Bird(bird) => bird.steer(before, intent, role.speed_factor, environment.dt),
            Body::Walker(walker) => {
                walker.steer(before, life, intent, role.speed_factor, environment.dt)
            }
            Body::Bug(bug) => {
                let has_mind = !matches!(role.mind, Mind::None | Mind::Brain(_));
                let intent = if has_mind {
                    intent
                } else {
                    Intent::Controls { accel: life.accel, turn: life.turn }
                };
                bug.steer(before, life, intent, role.speed_factor, environment.dt)
            }
        };
        after.dir = crate::base::math::turned(after.dir, noise);
        match role.body {
            Body::Bird(_) => {
                let to = bird::travel(at, &mut after, (role, plan, environment));
                life.moved = environment.bounds.offset(at, to);
                columns.set_position(slot, to);
            }
            Body::Walker(_) => {
                if noise != 0.0 {
                    life.velocity = after.dir * after.speed;
                }
                intents[slot] = at + life.velocity * environment.dt;
            }
            // A bug moves by the heading and the speed that it began the tick with.
            Body::Bug(_) => {
                intents[slot] = at + columns.direction(slot) * (before.speed * environment.dt)
            }
        }
        if role.is_solid() {
            (life.moved, life.collided) = (intents[slot] - at, false);
        }
        columns.set_direction(slot, after.dir);
        columns.speed[slot] = after.speed;
    }
}
