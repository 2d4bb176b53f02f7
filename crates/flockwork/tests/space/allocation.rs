//! A warm tick allocates nothing.

use crate::support::allocator::{allocated_by, assert_a_warm_tick_allocates_nothing};
use crate::*;

#[test]
fn a_warm_tick_of_every_rule_and_kind_of_mind_allocates_nothing() {
    let mut world = medley();
    // Buffers go on growing until the flocks have been at their densest.
    assert!(allocated_by(&mut world, 2000) > 0);
    assert_eq!(allocated_by(&mut world, 300), 0);
}

#[test]
fn a_warm_tick_of_a_crowd_that_is_stored_by_place_allocates_nothing() {
    for nearest in [None, Some(7)] {
        let mut world = space(
            json!({ "bounds": { "type": "wrap" }, "spawn": [{ "prefab": "bird", "count": 5000 }] }),
        );
        world.set("/prefabs/bird/steering/nearest", &json!(nearest).to_string()).unwrap();
        assert!(allocated_by(&mut world, 70) > 0);
        assert_eq!(allocated_by(&mut world, 70), 0, "{nearest:?}");
    }
}

#[test]
fn a_warm_tick_in_which_birds_jump_are_born_and_die_allocates_nothing() {
    assert_a_warm_tick_allocates_nothing(json!({
        "dimensions": 3,
        "dt": 0.1,
        "bounds": { "type": "wrap" },
        "prefabs": { "p": {
            "senses": { "near": { "radius": 3 } },
            "steering": { "rules": [{ "type": "formula", "move": "randomDirection() - sum(near, offset)" }] },
            "update": [
                { "rate": 0.2, "set": { "position": "20 * randomDirection()" } },
                { "rate": 0.1, "die": true, "spawn": { "prefab": "p", "pitch": "-pitch" } },
            ],
        } },
        "spawn": [{ "prefab": "p", "count": 300 }],
    }));
}
