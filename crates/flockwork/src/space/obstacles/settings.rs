//! Obstacles as scenes write them.

use super::shape::Shape;
use crate::base::error::{Error, Result, Within};
use crate::base::limits::{self, LARGEST_NUMBER};
use crate::json::name::Name;
use crate::json::quantity::{Amount, Number, Point, Positive};
use crate::json::skin::Skin;
use glam::DVec2;

fn default_layer() -> Name {
    "obstacle".into()
}

fn default_solid() -> bool {
    true
}

/// Declares a struct for each shape, with the fields that all have, and the enum of them all.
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
                #[serde(default = "default_solid")]
                pub solid: bool,
                /// Its colour; the page's colour for obstacles unless given.
                #[serde(skip_serializing_if = "Option::is_none")]
                pub skin: Option<Skin>,
            }
        })+

        tagged! {
            /// An obstacle, or a thing that agents only sense.
            pub enum ObstacleSettings by "shape" { $($name($name),)+ }
        }

        impl ObstacleSettings {
            pub fn shape_name(&self) -> &'static str {
                match self { $(Self::$name(_) => $tag,)+ }
            }

            pub fn layer(&self) -> &str {
                match self { $(Self::$name(settings) => &settings.layer,)+ }
            }

            pub fn is_solid(&self) -> bool {
                match self { $(Self::$name(settings) => settings.solid,)+ }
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
    /// Checks what the types of the fields cannot.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::Box(Box { size, .. }) if size.precise().min_element() <= 0.0 => {
                Err(Error::invalid("A box's width and height must be above 0.").within("size"))
            }
            Self::Polygon(Polygon { points, .. }) if points.len() < 3 => {
                Err(Error::invalid("A polygon needs at least three points.").within("points"))
            }
            Self::Polygon(Polygon { points, .. }) => {
                limits::POINTS.check_len(points.len()).within("points")
            }
            _ => Ok(()),
        }
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Circle(Circle { at, radius, .. }) => {
                Shape::new(vec![at.precise()], radius.precise())
            }
            Self::Box(Box { at, size, angle, .. }) => {
                const UNIT_CORNERS: [[f64; 2]; 4] =
                    [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
                let (sin, cos) = libm::sincos(angle.precise());
                let rotation = DVec2::new(cos, sin);
                let corners = UNIT_CORNERS
                    .map(|unit| at.precise() + rotation.rotate(size.precise() * DVec2::from(unit)));
                Shape::new(corners.into(), 0.0)
            }
            Self::Segment(Segment { from, to, thickness, .. }) => {
                Shape::new(vec![from.precise(), to.precise()], thickness.precise() / 2.0)
            }
            Self::Polygon(Polygon { points, .. }) => {
                Shape::new(points.iter().map(|point| point.precise()).collect(), 0.0)
            }
        }
    }

    /// The same obstacle with the middle of its bounding box at `middle`.
    pub fn moved(&self, middle: Point) -> Result<Self> {
        let shift = middle.precise() - self.shape().middle();
        let shift_point = |point: &mut Point| {
            let shifted = point.precise() + shift;
            if shifted.abs().max_element() > LARGEST_NUMBER {
                return Err(Error::invalid("That would take the obstacle beyond ±1000000."));
            }
            *point = shifted.to_array().into();
            Ok(())
        };
        let mut moved = self.clone();
        match &mut moved {
            Self::Circle(Circle { at, .. }) | Self::Box(Box { at, .. }) => *at = middle,
            Self::Segment(Segment { from, to, .. }) => {
                shift_point(from)?;
                shift_point(to)?;
            }
            Self::Polygon(Polygon { points, .. }) => points.iter_mut().try_for_each(shift_point)?,
        }
        Ok(moved)
    }
}
