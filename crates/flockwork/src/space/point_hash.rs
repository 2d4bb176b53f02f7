//! Tells whether a point in space keeps its distance from all of a growing list of others.
//!
//! Space is cut into cubes as wide as that distance. Each cube is hashed to a bucket, and the points
//! of a bucket are chained by their indexes in the list.

use super::bounds::{Bounds, Edge};
use crate::base::error::Result;
use crate::base::memory;
use crate::base::random::scramble;
use glam::{DVec3, Vec3};

/// Ends a chain.
const NONE: u32 = u32::MAX;
/// A cube is this much wider than the distance, since that is compared after rounding.
const CUBE_MARGIN: f64 = 1.01;

pub struct PointHash<'a> {
    bounds: &'a Bounds,
    distance: f32,
    cubes_per_unit: DVec3,
    /// In wrapped bounds, how many cubes go round each axis.
    cubes_round: Option<DVec3>,
    /// By bucket: the index of its newest point.
    newest: Vec<u32>,
    /// By point: the index of the one before it in its bucket.
    previous: Vec<u32>,
}

impl<'a> PointHash<'a> {
    /// Makes room for so many points, which are all to be within the bounds.
    pub fn new(count: usize, distance: f32, bounds: &'a Bounds) -> Result<Self> {
        let mut cubes_per_unit = DVec3::splat(1.0 / (CUBE_MARGIN * f64::from(distance)));
        let mut cubes_round = None;
        if bounds.edge == Edge::Wrap {
            let size = bounds.size_xyz().as_dvec3();
            let counts = (size * cubes_per_unit).floor().max(DVec3::ONE);
            cubes_per_unit = counts / size;
            cubes_round = Some(counts);
        }
        let mut newest = Vec::new();
        let mut previous = Vec::new();
        memory::reserve(&mut newest, count)?;
        memory::reserve(&mut previous, count)?;
        newest.resize(count, NONE);
        Ok(Self { bounds, distance, cubes_per_unit, cubes_round, newest, previous })
    }

    /// The bucket of the cube that is `step` cubes from that of a point.
    fn bucket(&self, point: Vec3, step: DVec3) -> usize {
        let origin = self.bounds.corners().min.as_dvec3();
        let mut cube = ((point.as_dvec3() - origin) * self.cubes_per_unit).floor() + step;
        if let Some(counts) = self.cubes_round {
            cube -= (cube / counts).floor() * counts;
        }
        let hash =
            cube.to_array().iter().fold(0, |hash, &index| scramble(hash ^ index as i64 as u64));
        (hash % self.newest.len() as u64) as usize
    }

    /// Notes the next point of the list.
    pub fn add(&mut self, point: Vec3) {
        let bucket = self.bucket(point, DVec3::ZERO);
        self.previous.push(self.newest[bucket]);
        self.newest[bucket] = self.previous.len() as u32 - 1;
    }

    /// Whether none of `points`, which have all been added, is too near.
    pub fn is_clear(&self, point: Vec3, points: &[Vec3]) -> bool {
        // The point's own cube is the likeliest to answer, so the count of 27 starts there.
        const OWN_CUBE: u8 = 13;
        for cube in (OWN_CUBE..27).chain(0..OWN_CUBE) {
            let step =
                DVec3::new((cube % 3).into(), (cube / 3 % 3).into(), (cube / 9).into()) - 1.0;
            let mut index = self.newest[self.bucket(point, step)];
            while index != NONE {
                if self.bounds.offset_xyz(point, points[index as usize]).length() < self.distance {
                    return false;
                }
                index = self.previous[index as usize];
            }
        }
        true
    }
}
