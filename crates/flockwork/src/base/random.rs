//! Random numbers and digests, both from the SplitMix64 mixing function.
//!
//! A stream is a pure function of the seed, its owner, its purpose and the tick. So there is
//! no generator state to save, and one agent's rolls never shift another's.

use glam::Vec2;
use std::f32::consts::TAU;

const GOLDEN_GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

/// Spreads every bit of `z` over the result. It is one-to-one.
#[inline]
pub fn mix(z: u64) -> u64 {
    let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

/// What a stream is rolled for. The numbers are part of every saved run.
#[derive(Clone, Copy)]
pub enum Purpose {
    Spawn = 1,
    Mind = 2,
    Noise = 3,
    Hive = 4,
    Rally = 5,
    Wander = 6,
}

/// The rolls of one owner for one purpose on one tick.
#[derive(Clone, Debug)]
pub struct RandomStream(u64);

impl RandomStream {
    #[inline]
    pub fn new(seed: u32, owner: u32, purpose: Purpose, tick: u64) -> Self {
        let key = mix((u64::from(seed) << 32 | u64::from(owner)).wrapping_add(GOLDEN_GAMMA));
        Self(mix(key ^ (tick << 8 | purpose as u64)))
    }

    pub fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        (mix(self.0) >> 32) as u32
    }

    /// Even in [0, 1).
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 8) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }

    /// Even in `0..count`.
    pub fn below(&mut self, count: u32) -> u32 {
        ((u64::from(self.bits()) * u64::from(count)) >> 32) as u32
    }

    pub fn direction(&mut self) -> Vec2 {
        crate::base::math::direction(self.between(-0.5, 0.5) * TAU)
    }
}

/// A running 64-bit digest. Changing any one word always changes the result. It detects
/// accidents, not forgery.
#[derive(Default)]
pub struct Digest(pub u64);

impl Digest {
    #[inline]
    pub fn word(&mut self, word: u64) {
        self.0 = mix((self.0 ^ word).wrapping_add(GOLDEN_GAMMA));
    }

    pub fn vector(&mut self, vector: Vec2) {
        // Adding zero turns −0 into 0, which `min` and `max` do not tell apart portably.
        let bits = |value: f32| u64::from((value + 0.0).to_bits());
        self.word(bits(vector.x) << 32 | bits(vector.y));
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.word(bytes.len() as u64);
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.word(u64::from_le_bytes(word));
        }
    }

    pub fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }
}
