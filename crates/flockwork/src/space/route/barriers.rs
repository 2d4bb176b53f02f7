//! Every edge that stops one body, each with a capsule round it: the edges of the obstacles, their
//! images across wrapped edges, and the walls.

use super::capsule::Capsule;
use crate::base::limits;
use crate::space::bounds::Edge;
use crate::space::obstacles::shape::{LineSegment, Shape, SweptDisc};
use crate::space::terrain::Terrain;
use glam::DVec2;

/// A loose capsule is wider than the body needs by at least this share of its radius, and this
/// share of the obstacle's coordinates, which is a few steps of an `f32`.
const GAP_PER_RADIUS: f64 = 0.04;
const GAP_PER_COORDINATE: f64 = 4e-7;
/// A straight cut across a cap may use up this much of those two parts of the gap.
const CUT_PER_RADIUS: f64 = 0.0375;
const CUT_PER_COORDINATE: f64 = 2e-7;
/// A tight capsule is narrower than the body needs by at least this share of its radius.
const SQUEEZE_PER_RADIUS: f64 = 1e-3;
/// Each edge's gap is larger by a share of its own, up to this one. So no two capsules' borders
/// lie on each other, even where walls are joined or in line, and every crossing is a clean one.
const GAP_SPREAD: f64 = 0.25;

/// A wrapped world is laid out as three by three copies, with a wall round them all.
const TILES_ACROSS: u8 = 3;
const MIDDLE_TILE: u8 = 4;
/// In an [`EdgeId`], this stands for the walls in place of an obstacle.
const WALLS: u32 = u32::MAX;

/// How the capsules fit the body.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    /// A little wide, so that the body can take any way between them.
    Loose,
    /// A little narrow, so that where they leave no way, the body has none. They do not wrap.
    Tight,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct EdgeId {
    obstacle: u32,
    edge: u16,
    tile: u8,
}

impl EdgeId {
    /// A number from 0 to 1. Multiples of the golden ratio keep those of nearby edges far apart.
    fn spread(self) -> f64 {
        const GOLDEN: u32 = 0x9e37_79b9;
        /// The first prime above the number of tiles, so that each image of an edge has its own serial.
        const EDGE_STRIDE: u32 = 11;
        /// A prime above all the serials within the largest polygon, so that obstacles share none.
        const OBSTACLE_STRIDE: u32 = 45_061;
        const {
            assert!(EDGE_STRIDE >= (TILES_ACROSS * TILES_ACROSS) as u32);
            assert!(OBSTACLE_STRIDE as u64 >= limits::POINTS.most() * EDGE_STRIDE as u64);
            assert!(limits::POINTS.most() <= u16::MAX as u64, "an edge's index must fit its field");
        }
        let within_obstacle = u32::from(self.edge) * EDGE_STRIDE + u32::from(self.tile);
        let serial = self.obstacle.wrapping_mul(OBSTACLE_STRIDE).wrapping_add(within_obstacle);
        f64::from(serial.wrapping_mul(GOLDEN)) / f64::from(u32::MAX)
    }
}

/// A place on the border of an edge's capsule.
#[derive(Clone, Copy, PartialEq)]
pub struct Spot {
    pub edge: EdgeId,
    pub along: f64,
}

/// An edge, before the body's radius is added.
struct Barrier {
    segment: LineSegment,
    rim: f64,
    /// The largest size of a coordinate of its obstacle.
    scale: f64,
}

#[derive(Clone, Copy)]
pub struct Barriers<'a> {
    terrain: &'a Terrain<'a>,
    fit: Fit,
    body_radius: f64,
    is_tiled: bool,
    /// The corners of the walls, counter-clockwise.
    walls: Option<[DVec2; 4]>,
    /// No capsule reaches further than this beyond its obstacle.
    widest_reach: f64,
}

