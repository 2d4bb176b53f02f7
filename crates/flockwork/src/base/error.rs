//! The one error type: a cause in words, a stable code, and a place.
//!
//! The place is a JSON Pointer that grows from the inside out. The code that finds a bad value
//! knows only that value, and each caller adds its own key in front with [`Within::within`].

use flockwork_formula::ErrorKind as FormulaErrorKind;
use flockwork_reader::names::{quoted, suggest};
use flockwork_reader::{Position, Problem, ProblemKind};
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
pub struct Error(Box<Report>);

/// The result of a call that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The contents of an [`Error`]. They are boxed so that a `Result` stays small.
#[derive(Clone, Debug)]
struct Report {
    code: ErrorCode,
    cause: String,
    pointer: Option<String>,
    file: Option<String>,
    /// Line 0 means that the error has no position in any text.
    position: Position,
    /// For a fault in a formula: its column there, from 1.
    formula_column: Option<u32>,
    /// Whether the pointer starts at the root of the scene already, so that callers add nothing.
    is_rooted: bool,
}

impl Error {
    pub(crate) fn new(code: ErrorCode, cause: impl Into<String>) -> Self {
        Self(Box::new(Report {
            code,
            cause: cause.into(),
            pointer: None,
            file: None,
            position: Position::default(),
            formula_column: None,
            is_rooted: false,
        }))
    }

    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidValue, cause)
    }

    /// Refuses something that a plane world cannot have. `what` begins the sentence.
    pub(crate) fn needs_space(what: &str) -> Self {
        Self::invalid(format!("{what} needs \"dimensions\": 3."))
    }

    pub(crate) fn corrupt(cause: impl Into<String>) -> Self {
        Self::new(ErrorCode::Corrupt, cause)
    }

    /// Says that no `thing` is called `name`, and offers the nearest of the `known` names.
    pub(crate) fn unknown(thing: &str, name: &str, known: &mut dyn Iterator<Item = &str>) -> Self {
        let cause = format!("There is no {thing} {}.{}", quoted(name), suggest(name, known));
        Self::new(ErrorCode::UnknownName, cause)
    }

    /// Says that an object cannot have `key`, and offers the nearest of the `known` keys.
    pub(crate) fn unknown_key(key: &str, known: &mut dyn Iterator<Item = &str>) -> Self {
        let cause = format!("Unknown key {}.{}", quoted(key), suggest(key, known));
        Self::new(ErrorCode::UnknownKey, cause).within(key)
    }

    /// Converts a refusal of the reader or of the tree compiler. This is not a `From`, because
    /// that would put a dependency's type in the public interface.
    pub(crate) fn from_problem(problem: Problem) -> Self {
        let code = match problem.kind {
            ProblemKind::Syntax => ErrorCode::Syntax,
            ProblemKind::Limit => ErrorCode::Limit,
            ProblemKind::Missing => ErrorCode::UnknownName,
            ProblemKind::Circular => ErrorCode::Circular,
        };
        Self::new(code, problem.message).at_position(problem.at)
    }

    /// Converts a refusal of the formula at `pointer`. One within a define is placed there instead.
    pub(crate) fn from_formula(refusal: flockwork_formula::Error, pointer: &str) -> Self {
        let code = match refusal.kind {
            FormulaErrorKind::Syntax => ErrorCode::Syntax,
            FormulaErrorKind::UnknownName => ErrorCode::UnknownName,
            FormulaErrorKind::Invalid => ErrorCode::InvalidValue,
            FormulaErrorKind::Limit => ErrorCode::Limit,
            FormulaErrorKind::Circular => ErrorCode::Circular,
        };
        let mut error = Self::new(code, refusal.message).at_pointer(pointer);
        error.0.formula_column = Some(refusal.column.max(1));
        if let Some(name) = refusal.define {
            error = error.at_pointer(&format!("/define/{name}"));
            error.0.is_rooted = true;
        }
        error
    }

    /// Gives the error this pointer, whose keys are escaped already.
    pub(crate) fn at_pointer(mut self, pointer: &str) -> Self {
        self.0.pointer = (!pointer.is_empty()).then(|| pointer.to_owned());
        self
    }

    /// Places the error inside the member `key` of whatever is being read.
    pub(crate) fn within(mut self, key: &str) -> Self {
        if self.0.is_rooted {
            return self;
        }
        let escaped = key.replace('~', "~0").replace('/', "~1");
        let inner = self.0.pointer.take().unwrap_or_default();
        self.0.pointer = Some(format!("/{escaped}{inner}"));
        self
    }

    pub(crate) fn without_pointer(mut self) -> Self {
        self.0.pointer = None;
        self
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.0.file = Some(file.to_owned());
        self
    }

    pub(crate) fn at_position(mut self, position: Position) -> Self {
        self.0.position = position;
        self
    }

    /// Whether the fault lies in a prefab, rather than in the call that used the prefab.
    pub(crate) fn is_in_prefab(&self) -> bool {
        self.pointer().is_some_and(|pointer| pointer.starts_with("/prefabs/"))
    }

    /// The kind of cause.
    pub fn code(&self) -> ErrorCode {
        self.0.code
    }

    /// What is wrong, without the place that ends the error's message.
    pub fn reason(&self) -> &str {
        &self.0.cause
    }

    /// The JSON Pointer of the bad value, within the scene or the call's arguments.
    pub fn pointer(&self) -> Option<&str> {
        self.0.pointer.as_deref()
    }

    /// The line of the text at fault, from 1.
    pub fn line(&self) -> Option<u32> {
        let line = self.0.position.line;
        (line > 0).then_some(line)
    }

    /// The column of the text at fault, from 1. For a fault in a formula, it is
    /// [`Error::formula_column`].
    pub fn column(&self) -> Option<u32> {
        self.formula_column().or(self.line().map(|_| self.0.position.column))
    }

    /// For a fault in a formula, the character of that formula which it is at, from 1.
    pub fn formula_column(&self) -> Option<u32> {
        self.0.formula_column
    }
}

impl Report {
    /// A formula's error has its place after its first sentence, and any advice after that.
    fn fmt_in_formula(&self, column: u32, out: &mut fmt::Formatter) -> fmt::Result {
        let (fault, advice) = self.cause.split_once(". ").unwrap_or((&self.cause, ""));
        write!(out, "{} (at ", fault.strip_suffix('.').unwrap_or(fault))?;
        if let Some(pointer) = &self.pointer {
            write!(out, "{pointer}, ")?;
        }
        write!(out, "column {column}).{}{advice}", if advice.is_empty() { "" } else { " " })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(column) = self.formula_column {
            return self.fmt_in_formula(column, out);
        }
        let mut places = Vec::new();
        places.extend(self.pointer.clone());
        places.extend(self.file.clone());
        let Position { line, column } = self.position;
        if line > 0 {
            places.push(format!("line {line}, column {column}"));
        }
        out.write_str(&self.cause)?;
        if !places.is_empty() {
            write!(out, " (at {})", places.join(", "))?;
        }
        Ok(())
    }
}

/// Adds a key to the pointer of a result's error.
pub(crate) trait Within {
    /// Places the error inside the member `key`.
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
