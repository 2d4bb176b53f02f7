//! Log lines, warnings and the errors of minds, kept until they are read.

use flockwork_reader::Position;
use serde::Serialize;
use std::collections::{BTreeSet, VecDeque};

const MOST_RECORDS: usize = 1000;
/// In characters.
const LONGEST_LINE: usize = 1000;

/// How grave a [`LogRecord`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum LogLevel {
    /// A tree has logged it.
    Log,
    /// Something is odd, or was left out, and the world goes on.
    Warning,
    /// A brain or an action has failed.
    Error,
}

/// One entry of a world's log.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LogRecord {
    /// All of it in words.
    pub text: String,
    /// How grave it is.
    pub level: LogLevel,
    /// How many ticks had been finished when it was logged.
    pub tick: u64,
    /// The brain that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brain: Option<String>,
    /// The user's tree action that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<String>,
    /// The line, from 1, in the brain's source or in the asset file that `text` names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The column in that line, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
}

impl LogRecord {
    pub(crate) fn place_at(&mut self, Position { line, column }: Position) {
        self.line = Some(line);
        self.column = Some(column);
    }
}

#[derive(Default)]
pub struct MessageLog {
    /// The world's tick, which new records are given.
    pub tick: u64,
    records: VecDeque<LogRecord>,
    /// The names of the brains and of the actions whose failure has been logged already.
    failed_brains: LoggedNames,
    failed_actions: LoggedNames,
    /// The names of the brains whose odd answer has been logged already.
    odd_brains: LoggedNames,
    warnings: BTreeSet<String>,
}

/// `text`, cut to a length that is fit to show.
pub fn clip(text: &str) -> &str {
    match text.char_indices().nth(LONGEST_LINE) {
        Some((end, _)) => &text[..end],
        None => text,
    }
}

/// The names of the functions that something has been logged of. There are seldom more than a few.
#[derive(Default)]
struct LoggedNames(Vec<String>);

impl LoggedNames {
    /// Adds a name, and tells whether it is new.
    fn insert(&mut self, name: &str) -> bool {
        let is_new = !self.0.iter().any(|known| known == name);
        if is_new {
            self.0.push(name.to_owned());
        }
        is_new
    }

    fn remove(&mut self, name: &str) {
        self.0.retain(|known| known != name);
    }
}

impl MessageLog {
    /// Adds a record, and returns it for further fields. When the log is full, the oldest goes.
    pub fn push(&mut self, level: LogLevel, words: &str) -> &mut LogRecord {
        // The oldest text's buffer is reused, so a tree that logs on every tick does not allocate.
        let is_full = self.records.len() == MOST_RECORDS;
        let oldest = if is_full { self.records.pop_front() } else { None };
        let mut text = oldest.map(|record| record.text).unwrap_or_default();
        text.clear();
        text.push_str(clip(words));
        let index = self.records.len();
        self.records.push_back(LogRecord {
            text,
            level,
            tick: self.tick,
            brain: None,
            action: None,
            line: None,
            column: None,
        });
        &mut self.records[index]
    }

    /// Adds a line that a tree has logged.
    pub fn log(&mut self, text: &str) {
        self.push(LogLevel::Log, text);
    }

    pub fn warn(&mut self, text: &str) {
        self.push(LogLevel::Warning, text);
    }

    /// Logs a warning, unless it has been given before. A slider would repeat it on every tick.
    pub fn warn_once(&mut self, text: &str) {
        if !self.warnings.contains(text) {
            self.warnings.insert(text.to_owned());
            self.warn(text);
        }
    }

    /// Logs the first failure of a brain, with its place in the source if that is known. Later ones
    /// would only flood the log.
    pub fn report_brain(&mut self, name: &str, agent_id: u32, cause: &str, at: Option<Position>) {
        if !self.failed_brains.insert(name) {
            return;
        }
        let place = at.map(|at| format!(" at line {}, column {}", at.line, at.column));
        let place = place.unwrap_or_default();
        let text = format!("The brain \"{name}\" failed for agent {agent_id}{place}: {cause}");
        let record = self.push(LogLevel::Error, &text);
        record.brain = Some(name.to_owned());
        if let Some(at) = at {
            record.place_at(at);
        }
    }

    /// Logs the first failure of an action.
    pub fn report_action(&mut self, name: &str, agent_id: u32, cause: &str) {
        if self.failed_actions.insert(name) {
            let text = format!("The action \"{name}\" failed for agent {agent_id}: {cause}");
            self.push(LogLevel::Error, &text).action = Some(name.to_owned());
        }
    }

    /// Warns of the first answer of a brain that cannot mean what its author meant. `describe` gives
    /// the words that follow "it returned".
    pub fn warn_of_odd_answer(&mut self, name: &str, agent_id: u32, describe: &dyn Fn() -> String) {
        if self.odd_brains.insert(name) {
            let text =
                format!("For agent {agent_id}, the brain \"{name}\" returned {}", describe());
            self.push(LogLevel::Warning, &text).brain = Some(name.to_owned());
        }
    }

    /// Lets a function that was defined anew be reported again.
    pub fn forget_failures(&mut self, name: &str) {
        self.failed_brains.remove(name);
        self.failed_actions.remove(name);
    }

    /// Lets a brain that was defined anew be warned of again.
    pub fn forget_odd_answer(&mut self, name: &str) {
        self.odd_brains.remove(name);
    }

    /// Returns the records and empties the log.
    pub fn take(&mut self) -> Vec<LogRecord> {
        self.records.drain(..).collect()
    }
}
