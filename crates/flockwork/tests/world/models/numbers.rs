//! Dice, the accuracy of sums, and what happens to values that are not finite.

use super::*;

const ROLLS: usize = 20_000;

/// The values that a formula has for many agents, on each of two ticks.
fn rolls(formula: &str, seed: u32) -> [Vec<f64>; 2] {
    let scene = json!({
        "define": { "roll": "random()" },
        "prefabs": { "p": { "vars": { "v": 0 }, "update": [{ "set": { "v": formula } }] } },
        "spawn": [{ "prefab": "p", "count": ROLLS }],
    });
    let mut world = World::new(&scene.to_string(), Some(seed)).unwrap();
    [(); 2].map(|()| {
        world.step(1);
        var(&world, "v").into_iter().map(f64::from).collect()
    })
}

/// The mean of some independent values must be within four standard errors.
#[track_caller]
fn assert_mean(values: impl Iterator<Item = f64>, mean: f64, deviation: f64) {
    let values: Vec<f64> = values.collect();
    let count = values.len() as f64;
    let actual = values.iter().sum::<f64>() / count;
    assert!((actual - mean).abs() < 4.0 * deviation / count.sqrt(), "{actual} is not {mean}");
}

#[track_caller]
fn assert_share(values: impl Iterator<Item = bool>, chance: f64) {
    assert_mean(values.map(f64::from), chance, (chance * (1.0 - chance)).sqrt());
}

#[test]
fn dice_have_the_distributions_that_they_are_named_for() {
    let share_under = |formula: &str, limit: f64, chance: f64| {
        assert_share(rolls(formula, 1).concat().into_iter().map(|roll| roll < limit), chance);
    };
    assert!(rolls("random(2, 6)", 1)[0].iter().all(|roll| (2.0..=6.0).contains(roll)));
    share_under("random()", 0.1, 0.1);
    share_under("random(2, 6)", 5.0, 0.75);
    for (limit, chance) in [(-3.0, 0.02275), (1.0, 0.5), (3.0, 0.84134), (7.0, 0.99865)] {
        share_under("normal(1, 2)", limit, chance);
    }
    share_under("angle(randomDirection())", -std::f64::consts::FRAC_PI_2, 0.25);
    assert!(
        rolls("length(randomDirection())", 1)[0].iter().all(|length| (length - 1.0).abs() < 2e-6)
    );
    // Each use of a define is a call of its own.
    share_under("roll + roll", 0.5, 0.125);
}

#[test]
fn rolls_are_independent_between_ticks_agents_and_seeds() {
    let [first, second] = rolls("random()", 1);
    let [of_next_seed, _] = rolls("random()", 2);
    for other in [&second[..], &first[1..], &second[1..], &of_next_seed[..], &of_next_seed[1..]] {
        let products = first.iter().zip(other).map(|(a, b)| (a - 0.5) * (b - 0.5));
        assert_mean(products, 0.0, 1.0 / 12.0);
    }
}

#[test]
fn the_same_text_rolls_anew_in_each_place_and_for_each_neighbour() {
    let mut world = world(json!({
        "prefabs": { "p": {
            "vars": { "a": "random()", "b": "random()", "c": 0, "d": 0, "heads": 0 },
            "senses": { "few": { "nearest": 2 } },
            "update": [{ "set": { "c": "random()", "d": "random()", "heads": "count(few, random() < 0.5)" } }],
        } },
        "spawn": [{ "prefab": "p", "count": 4000 }],
    }));
    world.step(1);
    for [left, right] in [["a", "b"], ["a", "c"], ["c", "d"]] {
        assert_share(
            var(&world, left).into_iter().zip(var(&world, right)).map(|(a, b)| a < b),
            0.5,
        );
    }
    assert_share(var(&world, "heads").into_iter().map(|heads| heads == 1.0), 0.5);
}

