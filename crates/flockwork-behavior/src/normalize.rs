//! Rewrites a file, as it is loaded, into the one form that the compiler reads.
//!
//! A tree in Terasology's older form is translated, and a node with several keys keeps its first.
//!
//! This is not left to the compiler, because a snapshot holds a tree's document together with
//! cursors that index its nodes. A document must therefore always compile to the same nodes.

use crate::compile::{is_composite, is_decorator};
use crate::old_form;
use crate::vocabulary::Vocabulary;
use flockwork_reader::names::quoted;
use flockwork_reader::{Data, Value, Warning};

/// Puts a tree's document in the usual form, and adds to `warnings` what that has left out.
pub fn normalize<V: Vocabulary>(document: &mut Value, vocabulary: &V, warnings: &mut Vec<Warning>) {
    if let Some(root) = old_form::take_root(document, vocabulary) {
        *document = old_form::translate::<V>(root, warnings);
    } else {
        keep_first_keys(document, vocabulary, warnings);
    }
}

/// Leaves `node` and each of its descendants with one key. Terasology too reads only the first.
fn keep_first_keys<V: Vocabulary>(node: &mut Value, vocabulary: &V, warnings: &mut Vec<Warning>) {
    let Data::Map(members) = &mut node.data else { return };
    if let [(name, _), (extra_key, extra), ..] = &members[..] {
        Warning::add(warnings, extra.at, &|| {
            let (name, extra_key) = (quoted(name), quoted(extra_key));
            format!("A node has one key, so this is {name}. All from {extra_key} on is ignored.")
        });
        members.truncate(1);
    }
    let Some((name, body)) = members.first_mut() else { return };
    if vocabulary.custom(name, body).is_none() {
        for child in children_of::<V>(name, body) {
            keep_first_keys(child, vocabulary, warnings);
        }
    }
}

/// The children in the body of the built-in node called `name`.
fn children_of<'a, V: Vocabulary>(name: &str, body: &'a mut Value) -> &'a mut [Value] {
    if is_composite::<V>(name) && body.is_map() {
        // A lone child needs no list around it.
        return std::slice::from_mut(body);
    }
    match &mut body.data {
        Data::List(children) if is_composite::<V>(name) => children,
        Data::Map(params) if is_decorator::<V>(name) => {
            match params.iter_mut().rfind(|(key, _)| key.eq_ignore_ascii_case("child")) {
                Some((_, child)) => std::slice::from_mut(child),
                None => &mut [],
            }
        }
        _ => &mut [],
    }
}
