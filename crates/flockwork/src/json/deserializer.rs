//! A serde deserializer over a [`Value`].
//!
//! It differs from `serde_json`'s in what users need of a scene. Every error has a code and a JSON
//! Pointer, an unknown key is refused with the nearest known one, and `null` stands for an absent
//! member.
//!
//! An enum is written in one of two ways. If its serde name starts with a small letter, that name
//! is a *tag*: the member that names the variant, as in `{ "type": "bird", … }` (see `tagged!`).
//! Any other enum is a string, or an object with one member: `"all"`, `{ "group": "deer" }`.

use crate::base::error::{Error, ErrorCode, Result};
use flockwork_reader::{Data, Value};
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Visitor};
use std::fmt;

/// Every whole number up to this one is exact in an `f64`.
const LARGEST_EXACT_INTEGER: u64 = 1 << 53;

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// A number or a boolean may be written in quotes.
    Lenient,
    Strict,
}

/// The name of a newtype that may be a point. A list of three is refused there in a plane world.
pub const POINT: &str = "Point";
/// The name of a newtype that a plane world refuses altogether.
pub const IN_SPACE: &str = "InSpace";

/// `has_z` says whether the settings are for a world of three dimensions.
pub fn deserialize<T: DeserializeOwned>(
    value: &Value,
    strictness: Strictness,
    has_z: bool,
) -> Result<T> {
    T::deserialize(Input { value, strictness, has_z, tag: None })
        .map_err(|DecodeError(error)| error)
}

/// Wraps an [`Error`], to keep serde's trait off the public type.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
struct DecodeError(Error);

type Decoded<T> = Result<T, DecodeError>;

impl DecodeError {
    fn invalid(cause: impl Into<String>) -> Self {
        Self(Error::invalid(cause))
    }

    fn within(self, key: &str) -> Self {
        Self(self.0.within(key))
    }
}

impl de::Error for DecodeError {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::invalid(cause.to_string())
    }

    fn missing_field(field: &'static str) -> Self {
        Self::invalid(format!("\"{field}\" is needed.")).within(field)
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self(Error::unknown("such choice as", name, &mut known.iter().copied()))
    }

    // Serde's own wording of these two names Rust types, which mean nothing to a scene's author.
    fn invalid_type(_: de::Unexpected, _: &dyn de::Expected) -> Self {
        Self::invalid("This value has the wrong type.")
    }

    fn invalid_value(_: de::Unexpected, _: &dyn de::Expected) -> Self {
        Self::invalid("This value is out of range.")
    }
}

/// One value that is being read.
#[derive(Clone, Copy)]
struct Input<'a> {
    value: &'a Value,
    strictness: Strictness,
    has_z: bool,
    /// The member that chose an enum's variant. The variant's struct passes over it.
    tag: Option<&'static str>,
}

impl<'a> Input<'a> {
    fn child(self, value: &'a Value) -> Self {
        Self { value, tag: None, ..self }
    }

    fn expected(self, what: &str) -> DecodeError {
        DecodeError::invalid(format!("Expected {what}, not {}.", self.value.describe()))
    }

    /// Whether this may be taken for a number or a boolean, which strict reading denies a string.
    fn may_convert(self) -> bool {
        self.strictness == Strictness::Lenient || self.value.text().is_none()
    }

    fn number(self) -> Decoded<f64> {
        match self.value.number() {
            Some(number) if self.may_convert() && number.is_finite() => Ok(number),
            _ => Err(self.expected("a finite number")),
        }
    }

    fn whole_number(self, most: u64) -> Decoded<u64> {
        let number = self.number()?;
        if number < 0.0 || number.fract() != 0.0 {
            return Err(self.expected("a whole number, 0 or more"));
        }
        if number > most as f64 {
            let cause = format!("{} is past the limit.", self.value.describe());
            return Err(DecodeError(Error::new(ErrorCode::Limit, cause)));
        }
        Ok(number as u64)
    }

    /// The members of an object. With `fields` it is a struct, and any other key is refused.
    fn members(self, fields: Option<&[&str]>) -> Decoded<Members<'a>> {
        if !self.value.is_map() {
            return Err(self.expected("an object"));
        }
        let members = self.value.members();
        if let Some(fields) = fields {
            for (key, _) in members {
                if !fields.contains(&key.as_str()) && self.tag != Some(key) {
                    return Err(DecodeError(Error::unknown_key(key, &mut fields.iter().copied())));
                }
            }
        }
        Ok(Members { parent: self, unread: members, is_struct: fields.is_some() })
    }

    /// Refuses what only a world of three dimensions can have, in a newtype of this name.
    fn check_dimensions(self, name: &str) -> Decoded<()> {
        match name {
            _ if self.has_z => Ok(()),
            POINT if self.value.items().len() == 3 => Err(DecodeError::invalid(
                "Expected a point with two coordinates, [x, y]. A third needs \"dimensions\": 3.",
            )),
            IN_SPACE => Err(DecodeError(Error::needs_space("This"))),
            _ => Ok(()),
        }
    }

    /// Reads the variant of `{ "tag": "variant", … }`.
    fn tagged_variant(
        self,
        tag: &'static str,
        known: &'static [&'static str],
    ) -> Decoded<Variant<'a>> {
        if !self.value.is_map() {
            return Err(self.expected("an object"));
        }
        let Some(name) = self.value.get(tag).and_then(Value::text) else {
            let cause = format!("\"{tag}\" is needed: one of {}.", known.join(", "));
            return Err(DecodeError::invalid(cause).within(tag));
        };
        check_variant(name, known).map_err(|error| error.within(tag))?;
        Ok(Variant { name, content: Some(Self { tag: Some(tag), ..self }) })
    }

    /// Reads the variant of `"variant"` or of `{ "variant": content }`.
    fn untagged_variant(self, known: &'static [&'static str]) -> Decoded<Variant<'a>> {
        let variant = match (self.value.text(), self.value.members()) {
            (Some(name), _) => Variant { name, content: None },
            (_, [(name, content)]) => Variant { name, content: Some(self.child(content)) },
            _ => return Err(self.expected(&format!("one of {}", known.join(", ")))),
        };
        check_variant(variant.name, known)?;
        Ok(variant)
    }
}

