//! What can be wrong with a file.
//!
//! A [`Problem`] refuses the file, and a [`Warning`] lets it load. Each has a message for the user
//! and the position that the message is about.

use crate::value::Position;

/// More warnings would bury the first ones, and each may cost a search for the nearest name.
const MAX_WARNINGS: usize = 200;

/// Why a file or a tree was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The text cannot be read.
    Syntax,
    /// It is too deep or too large.
    Limit,
    /// It looks up a tree that does not exist.
    Missing,
    /// It looks itself up.
    Circular,
}

/// A refusal, with its cause and place.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    /// The kind of cause.
    pub kind: ProblemKind,
    /// The cause in words.
    pub message: String,
    /// Where in the text the cause is. Its line is 0 if the cause has no single position.
    pub at: Position,
}

impl Problem {
    /// A refusal at a position of the text.
    pub fn new(kind: ProblemKind, message: String, at: Position) -> Self {
        Self { kind, message, at }
    }
}

/// Something odd in a file that loaded all the same.
#[derive(Clone, Debug, PartialEq)]
pub struct Warning {
    /// What is odd.
    pub message: String,
    /// Where in the text it is.
    pub at: Position,
}

impl Warning {
    /// Adds a warning to a file's list. The message is only made while there is room for it.
    pub fn add(warnings: &mut Vec<Self>, at: Position, message: &dyn Fn() -> String) {
        if warnings.len() < MAX_WARNINGS {
            warnings.push(Self { message: message(), at });
        }
    }
}
