//! Starting values, inheritance, and changes to the model of a running world.

use super::*;

#[test]
fn starting_values_are_worked_out_in_the_order_of_their_dependencies() {
    let mut world = world(json!({
        "define": { "twiceLast": "2 * z" },
        "vars": { "a": "world.z + 1", "z": 4 },
        "patches": { "min": [0, 0], "max": [2.5, 1], "vars": { "a": "gradient(patch.z).x", "z": "x * world.a" } },
        "prefabs": { "p": { "vars": { "a": "m + 1", "m": "twiceLast", "z": "patch.z" } } },
        "spawn": [{ "prefab": "p", "at": [0.5, 0.5] }, { "prefab": "p", "vars": { "z": "id" } }],
    }));
    world.spawn("p", Placement::at([0.0, 0.0]).var("m", 10.0)).unwrap();
    assert_eq!(patch_var(&world, "a"), [2.5, 5.0, 2.5]);
    assert_eq!(var(&world, "a"), [6.0, 5.0, 11.0]);
    let patches = world.patches().unwrap();
    assert_eq!((patches.columns, patches.rows, patches.min, patches.size), (3, 1, [0.0; 2], 1.0));
}

#[test]
fn spacing_is_the_least_distance_between_those_of_one_entry() {
    for body in BODIES {
        let world = world(json!({
            "prefabs": { "p": { "body": { "type": body } } },
            "spawn": [{ "prefab": "p", "count": 60, "min": [0, 0], "max": [12, 12], "spacing": 1 }],
        }));
        let places = positions(&world, None);
        assert_eq!(places.len(), 60);
        for (index, &place) in places.iter().enumerate() {
            assert!(
                places[..index].iter().all(|&other| distance(place, other) >= 0.9999),
                "{body}"
            );
        }
    }
}

#[test]
fn vars_and_senses_are_inherited_field_by_field_and_steps_as_a_whole() {
    let original = world(json!({
        "prefabs": {
            "base": {
                "vars": { "type": 1, "kept": 2, "dropped": 3, "parent": 4 },
                "senses": { "near": { "radius": 5, "nearest": 1 }, "gone": { "radius": 1 } },
                "update": [{ "die": true }, { "die": true }],
            },
            "child": {
                "parent": "base",
                "vars": { "type": 10, "dropped": null },
                "senses": { "near": { "radius": 9 }, "gone": null },
                "update": [{ "label": "idle" }],
            },
        },
        "spawn": ([0, 7, 8].map(|x| json!({ "prefab": "child", "at": [x, 0] }))),
    }));
    for world in [World::new(&original.scene(), None).unwrap(), restored(&original), original] {
        let agent = world.inspect(1).unwrap();
        let vars: Vec<_> = agent.vars.iter().map(|(name, value)| (name.as_str(), *value)).collect();
        assert_eq!(vars, [("kept", 2.0), ("parent", 4.0), ("type", 10.0)]);
        assert_eq!(agent.senses, [("near".to_owned(), vec![2])]);
        assert_eq!(agent.steps.len(), 1);
    }
}

#[test]
fn a_users_name_wins_over_a_built_in_one() {
    let mut world = world(json!({
        "params": { "pi": 3, "time": 20 },
        "define": { "dt": "100", "distance": "5000" },
        "prefabs": { "p": { "vars": { "speed": 0.5, "out": 0 }, "update": [{ "set": { "out": "pi + time + dt + distance + speed" } }] } },
        "spawn": [{ "prefab": "p", "speed": 2 }],
        "measures": { "pi": "4" },
    }));
    world.step(1);
    assert_eq!(var(&world, "out"), [5123.5]);
    assert_eq!([measure(&world, "pi"), measure(&world, "(pi)")], [4.0, 3.0]);
    assert_eq!(world.measures(), [("pi".to_owned(), Measurement::Number(4.0))]);
}

/// A world in which an agent, a patch and the world have each counted three ticks.
fn counters() -> World {
    let count = |name: &str| json!([{ "set": { name: format!("{name} + stride") } }]);
    let mut world = world(json!({
        "params": { "step": 1, "reach": 1 },
        "define": { "stride": "step" },
        "vars": { "n": 0 },
        "update": count("world.n"),
        "patches": { "min": [0, 0], "max": [1, 1], "vars": { "n": 0 }, "update": count("patch.n") },
        "prefabs": { "p": { "vars": { "n": 0 }, "senses": { "near": { "radius": "2 * reach" } }, "update": count("n") } },
        "spawn": [{ "prefab": "p", "at": [0, 0] }],
    }));
    world.step(3);
    world
}

fn counts(world: &World) -> [f64; 3] {
    ["maxOf(agents, n)", "maxOf(patches, patch.n)", "world.n"]
        .map(|formula| measure(world, formula))
}

