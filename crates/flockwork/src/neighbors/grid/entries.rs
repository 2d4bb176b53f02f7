//! What a grid keeps of each agent, and how a scan reads it.

use super::Grid;
use crate::agents::columns::Columns;
use crate::base::dimensions::Dimensions;
use crate::base::simd::{Vectors, int_bits, splat};
use crate::neighbors::fixed_point::{UNIT_ROUNDER, UNIT_STEP};
use glam::Vec3;
use std::marker::PhantomData;
use std::ops::Range;
use wide::{f32x4, i32x4};

/// All that a scan in the plane needs of a candidate, in 16 bytes: its x and y, and then the bits of two
/// integers, which are its heading in steps.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct GridEntry([f32; 4]);

/// The same in space, in two SIMD vectors.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct SpaceEntry {
    /// The last number is spare.
    position: [f32; 4],
    /// The last number is 1, so that a sum of headings also counts them.
    heading: [i32; 4],
}

/// Rounds the lanes of a vector that hold a heading to whole steps, and leaves any others as they are.
#[derive(Clone, Copy)]
pub struct HeadingRounding {
    /// The rounder is added by subtracting its negative, which keeps a position of −0 as it is.
    minus_rounder: f32x4,
    rounder_bits: i32x4,
}

impl HeadingRounding {
    #[inline(always)]
    pub fn new<D: Dimensions>() -> Self {
        let in_plane = f32x4::from_array([0.0, 0.0, UNIT_ROUNDER, UNIT_ROUNDER]);
        let rounder = if D::HAS_Z { splat(UNIT_ROUNDER) } else { in_plane };
        Self { minus_rounder: f32x4::ZERO - rounder, rounder_bits: int_bits(rounder) }
    }

    #[inline(always)]
    fn apply(self, numbers: [f32; 4]) -> i32x4 {
        int_bits(f32x4::from_array(numbers) - self.minus_rounder) - self.rounder_bits
    }
}

impl GridEntry {
    /// All four words are worked out in one vector, so that they are written at once.
    #[inline(always)]
    pub fn new(position_and_direction: [f32; 4], rounding: HeadingRounding) -> Self {
        Self(bytemuck::cast(rounding.apply(position_and_direction)))
    }

    #[inline(always)]
    fn candidate(&self) -> Candidate {
        let words = &self.0;
        Candidate {
            position: Vec3::new(words[0], words[1], 0.0),
            heading: [words[2].to_bits().cast_signed(), words[3].to_bits().cast_signed(), 0],
        }
    }
}

impl SpaceEntry {
    #[inline(always)]
    pub fn new(position: Vec3, direction: Vec3, rounding: HeadingRounding) -> Self {
        Self {
            position: [position.x, position.y, position.z, 0.0],
            heading: rounding.apply([direction.x, direction.y, direction.z, UNIT_STEP]).to_array(),
        }
    }

    #[inline(always)]
    pub fn position(&self) -> Vec3 {
        Vec3::new(self.position[0], self.position[1], self.position[2])
    }

    #[inline(always)]
    pub fn heading_and_count(&self) -> i32x4 {
        i32x4::from_array(self.heading)
    }

    #[inline(always)]
    fn candidate(&self) -> Candidate {
        let heading = &self.heading;
        Candidate { position: self.position(), heading: [heading[0], heading[1], heading[2]] }
    }
}

/// An entry as a scan reads it. In the plane its z is 0.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub position: Vec3,
    /// The unit heading, already rounded to whole steps of the fixed-point sums.
    pub heading: [i32; 3],
}

