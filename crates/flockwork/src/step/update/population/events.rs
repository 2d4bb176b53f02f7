//! Logs a tick's changes of prefab, deaths and births, in a world that keeps events.

use super::{Population, PopulationChanger};
use crate::step::events::log::{Event, EventKind, Events};
use crate::step::update::fates::Fates;
use crate::step::update::litters::Litters;

impl PopulationChanger {
    /// It comes once all of them are decided, while the dead are still in their slots and the children
    /// have no ids yet.
    #[inline(never)]
    pub(super) fn note_events(
        &mut self,
        fates: &Fates,
        litters: &Litters,
        population: &mut Population,
    ) {
        let Population { events: Some(log), environment, agents, last_id, .. } = population else {
            return;
        };
        let tick = environment.tick + 1;
        let ids = &agents.columns.id;

        let has_new_prefab = |&&slot: &&usize| {
            fates
                .new_prefab(slot)
                .is_some_and(|prefab| self.archetype_of_blueprint[prefab].is_some())
        };
        self.event_ids.extend(self.changed.iter().filter(has_new_prefab).map(|&slot| ids[slot]));
        note_in_order(log, EventKind::Become, tick, &mut self.event_ids);

        self.event_ids.extend(self.vacancies.slots().iter().map(|&slot| ids[slot as usize]));
        note_in_order(log, EventKind::Death, tick, &mut self.event_ids);

        for (newborn, id) in self.born.iter().zip(**last_id + 1..) {
            let parent = litters.children[newborn.index].parent;
            log.note(Event { other: parent, ..Event::new(EventKind::Birth, tick, id) });
        }
    }
}

/// Logs an event for each of some ids, and empties their list.
fn note_in_order(log: &mut Events, kind: EventKind, tick: u64, ids: &mut Vec<u32>) {
    ids.sort_unstable();
    for id in ids.drain(..) {
        log.note(Event::new(kind, tick, id));
    }
}
