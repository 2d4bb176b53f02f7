//! A mind that is interrupted at any tick of any tree resumes exactly.

use crate::*;

fn random_tree(dice: &mut Dice, depth: u32) -> Value {
    let mut child = || random_tree(&mut Dice(dice.below(1 << 30) as u64), depth.saturating_sub(1));
    let children = if depth == 0 { Vec::new() } else { vec![child(), child(), child()] };
    let time = dice.below(20) as f64 / 10.0;
    match dice.below(if depth == 0 { 5 } else { 9 }) + if depth == 0 { 0 } else { 3 } {
        0 => json!({ "set_speed": { "speedMultiplier": time } }),
        1 => json!(dice.pick(&[
            "success",
            "failure",
            "move_to",
            "set_target_nearby_block",
            "flock_move"
        ])),
        2 | 3 => json!({ "sleep": { "time": time } }),
        4 => {
            json!({ "lookup": { "tree": dice.pick(&["critter", "run", "still", "flock", "doRandomMove"]) } })
        }
        5 => json!({ "counter": { "count": 3, "child": children[0] } }),
        6 => json!({ "timeout": { "time": time, "child": children[0] } }),
        7 => json!({ dice.pick(&["guard", "loop", "invert"]): { "child": children[0] } }),
        _ => {
            json!({ dice.pick(&["sequence", "sequence", "selector", "dynamic", "parallel"]): children })
        }
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn restore_resumes_any_tree_at_any_tick_after_any_assignments() {
    let mut dice = Dice(7);
    for case in 0..150 {
        let scene = json!({ "assets": { "t.behavior": random_tree(&mut dice, 3).to_string() }, "obstacles": [{ "shape": "circle", "at": [3, 0], "radius": 1.5 }],
            "prefabs": { "it": { "parent": "yellowDeer", "behavior": "t" } }, "spawn": [{ "prefab": "it", "count": 2, "at": [0, 0] }], "commands": ["loadTestData"] });
        let mut test = Test::new(&scene.to_string(), case);
        test.step(dice.below(400) as u32);
        let before = test.each(&[1, 2], "/mind");
        test.0.group_test_one().unwrap();
        for _ in 0..dice.below(4) {
            test.step(dice.below(200) as u32);
            test.run(dice.pick(&[
                "groupTestOne",
                "groupTestTwo",
                "groupTestThree",
                "assign yellow t",
                "assign yellow run unison",
            ]));
        }
        test.step(dice.below(200) as u32);
        let skin = test.inspect(1)["skin"].take();
        assert_eq!(test.each(&[1, 2], "/remembered"), before);
        test.0.group_test_four().unwrap();
        assert_eq!(
            (test.each(&[1, 2], "/mind"), test.inspect(1)["skin"].take()),
            (before, skin),
            "case {case}"
        );
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn restore_resumes_a_sleep_where_it_stopped() {
    let tree = "{ sequence: [{ sleep: { time: 3 } }, { log: { message: awake } }] }";
    let mut test = Test::new(
        &json!({ "assets": { "still.behavior": tree }, "spawn": [{ "prefab": "blackDeer" }] })
            .to_string(),
        1,
    );
    test.step(108);
    test.run("assign black run");
    test.step(500);
    test.run("restore black");
    test.step(71);
    assert_eq!(test.0.messages(), [""; 0]);
    test.step(1);
    assert_eq!(test.0.messages(), ["awake"]);
}
