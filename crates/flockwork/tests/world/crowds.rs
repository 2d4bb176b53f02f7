//! Crowds of walkers get past each other, and through doors.

use crate::*;
use flockwork::{Me, Outcome, Tools};
use proptest::prelude::*;

const RADIUS: f64 = 0.22;

#[derive(Clone, Copy, Debug)]
enum Mind {
    Seek,
    FollowPath,
    MoveTo,
}

const MINDS: [Mind; 3] = [Mind::Seek, Mind::FollowPath, Mind::MoveTo];

/// A wall along the y axis, with a door at the origin.
#[derive(Clone, Copy, Debug)]
struct Door {
    width: f64,
    /// The wall is made of boxes of this thickness, or with none, of lines.
    thickness: f64,
}

impl Door {
    fn walls(self) -> Value {
        let wall = |side: f64| {
            let jamb = side * self.width / 2.0;
            if self.thickness == 0.0 {
                json!({ "shape": "segment", "from": [0, jamb], "to": [0, 40.0 * side], "thickness": 0 })
            } else {
                json!({ "shape": "box", "at": [0, jamb + 20.0 * side], "size": [self.thickness, 40] })
            }
        };
        json!([wall(1.0), wall(-1.0)])
    }

    fn distance_from_wall(self, [x, y]: [f64; 2]) -> f64 {
        (x.abs() - self.thickness / 2.0).max(0.0).hypot((self.width / 2.0 - y.abs()).max(0.0))
    }
}

/// A walker that goes to the point `x` on the x axis. Its tree, if it has one, is `east` or `west`.
fn walker(mind: Mind, x: f64, speed: f64) -> Value {
    let name = if x > 0.0 { "east" } else { "west" };
    let mut prefab = json!({
        "body": { "type": "walker", "radius": RADIUS, "speed": speed, "speedMultiplier": 1 },
        "groups": [name],
    });
    let steering = |rule: Value| json!({ "rules": [rule] });
    match mind {
        Mind::Seek => prefab["steering"] = steering(json!({ "type": "seek", "target": [x, 0] })),
        Mind::FollowPath => {
            let rule = json!({ "type": "followPath", "points": [[-x, 0], [x, 0]] });
            prefab["steering"] = steering(rule);
        }
        Mind::MoveTo => prefab["behavior"] = json!(name),
    }
    prefab
}

/// A world with the trees `east` and `west`, which walk to 8 and −8 on the x axis.
fn world_with_trees(mut scene: Value, seed: u32) -> World {
    let tree = |action: &str| format!("{{ sequence: [{action}, move_to, running] }}");
    scene["assets"] =
        json!({ "east.behavior": tree("aim_east"), "west.behavior": tree("aim_west") });
    let aim = |x: f32| {
        move |_: &mut Me, _: &str, tools: &mut Tools| {
            tools.set_target([x, 0.0]);
            Outcome::Success
        }
    };
    let functions = Functions::new().action("aim_east", aim(8.0)).action("aim_west", aim(-8.0));
    World::with_functions(&scene.to_string(), Some(seed), functions).unwrap()
}

/// So many walkers on the west side of a door who go east, and so many on the other who go west.
fn door_scene(door: Door, mind: Mind, speed: f64, [east, west]: [u32; 2]) -> Value {
    let mut spawn =
        vec![json!({ "prefab": "east", "count": east, "min": [-7, -4], "max": [-1, 4] })];
    if west > 0 {
        spawn.push(json!({ "prefab": "west", "count": west, "min": [1, -4], "max": [7, 4] }));
    }
    json!({
        "dt": 1.0 / 30.0,
        "obstacles": door.walls(),
        "prefabs": { "east": walker(mind, 8.0, speed), "west": walker(mind, -8.0, speed) },
        "spawn": spawn,
    })
}

#[track_caller]
fn assert_nothing_overlaps(world: &World, door: Door) {
    let mut centers = positions(world, None);
    centers.sort_by(|a, b| a[0].total_cmp(&b[0]));
    for (index, &center) in centers.iter().enumerate() {
        assert!(door.distance_from_wall(center) > RADIUS - 1e-5, "{center:?} is in the wall");
        let column =
            centers[index + 1..].iter().take_while(|other| other[0] < center[0] + 2.0 * RADIUS);
        let nearest = column.map(|&other| distance(center, other)).fold(f64::MAX, f64::min);
        assert!(nearest >= 2.0 * RADIUS, "{center:?} overlaps another");
    }
}

