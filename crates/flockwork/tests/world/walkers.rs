//! Walkers move alike however they are stored.

use crate::*;

#[test]
fn a_walker_between_two_like_neighbours_chooses_by_their_ids_and_not_by_storage() {
    let body = json!({ "type": "walker", "radius": 0.5 });
    let steering = json!({ "rules": [{ "type": "seek", "target": [9, 0] }] });
    let prefabs = json!({ "me": { "body": body, "steering": steering }, "a": { "body": body }, "b": { "body": body } });
    let end = |side: f64, stored_first: &str| {
        let mut world = world(json!({ "prefabs": prefabs }));
        let me = put(&mut world, "me", [0.0, 0.0], 0.0);
        put(&mut world, stored_first, [50.0, 0.0], 0.0);
        put(&mut world, "a", [1.0, 0.6 * side], 0.0);
        put(&mut world, "b", [1.0, -0.6 * side], 0.0);
        world.step(40);
        at(&world, me)
    };
    let [x, y] = end(1.0, "a");
    assert!(y < 0.0, "{y}");
    assert_eq!([end(1.0, "b"), end(-1.0, "a"), end(-1.0, "b")], [[x, y], [x, -y], [x, -y]]);
}

#[test]
fn a_herd_that_moves_in_fours_has_the_bits_of_walkers_moved_one_by_one() {
    let steer =
        json!({ "steer": { "time": 0.1, "rules": [{ "type": "seek", "target": [0, 0] }] } });
    let stroll = json!({ "sequence": [{ "set_target_nearby_block": { "moveProbability": 100 } }, "move_to"] });
    let rest = json!({ "sleep": { "time": 1.5 } });
    let tree = json!({ "sequence": [stroll, steer, rest, "target_character", { "success": { "child": "look_at" } }, rest] });
    let run = |kind_of: fn(u32) -> u32| {
        let prefab = json!({ "parent": "deer", "behavior": "t", "findNearbyPlayers": { "searchRadius": 99 } });
        let prefabs: Value = (0..23).map(|kind| (format!("p{kind}"), prefab.clone())).collect();
        let mut world =
            world(json!({ "assets": { "t.behavior": tree.to_string() }, "prefabs": prefabs }));
        world.set_player(Some([-3.0, 2.0])).unwrap();
        for index in 0..23 {
            let at = [f64::from(index % 5) * 2.0, f64::from(index / 5) * 2.0];
            put(&mut world, &format!("p{}", kind_of(index)), at, 0.0);
        }
        let look = |_| {
            world.step(10);
            let agents = world.agents(None);
            [agents.x, agents.y, agents.heading, agents.speed]
        };
        (0..120).map(look).collect::<Vec<_>>()
    };
    // The second kind begins in the middle of a four.
    let (in_fours, one_by_one) = (run(|index| u32::from(index > 8)), run(|index| index));
    assert!(in_fours == one_by_one);
    assert_ne!(in_fours[100], in_fours[119]);
}