#[test]
fn a_change_of_a_param_a_define_or_a_step_acts_at_once_and_restarts_nothing() {
    for (pointer, value, expected) in [
        ("/params/step", "10", [13.0; 3]),
        ("/define/stride", r#""2 * step""#, [5.0; 3]),
        ("/prefabs/p/update/0/set/n", r#""-n""#, [-3.0, 4.0, 4.0]),
        ("/patches/update", "[]", [4.0, 3.0, 4.0]),
        ("/update/0/when", r#""false""#, [4.0, 4.0, 3.0]),
        ("/prefabs/p/vars/n", "50", [4.0; 3]),
        ("/measures/extra", r#""count(agents)""#, [4.0; 3]),
    ] {
        let mut world = counters();
        world.set(pointer, value).unwrap();
        world.step(1);
        assert_eq!(counts(&world), expected, "{pointer}");
    }
}

#[test]
fn a_new_starting_value_restarts_a_var_of_the_world_or_the_patches_and_no_other() {
    for (pointer, value, expected) in [
        ("/vars/n", "50", [3.0, 3.0, 50.0]),
        ("/patches/vars/n", "50", [3.0, 50.0, 3.0]),
        ("/patches/size", "0.5", [3.0, 0.0, 3.0]),
        ("/vars/a", "50", [3.0; 3]),
        ("/patches/vars/a", "50", [3.0; 3]),
    ] {
        let mut world = counters();
        world.set(pointer, value).unwrap();
        assert_eq!(counts(&world), expected, "{pointer}");
    }
}

#[test]
fn living_agents_get_a_var_that_is_added_to_their_prefab() {
    let mut world = counters();
    world.set("/prefabs/p/vars/a", r#""n + 1""#).unwrap();
    assert_eq!([var(&world, "a"), var(&world, "n")], [[4.0], [3.0]]);
}

#[test]
fn a_senses_radius_follows_its_param() {
    let mut world = counters();
    spawn_at(&mut world, "p", [30.0, 0.0], 0.0);
    world.set("/prefabs/p/update/0/set/n", r#""count(near)""#).unwrap();
    for (reach, expected) in [("15", 0.0), ("15.5", 1.0), ("-20", 0.0)] {
        world.set("/params/reach", reach).unwrap();
        world.step(1);
        assert_eq!(var(&world, "n"), [expected; 2], "{reach}");
    }
}

#[test]
fn a_respawn_restarts_all_vars_and_keeps_a_changed_param() {
    let mut world = counters();
    world.set("/params/step", "10").unwrap();
    world.set("/spawn/0/count", "2").unwrap();
    assert_eq!(counts(&world), [0.0; 3]);
    world.step(1);
    assert_eq!(counts(&world), [10.0; 3]);
    assert_eq!(world.get("/params/step").unwrap(), "10");
}

#[test]
fn a_model_can_be_added_to_a_running_world_that_had_none() {
    let mut world = world(json!({ "spawn": [{ "prefab": "deer", "count": 3 }] }));
    world.step(5);
    world.set("/prefabs/deer/vars/age", "1").unwrap();
    world.set("/prefabs/deer/update", r#"[{ "set": { "age": "age + 1" } }]"#).unwrap();
    world.step(2);
    assert_eq!(var(&world, "age"), [3.0; 3]);
    assert_eq!(var(&restored(&world), "age"), [3.0; 3]);
}

#[test]
fn measures_never_affect_a_run() {
    let mut plain = world(json!({ "spawn": [{ "prefab": "bird", "count": 30 }] }));
    let mut measured = world(
        json!({ "spawn": [{ "prefab": "bird", "count": 30 }], "measures": { "m": "mean(agents, velocity)" } }),
    );
    plain.step(20);
    measured.step(20);
    assert_eq!(measured.hash(), plain.hash());
}

#[test]
fn no_name_of_a_sense_is_special_and_names_that_differ_in_case_are_two() {
    let mut world = world(json!({
        "params": { "k": 1, "K": 2 },
        "prefabs": {
            "base": { "vars": { "v": 3, "V": 4 }, "senses": { "type": { "radius": 1 }, "far": { "radius": 9 } } },
            "child": {
                "parent": "base",
                "vars": { "V": 5 },
                "senses": { "type": { "radius": 3 } },
                "update": [{ "set": { "v": "1000 * count(type) + 100 * count(far) + 10 * k + K" } }],
            },
        },
        "spawn": ([0, 2, 8].map(|x| json!({ "prefab": "child", "at": [x, 0] }))),
    }));
    assert_eq!([var(&world, "v")[0], var(&world, "V")[0]], [3.0, 5.0]);
    world.set("/params/K", "7").unwrap();
    world.step(1);
    assert_eq!(var(&world, "v")[0], 1217.0);
}

#[test]
fn a_running_child_can_drop_and_override_the_vars_of_its_parent() {
    let mut original = world(json!({
        "prefabs": { "base": { "vars": { "type": 1, "kept": 2, "dropped": 3 } }, "child": { "parent": "base" } },
        "spawn": [{ "prefab": "child" }],
    }));
    original.set("/prefabs/child/vars/type", "5").unwrap();
    original.set("/prefabs/child/vars/dropped", "null").unwrap();
    let reopened = World::new(&original.scene(), None).unwrap();
    assert_eq!(
        reopened.inspect(1).unwrap().vars,
        [("kept".to_owned(), 2.0), ("type".to_owned(), 5.0)]
    );
}

#[test]
fn a_prefab_that_a_step_may_need_is_kept_up_to_date_and_cannot_be_removed() {
    let mut world = world(json!({
        "prefabs": { "p": { "update": [{ "become": "Q" }] }, "q": { "vars": { "v": 1 } } },
        "spawn": [{ "prefab": "p" }],
    }));
    assert!(world.set("/prefabs/q", "null").is_err());
    world.set("/prefabs/q/vars/v", "2").unwrap();
    world.set("/prefabs/q/body/radius", "0.5").unwrap();
    world.step(1);
    assert_eq!(
        [measure(&world, "sum(agents, v)"), measure(&world, "sum(agents, radius)")],
        [2.0, 0.5]
    );
}

#[test]
fn an_agent_keeps_the_vars_of_a_former_prefab_even_once_that_is_removed() {
    let mut original = world(json!({
        "prefabs": { "p": { "vars": { "v": 4 }, "update": [{ "become": "bird" }] } },
    }));
    original.spawn("p", Placement::at([0.0, 0.0])).unwrap();
    original.step(1);
    original.set("/prefabs/p", "null").unwrap();
    let mut copy = restored(&original);
    assert_eq!(copy.agents(None).vars, original.agents(None).vars);
    copy.step(1);
    original.step(1);
    assert_eq!(copy.hash(), original.hash());
}
