//! A sieve for space that tests eight entries at a time, by *coarse* positions of 16 bits an axis.
//!
//! It passes about half of the entries in a window. It is much quicker than [`super::Sieve`], but it
//! cannot see across a wrapped edge. Like that one, it only decides who is *tested*.
//!
//! A coarse coordinate is a whole number of *notches*, modulo 2¹⁶. The modulus and any overflow
//! only make an entry seem nearer than it is, and [`SLACK`] covers rounding. So no neighbour is lost.

use super::Grid;
use super::entries::{SpaceEntry, positions_of};
use super::search::SEARCH_MARGIN;
use super::sieve::set_lanes;
use super::window::Window;
use crate::base::dimensions::{Dimensions, Space};
use crate::base::simd::{int_bits, splat, splat_int};
use crate::neighbors::batch::PackedBox;
use crate::neighbors::fixed_point::{MOST_ROUNDED_STEPS, rounder};
use bytemuck::cast;
use std::ops::Range;
use wide::{f32x4, i16x8, i32x4, u16x8};

/// More notches would let fewer far entries pass, but the squared distance of a window's corner would overflow.
const NOTCHES_PER_RADIUS: f32 = 80.0;
/// A box is widened by this many notches. Two cover the rounding of its side and of an entry, and one
/// that of its middle.
const SLACK: i32 = 3;
/// Beyond this many notches from the origin, a box lets everyone through on that axis.
const FARTHEST: f32 = MOST_ROUNDED_STEPS / 2.0;

static SET_LANES: [[i32; 8]; 256] = set_lanes();

/// The coarse positions of eight consecutive entries. They lie together so that a run is one stream of
/// memory and not three, since a processor can fetch only so many streams ahead.
#[derive(Clone, Copy, Default)]
struct Octet {
    x: [[i16; 4]; 2],
    y: [[i16; 4]; 2],
    z: [[i16; 4]; 2],
}

/// The coarse positions of a grid's entries, and then a spare octet for the last stride to read.
#[derive(Default)]
pub struct CoarsePositions(Vec<Octet>);

/// Four coordinates as whole numbers of notches, in the low bits of each lane.
#[inline(always)]
fn in_notches(coordinates: f32x4, notches_per_unit: f32x4) -> i32x4 {
    int_bits(coordinates * notches_per_unit + rounder(1.0))
}

#[inline(always)]
fn low_halves(lanes: i32x4) -> [i16; 4] {
    let [a, _, b, _, c, _, d, _] = cast::<_, i16x8>(lanes).to_array();
    [a, b, c, d]
}

impl CoarsePositions {
    /// `entries` ends with spare ones, and `radius` is the grid's.
    #[inline(never)]
    pub fn fill(&mut self, entries: &[SpaceEntry], radius: f32) {
        let notches_per_unit = splat(NOTCHES_PER_RADIUS / radius);
        let (fours, _) = entries.as_chunks::<4>();
        self.0.resize(entries.len().div_ceil(8) + 1, Octet::default());
        for (index, four) in fours.iter().enumerate() {
            let positions = positions_of::<Space>(four);
            let (octet, half) = (&mut self.0[index / 2], index % 2);
            octet.x[half] = low_halves(in_notches(positions.x, notches_per_unit));
            octet.y[half] = low_halves(in_notches(positions.y, notches_per_unit));
            octet.z[half] = low_halves(in_notches(positions.z(), notches_per_unit));
        }
    }
}

/// Two octets that the sieve tests at once.
#[derive(Clone, Copy, Default)]
pub struct Stride {
    /// The index of its first entry, which is a multiple of eight.
    first: u32,
    /// A bit for each of its entries that is in the run. Bits past the 16th do not count.
    in_run: u32,
}

impl Stride {
    /// Most runs fit in one stride, and nearly all in two.
    pub const LENGTH: usize = 16;

    /// Cuts the runs of a window into strides, and returns how many, if there is room for them all.
    #[inline(never)]
    pub fn cut<D: Dimensions>(
        grid: &Grid,
        window: Window<D>,
        strides: &mut [Self],
    ) -> Option<usize> {
        const LENGTH: u32 = Stride::LENGTH as u32;
        let mut count = 0;
        for layer in 0..window.layer_count() {
            for Range { start, end } in grid.window_runs(window, layer) {
                let mut first = start - start % 8;
                let mut in_run = u32::MAX << (start % 8);
                while end - first >= 2 * LENGTH {
                    *strides.get_mut(count)? = Self { first, in_run };
                    count += 1;
                    first += LENGTH;
                    in_run = u32::MAX;
                }
                // Two more are written, and one that is empty is overwritten, which takes no branch.
                in_run &= (1 << (end - first)) - 1;
                *strides.get_mut(count..)?.first_chunk_mut()? = [
                    Self { first, in_run },
                    Self { first: first + LENGTH, in_run: in_run >> LENGTH },
                ];
                count += usize::from(in_run != 0) + usize::from(in_run >> LENGTH != 0);
            }
        }
        Some(count)
    }
}

