//! No bird that avoids an obstacle is ever in it or through it, and none is kept from a stop by it.

use crate::*;
use proptest::prelude::*;

/// Runs orange birds that are also pulled to `lure`, and checks each move of each.
fn lure_birds(
    obstacles: Value,
    spawn: Value,
    lure: [f64; 2],
    ticks: u32,
    is_allowed: impl Fn([f64; 2], [f64; 2]) -> bool,
) -> World {
    let mut world = world(json!({ "obstacles": obstacles, "spawn": [spawn] }));
    // This takes the place of the rule that keeps them near the origin.
    let seek = json!({ "type": "seek", "target": lure, "weight": 30 });
    world.set("/prefabs/orangeBird/steering/rules/3", &seek.to_string()).unwrap();
    for tick in 0..ticks {
        let before = positions(&world, None);
        world.step(1);
        for (from, to) in before.into_iter().zip(positions(&world, None)) {
            assert!(is_allowed(from, to), "tick {tick}: {from:?} to {to:?}");
        }
    }
    world
}

fn distance_to_segment(point: [f64; 2], from: [f64; 2], to: [f64; 2]) -> f64 {
    let dx = to[0] - from[0];
    let dy = to[1] - from[1];
    let along = ((point[0] - from[0]) * dx + (point[1] - from[1]) * dy) / (dx * dx + dy * dy);
    let share = along.clamp(0.0, 1.0);
    distance(point, [from[0] + share * dx, from[1] + share * dy])
}

#[test]
fn a_bird_flying_head_on_turns_in_time_and_flies_on() {
    for obstacle in [
        json!({ "shape": "circle", "at": [6, 0], "radius": 2 }),
        json!({ "shape": "box", "at": [6, 0], "size": [4, 4] }),
        json!({ "shape": "segment", "from": [4, -2], "to": [4, 2] }),
        json!({ "shape": "polygon", "points": [[4, 0], [8, 2], [8, -2]] }),
    ] {
        let mut world = world(json!({ "obstacles": [obstacle] }));
        spawn_at(&mut world, "orangeBird", [0.0, 0.0], 0.0);
        spawn_at(&mut world, "blueBird", [0.0, 0.0], 0.0);
        for _ in 0..120 {
            let before = position(&world, 1);
            world.step(1);
            // A full step shows that it steered clear: a bird that hits an obstacle is stopped short.
            assert!(distance(before, position(&world, 1)) > 4.99 / 60.0, "{obstacle}");
            assert!(distance(position(&world, 1), [4.0, 0.0]) > 0.28);
        }
        assert_near(position(&world, 2), [10.0, 0.0]);
    }
}

#[test]
fn two_thousand_birds_do_not_get_through_a_thin_wall() {
    let wall =
        json!([{ "shape": "segment", "from": [0, -500], "to": [0, 500], "thickness": 0.05 }]);
    let crowd = json!({ "prefab": "orangeBird", "count": 2000, "min": [-6, -8], "max": [-0.5, 8] });
    let world = lure_birds(wall, crowd, [3.0, 0.0], 300, |_, to| to[0] < -0.025);
    assert!(positions(&world, None).iter().filter(|place| place[0] > -0.6).count() > 1000);
}

#[test]
fn a_crowd_driven_into_a_sharp_corner_stays_in_it() {
    let walls = [
        json!([
            { "shape": "segment", "from": [5, 0], "to": [-95, 30] },
            { "shape": "segment", "from": [5, 0], "to": [-95, -30] },
        ]),
        json!([
            { "shape": "polygon", "points": [[5, 0], [-95, 30], [9, 40], [9, -40], [-95, -30]] },
        ]),
    ];
    for corner in walls {
        let crowd = json!({ "prefab": "orangeBird", "count": 150, "at": [-5, 0], "radius": 2 });
        lure_birds(corner, crowd, [8.0, 0.0], 500, |_, to| to[1].abs() < 0.3 * (5.0 - to[0]));
    }
}

#[test]
fn a_lone_bird_finds_its_way_out_of_a_corner() {
    let mut world = world(json!({
        "obstacles": [
            { "shape": "segment", "from": [5, 0], "to": [0, 5] },
            { "shape": "segment", "from": [5, 0], "to": [0, -5] },
        ],
    }));
    spawn_at(&mut world, "orangeBird", [0.0, 0.0], 0.0);
    world.step(180);
    assert!(position(&world, 1)[0] < -1.0);
}

