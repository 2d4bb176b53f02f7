//! JSON Pointers (RFC 6901) into a scene.

use crate::base::error::{Error, Result, Within};
use flockwork_reader::names::quoted;
use flockwork_reader::{Data, Value};

/// No setting lies nearly this deep. The rest of a longer pointer becomes one unknown key.
const MOST_KEYS: usize = 16;

/// The keys that a pointer names, outermost first.
pub fn split(pointer: &str) -> Result<Vec<String>> {
    let Some(keys) = pointer.strip_prefix('/') else {
        return Err(Error::invalid(format!(
            "{} is not a JSON Pointer such as \"/prefabs/bird/body/maxSpeed\".",
            quoted(pointer)
        )));
    };
    let unescape = |key: &str| key.replace("~1", "/").replace("~0", "~");
    Ok(keys.splitn(MOST_KEYS, '/').map(unescape).collect())
}

/// The keys of an error's pointer, or none if it has no pointer.
pub fn keys_of(error: &Error) -> Vec<String> {
    error.pointer().and_then(|pointer| split(pointer).ok()).unwrap_or_default()
}

/// Gives an error the line and column that its pointer has in `document`. If the document lacks
/// that part, the error gets those of the nearest part that holds it.
pub fn locate(error: Error, document: &Value) -> Error {
    if error.pointer().is_none() || error.line().is_some() {
        return error;
    }
    let mut reached = document;
    for key in keys_of(&error) {
        let Some(part) = reached.get(&key) else { break };
        reached = part;
    }
    error.at_position(reached.at)
}

/// The index that a key names in a list of `length` items. `-` is the place after the last.
pub fn list_index(key: &str, length: usize) -> Option<usize> {
    if key == "-" { Some(length) } else { key.parse().ok() }
}

/// Writes `value` at `keys` of `written`, the settings as their author gave them.
///
/// `filled` is the same settings with everything inherited or defaulted present. A list that
/// the author left out is copied from there. In a list, `-` appends and `null` removes.
pub fn write(
    written: &mut Value,
    filled: Option<&Value>,
    keys: &[String],
    value: Value,
) -> Result<()> {
    let Some((key, rest)) = keys.split_first() else {
        *written = value;
        return Ok(());
    };
    if written.is_null() {
        *written = match filled {
            Some(filled) if !filled.is_map() && !filled.is_null() => filled.clone(),
            _ => Value::map(),
        };
    }
    let filled = filled.and_then(|filled| filled.get(key));
    let result = match &mut written.data {
        Data::List(items) => match list_index(key, items.len()) {
            Some(index) if index < items.len() && rest.is_empty() && value.is_null() => {
                items.remove(index);
                Ok(())
            }
            Some(index) if index < items.len() => write(&mut items[index], filled, rest, value),
            Some(index) if index == items.len() && rest.is_empty() => {
                items.push(value);
                Ok(())
            }
            _ => Err(Error::invalid(format!(
                "There is no item {} in a list of {}.",
                quoted(key),
                items.len()
            ))),
        },
        Data::Map(_) => {
            let mut member = written.get_mut(key).map(std::mem::take).unwrap_or_default();
            let result = write(&mut member, filled, rest, value);
            written.put(key, member);
            result
        }
        _ => Err(Error::invalid(format!("{} has no parts to set.", written.describe()))),
    };
    result.within(key)
}

/// Removes the `null` members of `value`, except those that undo a member of `inherited`.
pub fn drop_nulls(value: &mut Value, inherited: Option<&Value>) {
    match &mut value.data {
        Data::List(items) => {
            for item in items {
                drop_nulls(item, None);
            }
        }
        Data::Map(members) => members.retain_mut(|(key, member)| {
            let inherited = inherited.and_then(|parent| parent.get(key));
            let inherited = inherited.filter(|value| !value.is_null());
            drop_nulls(member, inherited);
            !member.is_null() || inherited.is_some()
        }),
        _ => {}
    }
}
