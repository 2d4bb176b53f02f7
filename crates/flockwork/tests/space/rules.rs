//! Each rule's move against a value that is worked out by hand from `docs/steering.md`.

use crate::*;

/// A world with two prefabs: `me` has this steering, and `them` has no mind.
fn steering_world(steering: Value, obstacles: Value) -> World {
    space(json!({
        "prefabs": {
            "me": { "body": { "radius": 0.4 }, "steering": steering },
            "them": { "groups": ["them"] },
        },
        "obstacles": obstacles,
    }))
}

/// The move of one rule, for a bird that is alone and faces +x.
fn lone_move(rule: Value, at: DVec3, obstacles: Value) -> DVec3 {
    let mut world = steering_world(json!({ "rules": [rule] }), obstacles);
    let id = spawn_at(&mut world, "me", at, DVec3::X);
    rule_moves(&world, id)[0]
}

/// The move of one rule for a bird at the origin that faces +x. One neighbour is 0.9 away and faces
/// up, and one is 0.5 below and faces +y. A third bird is straight above, but out of range.
fn move_among_neighbors(rule: Value) -> DVec3 {
    let mut world = steering_world(json!({ "rules": [rule] }), json!([]));
    spawn_at(&mut world, "me", DVec3::ZERO, DVec3::X);
    spawn_at(&mut world, "them", dvec3(0.3, 0.6, 0.6), DVec3::Z);
    spawn_at(&mut world, "them", dvec3(0.0, 0.0, -0.5), DVec3::Y);
    spawn_at(&mut world, "them", dvec3(0.0, 0.0, 1.6), -DVec3::X);
    rule_moves(&world, 1)[0]
}

/// The offset to the target in [`move_by_target`]. It is 7 long.
const TO_TARGET: DVec3 = dvec3(2.0, 3.0, 6.0);

/// The move of one rule for a bird at the origin, whose target flies this way at a speed of 2.
fn move_by_target(mut rule: Value, target_faces: DVec3) -> DVec3 {
    rule["target"] = json!({ "group": "them" });
    let mut world = steering_world(json!({ "rules": [rule] }), json!([]));
    spawn_at(&mut world, "me", DVec3::ZERO, DVec3::X);
    world.spawn("them", facing_along(TO_TARGET, target_faces).speed(2.0)).unwrap();
    // This one is nearer when seen from above, and further in space.
    spawn_at(&mut world, "them", dvec3(0.0, 0.0, -8.0), DVec3::X);
    rule_moves(&world, 1)[0]
}

#[test]
fn cohesion_is_the_mean_offset_and_steered_cohesion_eases_toward_it() {
    let center = dvec3(0.15, 0.3, 0.05);
    assert_near(move_among_neighbors(json!({ "type": "cohesion" })), center);
    let eased = DVec3::X + (center - DVec3::X) * DT / 0.5;
    assert_near(move_among_neighbors(json!({ "type": "steeredCohesion" })), eased);
}

#[test]
fn alignment_is_the_mean_direction() {
    assert_near(move_among_neighbors(json!({ "type": "alignment" })), dvec3(0.0, 0.5, 0.5));
    let with_self = json!({ "type": "alignment", "includeSelf": true });
    assert_near(move_among_neighbors(with_self), DVec3::ONE / 3.0);
}

#[test]
fn avoidance_lifts_a_bird_off_one_below_it() {
    let push = DVec3::Z * (1.0 - 0.5 / 0.75);
    assert_near(move_among_neighbors(json!({ "type": "avoidance" })), push);
}

#[test]
fn zones_are_shells() {
    let zones = |repulsion: f64| json!({ "type": "zones", "repulsionRadius": repulsion, "orientationRadius": 0.7 });
    assert_near(move_among_neighbors(zones(0.6)), DVec3::Z);
    let social = DVec3::Y + dvec3(1.0, 2.0, 2.0) / 3.0;
    assert_near(move_among_neighbors(zones(0.1)), social.normalize());
}

#[test]
fn the_field_of_view_is_a_cone_round_any_direction() {
    for nearest in [None, Some(20)] {
        for ahead in [DVec3::X, DVec3::Z, -DVec3::Z, TO_TARGET / 7.0] {
            let steering =
                json!({ "fieldOfView": 2, "nearest": nearest, "rules": [{ "type": "cohesion" }] });
            let mut world = steering_world(steering, json!([]));
            spawn_at(&mut world, "me", DVec3::ZERO, ahead);
            let (first, second) = ahead.any_orthonormal_pair();
            let mut seen = Vec::new();
            for side in [first, second, -first, (first - second).normalize()] {
                let at = |angle: f64| ahead * angle.cos() + side * angle.sin();
                seen.push(spawn_at(&mut world, "them", at(0.98), DVec3::X));
                spawn_at(&mut world, "them", at(1.02), DVec3::X);
            }
            let Some(MindView::Steering { mut neighbors, .. }) = world.inspect(1).unwrap().mind
            else {
                panic!("it steers")
            };
            neighbors.sort_unstable();
            assert_eq!(neighbors, seen, "facing {ahead}");
        }
    }
}

