//! Why a formula was refused, and where.

use flockwork_reader::names::{quoted, suggest};

/// The kind of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The text cannot be read.
    Syntax,
    /// A name means nothing there.
    UnknownName,
    /// A value is of the wrong type, or something is used where it cannot be.
    Invalid,
    /// The formula is too long, too large or too deep.
    Limit,
    /// Defines use each other in a ring.
    Circular,
}

/// Why a formula was refused.
#[derive(Clone, Debug)]
pub struct Error {
    /// The kind of cause.
    pub kind: ErrorKind,
    /// One sentence on what is wrong, which may be followed by more on what to do.
    pub message: String,
    /// The character at fault, from 1. It is 0 until the error has been placed.
    pub column: u32,
    /// The define whose text the column is in, if it is not in the formula's own.
    pub define: Option<String>,
}

/// The result of reading or compiling a formula.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// An error that has no place yet.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), column: 0, define: None }
    }

    /// Says that something has the wrong type, or is used where it cannot be.
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// Says that no `thing` is called `name`, and offers the nearest of the `known` names.
    pub fn unknown(thing: &str, name: &str, known: &mut dyn Iterator<Item = &str>) -> Self {
        let message = format!("Unknown {thing} {}.{}", quoted(name), suggest(name, known));
        Self::new(ErrorKind::UnknownName, message)
    }

    /// Places the error, unless something within has placed it more closely already.
    pub fn at(mut self, column: u32) -> Self {
        if self.column == 0 {
            self.column = column;
        }
        self
    }

    /// Notes that the column is in the text of a define, unless it is in that of one further in.
    pub(crate) fn in_define(mut self, name: &str) -> Self {
        self.define.get_or_insert_with(|| name.to_owned());
        self
    }
}
