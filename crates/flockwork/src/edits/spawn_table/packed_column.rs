//! A column of numbers in the JSON of an edit.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

const EXPECTED: &str = "Expected a list of numbers, or the base64 of little-endian 32-bit floats.";

/// It is written as the base64 of its little-endian bytes, which is exact, short and quick. It is
/// read from that, or from a plain list.
#[derive(Clone, Debug, Default)]
pub struct PackedColumn(pub Vec<f32>);

impl Serialize for PackedColumn {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let bytes: Vec<u8> = self.0.iter().flat_map(|value| value.to_le_bytes()).collect();
        out.serialize_str(&STANDARD.encode(bytes))
    }
}

impl<'de> Deserialize<'de> for PackedColumn {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(ColumnVisitor)
    }
}

struct ColumnVisitor;

impl<'de> Visitor<'de> for ColumnVisitor {
    type Value = PackedColumn;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(EXPECTED)
    }

    fn visit_str<E: Error>(self, base64: &str) -> Result<PackedColumn, E> {
        let bytes = STANDARD.decode(base64).map_err(|_| E::custom(EXPECTED))?;
        let (floats, []) = bytes.as_chunks() else { return Err(E::custom(EXPECTED)) };
        Ok(PackedColumn(floats.iter().map(|&float| f32::from_le_bytes(float)).collect()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<PackedColumn, A::Error> {
        let mut values = Vec::new();
        while let Some(value) = items.next_element::<f64>()? {
            values.push(value as f32);
        }
        Ok(PackedColumn(values))
    }
}
