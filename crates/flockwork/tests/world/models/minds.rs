//! Formulas in bodies, rules and trees, and what brains and the inspector see of a model.

use super::*;
use flockwork::{Controls, Me, Neighbor, Outcome, Thing, Tools};
use std::cell::RefCell;
use std::rc::Rc;

/// How far an agent gets in 50 ticks, with a factor from a formula and one from its spawn.
fn way_covered(body: &str, mind: &Value, formula: Option<&str>, factor: f64) -> f64 {
    let mut prefab = mind.clone();
    prefab["groups"] = json!(["us"]);
    prefab["body"] = json!({ "type": body, "speedFactor": formula });
    prefab["vars"] = json!({ "half": 9 });
    prefab["update"] = json!([{ "set": { "half": 0.5 } }]);
    let scene = json!({
        "assets": {
            "walk.behavior": "{ sequence: [followCharacter, set_target_to_followed_entity, move_to] }",
            "steer.behavior": "{ steer: { rules: [{ type: seek }] } }",
        },
        "prefabs": { "p": prefab },
        "spawn": [{ "prefab": "p", "at": [0, 0], "heading": 0, "speedFactor": factor }],
    });
    let full_ahead =
        |_: &mut Me, _: &[Neighbor], _: &[Thing], _: &mut Tools| Controls::new(99.0, 0.0);
    let functions = Functions::new().brain("ahead", full_ahead);
    let mut world = World::with_functions(&scene.to_string(), Some(1), functions).unwrap();
    world.set_player(Some([9.5, 0.0])).unwrap();
    world.step(50);
    position(&world, 1)[0]
}

#[test]
fn a_speed_factor_acts_as_a_groups_does_and_multiplies_with_it() {
    let minds = [
        json!({ "steering": { "rules": [{ "type": "seek" }] } }),
        json!({ "behavior": "walk", "findNearbyPlayers": { "searchRadius": 50 } }),
        json!({ "behavior": "steer" }),
        json!({ "brain": "ahead" }),
    ];
    for body in BODIES {
        for mind in &minds {
            let plain = way_covered(body, mind, None, 1.0);
            assert!(way_covered(body, mind, None, 0.5) < 0.9 * plain, "{body} {mind}");
            for (formula, factor, product) in [
                ("half", 1.0, 0.5),
                ("half", 0.5, 0.25),
                ("4 * half", 1.0, 2.0),
                ("0 * half", 1.0, 0.0),
            ] {
                let actual = way_covered(body, mind, Some(formula), factor);
                let expected = way_covered(body, mind, None, product);
                assert!(
                    (actual - expected).abs() < 1e-4 * plain,
                    "{body} {mind} at {product}: {actual}, not {expected}"
                );
            }
        }
    }
}

#[test]
fn a_formulas_move_is_not_shortened_and_any_rule_takes_a_formula_for_its_weight() {
    let mut world = world(json!({
        "dt": 1,
        "prefabs": { "p": { "vars": { "keen": "id" }, "body": { "maxSpeed": 99 }, "steering": { "drive": 1, "rules": [
            { "type": "formula", "label": "drift", "move": "[3, 0]", "weight": "2f" },
            { "type": "seek", "target": [0, 500], "weight": "keen / 2" },
        ] } } },
        "spawn": [{ "prefab": "p", "count": 9, "at": [0, 0] }],
    }));
    let Some(MindView::Steering { rules, .. }) = world.inspect(3).unwrap().mind else { panic!() };
    assert_eq!((rules[0].label.as_deref(), rules[0].weighted), (Some("drift"), [6.0, 0.0]));
    assert_eq!(rules[1].weight, 1.5);
    world.step(1);
    for id in 1..=9 {
        assert_near(position(&world, id), [6.0, f64::from(id) / 2.0]);
    }
}

#[test]
fn minds_think_before_the_update() {
    let mut world = world(json!({
        "dt": 1,
        "prefabs": { "p": {
            "vars": { "pace": 1 },
            "steering": { "drive": 1, "rules": [{ "type": "formula", "move": "[pace, 0]" }] },
            "update": [{ "set": { "pace": "pace + 1" } }],
        } },
        "spawn": [{ "prefab": "p", "at": [0, 0] }],
    }));
    world.step(2);
    assert_near(position(&world, 1), [3.0, 0.0]);
}

