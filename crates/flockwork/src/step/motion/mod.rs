//! The motion system: bodies act on the intents.
//!
//! Birds move at once. A solid agent only gets a *goal* here, and the collision system then decides
//! how much of the way it goes.
//!
//! [`move_each`] takes any body with any mind. The two commonest pairs also have loops that go four
//! at a time, with the same roundings: steering [`birds`], and [`walkers`] on trees. In three dimensions,
//! [`fliers`] takes the place of `move_each` for birds.

mod birds;
mod fliers;
mod noise;
pub mod walkers;

use super::events::stops::Stops;
use super::intents::Intents;
use crate::agents::agent_state::{AgentState, MotionRequest};
use crate::agents::overrides::Overrides;
use crate::agents::storage::Agents;
use crate::base::dimensions::{Plane, Space};
use crate::base::math::{direction_and_length, fast_min, turned};
use crate::bodies::Body;
use crate::bodies::bird::Airspace;
use crate::bodies::flight::Flight;
use crate::bodies::intent::{Intent, Motion};
use crate::json::name::Name;
use crate::minds::steering::plan::SteeringPlan;
use crate::space::environment::Environment;
use crate::state::archetype_table::ArchetypeTable;
use crate::state::compiled_archetype::{CompiledArchetype, Mind};
use birds::Flock;
use glam::Vec2;
use noise::noise_angle;
use std::ops::Range;
use walkers::WalkerBatches;

/// What the move of one archetype reads.
struct MotionContext<'a> {
    archetype: &'a CompiledArchetype,
    plans: &'a [SteeringPlan],
    environment: &'a Environment,
    intents: &'a Intents,
    /// It is there while the world keeps events.
    stops: Option<&'a Stops>,
}

/// Moves the birds, and writes to `goals` where each solid agent would like to be.
#[inline(never)]
pub fn move_all(
    agents: &mut Agents,
    archetypes: &ArchetypeTable,
    environment: &Environment,
    intents: &Intents,
    walkers: &WalkerBatches,
    goals: &mut [Vec2],
    stops: Option<&Stops>,
) {
    for (index, archetype) in archetypes.compiled.iter().enumerate() {
        let mut slots = agents.slots_of(index);
        let context =
            MotionContext { archetype, plans: &archetypes.plans, environment, intents, stops };
        match (&archetype.body, &archetype.mind) {
            (Body::Bird(bird), &Mind::Steering(plan)) if !archetype.has_speed_by_agent() => {
                let plan = &archetypes.plans[plan as usize];
                let speed_factor = archetype.speed_factor;
                let flock = Flock { bird, speed_factor, plan, environment, intents, stops };
                if environment.bounds.has_z {
                    flock.fly::<Space>(&mut agents.columns, slots);
                } else {
                    flock.fly::<Plane>(&mut agents.columns, slots);
                }
            }
            (Body::Bird(bird), _) if environment.bounds.has_z => {
                fliers::fly_each(bird, agents, slots, &context)
            }
            (Body::Walker(_), Mind::Tree(_)) if !archetype.has_speed_by_agent() => {
                // Stretches of walkers that were eased in fours alternate with those that were not.
                while !slots.is_empty() {
                    slots.start +=
                        walkers.finish(&mut agents.columns, slots.clone(), goals, environment.dt);
                    let others = slots.start..walkers.next_eased(slots.clone());
                    slots.start = others.end;
                    move_each(agents, others, &context, goals);
                }
            }
            _ => move_each(agents, slots, &context, goals),
        }
    }
}

/// What the mind of the agent in `slot` wants. A brain's controls are held to the body's limits,
/// and noted in `state`.
#[inline(always)]
fn read_intent(
    context: &MotionContext,
    slot: usize,
    request: &MotionRequest,
    overrides: &Overrides,
    state: &mut AgentState,
) -> Intent {
    let CompiledArchetype { body, mind, .. } = context.archetype;
    state.accel = 0.0;
    state.turn = 0.0;
    match mind {
        Mind::Steering(_) => Intent::Velocity(context.intents.velocities[slot]),
        Mind::Tree(_) if request.plan.is_some() => {
            Intent::Velocity(context.intents.velocities[slot])
        }
        Mind::Tree(_) => Intent::ExactVelocity(context.intents.velocities[slot]),
        Mind::Driven { .. } => Intent::Velocity(overrides.of(slot).velocity.truncate()),
        Mind::Brain(_) if !request.halt => {
            let controls = context.intents.controls[slot];
            let limits = body.limits();
            state.accel = limits.clamp_accel(controls.accel);
            state.turn = limits.clamp_turn(controls.turn);
            Intent::Controls { accel: state.accel, turn: state.turn }
        }
        // With nothing to drive it, a bug coasts, and any other body stops.
        Mind::Brain(_) | Mind::None => match body {
            Body::Bug(_) => Intent::Controls { accel: 0.0, turn: 0.0 },
            Body::Bird(_) | Body::Walker(_) => Intent::ExactVelocity(Vec2::ZERO),
        },
    }
}

