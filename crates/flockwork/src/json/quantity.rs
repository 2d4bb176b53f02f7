//! Numbers, points and names that are checked as they are read.
//!
//! Numbers keep the `f64` that the user wrote, so that `scene()` gives back 0.28 and not
//! 0.2800000011920929. The ranges keep every product of them finite in `f32`.

use flockwork_reader::Value;
use glam::{DVec2, Vec2};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use std::f64::consts::TAU;

fn in_range(number: f64, low: f64, high: f64) -> Result<f64, String> {
    if (low..=high).contains(&number) {
        return Ok(number);
    }
    let [number, low, high] = [number, low, high].map(Value::from);
    Err(format!("Expected a number from {low} to {high}, not {number}."))
}

macro_rules! quantities {
    ($($name:ident: $low:expr, $high:expr;)+) => {$(
        #[derive(Clone, Copy, Default, PartialEq, Serialize)]
        pub struct $name(pub f64);

        impl $name {
            #[inline(always)]
            pub fn get(self) -> f32 {
                self.0 as f32
            }
        }

        impl From<f64> for $name {
            fn from(number: f64) -> Self {
                Self(number)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                in_range(f64::deserialize(input)?, $low, $high).map(Self).map_err(D::Error::custom)
            }
        }

        schema!($name, { "type": "number", "minimum": $low, "maximum": $high });
    )+};
}

quantities! {
    Number: -1e6, 1e6;
    Amount: 0.0, 1e6;
    Positive: 1e-6, 1e6;
    // A little over a full turn, for those who round 2π up.
    Arc: 0.0, TAU + 0.02;
    Seconds: 1e-6, 1e3;
}

/// A position or an offset. A third coordinate would make it longer.
#[derive(Clone, Copy, Default, PartialEq, Serialize)]
pub struct Point(pub [f64; 2]);

impl Point {
    #[inline(always)]
    pub fn get(self) -> Vec2 {
        self.precise().as_vec2()
    }

    #[inline(always)]
    pub fn precise(self) -> DVec2 {
        DVec2::from_array(self.0)
    }
}

impl From<[f64; 2]> for Point {
    fn from(coordinates: [f64; 2]) -> Self {
        Self(coordinates)
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        match Vec::<Number>::deserialize(input)?[..] {
            [x, y] => Ok(Self([x.0, y.0])),
            _ => Err(D::Error::custom("Expected a point with two coordinates, [x, y].")),
        }
    }
}

schema!(Point, {
    "type": "array",
    "items": { "type": "number", "minimum": -1e6, "maximum": 1e6 },
    "minItems": 2,
    "maxItems": 2
});

/// A group label, a layer, or the name of a prefab, a tree, a brain or an action.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(transparent)]
pub struct Name(String);

impl Name {
    pub fn new(name: &str) -> crate::base::error::Result<Self> {
        crate::base::limits::NAME.check_len(name.len())?;
        if name.trim().is_empty() {
            return Err(crate::base::error::Error::invalid("A name cannot be empty."));
        }
        Ok(Self(name.to_owned()))
    }
}

/// For names that the engine itself supplies.
impl From<&'static str> for Name {
    fn from(name: &'static str) -> Self {
        Self(name.to_owned())
    }
}

impl std::ops::Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::new(&String::deserialize(input)?).map_err(D::Error::custom)
    }
}

schema!(Name, { "type": "string", "minLength": 1, "maxLength": 200 });
