//! Driven worlds in snapshots and recordings.

use crate::support::edit_runs::{check_runs, random_edit, starting_scene};
use crate::*;

fn scene_of_any_dimensions(dice: &mut Dice) -> Value {
    let mut scene = starting_scene(dice);
    scene["dimensions"] = json!(dice.pick(&[2, 3]));
    scene["groups"] = json!([{ "label": "a", "hive": {} }]);
    scene
}

/// Half of the edits are of single agents.
fn edit_of_a_game(dice: &mut Dice, world: &World) -> Value {
    // The oldest and the newest come up again and again, so that edits meet on one agent.
    let alive = [world.agents(None).id, vec![9999]].concat();
    let id = alive[(dice.below(6) + alive.len() * 6 - 4) % alive.len()];
    let [x, y, z] = [(); 3].map(|()| dice.between(-6.5, 6.5));
    let point = dice.pick(&[json!([x, y]), json!([x, y]), json!([x, y, z])]);
    match dice.below(12) {
        0 | 1 => json!({ "op": "drive", "id": id, "velocity": point }),
        2 => json!({ "op": "drive", "id": id }),
        3 => json!({ "op": "setAgent", "id": id, "at": point, "heading": x, "speed": y.abs() }),
        4 => json!({ "op": "setAgent", "id": id, "speedFactor": dice.pick(&[0.0, 1.0, 0.5, 2.5]) }),
        5 => json!({ "op": "setAgent", "id": id, "skin": dice.pick(&["red", "blue"]) }),
        // A crowd of hundreds would take most of this test's time.
        _ => loop {
            let edit = random_edit(dice, world);
            if !edit["line"].as_str().is_some_and(|line| line.ends_with(" 900")) {
                break edit;
            }
        },
    }
}

#[test]
fn whatever_a_driven_world_writes_opens_and_no_read_or_refusal_changes_it() {
    check_runs(24, scene_of_any_dimensions, edit_of_a_game);
}

#[test]
fn a_run_with_drives_rewinds_to_every_tick() {
    let mut world = World::new("menagerie", Some(3)).unwrap();
    let ids = world.agents(None).id;
    let mut dice = Dice(1);
    let mut hashes = Vec::new();
    world.step_with(30, |world| {
        world.drive(dice.pick(&ids), [dice.unit(), dice.unit()]).unwrap();
        world.stop_driving(dice.pick(&ids)).unwrap();
        world.set_agent(dice.pick(&ids), change().speed_factor(dice.unit()).heading(1.0)).unwrap();
        hashes.push((world.tick(), world.hash()));
    });
    assert_eq!(hashes.len(), 30);
    for (tick, hash) in hashes {
        let rewound = World::replay(&world.recording(), Functions::new(), Some(tick)).unwrap();
        assert_eq!(rewound.hash(), hash, "tick {tick}");
    }
}

#[test]
fn the_hash_tells_drives_and_speed_factors_apart() {
    let hash_after = |edit: &dyn Fn(&mut World) -> flockwork::Result<()>| {
        let mut world = empty_world(3);
        spawn_at(&mut world, "bird", [0.0, 0.0]);
        edit(&mut world).unwrap();
        world.hash()
    };
    let mut hashes = vec![
        hash_after(&|_| Ok(())),
        hash_after(&|world| world.drive(1, [0.0, 0.0])),
        hash_after(&|world| world.drive(1, [0.0, 1.0])),
        hash_after(&|world| world.drive(1, [0.0, 0.0, 1.0])),
        hash_after(&|world| world.set_agent(1, change().speed_factor(2.0))),
        hash_after(&|world| world.set_agent(1, change().speed_factor(3.0))),
    ];
    let let_go = hash_after(&|world| world.drive(1, [1.0, 0.0]).and(world.stop_driving(1)));
    assert_eq!(let_go, hashes[0]);
    hashes.sort();
    hashes.dedup();
    assert_eq!(hashes.len(), 6);
}

#[test]
fn a_world_that_keeps_no_journal_records_from_the_present_tick() {
    let mut world = World::new("menagerie", Some(3)).unwrap();
    let mut twin = restored(&world);
    world.stop_recording();
    for each in [&mut world, &mut twin] {
        each.step_with(5, |world| world.drive(1, [1.0, 0.0]).unwrap());
    }
    assert_eq!(world.hash(), twin.hash());

    let recording: Value = serde_json::from_str(&world.recording()).unwrap();
    assert_eq!((&recording["firstTick"], &recording["edits"]), (&json!(5), &json!([])));
    let mut replayed = World::replay(&world.recording(), Functions::new(), None).unwrap();
    assert_eq!(replayed.matches_recording(), Some(true));
    replayed.step(20);
    twin.step(20);
    assert_eq!(replayed.hash(), twin.hash());
}

#[test]
fn the_fixture_of_version_5_opens_is_written_again_and_carries_on() {
    let fixture = |name: &str| {
        std::fs::read(format!("{}/../../tests/fixtures/v5/{name}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
    };
    let snapshot = fixture("snapshot.flock");
    let expected: Value = serde_json::from_slice(&fixture("snapshot.json")).unwrap();
    let mut world = World::restore(&snapshot, Functions::new()).unwrap();
    assert_eq!(world.hash(), expected["hash"]);
    assert!(world.snapshot() == snapshot, "it writes another snapshot");
    world.step(expected["laterTicks"].as_u64().unwrap());
    assert_eq!(world.hash(), expected["laterHash"]);
}
