//! What a grid keeps of each agent, and how a scan reads it.

use super::Grid;
use crate::agents::columns::Columns;
use crate::base::dimensions::Dimensions;
use crate::base::simd::{Vectors, int_bits, splat};
use crate::neighbors::fixed_point::UNIT_ROUNDER;
use glam::{Vec2, Vec3};
use std::marker::PhantomData;
use std::ops::Range;
use wide::f32x4;

/// All that a scan in the plane needs of a candidate, in 16 bytes.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct GridEntry {
    position: Vec2,
    heading: [i32; 2],
}

/// The same in space, in two SIMD vectors.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
pub struct SpaceEntry {
    /// The last number of each is spare.
    pub(super) position: [f32; 4],
    heading: [i32; 4],
}

impl GridEntry {
    /// All four words are worked out in one vector, so that they are written at once.
    #[inline(always)]
    pub fn new(x: f32, y: f32, dir_x: f32, dir_y: f32) -> Self {
        let rounder = f32x4::from_array([0.0, 0.0, UNIT_ROUNDER, UNIT_ROUNDER]);
        // This adds the rounder by subtracting its negative, which keeps a position of −0 as it is.
        let shifted = f32x4::from_array([x, y, dir_x, dir_y]) - (f32x4::ZERO - rounder);
        let [x, y, dir_x, dir_y] = (shifted.to_bits() - rounder.to_bits()).to_array();
        Self {
            position: Vec2::new(f32::from_bits(x), f32::from_bits(y)),
            heading: [dir_x.cast_signed(), dir_y.cast_signed()],
        }
    }

    #[inline(always)]
    fn candidate(&self) -> Candidate {
        Candidate {
            position: self.position.extend(0.0),
            heading: [self.heading[0], self.heading[1], 0],
        }
    }
}

impl SpaceEntry {
    #[inline(always)]
    pub fn new(position: Vec3, direction: Vec3) -> Self {
        let rounder = splat(UNIT_ROUNDER);
        let shifted = f32x4::from_array([direction.x, direction.y, direction.z, 0.0]) + rounder;
        Self {
            position: [position.x, position.y, position.z, 0.0],
            heading: (int_bits(shifted) - int_bits(rounder)).to_array(),
        }
    }

    #[inline(always)]
    fn candidate(&self) -> Candidate {
        let Self { position, heading } = self;
        Candidate {
            position: Vec3::new(position[0], position[1], position[2]),
            heading: [heading[0], heading[1], heading[2]],
        }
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
        if D::HAS_Z {
            let direction = Vec3::new(dir_x[slot], dir_y[slot], dir_z[slot]);
            return SpaceEntry::new(columns.position_in::<D>(slot), direction).candidate();
        }
        GridEntry::new(x[slot], y[slot], dir_x[slot], dir_y[slot]).candidate()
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
    let [a, b, c, d] = [
        f32x4::from_array(a.position),
        f32x4::from_array(b.position),
        f32x4::from_array(c.position),
        f32x4::from_array(d.position),
    ];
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

    /// The positions of the four entries from `first` on. It is `None` if they are not there, though
    /// in space the spare entries at the end count too.
    #[inline(always)]
    pub fn four_positions<D: Dimensions>(&self, first: usize) -> Option<Vectors<D>> {
        if D::HAS_Z {
            return Some(positions_of(self.space_entries[first..].first_chunk()?));
        }
        let [a, b, c, d] = self.entries[first..].first_chunk()?;
        let x = f32x4::from_array([a.position.x, b.position.x, c.position.x, d.position.x]);
        let y = f32x4::from_array([a.position.y, b.position.y, c.position.y, d.position.y]);
        Some(Vectors::level(x, y))
    }
}
