//! Reads the parameters of a tree's node or a prefab's component.
//!
//! A bad parameter never refuses a file. It gives a warning and reads as absent, so the caller's
//! default applies. The caller asks for each parameter that it knows and then calls
//! [`Params::finish`], which warns of the rest.

use crate::names::{quoted, suggest};
use crate::problem::Warning;
use crate::value::{Data, Position, Value};

/// The largest amount. It is far beyond any useful time, distance or count, and every whole number
/// up to it is exact in an `f32`. The warning in [`Params::amount`] spells it out.
const MAX_AMOUNT: f64 = 1e6;

/// Reads parameters by name, ignoring letter case, and remembers which were asked for.
pub struct Params<'a, 'w> {
    /// The name of the node or component, for messages.
    owner: &'a str,
    value: &'a Value,
    /// The names that have been asked for so far.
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
        Warning::add(self.warnings, at, message);
    }

    /// The parameter called `name`, unless it is absent or `null`. If several keys differ only in
    /// letter case, the last one counts.
    pub fn get(&mut self, name: &'static str) -> Option<&'a Value> {
        self.known.push(name);
        let members = self.value.members();
        let (_, value) = members.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name))?;
        if value.is_null() { None } else { Some(value) }
    }

    /// Warns that the parameter `name` is not what it must be. `expected` says what that is.
    fn warn_of_type(&mut self, name: &str, value: &Value, expected: &str) {
        let owner = self.owner;
        self.warn(value.at, &|| {
            format!("\"{name}\" of {} must be {expected}, not {}.", quoted(owner), value.describe())
        });
    }

    /// The parameter called `name`, converted. If `convert` refuses it, that is a warning.
    fn get_as<T>(
        &mut self,
        name: &'static str,
        expected: &str,
        convert: fn(&'a Value) -> Option<T>,
    ) -> Option<T> {
        let value = self.get(name)?;
        let converted = convert(value);
        if converted.is_none() {
            self.warn_of_type(name, value, expected);
        }
        converted
    }

    /// A number from 0 to a million.
    pub fn amount(&mut self, name: &'static str) -> Option<f64> {
        let convert = |value: &Value| value.number().filter(|n| (0.0..=MAX_AMOUNT).contains(n));
        self.get_as(name, "a number from 0 to 1000000", convert)
    }

    /// A boolean, false if absent.
    pub fn flag(&mut self, name: &'static str) -> bool {
        self.get_as(name, "true or false", Value::boolean).unwrap_or(false)
    }

    /// A string.
    pub fn text(&mut self, name: &'static str) -> Option<&'a str> {
        self.get_as(name, "text", Value::text)
    }

    /// A list of strings, or a lone one, each with its position.
    pub fn texts(&mut self, name: &'static str) -> Vec<(&'a str, Position)> {
        let Some(list) = self.get(name) else { return Vec::new() };
        let mut texts = Vec::new();
        for item in list.items() {
            match item.text() {
                Some(text) => texts.push((text, item.at)),
                None => self.warn_of_type(name, item, "a list of strings"),
            }
        }
        texts
    }

    /// Counts every parameter as known, for an owner that checks them itself.
    pub fn accept_all(&mut self) {
        // With the parameters replaced by `null`, `finish` has nothing to warn of.
        static NULL: Value = Value { data: Data::Null, at: Position { line: 0, column: 0 } };
        self.value = &NULL;
    }

    /// Warns of each parameter that nobody asked for.
    pub fn finish(mut self) {
        let owner = self.owner;
        let value = self.value;
        let known = std::mem::take(&mut self.known);
        if !value.is_map() && !value.is_null() {
            self.warn_of_type("parameters", value, "an object");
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
