//! What metrics, lists and the inspector answer.

use crate::*;

#[test]
fn rotation_is_1_for_a_ring_round_any_axis() {
    for axis in [DVec3::Z, DVec3::X, dvec3(2.0, -3.0, 6.0) / 7.0] {
        let mut world = space(json!({}));
        let (first, second) = axis.any_orthonormal_pair();
        let center = dvec3(1.0, 2.0, 30.0);
        for index in 0..12 {
            let angle = f64::from(index) / 12.0 * TAU;
            let outward = first * angle.cos() + second * angle.sin();
            spawn_at(&mut world, "bird", center + outward * 2.0, axis.cross(outward));
        }
        let metrics = world.metrics(None);
        let [x, y] = metrics.centroid.unwrap();
        assert_near(dvec3(x, y, metrics.centroid_z.unwrap()), center);
        let chord = 4.0 * (PI / 12.0).sin();
        assert_near(
            dvec3(metrics.rotation, metrics.polarization, metrics.nearest_distance),
            dvec3(1.0, 0.0, chord),
        );
        assert_eq!(metrics.clusters, 1);
    }
}

#[test]
fn birds_above_each_other_are_apart_unless_the_ceiling_wraps() {
    for (edge, clusters, nearest, height) in [("walls", 2, 39.0, 0.25), ("wrap", 1, 1.0, -19.75)] {
        let mut world = space(json!({ "bounds": { "type": edge } }));
        spawn_at(&mut world, "bird", DVec3::Z * 19.75, DVec3::Z);
        spawn_at(&mut world, "bird", DVec3::Z * -19.25, DVec3::X);
        let metrics = world.metrics(None);
        assert_eq!(metrics.clusters, clusters);
        let actual =
            dvec3(metrics.nearest_distance, metrics.centroid_z.unwrap(), metrics.polarization);
        assert_near(actual, dvec3(nearest, height, 0.5f64.sqrt()));
    }
}

#[test]
fn the_inspector_gives_the_z_of_each_vector_and_foretells_the_move() {
    let rules = json!([{ "type": "seek", "target": [3, 0, 6], "weight": 0.25 }]);
    let mut world = space(json!({ "prefabs": { "me": { "steering": { "rules": rules } } } }));
    world.spawn("me", Placement::at_xyz([0.0, 0.0, 2.0]).pitch(-0.5)).unwrap();
    let agent = serde_json::to_value(world.inspect(1).unwrap()).unwrap();
    for (pointer, expected) in [
        ("/z", 2.0),
        ("/pitch", -0.5),
        ("/mind/rules/0/moveZ", 0.8),
        ("/mind/rules/0/weightedZ", 0.2),
        ("/mind/wantedZ", 2.0),
    ] {
        let actual = agent.pointer(pointer).and_then(Value::as_f64).unwrap();
        assert!((actual - expected).abs() < 1e-6, "{pointer} is {actual}");
    }
    world.step(1);
    let agents = world.agents(None);
    let actual = Vec3::new(agents.z[0], agents.pitch[0], agents.speed[0]).as_dvec3();
    assert_near(actual, dvec3(2.0 + 2.0 * DT, 0.8f64.asin(), 2.5));
}

#[test]
fn the_answers_of_a_plane_world_have_no_third_number() {
    let world = world(json!({ "spawn": [{ "prefab": "bird" }, { "prefab": "bug" }] }));
    let agents = world.agents(None);
    assert_eq!(
        [agents.z.len(), agents.pitch.len(), world.view().z.len(), world.view().dir_z.len()],
        [0; 4]
    );
    let answers =
        json!([world.inspect(1).unwrap(), world.inspect(2).unwrap(), world.metrics(None)])
            .to_string();
    for key in ["\"z\"", "Z\"", "pitch"] {
        assert!(!answers.contains(key), "{answers}");
    }
    assert_eq!(json!(world.measure("[1, 2]").unwrap()), json!([1.0, 2.0]));
    assert!(!world.scene().contains("dimensions"));
}
