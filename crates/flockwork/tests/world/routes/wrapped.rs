//! In wrapped bounds, routes go across the edges. Each world here goes from −20 to 20.

use super::*;

fn wrapped_errand(obstacles: Value, from: [f64; 2], to: [f64; 2]) -> Errand {
    Errand::new(json!({ "bounds": { "type": "wrap" }, "obstacles": obstacles }), DEER, from, to)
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

#[test]
fn a_route_across_the_edge_has_no_bearing_on_the_next_one_to_elsewhere() {
    let circle = |x: f64| json!({ "shape": "circle", "at": [x, 0], "radius": 1 });
    let hash_after = |first_goal: [f64; 2]| {
        let obstacles = json!([circle(13.0), circle(0.0)]);
        let mut errand = wrapped_errand(obstacles, [16.0, 0.0], first_goal);
        errand
            .world
            .load_asset("errand.behavior", "{ sequence: [aim, find_path, route] }")
            .unwrap();
        errand.world.step(1);
        errand.goal.set([10.0, 0.0]);
        errand.world.step(1);
        assert_eq!(errand.routes.get(), 2);
        errand.world.hash()
    };
    assert_eq!(hash_after([-17.0, 0.0]), hash_after([16.0, 5.0]));
}
