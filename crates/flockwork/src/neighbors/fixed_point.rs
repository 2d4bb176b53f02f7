//! Sums over neighbours, in integers.
//!
//! A sum of floats depends on the order of its terms. So every term is rounded to a whole number of
//! *steps* and added as an integer. The grid, the lane width and the order of storage can then
//! change freely, and one sum can be subtracted from another exactly.
//!
//! The rounding takes one addition. An `f32` near 1.5 × 2²³ steps has a precision of exactly one
//! step. Adding such a *rounder* to a small number therefore rounds that to the nearest step, and
//! leaves the count of steps in the low bits, from which the rounder's own bits are subtracted.

use crate::base::dimensions::Dimensions;
use crate::base::simd::{Vectors, int_bits, splat, splat_int};
use std::ops::{AddAssign, SubAssign};
use wide::{f32x4, i32x4};

/// A unit vector, or an offset as long as the search radius, has at most this many steps.
const STEPS_PER_UNIT: f32 = 65536.0;
/// The step of headings, pushes and other vectors of about unit length.
pub const UNIT_STEP: f32 = 1.0 / STEPS_PER_UNIT;
/// This is 1.5 × 2²³: the middle of the floats from 2²³ to 2²⁴, which are one whole number apart.
/// A term of either sign therefore leaves the sum among them, up to [`MOST_ROUNDED_STEPS`].
const STEPS_IN_ROUNDER: f32 = (3 << 22) as f32;
pub const UNIT_ROUNDER: f32 = UNIT_STEP * STEPS_IN_ROUNDER;
/// A rounder works for terms of fewer steps than this.
pub const MOST_ROUNDED_STEPS: f32 = (1 << 22) as f32;

/// No term is over 1.5 × 2¹⁶ steps, so this many terms cannot overflow an `i32`.
pub const MOST_TERMS: usize = 1 << 14;

/// The step for offsets within `radius`: 2⁻¹⁶ of the radius, rounded up to a power of two.
pub fn offset_step(radius: f32) -> f32 {
    const MANTISSA: u32 = 0x007F_FFFF;
    // Any set bit of the mantissa carries into the exponent.
    f32::from_bits((radius.to_bits() + MANTISSA) & !MANTISSA) / STEPS_PER_UNIT
}

#[inline(always)]
pub fn rounder(step: f32) -> f32x4 {
    splat(step * STEPS_IN_ROUNDER)
}

/// A sum of vectors for each of four agents, in steps.
#[derive(Clone, Copy, Default)]
pub struct VectorSum<D: Dimensions> {
    pub x: i32x4,
    pub y: i32x4,
    z: D::Z<i32x4>,
}

impl<D: Dimensions> VectorSum<D> {
    #[inline(always)]
    pub fn new(x: i32x4, y: i32x4, z: i32x4) -> Self {
        Self { x, y, z: D::keep(z) }
    }

    #[inline(always)]
    pub fn zero() -> Self {
        Self::new(i32x4::ZERO, i32x4::ZERO, i32x4::ZERO)
    }

    #[inline(always)]
    pub fn z(self) -> i32x4 {
        if D::HAS_Z { D::read(self.z) } else { i32x4::ZERO }
    }

    /// Adds a vector of at most about unit length, in the lanes of `mask`.
    #[inline(always)]
    pub fn add_unit(&mut self, vector: Vectors<D>, mask: f32x4) {
        *self += Self::new(
            unit_steps(vector.x, mask),
            unit_steps(vector.y, mask),
            unit_steps(vector.z(), mask),
        );
    }

    /// Adds an offset, in the lanes of `mask`.
    ///
    /// This is the innermost step of a tick. To save a subtraction on each axis, the offset brings the
    /// bits of `rounder` with it, until [`FixedPointSums::remove_rounders`] takes them all out.
    #[inline(always)]
    pub fn add_with_rounder(&mut self, offset: Vectors<D>, mask: f32x4, rounder: f32x4) {
        let rounded = (offset + Vectors::new(rounder, rounder, rounder)).masked(mask);
        *self += Self::new(int_bits(rounded.x), int_bits(rounded.y), int_bits(rounded.z()));
    }

    /// Adds one vector that is in steps already, in the lanes of `mask`.
    #[inline(always)]
    pub fn add_steps(&mut self, [x, y, z]: [i32; 3], mask: f32x4) {
        *self += Self::new(splat_masked(x, mask), splat_masked(y, mask), splat_masked(z, mask));
    }

    #[inline(always)]
    fn to_floats(self, step: f32) -> Vectors<D> {
        Vectors::new(self.x.round_float(), self.y.round_float(), self.z().round_float()) * step
    }
}

impl<D: Dimensions> AddAssign for VectorSum<D> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = Self::new(self.x + other.x, self.y + other.y, self.z() + other.z());
    }
}

impl<D: Dimensions> SubAssign for VectorSum<D> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = Self::new(self.x - other.x, self.y - other.y, self.z() - other.z());
    }
}

/// Numbers of at most about 1 in whole steps, in the lanes of `mask`.
#[inline(always)]
fn unit_steps(numbers: f32x4, mask: f32x4) -> i32x4 {
    let rounder = splat(UNIT_ROUNDER);
    (int_bits(numbers + rounder) - int_bits(rounder)) & int_bits(mask)
}

