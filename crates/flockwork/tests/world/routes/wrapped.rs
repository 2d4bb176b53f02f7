//! In wrapped bounds, trees sense and go across the edges. Each world here goes from −20 to 20.

use super::*;

/// A world with one walker at (19, 0), who faces up and has this tree.
fn beside_the_edge(tree: &str) -> World {
    let pet = json!({
        "parent": "greenDeer",
        "behavior": "tree",
        "findNearbyPlayers": { "searchRadius": 5 },
    });
    let mut world = world(json!({
        "bounds": { "type": "wrap" },
        "assets": { "tree.behavior": tree },
        "prefabs": { "pet": pet },
    }));
    spawn_at(&mut world, "pet", [19.0, 0.0], std::f64::consts::FRAC_PI_2);
    world.set_player(Some([-19.0, 0.0])).unwrap();
    world
}

fn wrapped_errand(obstacles: Value, from: [f64; 2], to: [f64; 2]) -> Errand {
    Errand::new(json!({ "bounds": { "type": "wrap" }, "obstacles": obstacles }), DEER, from, to)
}

#[test]
fn every_test_of_the_players_distance_goes_across_the_edge() {
    for leaves in [
        "{ condition: { componentPresent: FindNearbyPlayers, \
         values: ['N charactersWithinRange nonEmpty'] } }",
        "followCharacter, { continue_following_check: { minDistance: 1.9, maxDistance: 2.1 } }",
        "followCharacter, check_attack_stop",
        "followCharacter, damage_followed_entity",
        "target_character, check_target_stop",
        "flee_from_character, check_flee_continue",
    ] {
        let tree = format!("{{ sequence: [{leaves}, {{ log: {{ message: near }} }}] }}");
        let mut world = beside_the_edge(&tree);
        world.step(1);
        assert!(world.messages().iter().any(|line| line.ends_with("near")), "{leaves}");
    }
}

#[test]
fn a_walker_looks_at_the_player_and_goes_there_the_short_way() {
    let mut world = beside_the_edge("{ sequence: [target_character, look_at] }");
    world.step(1);
    assert!(world.agents(None).heading[0].abs() < 1e-6);

    let mut world =
        beside_the_edge("{ sequence: [followCharacter, set_target_to_followed_entity, move_to] }");
    world.step(300);
    assert!(distance(position(&world, 1), [-19.0, 0.0]) < 0.3);
}

#[test]
fn a_walker_flees_away_from_a_player_who_is_across_the_edge() {
    let mut world =
        beside_the_edge("{ sequence: [flee_from_character, { lookup: { tree: flee } }] }");
    world.step(60);
    let [x, _] = position(&world, 1);
    assert!((14.0..17.0).contains(&x), "{x}");
}

#[test]
fn home_is_near_for_one_that_has_crossed_the_edge() {
    let mut world = beside_the_edge(
        "{ sequence: [followCharacter, set_target_to_followed_entity, move_to, \
         { condition: { componentPresent: TerritoryDistance, values: ['distanceSquared < 5'] } }, \
         set_target_territory, move_to, running] }",
    );
    world.set("/prefabs/pet/territoryDistance", "true").unwrap();
    world.step(600);
    assert!(distance(position(&world, 1), [19.0, 0.0]) < 0.3);
}

#[test]
fn a_route_goes_across_the_edge_and_round_what_is_on_either_side() {
    let walls =
        json!([wall([18.0, -3.0], [18.0, 3.0], 0.2), wall([-19.0, -1.0], [-19.0, 5.0], 0.2)]);
    for obstacles in [json!([]), walls] {
        // The last goal is the first, written as a place beyond the edge.
        for to in [[-17.0, 0.0], [23.0, 0.0]] {
            let mut errand = wrapped_errand(obstacles.clone(), [16.0, 0.0], to);
            // Any way that does not cross the edge takes over 11 seconds.
            assert!(errand.seconds_to_arrive(6.0).is_some());
            assert!(distance(errand.position(), [-17.0, 0.0]) < 0.3);
        }
    }
}

#[test]
fn a_route_goes_the_long_way_when_a_wall_round_the_world_blocks_the_short_one() {
    for (wall_x, from, to) in [(0.0, -2.0, 2.0), (19.0, 17.0, -17.0)] {
        let obstacles = json!([wall([wall_x, -20.0], [wall_x, 20.0], 0.2)]);
        let mut errand = wrapped_errand(obstacles, [from, 0.0], [to, 0.0]);
        assert!(errand.seconds_to_arrive(20.0).is_some(), "{:?}", errand.position());
        assert_eq!(errand.starts.get(), 1);
    }
}

#[test]
fn a_leg_of_over_half_the_world_is_walked_as_it_was_planned() {
    // The way round the wall's upper end is 23 up and 23 down, and its lower end is at the edge.
    let obstacles = json!([wall([0.0, -20.0], [0.0, 10.0], 0.2)]);
    let mut errand = wrapped_errand(obstacles, [-2.0, -13.0], [2.0, -13.0]);
    errand.world.step(120);
    assert!(errand.position()[1] > -9.0);
    assert!(errand.seconds_to_arrive(20.0).is_some());
}

#[test]
fn a_stroll_of_over_half_a_small_world_is_walked_as_it_was_rolled() {
    // No target is picked beyond an edge, so between walls the deer goes just the same way.
    for walk in ["move_to", "find_path, { move_along_path: { child: move_to } }"] {
        let [wrapped, walled] = [("wrap", 4.0), ("walls", 4.001)].map(|(edge, half_size)| {
            let tree = format!("{{ sequence: [set_target_nearby_block, {walk}] }}");
            let body = json!({ "type": "walker", "radius": 0.001 });
            let mut world = world(json!({
                "bounds": { "type": edge, "min": [-half_size, -half_size], "max": [half_size, half_size] },
                "assets": { "stroll.behavior": tree },
                "prefabs": { "stroller": { "body": body, "behavior": "stroll" } },
            }));
            spawn_at(&mut world, "stroller", [3.0, 3.0], 0.0);
            samples(&mut world, 100, |world| position(world, 1)).take(50).collect::<Vec<_>>()
        });
        assert_eq!(wrapped, walled, "{walk}");
    }
}

#[test]
fn a_flock_gathers_the_short_way() {
    let mut world = world(json!({
        "bounds": { "type": "wrap" },
        "prefabs": { "member": { "parent": "greenDeer", "groups": ["herd"] } },
    }));
    // They are 12 apart across the edge, so the centre is where one of them stands.
    for x in [14.0, -14.0] {
        spawn_at(&mut world, "member", [x, 0.0], 0.0);
    }
    run_commands(&mut world, &["assign herd flock"]);
    world.step(16 * 60);
    assert!(distance(position(&world, 1), position(&world, 2)) < 1.0);
}
