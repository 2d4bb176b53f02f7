//! Birds among obstacles.

use crate::geometry::{Solid, random_solid, wrapped_pieces};
use crate::*;

/// The side of the bounds in random worlds. It is over twice the longest move in a tick.
const SIDE: f64 = 20.0;
const BIRDS: usize = 22;
const TICKS: usize = 150;

/// What the birds of a random world have done.
struct Flight {
    /// Each move that met an obstacle.
    trespasses: Vec<String>,
    /// The share of all moves in which a bird got anywhere.
    moving_share: f64,
}

/// Flies birds among random obstacles. `avoided` is the layer that they avoid.
fn fly_among_obstacles(seed: u64, edge: &str, has_tree: bool, avoided: &str) -> Flight {
    let mut dice = Dice(seed);
    let (solids, obstacles): (Vec<Solid>, Vec<Value>) =
        (0..8).map(|_| random_solid(&mut dice)).unzip();
    let speed = dice.pick(&[3.0, 20.0, 120.0, if edge == "wrap" { 400.0 } else { 3000.0 }]);
    let radius = dice.pick(&[0.01, 0.28, 0.6]);
    let steering = json!({
        "noise": dice.pick(&[0.0, 1.0]),
        "rules": [
            { "type": "avoidObstacles", "layer": avoided, "weight": dice.pick(&[0, 1, 4]) },
            { "type": "seek", "target": point_within(&mut dice, 6.0).to_array(), "weight": dice.pick(&[0.02, 1.0]) },
            { "type": "wander" },
        ],
    });
    let body = json!({ "radius": radius, "minSpeed": speed, "maxSpeed": speed, "maxTurnRate": dice.pick(&[None, Some(8)]) });
    let prefab = if has_tree {
        json!({ "body": body, "behavior": "fly" })
    } else {
        json!({ "body": body, "steering": steering })
    };
    let corner = DVec3::splat(SIDE / 2.0);
    let mut world = space(json!({
        "bounds": { "type": edge, "min": (-corner).to_array(), "max": corner.to_array() },
        "assets": { "fly.behavior": json!({ "steer": steering }).to_string() },
        "prefabs": { "me": prefab },
        "obstacles": obstacles,
    }));
    while world.count() < BIRDS {
        let at = point_within(&mut dice, 9.0);
        if !solids.iter().any(|solid| solid.meets(at, at, radius)) {
            let random = point_within(&mut dice, 1.0);
            spawn_at(
                &mut world,
                "me",
                at,
                dice.pick(&[random, random, DVec3::Z, -DVec3::Z, DVec3::X]),
            );
        }
    }

    // An obstacle does not reach over a wrapped edge, so there only a bird's centre keeps clear.
    let margin = if edge == "wrap" { 0.0 } else { radius / 2.0 };
    let mut trespasses = Vec::new();
    let mut moves = 0;
    for tick in 0..TICKS {
        let before = positions(&world);
        world.step(1);
        for (from, to) in before.into_iter().zip(positions(&world)) {
            assert!(to.is_finite());
            moves += usize::from(from != to);
            let pieces =
                if edge == "wrap" { wrapped_pieces(from, to, SIDE) } else { vec![[from, to]] };
            for (solid, settings) in solids.iter().zip(&obstacles) {
                if pieces.iter().any(|&[from, to]| solid.meets(from, to, margin)) {
                    trespasses
                        .push(format!("tick {tick}, {body}: {from} to {to} meets {settings}"));
                }
            }
        }
    }
    Flight { trespasses, moving_share: moves as f64 / (BIRDS * TICKS) as f64 }
}

fn assert_none_trespass(has_tree: bool) {
    const SEEDS: u64 = 40;
    for edge in ["open", "walls", "wrap"] {
        let mut moving_share = 0.0;
        for seed in 0..SEEDS {
            let seed = 2 * seed + u64::from(has_tree);
            let flight = fly_among_obstacles(seed, edge, has_tree, "obstacle");
            assert_eq!(flight.trespasses.first(), None, "seed {seed}, {edge}");
            moving_share += flight.moving_share / SEEDS as f64;
        }
        assert!(moving_share > 0.9, "{edge}: they keep out by standing still, {moving_share}");
    }
}

