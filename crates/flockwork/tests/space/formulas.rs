//! Formulas and models in three dimensions.

use crate::*;
use flockwork::Measurement;

#[track_caller]
fn vector(world: &World, formula: &str) -> DVec3 {
    match world.measure(formula).unwrap() {
        Measurement::Vector3(vector) => vector.into(),
        other => panic!("{formula} gives {other:?}"),
    }
}

#[track_caller]
fn assert_number(world: &World, formula: &str, expected: f64) {
    let actual = world.measure(formula).unwrap().number().unwrap();
    assert!((actual - expected).abs() < 1e-4, "{formula} is {actual}, not {expected}");
}

#[test]
fn vectors_have_a_z_which_is_0_unless_given() {
    // A param keeps the compiler from working these out beforehand.
    let world = space(json!({ "params": { "k": 1 }, "define": { "v": "[2 * k, 3 * k, 6 * k]" } }));
    for (formula, expected) in [
        ("[1, 2]", [1.0, 2.0, 0.0]),
        ("v + [1, 2]", [3.0, 5.0, 6.0]),
        ("[1, 2] - v", [-1.0, -1.0, -6.0]),
        ("-v * 2 / 4", [-1.0, -1.5, -3.0]),
        ("k > 0 ? [1, 2] : v", [1.0, 2.0, 0.0]),
        ("k < 0 ? 0 : v", [2.0, 3.0, 6.0]),
        ("mix([0, 1], v, 0.5)", [1.0, 2.0, 3.0]),
        ("unit(v) * 7", [2.0, 3.0, 6.0]),
        ("unit([0, 0, -k])", [0.0, 0.0, -1.0]),
        ("unit(v - v)", [0.0; 3]),
        ("limit(v, 3.5)", [1.0, 1.5, 3.0]),
        ("limit(v, 8)", [2.0, 3.0, 6.0]),
        ("cross(v, [5, 7, 11])", [-9.0, 8.0, -1.0]),
        ("cross([k, 0], [0, k])", [0.0, 0.0, 1.0]),
        ("cross(v, 0)", [0.0; 3]),
        ("perp(v)", [-3.0, 2.0, 6.0]),
        ("rotate(v, pi)", [-2.0, -3.0, 6.0]),
        ("polar(k * pi / 2)", [0.0, 1.0, 0.0]),
        ("player", [0.0; 3]),
    ] {
        let actual = vector(&world, formula);
        assert!(actual.distance(expected.into()) < 1e-4, "{formula} is {actual}");
    }
    for (formula, expected) in [
        ("v.z", 6.0),
        ("[k, 2].z", 0.0),
        ("polar(k).z", 0.0),
        ("length(v)", 7.0),
        ("length([3 * k, 4])", 5.0),
        ("dot(v, [1, 10, 100])", 632.0),
        ("dot([1, 10], v)", 32.0),
        ("angle(v)", 3f64.atan2(2.0)),
    ] {
        assert_number(&world, formula, expected);
    }
}

#[test]
fn an_agent_has_a_z_and_a_pitch_unless_a_var_hides_them() {
    let mut world = space(json!({}));
    world
        .spawn("bird", Placement::at_xyz([1.0, 2.0, 3.0]).heading(2.0).pitch(-0.5).speed(4.0))
        .unwrap();
    for (name, expected) in [("z", 3.0), ("position.z", 3.0), ("pitch", -0.5), ("heading", 2.0)] {
        assert_number(&world, &format!("sum(agents, {name})"), expected);
    }
    let ahead = dvec3(2f64.cos() * 0.5f64.cos(), 2f64.sin() * 0.5f64.cos(), -0.5f64.sin());
    assert_near(vector(&world, "sum(agents, direction)"), ahead);
    assert_near(vector(&world, "sum(agents, velocity)"), ahead * 4.0);
    world.set("/prefabs/bird/vars", "{ z: 8, pitch: 9 }").unwrap();
    assert_number(&world, "sum(agents, z * pitch + position.z)", 75.0);
}

