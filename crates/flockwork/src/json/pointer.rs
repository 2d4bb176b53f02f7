//! JSON Pointers (RFC 6901) into a scene.

use crate::base::error::{Error, Result, Within};
use flockwork_reader::names::quoted;
use flockwork_reader::{Data, Value};

/// No setting lies nearly this deep. The rest of a longer pointer becomes one unknown key.
const MOST_KEYS: usize = 16;

/// The keys that a pointer names, outermost first. `""` is the whole document, and has none.
pub fn split(pointer: &str) -> Result<Vec<String>> {
    if pointer.is_empty() {
        return Ok(Vec::new());
    }
    let refuse = |advice: &str| {
        Err(Error::invalid(format!("{} is not a JSON Pointer{advice}.", quoted(pointer))))
    };
    let Some(keys) = pointer.strip_prefix('/') else {
        return refuse(" such as \"/prefabs/bird/body/maxSpeed\"");
    };
    if !keys.split('~').skip(1).all(is_escape) {
        return refuse(": write \"~0\" for \"~\", and \"~1\" for \"/\"");
    }
    let unescape = |key: &str| key.replace("~1", "/").replace("~0", "~");
    Ok(keys.splitn(MOST_KEYS, '/').map(unescape).collect())
}

/// A key as a pointer writes it.
pub fn escape(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// Whether the text after a `~` makes an escape of it.
fn is_escape(after_tilde: &str) -> bool {
    after_tilde.starts_with(['0', '1'])
}

/// The pointer that means what a stored one does. Scenes and recordings of version 1 may have a
/// bare `~`, or an index such as `01` or `+1`, which RFC 6901 does not allow.
pub fn upgrade(stored: &str) -> String {
    let names_its_members = stored.starts_with("/prefabs/") || stored.starts_with("/assets/");
    let upgrade_key = |(depth, key): (usize, &str)| {
        let is_name = depth == 0 || (names_its_members && depth == 2);
        if !is_name && let Ok(index) = key.parse::<u32>() {
            return index.to_string();
        }
        let mut parts = key.split('~');
        let mut upgraded = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            upgraded += if is_escape(part) { "~" } else { "~0" };
            upgraded += part;
        }
        upgraded
    };
    stored.split('/').enumerate().map(upgrade_key).collect::<Vec<_>>().join("/")
}

/// Applies [`upgrade`] to the keys of an object of values by pointer.
pub fn upgrade_keys(values: &mut Value) {
    if let Data::Map(members) = &mut values.data {
        for (key, _) in members {
            *key = upgrade(key);
        }
    }
}

/// The member or the item that one key of a pointer names.
pub fn part_mut<'a>(value: &'a mut Value, key: &str) -> Option<&'a mut Value> {
    if let Data::List(items) = &value.data {
        list_index(key, items.len())?;
    }
    value.get_mut(key)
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
    if key == "-" {
        return Some(length);
    }
    // An index has no sign and no leading zero.
    key.parse().ok().filter(|index: &usize| index.to_string() == key)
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
