//! `spawn_table`.

use crate::{assert_close, places, replayed, world};
use flockwork::{ErrorCode, Functions, Placement, SpawnColumns, World};
use serde_json::{Value, json};

#[test]
fn each_row_becomes_an_agent_with_its_place_motion_and_vars() {
    for parent in ["bird", "deer", "bug"] {
        let vars = json!({ "energy": 5, "age": "x + 10" });
        let mut world = world(json!({ "prefabs": { "own": { "parent": parent, "vars": vars } } }));
        world.spawn("own", Placement::at([9.0, 9.0])).unwrap();
        let columns = SpawnColumns::new(&[1.0, -2.5], &[0.1, 4.0])
            .heading(&[0.5, -3.0])
            .speed(&[0.25, 0.0])
            .var("energy", &[7.0, -1e9]);
        assert_eq!(world.spawn_table("own", columns).unwrap(), [2, 3]);

        let agents = world.agents(None);
        assert_eq!(places(&world)[1..], [[1.0, 0.1], [-2.5, 4.0]]);
        assert_close(&agents.heading[1..], &[0.5, -3.0]);
        assert_close(&agents.speed[1..], &[0.25, 0.0]);
        assert_eq!(agents.var("energy").unwrap(), [5.0, 7.0, -1e9]);
        assert_eq!(agents.var("age").unwrap(), [19.0, 11.0, 7.5]);
        assert_eq!(world.messages(), [""; 0]);
    }
}

#[test]
fn a_table_gives_the_run_that_single_spawns_give() {
    for prefab in ["orangeBird", "deer", "bug"] {
        let mut by_table = world(json!({}));
        let mut by_one = world(json!({}));
        by_table.spawn_table(prefab, SpawnColumns::new(&[0.0, 1.0], &[0.5, 0.25])).unwrap();
        by_one.spawn(prefab, Placement::at([0.0, 0.5])).unwrap();
        by_one.spawn(prefab, Placement::at([1.0, 0.25])).unwrap();
        by_table.step(20);
        by_one.step(20);
        assert_eq!(by_table.hash(), by_one.hash(), "{prefab}");
    }
}

#[test]
fn birds_in_space_take_a_z_and_a_pitch_and_wrapped_places_come_round() {
    let bounds = json!({ "type": "wrap", "min": [0, 0, 0], "max": [10, 10, 10] });
    let mut world = world(json!({ "dimensions": 3, "bounds": bounds }));
    let columns = SpawnColumns::new(&[1.0, 23.0], &[2.0, -1.0]).z(&[3.0, 14.0]).pitch(&[0.5, -1.0]);
    world.spawn_table("bird", columns).unwrap();
    assert_eq!(places(&world), [[1.0, 2.0], [3.0, 9.0]]);
    assert_eq!(world.agents(None).z, [3.0, 4.0]);
    assert_close(&world.agents(None).pitch, &[0.5, -1.0]);
    assert!(world.messages()[0].starts_with("Wrapped 1 of 2 places"));

    let columns = SpawnColumns::new(&[10.0, 1.0, -1.0], &[0.0, 1.0, 1.0]).z(&[10.0, 11.0, 1.0]);
    world.spawn_table("bird", columns).unwrap();
    let message = world.messages().remove(0);
    assert!(message.starts_with("Wrapped 2 of 3") && message.contains("index 1"), "{message}");
}

#[test]
fn a_bad_table_is_refused_at_its_cell_and_changes_nothing() {
    let two = || SpawnColumns::new(&[0.0, 1.0], &[0.0, 1.0]);
    let cases = [
        (2, "own", SpawnColumns::new(&[0.0, 1.0], &[0.0]), "/y"),
        (2, "own", SpawnColumns::new(&[0.0, f32::NAN], &[0.0, 0.0]), "/x/1"),
        (2, "own", SpawnColumns::new(&[0.0, 1.0], &[0.0, 20.5]), "/y/1"),
        (2, "own", two().speed(&[-1.0, 0.0]), "/speed/0"),
        (2, "own", two().heading(&[0.0, 2e6]), "/heading/1"),
        (2, "own", two().z(&[0.0, 0.0]), "/z"),
        (2, "own", two().var("energy", &[0.0, f32::INFINITY]), "/vars/energy/1"),
        (2, "own", two().var("energy", &[0.0]), "/vars/energy"),
        (2, "own", two().var("enrgy", &[0.0, 0.0]), "/vars/enrgy"),
        (2, "nobody", two(), "/prefab"),
        (3, "own", two().z(&[0.0, 1.0]), "/z/1"),
        (3, "bird", two().z(&[-21.0, 1.0]), "/z/0"),
        (3, "bird", two().pitch(&[0.0, 2.0]), "/pitch/1"),
    ];
    for (dimensions, prefab, columns, pointer) in cases {
        let mut world = world(json!({
            "dimensions": dimensions,
            "bounds": { "type": "walls" },
            "prefabs": { "own": { "parent": "deer", "vars": { "energy": 1 } } },
        }));
        let before = (world.snapshot(), world.recording());
        let error = world.spawn_table(prefab, columns).unwrap_err();
        assert_eq!(error.pointer(), Some(pointer), "{error}");
        assert!(before == (world.snapshot(), world.recording()), "{pointer}");
    }
}

#[test]
fn a_table_of_no_rows_makes_nobody_and_one_of_too_many_is_refused() {
    let mut world = world(json!({}));
    assert_eq!(world.spawn_table("deer", SpawnColumns::new(&[], &[])).unwrap(), [0; 0]);
    let zeros = vec![0.0; 2_000_001];
    let error = world.spawn_table("deer", SpawnColumns::new(&zeros, &zeros)).unwrap_err();
    assert_eq!(error.code(), ErrorCode::Limit);
}

#[test]
fn a_recording_holds_columns_as_base64_and_may_hold_them_as_lists() {
    let mut world = world(json!({}));
    world.step(2);
    world.spawn_table("deer", SpawnColumns::new(&[1.0, 1.0], &[-2.0, -2.0])).unwrap();
    world.step(5);
    assert_eq!(replayed(&world).matches_recording(), Some(true));

    let mut recording: Value = serde_json::from_str(&world.recording()).unwrap();
    // 1.0 is 0x3f800000.
    assert_eq!(recording["edits"][0][1]["x"], "AACAPwAAgD8=");
    recording["edits"][0][1]["x"] = json!([1, 1]);
    let copy = World::replay(&recording.to_string(), Functions::new(), None).unwrap();
    assert_eq!(copy.hash(), world.hash());

    recording["edits"][0][1]["x"] = json!("AACA");
    let damaged = World::replay(&recording.to_string(), Functions::new(), None).unwrap();
    assert_eq!((damaged.count(), damaged.matches_recording()), (0, Some(false)));
}
