//! Sifts out, four at a time, the entries that are too far from all of a batch.
//!
//! In space, the cells round a batch hold about twice as many agents as lie within the radius of its
//! box, since a ball fills less of a cube than a disc does of a square. That pays for a scan
//! that does much with each candidate: one with a field of view or with zones, or for the nearest. The
//! fast scan never looks across an edge, so it can use the quicker [`super::CoarseSieve`].
//!
//! Like the grid, it only decides who is *tested*.

use super::Grid;
use super::axis::WRAP_ROUNDING;
use super::entries::{SpaceEntry, positions_of};
use super::search::SEARCH_MARGIN;
use crate::base::simd::{Vec3x4, splat, splat_int};
use crate::space::bounds::{Aabb3, Bounds, Edge};
use std::ops::Range;
use wide::{f32x4, i32x4};

/// A sieve reads this many entries past the end of a run, and needs room for as many more indexes
/// than there are entries in its runs.
pub const SIEVE_OVERRUN: usize = 4;

static SET_LANES: [[i32; 4]; 16] = set_lanes();

/// For each mask of so many lanes, the numbers of the lanes that are set, and then any others.
pub(super) const fn set_lanes<const LANES: usize, const MASKS: usize>() -> [[i32; LANES]; MASKS] {
    let mut table = [[0; LANES]; MASKS];
    let mut mask = 0;
    while mask < table.len() {
        let mut rest = mask as u32;
        let mut count = 0;
        while rest != 0 {
            table[mask][count] = rest.trailing_zeros().cast_signed();
            rest &= rest - 1;
            count += 1;
        }
        mask += 1;
    }
    table
}

/// Lets through all who are within a radius of a box, and a few who are just beyond.
pub struct Sieve {
    min: Vec3x4,
    max: Vec3x4,
    reach_squared: f32x4,
    /// The size of the world, if it wraps.
    wrap_size: Option<Vec3x4>,
}

impl Sieve {
    #[inline(always)]
    pub fn new(area: Aabb3, radius: f32, bounds: &Bounds) -> Self {
        let wraps = bounds.edge == Edge::Wrap;
        let mut reach = radius * SEARCH_MARGIN;
        if wraps {
            let Aabb3 { min, max } = bounds.corners();
            reach += WRAP_ROUNDING * max.max(-min).element_sum();
        }
        Self {
            min: Vec3x4::splat_xyz(area.min),
            max: Vec3x4::splat_xyz(area.max),
            reach_squared: splat(reach * reach),
            wrap_size: wraps.then(|| Vec3x4::splat_xyz(bounds.size_xyz())),
        }
    }

    /// Lists the indexes of the entries in `runs` that pass. The grid must be one of space.
    #[inline(always)]
    pub fn sift<'a>(
        &self,
        grid: &Grid,
        runs: &[Range<usize>],
        indexes: &'a mut [i32],
    ) -> &'a [i32] {
        let count = match &self.wrap_size {
            None => self.list::<false>(&grid.space_entries, runs, &self.min, indexes),
            Some(size) => self.list::<true>(&grid.space_entries, runs, size, indexes),
        };
        &indexes[..count]
    }

    /// `wrap_size` counts only if the world wraps. Returns how many have passed.
    #[inline(never)]
    fn list<const WRAPS: bool>(
        &self,
        entries: &[SpaceEntry],
        runs: &[Range<usize>],
        wrap_size: &Vec3x4,
        indexes: &mut [i32],
    ) -> usize {
        let Self { min, max, reach_squared, .. } = *self;
        // A wasm engine builds a constant anew wherever it is used, but keeps one that it cannot see through.
        let [lane_numbers, four] =
            std::hint::black_box([i32x4::from_array([0, 1, 2, 3]), splat_int(4)]);
        let way_round = *wrap_size - (max - min);
        let mut count = 0;
        for run in runs {
            let mut first = splat_int(run.start as i32);
            let ends = splat_int(run.end as i32) - lane_numbers;
            let (fours, _) = entries[run.start..run.end + 3].as_chunks::<4>();
            for four_entries in fours {
                let positions = positions_of(four_entries);
                let mut gap = positions - positions.max(min).min(max);
                if WRAPS {
                    // The way round the world ends at the far side of the box.
                    let direct = gap.abs();
                    gap = direct.min((way_round - direct).max(Vec3x4::zero()));
                }
                let is_near = gap.length_squared().simd_le(reach_squared);
                let mask = (is_near.to_bits().cast_signed() & first.simd_lt(ends)).to_bitmask();
                // All four are written, and those that have not passed are overwritten by the next.
                let passed = first + i32x4::from_array(SET_LANES[mask as usize % 16]);
                indexes[count..count + 4].copy_from_slice(passed.as_array());
                count += mask.count_ones() as usize;
                first += four;
            }
        }
        count
    }
}
