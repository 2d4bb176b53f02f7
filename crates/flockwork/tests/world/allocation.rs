//! What a tick allocates.

use crate::support::allocator::{allocated_by, assert_a_warm_tick_allocates_nothing};
use crate::*;

#[test]
fn a_warm_tick_of_built_in_minds_allocates_nothing() {
    let group_tests =
        ["loadTestData", "groupTestTwo", "groupTestThree", "groupTestFive", "spawnPrefab deer 20"];
    for (scene, lines) in [
        (released_scene("three-flocks").as_str(), &[][..]),
        ("deer", &group_tests),
        ("swarm", &["swarm 100"]),
        ("menagerie", &[]),
        (released_scene("predator").as_str(), &[]),
    ] {
        let mut world = World::new(scene, Some(1)).unwrap();
        run_commands(&mut world, lines);
        // The warm-up grows the buffers, which also shows that allocations are being counted.
        assert!(allocated_by(&mut world, 2000) > 0);
        assert_eq!(allocated_by(&mut world, 600), 0, "{scene}");
    }
    // These crowds are large enough for their storage to be sorted by place now and then.
    for (prefab, radius, ticks) in [("bird", None, 70), ("deer", Some(150), 260)] {
        let mut crowd =
            world(json!({ "spawn": [{ "prefab": prefab, "count": 6000, "radius": radius }] }));
        crowd.step(ticks);
        assert_eq!(allocated_by(&mut crowd, ticks), 0, "{prefab}");
    }
}

#[test]
fn a_warm_tick_of_searches_for_the_nearest_allocates_nothing() {
    let mut world = steering_world(json!([
        { "type": "alignment" },
        { "type": "cohesion", "filter": "otherFlocks" },
        { "type": "seek", "target": { "group": "them" } },
    ]));
    world.set("/prefabs/me/steering/nearest", "7").unwrap();
    world.spawn("me", Placement::between([0.0, 0.0], [20.0, 20.0]).count(600)).unwrap();
    world.spawn("them", Placement::between([40.0, 0.0], [60.0, 20.0]).count(600)).unwrap();
    world.step(2);
    assert_eq!(allocated_by(&mut world, 100), 0);
}

#[test]
fn a_bird_a_million_units_away_costs_no_extra_memory() {
    let [near, far] = [0.0, 1e6].map(|away| {
        let mut world = World::new(&released_scene("three-flocks"), Some(1)).unwrap();
        spawn_at(&mut world, "blueBird", [away, -away], 0.0);
        allocated_by(&mut world, 1)
    });
    assert!(far <= near + 256, "{far} bytes against {near}");
}

fn roaming() -> Value {
    json!({ "drive": 1, "rules": [{ "type": "formula", "move": "3 * rotate(direction, normal(0, 0.3))" }] })
}

#[test]
fn a_warm_tick_of_formulas_over_senses_allocates_nothing() {
    let attraction =
        "mean(others, unit(offset) * (1 + cos(other.phase - phase)) - offset / distance ** 2)";
    assert_a_warm_tick_allocates_nothing(json!({
        "dt": 0.1,
        "vars": { "sync": 0 },
        "update": [{ "set": { "world.sync": "length(mean(agents, polar(phase)))" } }],
        "prefabs": { "mote": {
            "vars": { "phase": "random(0, 2 * pi)" },
            "senses": { "others": { "radius": 10 }, "few": { "nearest": 5 } },
            "steering": { "drive": 1, "rules": [{ "type": "formula", "move": attraction }] },
            "update": [{ "set": { "phase": "phase - dt * mean(few, sin(other.phase - phase) / distance)" } }],
        } },
        "spawn": [{ "prefab": "mote", "count": 200, "min": [-1, -1], "max": [1, 1] }],
    }));
}

#[test]
fn a_warm_tick_of_patches_claims_and_changes_of_prefab_allocates_nothing() {
    assert_a_warm_tick_allocates_nothing(json!({
        "dt": 0.1,
        "bounds": { "type": "walls" },
        "vars": { "harvest": 0 },
        "patches": {
            "vars": { "scent": 0, "food": "x > 0 ? 999 : 0" },
            "update": [{ "set": { "patch.scent": "0.99 * patch.scent + dt * laplacian(patch.scent)" } }],
        },
        "prefabs": {
            "scout": {
                "steering": roaming(),
                "update": [{ "when": "patch.food > 0", "claim": "patch", "add": { "patch.food": -1 }, "become": "carrier" }],
            },
            "carrier": {
                "steering": roaming(),
                "update": [{ "add": { "patch.scent": "dt" } }, { "when": "x < 0", "add": { "world.harvest": 1 }, "become": "scout" }],
            },
        },
        "spawn": [{ "prefab": "scout", "count": 300 }],
    }));
}

#[test]
fn a_warm_tick_in_which_as_many_are_born_as_die_allocates_nothing() {
    for body in ["bird", "walker", "bug"] {
        assert_a_warm_tick_allocates_nothing(json!({
            "dt": 0.1,
            "bounds": { "type": "wrap" },
            "prefabs": { "p": {
                "body": { "type": body },
                "steering": roaming(),
                "vars": { "size": 1, "luck": "random()" },
                "senses": { "near": { "radius": 1 } },
                "update": [
                    { "claim": "near", "rate": 0.1, "other": { "die": true }, "when": "id % 2 && !(other.id % 2)", "spawn": { "prefab": "p" } },
                    { "rate": 0.1, "die": true, "spawn": { "prefab": "p", "vars": { "size": "size + 1" } } },
                ],
            } },
            "spawn": [{ "prefab": "p", "count": 600 }],
        }));
    }
}

#[test]
fn a_warm_tick_in_which_walkers_jump_to_new_places_allocates_nothing() {
    assert_a_warm_tick_allocates_nothing(json!({
        "dt": 0.1,
        "bounds": { "type": "walls" },
        "prefabs": { "p": {
            "body": { "type": "walker" },
            "steering": roaming(),
            "update": [{ "rate": 0.2, "set": { "position": "[random(-20, 20), random(-20, 20)]" } }],
        } },
        "spawn": [{ "prefab": "p", "count": 600 }],
    }));
}

#[test]
fn a_warm_tick_allocates_nothing_for_a_warning_that_has_been_given() {
    let mut world = world(json!({
        "maxAgents": 20,
        "prefabs": { "p": {
            "vars": { "v": 0 },
            "senses": { "all": { "radius": 99 } },
            "update": [{ "set": { "v": "sum(all, 1 / other.v) / v" }, "spawn": { "prefab": "p" } }],
        } },
        "spawn": [{ "prefab": "p", "count": 20 }],
    }));
    world.step(3);
    assert_eq!(allocated_by(&mut world, 20), 0);
    assert_eq!(world.messages().len(), 2);
}
