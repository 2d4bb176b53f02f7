//! Chooses the radius that a grid is built for, when those who search it have different ones.

use super::spacing::mean_spacing;
use crate::agents::columns::Columns;
use std::ops::Range;

/// A grid that has to suit any radius has rows of this many mean spacings. A cell then holds about
/// one agent, so that a search meets few empty cells and few agents that are too far away.
const ROW_HEIGHT_IN_SPACINGS: f32 = 2.0;
/// The same in space, where a row of that height would hold twice as many.
const ROW_HEIGHT_IN_SPACINGS_IN_SPACE: f32 = 1.5;
/// A grid is hardly slower for being tuned this many times too fine or too coarse.
const HARMLESS_FACTOR: f32 = 2.0;

/// The radii of all who search one grid.
#[derive(Clone, Copy)]
pub struct SearchRadii {
    population: usize,
    smallest: f32,
    sum_of_squares: f64,
    /// The radius that was added with the most agents, and their number.
    commonest: f32,
    commonest_population: usize,
}

impl Default for SearchRadii {
    fn default() -> Self {
        Self {
            population: 0,
            smallest: f32::INFINITY,
            sum_of_squares: 0.0,
            commonest: 0.0,
            commonest_population: 0,
        }
    }
}

impl SearchRadii {
    /// Notes that `population` agents will each search within `radius`.
    pub fn add(&mut self, radius: f32, population: usize) {
        if population == 0 {
            return;
        }
        self.population += population;
        self.smallest = self.smallest.min(radius);
        self.sum_of_squares += f64::from(radius) * f64::from(radius) * population as f64;
        if population > self.commonest_population {
            self.commonest = radius;
            self.commonest_population = population;
        }
    }

    /// The radius to build a grid of `members` for. A few agents who see very far, or hardly at
    /// all, do not slow the others down.
    pub fn grid_radius(&self, columns: &Columns, members: &[Range<usize>]) -> f32 {
        let spacings =
            if columns.has_z { ROW_HEIGHT_IN_SPACINGS_IN_SPACE } else { ROW_HEIGHT_IN_SPACINGS };
        let for_any_radius = || spacings * mean_spacing(columns, members);
        if self.population == 0 {
            return for_any_radius();
        }
        // Nobody gains by a grid that is finer than the smallest radius. On one that is coarser than
        // the root mean square, the searches would together cover more area than they ask for.
        let finest = self.smallest;
        let coarsest = (self.sum_of_squares / self.population as f64).sqrt() as f32;
        let suits_commonest = |radius: f32| {
            radius <= HARMLESS_FACTOR * self.commonest && self.commonest <= HARMLESS_FACTOR * radius
        };
        if suits_commonest(finest) && suits_commonest(coarsest) {
            return self.commonest;
        }
        let compromise = for_any_radius().min(coarsest).max(finest);
        if suits_commonest(compromise) { self.commonest } else { compromise }
    }
}
