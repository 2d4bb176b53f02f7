//! Where there is no way, `find_path` fails. That it remembers so never changes an answer.

use super::layouts::{Layout, random};
use super::*;
use rand::RngExt;

/// A wall across a square of side 10, with a door of this width in its middle.
fn divided_room(door: f64) -> Errand {
    let mut layout = Layout::new(10.0);
    layout.add_wall([5.0, 0.0], [5.0, 5.0 - door / 2.0], 0.0);
    layout.add_wall([5.0, 5.0 + door / 2.0], [5.0, 10.0], 0.0);
    let mut errand = Errand::new(layout.scene(), DEER, [2.0, 2.0], [8.0, 2.0]);
    errand.world.step(10);
    assert_eq!((errand.starts.get(), errand.routes.get()), (10, 0));
    errand
}

#[test]
fn a_search_that_failed_succeeds_once_the_world_has_changed() {
    let changes: [fn(&mut World); 6] = [
        |world| world.remove_obstacle(1).unwrap(),
        |world| world.move_obstacle(2, [5.0, 9.0]).unwrap(),
        |world| world.set("/obstacles/0/solid", "false").unwrap(),
        |world| world.set("/bounds/min", "[0, -2]").unwrap(),
        |world| world.set("/bounds/type", "\"wrap\"").unwrap(),
        |world| world.set("/prefabs/runner/body/radius", "0.2").unwrap(),
    ];
    // The body is 0.6 wide, and neither door gives it a route. A fence proves that for the first. The
    // second is too wide to be fenced off, so the planner remembers that failure by itself.
    for door in [0.5, 0.6] {
        for (case, change) in changes.iter().enumerate() {
            let mut errand = divided_room(door);
            change(&mut errand.world);
            assert!(errand.seconds_to_arrive(20.0).is_some(), "door {door}, case {case}");
        }
    }
}

#[test]
fn a_search_that_failed_succeeds_for_a_goal_on_the_near_side() {
    let mut errand = divided_room(0.5);
    errand.world.add_obstacle(&wall([0.0, 4.0], [3.0, 4.0], 0.2).to_string()).unwrap();
    errand.world.step(2);
    errand.goal.set([2.0, 6.0]);
    assert!(errand.seconds_to_arrive(10.0).is_some());
}

#[test]
fn earlier_searches_change_no_later_one() {
    let mut failures = 0;
    for seed in 0..10 {
        let mut random = random(seed);
        let mut errand = Errand::new(Layout::clutter(seed).scene(), DEER, [0.5, 0.5], [0.5, 0.5]);
        errand
            .world
            .load_asset("errand.behavior", "{ sequence: [aim, find_path, route] }")
            .unwrap();
        for _ in 0..40 {
            errand.goal.set([0, 1].map(|_| random.random_range(0.0..20.0)));
            let mut fresh = errand.restored();
            errand.world.step(1);
            fresh.world.step(1);
            assert_eq!(fresh.world.hash(), errand.world.hash(), "seed {seed}");
        }
        failures += 40 - errand.routes.get();
    }
    assert!((50..350).contains(&failures), "both answers are tried: {failures}");
}
