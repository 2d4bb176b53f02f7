//! Bug physics, collisions, brains, and every pair of body and mind.

use crate::*;
use flockwork::{Assignment, Controls, ErrorCode, Me, Neighbor, Thing, Tools, angle_diff};
use std::f64::consts::{PI, TAU};

fn fixed(world: &mut World, name: &str, accel: f32, turn: f32) {
    world
        .define_brain(name, move |_: &mut Me, _: &[Neighbor], _: &[Thing], _: &mut Tools| {
            Controls::new(accel, turn)
        })
        .unwrap();
}

/// A world whose prefab `b` is a bug on these controls.
fn driven(dt: f64, mut body: Value, accel: f32, turn: f32) -> World {
    body["type"] = "bug".into();
    let mut world = world(
        json!({ "dt": dt, "prefabs": { "b": { "body": body, "groups": ["b"], "brain": "fixed" } } }),
    );
    fixed(&mut world, "fixed", accel, turn);
    world
}

#[test]
fn full_thrust_settles_at_0_48_and_controls_are_held_to_their_ranges() {
    let mut world = driven(0.01, json!({}), 1000.0, -1000.0);
    put(&mut world, "b", [0.0, 0.0], 0.0);
    world.step(1);
    assert!((f64::from(world.agents(None).heading[0]) + TAU * 0.01).abs() < 1e-6);
    world.step(500);
    assert!((world.agents(None).speed[0] - 0.48).abs() < 1e-5);
    fixed(&mut world, "fixed", -1000.0, f32::NAN);
    world.step(500);
    assert!((world.agents(None).speed[0] + 0.12).abs() < 1e-5);
}

#[test]
fn without_drag_it_covers_v_t_and_half_a_t_squared() {
    let mut world = driven(0.01, json!({ "drag": 0 }), 1.5, 0.0);
    world.spawn("b", Placement::at([0.0, 0.0]).heading(0.0).speed(0.25)).unwrap();
    world.step(200);
    assert!((at(&world, 1)[0] - (0.25 * 2.0 + 0.5 * 1.5 * 4.0)).abs() <= 1.5 * 2.0 * 0.01);
}

#[test]
fn motion_is_the_same_at_another_dt() {
    let [fine, coarse] = [100u32, 60].map(|rate| {
        let mut world = driven(1.0 / f64::from(rate), json!({}), 2.0, 1.0);
        put(&mut world, "b", [0.0, 0.0], 0.0);
        world.step((2 * rate).into());
        at(&world, 1)
    });
    assert!(distance(fine, coarse) < 0.02 && distance(fine, [0.0; 2]) > 0.6);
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
    for (accel, turn, ticks) in [(-0.5, 0.0, 0), (0.0, TAU as f32, 50)] {
        let mut world = driven(0.01, json!({}), 2.0, 0.0);
        put(&mut world, "b", [-0.2, 0.0], 0.0);
        put(&mut world, "b", [0.2, 0.0], PI);
        while world.tick() < 2 || world.agents(None).speed[0] > 0.0 {
            world.step(1);
        }
        assert_eq!(world.agents(None).speed, [0.0, 0.0]);
        world.step(100);
        assert!((0.04..0.042).contains(&distance(at(&world, 1), at(&world, 2))));
        fixed(&mut world, "fixed", accel, turn);
        world.step(ticks);
        fixed(&mut world, "fixed", if ticks > 0 { 2.0 } else { accel }, 0.0);
        world.step(100);
        assert!(distance(at(&world, 1), at(&world, 2)) > 0.2);
    }
}

fn assert_apart(world: &World, radius: f64, wraps: bool) {
    let mut all = places(world, None);
    if wraps {
        all = all
            .iter()
            .flat_map(|p| {
                [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]
                    .map(|shift| [p[0] + shift[0], p[1] + shift[1]])
            })
            .collect();
    }
    all.sort_by(|a, b| a[0].total_cmp(&b[0]));
    for (index, &p) in all.iter().enumerate() {
        assert!(
            wraps || p.iter().all(|&it| radius <= it && it <= 1.0 - radius),
            "{p:?} is in a wall"
        );
        let mut near = all[index + 1..].iter().take_while(|q| q[0] - p[0] < 2.0 * radius);
        assert!(
            near.all(|&q| distance(p, q) >= 2.0 * radius),
            "{p:?} overlaps at tick {}",
            world.tick()
        );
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
            assert!(
                places(&world, None)
                    .iter()
                    .all(|&p| distance(p, [0.4, 0.5]) > 0.08 + radius - 1e-7)
            );
        }
    }
}

