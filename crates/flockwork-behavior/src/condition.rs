//! What a `condition` or a `guard` tests.
//!
//! A [`Condition`] is a list of tests that must all hold. The parameters `componentPresent` and
//! `componentAbsent` give one test for each component that they name. Each string in `values`
//! gives one more, in a form that its first letter selects:
//!
//! | Form | Example |
//! | --- | --- |
//! | `V field op number`, where the `V` may be left out | `V currentHealth < 45` |
//! | `F field op field` | `F currentHealth < maxHealth` |
//! | `N field state` | `N currentHealth exists` |
//!
//! A string that cannot be understood gives a warning, and a test that is always false. An
//! unknown component gives a warning too, and is one that no agent has.

use crate::vocabulary::Vocabulary;
use flockwork_reader::names::{quoted, same, suggest};
use flockwork_reader::{Params, parse_number};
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
pub struct Condition<V: Vocabulary> {
    tests: Vec<Test<V>>,
}

/// A test of whether an agent has a component, or lacks it.
#[derive(Clone, Copy)]
pub(crate) struct ComponentTest<C> {
    pub component: C,
    pub must_be_present: bool,
}

enum Test<V: Vocabulary> {
    /// Stands in for a test that was unreadable, or that asks for an unknown component.
    AlwaysFalse,
    Component(ComponentTest<V::Component>),
    /// The `V` form.
    CompareToNumber {
        field: V::Field,
        operator: Operator,
        number: f32,
    },
    /// The `F` form.
    CompareFields {
        left: V::Field,
        operator: Operator,
        right: V::Field,
    },
    /// The `N` form.
    FieldState {
        field: V::Field,
        is_in_state: fn(FieldValue) -> bool,
    },
}

/// Tells from the order of its two operands whether a comparison is true.
type Operator = fn(Ordering) -> bool;

/// The operators by their signs. Longer signs come first, so that `<=` is not read as `<`.
const OPERATORS: [(&str, Operator); 8] = [
    ("<=", Ordering::is_le),
    (">=", Ordering::is_ge),
    ("==", Ordering::is_eq),
    ("!=", Ordering::is_ne),
    ("<", Ordering::is_lt),
    (">", Ordering::is_gt),
    ("=", Ordering::is_eq),
    ("!", Ordering::is_ne),
];

impl<V: Vocabulary> Condition<V> {
    /// Reads the parameters of a `condition` or a `guard`.
    pub(crate) fn read(params: &mut Params) -> Self {
        let mut tests = Vec::new();
        for (key, must_be_present) in [("componentPresent", true), ("componentAbsent", false)] {
            for (name, at) in params.texts(key) {
                if let Some(component) = find_by_name(V::COMPONENTS, name) {
                    tests.push(Test::Component(ComponentTest { component, must_be_present }));
                    continue;
                }
                params.warn(at, &|| {
                    let hint = suggest(name, &mut V::COMPONENTS.iter().map(|&(known, _)| known));
                    format!("There is no component {}, so no agent has it.{hint}", quoted(name))
                });
                if must_be_present {
                    tests.push(Test::AlwaysFalse);
                }
            }
        }
        for (text, at) in params.texts("values") {
            match Test::parse(text) {
                Ok(test) => tests.push(test),
                Err(error) => {
                    params.warn(at, &|| error.message::<V>(text));
                    tests.push(Test::AlwaysFalse);
                }
            }
        }
        Self { tests }
    }

    /// The first test, if it is about a component. When that one fails, so does the condition.
    pub(crate) fn leading_component_test(&self) -> Option<ComponentTest<V::Component>> {
        match self.tests.first() {
            Some(&Test::Component(test)) => Some(test),
            _ => None,
        }
    }

    /// Whether every test holds for `agent`.
    #[inline(always)]
    pub fn holds(&self, agent: &impl Components<V>) -> bool {
        // Most guards fail at their first test, on every tick. Only that case is worth inlining.
        if let Some(Test::Component(test)) = self.tests.first()
            && agent.has(test.component) != test.must_be_present
        {
            return false;
        }
        self.all_tests_hold(agent)
    }