#[test]
fn no_steering_bird_enters_or_crosses_what_it_avoids_at_any_speed() {
    assert_none_trespass(false);
}

#[test]
fn no_bird_that_a_tree_steers_enters_or_crosses_what_it_avoids_at_any_speed() {
    assert_none_trespass(true);
}

#[test]
fn birds_that_avoid_another_layer_fly_through() {
    for edge in ["open", "walls", "wrap"] {
        assert!(
            (0..3)
                .all(|seed| !fly_among_obstacles(seed, edge, false, "other").trespasses.is_empty())
        );
    }
}

/// A world whose prefab `me` avoids obstacles with this weight, and has one other rule.
fn avoiding(obstacle: &Value, weight: f64, rule: Value) -> World {
    let rules = json!([{ "type": "avoidObstacles", "weight": weight }, rule]);
    space(
        json!({ "prefabs": { "me": { "steering": { "rules": rules } } }, "obstacles": [obstacle] }),
    )
}

#[test]
fn a_roof_of_no_thickness_at_all_stops_the_fastest_bird_from_both_sides() {
    for thickness in [0.02, 0.0] {
        let roof = json!({ "shape": "box", "at": [0, 0], "size": [900, 900], "bottom": 1, "top": 1.0 + thickness });
        for side in [1.0, -1.0] {
            let mut world =
                avoiding(&roof, 0.0, json!({ "type": "seek", "target": [0, 0, -50.0 * side] }));
            world.set("/prefabs/me/body", "{ minSpeed: 100000, maxSpeed: 100000 }").unwrap();
            spawn_at(&mut world, "me", DVec3::Z * 9.0 * side, -DVec3::Z * side);
            world.step(20);
            let gap = (positions(&world)[0].z - 1.0) * side;
            assert!((0.28..0.4).contains(&gap), "{gap}");
        }
    }
}

#[test]
fn a_bird_does_not_come_in_through_a_wrapped_edge_that_an_obstacle_covers() {
    // Each covers the top of the bounds or their far side, and goes on outside them.
    let lid = json!({ "shape": "box", "at": [0, 0], "size": [9, 9], "bottom": 19.9 });
    let door = json!({ "shape": "box", "at": [29.9, 0], "size": [20, 9] });
    for (obstacle, way) in [(lid, -DVec3::Z), (door, -DVec3::X)] {
        for speed in [120, 3000, 30_000] {
            let mut world = avoiding(&obstacle, 0.0, json!({ "type": "alignment" }));
            world.set("/bounds/type", "wrap").unwrap();
            world
                .set(
                    "/prefabs/me/body",
                    &json!({ "minSpeed": speed, "maxSpeed": speed }).to_string(),
                )
                .unwrap();
            spawn_at(&mut world, "me", way * 19.0, way);
            world.step(1);
            assert_near(positions(&world)[0], way * 19.0);
        }
    }
}

#[test]
fn a_bird_slides_along_a_wrapped_ceiling_until_it_can_come_in_at_the_floor() {
    let rock = json!({ "shape": "box", "at": [0, 0], "size": [6, 6], "top": 0 });
    let mut world = avoiding(&rock, 1.0, json!({ "type": "alignment" }));
    world.set("/bounds/type", "wrap").unwrap();
    spawn_at(&mut world, "me", DVec3::Z * 19.0, dvec3(0.6, 0.0, 0.8));
    world.step(120);
    let end = positions(&world)[0];
    assert!((end.x - 6.0).abs() < 1e-3 && end.z < 0.0, "{end}");
}