#[test]
fn stay_in_radius_is_a_ball() {
    let rule = json!({ "type": "stayInRadius", "center": [2, 3, 6], "radius": 5 });
    assert_near(lone_move(rule.clone(), DVec3::ZERO, json!([])), TO_TARGET * 1.4 * 1.4);
    assert_near(lone_move(rule.clone(), dvec3(2.0, 3.0, 11.0), json!([])), DVec3::Z * -5.0);
    assert_eq!(lone_move(rule, dvec3(2.0, 3.0, 10.4), json!([])), DVec3::ZERO);
}

#[test]
fn seek_flee_and_arrive_go_by_the_distance_in_space() {
    let of = |rule| move_by_target(rule, DVec3::Z);
    assert_near(of(json!({ "type": "seek" })), TO_TARGET / 7.0);
    assert_near(of(json!({ "type": "flee", "radius": 7.1 })), -TO_TARGET / 7.0);
    assert_eq!(of(json!({ "type": "flee", "radius": 6.9 })), DVec3::ZERO);
    assert_near(of(json!({ "type": "arrive", "slowingRadius": 14 })), TO_TARGET / 14.0);
}

#[test]
fn a_target_of_two_numbers_and_the_player_are_on_the_ground() {
    let rules = json!([{ "type": "seek", "target": [3, 0] }, { "type": "seek" }]);
    let mut world = steering_world(json!({ "rules": rules }), json!([]));
    world.set_player(Some([0.0, 3.0])).unwrap();
    spawn_at(&mut world, "me", DVec3::Z * 4.0, DVec3::X);
    assert_near(rule_moves(&world, 1)[0], dvec3(0.6, 0.0, -0.8));
    assert_near(rule_moves(&world, 1)[1], dvec3(0.0, 0.6, -0.8));
}

#[test]
fn pursue_evade_and_interpose_foresee_a_climb() {
    let of = |rule| move_by_target(rule, DVec3::Z);
    // At a top speed of 5 the target is 1.4 seconds away.
    let foreseen = TO_TARGET + DVec3::Z * 2.0 * 1.4;
    assert_near(of(json!({ "type": "pursue", "maxPrediction": 5 })), foreseen.normalize());
    assert_near(of(json!({ "type": "evade" })), -(TO_TARGET + DVec3::Z * 2.0).normalize());
    // The midpoint is (1, 2, 2). It is 0.6 seconds away, and climbs at a speed of 1.
    assert_near(
        of(json!({ "type": "interpose", "other": [0, 1, -2] })),
        dvec3(1.0, 2.0, 2.6) / 4.0,
    );
}

#[test]
fn follow_leader_keeps_its_offset_upright_while_the_leader_climbs() {
    let rule = json!({ "type": "followLeader", "offset": [-1, 0.5, 2], "slowingRadius": 20 });
    // The leader's heading is +y, so its left is −x.
    let to_place = TO_TARGET + dvec3(-0.5, -1.0, 2.0);
    for leader_faces in [DVec3::Y, dvec3(0.0, 0.6, 0.8), dvec3(0.0, 0.28, -0.96)] {
        let keep_pace = leader_faces * 2.0 / 10.0;
        assert_near(move_by_target(rule.clone(), leader_faces), to_place / 20.0 + keep_pace);
    }
}

fn hide_from(hunter: DVec3) -> Value {
    json!({ "type": "hide", "target": hunter.to_array(), "slowingRadius": 100 })
}

#[test]
fn hide_goes_behind_a_sphere_round_a_pillar_and_under_a_roof() {
    let from = dvec3(0.0, 1.0, -2.0);
    let place =
        |hunter, obstacle| from + 100.0 * lone_move(hide_from(hunter), from, json!([obstacle]));
    let sphere = json!({ "shape": "sphere", "at": [0, 0, 4], "radius": 2.5 });
    assert_near(place(dvec3(-2.0, -3.0, -2.0), sphere), dvec3(1.0, 1.5, 7.0));
    let pillar = json!({ "shape": "circle", "at": [3, 4], "radius": 1 });
    assert_near(place(DVec3::Z * 9.0, pillar), dvec3(4.2, 5.6, -2.0));
    let roof = json!({ "shape": "box", "at": [0, 0], "size": [6, 6], "bottom": 2, "top": 2.2 });
    assert_near(place(DVec3::Z * 10.0, roof), DVec3::Z);
}

