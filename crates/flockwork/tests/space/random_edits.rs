//! Runs of random edits in three dimensions. Most are those of the plane, and the rest use the z.

use crate::support::edit_runs::{check_runs, random_edit, starting_scene};
use crate::*;

fn lifted_scene(dice: &mut Dice) -> Value {
    let mut scene = starting_scene(dice);
    scene["dimensions"] = json!(3);
    scene["groups"] = json!([{ "label": "a", "hive": {} }]);
    scene
}

fn edit_in_space(dice: &mut Dice, world: &World) -> Value {
    let at = point_within(dice, 6.5).to_array();
    let set = |pointer: &str, value: Value| json!({ "op": "set", "values": { pointer: value } });
    match dice.below(24) {
        0 => {
            json!({ "op": "spawn", "prefab": dice.pick(&["mine", "bird", "deer"]), "at": at, "pitch": dice.pick(&[-FRAC_PI_2, 0.3, FRAC_PI_2]) })
        }
        1 => {
            json!({ "op": "spawn", "prefab": "mine", "count": 12, "at": at, "radius": 2, "spacing": 0.7 })
        }
        2 => json!({ "op": "addObstacle", "obstacle": geometry::random_solid(dice).1 }),
        3 | 4 => json!({ "op": "moveObstacle", "id": 1 + dice.below(2), "at": at }),
        5 => set(
            dice.pick(&["/obstacles/0/top", "/obstacles/0/bottom"]),
            dice.pick(&[json!(at[2]), Value::Null]),
        ),
        6 => set(
            "/prefabs/mine/steering/rules/0",
            json!({ "type": dice.pick(&["arrive", "hide"]), "target": at }),
        ),
        7 => set("/bounds/min", json!([-6, -6, dice.pick(&[-6, 0, 1])])),
        8 => set("/prefabs/mine/body/type", json!(dice.pick(&["bird", "walker", "bug"]))),
        9 | 10 => set("/dimensions", json!(dice.pick(&[2, 3, 3]))),
        11 => set("/spawn/0", json!({ "prefab": "mine", "count": 9, "at": at, "radius": 2 })),
        12 => json!({ "op": "join", "label": "a", "ids": world.agents(Some("a")).id }),
        // A crowd of hundreds would take most of this test's time, and has no more to do with z.
        _ => loop {
            let edit = random_edit(dice, world);
            if !edit["line"].as_str().is_some_and(|line| line.ends_with(" 900")) {
                break edit;
            }
        },
    }
}

#[test]
fn whatever_a_world_writes_opens_and_no_read_or_refusal_changes_it() {
    check_runs(12, lifted_scene, edit_in_space);
}
