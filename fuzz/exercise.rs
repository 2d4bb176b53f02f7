//! What every fuzz target asks of a world that accepted its input.

use flockwork::{Functions, World};

/// Whether a text has a run of digits that could ask for a world too large to fuzz quickly.
pub fn is_heavy(text: &str) -> bool {
    let counts = text
        .split("count")
        .skip(1)
        .chain(text.split("spawnPrefab").skip(1))
        .chain(text.split("swarm").skip(1));
    counts
        .flat_map(|rest| rest.split(|c: char| !c.is_ascii_digit() && c != 'e').take(16))
        .any(|number| number.parse::<f64>().is_ok_and(|it| it > 300.0 && it <= 2e6))
}

/// A world of a scene, and then the same in three dimensions if it can have them.
pub fn in_plane_and_space(scene: &str) -> impl Iterator<Item = World> {
    let open = || World::new(scene, Some(1)).ok();
    let lifted =
        open().and_then(|mut world| world.set("/dimensions", "3").is_ok().then_some(world));
    open().into_iter().chain(lifted)
}

/// It runs, can be read, and its snapshot and recording lead to the same state.
pub fn exercise(mut world: World) {
    world.step(3);
    for id in world.agents(None).id.into_iter().take(3) {
        let agent = world.inspect(id).unwrap();
        assert!(agent.x.is_finite() && agent.z.is_none_or(f64::is_finite));
    }
    assert!(world.metrics(None).polarization.is_finite() && !world.scene().is_empty());
    let mut restored = World::restore(&world.snapshot(), Functions::new()).unwrap();
    let replayed = World::replay(&world.recording(), Functions::new(), None).unwrap();
    assert_eq!(replayed.matches_recording(), Some(true));
    world.step(2);
    restored.step(2);
    assert_eq!(world.hash(), restored.hash());
}
