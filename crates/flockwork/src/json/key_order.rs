//! Keeps the order of an object's keys where it matters, though a formatter may sort them.
//!
//! The values of a `set` and the assets of a scene are applied one after the other. So a recording
//! lists their keys beside them, and no formatter reorders a list.

use flockwork_reader::{Data, Value};
use std::collections::BTreeMap;
use std::mem;

/// The keys of an object in their order, or none if it has too few to have an order.
pub fn of(object: &Value) -> Vec<String> {
    match object.members() {
        [] | [_] => Vec::new(),
        members => members.iter().map(|(key, _)| key.clone()).collect(),
    }
}

/// Puts an object's members in the given order. Those that it does not name come last.
pub fn restore(object: &mut Value, order: &[String]) {
    let Data::Map(members) = &mut object.data else { return };
    if order.is_empty() {
        return;
    }
    let mut indexes = BTreeMap::new();
    for (index, (key, _)) in members.iter().enumerate() {
        indexes.insert(key.clone(), index);
    }
    let mut unplaced: Vec<_> = mem::take(members).into_iter().map(Some).collect();
    for key in order {
        members.extend(indexes.get(key).and_then(|&index| unplaced[index].take()));
    }
    members.extend(unplaced.into_iter().flatten());
}

/// Whether two documents differ in nothing but the order of their keys.
pub fn is_same_but_for_order(known: &Value, other: &Value) -> bool {
    match (&known.data, &other.data) {
        (Data::List(items), Data::List(others)) => {
            let mut pairs = items.iter().zip(others);
            items.len() == others.len() && pairs.all(|(a, b)| is_same_but_for_order(a, b))
        }
        (Data::Map(members), Data::Map(others)) => {
            let has_twin = |(key, member): &(String, Value)| {
                other.get(key).is_some_and(|twin| is_same_but_for_order(member, twin))
            };
            members.len() == others.len() && members.iter().all(has_twin)
        }
        _ => known == other,
    }
}
