//! The test of whether two bodies touch, and the same for two boxes of bodies.
//!
//! The tests of boxes use the very operations that the test of bodies does. Rounding never changes
//! the order of two results, so they agree with it exactly, and need no margin.

use crate::base::math::fast_max;
use crate::base::simd::splat;
use crate::space::bounds::{Bounds, Edge};
use glam::Vec3;
use wide::f32x4;

/// Two bodies touch while they are nearer than this many times the sum of their radii. Solid bodies
/// are kept a little apart, so at 1 they never would.
pub const CONTACT_MARGIN: f32 = 1.02;

/// The lane of a [`Ball`] that holds its radius. The others hold x, y and z.
const RADIUS: usize = 3;

/// Where a body is, and how large.
#[derive(Clone, Copy)]
pub struct Ball([f32; 4]);

impl Ball {
    /// It touches nothing.
    pub const ABSENT: Self = Self([0.0, 0.0, 0.0, f32::NEG_INFINITY]);

    #[inline(always)]
    pub fn new(center: Vec3, radius: f32) -> Self {
        Self([center.x, center.y, center.z, radius])
    }

    #[inline(always)]
    pub fn center(self) -> Vec3 {
        Vec3::new(self.0[0], self.0[1], self.0[2])
    }

    #[inline(always)]
    pub fn coordinate(&self, axis: usize) -> f32 {
        self.0[axis]
    }

    #[inline(always)]
    pub fn radius(self) -> f32 {
        self.0[RADIUS]
    }

    #[inline(always)]
    fn lanes(self) -> f32x4 {
        f32x4::from_array(self.0)
    }
}

/// Four balls, with one in each lane. The items are their x, y, z and radius.
#[derive(Clone, Copy)]
pub struct FourBalls([f32x4; 4]);

impl FourBalls {
    #[inline(always)]
    pub fn new([a, b, c, d]: [Ball; 4]) -> Self {
        Self(f32x4::transpose([a.lanes(), b.lanes(), c.lanes(), d.lanes()]))
    }

    /// The same ball in every lane.
    #[inline(always)]
    pub fn splat(Ball([x, y, z, radius]): Ball) -> Self {
        Self([splat(x), splat(y), splat(z), splat(radius)])
    }
}

/// The least and the greatest of each coordinate of some balls, and of their radii.
#[derive(Clone, Copy)]
pub struct Extent {
    min: f32x4,
    max: f32x4,
}

impl Extent {
    pub const EMPTY: Self = Self {
        min: f32x4::from_array([f32::INFINITY; 4]),
        max: f32x4::from_array([f32::NEG_INFINITY; 4]),
    };

    #[inline(always)]
    pub fn of(ball: Ball) -> Self {
        Self { min: ball.lanes(), max: ball.lanes() }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.fast_min(other.min), max: self.max.fast_max(other.max) }
    }

    /// Along which axis the centres are spread most.
    pub fn longest_axis(&self) -> usize {
        Ball((self.max - self.min).to_array()).center().max_position()
    }

    pub fn middle(&self, axis: usize) -> f32 {
        0.5 * (self.min.as_array()[axis] + self.max.as_array()[axis])
    }

    /// On each axis, the least and the most that a centre in it may be from one in another.
    #[inline(always)]
    fn distances_to(&self, other: &Self) -> (f32x4, f32x4) {
        let least = (other.min - self.max).fast_max(self.min - other.max).fast_max(f32x4::ZERO);
        let most = (other.max - self.min).fast_max(self.max - other.min);
        (least, most)
    }
}

/// Measures the short way round, in a world that wraps.
#[derive(Clone, Copy)]
pub struct Ruler {
    /// The size of the world along each axis that wraps. It is infinite along any other.
    periods: f32x4,
}

impl Ruler {
    pub fn new(bounds: &Bounds) -> Self {
        let mut periods =
            if bounds.edge == Edge::Wrap { bounds.size_xyz() } else { Vec3::INFINITY };
        if !bounds.has_z {
            periods.z = f32::INFINITY;
        }
        Self { periods: Ball::new(periods, f32::INFINITY).lanes() }
    }

    /// How far apart two centres are on each axis.
    #[inline(always)]
    fn separation(self, a: Ball, b: Ball) -> f32x4 {
        short_way(a.lanes() - b.lanes(), self.periods)
    }

    /// From centre to centre.
    pub fn distance(self, a: Ball, b: Ball) -> f32 {
        length_squared(self.separation(a, b)).sqrt()
    }

    #[inline(always)]
    pub fn touch(self, a: Ball, b: Ball) -> bool {
        is_touching(self.separation(a, b), a.radius() + b.radius())
    }

    /// A bit for each lane whose two balls touch. It rounds exactly as [`Ruler::touch`] does.
    #[inline(always)]
    pub fn touching_lanes(self, FourBalls(a): &FourBalls, FourBalls(b): &FourBalls) -> u32 {
        let periods = self.periods.to_array();
        let x = short_way(a[0] - b[0], splat(periods[0]));
        let y = short_way(a[1] - b[1], splat(periods[1]));
        let z = short_way(a[2] - b[2], splat(periods[2]));
        let reach = splat(CONTACT_MARGIN) * (a[RADIUS] + b[RADIUS]).fast_max(f32x4::ZERO);
        (x * x + y * y + z * z).simd_lt(reach * reach).to_bitmask()
    }

    /// False only if no ball of one extent touches any of the other.
    #[inline(always)]
    pub fn any_may_touch(self, a: &Extent, b: &Extent) -> bool {
        let (least, most) = a.distances_to(b);
        let separation = least.fast_min(self.periods - most).fast_max(f32x4::ZERO);
        is_touching(separation, (a.max + b.max).as_array()[RADIUS])
    }

    /// True only if every ball of one extent touches every ball of the other.
    #[inline(always)]
    pub fn all_touch(self, a: &Extent, b: &Extent) -> bool {
        let (least, most) = a.distances_to(b);
        is_touching(most.fast_min(self.periods - least), (a.min + b.min).as_array()[RADIUS])
    }
}

/// The size of each offset, or of the way round the other side if that is shorter.
#[inline(always)]
fn short_way(offsets: f32x4, periods: f32x4) -> f32x4 {
    let direct = offsets.abs();
    direct.fast_min(periods - direct)
}

#[inline(always)]
fn length_squared(separation: f32x4) -> f32 {
    let [x, y, z, _] = (separation * separation).to_array();
    x + y + z
}

#[inline(always)]
fn is_touching(separation: f32x4, radii: f32) -> bool {
    let reach = CONTACT_MARGIN * fast_max(radii, 0.0);
    length_squared(separation) < reach * reach
}
