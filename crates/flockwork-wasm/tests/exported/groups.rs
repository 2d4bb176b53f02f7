//! The five group tests, and the operations under them.

use crate::*;
use flockwork_wasm::Refusal;

/// Runs 20 s. Returns the top speed, and on how many samples the deer were at different nodes.
fn watch(test: &mut Test, ids: &[u32]) -> (f64, u32) {
    (0..120).fold((0.0, 0), |(top, differing), _| {
        test.step(10);
        let top = test
            .each(ids, "/speed")
            .iter()
            .fold(top, |top: f64, speed| top.max(speed.as_f64().unwrap()));
        (top, differing + u32::from(!all_same(&test.each(ids, "/mind/running"))))
    })
}

#[wasm_bindgen_test(unsupported = test)]
fn test_one_gives_one_tree_and_different_actions() {
    let mut test = Test::deer(1);
    let yellow = test.tagged("yellow");
    assert_eq!(test.each(&yellow, "/mind"), [const { Value::Null }; 5]);
    assert!(test.0.group_test_one().unwrap().starts_with("5 agents"));
    assert_eq!(
        [test.each(&yellow, "/mind/name"), test.each(&yellow, "/skin")],
        [["critter"; 5], ["magenta"; 5]]
    );
    let (top, differing) = watch(&mut test, &yellow);
    assert!((top - 0.9).abs() < 0.01 && differing > 30, "{top} {differing}");
}

#[wasm_bindgen_test(unsupported = test)]
fn test_two_makes_the_hive_faster_on_separate_rolls() {
    let mut test = Test::deer(1);
    test.0.group_test_two().unwrap();
    let cyan = test.tagged("cyan");
    assert_eq!(
        (test.hive("cyan"), test.each(&cyan, "/skin")),
        (cyan.clone(), vec![json!("yellow"); 5])
    );
    let (top, differing) = watch(&mut test, &cyan);
    assert!((top - 2.5 * 0.9).abs() < 0.02 && differing > 30, "{top} {differing}");
    test.0.group_test_one().unwrap();
    test.0.group_test_two().unwrap();
    assert_eq!(test.hive("cyan").len(), 10);
}

