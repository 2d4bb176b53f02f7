//! The keys of a scene that say how a figure looks, and sliders that follow their rules.

use crate::*;
use flockwork::boundary::{color_levels, patch_levels, shuffle_storage};

fn setting(world: &World, pointer: &str) -> Value {
    serde_json::from_str(&world.get(pointer).unwrap()).unwrap()
}

/// Each agent's level, in the order of their ids.
fn levels_by_id(world: &World) -> Vec<u8> {
    let mut levels = Vec::new();
    color_levels(world, &mut levels);
    let mut pairs: Vec<_> = world.view().id.iter().zip(levels).collect();
    pairs.sort_unstable();
    pairs.into_iter().map(|(_, level)| level).collect()
}

/// Agents that stand at these places along the x axis.
fn row_of(prefab: Value, xs: &[f64]) -> World {
    let spawn: Value = xs.iter().map(|x| json!({ "prefab": "p", "at": [x, 0] })).collect();
    world(json!({ "prefabs": { "p": prefab }, "spawn": spawn }))
}

#[test]
fn a_level_is_the_place_on_the_scale_and_stays_at_its_ends() {
    let color_by = json!({ "value": "x", "min": 10, "max": 20 });
    let world = row_of(json!({ "colorBy": color_by }), &[-5.0, 10.0, 12.0, 20.0, 99.0]);
    assert_eq!(levels_by_id(&world), [0, 0, 51, 255, 255]);
}

#[test]
fn hues_go_round() {
    let quarter = std::f64::consts::FRAC_PI_2;
    let xs = [0.0, quarter, -quarter, 4.0 * quarter, 6.0 * quarter];
    let world = row_of(json!({ "colorBy": { "value": "x", "scale": "hue" } }), &xs);
    assert_eq!(levels_by_id(&world), [0, 64, 192, 0, 128]);
}

#[test]
fn a_colour_can_go_over_a_sense() {
    let prefab = json!({
        "senses": { "near": { "radius": 1.5 } },
        "colorBy": { "value": "count(near)", "max": 255 },
    });
    assert_eq!(levels_by_id(&row_of(prefab, &[0.0, 1.0, 2.0, 9.0])), [1, 2, 1, 0]);
}

#[test]
fn a_colour_that_is_not_finite_counts_as_zero_with_a_message() {
    let mut world =
        row_of(json!({ "colorBy": { "value": "1 / x", "min": -1 , "max": 4 } }), &[0.0]);
    assert_eq!(levels_by_id(&world), [51]);
    assert!(format!("{:?}", world.messages()).contains("/prefabs/p/colorBy/value"));
}

#[test]
fn each_agent_has_the_scale_of_its_own_prefab_however_storage_is_ordered() {
    let mut world = world(json!({
        "prefabs": {
            "plain": {},
            "byId": { "colorBy": { "value": "id % 256", "max": 255 } },
            "reversed": { "parent": "byId", "colorBy": { "value": "255 - id % 256" } },
        },
        "spawn": (["plain", "byId", "reversed"].map(|prefab| json!({ "prefab": prefab, "count": 700 }))),
    }));
    shuffle_storage(&mut world, 1);
    let expected = (1..=2100u32).map(|id| [0, id as u8, 255 - id as u8][(id as usize - 1) / 700]);
    assert!(levels_by_id(&world).into_iter().eq(expected));
}

#[test]
fn a_layer_of_patches_has_a_level_for_each_cell_from_the_lower_left() {
    let mut world = world(json!({
        "bounds": { "type": "walls", "min": [0, 0], "max": [3, 2] },
        "patches": { "vars": { "height": "floor(x) + 3 * floor(y)" } },
    }));
    let layer = json!({ "value": "patch.height", "color": "green", "max": 5 });
    world.set("/patches/show/-", &layer.to_string()).unwrap();
    let mut levels = Vec::new();
    patch_levels(&world, 0, &mut levels);
    assert_eq!(levels, [0, 51, 102, 153, 204, 255]);
    patch_levels(&world, 1, &mut levels);
    assert!(levels.is_empty());
}