/// Runs until everyone is through the door, and checks on each tick that all stay solid.
#[track_caller]
fn assert_all_get_through(world: &mut World, door: Door, most_seconds: f64) {
    loop {
        world.step(1);
        assert_nothing_overlaps(world, door);
        let left_behind = |group: &str, side: f64| {
            let places = positions(world, Some(group));
            places.iter().filter(|[x, _]| x * side < door.thickness / 2.0).count()
        };
        let count = left_behind("east", 1.0) + left_behind("west", -1.0);
        if count == 0 {
            return;
        }
        assert!(world.time() < most_seconds, "{count} have not got through {door:?}");
    }
}

proptest! {
    #![proptest_config(seeded(18))]

    #[test]
    fn a_hundred_walkers_all_leave_through_a_door(
        mind in prop::sample::select(&MINDS[..]),
        width in prop::sample::select(&[1.0, 1.2][..]),
        thickness in prop::sample::select(&[0.0, 0.2, 1.0][..]),
        speed in 1.2..5.0,
        ticks_a_second in prop::sample::select(&[10.0, 30.0, 60.0][..]),
        seed in 1..1000u32,
    ) {
        let door = Door { width, thickness };
        let mut scene = door_scene(door, mind, speed, [100, 0]);
        scene["dt"] = json!(1.0 / ticks_a_second);
        assert_all_get_through(&mut world_with_trees(scene, seed), door, 240.0);
    }
}

/// With these seeds, the followers who have arrived form a crowd whose tail ends in the door.
#[test]
fn the_last_of_a_crowd_that_has_backed_up_into_a_door_get_through() {
    for (seed, thickness) in [(6, 0.0), (27, 0.0), (52, 0.2), (76, 0.2), (84, 0.0)] {
        let door = Door { width: 1.0, thickness };
        let mut world = world_with_trees(door_scene(door, Mind::FollowPath, 1.3, [100, 0]), seed);
        assert_all_get_through(&mut world, door, 120.0);
        world.step(120 * 30);
        assert!(positions(&world, None).iter().all(|[x, _]| *x > thickness / 2.0), "all stay out");
    }
}

#[test]
fn two_crowds_change_sides_through_a_door_that_takes_one_at_a_time() {
    for mind in MINDS {
        for thickness in [0.0, 1.0] {
            let door = Door { width: 0.6, thickness };
            let mut world = world_with_trees(door_scene(door, mind, 2.0, [30, 30]), 1);
            assert_all_get_through(&mut world, door, 240.0);
        }
    }
}

#[test]
fn a_crowd_gets_past_one_who_stands_idle_before_the_door() {
    let door = Door { width: 1.0, thickness: 0.2 };
    let mut scene = door_scene(door, Mind::Seek, 2.0, [40, 0]);
    scene["prefabs"]["idle"] = json!({ "body": { "type": "walker", "radius": RADIUS } });
    let mut world = world_with_trees(scene, 1);
    let idle = spawn_at(&mut world, "idle", [-0.55, 0.3], 0.0);
    let place = position(&world, idle);
    assert_all_get_through(&mut world, door, 240.0);
    assert_eq!(position(&world, idle), place);
}

#[test]
fn a_walker_wedged_behind_idle_ones_by_a_wall_goes_round_their_free_side() {
    for mind in MINDS {
        for side in [1.0, -1.0] {
            // The idle ones stand this far out from the walker's line, and leave no gap to pass by.
            for row in [&[0.0][..], &[0.3], &[0.1, 0.6, 1.1]] {
                let scene = json!({
                    "obstacles": [{ "shape": "box", "at": [0, -1.23 * side], "size": [40, 2] }],
                    "prefabs": {
                        "east": walker(mind, 8.0, 1.5),
                        "idle": { "body": { "type": "walker", "radius": RADIUS } },
                    },
                });
                let mut world = world_with_trees(scene, 1);
                let me = spawn_at(&mut world, "east", [-3.0, 0.0], 0.0);
                for y in row {
                    spawn_at(&mut world, "idle", [0.0, y * side], 0.0);
                }
                let before = positions(&world, None);
                world.step(30 * 60);
                let place = position(&world, me);
                assert!(
                    distance(place, [8.0, 0.0]) < 0.3,
                    "{mind:?} behind {row:?} is at {place:?}"
                );
                assert_eq!(positions(&world, None)[1..], before[1..], "nobody is pushed");
            }
        }
    }
}