    #[inline(never)]
    fn all_tests_hold(&self, agent: &impl Components<V>) -> bool {
        // A list compares as its length. A field with no number is NaN, which has no order, so
        // that every comparison with it is false, even `!=`.
        let read_number = |field| match agent.read(field) {
            FieldValue::Number(number) => number,
            FieldValue::List(length) => length as f32,
            FieldValue::Null | FieldValue::Reference => f32::NAN,
        };
        for test in &self.tests {
            let holds = match *test {
                Test::AlwaysFalse => false,
                Test::Component(test) => agent.has(test.component) == test.must_be_present,
                Test::CompareToNumber { field, operator, number } => {
                    read_number(field).partial_cmp(&number).is_some_and(operator)
                }
                Test::CompareFields { left, operator, right } => {
                    read_number(left).partial_cmp(&read_number(right)).is_some_and(operator)
                }
                Test::FieldState { field, is_in_state } => is_in_state(agent.read(field)),
            };
            if !holds {
                return false;
            }
        }
        true
    }
}

impl<V: Vocabulary> Test<V> {
    /// Parses one string of `values`.
    fn parse(text: &str) -> Result<Self, ParseError<'_>> {
        match text.trim().split_once(char::is_whitespace) {
            Some(("V", rest)) => Self::parse_number_comparison(rest),
            Some(("F", rest)) => Self::parse_field_comparison(rest),
            Some(("N", rest)) => Self::parse_field_state(rest),
            _ => Self::parse_number_comparison(text),
        }
    }

    fn parse_number_comparison(text: &str) -> Result<Self, ParseError<'_>> {
        let Comparison { left, operator, right } = Comparison::split(text)?;
        let field = Self::find_field(left)?;
        let number = parse_number(right.trim()).ok_or(ParseError::Unreadable)?;
        Ok(Self::CompareToNumber { field, operator, number: number as f32 })
    }

    fn parse_field_comparison(text: &str) -> Result<Self, ParseError<'_>> {
        let Comparison { left, operator, right } = Comparison::split(text)?;
        let left = Self::find_field(left)?;
        let right = Self::find_field(right)?;
        Ok(Self::CompareFields { left, operator, right })
    }

    fn parse_field_state(text: &str) -> Result<Self, ParseError<'_>> {
        let Some((name, state)) = text.trim().split_once(char::is_whitespace) else {
            return Err(ParseError::Unreadable);
        };
        let state = state.trim().to_ascii_lowercase();
        let is_in_state: fn(FieldValue) -> bool = match state.as_str() {
            "exists" => |value| value != FieldValue::Null,
            "null" => |value| value == FieldValue::Null,
            "empty" => |value| value == FieldValue::List(0),
            "nonempty" => |value| matches!(value, FieldValue::List(1..)),
            _ => return Err(ParseError::Unreadable),
        };
        Ok(Self::FieldState { field: Self::find_field(name)?, is_in_state })
    }

    fn find_field(name: &str) -> Result<V::Field, ParseError<'_>> {
        find_by_name(V::FIELDS, name).ok_or(ParseError::UnknownField(name.trim()))
    }
}

/// The text of a comparison, split at its sign.
struct Comparison<'a> {
    left: &'a str,
    operator: Operator,
    right: &'a str,
}

impl<'a> Comparison<'a> {
    fn split(text: &'a str) -> Result<Self, ParseError<'a>> {
        for (sign, operator) in OPERATORS {
            if let Some((left, right)) = text.split_once(sign) {
                return Ok(Self { left, operator, right });
            }
        }
        Err(ParseError::Unreadable)
    }
}

/// Why a string of `values` is not a test.
enum ParseError<'a> {
    UnknownField(&'a str),
    Unreadable,
}

impl ParseError<'_> {
    /// The warning for the string `text`, which gave this error.
    fn message<V: Vocabulary>(&self, text: &str) -> String {
        match self {
            Self::UnknownField(name) => {
                let hint = suggest(name, &mut V::FIELDS.iter().map(|&(known, _)| known));
                format!("There is no field {}, so this is false.{hint}", quoted(name))
            }
            Self::Unreadable => format!(
                "{} is unreadable, so it is false. Write it like \"V currentHealth < 45\".",
                quoted(text)
            ),
        }
    }
}

/// Looks a name up in one of a vocabulary's tables, ignoring letter case and module prefixes.
fn find_by_name<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    let &(_, item) = table.iter().find(|(known, _)| same(known, name))?;
    Some(item)
}
