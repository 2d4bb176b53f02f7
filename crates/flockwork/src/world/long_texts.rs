//! Refuses a single text, such as a caption, that is longer than an asset may be.
//!
//! A scene has no limit of its own, since a world can grow to any size and its scene must open. Each
//! text in it has one. A new `set` is held to that too, so that no world writes what it would not
//! read. Recordings and snapshots are not, because released ones may hold such a text.

use crate::base::error::Result;
use crate::base::limits;
use crate::json::pointer;
use flockwork_reader::{Data, Value};

/// Checks every text of a scene.
pub fn check_scene(document: &Value) -> Result<()> {
    limits::TEXT_BYTES.check_len(longest_text(document))
}

/// Checks the values of a `set`, which are given by JSON Pointer. An error has that pointer.
pub fn check_settings(values: &Value) -> Result<()> {
    for (path, value) in values.members() {
        if let Err(error) = limits::TEXT_BYTES.check_len(longest_text(value)) {
            let keys = pointer::split(path)?;
            return Err(keys.iter().rev().fold(error, |error, key| error.within(key)));
        }
    }
    Ok(())
}

/// The length in bytes of the longest text within a value.
fn longest_text(value: &Value) -> usize {
    match &value.data {
        Data::Text(text) => text.len(),
        Data::List(items) => items.iter().map(longest_text).max().unwrap_or(0),
        Data::Map(members) => members.iter().map(|(_, part)| longest_text(part)).max().unwrap_or(0),
        _ => 0,
    }
}
