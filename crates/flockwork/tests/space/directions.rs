//! No direction is special, and noise is even.

use crate::*;

/// A world whose prefab `me` has this steering and this limit on its turns.
fn flying(steering: Value, max_turn_rate: Option<f64>) -> World {
    space(
        json!({ "prefabs": { "me": { "body": { "maxTurnRate": max_turn_rate }, "steering": steering } } }),
    )
}

const AXES: [DVec3; 4] =
    [DVec3::Z, DVec3::NEG_Z, DVec3::X, dvec3(-2.0 / 7.0, 3.0 / 7.0, 6.0 / 7.0)];

/// Spawns birds at the origin that face exactly along an axis. A pitch cannot say that of the
/// vertical, so they first fly one tick by a formula. Then the world gets its real settings.
fn launch(world: &mut World, axis: DVec3, count: u32) {
    let own = world.get("/prefabs/me").unwrap();
    let rule = json!({ "type": "formula", "move": format!("{:?}", axis.to_array()) });
    world.set("/prefabs/me", &json!({ "steering": { "rules": [rule] } }).to_string()).unwrap();
    world.spawn("me", Placement::at_xyz([0.0; 3]).count(count)).unwrap();
    world.step(1);
    world.set("/prefabs/me", &own).unwrap();
    assert_near(directions(world)[0], axis);
}

#[test]
fn noise_is_even_over_the_cap_round_any_direction() {
    for axis in AXES {
        for noise in [0.14, 2.0, 5.0, TAU] {
            let mut world = flying(json!({ "noise": noise, "rules": [] }), None);
            launch(&mut world, axis, 2001);
            world.step(1);
            let after = directions(&world);
            // The area of a cap grows with 1 − cos of its half-angle.
            let area = |angle: f64| 1.0 - angle.cos();
            let share = |&now: &DVec3| area(angle_between(axis, now)) / area(noise / 2.0);
            assert_even(&format!("noise {noise} round {axis}"), after.iter().map(share));
            assert_even_round(axis, &after);
        }
    }
}

#[test]
fn a_bird_flies_straight_up_or_down_at_full_speed() {
    for axis in AXES {
        for max_turn_rate in [None, Some(2.0)] {
            let rules = json!([{ "type": "alignment" }, { "type": "avoidObstacles" }]);
            let mut world = flying(json!({ "rules": rules }), max_turn_rate);
            launch(&mut world, axis, 5);
            world.step(59);
            for position in positions(&world) {
                assert!(position.distance(axis * 5.0) < 1e-3, "{position} along {axis}");
            }
            let agent = world.inspect(1).unwrap();
            assert!(agent.heading.is_finite());
            assert!((agent.pitch.unwrap() - axis.z.asin()).abs() < 1e-4);
        }
    }
}