#[test]
fn a_fast_bug_passes_through_nothing() {
    for blocker in ["wall", "bug", "oncoming"] {
        let mut world = driven(0.01, json!({ "drag": 0 }), 0.0, 0.0);
        world.spawn("b", Placement::at([0.0, 0.0]).heading(0.0).speed(70.0)).unwrap();
        match blocker {
            "wall" => {
                _ = world
                    .add_obstacle(r#"{ "shape": "segment", "from": [5, -1], "to": [5, 1] }"#)
                    .unwrap()
            }
            "bug" => _ = put(&mut world, "b", [5.0, 0.01], 0.0),
            _ => _ = world.spawn("b", Placement::at([5.0, 0.0]).heading(PI).speed(70.0)).unwrap(),
        }
        world.step(50);
        assert!(
            at(&world, 1)[0] < places(&world, None).get(1).map_or(5.0, |other| other[0]),
            "{blocker}"
        );
        assert_eq!(world.agents(None).speed[0], 0.0);
    }
}

#[test]
fn collisions_do_not_depend_on_storage_order() {
    // A restored world is stored in id order, and sorts itself by place on other ticks.
    let mut world = world(
        json!({ "spawn": [{ "prefab": "deer", "count": 3000, "radius": 45 }, { "prefab": "bug", "count": 2000, "radius": 2.5 }] }),
    );
    world.step(45);
    let mut restored = World::restore(&world.snapshot(), Default::default()).unwrap();
    world.step(90);
    restored.step(90);
    assert_ne!(world.view().id, restored.view().id);
    assert_eq!(world.hash(), restored.hash());
}

#[test]
fn default_bugs_gather_at_the_middle() {
    let mut world = World::new("swarm", Some(1)).unwrap();
    world.step(4000);
    assert!(places(&world, None).iter().all(|&p| distance(p, [0.5, 0.5]) < 0.15));
}

#[test]
fn too_many_bugs_are_refused_with_how_many_would_fit() {
    let mut world = World::new("swarm", Some(1)).unwrap();
    let (before, error) =
        (world.hash(), world.spawn("bug", Placement::default().count(1000)).unwrap_err());
    assert_eq!((error.code(), world.hash()), (ErrorCode::NoRoom, before));
    let fit: u32 = error
        .to_string()
        .split("about ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    assert!(
        (250..450).contains(&fit) && world.spawn("bug", Placement::default().count(fit)).is_ok()
    );
    assert_apart(&world, 0.02, false);
    world.command("swarm 10000").unwrap();
    assert!(world.count() == 10_000 && 10_000.0 * PI * world.looks()[0].radius.powi(2) <= 0.25);
}

#[test]
fn sensors_show_the_nearest_first_and_nearest_images() {
    let mut world = world(
        json!({ "bounds": { "type": "wrap", "min": [0, 0], "max": [1, 1] }, "prefabs": { "eye": { "parent": "bug", "brain": "look" } },
        "obstacles": [{ "shape": "circle", "at": [0.05, 0.7], "radius": 0.05, "layer": "food", "solid": false }, { "shape": "circle", "at": [0.5, 0.5], "radius": 0.05 }] }),
    );
    let look = |me: &mut Me, agents: &[Neighbor], things: &[Thing], _: &mut Tools| {
        assert_eq!(
            agents.iter().map(|it| (it.id, it.prefab())).collect::<Vec<_>>(),
            [(3, "bug"), (2, "bug")]
        );
        assert_near([agents[0].x.into(), agents[0].heading().into()], [-0.05, 1.0]);
        assert_eq!(
            things.iter().map(|it| (it.layer(), it.solid)).collect::<Vec<_>>(),
            [("food", false)]
        );
        assert_near([things[0].x.into(), things[0].y.into()], [0.05, 0.65]);
        me.memory.push(1.0);
        Controls::default()
    };
    world.define_brain("look", look).unwrap();
    [("eye", 0.05), ("bug", 0.2), ("bug", 0.95), ("bug", 0.26)]
        .iter()
        .for_each(|&(prefab, x)| _ = put(&mut world, prefab, [x, 0.5], 1.0));
    world.step(1);
    let Some(MindView::Brain { error, memory, .. }) = world.inspect(1).unwrap().mind else {
        panic!("no brain")
    };
    assert_eq!((error, memory.to_string()), (None, "[1]".into()));
}

#[test]
fn sensors_order_a_crowd_of_any_size_by_distance_and_then_by_id() {
    let speck = json!({ "body": { "type": "bug", "radius": 0.001 } });
    let prefabs =
        json!({ "speck": speck, "eye": { "parent": "speck", "brain": "look", "sensorRadius": 1 } });
    for (count, sides) in (1..40).flat_map(|count| [(count, 1), (count, 2)]) {
        let mut world = world(json!({ "prefabs": prefabs }));
        let look = |me: &mut Me, agents: &[Neighbor], _: &[Thing], _: &mut Tools| {
            me.memory.extend(agents.iter().map(|it| it.id as f64));
            Controls::default()
        };
        world.define_brain("look", look).unwrap();
        put(&mut world, "eye", [0.0, 0.0], 0.0);
        // The farthest come first. With two sides, each has a twin that is as far.
        let mut expected: Vec<(i32, u32)> = (0..count)
            .map(|index| {
                let (steps, side) = (40 - index / sides, 1 - 2 * (index % sides));
                (steps, put(&mut world, "speck", [f64::from(steps * side) / 256.0, 0.0], 0.0))
            })
            .collect();
        expected.sort_unstable();
        world.step(1);
        let Some(MindView::Brain { memory, .. }) = world.inspect(1).unwrap().mind else {
            panic!("no brain")
        };
        let ids: Vec<u32> = expected.iter().map(|it| it.1).collect();
        assert_eq!(memory.to_string(), json!(ids).to_string(), "{count} on {sides} sides");
    }
}

#[test]
fn a_rust_brain_that_panics_stops_only_its_own_agents() {
    let [mut world, mut control] = [0; 2].map(|_| driven(0.01, json!({}), 0.0, 0.0));
    world
        .define_brain(
            "fixed",
            |_: &mut Me, _: &[Neighbor], _: &[Thing], _: &mut Tools| -> Controls {
                std::panic::resume_unwind(Box::new("oops"))
            },
        )
        .unwrap();
    for it in [&mut world, &mut control] {
        put(it, "b", [5.0, 5.0], 0.0);
        put(it, "bug", [1.0, 0.0], 0.0);
        it.step(50);
    }
    assert_eq!(world.agents(None), control.agents(None));
    assert!(matches!(&world.messages()[..], [line] if line.contains("oops")));
}

const BODIES: [&str; 3] = [
    r#"{ "type": "bird" }"#,
    r#"{ "type": "walker" }"#,
    r#"{ "type": "bug", "radius": 0.3, "drag": 0.3, "maxAccel": 4, "minAccel": -4 }"#,
];

/// Each of these minds takes an agent to the origin.
fn homing(body: &str, own: usize) -> World {
    let minds = [
        json!({ "steering": { "rules": [{ "type": "arrive", "target": [0, 0] }] } }),
        json!({ "behavior": "home" }),
        json!({ "brain": "center" }),
    ];
    let mut prefab = minds[own].clone();
    (prefab["body"], prefab["groups"]) = (serde_json::from_str(body).unwrap(), json!(["all"]));
    let tree = "{ sequence: [followCharacter, set_target_to_followed_entity, move_to, { sleep: { time: 99 } }] }";
    let mut world =
        world(json!({ "prefabs": { "it": prefab }, "assets": { "home.behavior": tree } }));
    world.set_player(Some([0.0, 0.0])).unwrap();
    put(&mut world, "it", [6.0, 2.0], 0.0);
    world
}

fn gets_home(world: &mut World) -> bool {
    (0..8000).any(|_| (world.step(1), distance(at(world, 1), [0.0; 2]) < 0.5).1)
}

#[test]
fn any_mind_drives_any_body_and_gives_way_to_any_other() {
    let given = [
        Assignment::Steering(r#"{ "rules": [{ "type": "arrive", "target": [0, 0] }] }"#),
        Assignment::Tree("home"),
        Assignment::Brain("center"),
    ];
    for (body, own) in BODIES.iter().flat_map(|body| (0..3).map(move |own| (body, own))) {
        assert!(gets_home(&mut homing(body, own)), "{body} with mind {own}");
        for other in given {
            let mut world = homing(body, own);
            world.step(30);
            let before = world.inspect(1).unwrap().mind.unwrap();
            world.assign("all", other, None).unwrap();
            assert!(gets_home(&mut world), "{body} given {other:?}");
            assert_eq!(world.restore_minds("all").unwrap(), 1);
            let after = world.inspect(1).unwrap().mind.unwrap();
            assert!(if own == 1 {
                after == before
            } else {
                std::mem::discriminant(&after) == std::mem::discriminant(&before)
            });
        }
    }
}
