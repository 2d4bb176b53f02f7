//! Reads typed settings out of a document, with errors that name the cause and the place.
//!
//! `null` stands for an absent member. An enum whose serde name starts with a small letter
//! takes its variant from the member of that name; see `tagged!`.

use crate::base::error::{Error, ErrorCode, Result, refusal};
use flockwork_reader::names::{quoted, suggest};
use flockwork_reader::{Data, Value};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use std::fmt;

/// Reads settings as files hold them: `"3"` and `"false"` stand for a number and a boolean.
pub fn lenient<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(Input { value, is_lenient: true, tag: "" }).map_err(|failure| failure.0)
}

/// Reads the arguments of a call, in which a wrong type is a mistake.
pub fn strict<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(Input { value, is_lenient: false, tag: "" }).map_err(|failure| failure.0)
}

/// Reads text into a document.
pub fn parse(text: &str) -> Result<Value> {
    flockwork_reader::read(text).map_err(refusal)
}

/// Writes compact JSON.
pub fn to_json(settings: &impl serde::Serialize) -> String {
    serde_json::to_string(settings).expect("every key is a string")
}

/// The document that reads back as `settings`.
pub fn to_value(settings: &impl serde::Serialize) -> Value {
    parse(&to_json(settings)).unwrap_or_default()
}

pub fn unknown_key(key: &str, known: &mut dyn Iterator<Item = &str>) -> Error {
    let cause = format!("Unknown key {}.{}", quoted(key), suggest(key, known));
    Error::new(ErrorCode::UnknownKey, cause).within(key)
}

/// Keeps serde's trait off the public error type.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct Failure(Error);

type Outcome<T> = Result<T, Failure>;

impl de::Error for Failure {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self(Error::invalid(cause.to_string()))
    }

    fn missing_field(field: &'static str) -> Self {
        Self(Error::invalid(format!("\"{field}\" is needed.")).within(field))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self(Error::unknown("such choice as", name, &mut known.iter().copied()))
    }

    // Serde's own wording of these would pull in its formatting code.
    fn invalid_type(_: de::Unexpected, _: &dyn de::Expected) -> Self {
        Self(Error::invalid("This value has the wrong type."))
    }

    fn invalid_value(_: de::Unexpected, _: &dyn de::Expected) -> Self {
        Self(Error::invalid("This value is out of range."))
    }
}

#[derive(Clone, Copy)]
struct Input<'a> {
    value: &'a Value,
    is_lenient: bool,
    /// The member that chose an enum's variant, and that the variant's struct passes over.
    tag: &'static str,
}

impl<'a> Input<'a> {
    fn part(self, value: &'a Value) -> Self {
        Self { value, tag: "", ..self }
    }

    fn expected(self, what: &str) -> Failure {
        Failure(Error::invalid(format!("Expected {what}, not {}.", self.value.describe())))
    }

    fn is_readable(self) -> bool {
        self.is_lenient || self.value.text().is_none()
    }

    fn number(self) -> Outcome<f64> {
        let number = self.value.number().filter(|n| self.is_readable() && n.is_finite());
        number.ok_or_else(|| self.expected("a finite number"))
    }

    fn whole(self, most: u64) -> Outcome<u64> {
        match self.number()? {
            n if n < 0.0 || n.fract() != 0.0 => Err(self.expected("a whole number, 0 or more")),
            n if n > most as f64 => {
                let cause = format!("{} is past the limit.", self.value.describe());
                Err(Failure(Error::new(ErrorCode::Limit, cause)))
            }
            n => Ok(n as u64),
        }
    }

