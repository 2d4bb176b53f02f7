//! An object whose keys are names of the user's own choosing.

use crate::base::error::{Error, Result, Within};
use crate::base::limits;
use flockwork_reader::names::quoted;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// It keeps the order that it was written in, though no run may depend on that. A member that is
/// `null` is left out.
#[derive(Clone, PartialEq)]
pub struct Table<T>(Vec<(String, T)>);

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Table<T> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(name, _)| name)
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.names().position(|known| known == name)
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        let (_, value) = &self.0[self.index_of(name)?];
        Some(value)
    }

    pub fn put(&mut self, name: &str, value: T) {
        match self.index_of(name) {
            Some(index) => self.0[index].1 = value,
            None => self.0.push((name.to_owned(), value)),
        }
    }

    /// Refuses a table that is too long, or has a name that no formula could use.
    pub fn check_names(&self) -> Result<()> {
        limits::TABLE_ENTRIES.check_len(self.len())?;
        for name in self.names() {
            check_name(name).within(name)?;
        }
        Ok(())
    }
}

fn check_name(name: &str) -> Result<()> {
    limits::NAME_BYTES.check_len(name.len())?;
    if flockwork_formula::is_name(name) {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "{} cannot be a name in a formula. Use letters, digits and _, and start with no digit.",
        quoted(name)
    )))
}

impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.iter())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(TableVisitor(PhantomData))
    }
}

struct TableVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for TableVisitor<T> {
    type Value = Table<T>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Table<T>, A::Error> {
        let mut table = Table::default();
        while let Some((name, value)) = members.next_entry::<String, Option<T>>()? {
            table.0.extend(value.map(|value| (name, value)));
        }
        Ok(table)
    }
}

#[cfg(feature = "schema")]
impl<T: schemars::JsonSchema> schemars::JsonSchema for Table<T> {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("{}Table", T::schema_name()).into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        <std::collections::BTreeMap<String, Option<T>>>::json_schema(generator)
    }
}
