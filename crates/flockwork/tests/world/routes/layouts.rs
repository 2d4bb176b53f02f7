//! Random arrangements of obstacles, and a flood fill that tells whether they leave a way.

use super::*;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::collections::VecDeque;
use std::f64::consts::TAU;

pub type Random = Xoshiro256PlusPlus;

pub fn random(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// A straight edge of an obstacle, and how far the surface lies outside it.
struct Edge {
    from: [f64; 2],
    to: [f64; 2],
    rim: f64,
}

impl Edge {
    fn clearance(&self, point: [f64; 2]) -> f64 {
        let [dx, dy] = [0, 1].map(|axis| self.to[axis] - self.from[axis]);
        let [px, py] = [0, 1].map(|axis| point[axis] - self.from[axis]);
        let share = ((px * dx + py * dy) / (dx * dx + dy * dy).max(1e-30)).clamp(0.0, 1.0);
        ((px - share * dx).powi(2) + (py - share * dy).powi(2)).sqrt() - self.rim
    }
}

/// Obstacles in a walled square, whose lower left corner is the origin.
pub struct Layout {
    pub size: f64,
    obstacles: Vec<Value>,
    edges: Vec<Edge>,
}

impl Layout {
    pub fn new(size: f64) -> Self {
        Self { size, obstacles: Vec::new(), edges: Vec::new() }
    }

    pub fn scene(&self) -> Value {
        let bounds = json!({ "type": "walls", "min": [0, 0], "max": [self.size, self.size] });
        json!({ "bounds": bounds, "obstacles": self.obstacles })
    }

    pub fn add_wall(&mut self, from: [f64; 2], to: [f64; 2], thickness: f64) {
        self.obstacles.push(wall(from, to, thickness));
        self.edges.push(Edge { from, to, rim: thickness / 2.0 });
    }

    pub fn add_circle(&mut self, at: [f64; 2], radius: f64) {
        self.obstacles.push(json!({ "shape": "circle", "at": at, "radius": radius }));
        self.edges.push(Edge { from: at, to: at, rim: radius });
    }

    pub fn add_polygon(&mut self, points: &[[f64; 2]]) {
        self.obstacles.push(json!({ "shape": "polygon", "points": points }));
        for (index, &from) in points.iter().enumerate() {
            self.edges.push(Edge { from, to: points[(index + 1) % points.len()], rim: 0.0 });
        }
    }

    /// Adds a polygon whose corners go evenly round `center`, at the distances that `reach` gives.
    pub fn add_star(&mut self, center: [f64; 2], corners: u32, mut reach: impl FnMut(u32) -> f64) {
        let corner = |index: u32| {
            let (sin, cos) = (TAU * f64::from(index) / f64::from(corners)).sin_cos();
            let reach = reach(index);
            [center[0] + reach * cos, center[1] + reach * sin]
        };
        self.add_polygon(&(0..corners).map(corner).collect::<Vec<_>>());
    }

    /// A maze of square cells, by Kruskal's method. `loop_share` of the walls that could stay are
    /// also left out.
    pub fn maze(cells: usize, pitch: f64, thickness: f64, loop_share: f64, seed: u64) -> Self {
        let mut random = random(seed);
        let mut layout = Self::new(cells as f64 * pitch);
        let mut neighbors = Vec::new();
        for cell in 0..cells * cells {
            neighbors.extend((cell % cells > 0).then(|| (cell, cell - 1)));
            neighbors.extend((cell >= cells).then(|| (cell, cell - cells)));
        }
        neighbors.shuffle(&mut random);
        let mut regions: Vec<usize> = (0..cells * cells).collect();
        for (cell, other) in neighbors {
            let [kept, merged] = [regions[cell], regions[other]];
            if kept != merged {
                for region in regions.iter_mut().filter(|region| **region == merged) {
                    *region = kept;
                }
            } else if !random.random_bool(loop_share) {
                let [x, y] = [cell % cells, cell / cells].map(|place| place as f64 * pitch);
                let end = if other + 1 == cell { [x, y + pitch] } else { [x + pitch, y] };
                layout.add_wall([x, y], end, thickness);
            }
        }
        layout
    }

    /// Chains of joined walls, concave polygons and circles, which overlap as they fall. The square
    /// of side 1 at the origin stays free.
    pub fn clutter(seed: u64) -> Self {
        let mut random = random(seed);
        let mut layout = Self::new(20.0);
        let place = |random: &mut Random| [0, 1].map(|_| random.random_range(4.0..20.0));
        for _ in 0..random.random_range(0..8) {
            let mut from = place(&mut random);
            let thickness = [0.0, 0.2, 0.6][random.random_range(0..3)];
            for _ in 0..random.random_range(2..10) {
                let to = from.map(|x| f64::max(x + random.random_range(-4.0..4.0), 1.5));
                layout.add_wall(from, to, thickness);
                from = to;
            }
        }
        for _ in 0..random.random_range(0..10) {
            let center = place(&mut random);
            let corners = random.random_range(3..40);
            layout.add_star(center, corners, |_| random.random_range(0.3..3.5));
        }
        for _ in 0..random.random_range(0..20) {
            layout.add_circle(place(&mut random), random.random_range(0.1..1.5));
        }
        layout
    }

    /// Each point of a lattice that a disc can get to from `start`, with the length of its way
    /// along the lattice's lines. They come in the order of that length.
    pub fn flood_fill(&self, start: [f64; 2], radius: f64, pitch: f64) -> Vec<([f64; 2], f64)> {
        let side = (self.size / pitch) as usize + 1;
        let point = |index: usize| [index % side, index / side].map(|place| place as f64 * pitch);
        // Between two neighbours that are both this clear, a disc of `radius` has room.
        let needed = radius.hypot(pitch / 2.0);
        let is_inside = |x: &f64| (needed..=self.size - needed).contains(x);
        let mut is_open: Vec<bool> =
            (0..side * side).map(|index| point(index).iter().all(is_inside)).collect();
        for edge in &self.edges {
            let [columns, rows] = [0, 1].map(|axis| {
                let low = edge.from[axis].min(edge.to[axis]) - edge.rim - needed;
                let high = edge.from[axis].max(edge.to[axis]) + edge.rim + needed;
                (low / pitch) as usize..side.min((high / pitch) as usize + 1)
            });
            for index in rows.flat_map(|row| columns.clone().map(move |x| row * side + x)) {
                is_open[index] = is_open[index] && edge.clearance(point(index)) >= needed;
            }
        }
        let [column, row] = start.map(|x| (x / pitch).round() as usize);
        let mut queue = VecDeque::from([(row * side + column, 0.0)]);
        let mut reached = Vec::new();
        while let Some((index, length)) = queue.pop_front() {
            if std::mem::take(&mut is_open[index]) {
                reached.push((point(index), length));
                let neighbors = [index - 1, index + 1, index - side, index + side];
                queue.extend(neighbors.map(|neighbor| (neighbor, length + pitch)));
            }
        }
        reached
    }
}