/// The extent of a box on one axis, in notches.
#[derive(Clone, Copy)]
struct Extent {
    middle: i16x8,
    half_width: u16x8,
}

impl Extent {
    #[inline(always)]
    fn new(middles: i32x4, half_widths: i32x4, axis: usize) -> Self {
        let in_all_lanes = {
            #[inline(always)]
            |by_axis: i32x4| {
                let in_both_halves = (by_axis & splat_int(0xffff)) | by_axis << 16u32;
                splat_int(in_both_halves.to_array()[axis])
            }
        };
        Self { middle: cast(in_all_lanes(middles)), half_width: cast(in_all_lanes(half_widths)) }
    }

    /// The square of how far each of eight coordinates lies outside it.
    #[inline(always)]
    fn squared_gaps(self, coordinates: [[i16; 4]; 2]) -> i16x8 {
        let from_middle = (cast::<_, i16x8>(coordinates) - self.middle).abs().cast_unsigned();
        let gaps = from_middle.saturating_sub(self.half_width).cast_signed();
        gaps * gaps
    }
}

/// Lets through all who are within a radius of a box, and a few who are just beyond.
pub struct CoarseSieve<'a> {
    grid: &'a Grid,
    notches_per_unit: f32x4,
    /// For a radius over about twice the grid's, it is the largest number, and all pass.
    reach_squared: i16x8,
}

impl<'a> CoarseSieve<'a> {
    /// The grid must be one of space.
    pub fn new(grid: &'a Grid, radius: f32) -> Self {
        let notches_per_unit = NOTCHES_PER_RADIUS / grid.radius;
        let reach = radius * SEARCH_MARGIN * notches_per_unit;
        Self {
            grid,
            notches_per_unit: splat(notches_per_unit),
            reach_squared: i16x8::splat((reach * reach) as i16),
        }
    }

    #[inline(always)]
    fn extents<D: Dimensions>(&self, area: PackedBox<D>) -> [Extent; 3] {
        let area = area.unpack();
        let min = f32x4::from_array([area.min.x, area.min.y, area.min.z, 0.0]);
        let max = f32x4::from_array([area.max.x, area.max.y, area.max.z, 0.0]);
        let low = in_notches(min, self.notches_per_unit);
        let half_width = (in_notches(max, self.notches_per_unit) - low) >> 1u32;
        let middle = low + half_width;

        let widest = splat_int(u16::MAX.into());
        let is_in_range = (max.fast_max(-min) * self.notches_per_unit).simd_lt(splat(FARTHEST));
        let widened = (half_width + splat_int(SLACK)).min(widest);
        let half_width = int_bits(is_in_range).select(widened, widest);
        [
            Extent::new(middle, half_width, 0),
            Extent::new(middle, half_width, 1),
            Extent::new(middle, half_width, 2),
        ]
    }

    /// Lists the indexes of the entries in `strides` that pass. `indexes` needs room for whole strides.
    #[inline(never)]
    pub fn sift<'list, D: Dimensions>(
        &self,
        area: &PackedBox<D>,
        strides: &[Stride],
        indexes: &'list mut [i32],
    ) -> &'list [i32] {
        // A wasm engine would otherwise work these out anew for each stride.
        let [along_x, along_y, along_z] = std::hint::black_box(self.extents(*area));
        let reach_squared = self.reach_squared;
        let octets = &self.grid.coarse.0[..];
        let mut count = 0;
        for &Stride { first, in_run } in strides {
            let octets = &octets[first as usize / 8..][..2];
            let too_far = {
                #[inline(always)]
                |half: usize| {
                    let Octet { x, y, z } = octets[half];
                    let distance_squared =
                        along_x.squared_gaps(x) + along_y.squared_gaps(y) + along_z.squared_gaps(z);
                    distance_squared.simd_gt(reach_squared).to_bitmask()
                }
            };
            let free = &mut indexes[count..][..Stride::LENGTH];
            let listed = list_set_lanes((in_run & !too_far(0)) as u8, first, free);
            let rest =
                list_set_lanes((in_run >> 8 & !too_far(1)) as u8, first + 8, &mut free[listed..]);
            count += listed + rest;
        }
        &indexes[..count]
    }
}

/// Lists those of the eight indexes from `first` on that have a bit in `mask`, and returns how many
/// they are. It writes eight numbers, which takes no branch.
#[inline(always)]
fn list_set_lanes(mask: u8, first: u32, out: &mut [i32]) -> usize {
    let (lanes, _) = SET_LANES[mask as usize].as_chunks::<4>();
    let (out, _) = out[..8].as_chunks_mut::<4>();
    out[0] = (splat_int(first.cast_signed()) + i32x4::from_array(lanes[0])).to_array();
    out[1] = (splat_int(first.cast_signed()) + i32x4::from_array(lanes[1])).to_array();
    mask.count_ones() as usize
}
