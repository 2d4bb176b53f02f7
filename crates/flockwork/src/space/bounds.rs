//! The edges of the world.

use crate::base::error::Result;
use crate::json::quantity::Point;
use crate::scene::Frame;
use glam::Vec2;

/// Nothing flies further than this, so that a squared distance is always finite.
pub const FARTHEST: f32 = 1e15;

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
        Frame::check(self.min, self.max)
    }

    pub fn get(&self) -> Bounds {
        let (min, max) = (self.min.get(), self.max.get());
        Bounds { edge: self.edge, min, max, size: max - min }
    }
}

#[derive(Clone, Copy)]
pub struct Bounds {
    pub edge: Edge,
    pub min: Vec2,
    pub max: Vec2,
    pub size: Vec2,
}

impl Bounds {
    pub fn middle(&self) -> Vec2 {
        if self.edge == Edge::Open { Vec2::ZERO } else { (self.min + self.max) * 0.5 }
    }

    /// The offset from `p` to `q`, the short way round when the world wraps.
    #[inline(always)]
    pub fn offset(&self, p: Vec2, q: Vec2) -> Vec2 {
        let d = q - p;
        if self.edge != Edge::Wrap {
            return d;
        }
        let short = |d: f32, size: f32| if d.abs() > size * 0.5 { d - size.copysign(d) } else { d };
        Vec2::new(short(d.x, self.size.x), short(d.y, self.size.y))
    }

    /// Whether a disc lies in the field. Only walls mind its radius.
    #[inline(always)]
    pub fn contains(&self, p: Vec2, radius: f32) -> bool {
        let (low, high) = self.room(radius);
        self.edge == Edge::Open || (p.cmpge(low) & p.cmple(high)).all()
    }

    /// The corners of the box that a disc's centre must stay in.
    #[inline(always)]
    pub fn room(&self, radius: f32) -> (Vec2, Vec2) {
        if self.edge != Edge::Walls || radius == 0.0 {
            return (self.min, self.max);
        }
        // The margin keeps rounding from putting the rim over a wall.
        let margin = radius * 1.00001 + 2e-7 * self.extent();
        (self.min + margin, self.max - margin)
    }

    /// The corners of a box, strictly inside which [`Bounds::confine`] leaves a point alone.
    #[inline(always)]
    pub fn interior(&self) -> (Vec2, Vec2) {
        if self.edge == Edge::Open {
            return (Vec2::splat(-FARTHEST), Vec2::splat(FARTHEST));
        }
        (self.min, self.max)
    }

    /// The largest coordinate of a corner, which sets the scale of rounding errors.
    #[inline(always)]
    pub fn extent(&self) -> f32 {
        self.min.abs().max(self.max.abs()).max_element()
    }

    /// The image of a point that lies in a wrapped world; in any other, the point itself.
    pub fn confine_if_wrapped(&self, p: Vec2) -> Vec2 {
        if self.edge == Edge::Wrap { self.confine(p, 0.0) } else { p }
    }

    /// Brings a disc into the field: round the world if it wraps, else to the nearest place.
    #[inline(always)]
    pub fn confine(&self, p: Vec2, radius: f32) -> Vec2 {
        match self.edge {
            Edge::Open if p.x.abs() < FARTHEST && p.y.abs() < FARTHEST => p,
            Edge::Open => p.clamp(Vec2::splat(-FARTHEST), Vec2::splat(FARTHEST)),
            Edge::Walls => {
                let (low, high) = self.room(radius);
                p.min(high).max(low).min(self.max)
            }
            Edge::Wrap if (p.cmpge(self.min) & p.cmplt(self.max)).all() => p,
            Edge::Wrap => {
                let wrapped = p - ((p - self.min) / self.size).floor() * self.size;
                Vec2::select(wrapped.cmpge(self.min) & wrapped.cmplt(self.max), wrapped, self.min)
            }
        }
    }
}
