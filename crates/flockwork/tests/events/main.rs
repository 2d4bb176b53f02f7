//! Events, through the Rust interface.

mod keeping;
mod population;
mod reference;
mod stops;
// The other test programs use the rest of it, whose references need the platform's own functions.
#[allow(dead_code, clippy::disallowed_methods)]
#[path = "../support/mod.rs"]
mod support;
mod touching;

use flockwork::{Event, EventKind, Placement, World};
use serde_json::{Value, json};
use support::{Dice, restored, world};

/// What an event names besides its agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Other {
    Nothing,
    Agent(u32),
    Obstacle(u32),
    Walls,
}

impl Other {
    fn of(event: &Event) -> Self {
        match (event.other, event.obstacle, event.wall) {
            (None, None, false) => Self::Nothing,
            (Some(id), None, false) => Self::Agent(id),
            (None, Some(id), false) => Self::Obstacle(id),
            (None, None, true) => Self::Walls,
            _ => panic!("{event:?} names two things"),
        }
    }
}

/// A world of this scene that keeps events.
fn watched(scene: Value) -> World {
    let mut world = world(scene);
    world.keep_events(true);
    world
}

/// Takes the events, of which none may have been dropped: each one's kind, tick, agent and other.
fn take(world: &mut World) -> Vec<(EventKind, u64, u32, Other)> {
    let events = world.events().unwrap();
    assert_eq!(events.dropped, 0);
    events.list.iter().map(|event| (event.kind, event.tick, event.id, Other::of(event))).collect()
}

/// Runs ticks, and takes the contacts: each one's tick, agent and other.
fn contacts_in(world: &mut World, ticks: u64) -> Vec<(u64, u32, Other)> {
    world.step(ticks);
    let contacts = take(world).into_iter().filter(|&(kind, ..)| kind == EventKind::Contact);
    contacts.map(|(_, tick, id, other)| (tick, id, other)).collect()
}

/// A bird with no mind, which flies straight on at this speed.
fn glider(radius: f64, speed: f64) -> Value {
    json!({ "body": { "type": "bird", "radius": radius, "minSpeed": speed, "maxSpeed": speed } })
}
