//! The plane and space, as types that hot code is compiled for.
//!
//! A scan or a rule is written once, for any [`Dimensions`]. It asks for z wherever space needs it.
//! In the copy that is compiled for the [`Plane`], z takes no room and all work on it drops out, so
//! a plane world keeps its bits and its speed. A tick chooses between the two copies by
//! `Bounds::has_z`.
//!
//! Most other code is compiled only once. It works with `Vec3`, whose z is 0 in the plane. That
//! changes no length and no comparison, though it may change the sign of a zero. Where a type has
//! both forms of a method, the one with three numbers ends in `_xyz`.

use glam::Vec3;

pub trait Dimensions: Copy + Default + 'static {
    const HAS_Z: bool;

    /// A `T` in space, and nothing in the plane.
    type Z<T: Copy + Default>: Copy + Default;

    /// Stores the z part of something, or drops it.
    fn keep<T: Copy + Default>(z: T) -> Self::Z<T>;

    /// What was stored. In the plane that is zero.
    fn read<T: Copy + Default>(z: Self::Z<T>) -> T;

    /// The squared length of a vector, with no work on z in the plane.
    #[inline(always)]
    fn length_squared(vector: Vec3) -> f32 {
        if Self::HAS_Z { vector.length_squared() } else { vector.truncate().length_squared() }
    }
}

/// Two dimensions.
#[derive(Clone, Copy, Default)]
pub struct Plane;

/// Three dimensions. z points up.
#[derive(Clone, Copy, Default)]
pub struct Space;

impl Dimensions for Plane {
    const HAS_Z: bool = false;

    type Z<T: Copy + Default> = ();

    #[inline(always)]
    fn keep<T: Copy + Default>(_: T) {}

    #[inline(always)]
    fn read<T: Copy + Default>((): ()) -> T {
        T::default()
    }
}

impl Dimensions for Space {
    const HAS_Z: bool = true;

    type Z<T: Copy + Default> = T;

    #[inline(always)]
    fn keep<T: Copy + Default>(z: T) -> T {
        z
    }

    #[inline(always)]
    fn read<T: Copy + Default>(z: T) -> T {
        z
    }
}