/// A formula for each part of a vector formula, under the names `a`, `b` and `c`.
fn parts_of(formula: &str) -> Value {
    json!({ "a": format!("({formula}).x"), "b": format!("({formula}).y"), "c": format!("({formula}).z") })
}

/// A world whose prefab `me` keeps a vector formula over the sense `near` in three vars.
fn sensing(sense: Value, formula: &str) -> World {
    space(json!({ "prefabs": { "me": {
        "vars": { "a": 0, "b": 0, "c": 0 },
        "senses": { "near": sense },
        "update": [{ "set": parts_of(formula) }],
    } } }))
}

fn kept_vectors(world: &World) -> Vec<DVec3> {
    let agents = world.agents(None);
    vectors(&agents.id, ["a", "b", "c"].map(|name| agents.var(name).unwrap()))
}

#[test]
fn folds_over_a_sense_match_a_loop_over_all_pairs() {
    /// Gives the expected value from the offsets of those in the sense, nearest first.
    type Fold = fn(&[DVec3]) -> DVec3;
    fn mean(terms: impl Iterator<Item = DVec3> + Clone) -> DVec3 {
        terms.clone().sum::<DVec3>() / terms.count().max(1) as f64
    }
    let folds: [(&str, Fold); 6] = [
        ("sum(near, offset)", |all| all.iter().sum()),
        ("mean(near, unit(offset) * distance ** 2)", |all| {
            mean(all.iter().map(|to| *to * to.length()))
        }),
        ("nearest(near, offset)", |all| all.first().copied().unwrap_or_default()),
        ("sum(near, [offset.z, 1])", |all| all.iter().map(|to| dvec3(to.z, 1.0, 0.0)).sum()),
        ("[count(near), count(near, offset.z > 0), maxOf(near, distance)]", |all| {
            let above = all.iter().filter(|to| to.z > 0.0).count();
            dvec3(all.len() as f64, above as f64, all.last().map_or(0.0, |to| to.length()))
        }),
        // A term whose z alone is not finite is left out whole, and out of the count too.
        ("mean(near, [offset.x, offset.y, offset.z / (offset.z > 0)])", |all| {
            mean(all.iter().copied().filter(|to| to.z > 0.0))
        }),
    ];
    // In the last sense all sense all, which has a loop of its own.
    let senses =
        [(2.0, None, None), (2.5, None, Some(3.0)), (99.0, Some(5), Some(4.0)), (99.0, None, None)];
    for edge in ["open", "wrap"] {
        for (radius, nearest, field_of_view) in senses {
            for (formula, fold) in folds {
                let mut world = sensing(
                    json!({ "radius": radius, "nearest": nearest, "fieldOfView": field_of_view }),
                    formula,
                );
                world
                    .set(
                        "/bounds",
                        &json!({ "type": edge, "min": [0, 0, 0], "max": [7, 7, 7] }).to_string(),
                    )
                    .unwrap();
                world.spawn("me", Placement::between_xyz([0.0; 3], [7.0; 3]).count(70)).unwrap();
                let places = positions(&world);
                let ways = directions(&world);
                world.step(1);
                for (index, actual) in kept_vectors(&world).into_iter().enumerate() {
                    let offsets = places.iter().map(|&other| other - places[index]);
                    let short_way =
                        |to: DVec3| if edge == "wrap" { to - (to / 7.0).round() * 7.0 } else { to };
                    let mut sensed: Vec<DVec3> = offsets.map(short_way).collect();
                    sensed.remove(index);
                    let half_view = field_of_view.unwrap_or(TAU) / 2.0;
                    sensed.retain(|&to| {
                        to.length() < radius && angle_between(ways[index], to) <= half_view
                    });
                    sensed.sort_by(|a, b| a.length().total_cmp(&b.length()));
                    sensed.truncate(nearest.unwrap_or(usize::MAX));
                    let expected = fold(&sensed);
                    assert!(
                        actual.distance(expected) < 2e-3,
                        "{formula}, {edge}, {radius}: {actual} is not {expected}"
                    );
                }
            }
        }
    }
}

