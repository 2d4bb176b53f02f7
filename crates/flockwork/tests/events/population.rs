//! Births, deaths, changes of prefab and hits.

use crate::*;
use EventKind::{Become, Birth, Contact, Death, Hit};
use Other::{Agent, Nothing};
use std::collections::BTreeSet;

#[test]
fn a_models_steps_are_events_in_a_set_order() {
    let mut world = watched(json!({
        "dt": 1,
        "update": [{ "when": "time == 1", "spawn": { "prefab": "old", "at": "[50, 0]" } }],
        "prefabs": {
            "young": { "update": [
                { "when": "time == 1 && id != 2", "become": "old" },
                { "when": "time == 1 && id >= 2 && id <= 3", "spawn": { "prefab": "old" } },
                { "when": "time == 1 && id == 3", "die": true },
            ] },
            "old": {},
        },
        "spawn": ([0, 10, 20, 30].map(|x| json!({ "prefab": "young", "at": [x, 0] }))),
    }));
    world.step(3);
    let expected = [
        (Become, 2, 1, Nothing),
        (Become, 2, 4, Nothing),
        (Death, 2, 3, Nothing),
        (Birth, 2, 5, Agent(2)),
        (Birth, 2, 6, Agent(3)),
        (Birth, 2, 7, Nothing),
        (Contact, 2, 2, Agent(5)),
    ];
    assert_eq!(take(&mut world), expected);
}

#[test]
fn a_birth_that_there_is_no_room_for_is_no_event() {
    let mut world = watched(json!({
        "maxAgents": 2,
        "update": [{ "spawn": { "prefab": "bird", "count": 3, "at": "[random(0, 1000), 0]" } }],
    }));
    world.step(3);
    assert_eq!(take(&mut world), [(Birth, 1, 1, Nothing), (Birth, 1, 2, Nothing)]);
}

#[test]
fn calls_are_events_at_once_and_refused_ones_are_none() {
    let mut world = watched(json!({}));
    world.step(4);
    world.spawn("deer", Placement::disc([0.0, 0.0], 50.0).count(4)).unwrap();
    assert_eq!(take(&mut world), [1, 2, 3, 4].map(|id| (Birth, 4, id, Nothing)));
    world.remove(&[4, 2, 4]).unwrap();
    world.hit(3, 1.0).unwrap();
    world.hit(3, 1000.0).unwrap();
    let expected = [(Death, 2), (Death, 4), (Hit, 3), (Hit, 3), (Death, 3)];
    assert_eq!(take(&mut world), expected.map(|(kind, id)| (kind, 4, id, Nothing)));

    world.remove(&[1, 2]).unwrap_err();
    world.hit(3, 1.0).unwrap_err();
    world.spawn("nobody", Placement::at([0.0, 0.0])).unwrap_err();
    world.command("spawnPrefab nobody").unwrap_err();
    assert_eq!(take(&mut world), []);
}

#[test]
fn events_alone_tell_who_is_alive_through_commands_and_respawns() {
    let mut world = watched(json!({
        "spawn": [{ "prefab": "yellowDeer", "count": 3, "radius": 9 }, { "prefab": "bird", "count": 5 }],
        "commands": ["nuke", "spawnPrefab deer 2"],
    }));
    let mut alive: BTreeSet<u32> = world.agents(None).id.into_iter().collect();
    let mut follow = |world: &mut World, births: usize, deaths: usize| {
        let events = take(world);
        for &(kind, _, id, _) in &events {
            assert!(if kind == Birth { alive.insert(id) } else { alive.remove(&id) });
        }
        assert!(alive.iter().eq(&world.agents(None).id));
        assert_eq!(events.len(), births + deaths);
    };
    world.command("spawnPrefab yellowDeer 4").unwrap();
    follow(&mut world, 4, 0);
    world.command("nuke").unwrap();
    follow(&mut world, 0, 4);
    world.set("/prefabs/bird/body/radius", "0.1").unwrap();
    follow(&mut world, 0, 0);
    // The scene's own `nuke` removes three deer within the same edit.
    world.set("/spawn/1/count", "6").unwrap();
    follow(&mut world, 8, 7);
    world.command("swarm 8").unwrap();
    follow(&mut world, 8, 8);
    world.command("terminate").unwrap();
    follow(&mut world, 0, 8);
}
