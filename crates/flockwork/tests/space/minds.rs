//! Trees and brains in three dimensions.

use crate::*;
use flockwork::{Controls, Me, Neighbor, Outcome, Thing, Tools};
use std::cell::RefCell;
use std::rc::Rc;

/// A world whose prefab `me` has this body and runs this tree.
fn running(tree: &str, body: Value) -> World {
    space(json!({
        "assets": { "own.behavior": tree },
        "prefabs": { "me": { "body": body, "groups": ["us"], "behavior": "own" }, "them": { "groups": ["them"] } },
    }))
}

#[test]
fn a_trees_steer_flies_as_the_same_steering_mind_does() {
    let steering = json!({ "noise": 0.2, "rules": [
        { "type": "seek", "target": [3, 4, 12] }, { "type": "alignment" }, { "type": "avoidance" },
    ] });
    let body = json!({ "maxTurnRate": 4 });
    let by_tree = running(&json!({ "steer": steering }).to_string(), body.clone());
    let by_rules = space(json!({ "prefabs": { "me": { "body": body, "steering": steering } } }));
    let [by_tree, by_rules] = [by_tree, by_rules].map(|mut world| {
        world.spawn("me", Placement::ball([0.0; 3], 2.0).count(21)).unwrap();
        world.step(120);
        positions(&world)
    });
    assert!(by_rules.iter().all(|at| at.z > 3.0));
    assert_eq!(by_tree, by_rules);
}

#[test]
fn a_trees_other_moves_keep_the_height() {
    let errand = "{ sequence: [set_target_nearby_block, find_path, { move_along_path: { child: move_to } }] }";
    for tree in ["{ lookup: { tree: stray } }", "{ lookup: { tree: flock } }", errand] {
        for body in [
            json!({}),
            json!({ "minSpeed": 1 }),
            json!({ "maxTurnRate": 2 }),
            json!({ "minSpeed": 1, "maxTurnRate": 2 }),
        ] {
            let mut world = running(tree, body.clone());
            world.spawn("me", Placement::ball([0.0, 0.0, 9.0], 4.0).count(9)).unwrap();
            let before = positions(&world);
            world.step(600);
            let after = positions(&world);
            for (before, after) in before.iter().zip(&after) {
                assert_eq!(before.z, after.z, "{tree}, {body}");
            }
            assert!(before.iter().zip(&after).any(|(before, after)| before.distance(*after) > 1.0));
        }
    }
}

#[test]
fn a_trees_checks_go_by_the_distance_and_the_height_in_space() {
    for check in ["{ check_nearby: { group: them, radius: 5 } }", "{ check: { formula: 'z < 4' } }"]
    {
        let tree =
            format!("{{ sequence: [{check}, {{ steer: {{ rules: [{{ type: alignment }}] }} }}] }}");
        let mut world = running(&tree, json!({}));
        spawn_at(&mut world, "me", dvec3(3.0, 0.0, 3.9), DVec3::X);
        spawn_at(&mut world, "me", dvec3(-3.0, 0.0, 4.1), DVec3::X);
        spawn_at(&mut world, "them", DVec3::ZERO, DVec3::X);
        world.step(1);
        assert_eq!(world.agents(Some("us")).speed, [5.0, 0.0], "{check}");
    }
}

#[test]
fn an_action_sees_its_height_and_pitch() {
    let mut world = running("note", json!({}));
    let seen = Rc::new(RefCell::new(Vec::new()));
    let notes = seen.clone();
    let note = move |me: &mut Me, _: &str, _: &mut Tools| {
        notes.borrow_mut().push(Vec3::new(me.z, me.pitch, me.heading).as_dvec3());
        Outcome::Success
    };
    world.define_action("note", note).unwrap();
    world.spawn("me", Placement::at_xyz([1.0, 2.0, 3.0]).heading(1.0).pitch(0.5)).unwrap();
    world.step(1);
    assert_near(seen.borrow()[0], dvec3(3.0, 0.5, 1.0));
}