#[test]
fn measures_fold_vectors_and_leave_out_terms_that_are_not_finite() {
    let mut world = space(json!({ "measures": { "middle": "mean(agents, position)" } }));
    for at in [dvec3(1.0, 2.0, 0.0), dvec3(3.0, 2.0, 2.0), dvec3(5.0, 8.0, 4.0)] {
        spawn_at(&mut world, "bird", at, DVec3::X);
    }
    assert_eq!(world.measures(), [("middle".to_owned(), Measurement::Vector3([3.0, 4.0, 2.0]))]);
    assert_near(vector(&world, "mean(agents, [x, y, 4 / z])"), dvec3(4.0, 5.0, 1.5));
    assert_near(vector(&world, "sum(agents, [4 / z, y, x])"), dvec3(3.0, 10.0, 8.0));
    assert_eq!(vector(&world, "[1, 2, 1 / 0]"), DVec3::ZERO);
    assert_eq!(vector(&world, "mean('nobody', position)"), DVec3::ZERO);
}

#[test]
fn a_sense_of_obstacles_finds_the_nearest_point_of_each_volume() {
    let from = dvec3(0.0, 0.0, 1.0);
    for (obstacle, point) in [
        (json!({ "shape": "sphere", "at": [2, 3, 7], "radius": 3.5 }), Some(dvec3(1.0, 1.5, 4.0))),
        (json!({ "shape": "circle", "at": [3, 0], "radius": 1 }), Some(dvec3(2.0, 0.0, 1.0))),
        (
            json!({ "shape": "circle", "at": [3, 0], "radius": 1, "top": -1 }),
            Some(dvec3(2.0, 0.0, -1.0)),
        ),
        (
            json!({ "shape": "box", "at": [0, 0], "size": [9, 9], "bottom": 3 }),
            Some(DVec3::Z * 3.0),
        ),
        (json!({ "shape": "box", "at": [0, 0], "size": [9, 9], "bottom": 5.1 }), None),
    ] {
        for (formula, origin) in [
            ("offset", from),
            ("other.position", DVec3::ZERO),
            ("[other.x, other.y, other.z]", DVec3::ZERO),
        ] {
            let mut world = sensing(
                json!({ "radius": 4, "layer": "obstacle" }),
                &format!("sum(near, {formula})"),
            );
            world.add_obstacle(&obstacle.to_string()).unwrap();
            spawn_at(&mut world, "me", from, DVec3::X);
            world.step(1);
            assert_near(kept_vectors(&world)[0], point.map_or(DVec3::ZERO, |point| point - origin));
        }
    }
}

#[test]
fn an_agents_patch_is_the_one_below_it() {
    let mut world = space(json!({
        "bounds": { "type": "walls", "min": [0, 0], "max": [4, 4] },
        "patches": { "vars": { "label": "x + 10 * y + z + position.z", "visits": 0 } },
        "prefabs": { "me": {
            "vars": { "a": 0, "b": 0, "c": 0 },
            "update": [
                { "set": { "a": "patch.label", "b": "sample(patch.label, position + [1, 0, 5])" }, "add": { "patch.visits": 1 } },
                { "claim": "patch", "set": { "c": "offset.z" } },
            ],
        } },
        "spawn": [{ "prefab": "me", "at": [1.5, 2.5, 15] }, { "prefab": "me", "at": [1.1, 2.1, 3] }],
    }));
    world.step(1);
    // The claim goes to the one that is nearer to the cell's middle in space.
    assert_eq!(kept_vectors(&world), [dvec3(26.5, 27.5, 0.0), dvec3(26.5, 27.5, -3.0)]);
    assert_number(&world, "sum(patches, patch.visits * patch.label)", 53.0);
    assert_near(vector(&world, "mean(agents, gradient(patch.label))"), dvec3(1.0, 10.0, 0.0));
}

