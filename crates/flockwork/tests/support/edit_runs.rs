//! Runs of random edits, with what must hold after each one.

use super::{Dice, restored, world};
use flockwork::{Functions, SceneAgents, World, boundary};
use serde_json::{Value, json};

const PREFABS: [&str; 8] =
    ["deer", "bug", "bird", "orangeBird", "blackDeer", "mine", "child", "Filed"];
const LABELS: [&str; 4] = ["a", "b", "yellow", "black"];
const TREES: [&str; 5] = ["critter", "flock", "stray", "own", "missing"];

pub fn starting_scene(dice: &mut Dice) -> Value {
    let edge = dice.pick(&["open", "walls", "wrap"]);
    let path = json!({ "type": "followPath", "points": [[-4, 0], [4, 0], [0, 3], [-4, 0]] });
    let slider = json!({ "label": "w", "pointer": "/prefabs/mine/steering/rules/1/weight", "min": 0, "max": 2 });
    json!({
        "bounds": { "type": edge, "min": [-6, -6], "max": [6, 6] },
        "assets": { "own.behavior": "{ lookup: { tree: stray } }" },
        "prefabs": {
            "mine": { "groups": ["a"], "steering": { "rules": [path, { "type": "avoidObstacles" }] } },
            "child": { "parent": "deer", "behavior": "own", "groups": ["b"] },
        },
        "spawn": [
            { "prefab": "mine", "count": 20 },
            { "prefab": "child", "count": 12, "at": [2, 2], "radius": 2.5 },
            { "prefab": "bug", "at": [-3, -3] },
        ],
        "obstacles": [{ "shape": "segment", "from": [-1, -5], "to": [-1, -1] }],
        "commands": dice.pick(&[json!([]), json!(["assign b own unison"])]),
        "sliders": [slider],
    })
}

fn point(dice: &mut Dice) -> [f64; 2] {
    [dice.between(-6.5, 6.5), dice.between(-6.5, 6.5)]
}

fn obstacle(dice: &mut Dice) -> Value {
    match dice.below(2) {
        0 => json!({ "shape": "circle", "at": point(dice), "radius": dice.pick(&[0.5, 2.0, 5.0]) }),
        _ => json!({ "shape": "segment", "from": point(dice), "to": point(dice) }),
    }
}

/// A pointer and a value for it. Many of the pairs are refused.
fn setting(dice: &mut Dice) -> (String, Value) {
    let prefab = dice.pick(&PREFABS);
    let in_prefab = |key: &str, value: Value| (format!("/prefabs/{prefab}{key}"), value);
    let many_labels: Vec<String> = (0..63).map(|index| format!("l{index}")).collect();
    match dice.below(16) {
        0 | 1 => in_prefab("/body/radius", json!(dice.pick(&[0.05, 0.3, 0.8, 3.0]))),
        2 => in_prefab("/body/type", json!(dice.pick(&["bird", "walker", "bug"]))),
        3 => in_prefab("/groups", dice.pick(&[json!([]), json!(["b", "a"]), json!(many_labels)])),
        4 => in_prefab("/behavior", json!(dice.pick(&TREES))),
        5 => in_prefab("/brain", json!(dice.pick(&["chase", "missing"]))),
        6 => in_prefab("/parent", json!(dice.pick(&PREFABS))),
        7 => in_prefab("/steering/rules/0", Value::Null),
        8 => in_prefab("", Value::Null),
        9 => in_prefab("", json!({ "skin": "red" })),
        10 => ("/spawn/-".into(), json!({ "prefab": prefab, "count": 3 })),
        11 => ("/spawn/0".into(), Value::Null),
        12 => ("/dt".into(), json!(dice.pick(&[0.01, 0.1]))),
        13 => ("/commands/-".into(), json!(command(dice))),
        14 => {
            ("/obstacles/0".into(), if dice.below(2) == 0 { obstacle(dice) } else { Value::Null })
        }
        _ => ("/bounds/type".into(), json!(dice.pick(&["open", "walls", "wrap"]))),
    }
}

