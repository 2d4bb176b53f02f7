//! A plane world refuses all that needs a z, by every way in, and says where it is.

use crate::*;
use flockwork::{Assignment, Error, boundary};

/// Rules that need a z, each with the pointer to the part that does.
fn rules() -> Vec<(Value, &'static str)> {
    vec![
        (json!({ "type": "seek", "target": [1, 2, 3] }), "/target"),
        (json!({ "type": "interpose", "other": [1, 2, 0] }), "/other"),
        (json!({ "type": "stayInRadius", "center": [1, 2, 3] }), "/center"),
        (json!({ "type": "followLeader", "offset": [1, 2, 3] }), "/offset"),
        (json!({ "type": "followPath", "points": [[0, 0], [1, 2, 3]] }), "/points/1"),
        (json!({ "type": "flowField", "vectors": [[1, 2, 3]] }), "/vectors/0"),
        (json!({ "type": "flowField", "layers": 1 }), "/layers"),
        (json!({ "type": "formula", "move": [1, 2, 3] }), "/move"),
        (json!({ "type": "formula", "move": "[1, 2, 3]" }), "/move"),
        (json!({ "type": "formula", "move": "cross(position, direction)" }), "/move"),
        (json!({ "type": "wander", "weight": "position.z" }), "/weight"),
        (json!({ "type": "wander", "weight": "z" }), "/weight"),
        (json!({ "type": "wander", "weight": "pitch" }), "/weight"),
    ]
}

fn obstacles() -> Vec<(Value, &'static str)> {
    vec![
        (json!({ "shape": "sphere", "at": [1, 2], "radius": 1 }), "/shape"),
        (json!({ "shape": "circle", "at": [1, 2, 0], "radius": 1 }), "/at"),
        (json!({ "shape": "circle", "at": [1, 2], "radius": 1, "top": 2 }), "/top"),
        (json!({ "shape": "box", "at": [1, 2], "size": [1, 1], "bottom": 2 }), "/bottom"),
        (json!({ "shape": "segment", "from": [1, 2], "to": [3, 4, 0] }), "/to"),
        (json!({ "shape": "polygon", "points": [[0, 0], [1, 0], [0, 1, 0]] }), "/points/2"),
    ]
}

fn spawns() -> Vec<(Value, &'static str)> {
    vec![
        (json!({ "prefab": "bird", "at": [1, 2, 3] }), "/at"),
        (json!({ "prefab": "bird", "min": [0, 0], "max": [1, 2, 3] }), "/max"),
        (json!({ "prefab": "bird", "pitch": 0 }), "/pitch"),
        (
            json!({ "prefab": "bird", "mind": { "steering": { "rules": [rules()[0].0] } } }),
            "/mind/steering/rules/0/target",
        ),
    ]
}

/// A part of a scene that needs a z.
struct Setting {
    /// The key of the scene that it is under, with the name of the prefab if it is one.
    key: &'static str,
    value: Value,
    /// The pointer to what is at fault.
    fault: String,
}

fn settings() -> Vec<Setting> {
    let setting = |key: &'static str, value, within: &str| Setting {
        key,
        value,
        fault: format!("/{key}{within}"),
    };
    let birth = json!({ "spawn": { "prefab": "bird", "pitch": 1 } });
    let mut all = vec![
        setting("bounds", json!({ "type": "walls", "min": [-9, -9, -9] }), "/min"),
        setting("measures", json!({ "height": "mean(agents, position).z" }), "/height"),
        setting("update", json!([birth]), "/0/spawn/pitch"),
        setting("prefabs/me", json!({ "update": [birth] }), "/update/0/spawn/pitch"),
        setting(
            "prefabs/me",
            json!({ "update": [{ "set": { "position": [1, 2, 3] } }] }),
            "/update/0/set/position",
        ),
    ];
    for (rule, fault) in rules() {
        let prefab = json!({ "steering": { "rules": [rule] } });
        all.push(setting("prefabs/me", prefab, &format!("/steering/rules/0{fault}")));
    }
    for (key, items) in [("obstacles", obstacles()), ("spawn", spawns())] {
        all.extend(
            items
                .into_iter()
                .map(|(item, fault)| setting(key, json!([item]), &format!("/0{fault}"))),
        );
    }
    all
}

