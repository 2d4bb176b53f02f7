//! What can be wrong with a file.

use crate::Position;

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
    /// Where in the text, if in one place.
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
    /// Where in the text.
    pub at: Position,
}
