//! What a `condition` or a `guard` tests.

use crate::Vocabulary;
use flockwork_reader::Params;
use flockwork_reader::names::{quoted, same, suggest};
use flockwork_reader::parse_number;
use std::cmp::Ordering;

/// The value of a component's field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldValue {
    /// The field is unset.
    Null,
    /// The field refers to something.
    Reference,
    /// The field is this number.
    Number(f32),
    /// The field is a list of this length.
    List(u32),
}

/// The components of one agent.
pub trait Components<V: Vocabulary> {
    /// Whether it has the component.
    fn has(&self, component: V::Component) -> bool;
    /// The value of a field.
    fn read(&self, field: V::Field) -> FieldValue;
}

/// A set of tests that must all hold.
pub struct Condition<V: Vocabulary>(Vec<Test<V>>);

enum Test<V: Vocabulary> {
    Never,
    Has(V::Component, bool),
    Literal(V::Field, Operator, f32),
    Fields(V::Field, Operator, V::Field),
    Is(V::Field, fn(FieldValue) -> bool),
}

type Operator = fn(Ordering) -> bool;

/// Longer signs come first, so that `<=` is not read as `<`.
const OPERATORS: [(&str, Operator); 7] = [
    ("<=", Ordering::is_le),
    (">=", Ordering::is_ge),
    ("==", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    ("<", Ordering::is_lt),
    (">", Ordering::is_gt),
    ("=", Ordering::is_eq),
];

impl<V: Vocabulary> Condition<V> {
    pub(crate) fn read(params: &mut Params) -> Self {
        let mut tests = Vec::new();
        for (key, is_wanted) in [("componentPresent", true), ("componentAbsent", false)] {
            for (name, _) in params.texts(key) {
                match V::COMPONENTS.iter().find(|(known, _)| same(known, name)) {
                    Some(&(_, component)) => tests.push(Test::Has(component, is_wanted)),
                    None if is_wanted => tests.push(Test::Never),
                    None => {}
                }
            }
        }
        for (text, at) in params.texts("values") {
            tests.push(Test::read(text).unwrap_or_else(|field| {
                params.warn(at, &|| match field {
                    Some(name) => {
                        let hint = suggest(name, &mut V::FIELDS.iter().map(|field| field.0));
                        format!("There is no field {}, so this is false.{hint}", quoted(name))
                    }
                    None => format!(
                        "{} is unreadable, so it is false. Write it like \"V currentHealth < 45\".",
                        quoted(text)
                    ),
                });
                Test::Never
            }));
        }
        Self(tests)
    }

    /// The component of its first test, and whether that wants it there.
    pub(crate) fn first_component(&self) -> Option<(V::Component, bool)> {
        let &Test::Has(component, is_wanted) = self.0.first()? else { return None };
        Some((component, is_wanted))
    }

    /// Whether every test holds.
    #[inline(always)]
    pub fn holds(&self, facts: &impl Components<V>) -> bool {
        // Most guards fail at their first test, on every tick.
        !matches!(self.0.first(), Some(&Test::Has(component, is_wanted)) if facts.has(component) != is_wanted)
            && self.all_hold(facts)
    }

    #[inline(never)]
    fn all_hold(&self, facts: &impl Components<V>) -> bool {
        let number = |field| match facts.read(field) {
            FieldValue::Number(number) => number,
            FieldValue::List(length) => length as f32,
            FieldValue::Null | FieldValue::Reference => f32::NAN,
        };
        self.0.iter().all(|test| match *test {
            Test::Never => false,
            Test::Has(component, is_wanted) => facts.has(component) == is_wanted,
            Test::Literal(field, accepts, n) => number(field).partial_cmp(&n).is_some_and(accepts),
            Test::Fields(a, accepts, b) => number(a).partial_cmp(&number(b)).is_some_and(accepts),
            Test::Is(field, accepts) => accepts(facts.read(field)),
        })
    }
}

impl<V: Vocabulary> Test<V> {
    /// The error is the name of an unknown field, or `None` for an unreadable test.
    fn read<'a>(text: &'a str) -> Result<Self, Option<&'a str>> {
        let field = |name: &'a str| {
            let known = V::FIELDS.iter().find(|(known, _)| same(known, name));
            known.map(|field| field.1).ok_or(Some(name.trim()))
        };
        let (letter, rest) = match text.trim().split_once(char::is_whitespace) {
            Some((letter @ ("V" | "F" | "N"), rest)) => (letter, rest.trim()),
            _ => ("V", text),
        };
        if letter == "N" {
            let (name, state) = rest.split_once(char::is_whitespace).ok_or(None)?;
            let accepts: fn(FieldValue) -> bool = match state.trim().to_ascii_lowercase().as_str() {
                "exists" => |reading| reading != FieldValue::Null,
                "null" => |reading| reading == FieldValue::Null,
                "empty" => |reading| reading == FieldValue::List(0),
                "nonempty" => |reading| matches!(reading, FieldValue::List(1..)),
                _ => return Err(None),
            };
            return Ok(Self::Is(field(name)?, accepts));
        }
        let split = |&(sign, accepts): &(&str, Operator)| Some((rest.split_once(sign)?, accepts));
        let ((left, right), accepts) = OPERATORS.iter().find_map(split).ok_or(None)?;
        Ok(match letter {
            "F" => Self::Fields(field(left)?, accepts, field(right)?),
            _ => {
                Self::Literal(field(left)?, accepts, parse_number(right.trim()).ok_or(None)? as f32)
            }
        })
    }
}
