//! Births: which children are born, where, and with which vars.

use super::{AT_LIMIT, AT_MAX_AGENTS, Population, PopulationChanger};
use crate::agents::columns::Row;
use crate::base::limits;
use crate::base::math::direction;
use crate::base::random::{HEADING_STREAM, PLACE_STREAM, Purpose, RandomStream};
use crate::minds::model::declarations::Holder;
use crate::space::bounds::Edge;
use crate::state::occupancy::Residents;
use crate::step::update::fates::Fates;
use crate::step::update::litters::{Birthplace, Litters};
use crate::step::update::stores::Stores;
use glam::Vec2;

const NO_ROOM: &str =
    "Some births did not happen, because there is no room for another solid agent.";

impl PopulationChanger {
    /// Decides which children are born, and where. Parents who have died are still in their slots.
    pub(super) fn place_children(
        &mut self,
        fates: &Fates,
        litters: &Litters,
        population: &mut Population,
    ) {
        let Population { environment, agents, archetypes, model, messages, .. } = population;
        let columns = &agents.columns;
        let bounds = &environment.bounds;
        let room = population.max_agents.saturating_sub(columns.len() - fates.death_count());
        for (index, child) in litters
            .children
            .iter()
            .enumerate()
            .filter(|(_, child)| self.archetype_of_blueprint[child.prefab].is_some())
        {
            if self.born.len() == room {
                return messages.warn_once(AT_MAX_AGENTS);
            }
            let id = u64::from(*population.last_id) + self.born.len() as u64 + 1;
            if id > limits::IDS.most() {
                return messages.warn_once(AT_LIMIT);
            }
            let wanted = match child.place {
                Birthplace::At(place) => place,
                Birthplace::WithParent(slot) => columns.position(slot),
                Birthplace::Anywhere if bounds.edge == Edge::Open => Vec2::ZERO,
                Birthplace::Anywhere => {
                    let mut stream = RandomStream::new(
                        environment.seed,
                        id as u32,
                        Purpose::Spawn,
                        PLACE_STREAM,
                    );
                    Vec2::new(
                        stream.between(bounds.min.x, bounds.max.x),
                        stream.between(bounds.min.y, bounds.max.y),
                    )
                }
            };
            let Some(radius) = model.blueprints[child.prefab].archetype.settings.solid_radius()
            else {
                self.born.push((index, bounds.confine(wanted, 0.0)));
                continue;
            };
            let residents = Residents { columns, archetypes, bounds };
            match self.solids.put_down(wanted, radius, residents, fates, environment) {
                Some(place) => self.born.push((index, place)),
                None => messages.warn_once(NO_ROOM),
            }
        }
    }

    pub(super) fn give_birth(&mut self, litters: &Litters, population: &mut Population) {
        let Population {
            environment, agents, archetypes, last_id, model, evaluator, messages, ..
        } = population;
        let children = || self.born.iter().map(|&(index, _)| &litters.children[index]);
        let needs_states =
            children().any(|child| model.blueprints[child.prefab].archetype.needs_state());
        if agents.reserve(self.born.len(), needs_states).is_err() {
            return messages.warn_once(AT_LIMIT);
        }
        let first_slot = agents.columns.len();
        for (child, &(_, position)) in children().zip(&self.born) {
            let archetype = self.archetype_of_blueprint[child.prefab]
                .expect("a child that has a place has an archetype");
            **last_id += 1;
            let id = **last_id;
            let direction = match child.heading {
                Some(heading) => direction(heading),
                None => RandomStream::new(environment.seed, id, Purpose::Spawn, HEADING_STREAM)
                    .direction(),
            };
            archetypes.count_in(archetype, 1);
            let slot = agents.push(Row {
                id,
                archetype: archetype as u32,
                position,
                direction,
                speed: 0.0,
            });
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
            let mut slots = (first_slot..)
                .zip(children())
                .filter(|(_, child)| child.prefab == prefab)
                .map(|(slot, _)| slot);
            stores.fill_absent(Holder::Agents, &mut slots, &blueprint.starting_values, evaluator);
        }
    }
}
