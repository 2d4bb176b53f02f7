//! FieldValue, changing and refusing scenes.

use crate::*;
use flockwork::ErrorCode::{self, *};

/// A scene that is refused, and what its error must say.
struct BadScene {
    text: &'static str,
    code: ErrorCode,
    pointer: Option<&'static str>,
    line: Option<u32>,
    mentions: &'static str,
}

const BAD_SCENES: &[BadScene] = &[
    BadScene {
        text: "{\n\"prefabs\": { \"a\": {\n\"steering\": { \"neighbourRadius\": 1 } } } }",
        code: UnknownKey,
        pointer: Some("/prefabs/a/steering/neighbourRadius"),
        line: Some(3),
        mentions: "\"neighborRadius\"",
    },
    BadScene {
        text: "{ obstacles: [\n{ shape: circle, at: [0, 0], radius: -2 }] }",
        code: InvalidValue,
        pointer: Some("/obstacles/0/radius"),
        line: Some(2),
        mentions: "-2",
    },
    BadScene {
        text: "{ dt: NaN }",
        code: InvalidValue,
        pointer: Some("/dt"),
        line: Some(1),
        mentions: "NaN",
    },
    BadScene {
        text: "{ spawn: [{ prefab: orangBird }] }",
        code: UnknownName,
        pointer: Some("/spawn/0/prefab"),
        line: Some(1),
        mentions: "\"orangeBird\"",
    },
    BadScene {
        text: "{ spawn: [\n{ prefab: bird,",
        code: Syntax,
        pointer: None,
        line: Some(2),
        mentions: "ends",
    },
    BadScene {
        text: "{ spawn: [{ prefab: bird, count: 1500000 }, { prefab: bird, count: 500001 }] }",
        code: Limit,
        pointer: Some("/spawn/1/count"),
        line: Some(1),
        mentions: "2000000",
    },
    BadScene {
        text: "{ spawn: [{ prefab: bird, count: 1.5 }] }",
        code: InvalidValue,
        pointer: Some("/spawn/0/count"),
        line: Some(1),
        mentions: "whole",
    },
    BadScene {
        text: "{ spawn: [{ prefab: bird, at: [2e6, 0] }] }",
        code: InvalidValue,
        pointer: Some("/spawn/0/at/0"),
        line: Some(1),
        mentions: "1000000",
    },
    BadScene {
        text: "{ prefabs: { a: { steering: { rules: [{ type: cohesoin }] } } } }",
        code: UnknownName,
        pointer: Some("/prefabs/a/steering/rules/0/type"),
        line: Some(1),
        mentions: "\"cohesion\"",
    },
    BadScene {
        text: "{ prefabs: { a: { parent: b }, b: { parent: a } } }",
        code: Circular,
        pointer: Some("/prefabs/b/parent"),
        line: Some(1),
        mentions: "a → b → a",
    },
    BadScene {
        text: "{ prefabs: { a: { parent: b }, b: { skin: '<b>' } } }",
        code: InvalidValue,
        pointer: Some("/prefabs/b/skin"),
        line: Some(1),
        mentions: "colour",
    },
    BadScene {
        text: "{ prefabs: { a: { body: { type: bug, radius: 0.1 } } } }",
        code: InvalidValue,
        pointer: Some("/prefabs/a/body/drag"),
        line: Some(1),
        mentions: "0.95",
    },
    BadScene {
        text: "{ prefabs: { a: { behavior: stil } }, spawn: [{ prefab: a }] }",
        code: UnknownName,
        pointer: Some("/prefabs/a/behavior"),
        line: Some(1),
        mentions: "\"still\"",
    },
    BadScene {
        text: "{ prefabs: { a: { behavior: still, brain: center } } }",
        code: InvalidValue,
        pointer: Some("/prefabs/a/brain"),
        line: Some(1),
        mentions: "only one",
    },
    BadScene {
        text: "{ bounds: { type: wrap, min: [1, 1], max: [1, 2] } }",
        code: InvalidValue,
        pointer: Some("/bounds/max"),
        line: Some(1),
        mentions: "above",
    },
    BadScene {
        text: "{ commands: [nuke, groupTestOne] }",
        code: WrongState,
        pointer: Some("/commands/1"),
        line: Some(1),
        mentions: "loadTestData",
    },
    BadScene {
        text: "{ version: 2, future: 1 }",
        code: Version,
        pointer: Some("/version"),
        line: Some(1),
        mentions: "Update",
    },
    BadScene {
        text: "three-flock",
        code: UnknownName,
        pointer: None,
        line: None,
        mentions: "\"three-flocks\"",
    },
];

