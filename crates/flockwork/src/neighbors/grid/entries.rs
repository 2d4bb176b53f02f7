//! What a grid keeps of each agent, and how a scan reads it.

use super::Grid;
use crate::agents::columns::Columns;
use crate::base::dimensions::Dimensions;
use crate::base::simd::Vectors;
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

/// What space adds to that.
#[derive(Clone, Copy, Default)]
pub struct HeightEntry {
    z: f32,
    heading: i32,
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
}

impl HeightEntry {
    const LEVEL: Self = Self { z: 0.0, heading: 0 };

    #[inline(always)]
    pub fn new(z: f32, dir_z: f32) -> Self {
        let steps = (dir_z + UNIT_ROUNDER).to_bits().wrapping_sub(UNIT_ROUNDER.to_bits());
        Self { z, heading: steps.cast_signed() }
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
    #[inline(always)]
    fn new(entry: &GridEntry, height: &HeightEntry) -> Self {
        Self {
            position: entry.position.extend(height.z),
            heading: [entry.heading[0], entry.heading[1], height.heading],
        }
    }

    /// The same for an agent that was found without a grid.
    #[inline(always)]
    pub fn of_slot<D: Dimensions>(columns: &Columns, slot: usize) -> Self {
        let entry = GridEntry::new(
            columns.x[slot],
            columns.y[slot],
            columns.dir_x[slot],
            columns.dir_y[slot],
        );
        let height = if D::HAS_Z {
            HeightEntry::new(columns.z[slot], columns.dir_z[slot])
        } else {
            HeightEntry::LEVEL
        };
        Self::new(&entry, &height)
    }
}

/// Some consecutive entries of a grid.
#[derive(Clone, Copy)]
pub struct Candidates<'a, D> {
    entries: &'a [GridEntry],
    /// It is never looked at in the plane.
    heights: &'a [HeightEntry],
    dimensions: PhantomData<D>,
}

impl<D: Dimensions> Candidates<'_, D> {
    #[inline(always)]
    pub fn part(self, range: Range<usize>) -> Self {
        let heights = if D::HAS_Z { &self.heights[range.clone()] } else { self.heights };
        Self { entries: &self.entries[range], heights, ..self }
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Candidate {
        let height = if D::HAS_Z { &self.heights[index] } else { &HeightEntry::LEVEL };
        Candidate::new(&self.entries[index], height)
    }
}

impl<'a, D: Dimensions> IntoIterator for Candidates<'a, D> {
    type Item = Candidate;
    type IntoIter = CandidateIter<'a, D>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        CandidateIter {
            entries: self.entries.iter(),
            heights: self.heights.iter(),
            dimensions: PhantomData,
        }
    }
}

pub struct CandidateIter<'a, D> {
    entries: std::slice::Iter<'a, GridEntry>,
    heights: std::slice::Iter<'a, HeightEntry>,
    dimensions: PhantomData<D>,
}

impl<D: Dimensions> Iterator for CandidateIter<'_, D> {
    type Item = Candidate;

    #[inline(always)]
    fn next(&mut self) -> Option<Candidate> {
        let entry = self.entries.next()?;
        let height = if D::HAS_Z { self.heights.next()? } else { &HeightEntry::LEVEL };
        Some(Candidate::new(entry, height))
    }
}

impl Grid {
    /// All of its entries.
    #[inline(always)]
    pub fn candidates<D: Dimensions>(&self) -> Candidates<'_, D> {
        // With equal lengths, one check of bounds serves both lists.
        let heights = if D::HAS_Z { &self.heights[..self.entries.len()] } else { &[] };
        Candidates { entries: &self.entries, heights, dimensions: PhantomData }
    }

    /// The positions of the four entries from `first` on, if there are so many.
    #[inline(always)]
    pub fn four_positions<D: Dimensions>(&self, first: usize) -> Option<Vectors<D>> {
        let [a, b, c, d] = self.entries[first..].first_chunk()?;
        let x = f32x4::from_array([a.position.x, b.position.x, c.position.x, d.position.x]);
        let y = f32x4::from_array([a.position.y, b.position.y, c.position.y, d.position.y]);
        if !D::HAS_Z {
            return Some(Vectors::level(x, y));
        }
        let [a, b, c, d] = self.heights[first..].first_chunk()?;
        Some(Vectors::new(x, y, f32x4::from_array([a.z, b.z, c.z, d.z])))
    }
}