#[test]
fn a_rate_is_a_chance_of_one_less_exp_of_minus_rate_times_dt() {
    let survivors = |dt: f64, rate: f64, ticks: u64| {
        let mut world = world(json!({
            "dt": dt,
            "prefabs": { "p": { "update": [{ "rate": rate, "die": true }] } },
            "spawn": [{ "prefab": "p", "count": ROLLS }],
        }));
        world.step(ticks);
        world.count()
    };
    for (dt, rate, ticks) in [(0.5, 3.0, 1), (0.01, 2.0, 50), (0.001, 0.05, 200)] {
        let count = survivors(dt, rate, ticks);
        assert_share((0..ROLLS).map(|index| index < count), (-rate * dt * ticks as f64).exp());
    }
    assert_eq!([0.0, -5.0, 1e6].map(|rate| survivors(0.1, rate, 1)), [ROLLS, ROLLS, 0]);
}

#[test]
fn sums_are_as_good_at_any_scale() {
    const COUNT: usize = 700;
    for scale in ["1e-30", "1e-20", "1", "1e20", "1e30"] {
        let mut world = world(json!({
            "vars": { "added": 0 },
            "prefabs": { "p": {
                "vars": { "v": format!("random(-0.5, 1) * {scale}"), "total": 0 },
                "senses": { "all": { "radius": 100 } },
                "update": [{ "set": { "total": "v + sum(all, other.v)" }, "add": { "world.added": "v" } }],
            } },
            "spawn": [{ "prefab": "p", "count": COUNT }],
        }));
        world.step(1);
        let expected: f64 = var(&world, "v").into_iter().map(f64::from).sum();
        let allowed = 1e-6 * COUNT as f64 * scale.parse::<f64>().unwrap();
        for total in
            ["minOf(agents, total)", "maxOf(agents, total)", "world.added", "sum(agents, v)"]
        {
            assert!((measure(&world, total) - expected).abs() < allowed, "{total} at {scale}");
        }
    }
}

#[test]
fn a_sum_of_thousands_of_equal_terms_does_not_overflow() {
    let mut world = world(json!({
        "prefabs": { "p": {
            "vars": { "total": 0 },
            "senses": { "all": { "radius": 100 } },
            "update": [{ "when": "id < 9", "set": { "total": "sum(all, 1.9999999 + other.total)" } }],
        } },
        "spawn": [{ "prefab": "p", "count": 5001 }],
    }));
    world.step(1);
    assert!((var(&world, "total")[0] - 10_000.0).abs() < 0.01);
}

#[test]
fn vectors_have_their_length_at_any_scale() {
    let world = world(json!({}));
    for scale in ["1e-30", "1e-20", "1", "1e20", "1e30"] {
        let vector = format!("[3, 4] * {scale}");
        for (formula, expected) in
            [(format!("length({vector}) / {scale}"), 5.0), (format!("unit({vector}).x"), 0.6)]
        {
            let actual = measure(&world, &formula);
            assert!((actual / expected - 1.0).abs() < 1e-6, "{formula} is {actual}");
        }
    }
}

#[test]
fn operators_mean_what_the_language_says() {
    let world = world(json!({}));
    for (formula, expected) in [
        ("-7 % 3", 2.0),
        ("7 % -3", -2.0),
        ("-2 ** 2", -4.0),
        ("(-2) ** 3", -8.0),
        ("2 ** 3 ** 2", 512.0),
        ("2 ** -1", 0.5),
        ("round(-2.5) + 10 * round(2.5)", 28.0),
        ("(5 && 7) + (0 || -3)", 2.0),
        ("length(unit(0)) + (0 + [1, 2]).y", 2.0),
        ("0 ? 1 : 0 ? 2 : 3", 3.0),
    ] {
        assert_eq!(measure(&world, formula), expected, "{formula}");
    }
}

