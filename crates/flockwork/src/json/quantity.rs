//! Numbers and points that are checked as they are read.
//!
//! They keep the `f64` that the user wrote, so that `scene()` gives back 0.28 and not
//! 0.2800000011920929. `get` gives the `f32` that a tick works with, and `precise` the original.

use crate::base::error::{Error, Result};
use crate::base::limits::LARGEST_NUMBER;
use flockwork_reader::Value;
use glam::{DVec2, DVec3, Vec2, Vec3};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::f64::consts::{FRAC_PI_2, TAU};

/// The smallest radius, side or period. Dividing by it still gives a finite `f32`.
pub const SMALLEST_POSITIVE: f64 = 1e-6;

/// A refused number with more characters than this is noise from a calculation, and is not repeated.
const LONGEST_SHOWN_NUMBER: usize = 12;

/// One end of a range, and how an error names it.
struct End {
    number: f64,
    words: &'static str,
}

const ZERO: End = End { number: 0.0, words: "0" };
const LARGEST: End = End { number: LARGEST_NUMBER, words: "1000000" };

fn check_range(number: f64, low: &End, high: &End) -> Result<(), String> {
    let (bound, end) = if number < low.number {
        ("at least", low)
    } else if number > high.number {
        ("at most", high)
    } else {
        return Ok(());
    };
    // As a value, it prints as its author would have written it.
    let given = Value::from(number).to_string();
    if given.len() > LONGEST_SHOWN_NUMBER {
        return Err(format!("Expected {bound} {}.", end.words));
    }
    Err(format!("Expected {bound} {}, not {given}.", end.words))
}

/// Declares a number type with a closed range.
macro_rules! quantity {
    ($(#[$meta:meta])* $name:ident from $low:expr, to $high:expr) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Default, PartialEq, Serialize)]
        pub struct $name(f64);

        // Not every quantity is needed in both precisions.
        #[allow(dead_code)]
        impl $name {
            #[inline(always)]
            pub fn get(self) -> f32 {
                self.0 as f32
            }

            #[inline(always)]
            pub fn precise(self) -> f64 {
                self.0
            }
        }

        /// For numbers that the engine itself supplies, which need no check.
        impl From<f64> for $name {
            fn from(number: f64) -> Self {
                Self(number)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let number = f64::deserialize(input)?;
                check_range(number, &$low, &$high).map_err(D::Error::custom)?;
                Ok(Self(number))
            }
        }

        schema!($name, { "type": "number", "minimum": ($low.number), "maximum": ($high.number) });
    };
}

quantity! {
    /// A number of either sign.
    Number from End { number: -LARGEST_NUMBER, words: "-1000000" }, to LARGEST
}

quantity! {
    /// Zero or more.
    Amount from ZERO, to LARGEST
}

quantity! {
    /// More than zero.
    Positive from End { number: SMALLEST_POSITIVE, words: "0.000001" }, to LARGEST
}

/// How far past a full turn an angle may be: enough for 2π rounded up to 6.3.
const FULL_TURN_SLACK: f64 = 0.02;

quantity! {
    /// An angle of up to a full turn, and a little more for those who round 2π up.
    Angle from End { number: 0.0, words: "0 radians" },
    to End { number: TAU + FULL_TURN_SLACK, words: "2π (6.283) radians" }
}

/// How far past a quarter turn a pitch may be: enough for π/2 rounded up to 1.6.
const QUARTER_TURN_SLACK: f64 = 0.03;

quantity! {
    /// An angle up from the xy-plane.
    Pitch from End { number: -FRAC_PI_2 - QUARTER_TURN_SLACK, words: "-π/2 (-1.571) radians" },
    to End { number: FRAC_PI_2 + QUARTER_TURN_SLACK, words: "π/2 (1.571) radians" }
}

quantity! {
    /// The length of a tick.
    Seconds from End { number: SMALLEST_POSITIVE, words: "0.000001 seconds" },
    to End { number: 1e3, words: "1000 seconds" }
}

/// A setting that only a world of three dimensions can have.
// Its name is `deserializer::IN_SPACE`, which has a plane world refuse it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, description = ""))]
pub struct InSpace<T>(pub T);

/// A position or an offset. It is written back with as many coordinates as it was given.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Point {
    /// Its z is 0 unless it was given.
    coordinates: [f64; 3],
    has_z: bool,
}

impl Point {
    /// Its x and y.
    #[inline(always)]
    pub fn get(self) -> Vec2 {
        self.precise().as_vec2()
    }

    #[inline(always)]
    pub fn precise(self) -> DVec2 {
        self.precise_xyz().truncate()
    }

    #[inline(always)]
    pub fn get_xyz(self) -> Vec3 {
        self.precise_xyz().as_vec3()
    }

    #[inline(always)]
    pub fn precise_xyz(self) -> DVec3 {
        DVec3::from_array(self.coordinates)
    }

    /// Its z, if it was given one.
    pub fn z(self) -> Option<f64> {
        self.has_z.then_some(self.coordinates[2])
    }

    /// The same point with another z, or with none.
    pub fn with_z(self, z: Option<f64>) -> Self {
        let [x, y, _] = self.coordinates;
        Self { coordinates: [x, y, z.unwrap_or(0.0)], has_z: z.is_some() }
    }

    /// Refuses a point of something that can only be on the ground. `what` begins the sentence.
    pub fn check_on_ground(self, what: &str) -> Result<()> {
        if self.z().is_none_or(|z| z == 0.0) {
            return Ok(());
        }
        Err(Error::invalid(format!("{what} on the ground, so z must be 0 here.")))
    }
}

/// For points that the engine itself supplies, which need no check.
impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { coordinates: [x, y, 0.0], has_z: false }
    }
}

impl Serialize for Point {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.coordinates[..2 + usize::from(self.has_z)].serialize(out)
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        // Its name is `deserializer::POINT`, which has a plane world refuse a third coordinate.
        #[derive(Deserialize)]
        #[serde(rename = "Point")]
        struct Coordinates(Vec<Number>);

        let Coordinates(numbers) = Coordinates::deserialize(input)?;
        match numbers[..] {
            [x, y] => Ok([x.precise(), y.precise()].into()),
            [x, y, z] => Ok(Self::from([x.precise(), y.precise()]).with_z(Some(z.precise()))),
            _ => Err(D::Error::custom(
                "Expected a point with two coordinates, [x, y], or in three dimensions [x, y, z].",
            )),
        }
    }
}

schema!(Point, {
    "type": "array",
    "items": { "type": "number", "minimum": -LARGEST_NUMBER, "maximum": LARGEST_NUMBER },
    "minItems": 2,
    "maxItems": 3
});

/// Refuses the `min` and the `max` of a scale unless there is room between them.
pub fn check_min_max(min: Number, max: Number) -> Result<()> {
    if max.precise() <= min.precise() {
        return Err(Error::invalid("\"max\" must be above \"min\".").within("max"));
    }
    Ok(())
}

/// Refuses the corners of a rectangle that has no area.
pub fn check_rectangle(min: Point, max: Point) -> Result<()> {
    if (max.get() - min.get()).min_element() >= SMALLEST_POSITIVE as f32 {
        return Ok(());
    }
    Err(Error::invalid("\"max\" must be above \"min\" on both axes.").within("max"))
}

/// Refuses the z of two corners unless there is room between them.
pub fn check_heights(bottom: f64, top: f64) -> Result<()> {
    if top as f32 - bottom as f32 >= SMALLEST_POSITIVE as f32 {
        return Ok(());
    }
    Err(Error::invalid("\"max\" must be above \"min\" in z too.").within("max"))
}
