//! Bug physics, collisions, brains, and every pair of body and mind.

use crate::*;
use flockwork::{Assignment, Controls, ErrorCode, Me, Neighbor, Thing, Tools, angle_diff};
use std::f64::consts::{PI, TAU};
use std::mem::discriminant;

/// Defines the brain `fixed`, which always gives these controls.
fn hold_controls(world: &mut World, controls: Controls) {
    let brain = move |_: &mut Me, _: &[Neighbor], _: &[Thing], _: &mut Tools| controls;
    world.define_brain("fixed", brain).unwrap();
}

/// A world whose prefab `b` is a bug with this body, on these controls.
fn driven(dt: f64, mut body: Value, controls: Controls) -> World {
    body["type"] = "bug".into();
    let mut world = world(json!({
        "dt": dt,
        "prefabs": { "b": { "body": body, "groups": ["b"], "brain": "fixed" } },
    }));
    hold_controls(&mut world, controls);
    world
}

#[test]
fn full_thrust_settles_at_0_48_and_controls_are_held_to_their_ranges() {
    // Drag keeps 0.96 of the speed on each tick, so it settles at accel · dt · 0.96 / 0.04.
    let mut world = driven(0.01, json!({}), Controls::new(1000.0, -1000.0));
    spawn_at(&mut world, "b", [0.0, 0.0], 0.0);
    world.step(1);
    assert!((f64::from(world.agents(None).heading[0]) + TAU * 0.01).abs() < 1e-6);
    world.step(500);
    assert!((world.agents(None).speed[0] - 0.48).abs() < 1e-5);
    hold_controls(&mut world, Controls::new(-1000.0, f32::NAN));
    world.step(500);
    assert!((world.agents(None).speed[0] + 0.12).abs() < 1e-5);
}

#[test]
fn without_drag_it_covers_v_t_and_half_a_t_squared() {
    let mut world = driven(0.01, json!({ "drag": 0 }), Controls::new(1.5, 0.0));
    world.spawn("b", Placement::at([0.0, 0.0]).heading(0.0).speed(0.25)).unwrap();
    world.step(200);
    assert!((position(&world, 1)[0] - (0.25 * 2.0 + 0.5 * 1.5 * 4.0)).abs() <= 1.5 * 2.0 * 0.01);
}

#[test]
fn motion_is_the_same_at_another_dt() {
    let [fine, coarse] = [100u32, 60].map(|rate| {
        let mut world = driven(1.0 / f64::from(rate), json!({}), Controls::new(2.0, 1.0));
        spawn_at(&mut world, "b", [0.0, 0.0], 0.0);
        world.step((2 * rate).into());
        position(&world, 1)
    });
    assert!(distance(fine, coarse) < 0.02);
    assert!(distance(fine, [0.0; 2]) > 0.6);
}

#[test]
fn angle_diff_takes_the_short_way() {
    for (target, current, expected) in [
        (3.1, -3.1, 6.2 - TAU),
        (-3.1, 3.1, TAU - 6.2),
        (PI, 0.0, -PI),
        (-PI, 0.0, -PI),
        (0.5 + 100.0 * TAU, -7.0 * TAU, 0.5),
    ] {
        assert!((angle_diff(target, current) - expected).abs() < 1e-9);
    }
}

#[test]
fn a_collision_stops_both_and_they_get_free_by_backing_up_or_turning_round() {
    for turns_round in [false, true] {
        let mut world = driven(0.01, json!({}), Controls::new(2.0, 0.0));
        spawn_at(&mut world, "b", [-0.2, 0.0], 0.0);
        spawn_at(&mut world, "b", [0.2, 0.0], PI);
        while world.tick() < 2 || world.agents(None).speed[0] > 0.0 {
            world.step(1);
        }
        assert_eq!(world.agents(None).speed, [0.0, 0.0]);
        world.step(100);
        assert!((0.04..0.042).contains(&distance(position(&world, 1), position(&world, 2))));
        if turns_round {
            hold_controls(&mut world, Controls::new(0.0, TAU as f32));
            world.step(50);
            hold_controls(&mut world, Controls::new(2.0, 0.0));
        } else {
            hold_controls(&mut world, Controls::new(-0.5, 0.0));
        }
        world.step(100);
        assert!(distance(position(&world, 1), position(&world, 2)) > 0.2);
    }
}

