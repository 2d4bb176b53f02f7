//! Colouring the agents of a prefab by a value. It never affects a run.

use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use crate::json::formula::Formula;
use crate::json::quantity::{Number, check_min_max};
use crate::json::skin::Skin;
use flockwork_reader::{Data, Value};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use std::f64::consts::TAU;

settings! {
    /// Gives each agent the colour that a value of its own has on a scale.
    pub struct ColorBy {
        /// A formula of the agent, such as `heading` or `energy`.
        pub value: Formula,
        /// `viridis`, `hue`, or a list of colours to blend between.
        #[serde(default)]
        pub scale: ColorScale,
        /// The value at the start of the scale; 0 unless given.
        #[serde(default)]
        pub min: Number,
        /// The value at its end; unless given, 1 above `min`, or for `hue` a whole turn, 2π, above it.
        pub max: Option<Number>,
        /// What the legend calls it; the formula unless given.
        pub label: Option<String>,
    }
}

#[derive(Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ColorScale {
    #[default]
    Viridis,
    /// A circle of colours, for angles and phases. Values beyond its ends go round again.
    Hue,
    #[serde(untagged)]
    Colors(Vec<Skin>),
}

impl ColorBy {
    pub fn max(&self) -> Number {
        let span = if self.scale == ColorScale::Hue { TAU } else { 1.0 };
        self.max.unwrap_or((self.min.precise() + span).min(limits::LARGEST_NUMBER).into())
    }

    /// The same with its `max` written out, and its value as text.
    pub fn filled(&self) -> Self {
        let value = Formula::from_text(&self.value.text());
        Self { value, max: Some(self.max()), ..self.clone() }
    }

    pub fn check(&self) -> Result<()> {
        if let ColorScale::Colors(colors) = &self.scale {
            limits::SCALE_COLORS.check_len(colors.len()).within("scale")?;
            if colors.len() < 2 {
                return Err(Error::invalid("A scale needs at least two colours.").within("scale"));
            }
        }
        check_min_max(self.min, self.max())
    }
}

impl ColorScale {
    fn read(value: &Value) -> Result<Self> {
        const NAMES: [&str; 2] = ["viridis", "hue"];
        let expected = |what: &str, found: &Value| {
            Error::invalid(format!("Expected {what}, not {}.", found.describe()))
        };
        let read_color =
            |item: &Value| Skin::new(item.text().ok_or_else(|| expected("a colour", item))?);
        match (&value.data, value.text()) {
            (Data::List(items), _) => {
                Ok(Self::Colors(items.iter().map(read_color).collect::<Result<_>>()?))
            }
            (_, Some(name)) if name.eq_ignore_ascii_case("viridis") => Ok(Self::Viridis),
            (_, Some(name)) if name.eq_ignore_ascii_case("hue") => Ok(Self::Hue),
            (_, Some(name)) => Err(Error::unknown("scale", name, &mut NAMES.into_iter())),
            _ => Err(expected("\"viridis\", \"hue\" or a list of colours", value)),
        }
    }
}

impl<'de> Deserialize<'de> for ColorScale {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::read(&Value::deserialize(input)?).map_err(D::Error::custom)
    }
}

schema!(ColorScale, {
    "anyOf": [
        { "type": "string", "enum": ["viridis", "hue"] },
        { "type": "array", "items": { "type": "string" }, "minItems": 2 },
    ],
});
