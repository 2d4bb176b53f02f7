//! Builds the state at tick 0 from a scene.

use super::{assets, console, obstacles, population, settings};
use crate::base::error::{Result, Within};
use crate::json::name::Name;
use crate::scene::format::Scene;
use crate::scene::library::Library;
use crate::state::State;
use flockwork_reader::Value;
use std::mem;

/// `library` has what the world knows before the scene is read. What is odd in the scene's assets
/// is added to `warnings`.
pub fn create_state(
    mut scene: Scene,
    seed: u32,
    library: Library,
    warnings: &mut Vec<String>,
) -> Result<State> {
    // These four parts move out of the scene, to where edits will change them.
    let prefabs = mem::replace(&mut scene.prefabs, Value::map());
    let files = mem::replace(&mut scene.assets, Value::map());
    let brains = mem::replace(&mut scene.brains, Value::map());
    let obstacle_list = mem::take(&mut scene.obstacles);
    let mut state = State { library, ..State::empty(scene, seed) };

    for (name, source) in brains.members() {
        put_brain(&mut state.library, name, source).within(name).within("brains")?;
    }
    for (file, text) in files.members() {
        let loaded =
            settings::expect_text(text).and_then(|text| assets::load(&mut state, file, text));
        for warning in loaded.within(file).within("assets")?.warnings {
            warnings.push(format!("{file}, {warning}"));
        }
    }
    settings::put_prefabs(&mut state.library, &prefabs)?;
    // A prefab is checked now even if nothing spawns it.
    for (name, _) in prefabs.members() {
        state.library.prefab(name)?;
    }
    obstacles::add_all(&mut state.environment.obstacles, obstacle_list)?;
    population::spawn_scene(&mut state)?;
    console::run_scene_commands(&mut state)?;
    Ok(state)
}

fn put_brain(library: &mut Library, name: &str, source: &Value) -> Result<()> {
    library.put_brain(Name::new(name)?, Some(settings::expect_text(source)?))
}