/// A world whose prefab `me` has this body and this brain, which senses as far as 5.
fn thinking(body: Value, brain: impl flockwork::Brain + 'static) -> World {
    let mut world = space(json!({ "bounds": { "type": "wrap" }, "prefabs": { "them": {} } }));
    world.define_brain("own", brain).unwrap();
    world
        .set("/prefabs/me", &json!({ "body": body, "brain": "own", "sensorRadius": 5 }).to_string())
        .unwrap();
    world
}

#[test]
fn a_brain_sees_heights_and_pitches_nearest_first_and_across_the_ceiling() {
    let seen = Rc::new(RefCell::new(Vec::new()));
    let notes = seen.clone();
    let brain = move |me: &mut Me, agents: &[Neighbor], things: &[Thing], tools: &mut Tools| {
        let mut notes = notes.borrow_mut();
        notes.extend([me.z, me.pitch]);
        notes.extend(agents.iter().flat_map(|other| [other.z, other.pitch()]));
        notes.extend(things.iter().map(|thing| thing.z));
        notes.extend(tools.heights().unwrap());
        Controls::default()
    };
    let mut world = thinking(json!({}), brain);
    world.spawn("me", Placement::at_xyz([0.0, 0.0, 18.0]).pitch(0.5)).unwrap();
    for (at, pitch) in
        [([0.0, 0.0, -18.0], 1.0), ([2.0, 0.0, 17.0], -0.25), ([0.0, 0.0, 12.0], 0.0)]
    {
        world.spawn("them", Placement::at_xyz(at).pitch(pitch)).unwrap();
    }
    world.add_obstacle("{ shape: sphere, at: [0, 0, 13], radius: 2 }").unwrap();
    world.add_obstacle("{ shape: circle, at: [0, 0], radius: 2, top: 12 }").unwrap();
    let Some(MindView::Brain { agents, things_z, .. }) = world.inspect(1).unwrap().mind else {
        panic!("it has a brain")
    };
    assert_eq!((agents, things_z), (vec![3, 2], Some(vec![15.0])));
    world.step(1);
    let expected = [18.0, 0.5, 17.0, -0.25, 22.0, 1.0, 15.0, -20.0, 20.0];
    let seen = seen.borrow();
    assert_eq!(seen.len(), expected.len(), "{seen:?}");
    assert!(
        seen.iter().zip(expected).all(|(seen, expected)| (seen - expected).abs() < 1e-5),
        "{seen:?}"
    );
}

#[test]
fn climb_is_a_rate_of_pitch_that_only_a_bird_has() {
    let limited = json!({ "maxTurnRate": 0.75 });
    for (body, climb, pitch) in [
        (json!({}), 0.5, 0.5),
        (json!({}), -1.0, -1.0),
        (json!({}), 4.0, FRAC_PI_2),
        (json!({}), f32::NAN, 0.0),
        (limited, -5.0, -0.75),
        (json!({ "type": "walker" }), 0.5, 0.0),
        (json!({ "type": "bug" }), 0.5, 0.0),
    ] {
        let brain = move |_: &mut Me, _: &[Neighbor], _: &[Thing], _: &mut Tools| {
            Controls::new(1.0, 0.25).with_climb(climb)
        };
        let mut world = thinking(body.clone(), brain);
        spawn_at(&mut world, "me", DVec3::ZERO, DVec3::X);
        world.step(60);
        let agent = world.inspect(1).unwrap();
        assert_near(dvec3(agent.heading, agent.pitch.unwrap(), 0.0), dvec3(0.25, pitch, 0.0));
        assert_eq!(agent.z.unwrap().partial_cmp(&0.0), pitch.partial_cmp(&0.0), "{body}, {climb}");
    }
}

#[test]
fn the_built_in_brain_brings_a_bird_to_the_middle_of_the_field_in_z_too() {
    let mut world = space(json!({
        "bounds": { "type": "walls", "min": [-9, -9, 10], "max": [9, 9, 50] },
        "prefabs": { "me": { "body": { "maxSpeed": 2 }, "brain": "center" } },
        "spawn": [{ "prefab": "me", "count": 10 }],
    }));
    world.step(1200);
    assert!(
        positions(&world).iter().all(|at| at.distance(DVec3::Z * 30.0) < 3.0),
        "{:?}",
        positions(&world)
    );
}
