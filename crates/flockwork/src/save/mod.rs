//! Snapshots and recordings. `docs/formats.md` describes both; `tests/fixtures` holds samples
//! of each version that every later release must open.

mod base64;
mod journal;
mod replay;
mod snapshot;

pub use journal::{Journal, Start};
pub use replay::Replay;
pub use snapshot::{HEADER, seal};

use crate::json::decode;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::rc::Rc;

/// Shared settings that are saved as their JSON text. So a snapshot's settings pass the same
/// checks as a scene's, and a new optional setting needs no new snapshot version.
#[derive(Clone, PartialEq)]
pub struct Stored<T>(pub Rc<T>);

impl<T> Stored<T> {
    pub fn new(settings: T) -> Self {
        Self(Rc::new(settings))
    }
}

impl<T> std::ops::Deref for Stored<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Serialize> Serialize for Stored<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&decode::to_json(&*self.0))
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Stored<T> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let read = |text: String| decode::strict(&decode::parse(&text)?);
        read(String::deserialize(input)?).map(Self::new).map_err(D::Error::custom)
    }
}
