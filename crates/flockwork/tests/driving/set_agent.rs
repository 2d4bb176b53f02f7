//! Changing one agent in place.

use crate::*;
use std::f64::consts::FRAC_PI_2;

#[test]
fn every_body_takes_a_new_place_heading_speed_and_skin_and_keeps_the_rest() {
    for dimensions in [2, 3] {
        for prefab in BODIES {
            let mut world = empty_world(dimensions);
            let id = spawn_at(&mut world, prefab, [0.0, 0.0]);
            let other = spawn_at(&mut world, prefab, [9.0, 9.0]);
            world.hit(id, 3.0).unwrap();
            let before = world.inspect(id).unwrap();
            let other_before = world.inspect(other).unwrap();

            let wanted = change().at([-4.0, 2.5]).heading(1.0).speed(0.75).skin("red");
            world.set_agent(id, wanted).unwrap();
            let after = world.inspect(id).unwrap();
            assert_close([after.x, after.y, after.heading, after.speed], [-4.0, 2.5, 1.0, 0.75]);
            assert_eq!(after.skin, "red");
            assert_eq!((after.health, &after.prefab), (before.health, &before.prefab));
            assert_eq!(after.mind.is_some(), before.mind.is_some());
            assert_eq!(world.inspect(other).unwrap().skin, other_before.skin);
        }
    }
}

#[test]
fn a_walker_that_is_given_a_speed_sets_off_with_it() {
    let mut world = world(json!({ "prefabs": { "idle": { "body": { "type": "walker" } } } }));
    let id = spawn_at(&mut world, "idle", [0.0, 0.0]);
    world.set_agent(id, change().heading(FRAC_PI_2).speed(3.0)).unwrap();
    // With no mind it wants to stand, and loses 8/60 of its speed on each tick.
    assert_close(next_velocity(&mut world, id), [0.0, 3.0 * (1.0 - 8.0 / 60.0), 0.0]);
}

#[test]
fn a_heading_keeps_the_pitch_and_a_pitch_keeps_the_heading() {
    let mut world = empty_world(3);
    let id = spawn_at(&mut world, "bird", [0.0, 0.0]);
    let angles = |world: &World| {
        let agent = world.inspect(id).unwrap();
        [agent.heading, agent.pitch.unwrap()]
    };
    world.set_agent(id, change().pitch(0.5).at([1.0, 2.0, 3.0])).unwrap();
    world.set_agent(id, change().heading(-2.0)).unwrap();
    assert_close(angles(&world), [-2.0, 0.5]);
    world.set_agent(id, change().pitch(FRAC_PI_2)).unwrap();
    world.set_agent(id, change().pitch(-0.25)).unwrap();
    assert_close(angles(&world), [-2.0, -0.25]);
    assert_eq!(place_of(&world, id), [1.0, 2.0, 3.0]);
}

#[test]
fn a_place_with_no_z_keeps_the_height() {
    let mut world = empty_world(3);
    let id = world.spawn("bird", Placement::at_xyz([0.0, 0.0, 5.0])).unwrap()[0];
    world.set_agent(id, change().at([1.0, 2.0])).unwrap();
    assert_eq!(place_of(&world, id), [1.0, 2.0, 5.0]);
}

#[test]
fn a_bug_can_be_set_going_backwards() {
    let mut world = world(json!({ "prefabs": { "coaster": { "body": { "type": "bug" } } } }));
    let id = spawn_at(&mut world, "coaster", [0.0, 0.0]);
    world.set_agent(id, change().speed(-0.25)).unwrap();
    assert_close(next_velocity(&mut world, id), [-0.25, 0.0, 0.0]);
}

#[test]
fn a_solid_agent_is_refused_a_place_that_is_taken_and_a_bird_is_not() {
    let mut world = world(json!({
        "bounds": { "type": "walls", "min": [-10, -10], "max": [10, 10] },
        "obstacles": [{ "shape": "circle", "at": [5, 5], "radius": 1 }],
    }));
    let deer = spawn_at(&mut world, "deer", [0.0, 0.0]);
    let bug = spawn_at(&mut world, "bug", [-5.0, 0.0]);
    let bird = spawn_at(&mut world, "bird", [0.0, -5.0]);
    for (at, what) in
        [([-5.1, 0.0], "agent 2"), ([5.0, 4.0], "an obstacle"), ([9.99, 0.0], "a wall")]
    {
        let error = refusal(&mut world, |world| world.set_agent(deer, change().skin("red").at(at)));
        assert_eq!((error.code(), error.pointer()), (ErrorCode::NoRoom, Some("/at")));
        assert!(error.to_string().contains(what), "{error}");
        world.set_agent(bird, change().at(at)).unwrap();
    }
    // It is not in its own way, a bird is in nobody's, and a place that has been left is free.
    world.set_agent(deer, change().at([0.01, 0.0])).unwrap();
    world.set_agent(bird, change().at([3.0, 0.0])).unwrap();
    world.set_agent(bug, change().at([3.0, 0.0])).unwrap();
    world.set_agent(deer, change().at([-5.0, 0.0])).unwrap();
    assert!(world.spawn("bug", Placement::at([-5.0, 0.0])).is_err());
    spawn_at(&mut world, "bug", [0.0, 0.0]);
}

#[test]
fn wrapped_bounds_bring_a_place_round_and_see_across_their_edges() {
    let mut world = world(json!({ "bounds": { "type": "wrap", "min": [0, 0], "max": [10, 10] } }));
    let first = spawn_at(&mut world, "deer", [5.0, 5.0]);
    let second = spawn_at(&mut world, "deer", [2.0, 2.0]);
    world.set_agent(first, change().at([-0.125, 25.0])).unwrap();
    assert_eq!(place_of(&world, first), [9.875, 5.0, 0.0]);
    let error = refusal(&mut world, |world| world.set_agent(second, change().at([0.1, 5.0])));
    assert_eq!(error.code(), ErrorCode::NoRoom);
}

