//! The edges of the world.

use crate::base::error::Result;
use crate::json::quantity::{Point, check_rectangle};
use glam::Vec2;

/// Nothing flies further than this, so that a squared distance is always finite.
pub const FARTHEST: f32 = 1e15;

/// A disc's centre keeps this many radii from a wall, so that rounding never puts its rim over.
const WALL_CLEARANCE: f32 = 1.00001;
/// It also keeps this share of the largest coordinate: about two steps of an `f32` there.
const WALL_ROUNDING: f32 = 2e-7;

settings! {
    /// What happens at the edge.
    #[derive(Copy)]
    pub enum Edge {
        /// There is no edge.
        Open,
        /// A bird reflects, a walker slides and a bug stops.
        Walls,
        /// Agents come back in on the other side, and see across.
        Wrap,
    }
}

settings! {
    /// The edges of the world.
    pub struct BoundsSettings {
        /// What happens at the edge.
        #[serde(rename = "type")]
        pub edge: Edge = Edge::Open,
        /// The lower left corner. Open bounds ignore it.
        pub min: Point = [-20.0, -20.0],
        /// The upper right corner. Open bounds ignore it.
        pub max: Point = [20.0, 20.0],
    }
}

impl BoundsSettings {
    pub fn check(&self) -> Result<()> {
        check_rectangle(self.min, self.max)
    }

    pub fn compile(&self) -> Bounds {
        Bounds::new(self.edge, self.min.get(), self.max.get())
    }
}

/// An axis-aligned bounding box.
#[derive(Clone, Copy)]
pub struct Aabb {
    /// The lower left corner.
    pub min: Vec2,
    /// The upper right corner.
    pub max: Vec2,
}

impl Aabb {
    #[inline(always)]
    pub fn point(point: Vec2) -> Self {
        Self { min: point, max: point }
    }

    #[inline(always)]
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// Whether a point is inside or on the rim.
    #[inline(always)]
    pub fn contains(&self, point: Vec2) -> bool {
        (point.cmpge(self.min) & point.cmple(self.max)).all()
    }
}

/// The edges of the world, as a tick uses them.
#[derive(Clone, Copy, PartialEq)]
pub struct Bounds {
    pub edge: Edge,
    pub min: Vec2,
    pub max: Vec2,
    pub size: Vec2,
}

impl Bounds {
    pub fn new(edge: Edge, min: Vec2, max: Vec2) -> Self {
        Self { edge, min, max, size: max - min }
    }

    pub fn middle(&self) -> Vec2 {
        if self.edge == Edge::Open { Vec2::ZERO } else { (self.min + self.max) * 0.5 }
    }

    /// The offset from one point to another, the short way round when the world wraps.
    #[inline(always)]
    pub fn offset(&self, from: Vec2, to: Vec2) -> Vec2 {
        let direct = to - from;
        if self.edge != Edge::Wrap {
            return direct;
        }
        Vec2::new(short_way(direct.x, self.size.x), short_way(direct.y, self.size.y))
    }

    /// Whether the short way from one point to another leads over a wrapped edge.
    #[inline(always)]
    pub fn is_across_edge(&self, from: Vec2, to: Vec2) -> bool {
        self.edge == Edge::Wrap && (to - from).abs().cmpgt(self.size * 0.5).any()
    }

    /// Like [`Bounds::offset`], where `to` may lie any distance outside the bounds.
    #[inline(always)]
    pub fn offset_to_anywhere(&self, from: Vec2, to: Vec2) -> Vec2 {
        if self.is_across_edge(from, to) { self.offset_across_edge(from, to) } else { to - from }
    }

    #[inline(never)]
    fn offset_across_edge(&self, from: Vec2, to: Vec2) -> Vec2 {
        self.offset(from, self.confine(to, 0.0))
    }

    /// Whether a disc lies within the bounds. Only walls mind its radius.
    #[inline(always)]
    pub fn contains(&self, center: Vec2, radius: f32) -> bool {
        let room = self.room_for(radius);
        self.edge == Edge::Open || room.contains(center)
    }

    /// The box that the centre of a disc must stay in.
    #[inline(always)]
    pub fn room_for(&self, radius: f32) -> Aabb {
        if self.edge != Edge::Walls || radius == 0.0 {
            return Aabb { min: self.min, max: self.max };
        }
        let margin = radius * WALL_CLEARANCE + WALL_ROUNDING * self.largest_coordinate();
        Aabb { min: self.min + margin, max: self.max - margin }
    }

    /// A box, strictly inside which [`Bounds::confine`] leaves a point alone.
    #[inline(always)]
    pub fn interior(&self) -> Aabb {
        if self.edge == Edge::Open {
            return Aabb { min: Vec2::splat(-FARTHEST), max: Vec2::splat(FARTHEST) };
        }
        Aabb { min: self.min, max: self.max }
    }

    /// The largest size of a corner's coordinate, which sets the scale of rounding errors.
    #[inline(always)]
    pub fn largest_coordinate(&self) -> f32 {
        self.min.abs().max(self.max.abs()).max_element()
    }

    /// The image of a point that lies in a wrapped world; in any other, the point itself.
    pub fn confine_if_wrapped(&self, point: Vec2) -> Vec2 {
        if self.edge == Edge::Wrap { self.confine(point, 0.0) } else { point }
    }

    /// Brings a disc within the bounds: round the world if it wraps, else to the nearest place.
    #[inline(always)]
    pub fn confine(&self, center: Vec2, radius: f32) -> Vec2 {
        match self.edge {
            Edge::Open if center.x.abs() < FARTHEST && center.y.abs() < FARTHEST => center,
            Edge::Open => center.clamp(Vec2::splat(-FARTHEST), Vec2::splat(FARTHEST)),
            Edge::Walls => {
                // This is not a `clamp`, because a disc may be wider than the world.
                let room = self.room_for(radius);
                center.min(room.max).max(room.min).min(self.max)
            }
            Edge::Wrap if (center.cmpge(self.min) & center.cmplt(self.max)).all() => center,
            Edge::Wrap => {
                let wrapped = center - ((center - self.min) / self.size).floor() * self.size;
                // Rounding can leave it on or just past an edge, which is the same place as `min`.
                let is_inside = wrapped.cmpge(self.min) & wrapped.cmplt(self.max);
                Vec2::select(is_inside, wrapped, self.min)
            }
        }
    }
}

/// One axis of [`Bounds::offset`] in a wrapped world.
#[inline(always)]
fn short_way(direct: f32, size: f32) -> f32 {
    if direct.abs() > size * 0.5 { direct - size.copysign(direct) } else { direct }
}
