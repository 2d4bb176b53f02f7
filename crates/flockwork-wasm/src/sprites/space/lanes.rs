//! Four vectors of space side by side, one in each SIMD lane.

use crate::sprites::atlas::LANES;
use flockwork::boundary::splat;
use wide::f32x4;

#[derive(Clone, Copy)]
pub struct Vectors {
    pub x: f32x4,
    pub y: f32x4,
    pub z: f32x4,
}

impl Vectors {
    #[inline(always)]
    pub fn splat([x, y, z]: [f32; 3]) -> Self {
        Self { x: splat(x), y: splat(y), z: splat(z) }
    }

    /// The batch that begins at slot `first`, from a column for each axis.
    #[inline(always)]
    pub fn load([x, y, z]: [&[f32]; 3], first: usize) -> Self {
        Self { x: load(x, first), y: load(y, first), z: load(z, first) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x4 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn times(self, factor: f32x4) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

/// The four values of a column from slot `first` on. Past its end they are NaN, which fails every
/// comparison and so is never in view.
#[inline(always)]
pub fn load(column: &[f32], first: usize) -> f32x4 {
    match column[first..].first_chunk::<LANES>() {
        Some(&batch) => batch.into(),
        None => load_last(&column[first..]),
    }
}

#[cold]
fn load_last(values: &[f32]) -> f32x4 {
    let mut batch = [f32::NAN; LANES];
    batch[..values.len()].copy_from_slice(values);
    batch.into()
}