impl Setting {
    fn scene(&self) -> Value {
        self.key.rsplit('/').fold(self.value.clone(), |inner, key| json!({ key: inner }))
    }
}

/// Asserts that a call works in space, and that a plane world refuses it at a pointer and stays as it was.
#[track_caller]
fn assert_needs_space<T>(fault: &str, call: impl Fn(&mut World) -> Result<T, Error>) {
    let scene = json!({
        "spawn": [{ "prefab": "bird", "groups": ["us"] }],
        "obstacles": [{ "shape": "circle", "at": [5, 5], "radius": 1 }],
    });
    if let Err(error) = call(&mut space(scene.clone())) {
        panic!("{fault} in space: {error}");
    }
    let mut plane = world(scene);
    let before = (plane.snapshot(), plane.recording());
    let error = call(&mut plane).err().unwrap_or_else(|| panic!("{fault} is accepted"));
    assert_eq!(error.pointer(), Some(fault), "{error}");
    assert!((plane.snapshot(), plane.recording()) == before, "{fault}");
}

#[test]
fn a_scene_is_refused() {
    for setting in settings() {
        assert_eq!(space(setting.scene()).dimensions(), 3);
        let error = World::new(&setting.scene().to_string(), None).err().expect(&setting.fault);
        assert_eq!(error.pointer(), Some(&*setting.fault), "{error}");
    }
}

#[test]
fn a_set_is_refused() {
    for Setting { key, value, fault } in settings() {
        assert_needs_space(&fault, |world| world.set(&format!("/{key}"), &value.to_string()));
    }
    assert_needs_space("/obstacles/0/top", |world| world.set("/obstacles/0/top", "3"));
    assert_needs_space("/spawn/0/pitch", |world| world.set("/spawn/0/pitch", "1"));
}

#[test]
fn a_world_that_uses_its_z_cannot_be_flattened() {
    for setting in settings() {
        let mut world = space(setting.scene());
        let before = world.snapshot();
        let error = world.set("/dimensions", "2").expect_err(&setting.fault);
        assert_eq!(error.pointer(), Some(&*setting.fault), "{error}");
        assert!(world.snapshot() == before, "{error}");
    }
}

#[test]
fn a_world_whose_tree_uses_its_z_cannot_be_flattened() {
    let with_tree = |rule: &Value| {
        let mut world = space(json!({ "spawn": [{ "prefab": "bird", "groups": ["us"] }] }));
        let tree = json!({ "steer": { "rules": [rule] } });
        world.load_asset("own.behavior", tree.to_string()).unwrap();
        world
    };
    for (rule, fault) in rules() {
        let mut world = with_tree(&rule);
        // A tree's formulas are compiled only for the agents that run it, and fail with a warning.
        if matches!(fault, "/move" | "/weight") {
            world.set("/dimensions", "2").unwrap();
            world.assign("us", Assignment::Tree("own"), None).unwrap();
            world.step(1);
            assert!(!world.messages().is_empty(), "{rule}");
            continue;
        }

        let before = world.snapshot();
        let error = world.set("/dimensions", "2").expect_err(&rule.to_string());
        assert!(error.to_string().contains("The tree \"own\" needs three dimensions."), "{error}");
        assert!(world.snapshot() == before, "{error}");
    }
    with_tree(&json!({ "type": "seek", "target": [1, 2] })).set("/dimensions", "2").unwrap();
}

#[test]
fn a_formula_that_reads_a_z_in_the_plane_is_told_what_it_needs() {
    for height in ["z", "pitch", "position.z", "mean(near, other.z)"] {
        let rule = json!({ "type": "formula", "move": format!("[{height}, 0]") });
        let scene = json!({
            "prefabs": {
                "own": { "senses": { "near": { "radius": 2 } }, "steering": { "rules": [rule] } },
            },
            "spawn": [{ "prefab": "own" }],
        });
        assert_eq!(space(scene.clone()).dimensions(), 3);
        let error = World::new(&scene.to_string(), None).err().expect(height);
        assert!(error.to_string().contains("needs \"dimensions\": 3."), "{error}");
    }
}