#[test]
fn a_bird_that_covers_many_walls_in_a_tick_is_stopped_by_the_first() {
    // With a weight of 0 it does not steer round the wall, but still collides with it.
    let rules = json!([{ "type": "alignment" }, { "type": "avoidObstacles", "weight": 0 }]);
    let mut world = world(json!({
        "prefabs": {
            "shot": { "body": { "maxSpeed": 6000 }, "steering": { "drive": 1e4, "rules": rules } },
        },
        "obstacles": [{ "shape": "segment", "from": [9, -1e4], "to": [9, 1e4] }],
    }));
    spawn_at(&mut world, "shot", [0.0, 0.0], 0.2);
    world.step(20);
    let [x, y] = position(&world, 1);
    assert!(x < 9.0, "it stays on its side of the wall");
    assert!(y > 100.0, "it slides along the wall");
}

/// How deep a point is in the circle, the box and the segment of the released `three-flocks`.
/// A depth is negative outside.
fn depths_in_obstacles(point: [f64; 2]) -> [f64; 3] {
    let x = point[0] + 7.5;
    let y = point[1] - 3.0;
    let (sin, cos) = 0.5f64.sin_cos();
    let along_box = x * cos + y * sin;
    let across_box = y * cos - x * sin;
    [
        2.8 - distance(point, [5.5, 4.5]),
        (1.8 - along_box.abs()).min(1.1 - across_box.abs()),
        0.1 - distance_to_segment(point, [-2.0, -6.0], [2.0, -9.0]),
    ]
}

#[test]
fn the_orange_flock_keeps_out_of_the_scenes_obstacles_and_the_blue_one_does_not() {
    let mut crossed = [false; 3];
    for seed in 1..=4 {
        let mut world = World::new(&released_scene("three-flocks"), Some(seed)).unwrap();
        for _ in 0..3600 {
            world.step(1);
            for bird in positions(&world, Some("orange")) {
                assert!(depths_in_obstacles(bird).iter().all(|&depth| depth < 0.0));
            }
            for bird in positions(&world, Some("blue")) {
                for (is_crossed, depth) in crossed.iter_mut().zip(depths_in_obstacles(bird)) {
                    *is_crossed |= depth > 0.0;
                }
            }
        }
    }
    assert_eq!(crossed, [true; 3]);
}

#[test]
fn one_that_an_obstacle_is_dropped_on_is_put_out_by_the_nearest_way() {
    let mut world = world(json!({}));
    spawn_at(&mut world, "orangeBird", [0.0, 1.0], 0.0);
    spawn_at(&mut world, "greenDeer", [0.0, -1.0], 0.0);
    world.add_obstacle(r#"{ "shape": "box", "at": [0, 0], "size": [10, 4] }"#).unwrap();
    world.step(1);
    assert!(distance(position(&world, 1), [0.0, 2.28]) < 0.01);
    assert!(distance(position(&world, 2), [0.0, -2.3]) < 0.01);

    // The nearest way out of each of these circles leads into the other.
    let centers = [[-1.0, 2.3], [1.0, 2.3]];
    for center in centers {
        let circle = json!({ "shape": "circle", "at": center, "radius": 3 });
        world.add_obstacle(&circle.to_string()).unwrap();
    }
    world.step(1);
    let bird = position(&world, 1);
    assert!(centers.iter().all(|&center| distance(bird, center) > 3.0));
    assert!(bird[1] > 2.0, "it is not put back into the box");
}

#[test]
fn an_obstacle_just_across_a_wrapped_edge_is_not_entered() {
    let mut world = world(json!({
        "bounds": { "type": "wrap", "min": [0, 0], "max": [20, 20] },
        "obstacles": [{ "shape": "circle", "at": [0, 10], "radius": 3 }],
    }));
    // This removes the rule that keeps them near the origin.
    world.set("/prefabs/orangeBird/steering/rules/3", "null").unwrap();
    world.spawn("orangeBird", Placement::disc([15.0, 10.0], 2.0).count(40).heading(0.0)).unwrap();
    for _ in 0..400 {
        world.step(1);
        assert!(positions(&world, None).iter().all(|&bird| distance(bird, [0.0, 10.0]) > 3.0));
    }
}

#[test]
fn a_walker_takes_a_route_through_a_maze_and_finds_none_into_a_pen() {
    // The walls leave their gaps at the top and at the bottom in turn.
    let wall = |index: i32| {
        let [bottom, top] = if index % 2 == 0 { [-5, 2] } else { [-2, 5] };
        let x = 2 * index;
        json!({ "shape": "segment", "from": [x, bottom], "to": [x, top], "thickness": 0.1 })
    };
    let tree = "{ sequence: [
        followCharacter,
        set_target_to_followed_entity,
        { selector: [find_path, { sequence: [{ log: { message: none } }, running] }] },
        { move_along_path: { child: move_to } },
        { log: { message: there } },
        running,
    ] }";
    let mut world = world(json!({
        "bounds": { "type": "walls", "min": [-1, -5], "max": [20, 5] },
        "obstacles": (1..=6).map(wall).collect::<Value>(),
        "assets": { "go.behavior": tree },
        "prefabs": { "runner": { "parent": "deer", "behavior": "go" } },
    }));
    spawn_at(&mut world, "runner", [0.0, 0.0], 0.0);
    world.set_player(Some([18.0, 0.0])).unwrap();
    world.step(4500);
    assert_eq!(world.messages(), ["there"]);
    assert!(distance(position(&world, 1), [18.0, 0.0]) < 0.3);

    world.add_obstacle(r#"{ "shape": "segment", "from": [15, -5], "to": [15, 5] }"#).unwrap();
    spawn_at(&mut world, "runner", [0.0, 0.0], 0.0);
    world.step(1);
    assert_eq!(world.messages(), ["none"]);
}

