//! The sprites of one look, and the loop that stamps them into the pixel buffer.
//!
//! An atlas arrives as one RGBA image: a grid of square sprites, with a column for each heading and
//! a row for each half-pixel offset. One with wings has those rows again for each frame of a beat.
//!
//! Most of a sprite is clear, so only its visible pixels are
//! kept, as horizontal *strips* of four, which is what one SIMD vector holds. Stamping a sprite
//! then takes one load, one maximum and one store for each strip.

use flockwork::boundary::splat_int;
use wide::{i32x4, u32x4};

/// The columns of an atlas. `www/render/crowd.js` draws as many. It is a power of two, so that a
/// mask can wrap a heading round.
pub const HEADINGS: usize = 32;
/// The rows of an atlas. In them a sprite is shifted by half a pixel: not at all, to the right,
/// down, and both ways. That keeps slow agents from jumping a whole pixel at a time.
const SUBPIXEL_OFFSETS: usize = 4;
/// Sprites are numbered row by row.
pub const SPRITES_PER_FRAME: usize = HEADINGS * SUBPIXEL_OFFSETS;
/// Wings go through this many frames as they fold, and back through the same as they spread.
pub const WING_FRAMES: usize = 4;

/// How many agents are handled at once: one in each lane of a SIMD vector.
pub const LANES: usize = 4;
/// The pixels in a strip, which fill one SIMD vector.
pub const STRIP_PIXELS: usize = 4;
/// A pixel is one byte each of red, green, blue and alpha.
pub const BYTES_PER_PIXEL: usize = 4;

/// A pixel with less alpha than this counts as clear. It could hardly be seen, and leaving out such
/// faint edges saves strips.
const MIN_ALPHA: u8 = 16;
/// As one word, a pixel has its alpha above this many bits of colour.
const COLOR_BITS: u32 = 24;

pub type Rgba = [u8; BYTES_PER_PIXEL];

/// Which sprites an atlas has.
#[derive(Clone, Copy, Default)]
pub struct AtlasLayout {
    /// The side of a sprite in pixels.
    pub side: usize,
    /// Whether each sprite of a frame has a heading of its own, and none an offset. A large bird's
    /// wing tips would jump further from heading to heading than its body does from pixel to pixel.
    pub has_fine_headings: bool,
    /// If it has [`WING_FRAMES`] frames: the speed below which an agent keeps to the first.
    pub least_beating_speed: Option<f32>,
}

impl AtlasLayout {
    /// This is also the number of an extra sprite that is wholly clear. Agents that are off screen get
    /// that one, so that the stamping loop needs no branch for them.
    pub fn sprite_count(self) -> usize {
        SPRITES_PER_FRAME * if self.least_beating_speed.is_some() { WING_FRAMES } else { 1 }
    }
}

/// What to stamp for a batch of four agents, one in each lane.
#[derive(Clone, Copy, Default)]
pub struct SpriteBatch {
    /// The number of each agent's sprite.
    pub sprites: i32x4,
    /// The offset in the buffer, in bytes, of each sprite's upper left corner.
    pub corners: i32x4,
}

/// Four pixels of a sprite that lie side by side. The default is clear, and changes nothing.
#[derive(Clone, Copy, Default)]
struct Strip {
    colors: u32x4,
    /// The offset in the buffer, in bytes, from the sprite's upper left corner.
    offset: usize,
}

/// The sprites of one look. The default has none, and stands for a look that is not stamped.
#[derive(Default)]
pub struct Atlas {
    pub layout: AtlasLayout,
    /// Every sprite is padded to this many strips, so that no branch depends on the sprite.
    strips_per_sprite: usize,
    /// The strips of all sprites in turn, ending with those of the clear one.
    strips: Vec<Strip>,
}

impl Atlas {
    /// Reads an image of sprites, for a buffer that is `buffer_width`
    /// pixels wide. An image of the wrong size gives an empty atlas.
    pub fn new(layout: AtlasLayout, rgba: &[u8], buffer_width: usize) -> Self {
        let side = layout.side;
        let sprite_count = layout.sprite_count();
        let (image, _) = rgba.as_chunks::<BYTES_PER_PIXEL>();
        if image.len() != side * side * sprite_count {
            return Self::default();
        }
        let mut sprites = Vec::with_capacity(sprite_count);
        for sprite in 0..sprite_count {
            sprites.push(cut_into_strips(image, side, sprite, buffer_width));
        }
        let strips_per_sprite = sprites.iter().map(Vec::len).max().unwrap_or(0);
        let mut strips = vec![Strip::default(); (sprite_count + 1) * strips_per_sprite];
        for (index, sprite) in sprites.iter().enumerate() {
            let first = index * strips_per_sprite;
            strips[first..first + sprite.len()].copy_from_slice(sprite);
        }
        Self { layout, strips_per_sprite, strips }
    }

