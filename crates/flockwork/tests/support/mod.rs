//! What the tests of the plane (`world`) and those of three dimensions (`space`) both use.

pub mod all_pairs;
pub mod allocator;
pub mod edit_runs;

use flockwork::{Functions, World};
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

/// A world of this scene, with a fixed seed.
pub fn world(scene: Value) -> World {
    World::new(&scene.to_string(), Some(1)).unwrap()
}

/// A copy of a world, made by way of a snapshot.
pub fn restored(world: &World) -> World {
    World::restore(&world.snapshot(), Functions::new()).unwrap()
}

/// Settings for a property test that tries the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Seeded rolls, for tests that make up their own cases.
pub struct Dice(pub u64);

impl Dice {
    /// A number from 0 up to 1, by a linear congruential generator.
    pub fn unit(&mut self) -> f64 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}
