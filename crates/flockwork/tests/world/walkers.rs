//! Walkers move alike however they are stored, and however their neighbours are found.

use crate::*;

#[test]
fn a_walker_between_two_like_neighbours_chooses_by_their_ids_and_not_by_storage() {
    let body = json!({ "type": "walker", "radius": 0.5 });
    let steering = json!({ "rules": [{ "type": "seek", "target": [9, 0] }] });
    let prefabs = json!({
        "me": { "body": body, "steering": steering },
        "a": { "body": body },
        "b": { "body": body },
    });
    // The neighbour with the lower id stands above the path if `side` is 1, and below it if −1.
    // A walker far away decides which of the two prefabs is stored first.
    let end = |side: f64, stored_first: &str| {
        let mut world = world(json!({ "prefabs": prefabs }));
        let me = spawn_at(&mut world, "me", [0.0, 0.0], 0.0);
        spawn_at(&mut world, stored_first, [50.0, 0.0], 0.0);
        spawn_at(&mut world, "a", [1.0, 0.6 * side], 0.0);
        spawn_at(&mut world, "b", [1.0, -0.6 * side], 0.0);
        world.step(40);
        position(&world, me)
    };
    let [x, y] = end(1.0, "a");
    assert!(y < 0.0, "{y}");
    assert_eq!(end(1.0, "b"), [x, y]);
    assert_eq!(end(-1.0, "a"), [x, -y]);
    assert_eq!(end(-1.0, "b"), [x, -y]);
}

#[test]
fn a_herd_that_moves_in_fours_has_the_bits_of_walkers_moved_one_by_one() {
    const WALKERS: u32 = 23;
    let tree = json!({ "sequence": [
        { "sequence": [{ "set_target_nearby_block": { "moveProbability": 100 } }, "move_to"] },
        { "steer": { "time": 0.1, "rules": [{ "type": "seek", "target": [0, 0] }] } },
        { "sleep": { "time": 1.5 } },
        "target_character",
        { "success": { "child": "look_at" } },
        { "sleep": { "time": 1.5 } },
    ] });
    let prefab = json!({
        "parent": "deer",
        "behavior": "t",
        "findNearbyPlayers": { "searchRadius": 99 },
    });
    let prefabs: Value = (0..WALKERS).map(|index| (format!("p{index}"), prefab.clone())).collect();
    // The prefabs are all alike, but only walkers of the same one can share a batch.
    let run = |prefab_of: fn(u32) -> u32| {
        let mut world =
            world(json!({ "assets": { "t.behavior": tree.to_string() }, "prefabs": prefabs }));
        world.set_player(Some([-3.0, 2.0])).unwrap();
        for index in 0..WALKERS {
            let at = [f64::from(index % 5) * 2.0, f64::from(index / 5) * 2.0];
            spawn_at(&mut world, &format!("p{}", prefab_of(index)), at, 0.0);
        }
        samples(&mut world, 10, |world| world.agents(None)).take(120).collect::<Vec<_>>()
    };
    // The second prefab begins in the middle of a batch of four.
    let in_fours = run(|index| u32::from(index > 8));
    let one_by_one = run(|index| index);
    assert!(in_fours == one_by_one);
    assert_ne!(in_fours[100], in_fours[119], "they are still moving at the end");
}

/// The hashes are those of release 0.1.0, which listed every pair that was within reach.
#[test]
fn sprinters_with_too_many_pairs_to_list_move_as_if_all_were_listed() {
    let walker = json!({ "type": "walker", "speed": 1000 });
    let bug = json!({ "type": "bug", "radius": 0.5, "drag": 0, "maxAccel": 50 });
    let steering = json!({ "drive": 1000, "rules": [{ "type": "wander" }] });
    for (edge, hash) in
        [("open", "e7f5bc4d97e45a84"), ("walls", "2a8fa0c2253d66a7"), ("wrap", "d00ff825ffee6411")]
    {
        let crowd = |prefab: &str, count: u32| json!({ "prefab": prefab, "count": count, "min": [-28, -28], "max": [28, 28] });
        let mut world = world(json!({
            "dt": 1,
            "bounds": { "type": edge, "min": [-30, -30], "max": [30, 30] },
            "obstacles": [{ "shape": "circle", "at": [5, 5], "radius": 3 }],
            "prefabs": {
                "walker": { "body": walker, "steering": steering },
                "beetle": { "body": bug, "steering": steering },
            },
            "spawn": [crowd("walker", 500), crowd("beetle", 100), crowd("greenDeer", 50)],
        }));
        world.step(20);
        assert_eq!(world.hash(), hash, "{edge}");
    }
}
