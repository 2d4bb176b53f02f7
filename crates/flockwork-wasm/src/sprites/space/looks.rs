//! What the projection and the stamps need to know of a look.

use crate::sprites::atlas::Rgba;

/// How a flat silhouette stands in for a body. `www/render/space/forms.js` has the same numbers.
pub mod form {
    /// It lies on the ground, with its far end raised so that it never becomes a mere line.
    pub const STANDING: f32 = 0.0;
    /// It lies in the plane of its wings, which bank and beat.
    pub const WINGED: f32 = 1.0;
    /// It is round like a fish, so it rolls about its heading to face the eye.
    pub const SPINDLE: f32 = 2.0;
    /// It looks the same from all sides.
    pub const BALL: f32 = 3.0;
}

#[derive(Default)]
pub struct Look {
    /// In units of the world. A look with a radius of 0 is not drawn.
    pub radius: f32,
    /// One of [`form`]. It is a float so that lanes can compare it.
    pub form: f32,
    /// The index of its silhouette's mask.
    pub mask: usize,
    /// Its one colour, or that of each level if it is coloured by a value.
    pub colors: Vec<Rgba>,
}