fn check_variant(name: &str, known: &'static [&'static str]) -> Decoded<()> {
    if known.contains(&name) { Ok(()) } else { Err(de::Error::unknown_variant(name, known)) }
}

impl<'de> de::Deserializer<'de> for Input<'_> {
    type Error = DecodeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        match &self.value.data {
            Data::Null => visitor.visit_unit(),
            Data::Bool(flag) => visitor.visit_bool(*flag),
            Data::Number(_) => visitor.visit_f64(self.number()?),
            Data::Text(text) => visitor.visit_str(text),
            Data::List(_) => self.deserialize_seq(visitor),
            Data::Map(_) => self.deserialize_map(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        match self.value.boolean() {
            Some(flag) if self.may_convert() => visitor.visit_bool(flag),
            _ => Err(self.expected("true or false")),
        }
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        visitor.visit_u32(self.whole_number(u32::MAX.into())? as u32)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        visitor.visit_u64(self.whole_number(LARGEST_EXACT_INTEGER)?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        visitor.visit_str(self.value.text().ok_or_else(|| self.expected("a string"))?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        if self.value.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        let Data::List(items) = &self.value.data else { return Err(self.expected("a list")) };
        visitor.visit_seq(Items { parent: self, items, next: 0 })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        visitor.visit_map(self.members(None)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Decoded<V::Value> {
        visitor.visit_map(self.members(Some(fields))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Decoded<V::Value> {
        let variant = if name.starts_with(char::is_lowercase) {
            self.tagged_variant(name, variants)?
        } else {
            self.untagged_variant(variants)?
        };
        visitor.visit_enum(variant)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Decoded<V::Value> {
        self.check_dimensions(name)?;
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Decoded<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 f32 char str bytes byte_buf unit unit_struct
        tuple tuple_struct identifier
    }
}

/// The items of a list that is being read.
struct Items<'a> {
    parent: Input<'a>,
    items: &'a [Value],
    next: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = DecodeError;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Decoded<Option<T::Value>> {
        let index = self.next;
        let Some(item) = self.items.get(index) else { return Ok(None) };
        self.next += 1;
        match seed.deserialize(self.parent.child(item)) {
            Ok(value) => Ok(Some(value)),
            Err(error) => Err(error.within(&index.to_string())),
        }
    }
}

/// The members of an object that is being read.
struct Members<'a> {
    parent: Input<'a>,
    unread: &'a [(String, Value)],
    is_struct: bool,
}

// These two are kept apart from the generic methods, which are copied for every type of setting.
impl<'a> Members<'a> {
    /// The next key. A struct never sees its tag, or a member that is `null`.
    #[inline(never)]
    fn peek_key(&mut self) -> Option<&'a str> {
        loop {
            let (key, value) = self.unread.first()?;
            let is_hidden = self.is_struct && (value.is_null() || self.parent.tag == Some(key));
            if !is_hidden {
                return Some(key);
            }
            self.unread = &self.unread[1..];
        }
    }

    #[inline(never)]
    fn take_member(&mut self) -> (&'a str, Input<'a>) {
        let (key, value) = &self.unread[0];
        self.unread = &self.unread[1..];
        (key, self.parent.child(value))
    }
}

impl<'de> de::MapAccess<'de> for Members<'_> {
    type Error = DecodeError;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Decoded<Option<K::Value>> {
        self.peek_key().map(|key| seed.deserialize(StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Decoded<T::Value> {
        let (key, input) = self.take_member();
        seed.deserialize(input).map_err(|error| error.within(key))
    }
}

/// The variant of an enum that is being read.
struct Variant<'a> {
    name: &'a str,
    /// `None` if it was written as a name alone.
    content: Option<Input<'a>>,
}

impl<'a> Variant<'a> {
    fn content(self) -> Decoded<Input<'a>> {
        let name = self.name;
        self.content.ok_or_else(|| DecodeError::invalid(format!("Write {{ \"{name}\": … }}.")))
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = DecodeError;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Decoded<(T::Value, Self)> {
        let variant = seed.deserialize(StrDeserializer::<DecodeError>::new(self.name))?;
        Ok((variant, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = DecodeError;

    fn unit_variant(self) -> Decoded<()> {
        if self.content.is_some() {
            let cause = format!("Write \"{}\" alone, as a string.", self.name);
            return Err(DecodeError::invalid(cause));
        }
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Decoded<T::Value> {
        seed.deserialize(self.content()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _length: usize, visitor: V) -> Decoded<V::Value> {
        de::Deserializer::deserialize_seq(self.content()?, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Decoded<V::Value> {
        visitor.visit_map(self.content()?.members(Some(fields))?)
    }
}
