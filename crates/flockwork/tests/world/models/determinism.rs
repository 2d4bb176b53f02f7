//! Nothing but the scene and the seed decides the bits of a run.

use super::*;
use flockwork::SceneAgents;
use flockwork::boundary::shuffle_storage;

const PREFABS: [&str; 3] = ["p0", "p1", "p2"];

/// A model in which three prefabs, the patches and the world all take random steps.
fn random_model(seed: u64) -> Value {
    let dice = &mut dice_of(seed);
    let mut scene = json!({
        "dt": 0.1,
        "maxAgents": dice.pick(&[110, 400]),
        "bounds": { "type": dice.pick(&["open", "walls", "wrap"]), "min": [-8, -6], "max": [8, 6] },
        "params": { "reach": 1.5, "often": 1 },
        "define": { "pull": "unit(offset) * (other.a - a + random())", "half": "a / 2" },
        "vars": { "total": "random()", "average": 0 },
        "update": [
            { "set": { "world.average": "mean(agents, a + random()) + sum(patches, patch.food) / 999" } },
            { "rate": 2, "spawn": { "prefab": dice.pick(&PREFABS) } },
        ],
        "patches": {
            "size": 2, "min": [-8, -6], "max": [8, 6],
            "vars": { "food": "random() + patch.wet", "wet": "random()" },
            "update": [
                { "set": { "patch.food": "patch.food + dt * laplacian(patch.food)" } },
                { "rate": 0.05, "spawn": { "prefab": dice.pick(&PREFABS) }, "add": { "world.total": "x" } },
            ],
        },
        "assets": {
            "restless.behavior": "{ dynamic: [{ sequence: [{ check: { formula: 'a > random(0, 2)' } }, \
                { steer: { time: 0.3, rules: [{ type: formula, move: 'mean(near, pull) + randomDirection()' }] } }] }, \
                { sequence: [set_target_nearby_block, move_to] }] }",
        },
        "obstacles": [{ "shape": "circle", "at": [3, 2], "radius": 1 }],
        "groups": [{ "label": "herd", "hive": { "behavior": "critter", "unison": true } }],
        "spawn": [
            { "prefab": "p0", "count": 30 },
            { "prefab": "p1", "count": 30, "vars": { "a": "random(1, 2)" } },
            { "prefab": "p2", "count": 20 },
            { "prefab": "p0", "count": 10, "hive": "herd" },
        ],
    });
    for name in PREFABS {
        scene["prefabs"][name] = random_prefab(dice, name);
    }
    scene
}

fn random_prefab(dice: &mut Dice, name: &str) -> Value {
    let mut prefab = json!({
        "groups": [name],
        "body": { "type": dice.pick(&["bird", "walker", "bug"]), "radius": dice.pick(&[0.05, 0.09]) },
        "vars": { "a": "random() + b", "b": "normal(0, 1)", format!("only_{name}"): "random()" },
        "senses": {
            "near": { "radius": "reach", "fieldOfView": dice.pick(&[None, Some(4)]) },
            "prey": { "radius": 2, "filter": { "group": dice.pick(&PREFABS) } },
            "few": { "nearest": 3, "filter": dice.pick(&["all", "otherFlocks", "sameFlock"]) },
            "rocks": { "radius": 4, "layer": "obstacle" },
        },
        "update": (0..2 + dice.below(4)).map(|_| random_step(dice)).collect::<Value>(),
    });
    if prefab["body"]["type"] == "walker" {
        prefab["body"]["radius"] = dice.pick(&[0.15, 0.3]).into();
    }
    if dice.below(2) == 0 {
        prefab["body"]["speedFactor"] = "1 + tanh(a) + count(near) / 9 + collided".into();
    }
    match dice.below(4) {
        0 => {}
        1 => prefab["behavior"] = "restless".into(),
        _ => {
            prefab["steering"] = json!({ "drive": 1, "rules": [
                { "type": "formula", "move": "sum(near, pull) + gradient(patch.food) + randomDirection()" },
                { "type": "cohesion", "weight": "b + world.average / 9" },
            ] });
        }
    }
    prefab
}

