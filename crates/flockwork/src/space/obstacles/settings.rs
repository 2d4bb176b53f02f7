//! Obstacles as scenes write them.

use super::Shape;
use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::json::quantity::{Amount, Name, Number, Point, Positive};
use glam::DVec2;

fn default_layer() -> Name {
    "obstacle".into()
}

fn yes() -> bool {
    true
}

macro_rules! shapes {
    ($($(#[$meta:meta])* $name:ident $tag:literal { $($fields:tt)+ })+) => {
        $(settings! {
            $(#[$meta])*
            pub struct $name {
                $($fields)+
                /// What `avoidObstacles` rules and brains know it by.
                #[serde(default = "default_layer")]
                pub layer: Name,
                /// If false, it is sensed but never collided with.
                #[serde(default = "yes")]
                pub solid: bool,
            }
        })+

        tagged! {
            /// An obstacle, or a thing that agents only sense.
            pub enum ObstacleSettings by "shape" { $($name($name),)+ }
        }

        impl ObstacleSettings {
            /// Its shape's name, its layer, and whether it is solid.
            #[inline(always)]
            pub fn traits(&self) -> (&'static str, &str, bool) {
                match self { $(Self::$name(it) => ($tag, &it.layer, it.solid),)+ }
            }
        }
    };
}

shapes! {
    /// A disc.
    Circle "circle" {
        /// Its centre.
        pub at: Point,
        /// Its radius.
        pub radius: Positive,
    }
    /// A rectangle.
    Box "box" {
        /// Its centre.
        pub at: Point,
        /// Its whole width and height.
        pub size: Point,
        /// How far it is turned counter-clockwise, in radians.
        #[serde(default)]
        pub angle: Number,
    }
    /// A wall with round ends.
    Segment "segment" {
        /// One end.
        pub from: Point,
        /// The other end.
        pub to: Point,
        /// Its whole width.
        #[serde(default)]
        pub thickness: Amount,
    }
    /// A polygon, convex or not.
    Polygon "polygon" {
        /// At least three corners, in either order.
        pub points: Vec<Point>,
    }
}

impl ObstacleSettings {
    pub fn check(&self) -> Result<()> {
        match self {
            Self::Box(it) if it.size.precise().min_element() <= 0.0 => {
                Err(Error::invalid("A box's width and height must be above 0.").within("size"))
            }
            Self::Polygon(it) if it.points.len() < 3 => {
                Err(Error::invalid("A polygon needs at least three points.").within("points"))
            }
            Self::Polygon(it) => limits::POINTS.check_len(it.points.len()).within("points"),
            _ => Ok(()),
        }
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Circle(it) => Shape::new(vec![it.at.precise()], it.radius.0),
            Self::Box(it) => {
                let (sin, cos) = libm::sincos(it.angle.0);
                let corner = |signs: [f64; 2]| {
                    it.at.precise()
                        + DVec2::new(cos, sin).rotate(it.size.precise() * DVec2::from(signs))
                };
                Shape::new(
                    [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(corner).into(),
                    0.0,
                )
            }
            Self::Segment(it) => {
                Shape::new(vec![it.from.precise(), it.to.precise()], it.thickness.0 / 2.0)
            }
            Self::Polygon(it) => Shape::new(it.points.iter().map(|p| p.precise()).collect(), 0.0),
        }
    }

    /// The same obstacle with the middle of its bounding box at `to`.
    pub fn moved(&self, to: Point) -> Result<Self> {
        let shift = to.precise() - self.shape().middle();
        let mut moved = self.clone();
        let points = match &mut moved {
            Self::Circle(Circle { at, .. }) | Self::Box(Box { at, .. }) => {
                *at = to;
                Vec::new()
            }
            Self::Segment(it) => vec![&mut it.from, &mut it.to],
            Self::Polygon(it) => it.points.iter_mut().collect(),
        };
        for point in points {
            *point = Point((point.precise() + shift).into());
            if point.precise().abs().max_element() > 1e6 {
                return Err(Error::invalid("That would take the obstacle beyond ±1000000."));
            }
        }
        Ok(moved)
    }
}
