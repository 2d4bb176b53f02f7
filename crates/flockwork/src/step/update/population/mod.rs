//! The end of a tick: changes of place and of prefab, then removals, and then births.
//!
//! Archetypes are added in the order of the model's blueprints, and solid agents are placed in the
//! order of their ids. So nothing here depends on the order of storage.

mod births;
mod deaths;
mod events;

use super::fates::Fates;
use super::litters::Litters;
use super::round::Outcomes;
use super::solids::{Crowd, SolidPlacer};
use super::stores::Stores;
use crate::agents::agent_state::AgentState;
use crate::agents::groups::Groups;
use crate::agents::storage::Agents;
use crate::base::limits;
use crate::base::math::level_ahead;
use crate::base::memory::clear_with_room;
use crate::base::message_log::MessageLog;
use crate::minds::model::declarations::Holder;
use crate::minds::model::evaluator::Evaluator;
use crate::space::disturbances::Disturbances;
use crate::space::environment::Environment;
use crate::state::archetype::Archetype;
use crate::state::archetypes::Archetypes;
use crate::state::model::Model;
use crate::step::collision::CollisionSystem;
use crate::step::events::log::Events;
use births::Newborn;
use deaths::Vacancies;
use glam::{Vec2, Vec3};

const AT_MAX_AGENTS: &str = "Some births did not happen, because there are as many agents as the scene's \"maxAgents\" allows.";
const AT_LIMIT: &str = "Some births or changes of prefab did not happen, because the world has run out of memory, ids or kinds of agent.";

/// All that births and deaths read and change.
pub struct Population<'a> {
    pub environment: &'a mut Environment,
    pub agents: &'a mut Agents,
    pub archetypes: &'a mut Archetypes,
    pub groups: &'a Groups,
    pub last_id: &'a mut u32,
    pub disturbances: &'a mut Disturbances,
    pub collision: &'a CollisionSystem,
    pub model: &'a Model,
    pub max_agents: usize,
    pub evaluator: &'a mut Evaluator,
    pub messages: &'a mut MessageLog,
    /// It is there while the world keeps events.
    pub events: Option<&'a mut Events>,
}

/// Working memory.
#[derive(Default)]
pub struct PopulationChanger {
    /// By blueprint: whether any agent is to be made from it on this tick.
    is_needed: Vec<bool>,
    /// By blueprint: the index of its archetype, if it is needed and there is room for that.
    archetype_of_blueprint: Vec<Option<usize>>,
    /// The slots of the living who have a new prefab or place.
    changed: Vec<usize>,
    /// Those of them who were driven, and have a new prefab.
    driven: Vec<usize>,
    /// Those of them who are solid and need room.
    unplaced: Vec<usize>,
    /// Where each of those goes.
    new_places: Vec<Vec2>,
    born: Vec<Newborn>,
    /// Room to put the ids of one kind of event in order.
    event_ids: Vec<u32>,
    vacancies: Vacancies,
    solids: SolidPlacer,
}

impl PopulationChanger {
    #[inline(never)]
    pub fn apply(
        &mut self,
        Outcomes { fates, litters }: &mut Outcomes,
        population: &mut Population,
    ) {
        let most_changed = if population.model.blueprints.is_empty() {
            0
        } else {
            population.agents.columns.len()
        };
        clear_with_room(&mut self.changed, most_changed);
        clear_with_room(&mut self.born, litters.children.capacity());
        self.vacancies.reserve(fates.agent_count(), population.archetypes.len());
        if litters.is_cut_short {
            population.messages.warn_once(AT_MAX_AGENTS);
        }
        if !fates.has_changes && fates.death_count == 0 && litters.children.is_empty() {
            return;
        }
        self.changed.extend(fates.changed());
        self.add_archetypes(fates, litters, population);
        self.solids.start_afresh(population.archetypes);
        self.change_agents(fates, population);
        self.place_children(fates, litters, population);
        self.make_room_for_children(population);
        self.vacancies.find(fates, population);
        self.note_events(fates, litters, population);
        for child in &mut self.born {
            child.replaces = self.vacancies.take(child.archetype, &population.agents.columns);
        }
        self.vacancies.close_the_rest(population.agents);
        self.give_birth(litters, population);

        let Population { archetypes, agents, groups, .. } = population;
        let archetype_count = archetypes.len();
        archetypes.drop_empty(0..archetype_count, agents);
        if archetypes.len() < archetype_count {
            archetypes.drop_unused_trees(groups);
        }
    }

