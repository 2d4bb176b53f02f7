//! Draws crowds that Canvas2D paths cannot keep up with, by stamping sprites into a pixel buffer.
//!
//! The renderer makes the sprites from its own paths, so both ways of drawing look alike. It
//! supplies an *atlas* for each look: the same figure at 32 headings and 4 half-pixel offsets.
//!
//! - `atlas` stores one look's sprites in a form that is quick to copy, and copies them.
//! - `projection` works out which sprite each agent gets, and where in the buffer it goes.
//! - `stamper` owns the buffer, and runs the other two over a world's agents.
//! - `space` does the same for a world of three dimensions, which needs no atlas.
//!
//! This is plain Rust that reads only a [`flockwork::View`]. It knows nothing of the browser.

pub mod atlas;
pub mod projection;
pub mod space;
pub mod stamper;
#[cfg(test)]
mod tests;