#[test]
fn a_bird_goes_over_a_low_wall_and_under_a_hanging_one_but_not_past_one_without_end() {
    for (ends, passes) in
        [(json!({ "top": 1.5 }), true), (json!({ "bottom": -1.5 }), true), (json!({}), false)]
    {
        let mut wall =
            json!({ "shape": "segment", "from": [0, -500], "to": [0, 500], "thickness": 0.2 });
        wall["top"] = ends["top"].clone();
        wall["bottom"] = ends["bottom"].clone();
        let mut world = avoiding(&wall, 3.0, json!({ "type": "seek", "target": [40, 0, 0] }));
        for y in [-3.0, 0.0, 1.0] {
            spawn_at(&mut world, "me", dvec3(-8.0, y, 0.0), DVec3::X);
        }
        world.step(400);
        for at in positions(&world) {
            assert_eq!(at.x > 0.0, passes, "{wall}: {at}");
        }
    }
}

#[test]
fn a_bird_that_finds_itself_inside_is_put_out_by_the_nearest_way() {
    let sphere = json!({ "shape": "sphere", "at": [0, 0, 5], "radius": 2 });
    let drum = json!({ "shape": "circle", "at": [0, 0], "radius": 4, "bottom": 0, "top": 6 });
    for (obstacle, from, out) in [
        (&sphere, dvec3(0.6, 0.0, 4.2), dvec3(0.6, 0.0, -0.8) * 2.28 + DVec3::Z * 5.0),
        (&drum, dvec3(1.0, 0.0, 5.0), dvec3(1.0, 0.0, 6.0 + 0.28)),
        (&drum, dvec3(0.0, 3.0, 3.0), dvec3(0.0, 4.0 + 0.28, 3.0)),
    ] {
        let mut world = avoiding(obstacle, 0.0, json!({ "type": "cohesion" }));
        spawn_at(&mut world, "me", from, DVec3::X);
        world.step(1);
        assert!(positions(&world)[0].distance(out) < 0.02, "{} is not {out}", positions(&world)[0]);
    }
}

#[test]
fn a_bird_arrives_behind_or_beside_an_obstacle_from_any_side() {
    let sphere = json!({ "shape": "sphere", "at": [0, 0, 0], "radius": 2 });
    let pillar = json!({ "shape": "circle", "at": [0, 0], "radius": 2 });
    let drum = json!({ "shape": "circle", "at": [0, 0], "radius": 2, "bottom": -2, "top": 2 });
    let tower = json!({ "shape": "box", "at": [0, 0], "size": [4, 4], "top": 2 });
    let roof = json!({ "shape": "box", "at": [0, 0], "size": [4, 4], "bottom": 1.98, "top": 2 });
    let wall = json!({ "shape": "segment", "from": [2, -3], "to": [2, 3], "bottom": -2, "top": 2 });
    let fence = json!({ "shape": "segment", "from": [2, -200], "to": [2, 500], "top": 2 });
    let beside = dvec3(2.8, 0.0, 0.5);
    let above = DVec3::Z * 2.8;
    let mut failures = Vec::new();
    for (obstacle, target) in [
        (&sphere, beside),
        (&sphere, above),
        (&pillar, beside),
        (&drum, beside),
        (&drum, above),
        (&tower, beside),
        (&tower, above),
        (&roof, above),
        (&roof, DVec3::Z),
        (&wall, beside),
        (&fence, beside),
    ] {
        for (weight, rate) in [(1.0, None), (3.0, None), (3.0, Some(6))] {
            let mut world = avoiding(
                obstacle,
                weight,
                json!({ "type": "arrive", "target": target.to_array() }),
            );
            world.set("/prefabs/me/body/maxTurnRate", &json!(rate).to_string()).unwrap();
            let mut dice = Dice(1);
            let mut starts =
                vec![-DVec3::X * 9.0, dvec3(-9.0, 0.0, 0.5), DVec3::Z * 9.0, -DVec3::Z * 9.0];
            starts.extend((0..20).map(|_| point_within(&mut dice, 1.0).normalize() * 9.0));
            for &start in &starts {
                spawn_at(&mut world, "me", start, target - start);
            }
            world.step(1200);
            for (start, end) in starts.iter().zip(positions(&world)) {
                if end.distance(target) > 0.05 {
                    failures.push(format!(
                        "{obstacle}, {weight}, {rate:?}: {start:.1} to {target} ends at {end:.2}"
                    ));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
