//! No bird that avoids an obstacle is ever in it or through it.

use crate::*;

/// Runs orange birds that are also pulled to `lure`, and checks each move of each.
fn press(
    obstacles: Value,
    spawn: Value,
    lure: [f64; 2],
    ticks: u32,
    is_allowed: impl Fn([f64; 2], [f64; 2]) -> bool,
) -> World {
    let mut world = world(json!({ "obstacles": obstacles, "spawn": [spawn] }));
    world
        .set(
            "/prefabs/orangeBird/steering/rules/3",
            &json!({ "type": "seek", "target": lure, "weight": 30 }).to_string(),
        )
        .unwrap();
    for tick in 0..ticks {
        let before = places(&world, None);
        world.step(1);
        for (from, to) in before.into_iter().zip(places(&world, None)) {
            assert!(is_allowed(from, to), "tick {tick}: {from:?} to {to:?}");
        }
    }
    world
}

fn gap_to_segment(p: [f64; 2], a: [f64; 2], b: [f64; 2]) -> f64 {
    let (dx, dy) = (b[0] - a[0], b[1] - a[1]);
    let t = (((p[0] - a[0]) * dx + (p[1] - a[1]) * dy) / (dx * dx + dy * dy).max(1e-30))
        .clamp(0.0, 1.0);
    distance(p, [a[0] + t * dx, a[1] + t * dy])
}

#[test]
fn a_bird_flying_head_on_turns_in_time_and_flies_on() {
    for obstacle in [
        json!({ "shape": "circle", "at": [6, 0], "radius": 2 }),
        json!({ "shape": "box", "at": [6, 0], "size": [4, 4] }),
        json!({ "shape": "segment", "from": [4, -2], "to": [4, 2] }),
        json!({ "shape": "polygon", "points": [[4, 0], [8, 2], [8, -2]] }),
    ] {
        let mut world = world(json!({ "obstacles": [obstacle] }));
        put(&mut world, "orangeBird", [0.0, 0.0], 0.0);
        put(&mut world, "blueBird", [0.0, 0.0], 0.0);
        for _ in 0..120 {
            let before = at(&world, 1);
            world.step(1);
            // The backstop would have shortened the step.
            assert!(distance(before, at(&world, 1)) > 4.99 / 60.0, "{obstacle}");
            assert!(distance(at(&world, 1), [4.0, 0.0]) > 0.28);
        }
        assert_near(at(&world, 2), [10.0, 0.0]);
    }
}

#[test]
fn two_thousand_birds_do_not_get_through_a_thin_wall() {
    let wall =
        json!([{ "shape": "segment", "from": [0, -500], "to": [0, 500], "thickness": 0.05 }]);
    let crowd = json!({ "prefab": "orangeBird", "count": 2000, "min": [-6, -8], "max": [-0.5, 8] });
    let world = press(wall, crowd, [3.0, 0.0], 300, |_, to| to[0] < -0.025);
    assert!(places(&world, None).iter().filter(|place| place[0] > -0.6).count() > 1000);
}

#[test]
fn a_crowd_driven_into_a_sharp_corner_stays_in_it() {
    let walls = [
        json!([{ "shape": "segment", "from": [5, 0], "to": [-95, 30] }, { "shape": "segment", "from": [5, 0], "to": [-95, -30] }]),
        json!([{ "shape": "polygon", "points": [[5, 0], [-95, 30], [9, 40], [9, -40], [-95, -30]] }]),
    ];
    for corner in walls {
        let crowd = json!({ "prefab": "orangeBird", "count": 150, "at": [-5, 0], "radius": 2 });
        press(corner, crowd, [8.0, 0.0], 500, |_, to| to[1].abs() < 0.3 * (5.0 - to[0]));
    }
}

#[test]
fn a_lone_bird_finds_its_way_out_of_a_corner() {
    let mut world = world(
        json!({ "obstacles": [{ "shape": "segment", "from": [5, 0], "to": [0, 5] }, { "shape": "segment", "from": [5, 0], "to": [0, -5] }] }),
    );
    put(&mut world, "orangeBird", [0.0, 0.0], 0.0);
    world.step(180);
    assert!(at(&world, 1)[0] < -1.0);
}

#[test]
fn a_bird_that_covers_many_walls_in_a_tick_is_stopped_by_the_first() {
    let mut world = world(
        json!({ "prefabs": { "shot": { "body": { "maxSpeed": 6000 }, "steering": { "drive": 1e4, "rules": [{ "type": "alignment" }, { "type": "avoidObstacles", "weight": 0 }] } } },
        "obstacles": [{ "shape": "segment", "from": [9, -1e4], "to": [9, 1e4] }] }),
    );
    put(&mut world, "shot", [0.0, 0.0], 0.2);
    world.step(20);
    assert!(at(&world, 1)[0] < 9.0 && at(&world, 1)[1] > 100.0);
}

