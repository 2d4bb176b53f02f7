//! A spatial hash of discs, to which they can be added one at a time.
//!
//! Discs of about one size share a *level*, whose cells suit that size. So one giant does not make
//! the search among small discs any wider.

use super::bounds::{Bounds, Edge};
use crate::base::random::scramble;
use glam::{DVec2, Vec2};

/// A level's cells are at least this many radii wide, so that a search reads about four of them.
const CELL_WIDTH_IN_RADII: f32 = 4.0;
/// A search goes this much beyond its reach, and beyond that by this share of a wrapped world's
/// largest coordinate, to cover the rounding of an offset.
const SEARCH_MARGIN: f64 = 1.001;
const WRAPPED_ROUNDING: f32 = 2e-6;
/// The end of a bucket's chain.
const NO_DISC: u32 = u32::MAX;
const FEWEST_BUCKETS: usize = 64;
/// Room is made for this many sizes of disc, each twice the last, so that a warm tick does not allocate.
const EXPECTED_LEVELS: usize = 8;

#[derive(Clone, Copy)]
pub struct Disc {
    pub center: Vec2,
    pub radius: f32,
    /// The slot of its agent, if it stands for one that was there before.
    pub slot: Option<u32>,
}

#[derive(Clone, Copy)]
struct Level {
    cell_width: f32,
    largest_radius: f32,
}

#[derive(Clone, Default)]
pub struct DiscHash {
    discs: Vec<Disc>,
    /// For each disc, the next one in the same bucket.
    next: Vec<u32>,
    /// The first disc of each chain. Their number is a power of two.
    buckets: Vec<u32>,
    levels: Vec<Level>,
}

/// The cell width of the level for a radius: a power of two.
fn cell_width(radius: f32) -> f32 {
    const EXPONENT_BITS: u32 = 0x7f80_0000;
    2.0 * f32::from_bits((CELL_WIDTH_IN_RADII * radius).to_bits() & EXPONENT_BITS)
}

fn cell_of(point: DVec2, cell_width: f32) -> [i64; 2] {
    (point / f64::from(cell_width)).floor().to_array().map(|cell| cell as i64)
}

impl DiscHash {
    /// Removes every disc, and keeps the memory.
    pub fn clear(&mut self) {
        self.discs.clear();
        self.next.clear();
        self.buckets.fill(NO_DISC);
        self.levels.clear();
    }

    /// Removes every disc, and makes room so that adding up to `count` allocates nothing.
    pub fn clear_with_room(&mut self, count: usize) {
        if self.buckets.len() < count {
            self.buckets.resize(count.next_power_of_two(), NO_DISC);
        }
        self.clear();
        self.discs.reserve(count);
        self.next.reserve(count);
        self.levels.reserve(EXPECTED_LEVELS);
    }

    pub fn len(&self) -> usize {
        self.discs.len()
    }

    pub fn insert(&mut self, disc: Disc) {
        let width = cell_width(disc.radius);
        match self.levels.iter_mut().find(|level| level.cell_width == width) {
            Some(level) => level.largest_radius = level.largest_radius.max(disc.radius),
            None => self.levels.push(Level { cell_width: width, largest_radius: disc.radius }),
        }
        self.discs.push(disc);
        if self.discs.len() > self.buckets.len() {
            // Growing fourfold keeps the chains short, and the work of chaining anew small.
            self.buckets = vec![NO_DISC; (4 * self.buckets.len()).max(FEWEST_BUCKETS)];
            self.next.clear();
        }
        for index in self.next.len()..self.discs.len() {
            let Disc { center, radius, .. } = self.discs[index];
            let bucket = self.bucket(cell_of(center.as_dvec2(), cell_width(radius)));
            self.next.push(std::mem::replace(&mut self.buckets[bucket], index as u32));
        }
    }

    /// The number of buckets is a power of two, so a mask picks one.
    fn bucket(&self, [column, row]: [i64; 2]) -> usize {
        scramble(scramble(column as u64) ^ row as u64) as usize & (self.buckets.len() - 1)
    }

