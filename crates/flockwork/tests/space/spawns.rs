//! Where spawns put birds, and which way those face.

use crate::*;
use flockwork::ErrorCode;

fn spawned(bounds: Value, placement: Placement) -> World {
    let mut world = space(json!({ "bounds": bounds }));
    world.spawn("bird", placement).unwrap();
    world
}

#[track_caller]
fn assert_fill_box(places: &[DVec3], min: DVec3, max: DVec3) {
    let shares: Vec<DVec3> = places.iter().map(|&at| (at - min) / (max - min)).collect();
    for axis in 0..3 {
        assert_even(&format!("axis {axis}"), shares.iter().map(|share| share[axis]));
    }
    // This is even only if the three axes are independent.
    assert_even("the cube from a corner", shares.iter().map(|share| share.max_element().powi(3)));
}

#[test]
fn a_ball_is_filled_evenly_with_directions_even_over_the_sphere() {
    let center = dvec3(1.0, -2.0, 30.0);
    let world = spawned(json!({}), Placement::ball(center.into(), 4.0).count(5000));
    let offsets: Vec<DVec3> = positions(&world).iter().map(|&at| at - center).collect();
    assert_even("the volume within", offsets.iter().map(|offset| (offset.length() / 4.0).powi(3)));
    assert_even_over_sphere(&offsets.iter().map(|offset| offset.normalize()).collect::<Vec<_>>());
    assert_even_over_sphere(&directions(&world));
}

#[test]
fn a_box_is_filled_evenly_and_so_are_bounds_whose_z_is_left_at_20() {
    let min = dvec3(-1.0, 2.0, 5.0);
    let max = dvec3(3.0, 3.0, 12.0);
    let world = spawned(json!({}), Placement::between_xyz(min.into(), max.into()).count(5000));
    assert_fill_box(&positions(&world), min, max);
    for edge in ["walls", "wrap"] {
        let bounds = json!({ "type": edge, "min": [0, 0], "max": [4, 6] });
        let world = spawned(bounds, Placement::default().count(5000));
        assert_fill_box(&positions(&world), DVec3::Z * -20.0, dvec3(4.0, 6.0, 20.0));
    }
}

#[test]
fn a_ball_that_the_floor_cuts_is_filled_evenly_above_it() {
    let bounds = json!({ "type": "walls", "min": [-9, -9, 0], "max": [9, 9, 9] });
    let places = positions(&spawned(bounds, Placement::ball([0.0; 3], 4.0).count(5000)));
    assert_even("the volume within", places.iter().map(|at| (at.length() / 4.0).powi(3)));
    assert_even("the upper half", places.iter().map(|at| at.normalize().z));
}

#[test]
fn points_of_two_numbers_are_on_the_ground() {
    for placement in [Placement::at([1.0, 2.0]), Placement::between([0.0, 0.0], [4.0, 4.0])] {
        assert_eq!(spawned(json!({}), placement.count(9)).agents(None).z, [0.0; 9]);
    }
}

#[test]
fn a_heading_alone_is_level_and_a_pitch_alone_goes_any_way_round() {
    let facing = |placement| directions(&spawned(json!({}), placement));
    let level = dvec3(2f64.cos(), 2f64.sin(), 0.0);
    assert_near(facing(Placement::default().heading(2.0))[0], level);
    let diving = level * 0.5f64.cos() - DVec3::Z * 0.5f64.sin();
    assert_near(facing(Placement::default().heading(2.0).pitch(-0.5))[0], diving);
    let climbing = facing(Placement::default().pitch(0.5).count(1000));
    assert!(climbing.iter().all(|way| (way.z - 0.5f64.sin()).abs() < 1e-6));
    assert_even_round(DVec3::Z, &climbing);
}

#[test]
fn spacing_holds_in_space_and_across_wrapped_edges() {
    let wrapped = json!({ "type": "wrap", "min": [0, 0, 0], "max": [6, 6, 6] });
    // A disc or a square of these sizes could hold fewer than half as many.
    for (bounds, placement) in [
        (json!({}), Placement::ball([0.0, 0.0, 9.0], 3.5)),
        (json!({}), Placement::at_xyz([0.0, 0.0, 9.0])),
        (wrapped, Placement::default()),
    ] {
        let is_wrapped = bounds["type"] == "wrap";
        let places = positions(&spawned(bounds, placement.spacing(1.0).count(100)));
        assert_eq!(places.len(), 100);
        for (index, &first) in places.iter().enumerate() {
            for &second in &places[..index] {
                let gap = (first - second).abs();
                let gap = if is_wrapped { gap.min(6.0 - gap) } else { gap };
                assert!(gap.length() > 0.9999, "{first} and {second}");
            }
        }
    }
}

#[test]
fn birds_that_cannot_keep_their_spacing_are_refused() {
    let mut world = space(json!({}));
    let error = world.spawn("bird", Placement::ball([0.0; 3], 2.0).spacing(1.0).count(200));
    assert_eq!((error.unwrap_err().code(), world.count()), (ErrorCode::NoRoom, 0));
}
