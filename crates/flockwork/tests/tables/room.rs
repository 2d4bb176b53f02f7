//! Solid agents that have no room at their places.

use crate::{places, world};
use flockwork::{AgentChange, ErrorCode, Placement, SpawnColumns, World};
use glam::Vec2;
use serde_json::json;

/// The radius of the built-in deer.
const RADIUS: f32 = 0.3;

fn spawn_deer(world: &mut World, wanted: &[[f32; 2]]) -> flockwork::Result<Vec<u32>> {
    let (x, y): (Vec<f32>, Vec<f32>) = wanted.iter().map(|&[x, y]| (x, y)).unzip();
    world.spawn_table("deer", SpawnColumns::new(&x, &y))
}

fn points(world: &World) -> Vec<Vec2> {
    places(world).into_iter().map(Vec2::from).collect()
}

/// `side` is that of a wrapped square, or else infinite.
fn assert_apart(world: &World, side: f32) {
    let points = points(world);
    for (index, one) in points.iter().enumerate() {
        for other in &points[..index] {
            let direct = (*one - *other).abs();
            let distance = direct.min(side - direct).length();
            assert!(distance > 2.0 * RADIUS - 1e-4, "{one} overlaps {other}");
        }
    }
}

#[test]
fn a_slight_overlap_is_mended_by_a_slight_move_that_takes_no_later_rows_place() {
    let mut world = world(json!({}));
    let wanted = [[0.0, 0.0], [0.55, 0.0], [0.55, 0.62], [0.55, -0.62], [5.0, 5.0]];
    spawn_deer(&mut world, &wanted).unwrap();
    for (row, place) in points(&world).into_iter().enumerate() {
        let moved = place.distance(wanted[row].into());
        assert!(if row == 1 { moved < RADIUS } else { moved == 0.0 }, "row {row} moved by {moved}");
    }
    assert_apart(&world, f32::INFINITY);
    let messages = world.messages();
    assert!(messages.len() == 1 && messages[0].starts_with("Moved 1 of 5"), "{messages:?}");
}

#[test]
fn a_grid_of_bodies_that_touch_stays_as_it_is_given() {
    let mut world = world(json!({}));
    let wanted: Vec<_> =
        (0..100).map(|n| [n % 10, n / 10].map(|cell| (f64::from(cell) * 0.6) as f32)).collect();
    spawn_deer(&mut world, &wanted).unwrap();
    assert_eq!(places(&world), wanted);
    assert_eq!(world.messages(), [""; 0]);
    world.step(250);
    assert_ne!(places(&world), wanted);
    assert_apart(&world, f32::INFINITY);
}

#[test]
fn an_agent_can_be_set_back_on_a_place_where_it_touches_others() {
    let mut world = world(json!({}));
    let wanted = [[0.0, 0.0], [0.6, 0.0], [1.2, 0.0]];
    spawn_deer(&mut world, &wanted).unwrap();
    let mut put = |at: [f64; 2]| world.set_agent(2, AgentChange::default().at(at));
    put([5.0, 5.0]).unwrap();
    assert_eq!(put([0.59, 0.0]).unwrap_err().code(), ErrorCode::NoRoom);
    put([0.6, 0.0]).unwrap();
    assert_eq!(places(&world), wanted);
}

#[test]
fn a_crowd_at_one_point_or_in_one_patch_becomes_a_dense_disc() {
    const COUNT: usize = 1000;
    let patch = |n: usize| [(n * 37 % 101) as f32 * 0.04 - 2.0, (n * 53 % 97) as f32 * 0.04 - 2.0];
    for wanted in [vec![[0.0, 0.0]; COUNT], (0..COUNT).map(patch).collect()] {
        let mut world = world(json!({}));
        spawn_deer(&mut world, &wanted).unwrap();
        assert_apart(&world, f32::INFINITY);
        let farthest = points(&world).into_iter().map(Vec2::length).fold(0.0, f32::max);
        let covered_share = COUNT as f32 * RADIUS * RADIUS / (farthest * farthest);
        assert!(covered_share > 0.35, "they cover {covered_share} of their disc");
    }
}

#[test]
fn they_keep_clear_of_obstacles_walls_and_those_who_are_there() {
    let mut world = world(json!({
        "bounds": { "type": "walls", "min": [-900, -900], "max": [900, 900] },
        "obstacles": [{ "shape": "circle", "at": [0, 0], "radius": 500 }],
    }));
    world.spawn("deer", Placement::at([600.0, 600.0])).unwrap();
    spawn_deer(&mut world, &[[100.0, 0.0], [900.0, 0.0], [600.0, 600.0]]).unwrap();
    let [resident, from_obstacle, from_wall, from_resident] = points(&world)[..] else { panic!() };
    assert!(from_obstacle.length() >= 500.0 + RADIUS);
    assert!(from_obstacle.distance(Vec2::new(100.0, 0.0)) < 410.0, "{from_obstacle}");
    assert!((899.5..=900.0 - RADIUS).contains(&from_wall.x));
    assert!((2.0 * RADIUS..2.5 * RADIUS).contains(&resident.distance(from_resident)));
}

#[test]
fn a_crowd_fills_a_wrapped_corner_and_a_long_corridor() {
    let mut wrapped =
        world(json!({ "bounds": { "type": "wrap", "min": [0, 0], "max": [10, 10] } }));
    spawn_deer(&mut wrapped, &[[0.0, 0.0]; 150]).unwrap();
    assert_apart(&wrapped, 10.0);
    let mut corridor =
        world(json!({ "bounds": { "type": "walls", "min": [0, 0], "max": [300, 2] } }));
    spawn_deer(&mut corridor, &[[1.0, 1.0]; 600]).unwrap();
    assert_apart(&corridor, f32::INFINITY);
}

#[test]
fn more_than_fit_are_refused_and_leave_no_trace() {
    let mut world = world(json!({ "bounds": { "type": "walls", "min": [0, 0], "max": [3, 3] } }));
    let before = world.snapshot();
    let error = spawn_deer(&mut world, &[[1.0, 1.0]; 40]).unwrap_err();
    assert_eq!(error.code(), ErrorCode::NoRoom);
    assert!(world.snapshot() == before && world.messages().is_empty());
    spawn_deer(&mut world, &[[1.0, 1.0]]).unwrap();
    assert_eq!(places(&world), [[1.0, 1.0]]);
}