#[test]
fn hide_picks_the_nearest_place_among_many_spheres() {
    let mut dice = Dice(3);
    for _ in 0..40 {
        let spheres = [(); 40].map(|()| (point_within(&mut dice, 20.0), dice.between(0.2, 6.0)));
        let hunter = point_within(&mut dice, 20.0);
        let from = point_within(&mut dice, 20.0);
        let offsets =
            spheres.map(|(at, radius)| at + (at - hunter).normalize() * (radius + 1.0) - from);
        let nearest = offsets.into_iter().min_by(|a, b| a.length().total_cmp(&b.length())).unwrap();
        let obstacles = spheres.map(
            |(at, radius)| json!({ "shape": "sphere", "at": at.to_array(), "radius": radius }),
        );
        assert_near(lone_move(hide_from(hunter), from, json!(obstacles[..])), nearest / 100.0);
    }
}

#[test]
fn follow_path_aims_along_a_line_that_climbs() {
    let rule = json!({ "type": "followPath", "points": [[0, 0, 0], [4, 6, 12]] });
    let aside = dvec3(0.3, -0.2, 0.0);
    let to_aim = TO_TARGET / 7.0 * 1.5 - aside;
    assert_near(lone_move(rule, TO_TARGET + aside, json!([])), to_aim.normalize());
}

#[test]
fn a_bird_passes_each_corner_of_a_path_whose_floors_lie_above_each_other() {
    let corners = [[0, 0, 0], [8, 0, 0], [8, 0, 6], [0, 0, 6], [0, 0, 12], [8, 0, 12]];
    let steering = json!({ "rules": [{ "type": "followPath", "points": corners }] });
    let mut world = steering_world(steering, json!([]));
    spawn_at(&mut world, "me", DVec3::ZERO, DVec3::X);
    let mut to_pass =
        corners.map(|corner| DVec3::from(corner.map(f64::from))).into_iter().peekable();
    for _ in 0..900 {
        world.step(1);
        to_pass.next_if(|corner| corner.distance(positions(&world)[0]) < 1.5);
    }
    assert_eq!(to_pass.next(), None);
    assert_near(positions(&world)[0], dvec3(8.0, 0.0, 12.0));
}

#[test]
fn a_flow_field_blends_its_layers_and_holds_beyond_them() {
    // A blend of a lattice gives any function that is linear on each axis exactly.
    let flow = |at: DVec3| dvec3(at.z, at.x * at.z - at.y, at.x + at.y) / 10.0;
    let lattice = (0..12).map(|index| [index % 2 * 2, index / 2 % 2 * 4, index / 4 * 3]);
    let vectors: Vec<[f64; 3]> = lattice.map(|at| flow(at.map(f64::from).into()).into()).collect();
    let rule = json!({ "type": "flowField", "min": [0, 0, 0], "max": [2, 4, 6], "columns": 2, "layers": 3, "vectors": vectors });
    for at in
        [dvec3(0.5, 1.0, 2.0), dvec3(1.5, 3.5, 5.0), dvec3(1.0, 1.0, 50.0), dvec3(1.0, 1.0, -5.0)]
    {
        assert_near(lone_move(rule.clone(), at, json!([])), flow(at.with_z(at.z.clamp(0.0, 6.0))));
    }
}

#[test]
fn a_flow_field_of_the_plane_blows_level_at_every_height() {
    let rule = json!({ "type": "flowField", "columns": 2, "vectors": [[1, 0], [0, 1]] });
    for z in [-30.0, 0.0, 7.0] {
        assert_near(lone_move(rule.clone(), dvec3(5.0, 0.0, z), json!([])), dvec3(0.25, 0.75, 0.0));
    }
}

#[test]
fn avoid_walls_minds_the_floor_and_the_ceiling_which_are_at_20_unless_given() {
    let mut world = steering_world(json!({ "rules": [{ "type": "avoidWalls" }] }), json!([]));
    world.set("/bounds", "{ type: walls, min: [-10, -10], max: [10, 10] }").unwrap();
    let high = spawn_at(&mut world, "me", dvec3(9.0, 0.0, 18.0), DVec3::X);
    let low = spawn_at(&mut world, "me", dvec3(0.0, 0.0, -19.25), DVec3::X);
    assert_near(rule_moves(&world, high)[0], dvec3(-2.0 / 3.0, 0.0, -1.0 / 3.0));
    assert_near(rule_moves(&world, low)[0], DVec3::Z * 0.75);
}

