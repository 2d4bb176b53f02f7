//! The 64-bit digest behind a world's hash and a snapshot's checksum.

use super::random::scramble;
use glam::Vec2;

/// A running digest. Changing any one word always changes the result. It detects accidents,
/// not forgery.
#[derive(Default)]
pub struct Digest(u64);

impl Digest {
    #[inline]
    pub fn word(&mut self, word: u64) {
        self.0 = scramble(self.0 ^ word);
    }

    /// Adds a vector. Adding zero first turns −0 into 0, because `min` and `max` may return either
    /// one, depending on the platform.
    pub fn vector(&mut self, vector: Vec2) {
        let bits = |value: f32| u64::from((value + 0.0).to_bits());
        self.word(bits(vector.x) << 32 | bits(vector.y));
    }

    /// Adds a number, with −0 as 0.
    pub fn number(&mut self, number: f64) {
        self.word((number + 0.0).to_bits());
    }

    /// Adds the length, and then the bytes as little-endian words, the last padded with zeros.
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

    pub fn finish(self) -> u64 {
        self.0
    }
}