#[test]
fn bounds_with_a_top_and_no_bottom_get_a_warning() {
    let warning_count = |min: Value, max: Value| {
        space(json!({ "bounds": { "type": "walls", "min": min, "max": max } })).messages().len()
    };
    assert_eq!(warning_count(json!([-5, -5]), json!([5, 5, 10])), 1);
    assert_eq!(warning_count(json!([-5, -5, 0]), json!([5, 5, 10])), 0);
    assert_eq!(warning_count(json!([-5, -5]), json!([5, 5])), 0);
}

#[test]
fn an_assigned_mind_is_refused() {
    for (rule, fault) in rules() {
        let steering = json!({ "rules": [rule] }).to_string();
        let assign = |world: &mut World| world.assign("us", Assignment::Steering(&steering), None);
        assert_needs_space(&format!("/mind/steering/rules/0{fault}"), assign);
    }
}

#[test]
fn a_new_obstacle_a_spawn_and_a_move_are_refused() {
    for (obstacle, fault) in obstacles() {
        assert_needs_space(fault, |world| world.add_obstacle(&obstacle.to_string()));
    }
    for (mut spawn, fault) in spawns() {
        spawn["op"] = json!("spawn");
        assert_needs_space(fault, |world| boundary::apply(world, &spawn.to_string()));
    }
    assert_needs_space("/at", |world| world.move_obstacle_xyz(1, [1.0, 2.0, 3.0]));
    assert_needs_space("/at", |world| {
        boundary::apply(world, r#"{ "op": "setPlayer", "at": [1, 2, 0] }"#)
    });
}

#[test]
fn a_tree_file_gets_a_warning_and_its_leaf_fails() {
    for (rule, _) in rules() {
        let steer = json!({ "steer": { "rules": [rule, { "type": "alignment" }] } });
        for dimensions in [2, 3] {
            let mut world = world(
                json!({ "dimensions": dimensions, "spawn": [{ "prefab": "bird", "groups": ["us"] }] }),
            );
            let mut warnings =
                world.load_asset("own.behavior", steer.to_string()).unwrap().warnings;
            world.assign("us", Assignment::Tree("own"), None).unwrap();
            world.step(1);
            warnings.extend(world.messages());
            let is_flying = world.agents(None).speed[0] > 0.0;
            assert_eq!(
                (warnings.is_empty(), is_flying),
                (dimensions == 3, dimensions == 3),
                "{rule}: {warnings:?}"
            );
        }
    }
}

#[test]
fn space_refuses_what_makes_no_sense_there() {
    for (mut scene, fault) in [
        (json!({ "dimensions": 4 }), "/dimensions"),
        (json!({ "spawn": [{ "prefab": "bird", "at": [1, 2, 3, 4] }] }), "/spawn/0/at"),
        (json!({ "spawn": [{ "prefab": "bird", "pitch": 45 }] }), "/spawn/0/pitch"),
        (
            json!({ "spawn": [{ "prefab": "bird", "min": [0, 0, 2], "max": [1, 1, 1] }] }),
            "/spawn/0/max",
        ),
        (
            json!({ "bounds": { "type": "walls" }, "spawn": [{ "prefab": "bird", "at": [0, 0, 21] }] }),
            "/spawn/0/at",
        ),
        (
            json!({ "bounds": { "type": "wrap", "min": [0, 0, 1], "max": [1, 1, 1] } }),
            "/bounds/max",
        ),
        (
            json!({ "obstacles": [{ "shape": "circle", "at": [0, 0], "radius": 1, "bottom": 2, "top": 1 }] }),
            "/obstacles/0/top",
        ),
        (
            json!({ "prefabs": { "me": { "steering": { "rules": [{ "type": "flowField", "layers": 0 }] } } } }),
            "/prefabs/me/steering/rules/0/layers",
        ),
    ] {
        scene.as_object_mut().unwrap().entry("dimensions").or_insert(json!(3));
        let error = World::new(&scene.to_string(), None).err().expect(fault);
        assert_eq!(error.pointer(), Some(fault), "{error}");
    }
}
