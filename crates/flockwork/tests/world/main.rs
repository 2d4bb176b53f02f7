//! The simulation through its Rust interface. Groups, hives and trees are tested in
//! `flockwork-wasm`, where one set of tests runs both natively and in browsers.

// Expected values are worked out with the platform's own functions.
#![allow(clippy::disallowed_methods)]

mod allocation;
mod assets;
mod bugs;
mod crowds;
mod dragging;
mod edits;
mod figures;
mod flocks;
mod limits;
mod models;
mod obstacles;
mod papers;
mod paths;
mod public_names;
mod random_edits;
mod reference;
mod release;
mod replies;
mod routes;
mod rules;
mod saving;
mod scenes;
#[path = "../support/mod.rs"]
mod support;
mod terasology;
mod unison;
mod walkers;
mod wrapped_senses;

use flockwork::{Functions, MindView, Placement, World};
use serde_json::{Value, json};
use support::{Dice, restored, seeded, world};

/// The text of a built-in scene as the first release had it. Tests that depend on a scene's tuning
/// use this, since the live one may be retuned.
fn released_scene(name: &str) -> String {
    let path = format!("{}/../../tests/fixtures/v1/scenes/{name}.json", env!("CARGO_MANIFEST_DIR"));
    std::fs::read_to_string(path).unwrap()
}

/// A world with two prefabs: `me` steers by these rules, and `them` has no mind.
fn steering_world(rules: Value) -> World {
    world(json!({
        "prefabs": {
            "me": { "groups": ["us"], "steering": { "rules": rules } },
            "them": { "groups": ["them"] },
        },
    }))
}

/// Spawns one agent, and returns its id.
fn spawn_at(world: &mut World, prefab: &str, at: [f64; 2], heading: f64) -> u32 {
    world.spawn(prefab, Placement::at(at).heading(heading)).unwrap()[0]
}

fn run_commands(world: &mut World, lines: &[&str]) {
    for line in lines {
        world.command(line).unwrap();
    }
}

/// Applies an object of values by JSON Pointer, such as a preset's `set`.
fn set_all(world: &mut World, values: &Value) {
    for (pointer, value) in values.as_object().unwrap() {
        world.set(pointer, &value.to_string()).unwrap();
    }
}

/// Steps a world by `ticks` before each measurement, for as long as measurements are taken.
fn samples<T>(
    world: &mut World,
    ticks: u64,
    measure: impl Fn(&World) -> T,
) -> impl Iterator<Item = T> {
    std::iter::repeat_with(move || {
        world.step(ticks);
        measure(world)
    })
}

fn position(world: &World, id: u32) -> [f64; 2] {
    let view = world.view();
    let slot = view.id.iter().position(|&other| other == id).unwrap();
    [view.x[slot].into(), view.y[slot].into()]
}

/// The positions of all agents, or of those that carry a label, in id order.
fn positions(world: &World, group: Option<&str>) -> Vec<[f64; 2]> {
    let agents = world.agents(group);
    agents.x.iter().zip(&agents.y).map(|(&x, &y)| [x.into(), y.into()]).collect()
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The move that each of an agent's steering rules asks for, before it is shortened and weighted.
fn rule_moves(world: &World, id: u32) -> Vec<[f64; 2]> {
    match world.inspect(id).unwrap().mind {
        Some(MindView::Steering { rules, .. }) => rules.iter().map(|rule| rule.step).collect(),
        other => panic!("not steering: {other:?}"),
    }
}

#[track_caller]
fn assert_near(actual: [f64; 2], expected: [f64; 2]) {
    assert!(distance(actual, expected) < 1e-4, "{actual:?} is not {expected:?}");
}