#[test]
fn a_jam_comes_undone_alike_however_its_walkers_are_stored() {
    let door = Door { width: 0.6, thickness: 0.2 };
    // The prefabs are all alike, but each has its own range of slots.
    let run = |prefab_count: u32| {
        let prefab = |index: u32| (format!("p{index}"), walker(Mind::Seek, 8.0, 2.0));
        let prefabs: Value = (0..prefab_count).map(prefab).collect();
        let mut world = world(json!({ "obstacles": door.walls(), "prefabs": prefabs }));
        for index in 0..30 {
            let at = [-1.0 - f64::from(index / 6) * 0.5, f64::from(index % 6) * 0.5 - 1.25];
            spawn_at(&mut world, &format!("p{}", index % prefab_count), at, 0.0);
        }
        assert_all_get_through(&mut world, door, 120.0);
        positions(&world, None)
    };
    assert_eq!(run(1), run(7));
}

#[test]
fn a_snapshot_in_the_midst_of_a_jam_carries_on_with_the_same_bits() {
    let door = Door { width: 0.6, thickness: 0.2 };
    let mut world = world(door_scene(door, Mind::Seek, 2.0, [30, 30]));
    let mut jammed_snapshots = 0;
    for _ in 0..12 {
        jammed_snapshots += usize::from(is_jammed(&world));
        let mut copy = restored(&world);
        world.step(97);
        copy.step(97);
        assert!(copy.snapshot() == world.snapshot());
    }
    assert!(jammed_snapshots >= 2, "only {jammed_snapshots} snapshots were taken in a jam");
}

/// Whether some walker that has yet to pass the door is going nowhere, for longer than its patience.
fn is_jammed(world: &World) -> bool {
    let mut later = restored(world);
    later.step(90);
    let mut ways = positions(world, Some("east")).into_iter().zip(positions(&later, Some("east")));
    ways.any(|(from, to)| (-1.0..0.0).contains(&from[0]) && distance(from, to) < 2.0 * RADIUS)
}

/// The furthest that anyone is after three more seconds from where it is now.
fn most_drift(world: &mut World) -> f64 {
    let before = positions(world, None);
    world.step(90);
    let after = positions(world, None);
    before.into_iter().zip(after).map(|(from, to)| distance(from, to)).fold(0.0, f64::max)
}

#[test]
fn a_crowd_whose_target_is_just_beyond_a_door_squeezes_in_and_comes_to_rest() {
    let mut scene = door_scene(Door { width: 1.0, thickness: 0.2 }, Mind::Seek, 2.0, [60, 0]);
    scene["prefabs"]["east"] = walker(Mind::Seek, 1.0, 2.0);
    for seed in 1..=3 {
        let mut world = world_with_trees(scene.clone(), seed);
        world.step(300 * 30);
        assert!(positions(&world, None).iter().all(|[x, _]| *x > 0.0), "all have squeezed in");
        for _ in 0..10 {
            assert!(most_drift(&mut world) < RADIUS / 2.0);
        }
    }
}

/// Walkers who go to 8 on the x axis, in a corridor along it that ends at `end`.
fn dead_end_scene(mind: Mind, width: f64, end: f64, count: u32) -> Value {
    let side = width / 2.0 - RADIUS;
    json!({
        "dt": 1.0 / 30.0,
        "bounds": { "type": "walls", "min": [-30, -width / 2.0], "max": [end, width / 2.0] },
        "prefabs": { "east": walker(mind, 8.0, 3.0) },
        "spawn": [{ "prefab": "east", "count": count, "min": [-20, -side], "max": [6, side] }],
    })
}

