//! Worlds of three dimensions, through the Rust interface.

// Expected values are worked out with the platform's own functions.
#![allow(clippy::disallowed_methods)]

mod allocation;
mod directions;
mod dragging;
mod formulas;
mod geometry;
mod minds;
mod obstacles;
mod random_edits;
mod reading;
mod reference;
mod refusals;
mod rules;
mod saving;
mod spawns;
#[path = "../support/mod.rs"]
mod support;
mod walkers;

use flockwork::{Functions, MindView, Placement, World};
use glam::{DVec3, Vec3, dvec3};
use serde_json::{Value, json};
use std::f64::consts::{FRAC_PI_2, PI, TAU};
use support::{Dice, restored, seeded, world};

/// The seconds in a tick, unless a scene gives others.
const DT: f64 = 1.0 / 60.0;

/// A world of this scene in three dimensions, with a fixed seed.
fn space(mut scene: Value) -> World {
    scene["dimensions"] = json!(3);
    world(scene)
}

fn fixture(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../tests/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The golden run whose scene has every rule, every shape, a model, trees and brains.
fn medley_run() -> Value {
    let golden: Value = serde_json::from_slice(&fixture("golden.json")).unwrap();
    let runs = golden["runs"].as_array().unwrap();
    runs.iter().find(|run| run["name"] == "medley-3d").unwrap().clone()
}

fn medley() -> World {
    World::new(&medley_run()["scene"].to_string(), Some(7)).unwrap()
}

/// A spawn at a point, facing along a vector of any length.
fn facing_along(at: DVec3, toward: DVec3) -> Placement {
    let pitch = toward.z.atan2(toward.truncate().length());
    Placement::at_xyz(at.into()).heading(toward.y.atan2(toward.x)).pitch(pitch)
}

/// Spawns one agent, and returns its id.
fn spawn_at(world: &mut World, prefab: &str, at: DVec3, toward: DVec3) -> u32 {
    world.spawn(prefab, facing_along(at, toward)).unwrap()[0]
}

/// Three columns of a view as vectors, in id order.
fn vectors(ids: &[u32], [x, y, z]: [&[f32]; 3]) -> Vec<DVec3> {
    let mut slots: Vec<usize> = (0..ids.len()).collect();
    slots.sort_by_key(|&slot| ids[slot]);
    slots.into_iter().map(|slot| Vec3::new(x[slot], y[slot], z[slot]).as_dvec3()).collect()
}

/// The positions of all agents, in id order.
fn positions(world: &World) -> Vec<DVec3> {
    let view = world.view();
    vectors(view.id, [view.x, view.y, view.z])
}

/// The unit vectors that all agents face along, in id order.
fn directions(world: &World) -> Vec<DVec3> {
    let view = world.view();
    vectors(view.id, [view.dir_x, view.dir_y, view.dir_z])
}

/// The move that each of an agent's steering rules asks for, before it is shortened and weighted.
fn rule_moves(world: &World, id: u32) -> Vec<DVec3> {
    let Some(MindView::Steering { rules, .. }) = world.inspect(id).unwrap().mind else {
        panic!("agent {id} does not steer")
    };
    rules.iter().map(|rule| dvec3(rule.step[0], rule.step[1], rule.step_z.unwrap())).collect()
}

/// The angle between two vectors. Unlike an arc cosine, this is accurate for small ones.
fn angle_between(a: DVec3, b: DVec3) -> f64 {
    a.cross(b).length().atan2(a.dot(b))
}

/// A point of the cube that reaches so far from the origin on each axis.
fn point_within(dice: &mut Dice, reach: f64) -> DVec3 {
    DVec3::from([(); 3].map(|()| dice.between(-reach, reach)))
}

#[track_caller]
fn assert_near(actual: DVec3, expected: DVec3) {
    assert!(actual.distance(expected) < 1e-4, "{actual} is not {expected}");
}

/// Asserts that numbers are spread evenly from 0 to 1, by the test of Kolmogorov and Smirnov.
#[track_caller]
fn assert_even(what: &str, shares: impl Iterator<Item = f64>) {
    /// An even sample passes this limit on its scaled gap once in ten thousand tries.
    const CRITICAL_GAP: f64 = 2.23;
    let mut shares: Vec<f64> = shares.collect();
    assert!(shares.iter().all(|share| (-1e-3..1.001).contains(share)), "{what} is out of range");
    shares.sort_by(f64::total_cmp);
    let count = shares.len() as f64;
    let gaps = shares.iter().zip(0..).map(|(share, rank)| (share - f64::from(rank) / count).abs());
    let gap = gaps.fold(0.0, f64::max);
    assert!(count >= 100.0 && gap * count.sqrt() < CRITICAL_GAP, "{what}: {gap} among {count}");
}

/// By Archimedes' theorem, unit vectors that are even over the sphere have an even part along any axis.
#[track_caller]
fn assert_even_over_sphere(units: &[DVec3]) {
    for axis in [DVec3::X, DVec3::Y, DVec3::Z, DVec3::ONE.normalize()] {
        let shares = units.iter().map(|unit| (unit.dot(axis) + 1.0) / 2.0);
        assert_even(&format!("the part along {axis}"), shares);
    }
}

/// Asserts that vectors lean to all sides of a unit vector alike.
#[track_caller]
fn assert_even_round(axis: DVec3, vectors: &[DVec3]) {
    let (first, second) = axis.any_orthonormal_pair();
    let turn = |vector: &DVec3| vector.dot(second).atan2(vector.dot(first)) / TAU + 0.5;
    assert_even(&format!("the angle round {axis}"), vectors.iter().map(turn));
}