/// A number in the lanes of `mask`, and zero in the others.
#[inline(always)]
fn splat_masked(value: i32, mask: f32x4) -> i32x4 {
    if cfg!(target_family = "wasm") {
        // An unsigned `min` with all ones or all zeros is the same as `&`. With `&`, the compiler
        // fetches the number by way of a scalar register, which is slower.
        splat_int(value).cast_unsigned().min(mask.to_bits()).cast_signed()
    } else {
        splat_int(value) & int_bits(mask)
    }
}

/// What rules read of the neighbours of four agents.
#[derive(Clone, Copy, Default)]
pub struct NeighborSums<D: Dimensions> {
    /// How many neighbours there are; for zones, how many repel.
    pub count: f32x4,
    /// Their offsets; for zones, the directions to those that attract.
    pub toward: Vectors<D>,
    /// Their headings; for zones, of those that orient.
    pub heading: Vectors<D>,
    /// The pushes from close ones; for zones, the directions away from those that repel.
    pub away: Vectors<D>,
}

/// [`NeighborSums`] in steps, of at most [`MOST_TERMS`] terms.
#[derive(Clone, Copy, Default)]
pub struct FixedPointSums<D: Dimensions> {
    pub count: i32x4,
    pub toward: VectorSum<D>,
    pub heading: VectorSum<D>,
    pub away: VectorSum<D>,
}

impl<D: Dimensions> FixedPointSums<D> {
    #[inline(always)]
    pub fn zero() -> Self {
        let zero = VectorSum::zero();
        Self { count: i32x4::ZERO, toward: zero, heading: zero, away: zero }
    }

    /// Counts one more in the lanes of `mask`, whose bits there read as −1.
    #[inline(always)]
    pub fn count_one(&mut self, mask: f32x4) {
        self.count -= int_bits(mask);
    }

    /// Adds a neighbour's count, offset and heading, in the lanes of `mask`.
    #[inline(always)]
    pub fn add_neighbor(
        &mut self,
        offset: Vectors<D>,
        heading: [i32; 3],
        mask: f32x4,
        rounder: f32x4,
    ) {
        self.count_one(mask);
        self.toward.add_with_rounder(offset, mask, rounder);
        self.heading.add_steps(heading, mask);
    }

    /// Lanes wrap round on overflow, so this gives the exact sum however far they have run.
    #[inline(always)]
    pub fn remove_rounders(&mut self, rounder: f32x4) {
        let rounders = self.count * int_bits(rounder);
        self.toward -= VectorSum::new(rounders, rounders, rounders);
    }

    /// Takes out each agent's own count and heading. A scan meets an agent as its own neighbour,
    /// which is cheaper than testing for that. Its own offset is zero.
    #[inline(always)]
    pub fn remove_self(&mut self, direction: Vectors<D>) {
        self.count -= splat_int(1);
        self.heading.add_unit(direction * -1.0, !f32x4::ZERO);
    }

    #[inline(always)]
    pub fn to_floats(self, toward_step: f32) -> NeighborSums<D> {
        NeighborSums {
            count: self.count.round_float(),
            toward: self.toward.to_floats(toward_step),
            heading: self.heading.to_floats(UNIT_STEP),
            away: self.away.to_floats(UNIT_STEP),
        }
    }
}

impl<D: Dimensions> AddAssign for FixedPointSums<D> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.toward += other.toward;
        self.heading += other.heading;
        self.away += other.away;
    }
}

impl<D: Dimensions> SubAssign for FixedPointSums<D> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        self.count -= other.count;
        self.toward -= other.toward;
        self.heading -= other.heading;
        self.away -= other.away;
    }
}

/// A 64-bit sum for each of four agents.
#[derive(Clone, Copy, Default)]
pub struct WideLanes {
    pub lanes: [i64; 4],
}

impl WideLanes {
    fn add(&mut self, terms: i32x4, sign: i64) {
        for (sum, &term) in self.lanes.iter_mut().zip(terms.as_array()) {
            *sum += sign * i64::from(term);
        }
    }

    fn to_floats(self) -> f32x4 {
        f32x4::from_array(self.lanes.map(|sum| sum as f32))
    }
}

/// [`FixedPointSums`] in 64 bits, for a great crowd or for offsets that have no bound.
#[derive(Default)]
pub struct WideSums {
    count: WideLanes,
    /// Each of these has x, y and z.
    pub toward: [WideLanes; 3],
    heading: [WideLanes; 3],
    away: [WideLanes; 3],
}

impl WideSums {
    /// Adds `sums` with a `sign` of 1, or subtracts them with −1.
    #[cold]
    pub fn add<D: Dimensions>(&mut self, sums: &FixedPointSums<D>, sign: i64) {
        let add_vector = |[x, y, z]: &mut [WideLanes; 3], vector: &VectorSum<D>| {
            x.add(vector.x, sign);
            y.add(vector.y, sign);
            z.add(vector.z(), sign);
        };
        self.count.add(sums.count, sign);
        add_vector(&mut self.toward, &sums.toward);
        add_vector(&mut self.heading, &sums.heading);
        add_vector(&mut self.away, &sums.away);
    }

    pub fn to_floats<D: Dimensions>(&self, toward_step: f32) -> NeighborSums<D> {
        let vector = |[x, y, z]: [WideLanes; 3]| {
            Vectors::<D>::new(x.to_floats(), y.to_floats(), z.to_floats())
        };
        NeighborSums {
            count: self.count.to_floats(),
            toward: vector(self.toward) * toward_step,
            heading: vector(self.heading) * UNIT_STEP,
            away: vector(self.away) * UNIT_STEP,
        }
    }
}