    /// Finds the archetype of each prefab that agents are about to have, and adds those that are new.
    fn add_archetypes(&mut self, fates: &Fates, litters: &Litters, population: &mut Population) {
        let Population { archetypes, model, messages, .. } = population;
        self.is_needed.clear();
        self.is_needed.resize(model.blueprints.len(), false);
        let new_prefabs = self.changed.iter().filter_map(|&slot| fates.new_prefab(slot));
        for prefab in new_prefabs.chain(litters.children.iter().map(|child| child.prefab)) {
            self.is_needed[prefab] = true;
        }
        self.archetype_of_blueprint.clear();
        self.archetype_of_blueprint.resize(model.blueprints.len(), None);
        for (prefab, blueprint) in model.blueprints.iter().enumerate() {
            if !self.is_needed[prefab] {
                continue;
            }
            let index = &mut self.archetype_of_blueprint[prefab];
            *index = archetypes.index_of(&blueprint.archetype);
            if index.is_some() {
                continue;
            }
            if !limits::ARCHETYPES.allows(archetypes.len() + 1) {
                messages.warn_once(AT_LIMIT);
                continue;
            }
            *index = Some(archetypes.push(blueprint.archetype.clone()));
            if let Some(tree) =
                blueprint.tree.as_ref().filter(|tree| archetypes.tree(&tree.name).is_none())
            {
                archetypes.put_tree(tree.clone());
            }
        }
    }

    fn change_agents(&mut self, fates: &Fates, population: &mut Population) {
        self.unplaced.clear();
        for &slot in &self.changed {
            let solid_radius = |population: &Population| {
                population.archetypes[population.agents.columns.archetype_of(slot)]
                    .settings
                    .solid_radius()
            };
            let old_radius = solid_radius(population);
            if let Some(archetype) =
                fates.new_prefab(slot).and_then(|prefab| self.archetype_of_blueprint[prefab])
            {
                if population.archetypes[population.agents.columns.archetype_of(slot)].is_driven {
                    self.driven.push(slot);
                }
                change_archetype(slot, archetype, population);
            }
            let radius = solid_radius(population);
            let columns = &mut population.agents.columns;
            match (radius, fates.new_place(slot)) {
                (None, Some(place)) => {
                    columns.set_position_xyz(slot, population.environment.bounds.confine_xyz(place))
                }
                (Some(_), place) if place.is_some() || radius > old_radius => {
                    self.unplaced.push(slot);
                }
                _ => {}
            }
        }
        self.keep_driving(population);
        self.place_changed_solids(fates, population);

        for (prefab, blueprint) in population.model.blueprints.iter().enumerate() {
            if self.archetype_of_blueprint[prefab].is_some() {
                let mut slots = self
                    .changed
                    .iter()
                    .copied()
                    .filter(|&slot| fates.new_prefab(slot) == Some(prefab));
                let Population { environment, agents, archetypes, evaluator, .. } = population;
                let mut stores = Stores { environment, agents, archetypes, index: None };
                stores.fill_absent(
                    Holder::Agents,
                    &mut slots,
                    &blueprint.starting_values,
                    evaluator,
                );
            }
        }
    }