fn random_step(dice: &mut Dice) -> Value {
    let prefab = dice.pick(&PREFABS);
    let sense = dice.pick(&["near", "prey", "few"]);
    // Whole-numbered places put many agents on one point, or just as far from a third.
    let place = dice.pick(&["[round(x), round(y)]", "[0, 0]", "position + 9 * randomDirection()"]);
    let steps = [
        json!({ "set": { "a": format!("tanh(sum({sense}, other.b * random()))"), "b": "half + nearest(few, other.a)" } }),
        json!({ "add": { "patch.food": "a / 3", "world.total": "b * random()" } }),
        json!({ "rate": "often", "set": { "position": place } }),
        json!({ "rate": "often", "become": prefab }),
        json!({ "rate": 0.3, "die": true, "spawn": { "prefab": prefab, "count": "random(0, 3)" } }),
        json!({ "rate": 0.5, "spawn": { "prefab": prefab, "at": place, "vars": { "a": "half + random()" } } }),
        json!({ "claim": "patch", "add": { "patch.food": -0.1 }, "set": { "a": "a + 0.1" } }),
        json!({ "claim": "rocks", "set": { "b": "distance" } }),
        json!({ "claim": sense, "rate": 0.5, "other": { "die": true }, "set": { "a": "a + other.a" } }),
        json!({ "claim": sense, "when": "other.a < a", "set": { "a": "other.a" }, "other": { "set": { "a": "a" } } }),
        json!({ "claim": sense, "rate": 1, "other": { "become": prefab, "set": { "position": place } } }),
    ];
    dice.pick(&steps)
}

#[test]
fn shuffling_storage_changes_no_bit() {
    for seed in 0..80 {
        let mut plain = world(random_model(seed));
        let mut shuffled = world(random_model(seed));
        for tick in 0..40 {
            shuffle_storage(&mut shuffled, tick);
            plain.step(1);
            shuffled.step(1);
            assert_eq!(shuffled.hash(), plain.hash(), "seed {seed}, tick {tick}");
        }
        assert_ne!(shuffled.view().id, plain.view().id);
        assert_eq!(
            shuffled.measure("sum(agents, a * position)").unwrap(),
            plain.measure("sum(agents, a * position)").unwrap()
        );
    }
}

#[test]
fn a_snapshot_from_any_tick_carries_on_with_the_same_bits() {
    for seed in 100..140 {
        let mut original = world(random_model(seed));
        for tick in 0..20 {
            let mut copy = restored(&original);
            assert!(copy.snapshot() == original.snapshot(), "seed {seed}, tick {tick}");
            original.step(2);
            copy.step(2);
            assert_eq!(copy.hash(), original.hash(), "seed {seed}, tick {tick}");
        }
    }
}

