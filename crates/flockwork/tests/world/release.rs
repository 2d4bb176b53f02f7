//! This build against the files that the first release wrote in WebAssembly.
//! `tests/fixtures/README.md` describes them.

use flockwork::{Controls, Functions, Me, Neighbor, Outcome, Thing, Tools, World};
use serde::Deserialize;
use serde_json::Value;

const HEADER_BYTES: usize = 28;

/// The contents of `release.json`.
#[derive(Deserialize)]
struct Release {
    scenes: Vec<FrozenScene>,
    runs: Vec<SavedRun>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrozenScene {
    name: String,
    needs_java_script: bool,
    seed: u32,
    ticks: u64,
    hash: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedRun {
    name: String,
    needs_java_script: bool,
    hash: String,
    later_ticks: u64,
    later_hash: String,
}

fn fixture(path: &str) -> Vec<u8> {
    let path = format!("{}/../../tests/fixtures/v1/{path}", env!("CARGO_MANIFEST_DIR"));
    std::fs::read(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn fixture_text(path: &str) -> String {
    String::from_utf8(fixture(path)).unwrap()
}

fn release() -> Release {
    serde_json::from_slice(&fixture("release.json")).unwrap()
}

/// The functions of `host.js`. Only `aim` is ever run here: the others keep JSON in an agent's
/// memory, which Rust cannot, so they are given only to let a snapshot that names them open.
fn functions() -> Functions {
    let aim = |_: &mut Me, parameters: &str, tools: &mut Tools| {
        let mut parameters: Value = serde_json::from_str(parameters).unwrap();
        tools.set_target(serde_json::from_value(parameters["to"].take()).unwrap());
        Outcome::Success
    };
    let idle = |_: &mut Me, _: &[Neighbor], _: &[Thing], _: &mut Tools| Controls::new(0.0, 0.0);
    Functions::new()
        .action("aim", aim)
        .action("wait", |_, _, _| Outcome::Failure)
        .brain("counter", idle)
        .brain("thrower", idle)
}

impl SavedRun {
    fn snapshot(&self) -> Vec<u8> {
        fixture(&format!("runs/{}.flock", self.name))
    }

    fn assert_is_the_saved_world(&self, mut world: World) {
        let name = &self.name;
        assert_eq!(world.hash(), self.hash, "{name}");
        // Version 2 has a header of its own, and adds to the end of what version 1 holds.
        let is_same =
            world.snapshot()[HEADER_BYTES..].starts_with(&self.snapshot()[HEADER_BYTES..]);
        assert!(is_same, "{name} writes another snapshot");
        if !self.needs_java_script {
            world.step(self.later_ticks);
            assert_eq!(world.hash(), self.later_hash, "{name}, carried on");
        }
    }
}

#[test]
fn every_frozen_scene_reaches_its_hash() {
    for scene in release().scenes.iter().filter(|scene| !scene.needs_java_script) {
        let text = fixture_text(&format!("scenes/{}.json", scene.name));
        let mut world = World::new(&text, Some(scene.seed)).unwrap();
        world.step(scene.ticks);
        assert_eq!(world.hash(), scene.hash, "{}", scene.name);
    }
}

#[test]
fn every_snapshot_opens_is_written_again_and_carries_on() {
    for run in release().runs {
        let world = World::restore(&run.snapshot(), functions())
            .unwrap_or_else(|error| panic!("{}: {error}", run.name));
        run.assert_is_the_saved_world(world);
    }
}

#[test]
fn every_recording_replays_is_written_again_and_carries_on() {
    for run in release().runs.iter().filter(|run| !run.needs_java_script) {
        let recording = fixture_text(&format!("runs/{}.recording.json", run.name));
        let world = World::replay(&recording, functions(), None)
            .unwrap_or_else(|error| panic!("{}: {error}", run.name));
        assert_eq!(world.matches_recording(), Some(true), "{}", run.name);
        assert_eq!(world.recording(), recording, "{}", run.name);
        run.assert_is_the_saved_world(world);
    }
}

#[test]
fn a_snapshot_of_version_2_opens_is_written_again_and_carries_on() {
    assert_opens_is_written_again_and_carries_on(2);
}

#[test]
fn a_snapshot_of_version_3_opens_is_written_again_and_carries_on() {
    assert_opens_is_written_again_and_carries_on(3);
}

fn assert_opens_is_written_again_and_carries_on(version: u32) {
    let snapshot = fixture(&format!("../v{version}/snapshot.flock"));
    let expected = fixture(&format!("../v{version}/snapshot.json"));
    let expected: Value = serde_json::from_slice(&expected).unwrap();
    let mut world = World::restore(&snapshot, Functions::new()).unwrap();
    assert_eq!(world.hash(), expected["hash"]);
    assert!(world.snapshot() == snapshot, "it writes another snapshot");
    world.step(expected["laterTicks"].as_u64().unwrap());
    assert_eq!(world.hash(), expected["laterHash"]);
}
