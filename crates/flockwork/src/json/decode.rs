//! Conversions between text, documents and typed settings.

use super::deserializer::{Strictness, deserialize};
use crate::base::error::{Error, Result};
use flockwork_reader::Value;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Reads text into a document.
pub fn parse(text: &str) -> Result<Value> {
    flockwork_reader::read(text).map_err(Error::from_problem)
}

/// Reads settings as files hold them: `"3"` and `"false"` stand for a number and a boolean.
pub fn lenient<T: DeserializeOwned>(value: &Value) -> Result<T> {
    lenient_in(value, false)
}

/// Like [`lenient`], for settings that may hold points. Only with `has_z` may they have a z.
pub fn lenient_in<T: DeserializeOwned>(value: &Value, has_z: bool) -> Result<T> {
    deserialize(value, Strictness::Lenient, has_z)
}

/// Reads the arguments of a call, in which a wrong type is a mistake.
pub fn strict<T: DeserializeOwned>(value: &Value) -> Result<T> {
    strict_in(value, false)
}

/// Like [`strict`]; see [`lenient_in`].
pub fn strict_in<T: DeserializeOwned>(value: &Value, has_z: bool) -> Result<T> {
    deserialize(value, Strictness::Strict, has_z)
}

/// Writes compact JSON.
pub fn to_json(settings: &impl Serialize) -> String {
    serde_json::to_string(settings).expect("every key is a string")
}

/// The document that reads back as `settings`.
pub fn to_value(settings: &impl Serialize) -> Value {
    parse(&to_json(settings)).unwrap_or_default()
}

/// The `f64` that an `f32` reads back as from JSON. So 0.28 stays 0.28, where plain widening would
/// give 0.2800000011920929.
pub fn shortest_decimal(number: f32) -> f64 {
    to_json(&number).parse().unwrap_or(number.into())
}