fn looks_of_a_figure() -> Value {
    json!({
        "/plots": [{ "y": ["polarization", "orange.count"], "window": 5.5 }],
        "/highlight": { "agent": 1, "show": ["rules"] },
        "/trails": 1.5,
        "/prefabs/orangeBird/silhouette": "fish",
        "/prefabs/orangeBird/colorBy": { "value": "speed", "scale": ["navy", "#ff08"], "min": 1, "max": 5 },
        "/prefabs/deer/colorBy": { "value": "collided", "scale": "hue", "min": 0 },
        "/obstacles/0/skin": "teal",
    })
}

fn birds_and_deer() -> World {
    world(json!({
        "spawn": [{ "prefab": "orangeBird", "count": 40, "radius": 4 }, { "prefab": "deer", "count": 40, "radius": 4 }],
        "obstacles": [{ "shape": "circle", "at": [6, 0], "radius": 1 }],
    }))
}

#[test]
fn looks_change_no_bit_of_a_run_and_reading_them_changes_no_byte_of_a_snapshot() {
    let mut plain = birds_and_deer();
    let mut dressed = birds_and_deer();
    plain.step(100);
    dressed.step(100);
    set_all(&mut dressed, &looks_of_a_figure());
    let snapshot = dressed.snapshot();
    assert!(levels_by_id(&dressed).iter().any(|&level| level > 0));
    assert_eq!(dressed.snapshot(), snapshot);
    plain.step(300);
    dressed.step(300);
    assert_eq!(dressed.hash(), plain.hash());
}

#[test]
fn looks_last_through_a_snapshot_and_a_scene() {
    let mut original = birds_and_deer();
    set_all(&mut original, &looks_of_a_figure());
    for copy in [restored(&original), World::new(&original.scene(), None).unwrap()] {
        for (pointer, value) in looks_of_a_figure().as_object().unwrap() {
            assert_eq!(&setting(&copy, pointer), value);
        }
    }
}

#[test]
fn a_child_that_drops_its_parents_colouring_keeps_it_dropped_in_a_saved_scene() {
    let original = world(json!({
        "prefabs": { "p": { "colorBy": { "value": 1 } }, "child": { "parent": "p", "colorBy": null } },
        "spawn": [{ "prefab": "p" }, { "prefab": "child" }],
    }));
    assert_eq!(levels_by_id(&World::new(&original.scene(), None).unwrap()), [255, 0]);
}

