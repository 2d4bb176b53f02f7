//! Births: which children are born, where, and with which vars.

use super::{AT_LIMIT, AT_MAX_AGENTS, Population, PopulationChanger};
use crate::agents::columns::Row;
use crate::agents::facing::Facing;
use crate::base::limits;
use crate::base::random::{HEADING_STREAM, PLACE_STREAM, Purpose, RandomStream};
use crate::minds::model::declarations::Holder;
use crate::space::bounds::Edge;
use crate::step::update::fates::Fates;
use crate::step::update::litters::{Birthplace, Litters};
use crate::step::update::solids::Crowd;
use crate::step::update::stores::Stores;
use glam::Vec3;

const NO_ROOM: &str = "Some births did not happen, because there is no room for another solid agent, or none near enough in a large crowd.";

/// A child that is to be born on this tick.
pub struct Newborn {
    /// Its index among the children that the steps have asked for.
    pub index: usize,
    pub archetype: usize,
    position: Vec3,
    /// The id of the dead agent whose slot it takes.
    pub replaces: Option<u32>,
    /// Its slot, once it has one.
    slot: usize,
}

impl PopulationChanger {
    /// Decides which children are born, and where. Parents who have died are still in their slots.
    pub(super) fn place_children(
        &mut self,
        fates: &Fates,
        litters: &Litters,
        population: &mut Population,
    ) {
        let Population { environment, agents, collision, model, messages, .. } = population;
        let columns = &agents.columns;
        let bounds = &environment.bounds;
        let room = population.max_agents.saturating_sub(columns.len() - fates.death_count);
        for (index, child) in litters.children.iter().enumerate() {
            let Some(archetype) = self.archetype_of_blueprint[child.prefab] else { continue };
            let newborn =
                |position| Newborn { index, archetype, position, replaces: None, slot: 0 };
            if self.born.len() == room {
                return messages.warn_once(AT_MAX_AGENTS);
            }
            let id = u64::from(*population.last_id) + self.born.len() as u64 + 1;
            if id > limits::IDS.most() {
                return messages.warn_once(AT_LIMIT);
            }
            let wanted = match child.place {
                Birthplace::At(place) => place,
                Birthplace::WithParent(slot) => columns.position_xyz(slot),
                Birthplace::Anywhere if bounds.edge == Edge::Open => Vec3::ZERO,
                Birthplace::Anywhere => {
                    let mut stream = RandomStream::new(
                        environment.seed,
                        id as u32,
                        Purpose::Spawn,
                        PLACE_STREAM,
                    );
                    Vec3::new(
                        stream.between(bounds.min.x, bounds.max.x),
                        stream.between(bounds.min.y, bounds.max.y),
                        stream.between(bounds.bottom, bounds.top),
                    )
                }
            };
            let Some(radius) = model.blueprints[child.prefab].archetype.settings.solid_radius()
            else {
                self.born.push(newborn(bounds.confine_xyz(wanted)));
                continue;
            };
            let crowd = Crowd { columns, environment, collision, fates };
            match self.solids.put_down(wanted.truncate(), radius, &crowd) {
                Some(place) => self.born.push(newborn(place.extend(0.0))),
                None => messages.warn_once(NO_ROOM),
            }
        }
    }

    /// Calls all the births off if there is no memory for them.
    pub(super) fn make_room_for_children(&mut self, population: &mut Population) {
        let Population { agents, archetypes, messages, .. } = population;
        let needs_states = self.born.iter().any(|child| archetypes[child.archetype].needs_state());
        if agents.reserve(self.born.len(), needs_states).is_err() {
            self.born.clear();
            messages.warn_once(AT_LIMIT);
        }
    }

    pub(super) fn give_birth(&mut self, litters: &Litters, population: &mut Population) {
        let Population { environment, agents, archetypes, last_id, model, evaluator, .. } =
            population;
        for newborn in &mut self.born {
            let Newborn { index, archetype, position, replaces, .. } = *newborn;
            let child = &litters.children[index];
            **last_id += 1;
            let id = **last_id;
            let can_climb =
                environment.bounds.has_z && archetypes[archetype].settings.solid_radius().is_none();
            let facing = Facing { heading: child.heading, pitch: child.pitch, can_climb };
            let direction = facing.direction(RandomStream::new(
                environment.seed,
                id,
                Purpose::Spawn,
                HEADING_STREAM,
            ));
            archetypes.count_in(archetype, 1);
            let row = Row { id, archetype: archetype as u32, position, direction, speed: 0.0 };
            let slot = match replaces {
                Some(dead_id) => agents.replace(dead_id, row),
                None => agents.push(row),
            };
            newborn.slot = slot;
            if archetypes[archetype].needs_state() {
                agents.ensure_state(slot);
            }
            for &(var, value) in &litters.vars[child.vars.clone()] {
                agents.columns.vars.as_mut()[var].values[slot] = value;
            }
        }
        let mut stores = Stores { environment, agents, archetypes, index: None };
        for (prefab, blueprint) in model
            .blueprints
            .iter()
            .enumerate()
            .filter(|(prefab, _)| self.archetype_of_blueprint[*prefab].is_some())
        {
            let mut slots = self
                .born
                .iter()
                .filter(|newborn| litters.children[newborn.index].prefab == prefab)
                .map(|newborn| newborn.slot);
            stores.fill_absent(Holder::Agents, &mut slots, &blueprint.starting_values, evaluator);
        }
    }
}