#[test]
fn a_bad_scene_is_refused_with_its_cause_and_place() {
    for scene in BAD_SCENES {
        let error = World::new(scene.text, None).err().expect(scene.text);
        assert_eq!(error.code(), scene.code, "{error}");
        assert_eq!(error.pointer(), scene.pointer, "{error}");
        assert_eq!(error.line(), scene.line, "{error}");
        assert!(error.to_string().contains(scene.mentions), "{error}");
    }
}

#[test]
fn every_scene_reads_back_from_what_scene_gives() {
    let figures =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scenes/figures")).unwrap();
    let figures = figures.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    for scene in flockwork::scenes().map(str::to_owned).chain(figures) {
        let mut first = World::new(&scene, None).unwrap_or_else(|error| panic!("{scene}: {error}"));
        assert_eq!(first.messages(), [""; 0]);
        let mut second = World::new(&first.scene(), None).unwrap();
        first.step(20);
        second.step(20);
        assert_eq!(first.hash(), second.hash(), "{scene}");
        assert_eq!(first.scene(), second.scene(), "{scene}");
    }
}

#[test]
fn every_stage_and_preset_applies() {
    for name in flockwork::scenes() {
        let mut world = World::new(name, Some(1)).unwrap();
        let scene: Value = serde_json::from_str(&world.scene()).unwrap();
        for stage in ["stages", "presets"].iter().flat_map(|key| scene[key].as_array().unwrap()) {
            set_all(&mut world, &stage["set"]);
            world.step(2);
        }
    }
}

#[test]
fn a_setting_reaches_living_agents_and_children_that_do_not_override_it() {
    let mut world = world(json!({
        "prefabs": {
            "heir": { "parent": "bird" },
            "rebel": { "parent": "bird", "body": { "maxSpeed": 1 } },
        },
    }));
    for (prefab, y) in [("bird", 0.0), ("heir", 10.0), ("rebel", 20.0)] {
        spawn_at(&mut world, prefab, [0.0, y], 0.0);
    }
    world.set("/prefabs/bird/body/maxSpeed", "3").unwrap();
    world.step(1);
    assert_eq!(world.agents(None).speed, [3.0, 3.0, 1.0]);

    world.set("/prefabs/heir/steering/rules/1/weight", "0.2").unwrap();
    world.set("/prefabs/rebel/behavior", "still").unwrap();
    world.step(1);
    assert_eq!(world.agents(None).speed, [3.0, 2.0, 0.0]);
    assert_eq!(world.get("/prefabs/heir/steering/avoidanceRadius").unwrap(), "0.75");
}

#[test]
fn setting_the_spawn_respawns_while_ticks_and_ids_count_on() {
    let mut world = World::new("three-flocks", Some(1)).unwrap();
    world.step(60);
    world.set("/spawn/0/count", "5").unwrap();
    assert_eq!(world.tick(), 60);
    assert_eq!(world.count(), 205);
    assert_eq!(world.agents(None).id[0], 301);
    world.set("/dt", "0.5").unwrap();
    world.step(2);
    assert!((world.time() - 2.0).abs() < 1e-12);
}

#[test]
fn a_refused_setting_changes_nothing() {
    let mut world = World::new("swarm", Some(1)).unwrap();
    let snapshot = world.snapshot();
    let recording = world.recording();
    for (pointer, value) in [
        ("/spawn/0/count", "5000"),
        ("/prefabs/bug/brain", "nope"),
        ("/prefabs/bug/body/radius/x", "1"),
        ("/dtt", "1"),
        ("/seed", "2"),
        ("dt", "1"),
        ("/obstacles/3", "{}"),
    ] {
        assert!(world.set(pointer, value).is_err(), "{pointer}");
    }
    assert!(world.snapshot() == snapshot);
    assert_eq!(world.recording(), recording);
}

#[test]
fn a_slider_that_names_no_setting_is_a_warning() {
    let text = "{ sliders: [{ label: a, pointer: '/prefabs/bird/body/maxSped', min: 0, max: 1 }] }";
    let [warning] = &World::new(text, Some(1)).unwrap().messages()[..] else { panic!() };
    assert!(warning.starts_with("/sliders/0") && warning.contains("maxSpeed"), "{warning}");
}