/// Three agents in a row, with `v` at 7, after three ticks of a prefab that has this as one field.
fn after_three_ticks(field: &str, value: Value) -> World {
    let mut scene = json!({
        "vars": { "total": 0 },
        "prefabs": { "p": { "vars": { "v": 7 }, "senses": { "near": { "radius": 9 } } } },
        "spawn": ([0, 1, 2].map(|x| json!({ "prefab": "p", "at": [x, 0] }))),
    });
    scene["prefabs"]["p"][field] = value;
    let mut world = world(scene);
    world.step(3);
    world
}

#[test]
fn what_is_not_finite_is_skipped_and_reported_once_with_its_place() {
    for (step, place, values) in [
        (json!({ "set": { "v": "1 / x" } }), "set/v", [7.0, 1.0, 0.5]),
        (json!({ "set": { "v": "mean(near, 1 / other.x)" } }), "set/v", [0.75, 0.5, 1.0]),
        (json!({ "set": { "v": "maxOf(near, 1 / other.x)" } }), "set/v", [1.0, 0.5, 1.0]),
        (json!({ "when": "1 / x", "set": { "v": 0 } }), "when", [7.0, 0.0, 0.0]),
        (json!({ "rate": "1e9 / x", "set": { "v": 0 } }), "rate", [7.0, 0.0, 0.0]),
        (json!({ "set": { "position": "[x, 0 / x]", "v": 1 } }), "set/position", [1.0; 3]),
        (json!({ "add": { "world.total": "log(x)" } }), "add/world.total", [7.0; 3]),
        (json!({ "add": { "world.total": "3e38 + x" } }), "add/world.total", [7.0; 3]),
        (json!({ "spawn": { "prefab": "p", "count": "1 / y" } }), "spawn/count", [7.0; 3]),
    ] {
        let mut world = after_three_ticks("update", json!([step]));
        assert_eq!(var(&world, "v"), values, "{step}");
        assert_eq!(world.agents(None).x, [0.0, 1.0, 2.0]);
        assert_one_message(&mut world, &format!("/prefabs/p/update/0/{place}"));
        world.step(3);
        assert_eq!(world.messages(), [""; 0]);
    }
}

#[test]
fn a_starting_value_that_is_not_finite_is_zero() {
    let mut world = after_three_ticks("vars", json!({ "v": "1 / x" }));
    assert_eq!(var(&world, "v"), [0.0, 1.0, 0.5]);
    assert_one_message(&mut world, "/prefabs/p/vars/v");
}

#[test]
fn a_move_or_a_weight_that_is_not_finite_leaves_the_other_rules_to_steer() {
    for (rule, place) in [
        (json!({ "type": "formula", "move": "[1, sqrt(-v)]" }), "rules/0/move"),
        (json!({ "type": "seek", "target": [9, 0], "weight": "v / 0" }), "rules/0/weight"),
    ] {
        let rules = json!([rule, { "type": "formula", "move": "[0, 1]" }]);
        let mut world = after_three_ticks("steering", json!({ "drive": 1, "rules": rules }));
        assert_near(position(&world, 1), [0.0, 3.0 / 60.0]);
        assert_one_message(&mut world, place);
    }
}

#[test]
fn a_branch_that_is_not_taken_reports_nothing() {
    for step in [
        json!({ "set": { "v": "x ? 1 / x : 0" } }),
        json!({ "set": { "v": "sum(near, other.x > 0 ? 1 / other.x : 0)" } }),
        json!({ "set": { "v": "x > 0 ? 0 : sum(near, 1 / other.x)" } }),
        json!({ "set": { "v": "x > 0 || sum(near, 1 / other.x)" } }),
        json!({ "set": { "v": "sum(near, 1 / distance)" } }),
        json!({ "when": "x && 1 / x", "set": { "v": "1 / x" } }),
        json!({ "when": "x", "rate": "1 / x" }),
        json!({ "when": "!x", "rate": "sum(near, 1 / other.x)" }),
    ] {
        assert_eq!(after_three_ticks("update", json!([step])).messages(), [""; 0], "{step}");
    }
}