#[test]
fn the_ceiling_mirrors_a_bird_or_lets_it_in_at_the_floor() {
    let ahead = dvec3(0.6, 0.0, 0.8);
    for (edge, z, faces) in [("walls", 3.0, ahead.with_z(-0.8)), ("wrap", -3.0, ahead)] {
        let world = &mut space(json!({
            "dt": 1,
            "bounds": { "type": edge, "min": [-9, -9, -5], "max": [9, 9, 5] },
            "prefabs": { "me": { "steering": { "rules": [{ "type": "alignment" }] } } },
        }));
        spawn_at(world, "me", DVec3::Z * 3.0, ahead);
        world.step(1);
        assert_near(positions(world)[0], dvec3(3.0, 0.0, z));
        assert_near(directions(world)[0], faces);
    }
}

#[test]
fn avoid_obstacles_climbs_over_a_sphere_that_lies_low_and_over_a_long_wall() {
    // It casts a ball of 1.75 × 0.4 = 0.7.
    let rule = json!({ "type": "avoidObstacles", "lookAhead": 5 });
    let expected = |distance: f64, normal: DVec3| {
        let urgency = 1.0 - distance / 5.0;
        (DVec3::Z + normal * urgency) * urgency * -normal.x
    };
    // The two centres are 2 apart when they touch, of which 1.2 is in z and so 1.6 in x.
    let sphere = json!([{ "shape": "sphere", "at": [4, 0, -1.2], "radius": 1.3 }]);
    assert_near(lone_move(rule.clone(), DVec3::ZERO, sphere), expected(2.4, dvec3(-0.8, 0.0, 0.6)));
    let wall = json!([{ "shape": "segment", "from": [3, -50], "to": [3, 50], "top": 0.2 }]);
    assert_near(lone_move(rule.clone(), DVec3::ZERO, wall.clone()), expected(2.3, -DVec3::X));
    assert_eq!(lone_move(rule, DVec3::Z, wall), DVec3::ZERO);
}

#[test]
fn wander_turns_smoothly_within_its_rate_and_to_all_sides_alike() {
    for ahead in [DVec3::X, DVec3::Z, TO_TARGET / 7.0] {
        let mut world = steering_world(json!({ "rules": [{ "type": "wander" }] }), json!([]));
        world.spawn("me", facing_along(DVec3::ZERO, ahead).count(1000)).unwrap();
        world.step(1);
        let first = directions(&world);
        assert_even_round(ahead, &first);
        let widest = first.iter().map(|&now| angle_between(ahead, now)).fold(0.0, f64::max);
        assert!((0.8..1.001).contains(&(widest / (3.0 * DT))), "{widest}");
        // In a tick, a rate within ±1 glides by at most 2 · dt / period.
        world.step(1);
        let most_change = 3.0 * DT * (2.0 * DT / 0.7);
        for (first, second) in first.into_iter().zip(directions(&world)) {
            let change = ahead.cross(first).distance(first.cross(second));
            assert!(change < 2.0 * most_change, "{change}");
        }
    }
}

#[test]
fn a_formula_rule_moves_in_z_and_is_not_shortened() {
    let rule = json!({ "type": "formula", "move": "cross(direction, position) + [1, 0, z]" });
    assert_near(lone_move(rule, TO_TARGET, json!([])), dvec3(1.0, -6.0, 9.0));
}

#[test]
fn max_turn_rate_limits_the_angle_between_directions_along_the_shortest_way() {
    let mut dice = Dice(5);
    let target = dvec3(0.0, 300.0, 400.0);
    let steering = json!({ "rules": [{ "type": "seek", "target": target.to_array() }] });
    let mut world = steering_world(steering, json!([]));
    world.set("/prefabs/me/body/maxTurnRate", "30").unwrap();
    // Birds move in fours, and the rest one by one. This count has some of each.
    for _ in 0..103 {
        spawn_at(&mut world, "me", DVec3::ZERO, point_within(&mut dice, 1.0));
    }
    let before = directions(&world);
    world.step(1);
    for (before, after) in before.into_iter().zip(directions(&world)) {
        let turn = angle_between(before, target).min(30.0 * DT);
        let side = target.reject_from(before).normalize();
        assert_near(after, before * turn.cos() + side * turn.sin());
    }
}
