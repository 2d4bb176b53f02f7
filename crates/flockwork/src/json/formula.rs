//! Formulas as scenes write them. They are kept as text, and compiled where their names are known.

use super::decode;
use super::quantity::Number;
use flockwork_reader::{Data, Value};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

/// A formula's text, or else a plain number, a boolean or `[x, y]`.
#[derive(Clone, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Formula(Value);

impl Formula {
    pub fn from_text(text: &str) -> Self {
        Self(text.into())
    }

    pub fn text(&self) -> String {
        self.0.text().map_or_else(|| self.0.to_string(), str::to_owned)
    }

    /// Its value, if it is a plain number or a boolean.
    pub fn number(&self) -> Option<f64> {
        match self.0.data {
            Data::Number(number) => Some(number),
            Data::Bool(flag) => Some(u8::from(flag).into()),
            _ => None,
        }
    }

    /// Text that reads as a number, such as `"2f"`, becomes that number.
    pub fn from_value(value: &Value) -> Result<Self, String> {
        let is_number = |item: &Value| matches!(item.data, Data::Number(_));
        match (&value.data, value.number()) {
            (_, Some(number)) if (number as f32).is_finite() => Ok(number.into()),
            (_, Some(_)) => Err("Expected a number within ±3e38.".into()),
            (Data::Text(_) | Data::Bool(_), _) => Ok(Self(value.clone())),
            (Data::List(items), _) if items.iter().all(is_number) => Ok(Self(value.clone())),
            (Data::List(_), _) => Err("Write a vector of formulas as one text: \"[x, y]\".".into()),
            _ => Err(format!("Expected a number or a formula, not {}.", value.describe())),
        }
    }
}

impl From<f64> for Formula {
    fn from(number: f64) -> Self {
        Self(number.into())
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::from_value(&Value::deserialize(input)?).map_err(D::Error::custom)
    }
}

schema!(Formula, { "type": ["string", "number", "boolean", "array"], "items": { "type": "number" } });

/// A rule's weight.
#[derive(Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Weight {
    Fixed(Number),
    Formula(Formula),
}

impl From<f64> for Weight {
    fn from(number: f64) -> Self {
        Self::Fixed(number.into())
    }
}

impl<'de> Deserialize<'de> for Weight {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(input)?;
        if value.text().is_some() && value.number().is_none() {
            return Ok(Self::Formula(Formula(value)));
        }
        decode::lenient(&value).map(Self::Fixed).map_err(|error| D::Error::custom(error.reason()))
    }
}

schema!(Weight, { "type": ["number", "string"], "minimum": -1e6, "maximum": 1e6 });