#[test]
fn a_bird_turns_right_round_in_the_time_that_its_limit_takes() {
    for axis in AXES {
        for rate in [None, Some(0.5), Some(3.0), Some(170.0), Some(1000.0)] {
            let back = json!({ "type": "formula", "move": format!("{:?}", (-axis).to_array()) });
            let mut world = flying(json!({ "rules": [back] }), rate);
            launch(&mut world, axis, 5);
            let turn = rate.map_or(PI, |rate| rate * DT);
            for tick in 1..=(PI / turn) as u32 + 1 {
                world.step(1);
                let expected = (f64::from(tick) * turn).min(PI);
                for now in directions(&world) {
                    let angle = angle_between(axis, now);
                    assert!(
                        (angle - expected).abs() < 1e-3,
                        "{rate:?} from {axis}: {angle} on tick {tick}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_bird_that_heads_straight_at_an_obstacle_gets_past_it_along_any_axis() {
    let extras = [(0.0, 0.0), (0.3, 0.0), (0.0, 0.3)];
    let mut failures = Vec::new();
    for axis in AXES {
        let middle = axis * 6.0;
        let obstacles = [
            json!({ "shape": "sphere", "at": middle.to_array(), "radius": 2 }),
            json!({ "shape": "circle", "at": [middle.x, middle.y], "radius": 1.5, "bottom": middle.z - 1.0, "top": middle.z + 1.0 }),
            json!({ "shape": "box", "at": [middle.x, middle.y], "size": [3, 3], "bottom": middle.z, "top": middle.z + 0.02 }),
            json!({ "shape": "box", "at": [middle.x, middle.y], "size": [3, 3], "bottom": middle.z - 1.5, "top": middle.z + 1.5 }),
        ];
        for obstacle in obstacles {
            for rate in [None, Some(4.0)] {
                for (noise, wander) in extras {
                    let rules = json!([
                        { "type": "seek", "target": (axis * 1000.0).to_array() },
                        { "type": "avoidObstacles", "weight": 3 },
                        { "type": "wander", "weight": wander },
                    ]);
                    let mut world = flying(json!({ "noise": noise, "rules": rules }), rate);
                    launch(&mut world, axis, 5);
                    world.add_obstacle(&obstacle.to_string()).unwrap();
                    world.step(480);
                    assert!(directions(&world).iter().all(|now| (now.length() - 1.0).abs() < 1e-5));
                    if let Some(at) = positions(&world).iter().find(|at| at.dot(axis) <= 15.0) {
                        failures
                            .push(format!("{axis}, {obstacle}, {rate:?}, {noise}, {wander}: {at}"));
                    }
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn two_birds_on_one_point_part_opposite_ways_that_are_even_over_the_sphere() {
    for rule in ["avoidance", "zones"] {
        for nearest in [None, Some(1)] {
            let mut world =
                flying(json!({ "nearest": nearest, "rules": [{ "type": rule }] }), None);
            for pair in 0..1000 {
                let at = [pair % 10, pair / 10 % 10, pair / 100].map(|line| f64::from(line * 4));
                world.spawn("me", Placement::at_xyz(at).count(2)).unwrap();
            }
            world.step(1);
            let ways = directions(&world);
            let places = positions(&world);
            for first in (0..2000).step_by(2) {
                assert_near(ways[first], -ways[first + 1]);
                assert!((places[first].distance(places[first + 1]) - 10.0 * DT).abs() < 1e-4);
            }
            assert_even_over_sphere(&ways.into_iter().step_by(2).collect::<Vec<_>>());
        }
    }
}

#[test]
fn flocks_in_a_ball_prefer_no_axis_over_many_seeds() {
    let scene = json!({
        "dimensions": 3,
        "dt": 0.05,
        "prefabs": { "me": {
            "body": { "minSpeed": 2, "maxTurnRate": 6 },
            "steering": { "noise": 0.3, "fieldOfView": 5, "rules": [
                { "type": "steeredCohesion", "weight": 2 },
                { "type": "alignment" },
                { "type": "avoidance" },
                { "type": "wander" },
                { "type": "stayInRadius", "radius": 6 },
                { "type": "avoidObstacles", "weight": 3 },
            ] },
        } },
        "spawn": [{ "prefab": "me", "count": 8, "at": [0, 0, 0], "radius": 5 }],
        "obstacles": [{ "shape": "sphere", "at": [0, 0, 0], "radius": 2 }],
    });
    // The birds of one run are not independent of each other, so each run gives one sample.
    let mut places = Vec::new();
    let mut ways = Vec::new();
    for seed in 0..600 {
        let mut world = World::new(&scene.to_string(), Some(seed)).unwrap();
        world.step(80);
        places.push(positions(&world)[0].normalize());
        ways.push(directions(&world)[0]);
    }
    assert_even_over_sphere(&places);
    assert_even_over_sphere(&ways);
}

#[test]
fn birds_that_only_wander_forget_the_axis_that_they_began_on() {
    for axis in [DVec3::X, DVec3::Z] {
        let mut world = flying(json!({ "rules": [{ "type": "wander", "turnRate": 9 }] }), None);
        launch(&mut world, axis, 1000);
        world.step(400);
        assert_even_over_sphere(&directions(&world));
    }
}