/// Finishes what a tree's walking leaf has left to the move, for an agent whose speed factor is not
/// its archetype's.
#[inline(never)]
fn hold_to_tree_speed(intent: Intent, fastest: f32, state: &mut AgentState, dt: f32) -> Intent {
    let Intent::ExactVelocity(wanted) = intent else { return intent };
    let Some((direction, speed)) = direction_and_length(wanted) else { return intent };
    let speed = fast_min(speed, fastest);
    state.blackboard.progress.wanted += speed * dt;
    Intent::ExactVelocity(direction * speed)
}

/// All that an agent's mind has asked of its body on this tick.
struct Orders<'a> {
    intent: Intent,
    speed_factor: f32,
    /// The plan that it steers by, if it does.
    plan: Option<&'a SteeringPlan>,
    /// The layers of the obstacles that it never enters, if it is a bird.
    avoided_layers: &'a [Name],
    /// A way to turn on the spot.
    facing: Option<Vec2>,
}

/// Reads the orders of the agent in `slot`, and clears its request.
#[inline(always)]
fn take_orders<'a>(
    context: &MotionContext<'a>,
    slot: usize,
    overrides: &Overrides,
    state: &mut AgentState,
) -> Orders<'a> {
    let MotionContext { archetype, plans, environment, intents, .. } = *context;
    let request = std::mem::take(state.ask());
    state.last_plan = request.plan;
    let mut intent = read_intent(context, slot, &request, overrides, state);
    let mut speed_factor = archetype.speed_factor;
    if archetype.has_speed_by_agent() {
        let mut factor =
            if archetype.has_speed_formula { intents.speed_factors[slot] } else { 1.0 };
        if archetype.has_own_speed {
            factor *= overrides.of(slot).speed_factor;
        }
        speed_factor *= factor;
        let fastest = archetype.tree_speed(&state.blackboard) * factor;
        intent = hold_to_tree_speed(intent, fastest, state, environment.dt);
    }
    let plan = match archetype.mind {
        Mind::Steering(plan) => Some(plan),
        _ => request.plan,
    };
    let plan = plan.map(|plan| &plans[plan as usize]);
    let avoided_layers = match (&archetype.mind, plan) {
        (_, Some(plan)) => &plan.avoided_layers[..],
        (Mind::Driven { avoided_layers }, _) => avoided_layers,
        _ => &[],
    };
    Orders { intent, speed_factor, plan, avoided_layers, facing: request.facing }
}

/// Moves agents of one archetype one at a time, whatever its body and its mind.
#[inline(never)]
fn move_each(
    agents: &mut Agents,
    slots: Range<usize>,
    context: &MotionContext,
    goals: &mut [Vec2],
) {
    let MotionContext { archetype, environment, .. } = *context;
    let Agents { columns, states, overrides, .. } = agents;
    let dt = environment.dt;
    // A bird with no mind has no state either. It borrows this one, which nothing reads.
    let mut spare_state = AgentState::default();
    for slot in slots {
        let state = states.get_mut(slot).unwrap_or(&mut spare_state);
        let Orders { intent, speed_factor, plan, avoided_layers, facing } =
            take_orders(context, slot, overrides, state);
        let position = columns.position(slot);
        let before = Motion {
            direction: facing.unwrap_or(columns.direction(slot)),
            speed: columns.speed[slot],
        };
        let mut after = match &archetype.body {
            Body::Bird(bird) => bird.respond(before, intent, speed_factor, dt),
            Body::Walker(walker) => walker.respond(before, state, intent, speed_factor, dt),
            Body::Bug(bug) => bug.respond(before, state, intent, speed_factor, dt),
        };
        let noise = plan.map_or(0.0, |plan| noise_angle(plan, environment, columns.id[slot]));
        after.direction = turned(after.direction, noise);

        match archetype.body {
            Body::Bird(_) => {
                let airspace = Airspace { environment, radius: archetype.radius, avoided_layers };
                if let Some(stops) = context.stops {
                    stops.note_flight(columns, slot, Flight::level(after), &airspace);
                }
                let destination = airspace.fly(position, &mut after);
                state.moved = environment.bounds.offset(position, destination);
                columns.set_position(slot, destination);
            }
            Body::Walker(_) => {
                if noise != 0.0 {
                    state.velocity = after.direction * after.speed;
                }
                goals[slot] = position + state.velocity * dt;
            }
            // A bug moves by the heading and the speed that it began the tick with.
            Body::Bug(_) => goals[slot] = position + columns.direction(slot) * (before.speed * dt),
        }
        if archetype.is_solid() {
            // Most steps meet nothing. The collision system corrects the few that do.
            state.moved = goals[slot] - position;
            state.collided = false;
        }
        columns.set_direction(slot, after.direction);
        columns.speed[slot] = after.speed;
    }
}
