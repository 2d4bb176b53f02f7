//! Tries out a scene that a world has written of itself, before the user is given it.

use super::create::Setup;
use super::{population, scene_groups};
use crate::base::error::{ErrorCode, Result};
use crate::scene::format::{Scene, Spawn};
use crate::scene::library::Library;
use crate::state::State;

/// A scene, and what it would be opened with.
pub struct Trial {
    pub scene: Scene,
    pub seed: u32,
    /// What the world would know before it read the scene.
    pub library: Library,
}

impl Trial {
    /// Whether the scene can be set up without leniency.
    pub fn opens(self) -> bool {
        let (mut state, mut setup) = Setup::without_population(self.scene, self.seed, self.library);
        // A command may depend on every bird. Without one, the trial can leave most of them out.
        if state.scene.commands.is_empty() {
            setup.push(|state, _| scene_groups::register_all(state));
            for entry in state.scene.spawn.clone() {
                setup.push(move |state, _| try_spawn(state, entry));
            }
        } else {
            setup.push_population(&state.scene);
        }
        setup.finish(&mut state).is_ok()
    }

    /// The state that the scene starts in, if it is opened leniently.
    pub fn first_state(mut self) -> Result<State> {
        self.scene.lenient = true;
        let (mut state, setup) = Setup::create(self.scene, self.seed, self.library);
        setup.finish(&mut state)?;
        Ok(state)
    }

    /// The scene's spawn entries, with `squeeze` given to those that need it for their agents to
    /// start where they say. The entries from `first_exact` on are not to be moved at all.
    pub fn squeezed_entries(mut self, first_exact: usize) -> Result<Vec<Spawn>> {
        let mut entries = std::mem::take(&mut self.scene.spawn);
        let mut state = self.first_state()?;
        for (index, entry) in entries.iter_mut().enumerate() {
            let mut attempt = entry.clone();
            if index >= first_exact && attempt.at.is_some() {
                // A walker steps aside from a point that is taken, but not out of a box of no size.
                attempt.min = attempt.at.take();
                attempt.max = attempt.min;
            }
            let result = try_spawn(&mut state, attempt);
            if result.is_err_and(|error| error.code() == ErrorCode::NoRoom) {
                entry.squeeze = true;
                try_spawn(&mut state, entry.clone())?;
            }
        }
        Ok(entries)
    }
}

/// Birds are in nobody's way, so one stands for them all. The others only use up their ids, on which
/// the places of later agents depend.
fn try_spawn(state: &mut State, mut entry: Spawn) -> Result<()> {
    let is_solid = state.library.prefab(&entry.prefab)?.settings.solid_radius().is_some();
    let left_out =
        if is_solid || entry.spacing.is_some() { 0 } else { entry.count.saturating_sub(1) };
    entry.count -= left_out;
    population::spawn(state, &entry)?;
    state.last_id += left_out;
    Ok(())
}
