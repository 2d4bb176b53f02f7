//! A dragged obstacle pushes those whom it stops, and jumps over nobody.

use crate::*;

/// A long thin wall at x = 0, with agents at rest to the right of it.
fn walled(prefab: &str) -> World {
    let steering = json!({ "rules": [{ "type": "avoidObstacles", "weight": 0 }] });
    world(json!({
        "prefabs": { "shy": { "steering": steering }, "idle": { "body": { "type": "walker" } }, "bold": {} },
        "spawn": [{ "prefab": prefab, "count": 40, "min": [0.5, -5], "max": [5, 5] }],
        "obstacles": [{ "shape": "segment", "from": [0, -30], "to": [0, 30], "thickness": 0.05 }],
    }))
}

#[test]
fn a_wall_that_is_dragged_at_any_pace_keeps_birds_and_walkers_ahead_of_it() {
    for prefab in ["shy", "idle"] {
        for pace in [0.05, 0.4, 1.0, 7.0] {
            for by_setting in [false, true] {
                let mut world = walled(prefab);
                for step in 1..=(8.0 / pace) as u32 {
                    let x = f64::from(step) * pace;
                    if by_setting {
                        set_all(
                            &mut world,
                            &json!({ "/obstacles/0/from/0": x, "/obstacles/0/to/0": x }),
                        );
                    } else {
                        world.move_obstacle(1, [x, 0.0]).unwrap();
                    }
                    world.step(1);
                    let is_ahead = |place: &[f64; 2]| place[0] > x;
                    assert!(positions(&world, None).iter().all(is_ahead), "{prefab} at {pace}");
                }
            }
        }
    }
}

#[test]
fn it_passes_birds_that_do_not_avoid_it_and_one_that_is_put_far_off_sweeps_nobody() {
    for (prefab, x) in [("bold", 7.0), ("shy", 100.0), ("idle", 100.0)] {
        let mut world = walled(prefab);
        let before = positions(&world, None);
        world.move_obstacle(1, [x, 0.0]).unwrap();
        world.step(1);
        assert_eq!(positions(&world, None), before, "{prefab}");
    }
}

#[test]
fn it_pushes_nobody_through_another_wall() {
    for prefab in ["shy", "idle"] {
        let mut world = walled(prefab);
        world.add_obstacle(r#"{ "shape": "segment", "from": [6, -30], "to": [6, 30] }"#).unwrap();
        world.move_obstacle(1, [9.0, 0.0]).unwrap();
        world.step(1);
        assert!(positions(&world, None).iter().all(|place| place[0] < 6.0), "{prefab}");
    }
}

#[test]
fn a_snapshot_and_a_recording_from_the_middle_of_a_drag_carry_it_on() {
    let mut world = walled("idle");
    for x in [9.0, -3.0, 4.0] {
        world.move_obstacle(1, [x, 0.0]).unwrap();
    }
    let replayed = World::replay(&world.recording(), Functions::new(), None).unwrap();
    let copies = [restored(&world), replayed];
    world.step(1);
    assert!(positions(&world, None).iter().all(|place| place[0] > 4.0));
    for mut copy in copies {
        copy.step(1);
        assert_eq!(copy.hash(), world.hash());
    }
}
