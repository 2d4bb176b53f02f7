//! Legal calls are taken, and those that would spoil a world are refused.

use crate::*;
use flockwork::{Assignment, ErrorCode, Outcome};

fn assert_nobody_overlaps(world: &World, diameter: f64) {
    let places = positions(world, None);
    for (index, &place) in places.iter().enumerate() {
        assert!(places[..index].iter().all(|&other| distance(place, other) >= diameter));
    }
}

/// Replays a run in which `edit` was made at tick 0, as a release that took it would have written.
fn replayed_with(world: &World, edit: Value) -> World {
    let mut recording: Value = serde_json::from_str(&world.recording()).unwrap();
    recording["edits"].as_array_mut().unwrap().push(json!([0, edit]));
    World::replay(&recording.to_string(), Functions::new(), None).unwrap()
}

#[test]
fn an_open_world_has_room_for_solid_agents_that_come_one_at_a_time() {
    let rock = json!({ "shape": "circle", "at": [0, 0], "radius": 30 });
    for (prefab, diameter) in [("deer", 0.6), ("bug", 0.04)] {
        for obstacles in [json!([]), json!([rock])] {
            let mut world = world(json!({ "obstacles": obstacles }));
            for _ in 0..300 {
                world.spawn(prefab, Placement::default()).unwrap();
            }
            assert_nobody_overlaps(&world, diameter);
        }
    }
}

#[test]
fn walkers_stand_round_a_point_however_many_are_there_already() {
    let mut world = world(json!({}));
    for _ in 0..400 {
        world.spawn("deer", Placement::at([3.0, 3.0])).unwrap();
    }
    assert_nobody_overlaps(&world, 0.6);
    assert!(positions(&world, None).iter().all(|&place| distance(place, [3.0, 3.0]) < 12.0));
}

#[test]
fn birds_that_have_no_room_to_be_walkers_are_refused_at_the_type_of_their_body() {
    let mut world = world(json!({
        "bounds": { "type": "walls", "min": [0, 0], "max": [3, 3] },
        "prefabs": { "crow": { "body": { "type": "bird" } } },
        "spawn": [{ "prefab": "crow", "count": 100 }],
    }));
    let pointer = "/prefabs/crow/body/type";
    let error = world.set(pointer, "\"walker\"").unwrap_err();
    assert_eq!((error.code(), error.pointer()), (ErrorCode::NoRoom, Some(pointer)));
}

#[test]
fn a_radius_is_taken_only_if_there_is_room_for_it_but_a_recorded_one_replays() {
    let bounds = json!({ "type": "walls", "min": [0, 0], "max": [10, 10] });
    let mut world =
        world(json!({ "bounds": bounds, "spawn": [{ "prefab": "deer", "count": 40 }] }));
    let pointer = "/prefabs/deer/body/radius";
    let error = world.set(pointer, "1").unwrap_err();
    assert_eq!((error.code(), error.pointer()), (ErrorCode::NoRoom, Some(pointer)));

    let replayed = replayed_with(&world, json!({ "op": "set", "values": { pointer: 1 } }));
    assert_eq!(replayed.get(pointer).unwrap(), "1");

    world.set(pointer, "0.5").unwrap();
    world.step(1);
    assert_nobody_overlaps(&world, 1.0);
}

#[test]
fn a_prefab_cannot_take_an_agent_past_its_labels_but_a_run_in_which_it_did_opens() {
    let mut world =
        world(json!({ "prefabs": { "p": { "groups": ["a"] } }, "spawn": [{ "prefab": "p" }] }));
    for label in 0..63 {
        world.tag(&[1], &format!("t{label}")).unwrap();
    }
    assert_eq!(world.set("/prefabs/p/groups", "[a, b]").unwrap_err().code(), ErrorCode::Limit);

    let edit = json!({ "op": "set", "values": { "/prefabs/p/groups": ["a", "b"] } });
    let mut old_run = restored(&replayed_with(&world, edit));
    assert_eq!(old_run.inspect(1).unwrap().groups.len(), 65);
    assert_eq!(old_run.set_speed("b", 2.0).unwrap(), 1);
}

#[test]
fn null_removes_a_prefab_that_nothing_uses() {
    let mut world = world(json!({
        "prefabs": { "a": {}, "b": { "parent": "a" }, "c": {}, "d": {}, "bird": { "skin": "red" } },
        "spawn": [{ "prefab": "c" }, { "prefab": "bird" }],
    }));
    let alive = world.spawn("d", Placement::default()).unwrap();
    world.remove(&[1]).unwrap();
    for (name, code) in [
        ("a", ErrorCode::UnknownName),
        ("c", ErrorCode::WrongState),
        ("d", ErrorCode::WrongState),
        ("deer", ErrorCode::InvalidValue),
        ("nobody", ErrorCode::UnknownName),
    ] {
        let error = world.set(&format!("/prefabs/{name}"), "null").unwrap_err();
        assert_eq!(error.code(), code, "{error}");
    }

    world.remove(&alive).unwrap();
    world.set("/prefabs/D", "null").unwrap();
    world.set("/prefabs", "{ a: null, b: null, e: {} }").unwrap();
    world.set("/prefabs/bird", "null").unwrap();
    let prefabs: Value = serde_json::from_str(&world.get("/prefabs").unwrap()).unwrap();
    let mut names: Vec<_> = prefabs.as_object().unwrap().keys().collect();
    names.sort();
    assert_eq!(names, ["bird", "c", "e"]);
    assert_ne!(world.inspect(2).unwrap().skin, "red", "it is the built-in bird again");
}

