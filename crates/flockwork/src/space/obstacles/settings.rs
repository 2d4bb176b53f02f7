//! Obstacles as scenes write them.

use super::shape::Shape;
use super::volume::Span;
use crate::base::error::{Error, Result, Within};
use crate::base::limits::{self, LARGEST_NUMBER};
use crate::json::name::Name;
use crate::json::quantity::{Amount, InSpace, Number, Point, Positive};
use crate::json::skin::Skin;
use glam::{DVec2, DVec3};

fn default_layer() -> Name {
    "obstacle".into()
}

fn default_solid() -> bool {
    true
}

/// Declares a shape's settings, before those that every shape has.
macro_rules! shape {
    ($(#[$meta:meta])* $name:ident { $($fields:tt)+ }) => {
        settings! {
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
        }
    };
}

shape! {
    /// A ball. It needs three dimensions.
    Sphere {
        /// Its centre.
        pub at: Point,
        /// Its radius.
        pub radius: Positive,
    }
}

/// Declares the plane shapes, which stand upright in three dimensions, and the enum of all shapes.
macro_rules! shapes {
    ($($(#[$meta:meta])* $name:ident $tag:literal { $($fields:tt)+ })+) => {
        $(shape! {
            $(#[$meta])*
            $name {
                $($fields)+
                /// In three dimensions, the z of its lower end; it has none unless given.
                #[serde(skip_serializing_if = "Option::is_none")]
                pub bottom: Option<InSpace<Number>>,
                /// In three dimensions, the z of its upper end; it has none unless given.
                #[serde(skip_serializing_if = "Option::is_none")]
                pub top: Option<InSpace<Number>>,
            }
        })+

        tagged! {
            /// An obstacle, or a thing that agents only sense.
            pub enum ObstacleSettings by "shape" { $($name($name),)+
                Sphere(Sphere),
            }
        }

        impl ObstacleSettings {
            pub fn shape_name(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => $tag,)+
                    Self::Sphere(_) => "sphere",
                }
            }

            pub fn layer(&self) -> &str {
                match self {
                    $(Self::$name(settings) => &settings.layer,)+
                    Self::Sphere(settings) => &settings.layer,
                }
            }

            pub fn is_solid(&self) -> bool {
                match self {
                    $(Self::$name(settings) => settings.solid,)+
                    Self::Sphere(settings) => settings.solid,
                }
            }

            /// How far it reaches up and down.
            pub fn span(&self) -> Span {
                let height = |end: Option<InSpace<Number>>| end.map(|InSpace(z)| z.precise());
                match self {
                    $(Self::$name(settings) => Span::Upright {
                        bottom: height(settings.bottom).unwrap_or(f64::NEG_INFINITY),
                        top: height(settings.top).unwrap_or(f64::INFINITY),
                    },)+
                    Self::Sphere(Sphere { at, radius, .. }) => {
                        Span::Sphere { center: at.precise_xyz(), radius: radius.precise() }
                    }
                }
            }

            /// The `bottom` and the `top` of an upright shape.
            fn ends_mut(&mut self) -> Option<[&mut Option<InSpace<Number>>; 2]> {
                match self {
                    $(Self::$name(settings) => Some([&mut settings.bottom, &mut settings.top]),)+
                    Self::Sphere(_) => None,
                }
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
    pub fn check(&self, has_z: bool) -> Result<()> {
        self.check_upright()?;
        match self {
            Self::Sphere(_) if !has_z => Err(Error::needs_space("A sphere").within("shape")),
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

    /// Refuses an upright shape whose ends are out of order, or whose outline leaves the ground.
    fn check_upright(&self) -> Result<()> {
        if matches!(self.span(), Span::Upright { bottom, top } if top < bottom) {
            return Err(Error::invalid("\"top\" cannot be below \"bottom\".").within("top"));
        }
        let check = |point: &Point| {
            point.check_on_ground(
                "This shape stands from \"bottom\" to \"top\", and its outline is drawn",
            )
        };
        match self {
            Self::Circle(Circle { at, .. }) => check(at).within("at"),
            Self::Box(Box { at, size, .. }) => {
                check(at).within("at")?;
                check(size).within("size")
            }
            Self::Segment(Segment { from, to, .. }) => {
                check(from).within("from")?;
                check(to).within("to")
            }
            Self::Polygon(Polygon { points, .. }) => {
                for (index, point) in points.iter().enumerate() {
                    check(point).within_item("points", index)?;
                }
                Ok(())
            }
            Self::Sphere(_) => Ok(()),
        }
    }

    /// Its outline. That of a sphere is its cut at z = 0, which is a point if it does not reach there.
    pub fn shape(&self) -> Shape {
        match self {
            Self::Sphere(Sphere { at, radius, .. }) => {
                let height = at.precise_xyz().z;
                let squared = radius.precise() * radius.precise() - height * height;
                Shape::new(vec![at.precise()], squared.max(0.0).sqrt())
            }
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

    /// The same obstacle with the middle of its bounding box at `middle`. It keeps its height if that
    /// point has no z, or if it has no two ends to have a middle between.
    pub fn moved(&self, middle: Point) -> Result<Self> {
        let shift = middle.precise() - self.shape().middle();
        let check_range = |place: DVec3| {
            if place.abs().max_element() > LARGEST_NUMBER {
                return Err(Error::invalid("That would take the obstacle beyond ±1000000."));
            }
            Ok(())
        };
        let shift_point = |point: &mut Point| {
            let shifted = point.precise() + shift;
            *point = shifted.to_array().into();
            check_range(shifted.extend(0.0))
        };
        let mut moved = self.clone();
        if let (Some([Some(InSpace(bottom)), Some(InSpace(top))]), Some(z)) =
            (moved.ends_mut(), middle.z())
        {
            let half_height = (top.precise() - bottom.precise()) / 2.0;
            check_range(DVec3::splat(z.abs() + half_height))?;
            *bottom = (z - half_height).into();
            *top = (z + half_height).into();
        }
        match &mut moved {
            Self::Sphere(Sphere { at, .. }) => *at = middle.with_z(middle.z().or(at.z())),
            Self::Circle(Circle { at, .. }) | Self::Box(Box { at, .. }) => {
                *at = middle.with_z(None)
            }
            Self::Segment(Segment { from, to, .. }) => {
                shift_point(from)?;
                shift_point(to)?;
            }
            Self::Polygon(Polygon { points, .. }) => points.iter_mut().try_for_each(shift_point)?,
        }
        Ok(moved)
    }
}
