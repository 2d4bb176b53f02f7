//! Maps the world onto the canvas. `www/render/lens.js` works these numbers out from the camera,
//! and maps the scenery by them in the same way.

use super::lanes::Vectors;
use flockwork::boundary::splat;
use wide::f32x4;

/// A pinhole camera that looks through the middle of the canvas.
#[derive(Clone, Copy, Default)]
pub struct Lens {
    pub eye: [f32; 3],
    /// The unit vectors to the right of the canvas, to its top, and into it.
    pub right: [f32; 3],
    pub up: [f32; 3],
    pub ahead: [f32; 3],
    /// The pixels that one unit of the world covers at a depth of 1.
    pub focal_length: f32,
    /// The size of the canvas in pixels.
    pub width: f32,
    pub height: f32,
    /// Nothing is seen at less than this depth.
    pub near: f32,
    /// Things begin to fade at this depth, and are at their faintest at that one.
    pub haze_start: f32,
    pub haze_end: f32,
}

/// The opacity of what is deepest in the haze.
const FAINTEST: f32 = 0.4;

/// How four points are seen.
#[derive(Clone, Copy)]
pub struct Sighting {
    /// The points, less the eye.
    pub ray: Vectors,
    /// The pixels from the canvas's left and top edges. They are NaN behind the near plane.
    pub x: f32x4,
    pub y: f32x4,
    pub depth: f32x4,
    /// The pixels that one unit covers at that depth.
    pub scale: f32x4,
    /// How far the rays go to the right, and upward, for each unit of depth.
    slope_x: f32x4,
    slope_y: f32x4,
}

impl Lens {
    /// From its fields in order. Those that are missing are 0.
    pub fn from_numbers(numbers: &[f32]) -> Self {
        let mut numbers = numbers.iter().copied();
        let mut next = || numbers.next().unwrap_or_default();
        Self {
            eye: [next(), next(), next()],
            right: [next(), next(), next()],
            up: [next(), next(), next()],
            ahead: [next(), next(), next()],
            focal_length: next(),
            width: next(),
            height: next(),
            near: next(),
            haze_start: next(),
            haze_end: next(),
        }
    }

    /// How the points at the ends of some rays from the eye are seen.
    #[inline(always)]
    pub(super) fn see(&self, ray: Vectors) -> Sighting {
        let depth = ray.dot(Vectors::splat(self.ahead));
        // A mask's bits are those of a NaN.
        let nearness = (f32x4::ONE / depth) | depth.simd_lt(splat(self.near));
        let slope_x = ray.dot(Vectors::splat(self.right)) * nearness;
        let slope_y = ray.dot(Vectors::splat(self.up)) * nearness;
        let focal_length = splat(self.focal_length);
        Sighting {
            ray,
            x: splat(self.width / 2.0) + slope_x * focal_length,
            y: splat(self.height / 2.0) - slope_y * focal_length,
            depth,
            scale: nearness * focal_length,
            slope_x,
            slope_y,
        }
    }

    /// Where a direction at a point leads on the canvas, to the right and down. One that lies
    /// across the line of sight keeps its length, and one that lies along it has none.
    #[inline(always)]
    pub(super) fn foreshorten(&self, at: &Sighting, direction: Vectors) -> [f32x4; 2] {
        let away = direction.dot(Vectors::splat(self.ahead));
        [
            direction.dot(Vectors::splat(self.right)) - at.slope_x * away,
            at.slope_y * away - direction.dot(Vectors::splat(self.up)),
        ]
    }

    /// How much of a thing's colour comes through the haze, up to 1.
    #[inline(always)]
    pub(super) fn clearness(&self, depth: f32x4) -> f32x4 {
        let fading = (1.0 - FAINTEST) / (self.haze_end - self.haze_start);
        let clearness = f32x4::ONE - (depth - splat(self.haze_start)) * splat(fading);
        clearness.fast_min(f32x4::ONE).fast_max(splat(FAINTEST))
    }
}
