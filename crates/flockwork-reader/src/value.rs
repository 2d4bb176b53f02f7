//! A JSON document that keeps the order of its keys and the position of every part.
//!
//! The positions let a message point at the line and column of a mistake. The accessors are as
//! lenient as the reader: a number may be in quotes, and a lone value counts as a list of one.
//!
//! # The printed text is a saved format
//!
//! A behaviour tree's fingerprint is a hash of the text that [`Value`] prints, and snapshots hold
//! fingerprints (see `fingerprint.rs` in `flockwork-behavior`). If one byte of that text changed,
//! the agents of a released snapshot would silently start their trees again. This covers the order
//! of keys, the escapes in strings and the digits of numbers. The last two are `serde_json`'s
//! choice, so `tests/printing.rs` pins them against an upgrade too.

use crate::names::quoted;
use crate::number::parse_number;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

/// A whole number below this size is printed without a fraction. It is a round figure just under
/// 2⁵³, up to which an `f64` holds every integer. Fingerprints depend on its exact value.
const PRINTED_INTEGER_LIMIT: f64 = 9e15;

/// A position in a text, counted from 1. Line 0 means that the value came from no text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// The line.
    pub line: u32,
    /// The character within the line.
    pub column: u32,
}

/// The content of a [`Value`].
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Data {
    /// `null`.
    #[default]
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A finite number.
    Number(f64),
    /// A quoted string or a bare word.
    Text(String),
    /// An array.
    List(Vec<Value>),
    /// An object, as its keys and values in the order in which they were written.
    Map(Vec<(String, Value)>),
}

/// One part of a document. Values are equal when their data is, wherever they stand.
#[derive(Clone, Debug, Default)]
pub struct Value {
    /// The content.
    pub data: Data,
    /// Where it starts. For a member of an object, that is where its key starts.
    pub at: Position,
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.data == other.data
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self { data, at: Position::default() }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Data::Text(text.to_owned()).into()
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Data::Number(number).into()
    }
}

impl Value {
    /// An object with no members.
    pub fn map() -> Self {
        Data::Map(Vec::new()).into()
    }

    /// Whether this is `null`.
    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    /// Whether this is an object.
    pub fn is_map(&self) -> bool {
        matches!(self.data, Data::Map(_))
    }

    /// The members of an object; none for anything else.
    pub fn members(&self) -> &[(String, Value)] {
        if let Data::Map(members) = &self.data { members } else { &[] }
    }

    /// The items of an array. A lone value counts as a list of one, and `null` as none.
    pub fn items(&self) -> &[Value] {
        match &self.data {
            Data::List(items) => items,
            Data::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The member called `key`, or the item at that index.
    pub fn get(&self, key: &str) -> Option<&Value> {
        match &self.data {
            Data::List(items) => items.get(key.parse::<usize>().ok()?),
            Data::Map(members) => {
                let (_, value) = members.iter().find(|(name, _)| name == key)?;
                Some(value)
            }
            _ => None,
        }
    }

    /// Like [`Value::get`], for changing the part.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        match &mut self.data {
            Data::List(items) => items.get_mut(key.parse::<usize>().ok()?),
            Data::Map(members) => {
                let (_, value) = members.iter_mut().find(|(name, _)| name == key)?;
                Some(value)
            }
            _ => None,
        }
    }

    /// Sets a member. Anything but an object first becomes an empty one.
    pub fn put(&mut self, key: &str, value: Value) {
        match &mut self.data {
            Data::Map(members) => match members.iter_mut().find(|(name, _)| name == key) {
                Some((_, existing)) => *existing = value,
                None => members.push((key.to_owned(), value)),
            },
            other => *other = Data::Map(vec![(key.to_owned(), value)]),
        }
    }

    /// Removes a member and returns it.
    pub fn take(&mut self, key: &str) -> Option<Value> {
        let Data::Map(members) = &mut self.data else { return None };
        let index = members.iter().position(|(name, _)| name == key)?;
        let (_, value) = members.remove(index);
        Some(value)
    }

    /// The string, if this is one.
    pub fn text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    /// The number, also when it was written in quotes.
    pub fn number(&self) -> Option<f64> {
        match &self.data {
            Data::Number(number) => Some(*number),
            Data::Text(text) => parse_number(text.trim()).filter(|number| number.is_finite()),
            _ => None,
        }
    }

    /// The boolean, also when it was written in quotes or with capitals.
    pub fn boolean(&self) -> Option<bool> {
        match &self.data {
            Data::Bool(flag) => Some(*flag),
            Data::Text(text) => text.trim().to_ascii_lowercase().parse().ok(),
            _ => None,
        }
    }

    /// A few words on what this is, for a message.
    pub fn describe(&self) -> String {
        match &self.data {
            Data::Text(text) => quoted(text),
            Data::List(_) => "a list".into(),
            Data::Map(_) => "an object".into(),
            _ => self.to_string(),
        }
    }
}

/// Writes strict, compact JSON. Trees' fingerprints hash this text and snapshots hold them, so it
/// must never change.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let json = serde_json::to_string(self).map_err(|_| fmt::Error)?;
        out.write_str(&json)
    }
}

/// Whether `number` is printed as `3` and not as `3.0`.
fn prints_as_integer(number: f64) -> bool {
    // Bits are compared so that -0.0, which an integer cannot hold, keeps its sign.
    let is_whole = number.to_bits() == (number as i64 as f64).to_bits();
    is_whole && number.abs() < PRINTED_INTEGER_LIMIT
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.data {
            Data::Null => out.serialize_unit(),
            Data::Bool(flag) => out.serialize_bool(*flag),
            Data::Number(number) if prints_as_integer(*number) => out.serialize_i64(*number as i64),
            Data::Number(number) => out.serialize_f64(*number),
            Data::Text(text) => out.serialize_str(text),
            Data::List(items) => out.collect_seq(items),
            Data::Map(members) => out.collect_map(members.iter().map(|(key, value)| (key, value))),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(DataVisitor).map(Value::from)
    }
}

/// Builds [`Data`] from whatever a deserializer holds. It has no case for integers, so the
/// deserializer must offer every number as an `f64`.
struct DataVisitor;

impl<'de> Visitor<'de> for DataVisitor {
    type Value = Data;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Data, E> {
        Ok(Data::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Data, E> {
        Ok(Data::Bool(flag))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Data, E> {
        Ok(Data::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Data, E> {
        Ok(Data::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Data, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Data::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Data, A::Error> {
        let mut members = Vec::new();
        while let Some(member) = map.next_entry()? {
            members.push(member);
        }
        Ok(Data::Map(members))
    }
}