    /// Whether every disc near `center` passes a test. `reach` tells how near a disc of some radius
    /// must be to matter. Further ones may be tested too, and some more than once.
    pub fn all_near(
        &self,
        center: Vec2,
        bounds: &Bounds,
        reach: &dyn Fn(f32) -> f32,
        test: &mut dyn FnMut(&Disc) -> bool,
    ) -> bool {
        let is_wrapped = bounds.edge == Edge::Wrap;
        let rounding =
            if is_wrapped { WRAPPED_ROUNDING * bounds.largest_coordinate() } else { 0.0 };
        self.levels.iter().all(|level| {
            let reach = f64::from(reach(level.largest_radius) + rounding) * SEARCH_MARGIN;
            // On one axis: the coordinate and, near a wrapped edge, its image beyond the other.
            let images = |axis: usize| {
                let own = f64::from(center[axis]);
                let size = f64::from(bounds.size[axis]);
                let is_near = |side: f32| is_wrapped && (own - f64::from(side)).abs() < reach;
                let beyond_max = is_near(bounds.min[axis]).then_some(own + size);
                let beyond_min = is_near(bounds.max[axis]).then_some(own - size);
                [Some(own), beyond_max, beyond_min].into_iter().flatten()
            };
            images(0).all(|x| {
                images(1).all(|y| self.all_in_square(DVec2::new(x, y), reach, level, test))
            })
        })
    }

    /// Like [`DiscHash::all_near`], but tells whether any of them passes.
    pub fn any_near(
        &self,
        center: Vec2,
        bounds: &Bounds,
        reach: &dyn Fn(f32) -> f32,
        test: &dyn Fn(&Disc) -> bool,
    ) -> bool {
        !self.all_near(center, bounds, reach, &mut |disc| !test(disc))
    }

    /// Tests the discs of one level whose centres may be within `reach` of a point on each axis.
    fn all_in_square(
        &self,
        point: DVec2,
        reach: f64,
        level: &Level,
        test: &mut dyn FnMut(&Disc) -> bool,
    ) -> bool {
        let cells_across = 2.0 * reach / f64::from(level.cell_width);
        if cells_across * cells_across > self.discs.len() as f64 {
            return self.discs.iter().all(test);
        }
        let [left, bottom] = cell_of(point - reach, level.cell_width);
        let [right, top] = cell_of(point + reach, level.cell_width);
        for row in bottom..=top {
            for column in left..=right {
                let mut index = self.buckets[self.bucket([column, row])] as usize;
                while let Some(disc) = self.discs.get(index) {
                    if !test(disc) {
                        return false;
                    }
                    index = self.next[index] as usize;
                }
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::{Purpose, RandomStream};

    #[test]
    fn a_search_finds_an_overlap_whenever_a_test_of_every_disc_does() {
        let mut random = RandomStream::new(1, 1, Purpose::Spawn, 0);
        for edge in [Edge::Open, Edge::Wrap] {
            let bounds = Bounds::new(edge, Vec2::splat(-7.0), Vec2::new(13.0, 4.0));
            let mut hash = DiscHash::default();
            let mut placed: Vec<Disc> = Vec::new();
            for _ in 0..3000 {
                let center = Vec2::new(random.between(-7.0, 13.0), random.between(-7.0, 4.0));
                let radius = [0.02, 0.1, 0.12, 0.3, 2.0][random.below(5) as usize];
                let is_apart = |disc: &Disc| {
                    bounds.offset(center, disc.center).length() >= radius + disc.radius
                };
                let is_clear =
                    hash.all_near(center, &bounds, &|other| radius + other, &mut &is_apart);
                assert_eq!(is_clear, placed.iter().all(is_apart));
                if is_clear {
                    let disc = Disc { center, radius, slot: None };
                    hash.insert(disc);
                    placed.push(disc);
                }
            }
            assert!((300..2700).contains(&placed.len()), "both answers are common");
        }
    }
}
