//! Contacts of bodies that are stopped further off than they would touch.

use crate::*;

/// A bug with no mind and no drag. It coasts a unit a tick, and then stays where it is stopped.
fn pucks(mut scene: Value) -> World {
    scene["dt"] = json!(1);
    scene["prefabs"] = json!({ "puck": { "body": { "type": "bug", "radius": 0.1, "drag": 0 } } });
    watched(scene)
}

fn eastward_from(x: f64) -> Value {
    json!({ "prefab": "puck", "at": [x, 0.0], "heading": 0, "speed": 1 })
}

#[test]
fn a_bug_is_in_contact_with_the_nearest_one_in_its_way() {
    let at_rest = |x| json!({ "prefab": "puck", "at": [x, 0.0] });
    let mut world = pucks(json!({ "spawn": [at_rest(2.9), at_rest(2.6), eastward_from(0.0)] }));
    assert_eq!(contacts_in(&mut world, 9), [(3, 2, Other::Agent(3))]);
    assert_eq!(world.agents(None).x, [2.9, 2.6, 2.0]);
}

#[test]
fn a_bug_is_in_contact_with_the_wall_or_the_obstacle_that_stops_it() {
    let bounds = |edge| json!({ "type": edge, "min": [-9, -5], "max": [2.5, 5] });
    let post = |x| json!([{ "shape": "circle", "at": [x, 0.0], "radius": 0.1 }]);
    for (edge, obstacles, other) in [
        ("walls", json!([]), Other::Walls),
        ("walls", post(2.35), Other::Obstacle(1)),
        ("open", post(2.7), Other::Obstacle(1)),
        ("wrap", post(-8.7), Other::Obstacle(1)),
    ] {
        let spawn = [eastward_from(0.0)];
        let mut world =
            pucks(json!({ "bounds": bounds(edge), "obstacles": obstacles, "spawn": spawn }));
        assert_eq!(contacts_in(&mut world, 9), [(3, 1, other)], "{edge}");
        assert_eq!(world.agents(None).x, [2.0]);
    }
}

#[test]
fn a_bug_that_keeps_pushing_is_reported_once() {
    let mut world = watched(json!({
        "dt": 0.1,
        "prefabs": { "pusher": { "body": { "type": "bug", "radius": 0.02, "drag": 0 }, "brain": "center" } },
        "obstacles": [{ "shape": "circle", "at": [0, 0], "radius": 1 }],
        "spawn": [{ "prefab": "pusher", "at": [-2, 0], "heading": 0 }],
    }));
    let mut bump_count = 0;
    for _ in 0..200 {
        world.step(1);
        bump_count += usize::from(world.agents(None).speed == [0.0]);
    }
    assert!(bump_count > 10);
    assert_eq!(take(&mut world).len(), 1);
}

#[test]
fn a_fast_walker_is_in_contact_with_one_that_turns_it_aside() {
    let body = json!({ "type": "walker", "radius": 0.3, "speed": 1, "speedMultiplier": 1 });
    let east = json!({ "drive": 1, "rules": [{ "type": "formula", "move": "[1, 0]" }] });
    for (y, count) in [(0.1, 1), (0.9, 0)] {
        let mut world = watched(json!({
            "dt": 1,
            "prefabs": { "runner": { "body": body, "steering": east }, "post": { "body": body } },
            "spawn": [{ "prefab": "runner", "at": [0, 0], "heading": 0 }, { "prefab": "post", "at": [5.2, y] }],
        }));
        assert_eq!(contacts_in(&mut world, 20).len(), count, "{y}");
        assert!(world.agents(None).x[0] > 10.0);
    }
}

#[test]
fn a_bird_is_in_contact_with_the_wall_that_turns_it_round() {
    let onward = json!({ "drive": 1, "rules": [{ "type": "formula", "move": "direction" }] });
    for dimensions in [2, 3] {
        for steering in [Value::Null, onward.clone()] {
            let mut bird = glider(0.01, 1.0);
            bird["steering"] = steering;
            let mut world = watched(json!({
                "dt": 1,
                "dimensions": dimensions,
                "bounds": { "type": "walls", "min": [-2.5, -5], "max": [2.5, 5] },
                "prefabs": { "b": bird },
                "spawn": [{ "prefab": "b", "at": [0, 0], "heading": 0 }],
            }));
            assert_eq!(contacts_in(&mut world, 14), [3, 8, 13].map(|tick| (tick, 1, Other::Walls)));
        }
    }
}

#[test]
fn a_bird_is_in_contact_with_the_obstacle_that_it_glances_off() {
    // The rule has no weight, so only the backstop keeps the bird out.
    let rules =
        json!([{ "type": "formula", "move": "[4, 0]" }, { "type": "avoidObstacles", "weight": 0 }]);
    for dimensions in [2, 3] {
        let mut bird = glider(0.01, 4.0);
        bird["steering"] = json!({ "drive": 1, "rules": rules });
        let mut world = watched(json!({
            "dt": 1,
            "dimensions": dimensions,
            "obstacles": [{ "shape": "circle", "at": [6, -0.9], "radius": 1 }],
            "prefabs": { "b": bird },
            "spawn": [{ "prefab": "b", "at": [0, 0], "heading": 0 }],
        }));
        assert_eq!(contacts_in(&mut world, 2), [(2, 1, Other::Obstacle(1))]);
        let agents = world.agents(None);
        assert!(agents.x[0] > 7.1 && agents.y[0] > 0.1, "it ends well clear: {agents:?}");
    }
}

/// Each step is far longer than the gaps, so the collision system searches a tree in place of pairs.
#[test]
fn in_a_crowd_of_very_fast_bugs_each_is_stopped_by_the_nearest_on_its_line() {
    let mut world = pucks(json!({}));
    let mut dice = Dice(5);
    for _ in 0..600 {
        let place = Placement::between([0.0, 0.0], [12.0, 12.0]).heading(dice.between(-3.0, 3.0));
        world.spawn("puck", place).unwrap();
    }
    for _ in 0..200 {
        let place = Placement::between([0.0, 0.0], [12.0, 12.0]).heading(0.0).speed(40.0);
        world.spawn("puck", place).unwrap();
    }
    let agents = world.agents(None);
    let mut expected = std::collections::BTreeSet::new();
    for mover in 600..800 {
        let offset = |other: usize| {
            glam::vec2(agents.x[other] - agents.x[mover], agents.y[other] - agents.y[mover])
        };
        let in_the_way =
            (0..800).filter(|&other| offset(other).x > 0.0 && offset(other).y.abs() < 0.2);
        let nearest = in_the_way.min_by(|&a, &b| offset(a).length().total_cmp(&offset(b).length()));
        expected.extend(nearest.map(|other| (mover.min(other), mover.max(other))));
    }
    assert!(expected.len() > 150);
    let reported = contacts_in(&mut world, 1);
    let after = world.agents(None);
    for a in 0..800 {
        let touches = |&b: &usize| {
            glam::vec2(after.x[a] - after.x[b], after.y[a] - after.y[b]).length() < 0.204
        };
        expected.extend((a + 1..800).filter(touches).map(|b| (a, b)));
    }
    let expected = expected.iter().map(|&(a, b)| (1, agents.id[a], Other::Agent(agents.id[b])));
    assert_eq!(reported, expected.collect::<Vec<_>>());
}
