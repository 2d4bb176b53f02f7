//! The simulation through its Rust interface. Groups, hives and trees are tested in
//! `flockwork-wasm`, where one set of tests runs both natively and in browsers.

// Expected values are worked out with the platform's own functions.
#![allow(clippy::disallowed_methods)]

mod allocation;
mod assets;
mod bugs;
mod flocks;
mod obstacles;
mod papers;
mod public_names;
mod reference;
mod release;
mod rules;
mod saving;
mod scenes;
mod terasology;
mod walkers;

use flockwork::{MindView, Placement, RuleView, World};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

fn world(scene: Value) -> World {
    World::new(&scene.to_string(), Some(1)).unwrap()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A world with the prefab `me`, which steers by these rules.
fn steering(rules: Value) -> World {
    world(
        json!({ "prefabs": { "me": { "groups": ["us"], "steering": { "rules": rules } }, "them": { "groups": ["them"] } } }),
    )
}

fn put(world: &mut World, prefab: &str, at: [f64; 2], heading: f64) -> u32 {
    world.spawn(prefab, Placement::at(at).heading(heading)).unwrap()[0]
}

fn at(world: &World, id: u32) -> [f64; 2] {
    let view = world.view();
    let slot = view.id.iter().position(|&other| other == id).unwrap();
    [view.x[slot].into(), view.y[slot].into()]
}

fn places(world: &World, group: Option<&str>) -> Vec<[f64; 2]> {
    let agents = world.agents(group);
    agents.x.iter().zip(&agents.y).map(|(&x, &y)| [x.into(), y.into()]).collect()
}

fn distance(a: [f64; 2], b: [f64; 2]) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn moves(world: &World, id: u32) -> Vec<[f64; 2]> {
    match world.inspect(id).unwrap().mind {
        Some(MindView::Steering { rules, .. }) => {
            rules.iter().map(|rule: &RuleView| rule.step).collect()
        }
        other => panic!("not steering: {other:?}"),
    }
}

#[track_caller]
fn assert_near(actual: [f64; 2], expected: [f64; 2]) {
    assert!(distance(actual, expected) < 1e-4, "{actual:?} is not {expected:?}");
}
