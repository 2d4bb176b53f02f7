//! A table in a scene, and in all that a world can be saved as.

use crate::{places, replayed, world};
use flockwork::{Functions, Placement, SceneAgents, World};
use serde_json::{Value, json};

const PLACES: [[f32; 2]; 3] = [[0.0, 0.0], [2.0, 1.0], [4.0, 2.0]];

fn herd() -> World {
    world(json!({
        "assets": { "data/Herd.csv": "x,y\n0,0\n2,1\n4,2" },
        "spawn": [{ "prefab": "deer", "table": "herd.csv", "groups": ["herd"] }],
    }))
}

fn reopened(scene: &str) -> World {
    World::new(scene, None).unwrap()
}

#[test]
fn a_table_comes_back_from_a_scene_a_snapshot_and_a_recording_and_on_a_respawn() {
    let mut world = herd();
    assert_eq!(world.agents(Some("herd")).id, [1, 2, 3]);
    assert_eq!(reopened(&world.scene()).hash(), world.hash());
    let scene: Value = serde_json::from_str(&world.scene()).unwrap();
    assert_eq!(scene["spawn"][0].get("count"), None);

    world.load_asset("more.tsv", b"x\ty\n9\t9").unwrap();
    world.step(3);
    let restored = World::restore(&world.snapshot(), Functions::new()).unwrap();
    assert!(restored.snapshot() == world.snapshot());
    assert_eq!(restored.scene(), world.scene());
    for mut copy in [replayed(&world), replayed(&restored), restored, world] {
        copy.set("/dt", "0.02").unwrap();
        assert_eq!(places(&copy), PLACES);
        copy.spawn("bug", Placement::table("more")).unwrap();
        assert_eq!(places(&copy)[3], [9.0, 9.0]);
    }
}

#[test]
fn a_scene_of_the_living_keeps_the_table_only_while_all_its_agents_do() {
    let mut world = herd();
    world.spawn("bug", Placement::at([7.0, 7.0])).unwrap();
    let whole = world.scene_with(SceneAgents::Living).unwrap();
    assert!(whole.contains("\"table\""));
    assert_eq!(places(&reopened(&whole)), places(&world));

    world.remove(&[2]).unwrap();
    for agents in [SceneAgents::Living, SceneAgents::Placed] {
        assert_eq!(places(&reopened(&world.scene_with(agents).unwrap())), places(&world));
    }
}

#[test]
fn a_scene_of_the_living_has_them_and_not_the_rows_of_a_table_that_was_loaded_since() {
    for (path, text) in
        [("data/Herd.csv", "x,y\n9,9"), ("herd.csv", "x,y\n9,9"), ("other/herd.csv", "x,y\n9,9")]
    {
        let mut world = herd();
        world.load_asset(path, text.as_bytes()).unwrap();
        let restored = World::restore(&world.snapshot(), Functions::new()).unwrap();
        for copy in [replayed(&world), restored, world] {
            let scene = copy.scene_with(SceneAgents::Living).unwrap();
            assert_eq!(places(&reopened(&scene)), PLACES, "{path}: {text:?}");
        }
    }
    let mut world = herd();
    world.load_asset("data/Herd.csv", b"x,y\n0,0\n2,1\n4,2").unwrap();
    assert!(world.scene_with(SceneAgents::Living).unwrap().contains("\"table\""));
}

#[test]
fn a_scene_logs_whom_it_moved_unless_they_are_squeezed_in() {
    let scene = |squeeze: bool| {
        json!({
            "assets": { "a.csv": "x,y\n1,1\n\n1,1" },
            "spawn": [{ "prefab": "deer", "table": "a.csv", "squeeze": squeeze }],
        })
    };
    let messages = world(scene(false)).messages();
    assert!(messages.len() == 1 && messages[0].contains("row 4 of a.csv"), "{messages:?}");
    let mut squeezed = world(scene(true));
    assert_eq!(places(&squeezed), [[1.0, 1.0]; 2]);
    squeezed.step(1);
    assert_ne!(places(&squeezed)[0], places(&squeezed)[1]);
}

#[test]
fn an_entry_that_contradicts_its_table_or_names_none_is_refused() {
    let assets = json!({ "a/t.csv": "x,y\n0,0", "b/t.csv": "x,y\n30,0" });
    for (mut entry, pointer) in [
        (json!({ "table": "a/t.csv", "count": 5 }), "/spawn/0/count"),
        (json!({ "table": "a/t.csv", "at": [0, 0] }), "/spawn/0/at"),
        (json!({ "table": "other.csv" }), "/spawn/0/table"),
        (json!({ "table": "t.csv" }), "/spawn/0/table"),
        (json!({ "table": "b/t.csv" }), "/spawn/0/table"),
    ] {
        entry["prefab"] = json!("deer");
        let scene = json!({ "bounds": { "type": "walls" }, "assets": assets, "spawn": [entry] });
        let error = World::new(&scene.to_string(), None).err().unwrap();
        assert_eq!(error.pointer(), Some(pointer), "{error}");
    }
}
