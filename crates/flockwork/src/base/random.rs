//! Seeded random numbers, from SplitMix64.
//!
//! A stream is a pure function of the seed, its owner, its purpose and the tick. So there is
//! no generator state to save, and one agent's rolls never shift another's.
//!
//! The way that bits become numbers is part of every saved run. `rand`'s distributions may change
//! between its releases, so the few that are needed are spelt out here.

use super::math::direction;
use glam::{Vec2, Vec3};
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;
use std::f32::consts::TAU;

/// What SplitMix64 adds to its state before each output.
const STATE_INCREMENT: u64 = 0x9E37_79B9_7F4A_7C15;

/// Spreads every bit of `word` over the result, and is one-to-one: the first output of a
/// SplitMix64 whose state is `word`.
#[inline(always)]
pub fn scramble(word: u64) -> u64 {
    SplitMix64::seed_from_u64(word).next_u64()
}

/// What a stream is rolled for. The numbers are part of every saved run.
#[derive(Clone, Copy)]
pub enum Purpose {
    Spawn = 1,
    Mind = 2,
    Noise = 3,
    Hive = 4,
    FlockCenter = 5,
    Wander = 6,
}

/// A new agent has two streams, which go by these numbers in place of a tick. So its heading does
/// not depend on how many tries it took to place it.
pub const PLACE_STREAM: u64 = 0;
pub const HEADING_STREAM: u64 = 1;

/// The rolls of one owner, such as an agent or a hive, for one purpose on one tick.
#[derive(Clone, Debug)]
pub struct RandomStream(SplitMix64);

impl RandomStream {
    #[inline]
    pub fn new(seed: u32, owner: u32, purpose: Purpose, tick: u64) -> Self {
        let owner_key = scramble(u64::from(seed) << 32 | u64::from(owner));
        let key = owner_key ^ (tick << 8 | purpose as u64);
        // The stream starts from the mix of the key itself, so the increment is taken off first.
        let state = scramble(key.wrapping_sub(STATE_INCREMENT));
        Self(SplitMix64::seed_from_u64(state))
    }

    /// 32 random bits. The generator's own `next_u32` has another mixer, and so other bits.
    pub fn bits(&mut self) -> u32 {
        (self.0.next_u64() >> 32) as u32
    }

    /// Uniform in [0, 1), with the 24 bits that an `f32` holds.
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 8) as f32 / (1 << 24) as f32
    }

    /// Uniform from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Uniform in `0..count`.
    pub fn below(&mut self, count: u32) -> u32 {
        ((u64::from(self.bits()) * u64::from(count)) >> 32) as u32
    }

    /// A unit vector at a uniform angle.
    pub fn direction(&mut self) -> Vec2 {
        direction(self.between(-0.5, 0.5) * TAU)
    }

    /// A unit vector that is uniform over the sphere. By Archimedes' theorem its z is uniform too.
    pub fn direction_xyz(&mut self) -> Vec3 {
        let around = self.direction();
        let z = self.between(-1.0, 1.0);
        (around * (1.0 - z * z).sqrt()).extend(z)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mixing function as Steele, Lea and Flood (2014) define it, with Stafford's variant 13.
    fn mix(z: u64) -> u64 {
        let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }

    #[test]
    fn a_stream_gives_the_high_halves_of_splitmix64_from_its_mixed_key() {
        let owner_key = mix((7u64 << 32 | 12).wrapping_add(STATE_INCREMENT));
        let mut state = mix(owner_key ^ (900 << 8 | 3));
        let mut stream = RandomStream::new(7, 12, Purpose::Noise, 900);
        for _ in 0..5 {
            state = state.wrapping_add(STATE_INCREMENT);
            assert_eq!(u64::from(stream.bits()), mix(state) >> 32);
        }
    }
}
