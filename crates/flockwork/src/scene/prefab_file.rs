//! Translates one of Terasology's `.prefab` files into a prefab of the scene format.
//!
//! Such a file is an object of *components*. The few that mean something here each set one field
//! of the prefab, and the rest are named in a warning.

use crate::base::error::Error;
use crate::json::name::Name;
use crate::json::quantity::SMALLEST_POSITIVE;
use crate::json::skin::Skin;
use flockwork_reader::names::{bare, quoted, same};
use flockwork_reader::{Data, Params, Position, Value, Warning};

/// The colour of a deer whose material names none.
const DEFAULT_SKIN: &str = "tan";
/// The warning about skipped components names at most this many.
const MOST_SKIPPED_NAMES: usize = 100;

struct Component {
    name: &'static str,
    /// The field of the prefab that it sets.
    field: &'static str,
    /// Gives that field's value. `None` leaves the field alone.
    read: fn(&mut Params) -> Option<Value>,
}

const COMPONENTS: &[Component] = &[
    Component { name: "Behavior", field: "behavior", read: |params| asset_name(params, "tree") },
    Component { name: "GroupTag", field: "groups", read: group_labels },
    Component { name: "CharacterMovement", field: "body", read: walker },
    Component {
        name: "Health",
        field: "health",
        read: |params| positive(params, "currentHealth").or_else(|| positive(params, "maxHealth")),
    },
    Component {
        name: "FleeOnHit",
        field: "fleeOnHit",
        read: |params| Some(object_with_amount(params, "minDistance")),
    },
    Component {
        name: "AttackOnHit",
        field: "attackOnHit",
        read: |params| Some(object_with_amount(params, "maxDistance")),
    },
    Component {
        name: "FindNearbyPlayers",
        field: "findNearbyPlayers",
        read: |params| Some(object_with_amount(params, "searchRadius")),
    },
    Component {
        name: "TerritoryDistance",
        field: "territoryDistance",
        read: |_| Some(Data::Bool(true).into()),
    },
    Component {
        name: "skeletalMesh",
        field: "skin",
        read: |params| params.text("material").map(skin_of_material),
    },
];

fn find_component(name: &str) -> Option<&'static Component> {
    COMPONENTS.iter().find(|component| same(component.name, name))
}

/// The parameter `key`, which names an asset, without its module prefix.
pub fn read_asset_name(params: &mut Params, key: &'static str) -> Option<Name> {
    let at = params.get(key)?.at;
    let text = params.text(key)?;
    checked_name(params, bare(text), at)
}

/// `text` as a name. If it cannot be one, that is a warning.
fn checked_name(params: &mut Params, text: &str, at: Position) -> Option<Name> {
    let warn = |error: &Error| params.warn(at, &|| format!("{} is ignored: {error}", quoted(text)));
    Name::new(text).inspect_err(warn).ok()
}

fn asset_name(params: &mut Params, key: &'static str) -> Option<Value> {
    let name = read_asset_name(params, key)?;
    // It keeps its place, so that a name which turns out to be missing can be pointed at.
    Some(Value { at: params.get(key)?.at, ..name.as_str().into() })
}

fn positive(params: &mut Params, key: &'static str) -> Option<Value> {
    Some(params.amount(key)?.max(SMALLEST_POSITIVE).into())
}

/// An object that has the parameter `key`, or is empty if the component lacks it.
fn object_with_amount(params: &mut Params, key: &'static str) -> Value {
    let mut object = Value::map();
    if let Some(amount) = params.amount(key) {
        object.put(key, amount.into());
    }
    object
}

fn group_labels(params: &mut Params) -> Option<Value> {
    params.get("groups")?;
    let labels = params.texts("groups").into_iter();
    let valid = labels.filter_map(|(label, at)| checked_name(params, label, at));
    Some(Data::List(valid.map(|label| label.as_str().into()).collect()).into())
}

fn walker(params: &mut Params) -> Option<Value> {
    let mut body = object_with_amount(params, "speedMultiplier");
    body.put("type", "walker".into());
    if let Some(radius) = positive(params, "radius") {
        body.put("radius", radius);
    }
    Some(body)
}

/// The colour that a material's name starts with: `cyanDeerSkin` is cyan.
fn skin_of_material(material: &str) -> Value {
    let material = bare(material);
    let first_word = material.split(|c: char| c.is_ascii_uppercase()).next().unwrap_or(material);
    if Skin::new(first_word).is_ok() { first_word.into() } else { DEFAULT_SKIN.into() }
}

/// The prefab that a file describes. One with no parent is a tan walker, unless it says otherwise.
pub fn translate(document: &Value, warnings: &mut Vec<Warning>) -> Value {
    with_defaults(translate_fields(document, warnings))
}

/// Makes a whole prefab of the fields that a file sets.
pub fn with_defaults(fields: Value) -> Value {
    if fields.get("parent").is_some() {
        return fields;
    }
    let mut body = Value::map();
    body.put("type", "walker".into());
    let mut prefab = Value::map();
    prefab.put("body", body);
    prefab.put("skin", DEFAULT_SKIN.into());
    for (key, value) in fields.members() {
        prefab.put(key, value.clone());
    }
    prefab
}

/// Only the fields that a file sets or removes.
pub fn translate_fields(document: &Value, warnings: &mut Vec<Warning>) -> Value {
    let mut prefab = Value::map();
    let mut params = Params::new("prefab", document, warnings);
    if !document.is_map() {
        let message = || format!("A prefab is an object, not {}.", document.describe());
        params.warn(document.at, &message);
    }
    if let Some(parent) = asset_name(&mut params, "parent") {
        prefab.put("parent", parent);
    }
    for (removed, _) in params.texts("removedComponents") {
        // Every agent has a body, so that one cannot be removed.
        if let Some(component) = find_component(removed)
            && component.field != "body"
        {
            prefab.put(component.field, Value::default());
        }
    }

    let mut skipped = Vec::new();
    let mut first_skipped = None;
    for (key, parameters) in document.members() {
        if let Some(component) = find_component(key) {
            // Terasology's components have many more fields than ours, so the rest pass in silence.
            if let Some(value) = (component.read)(&mut Params::new(key, parameters, warnings)) {
                prefab.put(component.field, value);
            }
        } else if !same(key, "parent") && !same(key, "removedComponents") {
            first_skipped.get_or_insert(parameters.at);
            skipped.push(quoted(key));
        }
    }
    if let Some(at) = first_skipped {
        skipped.truncate(MOST_SKIPPED_NAMES);
        let message = format!("These components are skipped: {}.", skipped.join(", "));
        warnings.push(Warning { message, at });
    }
    prefab
}
