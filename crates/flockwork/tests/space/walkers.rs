//! Walkers and bugs stay on the ground, where they meet the cuts of obstacles.

use crate::*;
use flockwork::{Outcome, SceneAgents};

/// Where a walker ends that sets out from (−6, 0) for the origin, or for a point above it.
fn walk_toward(obstacle: Value) -> DVec3 {
    let mut world = space(json!({
        "prefabs": { "me": {
            "body": { "type": "walker", "speedMultiplier": 1 },
            "steering": { "rules": [{ "type": "arrive", "target": [0, 0, 1], "slowingRadius": 2 }] },
        } },
        "spawn": [{ "prefab": "me", "at": [-6, 0], "heading": 0 }],
        "obstacles": [obstacle],
    }));
    world.step(600);
    assert_eq!((positions(&world)[0].z, directions(&world)[0].z), (0.0, 0.0));
    positions(&world)[0]
}

#[test]
fn a_walker_stops_at_the_cut_of_a_sphere_or_of_an_upright_shape() {
    // The cut of each has a radius of 1.6, and the walker's own is 0.3.
    for obstacle in [
        json!({ "shape": "sphere", "at": [0, 0, 1.2], "radius": 2 }),
        json!({ "shape": "sphere", "at": [0, 0, -1.2], "radius": 2 }),
        json!({ "shape": "circle", "at": [0, 0], "radius": 1.6, "bottom": 0, "top": 0.1 }),
        json!({ "shape": "circle", "at": [0, 0], "radius": 1.6 }),
    ] {
        let end = walk_toward(obstacle.clone());
        assert!((end.length() - 1.9).abs() < 0.02, "{obstacle}: {end}");
    }
}

#[test]
fn a_walker_passes_under_a_roof_or_a_sphere_and_over_a_floor() {
    for obstacle in [
        json!({ "shape": "sphere", "at": [-2, 0, 2.1], "radius": 2 }),
        json!({ "shape": "box", "at": [0, 0], "size": [4, 4], "bottom": 0.1, "top": 0.12 }),
        json!({ "shape": "box", "at": [0, 0], "size": [4, 4], "top": 0 }),
    ] {
        let end = walk_toward(obstacle.clone());
        assert!(end.length() < 0.01, "{obstacle}: {end}");
    }
}

#[test]
fn a_route_goes_round_cuts_and_through_a_door_under_its_lintel() {
    let wall = |from: f64, to: f64, bottom: f64| json!({ "shape": "segment", "from": [0, from], "to": [0, to], "thickness": 0.3, "bottom": bottom, "top": 3 });
    let scene = json!({
        "dimensions": 3,
        "bounds": { "type": "walls", "min": [-10, -8], "max": [10, 8] },
        "assets": { "errand.behavior": "{ sequence: [aim, find_path, { move_along_path: { child: move_to } }, running] }" },
        "prefabs": { "me": { "body": { "type": "walker", "speedMultiplier": 1 }, "behavior": "errand" } },
        "obstacles": [
            wall(-8.0, 4.0, 0.0),
            wall(4.0, 6.0, 2.0),
            wall(6.0, 8.0, 0.0),
            { "shape": "sphere", "at": [-3, 2, 1], "radius": 2 },
            { "shape": "sphere", "at": [6, 0, 4], "radius": 3 },
        ],
    });
    let mut world = world(scene);
    world
        .define_action("aim", |_, _, tools| {
            tools.set_target([6.0, 0.0]);
            Outcome::Success
        })
        .unwrap();
    world.spawn("me", Placement::at([-7.0, 0.0])).unwrap();
    world.step(900);
    assert!(positions(&world)[0].distance(DVec3::X * 6.0) < 0.3, "{}", positions(&world)[0]);
}

#[test]
fn walkers_and_bugs_do_in_space_just_what_they_do_in_the_plane() {
    let run = |dimensions: u32| {
        let mut world = world(json!({
            "dimensions": dimensions,
            "bounds": { "type": "walls", "min": [-6, -6], "max": [6, 6] },
            "spawn": [{ "prefab": "deer", "count": 40 }, { "prefab": "bug", "count": 20 }],
            "obstacles": [{ "shape": "circle", "at": [2, 1], "radius": 1.5 }],
        }));
        world.step(400);
        world.agents(None)
    };
    let flat = run(2);
    let lifted = run(3);
    assert_eq!((lifted.z, lifted.pitch), (vec![0.0; 60], vec![0.0; 60]));
    assert_eq!((lifted.x, lifted.y, lifted.heading), (flat.x, flat.y, flat.heading));
}

#[test]
fn a_walker_senses_birds_by_their_distance_in_space() {
    let mut world = space(json!({
        "prefabs": { "me": { "body": { "type": "walker" }, "steering": { "rules": [{ "type": "cohesion" }] } } },
        "spawn": [{ "prefab": "me", "at": [0, 0] }, { "prefab": "bird", "at": [0, 1, 1] }, { "prefab": "bird", "at": [1, 0, 2] }],
    }));
    world.step(1);
    assert_near(directions(&world)[0], DVec3::Y);
}

#[test]
fn a_solid_spawn_off_the_ground_is_refused() {
    for (placement, pointer) in [
        (Placement::at_xyz([0.0, 0.0, 2.0]), "/at"),
        (Placement::between_xyz([0.0, 0.0, 1.0], [5.0, 5.0, 2.0]), "/min"),
        (Placement::default().pitch(0.5), "/pitch"),
    ] {
        let error = space(json!({})).spawn("deer", placement).unwrap_err();
        assert_eq!(error.pointer(), Some(pointer));
    }
}

#[test]
fn bounds_that_leave_out_the_ground_let_no_agent_become_solid() {
    for edge in ["walls", "wrap"] {
        let mut world = space(json!({
            "bounds": { "type": edge, "min": [-9, -9, 5], "max": [9, 9, 9] },
            "prefabs": { "flier": {}, "lander": { "body": { "type": "walker" } } },
            "spawn": [{ "prefab": "flier", "count": 3 }],
        }));
        for (pointer, value, fault) in [
            ("/prefabs/flier/body/type", "walker", "/prefabs/flier/body/type"),
            ("/prefabs/flier/update", "[{ become: lander }]", "/prefabs/lander/body/type"),
            ("/update", "[{ spawn: { prefab: lander } }]", "/prefabs/lander/body/type"),
            ("/spawn/0/prefab", "lander", "/spawn/0/prefab"),
        ] {
            assert_eq!(world.set(pointer, value).unwrap_err().pointer(), Some(fault));
        }
        // A file is taken in, but living agents keep their bodies.
        world.load_asset("flier.prefab", "{ parent: lander }").unwrap();
        world.step(1);
        assert_eq!(restored(&world).inspect(1).unwrap().body, "bird");
    }
}

#[test]
fn birds_that_were_spawned_aloft_and_made_walkers_are_saved_on_the_ground() {
    let mut world = space(json!({
        "prefabs": { "me": {} },
        "spawn": [
            { "prefab": "me", "count": 5, "at": [0, 0, 9], "radius": 3, "pitch": 1 },
            { "prefab": "me", "count": 5, "min": [5, 5, 5], "max": [9, 9, 9] },
            { "prefab": "me", "count": 0, "at": [0, 0, 9] },
        ],
    }));
    world.set("/prefabs/me/body/type", "walker").unwrap();
    for agents in [SceneAgents::Living, SceneAgents::Placed] {
        let copy = World::new(&world.scene_with(agents).unwrap(), None).unwrap();
        assert_eq!(copy.agents(None).z, [0.0; 10]);
    }
}
