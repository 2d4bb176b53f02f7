//! Turns answers and errors into JavaScript values.

use crate::heap;
use flockwork::{Error, ErrorCode};
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::JsValue;

/// As in JSON, `None` becomes `null`, and a struct a plain object.
///
/// A map stays a `Map`, though. Its keys may be a user's, and storing one called `__proto__` in an
/// object would change that object's prototype. `www/api/plain-objects.js` converts them safely.
const SERIALIZER: Serializer = Serializer::json_compatible().serialize_maps_as_objects(false);

pub fn to_js(answer: &impl Serialize) -> JsValue {
    // The serializer keeps a cache of field names for the whole module.
    heap::shared(|| answer.serialize(&SERIALIZER))
        .expect("an answer has no integer too large for JavaScript")
}

/// Why the simulation refused a call. JavaScript catches it as `{ refusal: { code, message, … } }`,
/// and `www/api/error.js` makes a `FlockworkError` of that.
#[derive(Debug)]
pub struct Refusal(pub Error);

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Refusal> for JsValue {
    fn from(Refusal(error): Refusal) -> Self {
        #[derive(Serialize)]
        struct Thrown<'a> {
            refusal: Fields<'a>,
        }

        #[derive(Serialize)]
        struct Fields<'a> {
            code: ErrorCode,
            message: String,
            reason: &'a str,
            #[serde(skip_serializing_if = "Option::is_none")]
            pointer: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            line: Option<u32>,
            #[serde(skip_serializing_if = "Option::is_none")]
            column: Option<u32>,
            #[serde(rename = "formulaColumn", skip_serializing_if = "Option::is_none")]
            formula_column: Option<u32>,
        }

        let refusal = Fields {
            code: error.code(),
            message: error.to_string(),
            reason: error.reason(),
            pointer: error.pointer(),
            line: error.line(),
            column: error.column(),
            formula_column: error.formula_column(),
        };
        to_js(&Thrown { refusal })
    }
}
