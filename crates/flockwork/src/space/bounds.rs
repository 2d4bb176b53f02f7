//! The edges of the world.

use crate::base::error::{Error, Result};
use crate::json::quantity::{Point, check_heights, check_rectangle};
use glam::{Vec2, Vec3};

/// Nothing flies further than this, so that a squared distance is always finite.
pub const FARTHEST: f32 = 1e15;

/// A disc's centre keeps this many radii from a wall, so that rounding never puts its rim over.
const WALL_CLEARANCE: f32 = 1.00001;
/// It also keeps this share of the largest coordinate: about two steps of an `f32` there.
const WALL_ROUNDING: f32 = 2e-7;

/// In three dimensions, a corner that is given with two numbers is this far below or above z = 0.
const DEFAULT_HALF_HEIGHT: f64 = 20.0;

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
        /// The lower left corner. Open bounds ignore it. In three dimensions its z is −20 unless given.
        pub min: Point = [-20.0, -20.0],
        /// The upper right corner. Open bounds ignore it. In three dimensions its z is 20 unless given.
        pub max: Point = [20.0, 20.0],
    }
}

impl BoundsSettings {
    pub fn check(&self) -> Result<()> {
        check_rectangle(self.min, self.max)?;
        check_heights(self.bottom(), self.top())
    }

    /// The least z, in a world that has one.
    pub fn bottom(&self) -> f64 {
        self.min.z().unwrap_or(-DEFAULT_HALF_HEIGHT)
    }

    pub fn top(&self) -> f64 {
        self.max.z().unwrap_or(DEFAULT_HALF_HEIGHT)
    }

    /// The same, with the z of both corners written out in a world that has one.
    pub fn filled(&self, has_z: bool) -> Self {
        let min = self.min.with_z(has_z.then(|| self.bottom()));
        let max = self.max.with_z(has_z.then(|| self.top()));
        Self { edge: self.edge, min, max }
    }

    pub fn compile(&self, has_z: bool) -> Bounds {
        let Self { edge, min, max } = self.filled(has_z);
        Bounds {
            has_z,
            bottom: min.get_xyz().z,
            top: max.get_xyz().z,
            ..Bounds::new(edge, min.get(), max.get())
        }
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

/// An axis-aligned bounding box with a z, which is 0 in the plane.
#[derive(Clone, Copy)]
pub struct Aabb3 {
    pub min: Vec3,
    pub max: Vec3,
}

impl Aabb3 {
    #[inline(always)]
    pub fn point(point: Vec3) -> Self {
        Self { min: point, max: point }
    }

    #[inline(always)]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The rectangle on the ground below it.
    #[inline(always)]
    pub fn footprint(&self) -> Aabb {
        Aabb { min: self.min.truncate(), max: self.max.truncate() }
    }
}

/// The edges of the world, as a tick uses them. A method that takes a `Vec2` minds only x and y.
#[derive(Clone, Copy, PartialEq)]
pub struct Bounds {
    pub edge: Edge,
    pub min: Vec2,
    pub max: Vec2,
    pub size: Vec2,
    /// Whether the world has three dimensions.
    pub has_z: bool,
    /// The least and the greatest z. Both are 0 in the plane.
    pub bottom: f32,
    pub top: f32,
}

impl Bounds {
    /// The edges of a plane world.
    pub fn new(edge: Edge, min: Vec2, max: Vec2) -> Self {
        Self { edge, min, max, size: max - min, has_z: false, bottom: 0.0, top: 0.0 }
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

/// The same questions with a z. In the plane they give a z of 0.
impl Bounds {
    /// The bounds of the ground alone, as a plane world.
    pub fn ground(&self) -> Self {
        Self::new(self.edge, self.min, self.max)
    }

    /// The z axis as the bounds of a plane world, on both of its axes.
    pub fn vertical(&self) -> Self {
        Self::new(self.edge, Vec2::splat(self.bottom), Vec2::splat(self.top))
    }

    /// The two corners, which open bounds ignore.
    #[inline(always)]
    pub fn corners(&self) -> Aabb3 {
        Aabb3 { min: self.min.extend(self.bottom), max: self.max.extend(self.top) }
    }

    #[inline(always)]
    pub fn size_xyz(&self) -> Vec3 {
        self.size.extend(self.top - self.bottom)
    }

    pub fn middle_xyz(&self) -> Vec3 {
        self.middle().extend(self.vertical().middle().x)
    }

    #[inline(always)]
    pub fn offset_xyz(&self, from: Vec3, to: Vec3) -> Vec3 {
        let direct = to - from;
        if self.edge != Edge::Wrap {
            return direct;
        }
        let size = self.size_xyz();
        Vec3::new(
            short_way(direct.x, size.x),
            short_way(direct.y, size.y),
            short_way(direct.z, size.z),
        )
    }

    pub fn contains_xyz(&self, point: Vec3) -> bool {
        self.contains(point.truncate(), 0.0) && self.vertical().contains(Vec2::splat(point.z), 0.0)
    }

    /// Whether z = 0, where solid bodies stand, is within the bounds.
    pub fn has_ground(&self) -> bool {
        self.vertical().contains(Vec2::ZERO, 0.0)
    }

    /// Refuses solid bodies in bounds that have no ground.
    pub fn check_ground(&self) -> Result<()> {
        if self.has_ground() {
            return Ok(());
        }
        Err(Error::invalid("Walkers and bugs stand at z = 0, which is outside the bounds."))
    }

    #[inline(always)]
    pub fn interior_xyz(&self) -> Aabb3 {
        if self.edge == Edge::Open {
            let farthest = Vec3::new(FARTHEST, FARTHEST, if self.has_z { FARTHEST } else { 0.0 });
            return Aabb3 { min: -farthest, max: farthest };
        }
        self.corners()
    }

    #[inline(always)]
    pub fn confine_if_wrapped_xyz(&self, point: Vec3) -> Vec3 {
        if self.edge == Edge::Wrap { self.confine_xyz(point) } else { point }
    }

    pub fn confine_xyz(&self, point: Vec3) -> Vec3 {
        let z = if self.has_z { self.vertical().confine(Vec2::splat(point.z), 0.0).x } else { 0.0 };
        self.confine(point.truncate(), 0.0).extend(z)
    }
}

/// One axis of [`Bounds::offset`] in a wrapped world.
#[inline(always)]
fn short_way(direct: f32, size: f32) -> f32 {
    if direct.abs() > size * 0.5 { direct - size.copysign(direct) } else { direct }
}