#[test]
fn a_bad_look_is_refused_with_its_place_and_its_cause() {
    let color_by = |settings: Value| json!({ "prefabs": { "p": { "vars": { "energy": 1 }, "colorBy": settings } } });
    let layer = |layer: Value| json!({ "bounds": { "type": "wrap" }, "patches": { "vars": { "scent": 0 }, "show": [layer] } });
    for (scene, pointer, words) in [
        (
            json!({ "measures": { "sick": 1 }, "plots": [{ "y": ["count", "sik"] }] }),
            "/plots/0/y/1",
            "\"sick\"",
        ),
        (json!({ "plots": [{ "y": "count", "x": "rotaton" }] }), "/plots/0/x", "\"rotation\""),
        (json!({ "plots": [{ "y": [] }] }), "/plots/0/y", "at least one"),
        (json!({ "plots": [{ "y": "count", "min": 1, "max": 1 }] }), "/plots/0/max", "above"),
        (json!({ "plots": vec![json!({ "y": "count" }); 17] }), "/plots", "16"),
        (json!({ "highlight": { "show": ["rule"] } }), "/highlight/show/0", "\"rules\""),
        (json!({ "trails": -1 }), "/trails", "0"),
        (
            json!({ "prefabs": { "p": { "silhouette": "wolves" } } }),
            "/prefabs/p/silhouette",
            "wolf",
        ),
        (color_by(json!({ "value": "enrgy" })), "/prefabs/p/colorBy/value", "\"energy\""),
        (color_by(json!({ "value": "velocity" })), "/prefabs/p/colorBy/value", "vector"),
        (color_by(json!({ "value": "random()" })), "/prefabs/p/colorBy/value", "dice"),
        (
            color_by(json!({ "value": 1, "scale": "virdis" })),
            "/prefabs/p/colorBy/scale",
            "\"viridis\"",
        ),
        (color_by(json!({ "value": 1, "scale": ["red"] })), "/prefabs/p/colorBy/scale", "two"),
        (
            color_by(json!({ "value": 1, "scale": ["red", "url(x)"] })),
            "/prefabs/p/colorBy/scale",
            "colour",
        ),
        (color_by(json!({ "value": 1, "max": -1 })), "/prefabs/p/colorBy/max", "above"),
        (layer(json!({ "value": "patch.sent", "color": "red" })), "/patches/show/0/value", "scent"),
        (layer(json!({ "value": 1, "color": "rad" })), "/patches/show/0/color", "\"red\""),
        (
            json!({ "obstacles": [{ "shape": "circle", "at": [0, 0], "radius": 1, "skin": "<b>" }] }),
            "/obstacles/0/skin",
            "colour",
        ),
    ] {
        let error =
            World::new(&scene.to_string(), Some(1)).err().unwrap_or_else(|| panic!("{scene}"));
        assert_eq!(error.pointer(), Some(pointer), "{error}");
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn a_misspelt_param_in_a_preset_gets_a_warning() {
    let mut world = world(json!({
        "params": { "spread": 1 },
        "presets": [{ "set": { "/params/spread": 2 } }, { "set": { "/params/sprad": 2 } }],
    }));
    let messages = world.messages();
    assert_eq!(messages.len(), 1);
    let text = &messages[0];
    assert!(text.starts_with("/presets/1") && text.contains("\"spread\""), "{text}");
}

const RULES: &str = "/prefabs/p/steering/rules";

fn rule(name: &str) -> Value {
    match name {
        "east" => json!({ "type": "formula", "move": "[1, 0]" }),
        "north" => json!({ "type": "formula", "move": "[0, 1]" }),
        _ => json!({ "type": name }),
    }
}

/// A prefab and its child, with a slider that is named for each rule, and a preset on the last.
fn world_with_sliders() -> World {
    let names = ["cohesion", "east", "north"];
    let slider = |index: usize| {
        let also = [format!("/prefabs/child/steering/rules/{index}/weight")];
        json!({ "label": names[index], "pointer": format!("{RULES}/{index}/weight"), "also": also, "min": 0, "max": 9 })
    };
    world(json!({
        "prefabs": { "p": { "steering": { "rules": names.map(rule) } }, "child": { "parent": "p" } },
        "spawn": [{ "prefab": "p" }],
        "sliders": ([0, 1, 2].map(slider)),
        "presets": [{ "set": { format!("{RULES}/2/weight"): 7 } }],
    }))
}

/// The label of each slider, and the index that it points at in both prefabs.
fn sliders_of(world: &World) -> String {
    let describe = |slider: &Value| {
        let index_in =
            |pointer: &Value| pointer.as_str().unwrap().split('/').nth(5).unwrap().to_owned();
        assert_eq!(index_in(&slider["pointer"]), index_in(&slider["also"][0]));
        format!("{} {}", slider["label"].as_str().unwrap(), index_in(&slider["pointer"]))
    };
    setting(world, "/sliders")
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn a_slider_follows_its_rule_and_goes_when_the_rule_does() {
    let list = |names: &[&str]| names.iter().map(|name| rule(name)).collect::<Value>();
    let reweighted = json!([rule("north"), { "type": "cohesion", "weight": 3 }, rule("east")]);
    let renamed = json!([{ "type": "formula", "move": "[0, 1]", "label": "up" }]);
    for (pointer, value, expected) in [
        (RULES, list(&["north", "east", "cohesion"]), "cohesion 2, east 1, north 0"),
        (RULES, list(&["wander", "cohesion", "east", "north"]), "cohesion 1, east 2, north 3"),
        (RULES, list(&["cohesion", "north"]), "cohesion 0, north 1"),
        (RULES, reweighted, "cohesion 1, east 2, north 0"),
        (RULES, renamed, "north 0"),
        ("/prefabs/p/steering/rules/0", Value::Null, "east 0, north 1"),
        ("/prefabs/p/steering/rules/0", rule("wander"), "east 1, north 2"),
        ("/prefabs/p/steering/rules/-", rule("cohesion"), "cohesion 0, east 1, north 2"),
        ("/prefabs/p", json!({ "steering": { "rules": list(&["east"]) } }), "east 0"),
    ] {
        let mut world = world_with_sliders();
        world.set(pointer, &value.to_string()).unwrap();
        assert_eq!(sliders_of(&world), expected, "{pointer} {value}");
        let recording: Value = serde_json::from_str(&world.recording()).unwrap();
        assert_eq!(recording["edits"].as_array().unwrap().len(), 1, "one undo takes it back");
        let replayed = World::replay(&world.recording(), Functions::new(), None).unwrap();
        assert_eq!(sliders_of(&replayed), expected, "the replay of {pointer} {value}");
    }
}

#[test]
fn a_preset_follows_its_rule_too() {
    let mut world = world_with_sliders();
    world.set(&format!("{RULES}/0"), "null").unwrap();
    assert_eq!(setting(&world, "/presets/0/set"), json!({ format!("{RULES}/1/weight"): 7 }));
    world.set(&format!("{RULES}/1"), "null").unwrap();
    assert_eq!(setting(&world, "/presets/0/set"), json!({}));
}

#[test]
fn a_preset_that_takes_a_rule_away_leaves_its_slider_for_one_that_brings_it_back() {
    let mut world = world_with_sliders();
    let fewer = json!([rule("cohesion")]);
    world.set("/presets", &json!([{ "set": { RULES: fewer } }]).to_string()).unwrap();
    world.set(RULES, &fewer.to_string()).unwrap();
    assert_eq!(sliders_of(&world), "cohesion 0, east 1, north 2");
}

#[test]
fn a_slider_follows_its_rule_through_a_preset_that_reorders_the_list() {
    let mut world = world_with_sliders();
    let reversed = json!([rule("north"), rule("east"), rule("cohesion")]);
    world.set("/presets", &json!([{ "set": { RULES: reversed } }]).to_string()).unwrap();
    world.set(RULES, &reversed.to_string()).unwrap();
    assert_eq!(sliders_of(&world), "cohesion 2, east 1, north 0");
}

#[test]
fn a_slider_follows_a_step_that_is_changed_but_not_one_with_other_effects() {
    let death = json!({ "rate": 1, "die": true });
    let slower_death = json!({ "when": "x > 0", "rate": 0.5, "die": true });
    let birth = json!({ "rate": 1, "spawn": { "prefab": "p" } });
    let mut world = world(json!({
        "prefabs": { "p": { "update": [death] } },
        "sliders": [{ "label": "Death", "pointer": "/prefabs/p/update/0/rate", "min": 0, "max": 1 }],
    }));
    world.set("/prefabs/p/update", &json!([birth, slower_death]).to_string()).unwrap();
    assert_eq!(setting(&world, "/sliders/0/pointer"), "/prefabs/p/update/1/rate");
    world.set("/prefabs/p/update", &json!([birth, birth]).to_string()).unwrap();
    assert_eq!(setting(&world, "/sliders"), json!([]));
}
