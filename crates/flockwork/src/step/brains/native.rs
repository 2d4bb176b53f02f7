//! Runs a brain that is written in Rust, for one agent after another.

use super::context::BrainContext;
use crate::base::dimensions::{Dimensions, Plane, Space};
use crate::minds::brain::{Brain, Neighbor, Thing, Tools};
use crate::neighbors::sensors::{Sensors, apparent_position};

/// Working memory: what one agent senses, as a brain sees it.
#[derive(Default)]
pub struct NativeRunner {
    /// These are written over for each agent, which spares counting their shared parts in and out.
    agents: Vec<Neighbor>,
    /// How many of them the present agent senses.
    sensed_count: usize,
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
            self.sensed_count = 0;
            self.things.clear();
            if uses_sensors {
                sensors.sense(context.environment, &context.agents.columns, slot, range);
                if context.agents.columns.has_z {
                    self.fill_views::<Space>(context, sensors, slot);
                } else {
                    self.fill_views::<Plane>(context, sensors, slot);
                }
            }
            let mut tools = Tools::new(context.environment, context.random_stream(slot));
            let mut me = context.me(slot);
            let memory = &mut context.agents.states[slot].blackboard.number_memory;
            let agents = &self.agents[..self.sensed_count];
            let think = |me: &mut _| brain.think(me, agents, &self.things, &mut tools);
            match me.call_with_memory(memory, think) {
                Ok(chosen) => {
                    context.set_controls(slot, name, [chosen.accel.into(), chosen.turn.into()]);
                    if chosen.climb != 0.0 {
                        context.set_climb(slot, name, chosen.climb.into());
                    }
                }
                Err(cause) => context.fail(slot, name, &cause, None),
            }
        }
        // These share the columns of vars, which would have to be copied to be written meanwhile.
        self.agents.clear();
    }

    fn fill_views<D: Dimensions>(
        &mut self,
        context: &BrainContext,
        sensors: &Sensors,
        slot: usize,
    ) {
        let columns = &context.agents.columns;
        let compiled = &context.archetypes.compiled[..];
        let observer = columns.position_xyz(slot);
        self.sensed_count = sensors.agents.len();
        if self.agents.len() < self.sensed_count {
            let own_prefab = &compiled[columns.archetype_of(slot)].prefab;
            self.agents.resize(self.sensed_count, Neighbor::blank(columns, own_prefab));
        }
        for (neighbor, sensed) in self.agents.iter_mut().zip(&sensors.agents) {
            let position = apparent_position::<D>(columns, observer, sensed);
            neighbor.id = columns.id[sensed.slot];
            neighbor.x = position.x;
            neighbor.y = position.y;

            neighbor.speed = columns.speed[sensed.slot];

            neighbor.vars.slot = sensed.slot as u32;
            neighbor.direction.x = columns.dir_x[sensed.slot];
            neighbor.direction.y = columns.dir_y[sensed.slot];
            if D::HAS_Z {
                neighbor.z = position.z;
                neighbor.direction.z = columns.dir_z[sensed.slot];
            }
            // Most neighbours are of the same archetype as the one that they are written over.
            if neighbor.archetype != Some(columns.archetype[sensed.slot]) {
                let archetype = &compiled[columns.archetype_of(sensed.slot)];
                neighbor.archetype = Some(columns.archetype[sensed.slot]);
                neighbor.radius = archetype.radius;
                neighbor.body = archetype.body.name();
                neighbor.prefab = archetype.prefab.clone();
            }
        }
        self.things.extend(sensors.things.iter().map(|sensed| {
            let obstacle = &context.environment.obstacles.list()[sensed.slot];
            let point = observer + sensed.offset;
            Thing {
                id: obstacle.id,
                shape: obstacle.settings.shape_name(),
                solid: obstacle.is_solid,
                x: point.x,
                y: point.y,
                z: point.z,
                layer: obstacle.layer.clone(),
            }
        }));
    }
}