fn command(dice: &mut Dice) -> String {
    match dice.below(4) {
        0 => format!("spawnPrefab {} {}", dice.pick(&PREFABS), dice.pick(&[1, 5, 900])),
        1 => format!("assign {} {}", dice.pick(&LABELS), dice.pick(&TREES)),
        _ => {
            let lines = [
                "loadTestData",
                "groupTestTwo",
                "groupTestThree",
                "groupTestFive",
                "nuke",
                "swarm 9",
            ];
            dice.pick(&lines).to_owned()
        }
    }
}

fn asset(dice: &mut Dice) -> (&'static str, &'static str) {
    dice.pick(&[
        ("own.behavior", "{ sequence: [flock_move, { sleep: { time: 0.1 } }] }"),
        ("own.behavior", "{ lookup: { tree: missing } }"),
        ("stray.behavior", "{ lookup: { tree: own } }"),
        ("missing.behavior", "running"),
        ("Filed.prefab", "{ parent: child }"),
        ("deer.prefab", "{ parent: nobody }"),
        ("a.group", "{ groupLabel: a, needsHive: true, behavior: own }"),
        ("own.behavior", "{ sequence: ["),
    ])
}

pub fn random_edit(dice: &mut Dice, world: &World) -> Value {
    let alive = [world.agents(None).id, vec![9999]].concat();
    let ids: Vec<u32> = (0..dice.pick(&[1, 1, 8])).map(|_| dice.pick(&alive)).collect();
    let label = dice.pick(&LABELS);
    let prefab = dice.pick(&PREFABS);
    match dice.below(24) {
        0 => json!({ "op": "spawn", "prefab": prefab, "count": dice.pick(&[0, 1, 1, 6]) }),
        1 => {
            json!({ "op": "spawn", "prefab": prefab, "count": 30, "at": point(dice), "radius": 1 })
        }
        2 => json!({ "op": "remove", "ids": ids }),
        3 => json!({ "op": "hit", "id": ids[0], "damage": 30 }),
        4 => json!({ "op": "addObstacle", "obstacle": obstacle(dice) }),
        5 => json!({ "op": "moveObstacle", "id": 1 + dice.below(2), "at": point(dice) }),
        6 => json!({ "op": "removeObstacle", "id": 1 + dice.below(3) }),
        7 => {
            json!({ "op": dice.pick(&["tag", "tag", "untag", "join"]), "ids": ids, "label": label })
        }
        8 => json!({ "op": "leave", "ids": ids }),
        9 => {
            json!({ "op": "assign", "label": label, "mind": dice.pick(&TREES), "unison": dice.below(2) == 0 })
        }
        10 => {
            json!({ "op": "assign", "label": label, "mind": { "brain": "chase" }, "skin": "blue" })
        }
        11 => json!({ "op": "restore", "label": label }),
        12 => json!({ "op": "setSpeed", "label": label, "factor": dice.pick(&[0, 2, 2000]) }),
        13 => {
            json!({ "op": "defineGroup", "groupLabel": label, "needsHive": true, "behavior": dice.pick(&TREES) })
        }
        14 => json!({ "op": "setPlayer", "at": point(dice) }),
        15 => json!({ "op": "command", "line": command(dice) }),
        16 => {
            let (file, text) = asset(dice);
            json!({ "op": "loadAsset", "file": file, "text": text })
        }
        17 | 18 => {
            let mut spawn =
                json!({ "op": "spawn", "prefab": prefab, "at": point(dice), "squeeze": true });
            let (key, value) = dice.pick(&[
                ("groups", json!([label])),
                ("hive", json!(label)),
                ("mind", json!("flock")),
                ("mind", json!({ "steering": { "rules": [{ "type": "wander" }] } })),
                ("speedFactor", json!(0.3)),
            ]);
            spawn[key] = value;
            spawn
        }
        _ => {
            let values: Value = (0..1 + dice.below(2)).map(|_| setting(dice)).collect();
            json!({ "op": "set", "values": values })
        }
    }
}

