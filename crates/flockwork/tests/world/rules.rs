//! Each rule against its formula in `docs/steering.md`.

use crate::*;
use std::f64::consts::{FRAC_1_SQRT_2 as DIAGONAL, FRAC_PI_2, PI};

/// The move of a bird at the origin that faces +x. A flockmate at (0.3, 0.4) faces +y, one at
/// (−1, 0) faces +x, a stranger at (0, −0.6) flies −x at speed 2, and a fourth is out of range.
fn move_among_others(rule: Value) -> [f64; 2] {
    let mut world = steering_world(json!([rule]));
    spawn_at(&mut world, "me", [0.0, 0.0], 0.0);
    spawn_at(&mut world, "me", [0.3, 0.4], FRAC_PI_2);
    spawn_at(&mut world, "me", [-1.0, 0.0], 0.0);
    world.spawn("them", Placement::at([0.0, -0.6]).heading(PI).speed(2.0)).unwrap();
    spawn_at(&mut world, "me", [1.5, 0.0], 0.0);
    world.set_player(Some([3.0, 4.0])).unwrap();
    world
        .add_obstacle(r#"{ "shape": "circle", "at": [3, 1], "radius": 1, "layer": "cover" }"#)
        .unwrap();
    rule_moves(&world, 1)[0]
}

#[test]
fn flocking_rules_and_filters_give_their_formulas() {
    for (rule, expected) in [
        (json!({ "type": "cohesion" }), [-0.7 / 3.0, -0.2 / 3.0]),
        (json!({ "type": "cohesion", "filter": "sameFlock" }), [-0.35, 0.2]),
        (json!({ "type": "cohesion", "filter": "otherFlocks" }), [0.0, -0.6]),
        (json!({ "type": "cohesion", "filter": { "group": "them" } }), [0.0, -0.6]),
        (json!({ "type": "cohesion", "filter": { "group": "nobody" } }), [0.0, 0.0]),
        (
            json!({ "type": "steeredCohesion", "filter": "sameFlock" }),
            [1.0 - 1.35 / 30.0, 0.2 / 30.0],
        ),
        (
            json!({ "type": "steeredCohesion", "filter": "sameFlock", "smoothTime": 0 }),
            [-0.35, 0.2],
        ),
        (json!({ "type": "steeredCohesion", "filter": { "group": "nobody" } }), [1.0, 0.0]),
        (json!({ "type": "alignment" }), [0.0, 1.0 / 3.0]),
        (json!({ "type": "alignment", "includeSelf": true }), [0.25, 0.25]),
        (json!({ "type": "alignment", "filter": { "group": "nobody" } }), [1.0, 0.0]),
        (json!({ "type": "avoidance" }), [-0.6 / 3.0, -0.8 / 3.0 + 0.2]),
        (
            json!({ "type": "stayInRadius", "center": [0, 9.5], "radius": 10 }),
            [0.0, 9.5 * 0.95 * 0.95],
        ),
        (json!({ "type": "stayInRadius", "center": [0, 8.9], "radius": 10 }), [0.0, 0.0]),
        (json!({ "type": "zones", "repulsionRadius": 0.55 }), [-0.6, -0.8]),
        // The nearest orients it to +y, and the other two attract it along (−1, −1).
        (
            json!({ "type": "zones", "repulsionRadius": 0.1, "orientationRadius": 0.55 }),
            [(7.0 * PI / 8.0).cos(), (7.0 * PI / 8.0).sin()],
        ),
    ] {
        assert_near(move_among_others(rule), expected);
    }
}

#[test]
fn rules_with_targets_and_paths_give_their_formulas() {
    // The stranger is 0.6 / 5 s away, in which time it flies 0.24.
    let lead_distance = 0.24f64.hypot(0.6);
    let them = json!({ "group": "them" });
    for (rule, expected) in [
        (json!({ "type": "seek", "target": "player" }), [0.6, 0.8]),
        (json!({ "type": "seek", "target": { "agent": 3 } }), [-1.0, 0.0]),
        (json!({ "type": "seek", "target": { "agent": 99 } }), [0.0, 0.0]),
        (json!({ "type": "seek", "target": { "group": "us" } }), [0.6, 0.8]),
        (json!({ "type": "flee", "target": [0, 2] }), [0.0, -1.0]),
        (json!({ "type": "flee", "target": [0, 2], "radius": 1 }), [0.0, 0.0]),
        (json!({ "type": "arrive", "target": [0, 1] }), [0.0, 0.25]),
        (json!({ "type": "arrive", "target": [0, 9] }), [0.0, 1.0]),
        (
            json!({ "type": "pursue", "target": them }),
            [-0.24 / lead_distance, -0.6 / lead_distance],
        ),
        (json!({ "type": "evade", "target": them }), [0.24 / lead_distance, 0.6 / lead_distance]),
        (json!({ "type": "followLeader", "target": them, "offset": [-1, 1] }), [0.25 - 0.2, -0.4]),
        (json!({ "type": "interpose", "target": "player", "other": [1, -2] }), [0.5, 0.25]),
        (json!({ "type": "hide", "layer": "cover" }), [0.75, -0.25]),
        (json!({ "type": "hide" }), [-0.6, -0.8]),
        (
            json!({ "type": "followPath", "points": [[-5, 1], [5, 1]], "lookAhead": 1 }),
            [DIAGONAL, DIAGONAL],
        ),
        (
            json!({
                "type": "flowField",
                "min": [-1, -1],
                "max": [3, 1],
                "columns": 2,
                "vectors": [[1, 0], [0, 0], [0, 1], [0, 0]],
            }),
            [0.375, 0.375],
        ),
    ] {
        assert_near(move_among_others(rule), expected);
    }
}

#[test]
fn walls_push_harder_as_they_near() {
    let mut world = steering_world(json!([{ "type": "avoidWalls", "distance": 2 }]));
    world.set("/bounds", r#"{ "type": "walls", "min": [0, 0], "max": [10, 10] }"#).unwrap();
    spawn_at(&mut world, "me", [0.5, 9.0], 0.0);
    assert_near(rule_moves(&world, 1)[0], [0.75, -0.5]);
}

#[test]
fn an_obstacle_dead_ahead_turns_a_bird_aside() {
    let mut world = steering_world(json!([{ "type": "avoidObstacles", "lookAhead": 4 }]));
    spawn_at(&mut world, "me", [0.0, 0.0], 0.0);
    world.add_obstacle(r#"{ "shape": "circle", "at": [3.49, 0], "radius": 1 }"#).unwrap();
    // It keeps a clearance of 0.49, which it would lose after 2 of the 4 units that it looks ahead.
    // So the urgency is a half.
    assert_near(rule_moves(&world, 1)[0], [-0.25, 0.5]);
}

#[test]
fn wandering_turns_both_ways_smoothly_and_within_its_rate() {
    let mut world = steering_world(json!([{ "type": "wander", "turnRate": 3 }]));
    spawn_at(&mut world, "me", [0.0, 0.0], 0.0);
    let turn_rate = |_| {
        let before = world.agents(None).heading[0];
        world.step(1);
        flockwork::angle_diff(world.agents(None).heading[0].into(), before.into()) * 60.0
    };
    let rates: Vec<f64> = (0..1200).map(turn_rate).collect();
    assert!(rates.iter().all(|rate| rate.abs() <= 3.001));
    assert!(rates.iter().any(|&rate| rate > 1.0));
    assert!(rates.iter().any(|&rate| rate < -1.0));
    // The rate takes at least 42 ticks to cross its whole range, from −3 to 3.
    assert!(rates.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 6.0 / 42.0 + 1e-3));
}

#[test]
fn the_composite_shortens_weighs_and_drives() {
    let mut world = steering_world(json!([
        { "type": "stayInRadius", "center": [0, 30], "weight": 0.3 },
        { "type": "arrive", "target": [2, 0], "weight": 0.4 },
    ]));
    spawn_at(&mut world, "me", [0.0, 0.0], 0.0);
    world.step(1);
    assert_near(position(&world, 1), [2.0 / 60.0, 3.0 / 60.0]);
}

#[test]
fn a_bird_keeps_to_its_speeds_and_its_turn_rate() {
    let mut world = steering_world(json!([{ "type": "seek", "target": [0, 100], "weight": 0.01 }]));
    world.set("/prefabs/me/body", r#"{ "minSpeed": 3, "maxTurnRate": 6 }"#).unwrap();
    spawn_at(&mut world, "me", [0.0, 0.0], 0.0);
    world.step(1);
    assert_near(position(&world, 1), [0.05 * 0.1f64.cos(), 0.05 * 0.1f64.sin()]);
}

#[test]
fn a_bird_reflects_off_a_wall() {
    let mut world = world(json!({ "bounds": { "type": "walls", "min": [0, 0], "max": [1, 1] } }));
    spawn_at(&mut world, "bird", [0.95, 0.5], 0.0);
    world.step(1);
    assert_near(position(&world, 1), [1.05 - 5.0 / 60.0, 0.5]);
    assert!((f64::from(world.agents(None).heading[0].abs()) - PI).abs() < 1e-6);
}

#[test]
fn metrics_follow_their_definitions() {
    let mut world = world(json!({ "prefabs": { "dot": {} } }));
    assert_eq!(world.metrics(None).count, 0);
    assert_eq!(world.metrics(None).centroid, None);

    // These four circle the point (5, 0).
    for (place, heading) in
        [([6.0, 0.0], FRAC_PI_2), ([5.0, 1.0], PI), ([4.0, 0.0], -FRAC_PI_2), ([5.0, -1.0], 0.0)]
    {
        world.spawn("dot", Placement::at(place).heading(heading).speed(2.0)).unwrap();
    }
    let mill = world.metrics(None);
    assert_near([mill.polarization, mill.rotation], [0.0, 1.0]);
    assert_near([mill.mean_speed, mill.nearest_distance], [2.0, 2f64.sqrt()]);
    assert_eq!(mill.centroid, Some([5.0, 0.0]));
    assert_eq!(mill.clusters, 1);
    spawn_at(&mut world, "dot", [900.0, 0.0], 0.0);
    assert_eq!(world.metrics(None).clusters, 2);

    world.set("/bounds", r#"{ "type": "wrap", "min": [0, 0], "max": [10, 10] }"#).unwrap();
    spawn_at(&mut world, "dot", [9.75, 2.0], 0.0);
    spawn_at(&mut world, "dot", [0.75, 2.0], 0.0);
    let across_the_edge = world.metrics(None);
    assert_near(across_the_edge.centroid.unwrap(), [0.25, 2.0]);
    assert_eq!(across_the_edge.clusters, 1);
    assert_eq!(across_the_edge.nearest_distance, 1.0);
}