#[test]
fn replacing_an_action_or_an_archetype_is_not_adding_one() {
    let mut world = world(json!({}));
    for index in (0..1000).chain([0]) {
        world.define_action(&format!("a{index}"), |_, _, _| Outcome::Success).unwrap();
    }
    let error = world.define_action("more", |_, _, _| Outcome::Success).unwrap_err();
    assert_eq!(error.code(), ErrorCode::Limit);

    let ids = world.spawn("bird", Placement::default().count(6000)).unwrap();
    for &id in &ids {
        world.tag(&[id], &format!("t{id}")).unwrap();
    }
    world.tag(&ids, "all").unwrap();
    assert_eq!(world.looks().len(), 6000);
}

#[test]
fn a_radius_beyond_what_an_agent_senses_is_warned_of_once() {
    let steering = json!({ "neighborRadius": 1, "avoidanceRadius": 3 });
    let mut world = world(json!({ "prefabs": { "p": { "steering": steering } } }));
    assert!(matches!(&world.messages()[..], [line] if line.contains("avoidanceRadius")));
    world.set("/prefabs/p/steering/avoidanceRadius", "4").unwrap();
    assert!(world.messages().is_empty());
    world.assign("a", Assignment::Steering("{ rules: [{ type: zones }] }"), None).unwrap();
    assert!(matches!(&world.messages()[..], [line] if line.contains("orientationRadius")));
}

#[test]
fn pointers_are_those_of_rfc_6901_but_stored_ones_keep_their_meaning() {
    let slider = json!({ "label": "a", "pointer": "/prefabs/a~b/groups/00", "min": 0, "max": 1 });
    let mut world = world(json!({
        "prefabs": { "a~b": { "groups": ["x", "y"] }, "007": {} },
        "sliders": [slider],
    }));
    assert_eq!(world.get("").unwrap(), world.scene());
    assert_eq!(world.get("/prefabs/a~0b/groups/1").unwrap(), r#""y""#);
    assert_eq!(world.get("/sliders/0/pointer").unwrap(), r#""/prefabs/a~0b/groups/0""#);
    for bad in
        ["/prefabs/a~b/skin", "/prefabs/a~0b/groups/01", "/prefabs/a~0b/groups/+1", "/title~"]
    {
        assert_eq!(world.get(bad).unwrap_err().code(), ErrorCode::InvalidValue, "{bad}");
        assert_eq!(world.set(bad, "red").unwrap_err().code(), ErrorCode::InvalidValue, "{bad}");
    }
    assert_eq!(world.set("", "{}").unwrap_err().code(), ErrorCode::InvalidValue);

    let values = json!({ "/prefabs/a~b/groups/01": "z", "/prefabs/007/skin": "red" });
    let replayed = replayed_with(&world, json!({ "op": "set", "values": values }));
    assert_eq!(replayed.get("/prefabs/a~0b/groups/1").unwrap(), r#""z""#);
    assert_eq!(replayed.get("/prefabs/007/skin").unwrap(), r#""red""#);
}

#[test]
fn a_child_may_give_another_body_to_a_parent_that_names_no_type() {
    let world = world(json!({ "prefabs": {
        "fast": { "body": { "maxSpeed": 7 } },
        "large": { "body": { "radius": 2 } },
        "a": { "parent": "fast", "body": { "type": "walker" } },
        "b": { "parent": "large", "body": { "type": "walker" } },
    } }));
    assert_eq!(world.get("/prefabs/a/body/radius").unwrap(), "0.3");
    assert_eq!(world.get("/prefabs/b/body/radius").unwrap(), "2");
}

#[test]
fn a_flock_that_straddles_a_wrapped_edge_gathers_there() {
    let mut world = world(json!({ "bounds": { "type": "wrap" } }));
    for x in [17.0, 18.0, -17.0, -18.0] {
        spawn_at(&mut world, "blackDeer", [x, 0.0], 0.0);
    }
    run_commands(&mut world, &["loadTestData", "groupTestFive"]);
    world.step(600);
    assert!(positions(&world, None).iter().all(|place| place[0].abs() > 19.0));
}

#[test]
fn a_scene_whose_spawn_has_lost_its_room_opens_with_as_many_as_fit() {
    let spawn = json!({ "prefab": "deer", "count": 30, "min": [0, 0], "max": [12, 12] });
    let mut world = world(json!({ "spawn": [{ "prefab": "bird", "count": 9 }, spawn] }));
    assert!(!world.scene().contains("lenient"));

    let cover = json!({ "shape": "box", "at": [6, 7.5], "size": [14, 12] });
    world.add_obstacle(&cover.to_string()).unwrap();
    let mut opened = World::new(&world.scene(), None).unwrap();
    let deer_count = opened.count() - 9;
    assert!((3..30).contains(&deer_count), "{deer_count}");
    assert_eq!(opened.messages(), [format!("/spawn/1: Only {deer_count} of 30 have room.")]);
    assert_eq!(opened.scene(), world.scene());

    let strict = world.scene().replace(r#","lenient":true"#, "");
    assert_eq!(World::new(&strict, None).err().unwrap().code(), ErrorCode::NoRoom);
}

#[test]
fn a_lenient_scene_skips_a_refused_command_whole() {
    let commands = ["assign herd nowhere", "spawnPrefab deer 2"];
    let mut world = world(json!({ "lenient": true, "commands": commands }));
    assert_eq!(world.count(), 2);
    let [warning] = &world.messages()[..] else { panic!("one warning") };
    assert!(warning.contains("skipped") && warning.contains("/commands/0"), "{warning}");
}
