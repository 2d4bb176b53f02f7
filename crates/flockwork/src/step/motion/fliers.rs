//! Moves birds in three dimensions one at a time, whatever their minds.

use super::birds::fly_one;
use super::noise::NoiseCap;
use super::{MotionContext, Orders, take_orders};
use crate::agents::agent_state::AgentState;
use crate::agents::storage::Agents;
use crate::base::math::level_ahead;
use crate::bodies::bird::{Airspace, Bird};
use crate::bodies::flight::{Flier, FlightIntent, TurnLimit};
use crate::bodies::intent::Intent;
use crate::state::compiled_archetype::Mind;
use glam::{Vec2, Vec3};
use std::ops::Range;

/// A tree that wants no velocity is taken to want this speed on the level. It is too little to move
/// a bird, but gives one that cannot stop a direction that keeps its height.
const LEVELLING_SPEED: f32 = 1e-12;

#[inline(never)]
pub(super) fn fly_each(
    bird: &Bird,
    agents: &mut Agents,
    slots: Range<usize>,
    context: &MotionContext,
) {
    let MotionContext { archetype, environment, intents, .. } = *context;
    let Agents { columns, states, overrides, .. } = agents;
    let turn_limit = TurnLimit::of(bird, environment.dt);
    // A bird with no mind has no state either. It borrows this one, which nothing reads.
    let mut spare_state = AgentState::default();
    for slot in slots {
        let state = states.get_mut(slot).unwrap_or(&mut spare_state);
        let Orders { intent, speed_factor, plan, avoided_layers, facing } =
            take_orders(context, slot, overrides, state);
        if let Some(facing) = facing {
            columns.set_direction_xyz(slot, facing.extend(0.0));
        }
        let must_level = archetype.tree_mind().is_some() && !archetype.body.can_stop();
        let intent = match intent {
            Intent::Velocity(_) if matches!(archetype.mind, Mind::Driven { .. }) => {
                FlightIntent::Velocity(overrides.of(slot).velocity)
            }
            Intent::Velocity(_) => FlightIntent::Velocity(intents.velocity_xyz(slot)),
            Intent::ExactVelocity(wanted) if wanted == Vec2::ZERO && must_level => {
                let ahead = level_ahead(columns.direction_xyz(slot));
                FlightIntent::ExactVelocity(ahead * LEVELLING_SPEED)
            }
            Intent::ExactVelocity(wanted) => FlightIntent::ExactVelocity(wanted.extend(0.0)),
            Intent::Controls { accel, turn } => {
                let climb = archetype.body.limits().clamp_turn(intents.controls[slot].climb);
                FlightIntent::Controls { accel, turn, climb }
            }
        };
        let airspace = Airspace { environment, radius: archetype.radius, avoided_layers };
        let noise =
            plan.map_or(Vec3::ZERO, |plan| NoiseCap::of(plan).turn(environment, columns.id[slot]));
        let start = columns.position_xyz(slot);
        let flier = Flier { bird, turn_limit, speed_factor, airspace };
        fly_one(&flier, columns, slot, intent, noise, context.stops);
        if archetype.tree_mind().is_some() && matches!(intent, FlightIntent::ExactVelocity(_)) {
            // Only `steer` changes the height, even while a limit on turning keeps the bird tilted.
            columns.z[slot] = start.z;
        }
        state.moved = environment.bounds.offset(start.truncate(), columns.position(slot));
    }
}