    /// A drive outlasts a change of prefab, since it is the program's and not the mind's.
    fn keep_driving(&mut self, Population { agents, archetypes, messages, .. }: &mut Population) {
        agents.columns.sort_by_id(&mut self.driven);
        for slot in self.driven.drain(..) {
            let undriven = agents.columns.archetype_of(slot);
            let archetype = Archetype { is_driven: true, ..archetypes[undriven].clone() };
            if archetypes.index_of(&archetype).is_none()
                && !limits::ARCHETYPES.allows(archetypes.len() + 1)
            {
                messages.warn_once(AT_LIMIT);
                continue;
            }
            let driven = archetypes.intern(archetype);
            archetypes.count_out(undriven, 1);
            archetypes.count_in(driven, 1);
            agents.columns.archetype[slot] = driven as u32;
        }
    }

    /// All leave their places at once, so that two can change places. In a full world that may leave
    /// one with nowhere to go. Then they move one at a time instead, and each can keep its old place.
    fn place_changed_solids(&mut self, fates: &Fates, population: &mut Population) {
        let columns = &population.agents.columns;
        columns.sort_by_id(&mut self.unplaced);
        for &slot in &self.unplaced {
            self.solids.lift(slot, columns.len());
        }
        if !self.find_new_places(fates, population) {
            self.solids.start_afresh(population.archetypes);
            for &slot in &self.unplaced {
                self.solids.leave_standing(slot, columns);
            }
            if !self.find_new_places(fates, population) {
                // One that has grown may overlap others. The next tick parts them, if it can.
                population.disturbances.is_due = true;
                population.disturbances.is_anywhere = true;
            }
        }
        for (&slot, &place) in self.unplaced.iter().zip(&self.new_places) {
            population.agents.columns.set_position_xyz(slot, place.extend(0.0));
            population.agents.states[slot].stall = None;
        }
    }

    /// Fills `new_places`, and tells whether all have found room. One that has not stays where it is.
    fn find_new_places(&mut self, fates: &Fates, population: &Population) -> bool {
        let Population { environment, agents, archetypes, collision, .. } = population;
        let columns = &agents.columns;
        let crowd = Crowd { columns, environment, collision, fates };
        let mut all_have_room = true;
        clear_with_room(&mut self.new_places, self.unplaced.capacity());
        for &slot in &self.unplaced {
            let radius = archetypes[columns.archetype_of(slot)].settings.body.radius().get();
            let position = columns.position(slot);
            let wanted = fates.new_place(slot).map_or(position, Vec3::truncate);
            self.solids.lift(slot, columns.len());
            let place = self.solids.put_down(wanted, radius, &crowd);
            if place.is_none() {
                self.solids.occupy(position, radius);
                all_have_room = false;
            }
            self.new_places.push(place.unwrap_or(position));
        }
        all_have_room
    }
}

/// Moves an agent to the archetype of its new prefab. Its new mind starts afresh.
fn change_archetype(
    slot: usize,
    archetype: usize,
    Population { agents, archetypes, .. }: &mut Population,
) {
    archetypes.count_out(agents.columns.archetype_of(slot), 1);
    archetypes.count_in(archetype, 1);
    agents.columns.archetype[slot] = archetype as u32;
    agents.mark_unsorted();
    let direction = agents.columns.direction_xyz(slot);
    if archetypes[archetype].settings.solid_radius().is_some() {
        // A bird that becomes solid levels out here, and comes down when it is given its place.
        agents.columns.set_direction_xyz(slot, level_ahead(direction));
    }
    let velocity = agents.columns.velocity(slot);
    if let Some(state) = agents.states.get_mut(slot) {
        let AgentState { home, damage, collided, moved, .. } = *state;
        *state = AgentState::new(home, velocity);
        state.damage = damage;
        // Only the move of a solid body keeps these up to date.
        if archetypes[archetype].settings.solid_radius().is_some() {
            state.collided = collided;
            state.moved = moved;
        }
    } else if archetypes[archetype].needs_state() {
        agents.ensure_state(slot);
    }
}
