//! What has happened to agents. A tick notes its own events, and those of edits are noted here.

use super::World;
use crate::agents::storage::Agents;
use crate::base::error::{Error, ErrorCode, Result};
use crate::base::shared::Shared;
use crate::edits::edit::Edit;
pub use crate::step::events::log::{Event, EventKind, Events};

/// What it takes to tell afterwards whom an edit has made and removed.
pub(super) struct PopulationBefore {
    last_id: u32,
    /// It is kept only for an edit that may remove agents without naming them. Such an edit works
    /// on a copy of the state, so holding on to the original costs nothing more.
    agents: Option<Shared<Agents>>,
}

impl World {
    /// Starts or stops keeping events. That changes neither the run nor its snapshots.
    ///
    /// Bodies that touch from the start of a run are reported on its first tick. In the middle of a
    /// run, those that touch already are not reported until they have parted.
    pub fn keep_events(&mut self, keeps: bool) {
        self.pipeline.keep_events(keeps, &self.state);
    }

    /// Takes what has happened since the last call. It fails unless the world keeps events.
    ///
    /// Within a tick, changes of prefab come first, then deaths, births, contacts between agents, and
    /// contacts with obstacles and walls. Each of those goes by id.
    ///
    /// ```
    /// use flockwork::{EventKind, Placement, World};
    ///
    /// let mut world = World::new("{}", Some(7))?;
    /// world.keep_events(true);
    /// world.spawn("bird", Placement::at([0.0, 0.0]).count(2))?;
    /// world.step(1);
    /// let kinds: Vec<_> = world.events()?.list.iter().map(|event| event.kind).collect();
    /// assert_eq!(kinds, [EventKind::Birth, EventKind::Birth, EventKind::Contact]);
    /// # Ok::<(), flockwork::Error>(())
    /// ```
    pub fn events(&mut self) -> Result<Events> {
        let cause = "This world keeps no events. Call keep_events(true) first.";
        let log = self.pipeline.event_log();
        log.map(std::mem::take).ok_or_else(|| Error::new(ErrorCode::WrongState, cause))
    }

    /// Prepares to note the events of an edit, if events are kept.
    pub(super) fn population_before(&mut self, edit: &Edit) -> Option<PopulationBefore> {
        self.pipeline.event_log()?;
        let may_remove_anyone =
            matches!(edit, Edit::Command { .. } | Edit::Set { .. } | Edit::LoadAsset { .. });
        let agents = may_remove_anyone.then(|| self.state.agents.clone());
        Some(PopulationBefore { last_id: self.state.last_id, agents })
    }

    /// Notes the events of an edit that has just been applied: any hit, then deaths, then births.
    pub(super) fn note_events_of(&mut self, edit: &Edit, before: PopulationBefore) {
        let tick = self.tick();
        let Some(log) = self.pipeline.event_log() else { return };
        let columns = &self.state.agents.columns;
        let is_alive = |id: &u32| columns.find(*id).is_some();
        // One that the edit has both made and removed was never there for a program to see.
        let born = (before.last_id + 1..=self.state.last_id).filter(is_alive);

        let mut suspects = Vec::new();
        match (edit, &before.agents) {
            (Edit::Hit { id, .. }, _) => {
                log.note(Event::new(EventKind::Hit, tick, *id));
                suspects.push(*id);
            }
            (Edit::Remove { ids }, _) => {
                suspects.extend(ids);
                suspects.sort_unstable();
                suspects.dedup();
            }
            (_, Some(earlier)) if earlier.columns.len() + born.clone().count() > columns.len() => {
                suspects.extend(earlier.columns.in_id_order().map(|slot| earlier.columns.id[slot]));
            }
            _ => {}
        }
        for id in suspects.into_iter().filter(|id| !is_alive(id)) {
            log.note(Event::new(EventKind::Death, tick, id));
        }
        for id in born {
            log.note(Event::new(EventKind::Birth, tick, id));
        }
    }
}
