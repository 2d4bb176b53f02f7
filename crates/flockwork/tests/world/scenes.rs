//! Reading, changing and refusing scenes.

use crate::*;
use flockwork::ErrorCode::{self, *};

#[test]
fn a_bad_scene_is_refused_with_its_cause_and_place() {
    let cases: &[(&str, ErrorCode, Option<&str>, u32, &str)] = &[
        (
            "{\n\"prefabs\": { \"a\": {\n\"steering\": { \"neighbourRadius\": 1 } } } }",
            UnknownKey,
            Some("/prefabs/a/steering/neighbourRadius"),
            3,
            "\"neighborRadius\"",
        ),
        (
            "{ obstacles: [\n{ shape: circle, at: [0, 0], radius: -2 }] }",
            InvalidValue,
            Some("/obstacles/0/radius"),
            2,
            "-2",
        ),
        ("{ dt: NaN }", InvalidValue, Some("/dt"), 1, "NaN"),
        (
            "{ spawn: [{ prefab: orangBird }] }",
            UnknownName,
            Some("/spawn/0/prefab"),
            1,
            "\"orangeBird\"",
        ),
        ("{ spawn: [\n{ prefab: bird,", Syntax, None, 2, "ends"),
        (
            "{ spawn: [{ prefab: bird, count: 1500000 }, { prefab: bird, count: 500001 }] }",
            Limit,
            Some("/spawn/1/count"),
            1,
            "2000000",
        ),
        (
            "{ spawn: [{ prefab: bird, count: 1.5 }] }",
            InvalidValue,
            Some("/spawn/0/count"),
            1,
            "whole",
        ),
        (
            "{ spawn: [{ prefab: bird, at: [2e6, 0] }] }",
            InvalidValue,
            Some("/spawn/0/at/0"),
            1,
            "1000000",
        ),
        (
            "{ prefabs: { a: { steering: { rules: [{ type: cohesoin }] } } } }",
            UnknownName,
            Some("/prefabs/a/steering/rules/0/type"),
            1,
            "\"cohesion\"",
        ),
        (
            "{ prefabs: { a: { parent: b }, b: { parent: a } } }",
            Circular,
            Some("/prefabs/b/parent"),
            1,
            "a → b → a",
        ),
        (
            "{ prefabs: { a: { parent: b }, b: { skin: '<b>' } } }",
            InvalidValue,
            Some("/prefabs/b/skin"),
            1,
            "colour",
        ),
        (
            "{ prefabs: { a: { body: { type: bug, radius: 0.1 } } } }",
            InvalidValue,
            Some("/prefabs/a/body/drag"),
            1,
            "0.95",
        ),
        (
            "{ prefabs: { a: { behavior: stil } }, spawn: [{ prefab: a }] }",
            UnknownName,
            Some("/prefabs/a/behavior"),
            1,
            "\"still\"",
        ),
        (
            "{ prefabs: { a: { behavior: still, brain: center } } }",
            InvalidValue,
            Some("/prefabs/a/brain"),
            1,
            "only one",
        ),
        (
            "{ bounds: { type: wrap, min: [1, 1], max: [1, 2] } }",
            InvalidValue,
            Some("/bounds/max"),
            1,
            "above",
        ),
        (
            "{ sliders: [{ label: a, pointer: '/prefabs/bird/body/maxSped', min: 0, max: 1 }] }",
            UnknownKey,
            Some("/sliders/0/pointer"),
            1,
            "maxSpeed",
        ),
        ("{ commands: [nuke, groupTestOne] }", WrongState, Some("/commands/1"), 1, "loadTestData"),
        ("{ version: 2, future: 1 }", Version, Some("/version"), 1, "Update"),
        ("three-flock", UnknownName, None, 0, "\"three-flocks\""),
    ];
    for &(scene, code, pointer, line, words) in cases {
        let error = World::new(scene, None).err().expect(scene);
        assert_eq!(
            (error.code(), error.pointer(), error.line().unwrap_or(0)),
            (code, pointer, line),
            "{error}"
        );
        assert!(error.to_string().contains(words), "{error}");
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
        assert_eq!((first.hash(), first.scene()), (second.hash(), second.scene()), "{scene}");
    }
}

#[test]
fn every_stage_and_preset_applies() {
    for name in flockwork::scenes() {
        let mut world = World::new(name, Some(1)).unwrap();
        let scene: Value = serde_json::from_str(&world.scene()).unwrap();
        for stage in ["stages", "presets"].iter().flat_map(|key| scene[key].as_array().unwrap()) {
            stage["set"]
                .as_object()
                .unwrap()
                .iter()
                .for_each(|(pointer, value)| world.set(pointer, &value.to_string()).unwrap());
            world.step(2);
        }
    }
}

#[test]
fn a_setting_reaches_living_agents_and_children_that_do_not_override_it() {
    let mut world = world(
        json!({ "prefabs": { "heir": { "parent": "bird" }, "rebel": { "parent": "bird", "body": { "maxSpeed": 1 } } } }),
    );
    ["bird", "heir", "rebel"]
        .iter()
        .zip([0.0, 10.0, 20.0])
        .for_each(|(prefab, y)| _ = put(&mut world, prefab, [0.0, y], 0.0));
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
    assert_eq!((world.tick(), world.count(), world.agents(None).id[0]), (60, 205, 301));
    world.set("/dt", "0.5").unwrap();
    world.step(2);
    assert!((world.time() - 2.0).abs() < 1e-12);
}

#[test]
fn a_refused_setting_changes_nothing() {
    let mut world = World::new("swarm", Some(1)).unwrap();
    let before = (world.snapshot(), world.recording());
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
    assert!((world.snapshot(), world.recording()) == before);
}