/// Edits of each part of a model, as a pointer and its new JSON.
const EDITS: [(&str, &str); 8] = [
    ("/params/reach", "2.5"),
    ("/params/often", "3"),
    ("/define/half", r#""a / 3 + random()""#),
    ("/prefabs/p1/vars/fresh", r#""random()""#),
    ("/prefabs/p2/vars/only_p2", "null"),
    ("/prefabs/p0/update", r#"[{ "rate": 2, "become": "p1" }]"#),
    ("/patches/size", "1"),
    ("/vars/total", "7"),
];

#[test]
fn a_run_with_edits_replays_and_restores_with_the_same_bits() {
    for seed in 200..230 {
        let mut original = world(random_model(seed));
        let dice = &mut dice_of(seed);
        for _ in 0..4 {
            original.step(5);
            let (pointer, value) = dice.pick(&EDITS);
            // A var that has been removed cannot be removed again.
            if value != "null" || original.get(pointer).is_ok() {
                original.set(pointer, value).unwrap();
            }
            original.spawn("p1", Placement::disc([-3.0, 0.0], 3.0).var("b", 2.0)).unwrap();
        }
        let replayed = World::replay(&original.recording(), Functions::new(), None).unwrap();
        assert_eq!(replayed.matches_recording(), Some(true), "seed {seed}");
        let copies = [replayed, restored(&original)];
        original.step(10);
        for mut copy in copies {
            copy.step(10);
            assert_eq!(copy.hash(), original.hash(), "seed {seed}");
        }
    }
}

#[test]
fn reading_a_world_changes_nothing_of_its_run() {
    for seed in 300..310 {
        let mut unread = world(random_model(seed));
        let mut read = world(random_model(seed));
        for _ in 0..15 {
            for id in read.agents(None).id.into_iter().step_by(9) {
                read.inspect(id).unwrap();
            }
            read.measure("mean(agents, 1 / floor(a))").unwrap();
            read.step(1);
        }
        unread.step(15);
        assert_eq!(read.hash(), unread.hash(), "seed {seed}");
    }
}

#[test]
fn the_scene_of_a_world_reopens_and_rolls_alike() {
    for seed in 400..420 {
        let mut scene = random_model(seed);
        // A child has its steps from its parent, and `scene()` may write them out in full.
        scene["prefabs"]["base"] = scene["prefabs"]["p1"].take();
        scene["prefabs"]["p1"] = json!({ "parent": "base", "vars": { "extra": "random()" } });
        let mut original = world(scene);
        original.step(20);
        let mut reopened = World::new(&original.scene(), None).unwrap();
        reopened.step(20);
        assert_eq!(reopened.hash(), original.hash(), "seed {seed}");
    }
}

/// JSON text with the keys of every object in a random order.
fn with_keys_shuffled(value: &Value, dice: &mut Dice) -> String {
    match value {
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| with_keys_shuffled(item, dice)).collect();
            format!("[{}]", items.join(","))
        }
        Value::Object(members) => {
            let mut texts = Vec::new();
            for (key, member) in members {
                let text = format!("{}:{}", json!(key), with_keys_shuffled(member, dice));
                texts.insert(dice.below(texts.len() + 1), text);
            }
            format!("{{{}}}", texts.join(","))
        }
        _ => value.to_string(),
    }
}

#[test]
fn the_order_of_keys_changes_nothing() {
    for seed in 500..530 {
        let scene = random_model(seed);
        let [first, second] = [1, 2].map(|order| {
            let text = with_keys_shuffled(&scene, &mut dice_of(seed + order));
            let mut world = World::new(&text, Some(1)).unwrap();
            world.step(20);
            world.hash()
        });
        assert_eq!(first, second, "seed {seed}");
    }
}

#[test]
fn the_hash_tells_a_difference_in_any_kind_of_var() {
    let hash_with = |[agent, patch, global]: [u8; 3]| {
        let scene = json!({
            "vars": { "v": global },
            "patches": { "min": [0, 0], "max": [2, 2], "vars": { "v": patch } },
            "prefabs": { "p": { "vars": { "v": agent } } },
            "spawn": [{ "prefab": "p" }],
        });
        world(scene).hash()
    };
    for values in [[1, 0, 0], [0, 1, 0], [0, 0, 1]] {
        assert_ne!(hash_with(values), hash_with([0; 3]));
    }
}

#[test]
fn solid_agents_never_overlap_whatever_the_steps_do() {
    for seed in 600..640 {
        let mut world = world(random_model(seed));
        for tick in 0..30 {
            world.step(1);
            assert_solids_are_apart(&world, &format!("seed {seed}, tick {tick}"));
        }
    }
}

#[test]
fn a_crowd_that_is_stored_by_place_runs_alike_when_shuffled_or_restored() {
    for seed in 700..704 {
        let mut scene = random_model(seed);
        scene["maxAgents"] = 9000.into();
        for pointer in ["/bounds", "/patches"] {
            scene.pointer_mut(pointer).unwrap()["min"] = json!([-60, -60]);
            scene.pointer_mut(pointer).unwrap()["max"] = json!([60, 60]);
        }
        for entry in scene["spawn"].as_array_mut().unwrap() {
            entry["count"] = 1600.into();
        }
        let mut plain = world(scene);
        let mut other = restored(&plain);
        for tick in 0..6 {
            other = restored(&other);
            shuffle_storage(&mut other, tick);
            plain.step(1);
            other.step(1);
            assert_eq!(other.hash(), plain.hash(), "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn a_scene_with_the_agents_that_now_live_opens_with_as_many() {
    for seed in 800..815 {
        let mut original = world(random_model(seed));
        original.step(10);
        for agents in [SceneAgents::Living, SceneAgents::Placed] {
            let reopened = World::new(&original.scene_with(agents).unwrap(), None).unwrap();
            for prefab in PREFABS {
                let count = format!("count('{prefab}')");
                assert_eq!(measure(&reopened, &count), measure(&original, &count), "seed {seed}");
            }
        }
    }
}