impl<'a> Barriers<'a> {
    pub fn new(terrain: &'a Terrain<'a>, fit: Fit) -> Self {
        let bounds = terrain.bounds;
        let body_radius = f64::from(terrain.radius);
        let outset = match (bounds.edge, fit) {
            (Edge::Open, _) => None,
            (Edge::Walls, _) => Some(DVec2::ZERO),
            (Edge::Wrap, Fit::Loose) => Some(bounds.size.as_dvec2()),
            // A body's centre may go right up to a wrapped edge.
            (Edge::Wrap, Fit::Tight) => Some(DVec2::splat(body_radius)),
        };
        let walls = outset.map(|outset| {
            let min = bounds.min.as_dvec2() - outset;
            let max = bounds.max.as_dvec2() + outset;
            [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)]
        });
        let is_tiled = bounds.edge == Edge::Wrap && fit == Fit::Loose;
        let shift = if is_tiled { bounds.size.max_element().into() } else { 0.0 };
        let scale = terrain.obstacles.largest_coordinate() + shift;
        let widest_gap = GAP_PER_RADIUS * body_radius + GAP_PER_COORDINATE * scale;
        let widest_reach = body_radius + widest_gap * (1.0 + GAP_SPREAD);
        Self { terrain, fit, body_radius, is_tiled, walls, widest_reach }
    }

    pub fn body_radius(&self) -> f64 {
        self.body_radius
    }

    /// The offset of each copy of the world. One that does not wrap has only itself.
    pub fn tile_shifts(&self) -> impl Iterator<Item = DVec2> {
        self.tiles().map(|tile| self.shift(tile))
    }

    fn tiles(&self) -> std::ops::Range<u8> {
        if self.is_tiled { 0..TILES_ACROSS * TILES_ACROSS } else { MIDDLE_TILE..MIDDLE_TILE + 1 }
    }

    #[inline(always)]
    fn shift(&self, tile: u8) -> DVec2 {
        if tile == MIDDLE_TILE {
            return DVec2::ZERO;
        }
        let place = DVec2::new((tile % TILES_ACROSS).into(), (tile / TILES_ACROSS).into());
        (place - 1.0) * self.terrain.bounds.size.as_dvec2()
    }

    fn shape(&self, id: EdgeId) -> Option<&'a Shape> {
        Some(&self.terrain.obstacles.list().get(id.obstacle as usize)?.shape)
    }

    #[inline(always)]
    fn barrier(&self, id: EdgeId) -> Barrier {
        let index = usize::from(id.edge);
        let Some(shape) = self.shape(id) else {
            let corners = self.walls.unwrap_or_default();
            let end = corners[(index + 1) % corners.len()];
            let scale = corners[0].abs().max(corners[2].abs()).max_element();
            return Barrier {
                segment: LineSegment { start: corners[index], end },
                rim: 0.0,
                scale,
            };
        };
        let shift = self.shift(id.tile);
        let LineSegment { start, end } = shape.edge(index);
        Barrier {
            segment: LineSegment { start: start + shift, end: end + shift },
            rim: shape.rim,
            scale: (shape.min + shift).abs().max((shape.max + shift).abs()).max_element(),
        }
    }

    #[inline(always)]
    pub fn capsule(&self, id: EdgeId) -> Capsule {
        let Barrier { segment, rim, scale } = self.barrier(id);
        let gap = match self.fit {
            Fit::Loose => GAP_PER_RADIUS * self.body_radius + GAP_PER_COORDINATE * scale,
            Fit::Tight => -SQUEEZE_PER_RADIUS * self.body_radius,
        };
        Capsule::new(segment, rim + self.body_radius + gap * (1.0 + GAP_SPREAD * id.spread()))
    }

    /// How many even steps a cap is cut into, so that the body can take each in a straight line.
    pub fn steps_per_cap(&self, id: EdgeId, capsule: &Capsule) -> u32 {
        let deepest_cut =
            CUT_PER_RADIUS * self.body_radius + CUT_PER_COORDINATE * self.barrier(id).scale;
        // A chord over a small angle cuts in by radius × angle² / 8.
        let widest_angle = (8.0 * deepest_cut / capsule.radius).sqrt();
        // The angle grows fastest in the middle of a cap, by 4 radians for a whole stretch.
        (4.0 / widest_angle).ceil() as u32
    }

    /// Whether an edge is in an even sample of about `most` of its obstacle's edges.
    pub fn is_sampled(&self, id: EdgeId, most: usize) -> bool {
        let stride = self.shape(id).map_or(1, |shape| shape.points.len().div_ceil(most));
        usize::from(id.edge).is_multiple_of(stride)
    }

    /// Visits each edge whose capsule a moving disc may touch. `visit` returns how far along the
    /// way edges still matter.
    pub fn for_each_along(&self, disc: &SweptDisc, visit: &mut dyn FnMut(EdgeId) -> f64) {
        let obstacles = self.terrain.obstacles;
        let mut length = disc.length;
        for tile in self.tiles() {
            let from = disc.from - self.shift(tile);
            let wide = SweptDisc { from, length, radius: disc.radius + self.widest_reach, ..*disc };
            obstacles.for_each_along(&wide, &mut |index| {
                let obstacle = &obstacles.list()[index];
                if self.terrain.is_stopped_by(obstacle) {
                    obstacle.shape.for_each_edge_along(
                        &SweptDisc { length, ..wide },
                        &mut |edge| {
                            length =
                                visit(EdgeId { obstacle: index as u32, edge: edge as u16, tile });
                            length
                        },
                    );
                }
                length
            });
        }
        for edge in 0..self.walls.map_or(0, |corners| corners.len()) {
            visit(EdgeId { obstacle: WALLS, edge: edge as u16, tile: MIDDLE_TILE });
        }
    }

    /// Whether the body itself can go straight from one point to another.
    pub fn is_clear(&self, from: DVec2, to: DVec2) -> bool {
        let path = SweptDisc::between(from, to, 0.0);
        let mut is_clear = true;
        self.for_each_along(&path, &mut |id| {
            let Barrier { segment, rim, .. } = self.barrier(id);
            is_clear = is_clear && segment.cast(rim + self.body_radius, &path).is_none();
            if is_clear { path.length } else { f64::NEG_INFINITY }
        });
        is_clear
    }

    /// Where the part of a line from `least` to `most` first enters a capsule: how far from
    /// `origin` that is, and the capsule's edge. It ignores that of `own`. Ties go by edge.
    pub fn first_entry(&self, line: &Line, own: Option<EdgeId>) -> Option<(f64, EdgeId)> {
        let Line { origin, dir, least, most } = *line;
        let path = SweptDisc { from: origin + dir * least, dir, length: most - least, radius: 0.0 };
        let mut first: Option<(f64, EdgeId)> = None;
        self.for_each_along(&path, &mut |id| {
            if Some(id) != own {
                let distance = self.capsule(id).line_entry(origin, dir, least);
                if distance <= most && first.is_none_or(|first| (distance, id) < first) {
                    first = Some((distance, id));
                }
            }
            first.map_or(most, |(distance, _)| distance) - least
        });
        first
    }

    /// Of the capsules within `range` of a point, the one that it is deepest in or else nearest to:
    /// how deep it is in that, and the way out. Ties go by edge.
    pub fn deepest(&self, point: DVec2, range: f64) -> Option<(f64, DVec2)> {
        let mut deepest = None;
        self.for_each_along(&SweptDisc::between(point, point, range), &mut |id| {
            let (depth, normal) = self.capsule(id).depth(point);
            if depth >= -range && deepest.is_none_or(|(rank, _)| (depth, id) > rank) {
                deepest = Some(((depth, id), normal));
            }
            0.0
        });
        deepest.map(|((depth, _), normal)| (depth, normal))
    }

    /// A point outside all capsules that the body can step to from `start`, where it may be
    /// touching something.
    pub fn step_clear(&self, start: DVec2) -> Option<DVec2> {
        /// A point in a nook is out after two pushes. Round things take a few more.
        const MOST_PUSHES: u32 = 12;
        /// Each push overshoots by this many radii, so that rounding leaves the point outside.
        const OVERSHOOT: f64 = 1e-4;
        let mut point = start;
        let mut last_normal: Option<DVec2> = None;
        for _ in 0..MOST_PUSHES {
            let Some((depth, normal)) = self.deepest(point, 0.0) else {
                return (point == start || self.is_clear(start, point)).then_some(point);
            };
            // Between two that face each other, go along the last one so as to stay out of it.
            let way = match last_normal {
                Some(last) if last.dot(normal) < 0.0 && last.perp_dot(normal) != 0.0 => last.perp(),
                _ => normal,
            };
            point += way * ((depth + OVERSHOOT * self.body_radius) / way.dot(normal));
            last_normal = Some(normal);
        }
        None
    }
}

/// The points `origin + dir × distance`, for distances from `least` to `most`.
#[derive(Clone, Copy)]
pub struct Line {
    pub origin: DVec2,
    pub dir: DVec2,
    pub least: f64,
    pub most: f64,
}