/// Checks that no bug in the unit square overlaps another or, unless the square wraps, a wall.
fn assert_apart(world: &World, radius: f64, wraps: bool) {
    let mut centers = positions(world, None);
    if wraps {
        // Four copies of the square bring together every pair that meets across an edge.
        let images = |&[x, y]: &[f64; 2]| [[x, y], [x + 1.0, y], [x, y + 1.0], [x + 1.0, y + 1.0]];
        centers = centers.iter().flat_map(images).collect();
    }
    centers.sort_by(|a, b| a[0].total_cmp(&b[0]));
    for (index, &center) in centers.iter().enumerate() {
        let is_inside = center.iter().all(|part| (radius..=1.0 - radius).contains(part));
        assert!(wraps || is_inside, "{center:?} is in a wall");
        let is_in_reach = |other: &&[f64; 2]| other[0] - center[0] < 2.0 * radius;
        for &other in centers[index + 1..].iter().take_while(is_in_reach) {
            let gap = distance(center, other);
            assert!(gap >= 2.0 * radius, "{center:?} overlaps at tick {}", world.tick());
        }
    }
}

#[test]
fn in_long_runs_no_bug_overlaps_another_a_wall_or_an_obstacle() {
    for (count, ticks, brain, edge) in [
        (10, 5000, "unstick", "walls"),
        (100, 3000, "chase", "walls"),
        (100, 2000, "unstick", "wrap"),
        (5000, 600, "center", "walls"),
        (5000, 300, "unstick", "walls"),
    ] {
        let mut world = World::new("swarm", Some(2)).unwrap();
        world.add_obstacle(r#"{ "shape": "circle", "at": [0.4, 0.5], "radius": 0.08 }"#).unwrap();
        world.set("/bounds/type", edge).unwrap();
        world.command(&format!("swarm {count}")).unwrap();
        world.assign("bugs", Assignment::Brain(brain), None).unwrap();
        let radius = world.looks()[0].radius;
        for _ in 0..ticks {
            world.step(1);
            assert_apart(&world, radius, edge == "wrap");
            for center in positions(&world, None) {
                assert!(distance(center, [0.4, 0.5]) > 0.08 + radius - 1e-7);
            }
        }
    }
}

#[test]
fn a_fast_bug_passes_through_nothing() {
    for blocker in ["wall", "bug", "oncoming"] {
        let mut world = driven(0.01, json!({ "drag": 0 }), Controls::new(0.0, 0.0));
        world.spawn("b", Placement::at([0.0, 0.0]).heading(0.0).speed(70.0)).unwrap();
        match blocker {
            "wall" => {
                let wall = r#"{ "shape": "segment", "from": [5, -1], "to": [5, 1] }"#;
                world.add_obstacle(wall).unwrap();
            }
            "bug" => {
                spawn_at(&mut world, "b", [5.0, 0.01], 0.0);
            }
            _ => {
                world.spawn("b", Placement::at([5.0, 0.0]).heading(PI).speed(70.0)).unwrap();
            }
        }
        world.step(50);
        let blocker_x = if blocker == "wall" { 5.0 } else { position(&world, 2)[0] };
        assert!(position(&world, 1)[0] < blocker_x, "{blocker}");
        assert_eq!(world.agents(None).speed[0], 0.0);
    }
}

#[test]
fn collisions_do_not_depend_on_storage_order() {
    let mut world = world(json!({
        "spawn": [
            { "prefab": "deer", "count": 3000, "radius": 45 },
            { "prefab": "bug", "count": 2000, "radius": 2.5 },
        ],
    }));
    world.step(45);
    // A restored world is stored in id order, and sorts itself by place on other ticks.
    let mut copy = restored(&world);
    world.step(90);
    copy.step(90);
    assert_ne!(world.view().id, copy.view().id);
    assert_eq!(world.hash(), copy.hash());
}

#[test]
fn default_bugs_gather_at_the_middle() {
    let mut world = World::new("swarm", Some(1)).unwrap();
    world.step(4000);
    assert!(positions(&world, None).iter().all(|&center| distance(center, [0.5, 0.5]) < 0.15));
}

#[test]
fn too_many_bugs_are_refused_with_how_many_would_fit() {
    let mut world = World::new("swarm", Some(1)).unwrap();
    let before = world.hash();
    let error = world.spawn("bug", Placement::default().count(1000)).unwrap_err();
    assert_eq!(error.code(), ErrorCode::NoRoom);
    assert_eq!(world.hash(), before);

    let message = error.to_string();
    let (_, estimate) = message.split_once("about ").unwrap();
    let room: u32 = estimate.split(' ').next().unwrap().parse().unwrap();
    assert!((250..450).contains(&room));
    world.spawn("bug", Placement::default().count(room)).unwrap();
    assert_apart(&world, 0.02, false);

    // The command shrinks the bugs until they cover at most a quarter of the field.
    world.command("swarm 10000").unwrap();
    assert_eq!(world.count(), 10_000);
    assert!(10_000.0 * PI * world.looks()[0].radius.powi(2) <= 0.25);
}

#[test]
fn sensors_show_the_nearest_first_and_nearest_images() {
    let mut world = world(json!({
        "bounds": { "type": "wrap", "min": [0, 0], "max": [1, 1] },
        "prefabs": { "eye": { "parent": "bug", "brain": "look" } },
        "obstacles": [
            { "shape": "circle", "at": [0.05, 0.7], "radius": 0.05, "layer": "food", "solid": false },
            { "shape": "circle", "at": [0.5, 0.5], "radius": 0.05 },
        ],
    }));
    let look = |me: &mut Me, agents: &[Neighbor], things: &[Thing], _: &mut Tools| {
        let sensed: Vec<_> = agents.iter().map(|agent| (agent.id, agent.prefab())).collect();
        assert_eq!(sensed, [(3, "bug"), (2, "bug")]);
        assert_near([agents[0].x.into(), agents[0].heading().into()], [-0.05, 1.0]);
        let [food] = things else { panic!("it senses {things:?}") };
        assert_eq!(food.layer(), "food");
        assert!(!food.solid);
        assert_near([food.x.into(), food.y.into()], [0.05, 0.65]);
        me.memory.push(1.0);
        Controls::default()
    };
    world.define_brain("look", look).unwrap();
    for (prefab, x) in [("eye", 0.05), ("bug", 0.2), ("bug", 0.95), ("bug", 0.26)] {
        spawn_at(&mut world, prefab, [x, 0.5], 1.0);
    }
    world.step(1);
    // The world catches a brain's panic, so a failed assertion above shows here as its error.
    let Some(MindView::Brain { error, memory, .. }) = world.inspect(1).unwrap().mind else {
        panic!("no brain")
    };
    assert_eq!(error, None);
    assert_eq!(memory.to_string(), "[1]");
}

#[test]
fn sensors_order_a_crowd_of_any_size_by_distance_and_then_by_id() {
    let speck = json!({ "body": { "type": "bug", "radius": 0.001 } });
    let prefabs =
        json!({ "speck": speck, "eye": { "parent": "speck", "brain": "look", "sensorRadius": 1 } });
    for (count, sides) in (1..40).flat_map(|count| [(count, 1), (count, 2)]) {
        let mut world = world(json!({ "prefabs": prefabs }));
        let look = |me: &mut Me, agents: &[Neighbor], _: &[Thing], _: &mut Tools| {
            me.memory.extend(agents.iter().map(|agent| f64::from(agent.id)));
            Controls::default()
        };
        world.define_brain("look", look).unwrap();
        spawn_at(&mut world, "eye", [0.0, 0.0], 0.0);
        // The farthest come first. With two sides, each has a twin that is as far.
        let mut expected = Vec::new();
        for index in 0..count {
            let steps_away = 40 - index / sides;
            let side = if index % sides == 0 { 1.0 } else { -1.0 };
            let at = [side * f64::from(steps_away) / 256.0, 0.0];
            let id = spawn_at(&mut world, "speck", at, 0.0);
            expected.push((steps_away, id));
        }
        expected.sort_unstable();
        world.step(1);
        let Some(MindView::Brain { memory, .. }) = world.inspect(1).unwrap().mind else {
            panic!("no brain")
        };
        let ids: Vec<u32> = expected.iter().map(|&(_, id)| id).collect();
        assert_eq!(memory.to_string(), json!(ids).to_string(), "{count} on {sides} sides");
    }
}

#[test]
fn a_rust_brain_that_panics_stops_only_its_own_agents() {
    let mut world = driven(0.01, json!({}), Controls::default());
    let mut control = driven(0.01, json!({}), Controls::default());
    // Unlike `panic!`, this prints nothing.
    let panicking = |_: &mut Me, _: &[Neighbor], _: &[Thing], _: &mut Tools| -> Controls {
        std::panic::resume_unwind(Box::new("oops"))
    };
    world.define_brain("fixed", panicking).unwrap();
    for each in [&mut world, &mut control] {
        spawn_at(each, "b", [5.0, 5.0], 0.0);
        spawn_at(each, "bug", [1.0, 0.0], 0.0);
        each.step(50);
    }
    assert_eq!(world.agents(None), control.agents(None));
    assert!(matches!(&world.messages()[..], [line] if line.contains("oops")));
}

/// A world of one agent with this body and this mind. The tree `home` walks to the origin.
fn homing_world(body: &Value, mind: &Value) -> World {
    let mut prefab = mind.clone();
    prefab["body"] = body.clone();
    prefab["groups"] = json!(["all"]);
    let tree = "{ sequence: [
        followCharacter, set_target_to_followed_entity, move_to, { sleep: { time: 99 } },
    ] }";
    let mut world =
        world(json!({ "prefabs": { "it": prefab }, "assets": { "home.behavior": tree } }));
    world.set_player(Some([0.0, 0.0])).unwrap();
    spawn_at(&mut world, "it", [6.0, 2.0], 0.0);
    world
}