#[test]
fn the_orange_flock_keeps_out_of_the_scenes_obstacles_and_the_blue_one_does_not() {
    let depth = |p: [f64; 2]| {
        let (x, y) = (p[0] + 7.5, p[1] - 3.0);
        let (along, across) =
            (x * 0.5f64.cos() + y * 0.5f64.sin(), y * 0.5f64.cos() - x * 0.5f64.sin());
        [
            2.8 - distance(p, [5.5, 4.5]),
            (1.8 - along.abs()).min(1.1 - across.abs()),
            0.1 - gap_to_segment(p, [-2.0, -6.0], [2.0, -9.0]),
        ]
    };
    let mut crossed = [false; 3];
    for seed in 1..=4 {
        let mut world = World::new("three-flocks", Some(seed)).unwrap();
        for _ in 0..3600 {
            world.step(1);
            assert!(
                places(&world, Some("orange")).into_iter().flat_map(depth).all(|depth| depth < 0.0)
            );
            places(&world, Some("blue"))
                .into_iter()
                .for_each(|p| (0..3).for_each(|i| crossed[i] |= depth(p)[i] > 0.0));
        }
    }
    assert_eq!(crossed, [true; 3]);
}

#[test]
fn one_that_an_obstacle_is_dropped_on_is_put_out_by_the_nearest_way() {
    let mut world = world(json!({}));
    put(&mut world, "orangeBird", [0.0, 1.0], 0.0);
    put(&mut world, "greenDeer", [0.0, -1.0], 0.0);
    world.add_obstacle(r#"{ "shape": "box", "at": [0, 0], "size": [10, 4] }"#).unwrap();
    world.step(1);
    assert!(
        distance(at(&world, 1), [0.0, 2.28]) < 0.01 && distance(at(&world, 2), [0.0, -2.3]) < 0.01
    );

    // The nearest way out of each of these leads into the other.
    [[-1.0, 2.3], [1.0, 2.3]].iter().for_each(|at| {
        drop(world.add_obstacle(&json!({ "shape": "circle", "at": at, "radius": 3 }).to_string()))
    });
    world.step(1);
    assert!(
        [-1.0, 1.0].iter().all(|&x| distance(at(&world, 1), [x, 2.3]) > 3.0)
            && at(&world, 1)[1] > 2.0
    );
}

#[test]
fn an_obstacle_just_across_a_wrapped_edge_is_not_entered() {
    let mut world = world(
        json!({ "bounds": { "type": "wrap", "min": [0, 0], "max": [20, 20] }, "obstacles": [{ "shape": "circle", "at": [0, 10], "radius": 3 }] }),
    );
    world.set("/prefabs/orangeBird/steering/rules/3", "null").unwrap();
    world.spawn("orangeBird", Placement::disc([15.0, 10.0], 2.0).count(40).heading(0.0)).unwrap();
    for _ in 0..400 {
        world.step(1);
        assert!(places(&world, None).iter().all(|&p| distance(p, [0.0, 10.0]) > 3.0));
    }
}

#[test]
fn a_walker_takes_a_route_through_a_maze_and_finds_none_into_a_pen() {
    let walls: Vec<_> = (1..=6).map(|i| json!({ "shape": "segment", "from": [2 * i, if i % 2 == 0 { -5 } else { -2 }], "to": [2 * i, if i % 2 == 0 { 2 } else { 5 }], "thickness": 0.1 })).collect();
    let tree = "{ sequence: [followCharacter, set_target_to_followed_entity, { selector: [find_path, { sequence: [{ log: { message: none } }, running] }] }, { move_along_path: { child: move_to } }, { log: { message: there } }, running] }";
    let mut world = world(
        json!({ "bounds": { "type": "walls", "min": [-1, -5], "max": [20, 5] }, "obstacles": walls, "assets": { "go.behavior": tree }, "prefabs": { "runner": { "parent": "deer", "behavior": "go" } } }),
    );
    put(&mut world, "runner", [0.0, 0.0], 0.0);
    world.set_player(Some([18.0, 0.0])).unwrap();
    world.step(4500);
    assert!(world.messages() == ["there"] && distance(at(&world, 1), [18.0, 0.0]) < 0.3);

    world.add_obstacle(r#"{ "shape": "segment", "from": [15, -5], "to": [15, 5] }"#).unwrap();
    put(&mut world, "runner", [0.0, 0.0], 0.0);
    world.step(1);
    assert_eq!(world.messages(), ["none"]);
}