/// Runs one agent that steers by `rule` and avoids `obstacle`. It must come to rest at `stop`, and
/// hardly ever turn about on the way.
#[track_caller]
fn assert_comes_to_rest(
    body: &Value,
    rule: &Value,
    obstacle: Value,
    start: [f64; 2],
    stop: [f64; 2],
) {
    for weight in [1, 5] {
        let rules = json!([rule, { "type": "avoidObstacles", "weight": weight }]);
        let mut world = world(json!({
            "obstacles": [obstacle],
            "prefabs": { "me": { "body": body, "steering": { "rules": rules } } },
        }));
        let me = spawn_at(&mut world, "me", start, 0.0);
        let headings: Vec<f32> =
            samples(&mut world, 1, |world| world.agents(None).heading[0]).take(1200).collect();
        let turns_about =
            headings.windows(2).filter(|pair| (pair[1] - pair[0]).cos() < 0.5).count();
        let case = format!("{body} by {rule} at weight {weight}");
        assert!(turns_about < 10, "{case} turns about {turns_about} times");
        for place in samples(&mut world, 1, |world| position(world, me)).take(60) {
            assert!(distance(place, stop) < 0.02, "{case} is at {place:?}");
        }
    }
}

fn birds_and_a_walker() -> [Value; 3] {
    [
        json!({ "type": "bird" }),
        json!({ "type": "bird", "maxTurnRate": 6 }),
        json!({ "type": "walker", "speedMultiplier": 1 }),
    ]
}

#[test]
fn each_body_comes_to_rest_before_a_wall_by_each_rule_that_stops() {
    let bug = json!({ "type": "bug", "radius": 0.3, "drag": 0.3, "maxAccel": 4, "minAccel": -4 });
    let wall = json!({ "shape": "box", "at": [6, 0], "size": [2, 20] });
    for body in birds_and_a_walker().iter().chain([&bug]) {
        for gap in [2.0, 1.0, 0.4] {
            let x = 5.0 - gap;
            for rule in [
                json!({ "type": "arrive", "target": [x, 0] }),
                json!({ "type": "interpose", "target": [x, 3], "other": [x, -3] }),
                json!({ "type": "followLeader", "target": [x + 1.0, 0] }),
                json!({ "type": "followPath", "points": [[-8, 0], [x, 0]] }),
                json!({ "type": "hide", "target": [20, 0], "distance": gap }),
            ] {
                assert_comes_to_rest(body, &rule, wall.clone(), [-8.0, 0.2], [x, 0.0]);
            }
        }
    }
}

#[test]
fn a_bird_whose_target_is_in_a_wall_or_too_near_it_rests_against_the_wall() {
    let wall = json!({ "shape": "box", "at": [6, 0], "size": [2, 20] });
    for x in [4.9, 5.5] {
        let rule = json!({ "type": "arrive", "target": [x, 0] });
        assert_comes_to_rest(&json!({}), &rule, wall.clone(), [-8.0, 0.2], [5.0 - 0.28, 0.0]);
    }
}

