//! Mistakes in a model, and models that ask for too much.

use super::*;
use flockwork::{Error, ErrorCode};

fn wolves() -> Value {
    json!({
        "bounds": { "type": "wrap" },
        "params": { "meal": 6 },
        "define": { "hunger": "10 - meal" },
        "vars": { "eaten": 0 },
        "update": [{ "set": { "world.eaten": 0 } }],
        "patches": { "size": 4, "vars": { "grass": 1 }, "update": [{ "when": 1 }] },
        "prefabs": { "wolf": {
            "body": { "speedFactor": 1 },
            "vars": { "energy": 5, "age": "energy" },
            "senses": { "prey": { "radius": 2 } },
            "steering": { "rules": [{ "type": "formula", "move": "[1, 0]" }] },
            "update": [{ "set": { "energy": "energy - hunger" } }],
        } },
        "spawn": [{ "prefab": "wolf", "count": 5 }],
        "measures": { "pack": "count(agents)" },
    })
}

/// The error for a value, which a scene and a running world must both refuse in the same words.
#[track_caller]
fn refusal(pointer: &str, value: Value) -> Error {
    let mut running = world(wolves());
    running.step(2);
    let before = running.snapshot();
    let Err(error) = running.set(pointer, &value.to_string()) else {
        panic!("{pointer} takes {value}")
    };
    assert!(running.snapshot() == before, "{error}");
    let mut untouched = World::restore(&before, Functions::new()).unwrap();
    running.step(2);
    untouched.step(2);
    assert_eq!(running.hash(), untouched.hash(), "{error}");

    let mut scene = wolves();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    scene.pointer_mut(parent).unwrap()[key] = value;
    let of_scene = World::new(&scene.to_string(), Some(1)).err().expect("the scene is refused");
    let facts =
        |error: &Error| (error.code(), error.pointer().map(str::to_owned), error.formula_column());
    assert_eq!(facts(&of_scene), facts(&error), "{of_scene} against {error}");
    error
}

const ENERGY: &str = "/prefabs/wolf/update/0/set/energy";

#[test]
fn a_misspelt_name_gets_its_pointer_its_column_and_the_nearest_name() {
    assert_eq!(
        refusal(ENERGY, "enrgy - 1".into()).to_string(),
        r#"Unknown name "enrgy" (at /prefabs/wolf/update/0/set/energy, column 1). Did you mean "energy"?"#
    );
    for (pointer, formula, column, nearest) in [
        (ENERGY, "1 + Energy", 5, "energy"),
        (ENERGY, "2 * sqr(age)", 5, "sqrt"),
        (ENERGY, "count(pray)", 7, "prey"),
        (ENERGY, "sum(prey, other.enrgy)", 11, "other.energy"),
        (ENERGY, "world.eatn", 1, "world.eaten"),
        (ENERGY, "laplacian(patch.gras)", 11, "patch.grass"),
        ("/define/hunger", "10 - mael", 6, "meal"),
        ("/prefabs/wolf/vars/age", "hungr", 1, "hunger"),
        ("/prefabs/wolf/senses/prey/radius", "mael", 1, "meal"),
        ("/prefabs/wolf/body/speedFactor", "1 / enrgy", 5, "energy"),
        ("/prefabs/wolf/steering/rules/0/move", "-velocty", 2, "velocity"),
        ("/prefabs/wolf/steering/rules/0/weight", "enrgy", 1, "energy"),
        ("/patches/update/0/when", "!patch.gras", 2, "patch.grass"),
        ("/update/0/set/world.eaten", "mael", 1, "meal"),
        ("/measures/pack", "mean(agents, enrgy)", 14, "energy"),
    ] {
        let error = refusal(pointer, formula.into());
        assert_eq!(error.code(), ErrorCode::UnknownName, "{error}");
        assert_eq!(
            (error.pointer(), error.formula_column()),
            (Some(pointer), Some(column)),
            "{error}"
        );
        assert!(error.to_string().contains(&format!("Did you mean \"{nearest}\"?")), "{error}");
    }
}

#[test]
fn a_formula_that_cannot_be_read_gets_the_column_of_the_fault() {
    for (formula, column) in [
        ("1 +", 4),
        ("(age", 5),
        ("age age", 5),
        ("age = 1", 5),
        ("1 + é", 5),
        ("age ? 1", 8),
        ("", 1),
    ] {
        let error = refusal(ENERGY, formula.into());
        assert_eq!(
            (error.pointer(), error.formula_column()),
            (Some(ENERGY), Some(column)),
            "{error}"
        );
    }
}

#[test]
fn wrong_types_and_names_out_of_place_are_refused() {
    for (pointer, formula) in [
        (ENERGY, "position"),
        (ENERGY, "(position + 1).x"),
        (ENERGY, "(position * velocity).x"),
        (ENERGY, "position < velocity"),
        (ENERGY, "length(age ? position : 1)"),
        (ENERGY, "age.x"),
        (ENERGY, "clamp(age, 1)"),
        (ENERGY, "distance"),
        (ENERGY, "sum(prey, count(prey))"),
        (ENERGY, "count(agents)"),
        (ENERGY, "prey"),
        ("/prefabs/wolf/steering/rules/0/move", "1"),
        ("/prefabs/wolf/senses/prey/radius", "energy"),
        ("/measures/pack", "random()"),
        ("/measures/pack", "sum(agents, count(agents))"),
        ("/patches/update/0/when", "speed"),
    ] {
        let error = refusal(pointer, formula.into());
        assert_eq!(error.pointer(), Some(pointer), "{error}");
        assert!(error.formula_column().is_some(), "{error}");
    }
}