#[test]
fn bad_arguments_are_refused_by_name() {
    let scene = |dimensions: u32| {
        world(json!({
            "dimensions": dimensions,
            "bounds": { "type": "walls" },
            "prefabs": { "sheep": { "parent": "deer", "vars": { "energy": 1 } }, "wolf": { "vars": { "hunger": 0 } } },
            "spawn": [{ "prefab": "sheep", "at": [0, 0] }, { "prefab": "wolf" }],
        }))
    };
    for (dimensions, id, bad, pointer) in [
        (2, 3, change(), "/id"),
        (2, 2, change().at([21.0, 0.0]), "/at"),
        (3, 2, change().at([0.0, 0.0, 21.0]), "/at"),
        (2, 2, change().at([0.0, 0.0, 1.0]), "/at"),
        (3, 1, change().at([0.0, 0.0, 1.0]), "/at"),
        (2, 2, change().pitch(0.5), "/pitch"),
        (3, 1, change().pitch(0.5), "/pitch"),
        (3, 2, change().pitch(2.0), "/pitch"),
        (2, 1, change().speed(-1.0), "/speed"),
        (2, 1, change().speed_factor(1001.0), "/speedFactor"),
        (2, 1, change().skin("no colour"), "/skin"),
        (2, 1, change().var("energy", 2.0).var("hunger", 1.0), "/vars/hunger"),
        (2, 1, change().var("energy", 1e39), "/vars/energy"),
    ] {
        let bad = bad.heading(1.0);
        let error = refusal(&mut scene(dimensions), |world| world.set_agent(id, bad));
        assert!(error.pointer().is_some_and(|at| at.starts_with(pointer)), "{pointer}: {error}");
    }
}

#[test]
fn a_var_is_set_for_that_agent_alone_and_the_model_goes_on_from_it() {
    let mut world = world(json!({
        "prefabs": { "cell": { "vars": { "age": 0 }, "update": [{ "set": { "age": "age + 1" } }] } },
        "spawn": [{ "prefab": "cell", "count": 3 }],
    }));
    world.set_agent(2, change().var("age", 40.0)).unwrap();
    world.step(2);
    let age_of = |id| world.inspect(id).unwrap().vars[0].1;
    assert_eq!([1, 2, 3].map(age_of), [2.0, 42.0, 2.0]);
}

/// The expected speed is that of a twin whose whole group has been given the factor.
#[test]
fn a_speed_factor_acts_as_that_of_a_group_does_on_every_body_and_mind() {
    let seek = json!({ "rules": [{ "type": "seek", "target": [900, 0] }] });
    let walk = "{ sequence: [set_target_nearby_block, move_to] }";
    let minds =
        [json!({ "steering": seek }), json!({ "behavior": "walk" }), json!({ "brain": "chase" })];
    for dimensions in [2, 3] {
        for body in ["bird", "walker", "bug"] {
            for mind in &minds {
                let mut prefab = mind.clone();
                prefab["body"] = json!({ "type": body });
                prefab["groups"] = json!(["all"]);
                let mut own = world(json!({
                    "dimensions": dimensions,
                    "assets": { "walk.behavior": walk },
                    "prefabs": { "one": prefab },
                    "spawn": [{ "prefab": "one", "count": 8, "min": [-90, -90], "max": [90, 90], "heading": 0 }],
                }));
                let mut twin = restored(&own);
                twin.set_speed("all", 0.5).unwrap();
                for id in 1..=8 {
                    own.set_agent(id, change().speed_factor(0.5)).unwrap();
                }
                own.step(20);
                twin.step(20);
                assert_eq!(own.inspect(1).unwrap().speed_factor, 0.5);
                for id in 1..=8 {
                    assert_close(place_of(&own, id), place_of(&twin, id));
                }
            }
        }
    }
}

#[test]
fn a_speed_factor_for_each_agent_makes_one_look_and_a_group_s_factor_replaces_it() {
    let mut world =
        world(json!({ "spawn": [{ "prefab": "bird", "count": 6000, "groups": ["all"] }] }));
    let untouched = world.hash();
    for id in 1..=6000 {
        world.set_agent(id, change().speed_factor(2.0 + f64::from(id) / 8192.0)).unwrap();
    }
    assert_eq!(world.looks().len(), 1);
    assert_eq!(world.inspect(4096).unwrap().speed_factor, 2.5);
    world.set_speed("all", 3.0).unwrap();
    assert_eq!(world.inspect(4096).unwrap().speed_factor, 3.0);
    for id in 1..=6000 {
        world.set_agent(id, change().speed_factor(1.0)).unwrap();
    }
    assert_eq!(world.hash(), untouched);
}

#[test]
fn a_path_follower_that_is_moved_takes_up_the_path_where_it_now_is() {
    let path = json!({ "type": "followPath", "points": [[0, 0], [20, 0], [20, 10], [0, 10]] });
    let mut world = world(json!({
        "prefabs": { "one": { "body": { "type": "walker" }, "steering": { "rules": [path] } } },
    }));
    let id = spawn_at(&mut world, "one", [1.0, 0.0]);
    world.step(30);
    world.set_agent(id, change().at([15.0, 10.0]).speed(0.0)).unwrap();
    world.step(60);
    let [x, y, _] = place_of(&world, id);
    assert!(x < 14.5 && (y - 10.0).abs() < 0.01, "{x}, {y}");
}
