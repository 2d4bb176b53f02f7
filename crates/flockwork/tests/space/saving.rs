//! Snapshots, recordings and scenes of a world in mid-run, and changes of its dimensions.

use crate::*;
use flockwork::{ErrorCode, SceneAgents, boundary};

const HEADER_BYTES: usize = 28;

fn version_of(snapshot: &[u8]) -> u32 {
    u32::from_le_bytes(snapshot[8..12].try_into().unwrap())
}

/// The medley after some edits, of which the last is a drag that no tick has seen yet.
fn eventful() -> World {
    let mut world = medley();
    world.step(60);
    world.spawn("flocker", Placement::ball([2.0, 2.0, 5.0], 1.0).count(6).pitch(1.0)).unwrap();
    world.set_player(Some([3.0, -2.0])).unwrap();
    world.remove(&[2, 5]).unwrap();
    world.step(40);
    world.set("/obstacles/1/top", "3").unwrap();
    world.step(20);
    world.move_obstacle_xyz(1, [4.5, 3.0, 4.5]).unwrap();
    world
}

#[test]
fn the_medley_reaches_its_golden_hash_without_a_warning() {
    let run = medley_run();
    let mut world = medley();
    world.step(run["ticks"].as_u64().unwrap());
    assert_eq!(world.messages(), [""; 0]);
    assert_eq!(world.hash(), run["hash"]);
}

#[test]
fn a_snapshot_and_a_recording_carry_on_with_the_same_bits() {
    let mut world = eventful();
    assert_eq!(version_of(&world.snapshot()), 4);
    let replayed = World::replay(&world.recording(), Functions::new(), None).unwrap();
    assert_eq!(replayed.matches_recording(), Some(true));
    let copies = [restored(&world), replayed];
    world.step(100);
    for mut copy in copies {
        copy.step(100);
        assert!(copy.snapshot() == world.snapshot());
    }
}

#[test]
fn the_fixture_of_version_4_opens_is_written_again_and_carries_on() {
    let snapshot = fixture("v4/snapshot.flock");
    let expected: Value = serde_json::from_slice(&fixture("v4/snapshot.json")).unwrap();
    let mut world = World::restore(&snapshot, Functions::new()).unwrap();
    assert_eq!(world.hash(), expected["hash"]);
    assert!(world.snapshot() == snapshot, "it writes another snapshot");
    world.step(expected["laterTicks"].as_u64().unwrap());
    assert_eq!(world.hash(), expected["laterHash"]);
}

#[test]
fn the_hash_tells_heights_and_pitches_apart() {
    let hash = |z: f64, pitch: f64| {
        space(json!({ "spawn": [{ "prefab": "bird", "at": [0, 0, z], "heading": 0, "pitch": pitch }] })).hash()
    };
    assert_ne!(hash(1.0, 0.5), hash(2.0, 0.5));
    assert_ne!(hash(1.0, 0.5), hash(1.0, -0.5));
}

#[test]
fn forged_heights_are_refused() {
    let world = space(json!({
        "bounds": { "type": "walls" },
        "spawn": [{ "prefab": "bird", "at": [0, 0, 5], "heading": 0 }, { "prefab": "deer", "at": [0, 0] }],
    }));
    // The payload ends in two lists, each of which is a byte for its length and then its numbers.
    let list = |numbers: &[f32]| {
        let bytes = numbers.iter().flat_map(|number| number.to_le_bytes());
        std::iter::once(numbers.len() as u8).chain(bytes).collect::<Vec<u8>>()
    };
    let snapshot = world.snapshot();
    let true_end = [list(&[5.0, 0.0]), list(&[0.0, 0.0])].concat();
    let start = snapshot[HEADER_BYTES..].strip_suffix(&true_end[..]).unwrap();
    let open = |payload: &[u8], version| {
        let opened = World::restore(&boundary::seal_snapshot(payload, version), Functions::new());
        opened.map(|world| world.agents(None).z).map_err(|error| error.code())
    };
    let forge = |z: &[f32], dir_z: &[f32]| open(&[start, &list(z), &list(dir_z)].concat(), 4);
    assert_eq!(forge(&[-7.0, 0.0], &[0.0, 0.0]), Ok(vec![-7.0, 0.0]));
    for (z, dir_z) in [
        (&[f32::NAN, 0.0][..], &[0.0, 0.0][..]),
        (&[f32::INFINITY, 0.0], &[0.0, 0.0]),
        (&[21.0, 0.0], &[0.0, 0.0]),
        (&[5.0, 1.0], &[0.0, 0.0]),
        (&[5.0, 0.0], &[0.5, 0.0]),
        (&[5.0, 0.0], &[f32::NAN, 0.0]),
        (&[5.0, 0.0], &[0.0, 0.01]),
        (&[5.0], &[0.0, 0.0]),
        (&[5.0, 0.0], &[0.0, 0.0, 0.0]),
        (&[], &[]),
    ] {
        assert_eq!(forge(z, dir_z), Err(ErrorCode::Corrupt), "{z:?}, {dir_z:?}");
    }
    assert_eq!(open(start, 3), Err(ErrorCode::Corrupt));
    assert_eq!(open(start, 4), Err(ErrorCode::Corrupt));

    // A plane world has no heights, even if they follow three empty lists of vars as they should.
    let plane = support::world(json!({ "spawn": [{ "prefab": "bird" }] })).snapshot();
    let with_vars = [&plane[HEADER_BYTES..], &[0; 3]].concat();
    assert_eq!(open(&with_vars, 3), Ok(vec![]));
    assert_eq!(open(&[with_vars, list(&[0.0]), list(&[0.0])].concat(), 4), Err(ErrorCode::Corrupt));
}

