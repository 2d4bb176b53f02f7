//! The sprites of one look, cut into strips of four pixels, which is what a vector holds.

use crate::projection::Spots;
use wide::u32x4;

/// An atlas has a column for each heading, and a row for each half-pixel offset.
pub const HEADINGS: usize = 32;
const OFFSETS: usize = 4;
/// The sprite after the last, which is clear.
pub const BLANK: usize = HEADINGS * OFFSETS;
/// Pixels with less alpha than this count as clear.
const FAINTEST: u8 = 16;

#[derive(Clone, Copy, Default)]
struct Strip {
    colours: u32x4,
    /// In bytes of the buffer, from the sprite's upper left corner.
    place: usize,
}

#[derive(Default)]
pub struct Atlas {
    /// The side of a sprite in pixels.
    pub side: usize,
    /// Every sprite is padded to this many strips, so that no branch depends on the sprite.
    /// It is 0 for a look that is not stamped.
    pub strips_each: usize,
    strips: Vec<Strip>,
}

impl Atlas {
    /// Reads RGBA bytes, for a buffer whose rows are `stride` pixels long.
    pub fn new(side: usize, rgba: &[u8], stride: usize) -> Self {
        let colours = rgba.as_chunks::<4>().0;
        if colours.len() != side * side * HEADINGS * OFFSETS {
            return Self::default();
        }
        let cut = |sprite: usize| {
            let corner = (sprite / HEADINGS * side * HEADINGS + sprite % HEADINGS) * side;
            let mut strips = Vec::new();
            for y in 0..side {
                let row = &colours[corner + y * side * HEADINGS..][..side];
                let colour = |x: usize| {
                    row.get(x)
                        .filter(|it| it[3] >= FAINTEST)
                        .map_or(0, |&it| u32::from_le_bytes(it))
                };
                let mut from = 0;
                while let Some(x) = (from..side).find(|&x| colour(x) != 0) {
                    let colours = [x, x + 1, x + 2, x + 3].map(colour).into();
                    strips.push(Strip { colours, place: 4 * (y * stride + x) });
                    from = x + 4;
                }
            }
            strips
        };
        let sprites: Vec<_> = (0..HEADINGS * OFFSETS).map(cut).collect();
        let strips_each = sprites.iter().map(Vec::len).max().unwrap_or(0);
        let mut strips = Vec::new();
        for (index, sprite) in sprites.iter().enumerate() {
            strips.extend_from_slice(sprite);
            strips.resize((index + 1) * strips_each, Strip::default());
        }
        strips.resize((BLANK + 1) * strips_each, Strip::default());
        Self { side, strips_each, strips }
    }

    #[inline(never)]
    pub fn stamp(&self, spots: &[Spots], buffer: &mut [u8]) {
        let (strips, each) = (&self.strips[..], self.strips_each);
        // Consecutive agents often overlap, and reading half of a fresh write stalls a processor.
        for lane in 0..4 {
            for Spots { sprites, corners } in spots {
                let first = sprites.as_array()[lane] as usize * each;
                let corner = corners.as_array()[lane] as usize;
                for strip in &strips[first..first + each] {
                    let pixels = buffer[corner + strip.place..]
                        .first_chunk_mut()
                        .expect("the margin holds it");
                    // Alpha is the top byte, so the more opaque pixel wins, whatever the order.
                    *pixels = u32x4::from_ne_bytes(*pixels).max(strip.colours).to_ne_bytes();
                }
            }
        }
    }
}
