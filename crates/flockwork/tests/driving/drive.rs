//! A wanted velocity in place of a mind.

use crate::*;
use flockwork::{Assignment, Controls, MindView};
use std::cell::Cell;
use std::rc::Rc;

#[test]
fn every_body_settles_at_the_velocity_that_it_is_driven_with() {
    for dimensions in [2, 3] {
        for prefab in BODIES {
            let mut world = empty_world(dimensions);
            let id = spawn_at(&mut world, prefab, [0.0, 0.0]);
            world.drive(id, [-0.12, 0.16]).unwrap();
            world.step(300);
            assert_close(next_velocity(&mut world, id), [-0.12, 0.16, 0.0]);
            world.set_agent(id, change().speed_factor(0.5)).unwrap();
            world.step(300);
            assert_close(next_velocity(&mut world, id), [-0.06, 0.08, 0.0]);
            world.drive(id, [0.0, 0.0]).unwrap();
            world.step(300);
            assert_close(next_velocity(&mut world, id), [0.0; 3]);
        }
    }
}

#[test]
fn a_driven_bird_climbs_and_is_held_to_its_top_speed() {
    let mut world = world(json!({
        "dimensions": 3,
        "prefabs": { "one": { "body": { "type": "bird", "maxSpeed": 5 }, "steering": { "noise": 2 } } },
    }));
    let id = spawn_at(&mut world, "one", [0.0, 0.0]);
    world.drive(id, [0.0, 30.0, 40.0]).unwrap();
    assert_close(next_velocity(&mut world, id), [0.0, 3.0, 4.0]);
    assert_eq!(world.inspect(id).unwrap().driven, Some(vec![0.0, 30.0, 40.0]));
}

#[test]
fn a_drive_is_refused_a_z_that_its_agent_cannot_follow() {
    for (dimensions, prefab) in [(2, "bird"), (3, "deer"), (3, "bug")] {
        let mut world = empty_world(dimensions);
        let id = spawn_at(&mut world, prefab, [0.0, 0.0]);
        let error = refusal(&mut world, |world| world.drive(id, [0.0, 0.0, 1.0]));
        assert!(error.pointer().is_some_and(|at| at.starts_with("/velocity")), "{error}");
        assert_eq!(refusal(&mut world, |world| world.stop_driving(7)).code(), ErrorCode::UnknownId);
    }
}

#[test]
fn obstacles_stop_a_driven_walker_and_a_driven_bird_that_avoids_them() {
    for (prefab, is_stopped) in [("deer", true), ("orangeBird", true), ("blueBird", false)] {
        let wall = json!({ "shape": "segment", "from": [2, -50], "to": [2, 50] });
        let mut world = world(json!({ "obstacles": [wall] }));
        let id = spawn_at(&mut world, prefab, [0.0, 0.0]);
        world.drive(id, [1.0, 0.0]).unwrap();
        world.step(300);
        assert_eq!(place_of(&world, id)[0] < 2.0, is_stopped, "{prefab}");
    }
}

#[test]
fn a_brain_is_not_called_while_its_agent_is_driven() {
    let calls = Rc::new(Cell::new(0));
    let counter = calls.clone();
    let mut world = world(json!({ "spawn": [{ "prefab": "bug", "count": 2, "groups": ["all"] }] }));
    world
        .define_brain(
            "count",
            move |_: &mut flockwork::Me,
                  _: &[flockwork::Neighbor],
                  _: &[flockwork::Thing],
                  _: &mut flockwork::Tools| {
                counter.set(counter.get() + 1);
                Controls::default()
            },
        )
        .unwrap();
    world.assign("all", Assignment::Brain("count"), None).unwrap();
    world.drive(1, [1.0, 0.0]).unwrap();
    world.step(10);
    assert_eq!(calls.get(), 10);
    world.stop_driving(1).unwrap();
    world.step(10);
    assert_eq!(calls.get(), 30);
}

#[test]
fn a_tree_carries_on_from_where_it_stood() {
    let mut world = world(json!({
        "assets": { "nap.behavior": "{ sequence: [{ sleep: { time: 1 } }, running] }" },
        "prefabs": { "one": { "parent": "deer", "behavior": "nap" } },
    }));
    let id = spawn_at(&mut world, "one", [0.0, 0.0]);
    let is_asleep = |world: &World| match world.inspect(id).unwrap().mind {
        Some(MindView::Tree { running, .. }) => running.iter().any(|node| node == "sleep"),
        other => panic!("not a tree: {other:?}"),
    };
    world.step(30);
    world.drive(id, [1.0, 0.0]).unwrap();
    world.step(200);
    assert!(is_asleep(&world));
    world.stop_driving(id).unwrap();
    assert_eq!(world.inspect(id).unwrap().driven, None);
    world.step(28);
    assert!(is_asleep(&world));
    world.step(4);
    assert!(!is_asleep(&world));
}

#[test]
fn a_hive_goes_on_without_a_driven_member_who_then_falls_in_again() {
    let mut world = world(json!({
        "assets": { "roam.behavior": "{ sequence: [set_target_nearby_block, move_to] }" },
        "spawn": [{ "prefab": "deer", "count": 5, "radius": 60, "groups": ["hive"] }],
    }));
    world.assign("hive", Assignment::Unison("roam"), None).unwrap();
    world.step(10);
    world.drive(1, [0.0, 0.0]).unwrap();
    world.step(120);
    let resting_place = place_of(&world, 1);
    let start = place_of(&world, 2);
    world.step(600);
    assert_eq!(place_of(&world, 1), resting_place);
    assert_ne!(place_of(&world, 2), start);

    world.stop_driving(1).unwrap();
    world.step(600);
    assert_eq!(world.inspect(1).unwrap().hive.as_deref(), Some("hive"));
    assert_ne!(place_of(&world, 1), resting_place);
}

#[test]
fn a_driven_agent_is_still_a_neighbour_and_stays_driven_when_it_becomes_another_prefab() {
    let mut world = world(json!({
        "prefabs": {
            "hero": { "update": [{ "when": "x > 1", "become": "knight" }] },
            "knight": { "groups": ["knights"], "steering": { "rules": [{ "type": "seek", "target": [-90, 0] }] } },
            "fan": { "steering": { "neighborRadius": 50, "rules": [{ "type": "cohesion", "filter": "all" }] } },
        },
    }));
    let hero = spawn_at(&mut world, "hero", [0.0, 0.0]);
    let fan = spawn_at(&mut world, "fan", [0.0, 9.0]);
    world.drive(hero, [1.0, 0.0]).unwrap();
    world.step(120);
    assert_eq!(world.inspect(hero).unwrap().prefab, "knight");
    assert_close(next_velocity(&mut world, hero), [1.0, 0.0, 0.0]);
    assert!(place_of(&world, fan)[1] < 8.0);
    world.stop_driving(hero).unwrap();
    assert!(next_velocity(&mut world, hero)[0] < 0.0);
}

#[test]
fn a_climbing_bird_that_is_made_a_walker_is_driven_on_the_level() {
    let mut world = world(json!({ "dimensions": 3, "prefabs": { "one": {} } }));
    let id = spawn_at(&mut world, "one", [0.0, 0.0]);
    world.drive(id, [0.5, 0.0, 1.0]).unwrap();
    world.step(10);
    world.set("/prefabs/one/body/type", "\"walker\"").unwrap();
    let mut copy = restored(&world);
    copy.step(300);
    assert_close(next_velocity(&mut copy, id), [0.5, 0.0, 0.0]);
}