/// Two birds whose tree goes east if a `check` succeeds, and else west.
fn checkers(formula: &str, functions: Functions) -> World {
    let go = |way: &str| json!({ "steer": { "drive": 1, "rules": [{ "type": "formula", "move": way }] } });
    let tree = json!({ "dynamic": [{ "sequence": [{ "check": { "formula": formula } }, go("[pace, 0]")] }, go("[-pace, 0]")] });
    let scene = json!({
        "dt": 1,
        "assets": { "choose.behavior": tree.to_string() },
        "prefabs": { "p": { "behavior": "choose", "vars": { "pace": "id / 2" }, "senses": { "near": { "radius": 2 } } } },
        "spawn": [{ "prefab": "p", "at": [0, 0] }, { "prefab": "p", "at": [0, 1] }],
    });
    let mut world = World::with_functions(&scene.to_string(), Some(1), functions).unwrap();
    world.step(1);
    world
}

#[test]
fn a_tree_checks_and_steers_by_the_formulas_of_each_agent() {
    let world = checkers("nearest(near, other.pace) > pace", Functions::new());
    assert_eq!(world.agents(None).x, [0.5, -1.0]);
}

#[test]
fn a_check_that_is_not_finite_or_has_an_unknown_name_fails_with_a_warning() {
    for (formula, words) in [("sqrt(-pace)", "finite"), ("paec > 0", "pace")] {
        let mut world = checkers(formula, Functions::new());
        assert_eq!(world.agents(None).x, [-0.5, -1.0]);
        world.step(3);
        assert_one_message(&mut world, words);
    }
}

#[test]
fn a_users_action_called_check_wins_and_reads_vars() {
    let is_quick = |me: &mut Me, _: &str, _: &mut Tools| {
        if me.vars.get("pace") == Some(1.0) { Outcome::Success } else { Outcome::Failure }
    };
    let world = checkers("false", Functions::new().action("check", is_quick));
    assert_eq!(world.agents(None).x, [-0.5, 1.0]);
}

#[test]
fn a_brain_reads_its_own_vars_and_its_neighbours() {
    let seen = Rc::new(RefCell::new(Vec::new()));
    let noted = seen.clone();
    let brain = move |me: &mut Me, agents: &[Neighbor], _: &[Thing], _: &mut Tools| {
        noted.borrow_mut().push([
            me.vars.get("age"),
            agents[0].vars.get("sugar"),
            me.vars.get("nothing"),
        ]);
        Controls::default()
    };
    let scene = json!({
        "prefabs": {
            "p": { "brain": "note", "vars": { "age": 4 }, "update": [{ "set": { "age": "age + 1" } }] },
            "fruit": { "vars": { "sugar": 1 }, "update": [{ "set": { "sugar": "2 * sugar" } }] },
        },
        "spawn": [{ "prefab": "fruit", "at": [1, 0] }, { "prefab": "p", "at": [0, 0] }],
    });
    let functions = Functions::new().brain("note", brain);
    World::with_functions(&scene.to_string(), Some(1), functions).unwrap().step(2);
    assert_eq!(*seen.borrow(), [[Some(4.0), Some(1.0), None], [Some(5.0), Some(2.0), None]]);
}

#[test]
fn collided_tells_of_the_last_tick_on_walkers_and_bugs() {
    for body in ["walker", "bug"] {
        let mut world = world(json!({
            "bounds": { "type": "walls", "min": [-0.5, -0.5], "max": [0.5, 0.5] },
            "prefabs": { "p": {
                "body": { "type": body, "radius": 0.05 },
                "steering": { "rules": [{ "type": "formula", "move": "[1, 0]" }] },
                "vars": { "bumps": 0 },
                "update": [{ "set": { "bumps": "bumps + collided" } }],
            } },
            "spawn": [{ "prefab": "p", "at": [0.3, 0], "heading": 0 }],
        }));
        world.step(3);
        assert_eq!(var(&world, "bumps"), [0.0]);
        world.step(600);
        assert!(var(&world, "bumps")[0] > 0.0, "{body}");
    }
}

#[test]
fn inspect_tells_of_vars_senses_and_steps() {
    let world = world(json!({
        "prefabs": { "p": {
            "vars": { "size": "id" },
            "senses": { "near": { "radius": 3 } },
            "update": [
                { "label": "grow", "when": "size < 2", "rate": "count(near) / 4" },
                { "claim": "near", "when": "other.size == 3" },
            ],
        } },
        "spawn": ([0, 2, 1, 9].map(|x| json!({ "prefab": "p", "at": [x, 0] }))),
    }));
    let first = world.inspect(1).unwrap();
    assert_eq!(first.vars, [("size".to_owned(), 1.0)]);
    assert_eq!(first.senses, [("near".to_owned(), vec![3, 2])]);
    assert_eq!(first.steps[0].label.as_deref(), Some("grow"));
    let states = |id| {
        world
            .inspect(id)
            .unwrap()
            .steps
            .iter()
            .map(|step| (step.when, step.rate))
            .collect::<Vec<_>>()
    };
    assert_eq!(states(1), [(true, Some(0.5)), (true, None)]);
    assert_eq!(states(4), [(false, Some(0.0)), (false, None)]);
}
