//! The parameters of a node or a component. A bad one is a warning, and its default is used.

use crate::names::{quoted, suggest};
use crate::{Position, Value, Warning};

/// More would bury the first ones, and each costs a search for the nearest name.
const MAX_WARNINGS: usize = 200;

/// Reads parameters by name, ignoring letter case, and remembers which were asked for.
pub struct Params<'a, 'w> {
    owner: &'a str,
    value: &'a Value,
    known: Vec<&'static str>,
    warnings: &'w mut Vec<Warning>,
}

impl<'a, 'w> Params<'a, 'w> {
    /// The parameters `value` of the node or component called `owner`.
    pub fn new(owner: &'a str, value: &'a Value, warnings: &'w mut Vec<Warning>) -> Self {
        Self { owner, value, known: Vec::new(), warnings }
    }

    /// All parameters, as written.
    pub fn all(&self) -> &'a Value {
        self.value
    }

    /// Adds a warning. The message is only made while there is room for it.
    pub fn warn(&mut self, at: Position, message: &dyn Fn() -> String) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(Warning { message: message(), at });
        }
    }

    /// The parameter called `name`, unless it is absent or `null`.
    pub fn get(&mut self, name: &'static str) -> Option<&'a Value> {
        self.known.push(name);
        let found = self.value.members().iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value).filter(|value| !value.is_null())
    }

    fn reject(&mut self, name: &str, value: &Value, kind: &str) {
        let owner = self.owner;
        self.warn(value.at, &|| {
            format!("\"{name}\" of {} must be {kind}, not {}.", quoted(owner), value.describe())
        });
    }

    fn typed<T>(
        &mut self,
        name: &'static str,
        kind: &str,
        convert: fn(&'a Value) -> Option<T>,
    ) -> Option<T> {
        let value = self.get(name)?;
        let converted = convert(value);
        if converted.is_none() {
            self.reject(name, value, kind);
        }
        converted
    }

    /// A number from 0 to a million.
    pub fn amount(&mut self, name: &'static str) -> Option<f64> {
        let convert = |value: &Value| value.number().filter(|n| (0.0..=1e6).contains(n));
        self.typed(name, "a number from 0 to 1000000", convert)
    }

    /// A boolean, false if absent.
    pub fn flag(&mut self, name: &'static str) -> bool {
        self.typed(name, "true or false", Value::boolean).unwrap_or(false)
    }

    /// A string.
    pub fn text(&mut self, name: &'static str) -> Option<&'a str> {
        self.typed(name, "text", Value::text)
    }

    /// A list of strings, or a lone one, each with its place.
    pub fn texts(&mut self, name: &'static str) -> Vec<(&'a str, Position)> {
        let mut texts = Vec::new();
        for item in self.get(name).map_or(&[][..], Value::items) {
            match item.text() {
                Some(text) => texts.push((text, item.at)),
                None => self.reject(name, item, "a list of strings"),
            }
        }
        texts
    }

    /// Counts every parameter as known, for an owner that checks them itself.
    pub fn accept_all(&mut self) {
        static NOTHING: Value =
            Value { data: crate::Data::Null, at: Position { line: 0, column: 0 } };
        self.value = &NOTHING;
    }

    /// Warns of each parameter that nobody asked for.
    pub fn finish(mut self) {
        let (owner, value, known) = (self.owner, self.value, std::mem::take(&mut self.known));
        if !value.is_map() && !value.is_null() {
            self.reject("parameters", value, "an object");
        }
        for (key, member) in value.members() {
            if !known.iter().any(|name| name.eq_ignore_ascii_case(key)) {
                self.warn(member.at, &|| {
                    let hint = suggest(key, &mut known.iter().copied());
                    format!("{} has no parameter {}.{hint}", quoted(owner), quoted(key))
                });
            }
        }
    }
}