    /// Whether it has no visible pixel at all.
    pub fn is_empty(&self) -> bool {
        self.strips_per_sprite == 0
    }

    /// Stamps every sprite of `batches` into `buffer`.
    #[inline(never)]
    pub fn stamp(&self, batches: &[SpriteBatch], buffer: &mut [u8]) {
        let strips = &self.strips[..];
        let strips_per_sprite = self.strips_per_sprite;
        // Consecutive agents often overlap, and a processor stalls when it reads half of what it
        // has just written. With the lanes as the outer loop, such agents are stamped far apart.
        for lane in 0..LANES {
            for batch in batches {
                let first = batch.sprites.as_array()[lane] as usize * strips_per_sprite;
                let corner = batch.corners.as_array()[lane] as usize;
                for strip in &strips[first..first + strips_per_sprite] {
                    let pixels = buffer[corner + strip.offset..]
                        .first_chunk_mut()
                        .expect("the buffer's margin has room for every strip");
                    // Alpha is the top byte, so the more opaque pixel wins, whatever the order.
                    *pixels = u32x4::from_ne_bytes(*pixels).max(strip.colors).to_ne_bytes();
                }
            }
        }
    }

    /// Stamps the shape of one sprite of a batch into `buffer`, in one colour.
    #[inline(never)]
    pub fn stamp_in_color(&self, batch: &SpriteBatch, lane: usize, color: Rgba, buffer: &mut [u8]) {
        let [red, green, blue, alpha] = color;
        let rgb = splat_int(i32::from_le_bytes([red, green, blue, 0]));
        // Out of 256, so that a shift can stand in for a division.
        let opacity = splat_int(i32::from(alpha) + 1);
        let first = batch.sprites.as_array()[lane] as usize * self.strips_per_sprite;
        let corner = batch.corners.as_array()[lane] as usize;
        for strip in &self.strips[first..first + self.strips_per_sprite] {
            let pixels = buffer[corner + strip.offset..]
                .first_chunk_mut()
                .expect("the buffer's margin has room for every strip");
            let old = u32x4::from_ne_bytes(*pixels);
            let old_alpha = (old >> COLOR_BITS).cast_signed();
            let new_alpha = ((strip.colors >> COLOR_BITS).cast_signed() * opacity) >> u8::BITS;
            // Of two that are as opaque, the first stays. Taking the larger word would favour blue.
            let is_on_top = new_alpha.simd_gt(old_alpha);
            let new = is_on_top.select(new_alpha << COLOR_BITS | rgb, old.cast_signed());
            *pixels = new.cast_unsigned().to_ne_bytes();
        }
    }
}

/// The strips that cover the visible pixels of one sprite of `image`.
fn cut_into_strips(image: &[Rgba], side: usize, sprite: usize, buffer_width: usize) -> Vec<Strip> {
    let image_width = side * HEADINGS;
    let left = sprite % HEADINGS * side;
    let top = sprite / HEADINGS * side;
    let mut strips = Vec::new();
    for y in 0..side {
        let row_start = (top + y) * image_width + left;
        let row = &image[row_start..row_start + side];
        let mut x = 0;
        while x < side {
            if visible_color(row, x) == 0 {
                x += 1;
                continue;
            }
            let colors: [u32; STRIP_PIXELS] = std::array::from_fn(|i| visible_color(row, x + i));
            let offset = (y * buffer_width + x) * BYTES_PER_PIXEL;
            strips.push(Strip { colors: colors.into(), offset });
            x += STRIP_PIXELS;
        }
    }
    strips
}

/// The pixel at `x` as one word with alpha on top, or 0 if it is too faint or past the row's end.
fn visible_color(row: &[Rgba], x: usize) -> u32 {
    match row.get(x) {
        Some(&pixel @ [_, _, _, alpha]) if alpha >= MIN_ALPHA => u32::from_le_bytes(pixel),
        _ => 0,
    }
}
