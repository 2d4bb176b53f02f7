//! Spawning from tables: from columns, and from CSV files.

mod columns;
mod files;
mod room;
mod saving;

use flockwork::{Functions, World};
use serde_json::Value;

fn world(scene: Value) -> World {
    World::new(&scene.to_string(), Some(1)).unwrap()
}

fn replayed(world: &World) -> World {
    World::replay(&world.recording(), Functions::new(), None).unwrap()
}

/// The places of all agents, in the order of their ids.
fn places(world: &World) -> Vec<[f32; 2]> {
    let agents = world.agents(None);
    agents.x.iter().zip(&agents.y).map(|(&x, &y)| [x, y]).collect()
}

#[track_caller]
fn assert_close(actual: &[f32], expected: &[f32]) {
    let is_close = |(a, b): (&f32, &f32)| (a - b).abs() < 1e-5;
    let matches = actual.len() == expected.len() && actual.iter().zip(expected).all(is_close);
    assert!(matches, "{actual:?} is not {expected:?}");
}