impl Candidate {
    /// The same for an agent that was found without a grid.
    #[inline(always)]
    pub fn of_slot<D: Dimensions>(columns: &Columns, slot: usize) -> Self {
        let Columns { x, y, dir_x, dir_y, dir_z, .. } = columns;
        let rounding = HeadingRounding::new::<D>();
        if D::HAS_Z {
            let direction = Vec3::new(dir_x[slot], dir_y[slot], dir_z[slot]);
            return SpaceEntry::new(columns.position_in::<D>(slot), direction, rounding)
                .candidate();
        }
        GridEntry::new([x[slot], y[slot], dir_x[slot], dir_y[slot]], rounding).candidate()
    }
}

/// Some consecutive entries of a grid. Only the list for its dimensions is ever looked at.
#[derive(Clone, Copy)]
pub struct Candidates<'a, D> {
    in_plane: &'a [GridEntry],
    in_space: &'a [SpaceEntry],
    dimensions: PhantomData<D>,
}

impl<D: Dimensions> Candidates<'_, D> {
    #[inline(always)]
    pub fn part(self, range: Range<usize>) -> Self {
        if D::HAS_Z {
            Self { in_space: &self.in_space[range], ..self }
        } else {
            Self { in_plane: &self.in_plane[range], ..self }
        }
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Candidate {
        if D::HAS_Z { self.in_space[index].candidate() } else { self.in_plane[index].candidate() }
    }
}

impl<'a, D: Dimensions> IntoIterator for Candidates<'a, D> {
    type Item = Candidate;
    type IntoIter = CandidateIter<'a, D>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        CandidateIter {
            in_plane: self.in_plane.iter(),
            in_space: self.in_space.iter(),
            dimensions: PhantomData,
        }
    }
}

pub struct CandidateIter<'a, D> {
    in_plane: std::slice::Iter<'a, GridEntry>,
    in_space: std::slice::Iter<'a, SpaceEntry>,
    dimensions: PhantomData<D>,
}

impl<D: Dimensions> Iterator for CandidateIter<'_, D> {
    type Item = Candidate;

    #[inline(always)]
    fn next(&mut self) -> Option<Candidate> {
        Some(if D::HAS_Z {
            self.in_space.next()?.candidate()
        } else {
            self.in_plane.next()?.candidate()
        })
    }
}

/// The positions of four entries, one in each lane.
#[inline(always)]
pub(super) fn positions_of<D: Dimensions>([a, b, c, d]: &[SpaceEntry; 4]) -> Vectors<D> {
    in_lanes([a.position, b.position, c.position, d.position])
}

/// Puts four points, which each start with their coordinates, into a lane each.
#[inline(always)]
fn in_lanes<D: Dimensions>([a, b, c, d]: [[f32; 4]; 4]) -> Vectors<D> {
    let [a, b, c, d] = [f32x4::from(a), f32x4::from(b), f32x4::from(c), f32x4::from(d)];
    // These hold x and y of a and c, and of b and d.
    let even = a.interleave_low(c);
    let odd = b.interleave_low(d);
    let z = a.interleave_high(c).interleave_low(b.interleave_high(d));
    Vectors::new(even.interleave_low(odd), even.interleave_high(odd), z)
}

impl Grid {
    /// All of its entries.
    #[inline(always)]
    pub fn candidates<D: Dimensions>(&self) -> Candidates<'_, D> {
        Candidates {
            in_plane: &self.entries,
            in_space: &self.space_entries,
            dimensions: PhantomData,
        }
    }

    /// The same, whole, for a scan that is only for space.
    #[inline(always)]
    pub fn space_entries(&self) -> &[SpaceEntry] {
        &self.space_entries
    }

    /// The positions of the four entries from `first` on. It is `None` if they are not there, though
    /// in space the spare entries at the end count too.
    #[inline(always)]
    pub fn four_positions<D: Dimensions>(&self, first: usize) -> Option<Vectors<D>> {
        if D::HAS_Z {
            return Some(positions_of(self.space_entries[first..].first_chunk()?));
        }
        let [a, b, c, d] = self.entries[first..].first_chunk()?;
        Some(in_lanes([a.0, b.0, c.0, d.0]))
    }
}
