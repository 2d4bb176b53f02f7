//! Worlds and runs at the limits of size.

use crate::*;
use flockwork::boundary::{Replay, read_recording};
use flockwork::{ErrorCode, Functions, decode_text};
use std::fs;
use std::path::Path;

fn replayed(recording: &str) -> World {
    World::replay(recording, Functions::new(), None).unwrap()
}

fn table(count: usize, member: impl Fn(usize) -> (String, Value)) -> Value {
    Value::Object((0..count).map(member).collect())
}

fn prefabs(count: usize) -> Value {
    table(count, |index| (format!("p{index}"), json!({})))
}

fn refusal(scene: Value) -> ErrorCode {
    World::new(&scene.to_string(), Some(1)).err().expect("it is refused").code()
}

#[test]
fn a_scene_of_over_8_mb_opens_from_its_bytes() {
    let mut world = world(json!({ "spawn": [{ "prefab": "deer" }] }));
    for file in ["a.behavior", "b.behavior"] {
        world.load_asset(file, "success".to_owned() + &" ".repeat(5 << 20)).unwrap();
    }
    let text = decode_text(world.scene().as_bytes()).unwrap();
    assert_eq!(World::new(&text, None).unwrap().hash(), world.hash());
    let too_large = world.load_asset("c.behavior", vec![b' '; (8 << 20) + 1]);
    assert_eq!(too_large.unwrap_err().code(), ErrorCode::Limit);
}

#[test]
fn a_run_of_over_ten_million_ticks_replays() {
    let mut world = world(json!({}));
    world.step(10_000_001);
    assert_eq!(replayed(&world.recording()).matches_recording(), Some(true));
}

#[test]
fn a_full_library_opens_with_the_built_in_prefabs_that_its_scene_adds() {
    let files = |kind: &str, text: &str| {
        table(1000, |index| (format!("f{index}.{kind}"), text.into())).as_object().unwrap().clone()
    };
    let mut assets = files("behavior", "success");
    assets.extend(files("group", "{}"));
    let spawn = json!([{ "prefab": "bird" }, { "prefab": "deer" }]);
    let full = world(json!({ "prefabs": prefabs(1000), "assets": assets, "spawn": spawn }));

    let reopened = World::new(&full.scene(), None).unwrap();
    assert_eq!(reopened.hash(), full.hash());
    assert_eq!(restored(&reopened).hash(), full.hash());
    assert_eq!(refusal(json!({ "prefabs": prefabs(1001) })), ErrorCode::Limit);
    assert_eq!(refusal(json!({ "prefabs": prefabs(2000) })), ErrorCode::Limit);
    let mut trees = files("behavior", "success");
    trees.insert("last.behavior".into(), "success".into());
    assert_eq!(refusal(json!({ "assets": trees })), ErrorCode::Limit);
}

#[test]
fn a_recorded_respawn_that_fails_half_way_changes_nothing() {
    let original = world(json!({ "spawn": [{ "prefab": "bird", "count": 3 }] }));
    let values = json!({ "/spawn/0/count": 5, "/commands": ["spawnPrefab bird", "nuek"] });
    let mut recording: Value = serde_json::from_str(&original.recording()).unwrap();
    recording["edits"] = json!([[0, { "op": "set", "values": values }]]);

    let mut world = replayed(&recording.to_string());
    assert!(world.snapshot() == original.snapshot());
    assert!(world.messages()[0].contains("/commands/1"));
}

#[test]
fn a_replay_takes_a_step_for_each_spawn_and_each_command_of_a_respawn() {
    let steps_with = |entries: usize| {
        let spawn = vec![json!({ "prefab": "bird" }); entries];
        let mut world = world(json!({ "spawn": spawn, "commands": vec!["nuke"; entries] }));
        world.set("/dt", "0.1").unwrap();
        let recording = read_recording(&world.recording()).unwrap();
        let mut replay = Replay::new(recording, Functions::new(), None, None).unwrap();
        let steps = (1..).find(|_| replay.advance().unwrap()).unwrap();
        assert!(replay.finish().snapshot() == world.snapshot());
        steps
    };
    // Each further entry is a spawn and a command, once at the start and once in the respawn.
    assert_eq!(steps_with(11) - steps_with(1), 10 * 2 * 2);
}

/// The source files, each with its own folder, under `folder` that have a line of code which passes `test`.
fn files_with(folder: &Path, test: &dyn Fn(&str) -> bool) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            names.extend(files_with(&path, test));
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        if source.lines().map(str::trim).any(|line| !line.starts_with("//") && test(line)) {
            let folder_name = folder.file_name().unwrap().display();
            names.push(format!("{folder_name}/{}", path.file_name().unwrap().display()));
        }
    }
    names.sort();
    names
}

/// In wasm, a call that traps has its memory freed unseen, so nothing that lives on may point there.
/// A global that allocates would break that. So would a cell that is filled by one of the reads
/// which `www/api/world.js` marks as `copyOut`. Check a new cell for that, and then list it here.
#[test]
fn only_known_cells_can_keep_what_a_read_allocates() {
    let keeps_memory = |line: &str| {
        ["Cell<", "Lock<", "Mutex<", "thread_local!"].iter().any(|word| line.contains(word))
    };
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut found = Vec::new();
    for name in ["flockwork", "flockwork-behavior", "flockwork-formula", "flockwork-reader"] {
        found.extend(files_with(&crates.join(name).join("src"), &keeps_memory));
    }
    // Only a tick, a measure, `near` or the inspector fills these, or they never outlive a call.
    let unused_by_copies = [
        "events/stops.rs",
        "neighbors/index.rs",
        "obstacles/mod.rs",
        "obstacles/shape.rs",
        "scene/library.rs",
        "state/locator.rs",
        "trees/context.rs",
        "update/solids.rs",
        "world/mod.rs",
    ];
    found.retain(|file| !unused_by_copies.contains(&file.as_str()));
    // `boundary::fill_caches` fills this one beforehand.
    assert_eq!(found, ["state/archetypes.rs"]);
}