#[wasm_bindgen_test(unsupported = test)]
fn test_three_keeps_all_at_one_node_while_they_join_die_and_are_hit() {
    let (mut test, mut dice, mut seen) = (Test::deer(2), Dice(3), Vec::new());
    test.0.group_test_three().unwrap();
    assert_eq!(test.hive("magenta").len(), 15);
    for tick in 1..1500 {
        let member = dice.pick(&test.hive("magenta"));
        match tick % 400 {
            100 => {
                let id = test.edit(json!({ "op": "spawn", "prefab": "deer" }))["start"].clone();
                test.edit(json!({ "op": "join", "label": "magenta", "ids": [id] }))
            }
            200 => test.edit(json!({ "op": "hit", "id": member, "damage": 50 })),
            300 => test.edit(json!({ "op": "hit", "id": member })),
            350 => test.edit(json!({ "op": "leave", "ids": [member] })),
            _ => Value::Null,
        };
        test.step(1);
        let members = test.hive("magenta");
        let minds = test.each(&members, "/mind");
        for part in ["/running", "/nodes", "/state/speedMultiplier", "/state/animation"] {
            assert!(
                all_same(
                    &minds
                        .iter()
                        .map(|mind| mind.pointer(part).unwrap().clone())
                        .collect::<Vec<_>>()
                ),
                "{part} at tick {tick}"
            );
        }
        assert!(tick % 400 != 300 || minds[0]["running"][1] == "guard", "one hit, and all flee");
        seen.push(minds[0]["running"].as_array().unwrap().last().cloned());
    }
    assert!(seen.contains(&Some(json!("move_to"))));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_hive_in_unison_walks_and_stops_as_one_shape() {
    let mut test = Test::new(
        r#"{ spawn: [{ prefab: magentaDeer, count: 4, radius: 4 }], commands: [loadTestData, groupTestThree] }"#,
        1,
    );
    let start = [1, 2, 3, 4].map(|id| test.at(id));
    let (mut farthest, mut stops) = (0.0f64, 0);
    for _ in 0..200 {
        test.step(10);
        let moved = [0, 1, 2, 3]
            .map(|index| [0, 1].map(|axis| test.at(index + 1)[axis] - start[index as usize][axis]));
        assert!(moved.iter().all(|&it| distance(it, moved[0]) < 0.05), "{moved:?}");
        (farthest, stops) = (
            farthest.max(distance(moved[0], [0.0; 2])),
            stops + u32::from(test.inspect(1)["speed"] == 0.0),
        );
    }
    assert!(farthest > 2.8 && stops > 10);
}

#[wasm_bindgen_test(unsupported = test)]
fn test_four_gives_the_yellow_deer_no_mind_again_and_leaves_their_skin() {
    let mut test = Test::deer(1);
    ["groupTestOne", "groupTestTwo", "groupTestThree"]
        .iter()
        .for_each(|line| (test.run(line), test.step(50)).1);
    test.0.group_test_four().unwrap();
    for id in test.tagged("yellow") {
        let deer = test.inspect(id);
        assert_eq!(
            json!([deer["mind"], deer["hive"], deer["speedFactor"].as_f64(), deer["skin"]]),
            json!([null, null, 1.0, "yellow"])
        );
    }
    let before = test.0.hash();
    assert!(test.0.group_test_four().unwrap().starts_with("0 ") && test.0.hash() == before);
}

/// Runs until the black deer should be at rest, and checks that they are, close together.
fn assert_gathered(test: &mut Test) {
    let black = test.tagged("black");
    let mut places = Vec::new();
    for _ in 0..240 {
        test.step(10);
        places = black.iter().map(|&id| test.at(id)).collect();
        assert!(
            places
                .iter()
                .enumerate()
                .all(|(index, &a)| places[..index].iter().all(|&b| distance(a, b) >= 0.6))
        );
    }
    assert!(
        places.iter().all(|&a| places
            .iter()
            .all(|&b| distance(a, b) < 1.0 + 0.8 * (black.len() as f64).sqrt())),
        "{places:?}"
    );
    for _ in 0..20 {
        test.step(25);
        assert_eq!(black.iter().map(|&id| test.at(id)).collect::<Vec<_>>(), places);
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn test_five_gathers_them_to_rest_and_takes_in_a_newcomer() {
    for (seed, count) in [(1, 0), (2, 1), (3, 2), (4, 5), (5, 5), (6, 25)] {
        let mut test = Test::new("meadow", seed);
        test.edit(json!({ "op": "spawn", "prefab": "blackDeer", "count": count }));
        test.0.load_test_data().unwrap();
        assert_eq!(test.0.group_test_five().unwrap().contains("spawnPrefab blackDeer"), count == 0);
        assert_gathered(&mut test);
        test.run("spawnPrefab blackDeer 1 14.5 -9");
        test.0.group_test_five().unwrap();
        assert_gathered(&mut test);
        assert_eq!(test.inspect(count + 1)["skin"], "cyan");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn an_agent_answers_to_both_of_its_groups_and_to_its_last_hive() {
    let mut test = Test::deer(1);
    let id = test.tagged("cyan")[0];
    for (label, tree) in [("cyan", "run"), ("magenta", "stray")] {
        test.run(&format!("assign {label} {tree}"));
        assert_eq!(test.inspect(id)["mind"]["name"], tree);
    }
    for (line, hive, factor) in [
        ("groupTestTwo", "cyan", 2.5),
        ("groupTestThree", "magenta", 1.0),
        ("groupTestTwo", "cyan", 2.5),
    ] {
        test.run(line);
        let deer = test.inspect(id);
        assert_eq!(
            json!([deer["hive"], deer["speedFactor"].as_f64(), deer["groups"]]),
            json!([hive, factor, ["magenta", "cyan"]])
        );
        assert_ne!(test.hive("cyan").contains(&id), test.hive("magenta").contains(&id));
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn nuke_leaves_untagged_agents_and_terminate_the_mindless() {
    let mut test = Test::deer(1);
    let before = test.0.hash();
    assert_eq!((test.0.load_test_data().is_ok(), test.0.hash()), (true, before));
    ["SPAWNPREFAB WildAnimals:greendeer", "spawnPrefab deer", "groupTestThree"]
        .iter()
        .for_each(|line| drop(test.run(line)));
    test.edit(json!({ "op": "join", "label": "magenta", "ids": [22] }));
    test.0.nuke().unwrap();
    assert_eq!(
        (test.0.count(), test.groups(), test.inspect(22)["hive"].take()),
        (2, json!([]), Value::Null)
    );
    assert!(test.0.group_test_one().unwrap_err().0.to_string().contains("loadTestData"));
    test.run("terminate");
    assert_eq!((test.0.count(), test.inspect(21)["prefab"].take()), (1, json!("greenDeer")));
}

#[wasm_bindgen_test(unsupported = test)]
fn a_hit_deer_flees_to_safety_and_the_fifth_hit_removes_it() {
    let mut test = Test::new("{ spawn: [{ prefab: deer, at: [0, 0] }] }", 1);
    test.edit(json!({ "op": "setPlayer", "at": [-1, 0] }));
    test.edit(json!({ "op": "hit", "id": 1 }));
    test.step(45);
    assert!(test.at(1)[0] > 1.5 && test.inspect(1)["mind"]["running"][1] == "guard");
    assert!((0..600).any(|_| (test.step(1), test.inspect(1)["mind"]["running"][1] == "lookup").1));
    assert!(distance(test.at(1), [-1.0, 0.0]) >= 5.0);
    (0..4).for_each(|_| drop(test.edit(json!({ "op": "hit", "id": 1 }))));
    assert_eq!(test.0.count(), 0);
}

#[wasm_bindgen_test(unsupported = test)]
fn any_order_of_commands_gives_a_reply_or_a_clear_error() {
    let (mut test, mut dice) = (Test::new("meadow", 1), Dice(1));
    let commands = [
        "spawnPrefab",
        "loadTestData",
        "groupTestOne",
        "groupTestTwo",
        "groupTestThree",
        "groupTestFour",
        "groupTestFive",
        "nuke",
        "terminate",
        "assign",
        "restore",
        "groups",
        "help",
        "grupTest",
        "",
    ];
    let words = [
        "yellow",
        "cyan",
        "yellowDeer",
        "cyanDeer",
        "blackDeer",
        "blueBird",
        "critter",
        "flock",
        "unison",
        "3",
        "-1",
        "1e9",
        "é",
    ];
    let mut replies = 0;
    for _ in 0..3000 {
        let mut line = dice.pick(&commands).to_owned();
        (0..dice.pick(&[0, 0, 0, 1, 1, 2, 2, 3]))
            .for_each(|_| line = format!("{line} {}", dice.pick(&words)));
        let before = test.0.hash();
        match test.0.command(&line) {
            Ok(reply) => replies += u32::from(!reply.is_empty()),
            Err(Refusal(error)) => {
                assert!(error.to_string().len() > 15, "{line}: {error}");
                assert_eq!(test.0.hash(), before, "{line}: {error}");
            }
        }
        test.step(dice.below(3) as u32);
    }
    assert!(replies > 500);
}
