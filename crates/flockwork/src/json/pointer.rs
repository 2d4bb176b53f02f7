//! JSON Pointers (RFC 6901) into a scene.

use crate::base::error::{Error, Result};
use flockwork_reader::names::quoted;
use flockwork_reader::{Data, Value};

/// The keys that a pointer names, outermost first.
pub fn split(pointer: &str) -> Result<Vec<String>> {
    let Some(keys) = pointer.strip_prefix('/') else {
        return Err(Error::invalid(format!(
            "{} is not a JSON Pointer such as \"/prefabs/bird/body/maxSpeed\".",
            quoted(pointer)
        )));
    };
    // No setting lies nearly this deep; the rest would only be an unknown key.
    Ok(keys.splitn(16, '/').map(|key| key.replace("~1", "/").replace("~0", "~")).collect())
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
        *written =
            filled.filter(|it| !it.is_map() && !it.is_null()).cloned().unwrap_or_else(Value::map);
    }
    let filled = filled.and_then(|filled| filled.get(key));
    let result = match &mut written.data {
        Data::List(items) => {
            let index = if key == "-" { Some(items.len()) } else { key.parse().ok() };
            match index {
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
            }
        }
        Data::Map(_) => {
            let mut member = written.get_mut(key).map(std::mem::take).unwrap_or_default();
            let result = write(&mut member, filled, rest, value);
            written.put(key, member);
            result
        }
        _ => Err(Error::invalid(format!("{} has no parts to set.", written.describe()))),
    };
    result.map_err(|error| error.within(key))
}

/// Removes the `null` members of `value`, except those that undo a member of `inherited`.
pub fn drop_nulls(value: &mut Value, inherited: Option<&Value>) {
    match &mut value.data {
        Data::List(items) => items.iter_mut().for_each(|item| drop_nulls(item, None)),
        Data::Map(members) => members.retain_mut(|(key, member)| {
            let inherited = inherited.and_then(|parent| parent.get(key)).filter(|it| !it.is_null());
            drop_nulls(member, inherited);
            !member.is_null() || inherited.is_some()
        }),
        _ => {}
    }
}
