//! The classic models against reference values; see `docs/validation.md`.

use crate::*;
use std::f64::consts::TAU;

/// The length of a run, in ticks.
#[derive(Clone, Copy)]
struct Schedule {
    warmup: u64,
    measured: u64,
}

const COUZIN_SCHEDULE: Schedule = Schedule { warmup: 1500, measured: 1000 };

/// The means of the two order parameters over a run.
#[derive(Debug, Default)]
struct Order {
    polarization: f64,
    rotation: f64,
}

impl Order {
    fn measure(world: &mut World, schedule: Schedule) -> Self {
        const TICKS_PER_SAMPLE: u64 = 10;
        world.step(schedule.warmup);
        let count = schedule.measured / TICKS_PER_SAMPLE;
        let mut mean = Self::default();
        for _ in 0..count {
            world.step(TICKS_PER_SAMPLE);
            let metrics = world.metrics(None);
            mean.polarization += metrics.polarization / count as f64;
            mean.rotation += metrics.rotation / count as f64;
        }
        mean
    }

    fn is_swarm(&self) -> bool {
        self.polarization < 0.35 && self.rotation < 0.35
    }

    fn is_mill(&self) -> bool {
        self.polarization < 0.35 && self.rotation > 0.7
    }

    fn is_parallel(&self) -> bool {
        self.polarization > 0.75 && self.rotation < 0.35
    }
}

/// The polarization of Vicsek's model, as the mean over four seeds.
fn vicsek_polarization(noise: f64, radius: f64, schedule: Schedule) -> f64 {
    let run = |seed| {
        let mut world = World::new("vicsek", Some(seed)).unwrap();
        world.set("/prefabs/particle/steering/noise", &noise.to_string()).unwrap();
        world.set("/prefabs/particle/steering/neighborRadius", &radius.to_string()).unwrap();
        Order::measure(&mut world, schedule).polarization
    };
    (1..=4).map(run).sum::<f64>() / 4.0
}

#[test]
fn vicsek_matches_the_reference_curve() {
    for (noise, expected) in [(0.5, 0.98), (1.5, 0.86), (2.5, 0.62), (3.5, 0.30), (5.0, 0.11)] {
        let measured = vicsek_polarization(noise, 1.0, Schedule { warmup: 1000, measured: 2000 });
        assert!((measured - expected).abs() <= 0.04, "noise {noise}: {measured}");
    }
}

#[test]
fn vicsek_tends_to_its_two_limits() {
    // When all see all, only the noise η spreads the headings, which gives sin(η / 2) / (η / 2).
    let all_see_all = vicsek_polarization(2.0, 10.0, Schedule { warmup: 50, measured: 500 });
    assert!((all_see_all - 1f64.sin()).abs() < 0.01);
    // With full noise the N = 100 headings are independent, which gives √(π / 4N).
    let full_noise = vicsek_polarization(TAU, 1.0, Schedule { warmup: 50, measured: 2000 });
    assert!((full_noise - 0.0886).abs() < 0.008);
}

#[test]
fn couzins_presets_give_a_swarm_a_mill_and_a_parallel_group() {
    let regimes = [Order::is_swarm, Order::is_mill, Order::is_parallel];
    for (preset, is_in_regime) in regimes.into_iter().enumerate() {
        let run = |seed| {
            let mut world = World::new("couzin", Some(seed)).unwrap();
            let settings = world.get(&format!("/presets/{preset}/set")).unwrap();
            set_all(&mut world, &serde_json::from_str(&settings).unwrap());
            Order::measure(&mut world, COUZIN_SCHEDULE)
        };
        let runs: Vec<Order> = (1..=5).map(run).collect();
        let successes = runs.iter().filter(|order| is_in_regime(order)).count();
        assert!(successes >= 3, "preset {preset}: {runs:?}");
    }
}

#[test]
fn the_parallel_group_owes_its_order_to_the_zones_and_not_to_its_start() {
    for seed in 1..=3 {
        let mut world = World::new("couzin", Some(seed)).unwrap();
        world.set("/spawn", &world.get("/presets/2/set/~1spawn").unwrap()).unwrap();
        world.set("/prefabs/fish/steering/rules/0/orientationRadius", "1").unwrap();
        assert!(world.metrics(None).polarization > 0.99);
        assert!(Order::measure(&mut world, COUZIN_SCHEDULE).polarization < 0.35);
    }
}
