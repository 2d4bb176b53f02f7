//! The one error type: a cause in words, a stable code, and a place.

use flockwork_reader::names::{quoted, suggest};
use flockwork_reader::{Position, Problem, ProblemKind, Value};
use std::fmt;

/// The kind of an [`Error`]. Codes are stable; the wording of messages is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// A text cannot be read.
    Syntax,
    /// An object has a key that means nothing there.
    UnknownKey,
    /// A value is missing, of the wrong type or out of range.
    InvalidValue,
    /// No scene, prefab, tree, brain, hive or command has this name.
    UnknownName,
    /// No agent or obstacle has this id, or it is gone.
    UnknownId,
    /// The input is past one of the documented limits.
    Limit,
    /// Parents or lookups form a ring.
    Circular,
    /// Solid agents do not fit where they were to spawn.
    NoRoom,
    /// The call is not possible at this moment.
    WrongState,
    /// A snapshot or a recording is damaged, or is not one.
    Corrupt,
    /// The data comes from a newer release.
    Version,
}

/// Why a call was refused. The world is as it was before the call.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(Box<Details>);

/// The result of a call that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
struct Details {
    code: ErrorCode,
    cause: String,
    pointer: Option<String>,
    file: Option<String>,
    at: Position,
}

impl Error {
    pub(crate) fn new(code: ErrorCode, cause: impl Into<String>) -> Self {
        let at = Position::default();
        Self(Box::new(Details { code, cause: cause.into(), pointer: None, file: None, at }))
    }

    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidValue, cause)
    }

    pub(crate) fn corrupt(cause: impl Into<String>) -> Self {
        Self::new(ErrorCode::Corrupt, cause)
    }

    /// No `thing` is called `name`.
    pub(crate) fn unknown(thing: &str, name: &str, known: &mut dyn Iterator<Item = &str>) -> Self {
        let cause = format!("There is no {thing} {}.{}", quoted(name), suggest(name, known));
        Self::new(ErrorCode::UnknownName, cause)
    }

    /// Places the error inside the member `key` of whatever is being read.
    pub(crate) fn within(mut self, key: &str) -> Self {
        let key = key.replace('~', "~0").replace('/', "~1");
        self.0.pointer = Some(format!("/{key}{}", self.0.pointer.unwrap_or_default()));
        self
    }

    /// Drops a pointer into arguments that the user never wrote as JSON.
    pub(crate) fn unplaced(mut self) -> Self {
        self.0.pointer.take_if(|pointer| !pointer.starts_with("/prefabs/"));
        self
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.0.file = Some(file.to_owned());
        self
    }

    /// Adds the line and column that the pointer has in `document`, or its nearest parent has.
    pub(crate) fn located_in(mut self, document: &Value) -> Self {
        if let (Some(pointer), 0) = (&self.0.pointer, self.0.at.line) {
            let keys = crate::json::pointer::split(pointer).unwrap_or_default();
            let reached = keys.iter().scan(document, |value, key| {
                *value = value.get(key)?;
                Some(value.at)
            });
            self.0.at = reached.last().unwrap_or(document.at);
        }
        self
    }

    /// The kind of cause.
    pub fn code(&self) -> ErrorCode {
        self.0.code
    }

    /// The JSON Pointer of the bad value, within the scene or the call's arguments.
    pub fn pointer(&self) -> Option<&str> {
        self.0.pointer.as_deref()
    }

    /// The line of the text at kind, from 1.
    pub fn line(&self) -> Option<u32> {
        (self.0.at.line > 0).then_some(self.0.at.line)
    }

    /// The column of the text at kind, from 1.
    pub fn column(&self) -> Option<u32> {
        self.line().map(|_| self.0.at.column)
    }
}

impl fmt::Display for Details {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Position { line, column } = self.at;
        let places = [
            self.pointer.clone(),
            self.file.clone(),
            (line > 0).then(|| format!("line {line}, column {column}")),
        ];
        let places: Vec<String> = places.into_iter().flatten().collect();
        out.write_str(&self.cause)?;
        if places.is_empty() { Ok(()) } else { write!(out, " (at {})", places.join(", ")) }
    }
}

/// Not a `From`, which would put a dependency's type in the public interface.
pub(crate) fn refusal(problem: Problem) -> Error {
    let code = match problem.kind {
        ProblemKind::Syntax => ErrorCode::Syntax,
        ProblemKind::Limit => ErrorCode::Limit,
        ProblemKind::Missing => ErrorCode::UnknownName,
        ProblemKind::Circular => ErrorCode::Circular,
    };
    let mut error = Error::new(code, problem.message);
    error.0.at = problem.at;
    error
}

/// Places the error of a result.
pub(crate) trait Within {
    /// See [`Error::within`].
    fn within(self, key: &str) -> Self;
    /// Places the error in item `index` of the list called `key`.
    fn within_item(self, key: &str, index: usize) -> Self;
}

impl<T> Within for Result<T> {
    fn within(self, key: &str) -> Self {
        self.map_err(|error| error.within(key))
    }

    fn within_item(self, key: &str, index: usize) -> Self {
        self.map_err(|error| error.within(&index.to_string()).within(key))
    }
}
