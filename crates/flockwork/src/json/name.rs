//! Names that are checked as they are read.

use crate::base::error::{Error, Result};
use crate::base::limits;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};

/// A group label, a layer, or the name of a prefab, a tree, a brain or an action.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(transparent)]
pub struct Name(String);

impl Name {
    pub fn new(name: &str) -> Result<Self> {
        limits::NAME_BYTES.check_len(name.len())?;
        if name.trim().is_empty() {
            return Err(Error::invalid("A name cannot be empty."));
        }
        Ok(Self(name.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Appends a name to a list, unless it is there already.
pub fn add_name(names: &mut Vec<Name>, name: &Name) {
    if !names.contains(name) {
        names.push(name.clone());
    }
}

/// For names that the engine itself supplies, which need no check.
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
