//! Whoever follows a path goes along all of it, and stops at its end.

use crate::*;

type Path = Vec<[f64; 2]>;

const LOOK_AHEAD: f64 = 1.5;

fn bodies() -> [Value; 4] {
    [
        json!({ "type": "bird" }),
        json!({ "type": "bird", "maxTurnRate": 12 }),
        json!({ "type": "walker", "speedMultiplier": 1 }),
        json!({ "type": "bug", "maxAccel": 12, "minAccel": -3 }),
    ]
}

fn follower_world(body: &Value, path: &Path, closed: bool, heading: f64) -> World {
    let rule = json!({ "type": "followPath", "points": path, "closed": closed });
    let prefab = json!({ "body": body, "steering": { "rules": [rule] } });
    let mut world = world(json!({ "prefabs": { "me": prefab } }));
    spawn_at(&mut world, "me", path[0], heading);
    world
}

/// Runs until the follower has passed all of `points` in order, and tells whether it did.
fn passes(world: &mut World, points: &[[f64; 2]], seconds: f64) -> bool {
    let mut ahead = points.iter().peekable();
    for _ in 0..(60.0 * seconds) as u32 {
        // It may cut up to two look-aheads off the path, and so turn back one short of a point.
        let is_passed =
            |point: &&[f64; 2]| distance(position(world, 1), **point) < 1.5 * LOOK_AHEAD;
        while ahead.next_if(is_passed).is_some() {}
        if ahead.peek().is_none() {
            return true;
        }
        world.step(1);
    }
    false
}

fn assert_goes_to_the_end(body: &Value, path: &Path, heading: f64) {
    let length: f64 = path.windows(2).map(|edge| distance(edge[0], edge[1])).sum();
    let mut world = follower_world(body, path, false, heading);
    let case = format!("{body} from heading {heading} on {path:?}");
    assert!(passes(&mut world, path, 10.0 + length), "{case} skips a point");
    world.step(1200);
    for _ in 0..30 {
        world.step(5);
        let is_resting = world.inspect(1).unwrap().speed.abs() < 0.05;
        let gap = distance(position(&world, 1), path[path.len() - 1]);
        assert!(is_resting && gap < 0.1, "{case} is at {:?}", position(&world, 1));
    }
}

fn round_trip() -> Path {
    vec![[0.0, 0.0], [9.0, 0.0], [9.0, 7.0], [0.0, 7.0], [0.0, 0.0]]
}

/// It goes from (0, 0) to (8, 0) twice, and leaves upward the first time and downward the second.
fn stretch_used_twice() -> Path {
    let upper = [[0.0, 0.0], [8.0, 0.0], [8.0, 6.0], [0.0, 6.0]];
    [upper, upper.map(|[x, y]| [x, -y])].concat()
}

#[test]
fn each_body_ends_a_round_trip_and_a_path_that_uses_a_stretch_twice() {
    let out_and_back = vec![[0.0, 0.0], [9.0, 0.0], [0.0, 0.0]];
    let small_ring = vec![[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0]];
    for body in bodies() {
        for path in [&round_trip(), &stretch_used_twice(), &out_and_back, &small_ring] {
            for heading in [0.0, 1.6, 3.1, -1.6] {
                assert_goes_to_the_end(&body, path, heading);
            }
        }
    }
}

#[test]
fn each_body_reaches_the_end_of_random_paths_and_rests() {
    let mut dice = Dice(1);
    for case in 0..150 {
        // Points of a small lattice make edges that overlap, and free ones make edges that cross.
        let size = dice.pick(&[2.0, 6.0, 12.0]);
        let count = 2 + dice.below(9);
        let mut coordinate = || {
            if case % 2 == 0 { dice.between(0.0, size) } else { dice.below(3) as f64 * size / 2.0 }
        };
        let path: Path = (0..count).map(|_| [coordinate(), coordinate()]).collect();
        for body in bodies() {
            assert_goes_to_the_end(&body, &path, dice.between(-3.0, 3.0));
        }
    }
}

#[test]
fn a_closed_path_that_uses_a_stretch_twice_is_followed_all_round() {
    for body in bodies() {
        let path = stretch_used_twice();
        let mut world = follower_world(&body, &path, true, 0.0);
        assert!(passes(&mut world, &path.repeat(3), 200.0), "{body}");
    }
}

#[test]
fn progress_along_a_path_is_saved_and_an_inspection_leaves_it_alone() {
    let mut world = follower_world(&bodies()[2], &stretch_used_twice(), false, 0.0);
    for _ in 0..30 {
        let mut copy = restored(&world);
        for _ in 0..40 {
            copy.inspect(1).unwrap();
            copy.step(1);
        }
        world.step(40);
        assert!(copy.snapshot() == world.snapshot());
    }
    assert!(position(&world, 1)[1] < -5.0, "it has come to the second loop");
}

#[test]
fn a_tree_takes_a_path_up_where_it_left_it_and_begins_again_once_it_has_arrived() {
    let path = round_trip();
    let rule = json!({ "type": "followPath", "points": path });
    let leg = json!({ "steer": { "time": 1, "rules": [rule] } });
    let tree = json!({ "sequence": [leg, { "sleep": { "time": 0.5 } }] });
    let mut world = world(json!({
        "assets": { "patrol.behavior": tree.to_string() },
        "prefabs": { "guard": { "body": bodies()[2], "behavior": "patrol" } },
    }));
    spawn_at(&mut world, "guard", path[0], 0.0);
    assert!(passes(&mut world, &path.repeat(2), 60.0));
}

#[test]
fn from_start_takes_each_body_along_the_whole_path_wherever_it_begins() {
    let path = vec![[0.0, 0.0], [10.0, 10.0], [10.0, 0.0], [0.0, 10.0], [0.0, 0.0]];
    for body in bodies() {
        for closed in [false, true] {
            for (at, heading) in [([0.0, 1.6], -1.6), ([0.0, 5.0], 1.6), ([11.0, 4.0], 0.0)] {
                let rule = json!({
                    "type": "followPath", "points": path, "closed": closed, "fromStart": true,
                });
                let prefab = json!({ "body": body, "steering": { "rules": [rule] } });
                let mut world = world(json!({ "prefabs": { "me": prefab } }));
                spawn_at(&mut world, "me", at, heading);
                assert!(passes(&mut world, &path, 70.0), "{body} from {at:?}");
                world.step(1200);
                let is_resting = world.inspect(1).unwrap().speed.abs() < 0.05;
                assert_eq!(is_resting, !closed, "{body} from {at:?}");
            }
        }
    }
}

#[test]
fn from_start_is_written_only_once_it_is_set() {
    let mut world = steering_world(json!([{ "type": "followPath" }]));
    let id = spawn_at(&mut world, "me", [3.0, 0.0], 0.0);
    let rule = "/prefabs/me/steering/rules/0";
    assert!(!world.get(rule).unwrap().contains("fromStart"));
    assert_near(rule_moves(&world, id)[0], [1.0, 0.0]);

    world.set(&format!("{rule}/fromStart"), "true").unwrap();
    assert_near(rule_moves(&restored(&world), id)[0], [-1.0, 0.0]);
}