fn gets_home(world: &mut World) -> bool {
    samples(world, 1, |world| position(world, 1)).take(8000).any(|at| distance(at, [0.0; 2]) < 0.5)
}

#[test]
fn any_mind_drives_any_body_and_gives_way_to_any_other() {
    let bodies = [
        json!({ "type": "bird" }),
        json!({ "type": "walker" }),
        json!({ "type": "bug", "radius": 0.3, "drag": 0.3, "maxAccel": 4, "minAccel": -4 }),
    ];
    // Each of these minds takes an agent to the origin.
    let own_minds = [
        json!({ "steering": { "rules": [{ "type": "arrive", "target": [0, 0] }] } }),
        json!({ "behavior": "home" }),
        json!({ "brain": "center" }),
    ];
    let given_minds = [
        Assignment::Steering(r#"{ "rules": [{ "type": "arrive", "target": [0, 0] }] }"#),
        Assignment::Tree("home"),
        Assignment::Brain("center"),
    ];
    for body in &bodies {
        for own in &own_minds {
            assert!(gets_home(&mut homing_world(body, own)), "{body} with {own}");
            for given in given_minds {
                let mut world = homing_world(body, own);
                world.step(30);
                let before = world.inspect(1).unwrap().mind.unwrap();
                world.assign("all", given, None).unwrap();
                assert!(gets_home(&mut world), "{body} given {given:?}");
                assert_eq!(world.restore_minds("all").unwrap(), 1);
                let after = world.inspect(1).unwrap().mind.unwrap();
                assert_eq!(discriminant(&after), discriminant(&before));
                // A tree resumes where it stopped. What other minds show depends on the place.
                if own.get("behavior").is_some() {
                    assert_eq!(after, before);
                }
            }
        }
    }
}