#[test]
fn a_damaged_snapshot_is_refused_or_else_runs_and_saves() {
    let snapshot = eventful().snapshot();
    let mut dice = Dice(2);
    let mut refusals = 0;
    for _ in 0..200 {
        // Most of a snapshot's numbers are in its second half.
        let mut damaged = snapshot.clone();
        damaged[snapshot.len() - 1 - dice.below(snapshot.len() / 2)] ^= 1 << dice.below(8);
        assert!(World::restore(&damaged, Functions::new()).is_err(), "the checksum finds it");
        let resealed = boundary::seal_snapshot(&damaged[HEADER_BYTES..], 4);
        let Ok(mut world) = World::restore(&resealed, Functions::new()) else {
            refusals += 1;
            continue;
        };
        world.step(2);
        assert_eq!(restored(&world).hash(), world.hash());
    }
    assert!((10..190).contains(&refusals), "both outcomes are common: {refusals}");
}

#[test]
fn the_scene_of_a_running_world_starts_the_same_run() {
    let mut world = medley();
    world.step(50);
    let mut copy = World::new(&world.scene(), Some(7)).unwrap();
    copy.step(50);
    assert_eq!(copy.hash(), world.hash());
}

#[test]
fn a_scene_with_placed_agents_keeps_their_heights_and_pitches() {
    let world = eventful();
    let copy = World::new(&world.scene_with(SceneAgents::Placed).unwrap(), None).unwrap();
    assert_eq!(copy.get("/obstacles").unwrap(), world.get("/obstacles").unwrap());
    assert_eq!(copy.count(), world.count());
    let placed: Vec<_> = positions(&copy).into_iter().zip(directions(&copy)).collect();
    for (at, way) in positions(&world).into_iter().zip(directions(&world)) {
        let is_same = |(other_at, other_way): &(DVec3, DVec3)| {
            at.distance(*other_at) < 0.01 && way.distance(*other_way) < 0.002
        };
        assert!(placed.iter().any(is_same), "{at}, {way}");
    }
}

#[test]
fn a_running_world_is_lifted_and_flattened_again() {
    let mut world = world(json!({
        "bounds": { "type": "wrap", "min": [-8, -8], "max": [8, 8] },
        "prefabs": { "counter": { "vars": { "far": 0 }, "update": [{ "set": { "far": "length(position)" } }] } },
        "spawn": [{ "prefab": "orangeBird", "count": 40 }, { "prefab": "counter", "count": 5 }, { "prefab": "deer", "count": 5 }],
        "obstacles": [{ "shape": "circle", "at": [2, 1], "radius": 1.5 }],
    }));
    for (dimensions, version) in [(3, 4), (2, 3), (3, 4)] {
        world.step(20);
        world.move_obstacle(1, [f64::from(dimensions), 1.0]).unwrap();
        world.set("/dimensions", &dimensions.to_string()).unwrap();
        let mut copy = restored(&world);
        copy.step(20);
        world.step(20);
        assert_eq!(copy.hash(), world.hash());
        assert_eq!(
            (world.dimensions(), version_of(&world.snapshot()), world.count()),
            (dimensions, version, 50)
        );
        let agents = world.agents(None);
        assert_eq!(
            agents.z.iter().filter(|&&z| z != 0.0).count(),
            if dimensions == 3 { 45 } else { 0 }
        );
        // The formula has been compiled again, for the new dimensions.
        let at = Vec3::new(agents.x[40], agents.y[40], agents.z.get(40).copied().unwrap_or(0.0));
        assert!((agents.var("far").unwrap()[40] - at.length()).abs() < 1e-4);
        assert_eq!(World::new(&world.scene(), None).unwrap().dimensions(), dimensions);
    }
    let replayed = World::replay(&world.recording(), Functions::new(), None).unwrap();
    assert_eq!(replayed.matches_recording(), Some(true));
}

#[test]
fn one_call_changes_the_dimensions_with_the_settings_that_depend_on_them() {
    let mut world = world(json!({ "spawn": [{ "prefab": "bird" }] }));
    let sphere = json!([{ "shape": "sphere", "at": [0, 0, 9], "radius": 1 }]);
    for (values, heights) in [
        (json!({ "/obstacles": sphere, "/spawn/0/at": [1, 2, 3], "/dimensions": 3 }), vec![3.0]),
        (json!({ "/obstacles": [], "/spawn/0/at": [1, 2], "/dimensions": null }), vec![]),
    ] {
        boundary::apply(&mut world, &json!({ "op": "set", "values": values }).to_string()).unwrap();
        assert_eq!(world.agents(None).z, heights);
    }
}
