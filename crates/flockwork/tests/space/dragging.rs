//! A dragged obstacle pushes the birds that avoid it, in any direction.

use crate::*;

/// Birds at rest in a box from (0.5, 0.5, 0.5) to (5, 5, 5), and one obstacle.
fn resting(prefab: &str, obstacle: Value) -> World {
    let steering = json!({ "rules": [{ "type": "avoidObstacles", "weight": 0 }] });
    space(json!({
        "prefabs": { "shy": { "steering": steering }, "bold": {} },
        "spawn": [{ "prefab": prefab, "count": 40, "min": [0.5, 0.5, 0.5], "max": [5, 5, 5] }],
        "obstacles": [obstacle],
    }))
}

fn floor() -> Value {
    json!({ "shape": "box", "at": [0, 0], "size": [60, 60], "bottom": -0.01, "top": 0.01 })
}

#[test]
fn a_floor_a_wall_or_a_sphere_that_is_dragged_at_any_pace_keeps_birds_ahead_of_it() {
    let wall = json!({ "shape": "segment", "from": [0, -30], "to": [0, 30], "thickness": 0.02 });
    let mut raised_wall = wall.clone();
    raised_wall["bottom"] = json!(0.2);
    let sphere = json!({ "shape": "sphere", "at": [0, 0, -200], "radius": 200 });
    for (obstacle, start, way) in [
        (floor(), DVec3::ZERO, DVec3::Z),
        (wall, DVec3::ZERO, DVec3::X),
        (raised_wall, DVec3::ZERO, DVec3::X),
        (sphere, DVec3::Z * -200.0, DVec3::Z),
    ] {
        for pace in [0.05, 0.4, 1.0, 7.0] {
            let mut world = resting("shy", obstacle.clone());
            for step in 1..=(8.0 / pace) as u32 {
                let gone = f64::from(step) * pace;
                world.move_obstacle_xyz(1, (start + way * gone).into()).unwrap();
                // A drag is part of what a snapshot holds.
                let mut copy = restored(&world);
                copy.step(1);
                world.step(1);
                assert_eq!(copy.hash(), world.hash());
                // Under the birds, the sphere falls away from its top by less than this.
                let sag = if obstacle["shape"] == "sphere" { 0.2 } else { 0.0 };
                let is_ahead = |at: &DVec3| at.dot(way) > gone - sag;
                assert!(positions(&world).iter().all(is_ahead), "{obstacle} at {pace}");
            }
        }
    }
}

#[test]
fn it_passes_birds_that_do_not_avoid_it_and_one_that_is_put_far_off_sweeps_nobody() {
    for (prefab, z) in [("bold", 7.0), ("shy", 200.0)] {
        let mut world = resting(prefab, floor());
        let before = positions(&world);
        world.move_obstacle_xyz(1, [0.0, 0.0, z]).unwrap();
        world.step(1);
        assert_eq!(positions(&world), before, "{prefab}");
    }
}

#[test]
fn a_low_wall_is_dragged_under_birds() {
    let mut world =
        resting("shy", json!({ "shape": "segment", "from": [0, -30], "to": [0, 30], "top": 0.1 }));
    let before = positions(&world);
    world.move_obstacle(1, [7.0, 0.0]).unwrap();
    world.step(1);
    assert_eq!(positions(&world), before);
}

#[test]
fn a_move_with_two_numbers_keeps_the_height_that_an_obstacle_has_now() {
    let sphere = json!({ "shape": "sphere", "at": [0, 0, 3], "radius": 1 });
    for (obstacle, pointer, height) in
        [(sphere, "/obstacles/0/at/2", 9.0), (floor(), "/obstacles/0/top", 9.01)]
    {
        for ticks_between in [0, 1] {
            let mut world = resting("shy", obstacle.clone());
            world.move_obstacle_xyz(1, [1.0, 1.0, 9.0]).unwrap();
            world.step(ticks_between);
            world.move_obstacle(1, [2.0, 2.0]).unwrap();
            world.move_obstacle(1, [3.0, 2.0]).unwrap();
            let replayed = World::replay(&world.recording(), Functions::new(), None).unwrap();
            for world in [&world, &replayed, &restored(&world)] {
                assert_eq!(world.get(pointer).unwrap().parse(), Ok(height));
            }
        }
    }
}