#[test]
fn a_step_sets_a_position_in_space_within_the_bounds() {
    for (edge, body, formula, expected) in [
        ("open", "bird", "position + [1, 0, 30]", dvec3(2.0, 2.0, 30.0)),
        ("walls", "bird", "position + [1, 0, 30]", dvec3(2.0, 2.0, 20.0)),
        ("wrap", "bird", "position + [1, 0, 30]", dvec3(2.0, 2.0, -10.0)),
        ("open", "bird", "[5, 5, 1 / z]", dvec3(1.0, 2.0, 0.0)),
        ("open", "walker", "position + [1, 0, 30]", dvec3(2.0, 2.0, 0.0)),
    ] {
        let mut world = space(json!({
            "bounds": { "type": edge },
            "prefabs": { "me": { "body": { "type": body }, "update": [{ "set": { "position": formula } }] } },
            "spawn": [{ "prefab": "me", "at": [1, 2] }],
        }));
        world.step(1);
        assert_eq!(positions(&world), [expected], "{edge}, {body}, {formula}");
    }
}

#[test]
fn a_claimer_moves_the_nearest_in_space_to_a_place_of_two_numbers() {
    let step = json!({ "claim": "near", "other": { "set": { "position": "[7, 8]" } } });
    let mut world = space(json!({
        "prefabs": { "me": { "senses": { "near": { "radius": 9 } }, "update": [step] }, "idle": {} },
        "spawn": [{ "prefab": "me", "at": [0, 0, 5] }, { "prefab": "idle", "at": [0, 0, 1] }, { "prefab": "idle", "at": [2, 0, 6] }],
    }));
    world.step(1);
    assert_eq!(positions(&world)[1..], [DVec3::Z, dvec3(7.0, 8.0, 0.0)]);
}

/// The world after a bird at (1, 2, 3) has taken a step once.
fn after_step(step: Value) -> World {
    let mut world = space(json!({
        "prefabs": { "me": { "update": [step] }, "chick": {}, "runner": { "body": { "type": "walker" } } },
        "spawn": [{ "prefab": "me", "at": [1, 2, 3], "heading": FRAC_PI_2, "pitch": 1 }],
    }));
    world.step(1);
    world
}

#[test]
fn a_child_is_born_at_its_parents_height_with_the_pitch_that_is_given() {
    let world =
        after_step(json!({ "spawn": { "prefab": "chick", "heading": 0, "pitch": "-pitch" } }));
    assert_eq!(positions(&world)[1], dvec3(1.0, 2.0, 3.0));
    assert_near(directions(&world)[1], dvec3(1f64.cos(), 0.0, -1f64.sin()));
    let world =
        after_step(json!({ "spawn": { "prefab": "chick", "heading": 0, "at": "2 * position" } }));
    assert_eq!((positions(&world)[1], directions(&world)[1]), (dvec3(2.0, 4.0, 6.0), DVec3::X));
}

#[test]
fn random_directions_and_those_of_children_are_even_over_the_sphere() {
    let world = after_step(
        json!({ "die": true, "spawn": { "prefab": "chick", "count": 3000, "at": "randomDirection()" } }),
    );
    assert!(positions(&world).iter().all(|at| (at.length() - 1.0).abs() < 1e-5));
    assert_even_over_sphere(&positions(&world));
    assert_even_over_sphere(&directions(&world));
}

#[test]
fn a_bird_that_becomes_or_bears_a_walker_puts_it_level_on_the_ground() {
    let birth =
        json!({ "die": true, "spawn": { "prefab": "runner", "heading": "heading", "pitch": 1 } });
    for step in [json!({ "become": "runner" }), birth] {
        let world = after_step(step);
        assert_eq!(positions(&world), [dvec3(1.0, 2.0, 0.0)]);
        assert_near(directions(&world)[0], DVec3::Y);
    }
    let mut world = after_step(json!({}));
    world.set("/prefabs/me/body/type", "walker").unwrap();
    assert_eq!(positions(&world), [dvec3(1.0, 2.0, 0.0)]);
    assert_near(directions(&world)[0], DVec3::Y);
}

#[test]
fn the_world_lets_children_in_at_any_height() {
    let mut world = space(
        json!({ "bounds": { "type": "wrap" }, "update": [{ "spawn": { "prefab": "bird", "count": 1000 } }] }),
    );
    world.step(1);
    assert_even("the height", positions(&world).iter().map(|at| at.z / 40.0 + 0.5));
}
