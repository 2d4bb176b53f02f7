//! Writes a scene that starts with the agents that a world now has.

use super::World;
use crate::base::error::Result;
use crate::edits::trial::Trial;
use crate::query::census::{group_entries, is_as_at_start};
use crate::query::library_in_use::library_in_use;
use crate::query::settings::scene_document;
use crate::query::spawn_entries::{OwnEntries, SpawnEntries, spawn_entries};
use crate::scene::format::Scene;
use crate::state::State;
use std::rc::Rc;

/// How [`World::scene_with`] writes the agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SceneAgents {
    /// The scene's own entries place those of their agents that still live. Each agent that was added
    /// since starts at its present place and heading.
    Living,
    /// Every agent starts at its present place, heading and speed.
    Placed,
}

impl World {
    /// Like [`World::scene`], but it starts with the agents that now live, with their labels, skins,
    /// minds, speed factors and hives, and with the groups that are now registered.
    pub fn scene_with(&self, agents: SceneAgents) -> Result<String> {
        if agents == SceneAgents::Living {
            let start = self.trial_of(&self.state).and_then(Trial::first_state);
            if start.is_ok_and(|start| is_as_at_start(&self.state, &start)) {
                return Ok(self.scene());
            }
        }

        // The scene is built up in a copy of the state, starting with no groups and no agents.
        let mut draft = State { library: library_in_use(&self.state)?, ..self.state.clone() };
        let scene = Rc::make_mut(&mut draft.scene);
        scene.groups.clear();
        scene.spawn.clear();
        scene.commands.clear();
        scene.test_data = self.state.groups.has_test_data;

        let groups_of_files = self.trial_of(&draft)?.first_state()?.groups;
        Rc::make_mut(&mut draft.scene).groups = group_entries(&self.state.groups, &groups_of_files);

        let SpawnEntries { list, own_count } = self.entries_of(agents);
        let mut trial = self.trial_of(&draft)?;
        trial.scene.spawn = list;
        Rc::make_mut(&mut draft.scene).spawn = trial.squeezed_entries(own_count)?;
        Ok(self.scene_that_opens(scene_document(&draft)))
    }

    fn trial_of(&self, state: &State) -> Result<Trial> {
        self.trial(&scene_document(state))
    }

    fn entries_of(&self, agents: SceneAgents) -> SpawnEntries {
        let state = &self.state;
        let own = match agents {
            SceneAgents::Living => OwnEntries::Kept,
            SceneAgents::Placed if points_at_spawns(&state.scene) => OwnEntries::Emptied,
            SceneAgents::Placed => OwnEntries::Dropped,
        };
        spawn_entries(state, own, agents == SceneAgents::Placed)
    }
}

/// Whether a slider, a stage or a preset sets a part of one of the scene's spawn entries.
fn points_at_spawns(scene: &Scene) -> bool {
    let is_in_spawns = |pointer: &String| pointer.starts_with("/spawn/");
    let mut sliders = scene.sliders.iter();
    let mut stages = scene.stages.iter().chain(&scene.presets);
    sliders.any(|slider| is_in_spawns(&slider.pointer) || slider.also.iter().any(is_in_spawns))
        || stages.any(|stage| stage.set.members().iter().any(|(pointer, _)| is_in_spawns(pointer)))
}
