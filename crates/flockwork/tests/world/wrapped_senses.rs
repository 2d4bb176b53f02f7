//! In wrapped bounds, trees sense across the edges. Each world here goes from −20 to 20.

use crate::*;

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