/// Asks the world everything that it can be asked.
fn read_everything(world: &mut World, dice: &mut Dice) {
    _ = world.get(&format!("/prefabs/{}/skin", dice.pick(&["steelDeer", "greenBird", "mine"])));
    _ = world.get(dice.pick(&["", "/prefabs", "/obstacles/0", "/nothing"]));
    _ = world.command(dice.pick(&["help", "groups"]));
    let (file, text) = asset(dice);
    _ = world.check_asset(file, text);
    _ = world.scene_with(dice.pick(&[SceneAgents::Living, SceneAgents::Placed]));
    for id in world.agents(None).id.into_iter().step_by(7) {
        world.inspect(id).unwrap();
    }
    _ = (world.scene(), world.looks(), world.groups(), world.obstacles(), world.metrics(None));
    _ = (world.hash(), world.recording(), world.messages(), boundary::names(world));
}

/// A line for each agent and for each group, with all that is known of it but ids, places and progress.
fn census(world: &World) -> Vec<String> {
    let kind_of = |mind: &Value| json!([mind["type"], mind["name"]]);
    let mut lines = Vec::new();
    for id in world.agents(None).id {
        let agent = serde_json::to_value(world.inspect(id).unwrap()).unwrap();
        let keys =
            ["prefab", "body", "radius", "groups", "skin", "assigned", "speedFactor", "hive"];
        let traits = keys.map(|key| &agent[key]);
        lines.push(
            json!([traits, kind_of(&agent["mind"]), kind_of(&agent["remembered"])]).to_string(),
        );
    }
    for group in world.groups() {
        let hive = group.hive.map(|hive| (hive.behavior, hive.unison, hive.members.len()));
        lines.push(json!([group.label, group.members.len(), hive]).to_string());
    }
    lines.sort();
    lines
}

fn assert_scenes_have_the_census(world: &World, case: &str) {
    let expected = census(world);
    for agents in [SceneAgents::Living, SceneAgents::Placed] {
        let opened = world.scene_with(agents).and_then(|scene| World::new(&scene, None));
        let copy = opened.unwrap_or_else(|error| panic!("{agents:?}, {case}: {error}"));
        assert_eq!(census(&copy), expected, "{agents:?}, {case}");
    }
}

/// Makes forty edits to each of so many worlds. Whatever a world writes must open, and a read or a
/// refused call must change no byte of it.
pub fn check_runs(
    cases: u64,
    first_scene: fn(&mut Dice) -> Value,
    next_edit: fn(&mut Dice, &World) -> Value,
) {
    let mut refusals = 0;
    let mut successes_by_op = std::collections::BTreeMap::new();
    for seed in 0..cases {
        let mut dice = Dice(seed);
        let mut world = world(first_scene(&mut dice));
        for _ in 0..40 {
            let mut copy = restored(&world);
            let before = (world.snapshot(), world.recording());
            read_everything(&mut world, &mut dice);
            assert!((world.snapshot(), world.recording()) == before, "seed {seed}: a read");

            let edit = next_edit(&mut dice, &world);
            let successes = successes_by_op.entry(edit["op"].to_string()).or_insert(0);
            let edit = edit.to_string();
            let case = format!("seed {seed}, after {edit}");
            let is_refused = boundary::apply(&mut world, &edit).is_err();
            refusals += u64::from(is_refused);
            *successes += u64::from(!is_refused);
            assert!(!is_refused || (world.snapshot(), world.recording()) == before, "{case}");

            // A restored world has none of the other's working memory, and must do just the same.
            assert_eq!(boundary::apply(&mut copy, &edit).is_err(), is_refused, "{case}");
            let ticks = dice.pick(&[0, 0, 1, 5]);
            world.step(ticks);
            copy.step(ticks);
            assert!(copy.snapshot() == world.snapshot(), "{case}");
            if let Err(error) = World::new(&world.scene(), None) {
                panic!("{case}: {error}");
            }
            assert_scenes_have_the_census(&world, &case);
        }
        let mut replayed = World::replay(&world.recording(), Functions::new(), None).unwrap();
        replayed.step(3);
        world.step(3);
        assert_eq!(replayed.hash(), world.hash(), "seed {seed}");
    }
    assert!((4 * cases..30 * cases).contains(&refusals), "both outcomes are common: {refusals}");
    assert!(successes_by_op.values().all(|&count| count > 0), "{successes_by_op:?}");
}
