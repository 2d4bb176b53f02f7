//! Runs a brain that is written in Rust, for one agent after another.

use super::context::BrainContext;
use crate::minds::brain::{Brain, Neighbor, Thing, Tools, Vars};
use crate::neighbors::sensors::{Sensors, apparent_position};

/// Working memory: what one agent senses, as a brain sees it.
#[derive(Default)]
pub struct NativeRunner {
    agents: Vec<Neighbor>,
    things: Vec<Thing>,
}

impl NativeRunner {
    /// Runs `brain`, which is called `name`, for every agent of one archetype.
    pub fn think(
        &mut self,
        context: &mut BrainContext,
        sensors: &mut Sensors,
        archetype: usize,
        name: &str,
        brain: &mut dyn Brain,
    ) {
        let range = context.archetypes.compiled[archetype].settings.sensor_range();
        let uses_sensors = brain.senses();
        for slot in context.agents.slots_of(archetype) {
            self.agents.clear();
            self.things.clear();
            if uses_sensors {
                sensors.sense(context.environment, &context.agents.columns, slot, range);
                self.fill_views(context, sensors, slot);
            }
            let mut tools = Tools::new(context.environment, context.random_stream(slot));
            let mut me = context.me(slot);
            let memory = &mut context.agents.states[slot].blackboard.number_memory;
            let think = |me: &mut _| brain.think(me, &self.agents, &self.things, &mut tools);
            match me.call_with_memory(memory, think) {
                Ok(chosen) => {
                    context.set_controls(slot, name, [chosen.accel.into(), chosen.turn.into()])
                }
                Err(cause) => context.fail(slot, name, &cause, None),
            }
        }
        // These share the columns of vars, which would have to be copied to be written meanwhile.
        self.agents.clear();
    }

    fn fill_views(&mut self, context: &BrainContext, sensors: &Sensors, slot: usize) {
        let columns = &context.agents.columns;
        let compiled = &context.archetypes.compiled[..];
        let observer = columns.position(slot);
        self.agents.extend(sensors.agents.iter().map(|sensed| {
            let archetype = &compiled[columns.archetype_of(sensed.slot)];
            let position = apparent_position(columns, observer, sensed);
            Neighbor {
                id: columns.id[sensed.slot],
                x: position.x,
                y: position.y,
                speed: columns.speed[sensed.slot],
                radius: archetype.radius,
                vars: Vars::of(columns, sensed.slot),
                direction: columns.direction(sensed.slot),
                prefab: archetype.prefab.clone(),
                body: archetype.body.name(),
            }
        }));
        self.things.extend(sensors.things.iter().map(|sensed| {
            let obstacle = &context.environment.obstacles.list()[sensed.slot];
            let point = observer + sensed.offset;
            Thing {
                id: obstacle.id,
                shape: obstacle.settings.shape_name(),
                solid: obstacle.is_solid,
                x: point.x,
                y: point.y,
                layer: obstacle.layer.clone(),
            }
        }));
    }
}