#[test]
fn a_step_that_asks_for_what_cannot_be_is_refused_at_that_key() {
    for (step, key) in [
        (json!({ "set": { "speed": 1 } }), "set/speed"),
        (json!({ "set": { "patch.grass": 1 } }), "set/patch.grass"),
        (json!({ "add": { "energy": 1 } }), "add/energy"),
        (json!({ "claim": "pray" }), "claim"),
        (json!({ "become": "wolff" }), "become"),
        (json!({ "spawn": { "prefab": "wolff" } }), "spawn/prefab"),
        (json!({ "spawn": { "prefab": "wolf", "vars": { "enrgy": 1 } } }), "spawn/vars/enrgy"),
        (json!({ "other": { "die": true } }), "other"),
        (json!({ "claim": "patch", "other": { "die": true } }), "other"),
    ] {
        let error = refusal("/prefabs/wolf/update", json!([step]));
        assert_eq!(error.pointer(), Some(&*format!("/prefabs/wolf/update/0/{key}")), "{error}");
    }
    for holder in ["/update", "/patches/update"] {
        refusal(holder, json!([{ "die": true }]));
        refusal(holder, json!([{ "become": "wolf" }]));
    }
}

#[test]
fn a_name_twice_a_circle_and_the_removal_of_what_is_in_use_are_refused() {
    for pointer in ["/params/energy", "/params/hunger", "/define/prey", "/prefabs/wolf/vars/prey"] {
        refusal(pointer, 1.into());
    }
    assert_eq!(refusal("/prefabs/wolf/vars/energy", "age".into()).code(), ErrorCode::Circular);
    assert_eq!(refusal("/define/hunger", "hunger + 1".into()).code(), ErrorCode::Circular);
    for pointer in ["/params/meal", "/define/hunger", "/prefabs/wolf/vars/energy", "/vars/eaten"] {
        assert_eq!(refusal(pointer, Value::Null).code(), ErrorCode::UnknownName);
    }
    refusal("/patches/size", 3.into());
    refusal("/prefabs/wolf/senses/prey", json!({ "radius": null }));
}

#[track_caller]
fn assert_over_a_limit(pointer: &str, value: Value) {
    let error = refusal(pointer, value);
    assert_eq!(error.code(), ErrorCode::Limit, "{error}");
}

/// Defines that each use the one before, in place of each `@` of a pattern. The last is `hunger`.
fn chain_of_defines(length: usize, pattern: &str) -> Value {
    let mut defines = json!({ "d0": "random()", "hunger": format!("d{length}") });
    for level in 1..=length {
        defines[format!("d{level}")] = pattern.replace('@', &format!("d{}", level - 1)).into();
    }
    defines
}

#[test]
fn a_define_that_doubles_at_each_level_meets_a_limit() {
    assert_over_a_limit("/define", chain_of_defines(64, "@ + @"));
    world(wolves()).set("/define", &chain_of_defines(8, "@ + @").to_string()).unwrap();
}

#[test]
fn a_formula_that_is_too_long_or_too_deep_meets_a_limit() {
    assert_over_a_limit(ENERGY, ("age + ".repeat(100_000) + "1").into());
    assert_over_a_limit(ENERGY, ("(".repeat(4000) + "1" + &")".repeat(4000)).into());
    for link in ["-", "!", "1**", "1+", "1?1:"] {
        assert_over_a_limit(ENERGY, (link.repeat(2400) + "1").into());
    }
    assert_over_a_limit("/define", chain_of_defines(900, "@"));
}

#[test]
fn too_many_cells_vars_or_steps_meet_a_limit() {
    // Its side is 40, so this makes 10¹² cells.
    assert_over_a_limit("/patches/size", 4e-5.into());
    let vars: Value = (0..900).map(|index| (format!("v{index}"), json!(0))).collect();
    for pointer in ["/vars", "/patches/vars", "/prefabs/wolf/vars"] {
        assert_over_a_limit(pointer, vars.clone());
    }
    for pointer in ["/update", "/patches/update", "/prefabs/wolf/update"] {
        assert_over_a_limit(pointer, vec![json!({}); 5000].into());
    }
}

#[test]
fn a_population_that_explodes_stops_at_a_hundred_thousand() {
    for count in ["9", "1e30"] {
        let mut world = world(json!({
            "prefabs": { "p": { "update": [{ "spawn": { "prefab": "p", "count": count } }] } },
            "spawn": [{ "prefab": "p", "count": 3 }],
        }));
        world.step(8);
        assert_eq!(world.count(), 100_000);
        assert_one_message(&mut world, "maxAgents");
    }
}

#[test]
fn a_habit_from_another_language_is_told_how_it_is_written_here() {
    let set = "/prefabs/wolf/update/0/set";
    for (pointer, value, hint) in [
        (ENERGY, json!("pow(age, 2)"), "a ** b"),
        (ENERGY, json!("if(age, 1, 2)"), "test ? a : b"),
        (ENERGY, json!("random"), "random(…)"),
        (ENERGY, json!("grass"), "patch.grass"),
        (ENERGY, json!("eaten"), "world.eaten"),
        (set, json!({ "x": 1 }), "position"),
        (set, json!({ "meal": 1 }), "cannot set a param"),
    ] {
        let message = refusal(pointer, value).to_string();
        assert!(message.contains(hint), "{message}");
    }
}
