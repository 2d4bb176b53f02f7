//! Translates one of Terasology's `.prefab` files into a prefab of the scene format.

use crate::json::name::Name;
use crate::scene::Skin;
use flockwork_reader::names::{bare, quoted, same};
use flockwork_reader::{Data, Params, Value, Warning};

/// Reads a component into the value of the prefab's field; `None` leaves the field alone.
type Reader = fn(&mut Params) -> Option<Value>;

/// Each component that is read, the field that it sets, and how.
const COMPONENTS: [(&str, &str, Reader); 9] = [
    ("Behavior", "behavior", |params| name(params.text("tree")?)),
    ("GroupTag", "groups", |params| {
        params.get("groups")?;
        let labels =
            params.texts("groups").into_iter().filter(|(label, _)| Name::new(label).is_ok());
        Some(Data::List(labels.map(|(label, _)| label.into()).collect()).into())
    }),
    ("CharacterMovement", "body", |params| {
        let mut body = numbers(params, &["speedMultiplier"]);
        body.put("type", "walker".into());
        positive(params, "radius").into_iter().for_each(|radius| body.put("radius", radius));
        Some(body)
    }),
    ("Health", "health", |params| {
        positive(params, "currentHealth").or_else(|| positive(params, "maxHealth"))
    }),
    ("FleeOnHit", "fleeOnHit", |params| Some(numbers(params, &["minDistance"]))),
    ("AttackOnHit", "attackOnHit", |params| Some(numbers(params, &["maxDistance"]))),
    ("FindNearbyPlayers", "findNearbyPlayers", |params| Some(numbers(params, &["searchRadius"]))),
    ("TerritoryDistance", "territoryDistance", |_| Some(Data::Bool(true).into())),
    ("skeletalMesh", "skin", |params| params.text("material").map(skin)),
];

fn name(text: &str) -> Option<Value> {
    Name::new(bare(text)).ok().map(|name| (*name).into())
}

fn positive(params: &mut Params, key: &'static str) -> Option<Value> {
    params.amount(key).map(|number| number.max(1e-6).into())
}

fn numbers(params: &mut Params, keys: &[&'static str]) -> Value {
    let mut object = Value::map();
    for &key in keys {
        params.amount(key).into_iter().for_each(|number| object.put(key, number.into()));
    }
    object
}

/// `cyanDeerSkin` is cyan. A material that names no colour is a deer's own.
fn skin(material: &str) -> Value {
    let material = bare(material);
    let colour = material.split(|c: char| c.is_ascii_uppercase()).next().unwrap_or(material);
    if Skin::new(colour).is_ok() { colour } else { "tan" }.into()
}

pub fn translate(document: &Value, warnings: &mut Vec<Warning>) -> Value {
    let mut prefab = Value::map();
    let mut params = Params::new("prefab", document, warnings);
    if !document.is_map() {
        params
            .warn(document.at, &|| format!("A prefab is an object, not {}.", document.describe()));
    }
    match params.text("parent").and_then(name) {
        Some(parent) => prefab.put("parent", parent),
        None => {
            let mut body = Value::map();
            body.put("type", "walker".into());
            prefab.put("body", body);
            prefab.put("skin", "tan".into());
        }
    }
    for (removed, _) in params.texts("removedComponents") {
        // Every agent has a body, so that one cannot be removed.
        if let Some((_, field, _)) =
            COMPONENTS.iter().find(|it| same(it.0, removed) && it.1 != "body")
        {
            prefab.put(field, Value::default());
        }
    }
    let mut skipped = Vec::new();
    for (key, component) in document.members() {
        match COMPONENTS.iter().find(|known| same(known.0, key)) {
            // Terasology's components have many more fields than these, so the rest pass in silence.
            Some((_, field, read)) => read(&mut Params::new(key, component, warnings))
                .into_iter()
                .for_each(|it| prefab.put(field, it)),
            None if same(key, "parent") || same(key, "removedComponents") => {}
            None => skipped.push((quoted(key), component.at)),
        }
    }
    if let Some(&(_, at)) = skipped.first() {
        let names: Vec<&str> = skipped.iter().take(100).map(|it| it.0.as_str()).collect();
        warnings.push(Warning {
            message: format!("These components are skipped: {}.", names.join(", ")),
            at,
        });
    }
    prefab
}
