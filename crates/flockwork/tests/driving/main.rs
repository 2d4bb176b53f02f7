//! Driving a world from a program: `set_agent`, `drive`, `near`, and a world that keeps no journal.

// Expected values are worked out with the platform's own functions.
#![allow(clippy::disallowed_methods)]

mod drive;
mod near;
mod saving;
mod set_agent;
// This uses only a part of what the other tests share.
#[allow(dead_code)]
#[path = "../support/mod.rs"]
mod support;

use flockwork::{AgentChange, Error, ErrorCode, Functions, Placement, World};
use serde_json::{Value, json};
use support::{Dice, restored, world};

/// A prefab of each body.
const BODIES: [&str; 3] = ["bird", "deer", "bug"];

fn empty_world(dimensions: u32) -> World {
    world(json!({ "dimensions": dimensions }))
}

/// Spawns one agent that faces +x, and returns its id.
fn spawn_at(world: &mut World, prefab: &str, at: [f64; 2]) -> u32 {
    world.spawn(prefab, Placement::at(at).heading(0.0)).unwrap()[0]
}

fn change() -> AgentChange {
    AgentChange::default()
}

fn place_of(world: &World, id: u32) -> [f64; 3] {
    let agent = world.inspect(id).unwrap();
    [agent.x, agent.y, agent.z.unwrap_or(0.0)]
}

/// The velocity that an agent really has over the next tick.
fn next_velocity(world: &mut World, id: u32) -> [f64; 3] {
    let before = place_of(world, id);
    world.step(1);
    let after = place_of(world, id);
    [0, 1, 2].map(|axis| (after[axis] - before[axis]) / world.dt())
}

#[track_caller]
fn assert_close<const AXES: usize>(actual: [f64; AXES], expected: [f64; AXES]) {
    let is_close = actual.iter().zip(expected).all(|(part, wanted)| (part - wanted).abs() < 2e-3);
    assert!(is_close, "{actual:?} is not {expected:?}");
}

/// Makes a call that must be refused and must change nothing, and returns its error.
#[track_caller]
fn refusal(world: &mut World, call: impl FnOnce(&mut World) -> flockwork::Result<()>) -> Error {
    let before = (world.snapshot(), world.recording());
    let error = call(world).unwrap_err();
    assert!((world.snapshot(), world.recording()) == before, "{error}");
    error
}