#[test]
fn one_that_hides_goes_round_the_obstacle_to_its_place() {
    for body in &birds_and_a_walker() {
        for obstacle in [
            json!({ "shape": "box", "at": [6, 0], "size": [2, 4] }),
            json!({ "shape": "circle", "at": [6.5, 0], "radius": 1.5 }),
        ] {
            let rule = json!({ "type": "hide", "target": [20, 0] });
            assert_comes_to_rest(body, &rule, obstacle, [12.0, 0.2], [4.0, 0.0]);
        }
    }
}

/// A line of some length and direction, which hides an agent if `is_cover`.
#[derive(Clone, Debug)]
struct Fence {
    middle: [f64; 2],
    half: [f64; 2],
    is_cover: bool,
}

impl Fence {
    fn obstacle(&self) -> Value {
        let end = |side: f64| [0, 1].map(|axis| self.middle[axis] + side * self.half[axis]);
        let layer = if self.is_cover { "cover" } else { "other" };
        json!({ "shape": "segment", "from": end(-1.0), "to": end(1.0), "thickness": 0, "layer": layer })
    }

    /// The point 1 behind it, as the hunter sees it.
    fn hiding_place(&self, hunter: [f64; 2]) -> [f64; 2] {
        let away =
            [0, 1].map(|axis| (self.middle[axis] - hunter[axis]) / distance(self.middle, hunter));
        let depth = (self.half[0] * away[0] + self.half[1] * away[1]).abs();
        [0, 1].map(|axis| self.middle[axis] + away[axis] * (depth + 1.0))
    }
}

fn fences() -> impl Strategy<Value = Vec<Fence>> {
    // A long fence's hiding place can be far from any part of it.
    let half = prop_oneof![
        4 => [0.1..1.0, -1.0..1.0],
        1 => [20.0..60.0, -1.0..1.0],
        1 => [-1.0..1.0, 20.0..60.0],
    ];
    let fence = ([-50.0..50.0, -50.0..50.0], half, prop::bool::weighted(0.8))
        .prop_map(|(middle, half, is_cover)| Fence { middle, half, is_cover });
    prop::collection::vec(fence, 20..120)
}

/// A world whose prefab `me` hides from `hunter`. Its move is a thousandth of the way to its place.
fn hiding_world(obstacles: Value, hunter: [f64; 2]) -> World {
    let rule = json!({ "type": "hide", "target": hunter, "layer": "cover", "slowingRadius": 1000 });
    world(
        json!({ "obstacles": obstacles, "prefabs": { "me": { "steering": { "rules": [rule] } } } }),
    )
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn hide_picks_the_nearest_place_among_many_obstacles(
        fences in fences(),
        hunter in [-90.0..90.0, -90.0..90.0],
        starts in prop::collection::vec([-70.0..70.0, -70.0..70.0], 30),
    ) {
        let mut world = hiding_world(fences.iter().map(Fence::obstacle).collect(), hunter);
        for start in starts {
            let me = spawn_at(&mut world, "me", start, 0.0);
            let places = fences.iter().filter(|fence| fence.is_cover).map(|fence| fence.hiding_place(hunter));
            let nearest = places.min_by(|&a, &b| distance(a, start).total_cmp(&distance(b, start)));
            let step = rule_moves(&world, me)[0];
            let picked = [0, 1].map(|axis| start[axis] + 1000.0 * step[axis]);
            prop_assert!(distance(picked, nearest.unwrap()) < 1e-3, "{picked:?} is not {nearest:?}");
        }
    }
}

#[test]
fn among_many_obstacles_hide_breaks_a_tie_by_id_and_flees_if_none_is_cover() {
    let post = |x: f64, y: f64, layer: &str| json!({ "shape": "circle", "at": [x, y], "radius": 0.5, "layer": layer });
    let first_move = |cover: &[Value]| {
        let others = (0..40).map(|index| post(f64::from(index), 30.0, "other"));
        let mut world = hiding_world(others.chain(cover.iter().cloned()).collect(), [-9.0, 0.0]);
        let me = spawn_at(&mut world, "me", [0.0, 0.0], 0.0);
        rule_moves(&world, me)[0]
    };
    for side in [1.0, -1.0] {
        let [_, y] = first_move(&[post(0.0, 4.0 * side, "cover"), post(0.0, -4.0 * side, "cover")]);
        assert!(y * side > 0.0);
    }
    assert_near(first_move(&[]), [1.0, 0.0]);
}