/// Checks for half a minute that nobody changes places.
#[track_caller]
fn assert_stays_at_rest(world: &mut World, case: &str) {
    for _ in 0..10 {
        let drift = most_drift(world);
        assert!(drift < RADIUS, "one has drifted by {drift} in {case}");
    }
}

#[test]
fn a_crowd_at_its_target_in_a_corridor_comes_to_rest() {
    for mind in MINDS {
        for width in [1.5, 3.0, 4.5] {
            for (end, count) in [(9.5, 12), (9.5, 60), (20.0, 60)] {
                let mut world = world_with_trees(dead_end_scene(mind, width, end, count), 1);
                world.step(60 * 30);
                let case = format!("{count} of {mind:?}, {width} wide, ending at {end}");
                assert_stays_at_rest(&mut world, &case);
            }
        }
    }
}

#[test]
fn a_crowd_that_overflows_the_alcove_of_its_target_comes_to_rest() {
    let wall = |from: [f64; 2], to: [f64; 2]| json!({ "shape": "segment", "from": from, "to": to, "thickness": 0.1 });
    let mut obstacles = vec![wall([9.5, -0.75], [9.5, 0.75])];
    for side in [1.0, -1.0] {
        obstacles.push(wall([5.8, 0.75 * side], [9.5, 0.75 * side]));
        obstacles.push(wall([5.8, 0.75 * side], [5.8, 20.0 * side]));
    }
    for mind in MINDS {
        for seed in 1..=3 {
            let scene = json!({
                "dt": 1.0 / 30.0,
                "obstacles": obstacles,
                "prefabs": { "east": walker(mind, 8.0, 3.0) },
                "spawn": [{ "prefab": "east", "count": 60, "min": [-4, -3], "max": [4, 3] }],
            });
            let mut world = world_with_trees(scene, seed);
            world.step(180 * 30);
            assert_stays_at_rest(&mut world, &format!("{mind:?} with seed {seed}"));
        }
    }
}

#[test]
fn a_hundred_walkers_all_leave_through_a_long_narrow_passage() {
    let door = Door { width: 1.0, thickness: 5.0 };
    for mind in MINDS {
        let mut scene = door_scene(door, mind, 2.0, [100, 0]);
        scene["spawn"][0]["min"] = json!([-9, -4]);
        scene["spawn"][0]["max"] = json!([-3, 4]);
        assert_all_get_through(&mut world_with_trees(scene, 1), door, 240.0);
    }
}

#[test]
fn a_route_that_was_abandoned_makes_no_difference_to_a_crowd_at_its_target() {
    let run = |first_leaves: &str| {
        let scene = dead_end_scene(Mind::MoveTo, 20.0, 20.0, 30);
        let mut world = world_with_trees(scene, 1);
        let tree = format!("{{ sequence: [{first_leaves} aim_east, move_to, running] }}");
        world.load_asset("east.behavior", &tree).unwrap();
        world.step(60 * 30);
        positions(&world, None)
    };
    assert_eq!(run("aim_west, find_path,"), run(""));
}

/// The hashes are those of release 0.1.0, in which walkers did nothing about a stall.
#[test]
fn crowds_that_have_arrived_and_deer_that_find_their_own_way_are_left_alone() {
    let mut gathered = world(json!({
        "obstacles": [{ "shape": "circle", "at": [-1, 0.3], "radius": 0.5 }],
        "prefabs": { "east": walker(Mind::Seek, 0.1, 1.5) },
        "spawn": [{ "prefab": "east", "count": 60, "at": [-5, 0], "radius": 3 }],
    }));
    gathered.step(1800);
    assert_eq!(gathered.hash(), "e429b0a4452253f6");

    let mut herd = world(json!({
        "bounds": { "type": "walls", "min": [-8, -6], "max": [8, 6] },
        "spawn": [{ "prefab": "greenDeer", "count": 40 }, { "prefab": "deer", "count": 60 }],
    }));
    herd.tag(&(1..=40).collect::<Vec<_>>(), "flock").unwrap();
    run_commands(&mut herd, &["assign flock flock"]);
    herd.step(1800);
    assert_eq!(herd.hash(), "6f0f9cfcae3489bf");
}
