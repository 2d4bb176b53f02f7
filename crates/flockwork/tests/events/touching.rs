//! Contacts of bodies that come near each other, with ticks that are worked out by hand.

use crate::*;

#[test]
fn a_pair_is_reported_as_it_meets_and_again_only_after_it_has_parted() {
    let mut world = watched(json!({
        "dt": 0.1,
        "bounds": { "type": "wrap", "min": [0, 0], "max": [10, 10] },
        "prefabs": { "post": glider(0.5, 0.0), "flier": glider(0.5, 1.0) },
        "spawn": [{ "prefab": "post", "at": [0.25, 5] }, { "prefab": "flier", "at": [5, 5], "heading": 0 }],
    }));
    // The gap across the edge is 5.25, and is under 1.02 after 43 ticks. A lap takes 100.
    assert_eq!(contacts_in(&mut world, 200), [43, 143].map(|tick| (tick, 1, Other::Agent(2))));
}

#[test]
fn the_margin_is_two_hundredths_of_the_summed_radii() {
    for (distance, count) in [(3.059, 1), (3.061, 0)] {
        let mut world = watched(json!({
            "dimensions": 3,
            "prefabs": { "small": glider(1.0, 0.0), "large": glider(2.0, 0.0) },
            "spawn": [{ "prefab": "small", "at": [0, 0, 0] }, { "prefab": "large", "at": [0, 0, distance] }],
        }));
        assert_eq!(contacts_in(&mut world, 3).len(), count);
    }
}

#[test]
fn edits_begin_contacts_on_the_next_tick() {
    let mut world = watched(json!({ "prefabs": { "post": glider(0.5, 0.0) } }));
    world.spawn("post", Placement::at([0.0, 0.0])).unwrap();
    world.spawn("post", Placement::at([2.0, 0.0])).unwrap();
    assert_eq!(contacts_in(&mut world, 5), []);
    world.set("/prefabs/post/body/radius", "1").unwrap();
    assert_eq!(contacts_in(&mut world, 5), [(6, 1, Other::Agent(2))]);

    let zone = json!({ "shape": "circle", "at": [-1, 0], "radius": 0.5, "solid": false });
    let zone = world.add_obstacle(&zone.to_string()).unwrap();
    assert_eq!(contacts_in(&mut world, 5), [(11, 1, Other::Obstacle(zone))]);
    world.move_obstacle(zone, [1.0, 0.0]).unwrap();
    assert_eq!(contacts_in(&mut world, 5), [(16, 2, Other::Obstacle(zone))]);
    world.remove_obstacle(zone).unwrap();
    assert_eq!(contacts_in(&mut world, 5), []);
}

#[test]
fn a_walker_touches_neither_the_floor_nor_what_hangs_above_it() {
    let mut world = watched(json!({
        "dimensions": 3,
        "bounds": { "type": "walls", "min": [-9, -9, 0], "max": [9, 9, 9] },
        "obstacles": [{ "shape": "circle", "at": [0, 0], "radius": 1, "bottom": 0.1 }],
        "prefabs": { "cow": { "body": { "type": "walker", "radius": 0.5 } }, "post": glider(0.5, 0.0) },
        "spawn": [{ "prefab": "cow", "at": [0, 0] }, { "prefab": "post", "at": [0, 0, 0] }],
    }));
    let expected = [(1, 1, Other::Agent(2)), (1, 2, Other::Obstacle(1)), (1, 2, Other::Walls)];
    assert_eq!(contacts_in(&mut world, 3), expected);
}
