//! The classic models against reference values; see `docs/validation.md`.

use crate::*;
use std::f64::consts::TAU;

/// The mean polarization and rotation after a warm-up.
fn order(world: &mut World, warmup: u64, ticks: u64) -> [f64; 2] {
    world.step(warmup);
    let samples = (ticks - warmup) / 10;
    (0..samples).fold([0.0; 2], |[polarization, rotation], _| {
        world.step(10);
        let metrics = world.metrics(None);
        [
            polarization + metrics.polarization / samples as f64,
            rotation + metrics.rotation / samples as f64,
        ]
    })
}

fn vicsek(noise: f64, radius: f64, (warmup, ticks): (u64, u64)) -> f64 {
    let run = |seed| {
        let mut world = World::new("vicsek", Some(seed)).unwrap();
        world.set("/prefabs/particle/steering/noise", &noise.to_string()).unwrap();
        world.set("/prefabs/particle/steering/neighborRadius", &radius.to_string()).unwrap();
        order(&mut world, warmup, ticks)[0]
    };
    (1..=4).map(run).sum::<f64>() / 4.0
}

#[test]
fn vicsek_matches_the_reference_curve() {
    for (noise, expected) in [(0.5, 0.98), (1.5, 0.86), (2.5, 0.62), (3.5, 0.30), (5.0, 0.11)] {
        let measured = vicsek(noise, 1.0, (1000, 3000));
        assert!((measured - expected).abs() <= 0.04, "noise {noise}: {measured}");
    }
}

#[test]
fn vicsek_tends_to_its_two_limits() {
    assert!((vicsek(2.0, 10.0, (50, 550)) - 1f64.sin()).abs() < 0.01);
    assert!((vicsek(TAU, 1.0, (50, 2050)) - 0.0886).abs() < 0.008);
}

#[test]
fn couzins_presets_give_a_swarm_a_mill_and_a_parallel_group() {
    let is_swarm = |[polarization, rotation]: [f64; 2]| polarization < 0.35 && rotation < 0.35;
    let is_mill = |[polarization, rotation]: [f64; 2]| polarization < 0.35 && rotation > 0.7;
    let is_parallel = |[polarization, rotation]: [f64; 2]| polarization > 0.75 && rotation < 0.35;
    for (preset, holds) in [is_swarm, is_mill, is_parallel].into_iter().enumerate() {
        let run = |seed| {
            let mut world = World::new("couzin", Some(seed)).unwrap();
            let settings: Value =
                serde_json::from_str(&world.get(&format!("/presets/{preset}/set")).unwrap())
                    .unwrap();
            settings
                .as_object()
                .unwrap()
                .iter()
                .for_each(|(pointer, value)| world.set(pointer, &value.to_string()).unwrap());
            order(&mut world, 1500, 2500)
        };
        let runs: Vec<[f64; 2]> = (1..=5).map(run).collect();
        assert!(runs.iter().filter(|&&run| holds(run)).count() >= 3, "preset {preset}: {runs:?}");
    }
}

#[test]
fn the_parallel_group_owes_its_order_to_the_zones_and_not_to_its_start() {
    for seed in 1..=3 {
        let mut world = World::new("couzin", Some(seed)).unwrap();
        world.set("/spawn", &world.get("/presets/2/set/~1spawn").unwrap()).unwrap();
        world.set("/prefabs/fish/steering/rules/0/orientationRadius", "1").unwrap();
        assert!(world.metrics(None).polarization > 0.99 && order(&mut world, 1500, 2500)[0] < 0.35);
    }
}
