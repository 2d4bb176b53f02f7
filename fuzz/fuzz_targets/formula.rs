#![no_main]

//! The input is a formula. It is tried in each kind of place that a scene has for one.

use flockwork::World;
use std::fmt::Write;

/// Its names are short, so that the fuzzer soon hits on them.
const SCENE: &str = r#"{
  "dt": 0.1,
  "maxAgents": 30,
  "bounds": { "type": "wrap", "min": [-4, -4], "max": [4, 4] },
  "params": { "k": 2 },
  "define": { "d": "k / 2", "o": "other.a * offset" },
  "vars": { "w": 1 },
  "update": [{ "set": { "world.w": 1 } }],
  "patches": { "size": 2, "vars": { "p": "x" }, "update": [{ "set": { "patch.p": "y" } }] },
  "prefabs": {
    "one": {
      "groups": ["g"],
      "body": { "radius": 0.2 },
      "vars": { "a": "id", "b": 0 },
      "senses": {
        "s": { "radius": 3 },
        "n": { "nearest": 2, "filter": { "group": "g" } },
        "t": { "radius": 4, "layer": "obstacle" }
      },
      "steering": { "rules": [{ "type": "formula", "move": "[1, 0]" }] },
      "update": [
        { "set": { "a": "a + d" }, "add": { "patch.p": 1, "world.w": 1 } },
        { "claim": "s", "other": { "set": { "b": "a" } } },
        { "when": "id < 3", "spawn": { "prefab": "two", "vars": { "a": 0 } } }
      ]
    },
    "two": { "parent": "one", "groups": ["h"], "body": { "type": "walker" } }
  },
  "spawn": [{ "prefab": "one", "count": 5 }, { "prefab": "two", "count": 4 }],
  "obstacles": [{ "shape": "circle", "at": [1, 1], "radius": 0.5 }],
  "measures": { "m": "count(agents)" }
}"#;

const PLACES: [&str; 21] = [
    "/define/d",
    "/vars/w",
    "/update/0/set/world.w",
    "/patches/vars/p",
    "/patches/update/0/set/patch.p",
    "/measures/m",
    "/prefabs/one/vars/b",
    "/prefabs/one/senses/s/radius",
    "/prefabs/one/body/speedFactor",
    "/prefabs/one/steering/rules/0/move",
    "/prefabs/one/steering/rules/0/weight",
    "/prefabs/one/update/0/set/a",
    "/prefabs/one/update/0/set/position",
    "/prefabs/one/update/0/add/patch.p",
    "/prefabs/one/update/0/rate",
    "/prefabs/one/update/1/when",
    "/prefabs/one/update/1/other/set/b",
    "/prefabs/one/update/2/spawn/count",
    "/prefabs/one/update/2/spawn/at",
    "/prefabs/one/update/2/spawn/heading",
    "/prefabs/one/update/2/spawn/pitch",
];

fn as_json_string(text: &str) -> String {
    let mut json = String::from('"');
    for unit in text.encode_utf16() {
        write!(json, "\\u{unit:04x}").unwrap();
    }
    json + "\""
}

libfuzzer_sys::fuzz_target!(|formula: &str| {
    for world in flockwork_fuzz::in_plane_and_space(SCENE) {
        try_formula(formula, world);
    }
});

fn try_formula(formula: &str, mut world: World) {
    if let Some(number) = world.measure(formula).ok().and_then(|value| value.number()) {
        assert!(number.is_finite());
    }
    let json = as_json_string(formula);
    let mut is_accepted = false;
    for place in PLACES {
        let before = world.hash();
        if world.set(place, &json).is_ok() {
            is_accepted = true;
            world.step(1);
        } else {
            assert_eq!(world.hash(), before);
        }
    }
    if is_accepted {
        let agents = world.agents(None);
        let vars = agents.vars.iter().flat_map(|(_, values)| values);
        let motion = agents.x.iter().chain(&agents.z).chain(&agents.speed);
        assert!(vars.chain(motion).all(|value| value.is_finite()));
        flockwork_fuzz::exercise(world);
    }
}
