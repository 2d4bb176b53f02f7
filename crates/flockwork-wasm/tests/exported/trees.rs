//! The nodes, by what they print.

use crate::*;

fn say(text: &str) -> Value {
    json!({ "print": { "msg": text } })
}

/// One deer on `tree`, with ticks of half a second.
fn running(tree: Value) -> Test {
    let prefab = json!({ "parent": "greenDeer", "behavior": "t", "findNearbyPlayers": { "searchRadius": 5 } });
    let scene = json!({ "dt": 0.5, "assets": { "t.behavior": tree.to_string() }, "prefabs": { "it": prefab }, "spawn": [{ "prefab": "it", "at": [0, 0] }] });
    Test::new(&scene.to_string(), 1)
}

/// What each of the next ticks prints, with a space after each.
fn printed(test: &mut Test, ticks: u32) -> String {
    let mut tick = |_| {
        test.step(1);
        test.0.messages().concat()
    };
    (0..ticks).map(&mut tick).collect::<Vec<_>>().join(" ")
}

/// Prints S or F when `node` finishes so.
fn reported(node: Value) -> Value {
    json!({ "selector": [{ "sequence": [node, say("S")] }, say("F")] })
}

#[wasm_bindgen_test(unsupported = test)]
fn composites_give_the_results_of_the_table() {
    for (children, sequence, selector, parallel) in [
        ("SSS", "123S", "1S", "123S"),
        ("FFF", "1F", "123F", "1F"),
        ("RRR", "1", "1", "123"),
        ("RFF", "1", "1", "12F"),
        ("RSS", "1", "1", "123S"),
        ("FSS", "1F", "12S", "1F"),
        ("SFF", "12F", "1S", "12F"),
        ("", "S", "F", ""),
    ] {
        let child = |(index, result): (usize, char)| {
            let constant = ["success", "failure", "running"]["SFR".find(result).unwrap()];
            json!({ constant: { "child": say(&(index + 1).to_string()) } })
        };
        let children: Vec<Value> = children.chars().enumerate().map(child).collect();
        for (composite, expected) in [
            ("sequence", sequence),
            ("selector", selector),
            ("dynamic", selector),
            ("parallel", parallel),
        ] {
            assert_eq!(
                printed(&mut running(reported(json!({ composite: children }))), 1),
                expected,
                "{composite} {children:?}"
            );
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn counters_timeouts_and_other_decorators_print_their_sequences() {
    let twice = |child| json!({ "counter": { "count": 2, "child": child } });
    let busy = json!({ "running": { "child": say("A") } });
    for (tree, expected) in [
        (json!({ "sequence": [twice(say("A")), say("B")] }), "A AB A AB"),
        (json!({ "sequence": [twice(twice(say("A"))), say("B")] }), "A A A AB"),
        (
            json!({ "sequence": [{ "timeout": { "time": 1, "child": say("A") } }, say("B")] }),
            "AB AB AB AB",
        ),
        (reported(json!({ "timer": { "time": 1, "child": busy } })), "A AF A AF"),
        (reported(json!({ "timeout": { "time": 1 } })), " S  S"),
        (reported(json!({ "sleep": { "time": 1.5 } })), "  S "),
        (reported(twice(json!("failure"))), "F F F F"),
        (reported(json!({ "invert": { "child": say("A") } })), "AF AF AF AF"),
        (reported(json!({ "loop": { "child": say("A") } })), "A A A A"),
    ] {
        assert_eq!(printed(&mut running(tree.clone()), 4), expected, "{tree}");
    }
}

fn player(test: &mut Test, is_near: bool) {
    test.edit(json!({ "op": "setPlayer", "at": [if is_near { 1 } else { 9 }, 0] }));
}

fn slow(before: &str, after: &str) -> Value {
    json!({ "sequence": [say(before), { "sleep": { "time": 1.5 } }, say(after)] })
}

const NEAR: &str = "N charactersWithinRange nonEmpty";

#[wasm_bindgen_test(unsupported = test)]
fn a_pre_empted_child_keeps_its_state_until_the_dynamic_finishes() {
    let mut test = running(
        json!({ "dynamic": [{ "sequence": [{ "condition": { "values": [NEAR] } }, { "invert": { "child": { "sleep": { "time": 1 } } } }] }, slow("a", "b")] }),
    );
    assert_eq!(printed(&mut test, 2), "a ");
    player(&mut test, true);
    assert_eq!(printed(&mut test, 1), "");
    player(&mut test, false);
    assert_eq!(printed(&mut test, 2), "b a");
}

#[wasm_bindgen_test(unsupported = test)]
fn a_guards_child_keeps_its_place_until_the_guard_fails() {
    let mut test = running(
        json!({ "dynamic": [{ "guard": { "componentPresent": "Mod:findnearbyplayers", "values": [NEAR], "child": slow("a", "b") } }, slow("x", "y")] }),
    );
    assert_eq!(printed(&mut test, 2), "x ");
    player(&mut test, true);
    assert_eq!(printed(&mut test, 5), "a  b a ");
    assert_eq!(
        test.inspect(1)["mind"]["running"],
        json!(["dynamic", "guard", "sequence", "sleep"])
    );
    player(&mut test, false);
    assert_eq!(printed(&mut test, 1), "x");
    player(&mut test, true);
    assert_eq!(printed(&mut test, 3), "a  b");
}

#[wasm_bindgen_test(unsupported = test)]
fn conditions_test_components_and_values() {
    for (condition, expected) in [
        (
            json!({ "componentPresent": "Health", "values": ["V currentHealth < 45", "currentHealth>=40", "F currentHealth != maxHealth"] }),
            "S",
        ),
        (json!({ "componentPresent": "flee", "values": ["N instigator exists"] }), "S"),
        (json!({ "values": ["currentHealth == 50"] }), "F"),
        (json!({ "componentAbsent": "Unheard", "values": ["N charactersWithinRange empty"] }), "S"),
        (json!({ "componentPresent": "Unheard" }), "F"),
        (json!({ "componentAbsent": "Fleeing" }), "F"),
        (json!({ "values": ["V nothing < 1"] }), "F"),
    ] {
        let mut test = running(reported(json!({ "condition": condition })));
        test.edit(json!({ "op": "hit", "id": 1 }));
        test.0.messages();
        assert_eq!(printed(&mut test, 1), expected, "{condition}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn actions_need_the_player_or_a_target() {
    let then = |first: &str, action: Value| json!({ "sequence": [first, action] });
    for (action, alone, with_player) in [
        (json!("move_to"), "F F", "F F"),
        (json!("find_path"), "F F", "F F"),
        (then("followCharacter", json!("set_target_to_followed_entity")), "F F", "S S"),
        (
            then("followCharacter", json!({ "continue_following_check": { "minDistance": 1 } })),
            "F F",
            "F F",
        ),
        (
            then(
                "followCharacter",
                json!({ "continue_following_check": { "minDistance": 1, "reverse": "true" } }),
            ),
            "F F",
            "S S",
        ),
        (
            then(
                "set_target_nearby_player",
                json!({ "check_attack_stop": { "maxDistance": 0.5 } }),
            ),
            "F F",
            "F F",
        ),
        (then("target_character", json!("check_target_stop")), "F F", "S S"),
        (then("target_character", json!("look_at")), "F F", "S F"),
        (then("flee_from_character", json!("check_flee_continue")), "F F", "S S"),
        (then("set_target_territory", json!("move_to")), "S S", "S S"),
    ] {
        assert_eq!(printed(&mut running(reported(action.clone())), 2), alone, "{action}");
        let mut test = running(reported(action.clone()));
        player(&mut test, true);
        assert_eq!(printed(&mut test, 2), with_player, "{action}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn move_to_fails_after_a_second_without_headway() {
    let mut test = running(reported(
        json!({ "sequence": ["followCharacter", "set_target_to_followed_entity", "move_to"] }),
    ));
    test.edit(json!({ "op": "addObstacle", "obstacle": { "shape": "segment", "from": [0.301, -5], "to": [0.301, 5] } }));
    player(&mut test, false);
    assert_eq!(printed(&mut test, 3), "  F");
}

#[wasm_bindgen_test(unsupported = test)]
fn any_guard_on_a_component_cuts_a_sleep_or_a_walk_short_at_once() {
    let guard =
        |key: &str, component: &str| json!({ "guard": { key: component, "child": say("G") } });
    let (fleeing, shut) =
        (guard("componentPresent", "Fleeing"), guard("componentAbsent", "Health"));
    let walk = json!({ "sequence": [{ "set_target_nearby_block": { "moveProbability": 100 } }, { "set_speed": { "speedMultiplier": 0.01 } }, "move_to"] });
    for leaf in [json!({ "sleep": { "time": 60 } }), walk] {
        let busy = json!({ "sequence": [say("L"), leaf] });
        for tree in
            [json!([fleeing, busy]), json!([fleeing, shut, busy]), json!([shut, fleeing, busy])]
        {
            let mut test = running(json!({ "dynamic": tree }));
            assert_eq!(printed(&mut test, 3), "L  ", "{tree}");
            test.edit(json!({ "op": "hit", "id": 1, "damage": 1 }));
            assert_eq!(printed(&mut test, 1), "G", "{tree}");
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_guard_that_waits_for_a_component_to_go_cuts_a_sleep_short_at_once() {
    let calm = json!({ "guard": { "componentAbsent": "Fleeing", "child": say("G") } });
    let rest = json!({ "sequence": [reported("check_flee_continue".into()), { "sleep": { "time": 60 } }] });
    let mut test = running(json!({ "dynamic": [calm, rest] }));
    player(&mut test, false);
    test.edit(json!({ "op": "hit", "id": 1, "damage": 1 }));
    assert_eq!(printed(&mut test, 2), "F G");
}