    fn members(self, fields: Option<&[&str]>) -> Outcome<Members<'a>> {
        if !self.value.is_map() {
            return Err(self.expected("an object"));
        }
        let rest = self.value.members();
        if let Some(fields) = fields {
            let is_known =
                |key: &str| fields.contains(&key) || (key == self.tag && !key.is_empty());
            if let Some((key, _)) = rest.iter().find(|(key, _)| !is_known(key)) {
                return Err(Failure(unknown_key(key, &mut fields.iter().copied())));
            }
        }
        Ok(Members { input: self, rest, is_struct: fields.is_some() })
    }

    /// The name of the variant, and what the variant holds.
    fn variant(self, tag: &'static str, known: &'static [&'static str]) -> Outcome<Variant<'a>> {
        let is_tagged = tag.starts_with(char::is_lowercase);
        let place =
            |failure: Failure| if is_tagged { Failure(failure.0.within(tag)) } else { failure };
        let (name, content) = match (self.value.text(), self.value.members()) {
            _ if is_tagged && !self.value.is_map() => return Err(self.expected("an object")),
            _ if is_tagged => {
                let cause = || format!("\"{tag}\" is needed: one of {}.", known.join(", "));
                let name = self.value.get(tag).and_then(Value::text);
                (name.ok_or_else(|| place(Failure(Error::invalid(cause()))))?, Self { tag, ..self })
            }
            (Some(name), _) => (name, self),
            (_, [(name, content)]) => (name.as_str(), self.part(content)),
            _ => return Err(self.expected(&format!("one of {}", known.join(", ")))),
        };
        if !known.contains(&name) {
            return Err(place(de::Error::unknown_variant(name, known)));
        }
        Ok(Variant { name, content, is_bare: self.value.text().is_some() })
    }
}

impl<'de> de::Deserializer<'de> for Input<'_> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        match &self.value.data {
            Data::Null => visitor.visit_unit(),
            Data::Bool(flag) => visitor.visit_bool(*flag),
            Data::Number(_) => visitor.visit_f64(self.number()?),
            Data::Text(text) => visitor.visit_str(text),
            Data::List(_) => self.deserialize_seq(visitor),
            Data::Map(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        let flag = self.value.boolean().filter(|_| self.is_readable());
        visitor.visit_bool(flag.ok_or_else(|| self.expected("true or false"))?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_u32(self.whole(u32::MAX.into())? as u32)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_u64(self.whole(1 << 53)?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_str(self.value.text().ok_or_else(|| self.expected("a string"))?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        let Data::List(items) = &self.value.data else { return Err(self.expected("a list")) };
        visitor.visit_seq(Items { input: self, items, index: 0 })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_map(self.members(None)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        visitor.visit_map(self.members(Some(fields))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        visitor.visit_enum(self.variant(name, variants)?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Outcome<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 f32 char str bytes byte_buf unit unit_struct newtype_struct
        tuple tuple_struct identifier
    }
}

struct Items<'a> {
    input: Input<'a>,
    items: &'a [Value],
    index: usize,
}

impl Items<'_> {
    #[cold]
    fn place(&self, failure: Failure) -> Failure {
        Failure(failure.0.within(&(self.index - 1).to_string()))
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Failure;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Outcome<Option<T::Value>> {
        let Some(item) = self.items.get(self.index) else { return Ok(None) };
        self.index += 1;
        seed.deserialize(self.input.part(item)).map(Some).map_err(|failure| self.place(failure))
    }
}

struct Members<'a> {
    input: Input<'a>,
    rest: &'a [(String, Value)],
    is_struct: bool,
}

impl<'a> Members<'a> {
    #[inline(never)]
    fn key(&mut self) -> Option<&'a str> {
        loop {
            let (key, value) = self.rest.first()?;
            if !self.is_struct || !(value.is_null() || key == self.input.tag) {
                return Some(key);
            }
            self.rest = &self.rest[1..];
        }
    }

    #[inline(never)]
    fn value(&mut self) -> (&'a str, Input<'a>) {
        let (key, value) = &self.rest[0];
        self.rest = &self.rest[1..];
        (key, self.input.part(value))
    }
}

impl<'de> de::MapAccess<'de> for Members<'_> {
    type Error = Failure;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Outcome<Option<K::Value>> {
        self.key().map(|key| seed.deserialize(de::value::StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Outcome<T::Value> {
        let (key, input) = self.value();
        seed.deserialize(input).map_err(|failure| Failure(failure.0.within(key)))
    }
}

struct Variant<'a> {
    name: &'a str,
    content: Input<'a>,
    /// Whether it was written as a name alone.
    is_bare: bool,
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Failure;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Outcome<(T::Value, Self)> {
        Ok((seed.deserialize(de::value::StrDeserializer::<Failure>::new(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Failure;

    fn unit_variant(self) -> Outcome<()> {
        let cause =
            || Failure(Error::invalid(format!("Write \"{}\" alone, as a string.", self.name)));
        if self.is_bare { Ok(()) } else { Err(cause()) }
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Outcome<T::Value> {
        if self.is_bare {
            return Err(Failure(Error::invalid(format!("Write {{ \"{}\": … }}.", self.name))));
        }
        seed.deserialize(self.content)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Outcome<V::Value> {
        de::Deserializer::deserialize_seq(self.content, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Outcome<V::Value> {
        visitor.visit_map(self.content.members(Some(fields))?)
    }
}
